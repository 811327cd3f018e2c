"""Polygons whose corners are expressions, so that moving one compiles nothing."""

from collections.abc import Sequence
from itertools import pairwise

from fxloom.node import Expr, FxloomError, clamp, dot, lift, maximum, minimum, nonzero, select, sqrt
from fxloom_nodes.common.plane import rotated, wedge

MOST_POINTS = 256
Ring = tuple[Expr, ...]


def limited(value: Expr) -> Expr:
    """A position or a length, small enough that products of several stay finite."""
    return clamp(value, -1e4, 1e4)


def placed(point: Expr, position: Expr, angle: Expr, scale: Expr) -> Expr:
    """A point scaled and turned about the origin, and then moved."""
    return limited(rotated(point * limited(scale), angle) + limited(position))


def ring_of(points: Sequence[Expr]) -> Ring:
    if len(points) > MOST_POINTS:
        raise FxloomError(f"the polygon has {len(points):,} points; the limit is {MOST_POINTS}")
    return tuple(map(limited, points))


def sides(ring: Ring) -> list[tuple[Expr, Expr]]:
    return list(pairwise((*ring, *ring[:1])))


def area(ring: Ring) -> Expr:
    """Positive for a ring that runs counter-clockwise."""
    return sum((wedge(a - ring[0], b - ring[0]) for a, b in sides(ring)), lift(0)) * 0.5


def crosses(place: Expr, start: Expr, end: Expr) -> Expr:
    """Whether a side passes to the right of a place. An odd number do so for a place inside."""
    span = end - start
    spans_row = (minimum(start.y, end.y) <= place.y) & (place.y < maximum(start.y, end.y))
    return spans_row & (place.x < start.x + (place.y - start.y) * (span.x / nonzero(span.y)))


def signed_distance(place: Expr, *rings: Ring) -> Expr:
    """Negative inside, by the even-odd rule, so a ring may cross itself or lie within another."""
    squared, side = lift(1e12), lift(1)
    for start, end in (each for ring in rings for each in sides(ring)):
        way, span = place - start, end - start
        gap = way - span * clamp(dot(way, span / maximum(dot(span, span), 1e-20)))
        squared = minimum(squared, dot(gap, gap))
        side *= select(crosses(place, start, end), -1, 1)
    return sqrt(squared) * side
