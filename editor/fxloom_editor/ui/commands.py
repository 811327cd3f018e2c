"""The edits that act on the selection or add to the graph. Each is one undo step."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QGuiApplication

from fxloom._base.errors import FxloomError
from fxloom._document.edits import nodes
from fxloom._document.edits.layout import (
    LayoutBox,
    LayoutFrame,
    Point,
    frames_of,
    placed,
    position,
    with_frames,
    with_layout,
)
from fxloom._document.edits.slots import (
    Slot,
    WireSource,
    displayed_type,
    downstream,
    port_at,
    value_at,
    with_value,
)
from fxloom._document.library import Library
from fxloom._document.model import Document, Node
from fxloom._registry.node_types import find_role
from fxloom._registry.structural_names import OUTPUT, PARAMETER, REPEAT, REROUTE
from fxloom_editor.model import clipboard, grouping, links, parameters, wiring
from fxloom_editor.model.analysis import GroupPath
from fxloom_editor.model.catalog import CatalogEntry
from fxloom_editor.model.drop_edit import DropEdit
from fxloom_editor.model.file_drop import readers_of
from fxloom_editor.model.group_files import OpenLibrary, is_bundled, key_of, reachable, with_copies
from fxloom_editor.model.grouping import reference_to
from fxloom_editor.model.new_graph import unused_output
from fxloom_editor.model.paint import copying
from fxloom_editor.scene.viewer import preview_of
from fxloom_editor.ui import groups
from fxloom_editor.ui.canvas import layout
from fxloom_editor.ui.open_graph import OpenGraph, Selection

_OFFSET = 40
_PARAMETER_SIZE = (210, 36)


class LooseEnd(NamedTuple):
    """The attached end of a wire that was dropped on empty space."""

    source: WireSource | None = None
    slot: Slot | None = None


NO_WIRE = LooseEnd()


def connectable_entries(
    graph: OpenGraph, entries: Sequence[CatalogEntry], loose: LooseEnd
) -> list[CatalogEntry]:
    """Returns the catalog entries that have a port for a loose wire."""
    if loose.source:
        type = wiring.type_on_wire(graph.document, loose.source, graph.library, graph.types).type
        return [entry for entry in entries if any(wiring.inputs_for(type, entry.type))]
    if loose.slot:
        port = port_at(graph.document, loose.slot, graph.library)
        return [e for e in entries if e.node.type != OUTPUT and any(wiring.outputs_for(port, e.type))]
    return list(entries)


def add(graph: OpenGraph, entry: CatalogEntry, at: Point, loose: LooseEnd = NO_WIRE) -> None:
    if loose.slot and entry.title == PARAMETER:
        promote(graph, loose.slot, at)
        return
    with graph.reporting_errors():
        node, others = entry.node, list[Document]()
        if entry.saved_group:
            call, files = Document({entry.id: node}, path=graph.document.path), Library()
            saved = [each for each in reachable(files.group(call, entry.id), files) if not is_bundled(each)]
            call, *others = with_copies(call, saved, graph.project.root.folder, graph.project.documents)
            node = call.nodes[entry.id]
        elif node.type == REPEAT:
            node, body = grouping.new_repeat(graph.document, groups.body_path(graph, REPEAT))
            others = [body]
        library = _library_with(graph, others)
        if node.type == OUTPUT and loose.source and (id := unused_output(graph.document)):
            document = placed(graph.document, {id: at})  # A second output would leave the main one empty.
        else:
            document, id = nodes.added(graph.document, entry.id, node, at)
            wire = next(iter(displayed_type(document, id, library).outputs.values()), "")
            if (preview := preview_of(wire)) and preview.thumbnail:
                document = with_layout(document, {id: {"thumbnail": True}})
        if loose.source and (slot := wiring.free_slot(document, loose.source, id, library, graph.types)):
            document = with_value(document, slot, loose.source.wire, library)
        elif loose.slot:
            port = port_at(document, loose.slot, library)
            for name in wiring.outputs_for(port, displayed_type(document, id, library)):
                if not wiring.connection_error(
                    document, WireSource(id, name), loose.slot, library, graph.types
                ):
                    document = with_value(document, loose.slot, WireSource(id, name).wire, library)
                    break
        graph.edit(f"Add {entry.title}", document, *others, select=Selection((id,)))


def _library_with(graph: OpenGraph, groups: Sequence[Document]) -> Library:
    new = {key_of(each): each for each in groups}
    return OpenLibrary({**graph.project.documents, **new}) if new else graph.library


def add_files(graph: OpenGraph, paths: Sequence[Path], at: Point) -> None:
    with graph.reporting_errors():
        document, ids, shown, message = graph.document, [], None, ""
        plain: set[str] = set()
        for index, reader in enumerate(readers_of(paths)):
            graph.project.picked.add(reader.path)
            node = Node(reader.type, {reader.port: reference_to(reader.path, document)})
            point = at[0] + index * _OFFSET, at[1] + index * _OFFSET
            existing = set(document.nodes)
            document, id = nodes.added(document, reader.name or reader.type, node, point)
            if reader.on_drop:
                reader.on_drop(drop := DropEdit(document, graph.library, id, graph.focus))
                new = drop.document.nodes.keys() - existing
                document = layout.without_overlap(drop.document, new, len(frames_of(document)), graph.library)
                id, shown, message = drop.selected or id, drop.shown or shown, drop.message or message
            else:
                plain.add(id)
            ids.append(id)
        if plain:  # They move together, because each call measures every node.
            document = layout.without_overlap(document, plain, len(frames_of(document)), graph.library)
        serial = graph.serial
        graph.edit("Add files", document, select=Selection(tuple(sorted(ids))))
        if graph.serial == serial:  # The edit was refused.
            return
        if shown:
            is_visible = document.default_output in downstream(document, shown) and not graph.group_path
            graph.preview(None if is_visible else WireSource(shown))
        if message:
            graph.status_message.emit(message)


def add_frame(graph: OpenGraph, box: LayoutBox, note: bool = False) -> None:
    frames = frames_of(graph.document)
    frame = LayoutFrame(box, text="Write here.", color="#9c8a4a") if note else LayoutFrame(box, title="Frame")
    document = with_frames(graph.document, [*frames, frame])
    graph.edit("Add note" if note else "Add frame", document, select=Selection(frames=(len(frames),)))


def connect(
    graph: OpenGraph, source: WireSource, slot: Slot, taken_from: Slot | None = None, as_link: bool = False
) -> None:
    with graph.reporting_errors():
        document, library = graph.document, graph.library
        if reason := wiring.connection_error(document, source, slot, library, graph.types):
            raise FxloomError(reason)
        document = with_value(document, slot, source.wire, library)
        if taken_from and taken_from != slot:
            document = with_value(document, taken_from, None, library)
        if as_link or slot.item is None:  # The other items of a list stay links.
            document = links.with_linked(document, slot, as_link)
        graph.edit("Connect", document)


def connect_through_delay(
    graph: OpenGraph, source: WireSource, slot: Slot, group_path: GroupPath | None = None
) -> None:
    """Closes a loop through a new delay node, in the current document or in the group at `group_path`."""
    graph.enter(graph.group_path if group_path is None else group_path)
    with graph.reporting_errors():
        delay_type, input = find_role("loop_breaker")
        delay = Node(delay_type, {input: source.wire})
        document, id = nodes.added(graph.document, delay.type, delay, _position_beside(graph, slot))
        graph.edit(
            "Insert a delay",
            with_value(document, slot, WireSource(id).wire, graph.library),
            select=Selection((id,)),
        )


def disconnect(graph: OpenGraph, slots: Sequence[Slot]) -> None:
    document = graph.document
    for slot in sorted(slots, key=lambda slot: -(slot.item or 0)):
        document = with_value(document, slot, None, graph.library)
    graph.edit("Disconnect", document)


def reroute(graph: OpenGraph, slot: Slot, at: Point) -> None:
    with graph.reporting_errors():
        library = graph.library
        wire = value_at(graph.document, slot, library)
        document, id = nodes.added(graph.document, REROUTE, Node(REROUTE, {"value": wire}), at)
        graph.edit(
            "Reroute", with_value(document, slot, WireSource(id).wire, library), select=Selection((id,))
        )


def delete(graph: OpenGraph, reconnect: bool = False) -> None:
    document, library, (ids, frames) = graph.document, graph.library, graph.selection
    document = with_frames(document, [f for at, f in enumerate(frames_of(document)) if at not in frames])
    if reconnect:
        document = nodes.dissolved(document, ids, library)
    else:
        document = nodes.without_reroutes(document, ids, library)
        document = nodes.removed(document, ids, library)
    graph.edit("Delete", document, select=Selection())


def mute(graph: OpenGraph) -> None:
    document, ids = graph.document, graph.selection.nodes
    muting = not any(document.nodes[id].muted for id in ids)
    graph.edit("Mute" if muting else "Unmute", nodes.muted(document, ids, muting))


def rename(graph: OpenGraph, id: str, name: str) -> None:
    with graph.reporting_errors():
        names = {id: name.strip()}
        if graph.group_path and names[id] == "graph" and graph.document.nodes[id].type == PARAMETER:
            raise FxloomError("a group's parameter cannot be named 'graph'")
        document = nodes.renamed(graph.document, names)
        graph.edit("Rename", document, select=Selection((names[id],)), names=names, keep_size=True)


def promote(graph: OpenGraph, slot: Slot, at: Point | None = None) -> None:
    with graph.reporting_errors():
        document, id = parameters.promoted(
            graph.document, slot, at or _position_beside(graph, slot), graph.library
        )
        names = {} if slot.node in document.nodes else {slot.node: id}
        select = Selection((id,)) if names else None
        graph.edit(f"Promote {slot.port}", document, select=select, names=names, keep_size=True)


def _position_beside(graph: OpenGraph, slot: Slot) -> Point:
    """Returns the first free position in the column to the left of a node."""
    document, (width, height) = graph.document, _PARAMETER_SIZE
    x, y = position(document, slot.node) or (0, 0)
    for top, bottom in sorted(_occupied_ranges(graph, x - width)):
        if top - height < y < bottom:
            y = bottom
    return x - width, y


def _occupied_ranges(graph: OpenGraph, x: float) -> list[tuple[float, float]]:
    boxes = [
        box
        for box in layout.boxes(graph.document, graph.library).values()
        if box[0] < x + 170 and x < box[0] + box[2]
    ]
    return [(top, top + height + 10) for _, top, _, height in boxes]


def _selected_frames(graph: OpenGraph) -> list[LayoutFrame]:
    frames = frames_of(graph.document)
    return [frames[index] for index in graph.selection.frames]


def copy(graph: OpenGraph) -> None:
    if any(graph.selection):
        document, library, ids = graph.document, graph.library, graph.selection.nodes
        called = reachable(clipboard.part(document, ids), library)[1:]
        unsaved_groups = [each for each in called if key_of(each) not in graph.project.on_disk]
        text = clipboard.copied(document, ids, _selected_frames(graph), library, unsaved_groups)
        text = copying.with_paintings(text, [clipboard.part(document, ids), *unsaved_groups], graph.project)
        QGuiApplication.clipboard().setText(text)


def cut(graph: OpenGraph) -> None:
    copy(graph)
    delete(graph)


def paste_text(graph: OpenGraph, text: str, at: Point) -> None:
    try:
        if not text.lstrip("\ufeff \t\r\n").startswith(("{", "`")):
            raise FxloomError("copy some nodes, a graph file's text or a picture's file first")
        fragment = clipboard.from_text(text, graph.document)
    except FxloomError as error:
        graph.status_message.emit(f"There are no nodes to paste: {error}")
    else:
        fragment, *groups = graph.project.adopted(fragment, clipboard.groups_in(fragment))
        _insert(graph, "Paste", fragment, at, groups)


def duplicate(graph: OpenGraph) -> None:
    """Duplicates the selection. The copies keep their incoming wires."""
    fragment = clipboard.part(graph.document, graph.selection.nodes, _selected_frames(graph))
    left, top = clipboard.corner(fragment)
    fragment = copying.for_duplicating(fragment, graph.project)
    _insert(graph, "Duplicate", fragment, (left + _OFFSET, top + _OFFSET))


def _insert(
    graph: OpenGraph, title: str, fragment: Document, at: Point, groups: Sequence[Document] = ()
) -> None:
    with graph.reporting_errors():
        (fragment, *groups), paintings = copying.adopted([fragment, *groups], graph.project, graph.document)
        library = _library_with(graph, groups)
        fragment = layout.with_all_positions(fragment, library)
        before = len(frames_of(graph.document))
        document, names = clipboard.pasted(graph.document, fragment, at, library)
        select = Selection(tuple(sorted(names.values())), tuple(range(before, len(frames_of(document)))))
        graph.edit(title, document, *groups, select=select, keep_size=True, paintings=paintings)


def preview(graph: OpenGraph, id: str) -> None:
    """Shows a node in the viewport. Repeated calls step through its outputs, and then end the preview."""
    outputs = [WireSource(id, name) for name in displayed_type(graph.document, id, graph.library).outputs]
    shown = graph.target.source if graph.target and graph.target.group_path == graph.group_path else None
    later = outputs[outputs.index(shown) + 1 :] if shown in outputs else outputs
    graph.preview(later[0] if later else None)
