"""Nodes that make one curve from others: trimming and morphing."""

from fxloom import node as fx
from fxloom.node import Expr, Float, clamp, maximum, minimum, mix, node, port, select, vector
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.curves.paths import curve_path
from fxloom_nodes.curves.spline import TINY, CurvePoint, Segment, Spline, last_index_where

_LOOP = [vector(*point) for point in ((0, 0.35), (0.35, 0), (0, -0.35), (-0.35, 0))]


@node("Curve", synonyms=("trim paths", "draw on", "write on", "reveal", "grow", "cut"))
def curve_trim(
    curve: Spline | None,
    start: Float = port(0, 0, 1, uniform=True),
    end: Float = port(0.7, 0, 1, uniform=True),
    offset: Float = port(0, -1, 1, uniform=True),
) -> Spline:
    """The part of a curve from `start` to `end`, which are fractions of its length.

    `offset` slides that part along, and what passes the end comes back at the start. The result is a curve of
    its own, so a stroke's taper fits the part that is left.
    """
    whole = curve or curve_path()
    low, high = clamp(minimum(start, end)), clamp(maximum(start, end))
    first, length = fx.fract(low + clamp_safe(offset)) * whole.length, (high - low) * whole.length
    exists, main = whole.exists & (high > low), whole.main_count

    def point_at(distance: Expr) -> CurvePoint:
        reached = first + distance
        wraps = reached > whole.length * (1 + 1e-6)
        return whole.point_at(select(wraps, reached - whole.length, minimum(reached, whole.length)))

    def segment(index: Expr) -> Segment:
        """The segments are rotated so that the one that is cut at `first` comes both first and last."""
        rotated = index + last_index_where(main, lambda each: whole.segment(each).along.x <= first)
        is_main = index <= main
        own = whole.segment(select(is_main, select(rotated < main, rotated, rotated - main), index - 1))
        wraps = select(is_main, rotated >= main, own.along.y < first)
        zero = select(wraps, first - whole.length, first)
        kept = clamp(own.along, zero, zero + length)
        along, subpath = clamp(own.along - zero, 0, length), clamp(own.subpath - zero, 0, length)
        # The part of a loop that passes the loop's start is still one subpath.
        is_cut = whole.closed | (own.subpath.x < zero)
        is_dot = (whole.length < TINY) | ((own.along.x >= own.along.y) & fx.equal(kept.x, own.along.x))
        return Segment(
            select(kept.x > own.along.x, own.position(kept.x), own.start),
            own.position(kept.y),
            along,
            vector(own.width(kept.x), own.width(kept.y)),
            select(whole.closed, vector(0, length), subpath),
            select(is_cut, point_at(fx.lift(0.0)).position, own.origin),
            own.shown & exists & ((along.y > along.x + 1e-7 * whole.length) | is_dot),
        )

    closed = whole.closed & (high - low >= 1)
    return Spline(whole.count + 1, segment, point_at, length, closed, exists, whole.side_count)


@node("Curve", synonyms=("blend paths", "interpolate", "tween", "shape morph"))
def curve_morph(a: Spline | None, b: Spline | None, amount: Float = port(0.5, 0, 1, uniform=True)) -> Spline:
    """A curve that turns from `a` into `b`. Points at the same fraction of each one's length are paired.

    The two may have any numbers of points and subpaths. To pair other points of a loop, move its start with
    the `offset` of a `curve_trim`. A bolt's forks are left out.
    """
    first, second = a or curve_path(), b or curve_path(points=_LOOP, closed=fx.lift(True))
    amount = clamp(amount, -16, 16)
    length = mix(first.length, second.length, clamp(amount))

    def start_of(curve: Spline, index: Expr) -> Expr:
        return curve.fraction(curve.segment(clamp(index, 0, curve.main_count - 1)).along.x)

    def range_of(curve: Spline, distances: Expr) -> Expr:
        """A curve of one point is paired with the whole of the other."""
        return select(curve.length < TINY, vector(0, 1), curve.fraction(distances))

    def segment(index: Expr) -> Segment:
        """There is a vertex wherever either curve has one. Merging the two lists finds a segment of each."""

        def comes_in_time(own: Expr) -> Expr:
            other = index - own + 1
            is_before = start_of(first, own) <= start_of(second, other)
            return (own <= index) & ((other >= second.main_count) | is_before)

        in_first = last_index_where(first.main_count, comes_in_time)
        in_second = clamp(index - in_first, 0, second.main_count - 1)
        pair = [
            (curve, curve.segment(select(curve.length < TINY, 0, number)))
            for curve, number in ((first, in_first), (second, in_second))
        ]

        def overlap(ranges: list[Expr]) -> Expr:
            return vector(maximum(ranges[0].x, ranges[1].x), minimum(ranges[0].y, ranges[1].y))

        def blend(values: list[Expr]) -> Expr:
            return mix(values[0], values[1], amount)

        along = overlap([range_of(curve, own.along) for curve, own in pair])
        subpath = overlap([range_of(curve, own.subpath) for curve, own in pair])
        start, end = (
            blend([own.position(at * curve.length) for curve, own in pair]) for at in fx.split(along)
        )
        widths = [vector(*(own.width(at * curve.length) for at in fx.split(along))) for curve, own in pair]
        origins = [
            select(
                curve.fraction(own.subpath.x) >= subpath.x - 1e-6,
                own.origin,
                curve.point_at(subpath.x * curve.length).position,
            )
            for curve, own in pair
        ]
        shown = pair[0][1].shown & pair[1][1].shown & (along.y > along.x)
        return Segment(start, end, along * length, blend(widths), subpath * length, blend(origins), shown)

    def point_at(distance: Expr) -> CurvePoint:
        share = distance / maximum(length, TINY)
        one, other = (curve.point_at(share * curve.length) for curve in (first, second))
        velocity = mix(one.tangent * first.length, other.tangent * second.length, amount)
        return CurvePoint(mix(one.position, other.position, amount), unit_or(velocity, one.tangent))

    closed = (first.closed | (amount >= 1)) & (second.closed | (amount <= 0))
    count = first.main_count + second.main_count - 1
    return Spline(count, segment, point_at, length, closed, first.exists & second.exists)
