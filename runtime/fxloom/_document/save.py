"""Saves a document, with every input written out and its paths adjusted to the new folder."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fxloom._base.errors import FxloomError, SourceLocation, UsageError
from fxloom._base.paths import rebase
from fxloom._document.library import Library, split_source
from fxloom._document.model import Document, Node, serialize
from fxloom._files.atomic import replacing
from fxloom._registry.node_type import NodeType
from fxloom._registry.node_types import has_ports_from_a_file, node_types
from fxloom._registry.ports import PATH_TYPES
from fxloom._registry.structural import SAMPLE, SAMPLE_FOR
from fxloom._registry.structural_names import GROUP_TYPES, PARAMETER, REPEAT


def save(document: Document, path: Path, library: Library | None = None) -> Document:
    """Writes a graph file atomically, and returns the document as it now is on disk."""
    saved = moved(document, path, library or Library())
    with replacing(path) as temporary:
        temporary.write_bytes(serialize(saved))
    return saved


def moved(document: Document, path: Path | None, library: Library) -> Document:
    """Returns the document as it must be saved at another path."""
    target = replace(document, path=path)
    types = {id: _type(document, id, library) for id in document.nodes}
    nodes = {id: _written_out(document, id, types, target.folder, library) for id in document.nodes}
    return replace(target, nodes=nodes)


def _type(document: Document, id: str, library: Library) -> NodeType | None:
    try:
        return library.type_of(document, id)
    except FxloomError:
        # A node whose ports come from a broken file still has a path to keep. Any other stays as it is.
        name = document.nodes[id].type
        return node_types()[name] if has_ports_from_a_file(name) else None


def _written_out(
    document: Document, id: str, types: Mapping[str, NodeType | None], folder: Path, library: Library
) -> Node:
    node, type, inputs = document.nodes[id], types[id], dict[str, Any]()
    if type is None:
        return node
    ports = list(type.ports().items())
    own = ("graph", "rounds") if node.type == REPEAT else ("graph",)
    if node.type in GROUP_TYPES:
        # Not by their layout, or moving a node in one file would rewrite its callers.
        ports.sort(key=lambda port: (port[0] not in own, port[0]))
    for name, port in ports:
        value, base = node.inputs.get(name), document.folder
        if value is None and node.type == PARAMETER and name in (SAMPLE, SAMPLE_FOR):
            continue  # Few parameters have a sample, and there is no default to pin.
        if port.unused and name not in node.inputs:
            continue
        if value is None:
            value = port.literal
            if node.type in GROUP_TYPES and name not in own:
                base = library.group(document, id).folder
                # A default that is wired inside the group cannot be written on its caller.
                value = None if isinstance(value, dict) and "keys" not in value else value
        items = value if port.many and isinstance(value, list) else [value]
        items = [_with_port(item, document, types) for item in items]
        if port.type in PATH_TYPES:
            items = [_path(item, base, folder, SourceLocation(document.path, id, name)) for item in items]
        inputs[name] = items if port.many else items[0]
    return replace(
        node, inputs=inputs | {key: value for key, value in node.inputs.items() if key not in inputs}
    )


def _path(value: Any, old: Path, new: Path, place: SourceLocation) -> Any:
    """Rewrites one path for the new folder. A string is relative to `old`, and a Path came from a caller."""
    if isinstance(value, np.ndarray):
        raise UsageError("a graph file cannot hold an array; write it to a picture, and set that", place)
    if isinstance(value, Path):
        return rebase(value.name, value.parent, new)
    return rebase(value, old, new) if isinstance(value, str) else value


def _with_port(value: Any, document: Document, types: Mapping[str, NodeType | None]) -> Any:
    """Returns a wire with its `.out` written explicitly."""
    if isinstance(value, dict) and isinstance(source := value.get("from"), str):
        id, port = split_source(source, document.nodes)
        if (type := types.get(id)) and port in type.outputs:
            return {**value, "from": f"{id}.{port}"}
    return value
