"""Moves nodes into a group and out of it, without changing the picture."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from fxloom._base.errors import FxloomError
from fxloom._base.paths import rebase
from fxloom._document.edits.layout import Point, placed, position, with_layout
from fxloom._document.edits.nodes import added, free_id, removed, renamed, taken_ids, without_reroutes
from fxloom._document.edits.slots import (
    Slot,
    WireSource,
    default_of,
    is_wire,
    port_at,
    rewired,
    source_of,
    wires,
    with_node,
    with_value,
)
from fxloom._document.library import Library
from fxloom._document.model import Document, Node
from fxloom._document.save import moved
from fxloom._ir.typed import converts
from fxloom._registry.ports import OPEN_TYPES
from fxloom._registry.structural import FED_BACK, ROUNDS
from fxloom._registry.structural_names import GROUP, OUTPUT, PARAMETER, REPEAT, REPEAT_ROUND, REROUTE
from fxloom_editor.model import links
from fxloom_editor.model.clipboard import corner, part, pasted
from fxloom_editor.model.parameters import demoted
from fxloom_editor.model.wiring import WireTypes, parameter_behind, type_on_wire

_COLUMN, _ROW = 240, 150


class Grouped(NamedTuple):
    outer: Document
    inner: Document
    id: str


def reference_to(path: Path, document: Document) -> str:
    """Returns a file's path in the form that a document stores."""
    return rebase(path.name, path.absolute().parent, document.folder)


def grouped(
    document: Document, ids: Collection[str], path: Path, library: Library, types: WireTypes
) -> Grouped:
    """Moves nodes into a new graph at `path`. Parameters and outputs stay in the outer graph."""
    inside = [id for id in document.nodes if id in ids and document.nodes[id].type not in (PARAMETER, OUTPUT)]
    if not inside:
        raise FxloomError("select some nodes to group; parameters and outputs stay outside")
    inner, all_wires = part(document, inside), list(wires(document, library))
    entering = {s: slot for s, slot in reversed(all_wires) if slot.node in inside and s.node not in inside}
    leaving = dict.fromkeys(s for s, slot in all_wires if s.node in inside and slot.node not in inside)
    if not leaving:  # A group with no output could be neither wired nor previewed.
        last = max(inside, key=lambda id: position(document, id) or (0, 0))
        leaving = dict.fromkeys(WireSource(last, port) for port in _outputs(document, last, library)[:1])

    (left, top), taken = corner(inner), {"graph", ROUNDS.name, *inside}
    right = max((position(document, id) or (0, 0))[0] for id in inside)
    names: dict[WireSource, str] = {}
    for source in sorted(entering, key=lambda each: (position(document, each.node) or (0, 0))[::-1]):
        wanted = source.node if source.port == "out" else source.port
        taken.add(names.setdefault(source, free_id(wanted, taken)))
    renamed_wires = rewired(
        document, lambda source: WireSource(names[source]) if source in names else source, library
    )
    # A stated rate would not follow later changes to the caller's.
    inner = replace(part(renamed_wires, inside), canvas={**document.canvas, "step_rate": "auto"})
    for row, (source, name) in enumerate(names.items()):
        parameter = _parameter(document, source, entering[source], library, types)
        inner = placed(with_node(inner, name, parameter), {name: (left - _COLUMN, top + row * _ROW)})
    results = {}
    for row, source in enumerate(leaving):
        wanted = "out" if len(leaving) == 1 else f"{source.node}_{source.port}"
        output = Node(OUTPUT, {"value": source.wire})
        inner, results[source] = added(inner, wanted, output, (right + _COLUMN, top + row * _ROW))

    id = free_id(path.stem, taken_ids(document) - {*inside})
    call = Node(GROUP, {"graph": reference_to(path, document), **{n: s.wire for s, n in names.items()}})
    outer = rewired(
        document, lambda source: WireSource(id, results[source]) if source in results else source, library
    )
    outer = part(outer, outer.nodes.keys() - inside)
    outer = replace(document, nodes={**outer.nodes, id: call}, layout=outer.layout)
    outer = placed(outer, {id: ((left + right) / 2, top)})
    entries = [(s, slot) for s, slot in all_wires if s in names and slot.node in inside]
    exits = [(s, slot) for s, slot in all_wires if s in results and slot.node not in inside]
    ends = {(s, slot): (s, Slot(id, names[s])) for s, slot in entries}
    ends |= {(s, slot): (WireSource(id, results[s]), slot) for s, slot in exits}
    outer = links.carried(document, outer, ends, library)
    inner = links.carried(
        document, inner, {(s, slot): (WireSource(names[s]), slot) for s, slot in entries}, library
    )
    return Grouped(outer, moved(inner, path, library), id)


def repeated(
    document: Document, ids: Collection[str], path: Path, library: Library, types: WireTypes
) -> Grouped:
    """Moves nodes into a new graph that is repeated. Each output is fed back to an input of its type."""
    outer, inner, id = grouped(document, ids, path, library, types)
    call = outer.nodes[id]
    free = {
        name: type_on_wire(document, source, library, types)
        for name in inner.ids_of(PARAMETER)
        if (source := source_of(document, call.inputs[name], library))
    }
    names = {}
    for output in inner.ids_of(OUTPUT):
        source = source_of(inner, inner.nodes[output].inputs["value"])
        made = type_on_wire(document, source, library, types) if source else None
        fitting = [name for name, given in free.items() if made and converts(made.type, given.type)]
        # A picture is likelier to be what is worked on than a number is.
        if fitting and output + FED_BACK not in inner.nodes:
            name = max(fitting, key=lambda name: (free[name] == made, free[name].varies))
            names[name] = output + FED_BACK
            del free[name]
    inputs = {names.get(name, name): value for name, value in call.inputs.items()}
    return Grouped(with_node(outer, id, Node(REPEAT, inputs)), renamed(inner, names), id)


