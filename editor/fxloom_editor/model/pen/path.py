"""A Bézier path as the pen edits it. Positions and offsets are complex numbers, x + iy."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

Side = Literal["before", "after"]
SIDES: tuple[Side, ...] = ("before", "after")
Span = tuple[complex, complex, complex, complex]
_SAMPLES = 64


class Anchor(NamedTuple):
    point: complex
    before: complex = 0
    after: complex = 0
    """`before` and `after` are the offsets of its two handles."""
    stored: tuple[Any, Any] = (None, None)
    """The point and the handles as the graph has them, which may be keyframes or wires."""

    def offset(self, side: Side) -> complex:
        return self.before if side == "before" else self.after

    @property
    def is_smooth(self) -> bool:
        """Whether its handles point in opposite directions, to within rounding."""
        return bool(self.before and self.after) and abs(_unit(self.before) + _unit(self.after)) < 0.02


class Spot(NamedTuple):
    """A place on a path."""

    span: int
    t: float
    point: complex


def _unit(offset: complex) -> complex:
    return offset / abs(offset)


def _subdivide(span: Span, t: float) -> tuple[Span, Span]:
    """Splits a span in two by de Casteljau's algorithm."""
    a, b, c = (span[index] + (span[index + 1] - span[index]) * t for index in range(3))
    d, e = a + (b - a) * t, b + (c - b) * t
    middle = d + (e - d) * t
    return (span[0], a, d, middle), (middle, e, c, span[3])


@dataclass(frozen=True)
class BezierPath:
    anchors: tuple[Anchor, ...] = ()
    closed: bool = False

    def spans(self) -> list[Span]:
        following = self.anchors[1:] + (self.anchors[:1] if self.closed else ())
        pairs = zip(self.anchors, following, strict=False)
        return [(a.point, a.point + a.after, b.point + b.before, b.point) for a, b in pairs]

    def nearest(self, point: complex) -> Spot | None:
        def search(number: int, span: Span, low: float, high: float) -> Spot:
            shares = (low + (high - low) * step / _SAMPLES for step in range(_SAMPLES + 1))
            spots = (Spot(number, t, _subdivide(span, t)[0][3]) for t in shares if 0 <= t <= 1)
            return min(spots, key=distance)

        def distance(spot: Spot) -> float:
            return abs(spot.point - point)

        spans = self.spans()
        rough = min(
            (search(number, span, 0, 1) for number, span in enumerate(spans)), key=distance, default=None
        )
        return rough and search(rough.span, spans[rough.span], rough.t - 1 / _SAMPLES, rough.t + 1 / _SAMPLES)

    def _changed(self, index: int, **changes: Any) -> "BezierPath":
        anchors = list(self.anchors)
        anchors[index] = anchors[index]._replace(**changes)
        return replace(self, anchors=tuple(anchors))

    def moved(self, index: int, point: complex) -> "BezierPath":
        return self._changed(index, point=point)

    def inserted(self, index: int, anchor: Anchor) -> "BezierPath":
        return replace(self, anchors=(*self.anchors[:index], anchor, *self.anchors[index:]))

    def without(self, index: int) -> "BezierPath":
        anchors = self.anchors[:index] + self.anchors[index + 1 :]
        return BezierPath(anchors, self.closed and len(anchors) > 1)

    def split(self, spot: Spot) -> "BezierPath":
        """Adds a point on the path, and keeps its shape."""
        first, second = _subdivide(self.spans()[spot.span], spot.t)
        shortened = self._changed(spot.span, after=first[1] - first[0])
        shortened = shortened._changed((spot.span + 1) % len(self.anchors), before=second[2] - second[3])
        return shortened.inserted(spot.span + 1, Anchor(first[3], first[2] - first[3], second[1] - first[3]))

    def with_handle(self, index: int, side: Side, offset: complex, alone: bool = False) -> "BezierPath":
        """Moves a handle. Unless it moves `alone`, a smooth point's other handle stays in line with it."""
        anchor, other = self.anchors[index], SIDES[side == "before"]
        changes: dict[str, complex] = {side: offset}
        if anchor.is_smooth and offset and not alone:
            changes[other] = -_unit(offset) * abs(anchor.offset(other))
        return self._changed(index, **changes)

    def pulled(self, index: int, after: complex) -> "BezierPath":
        """Gives a point two opposite handles of one length."""
        return self._changed(index, before=-after, after=after)

    def smoothed(self, index: int) -> "BezierPath":
        """Gives a point the automatic handles that `hints.Pen` describes."""
        count = len(self.anchors)
        before, after = (
            self.anchors[each % count if self.closed else min(max(each, 0), count - 1)].point
            for each in (index - 1, index + 1)
        )
        return self.pulled(index, (after - before) / 6)

    def toggled(self, index: int) -> "BezierPath":
        """Makes a smooth point a corner, and any other point smooth."""
        return self.pulled(index, 0) if self.anchors[index].is_smooth else self.smoothed(index)
