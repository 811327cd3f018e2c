"""Finds the 3D objects of a graph, which can be exported whole or as materials."""

from collections.abc import Iterable

from fxloom._base.errors import SourceLocation, UsageError, suggest
from fxloom._compile.flat_graph import FlatGraph, Wire
from fxloom._registry.structural_names import OUTPUT, PARAMETER, REROUTE

_WIRE = "object3d"


def objects_in(graph: FlatGraph) -> dict[str, tuple[str, str]]:
    """Return the node and the port of each object, by its id or by its path through groups."""
    return {
        node.place.node: (id, port)
        for id, node in sorted(graph.items())
        if node.type and node.place.node and node.type.role("object")
        for port, type in node.type.outputs.items()
        if type == _WIRE
    }


def find_whole_object(graph: FlatGraph, name: str, place: SourceLocation) -> tuple[str, str]:
    """As `find_object`, but the node may also join several objects, and a group names what it gives."""
    found = whole_objects_in(graph)
    if name in found:
        return found[name]
    if not any(each.startswith(f"{name}/") for each in objects_in(graph)):
        raise _no_such_object(name, found, place)
    return find_object(graph, name, place)


def _no_such_object(name: str, known: Iterable[str], place: SourceLocation) -> UsageError:
    return UsageError(f"the graph has no 3D object {name!r}{suggest(name, known)}", place)


def whole_objects_in(graph: FlatGraph) -> dict[str, tuple[str, str]]:
    """Return the node and the port of all that gives objects, by name. A group must have one such output."""
    found, groups = dict[str, tuple[str, str]](), dict[str, list[tuple[str, str]]]()
    for id, node in sorted(graph.items()):
        if not (node.type and node.place.node) or node.type.name in (PARAMETER, REROUTE):
            continue
        for port in node.type.outputs:
            if _carries_objects(graph, id, port):
                if node.type.name == OUTPUT and node.depth:
                    groups.setdefault(node.place.node.rpartition("/")[0], []).append((id, port))
                else:
                    found[node.place.node] = id, port
    return dict(sorted((found | {name: each[0] for name, each in groups.items() if len(each) == 1}).items()))


def _carries_objects(graph: FlatGraph, id: str, port: str) -> bool:
    seen = set[str]()
    while id in graph and id not in seen and (type := graph[id].type):
        seen.add(id)
        wire = graph[id].inputs.get("value")
        if type.name not in (OUTPUT, REROUTE) or not isinstance(wire, Wire):
            return type.outputs.get(port) == _WIRE
        id, port = wire.node, wire.port
    return False


def find_object(graph: FlatGraph, name: str, place: SourceLocation) -> tuple[str, str]:
    """Return the node and the port of a named object. A group's id names the only object in it."""
    objects = objects_in(graph)
    found = [name] if name in objects else [each for each in objects if each.startswith(f"{name}/")]
    if len(found) > 1:
        raise UsageError(
            f"the group {name!r} has several objects; choose from {', '.join(found[:12])}", place
        )
    if not found:
        if name in whole_objects_in(graph):
            raise UsageError(f"{name!r} has no single material; export it whole with --object", place)
        raise _no_such_object(name, objects, place)
    return objects[found[0]]
