"""Describes what each node shows on the canvas, and how much space that takes. It measures no font."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from fxloom._base.errors import Problem
from fxloom._document.edits.layout import Point, layout_of
from fxloom._document.edits.slots import Slot, WireSource, displayed_type, is_wire, value_at, wires
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._registry.hints import CodeEditor, Formula
from fxloom._registry.ports import DEFAULTS, FIELD_TYPES, OPEN_TYPES, Port
from fxloom._registry.structural_names import GROUP_TYPES, OUTPUT, PARAMETER, REROUTE
from fxloom_editor.model import links
from fxloom_editor.model.catalog import words
from fxloom_editor.model.controls import Control, control_for
from fxloom_editor.model.wiring import WireTypes, takes_wires

WIDTH, HEADER, ROW, THUMBNAIL, DOT, PADDING = 164, 26, 19, 92, 14, 10
FORMULA_LINE, FORMULA_LETTER, FORMULA_MARGIN = 14, 6.7, 4
"""The height of a line, the width of a letter, and the space around the text."""
_FORMULA_COLUMNS = 36
_SMALL_CATEGORIES = ("Maths", "Vector", "Flow", "Unknown")
_FIELDS = (*FIELD_TYPES, *OPEN_TYPES, "image")
_TALL_HEADER = 35
_NEED_A_LINE = ("vec2", "vec3", "vec4", "gradient", "curve")
_MAX_SETTINGS, _MAX_ROWS = 2, 8


@dataclass(frozen=True)
class NodeRow:
    """One row of a node. It has a socket if it has a type."""

    end: Slot | WireSource
    label: str
    type: str | None
    control: Control | None = None
    wired: bool = False
    tag: str = ""
    """The name of the link that starts or ends here."""

    @cached_property
    def formula(self) -> tuple[str, ...]:
        """The lines of a formula. Other rows have none."""
        if not self.control or self.control.kind != "formula":
            return ()
        return tuple(textwrap.wrap(str(self.control.value), _FORMULA_COLUMNS, break_on_hyphens=False)) or (
            "",
        )

    @property
    def height(self) -> float:
        return len(self.formula) * FORMULA_LINE + 2 * FORMULA_MARGIN if self.formula else ROW

    @property
    def is_more(self) -> bool:
        """Whether this is the row that shows or hides the rest of a long node."""
        return not self.end.port


@dataclass(frozen=True)
class NodeAppearance:
    """Everything that is needed to draw a node. `dot` is set for a reroute, which is drawn as a dot."""

    title: str
    kind: str
    category: str
    inputs: tuple[NodeRow, ...]
    outputs: tuple[NodeRow, ...]
    thumbnail: bool = False
    muted: bool = False
    problems: tuple[Problem, ...] = ()
    value: NodeRow | None = None
    """The value that is shown in the header of a node that has no rows."""
    dot: bool = False
    collapsed: bool | None = None
    """It is None for a node that has nothing to hide."""

    @cached_property
    def lines(self) -> tuple[NodeRow, ...]:
        """The rows below the header. A single output has its socket in the header, unless it has a tag."""
        if self.dot:
            return ()
        outputs = [row for row in self.outputs if row.wired or row.tag or not self.collapsed]
        in_header = len(self.outputs) == 1 and not self.outputs[0].tag
        return *(() if in_header else outputs), *self.inputs

    @property
    def header(self) -> float:
        """The header's height. It has a second line for a value that is too wide to go beside the title."""
        return (
            _TALL_HEADER
            if self.value and self.value.control and self.value.control.kind in _NEED_A_LINE
            else HEADER
        )

    @cached_property
    def tops(self) -> dict[Slot | WireSource, float]:
        """The top of each row."""
        found, top = {}, self.header + 4
        for row in self.lines:
            found[row.end], top = top, top + row.height
        return found

    @cached_property
    def size(self) -> tuple[float, float]:
        if self.dot:
            return DOT, DOT
        letters = max((len(line) for row in self.lines for line in row.formula), default=0)
        width = max(WIDTH, round(letters * FORMULA_LETTER) + 2 * (PADDING + FORMULA_MARGIN))
        lines = (sum(row.height for row in self.lines) + 8) * bool(self.lines)
        return width, self.header + lines + THUMBNAIL * self.thumbnail

    @cached_property
    def sockets(self) -> dict[Slot | WireSource, tuple[Point, NodeRow]]:
        middle = (DOT if self.dot else HEADER) / 2
        return {
            row.end: (
                (
                    self.size[0] * isinstance(row.end, WireSource),
                    self.tops[row.end] + ROW / 2 if row.end in self.tops else middle,
                ),
                row,
            )
            for row in (*self.inputs, *self.outputs)
            if row.type and (row.end in self.tops or self.dot or len(self.outputs) == 1)
        }


class NodeContext(NamedTuple):
    """What the rest of the graph adds to a node's appearance."""

    read: Sequence[str] = ()
    """The names of its wired outputs, which a broken node may not declare."""
    tags: Mapping[Slot | WireSource, str] = {}


def contexts(document: Document, connections: Sequence[links.Connection]) -> dict[str, NodeContext]:
    """Returns the context of each node."""
    read, tags = defaultdict[str, dict[str, None]](dict), defaultdict[str, dict[Any, str]](dict)
    names = links.names(document)
    for source, _ in connections:
        read[source.node][source.port] = None
    for source, name in names.items():
        tags[source.node][source] = name
    for slot, source in links.links(document, connections).items():
        tags[slot.node][slot] = names[source]
    return {id: NodeContext(tuple(read.get(id, ())), tags.get(id, {})) for id in document.nodes}


