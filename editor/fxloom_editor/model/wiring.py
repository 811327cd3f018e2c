"""Decides whether a wire can be connected, explains why not, and finds the ports that fit a wire."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fxloom._base.errors import FxloomError
from fxloom._compile.expand import expand
from fxloom._compile.hosts.spec import SOURCE
from fxloom._compile.order import order
from fxloom._document.edits.slots import (
    Slot,
    WireSource,
    displayed_type,
    downstream,
    is_wire,
    port_at,
    source_of,
    value_at,
    wires,
    with_value,
)
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._ir.expr import WIDTH
from fxloom._ir.typed import converts, wider
from fxloom._registry.node_type import NodeType
from fxloom._registry.node_types import node_types
from fxloom._registry.ports import FIELD_TYPES, MATRIX_PORTS, OPEN_TYPES, PATH_TYPES, Port, can_be_delayed
from fxloom._registry.structural_names import GROUP_TYPES, OUTPUT, PARAMETER, REROUTE

LOOP = "this would close a loop, and only a delay can do that"
UNWIRED_TYPES = ("range", "names")


class WireType(NamedTuple):
    """The type of the value on a wire."""

    type: str
    varies: bool = False
    """Whether the value differs from pixel to pixel."""


WireTypes = Mapping[WireSource, WireType]
"""The traced types of one document's outputs. The declared type is used where there is no entry."""


def type_on_wire(document: Document, source: WireSource, library: Library, types: WireTypes) -> WireType:
    if source in types:
        return types[source]
    outputs = displayed_type(document, source.node, library).outputs if source.node in document.nodes else {}
    return WireType(outputs.get(source.port, "any"))


def takes_wires(document: Document, id: str, port: Port) -> bool:
    """Tells whether an input can be wired. One that decides the node's ports must be a literal."""
    base = node_types().get(document.nodes[id].type)
    decides_ports = base and (base.reshape or not base.outputs) and port.setting and port.name in base.ports()
    return not decides_ports and port.type not in UNWIRED_TYPES


def fits(type: str, port: Port) -> bool:
    """Tells whether a wire of a type can go into a port that is not a setting."""
    if "any" in (type, port.type) or type == port.type:
        return True
    if "mat4" in (type, port.type):
        return type in MATRIX_PORTS and port.type in MATRIX_PORTS
    is_field, takes_any_field = type in (*FIELD_TYPES, *OPEN_TYPES), port.type in (*OPEN_TYPES, "image")
    if is_field and (takes_any_field or (type in OPEN_TYPES and port.type in FIELD_TYPES)):
        return True
    return converts(type, port.type)


def parameter_behind(document: Document, source: WireSource | None) -> str | None:
    """Returns the parameter that a wire comes from, through any reroutes."""
    passed = set()
    while source and source.node in document.nodes and source.node not in passed:
        passed.add(source.node)
        node = document.nodes[source.node]
        if node.type == PARAMETER:
            return source.node
        source = source_of(document, node.inputs.get("value")) if node.type in (REROUTE, OUTPUT) else None
    return None


def value_slot(document: Document, slot: Slot, library: Library, top: bool) -> Slot | None:
    """Returns the slot that stores an input's value: the input, or a parameter of the same type.

    Parameters count only in the `top` graph, because a group's parameters are set by its caller.
    """
    parameter = parameter_behind(document, source_of(document, value_at(document, slot, library)))
    if top and parameter:
        behind = Slot(parameter, "value")
        if port_at(document, behind, library).type == port_at(document, slot, library).type:
            slot = behind
    return None if is_wire(value_at(document, slot, library)) else slot


