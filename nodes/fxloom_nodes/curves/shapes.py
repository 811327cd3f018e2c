"""Nodes that turn a curve into fields: a filled shape, a stroke, and the distances along and across it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from fxloom import node as fx
from fxloom.node import Curve, Expr, Float, Vec2, clamp, maximum, minimum, node, port, select, vector
from fxloom_nodes.color.ramps import sample_curve
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.common.gpu_arrays import computed_array, computed_arrays, entry_at
from fxloom_nodes.common.plane import cross_2d, from_plane
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.curves.nearest import FAR, HIDDEN, Disc, Sweep, find_nearest
from fxloom_nodes.curves.paths import curve_path
from fxloom_nodes.curves.spline import TINY, Segment, Spline

_NOWHERE = 1e6
"""Both coordinates of an edge that is not there."""


class StrokeOutputs(NamedTuple):
    out: Float
    along: Float
    across: Float
    uv: Vec2


class CoordinateOutputs(NamedTuple):
    out: Float
    distance: Float
    across: Float
    nearest: Vec2


class _Edge(NamedTuple):
    """A segment with no width."""

    sweep: Sweep

    def bound(self, position: Expr) -> Disc:
        return self.sweep.disc(self.sweep.nearest_share(position))

    def distance(self, position: Expr) -> Expr:
        return self.bound(position).distance(position)


class _Dashes(NamedTuple):
    length: Expr
    period: Expr
    offset: Expr

    def around(self, distance: Expr) -> Expr:
        """Return the start and the end of the dash that is nearest to a distance along the curve."""
        number = fx.floor((distance - self.offset - self.length * 0.5) / self.period + 0.5)
        dash = self.offset + number * self.period + vector(0, self.length)
        return select(self.period > self.length, dash, vector(-FAR, FAR))


class _StrokePart(NamedTuple):
    """A segment of a stroke, less the gaps between its dashes."""

    sweep: Sweep
    along: Expr
    dashes: _Dashes | None
    flat_ends: Expr | None
    """For flat caps, the distances along the curve at which its subpath is cut off."""

    def distance_along(self, share: Expr) -> Expr:
        return fx.mix(self.along.x, self.along.y, share)

    def nearest(self, position: Expr) -> tuple[Expr, Expr]:
        """Return the share of the sweep whose disc is nearest, and the range of the dash that has it."""
        share = self.sweep.nearest_share(position)
        if self.dashes is None:
            return share, vector(-FAR, FAR)
        wanted = self.distance_along(share)
        dash, period = self.dashes.around(wanted), self.dashes.period
        # The nearest dash may miss this segment, while the one on the other side of the gap touches it.
        dash += select(dash.x > self.along.y, -period, select(dash.y < self.along.x, period, 0))
        shift = (clamp(wanted, dash.x, dash.y) - wanted) / maximum(self.along.y - self.along.x, TINY)
        return clamp(share + shift), dash

    def bound(self, position: Expr) -> Disc:
        disc = self.sweep.disc(self.nearest(position)[0])
        return disc if self.flat_ends is None else Disc(disc.center, -abs(disc.radius))

    def distance(self, position: Expr) -> Expr:
        share, dash = self.nearest(position)
        disc = self.sweep.disc(share)
        if self.flat_ends is None:
            return disc.distance(position)
        heading, offset = unit_or(self.sweep.end - self.sweep.start, (1, 0)), position - disc.center
        reached = self.distance_along(share) + fx.dot(offset, heading)
        past = maximum(
            maximum(dash.x, self.flat_ends.x) - reached, reached - minimum(dash.y, self.flat_ends.y)
        )
        beside = abs(cross_2d(heading, offset)) - disc.radius
        outside = fx.length(maximum(vector(past, beside), 0))
        return maximum(disc.distance(position), select(past > 0, outside, past))


class _Found(NamedTuple):
    distance: Expr
    along: Expr
    across: Expr
    disc: Disc


def _search_stroke(
    curve: Spline, radii: Callable[[Segment], Expr], dashes: _Dashes | None = None, flat: bool = False
) -> _Found:
    def entry(index: Expr) -> list[Expr]:
        segment = curve.segment(index)
        shown = segment.shown
        if dashes:
            dash = dashes.around(fx.dot(segment.along, 0.5))
            shown &= (dash.x <= segment.along.y) & (dash.y >= segment.along.x)
        ends = select(curve.closed, vector(-FAR, FAR), segment.subpath)
        sizes = select(shown, radii(segment), HIDDEN)
        return [vector(segment.start, segment.end), vector(sizes, segment.along), vector(ends, 0, 0)]

    arrays = computed_arrays(fx.lift(curve.count), entry)

    def part(index: Expr) -> _StrokePart:
        line, sizes, ends = (entry_at(array, index) for array in arrays)
        return _StrokePart(Sweep(line.xy, line.zw, sizes.xy), sizes.zw, dashes, ends.xy if flat else None)

    distance, index, position = find_nearest(curve.count, part)
    found = part(index)
    share = found.nearest(position)[0]
    disc = found.sweep.disc(share)

    def heading(number: Expr) -> Expr:
        sweep = part(clamp(number, 0, curve.count - 1)).sweep
        is_joined = minimum(fx.length(sweep.start - disc.center), fx.length(sweep.end - disc.center)) < 1e-6
        return select(is_joined, unit_or(sweep.end - sweep.start, 0), 0)

    # Outside a sharp corner, only the mean direction of its two segments tells the sides apart.
    forward = unit_or(found.sweep.end - found.sweep.start, 0) + heading(index + select(share < 0.5, -1, 1))
    away = position - disc.center
    across = fx.length(away) * select(cross_2d(forward, away) < 0, -1, 1)
    return _Found(distance, found.distance_along(share), select(distance < FAR, across, FAR), disc)


@node("Shape", synonyms=("stroke path", "taper", "dash", "dotted line", "ribbon", "brush", "outline", "sdf"))
def curve_stroke(
    curve: Spline | None,
    width: Float = port(0.04, 0, 0.3),
    taper: Curve = port(((0, 1), (1, 1))),
    caps: Literal["round", "flat"] = "round",
    dash: Float = port(0.08, 0, 0.5, uniform=True),
    gap: Float = port(0, 0, 0.5, uniform=True),
    dash_offset: Float = port(0, -1, 1, uniform=True),
) -> StrokeOutputs:
    """The signed distance to a line along a curve, `width` canvas heights wide. Draw it with `fill`.

    `width` is a field, read on the curve, and `taper` multiplies it from the curve's start to its end. With a
    `gap` the line is dashed, and a `dash` of 0 gives dots. `along` runs from 0 to 1, and `across` from −1 at
    the right edge to 1 at the left. `uv` lays a picture along the line.
    """
    spline = curve or curve_path()
    length = maximum(clamp_safe(dash), 0)
    period = maximum(length + maximum(clamp_safe(gap), 0), 1e-6)
    dashes = None if fx.always(gap <= 0) else _Dashes(length, period, fx.mod(clamp_safe(dash_offset), period))

    def radius(position: Expr, along: Expr) -> Expr:
        tapered = clamp_safe(sample_curve(taper, spline.fraction(along)))
        return clamp(clamp_safe(fx.bind(width, uv=from_plane(position))) * tapered, 0, 1e4) * 0.5

    def radii(segment: Segment) -> Expr:
        return (
            vector(radius(segment.start, segment.along.x), radius(segment.end, segment.along.y))
            * segment.widths
        )

    found = _search_stroke(spline, radii, dashes, caps == "flat")
    along, across = clamp(spline.fraction(found.along)), found.across / maximum(found.disc.radius, 1e-6)
    return StrokeOutputs(found.distance, along, across, vector(along, 0.5 - across * 0.5))


@node("Curve", synonyms=("distance along", "distance to curve", "nearest point", "spline mapper", "bend"))
def curve_coordinates(curve: Spline | None) -> CoordinateOutputs:
    """How far along a curve its nearest point is, from 0 to 1, and as a `distance` in canvas heights.

    `across` is the distance to that point, positive on the curve's left, and `nearest` is its 2D position.
    """
    spline = curve or curve_path()
    found = _search_stroke(spline, lambda _: vector(0, 0))
    return CoordinateOutputs(
        clamp(spline.fraction(found.along)), found.along, found.across, found.disc.center
    )


@node("Shape", synonyms=("fill path", "freeform", "blob", "roto", "svg", "sdf"))
def curve_fill(curve: Spline | None) -> Float:
    """The signed distance to the area inside a curve. Draw it with `fill`, `stroke` or `shape_mask`.

    An open subpath is closed by a straight line. An SVG file has its own fill rules, and any other curve is
    filled even-odd.
    """
    spline = curve or curve_path()
    edges = spline.outline or spline
    count = edges.count if spline.outline else edges.main_count * 2

    def entry(index: Expr) -> Expr:
        """The segments come first, and then the line that each adds if it is the last of its subpath."""
        closes = index >= edges.main_count
        segment = edges.segment(fx.minimum(select(closes, index - edges.main_count, index), edges.count - 1))
        is_last = segment.along.y >= segment.subpath.y - 1e-6 * edges.length
        is_last &= segment.along.x < segment.subpath.y - 1e-6 * edges.length
        line = select(closes, vector(segment.end, segment.origin), vector(segment.start, segment.end))
        return select(segment.shown & (is_last | ~closes), line, _NOWHERE)

    lines = computed_array(fx.lift(count), entry)

    def part(index: Expr) -> _Edge:
        line = entry_at(lines, index)
        radius = select(line.x < _NOWHERE, 0.0, HIDDEN)
        return _Edge(Sweep(line.xy, line.zw, vector(radius, radius)))

    return find_nearest(count, part, filled=True).distance
