"""Whatever the range analysis proves is true."""

import operator
import random

import numpy as np
import pytest

from fxloom import node as fx
from fxloom._compile.finiteness import finiteness
from fxloom._ir.expr import make
from fxloom._ir.fold import FRAGMENT
from fxloom._ir.opcodes import Op
from fxloom._ir.ranges import Ranges, holds, max_rounds
from fxloom_editor.model.evaluating import function_of

X = fx.variable("x", "float")
INPUT = make(Op.INPUT, "float", (), "input")
UNARY = [fx.sin, fx.fract, fx.floor, fx.clamp, abs, operator.neg, lambda a: fx.bind(a, x=X * 0.5)]
BINARY = [operator.add, operator.sub, operator.mul, fx.minimum, fx.maximum, lambda a, b: a / (abs(b) + 1)]
TERNARY = [
    fx.mix,
    lambda a, b, c: fx.select((a < b) | ~(c <= 0.5), b, c),
    lambda a, b, c: fx.dot((a, b), (c, 2)),
]


def random_field(rng, depth):
    if not depth:
        return rng.choice([fx.sin(X), fx.fract(X), X, fx.lift(rng.uniform(-2, 2))])
    count = rng.randint(1, 3)
    return rng.choice([UNARY, BINARY, TERNARY][count - 1])(
        *(random_field(rng, depth - 1) for _ in range(count))
    )


def test_no_bound_is_proved_that_a_value_breaks_and_many_looser_ones_are():
    rng, proved = random.Random(5), 0
    for _ in range(300):
        field = random_field(rng, 3)
        value_at = function_of(field, "x")
        values = [value_at(x)[0] for x in np.linspace(-9, 9, 40)]
        assert not holds(field >= min(values) + 1e-6, lambda _: None)
        assert not holds(field <= max(values) - 1e-6, lambda _: None)
        proved += holds(field >= min(values) - 5, lambda _: None)
    assert proved > 100


def test_a_value_that_is_bound_to_an_integer_is_rounded():
    rounded = fx.bind(fx.variable("n", "int") * 1.0, n=fx.fract(X) * 0.5 + 0.2)
    assert holds(rounded >= 0, lambda _: None)
    assert not holds(rounded > 0.1, lambda _: None)


def test_an_estimate_is_never_below_a_value_of_plain_arithmetic():
    rng, bounded = random.Random(7), 0
    for _ in range(200):
        field = rng.choice(BINARY)(*(rng.choice(BINARY)(fx.sin(X), random_field(rng, 1)) for _ in "ab"))
        value_at = function_of(field, "x")
        (most,) = function_of(fx.estimate_max(field, 1e9), "x")(0)
        bounded += most < 1e9
        assert most >= max(value_at(x)[0] for x in np.linspace(0, 1, 20)) - 1e-9
    assert bounded > 80


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (fx.floor(49 / INPUT), (1, 49)),
        (1 / (INPUT - 2), (-np.inf, np.inf)),
        (fx.power(INPUT, 0.5), (1, 7)),
        (fx.power(INPUT - 2, 0.5), (-np.inf, np.inf)),
        (fx.vector(INPUT, -3), (-3, 49)),
        (fx.select(INPUT < 50, 2, 100), (2, 2)),
        (fx.truncate(INPUT) * 2**30, (-(2**31), 2**31 - 1)),
    ],
)
def test_a_value_is_bounded_by_the_range_of_its_input(value, expected):
    assert Ranges({"input": (1, 49)}).of(value) == expected


def test_a_chain_deeper_than_pythons_stack_is_bounded():
    value = INPUT
    for _ in range(5000):
        value += 1
    assert Ranges({"input": (0, 1)}).of(value) == (5000, 5001)


def test_a_loop_is_bounded_by_the_clamp_on_its_count():
    def rounds(count):
        return max_rounds(fx.loop(count, [0], lambda _, total: [total + 1])[0])

    assert rounds(fx.clamp(INPUT, 0, 12)) == rounds(fx.minimum(INPUT, 12)) == 12
    assert rounds(INPUT) > 2**30


def test_only_a_pixel_that_cannot_be_nan_goes_untested():
    def is_tested(value):
        return finiteness(fx.vector(value, 0, 0, 1)) is not fx.lift(True)

    root = fx.sqrt(FRAGMENT.x - 5)
    assert not is_tested(fx.power(fx.clamp(root), 0.4) * 3 + 1)
    assert is_tested(root)
    assert is_tested(fx.fract(root))
    assert is_tested(fx.power(fx.clamp(root) - 0.5, 0.4))
    assert is_tested(fx.clamp(root) * INPUT)
