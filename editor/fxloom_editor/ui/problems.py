"""The problems panel. A click goes to the problem's node, and some problems have a quick fix."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QToolButton, QWidget

from fxloom._base.errors import FxloomError
from fxloom._document.edits.named_files import missing_files
from fxloom._document.edits.slots import Slot, downstream, port_at, wires
from fxloom._registry.ports import can_be_delayed
from fxloom_editor.model import relinking
from fxloom_editor.model.analysis import Diagnostic, GroupPath, document_at
from fxloom_editor.ui import commands, file_dialogs, theme, widgets
from fxloom_editor.ui.open_graph import OpenGraph

_MAX_SHOWN = 200


class QuickFix(NamedTuple):
    summary: str
    button_text: str
    run: Callable[[], None]


class Problems(QWidget):
    node_requested = Signal(object)
    """Carries the group path of the node to show."""

    def __init__(self, graph: OpenGraph) -> None:
        super().__init__()
        self.graph, self._shown = graph, list[Diagnostic]()
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.itemClicked.connect(self._show_node)
        self.list.itemActivated.connect(self._show_node)
        self._quick_fix: QuickFix | None = None
        self._summary = widgets.ElidedLabel()
        self.fix_button = widgets.button("", lambda: self._quick_fix and self._quick_fix.run(), primary=True)
        self.banner = widgets.box(widgets.row(self._summary, None, self.fix_button, margin=6), "banner")
        """Offers the first quick fix.

        It is placed outside this panel, so it shows while the panel is closed.
        """
        self.count = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.count.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._empty_label = widgets.label("Nothing is wrong.", "dim")
        self._empty_label.setMargin(10)
        self.setLayout(widgets.column(self._empty_label, self.list, spacing=0))
        graph.analysed.connect(self._fill)
        self._fill()

    def _diagnostics(self) -> list[Diagnostic]:
        """Returns the problems to show. An empty graph has none, although it lacks an output."""
        return self.graph.diagnostics if self.graph.project.root.nodes else []

    def _fill(self) -> None:
        diagnostics = self._diagnostics()
        errors = sum(problem.severity == "error" for problem, _ in diagnostics)
        counts = ((errors, "error"), (len(diagnostics) - errors, "notice"))
        self.count.setText(
            ", ".join(f"{n} {word}{'s' * (n > 1)}" for n, word in counts if n) or "No problems"
        )
        self.count.setIcon(
            theme.icon("alert-circle", theme.ERROR if errors else theme.NOTICE)
            if diagnostics
            else theme.icon("check")
        )
        self._empty_label.setVisible(not diagnostics)
        if diagnostics[:_MAX_SHOWN] != self._shown:
            self._shown = diagnostics[:_MAX_SHOWN]
            self.list.clear()
            for problem, group_path in self._shown:
                location_text = ", ".join(filter(None, [" / ".join(group_path), problem.place.input]))
                icon = theme.icon(
                    "alert-circle", theme.ERROR if problem.severity == "error" else theme.NOTICE
                )
                self.list.addItem(QListWidgetItem(icon, f"{location_text}\n{problem.message}".strip()))
        self._quick_fix = next(filter(None, map(self._quick_fix_for, self._shown[:20])), None)
        self.banner.setVisible(bool(self._quick_fix))
        if self._quick_fix:
            self._summary.setText(self._quick_fix.summary)
            self.fix_button.setText(self._quick_fix.button_text)

    def _quick_fix_for(self, diagnostic: Diagnostic) -> QuickFix | None:
        graph, (problem, group_path) = self.graph, diagnostic
        with suppress(FxloomError):
            document = document_at(graph.project.root, group_path[:-1], graph.library)
            for slot, path in missing_files(document, graph.library).items():
                if (slot.node,) == group_path[-1:]:
                    return QuickFix(
                        f"{path.name} is missing.",
                        "Locate…",
                        partial(self._locate, group_path[:-1], slot, path),
                    )
            for source, slot in wires(document, graph.library) if "form a cycle" in problem.message else ():
                if (
                    (slot.node, slot.port) == (*group_path[-1:], problem.place.input)
                    and source.node in downstream(document, slot.node)
                    and can_be_delayed(port_at(document, slot, graph.library).type)
                ):
                    insert = partial(commands.connect_through_delay, graph, source, slot, group_path[:-1])
                    return QuickFix(f"The wire into {slot.node} closes a loop.", "Insert a delay", insert)
        return None

    def _show_node(self, item: QListWidgetItem) -> None:
        if group_path := self._shown[self.list.row(item)].group_path:
            self.node_requested.emit(group_path)

    def _locate(self, group_path: GroupPath, slot: Slot, old: Path) -> None:
        graph = self.graph
        if path := file_dialogs.file_to_open(self, f"Locate {old.name}", old):
            graph.project.picked.add(path)
            with graph.reporting_errors():
                document = document_at(graph.project.root, group_path, graph.library)
                graph.edit(f"Locate {old.name}", relinking.relinked(document, slot, path, graph.library))
