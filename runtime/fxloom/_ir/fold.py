"""Building an expression from well-typed parts, folded to its simplest form."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from fxloom._ir.expr import VECTOR, WIDTH, Expr, Rate, Type, make, on_cpu
from fxloom._ir.ops import OPS, python_function

Lane = tuple[Expr, int]
"""One component of an expression."""

FRAGMENT = make("fragment", "vec2")
"""The centre of the pixel being shaded, in the target's pixels from its top left."""
CANVAS, RESOLUTION = "canvas", "resolution"
"""The host's inputs that are sizes, in whole pixels."""
PADDING = "padding"
"""The host's input for the canvas's padding along x and y, in whole pixels."""


def constant(type: Type, *numbers: Any) -> Expr:
    """A literal. One number fills every component."""
    if type not in ("bool", "int", "uint"):
        # One NaN and one zero, or interning would tell equal constants apart and confuse unequal ones.
        numbers = tuple(math.nan if x != x else x + 0.0 for x in numbers)
    return make("constant", type, (), numbers * WIDTH[type] if len(numbers) == 1 else numbers)


def lanes(expr: Expr) -> list[Lane]:
    """Where each component comes from, seen through swizzles and constructors."""
    if expr._op == "construct":
        return [lane for part in expr._args for lane in lanes(part)]
    if expr._op == "swizzle":
        return [(expr._args[0], index) for index in expr._data]
    return [(expr, index) for index in range(WIDTH[expr.type])]


def gather(type: Type, picks: Sequence[Lane]) -> Expr:
    """A float, vector or colour made of these components, in its one canonical form."""
    if len(picks) == 1 and type == "float" and picks[0][0]._op != "constant":  # Most calls are for `a.x`.
        whole, index = picks[0]
        return whole if whole.type == type else make("swizzle", type, (whole,), (index,))
    parts: list[Expr] = []
    for source, run in groupby(picks, lambda lane: None if lane[0]._op == "constant" else lane[0]):
        group = list(run)
        indices = tuple(index for _, index in group)
        if source is None:
            numbers = [origin._data[index] for origin, index in group]
            parts.append(constant(type if len(group) == len(picks) else VECTOR[len(group)], *numbers))
        elif source.type == "float":
            parts += [source] * len(group)
        elif indices == tuple(range(WIDTH[source.type])):
            parts.append(source)
        else:
            parts.append(make("swizzle", VECTOR[len(group)], (source,), indices))
    return parts[0] if parts[0].type == type and len(parts) == 1 else make("construct", type, tuple(parts))


def build(op: str, type: Type, args: tuple[Expr, ...] = (), data: Any = None) -> Expr:
    """Like `make`, but whatever can be worked out now is."""
    if op == "construct":
        return gather(type, [lane for part in args for lane in lanes(part)])
    if op == "swizzle":
        source = lanes(args[0])
        return gather(type, [source[index] for index in data])
    if not args or (args[0]._op == "constant" and all(arg._op == "constant" for arg in args)):
        if op in OPS or op == "cast":
            columns = (arg._data * WIDTH[type] if len(arg._data) == 1 else arg._data for arg in args)
            return constant(type, *map(python_function(op, type), *columns))
        if op == "dot":
            return constant(type, sum(a * b for a, b in zip(args[0]._data, args[1]._data, strict=True)))
    simpler = _simplify(op, type, args, data)
    if simpler is None:
        return make(op, type, args, data)
    return simpler if simpler.type == type else gather(type, lanes(simpler) * WIDTH[type])


def rebuild(expr: Expr, args: Sequence[Expr]) -> Expr:
    """The same operation on other arguments."""
    parts = tuple(args)  # Expressions are equal only to themselves.
    return expr if parts == expr._args else build(expr._op, expr.type, parts, expr._data)


def is_constant(expr: Expr, number: float) -> bool:
    return expr._op == "constant" and expr._data.count(number) == len(expr._data)


def _is_zero(lane: Lane) -> bool:
    source, index = lane
    return source._op == "constant" and source._data[index] == 0


def _is_short_chain(exponent: float) -> bool:
    """Whether a power is quicker, and no less exact, as a few products."""
    return 2 <= exponent <= 128 and exponent % 1 == 0


def _is_size(expr: Expr) -> bool:
    return expr._op == "input" and expr._data in (CANVAS, RESOLUTION)


