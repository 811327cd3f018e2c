"""Values that build on their own past: a running total, and a lagging copy."""

from fxloom import node as fx
from fxloom.node import Float, Number, node, port


@node("Time", synonyms=("integrate", "running total", "odometer", "sum over time", "phase"))
def accumulate(rate: Number = port(1), initial: Number = port(0)) -> Number:
    """A total that starts at `initial` and grows by `rate` a second, at every step.

    Unlike time multiplied by a rate, it does not jump when the rate changes.
    """
    return fx.state(initial, lambda total: total + rate / fx.step_rate())


@node("Time", synonyms=("smooth", "lag", "follow", "low-pass", "smooth damp", "inertia"))
def damp(value: Number = port(0), lag: Float = port(0.3, 0, 2)) -> Number:
    """Follow a value smoothly, about `lag` seconds behind, as a camera follows a player.

    It starts on the value, and closes 63 % of any gap in each `lag`.
    """
    kept = fx.exp(-1 / fx.maximum(lag * fx.step_rate(), 0.01))
    return fx.state(value, lambda held: fx.mix(value, held, kept))
