"""Where a point was before time 0, for prewarming what it emits or draws."""

from collections.abc import Callable
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, ceil, clamp, lift, maximum, step_rate
from fxloom_nodes.common.gpu_arrays import clamped_entry, computed_array

PATH_POINTS = 600
"""The most points at which a path is followed."""


def _earlier(position: Expr, seconds: Expr) -> Expr:
    """Return a position some seconds before time 0. Only a formula of time differs from that at time 0."""
    return fx.bind(position, time=-seconds)


def stride_over(seconds: Expr) -> Expr:
    """Return the seconds between the points of a path that must cover some time: a step, if it can be."""
    return maximum(seconds / PATH_POINTS, 1 / step_rate())


def distance_before_start(position: Expr, seconds: Expr) -> Expr:
    """Return the length of a point's path over the last seconds before time 0. The host can compute it."""
    stride = stride_over(seconds)

    def add(index: Expr, total: Expr) -> list[Expr]:
        return [
            total + fx.length(_earlier(position, index * stride) - _earlier(position, (index + 1) * stride))
        ]

    return fx.loop(clamp(ceil(seconds / stride - 1e-3), 0, PATH_POINTS), [0.0], add)[0]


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


def past_path(position: Expr, stride: Expr) -> PastPath:
    """Tabulate a position. In a shader's loop, a long formula can take a browser minutes to compile."""
    count = lift(PATH_POINTS)
    if not fx.depends_on(position, "time"):
        return PastPath(stride, lambda _: position)
    width = len(fx.split(position))
    table = computed_array(
        count, lambda index: fx.vector(_earlier(position, index * stride), *[0] * (4 - width))
    )
    return PastPath(stride, lambda index: fx.vector(*fx.split(clamped_entry(table, index, count))[:width]))
