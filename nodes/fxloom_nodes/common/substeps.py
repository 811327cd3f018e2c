"""Lets what is drawn from a state move between its steps, while the shutter of motion blur is open."""

from fxloom.node import Expr, floor, maximum, select, step_rate, time, variable


def time_since_step() -> Expr:
    """Return the seconds since the last step in a render with motion blur, and otherwise 0.

    Move a state on by this much as it is drawn, so that it leaves a streak and not a copy for each step.
    """
    since = time() - floor(time() * step_rate() + 1e-6) / step_rate()
    return select(variable("motion_blur", "bool", False), maximum(since, 0), 0)
