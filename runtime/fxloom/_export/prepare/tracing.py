"""Traces the part of a graph that is to be exported."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from fxloom._base import limits, srgb
from fxloom._base.errors import Problem, SourceLocation
from fxloom._compile.expand import expand
from fxloom._compile.flat_graph import FlatGraph, FlatNode, Written, find, flat_id
from fxloom._compile.hosts.game import with_game_inputs
from fxloom._compile.hosts.spec import SOURCE
from fxloom._compile.hosts.world import with_object, with_sky
from fxloom._compile.order import upstream
from fxloom._compile.profile import GPU
from fxloom._compile.trace import Game, Trace, trace
from fxloom._dependencies.files import files_read, parts_of
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._export.export_input import Parameter
from fxloom._export.objects import find_object, find_whole_object
from fxloom._export.prepare.parameters import live_palettes, live_parameters
from fxloom._ir.expr import Expr
from fxloom._ir.scope import bind
from fxloom._media.picture import Picture
from fxloom._playback.player import first_passes
from fxloom._registry import literals
from fxloom._registry.structural_names import PARAMETER
from fxloom._render.auto_timing import END_TIME, LOOP_TIME, comes_to_an_end, end_time_node, key_times
from fxloom._render.check import render_notices
from fxloom._render.overrides import with_values
from fxloom._render.renderer import PreparedGraph, Renderer


@dataclass(frozen=True)
class TracedGraph:
    name: str
    prepared: PreparedGraph
    trace: Trace
    result: Any
    """The field to draw, or the record to make a material of."""
    place: SourceLocation
    ends: tuple[Expr, ...]
    """The times, which may follow parameters, that the duration must reach."""
    pictures: Mapping[str, Picture]
    parameters: tuple[Parameter, ...]
    palettes: Mapping[str, Mapping[str, Any]]
    notices: tuple[Problem, ...]
    root: tuple[str, str]
    """The node and the output that `result` comes from."""
    ground_areas: tuple[Expr, ...] = ()
    """The rectangles over which a whole object needs the game's ground."""
    one_shot: bool = False
    """Whether every emitter of a whole object stops by itself."""

    @property
    def picture_parameters(self) -> dict[str, str]:
        """The name in the Plan of each live image parameter's picture."""
        return {each.port.name: each.input for each in self.parameters if each.port.type == "image"}


def trace_output(
    document: Document,
    output: str | None = None,
    library: Library | None = None,
    replaced: Collection[str] = (),
    change: Callable[[FlatGraph], FlatGraph] = dict,
) -> TracedGraph:
    """`replaced` names the pictures that the host replaces with its own, so their samples are left out.

    `change` is applied to the flat graph first.
    """
    prepared = _prepared(document, library, replaced, change)
    id = prepared.output(output)
    request = prepared.request(id)
    # This raises whatever a render would refuse.
    first_passes(request.compiled.frame_program, request.inputs, request.pictures)
    return _traced(_name_of(document), prepared, id, "out", request.notices)


def trace_object(document: Document, object: str, library: Library | None = None) -> TracedGraph:
    """`object` is a node that gives a 3D object: its id, or its path through groups, as in `sea/surface`."""
    prepared = _prepared(document, library)
    id, port = find_object(prepared.graph, object, SourceLocation(document.path))
    return _traced(f"{_name_of(document)}_{object}", prepared, id, port, ())


def trace_whole_object(document: Document, object: str, library: Library | None = None) -> TracedGraph:
    """As `trace_object`, for a game that supplies its own player and ground."""
    prepared = _prepared(document, library)
    id, port = find_whole_object(prepared.graph, object, SourceLocation(document.path))
    graph, areas = with_game_inputs(prepared.graph)
    graph, id = with_object(graph, id, port)
    traced = _traced(f"{_name_of(document)}_{object}", prepared, id, "out", (), graph)
    timing = prepared.canvas_size, prepared.timeline.step_rate, prepared.renderer.image_cache
    one_shot = comes_to_an_end(prepared.graph, set(upstream(graph, [id])) - {id}, *timing)
    return replace(traced, ground_areas=tuple(areas.values()), one_shot=one_shot)


def trace_sky(document: Document, output: str | None = None, library: Library | None = None) -> TracedGraph:
    """Trace the sky and the light of the scene that an output shows."""
    prepared = _prepared(document, library)
    graph, id = with_sky(prepared.graph, prepared.output(output))
    name = _name_of(document)
    return _traced(name if name == "sky" else f"{name}_sky", prepared, id, "out", (), graph)


def with_8_bit_source(graph: TracedGraph) -> TracedGraph:
    """Trace the graph again if its source is not an 8-bit sRGB still, as a game's sprite will be."""
    if (name := graph.picture_parameters.get(SOURCE)) is None:
        return graph
    picture, is_color = graph.pictures[name], graph.trace.pictures[name].colorspace == "auto"
    pixels, is_linear = picture.pixels, is_color and not picture.srgb
    if pixels.dtype == np.uint8 and not picture.clip and not is_linear:
        return graph
    full = np.iinfo(pixels.dtype).max if pixels.dtype.kind == "u" else 1
    values = np.nan_to_num(pixels.astype(float) / full).clip(0, 1)
    if is_linear:
        values[..., :3] = srgb.encoded(values[..., :3])
    library, still = graph.prepared.renderer.library, np.round(values * 255).astype(np.uint8)
    document = with_values(graph.prepared.document, library, [(SOURCE, still)], literals.from_python)
    return replace(trace_output(document, graph.place.node, library, [SOURCE]), notices=graph.notices)


