"""Sorts nodes topologically for tracing, and reports cycles."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import groupby

from fxloom._base.errors import FxloomError
from fxloom._compile.flat_graph import FlatGraph, FlatNode, Wire, find
from fxloom._registry.ports import can_be_delayed
from fxloom._registry.structural_names import REPEAT_PART


def upstream(graph: FlatGraph, roots: Iterable[str]) -> set[str]:
    """Returns the roots and every node that they depend on."""
    found, todo = set(roots), list(roots)
    while todo:
        for _, wire in find(graph, todo.pop()).wires():
            if wire.node not in found:
                found.add(wire.node)
                todo.append(wire.node)
    return found


def order(graph: FlatGraph, ids: set[str]) -> tuple[list[str], list[FxloomError]]:
    """Puts each node after its sources, and returns an error for each cycle that is not feedback."""
    waiting = {id: {wire.node for _, wire in find(graph, id).wires()} for id in ids}
    needs = {id: {wire.node for wire in _direct_wires(find(graph, id))} for id in ids}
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
            places = (str(graph[id].place.node) for id in (*cycle, cycle[0]))
            names = [name for name, _ in groupby(places)]  # The parts of a repeat share its name.
            names *= 2 if len(names) == 1 else 1
            shown = " -> ".join(names if len(names) <= 24 else [*names[:12], "...", *names[-12:]])
            message = f"these nodes form a cycle: {shown}; {_remedy({id: graph[id] for id in cycle})}"
            closing = next(wire for wire in _direct_wires(graph[cycle[0]]) if wire.node == cycle[-1])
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


def _feedback_inputs(node: FlatNode) -> list[str]:
    return [name for name, port in node.type.ports().items() if port.type == "feedback"] if node.type else []


def _direct_wires(node: FlatNode) -> list[Wire]:
    feedback = _feedback_inputs(node)
    return [wire for name, wire in node.wires() if name not in feedback]


def _remedy(cycle: FlatGraph) -> str:
    types = [
        node.type.ports()[name].type if node.type else "field"
        for node in cycle.values()
        for name, wire in node.wires()
        if wire.node in cycle
    ]
    if not any(map(can_be_delayed, types)):
        return f"{types[0]} cannot be made from itself, even through a delay"
    for node in cycle.values():
        if node.type and node.type.name != REPEAT_PART and (inputs := _feedback_inputs(node)):
            return f"{node.place.node!r} can close one only through {' or '.join(map(repr, inputs))}"
    return "only a delay can close one"


def _cycle(id: str, needs: dict[str, set[str]]) -> list[str]:
    """A cycle upstream of a node, from its lowest id, in the direction that its wires run."""
    path: dict[str, int] = {}
    while id not in path:
        path[id] = len(path)
        id = min(needs[id])
    ring = list(path)[path[id] :][::-1]
    start = ring.index(min(ring))
    return [*ring[start:], *ring[:start]]
