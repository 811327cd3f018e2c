"""What nodes do on a tiling canvas. On any other, each function here leaves its field as it is.

The plane is covered with copies of the canvas. A pattern is stretched until whole cells fit one copy. An
object is drawn in every copy that can reach this pixel. What can do neither is faded into its next copy.
"""

from collections.abc import Callable

from fxloom.node import (
    Expr,
    Value,
    bind,
    canvas,
    ceil,
    clamp,
    convert,
    floor,
    fract,
    loop,
    maximum,
    pixel,
    premultiply,
    select,
    sign,
    smoothstep,
    tiling,
    unpremultiply,
    uv,
    vector,
    wrapping_of,
)
from fxloom_nodes.common.plane import aspect, from_plane

_FADE = 0.1
"""How far to each side of their border two copies are mixed, as a share of the canvas."""
_MOST_COPIES = 16
"""Along each axis."""


def folded(place: Expr) -> Expr:
    """A uv, moved onto the canvas."""
    return select(tiling(), fract(place), place)


def untiled(source: Expr) -> Expr:
    """A field that is used as a sprite. Unless it is a texture, it has edges, and they do not wrap."""
    return bind(source, tiling=False) if wrapping_of(source).kind == "clamp" else source


def cell_count(size: Value, group: Value = 1) -> Expr:
    """How many cells of about `size` canvas pixels fit the canvas each way, in whole groups."""
    return maximum(floor(canvas() / (convert(size, "vec2") * group) + 0.5), 1) * group


def in_cells(size: Value, group: Value = 1) -> Expr:
    """This place in cells of `size` canvas pixels, which are stretched until whole groups of them fit."""
    return select(tiling(), pixel() * (cell_count(size, group) / canvas()), pixel() / size)


def nearest(way: Expr) -> Expr:
    """A step between two 2D positions, taken from the nearest copy of the first."""
    return select(tiling(), way - aspect() * floor(way / aspect() + 0.5), way)


def tapered(way: Expr) -> Expr:
    """As `nearest`, but passing through zero half way between two copies, where that one jumps."""
    short = nearest(way)
    to_next = smoothstep(0.5 - _FADE, 0.5 + _FADE, abs(short) / aspect())
    return select(tiling(), short - sign(short) * aspect() * to_next, way)


def over_copies(field: Expr, center: Expr, reach: Value, start: Value, add: Callable[..., Expr]) -> Expr:
    """Fold `add(total, copy)` over the copies of a field whose `center` is within `reach` canvas heights.

    They come row by row from the top left, so they overlap alike on both sides of an edge.
    """
    counts = clamp(ceil(2 * abs(convert(reach, "vec2")) / aspect()), 1, _MOST_COPIES)
    return _looped(center, counts, start, lambda total, place: add(total, bind(field, uv=place)))


def overlaid(field: Expr, center: Expr, reach: Value) -> Expr:
    """All the copies of a sprite. Colours are laid over one another, and of masks the larger value wins."""
    if field.type == "color":
        laid = over_copies(field, center, reach, (0, 0, 0, 0), _over)
        return select(tiling(), unpremultiply(laid), field)
    most = over_copies(field, center, reach, -1e30, _larger)
    return select(tiling(), convert(most, field.type), field)


def _over(total: Expr, copy: Expr) -> Expr:
    return premultiply(copy) + total * (1 - clamp(copy.a))


def _larger(total: Expr, copy: Expr) -> Expr:
    return maximum(total, vector(copy))


def seamless(field: Expr, center: Expr, fades: Value = True) -> Expr:
    """The canvas-sized part of a field around `center`, repeated. If it `fades`, no border shows."""
    fading = convert(fades, "bool") & (field.type not in ("bool", "int"))

    def add(total: Expr, place: Expr) -> Expr:
        shares = smoothstep(0.5 + _FADE, 0.5 - _FADE, abs(place - from_plane(center)))
        copy = bind(field, uv=place)
        value = premultiply(copy) if field.type == "color" else vector(copy)
        return total + value * select(fading, shares.x * shares.y, 1)

    total = _looped(center, select(fading, (2, 2), (1, 1)), 0, add)
    return select(
        tiling(), unpremultiply(total) if field.type == "color" else convert(total, field.type), field
    )


def _looped(center: Expr, counts: Expr, start: Value, add: Callable[[Expr, Expr], Expr]) -> Expr:
    """`add` gets the total so far, and this place as each of the nearest copies sees it."""
    first = floor(uv() - from_plane(center) + 1 - counts * 0.5)

    def next_copy(index: Expr, total: Expr) -> list[Expr]:
        row = floor((index + 0.5) / counts.x)
        return [add(total, uv() - first - vector(index - row * counts.x, row))]

    return loop(counts.x * counts.y, [start], next_copy)[0]
