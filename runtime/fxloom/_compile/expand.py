"""Expanding groups: a document and the files that it calls become one flat graph.

A group's inputs are grafted onto its parameters, and wires from it lead to its outputs, so that nothing
later can tell a group from loose nodes. A fault stays on its node and counts only if that node is needed.
"""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from fxloom._base import limits
from fxloom._base.errors import FxloomError, SourceLocation, located, suggest
from fxloom._base.json import brief
from fxloom._base.timeline import Timeline
from fxloom._compile.flat_graph import FlatNode, Input, Wire, Written, flat_id, items
from fxloom._compile.repeat_nodes import RepeatNodes
from fxloom._compile.samples import with_samples_settled
from fxloom._document.library import Library, split_source
from fxloom._document.model import Document, Node
from fxloom._registry.node_type import NodeType
from fxloom._registry.structural import FED_BACK, ROUNDS, bypass
from fxloom._registry.structural_names import GROUP_TYPES, PARAMETER, REPEAT, REPEAT_ROUND

_MOST_READ = 2 * limits.NODES
"""Nodes in all the files together. Past this, the exact count is not worth reading the rest for."""
_MOST_HINTS = 50
"""Finding a near name looks at every node, so thousands of wires to nowhere cannot each have one."""


def expand(
    document: Document, library: Library | None = None, replaced: Collection[str] = ()
) -> dict[str, FlatNode]:
    """`replaced` names the parameters whose pictures a host will exchange for its user's own."""
    graph = flatten(document, library)
    stand_ins = {id: replace(graph[id], replaced=True) for id in map(flat_id, replaced) if id in graph}
    return with_samples_settled(graph | stand_ins)


def flatten(document: Document, library: Library | None = None) -> dict[str, FlatNode]:
    """The first half of `expand`, for a caller that changes values before the samples are settled."""
    expansion = _Expansion(library or Library(), Timeline().with_stated(document.canvas).step_rate)
    with located(SourceLocation(document.path)):
        count, depth = expansion.measure(document, ())
        limits.require(depth, limits.GROUP_DEPTH, "groups are nested {} deep")
        limits.require(count, limits.NODES, "with its groups expanded, the graph has {} nodes")
    expansion.add(document, "", {}, expansion.canvas_rate)
    return expansion.nodes


