"""The 2D handles of a node, made from its hints: points, radii and the corners of polygons."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from fxloom._base.errors import FxloomError
from fxloom._base.json import is_number
from fxloom._document.edits.layout import Point
from fxloom._document.edits.slots import Slot, displayed_type, port_at, source_of, value_at
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._registry.hints import CONVENTIONAL, PointHandle, PolygonHandle, RadiusHandle
from fxloom._registry.structural_names import PARAMETER
from fxloom_editor.model.keyframes import literal_at
from fxloom_editor.model.wiring import parameter_behind


class Handle(NamedTuple):
    """A point to drag. Positions are measured from the canvas's centre, y up, in canvas heights."""

    slot: Slot
    point: Point
    value_at: Callable[[Point], Any]
    """Returns the slot's new value when the handle is dragged to a point."""
    around: Point | None = None
    """The centre, if this is a radius."""
    edge: tuple[Point, Point] | None = None
    """The polygon's side that the handle lies on, if dragging it adds a vertex."""
    without: Any = None
    """The polygon without this vertex, if enough others remain."""


class InputReader(NamedTuple):
    """Reads one node's inputs as they are at a time. A wire from a parameter stands for the parameter."""

    document: Document
    id: str
    library: Library
    time: float

    def parameter_slot(self, stored: Any) -> Slot | None:
        parameter = parameter_behind(self.document, source_of(self.document, stored))
        return Slot(parameter, "value") if parameter else None

    def literal(self, slot: Slot) -> Any:
        document, library = self.document, self.library
        with suppress(FxloomError):
            return literal_at(value_at(document, slot, library), port_at(document, slot, library), self.time)
        return None

    def read(self, name: str | None, default: Any = None, item: int | None = None) -> tuple[Slot, Any]:
        """Returns the slot that stores an input's value, and that value. It is no literal if it is wired."""
        if name is None or name not in displayed_type(self.document, self.id, self.library).ports():
            return Slot(self.id, ""), default
        own = Slot(self.id, name, item)
        slot = self.parameter_slot(value_at(self.document, own, self.library)) or own
        return slot, self.literal(slot)

    def placement(self, position: str | None, angle: str | None, scale: str | None) -> "Placement | None":
        """Returns the placement that these inputs give, if it is known and can be undone."""
        origin, degrees, size = self.read(position, [0, 0])[1], self.read(angle, 0)[1], self.read(scale, 1)[1]
        size = [size, size] if is_number(size) else size
        is_known = is_vector(origin) and is_number(degrees) and is_vector(size) and all(size)
        return Placement(origin, degrees, (size[0], size[1])) if is_known else None


def handles(document: Document, id: str, library: Library, time: float) -> list[Handle]:
    node_type, inputs = displayed_type(document, id, library), InputReader(document, id, library, time)
    current = inputs.read
    names = [hint.input for hint in node_type.hints_of(PointHandle)]
    if document.nodes[id].type == PARAMETER and PointHandle(id) in CONVENTIONAL:
        names = ["value"]
    found = [Handle(slot, tuple(at), _rounded) for slot, at in map(current, names) if is_vector(at)]

    circles: dict[Slot, tuple[Point, float]] = {}
    for circle in node_type.hints_of(RadiusHandle):
        (slot, radius), (_, center) = current(circle.input), current(circle.center)
        if is_number(radius) and is_vector(center):
            circles.setdefault(slot, (tuple(center), radius))
    for index, (slot, ((x, y), radius)) in enumerate(circles.items()):
        point = (x, y + radius) if index else (x + radius, y)  # Keeps the handles of equal radii apart.
        found.append(Handle(slot, point, partial(_distance, (x, y)), (x, y)))

    for polygon in node_type.hints_of(PolygonHandle):
        slot, vertices = current(polygon.input)
        placement = inputs.placement(polygon.position, polygon.angle, polygon.scale)
        if placement and isinstance(vertices, list) and all(map(is_vector, vertices)):
            found += _polygon_handles(slot, vertices, placement)
    return found


def is_vector(value: Any, width: int = 2) -> bool:
    return isinstance(value, list) and len(value) == width and all(map(is_number, value))


def _rounded(point: Point) -> list[float]:
    return [round(part, 4) + 0.0 for part in point]


def _distance(center: Point, point: Point) -> float:
    return round(math.dist(center, point), 4)


def _rotated(x: float, y: float, degrees: float) -> Point:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cosine - y * sine, x * sine + y * cosine


class Placement(NamedTuple):
    """Scales, then rotates, then moves a polygon or a curve."""

    origin: Point
    angle: float
    scale: Point

    def to_canvas(self, point: Point) -> Point:
        x, y = _rotated(point[0] * self.scale[0], point[1] * self.scale[1], self.angle)
        return x + self.origin[0], y + self.origin[1]

    def from_canvas(self, point: Point) -> Point:
        x, y = _rotated(point[0] - self.origin[0], point[1] - self.origin[1], -self.angle)
        return x / self.scale[0], y / self.scale[1]


def _polygon_handles(slot: Slot, vertices: list[Any], placement: Placement) -> Iterator[Handle]:
    def replacing(start: int, stop: int, point: Point) -> list[Any]:
        return [*vertices[:start], _rounded(placement.from_canvas(point)), *vertices[stop:]]

    points = [placement.to_canvas(vertex) for vertex in vertices]
    for index, (a, b) in enumerate(zip(points, [*points[1:], *points[:1]], strict=True)):
        others = [*vertices[:index], *vertices[index + 1 :]] if len(vertices) > 3 else None
        middle = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2
        yield Handle(slot, a, partial(replacing, index, index + 1), without=others)
        yield Handle(slot, middle, partial(replacing, index + 1, index + 1), edge=(a, b))
