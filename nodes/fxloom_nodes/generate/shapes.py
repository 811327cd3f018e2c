"""Shapes as signed distances: canvas heights to the nearest edge, negative inside."""

from typing import Literal

from fxloom.node import (
    Expr,
    Float,
    Int,
    Value,
    Vec2,
    clamp,
    dot,
    hints,
    length,
    lift,
    maximum,
    minimum,
    mod,
    node,
    port,
    select,
    sign,
    tiling,
    vector,
)
from fxloom_nodes.common.plane import aspect, bounded, direction, heading, point, rotated
from fxloom_nodes.common.tiling import nearest, over_copies

Caps = Literal["round", "flat"]
_MAX_SIDES = 1024


def _local(center: Expr, angle: Expr) -> Expr:
    """This position as a shape sees it, which was turned and moved from the origin."""
    return rotated(point() - bounded(center), -angle)


def _tiled(distance: Expr, center: Expr, reach: Value) -> Expr:
    """On a tiling canvas, the distance to the nearest copy of a shape within `reach` of `center`."""
    # Any copy whose centre is this near may be the nearest.
    within = abs(bounded(lift(reach))) + aspect() * 0.5
    return select(tiling(), over_copies(distance, bounded(center), within, 1e30, minimum), distance)


def _corner(beyond: Expr) -> Expr:
    """The distance to a right-angled corner, from how far a point is past each of its sides."""
    return length(maximum(beyond, 0)) + minimum(maximum(beyond.x, beyond.y), 0)


def _to_segment(place: Expr, start: Expr, end: Expr) -> Expr:
    way, span = place - start, end - start
    return length(way - span * clamp(dot(way, span) / maximum(dot(span, span), 1e-20)))


@node(
    "Shape",
    synonyms=("disc", "dot", "round", "sdf"),
    hints=[hints.PointHandle("center"), hints.RadiusHandle("radius")],
)
def circle(center: Vec2 = port((0, 0), -1, 1), radius: Float = port(0.35, 0, 1)) -> Float:
    """The signed distance to a circle, in canvas heights. Draw it with `fill`, `stroke` or `shape_mask`."""
    return length(nearest(point() - bounded(center))) - radius


@node(
    "Shape",
    synonyms=("rectangle", "square", "rounded rectangle", "panel", "button", "sdf"),
    hints=[hints.PointHandle("center")],
)
def box(
    center: Vec2 = port((0, 0), -1, 1),
    size: Vec2 = port((0.7, 0.5), 0, 2),
    angle: Float = port(0, -180, 180),
    rounding: Float = port(0, 0, 0.5),
) -> Float:
    """The signed distance to a rectangle, whose corners are arcs of radius `rounding`."""
    half = abs(size) * 0.5
    arc = clamp(rounding, 0, minimum(half.x, half.y))
    return _tiled(_corner(abs(_local(center, angle)) - half + arc) - arc, center, length(bounded(half)))


@node(
    "Shape",
    synonyms=("segment", "capsule", "beam", "bar", "sdf"),
    hints=[hints.PointHandle("start"), hints.PointHandle("end")],
)
def line(
    start: Vec2 = port((-0.3, -0.2), -1, 1),
    end: Vec2 = port((0.3, 0.2), -1, 1),
    thickness: Float = port(0.06, 0, 0.5),
    caps: Caps = "round",
) -> Float:
    """The signed distance to a line `thickness` canvas heights thick. Round caps reach past its ends."""
    start, end, thickness = map(bounded, (start, end, thickness))
    middle, span = (start + end) * 0.5, length(end - start)
    if caps == "round":
        distance = _to_segment(point(), start, end) - thickness * 0.5
    else:
        distance = _corner(abs(_local(middle, heading(end - start))) - vector(span, thickness) * 0.5)
    return _tiled(distance, middle, (span + abs(thickness)) * 0.5)


@node(
    "Shape",
    synonyms=("triangle", "pentagon", "hexagon", "ngon", "sdf"),
    hints=[hints.PointHandle("center"), hints.RadiusHandle("radius")],
)
def polygon(
    center: Vec2 = port((0, 0), -1, 1),
    radius: Float = port(0.4, 0, 1),
    sides: Int = port(6, 3, 12),
    angle: Float = port(0, -180, 180),
    rounding: Float = port(0, 0, 0.5),
) -> Float:
    """The signed distance to a regular polygon with its corners at `radius`, one of them straight up."""
    half = 180 / clamp(sides, 3, _MAX_SIDES)
    return _tiled(_rosette(_local(center, angle), half, radius, direction(half).x, rounding), center, radius)


