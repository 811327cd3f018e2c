"""How much of a field one pixel covers, which is what antialiasing needs to know.

Derivatives would say, but they jump at every seam of a tiling and would draw a line there. So a node that
moves a field works out the new size of a pixel, and hands it upstream as `texel()`.
"""

from collections.abc import Callable

from fxloom.node import (
    Expr,
    Value,
    bind,
    clamp,
    convert,
    coverage,
    ddx,
    ddy,
    depends_on,
    dot,
    each,
    floor,
    margin,
    maximum,
    pixel_art,
    rgba,
    select,
    sqrt,
    texel,
    uv,
    variable,
)
from fxloom_nodes.common.plane import aspect


def pixel_width() -> Expr:
    """The width of the pixel being shaded, in canvas heights."""
    sides = texel() * aspect()
    return sqrt(dot(sides, sides) * 0.5)


def read_at(field: Expr, place: Value, pixel_size: Value) -> Expr:
    """A field at another uv, where a pixel has another size in uv."""
    return bind(field, uv=place, target=(1 + 2 * margin()) / clamp(pixel_size, 1e-9, 1e9))


def enlarged(field: Expr) -> Expr:
    """The same field, marked by a variable that nothing binds. If it is a distance, it now rises slowly."""
    return select(variable("enlarged", "bool", True), field, 0)


def is_enlarged(field: Expr) -> bool:
    return depends_on(field, "enlarged")


def stretch(mapping: Callable[[Expr], Expr], seam: bool = False) -> Expr:
    """The size in uv of this pixel once it is mapped. With a `seam`, a jump by the canvas is no move."""
    moves = [mapping(uv() + texel() * axis) - mapping(uv()) for axis in ((1, 0), (0, 1))]
    across, down = (move - floor(move + 0.5) if seam else move for move in moves)
    return sqrt(across * across + down * down)


def change_across(place: Expr) -> Expr:
    """The size of this pixel in a uv that has no seams, such as a triangle's."""
    across, down = ddx(place), ddy(place)
    return sqrt(across * across + down * down)


def band(distance: Expr, low: Value, high: Value, width: Value) -> Expr:
    """How much of a pixel lies between two distances. A thinner band fades, and stays unbroken."""
    return coverage(distance - high, width) - coverage(distance - low, width)


def within(place: Expr, low: Value, high: Value, pixel_size: Expr) -> Expr:
    """How much of a pixel lies in a rectangle. Rounding does not blur a side that falls between pixels."""

    def between(at: Expr, start: Expr, end: Expr, width: Expr) -> Expr:
        share = coverage(start - at, width) + coverage(at - end, width) - 1
        # In pixel art a speck that happens to lie on a pixel's centre must not fill it.
        return select(pixel_art() & (end - start < 0.5 * width), 0, maximum(share, 0))

    shares = each(between, place, low, high, pixel_size * 0.99)
    return shares.x * shares.y


def faded(field: Expr, share: Expr) -> Expr:
    """A colour with less alpha, or data nearer zero. Whole numbers are kept or dropped."""
    if field.type == "color":
        return rgba(field, field.a * share)
    if field.type in ("bool", "int"):
        return select(share >= 0.5, field, convert(0, field.type))
    return field * share