def feeds_back(document: Document, id: str, library: Library) -> bool:
    """Whether a group has an output that a repeat would feed back."""
    type = library.type_of(document, id)
    return any(name + FED_BACK in type.inputs for name in type.outputs)


def with_call_type(document: Document, id: str, type: str) -> Document:
    """Turns a group into a repeat of the same graph, or a repeat into a group."""
    node = document.nodes[id]
    inputs = {name: value for name, value in node.inputs.items() if name != ROUNDS.name}
    return with_node(document, id, replace(node, type=type, inputs=inputs))


def new_repeat(document: Document, path: Path) -> tuple[Node, Document]:
    """Returns a repeat for a document, and its body at `path`, which passes a picture on unchanged."""
    nodes = {
        f"image{FED_BACK}": Node(PARAMETER, {"kind": "image"}),
        "round": Node(REPEAT_ROUND),
        "image": Node(OUTPUT, {"value": WireSource(f"image{FED_BACK}").wire}),
    }
    body = Document(nodes, {**document.canvas, "step_rate": "auto"}, path=path)
    places: list[Point] = [(0, 0), (0, 2 * _ROW), (3 * _COLUMN, 0)]
    call = Node(REPEAT, {"graph": reference_to(path, document)})
    return call, placed(body, dict(zip(nodes, places, strict=True)))


def _outputs(document: Document, id: str, library: Library) -> list[str]:
    try:
        return list(library.type_of(document, id).outputs)
    except FxloomError:
        return []


def _parameter(
    document: Document, source: WireSource, reader: Slot, library: Library, types: WireTypes
) -> Node:
    """Makes a parameter that passes a wire on unchanged. An outer parameter is copied."""
    if outer_parameter := parameter_behind(document, source):
        inputs = document.nodes[outer_parameter].inputs
        return Node(PARAMETER, {name: value for name, value in inputs.items() if not is_wire(value)})
    kind, port = type_on_wire(document, source, library, types).type, port_at(document, reader, library)
    if kind in ("color", *OPEN_TYPES):  # An image takes any field, and converts none.
        return Node(PARAMETER, {"kind": "image"})
    limits = {"min": port.min, "max": port.max} if kind == port.type else {}
    return Node(PARAMETER, {"kind": kind, **limits})


def ungrouped(document: Document, id: str, library: Library, types: WireTypes) -> tuple[Document, list[str]]:
    """Replaces a group with its nodes. It returns the document and the ids of those nodes."""
    type, inner = library.type_of(document, id), library.group(document, id)
    if document.nodes[id].type == REPEAT:
        raise FxloomError(f"{id!r} is a repeat; use Stop repeating before ungrouping it")
    if document.nodes[id].muted:
        raise FxloomError(f"unmute {id!r} before ungrouping it")
    at: Point = position(document, id) or (0, 0)
    result, names = pasted(with_layout(document, {id: {"links": None}}), inner, at, library)
    parameters, outputs = ({old: names[old] for old in inner.ids_of(each)} for each in (PARAMETER, OUTPUT))
    for old, new in parameters.items():
        if (given := document.nodes[id].inputs.get(old)) is not None:
            result = with_value(result, Slot(new, "value"), given, library)
    for new in outputs.values():
        result = with_node(result, new, replace(result.nodes[new], type=REROUTE, extra={}))

    def through(source: WireSource) -> WireSource:
        return (
            WireSource(outputs[source.port]) if source.node == id and source.port in type.outputs else source
        )

    result = removed(rewired(result, through, library), [id], library)
    result = without_reroutes(result, outputs.values(), library)
    for new in parameters.values():
        result = demoted(result, new, library, types)
    sources = {slot: source for source, slot in wires(result, library)}
    ends = {
        (s, slot): (sources[slot], slot)
        for s, slot in wires(document, library)
        if s.node == id and slot in sources
    }
    result = links.carried(document, result, ends, library)
    return result, [new for new in names.values() if new in result.nodes]


def with_updated_ports(
    caller: Document, id: str, before: Library, after: Library, names: Mapping[str, str]
) -> Document:
    """Updates a group's node after its graph changed: renames ports, and drops those that are gone.

    A value that was the parameter's default follows the default, so that changing it inside shows.
    """
    try:
        old, new = (library.type_of(caller, id) for library in (before, after))
    except FxloomError:
        return caller
    old_ports, new_ports, node = old.ports(), new.ports(), caller.nodes[id]
    inputs: dict[str, Any] = {}
    for name, value in node.inputs.items():
        was, now = old_ports.get(name), new_ports.get(names.get(name, name))
        if was is None or name == "graph":
            inputs[name] = value
        elif now and (is_wire(value) or (now.type, now.options) == (was.type, was.options)):
            follows = value == default_of(caller, id, was, before)
            inputs[now.name] = default_of(caller, id, now, after) if follows else value
    if inputs != node.inputs:
        caller = with_node(caller, id, replace(node, inputs=inputs))
    for source, slot in reversed(list(wires(caller, before))):
        if source.node == id and source.port in old.outputs:
            port = names.get(source.port, source.port)
            if port not in new.outputs:
                caller = with_value(caller, slot, None, after)
            elif port != source.port:
                caller = with_value(caller, slot, WireSource(id, port).wire, after)
    return caller
