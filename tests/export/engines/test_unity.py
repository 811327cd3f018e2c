"""Unity exports, compiled and run without Unity, give the picture of their render."""

import re

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import fxloom
import primitives
import shader_node_cases
import tiling_cases
from browsing import alike
from engine_cases import HEIGHT, METRES, SIDE, SUN, WIDTH, awkward, hero, matt, sheet, wall
from fxloom._base import gallery
from fxloom._cli import main
from fxloom._document import model
from graphing import effect, node, to_encoded, to_linear, wire
from scenes import formula, scene
from unity_engine import Texture, compiled, draw, material

SOURCE, MASK = hero(), hero("hero_mask")
CORNERS = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
CLOCKWISE = [0, 1, 2, 0, 2, 3]
CELL = np.array([1 / 3, 2 / 4, 1 / 3, 1 / 4])
"""From the sheet's bottom left."""
WHITE = (1, 1, 1, 1)


def as_file(pixels, linear=True):
    stored = np.dstack([to_encoded(pixels[..., :3]), pixels[..., 3]]) if linear else pixels
    return np.round(stored.clip(0, 1) * 255).astype(np.uint8)


@pytest.fixture
def on_sprite(tmp_path):
    """Draws the sheet's cell with a material. A unit of the world is a pixel."""

    def run(name, *defines, at=(0, 0), tint=WHITE, **given):
        linear = "UNITY_COLORSPACE_GAMMA" not in defines
        shader, values = material(tmp_path, name, linear)
        size = np.array([WIDTH, HEIGHT])
        values |= {"_MainTex": Texture(sheet(SOURCE), srgb=True), "_FxCell": CELL, "origin": (*at, 0, 0)}
        values |= {"unity_OrthoParams": (*size / 2, 0, 1), "_ProjectionParams": (1, 0, 1, 1)}
        values |= {"unity_SpriteProps": WHITE, "unity_SpriteColor": WHITE, **given}
        attributes = [(CORNERS - 0.5) * size, [tint] * 4, CELL[:2] + CORNERS * CELL[2:]]
        return as_file(
            draw(tmp_path, shader, values, (WIDTH, HEIGHT), CLOCKWISE, attributes, *defines), linear
        )

    return run


@pytest.mark.parametrize("defines", [(), ("UNITY_COLORSPACE_GAMMA",)], ids=["linear", "gamma"])
@pytest.mark.parametrize("name", ["halftone", "hit_flash", "clouds", "stars"])
def test_a_gallery_graph_on_a_cell_of_an_atlas(name, defines, export, on_sprite):
    has_source = name in ("halftone", "hit_flash")
    export("unity", name, *([] if has_source else ["--size", f"{WIDTH}x{HEIGHT}"]))
    values = {"source": SOURCE} if has_source else {"size_": (WIDTH, HEIGHT)}
    assert alike(
        on_sprite(f"{name}_Sprite.mat", *defines, _FxTime=0.1), fxloom.load(name).render(time=0.1, **values)
    )


def test_a_mask_shares_the_cell_and_a_palette_is_a_material(export, on_sprite, tmp_path):
    export("unity", "recolor_demo")
    own = material(tmp_path, "recolor_demo_Sprite.mat")[1]["_mask"]
    assert (own.srgb, own.filter) == (0, 0)
    frost = model.read(gallery.graphs()["recolor_demo"]).extra["palettes"]["frost"]
    expected = fxloom.load("recolor_demo").render(source=SOURCE, mask=MASK, **frost)
    for mask in (sheet(MASK), MASK):
        assert alike(on_sprite("recolor_demo_Sprite_frost.mat", _mask=Texture(mask)), expected)
    assert not alike(on_sprite("recolor_demo_Sprite.mat", _mask=Texture(MASK)), expected)


def test_dots_stay_put_as_a_sprite_moves_and_flips_and_its_tint_applies(export, on_sprite):
    export("unity", "halftone", "--set", "scale=0.1", "--set", "angle=20")

    def expected(source, tint=WHITE):
        return as_file(
            fxloom.load("halftone").render(source=source, scale=0.1, angle=20, dtype="float32") * tint
        )

    moved = on_sprite("halftone_Sprite.mat", at=(4, -3))
    assert alike(moved[3:, 4:], expected(np.roll(SOURCE, (3, 4), (0, 1)))[3:, 4:])
    turned = {"unity_SpriteProps": (-1, -1, 0, 0), "unity_SpriteColor": (1, 0.5, 1, 0.5)}
    shown = on_sprite("halftone_Sprite.mat", tint=(0.25, 1, 1, 1), **turned)
    assert alike(shown, expected(SOURCE[::-1, ::-1], (0.25, 0.5, 1, 0.5)))


