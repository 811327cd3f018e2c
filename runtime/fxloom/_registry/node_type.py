"""The description of one type of node."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from fxloom._registry.ports import Port


@dataclass(frozen=True)
class NodeType:
    name: str
    category: str
    doc: str
    function: Callable[..., Any]
    inputs: Mapping[str, Port]
    """The input ports, by the names of the function's arguments."""
    outputs: Mapping[str, str]
    synonyms: tuple[str, ...] = ()
    reshape: Callable[["NodeType", Callable[[str], Any]], "NodeType"] | None = None
    """Computes the ports of one node, given a function that reads its settings."""
    ends: Callable[..., Any] | None = None
    """Computes the time at which the node is finished, from some of its inputs."""

    @property
    def summary(self) -> str:
        return " ".join(self.doc.partition("\n\n")[0].split())

    def ports(self) -> dict[str, Port]:
        """Returns the input ports, by the names that a graph file uses."""
        return {port.name: port for port in self.inputs.values()}
