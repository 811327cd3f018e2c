"""Strokes, fills and the distances along and across curves, against Shapely."""

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose
from shapely.ops import substring

import fxloom
from curve_cases import bezier_line, corners, drawn, even_odd, field, pixel_points, signed_distance
from graphing import node, wire

CLOSE = 2.5e-4
"""In canvas heights. A Bézier span is drawn as 64 chords."""
PIXELS = pixel_points()
SQUARE = [[-0.3, -0.3], [0.3, -0.3], [0.3, 0.3], [-0.3, 0.3]]


def stroked(curve, output="out", canvas=None, others=None, **inputs):
    line = node("curve_stroke", curve=wire("curve"), **{"width": 0, **inputs})
    return field(f"line.{output}", canvas, **(others or {}), curve=curve, line=line)


def filled(curve, **others):
    return field("area", **others, curve=curve, area=node("curve_fill", curve=wire("curve")))


@pytest.mark.parametrize("closed", [False, True])
def test_a_stroke_is_the_distance_to_the_curve_less_half_its_width(closed):
    expected = shapely.distance(bezier_line(closed=closed), PIXELS) - 0.05
    assert_allclose(stroked(drawn(closed=closed), width=0.1), expected, atol=CLOSE)


@pytest.mark.parametrize("closed", [False, True])
def test_a_fill_is_even_odd_and_closes_an_open_curve_with_a_line(closed):
    area = even_odd(bezier_line(closed=closed).coords)
    assert_allclose(filled(drawn(closed=closed)), signed_distance(area, PIXELS), atol=CLOSE)


def test_a_scribble_of_the_most_points_is_exact_everywhere():
    points = np.random.default_rng(1).uniform(-0.6, 0.6, (100, 2)).round(3).tolist()
    expected = signed_distance(even_odd(points), PIXELS)
    assert_allclose(filled(corners(points, closed=True)), expected, atol=1e-5)


@pytest.mark.parametrize("scale", [0.004, 0.1, 40])
def test_the_distance_stays_exact_far_off_the_canvas_and_when_enlarged(scale):
    points = [[-0.3, -0.301], [0.3, 0.3], [0.3, -0.2], [-0.4, 0.405]]
    seen = field(
        "moved",
        curve=corners(points),
        area=node("curve_fill", curve=wire("curve")),
        moved=node("transform", source=wire("area"), scale=[scale, scale]),
    )
    expected = signed_distance(even_odd(points), pixel_points(scale=1 / scale))
    assert_allclose(seen, expected, rtol=1e-4, atol=1e-5)


def test_a_tapered_stroke_is_the_union_of_its_discs_where_thick_crosses_thin():
    line, shares = bezier_line(), np.linspace(0, 1, 1000)
    centers = shapely.get_coordinates(shapely.line_interpolate_point(line, shares, normalized=True))
    gaps = np.linalg.norm(shapely.get_coordinates(PIXELS)[:, None] - centers, axis=2) - 0.15 * shares
    seen = stroked(drawn(), width=0.3, taper=[[0, 0], [1, 1]])
    expected = gaps.min(axis=1).reshape(seen.shape)
    # On the curve itself, the spacing of these discs would show.
    off_center = shapely.distance(line, PIXELS) > 0.01
    assert_allclose(seen[off_center], expected[off_center], atol=2 * CLOSE)


def test_the_distance_along_leads_to_the_nearest_point_and_across_is_positive_on_the_left():
    arrow = [[-0.5, -0.1], [0.4, 0], [-0.5, 0.1]]  # It turns left, very sharply.
    nodes = {"curve": corners(arrow), "it": node("curve_coordinates", curve=wire("curve"))}
    line, across = shapely.LineString(arrow), field("it.across", **nodes)
    assert_allclose(field("it.distance", **nodes), shapely.line_locate_point(line, PIXELS), atol=3e-4)
    assert_allclose(field("it", **nodes), shapely.line_locate_point(line, PIXELS, normalized=True), atol=2e-4)
    expected = shapely.distance(line, PIXELS) * np.where(
        shapely.contains(shapely.Polygon(arrow), PIXELS), 1, -1
    )
    assert_allclose(across[:, 24:], expected[:, 24:], atol=1e-5)


def test_a_stroke_gives_a_uv_that_runs_along_it_with_the_left_edge_on_top():
    line = corners([[-0.5, 0], [0.5, 0]])
    assert stroked(line, "along", width=0.5)[24, 32] == pytest.approx(16.5 / 64, abs=1e-5)
    assert stroked(line, "across", width=0.5)[24, 32] == pytest.approx(7.5 / 16, abs=1e-5)


