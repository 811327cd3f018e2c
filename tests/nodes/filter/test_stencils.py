"""Laplacian and slope."""

import numpy as np
import pytest

from graphing import floats, graph, node, wire


def of(formula, type, scale=1, **inputs):
    nodes = {"field": node("expression", formula=formula), "it": node(type, value=wire("field"), **inputs)}
    return floats(graph({"size": [8, 6]}, **nodes), scale=scale)


@pytest.mark.parametrize(
    ("formula", "expected"), [("pixel.x ^ 2 + 2 * pixel.y ^ 2", 6), ("pixel.x * pixel.y", 0)]
)
def test_the_laplacian_is_the_sum_of_the_second_derivatives(formula, expected):
    assert of(formula, "laplacian")[..., 0] == pytest.approx(expected, abs=1e-3)


def test_in_a_loop_the_laplacian_reads_the_delay_s_own_cells_and_loses_nothing():
    nodes = {
        "dot": node("expression", formula="uv.x < 0.2 && uv.y < 0.2 ? 36 : 0"),
        "heat": node(
            "delay", value=wire("next"), initial=wire("dot"), size=[5, 5], filter="nearest", wrap="repeat"
        ),
        "spread": node("laplacian", value=wire("heat")),
        "next": node("expression", formula="a + b / 6", a=wire("heat"), b=wire("spread")),
        "image": node("output", value=wire("heat")),
    }
    cells = floats(graph({"size": [20, 20]}, **nodes), time=1 / 60)[::4, ::4, 0]
    expected = np.roll(np.pad([[1, 4, 1], [4, 16, 4], [1, 4, 1]], 1), (-2, -2), (0, 1))
    assert cells == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("scale", "distance"), [(1, 1), (2, 1), (1, 5)])
def test_a_slope_is_in_canvas_pixels_with_y_up(scale, distance):
    found = of("2 * pixel.x + 3 * pixel.y", "slope", scale, distance=distance)[..., :2]
    assert np.allclose(found, [2, -3], atol=1e-4)
