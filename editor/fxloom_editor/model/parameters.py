"""Promotes an input to a parameter, and turns a parameter back into plain values."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from fxloom._base.errors import FxloomError
from fxloom._base.paths import rebase
from fxloom._document.edits.layout import Point
from fxloom._document.edits.nodes import added, free_id, redirected, removed, renamed, taken_ids
from fxloom._document.edits.slots import (
    Slot,
    WireSource,
    is_wire,
    port_at,
    source_of,
    value_at,
    wires,
    with_node,
    with_value,
)
from fxloom._document.library import Library
from fxloom._document.model import Document, Node
from fxloom._ir.expr import Expr
from fxloom._ir.typed import convert, converts
from fxloom._registry import literals
from fxloom._registry.node_types import find_role
from fxloom._registry.ports import FIELD_TYPES, OPEN_TYPES, PATH_TYPES, Port
from fxloom._registry.structural import SAMPLE, SAMPLE_FOR
from fxloom._registry.structural_names import GROUP_TYPES, PARAMETER
from fxloom_editor.model.keyframes import is_keyed
from fxloom_editor.model.wiring import WireTypes, takes_wires, type_on_wire


def parameter_for(port: Port, value: Any) -> Node:
    """Returns a parameter node that gives a port its current value."""
    kind = "file" if port.type == "picture" else port.type
    inputs: dict[str, Any] = {"value": value, "min": port.min, "max": port.max}
    if port.numbers:  # A choice gives its index.
        inputs = {"value": _numbered(value, port), "min": min(port.numbers), "max": max(port.numbers)}
    elif port.options:
        kind, inputs["options"] = "choice", list(port.options)
    elif kind in OPEN_TYPES:
        sample = value["keys"][0][1] if isinstance(value, dict) and value.get("keys") else value
        kind = literals.parse_field(sample or 0, kind).type if sample is not False else "bool"
    return Node(PARAMETER, {"kind": kind, **{k: v for k, v in inputs.items() if v is not None}})


def _numbered(value: Any, port: Port) -> Any:
    if is_keyed(value):  # A choice holds until its next key.
        return {**value, "keys": [[at, _numbered(each, port), "step"] for at, each, *_ in value["keys"]]}
    return port.choices.get(value, value) if isinstance(value, str) else value


def promoted(document: Document, slot: Slot, at: Point, library: Library) -> tuple[Document, str]:
    """Wires a new parameter to a slot, without changing the picture.

    It returns the document and the new id.
    """
    port, value, node = (
        port_at(document, slot, library),
        value_at(document, slot, library),
        document.nodes[slot.node],
    )
    if not takes_wires(document, slot.node, port):
        raise FxloomError(f"{port.name} decides the node's ports, so it cannot be a parameter")
    plain = not node.muted and not any(map(is_wire, node.inputs.values()))
    if (node.type, slot.port) == find_role("picture_reader") and plain:
        settings = {name: each for name, each in node.inputs.items() if name != slot.port}
        image = replace(node, type=PARAMETER, inputs={"kind": "image", "value": value, **settings})
        id = slot.node if "source" in taken_ids(document) else "source"
        return renamed(with_node(document, slot.node, image), {slot.node: id}), id
    wanted = slot.node if slot.port == "value" or len(slot.port) == 1 else slot.port
    wanted = f"{wanted}_{slot.port}" if wanted == slot.node else wanted
    wanted = free_id(wanted, {"graph", *taken_ids(document)})
    parameter = parameter_for(port, value)
    parameter = replace(parameter, inputs={**parameter.inputs, **_sample_of(document, slot, library)})
    document, id = added(document, wanted, parameter, at)
    return with_value(document, slot, WireSource(id).wire, library), id


def _sample_of(document: Document, slot: Slot, library: Library) -> dict[str, str]:
    """Returns the sample of a group's input, with paths relative to this document."""
    if document.nodes[slot.node].type not in GROUP_TYPES:
        return {}
    inner = library.group(document, slot.node)
    inputs = inner.nodes[slot.port].inputs
    paths = {name: path for name in (SAMPLE, SAMPLE_FOR) if isinstance(path := inputs.get(name), str)}
    return {name: rebase(path, inner.folder, document.folder) for name, path in paths.items()}


def demoted(document: Document, id: str, library: Library, types: WireTypes) -> Document:
    """Writes a parameter's value or wire on the inputs that it feeds, and removes the parameter.

    The parameter stays if removing it would change the picture, as when it converts its input's type.
    """
    node, slot = document.nodes[id], Slot(id, "value")
    own, value = port_at(document, slot, library), value_at(document, slot, library)
    readers = {
        each: port_at(document, each, library) for source, each in wires(document) if source.node == id
    }
    if source := source_of(document, value, library):
        converting = (
            own.type in FIELD_TYPES and type_on_wire(document, source, library, types).type != own.type
        )
        if converting and not all(port.setting or port.type == own.type for port in readers.values()):
            return document
        return removed(redirected(document, id, source), [id], library)
    if value is None and node.inputs.get(SAMPLE):
        return document  # Only a parameter can have a sample.
    if own.type == "image":
        settings = {key: node.inputs[key] for key in ("colorspace", "filter", "wrap") if key in node.inputs}
        for reader, port in readers.items():
            document = with_value(document, reader, value, library) if port.setting else document
        if any(not port.setting for port in readers.values()):
            reader_type, file_input = find_role("picture_reader")
            return with_node(document, id, Node(reader_type, {file_input: value, **settings}))
        return removed(document, [id], library)
    for reader, port in readers.items():
        if (literal := _converted_literal(value, own, port)) is None:
            return with_node(document, id, node)
        document = with_value(document, reader, literal, library)
    return removed(document, [id], library)


def flipped(document: Document, ids: Iterable[str]) -> Document:
    """Flips bool parameters. One that has keyframes or a wire stays as it is."""
    for id in ids:
        node = document.nodes[id]
        if not isinstance(value := node.inputs.get("value"), dict):
            document = with_node(document, id, replace(node, inputs={**node.inputs, "value": not value}))
    return document


def _converted_literal(value: Any, own: Port, port: Port) -> Any:
    """Converts a parameter's value to the equivalent literal for a port, or returns None if there is none."""
    if isinstance(value, dict) or own.type in (*PATH_TYPES, "text", "gradient", "curve"):
        return value if own.type == port.type or {own.type, port.type} <= {*PATH_TYPES} else None
    with suppress(FxloomError):
        meant: Expr = literals.parse(value, own, Path())
        if port.setting:
            return own.options[int(meant._numbers[0])] if own.options else value
        wanted = meant
        if port.type in FIELD_TYPES and converts(meant.type, port.type):
            wanted = convert(meant, port.type)  # type: ignore[arg-type]
        elif meant.type == "int" and port.type == "number":
            wanted = convert(meant, "float")
        numbers = list(wanted._numbers)
        for candidate in (value, numbers if len(numbers) > 1 else numbers[0]):
            with suppress(FxloomError):
                if literals.parse(candidate, port, Path()) is wanted:
                    return candidate
    return None
