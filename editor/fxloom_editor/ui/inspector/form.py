"""Rows of labelled fields, each bound to an input of the open document."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QLayout, QMenu, QToolButton, QWidget

from fxloom._base.json import brief
from fxloom._document.edits.slots import (
    Slot,
    WireSource,
    displayed_type,
    is_stray,
    is_wire,
    port_at,
    source_of,
    value_at,
    wires,
)
from fxloom._document.keyframes import can_be_keyed
from fxloom._registry.hints import CodeEditor, Eyedropper, MultilineText
from fxloom._registry.ports import DEFAULTS, OPEN_TYPES, PATH_TYPES, Port
from fxloom._registry.structural import SAMPLE
from fxloom._registry.structural_names import PARAMETER
from fxloom_editor.model import controls, dyes, keyframes
from fxloom_editor.model.wiring import takes_wires
from fxloom_editor.ui import commands, file_dialogs, theme, widgets
from fxloom_editor.ui.inspector.code import LinesField
from fxloom_editor.ui.inspector.colors import ColorField
from fxloom_editor.ui.inspector.field import HEIGHT, BoolField, ChoiceField, InputField, NamesField, TextField
from fxloom_editor.ui.inspector.files import FileField
from fxloom_editor.ui.inspector.numbers import LimitField, NumberField, VectorField
from fxloom_editor.ui.inspector.ramps import CurveField, GradientField
from fxloom_editor.ui.open_graph import OpenGraph

StartEyedropper = Callable[[bool, Callable[[str], None]], None]
"""Starts the viewport's eyedropper. If the first argument is true, it reads the picture before the effect."""
_LABEL_WIDTH, _WIDEST_LABEL = 88, 132


class RowSpec(NamedTuple):
    """Everything that decides which widgets a row has. While it is unchanged, the widgets are reused."""

    slot: Slot
    label: str
    help: str
    port: Port
    value_slot: Slot
    """The slot that stores the value: that of the parameter which `slot` is wired from, or else `slot`."""
    kind: str
    """The name of a type, or `wired` or `automatic`."""
    source: WireSource | None


def _set_icon(button: QAbstractButton, icon: QIcon) -> None:
    """Sets a button's icon if it differs. Setting an icon lays out and repaints the whole form."""
    if button.icon().cacheKey() != icon.cacheKey():
        button.setIcon(icon)


def row_spec(graph: OpenGraph, slot: Slot, label: str, help: str = "") -> RowSpec:
    document, library, value_slot = graph.document, graph.library, slot
    source = source_of(document, value_at(document, slot, library), library)
    node = document.nodes.get(source.node) if source else None
    if source and node and node.type == PARAMETER and not is_wire(node.inputs.get("value")):
        value_slot, help = Slot(source.node, "value"), help or str(node.inputs.get("help") or "")
    port, value = port_at(document, value_slot, library), value_at(document, value_slot, library)
    kind = controls.literal_type(port, graph.value_now(value_slot) if keyframes.is_keyed(value) else value)
    if is_wire(value):
        kind = "wired"
    elif controls.is_automatic(port, value):
        kind = "automatic"
    port = controls.with_limits(document.nodes[value_slot.node], port)
    # A group's default follows its parameter's value, and must not rebuild the row as that is dragged.
    return RowSpec(slot, label, help, replace(port, default=None), value_slot, kind, source)


