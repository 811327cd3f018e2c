"""Handles for the positions and radii of the selected node, found by the names of its ports."""

import math
from typing import Any, NamedTuple

from fxloom._document import PARAMETER, is_number
from fxloom._editing.placing import Point
from fxloom._editing.slots import Slot, face, source_of, value_at
from fxloom._editing.wiring import parameter_behind
from fxloom_editor.open_graph import OpenGraph

_POSITIONS = ("center", "position", "start", "end")


class Handle(NamedTuple):
    """In 2D positions: from the canvas's centre, y up, in canvas heights."""

    slot: Slot
    point: Point
    around: Point | None = None
    """The centre, if this is a radius."""

    def value_at(self, point: Point) -> Any:
        return round(math.dist(point, self.around), 4) if self.around else [round(part, 4) for part in point]


def handles(graph: OpenGraph) -> list[Handle]:
    if len(graph.selection.nodes) != 1:
        return []
    document, library, (id,) = graph.document, graph.library, graph.selection.nodes
    ports, found = face(document, id, library).ports(), {}

    def held(name: str) -> tuple[Slot, Any]:
        parameter = parameter_behind(document, source_of(document, document.nodes[id].inputs.get(name)))
        slot = Slot(parameter, "value") if parameter else Slot(id, name)
        return slot, value_at(document, slot, library)

    is_parameter = document.nodes[id].type == PARAMETER
    for name, port in ports.items():
        if port.type == "vec2" and (id if is_parameter else name) in _POSITIONS and not port.many:
            slot, value = held(name)
            if isinstance(value, list) and len(value) == 2 and all(map(is_number, value)):
                found[name] = Handle(slot, (value[0], value[1]))
    if "center" in found and "radius" in ports and ports["radius"].type == "float":
        (slot, radius), (x, y) = held("radius"), found["center"].point
        if is_number(radius):
            found["radius"] = Handle(slot, (x + radius, y), (x, y))
    return list(found.values())
