"""Flat meshes: making them, moving their vertices with fields, and drawing them.

A mesh holds no vertices. It is a number of quads, and formulas that say where each corner of each one lies.
So counts and points can change every frame, and any mesh is one draw call.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from fxloom.node import (
    Color,
    Draw,
    Expr,
    Field,
    Float,
    Int,
    Mesh,
    Value,
    Vec2,
    bind,
    canvas,
    ceil,
    clamp,
    convert,
    coverage,
    ddx,
    ddy,
    dot,
    each,
    floor,
    fract,
    instance,
    interpolate,
    length,
    lift,
    maximum,
    minimum,
    natural_size,
    node,
    pixel_art,
    port,
    premultiply,
    raster,
    rgba,
    select,
    sqrt,
    to_image,
    unpremultiply,
    uv,
    variable,
    vector,
    zoom,
)
from fxloom_nodes.footprint import read_at, within
from fxloom_nodes.neighbors import here, read_back
from fxloom_nodes.plane import aspect, direction, from_plane
from fxloom_nodes.polygons import limited, placed, ring_of, signed_distance
from fxloom_nodes.samples import CARD

_QUAD, _CORNER = variable("quad", "float"), variable("corner", "vec2")
"""Which quad a vertex is in, and which of its corners: (0, 0) at the bottom left, to (1, 1)."""
_BATCH = 256
"""Quads to an instance. Software GL is slow over instances of one quad each."""
_RIM = 2
"""Real pixels past a mesh's outline that are drawn too, to antialias it."""
_SNAP = 4e-3
_MIDDLE = vector(0.5, 0.5)
_CHEVRON = ((-0.4, -0.35), (0, -0.1), (0.4, -0.35), (0.3, 0.1), (0, 0.4), (-0.3, 0.1))


@dataclass(frozen=True)
class Mesh2D:
    quads: Expr
    position: Expr
    uv: Expr
    window: Expr
    """The least and the greatest uv that this quad may read."""
    cover: Callable[[Expr, Expr], Value]
    """How much of a pixel is within the outline, from its uv and its size in uv."""
    tile_position: Expr
    tile_uv: Expr
    """The middle of the tile that the quad is, or else of the mesh."""
    tile_inset: Expr = vector(0, 0)  # noqa: RUF009  Expressions are immutable.
    """What the window loses once a tile has moved, so that filtering brings none of its neighbours along."""
    tint: Expr = rgba(1)  # noqa: RUF009
    instance: Expr | None = None


class Tiles(NamedTuple):
    out: Mesh2D
    corner: Vec2
    number: Int
    cells: Vec2


def _divided(number: Expr, divisor: Expr) -> tuple[Expr, Expr]:
    """Whole quotient and remainder, though a GPU's division may be off in the last place."""
    quotient = floor((number + 0.5) / divisor)
    rest = number - quotient * divisor
    slip = select(rest < 0, -1, select(rest >= divisor, 1, 0))
    return quotient + slip, rest - slip * divisor


def _lattice(cells: Expr, size: Expr) -> tuple[Expr, Expr]:
    """The quads of a grid with a thin rim of cells round it, and each vertex's share of the way across."""
    cells = clamp(floor(cells + 0.5), 1, 1e6)
    row, column = _divided(_QUAD, cells.x + 2)
    line = vector(column, row) + _CORNER - 1
    inner = clamp(line, 0, cells)
    rim = minimum(_RIM / (zoom() * canvas().y * maximum(abs(size), 1e-9)), 1e3)
    return (cells.x + 2) * (cells.y + 2), inner / cells + (line - inner) * rim