def fill_input_menu(menu: QMenu, graph: OpenGraph, spec: RowSpec, with_key: bool = False) -> None:
    """Lists what can be done with an input, for the inspector and for its control on the canvas."""
    slot, source = spec.slot, spec.source
    document, port = graph.document, port_at(graph.document, slot, graph.library)
    menu.clear()
    if source:
        menu.addAction("Disconnect", partial(graph.assign, slot, None))
        if source.node in document.nodes:
            menu.addAction(widgets.caption(f"Select {source.node}"), partial(graph.select, [source.node]))
    elif is_stray(document, slot, graph.library):
        menu.addAction("Remove", partial(graph.assign, slot, None))
    else:
        if spec.kind != "automatic":
            reset = "Back to automatic" if graph.can_be_automatic(slot) else "Reset to default"
            menu.addAction(reset, partial(graph.assign, slot, None))
        if takes_wires(document, slot.node, port) and document.nodes[slot.node].type != PARAMETER:
            menu.addAction("Promote to parameter", partial(commands.promote, graph, slot))
        if spec.kind == "automatic":
            menu.addAction("Give it a value", partial(graph.assign, slot, controls.first_value(port)))
    value = value_at(document, spec.value_slot, graph.library)
    if with_key and spec.kind != "automatic" and can_be_keyed(spec.port):
        text = "Remove this keyframe" if keyframes.key_at(value, graph.time) else "Set a keyframe"
        menu.addAction(text, partial(graph.toggle_key, spec.value_slot))
    if keyframes.is_keyed(value):
        menu.addAction(
            "Remove the keyframes",
            partial(graph.assign, spec.value_slot, graph.value_now(spec.value_slot)),
        )
    if document.nodes[slot.node].type == PARAMETER and slot.node not in graph.selection.nodes:
        menu.addAction("Select on the canvas", partial(graph.select, [slot.node]))
    if slot.item is not None:
        items = value_at(document, slot._replace(item=None), graph.library)
        rest = [each for at, each in enumerate(items) if at != slot.item]
        menu.addAction("Remove from the list", partial(graph.assign, slot._replace(item=None), rest))
    if port.type in OPEN_TYPES and not source:
        menu.addSeparator()
        for kind in ("float", "vec2", "vec3", "vec4", "color"):
            menu.addAction(f"Make it a {kind}", partial(graph.assign, slot, DEFAULTS[kind])).setEnabled(
                kind != spec.kind
            )


class _ReadOnlyField(InputField):
    """Shows a value that cannot be edited, such as an input of an unknown node type."""

    def __init__(self, required: bool) -> None:
        super().__init__()
        self._absent = "needs a wire" if required else "not wired"
        self._text = widgets.ElidedLabel(role="dim")
        self.setLayout(widgets.row(self._text))

    def show_value(self, value: Any) -> None:
        self._text.setText(self._absent if value is None else brief(value))


