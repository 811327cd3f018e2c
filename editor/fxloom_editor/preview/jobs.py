"""What the worker processes do. Nothing here imports Qt."""

import threading
import time as clock
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fxloom import _document
from fxloom._editing.analysis import Finding, Trail, flat_source, is_animated, locate, wire_types
from fxloom._editing.project import Documents, OpenLibrary
from fxloom._editing.slots import Source
from fxloom._editing.wiring import Types
from fxloom._files.write import write_picture
from fxloom._gl import shared_device
from fxloom._problems import FxloomError, Problem
from fxloom._registry import load_plugins
from fxloom._render.check import check
from fxloom._render.overrides import with_size
from fxloom._render.stage import Renderer, Shot, Stage
from fxloom._render.survey import passes_of

WRITING = threading.Lock()
_SECONDS_A_PIXEL = 25e-9
"""What a pass is taken to cost until a draw has been timed: about that of a simple one on software GL."""


class Snapshot(NamedTuple):
    serial: int
    documents: Documents
    root: str


class Target(NamedTuple):
    """An output of a node, at any depth of groups."""

    trail: Trail
    source: Source


class Frame(NamedTuple):
    pixels: NDArray[np.uint8]
    size: tuple[int, int]
    """At full resolution, with the padding."""
    canvas: tuple[int, int]
    type: str
    animated: bool
    cost: float | None
    """Seconds that this would take at full resolution. None if nothing had to be drawn."""
    compiled: int
    """How many shaders were compiled for it."""
    findings: list[Finding]


@cache
def _renderer() -> Renderer:
    return Renderer(all_live=True)


_staged: dict[int, Stage] = {}


def _stage(snapshot: Snapshot) -> Stage:
    if snapshot.serial not in _staged:
        _staged.clear()
        _renderer().library = OpenLibrary(snapshot.documents)
        _staged[snapshot.serial] = _renderer().stage(snapshot.documents[snapshot.root])
    return _staged[snapshot.serial]


def _full_size(stage: Stage) -> tuple[int, int]:
    (width, height), margin = stage.canvas_size, 2 * int(stage.document.canvas["padding"])
    return width + margin, height + margin


def _shot(stage: Stage, target: Target | None, scale: float = 1, depths: tuple[int, ...] = (8,)) -> Shot:
    node, port = flat_source(stage, *target) if target else (stage.output(), "out")
    if node not in stage.graph or (
        (type := stage.graph[node].type) and not stage.graph[node].error and port not in type.outputs
    ):
        raise FxloomError("this node has nothing to show")
    return stage.shot(node, port, scale, depths)


def warm_up() -> None:
    shared_device()
    load_plugins()


def draw(snapshot: Snapshot, target: Target | None, time: float, scale: float) -> Frame:
    stage, device = _stage(snapshot), shared_device()
    shot = _shot(stage, target, scale)
    before, start = device.describe(), clock.perf_counter()
    pixels, finite = shot.draw(time)
    seconds, after = clock.perf_counter() - start, device.describe()
    compiled, size = after["programs_compiled"] - before["programs_compiled"], _full_size(stage)
    if compiled:
        seconds = min(seconds, _SECONDS_A_PIXEL * sum(np.prod(each["size"]) for each in passes_of(shot)))
    cost = float(seconds * np.prod(size) / np.prod(shot.size))
    return Frame(
        np.ascontiguousarray(pixels),
        size,
        stage.canvas_size,
        shot.compiled.type,
        is_animated(shot),
        cost if after["passes_run"] > before["passes_run"] else None,
        compiled,
        [] if finite else locate([shot.blame(time)], stage.graph),
    )


def analyse(snapshot: Snapshot, trail: Trail) -> tuple[Types, list[Finding]]:
    stage = _stage(snapshot)
    return wire_types(stage, trail), locate(check(stage.document, _renderer()), stage.graph)


def thumbnail(snapshot: Snapshot, target: Target | None, time: float, side: int) -> NDArray[np.uint8]:
    """A picture at most `side` pixels long."""
    stage = _stage(snapshot)
    shot = _shot(stage, target, min(1, side / max(_full_size(stage))))
    return np.ascontiguousarray(shot.draw(time)[0])


def cover(path: Path) -> NDArray[np.uint8]:
    """A graph file's picture, a third of the way through its duration."""
    stage = Renderer().stage(_document.read(path))
    shot = stage.shot(stage.output(), scale=min(1, 1024 / max(_full_size(stage))))
    return np.ascontiguousarray(shot.draw(stage.document.canvas["duration"] / 3)[0])


def probe(snapshot: Snapshot, target: Target | None, time: float, x: int, y: int) -> list[float]:
    """A pixel's linear values, before any encoding or clamping."""
    pixels, _ = _shot(_stage(snapshot), target, depths=()).draw(time)
    return [float(value) for value in pixels[min(y, len(pixels) - 1), min(x, pixels.shape[1] - 1)]]


def passes(snapshot: Snapshot, target: Target | None) -> list[dict[str, Any]]:
    """The passes as `fxloom render` compiles them, with their shaders and what each costs."""
    renderer = Renderer()
    renderer.library = OpenLibrary(snapshot.documents)
    stage = renderer.stage(snapshot.documents[snapshot.root])
    shot = _shot(stage, target)
    shot.draw(0)  # A driver finishes compiling in a shader's first draw.
    with shared_device().timing() as times:
        shot.draw(1 / stage.document.canvas["step_rate"])
    return passes_of(shot, True, times)


class Order(NamedTuple):
    """What the render dialog asks for."""

    snapshot: Snapshot
    output: str
    size: tuple[int, int] | None
    scale: float
    depths: tuple[int, ...]


_ordered: dict[tuple[Any, ...], Shot] = {}


def render(order: Order, time: float, path: Path) -> list[Problem]:
    """Write one frame as `fxloom render` would, and give the notices."""
    if (key := (order.snapshot.serial, *order[1:])) not in _ordered:
        _ordered.clear()
        renderer = Renderer()
        renderer.library = OpenLibrary(order.snapshot.documents)
        stage = renderer.stage(with_size(order.snapshot.documents[order.snapshot.root], order.size))
        _ordered[key] = stage.shot(stage.output(order.output), scale=order.scale, depths=order.depths)
    shot = _ordered[key]
    pixels, finite = shot.draw(time)
    with WRITING:
        losses = write_picture(path, pixels, color=shot.compiled.type == "color")
    notices = [*shot.notices, *(Problem(text, severity="notice") for text in losses)]
    return notices if finite else [*notices, shot.blame(time)]
