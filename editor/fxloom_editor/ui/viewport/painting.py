"""Paints the viewport's 2D handles and messages, and its frames too where there is no OpenGL surface."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPen, QTransform

from fxloom._document.edits.layout import Point
from fxloom_editor.model.handles import Handle
from fxloom_editor.preview.jobs import PreviewFrame
from fxloom_editor.ui import theme, widgets
from fxloom_editor.ui.viewport.composition import Composition

OUTLINED_LINE = ((QColor(0, 0, 0, 150), 3.5), (QColor("white"), 1.5))
"""The colours and widths of the two strokes that make a line show on any picture."""


def paint_composition(painter: QPainter, composition: Composition) -> None:
    """Draws what the OpenGL surface would."""
    geometry = composition.geometry
    viewport = QRect(0, 0, *geometry.size)
    painter.save()
    painter.scale(1 / geometry.pixel_ratio, 1 / geometry.pixel_ratio)
    painter.fillRect(viewport.adjusted(0, 0, 1, 1), QColor(theme.CANVAS))
    for frame, right in composition.layers:
        area = QRect(*geometry.area(frame.size))
        shown = QRect(0, 0, right, viewport.height()) & (viewport if geometry.tiled else area)
        painter.setClipRect(shown)
        painter.fillRect(shown, theme.checkerboard(round(theme.CHECKER_SIDE * geometry.pixel_ratio)))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, composition.is_smooth(frame))
        _paint_frame(painter, frame, composition.channels, area, shown)
    painter.restore()
    if composition.paint_overlay:
        composition.paint_overlay(painter)


def _paint_frame(painter: QPainter, frame: PreviewFrame, channels: str, area: QRect, shown: QRect) -> None:
    """Draws each copy of a frame's region that reaches into `shown`."""
    pixels, region = frame.pixels, frame.region
    if channels != "RGBA":
        pixels = np.full_like(pixels, 255)
        pixels[..., :3] = frame.pixels[..., ["RGBA".index(name) for name in channels]]
    image, (width, height) = widgets.image_of(pixels), (area.width(), area.height())
    to_screen = QTransform(width / region.grid[0], 0, 0, height / region.grid[1], area.x(), area.y())
    if region.is_whole and not area.contains(shown):
        brush = QBrush(image)
        brush.setTransform(to_screen)
        painter.fillRect(shown, brush)
        return
    first = to_screen.mapRect(QRectF(*region[1:]))
    for row in range((shown.top() - area.y()) // height - 1, (shown.bottom() - area.y()) // height + 1):
        for column in range((shown.left() - area.x()) // width - 1, (shown.right() - area.x()) // width + 1):
            if (copy := first.translated(column * width, row * height)).intersects(shown):
                painter.drawImage(copy, image)


def paint_overlays(
    painter: QPainter, wipe: QLineF | None, handles: Sequence[Handle], point_of: Callable[[Point], QPointF]
) -> None:
    for color, width in OUTLINED_LINE:
        painter.setPen(QPen(color, width))
        if wipe is not None:
            painter.drawLine(wipe)
        for handle in handles:
            point = point_of(handle.point)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if handle.around:
                radius = QLineF(center := point_of(handle.around), point).length()
                painter.drawEllipse(center, radius, radius)
            if handle.edge:
                painter.drawLine(*map(point_of, handle.edge))
        for handle in handles:
            painter.setBrush(QColor(theme.WELL if handle.edge else theme.ACCENT))
            painter.drawEllipse(point_of(handle.point), *(3, 3) if handle.edge else (5, 5))


def paint_message(painter: QPainter, within: QRect, words: str, over_picture: bool) -> None:
    flags = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignCenter
    available = within.adjusted(20, 14, -20, -14)
    text = painter.fontMetrics().boundingRect(available, flags, words).intersected(available)
    if over_picture:
        text.moveBottom(available.bottom())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(16, 17, 20, 225))
        painter.drawRoundedRect(text.adjusted(-10, -6, 10, 6), 5, 5)
    painter.setPen(QColor(theme.TEXT if over_picture else theme.DIM))
    painter.drawText(text, flags, words)
