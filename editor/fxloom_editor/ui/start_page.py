"""The start page: the gallery, recent files, and work to recover."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QImage,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QWidget

from fxloom._base import gallery
from fxloom._document import model
from fxloom_editor.ui import files, theme, widgets
from fxloom_editor.ui.recovery import RecoveryFile, recovery_files

_CARD, _COVER_HEIGHT, _GAP = QSize(196, 196), 124, 12
_COVERS = Path(__file__).parent.parent / "covers"
"""The cards' pictures, which scripts/start_page_covers.py draws."""


class Card(QAbstractButton):
    def __init__(self, path: Path) -> None:
        super().__init__(text=path.stem)
        self._description = model.read(path).description
        self.cover = QImage(str(_COVERS / f"{path.stem}.webp"))
        self.setFixedSize(_CARD)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setToolTip(widgets.tip(self._description))

    def paintEvent(self, event: QPaintEvent) -> None:
        body, outline = QRectF(self.rect()).adjusted(1, 1, -1, -1), QPainterPath()
        outline.addRoundedRect(body, 8, 8)
        cover_area = QRectF(body.x(), body.y(), body.width(), _COVER_HEIGHT)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.fillPath(outline, QColor(theme.RAISED))
            painter.setClipPath(outline)
            painter.setClipRect(cover_area, Qt.ClipOperation.IntersectClip)
            pixels = (cover_area.size() * self.devicePixelRatioF()).toSize()
            smooth = Qt.TransformationMode.SmoothTransformation
            painter.drawImage(
                cover_area, self.cover.scaled(pixels, Qt.AspectRatioMode.IgnoreAspectRatio, smooth)
            )
            painter.setClipping(False)
            painter.setPen(QColor(theme.ACCENT if self.underMouse() or self.hasFocus() else theme.RAISED))
            painter.drawPath(outline)
            text_area = body.adjusted(10, _COVER_HEIGHT + 6, -8, -2)
            painter.setFont(theme.font(13, bold=True))
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(text_area, Qt.TextFlag.TextSingleLine, self.text())
            painter.setFont(theme.font(11))
            painter.setPen(QColor(theme.DIM))
            text_area.adjust(0, 19, 0, 0)
            text = shortened(self._description, painter.fontMetrics(), text_area.toRect())
            painter.drawText(text_area, Qt.TextFlag.TextWordWrap, text)


def shortened(text: str, metrics: QFontMetrics, available: QRect) -> str:
    """Shortens a text, word by word, until it fits into a rectangle."""
    while (
        " " in text
        and metrics.boundingRect(available, Qt.TextFlag.TextWordWrap, text).height() > available.height()
    ):
        text = text.rpartition(" ")[0].rstrip(",;.") + "…"
    return text


class StartPage(QWidget):
    def __init__(self, file_actions: files.FileActions) -> None:
        super().__init__()
        self._files = file_actions
        self.cards: dict[str, Card] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(_GAP)
        self._side, self._gallery = widgets.PageScroller(), widgets.PageScroller()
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
        self._arrange_cards()
        self._fill_sidebar()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange_cards()

    def _arrange_cards(self) -> None:
        columns = max((self.width() - self._side.width() - 40) // (_CARD.width() + _GAP), 1)
        for index, card in enumerate(self.cards.values()):
            self._grid.addWidget(card, *divmod(index, columns))
            card.show()  # A layout counts a new widget only once it is shown.
        self._gallery.fit_page()

    def _open(self, path: Path) -> None:
        self._files.open(path)

    def _link(self, path: Path) -> QWidget:
        return widgets.link("file-outline", path.name, partial(self._open, path), widgets.tip(str(path)))

    def _recovery_banner(self, recovery_file: RecoveryFile) -> QWidget:
        when = time.strftime("%d %B, %H:%M", time.localtime(recovery_file.when))
        recover = widgets.button("Recover", partial(self._files.recover, recovery_file), primary=True)
        buttons = widgets.row(recover, widgets.button("Discard", partial(self._discard, recovery_file)))
        name, detail = (
            widgets.ElidedLabel(recovery_file.project.path.name),
            widgets.label(f"Not saved. {when}", "dim"),
        )
        return widgets.box(widgets.column(name, detail, buttons, margin=10), "banner")

    def _discard(self, recovery_file: RecoveryFile) -> None:
        text = f"Discard the unsaved changes to {recovery_file.project.path.name}?"
        if widgets.ask(self, text, "This cannot be undone.", ("Discard", "Cancel")) == "Discard":
            recovery_file.discard()
            self._fill_sidebar()

    def _fill_sidebar(self) -> None:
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
        banners = list(map(self._recovery_banner, recovery_files()))
        if banners[1:]:
            banners.insert(
                0, widgets.button(f"Recover all {len(banners)}", self._files.recover_all, primary=True)
            )
        side = widgets.column(head, buttons, *banners, tail, None, margin=20, spacing=18)
        self._side.show_page(widgets.box(side, "bar"))
