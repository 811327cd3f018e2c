"""Turns the shapes of an SVG file into polylines: their subpaths, and the edge of the area that they fill."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom.node import FxloomError
from fxloom_nodes.curves.svg_file import Shape

Polyline = NDArray[np.float64]
MAX_SEGMENTS = 30_000
_MAX_CROSSINGS = 20_000
_TOLERANCE = 4e-5
"""How far a segment may stray from its span, in heights of the view box."""


def flatten(shapes: Sequence[Shape]) -> list[list[Polyline]]:
    """Return the points of each subpath of each shape. The tolerance grows if they would be too many."""
    spans = np.concatenate([each.spans for shape in shapes for each in shape.subpaths]).clip(-1e4, 1e4)
    # Wang's formula gives the number of equal steps that keep a cubic within a tolerance.
    wanted = np.sqrt(0.75 * np.linalg.norm(np.diff(spans, 2, axis=1), axis=2).max(axis=1) / _TOLERANCE)
    wanted *= min(1, (MAX_SEGMENTS - len(spans)) / max(wanted.sum(), 1))
    remaining = zip(spans, np.maximum(np.ceil(wanted), 1).astype(int), strict=True)

    def points(count: int, closed: bool) -> Polyline:
        parts = []
        for span, steps in (next(remaining) for _ in range(count)):
            t = np.arange(steps)[:, None] / steps
            parts.append(np.hstack([(1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3]) @ span)
        return np.vstack([*parts, parts[0][0] if closed else span[3]])

    return [[points(len(each.spans), each.closed) for each in shape.subpaths] for shape in shapes]


def _edges(lines: Sequence[Polyline]) -> NDArray[np.float64]:
    """Return the edges of closed polylines, in an array of the shape (edges, 2, 2)."""
    edges = np.concatenate([np.stack([line, np.roll(line, -1, axis=0)], axis=1) for line in lines])
    return np.compress((edges[:, 0] != edges[:, 1]).any(axis=1), edges, axis=0)


def _winding_number(edges: NDArray[np.float64], x: float, y: float) -> int:
    start, end = edges[(edges[:, 0, 1] <= y) != (edges[:, 1, 1] <= y)].transpose(1, 2, 0)
    is_right = start[0] + (y - start[1]) * (end[0] - start[0]) / (end[1] - start[1]) > x
    return int(np.sign(end[1] - start[1])[is_right].sum())


def _check_crossings(edges: Any) -> None:
    """Refuse a tangle early. The crossings, and so the work, can grow with the square of the edges."""
    import shapely

    tree, found = shapely.STRtree(edges), 0
    for first in range(0, len(edges), 32):
        found += tree.query(edges[first : first + 32], "crosses").shape[1]
        if found > 2 * _MAX_CROSSINGS:
            raise FxloomError(f"its paths cross more than {_MAX_CROSSINGS:,} times, which is the limit")


def filled_outline(shapes: Sequence[Shape], lines: Sequence[Sequence[Polyline]]) -> list[Polyline]:
    """Return the rings round all that the shapes fill, each by its own rule, with no edge inside it.

    If none has a fill, as in a line drawing, they all count.
    """
    import shapely  # It takes long to import, and few graphs need it.

    any_filled = any(shape.filled for shape in shapes)
    chosen = [
        (shape, _edges(own))
        for shape, own in zip(shapes, lines, strict=True)
        if shape.filled or not any_filled
    ]
    _check_crossings(shapely.linestrings(np.concatenate([edges for _, edges in chosen])))
    areas = []
    for shape, edges in (each for each in chosen if len(each[1])):
        pieces = shapely.get_parts(shapely.union_all(shapely.multilinestrings(edges), grid_size=1e-7))
        for face in shapely.get_parts(shapely.polygonize(pieces)):
            winding = _winding_number(edges, *face.representative_point().coords[0])
            if winding % 2 if shape.even_odd else winding:
                areas.append(face)
    # Growing and shrinking closes the cracks that rounding leaves between shapes that touch.
    area = shapely.union_all(areas, grid_size=1e-7)
    area = area.buffer(2 * _TOLERANCE, join_style="mitre").buffer(-2 * _TOLERANCE, join_style="mitre")
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(area))]
