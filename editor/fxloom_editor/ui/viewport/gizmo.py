"""The handles that move, turn and scale the selected object or mesh, drawn through the scene's camera."""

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
from fxloom_editor.model.wiring import holder
from fxloom_editor.scene.gizmo_math import ALL, GizmoGeometry, GizmoHandle
from fxloom_editor.scene.scene_probe import POSE_PORTS, SceneState
from fxloom_editor.ui.open_graph import OpenGraph

_LENGTH, _REACH = 64, 7
"""In points of the screen."""
_COLORS = ("#ff5f6b", "#8fdc4b", "#4f9dff", "#ffffff")
_LIT = "#ffe27a"


class Gizmo:
    """The gizmo for the current frame and selection. `plane` maps 2D positions to the widget."""

    def __init__(self, graph: OpenGraph, scene: SceneState | None, plane: QTransform) -> None:
        self._graph, self._plane = graph, plane
        self._slots: dict[str, Slot] = {}
        self.grips: list[GizmoHandle] = []
        ids = graph.selection.nodes
        if not (
            scene and len(ids) == 1 and (poses := scene.poses.get(flat_id(ids[0], prefix_of(graph.trail))))
        ):
            return
        own, document = poses[0], graph.document
        if not (hint := displayed_type(document, ids[0], graph.library).hint(hints.Gizmo)):
            return  # The frame shows an earlier node that had this id.
        for port in POSE_PORTS:
            slot = holder(document, Slot(ids[0], getattr(hint, port)), graph.library, not graph.trail)
            if slot and (value := _vector(graph.value_now(slot))):
                # The document's value, since the picture of a slow scene lags behind a drag.
                self._slots[port], own = slot, own._replace(**{port: value})
        self._geometry = GizmoGeometry(scene.camera_state, [own, *poses[1:]], _LENGTH / plane.m11())
        self.grips = [grip for grip in self._geometry.grips() if grip.port in self._slots]

    def points(self, grip: GizmoHandle) -> list[QPointF]:
        return [self._plane.map(QPointF(*place)) for place in grip.line]

    def near(self, point: QPointF) -> GizmoHandle | None:
        """Returns the handle under a point. Arrows and squares have priority over rings."""

        def distance(grip: GizmoHandle) -> float:
            line = self.points(grip)[-1 if grip.port == "scale" else 0 :]
            return min(_distance(point, *ends) for ends in pairwise([line[0], *line]))

        within = [(grip.port == "rotation", distance(grip), grip) for grip in self.grips]
        return min((each for each in within if each[1] < _REACH), default=(0, 0, None))[2]

    def dragging(self, grip: GizmoHandle, start: QPointF) -> Callable[[QPointF], None]:
        gesture, back = object(), self._plane.inverted()[0]

        def drag(point: QPointF) -> None:
            snap = bool(QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier)
            a, b = back.map(start), back.map(point)
            value = self._geometry.dragged(grip, (a.x(), a.y()), (b.x(), b.y()), snap)
            self._graph.set_now(self._slots[grip.port], value, gesture)

        return drag

    def paint(self, painter: QPainter, lit: tuple[str, int] | None) -> None:
        for shadow in (True, False):
            for grip in self.grips:
                color = QColor(_LIT if grip[:2] == lit else _COLORS[grip.axis])
                pen = QPen(QColor(0, 0, 0, 120), 4) if shadow else QPen(color, 2)
                pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
                painter.setPen(pen)
                painter.setBrush(color)
                points = self.points(grip)
                painter.drawPolyline(points)
                if grip.port == "scale":
                    painter.drawRect(QRectF(points[-1] - QPointF(3, 3), points[-1] + QPointF(3, 3)))
                elif grip.axis == ALL:
                    painter.drawEllipse(points[0], 3.5, 3.5)
                elif grip.port == "position":
                    painter.drawPolygon(_arrowhead(*points))


def _vector(value: Any) -> Vector | None:
    parts = value if isinstance(value, list) else [value] * 3
    return tuple(parts) if len(parts) == 3 and all(map(is_number, parts)) else None


def _distance(point: QPointF, a: QPointF, b: QPointF) -> float:
    share = QPointF.dotProduct(point - a, b - a) / max(QPointF.dotProduct(b - a, b - a), 1e-9)
    return QLineF(point, a + (b - a) * float(np.clip(share, 0, 1))).length()


def _arrowhead(tail: QPointF, tip: QPointF) -> QPolygonF:
    way = (tip - tail) / max(QLineF(tail, tip).length(), 1e-9)
    side = QPointF(-way.y(), way.x()) * 3.5
    return QPolygonF([tip + way * 2, tip - way * 8 + side, tip - way * 8 - side])
