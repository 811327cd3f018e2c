"""Finds the connected parts of a mask, in a number of passes that is known beforehand.

Flooding a label from pixel to pixel takes as many passes as the longest path, which in a spiral is most of
the picture. This follows outlines instead, by pointer jumping (Wyllie, 1979), so any shape takes a number of
passes that is logarithmic in the picture's size:

1. A *side* lies between two pixels. Each side with the mask on just one hand has one successor, and these
   form closed outlines. Every pass makes each side point four times as far along its outline, and keeps the
   earliest pixel, in reading order, that it has passed.
2. Each pixel of the mask points to an earlier one of its island. That is its *predecessor*, which is the
   pixel above, or in the top row the one to the left. If an outline is in the way, it is that outline's
   earliest pixel. From a hole's outline this leads on upwards, and on an outer one it ends, at the *root*.
3. Pointer jumping again takes every pixel to its root, whose outline also gives the island's bounds.

The grid always wraps. A mask that does not is given an empty first row and column. The image of sides has two
rows for each row of pixels: the sides above them, and then the sides to their left.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Bool, Color, Draw, Expr, Float, Int, Number, Vec2, node, port, select, vector
from fxloom_nodes.color.spaces import from_hsv
from fxloom_nodes.common.defaults import STAR
from fxloom_nodes.common.gpu_arrays import current_cell
from fxloom_nodes.common.hashing import hash_at, random_float, random_pair, scramble, seed_key
from fxloom_nodes.common.neighbors import NEIGHBORS_8
from fxloom_nodes.common.plane import aspect, perpendicular, to_plane
from fxloom_nodes.filter.distance import mask_of

_MAX_SIDE = 4096
_RADIX = 4
"""How many pointers one pass follows."""
_NONE = (-1, -1)
_LAST = (1e6, 1e6)
"""A pixel that comes after all others."""
_STARS = fx.bind(STAR, uv=fx.fract(fx.uv() * (3, 2)))


class IslandOutputs(NamedTuple):
    out: Float
    color: Color
    center: Vec2
    size: Vec2
    uv: Vec2


@node("Mask", synonyms=("flood fill", "connected components", "random per brick", "blobs", "shards", "label"))
def islands(
    mask: Number = port(_STARS),
    threshold: Float = port(0.5, 0, 1),
    diagonal: Bool = port(False, uniform=True),
    seed: Int = port(0, 0, 100),
) -> IslandOutputs:
    """A random value from 0 to 1 for each connected part of a mask, or of a colour's alpha.

    An island is where the mask is above `threshold`. With `diagonal`, pixels that touch at a corner are
    joined. `color` is a random colour for each. `center` and `size` are those of its bounding box, as a 2D
    position and in canvas heights, and `uv` runs from 0 to 1 across that box. Between islands all are 0.
    """
    value, edges = mask_of(mask), fx.wrapping_of(mask)
    grid = _Grid(value > threshold, fx.tiling() | (edges.wrap == "repeat"))
    successors = _successors(grid, diagonal)
    roots = grid.draw(_with_rim(grid, _roots(grid, successors)))

    position = grid.position(edges.fold(fx.uv()) if edges.wrap == "mirror" else fx.uv())
    root = grid.read(roots, fx.floor(position)).xy
    is_island = (root.x >= 0) & (value > fx.minimum(threshold, 0))
    bits = hash_at(seed_key(seed), root - grid.origin)
    saturation, brightness = random_pair(scramble(bits))
    rgb = fx.from_srgb(from_hsv(vector(random_float(bits), 0.4 + 0.4 * saturation, 0.65 + 0.35 * brightness)))

    low, extent = _bounds(grid, successors, root)
    # Of the copies of an island that wraps, take the one that this pixel is in.
    low += select(grid.wraps, fx.floor((position - low - extent / 2) / grid.size + 0.5) * grid.size, 0)

    def shown(field: Expr) -> Expr:
        return select(is_island, field, 0)

    return IslandOutputs(
        fx.averaged_if_shrunk(edges.mark(shown(random_float(bits)))),
        fx.averaged_if_shrunk(edges.mark(fx.rgba(rgb, shown(fx.clamp(value))))),
        shown(to_plane(grid.uv(low + extent / 2))),
        shown(extent / grid.scale * aspect()),
        edges.mark(shown(fx.clamp((position - low) / extent))),
    )


def _wrapped(cell: Expr, size: Expr) -> Expr:
    return cell - size * fx.floor((cell + 0.5) / size)


def _passes(length: Expr) -> Expr:
    """Return how many passes of pointer jumping cover a path."""
    return fx.ceil(fx.log(length) / math.log(_RADIX) + 1e-3)


def _earlier(a: Expr, b: Expr) -> Expr:
    return select((a.y < b.y) | ((a.y <= b.y) & (a.x < b.x)), a, b)


def _predecessor(cell: Expr) -> Expr:
    return fx.maximum(cell - select(cell.y > 0, (0, 1), (1, 0)), 0)


class _Grid:
    """The mask in canvas pixels, so that the islands are the same at any render scale."""

    def __init__(self, is_inside: Expr, wraps: Expr) -> None:
        padding = select(wraps, 0, fx.floor(fx.margin() * fx.canvas() + 0.5))
        shrink = fx.minimum(_MAX_SIDE / (fx.canvas() + 2 * padding), 1)
        self.wraps = wraps
        self.scale = fx.maximum(fx.floor(fx.canvas() * shrink + 0.5), 1)
        """The canvas's size in cells."""
        self.origin = select(wraps, 0, fx.floor(padding * shrink) + 1)
        """The cell at the canvas's top left."""
        self.size = self.scale + select(wraps, 0, 2 * self.origin - 1)
        self.here = current_cell(self.size)
        inside = fx.bind(is_inside, uv=self.uv(self.here + 0.5), target=self.scale * (1 + 2 * fx.margin()))
        inside &= wraps | (fx.minimum(self.here.x, self.here.y) > 0)
        self._mask = fx.raster(Draw(select(inside, 1.0, 0.0)), size=self.size, format="r8")

    def uv(self, position: Expr) -> Expr:
        return (position - self.origin) / self.scale

    def position(self, uv: Expr) -> Expr:
        position = uv * self.scale + self.origin
        return select(self.wraps, position, fx.clamp(position, 1, self.size - 1e-3))

    def draw(self, cell: Expr, start: Expr | None = None, repeat: fx.Value = 1) -> Expr:
        """Draw an image that holds a cell for each cell."""
        return fx.raster(Draw(vector(cell, 0, 0)), size=self.size, format="rg32f", start=start, repeat=repeat)

    def read(self, image: Expr, cell: Expr) -> Expr:
        return fx.fetch(image, _wrapped(cell, self.size) + 0.5)

    def is_inside(self, cell: Expr) -> Expr:
        return self.read(self._mask, cell).x > 0.5


