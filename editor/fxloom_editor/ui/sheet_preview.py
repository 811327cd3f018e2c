"""The small picture of a sprite sheet in the render dialog."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from fxloom._base.errors import Problem
from fxloom._media.sheet import Box, GridSheet
from fxloom._render.job import Progress
from fxloom._render.options import RenderOptions
from fxloom_editor.preview import rendering
from fxloom_editor.preview.jobs import ProjectSnapshot
from fxloom_editor.ui import theme
from fxloom_editor.ui.preview.worker import Worker

_WIDTH = 400
_DELAY_MS = 150
"""How long the settings must stay the same, so that a drag does not start a render for each value."""
_MAX_FRAMES = 1024


class SheetPreview(QWidget):
    """Renders the sheet at the widget's size, in a process of its own, whenever its settings change."""

    def __init__(self, parent: QWidget, snapshot: ProjectSnapshot) -> None:
        super().__init__()
        self.setFixedWidth(_WIDTH)
        self._snapshot, self._worker = snapshot, Worker(parent)
        self._wanted: tuple[RenderOptions, GridSheet] | None = None
        self.image: QImage | None = None
        self._frames: list[Box] = []
        self.message = ""
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._begin)

    def show_sheet(self, options: RenderOptions, sheet: GridSheet) -> None:
        """`sheet` is the layout before any trimming. It shows until the picture is drawn."""
        if (options, sheet) == self._wanted:
            return
        is_small = sheet.count <= _MAX_FRAMES
        self._wanted, self.image = (options, sheet) if is_small else None, None
        self._say("Drawing…" if is_small else f"There is no preview of over {_MAX_FRAMES:,} frames.")
        self._timer.start()

    def pause(self) -> None:
        """Stops drawing until the next `show_sheet`. A finished picture stays."""
        self._worker.stop()
        if self.image is None:
            self._wanted = None
            self._say("")

    def _say(self, message: str) -> None:
        self.message = message
        self.update()

    def _begin(self) -> None:
        if not self._wanted or self._worker.busy:
            return
        options, sheet = self._wanted
        factor = min(self._zoom(sheet.size) * self.devicePixelRatioF(), 1)
        small = replace(options, scale=options.scale * factor, gutter=round(options.gutter * factor))
        job = partial(rendering.begin_preview, self._snapshot, small)
        self._worker.call(job, partial(self._next, self._wanted))

    def _next(
        self, asked: tuple[RenderOptions, GridSheet], reply: Progress | rendering.DrawnSheet | Problem
    ) -> None:
        if asked is not self._wanted:
            self._timer.start()
        elif isinstance(reply, Progress):
            self._say(f"Drawing frame {reply.done:,} of {reply.total:,}…" if reply.done else "Drawing…")
            self._worker.call(rendering.resume_preview, partial(self._next, asked))
        elif isinstance(reply, Problem):
            self._say(reply.message)
        else:
            self.image, self._frames = QImage.fromData(reply.png), reply.frames
            self._say("")

    def _zoom(self, size: tuple[int, int]) -> float:
        return min(self.width() / size[0], self.height() / size[1])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.WELL))
            if self._wanted:
                self._paint_sheet(painter, self._wanted[1])
            painter.setPen(QColor(theme.TEXT))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(12, 12, -12, -12), flags, self.message)

    def _paint_sheet(self, painter: QPainter, sheet: GridSheet) -> None:
        if self.image is None:
            size, frames = sheet.size, list(map(sheet.cell, range(sheet.count)))
        else:
            size, frames = (self.image.width(), self.image.height()), self._frames
        zoom = self._zoom(size)
        area = QRectF(QPointF(), QSizeF(*size) * zoom)
        area.moveCenter(QRectF(self.rect()).center())
        painter.fillRect(area, theme.checkerboard())
        if self.image is not None:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self._zoom(sheet.size) <= 1)
            painter.drawImage(area, self.image)
        painter.setPen(QPen(QColor(theme.LINE), 0))
        for x, y, width, height in frames:
            painter.drawRect(QRectF(area.topLeft() + QPointF(x, y) * zoom, QSizeF(width, height) * zoom))
