"""Estimates the range of a value over all times and places, as expressions of the live parameters alone.

This is interval arithmetic. It serves to size things that cannot grow later, so it makes guesses where a
proof would give up: a picture or a noise lies within -1 to 1, and a mix stays between its two ends.
"""

from collections.abc import Callable, Sequence
from functools import reduce

from fxloom._ir.controls import CONTROLS
from fxloom._ir.expr import WIDTH, Expr, Rate, Value
from fxloom._ir.math import clamp, exp, floor, maximum, minimum, power, split, sqrt
from fxloom._ir.opcodes import Op
from fxloom._ir.state import is_state
from fxloom._ir.typed import convert, lift, select
from fxloom._ir.walk import postorder

Interval = tuple[Expr, Expr]

_HUGE = 1e30
"""Stands for no limit. Infinity would give NaN when multiplied by 0."""
_UNBOUNDED = 1e15
"""What a limit of `_HUGE` is sure to stay above, however it has been scaled."""
_STEADY_VARIABLES = {"duration", "step_rate", "canvas", "picture_canvas"}
_UNIT_VARIABLES = {"uv", "screen"}
_SIGNED_UNIT = (Op.SIN, Op.COS, Op.SIGN, Op.FETCH, Op.SAMPLE, Op.CALL, Op.CODE)


def estimate_max(value: Value, otherwise: Value) -> Expr:
    """About the most that a float reaches at any time or place, or `otherwise` if nothing limits it.

    The result changes only when a live parameter does, so it can size a state.
    """
    root, steady, known = convert(value, "float"), set[Expr](), dict[Expr, list[Interval]]()
    for expr in postorder([root]):
        if _is_steady(expr, steady):
            steady.add(expr)
    for expr in postorder([root], lambda expr: () if expr in steady else _operands(expr)):
        if expr in steady:
            known[expr] = [(part, part) for part in _floats(expr)]
        else:
            known[expr] = _intervals(expr, [known[part] for part in _operands(expr)])
    high = known[root][0][1]
    return select(high < _UNBOUNDED, high, otherwise)


def _is_steady(expr: Expr, steady: set[Expr]) -> bool:
    if expr._op is Op.VARIABLE:
        return expr._name in _STEADY_VARIABLES
    if expr._op is Op.INPUT:
        return not (expr._name in CONTROLS or is_state(expr._name))
    return expr._rate <= Rate.FRAME and expr._op is not Op.PICTURE and steady.issuperset(expr._args)


def _floats(expr: Expr) -> Sequence[Expr]:
    return [convert(expr, "float")] if WIDTH[expr.type] == 1 else split(expr)


def _operands(expr: Expr) -> Sequence[Expr]:
    """Those whose intervals decide an expression's."""
    if expr._op in (Op.BIND, Op.WRAPS, Op.INTERPOLATE):
        return expr._args[:1]
    structural = expr._op in (Op.CONSTRUCT, Op.SWIZZLE, Op.SELECT, Op.CAST, Op.DOT)
    return expr._args if (structural or expr._op in _RULES) and expr.type != "mat4" else ()


def _fixed(low: float, high: float) -> Interval:
    return lift(low), lift(high)


def _intervals(expr: Expr, operands: list[list[Interval]]) -> list[Interval]:
    """One for each component."""
    op, width = expr._op, WIDTH[expr.type]
    if op in (Op.CONSTRUCT, Op.BIND, Op.WRAPS, Op.INTERPOLATE):
        return [each for operand in operands for each in operand]
    if op is Op.SWIZZLE:
        return [operands[0][index] for index in expr._indices]
    if op is Op.DOT:
        return [reduce(_add, map(_multiply, *operands))]
    if expr.type == "bool" or op in (Op.STEP, Op.FRACT) or _is_fraction(expr):
        return [_fixed(0, 1)] * width
    if op is Op.VARIABLE and expr._name in _UNIT_VARIABLES:
        return [_fixed(0, 1)] * width
    if expr.type == "uint":
        shift = expr._args[1]._numbers[0] if op is Op.SHIFT_RIGHT and expr._args[1]._op is Op.CONSTANT else 0
        return [_fixed(0, 2 ** (32 - shift))]
    if op in _SIGNED_UNIT:
        return [_fixed(-1, 1)] * width
    if op is Op.CAST:
        return operands[0]
    if op in _RULES or op is Op.SELECT:
        columns = (operand * width if len(operand) == 1 else operand for operand in operands)
        return list(map(_RULES.get(op, _select), *columns))
    return [_fixed(-_HUGE, _HUGE)] * width


def _is_fraction(expr: Expr) -> bool:
    """Whether it is `x - floor(x)`, perhaps with some slack for rounding."""
    if expr._op is not Op.SUBTRACT or expr._args[1]._op is not Op.FLOOR:
        return False
    whole, floored = expr._args[0], expr._args[1]._args[0]
    return floored is whole or (floored._op is Op.ADD and floored._args[0] is whole)


def _hull(*values: Expr) -> Interval:
    return clamp(reduce(minimum, values), -_HUGE, _HUGE), clamp(reduce(maximum, values), -_HUGE, _HUGE)


def _add(a: Interval, b: Interval) -> Interval:
    return a[0] + b[0], a[1] + b[1]


def _multiply(a: Interval, b: Interval) -> Interval:
    return _hull(*dict.fromkeys(x * y for x in a for y in b))


def _divide(a: Interval, b: Interval) -> Interval:
    safe = (b[0] > 0) | (b[1] < 0)
    return _multiply(a, (select(safe, 1 / b[1], -_HUGE), select(safe, 1 / b[0], _HUGE)))


def _select(condition: Interval, a: Interval, b: Interval) -> Interval:
    """A steady condition has one value for both of its ends."""
    always, never = condition[0] > 0, condition[1] <= 0
    low, high = minimum(a[0], b[0]), maximum(a[1], b[1])
    return select(always, a[0], select(never, b[0], low)), select(always, a[1], select(never, b[1], high))


def _mix(a: Interval, b: Interval, t: Interval) -> Interval:
    shares = select(t[0] > -_UNBOUNDED, t[0], 0), select(t[1] < _UNBOUNDED, t[1], 1)
    return _hull(*dict.fromkeys(x + (y - x) * share for x in a for y in b for share in shares))


def _abs(a: Interval) -> Interval:
    return maximum(maximum(a[0], -a[1]), 0), maximum(-a[0], a[1])


def _power(a: Interval, b: Interval) -> Interval:
    return _hull(*(power(clamp(x, 1e-9, _HUGE), clamp(y, -8, 8)) for x in a for y in b))


_RULES: dict[str, Callable[..., Interval]] = {
    Op.ADD: _add,
    Op.SUBTRACT: lambda a, b: _add(a, (-b[1], -b[0])),
    Op.MULTIPLY: _multiply,
    Op.DIVIDE: _divide,
    Op.NEGATE: lambda a: (-a[1], -a[0]),
    Op.ABS: _abs,
    Op.MIN: lambda a, b: (minimum(a[0], b[0]), minimum(a[1], b[1])),
    Op.MAX: lambda a, b: (maximum(a[0], b[0]), maximum(a[1], b[1])),
    Op.FLOOR: lambda a: (floor(a[0]), floor(a[1])),
    Op.SQRT: lambda a: (sqrt(maximum(a[0], 0)), sqrt(maximum(a[1], 0))),
    Op.EXP: lambda a: (exp(minimum(a[0], 70)), exp(minimum(a[1], 70))),
    Op.POW: _power,
    Op.LERP: _mix,
}
