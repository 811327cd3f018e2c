import math

import numpy as np
import pytest
from scipy import stats

from graphing import floats, graph, node, picture, value_of, wire


def on_gpu(type, values, port="value", **inputs):
    """What a node makes of each of some floats, which reach it in a picture so that nothing is folded."""
    pixels = np.repeat(np.float32(values).reshape(1, -1, 1), 4, axis=2)
    source, it = picture(pixels, colorspace="data"), node(type, **{port: wire("parts.x")}, **inputs)
    return floats(graph(source=source, parts=node("split", value=wire("source")), it=it))[0, :, 0]


@pytest.mark.parametrize(
    ("type", "inputs", "values", "expected"),
    [
        ("clamp", {"low": -1, "high": 2}, [-3, 0.5, 7], [-1, 0.5, 2]),
        ("clamp", {"low": 2, "high": 1}, [0, 3], [1, 1]),
        ("step", {"edge": 0.25}, [0.2, 0.25, 3], [0, 1, 1]),
        ("absolute", {}, [-2, 0, 3], [2, 0, 3]),
        ("negate", {}, [-2, 3], [2, -3]),
        ("sign", {}, [-2, 0, 0.1], [-1, 0, 1]),
        ("fract", {}, [1.25, -1.25, 3], [0.25, 0.75, 0]),
        ("invert", {}, [0, 0.25, 3], [1, 0.75, -2]),
        ("remap", {"from_low": 2, "from_high": 4, "to_low": 10, "to_high": 0}, [2, 3, 5], [10, 5, -5]),
        ("remap", {"to_low": 10, "to_high": 0, "clamp": True}, [-1, 2], [10, 0]),
        ("smoothstep", {"low": 1, "high": 3}, [0, 1.5, 2, 4], [0, 0.15625, 0.5, 1]),
        ("power", {"exponent": 2}, [-3, 0, 0.5], [9, 0, 0.25]),
        ("power", {"exponent": 3}, [-2, 2], [-8, 8]),
        ("power", {"exponent": -1}, [-4, 0, 4], [-0.25, 0, 0.25]),
        ("power", {"exponent": 0}, [-4, 0, 4], [1, 1, 1]),
        ("power", {"exponent": 0.01}, [-4, 0, 1], [0, 0, 1]),
        ("power", {"exponent": 1001}, [-10, 10], [-1e30, 1e30]),
        ("square_root", {}, [-4, 0, 9], [0, 0, 3]),
        ("logarithm", {"base": 10}, [-1, 0, 0.01, 1000], [0, 0, -2, 3]),
        ("logarithm", {"base": 1}, [5], [0]),
        ("modulo", {"period": 3}, [-1, 0, 4, 6], [2, 0, 1, 0]),
        ("modulo", {"period": -3}, [-1, 4], [-1, -2]),
        ("modulo", {"period": 0}, [-1, 4], [0, 0]),
        ("modulo", {"period": 3, "mode": "remainder"}, [-4, 4], [-1, 1]),
        ("modulo", {"period": 2, "mode": "ping_pong"}, [-0.5, 0, 1.5, 2, 2.5, 4], [0.5, 0, 1.5, 2, 1.5, 0]),
        ("round", {}, [-1.6, -0.5, 0.5, 2.4], [-2, 0, 1, 2]),
        ("round", {"mode": "down"}, [-1.2, 1.8, 0.99999994], [-2, 1, 0]),
        ("round", {"mode": "up"}, [-1.8, 1.2, 2], [-1, 2, 2]),
        ("round", {"mode": "toward_zero"}, [-1.8, 1.8], [-1, 1]),
        ("round", {"step": 0.25}, [0.3, 0.4], [0.25, 0.5]),
        ("round", {"step": 0}, [0.3], [0.3]),
        ("trig", {"function": "sin"}, [30, -90, 3_600_030], [0.5, -1, 0.5]),
        ("trig", {"function": "cos", "unit": "turns"}, [0, 0.25, 0.5], [1, 0, -1]),
        ("trig", {"function": "tan", "unit": "radians"}, [1, -4], [math.tan(1), math.tan(-4)]),
    ],
)
def test_a_maths_node_gives_the_values_worked_by_hand(type, inputs, values, expected):
    assert on_gpu(type, values, **inputs) == pytest.approx(expected, rel=1e-5, abs=1e-6)


def test_minimum_and_maximum_work_on_each_component():
    assert value_of("minimum", a=[1, 5, -2], b=2)[:3].tolist() == [1, 2, -2]
    assert value_of("maximum", a=[1, 5, -2], b=2)[:3].tolist() == [2, 5, 2]


@pytest.mark.parametrize("type", ["power", "square_root", "logarithm", "modulo", "round", "trig", "ease"])
def test_a_colour_keeps_its_alpha(type):
    assert value_of(type, value="#336699cc")[3] == pytest.approx(0.8)


@pytest.mark.parametrize("period", [3, 7, 41, 47, 55])
def test_whole_multiples_leave_no_remainder(period):
    assert not on_gpu("modulo", np.arange(-200, 200) * period, period=period).any()


