"""Turns the keywords of `Effect.write` into the options of a render."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from fxloom._api.arguments import canvas_size, from_zero
from fxloom._base.errors import UsageError
from fxloom._render.options import RenderOptions


def _path(name: str, value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"{name} must be a path, not {type(value).__name__}")
    return Path(os.fsdecode(value))


def _whole(name: str, value: Any) -> int:
    if not isinstance(value, Integral):
        raise UsageError(f"{name} must be a whole number, not {value!r}")
    return int(value)


def _frames(name: str, value: Any) -> tuple[int, int]:
    if isinstance(value, range) or not (isinstance(value, Sequence) and len(value) == 2):
        raise UsageError(f"{name} must be the first and the last frame, such as (0, 59), not {value!r}")
    return _whole(name, value[0]), _whole(name, value[1])


def _rows(name: str, value: Any) -> tuple[str, ...]:
    """Spell the rows as `--rows` does."""
    if isinstance(value, str):
        return (value,)
    if not isinstance(value, Mapping) or not all(
        each is None or (isinstance(each, Iterable) and not isinstance(each, str)) for each in value.values()
    ):
        raise UsageError(f"{name} must be a parameter's name, or a dict from names to lists, not {value!r}")

    def spelled(values: Iterable[Any]) -> str:
        return "".join(",".join(map(str, np.ravel(each).tolist())) + ";" for each in values)

    return tuple(str(key) if each is None else f"{key}={spelled(each)}" for key, each in value.items())


_CONVERTERS: dict[str, Callable[[str, Any], Any]] = {
    **dict.fromkeys(("output", "palette"), lambda _, value: str(value)),
    **dict.fromkeys(("scale", "time", "fps", "preroll", "motion_blur"), from_zero),
    **dict.fromkeys(("padding", "depth", "frame", "loop_blend", "blur_samples", "sheet", "gutter"), _whole),
    **dict.fromkeys(
        ("trim", "pack", "motion_vectors", "premultiply", "bleed", "force"), lambda _, value: bool(value)
    ),
    "size": lambda _, value: canvas_size(value),
    "take": _path,
    "frames": _frames,
    "rows": _rows,
}
FILE_OPTIONS = tuple(_CONVERTERS)


def render_options(path: Any, given: Mapping[str, Any]) -> RenderOptions:
    if "dtype" in given:
        raise UsageError("write takes a depth of 8 or 16, not a dtype")
    converted = {name: _CONVERTERS[name](name, value) for name, value in given.items()}
    return RenderOptions(_path("the file", path), **converted)