class Form(QWidget):
    def __init__(self, graph: OpenGraph, pick: StartEyedropper) -> None:
        super().__init__()
        self.graph, self._pick = graph, pick
        self.fields: dict[Slot, InputField] = {}
        self.menus: dict[Slot, QToolButton] = {}
        self.pins: dict[Slot, QToolButton] = {}
        self.keys: dict[Slot, QToolButton] = {}
        self.automatic: dict[Slot, QToolButton] = {}
        """The buttons that give an automatic input a value, or take that away again."""
        self._animated: set[Slot] = set()
        self._value_slots: dict[Slot, Slot] = {}
        self._dyes = dyes.all_dyes(graph.document, graph.library)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(2)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnMinimumWidth(0, _LABEL_WIDTH)
        self._grid.setColumnStretch(1, 1)
        graph.ticked.connect(self._follow_time)

    def add(
        self, label: str, content: QWidget | QLayout, end: QWidget | None = None, help: str = ""
    ) -> QWidget:
        """Adds a row, and returns its label."""
        line, name = self._grid.rowCount(), widgets.ElidedLabel(label)
        name.setFixedSize(min(max(name.sizeHint().width() + 2, _LABEL_WIDTH), _WIDEST_LABEL), HEIGHT)
        name.setToolTip(widgets.tip(f"{label}\n{help}".strip()))
        self._grid.addWidget(name, line, 0)
        if end:
            self._grid.addWidget(end, line, 2)
        if isinstance(content, InputField) and content.wide:
            self._grid.addWidget(content, line + 1, 0, 1, 3)
        else:
            self._grid.addWidget(content if isinstance(content, QWidget) else widgets.box(content), line, 1)
        return name

    def add_heading(self, text: str, end: QWidget | None = None) -> QWidget:
        """Starts a section of rows."""
        line = widgets.row(widgets.ElidedLabel(text), *([end] if end else []))
        line.setContentsMargins(0, 6, 0, 0)
        line.setStretch(0, 1)
        if end:
            end.setFixedSize(21, 18)
        heading = widgets.box(line, "section")
        self._grid.addWidget(heading, self._grid.rowCount(), 0, 1, 3)
        return heading

    def add_slot(self, spec: RowSpec) -> QWidget:
        content: QWidget | QLayout = self.editor(spec)
        if pin := self.pin(spec.value_slot):
            content = widgets.row(content, pin, spacing=2)
            content.setStretch(0, 1)
        elif spec.slot in self.fields and self.graph.can_be_automatic(spec.value_slot):
            back = partial(self.graph.assign, spec.value_slot, None)
            self.automatic[spec.slot] = widgets.tool("alpha-a-circle-outline", "Back to automatic", back)
            content = widgets.row(content, self.automatic[spec.slot], spacing=0)
            content.setStretch(0, 1)
        promoted = spec.value_slot != spec.slot
        help = f"Set by the parameter {spec.value_slot.node}. {spec.help}" if promoted else spec.help
        end = widgets.row(None, self.menu_button(spec), spacing=0)
        if spec.slot in self.fields and can_be_keyed(spec.port):
            key = self.keys[spec.slot] = widgets.tool(
                "", "Set or remove a keyframe here", partial(self.graph.toggle_key, spec.value_slot)
            )
            key.setIconSize(QSize(11, 16))
            end.insertWidget(1, key)
        return self.add(spec.label, content, widgets.box(end), help)

    def editor(self, spec: RowSpec) -> QWidget:
        if spec.kind == "wired" and (source := spec.source):
            return widgets.ElidedLabel(f"← {source.node}" + f".{source.port}" * (source.port != "out"), "dim")
        if spec.kind == "automatic":
            give = partial(self.graph.assign, spec.value_slot, controls.first_value(spec.port))
            button = self.automatic[spec.slot] = widgets.link(
                "", "automatic", give, "Click to give it a value"
            )
            button.setStyleSheet(f"color: {theme.DIM}")
            return widgets.box(widgets.row(button, None))
        field = self.fields[spec.slot] = self._field(spec)
        self._value_slots[spec.slot] = spec.value_slot
        field.edited.connect(partial(self._set, spec.value_slot))
        return field

    def _set(self, slot: Slot, value: Any, gesture: object) -> None:
        if self.isVisible() and slot.node in self.graph.document.nodes:  # A replaced page is hidden.
            self.graph.set_now(slot, value, gesture)
            if self.isVisible():  # Restores the old value if the edit was rejected.
                self.show_values()

    def _field(self, spec: RowSpec) -> InputField:
        port, kind = spec.port, spec.kind
        node_type = displayed_type(self.graph.document, spec.slot.node, self.graph.library)
        reads_source = any(spec.value_slot == dye.source for dye in self._dyes) or any(
            hint.input == spec.slot.port for hint in node_type.hints_of(Eyedropper)
        )
        eyedropper = partial(self._pick, reads_source)
        if port.options:
            return ChoiceField(port)
        if kind in PATH_TYPES:
            kinds = file_dialogs.filter_for_input(node_type, replace(port, name=spec.slot.port))
            field = FileField(
                kinds, lambda: self.graph.document, lambda path: self.graph.project.picked.add(path)
            )
            if (
                spec.value_slot.port == "value"
                and SAMPLE in self.graph.document.nodes[spec.value_slot.node].inputs
            ):
                field.line.setPlaceholderText("no file of your own")
            return field
        makers: dict[str, Callable[[], InputField]] = {
            "float": lambda: NumberField(port.min, port.max),
            "int": lambda: NumberField(port.min, port.max, whole=True),
            "bool": BoolField,
            "vec2": lambda: VectorField("xy", port.min, port.max),
            "vec3": lambda: VectorField("xyz", port.min, port.max),
            "vec4": lambda: VectorField("xyzw", port.min, port.max),
            "color": lambda: ColorField(eyedropper, hdr=port.type == "color"),
            "gradient": lambda: GradientField(eyedropper),
            "curve": CurveField,
            "text": lambda: (
                LinesField(code=True)
                if CodeEditor(spec.slot.port) in node_type.hints
                else self._text_field(spec)
            ),
            "range": lambda: LimitField("none"),
            "names": lambda: NamesField("names, with commas between"),
        }
        return makers.get(kind, partial(_ReadOnlyField, port.required))()

    def _text_field(self, spec: RowSpec) -> InputField:
        """Text has several lines if its input takes them, or if it is a parameter that feeds one."""
        document, library = self.graph.document, self.graph.library
        fed = [slot for source, slot in wires(document, library) if source.node == spec.value_slot.node]
        is_parameter = (
            document.nodes[spec.value_slot.node].type == PARAMETER and spec.value_slot.port == "value"
        )
        is_multiline = any(
            MultilineText(slot.port) in displayed_type(document, slot.node, library).hints
            for slot in (fed if is_parameter else [spec.slot])
        )
        return LinesField() if is_multiline else TextField()

    def pin(self, slot: Slot) -> QToolButton | None:
        """Returns the pin button of a dye's target colour.

        It lights up while the dye is pinned, and unpins it.
        """
        dye = next((dye for dye in self._dyes if dye.target == slot), None)
        if dye is None:
            return None
        pin = self.pins[dye.pin] = widgets.tool(
            "pin", "Solve again", partial(self.graph.assign, dye.pin, dye.automatic)
        )
        return pin

    def menu_button(self, spec: RowSpec) -> QToolButton:
        button = widgets.tool("dots-vertical" if spec.value_slot == spec.slot else "link-variant", "More")
        menu = widgets.with_menu(button).menu()
        menu.aboutToShow.connect(partial(fill_input_menu, menu, self.graph, spec))
        button.setIconSize(QSize(13, 16))
        self.menus[spec.slot] = button
        return button

    def _follow_time(self) -> None:
        if self.isVisible() and not self.visibleRegion().isEmpty():
            for slot in (
                slot for slot, value_slot in self._value_slots.items() if value_slot in self._animated
            ):
                self._show_value(slot)

    def _show_value(self, slot: Slot) -> None:
        graph, value_slot = self.graph, self._value_slots[slot]
        if value_slot.node in graph.document.nodes:
            self.fields[slot].show_value(graph.value_now(value_slot))
            if button := self.keys.get(slot):
                animated = value_slot in self._animated
                here = animated and keyframes.key_at(
                    value_at(graph.document, value_slot, graph.library), graph.time
                )
                shade = theme.NOTICE if animated else theme.FAINT
                _set_icon(button, theme.icon("rhombus" if here else "rhombus-outline", shade))

    def show_values(self) -> None:
        document, library = self.graph.document, self.graph.library
        self._animated = {slot for slot, _ in keyframes.keyed_slots(document)}
        for slot in self.fields:
            self._show_value(slot)
        for pin_slot, pin in self.pins.items():
            choice = dyes.pin_at(document, pin_slot, library)
            pinned = choice is not None
            _set_icon(pin, theme.icon("pin", theme.NOTICE) if pinned else theme.icon("pin-outline"))
            pin.setEnabled(pinned)
            solved = "The mixer's weights are solved for. Dragging this colour, once it is set, pins them."
            pin.setToolTip(
                widgets.tip(
                    f"The mixer's weights are pinned at {choice}. Click to solve again." if pinned else solved
                )
            )
