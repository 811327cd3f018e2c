"""A graph's parameters, outputs and passes, as plain data to show."""

from collections import defaultdict
from dataclasses import replace
from statistics import median
from typing import Any

from fxloom._codegen.stages import shader
from fxloom._compile.flat_graph import flat_id
from fxloom._compile.order import upstream
from fxloom._compile.plan import Pass
from fxloom._compile.trace import trace
from fxloom._ir.expr import Expr
from fxloom._playback.player import first_passes
from fxloom._playback.simulation import Simulations
from fxloom._registry.ports import wire_type
from fxloom._registry.structural_names import OUTPUT, PARAMETER
from fxloom._render.compiled import is_drawable
from fxloom._render.renderer import PreparedGraph
from fxloom._render.request import RenderRequest

_TIMED_RUNS = 3


def outputs_of(prepared: PreparedGraph) -> tuple[list[dict[str, Any]], set[str]]:
    """Each output with its type; and the parameters that reach a setting on the way to any."""
    names = prepared.document.ids_of(OUTPUT)
    traced = trace(prepared.graph, map(flat_id, names), prepared.renderer.image_cache, prepared.fits)
    if traced.errors:
        raise traced.errors[0]
    values = (traced.outputs[flat_id(name)]["out"] for name in names)
    outputs = [
        {
            "name": name,
            "type": v.type if isinstance(v, Expr) else wire_type(type(v)),
            "drawable": is_drawable(v),
        }
        for name, v in zip(names, values, strict=True)
    ]
    return outputs, traced.frozen


def parameters_of(prepared: PreparedGraph, frozen: set[str]) -> list[dict[str, Any]]:
    found = []
    for id in prepared.document.ids_of(PARAMETER):
        port, written = (
            prepared.renderer.library.parameter_port(prepared.document, id),
            prepared.document.nodes[id].inputs,
        )
        kind = written.get("kind") or "float"
        facts = {"min": written.get("min"), "max": written.get("max"), "options": list(port.options)}
        live = flat_id(id) not in frozen and kind not in ("file", "text")
        found.append(
            {
                "name": id,
                "kind": kind,
                "value": port.literal,
                **facts,
                "live": live,
                "section": port.section,
                "help": written.get("help") or "",
            }
        )
    return found


def _seconds(request: RenderRequest) -> dict[tuple[str, ...], float]:
    """What each pass takes, by its targets: the median of a few runs of the start, a step and a frame."""
    runs = defaultdict(list)
    for _ in range(1 + _TIMED_RUNS):
        with request.device.timing() as times:
            replace(request, simulations=Simulations()).paint(
                request.has_state / min(request.compiled.frame_program.step_rates)
            )
        for targets, seconds in times.items():
            runs[targets].append(seconds)
    return {targets: median(each[1:]) for targets, each in runs.items()}  # A first draw finishes compiling.


def passes_of(
    request: RenderRequest, with_shaders: bool = False, timed: bool = False
) -> list[dict[str, Any]]:
    """The passes that run at time 0, in order. Those that the present values skip are left out."""
    times = _seconds(request) if timed else {}
    frame_program = request.compiled.frame_program
    plan = frame_program.plan
    once, found = {work.targets for work in plan.once}, dict[object, dict[str, Any]]()
    graph, drawers = request.compiled.graph, {cut: drawer for drawer, cut in plan.cuts}
    ids = {node.place.node: id for id, node in graph.items()}

    def nodes_in(work: Pass) -> list[str | None]:
        """Work that nodes share is owned by the first to make it, which may have no part in this pass."""
        drawer = ids.get(drawers.get(work.place.node, work.place.node))
        feeding = upstream(graph, [drawer]) if drawer else graph
        return [name for name in work.nodes if ids.get(name) in feeding] or [work.place.node]

    for when, run in first_passes(frame_program, request.inputs, request.pictures):
        work = run.work.source
        entry: dict[str, Any] = {
            "when": "once" if work.targets in once else when,
            "size": (int(run.width), int(run.height)),
            "format": work.formats[0],
            "attachments": list(work.formats),
            "draws": len(run.draws) * run.repeat,
            "nodes": nodes_in(work),
        }
        if tuple(run.targets) in times:
            entry["seconds"] = times[tuple(run.targets)]
        if work.rounds and (earlier := found.get((entry["when"], work.targets))):  # Its rounds add up.
            for key in {"draws", "seconds"} & entry.keys():
                earlier[key] = earlier.get(key, 0) + entry[key]
            continue
        if with_shaders:
            calls = [draw.call.source for draw in run.draws]
            made = [(call.state.mesh, shader(call, plan.owners, plan.profile)) for call in calls]
            entry["shaders"] = [
                {**({"vertex": s.vertex} if mesh else {}), "fragment": s.fragment} for mesh, s in made
            ]
        found[entry["when"], work.targets] = entry
    return list(found.values())
