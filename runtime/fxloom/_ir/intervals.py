"""Proving that a condition holds everywhere, by interval arithmetic on a traced expression.

Only the components that the condition depends on are visited, so asking about a colour's alpha does not walk
its shading. Whatever is not understood can have any value, and then the proof fails, which is always safe.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from fxloom._ir.expr import WIDTH, Expr
from fxloom._ir.fold import lanes
from fxloom._ir.opcodes import Op
from fxloom._ir.uniform import plain_color


class Interval(NamedTuple):
    """Of a condition, (1, 1) is true, (0, 0) false and (0, 1) either."""

    low: float
    high: float


Known = Callable[[Expr], Sequence[float] | None]
"""For an input, its components. For a picture, its one alpha. None where that cannot be counted on."""

_ANY, _UNIT = Interval(-math.inf, math.inf), Interval(0, 1)
_SAME_AS_FIRST_ARGUMENT = (
    Op.WRAPS,
    Op.NORMAL,
    Op.INTERPOLATE,
    Op.MINIFIABLE,
    Op.PICTURE_READ,
    Op.UNFILTERED,
    Op.PER_PIXEL,
)
_MAX_DEPTH = 120
_MAX_VISITS = 4000


class _Scope:
    """What each variable is bound to, with the scope in which to read that."""

    def __init__(self, values: Mapping[str, tuple[Expr, "_Scope"]]) -> None:
        self.values = values
        self.intervals: dict[tuple[Expr, int], Interval] = {}
        self._inner: dict[Expr, _Scope] = {}

    def inside(self, binder: Expr, names: Sequence[str], values: Sequence[Expr]) -> "_Scope":
        if binder not in self._inner:
            bound = {name: (value, self) for name, value in zip(names, values, strict=True)}
            self._inner[binder] = _Scope({**self.values, **bound})
        return self._inner[binder]


def holds(condition: Expr, known: Known) -> bool:
    """Whether a condition is certainly true, at every place and time."""
    return _Analysis(known).interval(condition, 0, _Scope({}), 0).low >= 1


class _Analysis:
    def __init__(self, known: Known) -> None:
        self._known, self._visits = known, 0

    def interval(self, expr: Expr, lane: int, scope: _Scope, depth: int) -> Interval:
        expr, lane = lanes(expr)[lane % WIDTH[expr.type]]
        if expr._op is Op.CONSTANT:
            return Interval(expr._numbers[lane], expr._numbers[lane])
        if (expr, lane) not in scope.intervals:
            self._visits += 1
            in_budget = depth < _MAX_DEPTH and self._visits < _MAX_VISITS
            found = self._visit(expr, lane, scope, depth + 1) if in_budget else _ANY
            widest = {"bool": _UNIT, "uint": Interval(0, 2**32 - 1)}.get(expr.type, _ANY)
            fits = widest.low <= found.low <= found.high <= widest.high
            scope.intervals[expr, lane] = found if fits else widest
        return scope.intervals[expr, lane]

    def _visit(self, expr: Expr, lane: int, scope: _Scope, depth: int) -> Interval:
        args = expr._args

        def of(part: Expr, where: _Scope = scope) -> Interval:
            return self.interval(part, lane, where, depth)

        match expr._op:
            case Op.INPUT if (numbers := self._known(expr)) is not None:
                return Interval(numbers[lane], numbers[lane])
            case Op.VARIABLE if expr._name in scope.values:
                value, outer = scope.values[expr._name]
                return _as_variable(of(value, outer), value, expr) if value.type in WIDTH else _ANY
            case Op.BIND:
                return of(args[0], scope.inside(expr, expr._names, args[1:]))
            case Op.CALL:
                names = [parameter._name for parameter in expr._function.parameters]
                return of(expr._function.body, scope.inside(expr, names, args))
            case op if op in _SAME_AS_FIRST_ARGUMENT:
                return of(args[0])
            case Op.FETCH | Op.SAMPLE if args[0]._op is Op.PICTURE:
                alpha = self._known(args[0]) if lane == 3 else None
                return Interval(alpha[0], alpha[0]) if alpha else _ANY
            case Op.FETCH | Op.SAMPLE if (color := plain_color(args[0])) is not None:
                return of(color)
            case Op.SELECT:
                yes, no = of(args[1]), of(args[2])
                test = _UNIT if yes == no else of(args[0])
                return yes if test.low else _hull(*yes, *no) if test.high else no
            case Op.LERP:
                start, end = of(args[0]), of(args[1])
                return (
                    start
                    if start.low == start.high == end.low == end.high
                    else _lerp(start, end, of(args[2]))
                )
            case Op.DOT:
                factors = (
                    [self.interval(arg, at, scope, depth) for arg in args]
                    for at in range(WIDTH[args[0].type])
                )
                return reduce(_RULES["add"], (_product(*pair) for pair in factors))
            case Op.CAST:
                return _cast(of(args[0]), expr.type)
            case Op.FRACT | Op.STEP:
                return _UNIT
            case Op.SIN | Op.COS | Op.SIGN:
                return Interval(-1, 1)
            case Op.SQRT | Op.EXP | Op.POW:
                return Interval(0, math.inf)
            case Op.SHIFT_RIGHT if expr.type == "uint" and (shift := of(args[1]).low) >= 0:
                return Interval(0, 2 ** (32 - min(shift, 32)) - 1)
            case Op.BIT_AND if expr.type == "uint":
                return Interval(0, of(args[1]).high)
            case op if op in _RULES:
                return _RULES[op](*map(of, args))
        return _ANY


def _hull(*numbers: float) -> Interval:
    return _ANY if any(map(math.isnan, numbers)) else Interval(min(numbers), max(numbers))


def _product(a: Interval, b: Interval) -> Interval:
    return _hull(*(x * y if x and y else 0 for x in a for y in b))


def _quotient(a: Interval, b: Interval) -> Interval:
    return _product(a, _hull(1 / b.low, 1 / b.high)) if b.low > 0 or b.high < 0 else _ANY


def _lerp(start: Interval, end: Interval, share: Interval) -> Interval:
    return _hull(*(a + (b - a) * t for a in start for b in end for t in share))


def _cast(value: Interval, type: str) -> Interval:
    if type == "bool":
        return Interval(value.low > 0 or value.high < 0, value != (0, 0))
    if type == "float":
        return value
    return Interval(*map(math.trunc, value)) if max(map(abs, value)) < 2**31 else _ANY


def _as_variable(found: Interval, value: Expr, variable: Expr) -> Interval:
    """A bound value is converted to its variable's type, and so rounded if that is an integer."""
    if (value.type, variable.type) == ("float", "int"):
        return Interval(_floor(found.low + 0.5), _floor(found.high + 0.5))
    return found if value.type == variable.type or (value.type, variable.type) == ("int", "float") else _ANY


def _floor(x: float) -> float:
    return math.floor(x) if math.isfinite(x) else x


_RULES: dict[str, Callable[..., Interval]] = {
    Op.ADD: lambda a, b: Interval(a.low + b.low, a.high + b.high),
    Op.SUBTRACT: lambda a, b: Interval(a.low - b.high, a.high - b.low),
    Op.MULTIPLY: _product,
    Op.DIVIDE: _quotient,
    Op.NEGATE: lambda a: Interval(-a.high, -a.low),
    Op.ABS: lambda a: Interval(max(a.low, -a.high, 0), max(-a.low, a.high)),
    Op.FLOOR: lambda a: Interval(*map(_floor, a)),
    Op.MIN: lambda a, b: Interval(*map(min, a, b)),
    Op.MAX: lambda a, b: Interval(*map(max, a, b)),
    Op.AND: lambda a, b: Interval(*map(min, a, b)),
    Op.OR: lambda a, b: Interval(*map(max, a, b)),
    Op.NOT: lambda a: Interval(1 - a.high, 1 - a.low),
    Op.LESS: lambda a, b: Interval(a.high < b.low, a.low < b.high),
    Op.AT_MOST: lambda a, b: Interval(a.high <= b.low, a.low <= b.high),
}
