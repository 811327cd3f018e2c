"""Where a point was before time 0, for prewarming what it emits or draws."""

from collections.abc import Callable
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, ceil, clamp, lift, maximum, step_rate
from fxloom_nodes.common.gpu_arrays import clamped_entry, computed_array

PATH_POINTS = 600
"""The most points at which a path is followed."""


def earlier(position: Expr, seconds: Expr) -> Expr:
    """Return a position some seconds before time 0. Only a formula of time differs from that at time 0."""
    return fx.bind(position, time=-seconds)


def _chord(position: Expr, young: Expr, old: Expr) -> Expr:
    return fx.length(earlier(position, young) - earlier(position, old))


def steps_over(seconds: Expr) -> tuple[Expr, Expr]:
    """Return the number and the length of the steps in which to follow a path."""
    steps = clamp(ceil(seconds * step_rate() - 1e-3), 1, PATH_POINTS)
    return steps, maximum(seconds / steps, 1 / step_rate())


def distance_before_start(position: Expr, steps: Expr, stride: Expr) -> Expr:
    """Return the length of the path over some steps of `stride` seconds."""
    return fx.loop(
        clamp(steps, 0, PATH_POINTS),
        [0.0],
        lambda i, total: [total + _chord(position, i * stride, (i + 1) * stride)],
    )[0]


class PastPath(NamedTuple):
    stride: Expr
    at: Callable[[Expr], Expr]
    """The position a whole number of strides before time 0."""

    def distances(self) -> Callable[[Expr], Expr]:
        """Return a function that gives the path's length over the last so many strides."""

        def summed(count: Expr) -> Expr:
            def add(index: Expr, total: Expr) -> list[Expr]:
                return [total + fx.length(self.at(index + 1.0) - self.at(index + 0.0))]

            return fx.loop(clamp(count, 0, PATH_POINTS), [0.0], add)[0]

        lengths = computed_array(lift(PATH_POINTS), summed, "r32f")
        return lambda index: clamped_entry(lengths, index, lift(PATH_POINTS)).x


def past_path(position: Expr, seconds: Expr) -> PastPath:
    """Tabulate a position over at least some seconds, so that its formula is in one small shader alone."""
    stride, count = maximum(seconds / PATH_POINTS, 1 / step_rate()), lift(PATH_POINTS)
    if not fx.depends_on(position, "time"):
        return PastPath(stride, lambda _: position)
    width = len(fx.split(position))
    table = computed_array(
        count, lambda index: fx.vector(earlier(position, index * stride), *[0] * (4 - width))
    )
    return PastPath(stride, lambda index: fx.vector(*fx.split(clamped_entry(table, index, count))[:width]))
