"""Turns a glyph's curves into an area without overlaps, and that area's edge into circular arcs."""

import math
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from fxloom.node import FxloomError

Floats = NDArray[np.floating[Any]]
Area = BaseGeometry
"""One polygon or several, with holes."""
Point = tuple[float, float]

GRID = 2.0**-20
"""Areas are joined on a grid of this many ems, so that glyphs which only touch leave no crack."""
_FLATNESS = 4e-5
_ARC_TOLERANCE = 2e-4
"""How far an arc may stray from the outline, in ems."""
_MAX_POINTS = 50_000
_STRAIGHT = 0.03
"""A longer edge than this is a line of the font, and not a piece of a flattened curve."""


class FlatteningPen:
    """Collects contours as points. The methods' names are those of the pen protocol of fontTools."""

    def __init__(self, scale: float) -> None:
        self.contours: list[Floats] = []
        self._scale = scale
        self._pieces: list[Floats] = []

    def moveTo(self, point: Point) -> None:
        self._pieces = [np.array([point]) * self._scale]

    def curveTo(self, *points: Point) -> None:
        controls = np.vstack([self._pieces[-1][-1], np.array(points) * self._scale])
        degree = len(points)
        bend = np.hypot(*np.diff(controls, 2, axis=0).T).max(initial=0)
        steps = math.ceil(math.sqrt(degree * (degree - 1) * bend / (8 * _FLATNESS)))  # Wang's formula.
        t = np.linspace(0, 1, min(max(steps, 1), 256) + 1)[1:, None]
        order = np.arange(degree + 1)
        weights = [math.comb(degree, each) for each in order] * t**order * (1 - t) ** (degree - order)
        self._pieces.append(weights @ controls)

    lineTo = qCurveTo = curveTo

    def closePath(self) -> None:
        self.contours.append(np.vstack([*self._pieces, self._pieces[0]]))


def filled(contours: list[Floats]) -> Area:
    """Return the area that closed contours wind around, by the non-zero rule."""
    contours = [each for each in contours if len(each) > 3]
    if not contours:
        return shapely.Polygon()
    if sum(map(len, contours)) > _MAX_POINTS:
        raise FxloomError(f"a glyph's outline needs more than the limit of {_MAX_POINTS:,} points")
    edges = shapely.union_all(shapely.multilinestrings([*map(shapely.LineString, contours)]), grid_size=GRID)
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(edges)))
    starts = np.vstack([each[:-1] for each in contours])
    ends = np.vstack([each[1:] for each in contours])
    inside = shapely.get_coordinates(shapely.point_on_surface(faces))
    kept = [_winding(starts - each, ends - each) != 0 for each in inside]
    return shapely.union_all(faces[np.array(kept, bool)], grid_size=GRID)


def _winding(starts: Floats, ends: Floats) -> int:
    """Count how often edges go round the origin."""
    return round(float(np.arctan2(_cross(starts, ends), (starts * ends).sum(1)).sum()) / math.tau)


def _cross(a: Floats, b: Floats) -> Floats:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]


class Arcs(NamedTuple):
    """Chains of arcs, as their joints. The inside is on their right."""

    points: Floats
    bulges: Floats
    """For the arc that ends at each joint, the sine of half its angle. It is NaN where a chain starts."""
    normals: Floats
    """The outward direction at each joint, as the sum of its two edges' normals."""


def fit_arcs(area: Area) -> Arcs:
    """Follow an area's edge with few arcs, by halving each arc that strays too far from it."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area, exterior_cw=True)))
    points, ring = shapely.get_coordinates(shapely.remove_repeated_points(rings), return_index=True)
    is_first = np.diff(ring, prepend=-1) != 0
    is_last = np.roll(is_first, -1)
    after, before = np.roll(points, -1, axis=0) - points, points - np.roll(points, 1, axis=0)
    after[is_last], before[is_first] = after[is_first], before[is_last]
    lengths = np.hypot(*after.T), np.hypot(*before.T)
    tangents = after / lengths[0][:, None] + before / lengths[1][:, None]
    is_corner = np.hypot(*tangents.T) < 2 * math.cos(math.radians(10))
    is_joint = is_first | is_last | is_corner | (np.maximum(*lengths) > _STRAIGHT)
    while True:
        joints = np.flatnonzero(is_joint)
        bulges, errors = _fit(points, joints)
        strays = (errors > _ARC_TOLERANCE) & (np.diff(joints) > 1)
        if not strays.any():
            bulges = np.where(is_first[joints], np.nan, np.append(0, bulges))
            return Arcs(points[joints], bulges, tangents[joints, ::-1] * (-1, 1))
        is_joint[(joints[:-1] + joints[1:])[strays] // 2] = True


def _fit(points: Floats, joints: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """Return the bulge of an arc through the middle point between each two joints, and its worst error."""
    starts, ends = points[joints[:-1]], points[joints[1:]]
    middles = points[(joints[:-1] + joints[1:]) // 2]
    first, second = middles - starts, ends - middles
    half_angles = np.where(np.diff(joints) > 1, np.arctan2(_cross(second, first), (first * second).sum(1)), 0)
    is_shallow = abs(half_angles) < 1
    bulges = np.where(is_shallow, np.sin(half_angles), 0)
    arc = np.repeat(np.arange(len(starts)), np.diff(joints))
    errors = [
        arc_distances(probes[:, 0], probes[:, 1], starts[arc], ends[arc], bulges[arc])
        for probes in (points[:-1], (points[:-1] + points[1:]) / 2)
    ]
    return bulges, np.where(is_shallow, np.maximum.reduceat(np.maximum(*errors), joints[:-1]), np.inf)


def arc_distances(x: Floats, y: Floats, starts: Floats, ends: Floats, bulges: Floats) -> Floats:
    """Return the distances from points to arcs, which broadcast. `glyph_field.py` explains the formula."""
    (middle_x, middle_y), (half_x, half_y) = (starts + ends).T / 2, (ends - starts).T / 2
    half = np.maximum(np.hypot(half_x, half_y), 1e-12)
    x, y, axis_x, axis_y = x - middle_x, y - middle_y, half_x / half, half_y / half
    along, across = abs(x * axis_x + y * axis_y), y * axis_x - x * axis_y
    curvature, cosine, past = bulges / half, np.sqrt(1 - bulges * bulges), along - half
    across_squared = across * across
    power = curvature * (past * (along + half) + across_squared) + 2 * cosine * across
    to_circle = abs(power) / (1 + np.sqrt(abs(1 + curvature * power)))
    is_facing = past * cosine < across * bulges
    return np.asarray(np.where(is_facing, to_circle, np.sqrt(past * past + across_squared)))
