"""Sample pictures: those that were made for another picture, and are used only together with it.

An image parameter with no `value` takes its `sample`, as long as its graph still works on the file that
`sample_for` names. So a bundled mask covers the bundled sprite, and never a user's own.
"""

import filecmp
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from fxloom._base.errors import FxloomError
from fxloom._compile.flat_graph import FlatGraph, FlatNode
from fxloom._registry import literals
from fxloom._registry.ports import PATH_TYPES, Port
from fxloom._registry.structural import SAMPLE, SAMPLE_FOR
from fxloom._registry.structural_names import PARAMETER

_PATH = Port("", "file")


def with_samples_settled(flat: "FlatGraph") -> dict[str, "FlatNode"]:
    """The graph with each sample in its parameter's `value`, where it may be used.

    Afterwards only a parameter whose sample had to be left out has the input `sample`.
    """
    graph, wiring = dict(flat), cache(lambda: _Wiring(flat))
    for id in sorted(left_out(flat), key=lambda id: flat[id].depth):
        node = graph[id]
        inputs = {name: value for name, value in node.inputs.items() if name not in (SAMPLE, SAMPLE_FOR)}
        if "value" in inputs or _file(node.inputs[SAMPLE]) is None:
            graph[id] = replace(node, inputs=inputs)
        elif not isinstance(owner := _file(node.inputs.get(SAMPLE_FOR)), Path):
            message = f"a sample needs {SAMPLE_FOR!r}, the path of the file that it was made for"
            graph[id] = replace(node, type=None, error=FxloomError(message, node.place.at(SAMPLE_FOR)))
        elif any(_holds(graph, other, owner) for other in wiring().beside(id)):
            graph[id] = replace(node, inputs={**inputs, "value": node.inputs[SAMPLE]})
    return graph


def _group_of(id: str) -> str:
    return id.rpartition("/")[0]


class _Wiring:
    def __init__(self, graph: "FlatGraph") -> None:
        self._used: dict[str, set[str]] = defaultdict(set)
        self._groups: dict[str, set[str]] = defaultdict(set)
        for id, node in graph.items():
            for _, wire in node.wires():
                self._used[_group_of(wire.node)].add(wire.node)
                self._groups[wire.node].add(_group_of(id))

    def beside(self, id: str) -> set[str]:
        """The other nodes that are wired to something, in a node's own graph and in groups that it feeds."""
        return set[str]().union(*(self._used[group] for group in {_group_of(id), *self._groups[id]})) - {id}


def left_out(graph: "FlatGraph") -> set[str]:
    """The parameters whose samples are not used, and that have no picture in their place."""
    return {id for id, node in graph.items() if SAMPLE in node.inputs and _is_parameter(node)}


def _is_parameter(node: "FlatNode") -> bool:
    return node.type is not None and node.type.name == PARAMETER


def _file(input: Any) -> Any:
    """The path or the array that is written on an input, or None."""
    with suppress(FxloomError):  # The trace reports a bad path, on its own node.
        if hasattr(input, "folder"):
            value = input.value
            return literals.parse(value, _PATH, input.folder) if isinstance(value, str | Path) else value
    return None


def _holds(graph: "FlatGraph", id: str, owner: Path) -> bool:
    """Whether a node reads this file, or is a parameter whose wire is made of this file and no other."""
    sources = list(_sources(graph, id))
    files = [file for source in sources for file in _files(graph[source], graph[id])]
    kept = not any(graph[source].replaced for source in sources)
    return kept and bool(files) and all(_is_same_file(file, owner) for file in files)


def _sources(graph: "FlatGraph", id: str) -> Iterator[str]:
    seen, waiting = set(), [id] if id in graph else []
    while waiting:
        if (current := waiting.pop()) in graph and current not in seen:
            seen.add(current)
            yield current
            if _is_parameter(graph[id]):
                waiting += [wire.node for _, wire in graph[current].wires()]


def _files(node: "FlatNode", holder: "FlatNode") -> Iterator[Any]:
    """On the way to a picture only pictures count, and not a colour table or a shader."""
    is_image = holder.type and _is_parameter(holder) and holder.type.inputs["value"].type == "image"
    types = ("image", "picture") if is_image else PATH_TYPES
    for port in node.type.inputs.values() if node.type else ():
        counts = port.type in types and port.name not in (SAMPLE, SAMPLE_FOR)
        if counts and (file := _file(node.inputs.get(port.name))) is not None:
            yield file


def _is_same_file(file: Any, owner: Path) -> bool:
    """A copy counts too."""
    with suppress(OSError):
        return isinstance(file, Path) and (file == owner or filecmp.cmp(file, owner, shallow=False))
    return False
