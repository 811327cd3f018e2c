"""The accumulate node, which integrates a rate over time."""

from fxloom import node as fx
from fxloom.node import Number, node, port
from fxloom_nodes.common.substeps import time_since_step


@node("Time", synonyms=("integrate", "running total", "odometer", "sum over time", "phase"))
def accumulate(rate: Number = port(1), initial: Number = port(0)) -> Number:
    """A total that starts at `initial` and grows by `rate` a second, at every step.

    Unlike time multiplied by a rate, it does not jump when the rate changes.
    """
    return fx.state(initial, lambda total: total + rate / fx.step_rate()) + rate * time_since_step()
