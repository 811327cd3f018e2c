"""A graph with its groups expanded, as every later step of the compiler reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fxloom._base.errors import FxloomError, SourceLocation
from fxloom._registry.node_type import NodeType


@dataclass(frozen=True)
class Wire:
    node: str
    port: str
    place: SourceLocation


@dataclass(frozen=True, eq=False)
class Written:
    """A literal or keyframes, with the folder that its paths start from."""

    value: Any
    folder: Path
    place: SourceLocation


Input = Wire | Written | tuple[Wire | Written, ...]


@dataclass(frozen=True)
class FlatNode:
    place: SourceLocation
    type: NodeType | None = None
    inputs: Mapping[str, Input] = field(default_factory=dict)
    error: FxloomError | None = None
    depth: int = 0
    """How many groups it is inside."""
    replaced: bool = False
    """Whether its picture only stands in for one that a host will give it."""
    step_rate: float | None = None
    """The rate that a group round it states, unless that is the canvas's own."""

    def wires(self) -> list[tuple[str, Wire]]:
        each = ((name, item) for name, input in self.inputs.items() for item in items(input))
        return [(name, item) for name, item in each if isinstance(item, Wire)]


FlatGraph = Mapping[str, FlatNode]


def items(input: Input) -> tuple[Wire | Written, ...]:
    return input if isinstance(input, tuple) else (input,)


def flat_id(id: str, prefix: str = "") -> str:
    """A node's id in the flat graph: its path through the groups, which no other id can imitate."""
    return prefix + id.replace("%", "%25").replace("/", "%2F")


def find(graph: FlatGraph, id: str) -> FlatNode:
    """A node by its flat id. Inside a group that could not be expanded, that group."""
    while id not in graph:
        id = id.rpartition("/")[0]
    return graph[id]
