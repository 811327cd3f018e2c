"""The Python API: a graph as a function from values and arrays to an array."""

import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from fxloom._api import building
from fxloom._api.arguments import above_zero, canvas_size, depths_for, from_zero, warn
from fxloom._api.building import NodeOutput
from fxloom._api.playback import Playback
from fxloom._base import gallery
from fxloom._base.errors import FxloomError, Problem, UsageError, suggest
from fxloom._dependencies.files import require_saveable
from fxloom._document import model
from fxloom._document import save as document_save
from fxloom._document.model import CANVAS_DEFAULTS, Document
from fxloom._files.stamps import stamp
from fxloom._playback.simulation import Simulations
from fxloom._playback.take import NO_TAKE, Take
from fxloom._playback.take_file import read_take
from fxloom._registry import literals
from fxloom._registry.ports import Port
from fxloom._registry.structural_names import OUTPUT, PARAMETER
from fxloom._render.check import render_notices
from fxloom._render.motion_blur import DEFAULT_SAMPLES, shutter_for
from fxloom._render.overrides import with_palette, with_size, with_values, without_palette_values
from fxloom._render.renderer import Renderer
from fxloom._render.request import RenderRequest

_OPTIONS = ("output", "palette", "size", "padding", "scale", "dtype", "take")
_BLUR_OPTIONS = ("motion_blur", "blur_samples")


def load(graph: str | os.PathLike[str]) -> "Effect":
    """Open a graph by its path, or by its name in the gallery."""
    return Effect(model.read(gallery.find_graph(graph).absolute()))


def new(*, description: str = "", **canvas: Any) -> "Effect":
    """An effect with no nodes yet. The keywords are those of a file's canvas, such as `size` and `fps`."""
    for key in canvas.keys() - CANVAS_DEFAULTS.keys():
        raise UsageError(f"a canvas has no {key!r}{suggest(key, CANVAS_DEFAULTS)}")
    canvas = {**CANVAS_DEFAULTS, **literals.from_python(canvas, Port("", "any"))}
    try:
        model.check_canvas(canvas)
    except FxloomError as error:
        raise UsageError(str(error)) from None
    return Effect(Document({}, canvas, extra={"description": str(description)} if description else {}))


