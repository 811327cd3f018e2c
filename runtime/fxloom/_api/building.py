"""Adds nodes to a document from code. Everything that needs no tracing is checked at once."""

import keyword
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from fxloom._base import limits
from fxloom._base.errors import FxloomError, SourceLocation, UsageError, suggest
from fxloom._base.paths import BUNDLED
from fxloom._document.library import Library
from fxloom._document.model import Document, Node
from fxloom._registry import literals
from fxloom._registry.node_types import find_type
from fxloom._registry.ports import PATH_TYPES, Port
from fxloom._registry.structural_names import GROUP_TYPES, OUTPUT
from fxloom._render.overrides import with_input


@dataclass(frozen=True)
class NodeOutput:
    """A node's main output, to give to an input. `wire["name"]` is another of its outputs."""

    _owner: object = field(repr=False)
    _node: str
    _port: str
    _ports: tuple[str, ...] = field(repr=False)

    def __getitem__(self, name: str) -> "NodeOutput":
        if name not in self._ports:
            raise UsageError(
                f"the node {self._node!r} has no output {name!r}{suggest(str(name), self._ports)}"
            )
        return replace(self, _port=name)

    def __repr__(self) -> str:
        return f"<wire from {self._node}.{self._port}>"


def to_stored_value(owner: object, value: Any, port: Port) -> Any:
    """Convert a value, or a wire of the effect `owner`, to the form that a graph file stores."""
    if isinstance(value, NodeOutput):
        if value._owner is not owner:
            raise FxloomError("this wire is from a node of another effect")
        return {"from": f"{value._node}.{value._port}"}
    if port.many and isinstance(value, list | tuple):
        return [to_stored_value(owner, item, port) for item in value]
    return literals.from_python(value, port)


def to_stored_copy(owner: object, value: Any, port: Port) -> Any:
    """Like `to_stored_value`, but unaffected by later changes to the value or the working directory."""
    if port.type in PATH_TYPES and isinstance(value, str) and not value.startswith(BUNDLED):
        value = literals.parse(value, port, Path.cwd()) or ""  # A Path is saved relative to the graph.
    return deepcopy(to_stored_value(owner, value, port))


def with_node(
    owner: object, document: Document, library: Library, type: str, id: str | None, inputs: Mapping[str, Any]
) -> tuple[Document, NodeOutput]:
    if not (isinstance(type, str) and isinstance(id, str | None) and id != ""):
        raise UsageError(f"a node needs a type, and may have an id, both as text; not {type!r} and {id!r}")
    if id in document.nodes:
        raise UsageError(f"there is already a node {id!r}", SourceLocation(document.path))
    limits.require(len(document.nodes) + 1, limits.NODES, "the graph would have {} nodes")
    id = id or _free_id(document, "image" if type == OUTPUT else type)
    document = replace(document, nodes={**document.nodes, id: Node(type)})
    given = {
        name[:-1] if name.endswith("_") and keyword.iskeyword(name[:-1]) else name: value
        for name, value in inputs.items()
    }
    base = find_type(type)
    for port in base.inputs.values() if base else ():  # Settings first, as they may decide the other ports.
        if port.setting and port.name in given and not isinstance(given[port.name], NodeOutput | dict):
            document = with_input(document, id, port, given.pop(port.name), partial(to_stored_copy, owner))
    try:
        shaped = library.type_of(document, id)
    except FxloomError as error:
        raise UsageError(error._problem.message, error._problem.place) from None
    ports = shaped.ports()
    for name, value in given.items():
        if name not in ports:
            raise UsageError(
                f"it has no input {name!r}{suggest(name, ports)}", SourceLocation(document.path, id)
            )
        document = with_input(document, id, ports[name], value, partial(to_stored_copy, owner))
    outputs = tuple(shaped.outputs)
    main = library.group(document, id).default_output if type in GROUP_TYPES else next(iter(outputs), None)
    return document, NodeOutput(owner, id, "out" if "out" in outputs or not main else main, outputs)


def _free_id(document: Document, stem: str) -> str:
    numbered = (f"{stem}_{number}" for number in count(len(document.nodes) + 1))
    return stem if stem not in document.nodes else next(id for id in numbered if id not in document.nodes)
