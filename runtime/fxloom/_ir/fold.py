"""Constant folding and algebraic simplification, applied to each expression as it is built.

There is no separate optimization pass. `build` simplifies one operation whose arguments are already simple,
so an expression is simplified again whenever a rewrite gives it new arguments. Swizzles and constructors are
kept in one canonical form (see `gather`), so that equal vectors are the same object.

The arguments must already have the right types. `typed.py` applies the type rules.
"""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, Final

from fxloom._ir.expr import VECTOR, WIDTH, Expr, Function, Rate, Type, make, on_cpu, remake
from fxloom._ir.opcodes import Op
from fxloom._ir.ops import OPS, python_function

Lane = tuple[Expr, int]
"""One component of an expression."""

FRAGMENT = make(Op.FRAGMENT, "vec2")
"""The centre of the pixel being shaded, in the target's pixels from its top left."""
CANVAS, RESOLUTION = "canvas", "resolution"
"""The host's inputs that are sizes, in whole pixels."""
PADDING = "padding"
"""The host's input for the canvas's padding along x and y, in whole pixels."""

# Looking up a member of an enum is slow, and these are on every path.
_COLUMN: Final = Op.COLUMN
_CONSTANT: Final = Op.CONSTANT
_CONSTRUCT: Final = Op.CONSTRUCT
_SWIZZLE: Final = Op.SWIZZLE
_KEEPS_WHOLE = frozenset({Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.NEGATE, Op.SWIZZLE, Op.MIN, Op.MAX})


def constant(type: Type, *numbers: Any) -> Expr:
    """Returns a literal. A single number fills every component."""
    if type not in ("bool", "int", "uint"):
        # There is one NaN and one zero. Otherwise interning would tell NaNs apart, and confuse 0 with -0.
        numbers = tuple([math.nan if x != x else x + 0.0 for x in numbers])
    return make(_CONSTANT, type, (), numbers * WIDTH[type] if len(numbers) == 1 else numbers)


def lanes(expr: Expr) -> list[Lane]:
    """Returns where each component comes from, looking through swizzles and constructors."""
    if expr._op is _CONSTRUCT:
        return [lane for part in expr._args for lane in lanes(part)]
    if expr._op is _SWIZZLE:
        return [(expr._args[0], index) for index in expr._indices]
    width = WIDTH[expr.type]
    return [(expr, 0)] if width == 1 else [(expr, index) for index in range(width)]


def gather(type: Type, picks: Sequence[Lane]) -> Expr:
    """Returns the canonical form of the float, vector or colour that has these components."""
    if len(picks) == 1 and type == "float":  # Most calls are for `a.x`.
        whole, index = picks[0]
        if whole._op is _CONSTANT:
            return constant(type, whole._numbers[index])
        return whole if whole.type == type else make(_SWIZZLE, type, (whole,), (index,))
    parts: list[Expr] = []
    for source, run in groupby(picks, lambda lane: None if lane[0]._op is _CONSTANT else lane[0]):
        group = list(run)
        indices = tuple([index for _, index in group])
        if source is None:
            numbers = [origin._numbers[index] for origin, index in group]
            parts.append(constant(type if len(group) == len(picks) else VECTOR[len(group)], *numbers))
        elif source.type == "float":
            parts += [source] * len(group)
        elif indices == tuple(range(WIDTH[source.type])):
            parts.append(source)
        else:
            parts.append(make(_SWIZZLE, VECTOR[len(group)], (source,), indices))
    return parts[0] if parts[0].type == type and len(parts) == 1 else make(_CONSTRUCT, type, tuple(parts))


