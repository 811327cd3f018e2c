"""Painting the viewport's parts: frames as images, the 2D handles, and a message."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from fxloom._document.edits.layout import Point
from fxloom_editor.model.handles import Handle
from fxloom_editor.preview.jobs import PreviewFrame
from fxloom_editor.ui import theme, widgets


def _image(frame: PreviewFrame, channels: str) -> QImage:
    pixels = frame.pixels
    if channels != "RGBA":
        pixels = np.full_like(pixels, 255)
        pixels[..., :3] = frame.pixels[..., ["RGBA".index(name) for name in channels]]
    return widgets.image_of(pixels)


class Images:
    """The last image that was made under each name."""

    def __init__(self) -> None:
        self._images: dict[str, tuple[PreviewFrame, str, QImage, QImage]] = {}

    def sized(self, name: str, frame: PreviewFrame, channels: str, size: QSizeF) -> QImage:
        """The frame as an image. One larger than its place is shrunk by averaging, as a painter would not."""
        known = self._images.get(name)
        if not known or known[0] is not frame or known[1] != channels:
            image = _image(frame, channels)
            known = frame, channels, image, image
        full, available = known[2], size.toSize().expandedTo(QSize(1, 1))
        if available.width() >= full.width():
            known = *known[:3], full
        elif known[3].size() != available:
            smooth = Qt.TransformationMode.SmoothTransformation
            known = *known[:3], full.scaled(available, Qt.AspectRatioMode.IgnoreAspectRatio, smooth)
        self._images[name] = known
        return known[3]


def marks(
    painter: QPainter, wipe: QLineF | None, found: Sequence[Handle], point_of: Callable[[Point], QPointF]
) -> None:
    for color, width in ((QColor(0, 0, 0, 150), 3.5), (QColor("white"), 1.5)):
        painter.setPen(QPen(color, width))
        if wipe is not None:
            painter.drawLine(wipe)
        for handle in found:
            point = point_of(handle.point)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if handle.around:
                radius = QLineF(center := point_of(handle.around), point).length()
                painter.drawEllipse(center, radius, radius)
            if handle.edge:
                painter.drawLine(*map(point_of, handle.edge))
        for handle in found:
            painter.setBrush(QColor(theme.WELL if handle.edge else theme.ACCENT))
            painter.drawEllipse(point_of(handle.point), *(3, 3) if handle.edge else (5, 5))


def message(painter: QPainter, within: QRect, words: str, over_picture: bool) -> None:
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
