"""The description of one type of node."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from fxloom._registry.hints import Hint, Role, RoleName
from fxloom._registry.ports import Port

H = TypeVar("H", bound=Hint)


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
    hints: tuple[Hint, ...] = ()

    @property
    def summary(self) -> str:
        return " ".join(self.doc.partition("\n\n")[0].split())

    def ports(self) -> dict[str, Port]:
        """Returns the input ports, by the names that a graph file uses."""
        return {port.name: port for port in self.inputs.values()}

    def hints_of(self, kind: type[H]) -> list[H]:
        return [hint for hint in self.hints if isinstance(hint, kind)]

    def hint(self, kind: type[H]) -> H | None:
        return next(iter(self.hints_of(kind)), None)

    def role(self, name: RoleName) -> Role | None:
        return next((role for role in self.hints_of(Role) if role.name == name), None)
