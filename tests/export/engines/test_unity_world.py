"""Whole 3D objects and skies on the stand-in for Unity, which supplies its own player, ground and lights."""

import math

import pytest
import yaml

import fxloom
import shader_node_cases
import world_cases as cases
from browsing import alike
from graphing import node, wire
from scenes import scene
from unity_project import Project
from world_cases import LEVEL, RATE, SLOPE, STEPS, walk
from world_stages import played, rendered, unity_stage, vector

GROUND = f"""
    var terrain = it.ground = new GameObject().transform;
    var slab = new GameObject().AddComponent<Collider>().transform;
    slab.SetParent(terrain, false);
    (slab.localPosition, slab.localScale) = (Vector3.up * {LEVEL}f, Vector3.one * 300);
    slab.localRotation = Quaternion.Euler(0, 0, {math.degrees(math.atan(SLOPE))}f);
    var roof = new GameObject().AddComponent<Collider>().transform;
    (roof.localPosition, roof.localScale) = (Vector3.up * 20, Vector3.one * 300);
"""
PLAYER = "var player = it.player = new GameObject().transform;"
WALK = f"""
    player.position = {vector(walk(-1 / RATE))};
    Frames();
    player.position = {vector(walk(0))};
    Frames();
    int rays = Rays, step = 0;
    foreach (var place in new[] {{ {", ".join(vector(walk(step / RATE)) for step in range(STEPS))} }})
    {{
        (player.position, it.time) = (place, (++step + 0.01f) / {RATE});
        Frames();
    }}
    Shot3D("walked");
    Report("rays", new[] {{ rays, Rays - rays }});
"""
SCENES = {
    "grass": unity_stage("GrassItObject")
    + GROUND
    + PLAYER
    + f"""
    (it.blades, it.time, player.position) = (500, 0.5f, {vector(walk(0.5))});
    Shot3D("pressed");
    var all = new GameObject().transform;
    foreach (var each in new[] {{ camera.transform, sun.transform, terrain, player, it.transform }})
        each.SetParent(all, false);
    (all.localPosition, all.localRotation) = (new Vector3(30, 2, -7), Quaternion.Euler(0, 57, 0));
    Shot3D("moved");
    Frames(300);
    Report("garbage", Garbage(20, 0.01f));
    Clear(8, 8);
    Report("alive", Alive());
    """,
    "arena": unity_stage("ArenaItObject") + 'it.sweep = 200; Shot3D("shown");',
    "trees": unity_stage("TreesItObject", (0, 4, 16), (0, 3, 0)) + GROUND + 'it.time = 1; Shot3D("shown");',
    "snow_trail": unity_stage("SnowTrailItObject") + GROUND + PLAYER + WALK,
    "snow_depth": unity_stage("SnowDepthItObject")
    + GROUND
    + PLAYER
    + """
    var sole = new GameObject().AddComponent<MeshRenderer>().transform;
    sole.SetParent(player, false);
    (sole.localRotation, sole.localScale) = (Quaternion.Euler(90, 0, 0), Vector3.one * 0.75f);
    """
    + WALK,
    "figures": unity_stage("FiguresItObject") + '(it.time, it.hue) = (0.3f, 0.7f); Shot3D("shown");',
    "sea": unity_stage("SeaItObject", cases.SEA_EYE, cases.SEA_TARGET)
    + """
    new GameObject().AddComponent<SeaOthersObject>();
    (it.reflectionScale, it.time, it.long_wave) = (1, 2, new Vector4(0, 1, 0.25f, 40));
    Shot3D("shown");
    Vector3 rest = new Vector3(0, 0, -9), offset = it.OffsetAt(rest);
    Report("waves", new[] { offset.x, offset.y, -offset.z, it.HeightAt(rest + offset) });
    Clear(8, 8);
    Report("alive", Alive());
    """,
    "sky": unity_stage("DaySkyController", (0, 0, 0), (-1, 0.3, 0.1))
    + """
    it.time = 3;
    Shot3D("morning");
    it.hour = 23;
    Shot3D("night");
    it.hour = 12;
    Frames();
    var (way, light) = (-sun.transform.forward, (Vector4)sun.color.linear * sun.intensity);
    Report("sun", new[] { way.x, way.y, -way.z, light.x, light.y, light.z, RenderSettings.fogDensity * 100 });
    it.enabled = false;
    Report("restored", RenderSettings.skybox == null);
    (RenderSettings.skybox, it.enabled) = (DefaultMaterial, true);
    Frames();
    RenderSettings.skybox = null;    // As in a scene that was saved with the exported sky showing.
    Frames();
    it.enabled = false;
    Report("restored after a save", RenderSettings.skybox == DefaultMaterial);
    RenderSettings.skybox = null;
    """,
    "mirror": """
    var pool = new GameObject().AddComponent<MeshRenderer>();
    pool.transform.position = Vector3.down * 3;
    var mirror = pool.gameObject.AddComponent<PondPoolMirror>();
    Frames();
    var block = new MaterialPropertyBlock();
    pool.GetPropertyBlock(block);
    Report("size", block.GetTexture("_FxMirror").width);
    Report("layer", pool.gameObject.layer);
    """,
}


