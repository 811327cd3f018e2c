"""The expression node, and the names and functions that its formulas can use."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from fxloom.node import (
    Expr,
    Field,
    FxloomError,
    Ports,
    canvas,
    ceil,
    clamp,
    convert,
    dot,
    each,
    exp,
    floor,
    fract,
    hints,
    length,
    lift,
    maximum,
    minimum,
    mix,
    node,
    normalize,
    pixel,
    port,
    select,
    sign,
    smoothstep,
    split,
    time,
    uv,
    variable,
    vector,
)
from fxloom_nodes.color.spaces import luminance
from fxloom_nodes.math import arithmetic, derivatives, vectors
from fxloom_nodes.math.formula import FormulaFunction, is_complete, parse, value_names
from fxloom_nodes.math.trigonometry import trig
from fxloom_nodes.math.values import random


def _function(count: int, call: Callable[..., Expr], up_to: int = 0) -> FormulaFunction:
    return FormulaFunction(call, range(count, max(count, up_to) + 1))


def _vector_of(width: int, *parts: Expr) -> Expr:
    """Build a vector. As in GLSL, one number fills every component and one longer vector is truncated."""
    numbers = [number for part in parts for number in split(part)]
    if len(parts) == 1:
        numbers = (numbers * width if len(numbers) == 1 else numbers)[:width]
    if len(numbers) != width:
        raise FxloomError(f"a vec{width} has {width} components, not {len(numbers)}")
    return vector(*numbers)


def _atan2(y: Expr, x: Expr) -> Expr:
    return each(lambda up, along: vectors.angle(vector(along, up)), y, x) * (math.pi / 180)


_CONSTANTS = {"pi": math.pi, "tau": math.tau, "e": math.e, "true": True, "false": False}
FUNCTIONS = {
    "abs": _function(1, abs),
    "sign": _function(1, sign),
    "floor": _function(1, floor),
    "ceil": _function(1, ceil),
    "round": _function(1, arithmetic.round_node),
    "trunc": _function(1, partial(arithmetic.round_node, mode="toward_zero")),
    "fract": _function(1, fract),
    "frac": _function(1, fract),
    "mod": _function(2, arithmetic.modulo),
    "min": _function(2, minimum, up_to=16),
    "max": _function(2, maximum, up_to=16),
    "clamp": FormulaFunction(clamp, range(1, 4, 2)),
    "saturate": _function(1, clamp),
    "mix": _function(3, mix),
    "lerp": _function(3, mix),
    "step": _function(2, lambda edge, x: arithmetic.step_node(x, edge)),
    "smoothstep": _function(3, smoothstep),
    "remap": _function(5, arithmetic.remap),
    "if": _function(3, select),
    "pow": _function(2, arithmetic.power_node),
    "sqrt": _function(1, arithmetic.square_root),
    "exp": _function(1, lambda x: exp(minimum(x, math.log(1e30)))),
    "exp2": _function(1, partial(arithmetic.power_node, lift(2))),
    "log": _function(1, partial(arithmetic.logarithm, base=lift(math.e))),
    "log2": _function(1, partial(arithmetic.logarithm, base=lift(2))),
    "log10": _function(1, partial(arithmetic.logarithm, base=lift(10))),
    "sin": _function(1, partial(trig, function="sin", unit="radians")),
    "cos": _function(1, partial(trig, function="cos", unit="radians")),
    "tan": _function(1, partial(trig, function="tan", unit="radians")),
    "asin": _function(1, partial(trig, function="asin", unit="radians")),
    "acos": _function(1, partial(trig, function="acos", unit="radians")),
    "atan": _function(1, lambda y, x=1: _atan2(y, lift(x)), up_to=2),
    "atan2": _function(2, _atan2),
    "radians": _function(1, lambda x: x * (math.pi / 180)),
    "degrees": _function(1, lambda x: x * (180 / math.pi)),
    "dot": _function(2, dot),
    "cross": _function(2, vectors.cross_node),
    "length": _function(1, length),
    "distance": _function(2, vectors.distance),
    "normalize": _function(1, normalize),
    "reflect": _function(2, vectors.reflect),
    "ddx": _function(1, derivatives.ddx),
    "ddy": _function(1, derivatives.ddy),
    "fwidth": _function(1, derivatives.fwidth),
    "luminance": _function(1, lambda x: luminance(convert(x, "color"))),
    "random": _function(1, random, up_to=2),
    "vec2": _function(1, partial(_vector_of, 2), up_to=2),
    "vec3": _function(1, partial(_vector_of, 3), up_to=3),
    "vec4": _function(1, partial(_vector_of, 4), up_to=4),
    "color": _function(1, lambda *parts: convert(vector(*parts), "color"), up_to=4),
}


_BUILT_IN = {
    **{name: lift(value) for name, value in _CONSTANTS.items()},
    "uv": uv(),
    "time": time(),
    "pixel": pixel(),
    "canvas": canvas(),
}
_LETTERS = ("a", "b", "c", "d")
"""Every expression accepts these inputs, whether or not its formula reads them."""
_UNSET = variable("unset", "float")
"""The default of an input whose name may be a mistake. The formula cannot read it until it is set."""


def _is_one_edit_from(typed: str, word: str) -> bool:
    """Tell whether at most one letter is added, left out, changed, or swapped with the next."""
    same = next((at for at, letter in enumerate(word) if typed[at : at + 1] != letter), len(word))
    x, y = typed[same:], word[same:]
    return x[1:] in (y, y[1:]) or x == y[1:] or x[:2][::-1] + x[2:] == y


def _may_be_a_mistake(name: str) -> bool:
    typed = name.lower()
    return name in FUNCTIONS or any(
        _is_one_edit_from(typed, word) if len(word) > 3 else sorted(typed) == sorted(word)
        for word in (*_BUILT_IN, *_LETTERS)
    )


@lru_cache(maxsize=1024)
def _ports(formula: str | None = None) -> Ports:
    if formula is None:  # It is wired from a parameter.
        return Ports({}, {"out": "field"})
    names = value_names(formula)
    if not is_complete(formula):  # The parser says why. Having no ports yet keeps the node's wires.
        untyped = {name: replace(each, call=lambda *_: lift(0)) for name, each in FUNCTIONS.items()}
        parse(formula, dict.fromkeys([*names, *_LETTERS, *_BUILT_IN], lift(0)), untyped)
    inputs = {
        name: ("field", _UNSET if _may_be_a_mistake(name) else 0)
        for name in names
        if name not in _BUILT_IN and name not in _LETTERS
    }
    return Ports(inputs, {"out": "field"}, unused=[name for name in _LETTERS if name not in names])


@node(
    "Maths",
    synonyms=("formula", "math", "equation", "calculator", "custom"),
    ports=_ports,
    hints=[hints.Formula("formula")],
)
def expression(
    a: Field = port(0),
    b: Field = port(1),
    c: Field = port(0),
    d: Field = port(0),
    formula: str = "mix(a, b, uv.x)",
    **named: Expr,
) -> Field:
    """Evaluate a one-line formula, such as `glow * (0.5 + 0.5 * sin(time * speed))`.

    Each name of your own in the formula is an input, which is 0 until it is set. One that looks like a
    mistake, such as `tme` or a function's name, is an error until then.

    Built-in values: `uv`, `time`, `pixel`, `canvas`, `pi` `tau` `e`, `true` `false`, vectors as `(1, 2)`,
    and components as `tint.rgb` or `uv.yx`.

    Operators, from the highest precedence: `^` (power), `-` `!`, `*` `/` `%`, `+` `-`, comparisons
    (`0 < a <= 1`), `not`, `&&` or `and`, `||` or `or`, and `condition ? yes : no`.

    Functions, as in GLSL and so in radians: abs, sign, floor, ceil, round, trunc, fract, mod, min, max,
    clamp, saturate, mix, step, smoothstep, pow, sqrt, exp, exp2, log, log2, log10, sin, cos, tan, asin, acos,
    atan, atan2, radians, degrees, dot, cross, length, distance, normalize, reflect, vec2, vec3 and vec4. Also
    `remap(x, from_low, from_high, to_low, to_high)`, `random(x, seed)`, `if(condition, yes, no)`,
    `ddx`, `ddy`, `fwidth`, `luminance(color)`, and `color(r, g, b, a)` in linear light. Where a power, root
    or logarithm has no real answer it gives 0. A formula has up to 4,096 characters and nests up to 40 deep.
    """
    inputs = {"a": a, "b": b, "c": c, "d": d, **named}
    values = {
        name: convert(value, "float") if value.type == "int" else value
        for name, value in inputs.items()
        if value is not _UNSET
    }
    return parse(formula, {**values, **_BUILT_IN}, FUNCTIONS)
