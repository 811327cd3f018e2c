"""The functions of the language. They work on each component, unless they are geometry."""

from collections.abc import Callable
from functools import reduce

from fxloom._ir.expr import WIDTH, Expr, Value
from fxloom._ir.fold import build
from fxloom._ir.opcodes import Op
from fxloom._ir.typed import apply, components, convert, dot, lift, rgba, select, vector, wider


def floor(x: Value) -> Expr:
    return apply(Op.FLOOR, x)


def ceil(x: Value) -> Expr:
    return -floor(-lift(x))


def truncate(x: Value) -> Expr:
    """A float as an int, towards zero. It is quicker than `convert`, and undefined beyond ±2³¹."""
    return build(Op.CAST, "int", (convert(x, "float"),))


def fract(x: Value) -> Expr:
    return apply(Op.FRACT, x)


def mod(x: Value, period: Value) -> Expr:
    """The remainder, with the sign of `period`."""
    return x - period * floor(lift(x) / period)


def sign(x: Value) -> Expr:
    return apply(Op.SIGN, x)


def sqrt(x: Value) -> Expr:
    return apply(Op.SQRT, x)


def exp(x: Value) -> Expr:
    return apply(Op.EXP, x)


def log(x: Value) -> Expr:
    return apply(Op.LOG, x)


def power(x: Value, exponent: Value) -> Expr:
    """Undefined for a negative `x`, and for 0 to a power that is not positive."""
    return apply(Op.POW, x, exponent)


def sin(radians: Value) -> Expr:
    return apply(Op.SIN, radians)


def cos(radians: Value) -> Expr:
    return apply(Op.COS, radians)


def atan2(y: Value, x: Value) -> Expr:
    """In radians. Undefined where both are 0."""
    return apply(Op.ATAN2, y, x)


def minimum(*values: Value) -> Expr:
    return lift(reduce(lambda a, b: apply(Op.MIN, a, b), values))


def maximum(*values: Value) -> Expr:
    return lift(reduce(lambda a, b: apply(Op.MAX, a, b), values))


def clamp(x: Value, low: Value = 0, high: Value = 1) -> Expr:
    return minimum(maximum(x, low), high)


def step(edge: Value, x: Value) -> Expr:
    """1 from `edge` on, 0 below it."""
    return apply(Op.STEP, edge, x)


def smoothstep(low: Value, high: Value, x: Value) -> Expr:
    """A smooth rise from 0 at `low` to 1 at `high`. The edges may be reversed or equal."""
    t = clamp((lift(x) - low) * (1 / nonzero(lift(high) - low)))
    return t * t * (3 - 2 * t)


def nonzero(x: Value) -> Expr:
    """A safe divisor: `x`, or a tiny positive number where it is zero."""
    return each(lambda part: select(abs(part) < 1e-20, 1e-20, part), x)


def split(value: Value) -> list[Expr]:
    """The components of a value, as floats."""
    expr = lift(value)
    return [components(expr, [index]) for index in range(WIDTH.get(expr.type, 1))]


def each(function: Callable[..., Expr], *values: Value) -> Expr:
    """Apply a function of floats to each component. A colour keeps its alpha, as in arithmetic."""
    args = [lift(value) for value in values]
    type = reduce(wider, (arg.type for arg in args), lift(0).type)
    if type == "color":
        first = next(arg for arg in args if arg.type == "color")
        return rgba(each(function, *(convert(arg, "vec3") for arg in args)), first.a)
    return vector(*map(function, *(split(convert(arg, type)) for arg in args)))


def equal(a: Value, b: Value) -> Expr:
    """Whether every component is the same."""
    type = wider(lift(a).type, lift(b).type)
    if WIDTH.get(type) == 1:
        return apply(Op.EQUAL, a, b)
    return reduce(Expr.__and__, map(equal, split(convert(a, type)), split(convert(b, type))))


def is_finite(value: Value) -> Expr:
    """Whether no component is NaN or infinite."""
    return reduce(Expr.__and__, (apply(Op.FINITE, part) for part in split(value)))


def length(v: Value) -> Expr:
    return sqrt(dot(v, v))


def normalize(v: Value) -> Expr:
    """The same direction at length 1. Zero stays zero."""
    return v / sqrt(maximum(dot(v, v), 1e-30))


def cross(a: Value, b: Value) -> Expr:
    u, v = convert(a, "vec3"), convert(b, "vec3")
    return u.yzx * v.zxy - u.zxy * v.yzx


def ddx(value: Value) -> Expr:
    """The change from this pixel to the one on its right."""
    numbers = vector(value)
    return build(Op.DDX, numbers.type, (numbers,))


def ddy(value: Value) -> Expr:
    """The change from this pixel to the one below."""
    numbers = vector(value)
    return build(Op.DDY, numbers.type, (numbers,))
