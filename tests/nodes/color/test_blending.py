"""The references follow the pseudocode of the W3C's Compositing and Blending, and Adobe's descriptions."""

import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from PIL import Image, ImageChops

from graphing import (
    floats,
    graph,
    node,
    picture,
    random_pixels,
    render,
    to_encoded,
    to_linear,
    value_of,
    wire,
)


def screen(b, s):
    return 1 - (1 - b) * (1 - s)


def dodge(b, s):
    return 0 if b == 0 else 1 if s == 1 else min(1, b / (1 - s))


def burn(b, s):
    return 1 if b == 1 else 0 if s == 0 else 1 - min(1, (1 - b) / s)


def hard_light(b, s):
    return b * 2 * s if s <= 0.5 else screen(b, 2 * s - 1)


def soft_light(b, s):
    d = ((16 * b - 12) * b + 4) * b if b <= 0.25 else math.sqrt(b)
    return b - (1 - 2 * s) * b * (1 - b) if s <= 0.5 else b + (2 * s - 1) * (d - b)


def lum(c):
    return (30 * c[0] + 59 * c[1] + 11 * c[2]) / 100


def set_lum(c, target):
    c = [x + target - lum(c) for x in c]
    low, high = min(c), max(c)
    if low < 0:
        c = [target + (x - target) * target / (target - low) for x in c]
    if high > 1:
        c = [target + (x - target) * (1 - target) / (high - target) for x in c]
    return c


def set_sat(c, like):
    low, middle, high = sorted(range(3), key=c.__getitem__)
    result, sat = [0, 0, 0], max(like) - min(like)
    if c[high] > c[low]:
        result[middle], result[high] = (c[middle] - c[low]) * sat / (c[high] - c[low]), sat
    return result


SEPARABLE = {
    "normal": lambda b, s: s,
    "darken": min,
    "multiply": lambda b, s: b * s,
    "color_burn": burn,
    "linear_burn": lambda b, s: max(0, b + s - 1),
    "lighten": max,
    "screen": screen,
    "color_dodge": dodge,
    "add": lambda b, s: min(1, b + s),
    "overlay": lambda b, s: hard_light(s, b),
    "soft_light": soft_light,
    "soft_light_photoshop": lambda b, s: (
        2 * b * s + b * b * (1 - 2 * s) if s < 0.5 else 2 * b * (1 - s) + math.sqrt(b) * (2 * s - 1)
    ),
    "hard_light": hard_light,
    "vivid_light": lambda b, s: burn(b, 2 * s) if s <= 0.5 else dodge(b, 2 * s - 1),
    "linear_light": lambda b, s: max(0, b + 2 * s - 1) if s <= 0.5 else min(1, b + 2 * s - 1),
    "pin_light": lambda b, s: sorted([2 * s - 1, b, 2 * s])[1],
    "hard_mix": lambda b, s: int(b + s >= 1),
    "difference": lambda b, s: abs(b - s),
    "exclusion": lambda b, s: b * (1 - s) + s * (1 - b),
    "subtract": lambda b, s: max(0, b - s),
    "divide": lambda b, s: min(1, b / s) if s else int(b > 0),
}
MODES = {
    **{name: lambda b, s, formula=formula: list(map(formula, b, s)) for name, formula in SEPARABLE.items()},
    "darker_color": lambda b, s: min(b, s, key=lum),
    "lighter_color": lambda b, s: max(b, s, key=lum),
    "hue": lambda b, s: set_lum(set_sat(s, b), lum(b)),
    "saturation": lambda b, s: set_lum(set_sat(b, s), lum(b)),
    "color": lambda b, s: set_lum(s, lum(b)),
    "luminosity": lambda b, s: set_lum(b, lum(s)),
}


def layers():
    """Random pixels, and every pair of some opaque colours that lie where the formulas change."""
    edges = [(x, x, x, 255) for x in (0, 1, 127, 128, 254, 255)] + [(255, 0, 0, 255), (0, 255, 128, 255)]
    pairs = np.uint8(list(product(edges, edges)))
    return [np.hstack([random_pixels(100, 1, seed=side), pairs[None, :, side]]) for side in (0, 1)]


def laid(type, base, top, dtype="uint8", **inputs):
    it = node(type, base=wire("source"), top=wire("top"), **inputs)
    return render(graph(source=picture(base), top=picture(top), it=it), dtype=dtype)


def w3c(mode, base, top, opacity=1):
    """One pixel, premultiplied."""
    (*cb, ab), (*cs, as_) = base, top
    as_ *= opacity
    mixed = zip(cb, cs, MODES[mode](cb, cs), strict=True)
    color = [as_ * (1 - ab) * s + as_ * ab * both + (1 - as_) * ab * b for b, s, both in mixed]
    return [*map(float, color), float(as_ + ab - as_ * ab)]


def premultiplied(pixels):
    return np.concatenate([pixels[..., :3] * pixels[..., 3:], pixels[..., 3:]], axis=-1)


