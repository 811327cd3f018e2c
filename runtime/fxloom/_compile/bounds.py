"""The range that a value cannot leave. Where that is finite, nothing need look for NaN or infinity.

One range covers all of a value's components. `min` and `max` are taken to give their other operand for a NaN,
as GPUs do.
"""

import math
from collections.abc import Sequence

from fxloom._ir.color import is_encoded
from fxloom._ir.expr import Expr, on_cpu
from fxloom._ir.fold import gather, lanes
from fxloom._ir.math import is_finite
from fxloom._ir.opcodes import Op
from fxloom._ir.typed import dot, lift
from fxloom._ir.walk import postorder

Range = tuple[float, float]
_ANY: Range = -math.inf, math.inf
"""This one holds NaN too."""
_LARGEST = 3.4028235e38
_PASSING = (Op.SWIZZLE, Op.CONSTRUCT, Op.SELECT, Op.INTERPOLATE)
_ARITHMETIC = (Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.LERP, Op.DOT, Op.POW, Op.ABS, Op.NEGATE)
_KNOWN = (Op.MIN, Op.MAX, Op.CALL, *_PASSING, *_ARITHMETIC)


def finiteness(pixel: Expr) -> Expr:
    """A cheap test that fails for NaN and infinity, and may for what is nearly infinite."""
    if _is_finite(_range_of(pixel, {})):
        return lift(True)
    # Tested before the sRGB curve, the test need not wait for it.
    early = [(source._args[0] if is_encoded(source) else source, index) for source, index in lanes(pixel)]
    return is_finite(dot(gather("vec4", [lanes(source)[index] for source, index in early]), 1))


def _range_of(value: Expr, known: dict[Expr, Range]) -> Range:
    for expr in postorder([value], _parts, known):
        known[expr] = _range(expr, [known[part] for part in _parts(expr)])
    return known[value]


def _is_finite(range: Range) -> bool:
    return range[0] >= -_LARGEST and range[1] <= _LARGEST


def _parts(expr: Expr) -> Sequence[Expr]:
    if on_cpu(expr):
        return ()
    if expr._op is Op.MIN and expr._args[0]._op is Op.MAX:  # Most walks end at the first clamp.
        ends = expr._args[0]._args[1], expr._args[1]
        if all(end._op is Op.CONSTANT for end in ends):
            return ends
    return expr._args[expr._op is Op.SELECT :] if expr._op in _KNOWN else ()


def _range(expr: Expr, parts: Sequence[Range]) -> Range:
    op = expr._op
    if op is Op.CONSTANT:
        return (min(expr._numbers), max(expr._numbers)) if all(map(math.isfinite, expr._numbers)) else _ANY
    if on_cpu(expr):  # The host's `min` and `max` pass a NaN on.
        return _ANY
    if op is Op.FETCH or (op is Op.SAMPLE and expr._sampling.filter == "nearest"):
        return (
            (-_LARGEST, _LARGEST) if expr._args[0]._op is Op.PICTURE else _ANY
        )  # Reading a file sees to it.
    if op is Op.CALL:
        return _range_of(expr._function.body, dict(zip(expr._function.parameters, parts, strict=True)))
    if op in (Op.MIN, Op.MAX) and tuple(_parts(expr)) == expr._args:
        pick = min if op is Op.MIN else max
        return pick(low for low, _ in parts), pick(high for _, high in parts)
    if op is Op.MIN or op in _PASSING:
        return min(low for low, _ in parts), max(high for _, high in parts)
    if not parts or not all(map(_is_finite, parts)):
        return _ANY
    found = _arithmetic(op, parts)
    return found if _is_finite(found) else _ANY


def _arithmetic(op: str, parts: Sequence[Range]) -> Range:
    a, b, t = (max(-low, high) for low, high in (*parts, _ANY, _ANY)[:3])
    if op is Op.POW:
        return (0, 1) if parts[0][0] >= 0 and a <= 1 and parts[1][0] > 0 else _ANY
    most = {"add": a + b, "subtract": a + b, "multiply": a * b, "dot": 4 * a * b, "lerp": a + (a + b) * t}
    return -most.get(op, a), most.get(op, a)
