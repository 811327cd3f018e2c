"""The colour operations that the compiler itself needs: the sRGB curve, and blending weighted by alpha."""

from functools import partial, reduce

from fxloom._ir.expr import WIDTH, Expr, Value
from fxloom._ir.math import each, nonzero, power
from fxloom._ir.opcodes import Op
from fxloom._ir.scope import shared_curve
from fxloom._ir.typed import apply, convert, lift, rgba, select, vector, wider

# Weighting by alpha + ε changes nothing that can be seen, needs no test for zero, and keeps the colour under
# transparent pixels.
_EPSILON = 2.0**-30
_ENCODE = "srgb_encode"


@shared_curve
def _srgb_encode(linear: Expr) -> Expr:
    """IEC 61966-2-1. The straight piece carries on below zero, so the curve can be undone everywhere."""
    curved = 1.055 * power(linear, 1 / 2.4) - 0.055
    return each(lambda x, high: select(x > 0.0031308, high, x * 12.92), linear, curved)


@partial(shared_curve, inverse=_ENCODE)
def _srgb_decode(encoded: Expr) -> Expr:
    curved = power(encoded * (1 / 1.055) + 0.055 / 1.055, 2.4)
    return each(lambda x, high: select(x > 0.04045, high, x * (1 / 12.92)), encoded, curved)


def to_srgb(linear: Value) -> Expr:
    """Linear light as sRGB-encoded numbers. A colour gives a vec3."""
    expr = lift(linear)
    return _srgb_encode(expr.rgb if expr.type == "color" else expr)


def is_encoded(value: Expr) -> bool:
    """Whether a value comes straight from `to_srgb`."""
    return value._op is Op.CALL and value._function.name == _ENCODE


def from_srgb(encoded: Value) -> Expr:
    """sRGB-encoded numbers as linear light."""
    return _srgb_decode(lift(encoded))


def premultiply(color: Value) -> Expr:
    """A colour as a vec4 that can be filtered and summed."""
    straight = convert(color, "color")
    return vector(straight.rgb * (straight.a + _EPSILON), straight.a)


def unpremultiply(value: Expr) -> Expr:
    """The colour that `premultiply` made a vec4 of."""
    return rgba(value.rgb / nonzero(value.a + _EPSILON), value.a)


def mix(a: Value, b: Value, t: Value) -> Expr:
    """`a` at 0 and `b` at 1. Colours are weighted by their alpha, so a sprite gets no dark fringe."""
    start, end, amount = lift(a), lift(b), lift(t)
    if "color" not in (start.type, end.type, amount.type):
        return apply(Op.LERP, start, end, amount)
    reduce(wider, (start.type, end.type, amount.type))
    start, end = convert(start, "color"), convert(end, "color")
    if WIDTH[amount.type] > 1:
        amount = amount.rgb
    mean = amount if WIDTH[amount.type] == 1 else (amount.r + amount.g + amount.b) / 3
    alpha = apply(Op.LERP, start.a, end.a, mean)
    if start.a is not end.a:
        weight = amount * (end.a + _EPSILON)
        amount = weight / nonzero(weight + (1 - amount) * (start.a + _EPSILON))
    return rgba(apply(Op.LERP, start.rgb, end.rgb, amount), alpha)
