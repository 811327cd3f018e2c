"""Every export moves a flipbook's frames along its motion vectors."""

import numpy as np
from PIL import Image

from flipbook_cases import SIDE, assert_bar_is_half_way, moving_bar
from isf_exports import Export
from unity_engine import Texture
from unity_quad import on_quad


def test_isf(tmp_path):
    made = Export(moving_bar(tmp_path), tmp_path / "isf")
    assert made.errors() == ""
    assert_bar_is_half_way(
        made.loaded(source=np.array(Image.open(tmp_path / "bar.png"))).render()[..., 0] / 255
    )


def test_unity(export, tmp_path):
    export("unity", moving_bar(tmp_path))
    sheet = Texture(np.array(Image.open(tmp_path / "bar.png")), srgb=True)
    sprite = {"_FxCell": (0, 0, 1, 1), "unity_SpriteProps": np.ones(4), "unity_SpriteColor": np.ones(4)}
    shown = on_quad(tmp_path, "effect_Sprite.mat", (SIDE, SIDE), _MainTex=sheet, **sprite)
    assert_bar_is_half_way(shown[..., 0] / 255)


def test_godot(export, godot, tmp_path):
    export("godot", moving_bar(tmp_path))
    shown = godot(
        f"""
    clear({SIDE}, {SIDE})
    sprite("bar.png", {{"material": load("effect.tres")}})
    await shot("bar")
    """
    )
    assert_bar_is_half_way(shown["bar"][..., 0] / 255)