@node("Mesh", synonyms=("plane", "lattice", "subdivide", "cloth", "flag"))
def grid_2d(
    cells: Vec2 = port((16, 16), 1, 128, uniform=True),
    size: Vec2 = port(aspect(), 0, 2, uniform=True),
    position: Vec2 = port((0, 0), -1, 1, uniform=True),
    angle: Float = port(0, -180, 180, uniform=True),
) -> Mesh2D:
    """A rectangle of `cells` across and down, to bend with `displace_2d`. A picture stretches over it.

    `size` is in canvas heights, and is the canvas's own unless set.
    """
    size = limited(size)
    quads, share = _lattice(cells, size)
    return Mesh2D(
        quads,
        position=placed(share - 0.5, position, angle, size),
        uv=vector(share.x, 1 - share.y),
        window=vector(0, 0, 1, 1),
        cover=lambda place, pixel_size: within(place, 0, 1, pixel_size),
        tile_position=limited(position),
        tile_uv=_MIDDLE,
    )


@node("Mesh", synonyms=("sprite", "rectangle", "card", "billboard"))
def quad_2d(
    size: Vec2 = port(aspect(), 0, 2, uniform=True),
    position: Vec2 = port((0, 0), -1, 1, uniform=True),
    angle: Float = port(0, -180, 180, uniform=True),
) -> Mesh2D:
    """A rectangle that a picture stretches over. `size` is in canvas heights: the canvas's own unless set."""
    return grid_2d(vector(1, 1), size, position, angle)


@node("Mesh", synonyms=("cutout", "outline", "path", "freeform"))
def polygon_2d(
    points: list[Vec2] = port(_CHEVRON, -1, 1, uniform=True),
    hole: list[Vec2] = port([], -1, 1, uniform=True),
    position: Vec2 = port((0, 0), -1, 1, uniform=True),
    angle: Float = port(0, -180, 180, uniform=True),
    scale: Vec2 = port((1, 1), -4, 4, uniform=True),
    cells: Vec2 = port((16, 16), 1, 128, uniform=True),
) -> Mesh2D:
    """A polygon, cut out of a picture where its `points` lie and then moved, turned and scaled.

    It may be concave or cross itself. Its vertices are those of a grid of `cells` over it, so it bends
    smoothly however few points it has.
    """
    rings = ring_of(points), ring_of(hole)
    corners = rings[0] or (vector(0, 0),)
    low, high = minimum(*corners), maximum(*corners)
    quads, share = _lattice(cells, (high - low) * limited(scale))
    own, middle = low + share * (high - low), (low + high) * 0.5

    def cover(place: Expr, pixel_size: Expr) -> Expr:
        extent = pixel_size * aspect()
        distance = signed_distance((place - 0.5) * aspect() * (1, -1), *rings)
        return coverage(distance, sqrt(dot(extent, extent) * 0.5))

    return Mesh2D(
        quads if len(points) > 2 else lift(0),
        position=placed(own, position, angle, scale),
        uv=from_plane(own),
        window=vector(-1e6, -1e6, 1e6, 1e6),
        cover=cover,
        tile_position=placed(middle, position, angle, scale),
        tile_uv=from_plane(middle),
    )


@node("Mesh", synonyms=("chunks", "shatter", "pieces", "cut up", "explode"))
def tiles_2d(
    tile: Vec2 = port((32, 32), 1, 128, uniform=True), size: Vec2 = port(canvas(), 1, 2048, uniform=True)
) -> Tiles:
    """A picture of `size` pixels, cut from its bottom left into loose tiles of `tile` pixels.

    The last row and column may be narrower. `corner` is each tile's bottom left corner, in pixels from the
    picture's middle with y up, and `number` counts the tiles row by row from the bottom. Both are ordinary
    fields. `cells` is how many tiles there are across and up. `size` is the canvas's unless set.
    """
    size, tile = clamp(size, 1, 1e6), clamp(tile, 1, 1e6)
    count = maximum(ceil(size / tile - 1e-6), 1)
    row, column = _divided(_QUAD, count.x)
    low, high = (minimum((vector(column, row) + side) * tile, size) for side in (0, 1))

    def position(pixels: Expr) -> Expr:
        return (pixels - size * 0.5) / canvas().y

    def place(pixels: Expr) -> Expr:
        return vector(pixels.x, size.y - pixels.y) / size

    own = minimum((vector(column, row) + _CORNER) * tile, size)
    inset = minimum(
        (high - low) * 0.25, _SNAP / 2
    )  # A pixel on the border still reads its own tile's values.
    first, last = place(low + inset), place(high - inset)
    mesh = Mesh2D(
        count.x * count.y,
        position=position(own),
        uv=place(own),
        window=vector(first.x, last.y, last.x, first.y),
        cover=lambda *_: 1,
        tile_position=position((low + high) * 0.5),
        tile_uv=place((low + high) * 0.5),
        tile_inset=(minimum((high - low) * 0.5, 0.5) - inset) / size,
    )
    cell = clamp(floor(vector(uv().x, 1 - uv().y) * size / tile), 0, count - 1)
    return Tiles(mesh, cell * tile - size * 0.5, cell.y * count.x + cell.x, count)


