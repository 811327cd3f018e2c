"""Finds the nearest of many segments at each pixel, without looking at them all.

A segment is a disc that is swept along a line while its radius changes. A grid lies over the plane, and each
cell lists the segments that can be the nearest anywhere in it. Small passes make those lists, whenever the
segments change:

1. Each cell finds the disc that is nearest to its reference point. The distance to that disc is an upper
   bound on the answer, all over the cell.
2. The distance to a segment is a convex function, so its tangent plane at the reference point is a lower
   bound. If that plane is above the upper bound at all four corners, it is above it in the whole cell, and
   the segment is left out.

So the result is exact, at any magnification. To give the lists a fixed size, the segments are divided into
sections. A cell keeps one range of indices for each section, and a bit mask of the ranges that are not empty.

For a filled shape, the first step also counts the edges to the right of the reference point. A pixel adds
the edges between itself and that point, which are all on the cell's list.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from fxloom import node as fx
from fxloom.node import Expr, FxloomError, Value, clamp, convert, dot, maximum, minimum, select, vector
from fxloom_nodes.common.gpu_arrays import divide_whole
from fxloom_nodes.common.plane import aspect, cross_2d, point
from fxloom_nodes.common.polygons import clamp_safe, ray_crosses
from fxloom_nodes.curves.spline import TINY

MAX_SEGMENTS = 62_400
"""Software OpenGL ends a pixel's loops after 65,535 rounds."""
HIDDEN = -1e6
"""The radius of a segment that is not there."""
FAR = 1e5
"""The distance to a curve that has no segments."""
_MAX_SECTIONS = 24
"""A 32-bit float holds a mask of this many bits."""
_INNER = clamp(fx.ceil(fx.canvas().y / 16), 2, 20)
"""The cells from the canvas's centre to its edge."""
_OUTER = 3
"""The cells beyond those, each four times as wide as the one before."""
_SIDE = 2 * (_INNER + _OUTER)
_REFERENCE = (0.4871, 0.5137)
"""A cell's reference point is off its centre, where an edge at round coordinates might pass through it."""


class Disc(NamedTuple):
    center: Expr
    radius: Expr

    def distance(self, position: Expr) -> Expr:
        return fx.length(position - self.center) - self.radius


class Sweep(NamedTuple):
    """A disc that moves from `start` to `end`, with the two `radii` there."""

    start: Expr
    end: Expr
    radii: Expr

    def nearest_share(self, position: Expr) -> Expr:
        """Return how far along the sweep the disc is whose edge is nearest, from 0 to 1."""
        span, offset = self.end - self.start, position - self.start
        squared, growth = maximum(dot(span, span), TINY**2), self.radii.y - self.radii.x
        # The outline is tangent to the discs, so the nearest one lies towards the wider end.
        lead = abs(cross_2d(span, offset)) * growth / fx.sqrt(maximum(squared - growth * growth, TINY**2))
        return select(
            growth * growth < squared, clamp((dot(offset, span) + lead) / squared), fx.step(0, growth)
        )

    def disc(self, share: Expr) -> Disc:
        return Disc(fx.mix(self.start, self.end, share), fx.mix(self.radii.x, self.radii.y, share))


class Part(Protocol):
    """What is drawn of one segment, which lies within its sweep."""

    @property
    def sweep(self) -> Sweep: ...

    def distance(self, position: Expr) -> Expr: ...

    def bound(self, position: Expr) -> Disc:
        """Return a disc near `position` whose distance is nowhere less than this part's."""


class Nearest(NamedTuple):
    distance: Expr
    segment: Expr
    """The index of the nearest segment."""
    position: Expr
    """The point being shaded. On a tiling canvas, it is the copy of that point which is nearest."""


def _half_size() -> Expr:
    return aspect() * (0.5 + fx.margin())


def _cell_of(position: Expr) -> Expr:
    cells = position / _half_size() * _INNER
    beyond = fx.log(1 + maximum(abs(cells) - _INNER, 0)) * (1 / math.log(4))
    return clamp(fx.floor(clamp(cells, -_INNER, _INNER) + fx.sign(cells) * beyond) + _SIDE / 2, 0, _SIDE - 1)


