"""Where a point was before time 0, for prewarming what it emits or draws."""

from fxloom import node as fx
from fxloom.node import Expr, ceil, clamp, maximum, step_rate

_MAX_PATH_STEPS = 600


def earlier(position: Expr, seconds: Expr) -> Expr:
    """Return a position some seconds before time 0. Only a formula of time differs from that at time 0."""
    return fx.bind(position, time=-seconds)


def chord(position: Expr, young: Expr, old: Expr) -> Expr:
    return fx.length(earlier(position, young) - earlier(position, old))


def steps_over(seconds: Expr) -> tuple[Expr, Expr]:
    """Return the number and the length of the steps in which to follow a path."""
    steps = clamp(ceil(seconds * step_rate() - 1e-3), 1, _MAX_PATH_STEPS)
    return steps, maximum(seconds / steps, 1 / step_rate())


def distance_before_start(position: Expr, steps: Expr, stride: Expr) -> Expr:
    """Return the length of the path over some steps of `stride` seconds."""
    return fx.loop(
        clamp(steps, 0, _MAX_PATH_STEPS),
        [0.0],
        lambda i, total: [total + chord(position, i * stride, (i + 1) * stride)],
    )[0]
