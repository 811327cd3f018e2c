"""The IR's one bottom-up rewriter."""

from fxloom import node as fx
from fxloom._base.errors import SourceLocation
from fxloom._ir.opcodes import Op
from fxloom._ir.walk import ALL_ARGS, NO_ARGS, rewrite

X, Y = fx.variable("x", "float"), fx.variable("y", "float")


def replacing(old, new):
    return lambda expr, _: fx.lift(new) if expr is old else None


def test_what_is_rebuilt_is_folded():
    assert rewrite([X * Y + 2, X + 2], replacing(X, 1)) == [Y + 2, fx.lift(3)]


def test_the_rule_sees_each_shared_expression_once_however_deep():
    value, seen = X, []
    for _ in range(3000):
        value += value
    assert rewrite([value], lambda expr, _: seen.append(expr)) == [value]
    assert len(seen) == 3001


def test_an_argument_that_is_not_entered_stays_although_it_is_rewritten_elsewhere():
    def descend(expr):
        return NO_ARGS if expr._op is Op.SIN else ALL_ARGS

    assert rewrite([X + fx.sin(X)], replacing(X, Y), descend=descend) == [Y + fx.sin(X)]


def test_new_expressions_belong_to_the_node_whose_expression_they_replace():
    first, second = SourceLocation(None, "first"), SourceLocation(None, "second")
    owners = {Y: first, fx.sin(X): second}
    rewrite([fx.sin(X)], replacing(fx.sin(X), fx.cos(Y) * Y), owners)
    assert (owners[Y], owners[fx.cos(Y)], owners[fx.cos(Y) * Y]) == (first, second, second)
