"""Small filters as one material, and what a shader reads of the game, in a real Godot."""

import numpy as np
import pytest
from PIL import Image

import filter_cases
from browsing import alike
from engine_cases import HEIGHT, WIDTH, hero, sheet
from filter_cases import centered
from godot_engine import on_background
from graphing import effect, node, random_pixels, to_encoded, to_linear

SOURCE, SIDE = hero(), 24
VIEW = WIDTH + 2 * SIDE, HEIGHT + 2 * SIDE
SETTING_OUT = f"""
    var corner = Vector2({SIDE}, {SIDE})
    var size = Vector2({WIDTH}, {HEIGHT})
    var frame = {{"hframes": 3, "vframes": 4, "frame": 4, "position": corner}}
    clear{VIEW}
"""


@pytest.fixture(autouse=True)
def pictures(tmp_path):
    Image.fromarray(sheet(SOURCE)).save(tmp_path / "sheet.png")


def rendered(content, source=SOURCE, **values):
    return on_background(centered(effect(content).render(source=source, **values), *VIEW))


def unlike(shown, expected):
    assert list(shown) == list(expected)
    return [title for title in shown if not alike(shown[title], expected[title])]


def test_an_outline_has_room_however_its_sprite_is_placed_and_flipped(export, godot, tmp_path):
    export("godot", filter_cases.stack())
    assert not list(tmp_path.glob("*.tscn"))
    shown = godot(
        SETTING_OUT
        + f"""
    var material = load("effect.tres")
    var cell = sprite("sheet.png", frame.merged({{"material": material}}))
    await shot("plain")
    material.set_shader_parameter("width", 20.0)
    await shot("widest")
    material.set_shader_parameter("width", 3.0)
    cell.flip_h = true
    await shot("flipped")
    cell.centered = true
    cell.offset = Vector2(20, -size.y / 2)
    cell.position = corner + size / 2 - cell.offset
    cell.flip_v = true
    await shot("standing_and_flipped")
    cell.free()
    var part = AtlasTexture.new()
    part.atlas = load("sheet.png")
    part.region = Rect2(size, size)
    part.margin = Rect2(10, 6, 14, 9)
    part.filter_clip = true
    var on_ui = {{"texture": part, "material": material}}
    add(TextureRect.new(), on_ui).position = corner - part.margin.position
    await shot("trimmed_on_ui")
    clear({2 * VIEW[0]}, {2 * VIEW[1]})
    part.margin = Rect2()
    var large = add(TextureRect.new(), on_ui.merged({{"position": corner * 2}}))
    large.size = size * 2
    large.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
    await shot("stretched")
    """
    )
    plain, stretched = rendered(filter_cases.stack()), shown.pop("stretched")
    expected = {
        "plain": plain,
        "widest": rendered(filter_cases.stack(), width=8),
        "flipped": plain[:, ::-1],
        "standing_and_flipped": plain[::-1, ::-1],
        "trimmed_on_ui": plain,
    }
    assert unlike(shown, expected) == []
    halved = stretched.reshape(VIEW[1], 2, VIEW[0], 2, 3).mean(axis=(1, 3))
    assert abs(halved - plain).mean() < 1


def test_each_tile_of_a_map_is_a_cell(export, godot, tmp_path):
    content = filter_cases.on_sprite(
        it=node("drop_shadow", image=filter_cases.SOURCE, distance=4, angle=0, softness=1)
    )
    export("godot", content)
    tiles = random_pixels(96, 64)
    tiles[32:, 32:64] = tile = SOURCE[:32, 30:62]
    Image.fromarray(tiles).save(tmp_path / "tiles.png")
    shown = godot("""
    PhysicsServer2D.set_active(false)  # This build reports a leak at exit once it has run.
    clear(192, 64)
    var atlas = TileSetAtlasSource.new()
    atlas.texture = load("tiles.png")
    atlas.texture_region_size = Vector2i(32, 32)
    atlas.create_tile(Vector2i(1, 1))
    var tiles = TileSet.new()
    tiles.tile_size = Vector2i(32, 32)
    tiles.add_source(atlas, 0)
    var map = add(TileMapLayer.new(), {"tile_set": tiles, "material": load("effect.tres")})
    map.position = Vector2(-48, -16)

    var turns = [0, TileSetAtlasSource.TRANSFORM_FLIP_H, TileSetAtlasSource.TRANSFORM_TRANSPOSE]
    for index in 3:
        map.set_cell(Vector2i(2 + 2 * index, 1), 0, Vector2i(1, 1), turns[index])
    await shot("tiles", 3)
    """)
    one = on_background(centered(effect(content).render(source=tile), 64, 64))
    assert alike(shown["tiles"], np.hstack([one, one[:, ::-1], one.swapaxes(0, 1)]))


