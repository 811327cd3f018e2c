import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator

from graphing import apply, count, effect, floats, graph, node, picture, value_of, wire


def along(type, port, values, **inputs):
    source = picture(np.repeat(np.float32(values).reshape(1, -1, 1), 4, axis=2), colorspace="data")
    it = node(type, **{port: wire("parts.x")}, **inputs)
    return floats(graph(source=source, parts=node("split", value=wire("source")), it=it))[0]


def mapped(values, gradient, **inputs):
    return along("gradient_map", "value", values, gradient=gradient, **{"space": "linear", **inputs})


def test_a_gradient_of_64_stops_runs_straight_between_them():
    rng = np.random.default_rng(0)
    places, colors, values = np.sort(rng.random(64)), rng.random((64, 3)), np.linspace(-0.1, 1.1, 200)
    result = mapped(values, [list(stop) for stop in zip(places.tolist(), colors.tolist(), strict=True)])
    expected = np.transpose([np.interp(values, places, channel) for channel in colors.T])
    assert np.allclose(result[:, :3], expected, atol=1e-3)


@pytest.mark.parametrize(
    ("inputs", "values", "expected"),
    [
        ({"interpolation": "constant"}, [0, 0.99, 1], [0, 0, 1]),
        ({"interpolation": "smooth"}, [0.25, 0.5], [0.15625, 0.5]),
        ({"wrap": "repeat"}, [-0.25, 1.25], [0.75, 0.25]),
        ({"wrap": "mirror"}, [-0.25, 0.25, 1.25], [0.25, 0.25, 0.75]),
        ({"space": "srgb"}, [0.5], [0.21404]),
        ({"space": "oklab"}, [0.5], [0.125]),
    ],
)
def test_the_ways_from_black_to_white(inputs, values, expected):
    assert mapped(values, [[0, "#000"], [1, "#fff"]], **inputs)[:, 0] == pytest.approx(expected, abs=1e-5)


def test_one_stop_is_flat_and_two_in_one_place_are_an_edge():
    assert mapped([0, 1], [[0.5, [0.25, 0, 0]]])[:, 0].tolist() == [0.25, 0.25]
    assert mapped([0.499, 0.5], [[0.5, "#000"], [0.5, "#fff"]])[:, 0].tolist() == [0, 1]


@pytest.mark.parametrize("space", ["srgb", "linear", "oklab"])
def test_fading_to_a_clear_stop_does_not_darken(space):
    (middle,) = mapped([0.5], [[0, "#ff0000"], [1, "#00000000"]], space=space)
    assert middle == pytest.approx([1, 0, 0, 0.5], abs=1e-4)


def test_a_black_to_white_map_keeps_greys_and_their_alpha():
    pixels = np.uint8([[(x, x, x, 255 - x) for x in range(256)]])
    assert np.array_equal(apply("gradient_map", pixels, "value", gradient=[[0, "#000"], [1, "#fff"]]), pixels)


def test_dragging_a_stop_compiles_nothing():
    ramp = node("parameter", kind="gradient", value=[[0, "#000"], [1, "#fff"]])
    it = node("gradient_map", value=wire("place"), gradient=wire("ramp"))
    made = effect(graph({"size": [4, 4]}, ramp=ramp, place=node("uv"), it=it))
    first, compiled = made.render(), count("programs_compiled")
    assert not np.array_equal(made.render(ramp=[[0.3, "#f00"], [0.6, "#00f"]]), first)
    assert count("programs_compiled") == compiled


@pytest.mark.parametrize("points", [2, 3, 5, 64])
def test_a_curve_matches_scipys_monotone_cubic(points):
    rng = np.random.default_rng(points)
    places, heights, values = np.sort(rng.random(points)), rng.random(points), np.linspace(-0.1, 1.1, 300)
    result = along("curves", "color", values, curve=np.transpose([places, heights]).tolist())[:, 0]
    expected = PchipInterpolator(places, heights)(np.clip(values, places[0], places[-1]))
    assert np.allclose(result, expected, atol=1e-3)


def test_a_curve_of_one_point_is_flat_and_two_in_one_place_are_a_step():
    assert along("curves", "color", [0, 1], curve=[[0.5, 0.25]])[:, 0].tolist() == [0.25, 0.25]
    stepped = along("curves", "color", [0.25, 0.5, 0.75], curve=[[0, 0], [0.5, 0], [0.5, 1], [1, 1]])
    assert stepped[:, 0].tolist() == [0, 1, 1]


def test_an_extended_curve_keeps_its_slope():
    result = along("curves", "color", [-1, 4], curve=[[0, 0], [1, 0.5]], extend=True)
    assert result[:, 0] == pytest.approx([-0.5, 2])


def test_the_curve_of_a_channel_comes_before_the_main_one():
    halve, flip = [[0, 0], [1, 0.5]], [[0, 1], [1, 0]]
    result = value_of("curves", color="#ffffff", curve=flip, green=halve, blue=flip, space="linear")
    assert result == pytest.approx([0, 0.5, 1, 1])


@pytest.mark.parametrize(("x", "y"), [(0.2, 0.1), (0.8, 0.9)])
def test_a_curve_that_is_only_a_step_stays_level_when_extended(x, y):
    assert value_of("curves", color=x, curve=[[0.5, 0.1], [0.5, 0.9]], extend=True)[0] == pytest.approx(y)