def _place_in(cell: Expr, share: Value) -> Expr:
    """Return a position in a cell. This is the inverse of `_cell_of`."""
    line = cell + share - _SIDE / 2
    beyond = fx.exp(maximum(abs(line) - _INNER, 0) * math.log(4)) - 1
    beyond += fx.step(_SIDE / 2, abs(line)) * 1e6  # The outermost cells have no end.
    return (clamp(line, -_INNER, _INNER) + fx.sign(line) * beyond) * _half_size() / _INNER


def _per_cell(layers: int, value: Callable[[Expr, Expr], Expr]) -> Callable[[Expr, Value], Expr]:
    """Draw a vec4 for each cell and layer, and return the function that reads one."""
    size = vector(_SIDE, _SIDE * layers)
    pixel = fx.floor(fx.to_image(fx.uv()) * size)
    layer, row = divide_whole(pixel.y, _SIDE)
    image = fx.raster(fx.Draw(value(vector(pixel.x, row), layer)), size=size)
    return lambda cell, layer: fx.fetch(image, cell + vector(0, convert(layer, "float") * _SIDE) + 0.5)


def _flip(parity: Expr, condition: Expr) -> Expr:
    return select(condition, 1 - parity, parity)


def _crosses_between(a: Expr, b: Expr, edge: Sweep) -> Expr:
    """Test whether an edge crosses the line from `a` to `b`. A vertex on that line counts for one side."""

    def differ(first: Expr, second: Expr) -> Expr:
        return ~fx.equal(fx.step(0, first), fx.step(0, second))

    span = edge.end - edge.start
    straddles = differ(cross_2d(b - a, edge.start - a), cross_2d(b - a, edge.end - a))
    return straddles & differ(cross_2d(span, a - edge.start), cross_2d(span, b - edge.start))


