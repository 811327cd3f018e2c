"""After a merge: the faults that two sound changes make together."""

from fxloom._base.errors import FxloomError, Problem
from fxloom._compile.expand import expand
from fxloom._compile.order import order, upstream
from fxloom._compile.trace import trace
from fxloom._document.edits.slots import Slot, downstream, wires, with_node, with_value
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._media.image_cache import ImageCache
from fxloom._vcs.canonical import said
from fxloom._vcs.merge.conflicts import Sides, conflict


def mended(merged: Document, sides: Sides, library: Library, conflicts: list[Problem]) -> Document:
    """What cannot be mended is still named, unless either side had a fault in the same place."""
    merged = _with_sources(merged, sides, conflicts)
    if merged.nodes in (sides.ours.nodes, sides.theirs.nodes):
        return merged
    merged = _without_new_cycles(merged, sides, library, conflicts)
    if faults := _faults(merged, library):
        known = {fault.place for side in sides[1:] for fault in _faults(side, library)}
        for place, message in ((f.place, f.message) for f in faults if f.place not in known):
            conflicts.append(
                conflict(f"the two sides do not go together: {message}", place.node, place.input)
            )
    return merged


def _with_sources(merged: Document, sides: Sides, conflicts: list[Problem]) -> Document:
    """A node that one side removed stays, if the other has wired it to something."""
    kept = {**sides.theirs.nodes, **sides.ours.nodes}
    while loose := {
        s.node: slot for s, slot in wires(merged) if s.node not in merged.nodes and s.node in kept
    }:
        for id, slot in loose.items():
            who = "theirs" if id in sides.ours.nodes else "ours"
            conflicts.append(
                conflict(f"{who} removes it, but {slot.node}.{slot.port} reads it; kept the node", id)
            )
            merged = with_node(merged, id, kept[id])
    return merged


def _without_new_cycles(
    merged: Document, sides: Sides, library: Library, conflicts: list[Problem]
) -> Document:
    """One of their wires on each such cycle gives way to what ours has there."""
    if not _cycle_start(merged, library) or any(_cycle_start(side, library) for side in sides[1:]):
        return merged
    ours = {(source, slot[:2]) for source, slot in wires(sides.ours)}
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
        id, port, _ = min(theirs, key=lambda slot: slot.node not in sides.ours.nodes)
        mine = sides.ours.nodes[id].inputs.get(port) if id in sides.ours.nodes else None
        message = f"theirs is {said(merged.nodes[id].inputs[port])}, which would close a cycle; kept ours"
        conflicts.append(conflict(message, id, port))
        merged = _with_sources(with_value(merged, Slot(id, port), mine, library), sides, conflicts)
    return merged


def _cycle_start(document: Document, library: Library) -> str | None:
    """A node on a cycle that no delay closes, or the group that holds that node."""
    try:
        graph = expand(document, library)
    except FxloomError:
        return None
    for error in order(graph, upstream(graph, graph))[1]:
        name = error._problem.place.node or ""
        return name if name in document.nodes else name.partition("/")[0]
    return None


def _faults(document: Document, library: Library) -> list[Problem]:
    try:
        graph = expand(document, library)
    except FxloomError as error:
        return [error._problem]
    return [error._problem for error in trace(graph, graph, ImageCache(), lambda file: False).errors]
