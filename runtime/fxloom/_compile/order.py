"""The order in which nodes are traced, and the cycles that have none."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush

from fxloom._compile.expand import FlatGraph, FlatNode, find
from fxloom._problems import FxloomError


def upstream(graph: FlatGraph, roots: Iterable[str]) -> set[str]:
    """The roots and all that they depend on."""
    found, todo = set(roots), list(roots)
    while todo:
        for _, wire in find(graph, todo.pop()).wires():
            if wire.node not in found:
                found.add(wire.node)
                todo.append(wire.node)
    return found


def order(graph: FlatGraph, ids: set[str]) -> tuple[list[str], list[FxloomError]]:
    """Each node after its sources, but for feedback that closes a loop; and an error for each other cycle."""
    waiting = {id: {wire.node for _, wire in find(graph, id).wires()} for id in ids}
    needs = {id: _direct_sources(find(graph, id)) for id in ids}
    readers = defaultdict(list)
    for id, sources in waiting.items():
        for source in sources:
            readers[source].append(id)
    # First the nodes that wait for nothing, then those that wait only for feedback.
    ready = sorted((bool(waiting[id]), id) for id in ids if not needs[id])
    ordered, cycles = [], []
    while waiting:
        if not ready:
            cycle = _cycle(min(waiting), needs)
            names = [str(graph[id].place.node) for id in (*cycle, cycle[0])]
            shown = " -> ".join(names if len(names) <= 24 else [*names[:12], "...", *names[-12:]])
            message = f"these nodes form a cycle: {shown}; only a delay can close one"
            closing = next(wire for _, wire in graph[cycle[0]].wires() if wire.node == cycle[-1])
            cycles.append(FxloomError(message, closing.place))
            ready = [(False, cycle[0])]
        _, id = heappop(ready)
        if waiting.pop(id, None) is None:
            continue
        ordered.append(id)
        for reader in readers[id]:
            if reader in waiting:
                waiting[reader].discard(id)
                needs[reader].discard(id)
                if not needs[reader]:
                    heappush(ready, (bool(waiting[reader]), reader))
    return ordered, cycles


def _direct_sources(node: FlatNode) -> set[str]:
    ports = node.type.ports() if node.type else {}
    return {wire.node for name, wire in node.wires() if ports[name].type != "feedback"}


def _cycle(id: str, needs: dict[str, set[str]]) -> list[str]:
    """A cycle upstream of a node, from its lowest id, in the direction that its wires run."""
    path: dict[str, int] = {}
    while id not in path:
        path[id] = len(path)
        id = min(needs[id])
    ring = list(path)[path[id] :][::-1]
    start = ring.index(min(ring))
    return [*ring[start:], *ring[:start]]
