"""Tracks which graph files call which groups, and moves or copies them together."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from fxloom._base import gallery
from fxloom._base.errors import FxloomError
from fxloom._document import save
from fxloom._document.edits.slots import Slot, with_value
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._registry.structural_names import GROUP, GROUP_TYPES
from fxloom_editor.model.grouping import reference_to

Documents = Mapping[str, Document]
"""Documents, by their real paths."""


def key_of(document: Document) -> str:
    return os.path.realpath(document.path or "")


def is_bundled(document: Document) -> bool:
    return Path(key_of(document)).is_relative_to(gallery.folder().resolve())


class OpenLibrary(Library):
    """A library that uses the open documents instead of their files on disk."""

    def __init__(self, documents: Documents) -> None:
        super().__init__()
        self._documents.update(documents)


def groups_of(document: Document, library: Library) -> Iterator[tuple[str, Document]]:
    for id, node in document.nodes.items():
        if node.type in GROUP_TYPES:
            with suppress(FxloomError):
                yield id, library.group(document, id)


def reachable(root: Document, library: Library) -> list[Document]:
    """Returns a graph and every group that it calls, at any depth."""
    found = {id(root): root}
    todo = [root]
    while todo:
        for _, inner in groups_of(todo.pop(), library):
            if id(inner) not in found:
                found[id(inner)] = inner
                todo.append(inner)
    return list(found.values())


def free_path(folder: Path, name: str, taken: Documents) -> Path:
    paths = (folder / f"{name}{f'_{number}' if number > 1 else ''}.json" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path) and os.path.realpath(path) not in taken)


def _free_paths(groups: Sequence[Document], folder: Path, others: Documents) -> dict[str, Path]:
    taken, moves = dict(others), {}
    for each in groups:
        moves[key_of(each)] = path = free_path(folder, Path(key_of(each)).stem[:100] or GROUP, taken)
        taken[os.path.realpath(path)] = each
    return moves


def with_editable_copy(root: Document, group: Document, documents: Documents) -> list[Document]:
    """Copies a bundled group beside a graph, and returns the documents that change.

    Every caller moves to the copy. A bundled caller cannot be changed, so it is copied too.
    """
    library = OpenLibrary(documents)
    users = {
        key_of(each): each
        for each in reachable(root, library)
        if key_of(group) in map(key_of, reachable(each, library))
    }
    moves = _free_paths([each for each in users.values() if is_bundled(each)], root.folder, documents)
    return [each for key, each in relocated(users, moves, library).items() if each != documents.get(key)]


def with_copies(
    caller: Document, groups: Sequence[Document], folder: Path, others: Documents
) -> list[Document]:
    """Copies groups into a folder under unused names. It returns the updated caller, and then the copies."""
    moves = _free_paths(groups, folder, others)
    library = OpenLibrary({**others, **{key_of(each): each for each in groups}})
    return [
        _with_moved_groups(caller, caller, moves, library),
        *relocated({key_of(e): e for e in groups}, moves, library).values(),
    ]


def _with_moved_groups(old: Document, new: Document, moves: Mapping[str, Path], library: Library) -> Document:
    """Returns `new`, with the groups of `old` referred to by their new paths."""
    for id, inner in groups_of(old, library):
        if target := moves.get(key_of(inner)):
            new = with_value(new, Slot(id, "graph"), reference_to(target, new), library)
    return new


def relocated(documents: Documents, moves: Mapping[str, Path], library: Library) -> dict[str, Document]:
    """Returns the documents after some have moved, with every path still leading to the same content."""
    result = {}
    for key in sorted(documents, key=moves.__contains__):  # A moved document replaces any at its new path.
        new = save.moved(documents[key], moves[key], library) if key in moves else documents[key]
        result[key_of(new)] = _with_moved_groups(documents[key], new, moves, library)
    return result
