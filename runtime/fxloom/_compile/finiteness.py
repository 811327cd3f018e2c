"""Builds the test for NaN and infinity in a pixel, and leaves it out where the pixel is provably finite.

The proof is the range analysis of `_ir/ranges.py`, with one more convention: a value that may be NaN is
unbounded at both ends. `min` and `max` are taken to give their other operand for a NaN, as GPUs do.
"""

from fxloom._ir.color import is_encoded
from fxloom._ir.expr import WIDTH, Expr, on_cpu
from fxloom._ir.fold import gather, lanes
from fxloom._ir.interval_arithmetic import FLOATS, Interval
from fxloom._ir.math import is_finite
from fxloom._ir.opcodes import Op
from fxloom._ir.ranges import RangeAnalysis, Scope, Visit
from fxloom._ir.typed import dot, lift

_FINITE = Interval(-3.4028235e38, 3.4028235e38)
_PICKS_AN_OPERAND = frozenset({Op.MIN, Op.MAX, Op.INTERPOLATE, Op.CALL, Op.VARIABLE})
_ARITHMETIC = frozenset({Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.LERP, Op.DOT, Op.POW, Op.ABS, Op.NEGATE})
"""With finite operands, these are finite whenever their bounds are."""


def finiteness(pixel: Expr) -> Expr:
    """Returns a cheap test that fails for NaN and infinity. It may also fail for nearly infinite values."""
    analysis = _FiniteAnalysis(FLOATS)
    if all(_is_finite(analysis.interval(pixel, lane)) for lane in range(WIDTH[pixel.type])):
        return lift(True)
    # Testing the values before the sRGB curve means that the test need not wait for the curve.
    early = [(source._args[0] if is_encoded(source) else source, index) for source, index in lanes(pixel)]
    return is_finite(dot(gather("vec4", [lanes(source)[index] for source, index in early]), 1))


class _FiniteAnalysis(RangeAnalysis[float]):
    def visit(self, expr: Expr, lane: int, scope: Scope) -> Visit[float]:
        op, args = expr._op, expr._args
        if on_cpu(expr):  # The host's `min` and `max` pass a NaN on.
            return FLOATS.unbounded
        if op is Op.FETCH or (op is Op.SAMPLE and expr._sampling.filter == "nearest"):
            return _FINITE if args[0]._op is Op.PICTURE else FLOATS.unbounded  # Loading a file makes it so.
        if op is Op.MIN and args[0]._op is Op.MAX and args[1]._op is args[0]._args[1]._op is Op.CONSTANT:
            # Most walks end here, at the first clamp.
            return FLOATS.hull(*(yield args[0]._args[1], lane, scope), *(yield args[1], lane, scope))
        if op is Op.SELECT:  # The condition is not used, because a comparison with NaN is always false.
            return FLOATS.select(FLOATS.unit, (yield args[1], lane, scope), (yield args[2], lane, scope))
        if op in _PICKS_AN_OPERAND:
            return (yield from super().visit(expr, lane, scope))
        if op not in _ARITHMETIC:
            return FLOATS.unbounded
        for arg in args:
            for at in range(WIDTH[arg.type]) if op is Op.DOT else [lane]:
                if not _is_finite((yield arg, at, scope)):
                    return FLOATS.unbounded
        if op is Op.POW and (yield args[1], lane, scope).low <= 0:  # On a GPU, 0 to the power 0 is undefined.
            return FLOATS.unbounded
        if op is Op.LERP:  # A GPU may compute b - a on the way, and that can overflow.
            difference = FLOATS.rules[Op.SUBTRACT]((yield args[1], lane, scope), (yield args[0], lane, scope))
            if not _is_finite(difference):
                return FLOATS.unbounded
        found = yield from super().visit(expr, lane, scope)
        return found if _is_finite(found) else FLOATS.unbounded


def _is_finite(bounds: Interval[float]) -> bool:
    return _FINITE.low <= bounds.low and bounds.high <= _FINITE.high
