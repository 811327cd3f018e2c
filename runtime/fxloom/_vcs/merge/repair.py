"""Runs after a merge: repairs the errors that two valid changes cause together."""

from fxloom._base.errors import FxloomError, Problem
from fxloom._compile.expand import expand
from fxloom._compile.order import order, upstream
from fxloom._compile.trace import trace
from fxloom._document.edits.slots import Slot, downstream, wires, with_node, with_value
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._media.image_cache import ImageCache
from fxloom._vcs.canonical import canonical_value
from fxloom._vcs.merge.conflicts import Versions, conflict


def repaired(merged: Document, versions: Versions, library: Library, conflicts: list[Problem]) -> Document:
    """Repair a merged graph.

    A remaining error becomes a conflict, unless either side had one in the same place.
    """
    merged = _with_sources(merged, versions, conflicts)
    if merged.nodes in (versions.ours.nodes, versions.theirs.nodes):
        return merged
    merged = _without_new_cycles(merged, versions, library, conflicts)
    if errors := _errors(merged, library):
        known = {problem.place for side in versions[1:] for problem in _errors(side, library)}
        for place, message in ((f.place, f.message) for f in errors if f.place not in known):
            conflicts.append(conflict(f"the two sides are incompatible: {message}", place.node, place.input))
    return merged


def _with_sources(merged: Document, versions: Versions, conflicts: list[Problem]) -> Document:
    """Restore each node that one side removed, if the other side wired it to something."""
    kept = {**versions.theirs.nodes, **versions.ours.nodes}
    while loose := {
        s.node: slot for s, slot in wires(merged) if s.node not in merged.nodes and s.node in kept
    }:
        for id, slot in loose.items():
            who = "theirs" if id in versions.ours.nodes else "ours"
            conflicts.append(
                conflict(f"{who} removes it, but {slot.node}.{slot.port} reads it; kept the node", id)
            )
            merged = with_node(merged, id, kept[id])
    return merged


def _without_new_cycles(
    merged: Document, versions: Versions, library: Library, conflicts: list[Problem]
) -> Document:
    """Break each cycle that the merge made, by replacing one of their wires with our value."""
    if not _cycle_start(merged, library) or any(_cycle_start(side, library) for side in versions[1:]):
        return merged
    ours = {(source, slot[:2]) for source, slot in wires(versions.ours)}
    while start := _cycle_start(merged, library):
        below = downstream(merged, start)
        theirs = [
            slot
            for source, slot in wires(merged)
            if (source, slot[:2]) not in ours
            and source.node in below
            and start in downstream(merged, slot.node)
        ]
        if not theirs:
            break
        id, port, _ = min(theirs, key=lambda slot: slot.node not in versions.ours.nodes)
        mine = versions.ours.nodes[id].inputs.get(port) if id in versions.ours.nodes else None
        their_value = canonical_value(merged.nodes[id].inputs[port])
        message = f"theirs is {their_value}, which would close a cycle; kept ours"
        conflicts.append(conflict(message, id, port))
        merged = _with_sources(with_value(merged, Slot(id, port), mine, library), versions, conflicts)
    return merged


def _cycle_start(document: Document, library: Library) -> str | None:
    """Return a node on a cycle that has no delay, or the group that contains that node."""
    try:
        graph = expand(document, library)
    except FxloomError:
        return None
    for error in order(graph, upstream(graph, graph))[1]:
        name = error._problem.place.node or ""
        return name if name in document.nodes else name.partition("/")[0]
    return None


def _errors(document: Document, library: Library) -> list[Problem]:
    try:
        graph = expand(document, library)
    except FxloomError as error:
        return [error._problem]
    return [error._problem for error in trace(graph, graph, ImageCache(), lambda file: False).errors]
