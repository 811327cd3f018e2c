"""The inspector: the page for whatever is selected."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication

from fxloom_editor.model.dyes import all_dyes
from fxloom_editor.ui import widgets
from fxloom_editor.ui.inspector.code import LinesField
from fxloom_editor.ui.inspector.form import Pick
from fxloom_editor.ui.inspector.pages import CanvasPage, FramePage, MessagePage, NodePage, Page, node_shapes
from fxloom_editor.ui.open_graph import OpenGraph
from fxloom_editor.ui.preview.live import LivePreview


class PagePanel(widgets.Scroller):
    """It keeps its page for as long as the same widgets will do, so that a drag is never cut short."""

    def __init__(self, graph: OpenGraph, pick: Pick) -> None:
        super().__init__()
        self.graph, self.pick = graph, pick
        self.page = Page()
        self._subject: object = None
        self._made_for: object = None
        self._in_front = True
        self.setMinimumWidth(290)
        for signal in (graph.changed, graph.selected, graph.analysed):
            signal.connect(self.sync)

    def wanted(self) -> tuple[object, object, Callable[[], Page]]:
        """What the page is about, what decides its widgets, and a way to make it."""
        raise NotImplementedError

    def bring_forward(self, in_front: bool) -> None:
        """A dock that is tabbed behind another still counts as visible, but need not keep up."""
        self._in_front = in_front
        self.sync()

    def showEvent(self, event: QShowEvent) -> None:
        self.sync()

    def sync(self) -> None:
        if not (self.isVisible() and self._in_front):
            return
        subject, shape, make = self.wanted()
        subject = self.graph.project, self.graph.trail, self.graph.read_only, subject
        if (subject, shape) != self._made_for:
            same = subject == self._subject
            scrolled, typing = self.verticalScrollBar().value() * same, self._typing() if same else None
            self.page, self._subject, self._made_for = make(), subject, (subject, shape)
            self.page.setEnabled(not self.graph.read_only or isinstance(self.page, CanvasPage))
            self.show_page(self.page)
            self.page.refresh()
            self.verticalScrollBar().setValue(scrolled)
            if typing and (field := self.page.findChild(LinesField)):
                field.carry_on_from(typing)
        self.page.refresh()

    def _typing(self) -> LinesField | None:
        """Code that gains an argument gets a new page, in the middle of being typed."""
        field = self.page.findChild(LinesField)
        return field if field and field.editor is QApplication.focusWidget() else None


class Inspector(PagePanel):
    def __init__(self, graph: OpenGraph, pick: Pick, live: LivePreview) -> None:
        super().__init__(graph, pick)
        self._live = live

    def wanted(self) -> tuple[object, object, Callable[[], Page]]:
        graph, (ids, frames) = self.graph, self.graph.selection
        if len(ids) == 1:
            shape = (
                graph.document.nodes[ids[0]].type,
                node_shapes(graph, ids[0]),
                all_dyes(graph.document, graph.library),
            )
            return ids, shape, partial(NodePage, graph, self.pick, ids[0])
        if len(frames) == 1 and not ids:
            return frames, None, partial(FramePage, graph, self.pick, frames[0])
        if ids or frames:
            text = f"{len(ids) + len(frames)} selected. Ctrl+G makes a group of them, and Ctrl+J a frame."
            return text, None, partial(MessagePage, text)
        return None, None, partial(CanvasPage, graph, self.pick, self._live)
