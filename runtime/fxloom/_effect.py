"""The Python API: a graph as a function from values and arrays to an array."""

import os
import threading
import warnings
from collections.abc import Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom import _document, _gallery, _literals, _saving
from fxloom._compile.pictures import stamp
from fxloom._document import OUTPUT, PARAMETER, Document
from fxloom._problems import Notice, UsageError
from fxloom._render.check import harmless_faults
from fxloom._render.overrides import with_size, with_values
from fxloom._render.stage import Renderer
from fxloom._take import NO_TAKE, Take
from fxloom._take_file import read_take

_OPTIONS = ("output", "time", "frame", "size", "scale", "dtype", "take")
_DEPTHS = {"uint8": (8,), "uint16": (16,), "float32": ()}


def load(graph: str | os.PathLike[str]) -> "Effect":
    """Open a graph by its path, or by its name in the gallery."""
    return Effect(_document.read(_gallery.find_graph(graph).absolute()))


class Effect:
    """A graph, ready to call. `fxloom.load` makes one."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._renderer = Renderer()
        self._lock = threading.Lock()
        self._last_take: tuple[object, Take] = None, NO_TAKE

    def __repr__(self) -> str:
        return f"<fxloom.Effect {self._document.path}>"

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names that `render` takes."""
        return tuple(self._document.ids_of(PARAMETER))

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names that `render` takes as its `output`."""
        return tuple(self._document.ids_of(OUTPUT))

    def render(self, /, **values: Any) -> NDArray[Any]:
        """Draw the graph as a (height, width, 4) array, with straight alpha and the top row first.

        Each keyword is a parameter, `"node.input"`, or one of these options:

        - `output`: which output to draw.
        - `time` in seconds, or `frame`.
        - `size`: the canvas, as (width, height). `scale`: the same picture at another resolution.
        - `dtype`: `uint8` (the default) or `uint16`, as in a PNG; or `float32`, in linear light.
        - `take`: the path of a take, to replay its pointer and keys.

        Where a parameter has an option's name, spell the option with a trailing underscore: `scale_=2`.
        A picture is a path or an array. Notices are issued as `fxloom.Notice` warnings.
        """
        options = {
            name: values.pop(name) for name in _OPTIONS if name in values and name not in self.parameters
        }
        for name in _OPTIONS:
            if f"{name}_" in values and f"{name}_" not in self.parameters:
                options[name] = values.pop(f"{name}_")
        options = {name: value for name, value in options.items() if value is not None}
        time, scale = self._time(options), _number("scale", options.get("scale", 1))
        if scale <= 0:
            raise UsageError(f"scale must be above 0, not {scale:g}")
        with self._lock:
            document = with_values(
                self._document, self._renderer.library, values.items(), _literals.from_python
            )
            stage = self._renderer.stage(with_size(document, _size(options.get("size"))))
            output = stage.output(str(options["output"]) if "output" in options else None)
            shot = stage.shot(output, scale=scale, depths=_depths(options.get("dtype", "uint8")))
            shot = shot.with_take(self._take(options["take"]) if "take" in options else NO_TAKE)
            pixels, finite = shot.draw(time)
            notices = [*harmless_faults(stage), *shot.notices, *([] if finite else [shot.blame(time)])]
        for notice in notices:
            warnings.warn(str(notice), Notice, stacklevel=2)
        return pixels

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the graph with every input spelt out. Its relative paths lead to the same files as before."""
        _saving.save(self._document, Path(path), self._renderer.library)

    def _take(self, path: Any) -> Take:
        """It is read again only when the file has changed."""
        if not isinstance(path, str | os.PathLike):
            raise UsageError(f"take must be the path of a take, not {type(path).__name__}")
        file = Path(os.fsdecode(path))
        if (version := (file.absolute(), stamp(file))) != self._last_take[0]:
            self._last_take = version, read_take(file)
        return self._last_take[1]

    def _time(self, options: dict[str, Any]) -> float:
        if "frame" not in options:
            return _number("time", options.get("time", 0))
        if "time" in options:
            raise UsageError("give time or frame, not both")
        return _number("frame", options["frame"]) / float(self._document.canvas["fps"])


def _number(name: str, value: Any) -> float:
    if not (isinstance(value, Real) and value < 1e300 and not value < 0):
        raise UsageError(f"{name} must be a number from 0 up, not {value!r}")
    return float(value)


def _size(size: Any) -> tuple[int, int] | None:
    if size is None:
        return None
    sides = size.tolist() if isinstance(size, np.ndarray) else size
    if (
        not isinstance(sides, Sequence)
        or len(sides) != 2
        or not all(isinstance(side, Integral) and int(side) > 0 for side in sides)
    ):
        raise UsageError(f"size must be (width, height) in whole pixels, not {size!r}")
    return int(sides[0]), int(sides[1])


def _depths(dtype: Any) -> tuple[int, ...]:
    try:
        return _DEPTHS[np.dtype(dtype).name]
    except (TypeError, KeyError):
        raise UsageError(f"dtype must be one of {', '.join(_DEPTHS)}, not {dtype!r}") from None
