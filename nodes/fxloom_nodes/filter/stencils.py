"""Finite differences, for simulations of waves and heat, and for relief."""

from fxloom.node import Expr, Float, Number, Vec2, bind, canvas, maximum, node, port, texel, uv, vector
from fxloom_nodes.common.defaults import STAR
from fxloom_nodes.common.neighbors import NEIGHBORS_4, NEIGHBORS_8


@node("Filter", synonyms=("diffusion", "neighbors", "wave equation", "heat", "stencil"))
def laplacian(value: Number = port(STAR)) -> Number:
    """The Laplacian: how far a pixel's value is below that of its eight neighbours.

    Add up to 0.3 of it in each step, and a value diffuses. The pixels are those of the texture being drawn,
    which in a `delay`'s loop is the delay's own. `value` is evaluated nine times, so wire it straight from a
    delay or a buffer. A colour keeps its alpha.
    """

    def differences(offsets: tuple[tuple[int, int], ...]) -> Expr:
        """Subtract before summing, which keeps the precision of small ripples on a large value."""
        a, b, c, d = (-value + bind(value, uv=uv() + texel() * offset) for offset in offsets)
        return (a + b) + (c + d)

    # These weights make the error the same in all directions, so ripples stay round.
    return (differences(NEIGHBORS_4) * 4 + differences(NEIGHBORS_8[len(NEIGHBORS_4) :])) * (1 / 6)


@node("Filter", synonyms=("derivative", "gradient of", "uphill", "neighbors", "refraction"))
def slope(value: Float = port(STAR), distance: Float = port(1, 0.5, 16)) -> Vec2:
    """The gradient of a value: the direction in which it rises, with y up, and its rise per canvas pixel.

    It is measured between points `distance` canvas pixels to either side.
    """
    radius = maximum(abs(distance), 0.01)

    def difference(axis: tuple[int, int]) -> Expr:
        offset = radius / canvas() * axis
        return bind(value, uv=uv() + offset) - bind(value, uv=uv() - offset)

    return vector(difference((1, 0)), difference((0, -1))) / (2 * radius)
