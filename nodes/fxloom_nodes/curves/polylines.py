"""Makes a spline of fixed polylines, such as those of a file. Its placement stays live."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fxloom import node as fx
from fxloom.node import Expr
from fxloom_nodes.common.array_textures import array_lookup
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.common.polygons import clamp_safe, transform_point
from fxloom_nodes.curves.flattening import Polyline
from fxloom_nodes.curves.spline import TINY, CurvePoint, Segment, Spline, last_index_where

_SMOOTH = np.cos(np.radians(15))
"""Where segments meet at a smaller angle, the tangent turns gradually."""


class Placement(NamedTuple):
    position: Expr
    angle: Expr
    scale: Expr

    def point(self, point: Expr) -> Expr:
        return transform_point(point, self.position, self.angle, self.scale)

    def offset(self, offset: Expr) -> Expr:
        return transform_point(offset, fx.vector(0, 0), self.angle, self.scale)


def _lengths(line: Polyline) -> NDArray[np.float64]:
    return np.asarray(np.linalg.norm(np.diff(line, axis=0), axis=1))


def _subdivided(line: Polyline, longest: float) -> Polyline:
    """Cut long segments up, and drop those of no length. A dot keeps one."""
    pieces = np.ceil(_lengths(line) / longest).astype(int)
    parts = [
        np.linspace(a, b, count, endpoint=False) for a, b, count in zip(line, line[1:], pieces, strict=False)
    ]
    return np.vstack([*parts, line[-1]]) if pieces.any() else line[:2]


def segment_table(lines: Sequence[Polyline], fewest: int = 1) -> NDArray[np.float64]:
    """Return four vec4s for each segment: its ends, its distances, its tangents and its subpath's origin.

    There are at least `fewest` segments, unless the lines have no length.
    """
    longest, rows, reached = max(sum(_lengths(line).sum() for line in lines) / fewest, TINY), [], 0.0
    for line in (_subdivided(each, longest) for each in lines):
        lengths = _lengths(line)
        along = reached + np.r_[0, np.cumsum(lengths)]
        heading = np.diff(line, axis=0) / np.maximum(lengths, TINY)[:, None]
        tangents = []
        for shift, end in ((1, 0), (-1, -1)):
            other = np.roll(heading, shift, axis=0)
            is_smooth = (heading * other).sum(axis=1) > _SMOOTH
            is_smooth[end] &= np.array_equal(line[0], line[-1])
            tangents.append(np.where(is_smooth[:, None], (heading + other) / 2, heading))
        ones = np.ones((len(lengths), 1))
        distances = along[:-1, None], along[1:, None], ones * along[[0, -1]]
        rows.append(np.hstack([line[:-1], line[1:], *distances, *tangents, ones * (*line[0], 0, 0)]))
        reached = along[-1]
    return np.concatenate(rows or [np.zeros((0, 16))]).reshape(-1, 4, 4)


def table_spline(table: NDArray[np.float64], closed: bool, placement: Placement) -> Spline:
    """Make a spline of a `segment_table`."""
    count, exists, scale = max(len(table), 1), fx.lift(len(table) > 0), abs(clamp_safe(placement.scale))
    rows = table.reshape(-1, 4) if len(table) else np.zeros((4, 4))
    entry = array_lookup(rows, "the curve")

    def segment(index: Expr) -> Segment:
        ends, distances, origin = (entry(index * 4 + row) for row in (0, 1, 3))
        start, end, first = map(placement.point, (ends.xy, ends.zw, origin.xy))
        return Segment(start, end, distances.xy * scale, fx.vector(1, 1), distances.zw * scale, first, exists)

    def point_at(distance: Expr) -> CurvePoint:
        index = last_index_where(count, lambda each: segment(each).along.x <= distance)
        found, tangents = segment(index), entry(index * 4 + 2)
        tangent = placement.offset(fx.mix(tangents.xy, tangents.zw, found.share(distance)))
        return CurvePoint(found.position(distance), unit_or(tangent, (1, 0)))

    return Spline(count, segment, point_at, float(rows[-3, 1]) * scale, fx.lift(closed), exists)
