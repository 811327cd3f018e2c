"""Blending, sorting, billboards, the camera's values and lights, on the stand-in for Unity."""

import numpy as np
import pytest

import object_cases as cases
from browsing import alike
from graphing import to_encoded, to_linear
from object_cases import FOG_COLOR, FOG_DENSITY
from unity_project import Project
from world_stages import played, rendered, unity_stage

SCENES = {
    "layers": unity_stage("LayersItObject")
    + """
    Shot3D("still");
    var all = new GameObject().transform;
    foreach (var each in new[] { camera.transform, it.transform }) each.SetParent(all, false);
    (all.localPosition, all.localRotation) = (new Vector3(30, 2, -7), Quaternion.Euler(0, 140, 0));
    Shot3D("moved");
    """,
    "blends": unity_stage("BlendsItObject")
    + f"""
    Shot3D("clear");
    (RenderSettings.fog, RenderSettings.fogDensity) = (true, {FOG_DENSITY}f);
    RenderSettings.fogColor = new Color({"f, ".join(map(str, FOG_COLOR))}f, 1);
    Shot3D("foggy");
    RenderSettings.fog = false;
    """,
    "glows": unity_stage("GlowsItObject") + 'camera.backgroundColor = Color.black; Shot3D("shown");',
    "values": unity_stage("ValuesItObject") + 'Shot3D("shown");',
    "lamps": unity_stage("LampsItObject")
    + """
    float[] Of(Light light)
    {
        Vector3 at = light.transform.position, way = light.transform.forward;
        Vector4 color = (Vector4)light.color.linear * light.intensity;
        float inner = light.innerSpotAngle, outer = light.spotAngle;
        return new[] { at.x, at.y, at.z, color.x, color.y, color.z, way.x, way.y, way.z, inner, outer };
    }
    (Pipeline, it.time) = (PipelineKind.Universal, 1.5f);
    (it.transform.localPosition, it.transform.localScale) = (new Vector3(0, 0, 4), Vector3.one * 2);
    Frames();
    Report("bulb", Of(it.Lights[0]));
    Report("spot", Of(it.Lights[1]));
    Pipeline = PipelineKind.BuiltIn;
    Frames();
    Report("built in", new[] { new Color(it.Lights[0].intensity, 0, 0, 1).linear.r, it.Lights[0].range });
    Report("garbage", Garbage(5, 0.01f));
    it.enabled = false;
    Frames();
    Report("lights", Alive().Count(name => name == "Light"));
    """,
}


@pytest.fixture(scope="module")
def project(second_tier, tmp_path_factory):
    made = Project(tmp_path_factory.mktemp("unity"))
    for name in SCENES:
        made.export(getattr(cases, name)(), "--object", "it", name=name)
    return made.build(SCENES)


def test_blended_parts_and_copies_are_drawn_in_the_render_s_order(project):
    shown = played(project, "layers")
    assert alike(shown["still"], rendered(cases.layers()))
    assert alike(shown["moved"], rendered(cases.layers()))


@pytest.mark.parametrize("space", ["linear", "gamma"])
def test_added_multiplied_and_premultiplied_colours_fade_in_the_game_s_fog(project, space):
    shown = played(project, "blends", space=space)
    for title, fog in {"clear": None, "foggy": "depth"}.items():
        expected = cases.blended_colors(shown[title][0, 0], space == "gamma", fog)
        assert cases.on_blended_cards(shown[title]) == pytest.approx(expected, abs=0.012)
    assert space == "gamma" or alike(shown["clear"], rendered(cases.blends()))


def test_a_faint_colour_far_above_one_keeps_its_light_in_an_8_bit_target(project):
    own = cases.on_blended_cards(played(project, "glows")["shown"])[0]
    assert own == pytest.approx(to_encoded(cases.GLOW), abs=0.012)


def test_an_object_reads_the_engine_s_camera_and_its_own_transform(project):
    assert alike(played(project, "values")["shown"], rendered(cases.values()))


def test_lights_alone_become_unity_s_and_keep_their_brightness_when_scaled(project):
    shown = played(project, "lamps")
    orange, blue = to_linear(np.array([[0xFF, 0x80, 0x40], [0x80, 0xC0, 0xFF]]) / 255)
    assert shown["bulb"][:6] == pytest.approx([-3, 2, 4, *orange * 0.5 * 2**2], abs=1e-3)
    way = np.array([0.2, -1, 0]) / np.hypot(0.2, 1)
    assert shown["spot"] == pytest.approx([3, 4, 4, *blue * 3 * 2**2, *way, 40, 70], abs=1e-3)
    intensity, reach = shown["built in"]
    assert intensity / (1 + 25 / 3**2) == pytest.approx(0.5 * 2**2 / (reach / 3) ** 2, rel=0.01)
    assert shown["garbage"] == 0
    assert shown["lights"] == 1, "the scene's sun"
