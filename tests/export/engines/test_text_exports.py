"""A label and a live number export as one material, and the game changes the number."""

import numpy as np
import pytest

import browsing
from graphing import graph, node, render, wire
from unity_engine import draw, material

SIDE = 64
MARKUP = '</script>"*/\n${x}\\ <b>'
COUNTER = graph(
    {"size": [SIDE, SIDE], "padding": 0},
    score=node("parameter", kind="float", value=0),
    label=node("parameter", kind="text", value=MARKUP),
    words=node("text", text=wire("label"), size=0.15, position=[0, 0.25]),
    digits=node("number_text", value=wire("score"), decimals=1, suffix="<", position=[0, -0.25]),
    both=node("combine_shapes", a=wire("words"), b=wire("digits")),
    drawn=node("fill", shape=wire("both"), color="#ffffff", base="#000000"),
)
SCORES = 7.0, -48.25

pytestmark = pytest.mark.filterwarnings("ignore:.*label.*:fxloom.Notice")


def assert_counts(pictures):
    for score, picture in zip(SCORES, pictures, strict=True):
        assert abs(picture[..., 0] - render(COUNTER, score=score)[..., 0].astype(float)).mean() < 0.5


def test_on_a_web_page(export, browser, tmp_path):
    export("web", COUNTER)
    pictures = []
    with browser.new_page(reduced_motion="reduce") as page:
        page.goto((tmp_path / "effect.html").as_uri())
        page.wait_for_function("window.fxloom")
        for score in SCORES:
            page.evaluate("score => window.fxloom.set('score', score)", score)
            pictures.append(browsing.pixels(page, 0))
    assert_counts(pictures)


def test_in_unity(export, tmp_path):
    export("unity", COUNTER)
    shader, values = material(tmp_path, "effect_Sprite.mat", False)
    white, corners = (1, 1, 1, 1), np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
    values |= {"unity_OrthoParams": (2, 2, 0, 1), "_ProjectionParams": (1, 0, 1, 1), "origin": (0, 0, 0, 0)}
    values |= {"unity_SpriteProps": white, "unity_SpriteColor": white}
    quad = [0, 1, 2, 0, 2, 3], [(corners - 0.5) * 4, [white] * 4, corners], "UNITY_COLORSPACE_GAMMA"
    assert_counts(
        255 * draw(tmp_path, shader, values | {"_score": score}, (SIDE, SIDE), *quad) for score in SCORES
    )


def test_in_godot(export, godot):
    export("godot", COUNTER)
    shown = godot(f"""
    clear({SIDE}, {SIDE})
    var area = add(ColorRect.new(), {{"size": Vector2({SIDE}, {SIDE}), "material": load("effect.tres")}})
    for score in {list(SCORES)}:
        area.material.set_shader_parameter("score", score)
        await shot(str(score))
    """)
    assert_counts(shown.values())
