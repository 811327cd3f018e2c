"""Reads and writes slots: the inputs and list items of a document, which each hold a value or a wire."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from fxloom._base.errors import FxloomError
from fxloom._base.paths import rebase
from fxloom._document.library import Library, split_source
from fxloom._document.model import Document, Node
from fxloom._ir.expr import Expr
from fxloom._registry.node_type import NodeType
from fxloom._registry.node_types import node_types
from fxloom._registry.ports import DEFAULTS, PATH_TYPES, Port
from fxloom._registry.structural_names import GROUP_TYPES


class WireSource(NamedTuple):
    """An output of a node."""

    node: str
    port: str = "out"

    @property
    def wire(self) -> dict[str, str]:
        return {"from": f"{self.node}.{self.port}"}


class Slot(NamedTuple):
    """An input of a node, or one item of a many-input port."""

    node: str
    port: str
    item: int | None = None


def is_wire(value: Any) -> bool:
    return isinstance(value, dict) and "keys" not in value and isinstance(value.get("from"), str)


def source_of(document: Document, value: Any, library: Library | None = None) -> WireSource | None:
    """Returns the output at which a wire starts. With a library, a group's default output gets its name."""
    if not is_wire(value):
        return None
    id, port = split_source(value["from"], document.nodes)
    if library and port == "out" and id in document.nodes and document.nodes[id].type in GROUP_TYPES:
        with suppress(FxloomError):
            inner = library.group(document, id)
            port = port if port in library.type_of(document, id).outputs else inner.default_output or port
    return WireSource(id, port)


def wires(document: Document, library: Library | None = None) -> Iterator[tuple[WireSource, Slot]]:
    """Lists every wire, including broken ones and those of unknown nodes."""
    for id, node in document.nodes.items():
        for port, value in node.inputs.items():
            for item, each in enumerate(value) if isinstance(value, list) else [(None, value)]:
                if source := source_of(document, each, library):
                    yield source, Slot(id, port, item)


def displayed_type(document: Document, id: str, library: Library) -> NodeType:
    """Returns a type to display for any node, even a broken one, with a port for each input it has.

    An unused input is left out while it has its default.
    """
    node = document.nodes[id]
    try:
        type = library.type_of(document, id)
    except FxloomError:
        unknown = NodeType(node.type, "Unknown", "", lambda: None, {}, {})
        type = node_types().get(node.type, unknown)
    known = type.ports()
    undeclared = {
        f"stray {name}": Port(name, "any", many=isinstance(value, list) and any(map(is_wire, value)))
        for name, value in node.inputs.items()
        if name not in known
    }
    shown = {
        key: port
        for key, port in type.inputs.items()
        if not (port.unused and node.inputs.get(port.name) in (None, port.literal))
    }
    if not undeclared and len(shown) == len(type.inputs):
        return type
    return replace(type, inputs={**shown, **undeclared})


def is_stray(document: Document, slot: Slot, library: Library) -> bool:
    """Whether the node's type has no such input, as when a shader's file has dropped it."""
    return f"stray {slot.port}" in displayed_type(document, slot.node, library).inputs


def port_at(document: Document, slot: Slot, library: Library) -> Port:
    return displayed_type(document, slot.node, library).ports()[slot.port]


def default_of(document: Document, id: str, port: Port, library: Library) -> Any:
    """Returns a port's default, with paths relative to this document even if a group's file defines it."""
    value = port.literal
    if document.nodes[id].type not in GROUP_TYPES or port.name == "graph":
        return value
    if port.type in PATH_TYPES and isinstance(value, str):
        return rebase(value, library.group(document, id).folder, document.folder)
    return None if is_wire(value) else value


def value_at(document: Document, slot: Slot, library: Library) -> Any:
    """Returns the value on a slot, or else its default. A whole many-input port gives a list."""
    port, value = port_at(document, slot, library), document.nodes[slot.node].inputs.get(slot.port)
    if value is None or (isinstance(port.default, Expr) and value == "auto"):
        value = default_of(document, slot.node, port, library)
    if not port.many and slot.item is None:
        return value
    items = value if isinstance(value, list) else [value]
    return items if slot.item is None else next(iter(items[slot.item :]), None)


def with_value(document: Document, slot: Slot, value: Any, library: Library) -> Document:
    """Writes a literal or a wire on a slot. None resets it, and an index one past the last item appends."""
    node = document.nodes[slot.node]
    if slot.item is not None:
        port, whole = port_at(document, slot, library), slot._replace(item=None)
        items = list(value_at(document, whole, library))
        if value is None:  # The items after it keep their numbers.
            defaults = (port.literal or []) if port.many else []
            spare = len(defaults) <= slot.item == len(items) - 1
            filler = [*defaults[slot.item :], DEFAULTS.get(port.type)][0]
            items[slot.item : slot.item + 1] = [] if spare or filler is None else [filler]
        else:
            items[slot.item : slot.item + 1] = [value]
        value = items if items or port.many else None
    inputs = {**node.inputs, slot.port: value}
    if value is None:
        del inputs[slot.port]
    return with_node(document, slot.node, replace(node, inputs=inputs))


def with_node(document: Document, id: str, node: Node) -> Document:
    return replace(document, nodes={**document.nodes, id: node})


def rewired(
    document: Document, change: Callable[[WireSource], WireSource], library: Library | None = None
) -> Document:
    """Changes the sources of wires. Only the affected nodes are copied."""

    def one(value: Any) -> Any:
        source = source_of(document, value, library)
        return {**value, **new.wire} if source and (new := change(source)) != source else value

    nodes = {}
    for id, node in document.nodes.items():
        inputs = {k: list(map(one, v)) if isinstance(v, list) else one(v) for k, v in node.inputs.items()}
        nodes[id] = node if inputs == node.inputs else replace(node, inputs=inputs)
    return replace(document, nodes=nodes)


def downstream(document: Document, id: str) -> set[str]:
    """Returns a node and all nodes that depend on it, directly or indirectly."""
    readers: dict[str, list[str]] = {}
    for source, slot in wires(document):
        readers.setdefault(source.node, []).append(slot.node)
    found, todo = {id}, [id]
    while todo:
        fresh = set(readers.get(todo.pop(), ())) - found
        found |= fresh
        todo += fresh
    return found
