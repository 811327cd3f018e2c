"""The 3D gizmo, which moves, rotates and scales the selected object, mesh or light."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPen, QPolygonF, QTransform

from fxloom._base.json import is_number
from fxloom._compile.flat_graph import flat_id
from fxloom._document.edits.slots import Slot, displayed_type
from fxloom._registry import hints
from fxloom._registry.hints import Vector
from fxloom_editor.model.analysis import prefix_of
from fxloom_editor.model.wiring import value_slot
from fxloom_editor.scene.gizmo_math import ALL, GizmoGeometry, GizmoHandle
from fxloom_editor.scene.scene_probe import POSE_PORTS, SceneState
from fxloom_editor.ui.open_graph import OpenGraph

_LENGTH, _HIT_RADIUS = 64, 7
"""The length of an axis and the hit radius, in logical pixels."""
_COLORS = ("#ff5f6b", "#8fdc4b", "#4f9dff", "#ffffff")
_HIGHLIGHT = "#ffe27a"


class ViewportGizmo:
    """The gizmo for the current frame and selection. `plane` maps 2D positions to the widget."""

    def __init__(self, graph: OpenGraph, scene: SceneState | None, plane: QTransform) -> None:
        self._graph, self._plane = graph, plane
        self._slots: dict[str, Slot] = {}
        self.handles: list[GizmoHandle] = []
        ids = graph.selection.nodes
        if not (
            scene
            and len(ids) == 1
            and (poses := scene.poses.get(flat_id(ids[0], prefix_of(graph.group_path))))
        ):
            return
        own, document = poses[0], graph.document
        if not (hint := displayed_type(document, ids[0], graph.library).hint(hints.Gizmo)):
            return  # The frame shows an earlier node that had this id.
        for port in POSE_PORTS:
            name = getattr(hint, port)
            slot = name and value_slot(document, Slot(ids[0], name), graph.library, not graph.group_path)
            if slot and (value := _vector(graph.value_now(slot))):
                # Uses the document's value, because the frames of a slow scene lag behind a drag.
                self._slots[port], own = slot, own._replace(**{port: value})
        self._geometry = GizmoGeometry(scene.camera_state, [own, *poses[1:]], _LENGTH / plane.m11())
        self.handles = [handle for handle in self._geometry.handles() if handle.port in self._slots]

    def points(self, handle: GizmoHandle) -> list[QPointF]:
        return [self._plane.map(QPointF(*position)) for position in handle.line]

    def near(self, point: QPointF) -> GizmoHandle | None:
        """Returns the handle under a point. Arrows and squares have priority over rings."""

        def distance(handle: GizmoHandle) -> float:
            line = self.points(handle)[-1 if handle.port == "scale" else 0 :]
            return min(_distance(point, *ends) for ends in pairwise([line[0], *line]))

        within = [(handle.port == "rotation", distance(handle), handle) for handle in self.handles]
        return min((each for each in within if each[1] < _HIT_RADIUS), default=(0, 0, None))[2]

    def dragging(self, handle: GizmoHandle, start: QPointF) -> Callable[[QPointF], None]:
        gesture, to_plane = object(), self._plane.inverted()[0]

        def drag(point: QPointF) -> None:
            snap = bool(QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier)
            a, b = to_plane.map(start), to_plane.map(point)
            value = self._geometry.dragged(handle, (a.x(), a.y()), (b.x(), b.y()), snap)
            self._graph.set_now(self._slots[handle.port], value, gesture)

        return drag

    def paint(self, painter: QPainter, highlighted: tuple[str, int] | None) -> None:
        for shadow in (True, False):
            for handle in self.handles:
                color = QColor(_HIGHLIGHT if handle.id == highlighted else _COLORS[handle.axis])
                pen = QPen(QColor(0, 0, 0, 120), 4) if shadow else QPen(color, 2)
                pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
                painter.setPen(pen)
                painter.setBrush(color)
                points = self.points(handle)
                painter.drawPolyline(points)
                if handle.port == "scale":
                    painter.drawRect(QRectF(points[-1] - QPointF(3, 3), points[-1] + QPointF(3, 3)))
                elif handle.axis == ALL:
                    painter.drawEllipse(points[0], 3.5, 3.5)
                elif handle.port == "position":
                    painter.drawPolygon(_arrowhead(*points))


def _vector(value: Any) -> Vector | None:
    parts = value if isinstance(value, list) else [value] * 3
    return tuple(parts) if len(parts) == 3 and all(map(is_number, parts)) else None


def _distance(point: QPointF, a: QPointF, b: QPointF) -> float:
    fraction = QPointF.dotProduct(point - a, b - a) / max(QPointF.dotProduct(b - a, b - a), 1e-9)
    return QLineF(point, a + (b - a) * float(np.clip(fraction, 0, 1))).length()


def _arrowhead(tail: QPointF, tip: QPointF) -> QPolygonF:
    direction = (tip - tail) / max(QLineF(tail, tip).length(), 1e-9)
    side = QPointF(-direction.y(), direction.x()) * 3.5
    return QPolygonF([tip + direction * 2, tip - direction * 8 + side, tip - direction * 8 - side])
