"""The inspector's pages: for a node, for a frame, and for the canvas when nothing is selected."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from fxloom._base.errors import FxloomError
from fxloom._document.edits.layout import frames_of, with_frames
from fxloom._document.edits.slots import Slot, displayed_type, port_at, value_at
from fxloom._document.model import Node, check_canvas
from fxloom._registry.ports import DEFAULTS, Port
from fxloom._registry.structural_names import GROUP_TYPES, PARAMETER
from fxloom._render.auto_size import DEFAULT_SIZE
from fxloom_editor.model.catalog import words
from fxloom_editor.ui import commands, theme, widgets
from fxloom_editor.ui.inspector.code import LinesField
from fxloom_editor.ui.inspector.colors import ColorField
from fxloom_editor.ui.inspector.field import AutoField, BoolField, InputField, TextField
from fxloom_editor.ui.inspector.form import Form, RowSpec, StartEyedropper, row_spec
from fxloom_editor.ui.inspector.numbers import NumberField, VectorField
from fxloom_editor.ui.open_graph import OpenGraph
from fxloom_editor.ui.preview.live import LivePreview


class Page(QWidget):
    def refresh(self) -> None:
        """Shows the current values."""


class MessagePage(Page):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.setLayout(widgets.column(widgets.label(text, "dim", wrap=True), None, margin=10))


def node_rows(graph: OpenGraph, id: str) -> list[RowSpec | Slot]:
    """Returns a row for each input and each list item.

    A `Slot` stands for the button that adds to its list.
    """
    document, library, found = graph.document, graph.library, list[RowSpec | Slot]()
    node, ports = document.nodes[id], displayed_type(document, id, library).ports()
    inner = {}
    if node.type in GROUP_TYPES:
        with suppress(FxloomError):
            inner = dict(library.group(document, id).nodes)
    for name, port in ports.items():
        slot, help = Slot(id, name), str(inner[name].inputs.get("help") or "") if name in inner else ""
        if node.type == PARAMETER and not _applies(name, node, ports["value"]):
            continue
        if port.many:
            count = len(value_at(document, slot, library))
            found += [row_spec(graph, Slot(id, name, at), f"{words(name)} {at}") for at in range(count)]
            found.append(slot)
        else:
            found.append(row_spec(graph, slot, words(name), help))
    return found


def _applies(setting: str, node: Node, value: Port) -> bool:
    if setting in ("min", "max"):
        return value.type in ("float", "int", "vec2", "vec3", "vec4") and not value.options
    return setting != "options" or node.inputs.get("kind") == "choice"


class NodePage(Page):
    def __init__(self, graph: OpenGraph, pick: StartEyedropper, id: str) -> None:
        super().__init__()
        self.graph, self.id = graph, id
        document = graph.document
        type = displayed_type(document, id, graph.library)
        self.name = TextField()
        self.name.line.setFont(theme.font(13, bold=True))
        self.name.edited.connect(self._rename)
        self.problems = widgets.label(role="error", wrap=True)
        self.form = Form(graph, pick)
        section = ""
        for spec in node_rows(graph, id):
            if isinstance(spec, RowSpec):
                if (own := type.ports()[spec.slot.port].section) != section:
                    self.form.add_heading((section := own) or "Other")
                self.form.add_slot(spec)
            elif port_at(document, spec, graph.library).type not in DEFAULTS:  # These types have no literal.
                self.form.add(f"{words(spec.port)} +", widgets.ElidedLabel("wire one on the canvas", "dim"))
            else:
                add = widgets.button(f"Add to {words(spec.port)}", partial(self._append, spec))
                self.form.add("", add)
        help = type.doc or "This node's type is not installed. The node is saved unchanged."
        if document.nodes[id].type in GROUP_TYPES:
            with suppress(FxloomError):
                help = graph.library.group(document, id).description or help
        text = "\n\n".join(" ".join(part.split()) for part in help.replace("`", "").split("\n\n"))
        title = widgets.row(self.name, widgets.label(words(type.name)[:24], "dim"), spacing=8)
        self.setLayout(
            widgets.column(
                title,
                self.problems,
                self.form,
                widgets.label(text, "dim", wrap=True),
                None,
                margin=8,
                spacing=8,
            )
        )

    def _rename(self, name: str, _: object) -> None:
        if self.isVisible():
            commands.rename(self.graph, self.id, name)
            self.name.show_value(self.id)

    def _append(self, slot: Slot) -> None:
        document, library = self.graph.document, self.graph.library
        items, type = value_at(document, slot, library), port_at(document, slot, library).type
        last = [each for each in items if not isinstance(each, dict)][-1:]
        self.graph.assign(slot, [*items, *(last or [DEFAULTS.get(type, 0)])])

    def refresh(self) -> None:
        self.name.show_value(self.id)
        self.form.show_values()
        here = (*self.graph.group_path, self.id)
        found = [problem for problem, group_path in self.graph.diagnostics if group_path[: len(here)] == here]
        messages = [f"{p.place.input}: {p.message}" if p.place.input else p.message for p in found[:3]]
        self.problems.setText("\n".join(messages))
        self.problems.setVisible(bool(found))
        self.problems.setStyleSheet(
            "" if any(p.severity == "error" for p in found) else f"color: {theme.NOTICE}"
        )
        for field in self.form.fields.values():
            if isinstance(field, LinesField):
                field.show_problems(messages)


class _SettingsPage(Page):
    """A page of fields that are not the inputs of a node."""

    def __init__(self, graph: OpenGraph, pick: StartEyedropper, title: str) -> None:
        super().__init__()
        self.graph, self.form, self.fields = graph, Form(graph, pick), dict[str, InputField]()
        self.setLayout(widgets.column(widgets.label(title, "heading"), self.form, None, margin=8, spacing=8))

    def add(self, key: str, field: InputField, help: str = "") -> None:
        self.fields[key] = field
        self.form.add(words(key), field, help=help)
        field.edited.connect(partial(self._edit, key))

    def _edit(self, key: str, value: Any, gesture: object) -> None:
        if self.isVisible():
            with self.graph.reporting_errors():
                self.assign(key, value, gesture)
            self.refresh()

    def assign(self, key: str, value: Any, gesture: object) -> None:
        raise NotImplementedError


class FramePage(_SettingsPage):
    def __init__(self, graph: OpenGraph, pick: StartEyedropper, index: int) -> None:
        super().__init__(graph, pick, "Frame or note")
        self._index = index
        self.add("title", TextField("none, for a note"))
        self.add("color", ColorField())
        self.add("text", LinesField())

    def assign(self, key: str, value: Any, gesture: object) -> None:
        frames = frames_of(self.graph.document)
        frames[self._index] = replace(frames[self._index], **{key: value[:7] if key == "color" else value})
        self.graph.edit(f"Set {key}", with_frames(self.graph.document, frames), gesture=gesture)

    def refresh(self) -> None:
        for frame in frames_of(self.graph.document)[self._index :][:1]:
            for key, field in self.fields.items():
                field.show_value(getattr(frame, key))


class CanvasPage(_SettingsPage):
    """Edits the top-level graph's canvas, even inside a group, since groups use their caller's canvas."""

    def __init__(self, graph: OpenGraph, pick: StartEyedropper, live: LivePreview) -> None:
        super().__init__(graph, pick, "Canvas")
        self._live = live
        size, padding = VectorField("wh", 1, None, whole=True), VectorField("xy", 0, None, whole=True)
        self.add("size", AutoField(size, self._size), "In pixels. Auto is the size of the source picture.")
        self.add(
            "padding",
            AutoField(padding, self._padding),
            "A transparent margin, in pixels. Auto keeps visible pixels from being cut off.",
        )
        self.add("pixel_art", BoolField(), "Nearest-neighbour sampling and hard edges.")
        self.add("tile", BoolField(), "Every noise, pattern and filter wraps around the canvas.")
        self.add(
            "fps",
            AutoField(NumberField(1, 120), lambda: graph.timeline.fps),
            "Frames per second. Auto is the rate of a moving source, or 30.",
        )
        self.add(
            "duration",
            AutoField(NumberField(0.1, 20), lambda: graph.timeline.duration),
            "In seconds. Auto lasts as long as the source and the effect.",
        )
        self.add(
            "step_rate",
            AutoField(NumberField(1, 240), lambda: graph.timeline.step_rate),
            "Simulation steps per second, for every delay.",
        )
        self.add("description", TextField("what the graph does"))
        live.format_changed.connect(self.refresh)

    def _size(self) -> list[int]:
        return list(self._live.frame.canvas if self._live.frame else DEFAULT_SIZE)

    def _padding(self) -> list[int]:
        return list(self._live.frame.padding if self._live.frame else (0, 0))

    def assign(self, key: str, value: Any, gesture: object) -> None:
        root = self.graph.project.root
        if key == "description":
            changed = replace(root, extra={**root.extra, key: value})
        else:
            changed = replace(root, canvas={**root.canvas, key: value})
            check_canvas(changed.canvas)
        self.graph.edit(f"Set {words(key)}", changed, gesture=gesture)

    def refresh(self) -> None:
        root = self.graph.project.root
        for key, field in self.fields.items():
            field.show_value({**root.canvas, "description": root.description}[key])
