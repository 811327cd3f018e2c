"""How far a per-frame value can go, given how far the inputs can. One range covers all its components."""

import math
from collections.abc import Mapping, Sequence
from itertools import product

from fxloom._ir.expr import WIDTH, Expr, on_cpu
from fxloom._ir.ops import python_function
from fxloom._ir.walk import postorder

Range = tuple[float, float]
ANY: Range = -math.inf, math.inf
_FIXED: dict[str, Range] = {"sin": (-1, 1), "cos": (-1, 1), "fract": (0, 1), "atan2": (-math.pi, math.pi)}
_EXTREME_AT_CORNERS = {
    *("add", "subtract", "multiply", "divide", "negate", "min", "max", "lerp", "floor", "sign", "step"),
    *("sqrt", "exp", "log", "pow", "less", "at_most", "and", "or", "not"),
}


class Ranges:
    def __init__(self, inputs: Mapping[str, Range]) -> None:
        self._inputs, self._known = inputs, dict[Expr, Range]()

    def of(self, value: Expr) -> Range:
        for expr in postorder([value], lambda e: e._args if on_cpu(e) else (), self._known):
            found = self._range(expr, [self._known[arg] for arg in expr._args]) if on_cpu(expr) else ANY
            self._known[expr] = (0, 1) if expr.type == "bool" and found == ANY else found
        return self._known[value]

    def _range(self, expr: Expr, parts: Sequence[Range]) -> Range:
        match expr._op:
            case "constant":
                return _hull(expr._data)
            case "input":
                return self._inputs.get(expr._data, ANY)
            case "swizzle" | "construct":
                return _hull([end for part in parts for end in part])
            case "select":
                return _hull([*parts[1], *parts[2]])
            case "abs":
                return max(parts[0][0], -parts[0][1], 0), max(map(abs, parts[0]))
            case "dot":
                return _hull([WIDTH[expr._args[0].type] * a * b for a, b in product(*parts)])
            case "cast" if expr.type == "float":
                return parts[0]
            case "cast" if expr.type == "int" and max(map(abs, parts[0])) <= 2**31:
                return math.trunc(parts[0][0]), math.trunc(parts[0][1])
            case "divide" if parts[1][0] <= 0 <= parts[1][1]:
                return ANY
            case "pow" | "sqrt" | "log" if parts[0][0] < 0:
                return ANY
            case "floor":
                low, high = (math.floor(end) if math.isfinite(end) else end for end in parts[0])
                return low, high
            case op if op in _EXTREME_AT_CORNERS and expr.type != "uint":
                found = _hull([python_function(op, "float")(*corner) for corner in product(*parts)])
                return ANY if expr.type == "int" and max(map(abs, found)) >= 2**31 else found
        return _FIXED.get(expr._op, ANY)


def _hull(numbers: Sequence[float]) -> Range:
    return ANY if any(map(math.isnan, numbers)) else (float(min(numbers)), float(max(numbers)))
