"""Islands, palettes and bokeh keep their 32-bit images in Godot, whose viewports have only 16-bit floats."""

from PIL import Image

import filter_cases
from browsing import alike
from engine_cases import HEIGHT, WIDTH, hero
from godot_engine import on_background
from graphing import effect


def test_a_scene_finds_the_islands_and_the_palette_of_its_sprite(export, godot, tmp_path):
    Image.fromarray(source := hero()[:, ::-1]).save(tmp_path / "flipped.png")
    export("godot", filter_cases.exact_passes())
    shown = godot(f"""
    clear({WIDTH}, {HEIGHT})
    scene("effect.tscn", sprite("flipped.png", {{}}), {{}})
    await shot("it")
    """)
    assert alike(shown["it"], on_background(effect(filter_cases.exact_passes()).render(source=source)))
