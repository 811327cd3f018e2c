"""The signed distance to one letter, from a table that lists the nearest arcs for each cell of a grid.

A picture of distances would round the corners off, and would end a little way from the letter. Here a pixel
measures its distance to the few arcs that are nearest anywhere in its cell, so corners are exact at any size.
The grid's outer cells reach to infinity. Behdad Esfahbod's GLyphy also lists arcs by cell.

A letter's rows in the table are:

- For each cell: where its list starts, counted from the letter's first row; the list's length; and the least
  distance to the letter from anywhere in the cell.
- The lists. Each row is a joint: x, y, the bulge of the arc from the row before, and the outward direction.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from fxloom.node import Expr, FxloomError, clamp, dot, length, loop, maximum, select, sign, sqrt, vector
from fxloom_nodes.common.plane import cross_2d
from fxloom_nodes.text.grids import StretchedGrid
from fxloom_nodes.text.outlines import Arcs, Area, Floats, arc_distances, fit_arcs

FAR = 1e9
"""The distance to no letter."""
Lookup = Callable[[Expr], Expr]
"""Reads a row of a table."""

_GRID = StretchedGrid((7, 7), 3)
_SIDE = _GRID.size[0]
_SAMPLES = 3
"""Along a cell's side, to find its arcs."""
_NO_ARC = 2
"""The bulge of a joint that starts a chain."""
_MAX_ARCS = 4096
_MAX_LIST = 512


class GlyphField(NamedTuple):
    center: Floats
    """The middle of the grid, in ems."""
    cell: float
    """The side of an even cell in ems, which is the unit of the rows."""
    rows: NDArray[np.float32]


@lru_cache(maxsize=4096)
def glyph_field(area: Area) -> GlyphField:
    """Build the table for an area that is not empty."""
    low, high = np.reshape(area.bounds, (2, 2))
    center, cell = (low + high) / 2, max(*(high - low), 0.1) / (2 * _GRID.even[0])
    arcs = fit_arcs(area)
    if len(arcs.points) > _MAX_ARCS:
        raise FxloomError(f"a letter's outline needs {len(arcs.points):,} arcs; the limit is {_MAX_ARCS:,}")
    arcs = arcs._replace(points=(arcs.points - center) / cell)
    ends_arc, least = _nearest_arcs(
        arcs, lambda x, y: shapely.contains_xy(area, x * cell + center[0], y * cell + center[1])
    )

    # Cells with the same arcs share a list.
    packed = np.packbits(ends_arc, axis=1)
    _, examples, list_of_cell = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), True, True)
    ends_arc = ends_arc[examples]
    listed = ends_arc | np.roll(ends_arc, -1, axis=1)
    lists, joints = np.nonzero(listed)
    lengths = listed.sum(1)
    if lengths.max() > _MAX_LIST:
        raise FxloomError(f"a letter's outline has more than the limit of {_MAX_LIST} arcs close together")
    starts = len(least) + np.cumsum(lengths) - lengths
    cells = np.column_stack([starts[list_of_cell], lengths[list_of_cell], least, 0 * least])
    bulges = np.where(ends_arc[lists, joints], arcs.bulges[joints], _NO_ARC)
    entries = np.column_stack([arcs.points[joints], bulges, _pack_directions(arcs.normals)[joints]])
    return GlyphField(center, cell, np.vstack([cells, entries]).astype(np.float32))


