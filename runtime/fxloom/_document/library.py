"""Loads the groups that a document uses, and resolves the type of each of its nodes."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from fxloom._base.errors import FxloomError, SourceLocation, located, suggest
from fxloom._base.json import brief, is_number
from fxloom._document import model
from fxloom._document.model import Document, Node
from fxloom._registry import literals
from fxloom._registry.node_type import NodeType
from fxloom._registry.node_types import default_value, find_type, load_plugins, node_types
from fxloom._registry.ports import Port
from fxloom._registry.structural import GROUP_FILE
from fxloom._registry.structural_names import GROUP_TYPES, OUTPUT, PARAMETER


class Library:
    """Loads and caches the graph files that a document uses as groups."""

    def __init__(self) -> None:
        self._documents: dict[str, Document] = {}
        self._paths: dict[tuple[Path, str | Path], Document] = {}
        self._parameters: dict[tuple[Path | None, str], tuple[Node, NodeType]] = {}
        self._group_types: dict[tuple[str, Path | None], tuple[Document, NodeType]] = {}

    def group(self, document: Document, id: str) -> Document:
        place = SourceLocation(document.path, id, "graph")
        reference = document.nodes[id].inputs.get("graph")
        if not reference or not isinstance(reference, str | Path):
            raise FxloomError(
                f"a {document.nodes[id].type} needs the path of a graph, not {brief(reference)}", place
            )
        if (key := (document.folder, reference)) not in self._paths:
            with located(place):
                path = literals.parse(reference, GROUP_FILE, document.folder)
            if (real := os.path.realpath(path)) not in self._documents:
                self._documents[real] = model.read(path, place)
            self._paths[key] = self._documents[real]
        return self._paths[key]

    def type_of(self, document: Document, id: str) -> NodeType:
        """Returns a node's type, with the ports that its settings give it."""
        node, key = document.nodes[id], (document.path, id)
        if node.type != PARAMETER:
            return self._type_of(document, id)
        # Cached, because the editor asks very often.
        if key not in self._parameters or self._parameters[key][0] is not node:
            self._parameters[key] = node, self._type_of(document, id)
        return self._parameters[key][1]

    def _type_of(self, document: Document, id: str) -> NodeType:
        node, place = document.nodes[id], SourceLocation(document.path, id)
        if not (base := find_type(node.type)):
            types = node_types()
            synonyms = {word: name for name, other in types.items() for word in other.synonyms}
            near = suggest(synonyms.get(node.type, node.type), types)
            skipped = "".join(f"; {failure.message}" for failure in load_plugins())
            raise FxloomError(f"unknown node type {node.type!r}{skipped}{near}", place)
        if node.type in GROUP_TYPES:
            inner = self.group(document, id)
            key = node.type, inner.path
            if key not in self._group_types or self._group_types[key][0] is not inner:
                self._group_types[key] = inner, self._group_type(base, inner)
            return self._group_types[key][1]

        def setting(name: str) -> Any:
            port, value = base.ports()[name], node.inputs.get(name)
            with located(place.at(name)):
                return default_value(port) if value is None else literals.parse(value, port, document.folder)

        with located(place):
            return base.reshape(base, setting) if base.reshape else base

    def _group_type(self, base: NodeType, inner: Document) -> NodeType:
        inputs = dict(base.inputs)
        for id in inner.ids_of(PARAMETER):
            if id in inputs:
                raise FxloomError(
                    f"a {base.name}'s parameter cannot be named {id!r}", SourceLocation(inner.path, id)
                )
            inputs[id] = self.parameter_port(inner, id)
        return replace(base, inputs=inputs, outputs=dict.fromkeys(inner.ids_of(OUTPUT), "any"))

    def parameter_port(self, document: Document, id: str) -> Port:
        """Returns the input port that a parameter becomes on a group."""
        written = document.nodes[id].inputs
        port = self.type_of(document, id).inputs["value"]
        low, high = (x if is_number(x := written.get(key)) else None for key in ("min", "max"))
        default = port.default if written.get("value") is None else written["value"]
        return replace(port, name=id, default=default, min=low, max=high, section=document.nodes[id].section)


def split_source(source: str, ids: Mapping[str, object]) -> tuple[str, str]:
    """Splits `"id.port"` or a bare `"id"` into a node and a port. Either may contain dots."""
    dots = [at for at, letter in enumerate(source[:1000]) if letter == "."]
    if dots and source.endswith(".out") and source[:-4] in ids:
        return source[:-4], "out"
    if source in ids or not dots:
        return source, "out"
    at = next((at for at in reversed(dots) if source[:at] in ids), dots[-1])
    return source[:at], source[at + 1 :]
