"""The render dialog. It has the options of `fxloom render`, and runs the same job in a process of its own."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFormLayout, QLayout, QLineEdit, QProgressBar, QWidget

from fxloom._base.errors import FxloomError, Problem
from fxloom._document.edits.palettes import palettes_of
from fxloom._document.model import stated_padding
from fxloom._media.sheet import Box, GridSheet
from fxloom._media.write import FORMATS
from fxloom._media.write_animation import ANIMATION_FORMATS
from fxloom._registry.structural_names import OUTPUT, PARAMETER
from fxloom._render.auto_size import DEFAULT_SIZE
from fxloom._render.job import Progress
from fxloom._render.motion_blur import DEFAULT_SAMPLES
from fxloom._render.options import RenderOptions
from fxloom._render.sheet_rows import every_value, sheet_rows
from fxloom._render.variations import OUTPUT_FIELD, PALETTE_FIELD, picture_outputs
from fxloom_editor.preview import rendering
from fxloom_editor.ui import file_dialogs, permission, widgets
from fxloom_editor.ui.inspector.field import AutoField, BoolField, ComboBox, InputField
from fxloom_editor.ui.inspector.numbers import NumberField, VectorField
from fxloom_editor.ui.open_graph import OpenGraph
from fxloom_editor.ui.preview.live import LivePreview
from fxloom_editor.ui.preview.worker import Worker
from fxloom_editor.ui.sheet_preview import SheetPreview
from fxloom_editor.ui.variation_box import FRAME_NUMBER, VariationBox

PICTURE, ANIMATION, SHEET, NUMBERED = KINDS = (
    "One picture",
    "An animation",
    "A sprite sheet",
    "Numbered pictures",
)
_ALPHAS = ("Straight, with colour bled outward", "Straight, unchanged", "Premultiplied")
GRID, TRIMMED, PACKED = _LAYOUTS = ("A grid", "A grid, trimmed", "Trimmed and packed")


class RenderDialog(widgets.Dialog):
    def __init__(self, parent: QWidget, graph: OpenGraph, live: LivePreview) -> None:
        super().__init__(parent, "Render")
        self.setModal(True)
        self._graph, self._take, self._worker = graph, live.playhead.take, Worker(parent)
        self._worker.start()
        self._cancelled = False
        root, project, timeline = graph.project.root, graph.project, graph.timeline
        self._live, self._measured = live, (0, 0)
        self._canvas = list(DEFAULT_SIZE if root.canvas["size"] == "auto" else root.canvas["size"])
        last = min(timeline.frame_count(), 10**9) - 1
        self._values: dict[str, Any] = {}
        self.fields: dict[str, InputField] = {}
        self.kind, palettes = ComboBox(KINDS), list(palettes_of(root))
        self.output = VariationBox(OUTPUT_FIELD, root.ids_of(OUTPUT), picture_outputs(root))
        self.palettes = VariationBox(PALETTE_FIELD, palettes, palettes, "The present colours")
        self.sheet = SheetPreview(parent, graph.snapshot())
        self.format, self.bits, self.alpha = ComboBox(), ComboBox(), ComboBox(_ALPHAS)
        self.input = ComboBox(["The take in the timeline", "None"])
        self.arrangement = ComboBox(_LAYOUTS)
        self.rows = ComboBox(["", *(id for id in root.ids_of(PARAMETER) if every_value(root, id))])
        self.rows.setLineEdit(QLineEdit(placeholderText="A parameter, or NAME=A,B,C; join several with +"))
        self.output.setCurrentText(root.default_output or "")
        folder = Path.cwd() if project.untitled else project.path.parent
        self.path = QLineEdit(str(folder / f"{project.path.stem}.png"))
        self._last_path = self._target()
        path_row = widgets.box(
            widgets.row(self.path, widgets.tool("folder-open-outline", "Choose a file", self._browse))
        )
        padding = AutoField(NumberField(0, 256, whole=True), lambda: max(self._canvas_padding()))
        moving = ANIMATION, SHEET, NUMBERED
        self._rows: list[tuple[str, QWidget, tuple[str, ...]]] = [
            ("Make", self.kind, KINDS),
            ("Output", self.output, KINDS),
            ("Palette", self.palettes, KINDS if palettes else ()),
            ("Canvas", self._field("size", VectorField("wh", 1, whole=True), self._canvas), KINDS),
            ("Padding, pixels", self._field("padding", padding, "auto"), KINDS),
            ("Scale", self._field("scale", NumberField(0.25, 4), 1), KINDS),
            ("Time, seconds", self._field("time", NumberField(0), graph.time), (PICTURE,)),
            (
                "Frames",
                self._field("frames", VectorField(("first", "last"), 0, whole=True), [0, last]),
                moving,
            ),
            ("Frames a second", self._field("fps", NumberField(1, 120), timeline.fps), moving),
            ("Preroll, seconds", self._field("preroll", NumberField(0, 10), 0), moving),
            (
                "Loop blend, frames",
                self._field("loop_blend", NumberField(0, last + 1, whole=True), 0),
                moving,
            ),
            ("Motion blur, frames", self._field("motion_blur", NumberField(0, 1), 0), KINDS),
            (
                "Blur samples",
                self._field("blur_samples", NumberField(2, 64, whole=True), DEFAULT_SAMPLES),
                KINDS,
            ),
            ("Layout", self.arrangement, (SHEET,)),
            ("A row for each", self.rows, (SHEET,) if root.ids_of(PARAMETER) else ()),
            ("Columns", self._field("sheet", NumberField(1, 32, whole=True), 8), (SHEET,)),
            ("Gutter, pixels", self._field("gutter", NumberField(0, 16, whole=True), 0), (SHEET,)),
            ("Alpha", self.alpha, (SHEET,)),
            ("Motion vectors", self._field("motion_vectors", BoolField(), False), (SHEET,)),
            ("Input", self.input, KINDS if self._take else ()),
            ("Format", self.format, KINDS),
            ("Depth", self.bits, KINDS),
            ("File", path_row, KINDS),
        ]
        self._settings = QWidget()
        self._form = QFormLayout(self._settings, horizontalSpacing=14)
        self._form.setContentsMargins(0, 0, 0, 0)
        for name, widget, _ in self._rows:
            self._form.addRow(name, widget)
        self._settings.setFixedWidth(480)
        self.progress, self.status = QProgressBar(), widgets.Status()
        self.status.setFixedWidth(480)
        self.start, self.stop = (
            widgets.button("Render", self._start, primary=True),
            widgets.button("Close", self.reject),
        )
        self.start.setDefault(True)
        buttons = widgets.row(None, self.stop, self.start, spacing=6)
        settings = widgets.column(self._settings, self.progress, self.status, buttons, spacing=10)
        self.setLayout(layout := widgets.row(settings, self.sheet, margin=14, spacing=14))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)

        self.kind.currentTextChanged.connect(self._apply_kind)
        self.format.textActivated.connect(self._apply_format)
        self.path.textChanged.connect(self._follow_path)
        for box in (self.output, self.palettes):
            box.currentIndexChanged.connect(partial(self._apply_variation, box))
        for combo in (self.input, self.arrangement, self.rows):
            combo.currentTextChanged.connect(self._describe)
        live.drawn.connect(self._follow_viewport)
        self._follow_viewport()
        self._show_running(False)
        self._apply_kind()

    def _follow_viewport(self) -> None:
        """An automatic size and padding are known once the viewport has a frame, which may come later."""
        frame = self._live.frame
        if frame and (list(frame.canvas), frame.padding) != (self._canvas, self._measured):
            is_untouched = self._values["size"] == self._canvas
            self._canvas, self._measured = list(frame.canvas), frame.padding
            self._set("size", self._canvas if is_untouched else self._values["size"])
            self._set("padding", self._values["padding"])

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The sheet's preview widens the dialog, which then grows to both sides."""
        if event.oldSize().isValid():
            self.move(self.x() - (event.size().width() - event.oldSize().width()) // 2, self.y())

    def _field(self, key: str, field: InputField, value: Any) -> InputField:
        self._values[key], self.fields[key] = value, field
        field.show_value(value)
        field.edited.connect(partial(self._set, key))
        return field

    def _set(self, key: str, value: Any, _: object = None) -> None:
        if key == "fps" and value > 0:  # Keeps the same time range at the new frame rate.
            (first, last), ratio = self._values["frames"], value / self._values["fps"]
            self._set("frames", [round(first * ratio), max(round((last + 1) * ratio) - 1, 0)])
        if key != "fps" or value > 0:
            self._values[key] = value
        self.fields[key].show_value(self._values[key])
        self._describe()

    def _formats(self) -> dict[str, Any]:
        return dict(ANIMATION_FORMATS if self.kind.currentText() == ANIMATION else FORMATS)

    def _target(self) -> Path:
        return widgets.typed_path(self.path.text().strip() or "picture")

    def _apply_kind(self) -> None:
        kind, formats, path = self.kind.currentText(), self._formats(), self._target()
        self.sheet.setVisible(kind == SHEET)
        if kind != SHEET:
            self.sheet.pause()
        self.format.clear()
        self.format.addItems(list(dict.fromkeys(format.name for format in formats.values())))
        suffix = path.suffix if path.suffix.lower() in formats else next(iter(formats))
        stem = path.stem.removesuffix(FRAME_NUMBER) + FRAME_NUMBER * (kind == NUMBERED)
        self.path.setText(str(path.parent / f"{stem}{suffix}"))
        self._follow_path()

    def _apply_format(self, name: str) -> None:
        suffix = next(suffix for suffix, format in self._formats().items() if format.name == name)
        self.path.setText(str(self._target().parent / f"{self._target().stem}{suffix}"))

    def _apply_variation(self, box: VariationBox, _: int) -> None:
        if (path := box.marked(self._target())) != self._target():
            self.path.setText(str(path))
        self._describe()

    def _follow_path(self) -> None:
        before, self._last_path = self._last_path, self._target()
        for box in (self.output, self.palettes):
            box.follow(self._last_path, before)
        suffix = self._target().suffix.lower()
        if format := self._formats().get(suffix):
            chosen, depths = self.bits.currentText(), [f"{depth} bits" for depth in format.depths]
            self.format.setCurrentText(format.name)
            self.bits.clear()
            self.bits.addItems(["Same as the input pictures"] * (len(depths) > 1) + (depths or ["Float"]))
            self.bits.setCurrentText(chosen)
        elif suffix in FORMATS | ANIMATION_FORMATS:
            self.kind.setCurrentText(PICTURE if suffix in FORMATS else ANIMATION)
        self._describe()

    def _browse(self) -> None:
        kind = f"{self.format.currentText()} (*{self._target().suffix})"
        if path := file_dialogs.file_to_save(self, "Render to", self._target(), kind, confirm=False):
            self.path.setText(str(path))

    def options(self) -> RenderOptions:
        values, kind, bits = self._values, self.kind.currentText(), self.bits.currentText().partition(" ")[0]
        size = None if values["size"] == self._canvas else (values["size"][0], values["size"][1])
        depth = int(bits) if bits.isdigit() else None
        options = RenderOptions(
            self._target(), self.output.name, size, values["scale"], depth, palette=self.palettes.name
        )
        options = replace(options, motion_blur=values["motion_blur"], blur_samples=values["blur_samples"])
        if values["padding"] != "auto":
            options = replace(options, padding=values["padding"])
        if not self.input.currentIndex():
            options = replace(options, take=self._take)
        if kind == PICTURE:
            return replace(options, time=values["time"])
        options = replace(
            options,
            frames=tuple(values["frames"]),
            **{k: values[k] for k in ("fps", "preroll", "loop_blend")},
        )
        if kind == SHEET:
            alpha, layout = self.alpha.currentIndex(), self.arrangement.currentText()
            rows = tuple(filter(None, map(str.strip, self.rows.currentText().split("+"))))
            options = replace(
                options,
                sheet=None if rows or layout == PACKED else values["sheet"],
                rows=rows,
                trim=layout == TRIMMED,
                pack=layout == PACKED,
                motion_vectors=values["motion_vectors"],
                gutter=values["gutter"],
                bleed=alpha != 1,
                premultiply=alpha == 2,
            )
        # Only a whole sequence removes the extra frames of a longer old one, and rows may differ in length.
        count = self._graph.timeline._replace(fps=values["fps"]).frame_count()
        is_whole = (kind == NUMBERED or options.rows) and options.frames == (0, count - 1)
        return replace(options, frames=None) if is_whole else options

    def _canvas_padding(self) -> tuple[int, int]:
        """Returns the graph's own padding. An automatic padding becomes 0 if another size is chosen."""
        is_resized = self._values["size"] != self._canvas
        return stated_padding(self._graph.project.root.canvas) or ((0, 0) if is_resized else self._measured)

    def _show_rows(self) -> None:
        unused: dict[QWidget, bool] = {
            self.fields["blur_samples"]: not self._values["motion_blur"],
            self.fields["sheet"]: self.options().sheet is None,
        }
        for _, widget, kinds in self._rows:
            self._form.setRowVisible(widget, self.kind.currentText() in kinds and not unused.get(widget))

    def _describe(self) -> None:
        self._show_rows()
        (first, last), size = self._values["frames"], self._values["size"]
        padding = self._canvas_padding() if (own := self._values["padding"]) == "auto" else (own, own)
        padded = (side + 2 * margin for side, margin in zip(size, padding, strict=True))
        width, height = (max(round(min(side * self._values["scale"], 1e12)), 1) for side in padded)
        kind, count = self.kind.currentText(), max(last - first + 1, 0)
        text = f"{width:,}×{height:,} pixels"
        text = text if kind == PICTURE else f"{count:,} frames of {text}"
        if kind == SHEET and self.output.count():
            try:
                text = self._describe_sheet(text, (width, height), max(count, 1))
            except FxloomError as error:
                self.status.show_text(error._problem.message, error=True)
                return
        if (renders := len(self.output.chosen) * len(self.palettes.chosen)) > 1:
            text = f"{renders} pictures of {text}" if kind == PICTURE else f"{renders} times {text}"
        self.status.show_text(text if self.output.count() else "The graph has no output yet.")

    def _describe_sheet(self, frames: str, size: tuple[int, int], count: int) -> str:
        """Previews the sheet, and adds its size to the description of its frames."""
        options = replace(self.options(), output=self.output.chosen[0], palette=self.palettes.chosen[0])
        rows, gutter = len(sheet_rows(self._graph.project.root, options.rows)), max(options.gutter, 0)
        if options.pack:  # A square grid stands in for it.
            sheet = GridSheet(Box(0, 0, *size), (count * rows,), math.isqrt(count * rows), gutter)
        else:
            columns = count if options.sheet is None else max(options.sheet, 1)
            sheet = GridSheet(Box(0, 0, *size), (count,) * rows, columns, gutter)
        self.sheet.show_sheet(replace(options, path=Path(), depth=None), sheet)
        where = "a packed sheet" if options.pack else "a sheet of {:,}×{:,}".format(*sheet.size)
        return f"{rows} rows of " * (rows > 1) + f"{frames}, in {where}" + " before trimming" * options.trim

    def _show_running(self, running: bool) -> None:
        self.progress.setVisible(running)
        self._settings.setEnabled(not running)
        self.start.setEnabled(not running and self.output.count() > 0)
        self.stop.setText("Cancel" if running else "Close")

    def _start(self) -> None:
        options, self._cancelled = self.options(), False
        self.sheet.pause()
        self.progress.setRange(0, 0)
        self._show_running(True)
        check = partial(rendering.obstacles, self._graph.snapshot(), options)
        self._worker.call(check, partial(self._begin, options))

    def _begin(self, options: RenderOptions, reply: rendering.Obstacles | Problem) -> None:
        if isinstance(reply, Problem) or self._cancelled:
            self._next(reply if isinstance(reply, Problem) else None)
            return
        self.progress.hide()
        objections, existing = reply
        if not (permission.may_force(self, objections) if objections else self._may_replace(existing)):
            self._show_running(False)
            return
        self.progress.show()
        self.status.show_text("Rendering…")
        options = replace(options, force=bool(objections))
        self._worker.call(partial(rendering.begin, self._graph.snapshot(), options), self._next)

    def _may_replace(self, file: Path | None) -> bool:
        return (
            not file
            or widgets.ask(self, f"{file.name} already exists.", "", ("Replace", "Cancel")) != "Cancel"
        )

    def _next(self, reply: Progress | Problem | None) -> None:
        if isinstance(reply, Progress) and not reply.result:
            self.progress.setRange(0, reply.total if reply.total > 1 else 0)
            self.progress.setValue(reply.done)
            self._worker.call(rendering.cancel if self._cancelled else rendering.resume, self._next)
            return
        self._show_running(False)
        if isinstance(reply, Progress) and (result := reply.result):
            wrote = f"Wrote {result.files[0]}" + f" and {len(result.files) - 1:,} more" * (
                len(result.files) > 1
            )
            self.status.show_text("\n".join([wrote, *(notice.message for notice in result.notices[:3])]))
        else:
            is_several = self.output.takes_all or self.palettes.takes_all
            kept = "The finished ones were written." if is_several else "No existing file was changed."
            self.status.show_text(str(reply or f"Cancelled. {kept}"), error=bool(reply))

    def done(self, result: int) -> None:
        """Closes the dialog. During a render, the first call only cancels it, and a second closes at once."""
        if self._worker.busy and not self._cancelled:
            self._cancelled = True
            self.status.show_text("Cancelling…")
        else:
            self._worker.stop()
            self.sheet.pause()
            super().done(result)