@pytest.mark.parametrize(("dash", "gap"), [(0.2, 0.13), (0, 0.1), (0.004, 0.006)])
def test_dashes_are_pieces_of_the_curve(dash, gap):
    points = [[-0.6, -0.3], [0.5, 0.3], [0.4, -0.3], [-0.5, 0.35]]
    line = shapely.LineString(points)
    starts = [
        at for at in np.arange(0.033 % (dash + gap) - dash - gap, line.length, dash + gap) if at + dash > 0
    ]
    pieces = shapely.GeometryCollection([substring(line, max(at, 0), at + dash) for at in starts])
    seen = stroked(corners(points), dash=dash, gap=gap, dash_offset=0.033, width=0.04)
    assert_allclose(seen, shapely.distance(pieces, PIXELS) - 0.02, atol=1e-4)


def test_flat_caps_end_where_the_curve_and_its_dashes_do():
    boxes = shapely.union(shapely.box(-0.5, -0.1, -0.1, 0.1), shapely.box(0.2, -0.1, 0.5, 0.1))
    seen = stroked(corners([[-0.5, 0], [0.5, 0]]), caps="flat", width=0.2, dash=0.4, gap=0.3)
    expected = signed_distance(boxes, PIXELS)
    assert np.array_equal(seen < 0, expected < 0)
    assert_allclose(seen[expected > 0], expected[expected > 0], atol=1e-4)


def trimmed(**inputs):
    return node("curve_trim", curve=wire("whole"), **inputs)


@pytest.mark.parametrize(
    ("inputs", "ranges"),
    [
        ({"start": 0.2, "end": 0.65}, [(0.2, 0.65)]),
        ({"start": 1, "end": 0}, [(0, 1)]),
        ({"start": 0.1, "end": 0.6, "offset": -1.3}, [(0.8, 1), (0, 0.3)]),
    ],
)
def test_a_trim_keeps_a_range_of_the_length(inputs, ranges):
    pieces = shapely.MultiLineString([substring(bezier_line(), *each, normalized=True) for each in ranges])
    seen = stroked(trimmed(**inputs), others={"whole": drawn()})
    assert_allclose(seen, shapely.distance(pieces, PIXELS), atol=2 * CLOSE)


def test_a_loop_that_is_trimmed_across_its_start_is_filled_as_one_piece():
    seen = filled(trimmed(start=0, end=0.5, offset=0.875), whole=corners(SQUARE, closed=True))
    half = shapely.box(-0.3, -0.3, 0.3, 0)
    assert_allclose(seen, signed_distance(half, PIXELS), atol=1e-5)


def test_a_curve_trimmed_to_nothing_and_one_of_no_points_draw_nothing():
    assert stroked(trimmed(start=0.3, end=0.3), others={"whole": drawn()}, width=0.1).min() > 100
    assert stroked(corners([]), width=0.1).min() > 100
    assert filled(corners([])).min() > 100


def test_a_curve_of_one_point_is_a_dot():
    expected = shapely.distance(shapely.Point(0.2, 0.1), PIXELS) - 0.05
    assert_allclose(stroked(corners([[0.2, 0.1]]), width=0.1), expected, atol=1e-5)


def test_too_many_points_are_refused():
    with pytest.raises(fxloom.FxloomError, match="101 points; the limit is 100"):
        stroked(corners([[0, 0]] * 101))


@pytest.mark.parametrize("amount", [0, 0.3, 1])
def test_a_morph_pairs_points_by_their_fraction_of_the_length_and_keeps_corners(amount):
    triangle = [[-0.5, -0.4], [0.6, -0.1], [0, 0.45]]
    shares = np.linspace(0, 1, 20_001)
    a, b = (
        shapely.get_coordinates(
            shapely.line_interpolate_point(shapely.LinearRing(ring), shares, normalized=True)
        )
        for ring in (SQUARE, triangle)
    )
    between = shapely.Polygon(a + (b - a) * amount).simplify(1e-7)
    morph = node("curve_morph", a=wire("a"), b=wire("b"), amount=amount)
    seen = filled(morph, a=corners(SQUARE, closed=True), b=corners(triangle, closed=True))
    assert_allclose(seen, signed_distance(between, PIXELS), atol=1e-4)


def test_on_a_tiling_canvas_a_stroke_comes_back_at_the_other_side():
    copies = [shapely.LineString([[0.5 + x, 0.3 + y], [1 + x, 0.7 + y]]) for x in (0, -1.5) for y in (0, -1)]
    seen = stroked(corners([[0.5, 0.3], [1, 0.7]]), canvas={"tile": True})
    assert_allclose(seen, shapely.distance(shapely.MultiLineString(copies), PIXELS), atol=1e-5)
