"""Arithmetic and ranges. Each works on floats, vectors and colours; a colour keeps its alpha."""

from fxloom.node import Bool, Number, clamp, mix, node, nonzero, port, select, smoothstep


@node("Maths", synonyms=("plus", "sum"))
def add(a: Number = port(0), b: Number = port(0)) -> Number:
    """a + b."""
    return a + b


@node("Maths", synonyms=("minus", "difference"))
def subtract(a: Number = port(0), b: Number = port(0)) -> Number:
    """a − b."""
    return a - b


@node("Maths", synonyms=("times", "product", "tint"))
def multiply(a: Number = port(1), b: Number = port(1)) -> Number:
    """a × b."""
    return a * b


@node("Maths", synonyms=("ratio",))
def divide(a: Number = port(1), b: Number = port(1)) -> Number:
    """a / b. Dividing by zero gives infinity or NaN, and a notice if that reaches the picture."""
    return a / b


@node("Maths", name="mix", synonyms=("lerp", "interpolate", "crossfade"))
def mix_node(a: Number = port(0), b: Number = port(1), t: Number = port(0.5, 0, 1)) -> Number:
    """`a` where `t` is 0 and `b` where it is 1. Colours are weighted by their alpha."""
    return mix(a, b, t)


@node("Maths", name="smoothstep", synonyms=("soft threshold",))
def smoothstep_node(
    value: Number = port(0.5), low: Number = port(0, 0, 1), high: Number = port(1, 0, 1)
) -> Number:
    """A smooth rise from 0 at `low` to 1 at `high`."""
    return smoothstep(low, high, value)


@node("Maths", synonyms=("map range", "fit", "inverse lerp"))
def remap(
    value: Number = port(0.5),
    from_low: Number = port(0),
    from_high: Number = port(1),
    to_low: Number = port(0),
    to_high: Number = port(1),
    clamp_: Bool = port(False),
) -> Number:
    """Carry a value from one range to another. With `clamp` it stays inside the new range."""
    t = (value - from_low) / nonzero(from_high - from_low)
    return select(clamp_, clamp(t), t) * (to_high - to_low) + to_low
