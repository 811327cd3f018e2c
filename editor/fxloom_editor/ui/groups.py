"""The edits that create, enter, ungroup and copy groups."""

from dataclasses import replace
from pathlib import Path

from fxloom._base.errors import FxloomError
from fxloom._document.edits.layout import frames_of, position, with_frames
from fxloom._document.save import save
from fxloom._registry.structural_names import GROUP, GROUP_TYPES, REPEAT
from fxloom_editor.model import grouping
from fxloom_editor.model.group_files import (
    OpenLibrary,
    is_bundled,
    key_of,
    reachable,
    with_copies,
    with_editable_copy,
)
from fxloom_editor.model.paint.copying import with_files_copied
from fxloom_editor.ui.canvas import layout
from fxloom_editor.ui.open_graph import OpenGraph, Selection


def selected_group(graph: OpenGraph) -> str | None:
    ids = graph.selection.nodes
    return ids[0] if len(ids) == 1 and graph.document.nodes[ids[0]].type in GROUP_TYPES else None


def selected_repeat(graph: OpenGraph) -> str | None:
    id = selected_group(graph)
    return id if id and graph.document.nodes[id].type == REPEAT else None


def body_path(graph: OpenGraph, type: str) -> Path:
    """Returns the file for a new group or repeat. It is written beside the graph when the graph is saved."""
    return graph.project.free_path(f"{graph.project.path.stem}_{type}")


def repeat(graph: OpenGraph) -> None:
    """Repeats the selected nodes. A group that has something to feed back becomes the repeat itself."""
    id = selected_group(graph)
    with graph.reporting_errors():
        if id and not selected_repeat(graph) and grouping.feeds_back(graph.document, id, graph.library):
            graph.edit("Repeat", grouping.with_call_type(graph.document, id, REPEAT))
        else:
            make(graph, REPEAT)


def stop_repeating(graph: OpenGraph) -> None:
    if id := selected_repeat(graph):
        graph.edit("Stop repeating", grouping.with_call_type(graph.document, id, GROUP))


def make(graph: OpenGraph, type: str = GROUP) -> None:
    """Moves the selected nodes into a new group or repeat."""
    with graph.reporting_errors():
        path = body_path(graph, type)
        outer, inner, id = (grouping.repeated if type == REPEAT else grouping.grouped)(
            graph.document, graph.selection.nodes, path, graph.library, graph.types
        )
        outside_positions = [at for each in outer.nodes if each != id and (at := position(outer, each))]
        frames = dict(enumerate(frames_of(outer)))
        moved_frames = [
            frames.pop(at)
            for at in graph.selection.frames
            if not any(map(frames[at].holds, outside_positions))
        ]
        outer, inner = with_frames(outer, list(frames.values())), with_frames(inner, moved_frames)
        inner = layout.arranged(inner, graph.library)
        library = OpenLibrary({**graph.project.documents, key_of(inner): inner})
        outer = layout.without_overlap(outer, [id], len(frames), library)
        graph.edit(type.capitalize(), outer, inner, select=Selection((id,)), keep_size=True)


def dissolve(graph: OpenGraph) -> None:
    with graph.reporting_errors():
        if id := selected_group(graph):
            inner = graph.library.group(graph.document, id)
            if (laid_out := layout.with_all_positions(inner, graph.library)) is not inner:
                graph.project.show_as(laid_out)
            document, ids = grouping.ungrouped(graph.document, id, graph.library, graph.types)
            document = layout.without_overlap(document, ids, len(frames_of(graph.document)), graph.library)
            graph.edit("Ungroup", document, select=Selection(tuple(sorted(ids))), keep_size=True)


def enter(graph: OpenGraph) -> None:
    if id := selected_group(graph):
        graph.enter((*graph.group_path, id))


def leave(graph: OpenGraph) -> None:
    if group_path := graph.group_path:
        graph.enter(group_path[:-1])
        graph.select(group_path[-1:])


def make_editable(graph: OpenGraph) -> None:
    """Replaces the current bundled group with an editable copy, wherever the graph calls it."""
    if is_bundled(graph.document) and graph.group_path:
        with graph.reporting_errors():
            edited = with_editable_copy(graph.project.root, graph.document, graph.project.documents)
            graph.edit("Make an editable copy", *edited)


def save_for_reuse(graph: OpenGraph, id: str, path: Path) -> None:
    """Saves a group at `path`. The groups that it calls go into a folder of the same name."""
    inner = graph.library.group(graph.document, id)
    if is_bundled(replace(inner, path=path)):
        raise FxloomError(f"{path.parent} holds fxloom's own graphs; choose another folder")
    called = [each for each in reachable(inner, graph.library)[1:] if not is_bundled(each)]
    inner, *copies = with_copies(inner, called, path.with_suffix(""), graph.project.documents)
    library = OpenLibrary({**graph.project.documents, **{key_of(each): each for each in copies}})
    for each in copies:
        save(with_files_copied(each, Path(key_of(each)), graph.project), Path(key_of(each)), library)
    save(with_files_copied(inner, path, graph.project), path, library)
