"""Turns a traced 3D object or sky into named results, for a host that makes the last draws itself.

Each of those draws is the only one of a pass, whose targets are the results `N color` and `N normal`. An
exporter takes these passes out of the Plan, and the frame program runs the rest. The result `N order` is
the point that the engine sorts the draw by, and then how many metres nearer it counts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from fxloom._base.errors import FxloomError
from fxloom._compile.flat_graph import FlatGraph, FlatNode, Wire, find
from fxloom._compile.hosts.game import enclosing
from fxloom._compile.hosts.material import flag_results, scene_inputs, surfaces_of
from fxloom._compile.hosts.world_spec import OFFSET, SCENE
from fxloom._compile.inputs import Values
from fxloom._compile.order import order, upstream
from fxloom._ir.draw import Attachment, Draw, render_pass
from fxloom._ir.expr import Expr, Rate
from fxloom._ir.typed import lift, vector
from fxloom._ir.uniform import for_cpu, is_uniform
from fxloom._media.picture import Picture
from fxloom._registry.hints import GameObject, GameSky, Sky
from fxloom._registry.node_type import NodeType
from fxloom._registry.ports import Port

_TIE_BREAK = 0.002
"""Each draw counts as this many metres nearer than the one before, since engines' sorts are not stable."""


class HasObject(Protocol):
    """The record on a wire of 3D objects."""

    def in_game(self, engine: Mapping[str, Expr]) -> GameObject: ...


class HasSky(Protocol):
    """The record that the function of a `Sky` hint gives."""

    def sky(self, engine: Mapping[str, Expr]) -> GameSky: ...


def with_object(graph: FlatGraph, id: str, port: str) -> tuple[FlatGraph, str]:
    """Return the graph with a node that turns the objects on a wire into a `GameObject`, and its id."""

    def in_game(value: HasObject | None) -> GameObject:
        if value is None:
            raise FxloomError("this node gives no object; wire one in")
        return value.in_game(scene_inputs(SCENE))

    place, added = graph[id].place, f"{id}/%export"
    # In a list, since a tuple with names would be taken for several outputs.
    type = NodeType(
        "", "", "", lambda value: [in_game(value)], {"value": Port("value", "any")}, {"out": "any"}
    )
    return {**graph, added: FlatNode(place, type, {"value": Wire(id, port, place)})}, added


def object_results(
    traced: Sequence[GameObject],
    ground_areas: Sequence[Expr],
    values: Values,
    pictures: Mapping[str, Picture],
) -> dict[str, Expr]:
    (made,), results = traced, dict[str, Expr]()
    surfaces = [each for piece in made.pieces for each in surfaces_of(piece, values, pictures)]
    for index, (surface, draw) in enumerate((each, draw) for each in surfaces for draw in each.draws):
        results |= _drawn(index, draw, surface.normal) | flag_results(index, surface)
        center = vector(0, 0, 0) if surface.center is None else surface.center
        results[f"{index} order"] = for_cpu(vector(center, surface.sort_offset + index * _TIE_BREAK))
    for index, light in enumerate(made.lights):
        parts = {"place": vector(light.position, light.range), "color": light.color}
        if light.direction is not None:
            parts |= {"direction": light.direction, "angles": light.angles}
        parts |= {"shadows": lift(True)} if light.casts_shadows else {}
        results |= {f"light {index} {name}": for_cpu(each) for name, each in parts.items()}
    results["linger"] = for_cpu(made.linger)
    if made.mirror:
        results["mirror_point"], results["mirror_normal"] = made.mirror
    if ground_areas:
        results["ground_area"] = enclosing(list(ground_areas))
    if is_uniform(offset := for_cpu(made.offset)):
        results[OFFSET] = offset
    return results


def with_sky(graph: FlatGraph, output: str) -> tuple[FlatGraph, str]:
    """Return a graph in which the last scene before an output gives its sky, and the id of that node."""
    ordered, _ = order(graph, upstream(graph, [output]))
    for id in reversed(ordered):
        if (node := find(graph, id)).type and (hint := node.type.hint(Sky)):
            type = replace(node.type, function=hint.function, outputs={"out": "any"})
            inputs = {name: each for name, each in node.inputs.items() if name not in hint.replaces}
            return {**graph, id: replace(node, type=type, inputs=inputs)}, id
    raise FxloomError("this output shows no 3D scene, so it has no sky", find(graph, output).place)


def sky_results(record: HasSky) -> dict[str, Expr]:
    light = record.sky(scene_inputs(SCENE))._asdict()
    drawn = _drawn(0, light.pop("draw"), vector(0, 1, 0))
    values = {name: for_cpu(each) for name, each in light.items()}
    if any(each._rate > Rate.FRAME for each in values.values()):
        raise FxloomError(
            "a script works out an exported sky's ambient light and fog, so their colours cannot come from "
            "a blur, a render or a delay"
        )
    return drawn | values


def _drawn(index: int, draw: Draw, normal: Expr) -> dict[str, Expr]:
    drawn = render_pass(replace(draw, extra_colors=[vector(normal, 0)]), attachments=[Attachment()] * 2)
    return {f"{index} color": drawn.colors[0], f"{index} normal": drawn.colors[1]}
