"""Small widgets and layout helpers for the panels. They show all text as plain text, never as HTML."""

import html
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QToolButton,
    QTreeWidget,
    QVBoxLayout,
    QWidget,
)

from fxloom_editor.ui import theme

LayoutItem = QWidget | QLayout | None
"""An item of a row or a column. None stands for stretching space."""


class ElidedLabel(QLabel):
    """A one-line label that shortens its text with an ellipsis when it does not fit."""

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
    """A label for the progress, the result or the error of a dialog's job."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", "dim")

    def show_text(self, text: str, error: bool = False) -> None:
        self.setText(text)
        self.setStyleSheet(f"color: {theme.ERROR}" if error else "")


def follow_mouse_with_focus(widget: QWidget) -> None:
    """Gives the keyboard to a widget that the mouse is over, unless the user is typing in a text field."""
    if widget.isActiveWindow() and not isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit):
        widget.setFocus()


def finish_typing() -> None:
    """Commits the text that is being typed. A field emits its value when it loses the focus."""
    if widget := QApplication.focusWidget():
        widget.clearFocus()
        if widget.isVisible():
            widget.setFocus()


def typed_path(text: str) -> Path:
    return Path(os.path.expanduser(text.strip())).absolute()  # noqa: PTH111  It never raises.


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        widget.setMinimumWidth(40)  # Otherwise a long path widens its panel.
    return widget


def tip(text: str) -> str:
    """Escapes text for a tooltip, which Qt would otherwise read as HTML."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def caption(text: str) -> str:
    """Escapes text for a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def tool(
    icon: str, help: str, clicked: Callable[[], object] | None = None, checkable: bool = False
) -> QToolButton:
    """Returns a flat tool button. `icon` may be empty, for a button that shows only text."""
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
    """Returns a list with columns. The header is hidden if all headings are empty."""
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


def _filled(layout: QBoxLayout, items: tuple[LayoutItem, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def row(*items: LayoutItem, margin: int = 0, spacing: int = 4) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: LayoutItem, margin: int = 0, spacing: int = 4) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing)


def box(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


class PageScroller(QScrollArea):
    """A scroll area that shows one page at a time, at its own width."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # All pages share one parent, because Qt styles a page again whenever its parent changes.
        self._pages = column()
        self.setWidget(box(self._pages))

    def show_page(self, page: QWidget) -> None:
        if (item := self._pages.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()  # It may still be handling the event that replaces it.
        self._pages.addWidget(page)
        page.show()
        self.fit_page()

    def fit_page(self) -> None:
        """Gives the page its height now. Otherwise it is first painted at the height that it had before."""
        if (item := self._pages.itemAt(0)) and (page := item.widget()) and (layout := page.layout()):
            layout.activate()
        self._pages.activate()
        QCoreApplication.sendEvent(self, QEvent(QEvent.Type.LayoutRequest))


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)


class Popup(QFrame):
    """A popup that closes on Escape, or on a click outside it."""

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
    """Shows a modal question and returns the answer.

    Enter chooses the one at `default`, and Escape the last.
    """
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
    """Converts contiguous 8-bit RGBA pixels to the QImage format that Qt draws fastest."""
    height, width = pixels.shape[:2]
    view = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    return view.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
