"""The table of component-wise primitives, with their type rules, costs and spellings.

The Python column runs once a frame in 64-bit floats and folds constants. It never raises: like a GPU,
it answers with NaN or infinity. Other languages list their differences in `_codegen/syntax/`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from fxloom._ir.opcodes import Op


@dataclass(frozen=True)
class Primitive:
    """The type rule, the cost and the spellings of one component-wise operation."""

    glsl: str
    python: str
    numpy: str
    takes: Literal["number", "float", "integer", "bool"] = "float"
    test: bool = False
    """Whether it takes scalars and gives a bool."""
    cost: int = 1
    """Roughly the instructions a component takes, for the size budget of a pass."""


def _infix(sign: str, takes: Literal["number", "integer"], test: bool = False) -> Primitive:
    spelling = f"{{0}} {sign} {{1}}"
    return Primitive(spelling, spelling, spelling, takes, test)


def _call(name: str, numpy: str | None = None, cost: int = 1) -> Primitive:
    return Primitive(f"{name}({{0}})", f"{name}({{0}})", f"np.{numpy or name}({{0}})", cost=cost)


_LERP = "{0} * (1 - {2}) + {1} * {2}"

OPS: dict[Op, Primitive] = {
    Op.ADD: _infix("+", "number"),
    Op.SUBTRACT: _infix("-", "number"),
    Op.MULTIPLY: _infix("*", "number"),
    Op.DIVIDE: Primitive("{0} / {1}", "{0} / {1} if {1} else by_zero({0})", "{0} / {1}", cost=2),
    Op.NEGATE: Primitive("-{0}", "-{0}", "-{0}", "number"),
    Op.ABS: Primitive("abs({0})", "abs({0})", "np.abs({0})", "number"),
    Op.MIN: Primitive("min({0}, {1})", "{1} if {1} < {0} else {0}", "np.minimum({0}, {1})", "number"),
    Op.MAX: Primitive("max({0}, {1})", "{1} if {1} > {0} else {0}", "np.maximum({0}, {1})", "number"),
    Op.FLOOR: Primitive("floor({0})", "{0} // 1.0", "np.floor({0})"),
    Op.FRACT: Primitive("fract({0})", "{0} % 1.0", "{0} - np.floor({0})", cost=2),
    Op.SIGN: Primitive("sign({0})", "float(({0} > 0) - ({0} < 0))", "np.sign({0})", cost=2),
    Op.STEP: Primitive("step({0}, {1})", "float({1} >= {0})", "{1} >= {0}", cost=2),
    Op.LERP: Primitive("mix({0}, {1}, {2})", _LERP, _LERP, cost=3),
    Op.SQRT: _call("sqrt", cost=2),
    Op.EXP: _call("exp", cost=8),
    Op.LOG: _call("log", cost=8),
    Op.POW: Primitive("pow({0}, {1})", "pow({0}, {1})", "np.power({0}, {1})", cost=12),
    Op.SIN: _call("sin", cost=12),
    Op.COS: _call("cos", cost=12),
    Op.ATAN2: Primitive("atan({0}, {1})", "atan2({0}, {1})", "np.arctan2({0}, {1})", cost=20),
    Op.LESS: _infix("<", "number", test=True),
    Op.AT_MOST: _infix("<=", "number", test=True),
    Op.EQUAL: _infix("==", "number", test=True),
    # Tested by its bits, since a driver may assume that isnan() is never true.
    Op.FINITE: Primitive(
        "(floatBitsToUint({0}) & 0x7f800000u) != 0x7f800000u",
        "abs({0}) <= 3.4028235e38",
        "np.isfinite({0})",
        test=True,
    ),
    Op.AND: Primitive("{0} && {1}", "{0} and {1}", "{0} & {1}", "bool"),
    Op.OR: Primitive("{0} || {1}", "{0} or {1}", "{0} | {1}", "bool"),
    Op.NOT: Primitive("!{0}", "not {0}", "~{0}", "bool"),
    Op.BIT_AND: _infix("&", "integer"),
    Op.BIT_OR: _infix("|", "integer"),
    Op.BIT_XOR: _infix("^", "integer"),
    Op.SHIFT_LEFT: _infix("<<", "integer"),
    Op.SHIFT_RIGHT: _infix(">>", "integer"),
}

PYTHON_CASTS = {"bool": "bool({0})", "float": "float({0})", "int": "to_int({0})", "uint": "to_uint({0})"}


def _never_raising(function: Callable[..., float], at_pole: float = math.nan) -> Callable[..., float]:
    def call(x: float, *more: float) -> float:
        try:
            return function(x, *more)
        except OverflowError:
            return math.inf
        except ValueError:
            return at_pole if x == 0 else math.nan

    return call


def _to_uint(x: float) -> int:
    return int(x) & 0xFFFFFFFF if math.isfinite(x) else 0


PYTHON_NAMES: dict[str, Any] = {
    "inf": math.inf,
    "nan": math.nan,
    "by_zero": lambda x: x * math.inf,
    "to_uint": _to_uint,
    "to_int": lambda x: (_to_uint(x) ^ 0x80000000) - 0x80000000,
    "sqrt": _never_raising(math.sqrt),
    "exp": _never_raising(math.exp),
    "log": _never_raising(math.log, -math.inf),
    "pow": _never_raising(math.pow, math.inf),
    "sin": _never_raising(math.sin),
    "cos": _never_raising(math.cos),
    "atan2": math.atan2,
}


def python_spelling(op: Op, result: str) -> str:
    """How one component of a primitive or a cast is written in Python. Integers wrap at 32 bits."""
    if op is Op.CAST:
        return PYTHON_CASTS[result]
    spelling = OPS[op].python
    if result == "uint":  # Hashes are made of these, and a call would take five times as long.
        return f"({spelling}) & 0xFFFFFFFF"
    return PYTHON_CASTS[result].format(spelling) if result == "int" else spelling


@cache
def python_function(op: Op, result: str) -> Callable[..., Any]:
    body = python_spelling(op, result).format("a", "b", "c")
    function: Callable[..., Any] = eval(f"lambda a, b=0, c=0: {body}", dict(PYTHON_NAMES))
    return function
