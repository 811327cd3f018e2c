"""The window: the start page, or the panels round one open graph."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QLineEdit,
    QMainWindow,
    QStackedWidget,
    QTabWidget,
    QTreeWidgetItem,
    QWidget,
)

from fxloom._document import PARAMETER
from fxloom_editor import commands, files, folders, parts, theme
from fxloom_editor.canvas import looks
from fxloom_editor.canvas.panel import CanvasPanel
from fxloom_editor.catalog import Entry
from fxloom_editor.inspector.panel import Inspector
from fxloom_editor.inspector.parameters import Parameters
from fxloom_editor.library import NodeLibrary
from fxloom_editor.menus import GESTURES, Menus
from fxloom_editor.open_graph import OpenGraph
from fxloom_editor.passes_dialog import PassesDialog
from fxloom_editor.preview.background import Background
from fxloom_editor.preview.live import LivePreview
from fxloom_editor.problems import Problems
from fxloom_editor.render_dialog import RenderDialog
from fxloom_editor.start_page import StartPage
from fxloom_editor.viewport.panel import Viewport
from fxloom_editor.watching import Watcher

_LAYOUT_VERSION = 1
_MESSAGE_MS = 8000


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        graph = self.graph = OpenGraph(self)
        self.live = LivePreview(graph)
        self.live.worker.start()
        self.background = Background(graph, self.live)
        self.files, self.watcher = files.Files(self, graph), Watcher(graph)

        self.canvas = CanvasPanel(graph, self.background)
        self.viewport = Viewport(graph, self.live, self.background)
        self.inspector = Inspector(graph, self.viewport.picture.pick, self.live)
        self.parameters = Parameters(graph, self.viewport.picture.pick)
        self.library, self.problems = NodeLibrary(), Problems(graph)
        self.canvas.banners.addWidget(self.problems.banner)
        self._desk = QMainWindow(dockNestingEnabled=True)
        self._desk.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.docks = {
            "Library": self._dock("Library", self.library),
            "Canvas": self._dock("Canvas", self.canvas, self.canvas.title_bar),
            "Viewport": self._dock("Viewport", self.viewport, self.viewport.title_bar),
            "Inspector": self._dock("Inspector", self.inspector),
            "Parameters": self._dock("Parameters", self.parameters),
            "Problems": self._dock("Problems", self.problems),
        }
        self.start_page, self.pages = StartPage(self.files, self.background), QStackedWidget()
        self.pages.addWidget(self.start_page)
        self.pages.addWidget(self._desk)
        self.setCentralWidget(self.pages)
        self.statusBar().addPermanentWidget(self.problems.count)
        self.statusBar().setSizeGripEnabled(False)
        self.menus = Menus(self)
        self._has_graph = self._laid_out = False
        self._connect()
        self.setWindowIcon(theme.icon("graph", theme.ACCENT))
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1680, 1000)))
        self.restoreGeometry(_saved("geometry"))
        self._show_title()

    def _dock(self, title: str, content: QWidget, title_bar: QWidget | None = None) -> QDockWidget:
        dock = QDockWidget(title, self._desk)
        dock.setObjectName(title)
        dock.setWidget(content)
        if title_bar:
            dock.setTitleBarWidget(title_bar)
        return dock

    def _connect(self) -> None:
        graph = self.graph
        graph.loaded.connect(self._show_graph)
        graph.entered.connect(self._show_fitting_panel)
        graph.selected.connect(self._show_inspector)
        graph.said.connect(self._say)
        graph.saved.connect(self.library.reload)
        for signal in (graph.changed, graph.saved, self.pages.currentChanged):
            signal.connect(self._show_title)
        self.docks["Inspector"].visibilityChanged.connect(self.inspector.bring_forward)
        self.docks["Parameters"].visibilityChanged.connect(self.parameters.bring_forward)
        self.canvas.view.menu_wanted.connect(self._pop_up_menu)
        self.canvas.view.inspect_wanted.connect(self.rename)
        self.viewport.passes_wanted.connect(self.open_passes_dialog)
        self.library.chosen.connect(self._add)
        self.problems.wanted.connect(self.canvas.reveal)
        self.problems.count.clicked.connect(lambda: self.raise_panel("Problems"))

    @property
    def editing(self) -> bool:
        return self.pages.currentWidget() is self._desk

    def reset_panels(self) -> None:
        desk, docks, across = self._desk, self.docks, Qt.Orientation.Horizontal
        for dock in docks.values():
            desk.removeDockWidget(dock)
            dock.setFloating(False)
        desk.addDockWidget(Qt.DockWidgetArea.TopDockWidgetArea, docks["Library"])
        for dock in docks.values():
            dock.show()
        desk.splitDockWidget(docks["Library"], docks["Canvas"], across)
        desk.splitDockWidget(docks["Canvas"], docks["Viewport"], across)
        desk.splitDockWidget(docks["Viewport"], docks["Inspector"], Qt.Orientation.Vertical)
        desk.tabifyDockWidget(docks["Inspector"], docks["Parameters"])
        desk.tabifyDockWidget(docks["Parameters"], docks["Problems"])
        docks["Inspector"].raise_()
        width, height, side = self.width(), self.height(), max(round(0.29 * self.width()), 340)
        desk.resizeDocks(
            [docks[name] for name in ("Library", "Canvas", "Viewport")],
            [160, width - side - 168, side],
            across,
        )
        desk.resizeDocks(
            [docks["Viewport"], docks["Inspector"]],
            [height * 4 // 9, height * 5 // 9],
            Qt.Orientation.Vertical,
        )

    def raise_panel(self, name: str) -> None:
        self.docks[name].show()
        self.docks[name].raise_()

    def toggle_start_page(self) -> None:
        self.pages.setCurrentWidget(self._desk if self._has_graph and not self.editing else self.start_page)

    def open_render_dialog(self) -> None:
        files.finish_typing()
        RenderDialog(self, self.graph, self.live).show()

    def open_passes_dialog(self) -> None:
        PassesDialog(self, self.graph, self.background).show()

    def rename(self) -> None:
        self.raise_panel("Inspector")
        self.inspector.bring_forward(True)
        if line := self.inspector.page.findChild(QLineEdit):
            line.setFocus()
            line.selectAll()

    def show_help(self) -> None:
        dialog, table = parts.Dialog(self, "Keys and gestures"), parts.table("To", "Use")
        for row in (*GESTURES.items(), *self.menus.keys().items()):
            QTreeWidgetItem(table, list(row))
        table.setColumnWidth(0, 190)
        dialog.setLayout(
            parts.column(
                table, parts.row(None, parts.button("Close", dialog.accept, True)), margin=12, spacing=8
            )
        )
        dialog.resize(720, 600)
        dialog.show()

    def _show_graph(self) -> None:
        self._has_graph = True
        self.pages.setCurrentWidget(self._desk)
        if not self._laid_out:
            self._laid_out = True
            self.reset_panels()
            self._desk.restoreState(_saved("panels"), _LAYOUT_VERSION)
        if layout := self._desk.layout():
            layout.activate()
        self.canvas.view.setFocus()

    def _show_fitting_panel(self) -> None:
        """A graph is first met by its parameters."""
        if not self.graph.trail and not self.graph.history.count():
            self.docks["Parameters" if self.graph.document.ids_of(PARAMETER) else "Inspector"].raise_()

    def _show_inspector(self) -> None:
        if any(self.graph.selection) and not self.problems.list.underMouse():
            self.docks["Inspector"].raise_()

    def _show_title(self, *_: Any) -> None:
        project = self.graph.project
        mark = "*" if project.unsaved() else ""
        self.setWindowTitle(
            f"{mark}{project.path.name} – fxloom".replace("[*]", "[*][*]") if self._has_graph else "fxloom"
        )
        self.problems.count.setVisible(self.editing)

    def _say(self, text: str) -> None:
        self.statusBar().showMessage(" ".join(text.split()), _MESSAGE_MS)

    def _pop_up_menu(self, at: QPoint) -> None:
        self.menus.context_menu().popup(at)

    def _add(self, entry: Entry) -> None:
        """In the middle of the canvas, and clear of the corner of any node that is there."""
        view = self.canvas.view
        point = view.visible_area().center() - QPointF(looks.WIDTH / 2, 60)
        while any((item.pos() - point).manhattanLength() < 20 for item in view.board.nodes.values()):
            point += QPointF(30, 30)
        commands.add(self.graph, entry, (point.x(), point.y()))
        view.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(
            any(url.toLocalFile().lower().endswith(".json") for url in event.mimeData().urls()[:1])
        )

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open(Path(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_leave())
        if event.isAccepted():
            self.shut_down()

    def shut_down(self, keep_autosave: bool = False) -> None:
        settings = folders.settings()
        settings.setValue("geometry", self.saveGeometry())
        if self._laid_out:
            settings.setValue("panels", self._desk.saveState(_LAYOUT_VERSION))
        self.watcher.timer.stop()
        self.files.autosave.close(keep_autosave)
        self.live.close()
        self.background.close()


def _saved(key: str) -> QByteArray:
    value = folders.settings().value(key)
    return value if isinstance(value, QByteArray) else QByteArray()
