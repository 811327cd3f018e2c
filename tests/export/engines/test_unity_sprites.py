"""Unity's one-draw shaders on packed, grown and lit sprites, in both pipelines."""

import numpy as np
import pytest

import filter_cases
import fxloom
from browsing import alike
from engine_cases import HEIGHT, WIDTH, hero, sheet
from filter_cases import centered
from godot_engine import on_background
from graphing import effect, node, random_pixels, to_encoded, to_linear, wire
from unity_engine import Texture, draw, material
from unity_project import Project

SOURCE, SIZE, VIEW = hero(), np.array([WIDTH, HEIGHT]), (WIDTH + 30, HEIGHT + 30)
QUAD, TRIANGLES = np.array([(0, 0), (0, 1), (1, 1), (1, 0)]), [0, 1, 2, 0, 2, 3]
CELL = np.array([1 / 3, 2 / 4, 1 / 3, 1 / 4])
WHITE = (1, 1, 1, 1)
PIPELINES = pytest.mark.parametrize("defines", [(), ("FX_BUILT_IN",)], ids=["URP", "Built-in"])


@pytest.fixture
def shown(tmp_path):
    """Draws a mesh whose unit is a pixel, by default the sheet's cell. It gives what the fragments return."""

    def run(name, *defines, places=(QUAD - 0.5) * SIZE, uvs=None, triangles=TRIANGLES, tint=WHITE, **given):
        shader, values = material(tmp_path, name, "UNITY_COLORSPACE_GAMMA" not in defines)
        values |= {"_MainTex": Texture(sheet(SOURCE), srgb=True), "_FxCell": CELL}
        values |= {"unity_OrthoParams": (*np.divide(VIEW, 2), 0, 1), "_ProjectionParams": (1, 0, 1, 1)}
        values |= {"unity_SpriteProps": WHITE, "unity_SpriteColor": WHITE, **given}
        uvs = CELL[:2] + (places / SIZE + 0.5) * CELL[2:] if uvs is None else uvs
        attributes = [places, [tint] * len(places), uvs, [(1, 0, 0, -1)] * len(places)]
        both_sides = [*triangles, *reversed(triangles)]  # These shaders cull nothing.
        return draw(tmp_path, shader, values, VIEW, both_sides, attributes, *defines)

    return run


def looks_like(linear, render):
    stored = np.dstack([to_encoded(linear[..., :3]), linear[..., 3]]).clip(0, 1) * 255
    return alike(on_background(stored), on_background(centered(render, *VIEW)))


@PIPELINES
def test_a_tight_mesh_grows_to_make_room_for_an_outline(defines, export, shown, tmp_path):
    assert "goes up to 8" in export("unity", filter_cases.stack())
    assert '_width ("width", Range(0, 8))' in (tmp_path / "effect_Sprite.shader").read_text()
    places = np.array([(-45, -30), (-20, 37), (30, 37), (45, 0), (10, -37)])
    ends = CELL[:2] + (places[:2] / SIZE + 0.5) * CELL[2:]
    room = 10 / SIZE * CELL[2:]
    grown = {"_FxCover": (*CELL[:2] - room, *CELL[2:] + 2 * room), "_FxEdge": ends[::-1].ravel()}
    grown |= {"_FxAlongU": (3 * WIDTH, 0, 0, 0), "_FxAlongV": (0, 4 * HEIGHT, 0, 0)}
    fan = [0, 1, 2, 0, 2, 3, 0, 3, 4]
    pixels = shown("effect_Sprite.mat", *defines, places=places, triangles=fan, _width=7, **grown)
    assert looks_like(pixels, effect(filter_cases.stack()).render(source=SOURCE, width=7))


@PIPELINES
@pytest.mark.parametrize("use", ["Sprite", "UI", "Mesh"])
def test_halftone_s_dots_are_fixed_to_the_screen(use, defines, export, shown):
    export("unity", "halftone", "--set", "scale=0.1")
    expected = fxloom.load("halftone").render(source=centered(SOURCE, *VIEW), scale=0.1 * WIDTH / VIEW[0])
    assert looks_like(shown(f"halftone_{use}.mat", *defines), expected)