class Effect:
    """A graph, ready to call. `fxloom.load` and `fxloom.new` make one."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._renderer = Renderer()
        self._lock = threading.Lock()
        self._last_take: tuple[object, Take] = None, NO_TAKE

    def __repr__(self) -> str:
        return f"<fxloom.Effect {self._document.path or f'of {len(self._document.nodes)} nodes'}>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        """Show the effect in a notebook. A graph that cannot be drawn yet shows the error instead."""
        from fxloom._api.notebook import bundle

        name = self._document.description or repr(self)
        try:
            with self._lock:
                return {"text/plain": repr(self), **bundle(self._renderer.prepare(self._document), name)}
        except FxloomError as error:
            return {"text/plain": f"{self!r} cannot be drawn: {error}"}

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

        - `output`: which output to draw. `palette`: the name of a palette, which other keywords override.
        - `time` in seconds, or `frame`.
        - `size`: the canvas, as (width, height). `scale`: the same picture at another resolution.
        - `padding`: a transparent margin in pixels, in place of the canvas's own.
        - `dtype`: `uint8` (the default) or `uint16`, as in a PNG; or `float32`, in linear light.
        - `take`: the path of a take, to replay its pointer and keys.
        - `motion_blur`: the share of a frame for which the shutter is open. `blur_samples`: 16 by default.

        Where a parameter has an option's name, spell the option with a trailing underscore: `scale_=2`.
        A picture is a path or an array. Notices are issued as `fxloom.Notice` warnings.
        """
        options = self._options(values, "time", "frame", *_BLUR_OPTIONS)
        if "frame" in options and "time" in options:
            raise UsageError("give time or frame, not both")
        time, frame = (from_zero(name, options.get(name, 0)) for name in ("time", "frame"))
        with self._lock:
            request, notices = self._request(values, options)
            time = time or frame / request.timeline.fps
            pixels, finite = request.draw(time)
            notices += [] if finite else [request.nan_notice(time)]
        warn(notices)
        return pixels

    def frames(self, numbers: Iterable[int] | None = None, /, **values: Any) -> Iterator[NDArray[Any]]:
        """Draw frames one at a time, each as `render` would. By default, those of the canvas's duration.

        `numbers` may be endless. The keywords are those of `render`, with `fps` for `time` and `frame`.
        """
        options = self._options(values, "fps", *_BLUR_OPTIONS)
        fps = above_zero("fps", options["fps"]) if "fps" in options else None
        if not isinstance(numbers, Iterable | None):
            raise UsageError(f"frames takes the frames' numbers, such as range(10), not {numbers!r}")
        with self._lock:
            request, notices = self._request(values, options)
        warn(notices)
        fps = fps or request.timeline.fps
        numbers = range(request.timeline.frame_count(fps)) if numbers is None else numbers
        # Use separate state, or a `render` call between two frames would restart the simulation.
        return self._draw_frames(replace(request, simulations=Simulations()), numbers, fps)

    def _draw_frames(
        self, request: RenderRequest, numbers: Iterable[int], fps: float
    ) -> Iterator[NDArray[Any]]:
        has_warned = False
        for number in numbers:
            time = from_zero("a frame", number) / fps
            with self._lock:
                pixels, finite = request.draw(time)
                notices = [] if finite or has_warned else [request.nan_notice(time)]
            has_warned |= not finite
            warn(notices)
            yield pixels

    def write(self, path: str | os.PathLike[str], /, **values: Any) -> list[Path]:
        """Render to files as `fxloom render -o PATH` does, and return their paths.

        The keywords are parameters, `"node.input"`, and that command's options with `_` for `-`, such as
        `sheet=8`, `motion_vectors=True`, `frames=(0, 15)` and `bleed=False`. `rows` is a parameter's name, or
        a dict from names to their values, where None stands for all of them.
        """
        from fxloom._api.file_options import FILE_OPTIONS, render_options
        from fxloom._render.job import run

        options = render_options(path, self._options(values, *FILE_OPTIONS))
        with self._lock:
            library, spell = self._renderer.library, partial(building.to_stored_value, self)
            document = with_values(self._document, library, values.items(), spell)
            (last,) = deque(run(without_palette_values(document, values), options, library), maxlen=1)
        assert last.result
        warn(last.result.notices)
        return list(last.result.files)

    def play(self, /, **values: Any) -> Playback:
        """Start playing the graph as a game does, with new values and input for each frame.

        The keywords are those of `render`, without `time`, `frame`, `take` and motion blur.
        """
        options = self._options(values)
        if "take" in options:
            raise UsageError("play takes live input, not a take; `frames` replays a take")
        scale, depths = (
            above_zero("scale", options.get("scale", 1)),
            depths_for(options.get("dtype", "uint8")),
        )
        with self._lock:
            document = self._document_for(options)
        output = str(options["output"]) if "output" in options else None
        return Playback(document, values, output, scale, depths)

    def add(self, type: str, id: str | None = None, /, **inputs: Any) -> NodeOutput:
        """Add a node, and return the wire from its main output. `wire["name"]` is another of its outputs.

        An input is a value, a wire or keyframes. Give an `id` to a parameter, an output, or a node to `set`.
        """
        with self._lock:
            self._document, wire = building.with_node(
                self, self._document, self._renderer.library, type, id, inputs
            )
        return wire

    def set(self, /, **values: Any) -> "Effect":
        """Store values for parameters or `"node.input"`, for later renders and `save`. Return this effect."""
        with self._lock:
            self._document = with_values(
                self._document, self._renderer.library, values.items(), partial(building.to_stored_copy, self)
            )
        return self

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the graph with all its inputs, defaults included.

        Relative paths keep leading to the same files.

        It refuses to replace one of the graph's own inputs, such as a group, unless `force` is set.
        """
        with self._lock:
            require_saveable(self._document, Path(path), self._renderer.library, force)
            document_save.save(self._document, Path(path), self._renderer.library)

    def _options(self, values: dict[str, Any], *more: str) -> dict[str, Any]:
        """Take the options out of a call's keywords."""
        options, parameters = {}, self.parameters
        for name in (*_OPTIONS, *more):
            for spelling in (name, f"{name}_"):
                if spelling in values and spelling not in parameters:
                    options[name] = values.pop(spelling)
        return {name: value for name, value in options.items() if value is not None}

    def _document_for(self, options: dict[str, Any]) -> Document:
        document = with_palette(self._document, str(options["palette"]) if "palette" in options else None)
        return with_size(document, canvas_size(options.get("size")), options.get("padding"))

    def _request(
        self, values: dict[str, Any], options: dict[str, Any]
    ) -> tuple[RenderRequest, list[Problem]]:
        scale, spell = above_zero("scale", options.get("scale", 1)), partial(building.to_stored_value, self)
        document = with_values(self._document_for(options), self._renderer.library, values.items(), spell)
        prepared = self._renderer.prepare(document)
        output = prepared.output(str(options["output"]) if "output" in options else None)
        fps, samples = options.get("fps", prepared.timeline.fps), options.get("blur_samples", DEFAULT_SAMPLES)
        shutter = shutter_for(options.get("motion_blur", 0), samples, fps)
        request = prepared.request(output, "out", scale, depths_for(options.get("dtype", "uint8")), shutter)
        request = request.with_take(self._take(options["take"]) if "take" in options else NO_TAKE)
        return request, [*render_notices(prepared), *request.notices]

    def _take(self, path: Any) -> Take:
        """Read a take, or reuse the last one if its file has not changed."""
        if not isinstance(path, str | os.PathLike):
            raise UsageError(f"take must be the path of a take, not {type(path).__name__}")
        file = Path(os.fsdecode(path))
        if (version := (file.absolute(), stamp(file))) != self._last_take[0]:
            self._last_take = version, read_take(file)
        return self._last_take[1]
