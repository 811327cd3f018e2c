"""The small widgets that panels are put together from. Whatever text they show is plain text."""

import html
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QMessageBox,
    QPushButton,
    QScrollArea,
    QToolButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from fxloom_editor.ui import theme

Part = QWidget | QLayout | None
"""None stands for empty space that stretches."""


class ElidedLabel(QLabel):
    """One line that gives way when there is no room for it."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(12, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment() | Qt.TextFlag.TextSingleLine, text)


class Status(QLabel):
    """What a dialog's job has to say."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", "dim")

    def say(self, text: str, error: bool = False) -> None:
        self.setText(text)
        self.setStyleSheet(f"color: {theme.ERROR}" if error else "")


def typed_path(text: str) -> Path:
    return Path(os.path.expanduser(text.strip())).absolute()  # noqa: PTH111  It never raises.


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        widget.setMinimumWidth(40)  # Else a long path widens its panel.
    return widget


def tip(text: str) -> str:
    """Text for a tooltip, which Qt would otherwise take for HTML."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def caption(text: str) -> str:
    """Text for a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def tool(
    icon: str, help: str, clicked: Callable[[], object] | None = None, checkable: bool = False
) -> QToolButton:
    """A flat button. `icon` may be empty, for one that shows only text."""
    widget = QToolButton()
    widget.setToolTip(help)
    widget.setCheckable(checkable)
    if icon:
        widget.setIcon(theme.icon(icon))
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if clicked:
        widget.clicked.connect(lambda: clicked())
    return widget


def link(icon: str, text: str, clicked: Callable[[], object] | None = None, help: str = "") -> QToolButton:
    widget = tool(icon, help, clicked)
    widget.setText(caption(widget.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, 190)))
    styles = Qt.ToolButtonStyle
    widget.setToolButtonStyle(styles.ToolButtonTextBesideIcon if icon else styles.ToolButtonTextOnly)
    return widget


def with_menu(widget: QToolButton) -> QToolButton:
    widget.setMenu(QMenu(widget))
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return widget


def table(*headings: str) -> QTreeWidget:
    """A list in columns. Headings that are all empty are hidden."""
    widget = QTreeWidget()
    widget.setHeaderLabels(headings)
    widget.setHeaderHidden(not any(headings))
    widget.setRootIsDecorated(False)
    return widget


def button(text: str, clicked: Callable[[], object], primary: bool = False) -> QPushButton:
    widget = QPushButton(caption(text), autoDefault=False)
    widget.setProperty("primary", primary)
    widget.clicked.connect(lambda: clicked())
    return widget


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 4) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 4) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def box(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


class Scroller(QScrollArea):
    """Shows one page at a time, as wide as itself."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Pages come and go inside one holder, since Qt styles a page anew each time that its parent changes.
        self._pages = column()
        self.setWidget(box(self._pages))

    def show_page(self, page: QWidget) -> None:
        if (item := self._pages.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()  # It may be in the middle of the event that replaces it.
        self._pages.addWidget(page)
        page.show()
        # Or the page is painted once squeezed into the last one's height.
        self._pages.activate()
        QCoreApplication.sendEvent(self, QEvent(QEvent.Type.LayoutRequest))


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)


class Popup(QFrame):
    """Closes on Escape, or on a click anywhere else."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setProperty("role", "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def open_at(self, point: QPoint) -> None:
        self.adjustSize()
        available = (QGuiApplication.screenAt(point) or self.screen()).availableGeometry()
        x, y = (
            min(point.x(), available.right() - self.width()),
            min(point.y(), available.bottom() - self.height()),
        )
        self.move(max(x, available.left()), max(y, available.top()))
        self.show()


def ask(
    parent: QWidget, text: str, detail: str = "", answers: tuple[str, ...] = ("OK",), default: int = 0
) -> str:
    """Wait for one of the answers. Enter gives the one at `default`, and Escape the last."""
    dialog = QMessageBox(parent, text=text, informativeText=detail, textFormat=Qt.TextFormat.PlainText)
    dialog.setWindowTitle("fxloom")
    dialog.setIconPixmap(theme.icon("alert-circle-outline", theme.NOTICE).pixmap(40))
    buttons = [dialog.addButton(answer, QMessageBox.ButtonRole.ActionRole) for answer in answers]
    dialog.setDefaultButton(buttons[default])
    dialog.setEscapeButton(buttons[-1])
    dialog.exec()
    dialog.deleteLater()
    return next(
        (a for a, b in zip(answers, buttons, strict=True) if b is dialog.clickedButton()), answers[-1]
    )


def image_of(pixels: NDArray[Any]) -> QImage:
    """Contiguous 8-bit RGBA pixels, in the format that Qt draws fastest."""
    height, width = pixels.shape[:2]
    view = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    return view.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