def test_a_grown_sprite_is_lit_as_a_plain_one_with_and_without_a_normal_map(export, godot, tmp_path):
    clear_line = node("outline", image=filter_cases.SOURCE, width=2, color="#ffffff00")
    export("godot", filter_cases.on_sprite({"padding": 4}, line=clear_line))
    bumps = random_pixels(3 * WIDTH, 4 * HEIGHT) // 2 + np.uint8(64) | np.uint8([0, 0, 0, 255])
    Image.fromarray(bumps).save(tmp_path / "bumps.png")
    Image.new("RGBA", (256, 256), "#c08060").save(tmp_path / "lamp.png")
    shown = godot(
        SETTING_OUT
        + """
    var lamp = add(PointLight2D.new(), {"texture": load("lamp.png"), "height": 30, "energy": 0.7})
    lamp.position = Vector2(30, 20)
    add(DirectionalLight2D.new(), {"rotation": 1, "height": 0.3, "energy": 0.4})
    add(CanvasModulate.new(), {"color": Color.DIM_GRAY})
    var bumpy = CanvasTexture.new()
    bumpy.diffuse_texture = load("sheet.png")
    bumpy.normal_texture = load("bumps.png")
    var cell = sprite("sheet.png", frame.merged({"flip_h": true}))
    for title in ["flat", "bumpy"]:
        cell.material = null
        await shot(title)
        cell.material = load("effect.tres")
        await shot(title + "_grown")
        cell.texture = bumpy
    """
    )
    assert alike(shown["flat_grown"], shown["flat"])
    assert alike(shown["bumpy_grown"], shown["bumpy"])
    assert not alike(shown["flat"], shown["bumpy"])


def test_a_shader_reads_the_world_and_the_screen_and_its_light_adds_up(export, godot, tmp_path):
    export("godot", filter_cases.glass(), folder="glass")
    export("godot", filter_cases.light(), folder="light")
    back = random_pixels(*VIEW) | np.uint8([0, 0, 0, 255])
    Image.fromarray(back).save(tmp_path / "back.png")
    shown = godot(
        SETTING_OUT
        + """
    var camera = Vector2(100, 50)
    view.canvas_transform = Transform2D(0, -camera)
    var back = sprite("back.png", {"position": camera})
    var cell = sprite("sheet.png", frame.merged({"material": load("glass/effect.tres")}))
    cell.position += camera
    await shot("glass")
    back.modulate = Color.BLACK
    cell.material = load("light/effect.tres")
    await shot("light")
    """
    )
    glass, light = (shown[title][SIDE:-SIDE, SIDE:-SIDE] for title in shown)
    y, x = np.mgrid[:HEIGHT, :WIDTH] + SIDE
    world = to_encoded(np.dstack([x + 100.5, y + 50.5]) / 400) * 255
    assert alike(glass, np.dstack([back[y - 2, x + 3, 0], np.round(world)]))
    total = to_linear(SOURCE[..., :3] / 255) * (SOURCE[..., 3:] / 255) + to_linear(
        np.array([96, 64, 32]) / 255
    )
    assert alike(light, np.round(to_encoded(total.clip(0, 1)) * 255))


def test_a_nine_slice_keeps_its_borders_on_a_control_of_any_size(export, godot, tmp_path):
    export("godot", filter_cases.panel())
    Image.fromarray(SOURCE).save(tmp_path / "panel.png")
    sizes = {"wide": (270, 75), "tall": (90, 216), "both": (150, 169)}
    start = '\n    var on_ui = {"texture": load("panel.png"), "material": load("effect.tres")}'
    steps = (
        f"""
    clear{size}
    add(TextureRect.new(), on_ui).size = Vector2{size}
    await shot("{title}")"""
        for title, size in sizes.items()
    )
    expected = {
        title: on_background(effect(filter_cases.panel(size)).render(source=SOURCE))
        for title, size in sizes.items()
    }
    assert unlike(godot(start + "".join(steps)), expected) == []
