"""The viewport panel, with its toolbar above and its pixel readout below."""

from functools import partial
from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QActionGroup, QColor
from PySide6.QtWidgets import QWidget

from fxloom._base.errors import Problem
from fxloom._document.edits.nodes import main_source
from fxloom._document.edits.slots import WireSource
from fxloom._registry.node_types import find_role
from fxloom._registry.structural_names import OUTPUT
from fxloom_editor.model.analysis import document_at
from fxloom_editor.model.new_graph import is_blank
from fxloom_editor.preview import jobs
from fxloom_editor.preview.jobs import OutputRef
from fxloom_editor.ui import file_dialogs, theme, values, widgets
from fxloom_editor.ui.inspector.numbers import NumberField
from fxloom_editor.ui.open_graph import OpenGraph
from fxloom_editor.ui.preview.background import BackgroundJobs
from fxloom_editor.ui.preview.live import LivePreview
from fxloom_editor.ui.viewport.composition import CHANNELS
from fxloom_editor.ui.viewport.input_forwarder import InputForwarder
from fxloom_editor.ui.viewport.picture import PictureView
from fxloom_editor.ui.viewport.tools import ToolDispatcher

_Shape = Literal["plane", "sphere", "cube"]
_SHAPES: dict[_Shape | None, str] = {
    None: "square-outline",
    "plane": "rhombus-outline",
    "sphere": "sphere",
    "cube": "cube-outline",
}
_MODEL_ICON = "file-outline"
_REPEATS = (2, 3, 4, 8)
_MAX_EXPOSURE = 16


def before(graph: OpenGraph) -> OutputRef | None:
    """Returns the "before" picture: the previewed node's input, or for an output, the graph's source."""
    root, library, target = graph.project.root, graph.library, graph.shown
    if (
        target
        and (document := document_at(root, target.group_path, library)).nodes[target.source.node].type
        != OUTPUT
    ):
        source = main_source(document, target.source.node, library)
        return OutputRef(target.group_path, source) if source else None
    reader, _ = find_role("picture_reader")
    pictures = [
        id for id, node in root.nodes.items() if node.type == reader or node.inputs.get("kind") == "image"
    ]
    return OutputRef((), WireSource(min(pictures, key=lambda id: (id != "source", id)))) if pictures else None


def _pixel_text(pixel: tuple[int, int], color: QColor) -> str:
    return "{}, {}   {}".format(*pixel, values.from_qt(color))


