"""The step rate of the group whose node is being traced."""

from contextvars import ContextVar

group_step_rate: ContextVar[float | None] = ContextVar("group_step_rate", default=None)
"""None where it is the canvas's rate."""


def step_rate_input(rate: float) -> str:
    """The name of the input that holds a group's rate. A constant would fold, and so round differently."""
    return f":step_rate:{rate}"