@pytest.fixture(scope="module")
def project(second_tier, tmp_path_factory):
    made = Project(tmp_path_factory.mktemp("unity"))
    cases.write_gradient(made.folder)
    for name in ("grass", "trees", "snow_trail", "snow_depth"):
        made.export(getattr(cases, name)(False), "--object", "it", name=name)
    made.export(cases.figures(), "--object", "it", name="figures")
    for name in ("it", "others"):
        made.export(cases.sea(sunk=1.5), "--object", name, name="sea")
    made.export(shader_node_cases.arena(), "--object", "it", name="arena")
    made.export(cases.sky(), "--sky", name="day")
    pond = scene(["pool"], mirrored=node("reflection"), pool=node("object_3d", color=wire("mirrored")))
    made.export(pond, "--material", "pool", name="pond")
    return made.build(SCENES)


@pytest.mark.parametrize("options", [{}, {"space": "gamma", "api": "opengl"}])
def test_grass_stands_on_the_game_s_ground_and_bends_from_its_player(project, options):
    shown, expected = played(project, "grass", **options), rendered(cases.grass(True), time=0.5)
    assert alike(shown["pressed"], expected)
    assert alike(shown["moved"], expected)
    assert shown["garbage"] == 0
    assert set(shown["alive"]) <= {"Camera", "Canvas", "GameObject", "RectTransform", "Transform"}


def test_trees_have_their_hull_normals_and_their_levels_of_detail(project):
    assert alike(played(project, "trees")["shown"], rendered(cases.trees(True), time=1))


@pytest.mark.parametrize(
    ("name", "api"), [("snow_trail", "d3d"), ("snow_depth", "d3d"), ("snow_depth", "opengl")]
)
def test_the_game_s_player_marks_the_snow(project, name, api):
    shown, content = played(project, name, api=api), getattr(cases, name)(True)
    assert alike(shown["walked"], rendered(content, time=STEPS / RATE))
    assert not alike(shown["walked"], rendered(content, time=0))
    first, later = shown["rays"]
    assert later < first / 10


def test_several_objects_keep_their_skins_their_mirroring_and_their_pictures(project):
    expected = fxloom.load(project.folder / "figures.json").render(time=0.3, hue=0.7)[..., :3]
    assert alike(played(project, "figures")["shown"], expected)


def test_the_sea_reflects_what_is_above_it_and_says_where_its_waves_are(project):
    shown = played(project, "sea")
    assert alike(shown["shown"], rendered(cases.sea(sunk=1.5), time=2, long_wave=(0, 1, 0.25, 40)))
    assert shown["waves"] == pytest.approx(cases.wave_under_camera(), abs=0.002)
    assert shown["alive"].count("Camera") == 1
    assert "RenderTexture" not in shown["alive"]


def test_the_sky_is_the_skybox_and_drives_the_sun(project):
    shown = played(project, "sky")
    assert alike(shown["morning"], rendered(cases.sky(), time=3))
    assert alike(shown["night"], rendered(cases.sky(), time=3, hour=23))
    assert shown["sun"] == pytest.approx(cases.noon_light(), abs=0.002)
    assert shown["restored"]
    assert shown["restored after a save"]


def test_a_material_s_mirror_gives_its_renderer_a_reflection_that_leaves_it_out(project):
    assert played(project, "mirror") == {"size": 32, "layer": 4}


def test_the_prefab_has_the_component_by_its_script_s_guid(project):
    guid = yaml.safe_load((project.folder / "GrassItObject.cs.meta").read_text())["guid"]
    component = yaml.safe_load((project.folder / "grass_it.prefab").read_text().partition("&11400000")[2])
    assert component["MonoBehaviour"]["m_Script"] == {"fileID": 11500000, "guid": guid, "type": 3}


@pytest.mark.parametrize("api", ["d3d", "opengl"])
def test_an_object_has_its_spaces_its_front_face_and_its_parallax(project, api):
    assert alike(played(project, "arena", api=api)["shown"], rendered(shader_node_cases.arena(), sweep=200))
