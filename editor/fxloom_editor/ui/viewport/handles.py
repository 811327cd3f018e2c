"""Handles for the selected node's positions, radii and polygons, found by the names of its ports."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QTransform

from fxloom._base.errors import FxloomError
from fxloom._base.json import is_number
from fxloom._document.edits.layout import Point
from fxloom._document.edits.slots import Slot, face, port_at, source_of, value_at
from fxloom._registry.structural_names import PARAMETER
from fxloom_editor.model.keyframes import literal_at
from fxloom_editor.model.wiring import parameter_behind
from fxloom_editor.ui.open_graph import OpenGraph

_POSITIONS = ("center", "position", "start", "end")
_RADII = ("radius", "inner_radius", "outer_radius")
_POLYGONS = ("points", "hole")


class Handle(NamedTuple):
    """In 2D positions: from the canvas's centre, y up, in canvas heights."""

    slot: Slot
    point: Point
    value_at: Callable[[Point], Any]
    around: Point | None = None
    """The centre, if this is a radius."""
    edge: tuple[Point, Point] | None = None
    """The side of a polygon that this lies on, if dragging it adds a corner."""
    without: Any = None
    """The polygon less this corner, if it can spare one."""


def _is_point(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and all(map(is_number, value))


def _rounded(point: Point) -> list[float]:
    return [round(part, 4) for part in point]


def handles(graph: OpenGraph) -> list[Handle]:
    if len(graph.selection.nodes) != 1:
        return []
    document, library, (id,) = graph.document, graph.library, graph.selection.nodes
    ports = face(document, id, library).ports()

    def held(name: str, default: Any = None) -> tuple[Slot, Any]:
        """Where an input's value is kept, and that value now."""
        if name not in ports:
            return Slot(id, name), default
        parameter = parameter_behind(document, source_of(document, document.nodes[id].inputs.get(name)))
        slot = Slot(parameter, "value") if parameter else Slot(id, name)
        with suppress(FxloomError):
            return slot, literal_at(
                value_at(document, slot, library), port_at(document, slot, library), graph.time
            )
        return slot, None

    names = ["value"] * (id in _POSITIONS) if document.nodes[id].type == PARAMETER else _POSITIONS
    places = {name: found for name in names if _is_point((found := held(name))[1])}
    found_handles = [Handle(slot, (x, y), _rounded) for slot, (x, y) in places.values()]
    if home := places.get("center") or places.get("position"):
        x, y = home[1]
        for turn, (slot, radius) in enumerate(each for each in map(held, _RADII) if is_number(each[1])):
            at = (x, y + radius) if turn else (x + radius, y)
            found_handles.append(Handle(slot, at, lambda point: round(math.dist(point, (x, y)), 4), (x, y)))
    origin, angle, scale = held("position", [0, 0])[1], held("angle", 0)[1], held("scale", 1)[1]
    scale = [scale, scale] if is_number(scale) else scale
    if _is_point(origin) and is_number(angle) and _is_point(scale):
        placement = QTransform().translate(*origin).rotate(angle).scale(*scale)
        for slot, corners in map(held, _POLYGONS):
            if isinstance(corners, list) and all(map(_is_point, corners)) and placement.isInvertible():
                found_handles += _polygon(slot, corners, placement)
    return found_handles


def _polygon(slot: Slot, corners: list[Any], placement: QTransform) -> list[Handle]:
    def replacing(start: int, stop: int, point: Point) -> list[Any]:
        own = placement.inverted()[0].map(QPointF(*point))
        return [*corners[:start], _rounded((own.x(), own.y())), *corners[stop:]]

    found, shown = (
        [],
        [(point.x(), point.y()) for point in (placement.map(QPointF(*each)) for each in corners)],
    )
    for index, (a, b) in enumerate(zip(shown, [*shown[1:], *shown[:1]], strict=True)):
        rest = [*corners[:index], *corners[index + 1 :]] if len(corners) > 3 else None
        middle = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
        found.append(Handle(slot, a, partial(replacing, index, index + 1), without=rest))
        found.append(Handle(slot, middle, partial(replacing, index + 1, index + 1), edge=(a, b)))
    return found