def _nearest_arcs(
    arcs: Arcs, is_inside: Callable[[Floats, Floats], ArrayLike]
) -> tuple[NDArray[np.bool_], Floats]:
    """For each cell, mark the joints that end its arcs, and bound its signed distance from below."""
    (ends,) = np.nonzero(~np.isnan(arcs.bulges))
    ticks = _GRID.positions(0, np.arange(_SIDE * _SAMPLES + 1) / _SAMPLES)
    arguments = (
        ticks[:, None],
        ticks[:, None, None],
        arcs.points[ends - 1],
        arcs.points[ends],
        arcs.bulges[ends],
    )
    distances = arc_distances(*(each.astype(np.float32) for each in arguments))
    nearest = distances.min(2, keepdims=True)
    # The margin takes in both arcs at a corner, and thin ones that lie between samples.
    is_near = (distances <= nearest + 0.02 / (1 + nearest) + 1e-6 * nearest) | (distances < 0.71 / _SAMPLES)
    marked = np.zeros((_SIDE**2, len(arcs.points)), bool)
    marked[:, ends] = _per_cell(np.logical_or, is_near)
    signed = np.where(is_inside(*np.meshgrid(ticks, ticks)), -1, 0.98) * nearest[..., 0]
    return marked, _per_cell(np.minimum, signed)[:, 0] - 1 / _SAMPLES


def _per_cell(combine: np.ufunc, samples: NDArray[Any]) -> NDArray[Any]:
    """Combine the samples of each cell, with those on its sides."""
    for _ in "yx":
        shifted = [samples[start::_SAMPLES][:_SIDE] for start in range(_SAMPLES + 1)]
        samples = combine.reduce(shifted).swapaxes(0, 1)
    return samples.reshape(_SIDE**2, -1)


def _pack_directions(vectors: Floats) -> Floats:
    """Number directions from −2 to 2 along a diamond, which a shader undoes without trigonometry."""
    x, y = vectors.T
    return np.asarray(np.copysign(1 - x / np.maximum(abs(x) + abs(y), 1e-30), y))


def _unpack_direction(packed: Expr) -> Expr:
    x = 1 - abs(packed)
    return vector(x, sign(packed) * (1 - abs(x)))


def glyph_distance(lookup: Lookup, first_row: Expr, position: Expr, within: Expr) -> Expr:
    """Return the signed distance to a letter in cells, or `FAR` if it is sure to exceed `within`."""
    cell = lookup(first_row + _GRID.cell_at(position))
    start, count = first_row + cell.x, select(cell.z < within, clamp(cell.y, 0, _MAX_LIST), 0)

    def nearer(index: Expr, previous: Expr, to_arcs: Expr, joint: Expr, to_joint: Expr) -> list[Expr]:
        row = lookup(start + index)
        offset = position - row.xy
        squared = dot(offset, offset)
        to_arc = _arc_distance(position, previous, row.xy, row.z)
        return [
            row.xy,
            select(abs(to_arc) < abs(to_arcs), to_arc, to_arcs),
            select(squared < to_joint, vector(offset, row.w), joint),
            select(squared < to_joint, squared, to_joint),
        ]

    _, to_arcs, joint, to_joint = loop(count, [vector(0, 0), FAR, vector(1, 0, 0), FAR**2], nearer)
    side = select(dot(joint.xy, _unpack_direction(joint.z)) < 0, -1, 1)
    distance = select(to_arcs * to_arcs <= to_joint, to_arcs, side * sqrt(to_joint))
    # From very far away, rounding cannot tell a letter's near side from its back.
    return select(cell.z > 0, abs(distance), distance)


def _arc_distance(position: Expr, start: Expr, end: Expr, bulge: Expr) -> Expr:
    """Return the signed distance to an arc, or `FAR` where one of its ends is nearer.

    The power of the point with respect to the circle, times the curvature, stays finite for a straight line.
    """
    chord = end - start
    half = maximum(length(chord), 1e-9) * 0.5
    axis, offset = chord * (0.5 / half), position - (start + end) * 0.5
    along, across = abs(dot(offset, axis)), cross_2d(axis, offset)
    curvature, cosine, past = bulge / half, sqrt(abs(1 - bulge * bulge)), along - half
    power = curvature * (past * (along + half) + across * across) + 2 * cosine * across
    is_facing = (past * cosine <= across * bulge) & (bulge < 1)
    return select(is_facing, power / (1 + sqrt(abs(1 + curvature * power))), FAR)