def test_awkward_parameters_stay_live_and_keep_their_labels(export, on_sprite, tmp_path):
    export("unity", awkward())
    shader, render = (tmp_path / "effect_Mesh.shader").read_text("utf-8"), effect(awkward()).render
    assert '_grosse ("größe", Vector)' in shader
    assert '_fade ("fade", Range(0, 1))' in shader
    assert len(re.findall(r"\bENDHLSL", shader)) == 1
    assert alike(on_sprite("effect_Mesh.mat", _Time=(0, 2.5, 0, 0)), render(source=SOURCE, time=0.5))
    shown = on_sprite("effect_Mesh.mat", _grosse=(-0.1, 0.07, 0, 0), _fade=0.4, _fade_override=1, _octaves=1)
    assert alike(shown, render(source=SOURCE, fade=0.4, octaves="one", größe=(-0.1, 0.07)))


def test_ui_is_clipped_to_its_mask_s_rectangle_and_has_a_stencil(export, on_sprite, tmp_path):
    export("unity", "halftone")
    shown = on_sprite(
        "halftone_UI.mat", "UNITY_UI_CLIP_RECT", "UNITY_UI_ALPHACLIP", _ClipRect=(-15, -7.5, 25, 17.5)
    )
    expected = np.zeros_like(shown)
    expected[20:45, 30:70] = fxloom.load("halftone").render(source=SOURCE)[20:45, 30:70]
    expected[expected[..., 3] == 0] = 0
    assert alike(shown, expected)
    shader = (tmp_path / "halftone_UI.shader").read_text()
    used = set(re.findall(r"\[(_\w+)\]", shader))
    assert len(used) == 6
    assert used <= material(tmp_path, "halftone_UI.mat")[1].keys()


ON_QUAD = np.s_[24:56, 20:52]


def on_quad(folder, name, *defines, fragment="Fragment", **given):
    """Unity's world is the graph's with z negated."""
    shader, values = material(folder, name)
    sky, ground = (
        to_linear(np.array(color) / 255) * 0.7 for color in ((0x9D, 0xB4, 0xD9), (0x6B, 0x60, 0x58))
    )
    values |= {
        "eye": (0, 0, -10, 0),
        "origin": (0.25, -0.5, 0, 0),
        "unity_OrthoParams": (METRES / 2, METRES / 2, 0, 1),
        "_ProjectionParams": (1, 0.5, 50, 0),
        "sun_direction": (*SUN * (1, 1, -1), 0),
        "sun_color": (0.5, 0.5, 0.5, 1),
        "sky": (*sky, 0),
        "ground": (*ground, 0),
        "scene_depth": ((12 - 0.5) / (50 - 0.5), 0, 0, 0),
        "opaque": Texture(np.full((2, 2, 4), (0xC0, 0x80, 0x40, 255), np.uint8), srgb=True),
        **given,
    }
    attributes = [CORNERS * 2 - 1, [(0, 0, -1)] * 4, [(1, 0, 0, -1)] * 4, [WHITE] * 4, CORNERS]
    return draw(folder, shader, values, (SIDE, SIDE), CLOCKWISE, attributes, *defines, fragment=fragment)


def test_a_material_has_the_engine_s_mesh_camera_sun_and_scene(export, tmp_path):
    export("unity", wall(), "--material", "front")
    shown = as_file(on_quad(tmp_path, "effect_front.mat", _FxTime=1))
    assert (shown[..., 3] > 0).sum() == 32 * 32 - 8 * 16
    shown[shown[..., 3] == 0] = (0xC0, 0x80, 0x40, 255)
    assert alike(shown, effect(wall()).render(time=1))