def connection_error(
    document: Document, source: WireSource, slot: Slot, library: Library, types: WireTypes
) -> str | None:
    """Returns the reason that a wire cannot be connected, or None if it can."""
    port, wire = port_at(document, slot, library), type_on_wire(document, source, library, types)
    parameter = parameter_behind(document, source)
    offered = displayed_type(document, parameter, library).ports()["value"] if parameter else None
    if not takes_wires(document, slot.node, port):
        return f"{port.name} cannot be wired; set it in the inspector"
    if port.setting:
        return _setting_error(port, offered)
    if offered and offered.type in ("file", "text"):
        return f"a {offered.type} can only be wired to an input that takes a {offered.type}"
    if offered and offered.options and port.numbers:
        return f"{port.name} numbers its options differently from a choice; wire an int to it"
    if (
        offered
        and offered.options
        and port.options
        and offered.options != port.options[: len(offered.options)]
    ):
        return f"a choice wired to {port.name} must have its options: {', '.join(port.options)}"
    if not fits(wire.type, port):
        narrower = WIDTH.get(port.type, 4) < WIDTH.get(wire.type, 0) <= 4
        hint = "; pick a part with a split node" if narrower else ""
        wanted = "field" if port.type in OPEN_TYPES and wire.type != "mat4" else port.type
        return f"{port.name} takes {wanted}, and this wire carries {wire.type}{hint}"
    if port.uniform and wire.varies:
        return f"{port.name} must be the same at every pixel, and this wire varies"
    if port.type == "number" and (reason := _mixed_types_error(document, slot, wire.type, library, types)):
        return reason
    if _closes_a_cycle(document, source, slot, library):
        return (
            LOOP
            if can_be_delayed(wire.type)
            else f"this would close a loop, and {wire.type} cannot be made from itself"
        )
    return None


def _setting_error(port: Port, offered: Port | None) -> str | None:
    if offered is None:
        return f"{port.name} is a setting: it takes a value or a parameter"
    if port.type in PATH_TYPES:
        return None if offered.type in PATH_TYPES else f"{port.name} takes a file parameter"
    if port.options:
        known = offered.options and set(offered.options) <= set(port.options)
        return None if known else f"{port.name} takes a choice among {', '.join(port.options)}"
    return None if offered.type == port.type else f"{port.name} takes a {port.type} parameter"


def _mixed_types_error(
    document: Document, slot: Slot, type: str, library: Library, types: WireTypes
) -> str | None:
    ports = displayed_type(document, slot.node, library).ports()
    for source, other in wires(document, library):
        if other.node == slot.node and other != slot and ports[other.port].type == "number":
            theirs = type_on_wire(document, source, library, types).type
            try:
                if type in FIELD_TYPES and theirs in FIELD_TYPES:
                    wider(type, theirs)  # type: ignore[arg-type]
            except FxloomError:
                return f"this wire carries {type}, which cannot be combined with the {theirs} on {other.port}"
    return None


def _closes_a_cycle(document: Document, source: WireSource, slot: Slot, library: Library) -> bool:
    """Checks the expanded graph, where an apparent loop may vanish or pass through a group's delay."""

    def cycles(each: Document) -> int:
        graph = expand(each, library)
        return len(order(graph, {*graph, *(w.node for node in graph.values() for _, w in node.wires())})[1])

    if source.node not in downstream(document, slot.node):
        return False
    try:
        return cycles(with_value(document, slot, source.wire, library)) > cycles(document)
    except FxloomError:
        return False  # The graph is past a limit, which is reported on its own.


def inputs_for(type: str, node_type: NodeType, picture: bool = True, name: str = "") -> Iterator[Port]:
    """Returns the inputs that take a wire of a type, with the one that a user most likely means first.

    That is one with the wire's `name`. A `picture` then goes to a group's image, and any other value to an
    input of its own type. The first input of a library node is its main one, which is not so of a group.
    """
    ports = [port for port in node_type.inputs.values() if not port.setting and fits(type, port)]

    def rank(port: Port) -> float:
        if port.name == name:
            return 0
        if port.type == "image":
            return (1 if picture and type in (*FIELD_TYPES, *OPEN_TYPES) else 5) + (port.name != SOURCE) / 2
        is_main = port is ports[0] and node_type.name not in GROUP_TYPES
        return (
            3 if is_main or port.type in (type, *OPEN_TYPES) else 4 if port.type == "color" and picture else 6
        )

    return iter(sorted(ports, key=rank))