class _Expansion:
    def __init__(self, library: Library, canvas_rate: float) -> None:
        self.library, self.canvas_rate = library, canvas_rate
        self.nodes: dict[str, FlatNode] = {}
        self._measures: dict[int, tuple[int, int]] = {}
        self._loose_wires = self._nodes_read = 0
        self._repeats: dict[str, RepeatNodes] = {}
        """By the prefix of their bodies' ids."""
        self._files: dict[int, str | None] = {}
        self._types: dict[tuple[int, str], NodeType | FxloomError] = {}

    def measure(self, document: Document, callers: tuple[Document, ...]) -> tuple[int, int]:
        """The number of nodes and the depth of groups that expanding would give, without expanding."""
        if id(document) not in self._measures:
            limits.require(len(callers), limits.GROUP_DEPTH, "groups are nested at least {} deep")
            self._nodes_read += len(document.nodes) - 1
            if self._nodes_read > _MOST_READ:
                limits.require(
                    self._nodes_read, limits.NODES, "the graph and its groups have at least {} nodes"
                )
            chain, count, depth = (*callers, document), len(document.nodes), 0
            for group in document.ids_of(*GROUP_TYPES):
                try:
                    inner = self.library.group(document, group)
                except FxloomError:
                    continue  # It is reported on its node.
                if any(self._file(inner) == self._file(caller) for caller in chain):
                    names = " -> ".join(d.path.name for d in (*chain, inner) if d.path)
                    raise FxloomError(
                        f"a group holds itself: {names}", SourceLocation(document.path, group, "graph")
                    )
                inner_count, inner_depth = self.measure(inner, chain)
                count, depth = count + max(inner_count - 1, 0), max(depth, inner_depth + 1)
            self._measures[id(document)] = count, depth
        return self._measures[id(document)]

    def _file(self, document: Document) -> str | None:
        if id(document) not in self._files:
            self._files[id(document)] = os.path.realpath(document.path) if document.path else None
        return self._files[id(document)]

    def _type(self, document: Document, node_id: str) -> NodeType | FxloomError:
        if (key := (id(document), node_id)) not in self._types:
            try:
                self._types[key] = self.library.type_of(document, node_id)
            except FxloomError as error:
                self._types[key] = error
        return self._types[key]

    def add(
        self,
        document: Document,
        prefix: str,
        arguments: Mapping[str, Input],
        caller_rate: float,
        repeat: RepeatNodes | None = None,
    ) -> None:
        """`repeat` is the nearest repeat around the document."""
        stated = document.canvas["step_rate"]
        rate = caller_rate if stated == "auto" else float(stated)
        own_rate = None if rate == self.canvas_rate else rate
        folder, depth = document.folder, prefix.count("/")
        for id, node in sorted(document.nodes.items()):
            name, type = self._flat_id(id, prefix), self._type(document, id)
            place = SourceLocation(document.path, prefix + id)
            try:
                if isinstance(type, FxloomError):
                    at = type._problem.place
                    own = (at.file, at.node) == (document.path, id)
                    raise FxloomError(type._problem.message, replace(at, node=place.node)) if own else type
                inputs = self._inputs(document, folder, node, type, prefix, place)
            except FxloomError as error:
                self.nodes[name] = self.nodes[flat_id(id, prefix)] = FlatNode(place, error=error, depth=depth)
                continue
            if node.muted:
                self.nodes[name] = FlatNode(place, bypass(type), _passed_on(type, inputs), depth=depth)
                continue
            if node.type in GROUP_TYPES:
                if node.type == REPEAT:
                    self._repeats[f"{name}/"] = own_repeat = RepeatNodes(f"{name}/", place, type)
                    self.nodes |= own_repeat.nodes(inputs.pop("rounds", None), repeat)
                nearest = self._repeats.get(f"{name}/", repeat)
                self.add(self.library.group(document, id), f"{name}/", inputs, rate, nearest)
                continue
            if node.type == REPEAT_ROUND and repeat:
                type, inputs = repeat.round_reader(type)
            if node.type == PARAMETER and id in arguments:
                inputs["value"] = arguments[id]
            self.nodes[name] = FlatNode(place, type, inputs, depth=depth, step_rate=own_rate)

    def _flat_id(self, id: str, prefix: str) -> str:
        return self._repeats[prefix].id_in_round(id) if prefix in self._repeats else flat_id(id, prefix)

    def _inputs(
        self, document: Document, folder: Path, node: Node, type: NodeType, prefix: str, place: SourceLocation
    ) -> dict[str, Input]:
        def one(value: Any, at: SourceLocation) -> Wire | Written:
            if isinstance(value, dict) and "keys" not in value:
                return self._wire(document, value, prefix, at)
            return Written(value, folder, at)

        ports, inputs = type.ports(), dict[str, Input]()
        for name, value in node.inputs.items():
            at = place.at(name)
            if name not in ports:
                what = _declarer(node, type)
                raise FxloomError(f"{what} has no input {name!r}{suggest(name, ports)}", at)
            if ports[name].many and value is not None:
                inputs[name] = tuple(
                    one(item, at) for item in (value if isinstance(value, list) else [value])
                )
            elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
                raise FxloomError("this input takes one wire, not a list", at)
            elif value is not None:
                inputs[name] = one(value, at)
        return inputs

    def _wire(self, document: Document, value: dict[str, Any], prefix: str, place: SourceLocation) -> Wire:
        if not isinstance(source := value.get("from"), str):
            raise FxloomError(
                f'expected {{"from": "node.port"}} or {{"keys": [...]}}, not {brief(value)}', place
            )
        id, port = split_source(source, document.nodes)
        if id not in document.nodes:
            self._loose_wires += 1
            near = suggest(id, document.nodes, list_all=False) if self._loose_wires <= _MOST_HINTS else ""
            raise FxloomError(f"the wire from {source!r} leads nowhere: there is no node {id!r}{near}", place)
        type = self._type(document, id)
        if isinstance(type, FxloomError):
            return Wire(flat_id(id, prefix), port, place)
        if type.name in GROUP_TYPES and port == "out" and port not in type.outputs:
            port = self.library.group(document, id).default_output or port
        if port not in type.outputs:
            raise FxloomError(f"the node {id!r} has no output {port!r}{suggest(port, type.outputs)}", place)
        if type.name in GROUP_TYPES and not document.nodes[id].muted:
            return Wire(flat_id(port, f"{flat_id(id, prefix)}/"), "out", place)
        if prefix in self._repeats:
            return self._repeats[prefix].source_in_round(id, port, place)
        return Wire(flat_id(id, prefix), port, place)


def _declarer(node: Node, type: NodeType) -> str:
    """What a node's ports come from."""
    if node.type in GROUP_TYPES:
        return f"this {node.type}"
    files = (node.inputs.get(name) for name, port in type.ports().items() if port.type == "file")
    file = next(files, None) if type.reshape and node.type != PARAMETER else None
    return Path(file).name if isinstance(file, str) else repr(node.type)


def _passed_on(type: NodeType, inputs: Mapping[str, Input]) -> dict[str, Input]:
    """The input of a muted node: the first wire that it has. For a group, `source` and then by name."""
    ports = [port for port in type.inputs.values() if not port.setting and port.type != "feedback"]
    if type.name in GROUP_TYPES:  # Its ports are in the order of their layout, which has no say in a picture.
        ports.sort(key=lambda port: (port.name != "source", port.name))
    if type.name == REPEAT:  # As with no rounds.
        ports.sort(key=lambda port: (not port.name.endswith(FED_BACK), port is ROUNDS))
    wires = (item for port in ports for item in items(inputs.get(port.name, ())) if isinstance(item, Wire))
    return {"value": first} if (first := next(wires, None)) else {}
