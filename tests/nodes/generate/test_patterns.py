"""Patterns, against the mean of many points in each pixel, and scattered copies."""

import numpy as np
import pytest
from scipy import ndimage
from scipy.spatial import KDTree

from fields import HEIGHT, averaged, drawn, field, positions, turn
from graphing import node, picture, wire

PLACED = {"scale": 5, "angle": 20, "center": [0.11, -0.07]}
CELL = HEIGHT / 5
"""In pixels."""


def in_cells(samples=1):
    return (positions(samples=samples) - (0.11 - 0.07j)) / turn(20) * 5


def off_whole(x):
    return abs(x - np.round(x))


def brick_places(at):
    return at.real / 3 - 0.25 * (np.floor(at.imag) % 2), at.imag


def brick_insets(at):
    along, up = brick_places(at)
    return np.minimum(3 * off_whole(along), off_whole(up)) * CELL


def hexagon_insets(at):
    """A hexagon is the part of the plane nearest to one point of a triangular lattice."""
    a, b = np.mgrid[-12:13, -12:13].reshape(2, -1)
    middles = a + b * turn(60)
    distances, which = KDTree(np.c_[middles.real, middles.imag]).query(np.dstack([at.real, at.imag]), 2)
    return (distances[..., 1] ** 2 - distances[..., 0] ** 2) / 2 * CELL, which[..., 0]


BRICKS = {"ratio": 3, "stagger": 0.25, "gap": 3}
PATTERNS = {
    "checker": ({}, lambda at: (np.floor(at.real) + np.floor(at.imag)) % 2 == 1),
    "stripes": ({"share": 0.3}, lambda at: at.imag % 1 < 0.3),
    "grid": ({"width": 3}, lambda at: np.minimum(off_whole(at.real), off_whole(at.imag)) * CELL < 1.5),
    "bricks": (BRICKS, lambda at: brick_insets(at) > 1.5),
    "hexagons": ({"gap": 3}, lambda at: hexagon_insets(at)[0] > 1.5),
}


@pytest.mark.parametrize("type", PATTERNS)
def test_a_pattern_is_its_mean_over_each_pixel(type):
    inputs, is_on = PATTERNS[type]
    error = abs(field(type, **PLACED, **inputs) - averaged(is_on(in_cells(8)), 8))
    assert error.max() < 0.2
    assert error.mean() < 0.01


@pytest.mark.parametrize("type", PATTERNS)
def test_in_pixel_art_a_pattern_is_its_value_at_each_pixels_centre(type):
    inputs, is_on = PATTERNS[type]
    found = field(type, {"pixel_art": True}, **PLACED, **inputs)
    assert set(np.unique(found)) == {0, 1}
    assert (found != is_on(in_cells())).mean() < 0.005


@pytest.mark.parametrize("width", [1, 2, 3])
def test_pixel_art_lines_are_all_their_width_even_between_two_pixels(width):
    found = field("grid", {"pixel_art": True}, scale=8, width=width)
    assert (found.min(0).reshape(-1, 8).sum(1) == width).all()
    assert (found.min(1).reshape(-1, 8).sum(1) == width).all()


@pytest.mark.parametrize(
    ("type", "inputs", "mean"),
    [
        ("checker", {}, 0.5),
        ("stripes", {"share": 0.3}, 0.3),
        ("grid", {"width": 0.02}, 1 - 0.9**2),
        ("bricks", {"gap": 0.02}, 0.9 * 0.95),
        ("hexagons", {"gap": 0.02}, 0.9**2),
    ],
)
def test_a_pattern_finer_than_the_pixels_fades_to_its_mean(type, inputs, mean):
    assert abs(field(type, scale=5 * HEIGHT, angle=13, **inputs) - mean).max() < 0.01


@pytest.mark.parametrize(
    ("type", "inputs", "level"),
    [
        ("stripes", {"share": 0}, 0),
        ("stripes", {"share": 7}, 1),
        ("grid", {"width": 0}, 0),
        ("grid", {"width": -5}, 0),
        ("bricks", {"gap": 0}, 1),
        ("bricks", {"gap": 1e9}, 0),
        ("hexagons", {"gap": 0}, 1),
        ("hexagons", {"gap": 1e9}, 0),
    ],
    ids=str,
)
def test_a_part_of_no_width_leaves_no_trace(type, inputs, level):
    assert abs(field(type, **PLACED, **inputs) - level).max() < 1e-4


def test_a_tiles_edge_rises_from_the_gap_to_its_middle():
    for type, inputs, insets in [
        ("bricks", BRICKS, brick_insets(in_cells())),
        ("hexagons", {"gap": 3}, hexagon_insets(in_cells())[0]),
    ]:
        expected = np.clip((insets - 1.5) / (CELL / 2 - 1.5), 0, 1)
        assert abs(field(type, output="edge", **PLACED, **inputs) - expected).max() < 1e-3


