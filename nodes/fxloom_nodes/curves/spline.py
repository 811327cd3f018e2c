"""The record on a `spline` wire: a curve as straight segments, which are expressions of their index.

Nothing in it is computed while the graph is traced, so points, trims and seeds can change in every frame.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, Value, clamp, select

TINY = 1e-9
"""A length below this counts as zero."""


class CurvePoint(NamedTuple):
    position: Expr
    tangent: Expr
    """A unit vector, in the direction of travel."""


class Segment(NamedTuple):
    """A straight piece of a curve. Every member but `shown` is a vec2."""

    start: Expr
    end: Expr
    along: Expr
    """The distance along the curve at its start and at its end."""
    widths: Expr
    """What a stroke's width is multiplied by, at its start and at its end."""
    subpath: Expr
    """The distances along the curve at which its subpath starts and ends."""
    origin: Expr
    """The first point of its subpath."""
    shown: Expr

    def share(self, distance: Value) -> Expr:
        """Return where a distance along the curve lies on this segment, from 0 to 1."""
        return clamp((distance - self.along.x) / fx.maximum(self.along.y - self.along.x, TINY))

    def position(self, distance: Value) -> Expr:
        """Return the point at a distance along the curve. The ends are exact, so that no gap opens."""
        return select(distance >= self.along.y, self.end, fx.mix(self.start, self.end, self.share(distance)))

    def width(self, distance: Value) -> Expr:
        return fx.mix(self.widths.x, self.widths.y, self.share(distance))


@dataclass(frozen=True)
class Spline:
    """A curve of one or more subpaths. Distances are in canvas heights, and run on through the subpaths."""

    count: int
    """How many segments it has, shown or not. There is at least one."""
    segment: Callable[[Expr], Segment]
    point_at: Callable[[Expr], CurvePoint]
    """Gives the point at a distance from 0 to `length`. For a per-frame distance, the CPU can compute it."""
    length: Expr
    closed: Expr
    """Whether it is a single loop."""
    exists: Expr
    """False if it has no points, or is trimmed to nothing."""
    side_count: int = 0
    """The segments are in order of distance, except for this many at the end, which are side branches."""
    outline: "Spline | None" = None
    """The edge of its filled area, if that is not simply its subpaths under the even-odd rule."""

    @property
    def main_count(self) -> int:
        return self.count - self.side_count

    def fraction(self, distance: Expr) -> Expr:
        return distance / fx.maximum(self.length, TINY)

    def point_beyond(self, distance: Expr) -> CurvePoint:
        """Return the point at any distance: round and round a loop, or straight on past an open end."""
        on_curve = select(
            self.closed, fx.fract(self.fraction(distance)) * self.length, clamp(distance, 0, self.length)
        )
        position, tangent = self.point_at(on_curve)
        return CurvePoint(position + tangent * select(self.closed, 0, distance - on_curve), tangent)


def last_index_where(count: int, holds: Callable[[Expr], Expr]) -> Expr:
    """Find by bisection the last index below `count` for which a condition holds, or else 0.

    The condition must hold for all the indices before that one.
    """
    rounds = (count - 1).bit_length()

    def halve(_: Expr, found: Expr, stride: Expr) -> list[Expr]:
        probe = fx.minimum(found + stride, count - 1)
        return [select(holds(probe), probe, found), stride * 0.5]

    return fx.loop(rounds, [0.0, 2.0 ** (rounds - 1)], halve)[0]
