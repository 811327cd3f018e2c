"""Keyframes, as an expression of time."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from pathlib import Path
from typing import Any

from fxloom import _limits, _literals
from fxloom._document import brief, is_number
from fxloom._lang.color import mix
from fxloom._lang.expr import Expr
from fxloom._lang.maths import clamp, step
from fxloom._lang.space import time
from fxloom._lang.typed import convert, select, wider
from fxloom._ports import FIELD_TYPES, OPEN_TYPES, Port
from fxloom._problems import FxloomError, suggest

EASINGS: dict[str, Callable[[Expr], Expr]] = {
    "linear": lambda t: t,
    "step": lambda t: step(1, t),
    "ease_in": lambda t: t * t,
    "ease_out": lambda t: t * (2 - t),
    "ease_in_out": lambda t: t * t * (3 - 2 * t),
}
"""A key's easing shapes the way to it from the key before."""

_SLACK = 1e-6
"""In seconds. A jump at a frame's time, rounded as it is in a file, still shows on that frame."""


def can_be_keyed(port: Port) -> bool:
    return not port.setting and port.type in (*FIELD_TYPES, *OPEN_TYPES)


def animate(keys: Any, port: Port) -> Expr:
    """The value of `[[seconds, value, easing?], ...]` now. It holds beyond the first and the last key."""
    if not can_be_keyed(port):
        raise FxloomError("this input cannot have keyframes")
    if not isinstance(keys, list) or not keys:
        raise FxloomError(f'"keys" must be a list of [seconds, value, easing?], not {brief(keys)}')
    _limits.require(len(keys), _limits.KEYFRAMES, "this input has {} keyframes")
    parsed = sorted((_key(key, port) for key in keys), key=lambda key: key[0])
    type = reduce(wider, (value.type for _, value, _ in parsed))
    result = parsed[0][1]
    for (start, before, _), (end, after, easing) in pairwise(parsed):
        if port.options or type == "bool" or easing == "step" or end == start:
            result = select(time() >= end - _SLACK, after, result)
        else:
            progress = EASINGS[easing](clamp((time() - start) / (end - start)))
            result = select(time() > start, mix(before, after, progress), result)
    return convert(result, type)


def _key(key: Any, port: Port) -> tuple[float, Expr, str]:
    if not (isinstance(key, list) and len(key) in (2, 3) and is_number(key[0])):
        raise FxloomError(f"a key must be [seconds, value, easing?], not {brief(key)}")
    easing = str(key[2]) if len(key) == 3 else "linear"
    if easing not in EASINGS:
        raise FxloomError(f"unknown easing {brief(key[2])}{suggest(easing, EASINGS)}")
    return key[0], _literals.parse(key[1], port, Path()), easing
