"""Screen-space derivatives: how a value changes from one pixel to the next."""

from collections.abc import Callable

from fxloom import node as fx
from fxloom.node import Expr, Number, node, port
from fxloom_nodes.common.defaults import STAR

_NO_PIXEL = (
    "this compares neighbouring pixels, and a vertex or a particle has none: "
    "it cannot feed an `offset`, a mesh, `per_vertex` or a value that each particle has one of"
)


def needing_pixels(result: Expr) -> Expr:
    """Return a result of derivatives, which is an error wherever it is not computed for a pixel."""
    return fx.select(fx.variable("at_vertex", "bool", False), fx.refusal(result.type, _NO_PIXEL), result)


def _derivative(measure: Callable[[Expr], Expr], value: Expr) -> Expr:
    if value.type == "color":
        return fx.rgba(_derivative(measure, value.rgb), value.a)
    return needing_pixels(measure(value))


@node("Maths", synonyms=("dfdx", "derivative x", "partial derivative"))
def ddx(value: Number = port(STAR)) -> Number:
    """How much a value rises from this pixel to the one on its right. A colour keeps its alpha.

    As in a shader, these are the pixels being drawn, after any warp and at any scale, and a GPU compares them
    in blocks of 2 by 2. For a flat field's rise per canvas pixel, use `slope`.
    """
    return _derivative(fx.ddx, value)


@node("Maths", synonyms=("dfdy", "derivative y", "partial derivative"))
def ddy(value: Number = port(STAR)) -> Number:
    """How much a value rises from this pixel to the one below it, in every export too. See `ddx`."""
    return _derivative(fx.ddy, value)


@node("Maths", synonyms=("ddxy", "filter width", "derivative", "antialias edge", "pixel footprint"))
def fwidth(value: Number = port(STAR)) -> Number:
    """How much a value changes across this pixel: |`ddx`| + |`ddy`|. It is the width to smooth an edge by."""
    return _derivative(lambda each: abs(fx.ddx(each)) + abs(fx.ddy(each)), value)
