"""Colours typed as text or passed from Python. Whole numbers that look like bytes never become white."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from fxloom import FxloomError
from graphing import effect, graph, node, wire, write

TAN = [210, 180, 140, 255]
COLOR = graph({"size": [1, 1]}, tint=node("parameter", kind="color", value="#000000"))
RAMP = graph({"size": [1, 1]}, it=node("gradient_map", value=0))
OPEN = graph({"size": [1, 1]}, it=node("mix", a="#000000", b="#000000", t=0))


def pixel(path="out.png"):
    with Image.open(path) as image:
        return list(image.getpixel((0, 0)))


def rendered(cli, content, setting):
    return cli("render", write(Path("graph.json"), content), "--set", setting, "-o", "out.png")


@pytest.mark.parametrize(
    ("text", "offer"),
    [
        ("210,180,140", "rgb(210,180,140)"),
        ("(210, 180, 140)", "rgb(210,180,140)"),
        ("210 180 140", "rgb(210,180,140)"),
        ("17,0,0", "rgb(17,0,0)"),
        ("0,0,255", "rgb(0,0,255)"),
        ("200", "rgb(200,200,200)"),
        ("210,180,140,0.5", "rgba(210,180,140,0.5)"),
        ("10,0,0,51", "rgba(10,0,0,0.2)"),
    ],
)
def test_whole_numbers_that_look_like_bytes_are_offered_rgb(text, offer, cli):
    code, _, message = rendered(cli, COLOR, f"tint={text}")
    assert (code, Path("out.png").exists()) == (2, False)
    assert f"write {offer} for sRGB, or decimals" in message
    assert rendered(cli, COLOR, f"tint={offer}")[0] == 0


@pytest.mark.parametrize("text", ["16,1,0", "256,20,0", "210.0,180.0,0.0", "210.0,180,0", "1,1,0"])
def test_other_numbers_are_linear_light(text, cli):
    rendered(cli, COLOR, f"tint={text}")
    assert pixel() == [255, 255, 0, 255]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rgb(210,180,140)", TAN),
        (" RGB( 210, 180, 140 ) ", TAN),
        ("rgba(210, 180, 140, .2)", [210, 180, 140, 51]),
        ("rgb(100% 20% 0% / 40%)", [255, 51, 0, 102]),
        ("rgb(1,1,0)", [1, 1, 0, 255]),
    ],
)
def test_rgb_is_srgb_on_the_command_line_in_python_and_in_a_file(text, expected, cli):
    rendered(cli, COLOR, f"tint={text}")
    assert pixel() == expected
    assert effect(COLOR).render(tint=text)[0, 0].tolist() == expected
    stored = graph({"size": [1, 1]}, tint=node("parameter", kind="color", value=text))
    assert effect(stored).render()[0, 0].tolist() == expected


@pytest.mark.parametrize(
    "text", ["rgb(300,0,0)", "rgb(1,2)", "rgba(1,2,3,128)", "rgb(-1,0,0)", "rgb(0.9,0.5,0)", "rgb(1,2,3,1,1)"]
)
def test_a_wrong_rgb_says_what_it_takes(text, cli):
    code, _, message = rendered(cli, COLOR, f"tint={text}")
    assert (code, "rgb() takes" in message) == (2, True)


@pytest.mark.parametrize(("content", "setting"), [(RAMP, "it.gradient=0:{} 1:#fff"), (OPEN, "it.a={}")])
def test_a_gradient_s_stop_and_an_input_that_holds_a_colour_follow_the_same_rule(content, setting, cli):
    assert "rgb(210,180,140)" in rendered(cli, content, setting.format("210,180,140"))[2]
    rendered(cli, content, setting.format("rgb(210, 180, 140)"))
    assert pixel() == TAN


def test_a_vector_is_not_taken_for_a_colour(cli):
    nodes = {"at": node("parameter", kind="vec3"), "it": node("divide", a=wire("at"), b=255)}
    rendered(cli, graph({"size": [1, 1]}, **nodes), "at=210,180,140")
    assert pixel() == TAN


@pytest.mark.parametrize(
    ("bare", "call"), [('"210,180,140"', '"rgb(210, 180, 140)"'), ("210 180 140", "rgb(210 180 140)")]
)
def test_a_table_s_cell_follows_the_same_rule(bare, call, cli):
    arguments = "batch", write(Path("graph.json"), COLOR), "--table", "table.csv", "-o", "{name}.png"
    Path("table.csv").write_text(f"name,tint\nout,{bare}\n")
    code, _, message = cli(*arguments)
    assert (code, "line 2" in message, "rgb(210,180,140)" in message) == (2, True, True)
    Path("table.csv").write_text(f"name,tint\nout,{call}\n")
    assert (cli(*arguments)[0], pixel()) == (0, TAN)


@pytest.mark.parametrize(
    "color", [np.uint8(TAN), np.uint8(TAN[:3]), tuple(np.uint8(TAN)), np.uint16(TAN) * np.uint16(257)]
)
def test_a_picture_s_pixel_is_srgb(color):
    made = effect(COLOR)
    assert made.render(tint=color)[0, 0].tolist() == TAN
    assert made.render(tint={"keys": [(0, color), (1, "#000")]})[0, 0].tolist() == TAN
    assert effect(RAMP).render(**{"it.gradient": [(0, color), (1, "#000")]})[0, 0].tolist() == TAN


@pytest.mark.parametrize("color", [[210, 180, 140], (210.0, 180.0, 140.0), np.float32([210, 180, 140])])
def test_lists_and_floats_are_linear_light(color):
    assert effect(COLOR).render(tint=color, dtype="float32")[0, 0].tolist() == [210, 180, 140, 1]


@pytest.mark.parametrize("color", [(210, 180, 140), np.array([210, 180, 140]), "210,180,140"])
def test_other_whole_numbers_in_python_are_offered_rgb(color):
    with pytest.raises(FxloomError, match=r"write rgb\(210,180,140\)"):
        effect(COLOR).render(tint=color)
