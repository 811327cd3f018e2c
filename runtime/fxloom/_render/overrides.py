"""A caller's values, written into a copy of the document."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from fxloom import _limits, _literals
from fxloom._compile.expand import Library, split_source
from fxloom._document import PARAMETER, Document
from fxloom._ports import Port
from fxloom._problems import FxloomError, Place, UsageError, suggest


def with_values(
    document: Document, library: Library, values: Iterable[tuple[str, Any]], spell: Callable[[Any, Port], Any]
) -> Document:
    """Each name is a parameter or `node.input`. `spell` turns a value into the file's form of it."""
    for name, given in values:
        id, port = _target(document, library, name)
        value, node = spell(given, port), document.nodes[id]
        try:
            if port.many and isinstance(value, list):
                value = [_checked(item, port) for item in value]
            else:
                value = _checked(value, port)
        except FxloomError as error:
            raise UsageError(str(error), Place(document.path, id, port.name)) from None
        nodes = {**document.nodes, id: replace(node, inputs={**node.inputs, port.name: value})}
        document = replace(document, nodes=nodes)
    return document


def _checked(value: Any, port: Port) -> Any:
    parsed = _literals.parse(value, port, Path.cwd())
    return str(parsed) if isinstance(parsed, Path) else value  # A path starts at the caller, not the graph.


def _target(document: Document, library: Library, name: str) -> tuple[str, Port]:
    parameters = document.ids_of(PARAMETER)
    id, input = (name, "value") if name in parameters else split_source(name, document.nodes)
    if id not in document.nodes:
        what, known = ("node", document.nodes) if "." in name else ("parameter", parameters)
        raise UsageError(f"the graph has no {what} {id!r}{suggest(id, known)}", Place(document.path))
    ports = library.type_of(document, id).ports()
    if input not in ports:
        problem = f"it has no input {input!r}{suggest(input, ports)}"
        if name == id:
            problem = (
                f"it is not a parameter; name one of its inputs, as in {id}.{next(iter(ports), 'INPUT')}"
            )
        raise UsageError(problem, Place(document.path, id))
    return id, ports[input]


def with_size(document: Document, size: tuple[int, int] | None) -> Document:
    if size is None:
        return document
    try:
        _limits.require_texture(*size, 4)
    except FxloomError as error:
        raise UsageError(str(error)) from None
    return replace(document, canvas={**document.canvas, "size": list(size)})
