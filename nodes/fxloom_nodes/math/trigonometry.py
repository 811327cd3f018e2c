"""Sines, cosines and their inverses."""

import math
from typing import Literal

from fxloom.node import Expr, Number, atan2, clamp, cos, each, mod, node, nonzero, port, sin, sqrt

Function = Literal["sin", "cos", "tan", "asin", "acos", "atan"]
_FULL_TURN = {"degrees": 360, "radians": math.tau, "turns": 1}


@node("Maths", synonyms=("sine", "cosine", "tangent", "arcsine", "arccosine", "arctangent", "oscillate"))
def trig(
    value: Number = port(30),
    function: Function = "sin",
    unit: Literal["degrees", "radians", "turns"] = "degrees",
) -> Number:
    """A trigonometric function of an angle, or the angle that has a sine, cosine or tangent.

    In `turns`, time in seconds gives one wave a second. `asin` and `acos` clamp their value to ±1.
    """
    turn = _FULL_TURN[unit]
    if function in ("sin", "cos", "tan"):
        # A GPU's sine is only accurate near zero.
        radians = (mod(value + turn / 2, turn) - turn / 2) * (math.tau / turn)
        if function == "tan":
            return sin(radians) / nonzero(cos(radians))
        return sin(radians) if function == "sin" else cos(radians)
    if function == "atan":
        return atan2(value, 1) * (turn / math.tau)

    def arc(x: Expr) -> Expr:
        other = sqrt((1 - x) * (1 + x))
        return atan2(x, other) if function == "asin" else atan2(other, x)

    return each(arc, clamp(value, -1, 1)) * (turn / math.tau)
