"""The widget that shows the picture, and its gestures: panning, zooming, wiping, picking and handles."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from fxloom._editing.placing import Point
from fxloom_editor import parts, theme
from fxloom_editor.open_graph import OpenGraph
from fxloom_editor.preview.jobs import Frame
from fxloom_editor.preview.live import LivePreview
from fxloom_editor.viewport.handles import Handle, handles

CHANNELS = ("RGBA", "RGB", "R", "G", "B", "A")
_LEAST_ZOOM, _MOST_ZOOM, _REACH = 1 / 64, 64, 9


def _image(frame: Frame, channels: str) -> QImage:
    pixels = frame.pixels
    if channels != "RGBA":
        pixels = np.full_like(pixels, 255)
        pixels[..., :3] = frame.pixels[..., ["RGBA".index(name) for name in channels]]
    return parts.image_of(pixels)


class Picture(QWidget):
    """`zoom` is in the screen's own pixels for each of the picture's, so 1 is exact on any screen."""

    hovered = Signal(object)
    """The pixel under the mouse, or None."""
    zoomed = Signal()
    picking_changed = Signal()

    def __init__(self, graph: OpenGraph, live: LivePreview) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.ClickFocus)
        self.graph, self.live = graph, live
        self.channels, self.tiled = "RGBA", False
        self.wipe: float | None = None
        """How much of the width shows the picture before the effect."""
        self.message = ""
        self.picking: Callable[[str], None] | None = None
        self.picks_before = False
        self._zoom: float | None = None
        self._pan = QPointF()
        self._images: dict[str, tuple[Frame, str, QImage, QImage]] = {}
        self._dragging: Callable[[QPointF], None] | None = None
        self.setMinimumSize(200, 130)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for signal in (live.drawn, graph.selected, graph.changed):
            signal.connect(self.update)
        graph.loaded.connect(self.fit)

    # Geometry

    @property
    def zoom(self) -> float:
        if self._zoom or not self.live.frame:
            return self._zoom or 1
        width, height = (side * (2 if self.tiled else 1) for side in self.live.frame.size)
        fitting = min((self.width() - 12) / width, (self.height() - 12) / height) * self.devicePixelRatioF()
        return math.floor(fitting) if fitting > 2 else fitting

    def area(self) -> QRectF:
        """Where the picture lies, on whole pixels of the screen."""
        ratio = self.devicePixelRatioF()
        size = QSizeF(*(self.live.frame.size if self.live.frame else (1, 1))) * self.zoom / ratio
        corner = QRectF(self.rect()).center() + self._pan - QPointF(size.width(), size.height()) / 2
        return QRectF(QPointF((corner * ratio).toPoint()) / ratio, size)

    def fit(self) -> None:
        self._zoom, self._pan = None, QPointF()
        self.zoomed.emit()
        self.update()

    def zoom_to(self, zoom: float, about: QPointF | None = None) -> None:
        zoom, fixed = (
            min(max(zoom, _LEAST_ZOOM), _MOST_ZOOM),
            QPointF() if about is None else about - QRectF(self.rect()).center(),
        )
        self._pan, self._zoom = fixed + (self._pan - fixed) * (zoom / self.zoom), zoom
        self.zoomed.emit()
        self.update()

    def _plane(self) -> QTransform:
        """From 2D positions to the widget."""
        assert self.live.frame
        area, height = self.area(), self.live.frame.canvas[1] * self.zoom / self.devicePixelRatioF()
        return QTransform(height, 0, 0, -height, area.center().x(), area.center().y())

    def point_of(self, position: Point) -> QPointF:
        return self._plane().map(QPointF(*position))

    def uv_at(self, point: QPointF) -> tuple[float, float]:
        assert self.live.frame
        (width, height), position = self.live.frame.canvas, self._plane().inverted()[0].map(point)
        return 0.5 + position.x() * height / width, 0.5 - position.y()

    def pixel_at(self, point: QPointF) -> tuple[int, int] | None:
        area = self.area()
        x, y = (point.x() - area.x()) / area.width(), (point.y() - area.y()) / area.height()
        if not self.live.frame or not (self.tiled or (0 <= x < 1 and 0 <= y < 1)):
            return None
        return int(x % 1 * self.live.frame.size[0]), int(y % 1 * self.live.frame.size[1])

    def color_at(self, pixel: tuple[int, int], before: bool = False) -> QColor:
        full = self.live.frame
        assert full
        pixels = (self.live.before if before and self.live.before else full).pixels
        x, y = (
            min(at * drawn // side, drawn - 1)
            for at, drawn, side in zip(pixel, pixels.shape[1::-1], full.size, strict=True)
        )
        return QColor(*map(int, pixels[y, x]))

    def _wipe_x(self) -> float | None:
        if self.picking and self.picks_before:
            return self.width() + _REACH
        return None if self.wipe is None else round(self.wipe * self.width())

    # Gestures

    def pick(self, before: bool, then: Callable[[str], None] | None) -> None:
        self.picking, self.picks_before = then, before
        self.setCursor(Qt.CursorShape.CrossCursor if then else Qt.CursorShape.ArrowCursor)
        self.setFocus()
        self.picking_changed.emit()
        self.update()

    def _handle_near(self, point: QPointF) -> Handle | None:
        def distance(handle: Handle) -> float:
            return QLineF(point, self.point_of(handle.point)).length()

        nearest = min(handles(self.graph) if self.live.frame else [], key=distance, default=None)
        return nearest if nearest and distance(nearest) < _REACH else None

    def _on_wipe(self, point: QPointF) -> bool:
        return (wipe := self._wipe_x()) is not None and abs(point.x() - wipe) < _REACH

    def grabs(self, point: QPointF) -> bool:
        return self._on_wipe(point) or self._handle_near(point) is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        start, pan, gesture = event.position(), self._pan, object()
        left = event.button() == Qt.MouseButton.LeftButton

        def move_handle(point: QPointF) -> None:
            assert handle
            position = self._plane().inverted()[0].map(point)
            self.graph.set_now(handle.slot, handle.value_at((position.x(), position.y())), gesture)

        def move_wipe(point: QPointF) -> None:
            self.wipe = min(max(point.x() / self.width(), 0.01), 0.99)

        def move_picture(point: QPointF) -> None:
            self._zoom, self._pan = self.zoom, pan + point - start

        if (then := self.picking) and event.button() != Qt.MouseButton.MiddleButton:
            pixel = self.pixel_at(start) if left else None
            color = self.color_at(pixel, self.picks_before) if pixel else None
            self.pick(False, None)
            if color:
                then(color.name())
        elif (handle := self._handle_near(start)) and left:
            self._dragging = move_handle
        elif handle and handle.without and event.button() == Qt.MouseButton.RightButton:
            self.graph.assign(handle.slot, handle.without)
        else:
            self._dragging = move_wipe if left and self._on_wipe(start) else move_picture

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._dragging:
            self._dragging(point)
            self.update()
        elif not self.picking:
            shapes = Qt.CursorShape
            self.setCursor(
                shapes.SizeAllCursor
                if self._handle_near(point)
                else shapes.SplitHCursor
                if self._on_wipe(point)
                else shapes.ArrowCursor
            )
        self.hovered.emit(self.pixel_at(point))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_to(self.zoom * 2 ** (event.angleDelta().y() / 480), event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.pick(False, None)
        else:
            event.ignore()

    # Painting

    def _sized(self, name: str, frame: Frame, area: QRectF) -> QImage:
        """The frame as an image. One larger than its place is shrunk by averaging, as a painter would not."""
        known = self._images.get(name)
        if not known or known[0] is not frame or known[1] != self.channels:
            image = _image(frame, self.channels)
            known = frame, self.channels, image, image
        full, room = known[2], (area.size() * self.devicePixelRatioF()).toSize().expandedTo(QSize(1, 1))
        if room.width() >= full.width():
            known = *known[:3], full
        elif known[3].size() != room:
            smooth = Qt.TransformationMode.SmoothTransformation
            known = *known[:3], full.scaled(room, Qt.AspectRatioMode.IgnoreAspectRatio, smooth)
        self._images[name] = known
        return known[3]

    def _paint_frame(self, painter: QPainter, name: str, frame: Frame) -> None:
        area = self.area()
        image, shown = self._sized(name, frame, area), QRectF(self.rect()) if self.tiled else area
        painter.setRenderHint(
            QPainter.RenderHint.SmoothPixmapTransform,
            frame.pixels.shape[1] < frame.size[0] or 1 < self.zoom < 2,
        )
        painter.fillRect(shown, theme.checkerboard())
        if self.tiled:
            brush, (across, down) = (
                QBrush(image),
                (area.width() / image.width(), area.height() / image.height()),
            )
            brush.setTransform(QTransform(across, 0, 0, down, area.x(), area.y()))
            painter.fillRect(shown, brush)
        else:
            painter.drawImage(area, image)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            if self.live.frame:
                self._paint_frame(painter, "after", self.live.frame)
                if (wipe := self._wipe_x()) is not None and self.live.before:
                    painter.setClipRect(QRectF(0, 0, wipe, self.height()))
                    self._paint_frame(painter, "before", self.live.before)
                    painter.setClipping(False)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint_marks(painter, wipe)
            if self.message:
                self._paint_message(painter)

    def _paint_marks(self, painter: QPainter, wipe: float | None) -> None:
        found = [] if self.picking else handles(self.graph)
        for color, width in ((QColor(0, 0, 0, 150), 3.5), (QColor("white"), 1.5)):
            painter.setPen(QPen(color, width))
            if wipe is not None:
                painter.drawLine(QLineF(wipe, 0, wipe, self.height()))
            for handle in found:
                point = self.point_of(handle.point)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                if handle.around:
                    radius = QLineF(center := self.point_of(handle.around), point).length()
                    painter.drawEllipse(center, radius, radius)
                if handle.edge:
                    painter.drawLine(*map(self.point_of, handle.edge))
            for handle in found:
                painter.setBrush(QColor(theme.WELL if handle.edge else theme.ACCENT))
                painter.drawEllipse(self.point_of(handle.point), *(3, 3) if handle.edge else (5, 5))

    def _paint_message(self, painter: QPainter) -> None:
        flags = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignCenter
        room = self.rect().adjusted(20, 14, -20, -14)
        text = painter.fontMetrics().boundingRect(room, flags, self.message).intersected(room)
        if self.live.frame:
            text.moveBottom(room.bottom())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(16, 17, 20, 225))
            painter.drawRoundedRect(text.adjusted(-10, -6, 10, 6), 5, 5)
        painter.setPen(QColor(theme.TEXT if self.live.frame else theme.DIM))
        painter.drawText(text, flags, self.message)