def _kept_in(place: Expr, window: Expr) -> Expr:
    return clamp(place, window.xy, window.zw)


@node("Mesh", synonyms=("vertex offset", "vertex shader", "bend", "deform", "wobble", "wave"))
def displace_2d(mesh: Mesh2D | None, offset: Vec2 = port((0, 0), -1, 1)) -> Mesh2D:
    """Move each vertex by `offset`, in canvas heights. Any field will do: it is read at the vertex's uv.

    With no mesh it moves a grid.
    """
    mesh = mesh or grid_2d()
    offset = limited(offset)
    return replace(
        mesh,
        position=mesh.position + bind(offset, uv=_kept_in(mesh.uv, mesh.window)),
        tile_position=mesh.tile_position + bind(offset, uv=mesh.tile_uv),
    )


@node("Mesh", synonyms=("per tile", "shatter", "explode", "scatter", "dissolve"))
def move_tiles_2d(
    mesh: Mesh2D | None,
    offset: Vec2 = port((0, 0), -1, 1),
    angle: Float = port(0, -180, 180),
    scale: Vec2 = port((1, 1), 0, 2),
    opacity: Float = port(1, 0, 1),
) -> Mesh2D:
    """Move, turn, scale and fade each tile as a whole, by fields that are read at its middle.

    `offset` is in canvas heights. A mesh that is not made of tiles moves as one. With no mesh it moves the
    tiles of the canvas.
    """
    mesh = mesh or tiles_2d().out
    offset, angle, scale, opacity = (bind(each, uv=mesh.tile_uv) for each in (offset, angle, scale, opacity))
    arm = mesh.position - mesh.tile_position
    # As a change, which is exactly zero for a tile at rest, so that no crack opens beside it.
    change = placed(arm, vector(0, 0), angle, scale) - arm + limited(offset)
    moved = length(vector(limited(offset), limited(scale) - 1)) + abs(angle) > 1e-6
    inset = select(moved, mesh.tile_inset, 0)
    return replace(
        mesh,
        position=mesh.position + change,
        window=mesh.window + vector(inset, -inset),
        tile_inset=mesh.tile_inset - inset,
        tile_position=mesh.tile_position + limited(offset),
        tint=rgba(mesh.tint, mesh.tint.a * clamp(opacity)),
    )


@node("Mesh", synonyms=("copies", "instancing", "repeat", "array", "clone", "duplicate"))
def instances_2d(
    mesh: Mesh2D | None,
    count: Int = port(8, 0, 256, uniform=True),
    offset: Vec2 = port(direction(instance() * 45.0) * 0.35, -1, 1),
    angle: Float = port(0, -180, 180),
    scale: Vec2 = port((1, 1), -4, 4),
    tint: Color = port("#ffffff"),
) -> Mesh2D:
    """`count` copies of a mesh, each scaled, turned, moved and tinted by fields of the `instance` node.

    Later copies lie on top. Unless `offset` is set they stand in a ring. With no mesh it copies a small quad.
    """
    one = mesh or quad_2d(vector(0.2, 0.2))
    copy, quad = _divided(_QUAD, maximum(one.quads, 1))
    number = convert(copy, "int")
    inner = number if one.instance is None else bind(one.instance, quad=quad)

    def within_copy(value: Expr) -> Expr:
        return bind(value, quad=quad, instance=inner)

    offset, angle, scale, tint = (
        bind(each, uv=_MIDDLE, instance=number) for each in (offset, angle, scale, tint)
    )
    own_tint = within_copy(one.tint)
    return Mesh2D(
        one.quads * maximum(convert(count, "float"), 0),
        position=placed(within_copy(one.position), offset, angle, scale),
        uv=within_copy(one.uv),
        window=within_copy(one.window),
        cover=one.cover,
        tile_position=placed(within_copy(one.tile_position), offset, angle, scale),
        tile_uv=within_copy(one.tile_uv),
        tile_inset=within_copy(one.tile_inset),
        tint=rgba(own_tint * limited(tint), own_tint.a * clamp(tint.a)),
        instance=number,
    )