class Viewport(QWidget):
    passes_wanted = Signal()
    maximize_wanted = Signal()

    def __init__(self, graph: OpenGraph, live: LivePreview, background: BackgroundJobs) -> None:
        super().__init__()
        self.graph, self.live, self._background = graph, live, background
        self.picture = PictureView(graph, live)
        self.controls = InputForwarder(self.picture)
        self.picture.installEventFilter(ToolDispatcher(self.picture, self))  # The last filter runs first.
        self.shown = widgets.with_menu(widgets.link("eye-outline", "", help="What is shown"))
        self.channels = widgets.with_menu(widgets.link("", "", help="Channels (C)"))
        self.shown.menu().aboutToShow.connect(self._list_outputs)
        for name in CHANNELS:
            self.channels.menu().addAction(name, partial(self.show_channels, name))
        self.tiles = widgets.tool("view-grid-outline", "Tiled (T)", self._apply_view_options, checkable=True)
        self.wipe = widgets.tool("compare", "Before and after (W)", self._apply_view_options, checkable=True)
        self.actual = widgets.link("", "1:1", partial(self.picture.zoom_to, 1), "Actual size (1)")
        self.fit = widgets.tool(
            "fit-to-screen-outline", "Fit, and reset the view (F)", self.picture.reset_view
        )
        self.shape = widgets.with_menu(widgets.tool("square-outline", "Show fields flat or on a shape"))
        for shape, icon in _SHAPES.items():
            self.shape.menu().addAction(
                theme.icon(icon), (shape or "flat").title(), partial(self.show_on, shape)
            )
        self.shape.menu().addAction(theme.icon(_MODEL_ICON), "Model…", self._choose_model)
        self.shape.menu().addSeparator()
        self._repeats, repeat_choices = _REPEATS[0], QActionGroup(self)
        repeat_choices.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        self._repeat_actions = {
            count: repeat_choices.addAction(f"Tiled {count}×{count}") for count in _REPEATS
        }
        for count, action in self._repeat_actions.items():
            action.setCheckable(True)
            action.triggered.connect(partial(self._choose_repeats, count))
            self.shape.menu().addAction(action)
        self.keep = widgets.tool(
            "camera-plus-outline", "Keep the view in the camera", self.picture.orbit_controls.keep
        )
        self.passes = widgets.tool("code-braces", "Passes and GLSL", self.passes_wanted.emit)
        tools = (
            self.keep,
            self.shape,
            self.channels,
            self.tiles,
            self.wipe,
            self.fit,
            self.actual,
            self.passes,
        )
        self.title_bar = widgets.box(widgets.row(self.shown, None, *tools, margin=2, spacing=2), "bar")

        self.readout = widgets.ElidedLabel(role="dim")
        self.readout.setFont(theme.font(11))
        self._featured: str | None = None
        self._pixel: tuple[int, int] | None = None
        self._probe_timer = QTimer(self, singleShot=True, interval=150)
        self._probe_timer.timeout.connect(self._probe)
        self._toolbar_slot = widgets.column()
        self.exposure = NumberField(-6, 6, prefix="EV")
        self.exposure.setFixedWidth(66)
        self.exposure.setToolTip("The viewport's exposure, in stops (- and =; 0 resets)")
        self.exposure.edited.connect(lambda stops, _: self.set_exposure(stops))
        self.maximize = widgets.tool(
            "arrow-expand", "Maximise the viewport (Ctrl+Space)", self.maximize_wanted.emit
        )
        footer = widgets.box(
            bar := widgets.row(self.readout, self.exposure, self.maximize, margin=1, spacing=2), "bar"
        )
        bar.setContentsMargins(6, 1, 2, 1)
        bar.setStretch(0, 1)
        self.setLayout(layout := widgets.column(self._toolbar_slot, self.picture, footer, spacing=0))
        layout.setStretch(1, 1)

        self._readout_timer = QTimer(self, singleShot=True, interval=250)
        self._readout_timer.timeout.connect(self._show_readout_text)
        self.picture.hovered.connect(self._hover)
        self.picture.tool_changed.connect(self._show_toolbar)
        self.picture.zoomed.connect(self._update_readout)
        self.picture.picking_changed.connect(self._apply_view_options)
        live.drawn.connect(self._follow_frame)
        for signal in (live.format_changed, live.view_changed, self.controls.focus_changed):
            signal.connect(self._update_readout)
        live.view_changed.connect(self._show_view_settings)
        for signal in (graph.changed, graph.previewed, graph.selected):
            signal.connect(self._apply_view_options)
        self.show_channels("RGBA")
        self._show_view_settings()

    def show_channels(self, name: str) -> None:
        self.picture.channels = name
        self.channels.setText(name)
        self.picture.update()

    def next_channel(self) -> None:
        self.show_channels(CHANNELS[(CHANNELS.index(self.picture.channels) + 1) % len(CHANNELS)])

    def show_on(self, shape: _Shape | Path | None) -> None:
        self.live.set_view_settings(self.live.view_settings._replace(shape=shape))
        self._apply_view_options()
        if shape and (frame := self.live.frame) and frame.render and not frame.subject_type:
            self.graph.status_message.emit(
                "This is a scene already. Ctrl+Shift+click a node to see its field on the shape."
            )

    def set_exposure(self, stops: float) -> None:
        exposure = min(max(stops, -_MAX_EXPOSURE), _MAX_EXPOSURE)
        self.live.set_view_settings(self.live.view_settings._replace(exposure=exposure))

    def change_exposure(self, stops: float) -> None:
        self.set_exposure(round(self.live.view_settings.exposure + stops, 6))

    def show_maximized(self, maximized: bool) -> None:
        self.maximize.setIcon(
            theme.icon("arrow-collapse", theme.ACCENT) if maximized else theme.icon("arrow-expand")
        )
        if maximized:
            self.picture.setFocus()

    def _choose_repeats(self, count: int, *_: object) -> None:
        """Tiles the field on the shape. Choosing the present count again stops that."""
        self.tiles.setChecked(count != self.live.view_settings.repeats)
        self._repeats = count
        self._apply_view_options()

    def _show_toolbar(self) -> None:
        toolbar = self.picture.tool.toolbar if self.picture.tool else None
        if (item := self._toolbar_slot.takeAt(0)) and (previous := item.widget()) and previous is not toolbar:
            previous.hide()
        if toolbar:
            self._toolbar_slot.addWidget(toolbar)
            toolbar.show()

    def _choose_model(self) -> None:
        shape = self.live.view_settings.shape
        start = shape if isinstance(shape, Path) else self.graph.document.folder
        models = file_dialogs.filter_for_wire("mesh3d")
        if path := file_dialogs.file_to_open(self, "Show fields on a model", start, models):
            self.show_on(path)

    def _show_view_settings(self) -> None:
        shape, repeats = self.live.view_settings.shape, self.live.view_settings.repeats
        self.exposure.show_value(self.live.view_settings.exposure)
        for count, action in self._repeat_actions.items():
            action.setEnabled(shape is not None)
            action.setChecked(count == repeats)
        icon = _MODEL_ICON if isinstance(shape, Path) else _SHAPES[shape]
        self.shape.setIcon(theme.icon(icon, theme.ACCENT) if shape else theme.icon(icon))

    def _list_outputs(self) -> None:
        menu, root = self.shown.menu(), self.graph.project.root
        menu.clear()
        for id in root.ids_of(OUTPUT):
            target = None if id == self._default_output() else OutputRef((), WireSource(id))
            menu.addAction(widgets.caption(id), partial(self.graph.show, target))
        menu.addSeparator()
        menu.addAction("Ctrl+Shift+click shows any node").setEnabled(False)

    def _apply_view_options(self) -> None:
        picture, target = self.picture, self.graph.shown
        settings, tiled = self.live.view_settings, self.tiles.isChecked()
        picture.tiled = tiled and not settings.shape  # On a shape, the field is tiled instead.
        if (repeats := self._repeats if tiled and settings.shape else 1) != settings.repeats:
            self.live.set_view_settings(settings._replace(repeats=repeats))
        picture.wipe = (picture.wipe or 0.5) if self.wipe.isChecked() else None
        wanted = self.wipe.isChecked() or (picture.picking and picture.picks_before)
        self.live.compare_with(before(self.graph) if wanted else None)
        self.live.schedule_redraw()
        self.shown.setIcon(theme.icon("eye", theme.ACCENT) if target else theme.icon("eye-outline"))
        self._update_readout()

    def _default_output(self) -> str | None:
        """The output that is shown while no node is previewed."""
        root, frame = self.graph.project.root, self.live.frame
        if frame and frame.output:
            self._featured = frame.output
        return self._featured if self._featured in root.ids_of(OUTPUT) else root.default_output

    def _show_name(self) -> None:
        target = self.graph.shown
        name = self._default_output() or "no output"
        if target:
            name = target.source.node + f".{target.source.port}" * (target.source.port != "out")
        self.shown.setText(
            widgets.caption(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 110))
        )

    def _message(self) -> str:
        problem, graph = self.live.problem, self.graph
        if self.picture.picking:
            return "Click to pick a colour. Escape cancels."
        if not graph.shown and is_blank(graph.project.root):
            return "The picture appears here."
        if problem:
            return f"{problem.place.node}: {problem.message}" if problem.place.node else problem.message
        if self.picture.tool and self.live.frame and self.live.frame.is_preview_scene:
            return "To paint or draw, choose Flat in the bar above."
        if self.wipe.isChecked() and not before(graph):
            return "There is no picture before this one to compare it with."
        if self._pixel and self.controls.needs_focus:
            return "Click here to send key presses to the graph."
        return "" if self.live.frame else "Drawing…"

    def _hover(self, pixel: tuple[int, int] | None) -> None:
        if pixel != self._pixel:
            self._pixel = pixel
            self._update_readout()

    def _follow_frame(self) -> None:
        """Updates the readout. If only the frame's cost can have changed, it does so a few times a second."""
        if self._pixel or self.live.problem or not self.live.frame:
            self._update_readout()
        elif not self._readout_timer.isActive():
            self._readout_timer.start()

    def _update_readout(self) -> None:
        self.picture.message = self._message()
        self._show_name()
        self.picture.update()
        self.keep.setVisible(self.picture.orbit_controls.can_keep)
        self._show_readout_text()

    def _show_readout_text(self) -> None:
        self._readout_timer.stop()
        frame, picture, text = self.live.frame, self.picture, ""
        if frame and self._pixel:
            color = picture.color_at(self._pixel, bool(picture.picking) and picture.picks_before)
            text = _pixel_text(self._pixel, color)
            self._probe_timer.start()
        elif frame:
            fraction = frame.drawn_size[0] / frame.size[0]
            text = "{}×{}   {}   {:.0%}   {:.0f} ms".format(
                *frame.size, frame.subject_type or frame.type, picture.zoom, 1000 * self.live.cost
            )
            text += f"   drawn at {fraction:.0%}" * (fraction < 1)
        self.readout.setText(text)

    def _probe(self) -> None:
        """Puts the pixel's own colour in the readout, since a shrunk frame holds only averages."""
        picture, pixel, text = self.picture, self._pixel, self.readout.text()

        def show(color: QColor) -> None:
            if pixel and self.readout.text() == text:
                self.readout.setText(_pixel_text(pixel, color))
                self._probe_values()

        if pixel and self.live.frame:
            picture.read_color(pixel, bool(picture.picking) and picture.picks_before, show)

    def _probe_values(self) -> None:
        """Adds the pixel's exact values to the readout, since the 8-bit frame does not hold them."""
        graph, frame, pixel, text = self.graph, self.live.frame, self._pixel, self.readout.text()

        def show(found: list[float] | Problem) -> None:
            if self.readout.text() == text and not isinstance(found, Problem):
                numbers = "  ".join(f"{value:.4g}" for value in found)
                self.readout.setText(f"{text}   {numbers}")

        if self.live.heavy or (frame and frame.render and self.live.moving):
            return  # It would compile and draw the scene a second time.
        if pixel and not self.picture.picking:
            job = partial(jobs.probe, graph.snapshot(), graph.shown, self.live.preview_time(), *pixel)
            if frame and frame.has_state:
                self.live.run_if_idle(job, show)
            else:
                self._background.submit("probe", job, show)