@node(
    "Shape",
    synonyms=("burst", "sparkle", "badge", "sdf"),
    hints=[hints.PointHandle("center"), hints.RadiusHandle("radius")],
)
def star(
    center: Vec2 = port((0, 0), -1, 1),
    radius: Float = port(0.42, 0, 1),
    points: Int = port(5, 2, 16),
    inner: Float = port(0.45, 0, 1),
    angle: Float = port(0, -180, 180),
    rounding: Float = port(0, 0, 0.2),
) -> Float:
    """The signed distance to a star with its tips at `radius`, one of them straight up.

    The notches between them are `inner` times as far out. `rounding` blunts the tips.
    """
    half = 180 / clamp(points, 2, _MAX_SIDES)
    return _tiled(_rosette(_local(center, angle), half, radius, clamp(inner), rounding), center, radius)


def _rosette(place: Expr, half: Expr, radius: Expr, inner: Expr, rounding: Expr) -> Expr:
    """One side, from a tip to `half` degrees round from it, mirrored all the way round."""
    folded = length(place) * direction(abs(mod(heading(place) - 90 + half, 2 * half) - half))
    tip, notch = vector(1, 0), direction(half) * inner
    outward = vector(notch.y, 1 - notch.x) / length(notch - tip)
    # A smaller shape is grown by the rounding, so that the sides stay where they are.
    radius = maximum(bounded(radius), 0)
    arc = clamp(rounding, 0, radius * outward.x)
    size = radius - arc / maximum(outward.x, 1e-9)
    side = select(dot(folded - tip * size, outward) < 0, -1, 1)
    return _to_segment(folded, tip * size, notch * size) * side - arc


@node(
    "Shape",
    synonyms=("arc", "annulus", "donut", "progress", "cooldown", "pie", "sdf"),
    hints=[hints.PointHandle("center"), hints.RadiusHandle("radius")],
)
def ring(
    center: Vec2 = port((0, 0), -1, 1),
    radius: Float = port(0.33, 0, 1),
    thickness: Float = port(0.1, 0, 1),
    sweep: Float = port(360, -360, 360),
    angle: Float = port(90, -180, 180),
    caps: Caps = "round",
) -> Float:
    """The signed distance to a ring, or to the arc of it that runs `sweep` degrees on from `angle`.

    `radius` is to the middle of the band. With flat caps and a `thickness` of twice that, it is a pie slice.
    """
    half, reach = minimum(abs(sweep), 360) * 0.5, thickness * 0.5
    distance = _arc(_local(center, angle + half * sign(sweep)), half, radius, reach, caps)
    return _tiled(distance, center, abs(radius) + abs(reach))


def _arc(place: Expr, half: Expr, radius: Expr, reach: Expr, caps: Caps) -> Expr:
    """A band `reach` to each side of `radius`, and `half` degrees to each side of the x axis."""
    place, tip = vector(place.x, abs(place.y)), direction(half)
    whole, beside = half >= 180, heading(place) < half
    to_rim = abs(length(place) - radius) - reach
    if caps == "round":
        return select(whole | beside, to_rim, length(place - tip * radius) - reach)
    to_cap = _to_segment(place, tip * maximum(radius - reach, 0), tip * (radius + reach))
    to_rim = select(reach >= radius, length(place) - radius - reach, to_rim)  # There is no hole.
    return select(whole, to_rim, select(beside, maximum(to_rim, -to_cap), to_cap))


@node("Shape", synonyms=("union", "subtract", "intersect", "boolean", "smooth minimum", "metaball", "sdf"))
def combine_shapes(
    a: Float = port(circle(vector(-0.14, -0.08), lift(0.26))),
    b: Float = port(box(vector(0.16, 0.12), vector(0.42, 0.42))),
    operation: Literal["union", "subtract", "intersect", "exclude"] = "union",
    smoothness: Float = port(0, 0, 0.5),
) -> Float:
    """Join two shapes, cut `b` out of `a`, or keep what is in both or in just one.

    With `smoothness` they melt together wherever their distances are within that much of each other.
    """
    reach = maximum(bounded(smoothness), 0)

    def least(x: Expr, y: Expr) -> Expr:
        """Inigo Quilez's quadratic smooth minimum."""
        overlap = maximum(reach - abs(x - y), 0)
        return minimum(x, y) - overlap * overlap * (0.25 / maximum(reach, 1e-12))

    if operation == "union":
        return least(a, b)
    if operation == "exclude":
        return -least(-least(a, b), -least(-a, -b))
    return -least(-a, b if operation == "subtract" else -b)
