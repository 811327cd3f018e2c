"""Points, copies and particles on curves; bolts; and what can change without compiling."""

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose

from curve_cases import POINTS, bezier_line, corners, drawn, field, pixel_points
from fxloom._render.renderer import Renderer
from graphing import count, floats, graph, node, request_for, wire


def row_of_points(curve, output="out", type="curve_point", width=50, **inputs):
    """A node's output for `along` from 0 to 1, or for the ids from 0, across a row of pixels."""
    nodes = {"curve": curve, "x": node("expression", formula=f"floor(uv.x * {width})")}
    nodes["share"] = node("divide", a=wire("x"), b=width - 1)
    varied = {"along": wire("share")} if type == "curve_point" else {"id": wire("x")}
    nodes["it"] = node(type, curve=wire("curve"), **{**varied, **inputs})
    return floats(graph({"size": [width, 1]}, **nodes, image=node("output", value=wire(f"it.{output}"))))[
        0, :, :2
    ]


@pytest.mark.parametrize("reverse", [False, True])
def test_a_point_moves_along_a_curve_at_a_constant_speed(reverse):
    shares = np.linspace(0, 1, 50)[:: -1 if reverse else 1]
    expected = shapely.line_interpolate_point(bezier_line(), shares, normalized=True)
    assert_allclose(row_of_points(drawn(reverse=reverse)), shapely.get_coordinates(expected), atol=3e-4)


def test_a_point_can_go_past_the_ends_and_beside_the_curve():
    line = corners([[0, 0], [0, 0.5]])
    assert_allclose(row_of_points(line, along=1.5, ends="extend", across=0.1)[0], (-0.1, 0.75), atol=1e-5)
    assert_allclose(row_of_points(line, along=1.5, ends="repeat")[0], (0, 0.25), atol=1e-5)
    assert row_of_points(line, "angle", along=1)[0, 0] == pytest.approx(90, abs=1e-3)


def test_a_point_on_a_curve_can_drive_an_input_that_the_cpu_computes():
    nodes = {"curve": drawn(), "cut": node("curve_trim", curve=wire("curve"), start=0.5, end=1)}
    nodes["spot"] = node("curve_point", curve=wire("cut"), along=0.5)
    nodes["dot"] = node("curve_path", points=[wire("spot")])
    seen = field("it", **nodes, it=node("curve_stroke", curve=wire("dot"), width=0))
    assert_allclose(
        seen, shapely.distance(bezier_line().interpolate(0.75, normalized=True), pixel_points()), atol=3e-4
    )


def test_random_points_are_spread_evenly_by_length():
    points = row_of_points(corners([[0, 0], [0.1, 0], [1, 0]]), type="curve_random_point", width=4000)
    assert_allclose(np.histogram(points[:, 0], 5, (0, 1))[0], 800, atol=90)
    assert not points[:, 1].any()


def test_copies_reach_both_ends_of_an_open_curve_and_turn_with_it():
    nodes = {"curve": corners([[0, -0.375], [0, 0.375]]), "bar": node("quad_2d", size=[0.125, 0.5])}
    nodes["copies"] = node("curve_scatter", curve=wire("curve"), mesh=wire("bar"), count=3)
    nodes["seen"] = node("draw_mesh_2d", mesh=wire("copies"), color="#ffffff")
    expected = np.zeros((32, 32))
    for top in (2, 14, 26):
        expected[top : top + 4, 8:24] = 1
    assert_allclose(floats(graph({"size": [32, 32]}, **nodes))[..., 3], expected, atol=0.02)


def bolt(**inputs):
    return node("bolt", **{"start": [-0.6, 0.1], "end": [0.6, -0.2], "seed": 3, **inputs})


def test_a_bolt_runs_between_its_ends_and_is_stroked_where_its_points_are():
    points = row_of_points(bolt(), width=129)
    assert_allclose(points[[0, -1]], [(-0.6, 0.1), (0.6, -0.2)], atol=1e-6)
    line = shapely.LineString(points)
    assert line.length > 1.1 * np.hypot(1.2, 0.3)
    seen = field("it", bolt=bolt(forks=0), it=node("curve_stroke", curve=wire("bolt"), width=0))
    assert_allclose(seen, shapely.distance(line, pixel_points()), atol=1e-5)


def test_a_bolts_forks_are_joined_to_it_and_a_trim_cuts_them_too():
    def lit(forks, end):
        nodes = {"bolt": bolt(forks=forks), "cut": node("curve_trim", curve=wire("bolt"), end=end)}
        return field("it", **nodes, it=node("curve_stroke", curve=wire("cut"), width=0)) < 1 / 64

    plain, forked, half = lit(0, 1), lit(16, 1), lit(16, 0.5)
    assert forked.sum() > 2 * plain.sum()
    assert plain.sum() * 0.7 < half.sum() < forked.sum() * 0.7
    assert not half[:, 60:].any()
    for mask in (forked, half):
        assert shapely.MultiPoint(pixel_points()[mask]).buffer(0.8 / 64).geom_type == "Polygon"


def test_moving_points_trimming_morphing_and_reseeding_compile_nothing():
    renderer = Renderer(all_live=True)

    def draw(x, seed, offset, amount):
        nodes = {"a": drawn(points=[[x, 0], *POINTS[1:]]), "b": bolt(seed=seed, end=[x, 0.3])}
        nodes["morph"] = node("curve_morph", a=wire("a"), b=wire("b"), amount=amount)
        nodes["cut"] = node("curve_trim", curve=wire("morph"), end=amount, offset=offset)
        content = graph({"size": [16, 16]}, **nodes, it=node("curve_stroke", curve=wire("cut")))
        return request_for(content, renderer).draw(0)[0]

    first, compiled = draw(0.1, 0, 0, 0.5), count("programs_compiled")
    assert not np.allclose(draw(-0.3, 7, 0.6, 0.8), first, atol=0.01)
    assert count("programs_compiled") == compiled
