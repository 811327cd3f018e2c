"""Shapes, against the distance to the nearest of many points along an outline."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from fields import HEIGHT, PIXEL, averaged, drawn, field, positions, turn
from graphing import floats, graph, node, wire

AT = positions()


def distances(*outlines):
    """Each outline is a list of corners. A point is inside if they wind round it an odd number of times."""
    dots, winding = [], 0
    for corners in map(np.array, outlines):
        for a, b in zip(corners, np.roll(corners, -1), strict=True):
            dots.append(np.linspace(a, b, int(abs(b - a) / 4e-4) + 2))
            winding += np.angle((b - AT) * np.conj(a - AT))
    dots = np.concatenate(dots)
    nearest, _ = KDTree(np.c_[dots.real, dots.imag], leafsize=128).query(np.dstack([AT.real, AT.imag]))
    return np.where(np.round(winding / (2 * np.pi)) % 2, -nearest, nearest)


def arc(center, radius, start, end):
    return list(center + radius * turn(np.linspace(start, end, 90)))


def rounded(corners, radius):
    """A counter-clockwise outline whose outward corners are replaced by arcs that touch both sides."""
    outline = []
    for before, corner, after in zip(np.roll(corners, 1), corners, np.roll(corners, -1), strict=True):
        heading, bend = np.angle(corner - before, True), np.angle((after - corner) / (corner - before), True)
        middle = corner + radius / np.cos(np.radians(bend / 2)) * turn(heading + bend / 2 + 90)
        outline += arc(middle, radius, heading - 90, heading + bend - 90)
    return outline


def spokes(count, *radii):
    """Corners evenly round the origin, the first straight up."""
    return np.tile(radii, count) * turn(90 + np.linspace(0, 360, count * len(radii), endpoint=False))


RECTANGLE = np.array([0.4 + 0.15j, -0.4 + 0.15j, -0.4 - 0.15j, 0.4 - 0.15j])
MOVED = {"center": [0.1, -0.05], "angle": 25}


def moved(corners):
    return np.array(corners) * turn(25) + 0.1 - 0.05j


LINE = {"start": [-0.3, -0.2], "end": [0.1, 0.2], "thickness": 0.2}
ENDS = -0.3 - 0.2j, 0.1 + 0.2j
BAND = {"radius": 0.3, "thickness": 0.1, "angle": 20}
SHAPES = {
    "circle": ("circle", {"center": [0.2, 0.1], "radius": 0.3}, [arc(0.2 + 0.1j, 0.3, 0, 356)]),
    "box": ("box", {**MOVED, "size": [0.8, 0.3]}, [moved(RECTANGLE)]),
    "rounded box": ("box", {**MOVED, "size": [0.8, 0.3], "rounding": 0.1}, [moved(rounded(RECTANGLE, 0.1))]),
    "pill": ("box", {"size": [0.8, 0.3], "rounding": 9}, [rounded(RECTANGLE, 0.15)]),
    "line": ("line", LINE, [arc(ENDS[0], 0.1, 135, 315) + arc(ENDS[1], 0.1, -45, 135)]),
    "flat line": (
        "line",
        {**LINE, "caps": "flat"},
        [[ENDS[end] + 0.1 * turn(side) for end, side in ((0, 135), (0, -45), (1, -45), (1, 135))]],
    ),
    "line of no length": ("line", {**LINE, "end": LINE["start"]}, [arc(ENDS[0], 0.1, 0, 356)]),
    "triangle": ("polygon", {**MOVED, "sides": 3, "radius": 0.4}, [moved(spokes(3, 0.4))]),
    "too few sides": ("polygon", {"sides": -2, "radius": 0.4}, [spokes(3, 0.4)]),
    "rounded pentagon": (
        "polygon",
        {"sides": 5, "radius": 0.4, "rounding": 0.15},
        [rounded(spokes(5, 0.4), 0.15)],
    ),
    "star": ("star", {**MOVED, "points": 7, "radius": 0.4, "inner": 0.5}, [moved(spokes(7, 0.4, 0.2))]),
    "blunt star": ("star", {"points": 3, "radius": 0.4, "inner": 0.9}, [spokes(3, 0.4, 0.36)]),
    "ring": ("ring", BAND, [arc(0, 0.35, 0, 356), arc(0, 0.25, 0, 356)]),
    "arc": (
        "ring",
        {**BAND, "sweep": 250},
        [
            arc(0, 0.35, 20, 270)
            + arc(0.3 * turn(270), 0.05, 270, 450)
            + arc(0, 0.25, 270, 20)
            + arc(0.3 * turn(20), 0.05, 200, 380)
        ],
    ),
    "clockwise flat arc": (
        "ring",
        {**BAND, "sweep": -100, "caps": "flat"},
        [arc(0, 0.35, -80, 20) + arc(0, 0.25, 20, -80)],
    ),
    "pie": (
        "ring",
        {"radius": 0.2, "thickness": 0.4, "angle": 90, "sweep": 290, "caps": "flat"},
        [[0, *arc(0, 0.4, 90, 380)]],
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_is_the_distance_to_its_outline(shape):
    type, inputs, outlines = SHAPES[shape]
    assert abs(field(type, **inputs) - distances(*outlines)).max() < 5e-4


def test_rounding_a_star_blunts_its_tips_and_leaves_its_sides():
    sharp, blunt = (field("star", radius=0.45, rounding=rounding) for rounding in (0, 0.04))
    sides = (abs(sharp) < 0.02) & (abs(AT) > 0.26) & (abs(AT) < 0.3)
    assert sides.sum() > 40
    assert abs(blunt - sharp)[sides].max() < 1e-5
    assert abs(AT[blunt < 0]).max() < 0.39 < abs(AT[sharp < 0]).max()


LEFT, RIGHT = abs(AT + 0.15) - 0.3, abs(AT - 0.2) - 0.25


def combined(**inputs):
    a, b = node("circle", center=[-0.15, 0], radius=0.3), node("circle", center=[0.2, 0], radius=0.25)
    return drawn(a=a, b=b, it=node("combine_shapes", a=wire("a"), b=wire("b"), **inputs))[..., 0]


@pytest.mark.parametrize(
    ("operation", "rule"),
    [
        ("union", np.logical_or),
        ("intersect", np.logical_and),
        ("subtract", np.greater),
        ("exclude", np.not_equal),
    ],
)
def test_shapes_combine_as_sets_do(operation, rule):
    assert np.array_equal(combined(operation=operation) < 0, rule(LEFT < 0, RIGHT < 0))


def test_a_smooth_union_fills_the_crease_and_changes_nothing_far_from_it():
    added = np.minimum(LEFT, RIGHT) - combined(smoothness=0.2)
    assert abs(added[abs(LEFT - RIGHT) > 0.2]).max() < 1e-6
    assert added.min() > -1e-6
    assert added[abs(LEFT - RIGHT) < 0.004] == pytest.approx(0.2 / 4, abs=0.002)


def painted(type, canvas=None, **inputs):
    return drawn(canvas, disc=node("circle", radius=0.3), it=node(type, shape=wire("disc"), **inputs))


def area_between(inner, outer):
    radius = abs(positions(samples=16))
    return averaged((inner <= radius) & (radius < outer), 16)


def test_a_fill_covers_each_pixel_by_its_area_and_keeps_its_colour_under_the_rim():
    pixels = painted("fill", color=[0.9, 0.4, 0.1, 0.5])
    assert abs(pixels[..., 3] * 2 - area_between(0, 0.3)).max() < 0.06
    assert np.allclose(pixels[..., :3], [0.9, 0.4, 0.1])


def test_a_fill_goes_over_its_base():
    pixels = painted("fill", color=[1, 0, 0, 0.5], base=[0, 0, 1, 0.5])
    assert pixels[32, 48] == pytest.approx([2 / 3, 0, 1 / 3, 0.75], abs=1e-5)
    assert pixels[0, 0] == pytest.approx([0, 0, 1, 0.5], abs=1e-5)


@pytest.mark.parametrize(("side", "inner"), [("center", -2.5), ("inside", -5), ("outside", 0)])
def test_a_stroke_is_its_width_in_pixels_on_its_side(side, inner):
    expected = area_between(0.3 + inner * PIXEL, 0.3 + (inner + 5) * PIXEL)
    assert abs(painted("stroke", width=5, side=side)[..., 3] - expected).max() < 0.06


@pytest.mark.parametrize("width", [0, 0.25, -3])
def test_a_stroke_thinner_than_a_pixel_fades_with_its_width(width):
    ink = painted("stroke", width=width)[..., 3].sum()
    assert ink == pytest.approx(2 * np.pi * 0.3 * HEIGHT * max(width, 0), rel=0.05)


def test_a_feathered_shape_fades_over_that_many_pixels():
    mask, beyond = painted("shape_mask", feather=12)[..., 0], (abs(AT) - 0.3) * HEIGHT
    assert np.array_equal((mask > 0) & (mask < 1), abs(beyond) < 6)
    assert np.array_equal(mask > 0.5, beyond < 0)


def test_pixel_art_has_hard_edges():
    assert np.array_equal(painted("fill", {"pixel_art": True})[..., 3], abs(AT) < 0.3)
    line = painted("stroke", {"pixel_art": True}, width=2)[..., 3]
    assert np.array_equal(line, abs(abs(AT) - 0.3) < PIXEL)


def test_an_edge_stays_one_real_pixel_wide_at_another_scale():
    content = graph({"size": [48, 32]}, disc=node("circle", radius=0.3), it=node("fill", shape=wire("disc")))
    assert abs(floats(content, scale=2)[..., 3] - area_between(0, 0.3)).max() < 0.06


@pytest.mark.parametrize(
    ("scale", "order"), [(0.25, "painted first"), (6, "painted first"), (0.25, "moved first")]
)
def test_an_edge_stays_one_pixel_wide_through_a_transform(scale, order):
    steps = [("shape_mask", "shape", {}), ("transform", "source", {"scale": scale, "angle": 10})]
    (first, port, inputs), (second, other, more) = steps if order == "painted first" else steps[::-1]
    mask = drawn(
        disc=node("circle", radius=0.3 / scale),
        a=node(first, **{port: wire("disc")}, **inputs),
        b=node(second, **{other: wire("a")}, **more),
    )
    assert abs(mask[..., 0] - area_between(0, 0.3)).max() < 0.08


def test_a_tiled_shape_has_no_line_along_the_seams():
    mask = drawn(
        disc=node("circle", center=[0.3, 0.1], radius=0.2),
        tiles=node("tile", source=wire("disc"), count=[3, 3], offset=[0.03, 0.05]),
        it=node("shape_mask", shape=wire("tiles")),
    )[..., 0]
    x, y = (AT.real / 1.5 + 0.5) * 3 - 0.03, (0.5 - AT.imag) * 3 - 0.05
    away = np.hypot((x % 1 - 0.5) * 1.5 - 0.3, 0.5 - y % 1 - 0.1) > 0.2 + 3 * PIXEL
    assert not mask[away].any()
    assert mask.sum() == pytest.approx(np.pi * (0.2 * HEIGHT) ** 2, rel=0.03)


@pytest.mark.parametrize("type", ["circle", "box", "polygon", "star", "ring"])
def test_a_shape_too_far_away_to_square_its_distance_paints_nothing(type):
    assert not drawn(shape=node(type, center=[1e30, 0]), it=node("fill", shape=wire("shape")))[..., 3].any()


def test_padding_moves_no_shape():
    assert np.allclose(painted("fill", {"padding": 7})[7:-7, 7:-7], painted("fill"), atol=1e-4)