def test_a_trimmed_and_rotated_cell_is_put_back_on_its_canvas(export, shown):
    content = filter_cases.on_sprite(
        {"padding": 0},
        moved=node("warp", source=filter_cases.SOURCE, offset=[0.05, 0.1]),
        dark=node("vignette", color=wire("moved")),
    )
    export("unity", content)
    stored, atlas = SOURCE[5:65, 10:80], random_pixels(128, 128)
    atlas[20:90, 30:90] = np.rot90(stored, -1)  # Clockwise, so its right is the sheet's down.
    places = (QUAD - 0.5) * SIZE
    right, down = places[:, 0] + WIDTH / 2 - 10, HEIGHT / 2 - places[:, 1] - 5
    layout = {
        "_FxCell": np.array([30, 38, 60, 70]) / 128,
        "_FxTrim": (10, 5, 10, 10),
        "_FxAxes": (0, 1, -1, 0),
    }
    uvs = np.column_stack([90 - down, 128 - 20 - right]) / 128
    pixels = shown("effect_Sprite.mat", uvs=uvs, _MainTex=Texture(atlas, srgb=True), **layout)
    assert looks_like(pixels, effect(content).render(source=np.pad(stored, ((5, 10), (10, 10), (0, 0)))))


def test_a_tile_finds_its_cell_on_the_sheet_s_grid(export, shown):
    content = filter_cases.on_sprite({"padding": 0}, soft=node("blur", image=filter_cases.SOURCE))
    export("unity", content)
    pixels = shown("effect_Sprite.mat", _FxCell=(2 / 3, 0, *CELL[2:]), _FxPitch=(*CELL[2:], 0, 0))
    assert looks_like(pixels, effect(content).render(source=SOURCE))


def test_a_sprite_takes_2d_lights_and_gives_them_its_normals(export, shown):
    export("unity", "recolor")
    plain = shown("recolor_Sprite.mat")
    lamp = np.float32([0.5, 0.25, 1, 1]) * np.ones((2, 2, 1), np.float32)
    lights = {"_HDREmulationScale": 2, "_ShapeLightMaskFilter1": (1, 0, 0, 0)}
    lights |= {"_ShapeLightTexture0": Texture(lamp), "_ShapeLightBlendFactors0": (1, 0)}
    lights |= {"_ShapeLightTexture1": Texture(lamp / 4), "_ShapeLightBlendFactors1": (0, 1)}
    lights["_MaskTex"] = Texture(lamp)
    styles = "USE_SHAPE_LIGHT_TYPE_0", "USE_SHAPE_LIGHT_TYPE_1"
    on_sprite, color = plain[..., 3] > 0, lamp[0, 0, :3]
    lit = shown("recolor_Sprite.mat", *styles, **lights)[on_sprite, :3]
    assert np.allclose(lit, 2 * (plain[on_sprite, :3] * color + color / 4 * 0.5), atol=1e-4)
    assert np.allclose(shown("recolor_Sprite.mat", *styles, **lights, _FxLit=0), plain)
    bumps = Texture(np.float32([0.8, 0.5, 0.9, 1]) * np.ones((2, 2, 1), np.float32))
    normals = shown("recolor_Sprite.mat", "FX_NORMALS", _NormalMap=bumps)
    assert np.allclose(normals[on_sprite, :3], [0.8, 0.5, 0.1], atol=1e-4)  # The camera looks along +z.
    assert np.array_equal(normals[..., 3], plain[..., 3])


@pytest.mark.parametrize(
    ("name", "defines", "texture"),
    [
        ("Sprite", (), "_CameraSortingLayerTexture"),
        ("Mesh", (), "_CameraOpaqueTexture"),
        ("Sprite", ("FX_BUILT_IN",), "_FxBehind"),
    ],
)
def test_a_shader_reads_the_world_and_the_screen(name, defines, texture, export, shown, tmp_path):
    export("unity", filter_cases.glass())
    assert 'GrabPass { "_FxBehind" }' in (tmp_path / f"effect_{name}.shader").read_text()
    back = random_pixels(*VIEW)
    given = {texture: Texture(back, srgb=True), "_FxPixelsPerUnit": 2, "origin": (4, -3, 0, 0)}
    pixels = shown(f"effect_{name}.mat", *defines, **given)
    y, x = np.mgrid[18 : 18 + HEIGHT, 19 : 19 + WIDTH]
    assert np.allclose(pixels[y, x, 0], to_linear(back[y - 2, x + 3, 0] / 255), atol=0.01)
    world = np.dstack([x + 0.5 - VIEW[0] / 2, VIEW[1] / 2 - y - 0.5]) * 2
    assert np.allclose(pixels[y, x, 1:3], abs(world) / 400, atol=1e-3)


@pytest.mark.parametrize(
    ("use", "pixel_art", "given"), [("UI", True, {}), ("Sprite", False, {"_FxPixelsPerUnit": 1})]
)
def test_a_nine_slice_keeps_its_borders_on_a_stretched_quad(use, pixel_art, given, export, shown):
    export("unity", filter_cases.panel(pixel_art=pixel_art))
    size = [WIDTH + 24, HEIGHT + 10]
    pixels = shown(f"effect_{use}.mat", places=(QUAD - 0.5) * size, uvs=CELL[:2] + QUAD * CELL[2:], **given)
    assert looks_like(pixels, effect(filter_cases.panel(size, pixel_art)).render(source=SOURCE))