@pytest.mark.parametrize("mode", MODES)
def test_a_mode_follows_its_specification_on_encoded_values(mode):
    base, top = layers()
    result = laid("blend", base, top, "float32", mode=mode, opacity=0.9)[0].astype(float)
    result[:, :3] = to_encoded(result[:, :3])
    exact = ([[Fraction(int(x), 255) for x in pixel] for pixel in layer[0]] for layer in (base, top))
    expected = [w3c(mode, b, s, 0.9) for b, s in zip(*exact, strict=True)]
    assert np.abs(premultiplied(result) - expected).max() < 1e-4


@pytest.mark.parametrize("mode", ["normal", "multiply", "screen", "overlay", "color_burn", "hue"])
def test_a_mode_follows_its_specification_in_linear_light(mode):
    base, top = np.random.default_rng(0).random((2, 1, 100, 4), np.float32)
    result = laid("blend", base, top, "float32", mode=mode, space="linear", opacity=0.8, mask=0.5)
    expected = [w3c(mode, b, s, 0.4) for b, s in zip(base[0].tolist(), top[0].tolist(), strict=True)]
    assert np.abs(premultiplied(result[0]) - expected).max() < 1e-5


@pytest.mark.parametrize("mode", ["multiply", "screen", "add", "subtract", "difference"])
def test_a_mode_agrees_with_pillow(mode):
    base, top = (random_pixels(16, 16, seed=seed) | np.uint8([0, 0, 0, 255]) for seed in (0, 1))
    expected = getattr(ImageChops, mode)(*(Image.fromarray(each[..., :3]) for each in (base, top)))
    assert np.abs(laid("blend", base, top, mode=mode)[..., :3] - np.array(expected, int)).max() <= 1


@pytest.mark.parametrize(("mode", "expected"), [("add", 7), ("screen", 6), ("multiply", 12), ("overlay", 4)])
def test_linear_light_keeps_highlights(mode, expected):
    assert value_of("blend", base=4, top=3, mode=mode, space="linear")[0] == pytest.approx(expected)
    assert value_of("blend", base=4, top=3, mode=mode)[0] == pytest.approx(1)


@pytest.mark.parametrize("type", ["blend", "composite"])
@pytest.mark.parametrize("hidden", [{"opacity": 0}, {"mask": 0}, {"mask": -3}])
def test_a_hidden_top_leaves_every_bit_of_the_base(type, hidden):
    base, top = (random_pixels(16, 16, np.uint16, seed) for seed in (0, 1))
    base[0, :, 3] = 0
    assert np.array_equal(laid(type, base, top, "uint16", **hidden), base)


def test_clip_keeps_the_shape_of_the_base_and_blends_its_rim_fully():
    result = value_of(
        "blend", base=[0.5, 1, 0, 0.25], top=[0.5, 0, 1, 0.5], mode="multiply", clip=True, space="linear"
    )
    assert result == pytest.approx([0.375, 0.5, 0, 0.25])


def test_dissolve_shows_whole_pixels_as_often_as_the_opacity():
    it = node("blend", base="#000000", top="#ffffff", mode="dissolve", opacity=0.3)
    shown = render(graph({"size": [100, 100]}, it=it))[..., 0]
    assert set(shown.flat) == {0, 255}
    assert (shown == 255).mean() == pytest.approx(0.3, abs=0.015)


# Porter and Duff's own way: what fills the parts of a pixel that only the top, only the base, or both cover.
REGIONS = {
    "over": ("t", "b", "t"),
    "in": ("", "", "t"),
    "out": ("t", "", ""),
    "atop": ("", "b", "t"),
    "xor": ("t", "b", ""),
    "plus": ("t", "b", "tb"),
    "destination_over": ("t", "b", "b"),
    "destination_in": ("", "", "b"),
    "destination_out": ("", "b", ""),
    "destination_atop": ("t", "", "b"),
    "source": ("t", "", "t"),
    "destination": ("", "b", "b"),
    "clear": ("", "", ""),
}


@pytest.mark.parametrize("operator", REGIONS)
def test_an_operator_fills_the_regions_that_porter_and_duff_give_it(operator):
    base, top = np.random.default_rng(0).random((2, 1, 100, 4), np.float32)
    b, t = base[..., 3:], top[..., 3:]
    opaque = {name: np.dstack([each[..., :3], np.ones_like(b)]) for name, each in (("b", base), ("t", top))}
    expected = np.zeros_like(base)
    for area, names in zip((t * (1 - b), b * (1 - t), t * b), REGIONS[operator], strict=True):
        expected += sum(area * opaque[name] for name in names)
    expected[..., 3] = np.minimum(expected[..., 3], 1)
    assert np.allclose(
        premultiplied(laid("composite", base, top, "float32", operator=operator)), expected, atol=1e-5
    )


def test_over_on_encoded_values_agrees_with_pillow():
    base, top = (random_pixels(16, 16, seed=seed) | np.uint8([0, 0, 0, 1]) for seed in (0, 1))
    expected = np.array(Image.alpha_composite(Image.fromarray(base), Image.fromarray(top)), int)
    assert np.abs(laid("composite", base, top, space="srgb") - expected).max() <= 1


def test_opacity_fades_a_cut_back_to_the_base():
    it = node("composite", base="#808080", top="#00000000", operator="destination_in", opacity=0.25)
    assert floats(graph({"size": [1, 1]}, it=it))[0, 0] == pytest.approx([*to_linear([128 / 255] * 3), 0.75])