@node("Mesh", name="instance", synonyms=("instance id", "copy number", "per instance"))
def instance_node() -> Int:
    """Which copy of a mesh is being drawn, from 0. Feed it to `random` to make each one different."""
    return instance()


@node("Input", synonyms=("texture size", "image size", "natural size", "dimensions"))
def picture_size(source: Field = port(0)) -> Vec2:
    """The size in pixels of the first picture file that `source` reads, or else of the canvas."""
    return natural_size(source)


@cache
def _batch() -> Mesh:
    corners = np.tile([(0, 0), (1, 0), (1, 1), (0, 1)], (_BATCH, 1))
    triangles = np.arange(_BATCH)[:, None] * 4 + (0, 1, 2, 0, 2, 3)
    return Mesh(triangles, corner=corners, slot=np.repeat(np.arange(_BATCH), 4))


@node("Mesh", synonyms=("render mesh", "sprite renderer", "rasterize"))
def draw_mesh_2d(
    mesh: Mesh2D | None,
    color: Color = port(CARD),
    position: Vec2 = port((0, 0), -1, 1, uniform=True),
    angle: Float = port(0, -180, 180, uniform=True),
    scale: Vec2 = port((1, 1), -4, 4, uniform=True),
    blend: Literal["over", "add"] = "over",
) -> Color:
    """Draw a mesh on transparency in one draw call, with `color` read at the mesh's own uv.

    The whole of it, and all its motion, is scaled, turned and put at `position`. `blend` is how its parts
    meet where they overlap. With no mesh it draws a quad.
    """
    mesh = mesh or quad_2d()
    quad = instance() * float(_BATCH) + floor(variable("slot", "float") + 0.5)
    number = convert(0, "int") if mesh.instance is None else bind(mesh.instance, quad=quad)

    def at_vertex(value: Expr) -> Expr:
        return bind(value, quad=quad, instance=number)

    tint = at_vertex(mesh.tint)
    spot = to_image(from_plane(placed(at_vertex(mesh.position), position, angle, scale)))
    vertex = vector(select((quad < mesh.quads) & (tint.a > 0), spot * (2, -2) + (-1, 1), -2), 0, 1)

    place, tint = interpolate(at_vertex(mesh.uv)), interpolate(tint)
    pixel_size = sqrt(ddx(place) * ddx(place) + ddy(place) * ddy(place))
    size = natural_size(color)
    at = each(_centred, _kept_in(place, interpolate(at_vertex(mesh.window))) * size) / size
    seen = read_at(bind(color, instance=interpolate(number)), at, pixel_size)
    shade = premultiply(rgba(seen * tint, clamp(seen.a) * tint.a * mesh.cover(place, pixel_size)))

    draw = Draw(shade, mesh=_batch(), vertex=vertex, count=ceil(mesh.quads / _BATCH), blend=blend)
    drawn = read_back(raster(draw), here(), pixel_art())
    return unpremultiply(vector(drawn.rgb, minimum(drawn.a, 1)))


def _centred(pixels: Expr) -> Expr:
    """Blending across a triangle rounds. What is that near a pixel's centre is on it, and copies exactly."""
    return select(abs(fract(pixels) - 0.5) < _SNAP, floor(pixels) + 0.5, pixels)