def with_game_objects(graph: TracedGraph, game: Game = "canvas") -> TracedGraph:
    """Trace the graph again if a node takes objects from the game. A game's world does not tile."""
    if not graph.trace.asks_for_game or graph.prepared.document.canvas["tile"]:
        return graph
    again = _traced(graph.name, graph.prepared, *graph.root, graph.notices, game=game)
    return replace(again, notices=(*again.notices, *again.trace.notices))


def for_one_draw(graph: TracedGraph) -> TracedGraph:
    """Trace an output again, with its small filters in the form that can be merged into one draw."""
    return replace(_traced(graph.name, graph.prepared, *graph.root, (), one_draw=True), notices=graph.notices)


def files_behind(graph: TracedGraph) -> tuple[set[Path], dict[Path, str]]:
    """Return every file whose content can reach the export, and the reasons why some may not be shared.

    These are the files that the traced nodes read, their groups' files, and those that decide the canvas.
    """
    prepared, files, barred = graph.prepared, set[Path](), dict[Path, str]()
    ends = [id for id in prepared.graph if id.rpartition("/")[2] == END_TIME or id == LOOP_TIME]
    for traced in (graph.trace, trace(prepared.graph, ends, prepared.renderer.image_cache, lambda _: False)):
        groups = (find(prepared.graph, id).place.file for id in traced.outputs)
        files |= files_read(traced).union(filter(None, groups))
        barred |= traced.barred
    if prepared.sizer and isinstance(sizer := prepared.sizer._source, Path):
        files |= {sizer, *parts_of(sizer)}
    return files, barred


def _name_of(document: Document) -> str:
    return document.path.stem if document.path else "effect"


def _prepared(
    document: Document,
    library: Library | None,
    replaced: Collection[str] = (),
    change: Callable[[FlatGraph], FlatGraph] = dict,
) -> PreparedGraph:
    renderer = Renderer(profile=GPU)
    renderer.library = library or renderer.library
    graph = change(expand(document, renderer.library, replaced))
    return _with_blank_pictures(renderer.prepare(document, graph))


def _traced(
    name: str,
    prepared: PreparedGraph,
    id: str,
    port: str,
    notices: Sequence[Problem],
    graph: FlatGraph | None = None,
    game: Game = None,
    one_draw: bool = False,
) -> TracedGraph:
    """`graph` is traced in place of the prepared one."""
    image_cache, roots = prepared.renderer.image_cache, [id, *prepared.timeline.end_outputs]
    graph = graph or prepared.graph
    # No flat id ends in a bare percent sign.
    ending = {
        f"{each}%": node for each in prepared.timeline.end_nodes if (node := end_time_node(graph[each]))
    }
    graph = {**graph, **ending}
    traced = trace(
        graph, [*roots, *ending], image_cache, lambda _: False, overridable=True, game=game, one_draw=one_draw
    )
    if traced.errors:
        raise traced.errors[0]
    ends = [traced.outputs[each]["out"] + 1 / prepared.timeline.fps for each in prepared.timeline.end_outputs]
    for each in ending:
        last_key = max([0, *key_times(graph, upstream(graph, [each]))])
        ends.append(bind(traced.outputs.pop(each)["out"], time=last_key))
    parameters, fixed = live_parameters(prepared.document, prepared.renderer.library, traced)
    palettes, omitted = live_palettes(prepared.document, parameters)
    files = {name: image_cache.get(use.file, use.colorspace) for name, use in traced.pictures.items()}
    return TracedGraph(
        name=name,
        prepared=prepared,
        trace=traced,
        result=traced.outputs[id][port],
        place=graph[id].place,
        ends=tuple(ends),
        pictures=files | traced.tables,
        parameters=parameters,
        palettes=palettes,
        notices=(*render_notices(prepared), *prepared.canvas_padding.notices, *notices, *fixed, *omitted),
        root=(id, port),
    )


def _with_blank_pictures(prepared: PreparedGraph) -> PreparedGraph:
    """Give each empty image parameter a blank picture. It would otherwise fold away, and not be live."""
    graph, document = dict(prepared.graph), prepared.document
    empty = [id for id in map(flat_id, document.ids_of(PARAMETER)) if _is_empty_image(graph[id])]
    if not empty:
        return prepared
    width, height = prepared.canvas_size
    limits.require_texture(width, height, 4)
    for id in empty:
        blank = Written(np.zeros((height, width, 4), np.uint8), document.folder, graph[id].place.at("value"))
        graph[id] = replace(graph[id], inputs={**graph[id].inputs, "value": blank})
    return prepared.renderer.prepare(document, graph)


def _is_empty_image(parameter: FlatNode) -> bool:
    if not (parameter.type and parameter.type.inputs["value"].type == "image"):
        return False
    value = parameter.inputs.get("value")
    return value is None or (isinstance(value, Written) and isinstance(value.value, str) and not value.value)
