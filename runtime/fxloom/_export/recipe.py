"""An effect compiled for another host: its Plan, its pictures, and what that host may change."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fxloom import _limits, _literals
from fxloom._compile.expand import Library, flat_id
from fxloom._compile.inputs import Values, input_name
from fxloom._compile.pictures import PictureUse
from fxloom._compile.trace import Trace, trace
from fxloom._document import PARAMETER, Document
from fxloom._editing.palettes import palettes_of
from fxloom._files.picture import Picture
from fxloom._lang.draw import Draw, raster
from fxloom._playback import Playback
from fxloom._ports import Port
from fxloom._problems import FxloomError, Place, Problem
from fxloom._render.check import harmless_faults
from fxloom._render.compiled import Goal, encoded_as_file, field_of, lower_images
from fxloom._render.overrides import with_values
from fxloom._render.stage import Renderer, Stage


@dataclass(frozen=True)
class Parameter:
    """One that stays live."""

    port: Port
    input: str
    """Its name in the Plan: of a value, a picture, or the stem of a ramp's stops."""
    switch: str | None
    """The input that puts this value in the place of the parameter's keyframes or wire."""
    help: str


@dataclass(frozen=True)
class Recipe:
    name: str
    document: Document
    size: tuple[int, int]
    sizer: str | None
    """The live picture whose size the canvas takes."""
    playback: Playback
    values: Values
    pictures: Mapping[str, Picture]
    uses: Mapping[str, PictureUse]
    parameters: tuple[Parameter, ...]
    palettes: Mapping[str, Mapping[str, Any]]
    notices: tuple[Problem, ...]


def prepare(document: Document, output: str | None = None, library: Library | None = None) -> Recipe:
    """Its one result is the 8-bit picture of a render, at any canvas size and scale."""
    renderer = Renderer()
    renderer.library = library or renderer.library
    stage = _with_blank_pictures(renderer.stage(document))
    id, canvas = stage.output(output), document.canvas
    shot = stage.shot(id)
    shot.compiled.playback.first_jobs(shot.inputs, shot.pictures)  # What a render would refuse.

    settings = int(canvas["padding"]), canvas["pixel_art"], canvas["step_rate"]
    goal = Goal(id, "out", (8,), not canvas["pixel_art"], *settings)
    traced = trace(stage.graph, [id], renderer.shelf, lambda _: False, overridable=True)
    result = raster(Draw(encoded_as_file(field_of(stage.graph, traced, goal), True)), format="rgba8")
    playback, _ = lower_images(traced, [result], goal, stage.graph[id].place)

    found = list(_parameters(stage, traced))
    parameters = tuple(each for each in found if isinstance(each, Parameter))
    palettes, omitted = _palettes(document, parameters)
    frozen = (each for each in found if isinstance(each, Problem))
    sizers = (
        name for name, use in traced.pictures.items() if stage.sizer and use.file._name == stage.sizer._name
    )
    return Recipe(
        document.path.stem if document.path else "effect",
        document,
        stage.canvas_size,
        next(sizers, None),
        playback,
        traced.values,
        {name: renderer.shelf.get(use.file, use.colorspace) for name, use in traced.pictures.items()}
        | traced.tables,
        traced.pictures,
        parameters,
        palettes,
        (*harmless_faults(stage), *shot.notices, *frozen, *omitted),
    )


def _with_blank_pictures(stage: Stage) -> Stage:
    """An image parameter with no file would fold away, and could not be given one later."""
    document, library = stage.document, stage.renderer.library
    empty = [
        id
        for id in document.ids_of(PARAMETER)
        if document.nodes[id].inputs.get("kind") == "image" and not document.nodes[id].inputs.get("value")
    ]
    if not empty:
        return stage
    width, height = stage.canvas_size
    _limits.require_texture(width, height, 4)
    blanks = [(id, np.zeros((height, width, 4), np.uint8)) for id in empty]
    return stage.renderer.stage(with_values(document, library, blanks, _literals.from_python))


def _parameters(stage: Stage, traced: Trace) -> Iterator[Parameter | Problem]:
    """Each that the output depends on, or the reason why it is fixed."""
    document, pixels_read = stage.document, {file._name for file in traced.pixels_read}
    for name in document.ids_of(PARAMETER):
        id = flat_id(name)
        if id not in traced.outputs:
            continue
        port, input = stage.renderer.library.parameter_port(document, name), input_name(id, "value")
        switch, help = input_name(id, "overridden"), str(document.nodes[name].inputs.get("help") or "")
        picture = next((key for key, use in traced.pictures.items() if use.file._name == input), None)
        if id in traced.frozen or input in pixels_read:
            reason = "it reaches a setting"
        elif picture or input in traced.values or f"{input}:0" in traced.values:
            yield Parameter(port, picture or input, switch if switch in traced.values else None, help)
            continue
        else:
            reason = "it takes its value from a wire"
        message = f"this parameter is fixed in the export, since {reason}"
        yield Problem(message, Place(document.path, name), "notice")


def _palettes(
    document: Document, parameters: tuple[Parameter, ...]
) -> tuple[dict[str, dict[str, Any]], list[Problem]]:
    """Their values as constants and ramps, and notices of those that cannot be kept."""
    ports = {each.port.name: each.port for each in parameters if each.port.type != "image"}
    found: dict[str, dict[str, Any]] = {}
    notices = []
    for title, values in palettes_of(document).items():
        for name in sorted(values.keys() & document.ids_of(PARAMETER)):
            try:
                if name not in ports:
                    raise FxloomError("it is not live, or is a picture")
                value = _literals.parse(values[name], ports[name], document.folder)
                if ports[name].type in ("gradient", "curve"):
                    own = _literals.parse(ports[name].literal, ports[name], document.folder)
                    if len(value.stops) != len(own.stops):
                        raise FxloomError(f"it needs {len(own.stops)} stops")
                found.setdefault(title, {})[name] = value
            except FxloomError as error:
                message = f"the palette {title!r} is exported without this parameter: {error}"
                notices.append(Problem(message, Place(document.path, name), "notice"))
    return found, notices