@dataclass(frozen=True)
class _Search:
    count: int
    part: Callable[[Expr], Part]
    filled: bool

    @property
    def sections(self) -> int:
        return min(math.ceil(self.count / 16), _MAX_SECTIONS)

    @property
    def section_size(self) -> int:
        return math.ceil(self.count / self.sections)

    def _over_section(
        self, section: Expr, start: Sequence[Value], body: Callable[..., Sequence[Expr]]
    ) -> tuple[Expr, ...]:
        first = section * self.section_size
        rounds = clamp(self.count - first, 0, self.section_size)
        return fx.loop(rounds, start, lambda step, *values: body(first + step, *values))

    def bound_in_section(self, cell: Expr, section: Expr) -> Expr:
        """Return the centre and the radius of a section's nearest disc, and the parity of its crossings."""
        reference = _place_in(cell, _REFERENCE)

        def visit(index: Expr, least: Expr, best: Expr, parity: Expr) -> list[Expr]:
            part = self.part(index)
            disc, sweep = part.bound(reference), part.sweep
            distance = disc.distance(reference)
            if self.filled:
                parity = _flip(parity, ray_crosses(reference, sweep.start, sweep.end))
            return [minimum(least, distance), select(distance < least, vector(*disc), best), parity]

        return vector(*self._over_section(section, [FAR, (0, 0, -FAR), 0.0], visit)[1:])

    def bound_in_cell(self, cell: Expr, of_section: Callable[[Expr, Value], Expr]) -> Expr:
        reference = _place_in(cell, _REFERENCE)

        def visit(section: Expr, best: Expr) -> list[Expr]:
            found = of_section(cell, section)
            new, old = (Disc(each.xy, each.z).distance(reference) for each in (found, best))
            return [vector(select(new < old, found.xyz, best.xyz), abs(best.w - found.w))]

        return fx.loop(self.sections, [(0, 0, -FAR, 0)], visit)[0]

    def candidates(self, cell: Expr, section: Expr, bound: Expr) -> Expr:
        """Return the first index and the length of the range that holds a section's candidates."""
        reference, low, high = (_place_in(cell, share) for share in (_REFERENCE, 0, 1))
        corners = [low, vector(low.x, high.y), vector(high.x, low.y), high]
        limits = vector(*map(Disc(bound.xy, bound.z).distance, corners))
        limits += abs(limits) * 1e-5 + 1e-5  # For rounding.
        across, up = (vector(*(fx.split(each - reference)[axis] for each in corners)) for axis in (0, 1))

        def visit(index: Expr, first: Expr, stop: Expr) -> list[Expr]:
            sweep = self.part(index).sweep
            disc = sweep.disc(sweep.nearest_share(reference))
            away = reference - disc.center
            gap = fx.length(away)
            slope = select(gap > 1e-4, away / maximum(gap, 1e-4), 0)  # Nearer than that, rounding turns it.
            lowest = select(gap > 1e-4, gap - disc.radius, -maximum(sweep.radii.x, sweep.radii.y))
            excess = lowest + across * slope.x + up * slope.y - limits
            counts = (minimum(*fx.split(excess)) <= 0) & (disc.radius > HIDDEN / 2)
            return [select(counts, minimum(first, index), first), select(counts, index + 1, stop)]

        first, stop = self._over_section(section, [float(self.count), 0.0], visit)
        return vector(first, maximum(stop - first, 0), 0, 0)

    def summary(self, cell: Expr, ranges: Callable[[Expr, Value], Expr], parity: Expr) -> Expr:
        """Return the mask of a cell's ranges, their number, and whether its reference point is inside."""

        def visit(section: Expr, mask: Expr, number: Expr, bit: Expr) -> list[Expr]:
            used = minimum(ranges(cell, section).y, 1)
            return [mask + used * bit, number + used, bit * 2]

        return vector(*fx.loop(self.sections, [0.0, 0.0, 1.0], visit)[:2], parity, 0)

    def lookup(self) -> Callable[[Expr], tuple[Expr, Expr]]:
        """Return a function from a position to its distance, and the index of the nearest segment."""
        in_section = _per_cell(self.sections, self.bound_in_section)
        bounds = _per_cell(1, lambda cell, _: self.bound_in_cell(cell, in_section))
        ranges = _per_cell(
            self.sections, lambda cell, section: self.candidates(cell, section, bounds(cell, 0))
        )
        summaries = _per_cell(1, lambda cell, _: self.summary(cell, ranges, bounds(cell, 0).w))

        def search(position: Expr) -> tuple[Expr, Expr]:
            cell = _cell_of(position)
            summary, reference = summaries(cell, 0), _place_in(cell, _REFERENCE)

            def visit(index: Expr, least: Expr, best: Expr, parity: Expr) -> list[Expr]:
                part = self.part(index)
                distance = part.distance(position)
                if self.filled:
                    parity = _flip(parity, _crosses_between(reference, position, part.sweep))
                return [minimum(least, distance), select(distance < least, index, best), parity]

            def visit_range(_: Expr, mask: Expr, *found: Expr) -> list[Expr]:
                rest = mask & (mask - 1)
                lowest_bit = maximum(convert(mask - rest, "float"), 1)
                first, length = fx.split(ranges(cell, fx.floor(fx.log(lowest_bit) / math.log(2) + 0.5)).xy)
                rounds = clamp(length, 0, self.section_size)
                return [rest, *fx.loop(rounds, found, lambda step, *values: visit(first + step, *values))]

            start: list[Value] = [fx.truncate(summary.x), FAR, 0.0, summary.z]
            _, least, best, parity = fx.loop(clamp(summary.y, 0, self.sections), start, visit_range)
            return least * (1 - 2 * parity) if self.filled else least, best

        return search


def find_nearest(count: int, part: Callable[[Expr], Part], filled: bool = False) -> Nearest:
    """Find the nearest part to the point being shaded. If `filled`, it is negative inside, by even-odd."""
    if count > MAX_SEGMENTS:
        raise FxloomError(f"the curve takes {count:,} segments here; the limit is {MAX_SEGMENTS:,}")
    search, here = _Search(count, part, filled).lookup(), clamp_safe(point())
    on_canvas = here - fx.floor(here / aspect() + 0.5) * aspect()

    def visit_copy(copy: Expr, *best: Expr) -> list[Expr]:
        position = on_canvas + (vector(*divide_whole(convert(copy, "float"), 3)) - 1) * aspect()
        found = (*search(position), position)
        return [select(found[0] < best[0], new, old) for new, old in zip(found, best, strict=True)]

    tiled = fx.loop(9, [FAR, 0.0, on_canvas], visit_copy)
    return Nearest(*(select(fx.tiling(), a, b) for a, b in zip(tiled, (*search(here), here), strict=True)))