def build(op: Op, type: Type, args: tuple[Expr, ...] = (), data: Any = None) -> Expr:
    """Like `make`, but returns the simplest equal expression."""
    if op is _CONSTRUCT:
        return gather(type, [lane for part in args for lane in lanes(part)])
    if op is _SWIZZLE:
        source = lanes(args[0])
        return gather(type, [source[index] for index in data])
    if op is _COLUMN and args[0]._op is Op.MATRIX:
        column: Expr = args[0]._args[data]
        return column
    if not args or (args[0]._op is _CONSTANT and all(arg._op is _CONSTANT for arg in args)):
        numbers = [arg._numbers for arg in args]
        if op in OPS or op is Op.CAST:
            columns = (each * WIDTH[type] if len(each) == 1 else each for each in numbers)
            return constant(type, *map(python_function(op, type), *columns))
        if op is Op.DOT:
            return constant(type, sum(a * b for a, b in zip(*numbers, strict=True)))
    if rule := _RULES.get(op):
        simpler = rule(type, *args)
    else:
        simpler = _simplify_call(data, args[0]) if op is Op.CALL and len(args) == 1 else None
    if simpler is None:
        return remake(op, type, args, data)
    return simpler if simpler.type == type else gather(type, lanes(simpler) * WIDTH[type])


def rebuild(expr: Expr, args: Sequence[Expr]) -> Expr:
    """Applies the same operation to other arguments, and folds the result."""
    parts = tuple(args)  # Expressions are equal only to themselves.
    return expr if parts == expr._args else build(expr._op, expr.type, parts, expr._data)


def is_constant(expr: Expr, number: float) -> bool:
    return expr._op is _CONSTANT and expr._numbers.count(number) == len(expr._numbers)


def _is_zero(lane: Lane) -> bool:
    source, index = lane
    return source._op is _CONSTANT and source._numbers[index] == 0


def _is_small_power(exponent: float) -> bool:
    """Whether a power is faster, and no less exact, as a few multiplications."""
    return 2 <= exponent <= 128 and exponent % 1 == 0


def _is_size(expr: Expr) -> bool:
    return expr._op is Op.INPUT and expr._name in (CANVAS, RESOLUTION)


def is_whole(expr: Expr, max_depth: int = 3) -> bool:
    """Whether a value is known to be a whole number."""
    if expr._op is _CONSTANT:
        return all(number % 1 == 0 for number in expr._numbers)
    if expr._op in _KEEPS_WHOLE and max_depth:
        return all(is_whole(arg, max_depth - 1) for arg in expr._args)
    return expr._op is Op.FLOOR or _is_size(expr) or (expr._op is Op.INPUT and expr._name == PADDING)


def is_on_grid(position: Expr) -> bool:
    """Whether a position is known to be a whole number of pixels from the one being shaded."""
    return position._op is Op.ADD and position._args[0] is FRAGMENT and is_whole(position._args[1])


def _pixels_away(place: Expr, size: Expr) -> Expr | None:
    """Returns the constant k, if a place is (FRAGMENT + k) / size as from `uv() + texel() * k`."""
    if place._op is Op.DIVIDE and place._args == (FRAGMENT, size):
        return constant("vec2", 0)
    if (
        place._op is not Op.ADD
        or place._args[0]._op is not Op.DIVIDE
        or place._args[0]._args != (FRAGMENT, size)
    ):
        return None
    texel, move = build(Op.DIVIDE, "vec2", (constant("vec2", 1), size)), place._args[1]
    if move is texel:
        return constant("vec2", 1)
    found = move._op is Op.MULTIPLY and move._args[0] is texel and move._args[1]._op is _CONSTANT
    return move._args[1] if found else None


def _simplify_add(type: Type, a: Expr, b: Expr) -> Expr | None:
    return b if is_constant(a, 0) else a if is_constant(b, 0) else None


def _simplify_multiply(type: Type, a: Expr, b: Expr) -> Expr | None:
    if is_constant(a, 1):
        return b
    if is_constant(b, 1):
        return a
    if is_constant(a, 0) or is_constant(b, 0):
        return constant(type, False if type == "bool" else 0)
    if type == "vec2" and (offset := _pixels_away(a, b)) is not None:
        # uv × size is the pixel's position again. This is how reads of whole pixels are recognized.
        return build(Op.ADD, type, (FRAGMENT, offset))
    return None


