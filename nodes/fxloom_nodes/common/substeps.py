"""The time of the latest step, and the time since it, by which motion blur moves a state on."""

from fxloom.node import Expr, floor, maximum, select, step_rate, time, variable


def steps_taken() -> Expr:
    return floor(time() * step_rate() + 1e-6)


def step_time() -> Expr:
    """Return the time of the latest step."""
    return steps_taken() / step_rate()


def time_since_step() -> Expr:
    """Return the seconds since the last step in a render with motion blur, and otherwise 0.

    Move a state on by this much as it is drawn, so that it leaves a streak and not a copy for each step.
    """
    return select(variable("motion_blur", "bool", False), maximum(time() - step_time(), 0), 0)
