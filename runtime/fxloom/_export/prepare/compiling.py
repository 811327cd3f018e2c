"""Compiles a traced graph for the host of one of a target's exporters."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from fxloom._base.errors import Problem, located
from fxloom._compile.expand import expand
from fxloom._compile.flat_graph import Written, flat_id
from fxloom._compile.hosts.lowering import lower_for
from fxloom._compile.hosts.material import material_results
from fxloom._compile.hosts.spec import SOURCE, HostSpec
from fxloom._compile.hosts.sprite import light_for_blending
from fxloom._compile.hosts.world import object_results, sky_results
from fxloom._compile.legalize.small_filters import merge_small_filters
from fxloom._compile.plan import Plan, names_in
from fxloom._compile.samples import left_out
from fxloom._document.model import stated_padding
from fxloom._export.export_input import Exporter, ExportInput, Limit, Padding, WithoutSamples
from fxloom._export.prepare.filter_limits import FilterLimits, filter_limits
from fxloom._export.prepare.light_map import with_light_map
from fxloom._export.prepare.tracing import (
    TracedGraph,
    for_one_draw,
    trace_output,
    with_8_bit_source,
    with_game_objects,
)
from fxloom._ir.controls import CONTROLS
from fxloom._ir.draw import Draw, raster
from fxloom._ir.expr import WIDTH, Expr
from fxloom._ir.game_objects import values_in, with_values
from fxloom._ir.math import maximum
from fxloom._ir.typed import vector
from fxloom._ir.uniform import is_uniform
from fxloom._render.auto_padding import NO_PADDING, fills_border
from fxloom._render.compiled import encoded_as_file


def compile_for(graph: TracedGraph, exporters: Sequence[Exporter]) -> tuple[Exporter, ExportInput]:
    """Return the exporter to use and its input.

    Of two exporters, the first takes the graphs that are a single draw, and the second takes the rest.
    """
    simple, general = exporters[0], exporters[-1]
    if general.host.light_map and (made := with_light_map(graph, general.host, _compiled)):
        return general, made
    graph = with_8_bit_source(graph) if general.host.cell_is_canvas else graph
    compiler = _Compiler(with_game_objects(graph) if general.host.game_objects else graph)
    if simple is not general and (single := compiler.single_draw(simple.host)):
        return simple, replace(single, for_script=lambda: compiler.export_input(general.host))
    return general, compiler.export_input(general.host)


def _compiled(graph: TracedGraph, host: HostSpec) -> ExportInput:
    return _Compiler(graph).export_input(host)


class _Compiler:
    def __init__(self, graph: TracedGraph) -> None:
        self._graph, self._prepared = graph, graph.prepared
        self._lowered, self._named_results = cache(self._lower), cache(self._name_results)

    def single_draw(self, host: HostSpec) -> ExportInput | None:
        """Return the input for a host that runs only a shader, or None if the graph needs more."""
        graph, most = self._graph, host.grows if self._source(host) else 0
        if graph.trace.game_uses:
            return None
        merges = bool(most and graph.trace.small_filters)
        compiler = _Compiler(for_one_draw(graph)) if merges else self
        if (merged := compiler._merged(host, NO_PADDING, merges)) is None:
            return None
        if max(padding := self._room(merged[1])) > most:
            return None
        if any(padding) and (merged := compiler._merged(host, padding, merges)) is None:
            return None
        (plan, limits), made = merged, compiler._basic_input(host, padding)
        return replace(
            made,
            plan=limits.clamped(plan),
            parameters=tuple(map(limits.narrowed, made.parameters)),
            notices=(*made.notices, *limits.notices(graph)),
            growth=padding,
        )

    def _merged(self, host: HostSpec, padding: Padding, merges: bool) -> tuple[Plan, FilterLimits] | None:
        """Return the Plan as one pass, with the limits of its filters, if it can be that."""
        plan, _ = self._lowered(host, padding)
        if plan.states or not names_in(plan.roots).isdisjoint(CONTROLS):
            return None
        if len(plan.passes) == 1:
            return plan, FilterLimits({}, 0)
        nodes = {each.place.node for each in self._graph.trace.small_filters}
        merged = merge_small_filters(plan, nodes) if merges else None
        limits = merged and filter_limits(self._graph, merged)
        return (merged, limits) if merged and limits else None

    def _room(self, limits: FilterLimits) -> Padding:
        """Return the padding that any sprite needs, with its filters as large as they may become."""
        if not limits.reach or stated_padding(self._prepared.document.canvas):
            return self._largest_padding
        largest = {each.input: limits.narrowed(each).limits[1] for each in self._graph.parameters}
        x, y = self._padding_for_any_picture({name: largest[name] for name in limits.bounds if largest[name]})
        return (max(x, limits.reach), max(y, limits.reach)) if x or y else NO_PADDING

    def export_input(self, host: HostSpec) -> ExportInput:
        own = self._prepared.padding
        largest = own if host.padding == "none" else self._largest_padding
        paddings = {"none": NO_PADDING, "largest": largest, "measured": own if own == largest else None}
        made = replace(self._basic_input(host, paddings[host.padding]), largest_padding=largest)
        if host.shows_samples:
            return replace(made, without_samples=self._without_samples(host, paddings[host.padding]))
        return made

    def _basic_input(self, host: HostSpec, padding: Padding | None) -> ExportInput:
        graph, prepared, document = self._graph, self._prepared, self._prepared.document
        plan, notices = self._lowered(host, padding)
        values = values_in(graph.trace.game_uses)
        own = len(plan.results) - len(values)
        resolved = dict(zip(values, plan.results[own:], strict=True))
        nodes = {name: prepared.graph.get(name.rsplit(":", 2)[0]) for name in graph.trace.states}
        return ExportInput(
            name=graph.name,
            description=document.description,
            place=graph.place,
            path=document.path,
            plan=replace(plan, results=plan.results[:own]),
            game_uses=with_values(graph.trace.game_uses, resolved.__getitem__),
            state_places={name: node.place if node else graph.place for name, node in nodes.items()},
            size=prepared.canvas_size,
            padding=prepared.padding,
            largest_padding=prepared.padding,
            pixel_art=document.canvas["pixel_art"],
            duration=float(prepared.timeline.duration),
            step_rate=prepared.timeline.step_rate,
            values=graph.trace.values,
            parameters=graph.parameters,
            palettes=graph.palettes,
            pictures=graph.pictures,
            uses=graph.trace.pictures,
            masks=tuple(dict.fromkeys(graph.trace.masks.pairs)),
            source=None if host.screen else self._source(host),
            sizer=self._sizer,
            notices=(*graph.notices, *notices),
            device=prepared.renderer.device,
            result_names=tuple(self._named_results(host)),
            animated=tuple(self._animated(host)),
            one_shot=graph.one_shot,
        )

    def _lower(self, host: HostSpec, padding: Padding | None) -> tuple[Plan, list[Problem]]:
        """A padding of None becomes an input of the Plan."""
        graph, stated = self._graph, self._prepared.document.canvas
        canvas = {"padding": padding, "pixel_art": stated["pixel_art"], "tile": stated["tile"]}
        results = [*self._results(host), *self._animated(host).values(), *values_in(graph.trace.game_uses)]
        return lower_for(host, graph.trace, results, graph.place, canvas, graph.pictures, self._source(host))

    def _animated(self, host: HostSpec) -> dict[str, Expr]:
        """Return the animated parameters that have one value a frame, if the host shows those."""
        names = (each.port.name for each in self._graph.parameters if each.switch and host.shows_animation)
        values = {name: self._graph.trace.outputs[flat_id(name)]["out"] for name in names}
        return {name: value for name, value in values.items() if is_uniform(value)}

    def _results(self, host: HostSpec) -> list[Expr]:
        graph = self._graph
        if named := self._named_results(host):
            return list(named.values())
        if host.linear_result:
            return [
                raster(Draw(vector(graph.result, *[0] * (4 - WIDTH[graph.result.type]))), format="rgba16f")
            ]
        is_light = host.blends_encoded and graph.trace.adds_light and graph.result.type == "color"
        stored = light_for_blending(graph.result) if is_light else encoded_as_file(graph.result, True)
        image = raster(Draw(stored), format="rgba8")
        if host.runs != "script" or not graph.ends:
            return [image]
        return [image, self._duration]

    def _name_results(self, host: HostSpec) -> dict[str, Expr]:
        graph, scene = self._graph, host.scene
        if not scene:
            return {}
        with located(graph.place):
            if scene.subject == "material":
                return material_results(graph.result, scene, graph.trace.values, graph.pictures)
            if scene.subject == "sky":
                return sky_results(graph.result)
            made = object_results(graph.result, graph.ground_areas, graph.trace.values, graph.pictures)
            return made | ({"duration": self._duration} if graph.ends else {})

    @property
    def _duration(self) -> Expr:
        """For a graph whose duration follows its parameters."""
        return maximum(self._prepared.timeline.least, *self._graph.ends)

    def _source(self, host: HostSpec) -> str | None:
        return self._graph.picture_parameters.get(SOURCE) if host.replaces_source else None

    @cached_property
    def _sizer(self) -> str | None:
        sizer, uses = self._prepared.sizer, self._graph.trace.pictures
        return next((name for name, use in uses.items() if sizer and use.file._name == sizer._name), None)

    @cached_property
    def _largest_padding(self) -> Padding:
        return self._padding_for_any_picture({})

    def _padding_for_any_picture(self, values: Mapping[str, Limit]) -> Padding:
        """Measure the padding for a picture that is opaque up to its edges, as the host's own may be."""
        prepared, document, sizer = self._prepared, self._prepared.document, self._prepared.sizer
        if stated_padding(document.canvas) or not (sizer and self._sizer):
            return prepared.padding
        white = np.full((*prepared.canvas_size[::-1], 4), 255, np.uint8)
        if not fills_border(self._graph.pictures[self._sizer].pixels):
            # It stands for a sprite. A gap in its border and slight translucency tell it from a photograph.
            white[..., 3], white[0, white.shape[1] // 2] = 254, 0
        graph = dict(prepared.graph)
        for name, value in {**values, sizer._name: white}.items():
            id, _, port = name.rpartition(":")
            written = Written(value, document.folder, graph[id].place.at(port))
            graph[id] = replace(graph[id], inputs={**graph[id].inputs, port: written})
        x, y = prepared.renderer.prepare(document, graph).padding
        return max(x, prepared.padding[0]), max(y, prepared.padding[1])

    def _without_samples(self, host: HostSpec, padding: Padding | None) -> WithoutSamples | None:
        """Trace the graph again without its samples, since one may have been built into a mesh."""
        document, library = self._prepared.document, self._prepared.renderer.library
        pictures, before = self._graph.picture_parameters, left_out(self._prepared.graph)
        owners = [name for name in pictures if left_out(expand(document, library, [name])) != before]
        if not owners:
            return None
        bare = trace_output(document, self._graph.place.node, library, owners)
        gone = sorted((left_out(bare.prepared.graph) - before) & bare.trace.outputs.keys())
        names = [str(bare.prepared.graph[id].place.node) for id in gone]
        made = _Compiler(bare)._basic_input(host, padding)
        return WithoutSamples(
            owners=[pictures[name] for name in owners],
            left_out={name: pictures.get(name) for name in names},
            export_input=replace(made, step_rate=self._prepared.timeline.step_rate),
        )