def _side_between(a: Expr, b: Expr) -> Expr:
    return fx.maximum(a, b) * (1, 2) + vector(0, abs(a.x - b.x))


def _present_side(grid: _Grid) -> tuple[Expr, Expr, Expr]:
    """Return the side that is being drawn, the pixel below or right of it, and its other pixel."""
    side = current_cell(grid.size * (1, 2))
    after = fx.floor(side * (1, 0.5))
    return side, after, after - select(side.y > 2 * after.y, (1, 0), (0, 1))


def _successors(grid: _Grid, diagonal: Expr) -> Expr:
    """Return an image of sides, with the offsets to each one's successor and to its pixel in the mask."""
    side, after, before = _present_side(grid)
    is_entry = grid.is_inside(after)
    inner, outer = select(is_entry, after, before), select(is_entry, before, after)
    ahead = perpendicular(outer - inner)
    goes_on, is_blocked = grid.is_inside(inner + ahead), grid.is_inside(outer + ahead)
    successor = select(
        is_blocked & (goes_on | diagonal),
        _side_between(outer + ahead, outer),
        _side_between(inner + ahead, select(goes_on, outer + ahead, inner)),
    )
    offset = select(grid.is_inside(inner) & ~grid.is_inside(outer), successor - side, 0)
    return fx.raster(Draw(vector(offset, inner * (1, 2) - side)), size=grid.size * (1, 2))


def _along_outlines(
    grid: _Grid, successors: Expr, value: Expr, combine: Callable[[Expr, Expr, Expr], Expr]
) -> Expr:
    """Return an image of sides whose zw is a vec2 `value`, combined over the whole outline.

    `combine(own, other, offset)` takes in the value of the side at an offset.
    """
    size = grid.size * (1, 2)
    side = current_cell(size)
    state = fx.fetch(fx.previous(), side + 0.5)
    offset, total = state.xy, state.zw
    for _ in range(_RADIX - 1):
        other = fx.fetch(fx.previous(), _wrapped(side + offset, size) + 0.5)
        offset, total = offset + other.xy, combine(total, other.zw, offset)
    # An outline that runs round the canvas never comes back, and its offset must stay exact.
    offset -= 16 * size * fx.floor(offset / (16 * size) + 0.5)
    start = fx.raster(Draw(vector(fx.fetch(successors, side + 0.5).xy, value)), size=size)
    return fx.raster(Draw(vector(offset, total)), size=size, start=start, repeat=_passes(size.x * size.y))


