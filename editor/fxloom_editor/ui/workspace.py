"""The contents of the main window: the start page, or the panels around the current tab's graph."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import (
    QLineEdit,
    QMainWindow,
    QStackedWidget,
)

from fxloom._registry.structural_names import PARAMETER
from fxloom_editor.model import node_appearance
from fxloom_editor.model.catalog import CatalogEntry
from fxloom_editor.ui import commands, files, widgets
from fxloom_editor.ui.canvas.panel import CanvasPanel
from fxloom_editor.ui.docks import Docks
from fxloom_editor.ui.export_on_save import ExportOnSave
from fxloom_editor.ui.file_watcher import FileWatcher
from fxloom_editor.ui.inspector.panel import Inspector
from fxloom_editor.ui.inspector.parameters import Parameters
from fxloom_editor.ui.library import NodeLibrary
from fxloom_editor.ui.open_graph import OpenGraph
from fxloom_editor.ui.paint.dye_offer import DyeOffer
from fxloom_editor.ui.paint.tool import PaintTool
from fxloom_editor.ui.passes_dialog import PassesDialog
from fxloom_editor.ui.pen.tool import PenTool
from fxloom_editor.ui.preview.background import BackgroundJobs
from fxloom_editor.ui.preview.live import LivePreview
from fxloom_editor.ui.problems import Problems
from fxloom_editor.ui.start_page import StartPage
from fxloom_editor.ui.tab_bar import TabBar
from fxloom_editor.ui.tabs import Tabs
from fxloom_editor.ui.timeline.panel import TimelinePanel
from fxloom_editor.ui.viewport.panel import Viewport

_MESSAGE_MS = 8000


class Workspace(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        graph = self.graph = OpenGraph(self)
        self.live = LivePreview(graph)
        self.live.worker.start()
        self.background = BackgroundJobs(graph, self.live)
        self.tabs = Tabs(graph, self.live)
        self.watcher = FileWatcher(graph)
        self.export_on_save = ExportOnSave(self, graph)

        self.canvas = CanvasPanel(graph, self.background)
        self.files = files.FileActions(self, self.tabs, self.canvas.view.add_files)
        self.viewport = Viewport(graph, self.live, self.background)
        self.inspector = Inspector(graph, self.viewport.picture.pick, self.live)
        self.parameters = Parameters(graph, self.viewport.picture.pick)
        self.library, self.problems = NodeLibrary(), Problems(graph)
        self.canvas.banners.addWidget(self.problems.banner)
        self.paint_tool = PaintTool(self.viewport.picture, self.background)
        self.pen_tool = PenTool(self.viewport.picture)
        self.dye_offer = DyeOffer(graph, self.paint_tool.toolbar)
        self.canvas.banners.addWidget(self.dye_offer)
        self.timeline = TimelinePanel(graph, self.live)
        self.files.guards.append(self.timeline.may_drop_take)
        self.docks = Docks()
        self.docks.add("Library", self.library)
        self.docks.add("Canvas", self.canvas, self.canvas.title_bar)
        self.docks.add("Viewport", self.viewport, self.viewport.title_bar)
        self.docks.add("Timeline", self.timeline, self.timeline.title_bar)
        self.docks.add("Inspector", self.inspector)
        self.docks.add("Parameters", self.parameters)
        self.docks.add("Problems", self.problems)
        self.start_page, self.pages = StartPage(self.files), QStackedWidget()
        self.pages.addWidget(self.start_page)
        self.pages.addWidget(self.docks)
        self.tab_bar = TabBar(self.tabs, self.files, self.toggle_start_page)
        self.setCentralWidget(widgets.box(widgets.column(self.tab_bar, self.pages, spacing=0)))
        self.tabs.savers += [
            self.canvas.view.saved_view,
            self.viewport.picture.saved_view,
            self.export_on_save.saved_settings,
        ]
        self.statusBar().addPermanentWidget(self.problems.count)
        self.statusBar().setSizeGripEnabled(False)
        self._connect()
        self._show_title()

    def _connect(self) -> None:
        graph = self.graph
        self.tabs.shown.connect(self._show_graph)
        graph.entered.connect(self._show_initial_panel)
        graph.selected.connect(self._show_inspector)
        graph.status_message.connect(self._show_status)
        graph.saved.connect(self.library.reload)
        for signal in (self.tabs.changed, self.pages.currentChanged):
            signal.connect(self._show_title)
        self.docks.docks["Inspector"].visibilityChanged.connect(self.inspector.set_in_front)
        self.docks.docks["Parameters"].visibilityChanged.connect(self.parameters.set_in_front)
        self.canvas.view.inspect_wanted.connect(self.rename)
        self.viewport.maximize_wanted.connect(partial(self.docks.toggle_maximized, "Viewport"))
        self.docks.maximized.connect(self.viewport.show_maximized)
        self.viewport.passes_wanted.connect(self.open_passes_dialog)
        self.timeline.height_wanted.connect(partial(self.docks.resize_panel, "Timeline"))
        self.dye_offer.started.connect(self.docks.enlarge_viewport)
        self.dye_offer.started.connect(self.canvas.view.frame_all)
        self.dye_offer.started.connect(self.viewport.picture.setFocus)
        self.library.chosen.connect(self._add)
        self.problems.node_requested.connect(self.canvas.reveal)
        self.problems.count.clicked.connect(lambda: self.docks.raise_panel("Problems"))

    @property
    def editing(self) -> bool:
        return self.pages.currentWidget() is self.docks

    def toggle_start_page(self) -> None:
        self.pages.setCurrentWidget(self.docks if self.tabs.open and not self.editing else self.start_page)

    def open_render_dialog(self) -> None:
        from fxloom_editor.ui.render_dialog import RenderDialog  # The encoders would slow the start.

        widgets.finish_typing()
        self.live.playhead.play(False)
        RenderDialog(self, self.graph, self.live).show()

    def open_export_dialog(self) -> None:
        from fxloom_editor.ui.export_dialog import ExportDialog

        widgets.finish_typing()
        ExportDialog(self, self.graph, self.export_on_save).show()

    def open_passes_dialog(self) -> None:
        PassesDialog(self, self.graph, self.background).show()

    def rename(self) -> None:
        self.docks.raise_panel("Inspector")
        self.inspector.set_in_front(True)
        if line := self.inspector.page.findChild(QLineEdit):
            line.setFocus()
            line.selectAll()

    def _show_graph(self) -> None:
        if not self.tabs.open:
            self.pages.setCurrentWidget(self.start_page)
            return
        self.pages.setCurrentWidget(self.docks)
        self.docks.lay_out(self.size())
        self.canvas.view.setFocus()

    def _show_initial_panel(self) -> None:
        """Shows the parameters first when a graph is opened."""
        if not self.graph.group_path and not self.graph.history.count():
            self.docks.docks["Parameters" if self.graph.document.ids_of(PARAMETER) else "Inspector"].raise_()

    def _show_inspector(self) -> None:
        if any(self.graph.selection) and not self.problems.list.underMouse():
            self.docks.docks["Inspector"].raise_()

    def _show_title(self, *_: Any) -> None:
        tab = self.tabs.current
        mark = "*" if tab.is_unsaved else ""
        self.setWindowTitle(
            f"{mark}{tab.name} – fxloom".replace("[*]", "[*][*]") if self.tabs.open else "fxloom"
        )
        self.problems.count.setVisible(self.editing)
        self.tab_bar.show_editing(self.editing)

    def _show_status(self, text: str) -> None:
        self.statusBar().showMessage(" ".join(text.split()), _MESSAGE_MS)

    def _add(self, entry: CatalogEntry) -> None:
        """Adds a node in the middle of the canvas, offset from any node that is already there."""
        view = self.canvas.view
        point = view.visible_area().center() - QPointF(node_appearance.WIDTH / 2, 60)
        while any((item.pos() - point).manhattanLength() < 20 for item in view.graph_scene.nodes.values()):
            point += QPointF(30, 30)
        commands.add(self.graph, entry, (point.x(), point.y()))
        view.setFocus()