def test_each_tile_has_one_random_number_of_its_own_which_follows_the_seed():
    along, up = np.floor(brick_places(in_cells()))
    for type, inputs, names in [
        ("bricks", BRICKS, along + 100 * up),
        ("hexagons", {}, hexagon_insets(in_cells())[1]),
    ]:
        first, second = (field(type, output="random", seed=seed, **PLACED, **inputs) for seed in (0, 1))
        assert (
            len(set(zip(names.flat, first.flat, strict=True))) == len(set(names.flat)) == len(set(first.flat))
        )
        assert (first != second).all()


OWN = (positions() - (0.1 + 0.05j)) / (0.2 + 0.3j)
ENDS = {"start": [0.1, 0.05], "end": [0.3, 0.35]}
GRADIENTS = {
    "linear": OWN.real,
    "reflected": abs(OWN.real),
    "radial": abs(OWN),
    "angular": np.angle(OWN, deg=True) % 360 / 360,
    "diamond": abs(OWN.real) + abs(OWN.imag),
    "square": np.maximum(abs(OWN.real), abs(OWN.imag)),
}


@pytest.mark.parametrize("mode", GRADIENTS)
def test_a_gradient_rises_from_its_start_to_its_end(mode):
    assert abs(field("gradient", mode=mode, wrap="none", **ENDS) - GRADIENTS[mode]).max() < 1e-3


@pytest.mark.parametrize(
    ("wrap", "expected"),
    [("clamp", np.clip(OWN.real, 0, 1)), ("repeat", OWN.real % 1), ("mirror", 2 * off_whole(OWN.real / 2))],
    ids=["clamp", "repeat", "mirror"],
)
def test_a_gradient_wraps_past_its_ends(wrap, expected):
    assert abs(field("gradient", mode="linear", wrap=wrap, **ENDS) - expected).max() < 1e-3


ORDERLY = {"scale": 4, "jitter": 0, "vary_size": 0, "vary_angle": 0}


def strewn(source, canvas=None, **inputs):
    return drawn(canvas, source=source, it=node("scatter", source=wire("source"), **{**ORDERLY, **inputs}))


def block(width, height):
    return picture(np.full((height, width, 4), 255, np.uint8))


def test_an_orderly_scatter_copies_its_picture_into_each_cell_in_its_own_proportions():
    pixels = np.random.default_rng(0).random((8, 16, 4), np.float32)
    pixels[..., 3] = 1
    found = strewn(picture(pixels))
    expected = np.tile(np.pad(pixels, ((4, 4), (0, 0), (0, 0))), (4, 6, 1))
    assert abs(found * found[..., 3:] - expected).max() < 1e-4


def copies(**inputs):
    """The area, middle and brightest value of each of 400 small squares, in pixels."""
    found = strewn(block(4, 4), {"size": [400, 400]}, scale=20, size=0.3, **inputs)
    labels, count = ndimage.label(found[..., 3] > 0.01)
    each = range(1, count + 1)
    middles = np.array(ndimage.center_of_mass(found[..., 3], labels, each)) + 0.5
    return ndimage.sum(found[..., 3], labels, each), middles, ndimage.median(found[..., 0], labels, each)


def test_density_is_the_share_of_cells_with_a_copy():
    assert len(copies()[0]) == 400
    assert len(copies(density=0.3)[0]) == pytest.approx(120, abs=28)
    assert not strewn(block(4, 4), density=0)[..., 3].any()


def test_copies_vary_over_the_whole_of_each_range():
    areas, middles, shades = copies(jitter=0.5, vary_size=0.5, vary_brightness=0.4, vary_angle=180)
    assert [areas.min(), areas.max()] == pytest.approx([9, 36], abs=1.2)
    assert [(middles % 20).min(), (middles % 20).max()] == pytest.approx([5, 15], abs=0.3)
    assert [shades.min(), shades.max()] == pytest.approx([0.6, 1], abs=0.02)


@pytest.mark.parametrize("size", [1.3, 4])
def test_a_large_turned_copy_is_not_cut_off_at_the_neighbouring_cells(size):
    inputs = {"scale": 20, "size": size, "density": 0.02, "jitter": 1, "vary_angle": 180, "seed": 3}
    alpha = strewn(block(4, 4), {"size": [300, 300]}, **inputs)[..., 3]
    labels, count = ndimage.label(alpha > 0)
    whole = set(range(1, count + 1)) - {*labels[[0, -1]].flat, *labels[:, [0, -1]].flat}
    assert ndimage.sum(alpha, labels, list(whole)).min() == pytest.approx((15 * size) ** 2, rel=0.005)


def test_colours_pile_up_and_masks_do_not():
    square = {"size": [64, 64]}
    assert np.allclose(strewn(node("color", value=[1, 0, 0, 0.5]), square, size=2)[..., 3], 1 - 0.5**4)
    assert np.allclose(strewn(node("constant", value=0.5), square, size=2)[..., 0], 0.5)
