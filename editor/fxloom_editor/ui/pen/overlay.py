"""Paints a Bézier path, with its points and handles, over the viewport's picture."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from fxloom_editor.model.pen.path import BezierPath
from fxloom_editor.ui import theme
from fxloom_editor.ui.viewport.painting import OUTLINED_LINE


def paint_path(
    painter: QPainter,
    path: BezierPath,
    selected: int | None,
    next_point: tuple[complex, ...] | None,
    point_of: Callable[[complex], QPointF],
) -> None:
    """Smooth points are round, and corners square. `next_point` is the span that a click would add."""

    def curve(*spans: tuple[complex, ...]) -> QPainterPath:
        line = QPainterPath()
        for start, *others in spans:
            line.moveTo(point_of(start))
            line.cubicTo(*map(point_of, others))
        return line

    arms = [
        (point_of(each.point), point_of(each.point + offset))
        for each in path.anchors
        for offset in (each.before, each.after)
        if offset
    ]
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if next_point:
        painter.setPen(QPen(QColor(theme.ACCENT), 1.5, Qt.PenStyle.DashLine))
        painter.drawPath(curve(next_point))
    for color, width in OUTLINED_LINE:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(color, width))
        painter.drawPath(curve(*path.spans()))
        painter.setPen(QPen(color, width - 0.7))
        for arm in arms:
            painter.drawLine(*arm)
        painter.setBrush(QColor("white"))
        for _, tip in arms:
            painter.drawEllipse(tip, 2.5, 2.5)
        for index, anchor in enumerate(path.anchors):
            painter.setBrush(QColor(theme.ACCENT if index == selected else theme.WELL))
            square = QRectF(-4.5, -4.5, 9, 9).translated(point_of(anchor.point))
            (painter.drawEllipse if anchor.is_smooth else painter.drawRect)(square)
