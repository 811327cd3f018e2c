"""The render dialog. It draws in a process of its own, exactly as `fxloom render` does."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QLineEdit, QProgressBar, QWidget

from fxloom._document import OUTPUT
from fxloom._files.atomic import require_writable
from fxloom._files.write import FORMATS, picture_format
from fxloom._problems import FxloomError, Problem
from fxloom_editor import choosing, parts, theme
from fxloom_editor.inspector.field import ComboBox, Field
from fxloom_editor.inspector.numbers import NumberField, VectorField
from fxloom_editor.open_graph import OpenGraph
from fxloom_editor.preview import jobs
from fxloom_editor.preview.live import LivePreview
from fxloom_editor.preview.worker import Worker

_SUFFIXES = {format.name: suffix for suffix, format in reversed(FORMATS.items())}
_MOST_FRAMES = 1_000_000


class RenderDialog(parts.Dialog):
    def __init__(self, parent: QWidget, graph: OpenGraph, live: LivePreview) -> None:
        super().__init__(parent, "Render")
        self.setModal(True)
        self._graph, self._time, self._worker = graph, live.frame_time, Worker(self)
        self._worker.start()
        self._notices: dict[str, None] = {}
        root, project = graph.project.root, graph.project
        self._canvas = live.frame.canvas if live.frame else (1024, 1024)
        self._count = max(round(min(root.canvas["duration"] * root.canvas["fps"], _MOST_FRAMES)), 1)

        self.output = ComboBox(root.ids_of(OUTPUT))
        self.output.setCurrentText(root.default_output or "")
        self.canvas, self.scale = VectorField("wh", 1, whole=True), NumberField(0.25, 4)
        self.format, self.bits = ComboBox(sorted(_SUFFIXES)), ComboBox()
        self.frames = ComboBox(
            [f"This one, at {self._time:.2f} s", f"All {self._count:,}, as numbered files"]
        )
        folder = Path.cwd() if project.untitled else project.path.parent
        self.path = QLineEdit(str(folder / f"{project.path.stem}.png"))
        self.progress, self.status = QProgressBar(), parts.label(role="dim", wrap=True)
        self.start = parts.button("Render", self._start, primary=True)
        self.stop = parts.button("Close", self.reject)
        self.start.setDefault(True)

        self._settings = QWidget()
        form = QFormLayout(self._settings, horizontalSpacing=14)
        form.setContentsMargins(0, 0, 0, 0)
        place = parts.box(
            parts.row(self.path, parts.tool("folder-open-outline", "Choose a file", self._browse))
        )
        names = "Output", "Canvas", "Scale", "Frames", "Format", "Depth", "File"
        widgets = self.output, self.canvas, self.scale, self.frames, self.format, self.bits, place
        for name, widget in zip(names, widgets, strict=True):
            form.addRow(name, widget)
        buttons = parts.row(None, self.stop, self.start, spacing=6)
        self.setLayout(
            parts.column(self._settings, self.progress, self.status, None, buttons, margin=14, spacing=10)
        )
        self.resize(500, 380)

        for field, value in ((self.canvas, list(self._canvas)), (self.scale, 1)):
            field.show_value(value)
            field.edited.connect(partial(self._set, field))
        self.format.textActivated.connect(self._take_format)
        self.path.textChanged.connect(self._follow_path)
        self._follow_path()
        self._show_running(False)
        self._describe()

    def _set(self, field: Field, value: object, _: object) -> None:
        field.show_value(value)
        self._describe()

    def _size(self) -> tuple[int, int]:
        width, height = (max(round(number.value or 1), 1) for number in self.canvas.numbers)
        return width, height

    def _describe(self) -> None:
        margin = 2 * self._graph.project.root.canvas["padding"]
        sides = (max(round((side + margin) * (self.scale.value or 0)), 1) for side in self._size())
        self._say("{:,}×{:,} pixels".format(*sides))

    def _say(self, text: str, error: bool = False) -> None:
        self.status.setText(text)
        self.status.setStyleSheet(f"color: {theme.ERROR}" if error else "")

    def _target(self) -> Path:
        return Path(os.path.expanduser(self.path.text().strip() or "picture")).absolute()  # noqa: PTH111  It never raises.

    def _take_format(self, name: str) -> None:
        path = self._target()
        self.path.setText(str(path.parent / f"{path.stem}{_SUFFIXES[name]}"))

    def _follow_path(self) -> None:
        if format := FORMATS.get(self._target().suffix.lower()):
            chosen, depths = self.bits.currentText(), [f"{depth} bits" for depth in format.depths]
            self.format.setCurrentText(format.name)
            self.bits.clear()
            self.bits.addItems(["As deep as the pictures read"] * (len(depths) > 1) + (depths or ["Float"]))
            self.bits.setCurrentText(chosen)

    def _browse(self) -> None:
        kind = f"{self.format.currentText()} (*{_SUFFIXES[self.format.currentText()]})"
        if path := choosing.file_to_save(self, "Render to", self._target(), kind, confirm=False):
            self.path.setText(str(path))

    def _show_running(self, running: bool) -> None:
        self.progress.setVisible(running)
        self._settings.setEnabled(not running)
        self.start.setEnabled(not running and self.output.count() > 0)
        self.stop.setText("Cancel" if running else "Close")

    def _start(self) -> None:
        path, fps = self._target(), self._graph.project.root.canvas["fps"]
        frames = [(self._time, path)]
        if self.frames.currentIndex():
            frames = [
                (n / fps, path.with_name(f"{path.stem}_{n:04d}{path.suffix}")) for n in range(self._count)
            ]
        try:
            depths = picture_format(path).depths
            require_writable(frames[0][1])
            if not (self.scale.value or 0) > 0:
                raise FxloomError("the scale must be above 0")
        except FxloomError as error:
            self._say(str(error), error=True)
            return
        taken = next((each for _, each in frames if each.exists()), None)
        if taken and parts.ask(self, f"{taken.name} already exists.", "", ("Replace", "Cancel")) == "Cancel":
            return
        depths = tuple(d for d in depths if self.bits.currentText() == f"{d} bits") or depths
        size = None if self._size() == self._canvas else self._size()
        order = jobs.Order(
            self._graph.snapshot(), self.output.currentText(), size, self.scale.value or 1, depths
        )
        self._notices.clear()
        self.progress.setRange(0, len(frames) if len(frames) > 1 else 0)
        self._show_running(True)
        self._next(order, frames, 0, [])

    def _next(
        self, order: jobs.Order, frames: list[tuple[float, Path]], done: int, reply: list[Problem] | Problem
    ) -> None:
        self.progress.setValue(done)
        if isinstance(reply, Problem):
            self._show_running(False)
            self._say(str(reply), error=True)
            return
        self._notices.update(dict.fromkeys(notice.message for notice in reply))
        if done < len(frames):
            self._say(f"Rendering {frames[done][1].name}")
            self._worker.call(
                partial(jobs.render, order, *frames[done]), partial(self._next, order, frames, done + 1)
            )
        else:
            self._show_running(False)
            wrote = f"Wrote {frames[0][1]}" + f" and {done - 1:,} more" * (done > 1)
            self._say("\n".join([wrote, *list(self._notices)[:3]]))

    def done(self, result: int) -> None:
        """While rendering, Escape and the button only cancel."""
        if self._worker.busy:
            self._worker.stop()
            self._show_running(False)
            self._say(f"Cancelled. {max(self.progress.value(), 0):,} frames were written, each whole.")
        else:
            self._worker.close()
            super().done(result)