def _simplify_divide(type: Type, a: Expr, b: Expr) -> Expr | None:
    if is_constant(b, 1):
        return a
    if not any(map(_is_zero, lanes(b))):
        return None
    # To a driver, dividing by a literal 0 is undefined: Mesa gives whatever was in memory.
    one, huge = (constant("float", 1), 0), (constant("float", math.inf), 0)
    factor = gather(b.type, [huge if _is_zero(lane) else one for lane in lanes(b)])
    divisor = gather(b.type, [one if _is_zero(lane) else lane for lane in lanes(b)])
    return build(Op.DIVIDE, type, (build(Op.MULTIPLY, type, (a, factor)), divisor))


def _simplify_floor(type: Type, a: Expr) -> Expr | None:
    if is_whole(a):
        return a
    rounds_whole = a._op is Op.ADD and is_constant(a._args[1], 0.5) and is_whole(a._args[0])
    return a._args[0] if rounds_whole else None


def _simplify_pow(type: Type, a: Expr, b: Expr) -> Expr | None:
    if is_constant(b, 1):
        return a
    if b._op is not _CONSTANT or len(set(b._numbers)) > 1 or not _is_small_power(exponent := b._numbers[0]):
        return None
    half = build(Op.POW, type, (a, constant("float", exponent // 2)))
    square = build(Op.MULTIPLY, type, (half, half))
    return build(Op.MULTIPLY, type, (square, a)) if exponent % 2 else square


def _simplify_lerp(type: Type, a: Expr, b: Expr, t: Expr) -> Expr | None:
    return a if a is b or is_constant(t, 0) else b if is_constant(t, 1) else None


def _simplify_select(type: Type, condition: Expr, a: Expr, b: Expr) -> Expr | None:
    if a is b or condition._op is _CONSTANT:
        return b if is_constant(condition, 0) else a
    return None


def _simplify_derivative(type: Type, a: Expr) -> Expr | None:
    return constant(type, 0) if on_cpu(a) else None


def _simplify_dot(type: Type, a: Expr, b: Expr) -> Expr | None:
    is_axis = a._op is _CONSTANT and sorted(a._numbers) == [0] * (len(a._numbers) - 1) + [1]
    return gather(type, [lanes(b)[a._numbers.index(1)]]) if is_axis else None


def _simplify_call(function: Function, a: Expr) -> Expr | None:
    """Cancels a function against its inverse, as when a colour is decoded from sRGB and encoded again."""

    def is_inverse(expr: Expr) -> bool:
        return expr._op is Op.CALL and expr._function.undoes(function)

    if is_inverse(a):
        return a._args[0]
    if not function.by_channel or a._op not in (_CONSTRUCT, _SWIZZLE):
        return None
    # Each channel cancels separately, and a driver drops the work of those that are not used.
    whole = make(Op.CALL, function.body.type, (a,), function)
    picks = [
        lanes(source._args[0])[at] if is_inverse(source) else (whole, index)
        for index, (source, at) in enumerate(lanes(a))
    ]
    return gather(whole.type, picks)


# Each rule takes the result's type and the arguments. It returns a simpler expression, or None.
_RULES: dict[Op, Callable[..., Expr | None]] = {
    Op.ADD: _simplify_add,
    Op.OR: _simplify_add,
    Op.SUBTRACT: lambda _, a, b: a if is_constant(b, 0) else None,
    Op.MULTIPLY: _simplify_multiply,
    Op.AND: _simplify_multiply,
    Op.DIVIDE: _simplify_divide,
    Op.MAX: lambda _, a, b: a if _is_size(a) and is_constant(b, 1) else None,
    Op.FRACT: lambda type, a: constant(type, 0.5) if a is FRAGMENT else None,
    Op.FLOOR: _simplify_floor,
    Op.POW: _simplify_pow,
    Op.LERP: _simplify_lerp,
    Op.SELECT: _simplify_select,
    Op.CAST: lambda type, a: a if a.type == type else None,
    # Binding a variable may yet remove all that differs by pixel.
    Op.INTERPOLATE: lambda _, a: a if on_cpu(a) or (a._rate == Rate.PIXEL and not a._free) else None,
    Op.DDX: _simplify_derivative,
    Op.DDY: _simplify_derivative,
    Op.DOT: _simplify_dot,
}
