"""Estimates the range of a value over all times and positions, as expressions of the live parameters alone.

This is the range analysis of `ranges.py`, with expressions for endpoints. It sizes things that cannot grow
later, so it guesses where a proof would give up: a picture or a noise lies within -1 to 1, and a mix stays
between its two ends.
"""

from functools import reduce
from typing import Any

from fxloom._ir.controls import parse_control
from fxloom._ir.expr import Expr, Rate, Type, Value
from fxloom._ir.interval_arithmetic import Interval, IntervalArithmetic
from fxloom._ir.math import clamp, exp, log, maximum, minimum, power, split
from fxloom._ir.opcodes import Op
from fxloom._ir.ranges import RangeAnalysis, Scope, Visit
from fxloom._ir.state import is_state
from fxloom._ir.typed import apply, convert, lift, select
from fxloom._ir.walk import postorder

_HUGE = 1e30
"""Stands for infinity, which would give NaN when multiplied by 0."""
_UNBOUNDED = 1e15
"""A limit of `_HUGE` stays above this, however it has been scaled."""
_STEADY_VARIABLES = {"duration", "step_rate", "canvas", "picture_canvas"}
_UNIT_VARIABLES = {"uv", "screen"}
_GUESSED_SIGNED_UNIT = (Op.SIGN, Op.FETCH, Op.SAMPLE, Op.CALL, Op.CODE)


def estimate_max(value: Value, otherwise: Value) -> Expr:
    """About the most that a float reaches at any time or place, or `otherwise` if nothing limits it.

    The result changes only when a live parameter does, so it can size a state.
    """
    root = convert(value, "float")
    high = _Estimate(root).interval(root).high
    return select(high < _UNBOUNDED, high, otherwise)


class _ExprArithmetic(IntervalArithmetic[Expr]):
    """Intervals whose endpoints are expressions, which the host evaluates."""

    def number(self, value: float) -> Expr:
        return lift(float(value))

    def evaluate(self, op: Op, *operands: Expr) -> Expr:
        x = operands[0]
        if op is Op.POW:
            return power(clamp(x, 1e-9, _HUGE), clamp(operands[1], -8, 8))
        if op is Op.EXP:
            return exp(minimum(x, 70))
        if op is Op.LOG:
            return select(x < _UNBOUNDED, maximum(log(x), -_HUGE), _HUGE)
        return apply(op, *operands)

    def choose(self, condition: Any, yes: Expr, no: Expr) -> Expr:
        return select(condition, yes, no)

    def hull(self, *values: Expr) -> Interval[Expr]:
        distinct = dict.fromkeys(values)
        low, high = reduce(minimum, distinct), reduce(maximum, distinct)
        return Interval(clamp(low, -_HUGE, _HUGE), clamp(high, -_HUGE, _HUGE))

    def cast(self, value: Interval[Expr], type: Type) -> Interval[Expr]:
        return value

    def limit(self, value: Interval[Expr], type: Type) -> Interval[Expr]:
        return self.fixed(0, 2**32 - 1) if type == "uint" and value == self.unbounded else value

    def lerp(self, a: Interval[Expr], b: Interval[Expr], t: Interval[Expr]) -> Interval[Expr]:
        guessed = Interval(select(t.low > -_UNBOUNDED, t.low, 0), select(t.high < _UNBOUNDED, t.high, 1))
        return super().lerp(a, b, guessed)


class _Estimate(RangeAnalysis[Expr]):
    def __init__(self, root: Expr) -> None:
        super().__init__(_ExprArithmetic(_HUGE))
        self._steady: set[Expr] = set()
        """The parts that change only when a live parameter does. Each is its own interval."""
        for expr in postorder([root]):
            if self._is_steady(expr):
                self._steady.add(expr)

    def _is_steady(self, expr: Expr) -> bool:
        if expr._op is Op.VARIABLE:
            return expr._name in _STEADY_VARIABLES
        if expr._op is Op.INPUT:
            return not (parse_control(expr._name) or is_state(expr._name))
        return expr._rate <= Rate.FRAME and expr._op is not Op.PICTURE and self._steady.issuperset(expr._args)

    def visit(self, expr: Expr, lane: int, scope: Scope) -> Visit[Expr]:
        op = expr._op
        if expr in self._steady:
            value = split(expr)[lane]
            return Interval(value, value)
        if op is Op.BIND:  # A warp is taken to leave the range of its source as it is.
            return (yield expr._args[0], lane, scope)
        is_position = op is Op.VARIABLE and expr._name in _UNIT_VARIABLES
        if expr.type == "bool" or op is Op.STEP or is_position or _is_fraction(expr):
            return self.arithmetic.unit
        if expr.type == "uint" and op not in (Op.SHIFT_RIGHT, Op.BIT_AND):  # It is a hash, which overflows.
            return self.arithmetic.unbounded
        if op in _GUESSED_SIGNED_UNIT:
            return self.arithmetic.signed_unit
        return (yield from super().visit(expr, lane, scope))


def _is_fraction(expr: Expr) -> bool:
    """Whether an expression is `x - floor(x)`, perhaps with some slack for rounding."""
    if expr._op is not Op.SUBTRACT or expr._args[1]._op is not Op.FLOOR:
        return False
    whole, floored = expr._args[0], expr._args[1]._args[0]
    return floored is whole or (floored._op is Op.ADD and floored._args[0] is whole)