@pytest.mark.parametrize("mode", ["down", "up"])
def test_a_multiple_of_a_decimal_step_stays_where_it_is(mode):
    tenths = np.arange(-50, 50) / 10
    assert on_gpu("round", tenths, mode=mode, step=0.1) == pytest.approx(tenths, abs=1e-6)


@pytest.mark.parametrize("function", ["asin", "acos", "atan"])
def test_inverse_functions_give_degrees_and_clamp_their_value(function):
    values = np.linspace(-2, 2, 41)
    expected = [getattr(math, function)(x if function == "atan" else np.clip(x, -1, 1)) for x in values]
    assert on_gpu("trig", values, function=function) == pytest.approx(np.degrees(expected), abs=1e-3)


def bounce_out(t):
    for end, middle, base in ((1, 0, 0), (2, 1.5, 0.75), (2.5, 2.25, 0.9375), (3, 2.625, 0.984375)):
        if t < end / 2.75:
            return 7.5625 * (t - middle / 2.75) ** 2 + base
    raise AssertionError


PENNER_OUT = {
    "sine": lambda t: math.sin(t * math.pi / 2),
    "quad": lambda t: t * (2 - t),
    "cubic": lambda t: (t - 1) ** 3 + 1,
    "quart": lambda t: 1 - (t - 1) ** 4,
    "quint": lambda t: (t - 1) ** 5 + 1,
    "expo": lambda t: 1 - 2 ** (-10 * t),
    "circ": lambda t: math.sqrt(t * (2 - t)),
    "back": lambda t: 1 + 2.70158 * (t - 1) ** 3 + 1.70158 * (t - 1) ** 2,
    "elastic": lambda t: 2 ** (-10 * t) * math.sin((t - 0.075) * math.tau / 0.3) + 1,
    "bounce": bounce_out,
}


@pytest.mark.parametrize("shape", PENNER_OUT)
def test_easing_follows_penner_and_holds_at_its_ends(shape):
    times = np.linspace(0.01, 0.99, 50)
    eased = on_gpu("ease", [-1, 0, 1, 2, *times], shape=shape, direction="out")
    assert eased[:4].tolist() == [0, 0, 1, 1]
    assert eased[4:] == pytest.approx([PENNER_OUT[shape](t) for t in times], abs=1e-5)


def test_easing_in_and_both_ways():
    assert on_gpu("ease", [0.5], direction="in").tolist() == [0.125]
    assert on_gpu("ease", [-1, 0.25, 0.5, 0.75, 2]).tolist() == [0, 0.0625, 0.5, 0.9375, 1]


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("greater", [0, 0, 1, 1]),
        ("greater_equal", [0, 1, 1, 1]),
        ("less", [1, 0, 0, 0]),
        ("less_equal", [1, 1, 0, 0]),
        ("equal", [0, 1, 1, 0]),
        ("not_equal", [1, 0, 0, 1]),
    ],
)
def test_comparing(test, expected):
    assert on_gpu("compare", [1, 2, 2.05, 3], "a", b=2, test=test, tolerance=0.1).tolist() == expected


def test_vectors_compare_by_every_component_and_colours_without_alpha():
    assert value_of("compare", a=[2, 3], b=1)[0] == 1
    assert value_of("compare", a=[2, 0], b=1)[0] == 0
    assert value_of("compare", a=[1, 0], b=1, test="not_equal")[0] == 1
    assert value_of("compare", a="#33669980", b="#336699", test="equal")[0] == 1


def test_select_takes_any_number_but_zero_as_true():
    assert on_gpu("select", [0, 1, -0.2], "condition", if_true=5, if_false=7).tolist() == [7, 5, 5]


@pytest.mark.parametrize(
    ("operator", "truth"),
    {
        "and": "0001",
        "or": "0111",
        "xor": "0110",
        "not": "1010",
        "nand": "1110",
        "nor": "1000",
        "xnor": "1001",
    }.items(),
)
def test_logic_follows_its_truth_table(operator, truth):
    results = [x for b in (False, True) for x in on_gpu("logic", [0, 1], "a", b=b, operator=operator)]
    assert results == [int(digit) for digit in truth]


def test_random_numbers_are_uniform_and_unrelated():
    first, second = (on_gpu("random", np.arange(-2000, 2000), seed=seed, low=2, high=5) for seed in (0, 1))
    assert 2 <= first.min() < first.max() < 5
    assert stats.kstest(first, "uniform", (2, 3)).pvalue > 0.01
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.05
    assert abs(np.corrcoef(first[1:], first[:-1])[0, 1]) < 0.05


def test_a_random_number_holds_until_the_next_whole_value_on_gpu_and_host_alike():
    low, high, following = on_gpu("random", [3, 3.9, 4])
    assert low == high == value_of("random", value=3.5)[0] != following


def test_each_component_of_a_random_vector_and_each_cell_is_drawn_by_itself():
    assert len(set(value_of("random", high=[1, 1, 1, 1]))) == 4
    assert value_of("random", value=[1, 2])[0] != value_of("random", value=[2, 1])[0]
    assert value_of("random", low="#000000", high="#ffffff")[3] == 1


def test_fixed_values_come_out_as_they_went_in():
    assert value_of("constant", value=[1, -2, 3, 4]).tolist() == [1, -2, 3, 4]
    assert value_of("color", value="#ff000033") == pytest.approx([1, 0, 0, 0.2])
