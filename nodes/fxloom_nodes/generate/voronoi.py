"""Cellular noise (Worley, 1996): one point in each square of a lattice, and the distances to the nearest."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from fxloom.node import (
    Bool,
    Expr,
    Float,
    Int,
    Vec2,
    clamp,
    dot,
    floor,
    length,
    loop,
    maximum,
    minimum,
    node,
    nonzero,
    normalize,
    port,
    select,
    shared,
    sqrt,
    vector,
)
from fxloom_nodes.common.hashing import halves, hash_at, scramble, stream, unit
from fxloom_nodes.common.plane import aspect, point
from fxloom_nodes.generate.noise import as_texture, lattice, turn_of, wrapped

_FAR = 9
_METRICS: dict[str, Callable[[Expr], Expr]] = {
    "euclidean": length,
    "manhattan": lambda way: abs(way.x) + abs(way.y),
    "chebyshev": lambda way: maximum(abs(way.x), abs(way.y)),
}


class Cells(NamedTuple):
    out: Float
    edge: Float
    random: Float
    offset: Vec2


@node("Noise", synonyms=("worley", "cellular", "cells", "cracks", "crystallize", "mosaic", "caustics"))
def voronoi(
    scale: Float = port(6, 1, 64),
    seed: Int = port(0, 0, 100),
    randomness: Float = port(1, 0, 1),
    metric: Literal["euclidean", "manhattan", "chebyshev"] = "euclidean",
    evolve: Float = port(0, 0, 1),
    tile: Bool = port(False),
    position: Vec2 = port(point()),
) -> Cells:
    """Cells around scattered points, `scale` of them to the canvas's height.

    `out` is the distance to the nearest point and `edge` to the cell's border, both in cells. `random` is one
    number from 0 to 1 for each cell. `offset` leads to the point, in uv: `warp` a picture by it for a mosaic.
    `evolve` takes each point once round a circle. `tile` and `position` are as in `noise`.
    """
    place, density, period = lattice(position, scale, tile)
    key, home, turn = stream(seed), floor(place), turn_of(evolve) * clamp(randomness)

    def way_to(cell: Expr) -> Expr:
        return cell - place + 0.5 + _jitter(hash_at(key, wrapped(cell, period)), turn)

    # Only the nearest point is wanted of the Euclidean search. The second nearest may lie further out.
    side = 3 if metric == "euclidean" else 5

    def nearer(index: Expr, first: Expr, second: Expr, best: Expr) -> list[Expr]:
        cell = home + around(index, side)
        distance = _METRICS[metric](way_to(cell))
        return [
            minimum(distance, first),
            minimum(maximum(distance, first), second),
            select(distance < first, cell, best),
        ]

    first, second, owner = loop(side * side, [_FAR, _FAR, home], nearer)
    own = way_to(owner)

    def nearer_border(index: Expr, least: Expr) -> list[Expr]:
        step = around(index, 5)
        other = way_to(owner + step)
        to_bisector = dot((own + other) * 0.5, normalize(other - own))
        return [select(dot(step, step) > 0, minimum(least, to_bisector), least)]

    edge = loop(25, [_FAR], nearer_border)[0] if metric == "euclidean" else (second - first) * 0.5
    random = unit(scramble(hash_at(key, wrapped(owner, period))))
    outputs = first, maximum(edge, 0), random, own / nonzero(density * aspect())
    return Cells(*(as_texture(output, tile, position) for output in outputs))


def around(index: Expr, side: Expr | int) -> Expr:
    """The steps to the cells of a square with an odd side, row by row."""
    row = floor((index + 0.5) / side)
    return vector(index - row * side, row) - (side - 1) / 2


@shared
def _jitter(bits: Expr, turn: Expr) -> Expr:
    """A point of the disc that fits in a cell, so that it stays there however it is turned."""
    x, y = (2 * part - 1 for part in halves(bits))
    a, b = 0.5 * x * sqrt(1 - 0.5 * y * y), 0.5 * y * sqrt(1 - 0.5 * x * x)
    sense = select((bits & 1) > 0, turn.y, -turn.y)
    return vector(a * turn.x - b * sense, b * turn.x + a * sense)
