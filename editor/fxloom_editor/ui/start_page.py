"""The start page: the gallery, recent files, and work to recover."""

import time
import zlib
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QHideEvent,
    QImage,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget

from fxloom._base import gallery
from fxloom._base.errors import Problem
from fxloom._document import model
from fxloom_editor.ui import files, folders, theme, widgets
from fxloom_editor.ui.preview.covers import Covers
from fxloom_editor.ui.recovery import Leftover, leftovers

_CARD, _COVER_HEIGHT, _GAP = QSize(196, 196), 124, 12


class Card(QAbstractButton):
    def __init__(self, path: Path) -> None:
        super().__init__(text=path.stem)
        document = self.document = model.read(path)
        self._description = document.description
        self.effort = len(document.nodes) * model.has_scene(document)
        """Scenes are slow to compile, and the more so the more nodes they have."""
        self._cache = (
            folders.covers() / f"{path.stem}-{version('fxloom')}-{zlib.crc32(path.read_bytes()):x}.png"
        )
        self.cover = QImage(str(self._cache))
        self.setFixedSize(_CARD)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setToolTip(widgets.tip(self._description))

    def take_cover(self, pixels: Any) -> None:
        if not isinstance(pixels, Problem):
            image, modes = widgets.image_of(pixels), Qt.TransformationMode
            how = (
                modes.SmoothTransformation
                if image.height() > 3 * _COVER_HEIGHT // 2
                else modes.FastTransformation
            )
            self.cover = image.scaledToHeight(3 * _COVER_HEIGHT, how)
            with suppress(OSError):
                self._cache.parent.mkdir(parents=True, exist_ok=True)
                self.cover.save(str(self._cache), quality=90)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        body, outline = QRectF(self.rect()).adjusted(1, 1, -1, -1), QPainterPath()
        outline.addRoundedRect(body, 8, 8)
        well = QRectF(body.x(), body.y(), body.width(), _COVER_HEIGHT)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.fillPath(outline, QColor(theme.RAISED))
            painter.setClipPath(outline)
            painter.setClipRect(well, Qt.ClipOperation.IntersectClip)
            painter.fillRect(well, QColor("#1d2740"))
            if not self.cover.isNull():
                modes, wide = Qt.AspectRatioMode, self.cover.width() > self.cover.height()
                size = QSizeF(self.cover.size()).scaled(
                    well.size(), modes.KeepAspectRatioByExpanding if wide else modes.KeepAspectRatio
                )
                spot = QRectF(QPointF(), size)
                spot.moveCenter(well.center())
                pixels = (size * self.devicePixelRatioF()).toSize()
                painter.drawImage(
                    spot,
                    self.cover.scaled(
                        pixels, modes.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation
                    ),
                )
            painter.setClipping(False)
            painter.setPen(QColor(theme.ACCENT if self.underMouse() or self.hasFocus() else theme.RAISED))
            painter.drawPath(outline)
            words = body.adjusted(10, _COVER_HEIGHT + 6, -8, -2)
            painter.setFont(theme.font(13, bold=True))
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(words, Qt.TextFlag.TextSingleLine, self.text())
            painter.setFont(theme.font(11))
            painter.setPen(QColor(theme.DIM))
            words.adjust(0, 19, 0, 0)
            text = shortened(self._description, painter.fontMetrics(), words.toRect())
            painter.drawText(words, Qt.TextFlag.TextWordWrap, text)


def shortened(text: str, metrics: QFontMetrics, available: QRect) -> str:
    """As many of its words as fit, in whole lines."""
    while (
        " " in text
        and metrics.boundingRect(available, Qt.TextFlag.TextWordWrap, text).height() > available.height()
    ):
        text = text.rpartition(" ")[0].rstrip(",;.") + "…"
    return text


class StartPage(QWidget):
    def __init__(self, opener: files.Files) -> None:
        super().__init__()
        self._files, self.covers = opener, Covers(self)
        self.cards: dict[str, Card] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(_GAP)
        self._side, self._gallery = widgets.Scroller(), widgets.Scroller()
        self._side.setFixedWidth(280)
        heading = (
            widgets.label("Gallery", "heading"),
            widgets.label("Each opens as a copy, for you to change and keep.", "dim"),
        )
        cards = widgets.column(*heading, widgets.row(self._grid, None), None, margin=20, spacing=8)
        self._gallery.show_page(widgets.box(cards))
        self.setLayout(widgets.row(self._side, self._gallery, spacing=0))

    def showEvent(self, event: QShowEvent) -> None:
        for name, path in gallery.graphs().items():
            if name not in self.cards:
                self.cards[name] = Card(path)
                self.cards[name].clicked.connect(partial(self._open, path))
        self._flow()
        self._list_work()
        self._draw_covers()

    def _draw_covers(self) -> None:
        blank = sorted((card for card in self.cards.values() if card.cover.isNull()), key=lambda c: c.effort)
        self.covers.draw([(card.document, card.take_cover) for card in blank])

    def hideEvent(self, event: QHideEvent) -> None:
        self.covers.draw([])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow()

    def _flow(self) -> None:
        across = max((self.width() - self._side.width() - 40) // (_CARD.width() + _GAP), 1)
        for index, card in enumerate(self.cards.values()):
            self._grid.addWidget(card, *divmod(index, across))

    def _open(self, path: Path) -> None:
        self._files.open(path)

    def _link(self, path: Path) -> QWidget:
        return widgets.link("file-outline", path.name, partial(self._open, path), widgets.tip(str(path)))

    def _offer(self, leftover: Leftover) -> QWidget:
        when = time.strftime("%d %B, %H:%M", time.localtime(leftover.when))
        recover = widgets.button("Recover", partial(self._files.recover, leftover), primary=True)
        buttons = widgets.row(recover, widgets.button("Discard", partial(self._discard, leftover)))
        name, detail = (
            widgets.ElidedLabel(leftover.project.path.name),
            widgets.label(f"Not saved. {when}", "dim"),
        )
        return widgets.box(widgets.column(name, detail, buttons, margin=10), "banner")

    def _discard(self, leftover: Leftover) -> None:
        text = f"Discard the unsaved changes to {leftover.project.path.name}?"
        if widgets.ask(self, text, "This cannot be undone.", ("Discard", "Cancel")) == "Discard":
            leftover.file.unlink(missing_ok=True)
            self._list_work()

    def _list_work(self) -> None:
        recent: list[QWidget] = list(map(self._link, files.recent())) or [
            widgets.label("The graphs that you save appear here.", "dim", wrap=True)
        ]
        buttons = widgets.row(
            widgets.button("New graph", self._files.new, primary=True),
            widgets.button("Open…", self._files.open),
        )
        head = widgets.column(
            widgets.label("fxloom", "title"), widgets.label("Wire an effect, and see it live.", "dim")
        )
        tail = widgets.column(widgets.label("Recent", "heading"), *recent)
        side = widgets.column(
            head, buttons, *map(self._offer, leftovers()), tail, None, margin=20, spacing=18
        )
        self._side.show_page(widgets.box(side, "bar"))
