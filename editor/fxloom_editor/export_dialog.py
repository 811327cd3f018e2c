"""The export dialog. It runs the job of `fxloom export` in a process of its own."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFormLayout, QLayout, QLineEdit, QWidget

from fxloom._document import OUTPUT
from fxloom._export.owned import Exported
from fxloom._problems import Problem
from fxloom_editor import choosing, parts, theme
from fxloom_editor.inspector.field import ComboBox
from fxloom_editor.open_graph import OpenGraph
from fxloom_editor.preview import rendering
from fxloom_editor.preview.worker import Worker

_MOST_NOTICES = 8


class ExportDialog(parts.Dialog):
    def __init__(self, parent: QWidget, graph: OpenGraph) -> None:
        super().__init__(parent, "Export")
        self.setModal(True)
        self._graph, self._worker, self._page = graph, Worker(parent), Path()
        self._worker.start()
        project = graph.project
        self.output = ComboBox(project.root.ids_of(OUTPUT))
        self.output.setCurrentText(project.root.default_output or "")
        self.folder = QLineEdit(str((Path.cwd() if project.untitled else project.path.parent) / "web"))
        form = QFormLayout(horizontalSpacing=14)
        form.addRow("Target", ComboBox(["Web: a page, and an ES module"]))
        form.addRow("Output", self.output)
        form.addRow(
            "Folder", parts.row(self.folder, parts.tool("folder-open-outline", "Choose", self._browse))
        )
        self.status = parts.label(role="dim", wrap=True)
        self.status.setFixedWidth(480)
        self.start, self.view = (
            parts.button("Export", self._start, True),
            parts.button("Open the page", self._open),
        )
        self.start.setDefault(True)
        self.start.setEnabled(self.output.count() > 0)
        self.view.setEnabled(False)
        buttons = parts.row(self.view, None, parts.button("Close", self.reject), self.start, spacing=6)
        self.setLayout(layout := parts.column(form, self.status, buttons, margin=14, spacing=10))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self._say(
            "Only files of an earlier export are replaced."
            if self.output.count()
            else "The graph has no output yet."
        )

    def _target(self) -> Path:
        return Path(os.path.expanduser(self.folder.text().strip())).absolute()  # noqa: PTH111  It never raises.

    def _browse(self) -> None:
        if path := choosing.folder(self, "Export to", self._target()):
            self.folder.setText(str(path))

    def _say(self, text: str, error: bool = False) -> None:
        self.status.setText(text)
        self.status.setStyleSheet(f"color: {theme.ERROR}" if error else "")

    def _start(self) -> None:
        self.start.setEnabled(False)
        self._say("Exporting…")
        job = partial(rendering.export, self._graph.snapshot(), self._target(), self.output.currentText())
        self._worker.call(job, self._finish)

    def _finish(self, reply: Exported | Problem) -> None:
        self.start.setEnabled(True)
        self.view.setEnabled(isinstance(reply, Exported))
        if isinstance(reply, Problem):
            self._say(str(reply), error=True)
            return
        self._page = reply.files[0]
        notices = [": ".join(filter(None, [each.place.node, each.message])) for each in reply.notices]
        if len(notices) > _MOST_NOTICES:
            notices[_MOST_NOTICES:] = [f"and {len(notices) - _MOST_NOTICES} more"]
        self._say("\n".join([f"Wrote {self._page} and {len(reply.files) - 1} more", *notices]))

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._page))

    def done(self, result: int) -> None:
        self._worker.stop()
        super().done(result)
