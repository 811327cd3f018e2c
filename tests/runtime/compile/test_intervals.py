"""Whatever interval arithmetic proves is true."""

import operator
import random

import numpy as np

from fxloom import node as fx
from fxloom._ir.intervals import holds
from fxloom_editor.model.evaluating import function_of

X = fx.variable("x", "float")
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