@pytest.mark.parametrize("is_gamma", [False, True], ids=["linear", "gamma"])
def test_added_light_is_its_own_colour_over_black(is_gamma, export, shown):
    export("unity", filter_cases.light())
    pixel = shown("effect_Sprite.mat", *["UNITY_COLORSPACE_GAMMA"] * is_gamma)[16, 16]
    on_black = pixel[:3] * pixel[3]
    assert (on_black if is_gamma else to_encoded(on_black)) * 255 == pytest.approx([96, 64, 32], abs=1)


def test_ui_decodes_its_tint_if_the_canvas_keeps_colours_in_gamma_space(export, shown):
    export("unity", filter_cases.light())
    grey = (0.5, 0.5, 0.5, 1)
    plain, kept = (shown("effect_UI.mat", tint=grey, _UIVertexColorAlwaysGammaSpace=on) for on in (0, 1))
    assert plain[..., :3].any()
    assert np.allclose(kept[..., :3], plain[..., :3] * to_linear(np.array(0.5)) / 0.5, atol=1e-4)


_PACKED = """
    var (cell, kept) = (new Rect(30, 38, 60, 70), new Rect(10, 8, 70, 60));
    var sprite = PackedSprite(Picture("atlas"), cell, new Vector2(90, 75), kept, Vector2.one / 2);
"""
_COMPONENT_SCENES = {
    "sprite": f"""
        {_PACKED}
        var drawn = AddSprite(sprite);
        drawn.flipX = true;
        drawn.transform.localScale = Vector3.one * 100;
        drawn.gameObject.AddComponent<EffectEffect>();
        Frames();
        ReportValues(drawn);
        Report("places", sprite.vertices.Select(each => (Vector4)each).ToArray());
        Report("uvs", sprite.uv.Select(each => (Vector4)each).ToArray());
    """,
    "image": f"""
        {_PACKED}
        var image = AddUI<Image>(90, 75);
        image.sprite = sprite;
        var effect = image.gameObject.AddComponent<EffectEffect>();
        Frames();
        ReportValues(effect.GetModifiedMaterial(DefaultMaterial));
        Report("corners", CornersOf(image));
    """,
    "tiles": """
        var sheet = Picture("atlas");
        Sprite Tile(int x, int y) => SpriteOf(sheet, new Rect(x, y, 16, 16));
        var map = AddTilemap(Tile(2, 2), Tile(74, 2), Tile(20, 38));
        map.gameObject.AddComponent<EffectEffect>();
        Frames();
        ReportValues(map);
    """,
}


def test_the_component_describes_a_packed_sprite_an_image_and_a_tile_map(
    second_tier, export, shown, tmp_path
):
    export("unity", filter_cases.stack())
    stored, atlas = SOURCE[7:67, 10:80], random_pixels(128, 128)
    atlas[20:90, 30:90] = np.rot90(stored, -1)
    project = Project(tmp_path)
    project.picture("atlas", atlas)
    results = project.build(_COMPONENT_SCENES).run()
    assert [each.errors for each in results.values()] == [[]] * 3
    sprite, image, tiles = (results[name].reports for name in _COMPONENT_SCENES)
    expected = effect(filter_cases.stack()).render(source=np.pad(stored, ((7, 8), (10, 10), (0, 0))))

    def drawn(name, reports, **mesh):
        given = {key: value for key, value in reports.items() if key.startswith("_Fx")}
        given |= {key: given[key][0] for key in ("_FxTime", "_FxPixelsPerUnit")}
        return shown(name, _MainTex=Texture(atlas, srgb=True), **given, **mesh)

    places, uvs = (np.array(sprite[key])[:, :2] for key in ("places", "uvs"))
    flipped = drawn(
        "effect_Sprite.mat", sprite, places=places * (-100, 100), uvs=uvs, triangles=[0, 1, 2, 2, 3, 0]
    )
    assert looks_like(flipped, expected[:, ::-1])
    corners = np.array(image["corners"])
    on_ui = drawn("effect_UI.mat", image, places=corners[:, :2], uvs=corners[:, 2:], triangles=range(6))
    assert looks_like(on_ui, expected)
    assert np.multiply([tiles["_FxCell"], tiles["_FxPitch"]], 128).tolist() == [
        [2, 2, 16, 16],
        [18, 36, 0, 0],
    ]
