"""Copying nodes as the text of a graph file, and pasting any graph into another."""

import json
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fxloom._base import limits
from fxloom._base.errors import FxloomError
from fxloom._document.edits.layout import LayoutFrame, Point, frames_of, placed, position, with_frames
from fxloom._document.edits.nodes import free_id, removed, renamed, taken_ids
from fxloom._document.edits.slots import wires
from fxloom._document.library import Library
from fxloom._document.model import Document, parse, serialize
from fxloom._document.save import moved


class Pasted(NamedTuple):
    document: Document
    names: dict[str, str]
    """The id that each node now has."""


def part(document: Document, ids: Collection[str], frames: Sequence[LayoutFrame] = ()) -> Document:
    """Returns a document with only these nodes. Wires from other nodes are left broken."""
    nodes = {id: node for id, node in document.nodes.items() if id in ids}
    layout = {id: entry for id, entry in document.layout.items() if id in ids}
    return with_frames(Document(nodes, document.canvas, layout, {}, document.path), frames)


def copied(
    document: Document,
    ids: Collection[str],
    frames: Sequence[LayoutFrame],
    library: Library,
    groups: Sequence[Document] = (),
) -> str:
    """A graph file of its own. It says where its paths start, and holds the groups that have no file."""
    others = {source.node for source, _ in wires(document)}.difference(ids)
    alone = part(removed(document, others, library), ids, frames)
    extra = {**alone.extra, "folder": document.folder.as_posix()}
    if groups:
        extra["groups"] = {str(each.path): json.loads(serialize(each)) for each in groups}
    return serialize(replace(alone, extra=extra)).decode()


def from_text(text: str, document: Document) -> Document:
    """Pasted text as a graph. Unless it says otherwise, its paths are taken as the document's."""
    limits.require(len(text), limits.GRAPH_BYTES, "the text is {} characters long")
    piece = parse(text.removeprefix("\ufeff"))
    folder = piece.extra.get("folder")
    return replace(piece, path=Path(str(folder), "clipboard.json") if _is_path(folder) else document.path)


def groups_in(piece: Document) -> list[Document]:
    """Returns the groups that were copied with a graph. An unreadable one shows as missing on its node."""
    entries, found = piece.extra.get("groups"), []
    for path, content in entries.items() if isinstance(entries, dict) else ():
        with suppress(FxloomError):
            found += [parse(json.dumps(content), Path(path))] if _is_path(path) else []
    return found


def _is_path(text: object) -> bool:
    with suppress(UnicodeError):
        return isinstance(text, str) and b"\0" not in os.fsencode(text)
    return False


def pasted(document: Document, piece: Document, at: Point, library: Library) -> Pasted:
    """Add a graph's nodes and frames with their top left corner at a point, under ids that are free."""
    limits.require(len(document.nodes) + len(piece.nodes), limits.NODES, "the graph would have {} nodes")
    if piece.folder != document.folder:
        piece = moved(piece, document.path, library)
    taken = taken_ids(document)
    avoided, names = taken | taken_ids(piece), {}
    for id in piece.nodes:
        names[id] = free_id(id, avoided) if id in taken else id
        avoided.add(names[id])
    piece = renamed(piece, {old: new for old, new in names.items() if old != new})
    points = {id: position(piece, id) or (0, 0) for id in piece.nodes}
    left, top = corner(piece)
    dx, dy = at[0] - left, at[1] - top
    piece = placed(piece, {id: (x + dx, y + dy) for id, (x, y) in points.items()})
    layout = {**document.layout, **{id: piece.layout[id] for id in piece.nodes}}
    merged = replace(document, nodes={**document.nodes, **piece.nodes}, layout=layout)
    frames = [*frames_of(document), *(frame.shifted(dx, dy) for frame in frames_of(piece))]
    return Pasted(with_frames(merged, frames), names)


def corner(document: Document) -> Point:
    """The top left of all that is on the canvas."""
    points = [position(document, id) or (0, 0) for id in document.nodes]
    points += [frame.box[:2] for frame in frames_of(document)]
    return min((x for x, _ in points), default=0), min((y for _, y in points), default=0)