def carries_picture(document: Document, source: WireSource, library: Library, types: WireTypes) -> bool:
    """Tells whether a wire carries a picture, and not one value such as a colour that the user chose."""
    if parameter := parameter_behind(document, source):
        return document.nodes[parameter].inputs.get("kind") == "image"
    wire = type_on_wire(document, source, library, types)
    if wire.varies or source.node not in document.nodes:
        return True
    # A picture is the same everywhere while it has no file yet, and is not known to vary until it is traced.
    node, node_type = document.nodes[source.node], displayed_type(document, source.node, library)
    is_constant = list(node_type.ports()) == ["value"] and not is_wire(node.inputs.get("value"))
    is_unknown = source not in types and wire.type in (*FIELD_TYPES, *OPEN_TYPES)
    return (wire.type == "color" or is_unknown) and not is_constant


def ranked_inputs(
    document: Document, source: WireSource, id: str, library: Library, types: WireTypes
) -> list[Port]:
    """Returns the inputs of a node that take a wire's type, with the most likely first."""
    type, node_type = (
        type_on_wire(document, source, library, types).type,
        displayed_type(document, id, library),
    )
    name = parameter_behind(document, source) or source.port
    return list(inputs_for(type, node_type, carries_picture(document, source, library, types), name))


def outputs_for(port: Port, node_type: NodeType) -> Iterator[str]:
    """Returns the outputs that can feed a port, exact type matches first."""
    if port.setting:
        return iter(["out"] if node_type.name == PARAMETER else [])
    names = [name for name, type in node_type.outputs.items() if fits(type, port)]
    return iter(sorted(names, key=lambda name: node_type.outputs[name] != port.type))


def free_slot(
    document: Document, source: WireSource, id: str, library: Library, types: WireTypes
) -> Slot | None:
    """Returns the best unconnected input of a node that accepts this wire."""
    for port in ranked_inputs(document, source, id, library, types):
        items = value_at(document, Slot(id, port.name), library)
        if port.many:
            slot = Slot(id, port.name, [*map(is_wire, items), False].index(False))
        elif is_wire(items):
            continue
        else:
            slot = Slot(id, port.name)
        if not connection_error(document, source, slot, library, types):
            return slot
    return None


def meant_slot(
    document: Document, source: WireSource, id: str, row: Slot | None, library: Library, types: WireTypes
) -> Slot | None:
    """Returns the input for a wire that is dropped on a node's body, on `row` if any. None means: ask.

    A picture goes to a free image input even from the row of a colour, which is easy to hit.
    """
    best = free_slot(document, source, id, library, types)
    is_picture = carries_picture(document, source, library, types)
    if row and connection_error(document, source, row, library, types):
        row = None
    if best and is_picture and port_at(document, best, library).type == "image":
        return row if row and port_at(document, row, library).type == "image" else best
    if row or not best:
        return row
    is_first_choice = best.port == ranked_inputs(document, source, id, library, types)[0].name
    return (
        best if is_first_choice and (is_picture or best.port == parameter_behind(document, source)) else None
    )


def inserted(document: Document, id: str, slot: Slot, library: Library, types: WireTypes) -> Document | None:
    """Inserts a node into the wire that ends at a slot. It returns None if the node does not fit."""
    source = source_of(document, value_at(document, slot, library), library)
    if not source or source.node not in document.nodes or id in (source.node, slot.node):
        return None
    if not (entry := free_slot(document, source, id, library, types)):
        return None
    fed = with_value(document, entry, source.wire, library)
    other_types = {key: value for key, value in types.items() if key.node != id}
    for name in outputs_for(port_at(document, slot, library), displayed_type(document, id, library)):
        if not connection_error(fed, WireSource(id, name), slot, library, other_types):
            return with_value(fed, slot, WireSource(id, name).wire, library)
    return None