def appearances(document: Document, library: Library) -> dict[str, NodeAppearance]:
    """Returns the appearance of every node, with its size and the positions of its sockets."""
    found = contexts(document, list(wires(document, library)))
    return {id: appearance_of(document, id, library, context) for id, context in found.items()}


def appearance_of(
    document: Document, id: str, library: Library, context: NodeContext, problems: tuple[Problem, ...] = ()
) -> NodeAppearance:
    node, type, layout = document.nodes[id], displayed_type(document, id, library), layout_of(document, id)
    read, tags = context
    declared = {**type.outputs, **{name: type.outputs.get(name, "any") for name in read}}
    if node.type == OUTPUT and not read:
        declared = {}
    outputs = tuple(
        NodeRow(
            WireSource(id, name), words(name), kind, None, name in read, tags.get(WireSource(id, name), "")
        )
        for name, kind in declared.items()
    )
    rows = [
        replace(row, tag=tags[row.end]) if row.end in tags else row
        for port in type.inputs.values()
        for row in _rows(document, id, port, library, Formula(port.name) in type.hints)
        if row.wired or CodeEditor(port.name) not in type.hints
    ]
    is_field = not outputs or declared[outputs[0].end.port] in _FIELDS
    value, has_thumbnail = None, is_field and type.category not in _SMALL_CATEGORIES
    if node.type == PARAMETER or (type.category == "Input" and len(type.inputs) < 2):
        has_thumbnail = node.inputs.get("kind") == "image"
        own = [row for row in rows if row.control and (node.type != PARAMETER or row.end.port == "value")]
        rows = [row for row in rows if row.wired]
        if len(own) == 1 and own[0].control:
            value = replace(own[0], label="", type=None)
    if isinstance(shown := layout.get("thumbnail"), bool):
        has_thumbnail = shown
    essential = [row for row in rows if row.wired]
    can_collapse = has_thumbnail or essential != rows or sum(not row.wired for row in outputs) > 1
    collapsed = layout.get("collapsed") is True
    return NodeAppearance(
        id,
        words(node.type),
        "Groups" if node.type in GROUP_TYPES else type.category,
        tuple(essential if collapsed else _shortened(id, rows, layout.get("expanded") is True)),
        outputs,
        has_thumbnail and not collapsed,
        node.muted,
        problems,
        value,
        node.type == REROUTE and len(rows) == 1 and len(outputs) == 1 and not tags and not collapsed,
        collapsed if can_collapse or collapsed else None,
    )


def with_traced_types(plain: NodeAppearance, types: WireTypes) -> NodeAppearance:
    """Returns an appearance whose outputs have the types that tracing found."""
    outputs = tuple(
        replace(row, type=found.type)
        if (found := types.get(WireSource(*row.end[:2]))) and found.type != row.type
        else row
        for row in plain.outputs
    )
    return plain if outputs == plain.outputs else replace(plain, outputs=outputs)


def _shortened(id: str, rows: list[NodeRow], expanded: bool) -> list[NodeRow]:
    """Shortens a long node to its wired and its first inputs, and adds a row that shows the rest."""
    spare = [row for row in rows if not (row.wired or row.formula or row.label.endswith("+"))]
    settings = [row for row in spare if not row.type]
    hidden = {row.end for row in settings[_MAX_SETTINGS - 1 :] if len(settings) > _MAX_SETTINGS}
    if (count := len(rows) - len(hidden)) + bool(hidden) > _MAX_ROWS:
        spare = [row for row in spare if row.end not in hidden]
        # Mesh and light inputs stay visible, since the inspector cannot set them.
        spare.sort(key=lambda row: row.type is None or row.type in DEFAULTS or row.type in _FIELDS)
        hidden |= {row.end for row in spare[max(len(spare) - count + _MAX_ROWS - 2, 0) :]}
    if len(hidden) < 2:
        return rows
    if expanded:
        return [*rows, NodeRow(Slot(id, ""), "less", None)]
    return [
        *(row for row in rows if row.end not in hidden),
        NodeRow(Slot(id, ""), f"{len(hidden)} more…", None),
    ]


def _rows(document: Document, id: str, port: Port, library: Library, is_formula: bool) -> Iterator[NodeRow]:
    """Yields the rows of an input. A setting has a socket only if wired, and a list has an extra one."""
    node = document.nodes[id]
    written = node.inputs.get(port.name)
    listed = port.many or (isinstance(written, list) and any(map(is_wire, written)))
    value: Any = written
    if written is None or written == "auto" or port.many:
        value = value_at(document, Slot(id, port.name), library)
    items: list[tuple[int | None, Any]] = list(enumerate([*value, None])) if listed else [(None, value)]
    if port.many and is_wire(written):
        items[0] = None, written
    for item, each in items:
        wired, spare = is_wire(each), item is not None and item == len(items) - 1
        socket = wired or (not port.setting and takes_wires(document, id, port))
        control = None if wired or spare else control_for(node, port, each, is_formula)
        if socket or control:
            yield NodeRow(
                Slot(id, port.name, item),
                words(port.name) + (" +" if spare else "" if item is None else f" {item}"),
                ("any" if port.type in OPEN_TYPES else port.type) if socket else None,
                control,
                wired,
            )
