"""How many rounds a resolved loop can run at most, judged by the clamps on its count."""

import math

from fxloom._ir.expr import Expr
from fxloom._ir.opcodes import Op

Interval = tuple[float, float]
_ANY: Interval = -math.inf, math.inf
_MAX_DEPTH = 16
_OF_TWO = (Op.MIN, Op.MAX, Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE)


def max_rounds(loop: Expr) -> float:
    """Infinite if nothing near the count limits it."""
    return max(_interval(loop._args[0], _MAX_DEPTH, {})[1], 0)


def _interval(expr: Expr, depth: int, known: dict[Expr, Interval]) -> Interval:
    """One interval that holds all the components of a value."""
    if expr._op is Op.CONSTANT:
        return (min(expr._numbers), max(expr._numbers)) if all(map(math.isfinite, expr._numbers)) else _ANY
    if depth == 0 or expr.type == "uint":
        return _ANY
    if expr not in known:
        args = expr._args[1:] if expr._op is Op.SELECT else expr._args
        known[expr] = _combined(expr._op, [_interval(arg, depth - 1, known) for arg in args])
    return known[expr]


def _combined(op: str, parts: list[Interval]) -> Interval:
    if op in (Op.SELECT, Op.SWIZZLE, Op.CONSTRUCT):
        return min(low for low, _ in parts), max(high for _, high in parts)
    if op in _OF_TWO:
        return _of_two(op, *parts)
    if op not in (Op.NEGATE, Op.FLOOR, Op.CAST, Op.SQRT, Op.ABS):
        return _ANY
    low, high = parts[0]
    if op is Op.NEGATE:
        return -high, -low
    if op is Op.ABS:
        return 0, max(-low, high)
    if op is Op.SQRT:
        return 0, math.sqrt(max(high, 0))
    return _rounded_down(low), _rounded_down(high) if op is Op.FLOOR else max(high, 0)


def _rounded_down(x: float) -> float:
    return math.floor(x) if math.isfinite(x) else x


def _of_two(op: str, a: Interval, b: Interval) -> Interval:
    if op in (Op.MIN, Op.MAX):
        pick = min if op is Op.MIN else max
        return pick(a[0], b[0]), pick(a[1], b[1])
    if op is Op.ADD:
        return a[0] + b[0], a[1] + b[1]
    if op is Op.SUBTRACT:
        return a[0] - b[1], a[1] - b[0]
    if op is Op.DIVIDE:
        if b[0] <= 0 <= b[1]:
            return _ANY
        b = 1 / b[1], 1 / b[0]
    products = [x * y if x and y else 0 for x in a for y in b]
    return min(products), max(products)