def is_whole(expr: Expr, patience: int = 3) -> bool:
    """Whether a value is plainly a whole number."""
    if expr._op == "constant":
        return all(number % 1 == 0 for number in expr._data)
    if expr._op in ("add", "subtract", "multiply", "negate", "swizzle", "min", "max") and patience:
        return all(is_whole(arg, patience - 1) for arg in expr._args)
    return expr._op == "floor" or _is_size(expr) or (expr._op == "input" and expr._data == PADDING)


def is_on_grid(position: Expr) -> bool:
    """Whether a position is plainly a whole number of pixels from the one being shaded."""
    return position._op == "add" and position._args[0] is FRAGMENT and is_whole(position._args[1])


def _pixels_away(place: Expr, size: Expr) -> Expr | None:
    """The constant k, if a place is (FRAGMENT + k) / size as `uv() + texel() * k` spells it."""
    if place._op == "divide" and place._args == (FRAGMENT, size):
        return constant("vec2", 0)
    if place._op != "add" or place._args[0]._op != "divide" or place._args[0]._args != (FRAGMENT, size):
        return None
    texel, move = build("divide", "vec2", (constant("vec2", 1), size)), place._args[1]
    if move is texel:
        return constant("vec2", 1)
    found = move._op == "multiply" and move._args[0] is texel and move._args[1]._op == "constant"
    return move._args[1] if found else None


def _simplify(op: str, type: Type, args: tuple[Expr, ...], data: Any) -> Expr | None:
    match op, args:
        case "add" | "or", (a, b) if is_constant(a, 0):
            return b
        case "add" | "subtract" | "or", (a, b) if is_constant(b, 0):
            return a
        case "multiply" | "and", (a, b) if is_constant(a, 1):
            return b
        case "multiply" | "divide" | "and" | "pow", (a, b) if is_constant(b, 1):
            return a
        case "multiply" | "and", (a, b) if is_constant(a, 0) or is_constant(b, 0):
            return constant(type, False if type == "bool" else 0)
        case "divide", (a, b) if any(map(_is_zero, lanes(b))):
            # To a driver, dividing by a literal 0 is undefined: Mesa gives whatever was in memory.
            one, huge = (constant("float", 1), 0), (constant("float", math.inf), 0)
            factor = gather(b.type, [huge if _is_zero(lane) else one for lane in lanes(b)])
            divisor = gather(b.type, [one if _is_zero(lane) else lane for lane in lanes(b)])
            return build("divide", type, (build("multiply", type, (a, factor)), divisor))
        case "multiply", (a, b) if type == "vec2" and (offset := _pixels_away(a, b)) is not None:
            # uv × size is the very pixel again. Reads of whole pixels are recognised by this.
            return build("add", type, (FRAGMENT, offset))
        case "max", (a, b) if _is_size(a) and is_constant(b, 1):
            return a
        case "fract", (a,) if a is FRAGMENT:
            return constant(type, 0.5)
        case "floor", (a,) if is_whole(a):
            return a
        case "floor", (a,) if a._op == "add" and is_constant(a._args[1], 0.5) and is_whole(a._args[0]):
            return a._args[0]
        case "pow", (a, b) if b._op == "constant" and len(set(b._data)) == 1 and _is_short_chain(b._data[0]):
            half = build("pow", type, (a, constant("float", b._data[0] // 2)))
            square = build("multiply", type, (half, half))
            return build("multiply", type, (square, a)) if b._data[0] % 2 else square
        case "lerp", (a, b, t) if a is b or is_constant(t, 0):
            return a
        case "lerp", (a, b, t) if is_constant(t, 1):
            return b
        case "select", (condition, a, b) if a is b or condition._op == "constant":
            return b if is_constant(condition, 0) else a
        case "cast", (a,) if a.type == type:
            return a
        case "interpolate", (a,) if on_cpu(a) or a._rate == Rate.PIXEL:
            return a
        case "ddx" | "ddy", (a,) if on_cpu(a):
            return constant(type, 0)
        case "call", (a,) if a._op == "call" and a._data.undoes(data):
            return a._args[0]
        case "call", (a,) if data.by_channel and a._op in ("construct", "swizzle"):
            # Each channel has the curve to itself, and a driver drops the work of those that are not used.
            whole = make(op, type, args, data)
            undone = (
                lanes(source._args[0])[at]
                if source._op == "call" and source._data.undoes(data)
                else (whole, index)
                for index, (source, at) in enumerate(lanes(a))
            )
            return gather(type, list(undone))
        case "dot", (a, b) if a._op == "constant" and sorted(a._data) == [0] * (len(a._data) - 1) + [1]:
            return gather(type, [lanes(b)[a._data.index(1)]])
    return None
