"""A node on the canvas."""

from collections.abc import Container

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from fxloom._document.edits.slots import Slot, Source
from fxloom_editor.ui import theme, values, widgets
from fxloom_editor.ui.canvas.looks import HEADER, ROW, THUMBNAIL, Look, NodeRow
from fxloom_editor.ui.canvas.nodegraphqt import AbstractNodeItem

_RADIUS, _SOCKET, _PAD = 6, 4.5, 10
_LEGIBLE_ZOOM = 0.3
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class NodeItem(AbstractNodeItem):
    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look = look
        self.picture: QImage | str | None = None
        """Its thumbnail, or its value where that is the same everywhere."""
        self._previewed = False
        self._open: Container[Slot | Source] | None = None
        self._bounds = QRectF()
        self.restyle(look)

    def restyle(self, look: Look) -> None:
        self.prepareGeometryChange()
        self.look, (self._width, self._height) = look, look.size
        self._bounds = self.body().adjusted(-8, -8, 8, 3)
        self.setToolTip(
            widgets.tip("\n".join([f"{look.title}: {look.kind}", *(p.message for p in look.problems)]))
        )
        self.update()

    def show_picture(self, picture: QImage | str | None) -> None:
        self.picture = picture
        self.update()

    def mark_previewed(self, previewed: bool) -> None:
        if previewed != self._previewed:
            self._previewed = previewed
            self.update()

    def offer(self, sockets: Container[Slot | Source] | None) -> None:
        """While a wire is dragged, dim all sockets but these."""
        self._open = sockets
        self.update()

    def body(self) -> QRectF:
        return QRectF(0, 0, self._width, self._height)

    def socket_at(self, end: Slot | Source) -> QPointF | None:
        found = self.look.sockets.get(end)
        if found and self.look.dot:
            return self.pos() + self.body().center()
        return self.pos() + QPointF(*found[0]) if found else None

    def boundingRect(self) -> QRectF:
        return self._bounds

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.addRect(self.body())
        return path

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        look, body = self.look, self.body()
        severity = min((problem.severity for problem in look.problems), default=None)
        alarm = {"error": theme.ERROR, "notice": theme.NOTICE, None: None}[severity]
        edge = theme.ACCENT if self.isSelected() else theme.ERROR if severity == "error" else None
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if look.dot:
            painter.setPen(QPen(QColor(edge or theme.LINE), 2))
            painter.setBrush(QColor(theme.type_color(look.outputs[0].type or "any")))
            painter.drawEllipse(body.adjusted(1, 1, -1, -1))
            return
        legible = option.levelOfDetailFromTransform(painter.worldTransform()) > _LEGIBLE_ZOOM
        painter.setOpacity(0.45 if look.muted else 1)
        self._paint_body(painter)
        if legible:
            self._paint_header(painter)
            for index, row in enumerate(look.lines):
                self._paint_row(
                    painter, row, QRectF(_PAD, HEADER + 4 + index * ROW, body.width() - 2 * _PAD, ROW)
                )
        painter.setOpacity(1)
        style = Qt.PenStyle.DashLine if look.muted or look.category == "Unknown" else Qt.PenStyle.SolidLine
        painter.setPen(
            QPen(QColor(edge or (theme.DIM if look.muted else theme.LINE)), 2 if edge else 1, style)
        )
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(body, _RADIUS, _RADIUS)
        if legible:
            self._paint_sockets(painter)
        badges = [("alert-circle", alarm), ("eye-circle", theme.ACCENT if self._previewed else None)]
        for index, (name, color) in enumerate(badge for badge in badges if badge[1]):
            spot = QRectF(-7 + 19 * index, -8, 17, 17)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.LINE))
            painter.drawEllipse(spot)
            painter.drawPixmap(spot.toRect(), theme.icon(name, color).pixmap(64))

    def _paint_body(self, painter: QPainter) -> None:
        look, body, outline = self.look, self.body(), QPainterPath()
        outline.addRoundedRect(body, _RADIUS, _RADIUS)
        painter.fillPath(outline, QColor("#2b2e37"))
        painter.save()
        painter.setClipRect(QRectF(0, 0, body.width(), HEADER))
        painter.fillPath(outline, QColor(theme.category_color(look.category)))
        painter.restore()
        if look.thumbnail:
            well = QRectF(0, body.height() - THUMBNAIL, body.width(), THUMBNAIL)
            painter.save()
            painter.setClipRect(well)
            painter.fillPath(outline, QColor("#22242c"))
            painter.restore()
            self._paint_picture(painter, well.adjusted(5, 4, -5, -4))

    def _paint_picture(self, painter: QPainter, available: QRectF) -> None:
        if isinstance(self.picture, str):
            painter.setFont(theme.font(18))
            _write(painter, available, self.picture, theme.DIM, Qt.AlignmentFlag.AlignCenter)
        elif self.picture:
            spot = QRectF(
                QPointF(),
                QSizeF(self.picture.size()).scaled(available.size(), Qt.AspectRatioMode.KeepAspectRatio),
            )
            spot.moveCenter(available.center())
            pixels = painter.deviceTransform().mapRect(spot).size().toSize()
            small = pixels.width() < self.picture.width()
            how = (
                Qt.TransformationMode.SmoothTransformation
                if small
                else Qt.TransformationMode.FastTransformation
            )
            painter.fillRect(spot, theme.checkerboard(5))
            painter.drawImage(spot, self.picture.scaled(pixels, Qt.AspectRatioMode.IgnoreAspectRatio, how))

    def _paint_header(self, painter: QPainter) -> None:
        look, available = self.look, QRectF(_PAD, 0, self._width - 2 * _PAD, HEADER)
        small = None if look.thumbnail or look.value else self.picture
        if isinstance(small, QImage):
            self._paint_picture(painter, QRectF(available.right() - 26, 4, 26, HEADER - 8))
            available.adjust(0, 0, -30, 0)
        painter.setFont(theme.font(12, bold=True))
        available.setLeft(available.left() + _write(painter, available, look.title, "#f4f6fa", _LEFT) + 8)
        painter.setFont(theme.font(11))
        if look.value:
            self._paint_value(painter, look.value, available, "#d5d9e4")
        elif isinstance(small, str):
            available.setRight(
                available.right() - _write(painter, available, f"= {small}", "#d5d9e4", _RIGHT) - 4
            )
        if not look.value and look.kind.replace(" ", "_") not in look.title and available.width() > 22:
            painter.setFont(theme.font(10))
            _write(painter, available, look.kind, "#c3c8d6", _RIGHT)

    def _paint_row(self, painter: QPainter, row: NodeRow, available: QRectF) -> None:
        painter.setFont(theme.font(11))
        if isinstance(row.end, Source):
            _write(painter, available, row.label, theme.TEXT, _RIGHT)
        elif not row.type and len(row.text) > 14:
            _write(painter, available, row.text, theme.DIM, _LEFT)
        else:
            color = theme.FAINT if row.label.endswith(("+", "…")) else theme.TEXT if row.type else theme.DIM
            taken = _write(painter, available, row.label, color, _LEFT)
            self._paint_value(painter, row, available.adjusted(taken + 8, 0, 0, 0), theme.DIM)

    def _paint_value(self, painter: QPainter, row: NodeRow, available: QRectF, color: str) -> None:
        if row.color is not None and (shade := values.to_qt(row.color)):
            chip = QRectF(available.right() - 28, available.center().y() - 6, 28, 12)
            painter.setPen(QPen(QColor(theme.LINE), 1))
            for brush in (theme.checkerboard(4), shade):
                painter.setBrush(brush)
                painter.drawRoundedRect(chip, 3, 3)
        else:
            _write(painter, available, row.text, color, _RIGHT)

    def _paint_sockets(self, painter: QPainter) -> None:
        painter.setPen(QPen(QColor(theme.LINE), 1.2))
        for end, (at, row) in self.look.sockets.items():
            closed = self._open is not None and end not in self._open
            painter.setBrush(QColor(theme.HOVER if closed else theme.type_color(row.type or "any")))
            painter.drawEllipse(QPointF(*at), _SOCKET, _SOCKET)


def _write(painter: QPainter, available: QRectF, text: str, color: str, alignment: Qt.AlignmentFlag) -> float:
    """Draw as much of a line as fits, and give its width."""
    metrics = QFontMetricsF(painter.font())
    text = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, available.width())
    painter.setPen(QColor(color))
    painter.drawText(available, alignment | Qt.TextFlag.TextSingleLine, text)
    return metrics.horizontalAdvance(text)
