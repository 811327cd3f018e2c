import numpy as np
import pytest

from fxloom import FxloomError
from graphing import apply, graph, node, random_pixels, render, value_of


def row(*colors):
    return np.uint8([[list(bytes.fromhex(f"{color[1:]}ff"[:8])) for color in colors]])


def hexes(pixels):
    return [f"#{pixel[:3].tobytes().hex()}" for pixel in pixels.reshape(-1, 4)]


def test_colours_swap_at_once_and_others_are_left():
    result = apply(
        "palette_swap",
        row("#ff000080", "#0000ff", "#00ff00"),
        "color",
        from_=["#f00", "#00f"],
        to=["#00f", "#f00"],
    )
    assert np.array_equal(result, row("#0000ff80", "#ff0000", "#00ff00"))


def test_a_pixel_takes_the_nearest_colour_within_the_tolerance():
    pixels, lists = (
        row("#707070", "#787878", "#808080", "#c0c0c0"),
        {"from": ["#707070", "#7c7c7c"], "to": ["#f00", "#00f"]},
    )
    assert hexes(apply("palette_swap", pixels, "color", tolerance=0.1, **lists)) == [
        "#ff0000",
        "#0000ff",
        "#0000ff",
        "#c0c0c0",
    ]
    assert hexes(apply("palette_swap", pixels, "color", tolerance=0, **lists)) == [
        "#ff0000",
        *hexes(pixels)[1:],
    ]


def test_a_clear_colour_keys_pixels_out():
    pixels = row("#ff00ff", "#102030")
    assert apply("palette_swap", pixels, "color", from_=["#f0f"], to=["#0000"])[0, :, 3].tolist() == [0, 255]
    assert apply("replace_color", pixels, "color", from_="#f0f", to="#0000")[0, :, 3].tolist() == [0, 255]


def test_empty_lists_swap_nothing():
    pixels = random_pixels(4, 4)
    assert np.array_equal(apply("palette_swap", pixels, "color", from_=[], to=[]), pixels)


@pytest.mark.parametrize(
    ("type", "inputs", "message"),
    [
        ("palette_swap", {"from": ["#000", "#fff"], "to": ["#000"]}, "not 2 and 1"),
        ("quantize", {"palette": []}, "at least one colour"),
        ("quantize", {"palette": ["#000"] * 257}, "257 colours; the limit is 256"),
    ],
)
def test_a_palette_that_cannot_be_used_is_explained(type, inputs, message):
    with pytest.raises(FxloomError, match=message):
        value_of(type, **inputs)


def test_replacing_lands_on_the_new_colour_and_keeps_or_drops_the_shading():
    pixels, change = row("#c8503c", "#b04634", "#3c8c50"), {"from": "#c8503c", "to": "#3ca0c8"}
    shaded = apply("replace_color", pixels, "color", **change)
    assert hexes(shaded)[::2] == ["#3ca0c8", "#3c8c50"]
    assert shaded[0, 1, :3] / shaded[0, 0, :3] == pytest.approx([0.9] * 3, abs=0.03)
    assert hexes(apply("replace_color", pixels, "color", keep_shading=False, **change))[1] == "#3ca0c8"


def test_softness_fades_the_change():
    # A grey's lightness is the cube root of its light, so 0.125 lies 0.5 from black.
    inputs = {"from": "#000", "to": "#f00", "tolerance": 0.25, "softness": 0.5, "keep_shading": False}
    assert value_of("replace_color", color=0.125, **inputs)[:3] == pytest.approx(
        [0.5625, 0.0625, 0.0625], abs=1e-3
    )


def test_quantize_takes_the_colour_that_looks_nearest():
    # Lightness 0.5 is sRGB 99.1.
    result = apply("quantize", row("#626262", "#646464"), "color", palette=["#000", "#fff"])
    assert hexes(result) == ["#000000", "#ffffff"]


@pytest.mark.parametrize("dither", [0, 1])
def test_quantize_uses_only_its_palette_and_leaves_those_colours_alone(dither):
    pixels = random_pixels(16, 16)
    palette = hexes(pixels[0])
    result = apply("quantize", pixels, "color", palette=palette, dither=dither)
    assert set(hexes(result)) == set(palette)
    assert np.array_equal(result[0], pixels[0])


def test_dither_mixes_two_colours_in_proportion_and_only_adds_dots_as_it_lightens():
    def lit(lightness):
        it = node("quantize", color=lightness**3, palette=["#000", "#fff"], dither=1)
        return render(graph({"size": [4, 4]}, it=it))[..., 0] > 0

    darker, lighter = lit(7 / 16), lit(9 / 16)
    assert (darker.sum(), lighter.sum()) == (7, 9)
    assert lighter[darker].all()