def _roots(grid: _Grid, successors: Expr) -> Expr:
    """Return an image of each pixel's root."""
    _, after, before = _present_side(grid)
    is_entry = fx.length(before - _predecessor(after)) < 0.5
    earliest = _along_outlines(
        grid, successors, select(is_entry, after, _LAST), lambda a, b, _: _earlier(a, b)
    )
    here = grid.here
    first = fx.fetch(earliest, _side_between(here, _predecessor(here)) + 0.5).zw
    across = select(grid.is_inside(first), first, _predecessor(first))
    parent = select(grid.is_inside(_predecessor(here)), _predecessor(here), across)
    roots = _ancestors(grid, grid.draw(select(grid.is_inside(here), parent, here)))
    return select(grid.wraps, _joined_round_canvas(grid, roots), roots)


def _ancestors(grid: _Grid, parents: Expr) -> Expr:
    """Follow an image of pointers to their ends. A path takes at most two steps in a row or a column."""
    ancestor = grid.here
    for _ in range(_RADIX):
        ancestor = fx.fetch(fx.previous(), ancestor + 0.5).xy
    return grid.draw(ancestor, parents, _passes(2 * (grid.size.x + grid.size.y)))


def _joined_round_canvas(grid: _Grid, roots: Expr) -> Expr:
    """Join the halves of a band that runs round the canvas, and that has a root on each of its outlines.

    A torus has one handle, so at most one island has two roots. They are found where its halves touch.
    """

    def search_row(x: Expr, pair: Expr) -> list[Expr]:
        cell = vector(x, current_cell(vector(1, grid.size.y)).y)
        own = grid.read(roots, cell).xy
        for step in ((1, 0), (0, 1)):
            other = grid.read(roots, cell + step).xy
            differs = grid.is_inside(cell) & grid.is_inside(cell + step) & (fx.length(own - other) > 0)
            pair = select(differs, vector(own, other), pair)
        return [pair]

    def search_column(y: Expr, pair: Expr) -> list[Expr]:
        found = fx.fetch(rows, vector(0, y) + 0.5)
        return [select(found.x >= 0, found, pair)]

    counts, nothing = fx.minimum(grid.size, _MAX_SIDE), [vector(_NONE, _NONE)]
    rows = fx.raster(Draw(fx.loop(counts.x, nothing, search_row)[0]), size=vector(1, grid.size.y))
    pair = fx.fetch(fx.raster(Draw(fx.loop(counts.y, nothing, search_column)[0]), size=(1, 1)), (0.5, 0.5))
    root = grid.read(roots, grid.here).xy
    return grid.draw(select(fx.length(root - pair.zw) > 0, root, pair.xy))


def _with_rim(grid: _Grid, roots: Expr) -> Expr:
    """Return this pixel's root, or else a neighbour's, so that an antialiased rim is part of its island."""
    source = fx.lift(_LAST)
    for offset in reversed(((0, 0), *NEIGHBORS_8)):
        source = select(grid.is_inside(grid.here + offset), grid.here + offset, source)
    return select(source.x < _LAST[0], grid.read(roots, source).xy, _NONE)


def _bounds(grid: _Grid, successors: Expr, root: Expr) -> tuple[Expr, Expr]:
    """Return the top left and the size of an island's bounding box, in cells."""
    to_pixel = fx.fetch(successors, _present_side(grid)[0] + 0.5).zw
    root = fx.maximum(root, 0)
    # Where the grid wraps, a root may lie on a hole or on no outline. So climb to the island's true top.
    highest = _along_outlines(grid, successors, to_pixel, lambda a, b, offset: _earlier(a, b + offset))
    here, above = grid.here, grid.here - (0, 1)
    along = here + fx.fetch(highest, here * (1, 2) + 0.5).zw * (1, 0.5)
    parent = select(grid.is_inside(here), select(grid.is_inside(above), above, along), here)
    parents = grid.draw(_wrapped(parent, grid.size))
    top = select(grid.wraps, grid.read(_ancestors(grid, parents), root).xy, root)
    has_no_top = grid.wraps & (fx.length(grid.read(parents, top).xy - top) > 0)
    side = top * (1, 2) + 0.5

    def span(axis: int) -> Expr:
        def combine(own: Expr, other: Expr, offset: Expr) -> Expr:
            other += fx.split(offset)[axis]
            return vector(fx.minimum(own.x, other.x), fx.maximum(own.y, other.y))

        own = fx.split(to_pixel)[axis]
        return fx.fetch(_along_outlines(grid, successors, vector(own, own), combine), side).zw

    x, y = span(0), span(1)
    low, high = ((fx.floor(side) + end) * (1, 0.5) for end in (vector(x.x, y.x), vector(x.y, y.y)))
    extent = high - low + 1
    is_endless = has_no_top | (extent.x > grid.size.x) | (extent.y > grid.size.y)
    return select(is_endless, 0, low), select(is_endless, grid.size, extent)
