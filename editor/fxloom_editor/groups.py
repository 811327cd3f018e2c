"""The edits that make, enter, dissolve and copy groups."""

from dataclasses import replace
from pathlib import Path

from fxloom._document import GROUP, Document
from fxloom._editing import grouping
from fxloom._editing.analysis import document_at
from fxloom._editing.project import is_bundled, key_of, reachable
from fxloom._editing.slots import Slot, with_value
from fxloom._problems import FxloomError
from fxloom._saving import moved, save
from fxloom_editor.canvas import looks
from fxloom_editor.open_graph import OpenGraph, Selection


def selected_group(graph: OpenGraph) -> str | None:
    ids = graph.selection.nodes
    return ids[0] if len(ids) == 1 and graph.document.nodes[ids[0]].type == GROUP else None


def make(graph: OpenGraph) -> None:
    """The group's file is written beside the graph when that is saved."""
    with graph.refusals():
        path = graph.project.free_path(f"{graph.project.path.stem}_group")
        outer, inner, id = grouping.grouped(
            graph.document, graph.selection.nodes, path, graph.library, graph.types
        )
        inner = looks.arranged(inner, graph.library)
        graph.edit("Group", outer, inner, select=Selection((id,)), keep_size=True)


def dissolve(graph: OpenGraph) -> None:
    with graph.refusals():
        if id := selected_group(graph):
            inner = graph.library.group(graph.document, id)
            if (laid_out := looks.completed(inner, graph.library)) is not inner:
                graph.project.show_as(laid_out)
            document, ids = grouping.ungrouped(graph.document, id, graph.library, graph.types)
            graph.edit("Ungroup", document, select=Selection(tuple(sorted(ids))), keep_size=True)


def enter(graph: OpenGraph) -> None:
    if id := selected_group(graph):
        graph.enter((*graph.trail, id))


def leave(graph: OpenGraph) -> None:
    if trail := graph.trail:
        graph.enter(trail[:-1])
        graph.select(trail[-1:])


def make_editable(graph: OpenGraph) -> None:
    """Copy the bundled group that is entered, and any bundled ones that lead to it."""
    project, library = graph.project, graph.library
    caller, documents = project.root, dict[str, Document]()
    for depth, id in enumerate(graph.trail, 1):
        inner = document_at(project.root, graph.trail[:depth], library)
        if is_bundled(inner):
            path = project.free_path(Path(key_of(inner)).stem)
            inner = documents[str(path)] = moved(inner, path, library)
            caller = with_value(caller, Slot(id, "graph"), grouping.reference_to(path, caller), library)
            documents[str(caller.path)] = caller
        caller = inner
    graph.edit("Make an editable copy", *documents.values())


def save_for_reuse(graph: OpenGraph, id: str, path: Path) -> None:
    inner = graph.library.group(graph.document, id)
    if any(key_of(each) not in graph.project.on_disk for each in reachable(inner, graph.library)[1:]):
        raise FxloomError("This group holds groups that have no file yet. Save the graph first.")
    if is_bundled(replace(inner, path=path)):
        raise FxloomError(f"{path.parent} holds fxloom's own graphs; choose another folder")
    save(inner, path, graph.library)
