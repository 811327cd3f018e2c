"""The problems list. A click goes to the node, and some problems come with a remedy."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QToolButton, QWidget

from fxloom._base.errors import FxloomError
from fxloom._document.edits.named_files import missing_files
from fxloom._document.edits.slots import Slot, downstream, wires
from fxloom_editor.model import relinking
from fxloom_editor.model.analysis import Finding, Trail, document_at
from fxloom_editor.ui import commands, file_dialogs, theme, widgets
from fxloom_editor.ui.open_graph import OpenGraph

_MOST_SHOWN = 200


class Remedy(NamedTuple):
    complaint: str
    offer: str
    run: Callable[[], None]


class Problems(QWidget):
    wanted = Signal(object)
    """The trail of a node to go to."""

    def __init__(self, graph: OpenGraph) -> None:
        super().__init__()
        self.graph, self._shown = graph, list[Finding]()
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.itemClicked.connect(self._go)
        self.list.itemActivated.connect(self._go)
        self._remedy: Remedy | None = None
        self._complaint = widgets.ElidedLabel()
        self.mend = widgets.button("", lambda: self._remedy and self._remedy.run(), primary=True)
        self.banner = widgets.box(widgets.row(self._complaint, None, self.mend, margin=6), "banner")
        """Offers the first remedy. It belongs where it is seen while this list is closed."""
        self.count = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.count.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._none = widgets.label("Nothing is wrong.", "dim")
        self._none.setMargin(10)
        self.setLayout(widgets.column(self._none, self.list, spacing=0))
        graph.analysed.connect(self._fill)
        self._fill()

    def _findings(self) -> list[Finding]:
        """An empty canvas is not an error."""
        return self.graph.findings if self.graph.project.root.nodes else []

    def _fill(self) -> None:
        findings = self._findings()
        errors = sum(problem.severity == "error" for problem, _ in findings)
        counts = ((errors, "error"), (len(findings) - errors, "notice"))
        self.count.setText(
            ", ".join(f"{n} {word}{'s' * (n > 1)}" for n, word in counts if n) or "No problems"
        )
        self.count.setIcon(
            theme.icon("alert-circle", theme.ERROR if errors else theme.NOTICE)
            if findings
            else theme.icon("check")
        )
        self._none.setVisible(not findings)
        if findings[:_MOST_SHOWN] != self._shown:
            self._shown = findings[:_MOST_SHOWN]
            self.list.clear()
            for problem, trail in self._shown:
                place = ", ".join(filter(None, [" / ".join(trail), problem.place.input]))
                icon = theme.icon(
                    "alert-circle", theme.ERROR if problem.severity == "error" else theme.NOTICE
                )
                self.list.addItem(QListWidgetItem(icon, f"{place}\n{problem.message}".strip()))
        self._remedy = next(filter(None, map(self._remedy_for, self._shown[:20])), None)
        self.banner.setVisible(bool(self._remedy))
        if self._remedy:
            self._complaint.setText(self._remedy.complaint)
            self.mend.setText(self._remedy.offer)

    def _remedy_for(self, finding: Finding) -> Remedy | None:
        graph, (problem, trail) = self.graph, finding
        with suppress(FxloomError):
            document = document_at(graph.project.root, trail[:-1], graph.library)
            for slot, path in missing_files(document, graph.library).items():
                if (slot.node,) == trail[-1:]:
                    return Remedy(
                        f"{path.name} is missing.", "Locate…", partial(self._locate, trail[:-1], slot, path)
                    )
            for source, slot in wires(document, graph.library) if "form a cycle" in problem.message else ():
                if (slot.node, slot.port) == (*trail[-1:], problem.place.input) and source.node in downstream(
                    document, slot.node
                ):
                    insert = partial(commands.connect_through_delay, graph, source, slot, trail[:-1])
                    return Remedy(f"The wire into {slot.node} closes a loop.", "Insert a delay", insert)
        return None

    def _go(self, item: QListWidgetItem) -> None:
        if trail := self._shown[self.list.row(item)].trail:
            self.wanted.emit(trail)

    def _locate(self, trail: Trail, slot: Slot, old: Path) -> None:
        graph = self.graph
        if path := file_dialogs.file_to_open(self, f"Locate {old.name}", old):
            graph.project.picked.add(path)
            with graph.refusals():
                document = document_at(graph.project.root, trail, graph.library)
                graph.edit(f"Locate {old.name}", relinking.relinked(document, slot, path, graph.library))
