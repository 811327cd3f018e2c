"""A wire on the canvas. It overrides nothing, so that Qt draws it without a call into Python."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from fxloom._editing.slots import Slot, Source


def curve(start: QPointF, end: QPointF) -> QPainterPath:
    span = end - start
    reach = (
        max(abs(span.x()) / 2, min(abs(span.y()) / 2, 40)) if span.x() > 0 else min(40 - span.x() / 3, 200)
    )
    path = QPainterPath(start)
    path.cubicTo(start + QPointF(reach, 0), end - QPointF(reach, 0), end)
    return path


def pen(color: str, width: float = 2) -> QPen:
    return QPen(QColor(color), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)


class WireItem(QGraphicsPathItem):
    def __init__(self, source: Source, slot: Slot) -> None:
        super().__init__()
        self.source, self.slot = source, slot
        self._ends: tuple[QPointF, QPointF] | None = None
        self.setZValue(-1)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    def route(self, start: QPointF, end: QPointF) -> None:
        if (start, end) != self._ends:
            self._ends = start, end
            self.setPath(curve(start, end))

    def crosses(self, area: QPainterPath) -> bool:
        """Whether the line itself meets an area. Qt's own test counts the space under the curve too."""
        return self.sceneBoundingRect().intersects(area.boundingRect()) and area.intersects(
            stroke(self.path())
        )


def stroke(path: QPainterPath) -> QPainterPath:
    return QPainterPathStroker(QPen(QColor(), 2)).createStroke(path)