def test_a_material_takes_its_object_s_values_from_the_model_matrix(export, tmp_path):
    turn = Rotation.from_euler("YXZ", [30, -20, 10], degrees=True).as_matrix()
    flip = np.diag([1, 1, -1])
    stretch = np.pad(flip @ turn @ np.diag([2, 1.5, 1]) @ flip - np.eye(3), ((0, 0), (0, 1)))
    shown = formula(
        "uv.x < 0.3 ? a : uv.x < 0.7 ? b / 90 + 0.5 : c", "own.position", "own.rotation", "own.scale"
    )
    it = node("object_3d", color=wire("shown"))
    export("unity", scene(["it"], own=node("object_values"), shown=shown, it=it), "--material", "it")
    row = on_quad(tmp_path, "effect_it.mat", stretch=stretch, origin=(0.25, 0.5, -0.75, 0))[SIDE // 2 - 4]
    stripes = np.unique(row[row[:, 3] > 0, :3].round(3), axis=0)
    expected = [(0.25, 0.5, 0.75), np.divide((-20, 30, 10), 90) + 0.5, (2, 1.5, 1)]
    assert stripes == pytest.approx(np.array(expected), abs=2e-3)
    assert '"DisableBatching" = "True"' in (tmp_path / "effect_it.shader").read_text()


def test_a_reflection_reads_the_mirror_s_picture_or_else_the_ambient_light(export, tmp_path):
    content = scene(["pool"], mirrored=node("reflection"), pool=node("object_3d", color=wire("mirrored")))
    export("unity", content, "--material", "pool")
    assert on_quad(tmp_path, "effect_pool.mat", sky=(0.2, 0.4, 0.8, 0))[40, 36] == pytest.approx(
        [0.2, 0.4, 0.8, 1]
    )
    picture = np.random.default_rng(0).random((SIDE, SIDE, 4), np.float32)
    shown = on_quad(tmp_path, "effect_pool.mat", _FxMirror=Texture(picture), _FxHasMirror=1)
    assert shown[ON_QUAD][..., :3] == pytest.approx(picture[:, ::-1][ON_QUAD][..., :3], abs=0.01)


def matt_under(*lights):
    """A matt quad's colour under an ambient light of 0.1, and lights with a place, a colour and a shadow."""
    y, x = (np.mgrid[:SIDE, :SIDE] + 0.5) / SIDE * METRES - METRES / 2
    total = 0.1
    for (*place, w), (*color, shadow) in lights:
        way = place - np.dstack([x, -y, 0 * x]) * w
        total = total + color * -way[..., 2:] / np.linalg.norm(way, axis=2, keepdims=True) ** 3 * shadow
    return (to_linear(np.array([0xE0, 0xB0, 0x80]) / 255) * total)[ON_QUAD]


MAIN, LAMP, SECOND_SUN = (
    ((*SUN * (1, 1, -1), 0), (0.5, 0.5, 0.5, 1)),
    ((0.5, 0, -1, 1), (2, 1, 0, 0.5)),
    ((0, 0.6, -0.8, 0), (0, 0, 0.3, 1)),
)
DIM = {"sky": (0.1, 0.1, 0.1, 0), "ground": (0.1, 0.1, 0.1, 0)}


def test_a_material_takes_urp_s_additional_lights(export, tmp_path):
    export("unity", matt(), "--material", "it")
    lights = dict(
        zip(("first_place", "first_color", "second_place", "second_color"), LAMP + SECOND_SUN, strict=True)
    )
    shown = on_quad(tmp_path, "effect_it.mat", "_ADDITIONAL_LIGHTS", **lights, **DIM)
    assert shown[ON_QUAD][..., :3] == pytest.approx(matt_under(MAIN, LAMP, SECOND_SUN), abs=1e-3)


def test_in_the_built_in_pipeline_a_second_pass_adds_each_further_light(export, tmp_path):
    export("unity", matt(), "--material", "it")
    base = on_quad(tmp_path, "effect_it.mat", "FX_BUILT_IN", **DIM)
    lamp = dict(zip(("sun_direction", "sun_color"), LAMP, strict=True))
    added = on_quad(tmp_path, "effect_it.mat", "FX_BUILT_IN", fragment="AddFragment", **lamp, **DIM)
    assert (base + added)[ON_QUAD][..., :3] == pytest.approx(matt_under(MAIN, LAMP), abs=1e-3)


def test_halftone_shading_is_the_same_in_urp_and_the_built_in_pipeline(export, tmp_path):
    export("unity", "halftone_shading", "--material", "hero", "--set", "angle=0", "--set", "scale=0.125")
    light = {"sun_direction": (0, 0.8, -0.6, 0)}
    urp, built_in = (
        on_quad(tmp_path, "halftone_shading_hero.mat", *each, **light) for each in ([], ["FX_BUILT_IN"])
    )
    assert built_in == pytest.approx(urp, abs=1e-5)
    ink = to_linear(np.array(0x28 / 255))
    assert ((1 - built_in[ON_QUAD][..., 1]) / (1 - ink)).mean() == pytest.approx(np.pi * 0.4**2, abs=0.02)
    shader = (tmp_path / "halftone_shading_hero.shader").read_text()
    assert re.search(r'"ForwardAdd" }\s*ZWrite Off Blend One One BlendOp Max', shader)
    brightest = on_quad(
        tmp_path,
        "halftone_shading_hero.mat",
        "FX_BUILT_IN",
        fragment="MaxFragment",
        sun_color=(1,) * 4,
        **light,
    )
    assert brightest == pytest.approx(urp, abs=1e-5)


def test_the_ocean_s_waves_move_its_vertices(export, tmp_path):
    export("unity", "ocean", "--material", "sea")
    calm, rough = (on_quad(tmp_path, "ocean_sea.mat", _wave_scale=each, _FxTime=1) for each in (0.001, 0.5))
    assert np.isfinite([calm, rough]).all()
    assert (calm[24:56, 20:52, 3] == 1).all()
    assert (calm[..., 3] != rough[..., 3]).sum() > 100


def test_an_opaque_material_has_passes_for_shadows_and_depth(export, tmp_path):
    export("unity", "halftone_shading", "--material", "planet")
    shader = (tmp_path / "halftone_shading_planet.shader").read_text()
    assert re.findall(r'"LightMode" = "(\w+)"', shader)[1:] == [
        "ShadowCaster",
        "DepthOnly",
        "DepthNormalsOnly",
        "ForwardBase",
        "ForwardAdd",
        "ShadowCaster",
    ]
    for entry in set(
        re.findall(r"#pragma (?:vertex|fragment) (\w+)", shader.partition("// The Built-in")[0])
    ):
        assert ("discard" in compiled(tmp_path, "halftone_shading_planet.shader", entry)) == entry.endswith(
            "Fragment"
        )


def test_every_primitive_means_the_same_in_hlsl(export, on_sprite, own_nodes):
    content = primitives.in_rows((WIDTH, HEIGHT))
    export("unity", content)
    assert abs(on_sprite("effect_Sprite.mat").astype(int) - effect(content).render()).max() <= 1


def test_a_tiling_canvas_tiles_a_cell_of_an_atlas(export, on_sprite):
    export("unity", tiling_cases.one_draw())
    expected = effect(tiling_cases.one_draw()).render(source=hero(), time=0.5)
    assert alike(on_sprite("effect_Sprite.mat", _FxTime=0.5), expected)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("hit_flash", "hit_flash --screen"),
        ("outline", "outline --set=width=9"),
        ("outline --set=width=9", "outline"),
        ("halftone_shading --object planet", "halftone_shading --material planet"),
    ],
)
def test_another_kind_of_export_leaves_no_script_that_would_not_compile(first, second, tmp_path):
    def files_after(folder, *commands):
        for each in commands:
            assert main(["export", *each.split(), "--target", "unity", "-o", str(folder)]) == 0
        return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}

    assert files_after(tmp_path / "both", first, second) == files_after(tmp_path / "fresh", second)


def test_matrices_stay_live_and_derivatives_keep_their_signs(export, on_sprite):
    export("unity", shader_node_cases.flat())
    expected = effect(shader_node_cases.flat()).render(turn=(0, 30, -50))
    assert alike(on_sprite("effect_Sprite.mat", _turn=(0, 30, -50, 0)), expected)


def test_a_material_has_mip_levels_bumps_and_parallax(export, tmp_path):
    content = shader_node_cases.carved(tmp_path)
    assert export("unity", content, "--material", "it") == ""
    for level in (0, 2):
        shown = as_file(on_quad(tmp_path, "effect_it.mat", _level=level))
        assert alike(shown, effect(content).render(level=level))


def test_a_material_knows_the_engine_s_camera_and_its_mesh_s_transform(export, tmp_path):
    export("unity", shader_node_cases.measured(), "--material", "it")
    matrices = {"projection": np.diag([2 / METRES, 2 / METRES, 1, 1]), "camera_to_world": np.eye(4)}
    shown = as_file(on_quad(tmp_path, "effect_it.mat", **matrices))
    assert alike(shown, effect(shader_node_cases.measured()).render())
