"""Makes a spline of cubic Bézier spans whose control points are per-frame values."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, Value, clamp, select, vector
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.common.gpu_arrays import computed_array, divide_whole, entry_at
from fxloom_nodes.curves.spline import TINY, CurvePoint, Segment, Spline, last_index_where

_STEPS = 64
"""The segments of one span. A quarter circle then strays by 0.008 % of its radius."""


class _Span(NamedTuple):
    start: Expr
    leaving: Expr
    arriving: Expr
    end: Expr

    def position(self, step: Value) -> Expr:
        t = fx.convert(step, "float") * (1 / _STEPS)
        s = 1 - t
        inner = (self.leaving * s + self.arriving * t) * (3 * s * t)
        return self.start * (s * s * s) + inner + self.end * (t * t * t)

    def velocity(self, step: Expr) -> Expr:
        t = step * (1 / _STEPS)
        first, middle, last = (
            self.leaving - self.start,
            self.arriving - self.leaving,
            self.end - self.arriving,
        )
        return fx.mix(fx.mix(first, middle, t), fx.mix(middle, last, t), t)

    def chord(self, step: Expr) -> Expr:
        return fx.length(self.position(step + 1) - self.position(step))

    def length(self, steps: Value = _STEPS) -> Expr:
        return fx.loop(steps, [0.0], lambda step, total: [total + self.chord(step)])[0]

    def point_at(self, distance: Expr) -> CurvePoint:
        def advance(step: Expr, left: Expr, reached: Expr) -> list[Expr]:
            chord = self.chord(step)
            return [left - chord, reached + clamp(left / fx.maximum(chord, TINY))]

        step = fx.loop(_STEPS, [distance, 0.0], advance)[1]
        whole = fx.minimum(fx.floor(step), _STEPS - 1)
        position = fx.mix(self.position(whole), self.position(whole + 1), step - whole)
        # At a point with no handle the velocity is zero, so it is taken just inside the span.
        return CurvePoint(position, unit_or(self.velocity(clamp(step, 0.01, _STEPS - 0.01)), (1, 0)))


def _pick(values: Sequence[Expr], index: Expr, first: int = 0) -> Expr:
    if len(values) == 1:
        return values[0]
    half = len(values) // 2
    low, high = _pick(values[:half], index, first), _pick(values[half:], index, first + half)
    return select(index < first + half, low, high)


def bezier_spline(points: Sequence[Expr], handles: Sequence[Expr], closed: Expr) -> Spline:
    """Join points by spans. Each point's handles are a vec4: the offsets of the one before and after it."""
    count, exists = max(len(points), 1), fx.lift(bool(points))
    points, handles = points or [vector(0, 0)], handles or [vector(0, 0, 0, 0)]
    spans = [
        _Span(start, start + own.zw, end + following.xy, end)
        for start, own, end, following in zip(
            points, handles, [*points[1:], points[0]], [*handles[1:], handles[0]], strict=True
        )
    ]
    spans[-1] = _Span(*(select(closed, part, points[-1]) for part in spans[-1]))  # It is a dot, if open.
    *starts, length = accumulate((span.length() for span in spans), initial=fx.lift(0.0))
    rows = [
        row
        for span, start in zip(spans, starts, strict=True)
        for row in (vector(span.start, span.leaving), vector(span.arriving, start, 0))
    ]
    rows.append(vector(spans[-1].end, 0, 0))
    controls = computed_array(fx.lift(len(rows)), lambda index: _pick(rows, index))

    def stored_span(index: Expr) -> tuple[_Span, Expr]:
        first, second, following = (entry_at(controls, index * 2 + row) for row in range(3))
        return _Span(first.xy, first.zw, second.xy, following.xy), second.z

    def vertex(index: Expr) -> Expr:
        number, step = divide_whole(index, _STEPS)
        span, start = stored_span(fx.minimum(number, count - 1))
        on_span = vector(span.position(step), start + span.length(clamp(step, 0, _STEPS)), 0)
        return select(number < count, on_span, vector(spans[-1].end, length, 0))

    vertices = computed_array(fx.lift(count * _STEPS + 1), vertex)

    def segment(index: Expr) -> Segment:
        start, end = entry_at(vertices, index), entry_at(vertices, index + 1)
        shown = (closed | (index < max((count - 1) * _STEPS, 1))) & exists
        return Segment(
            start.xy, end.xy, vector(start.z, end.z), vector(1, 1), vector(0, length), points[0], shown
        )

    def point_at(distance: Expr) -> CurvePoint:
        distance = fx.minimum(distance, length * (1 - 3e-7))  # Rounding must not reach an open curve's dot.
        if fx.is_uniform(distance):
            number = sum((select(start < distance, 1.0, 0.0) for start in starts[1:]), fx.lift(0.0))
            span, start = (
                _Span(*(_pick(parts, number) for parts in zip(*spans, strict=True))),
                _pick(starts, number),
            )
        else:
            span, start = stored_span(last_index_where(count, lambda index: stored_span(index)[1] < distance))
        return span.point_at(distance - start)

    return Spline(count * _STEPS, segment, point_at, length, closed, exists)
