"""Finds the files that a graph needs: its groups, those that its inputs name, and their side files."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from fxloom._base import gallery
from fxloom._base.errors import FxloomError, Problem, SourceLocation
from fxloom._base.paths import locate
from fxloom._compile.expand import expand
from fxloom._compile.flat_graph import FlatGraph, Wire, Written, items
from fxloom._compile.trace import Trace, trace
from fxloom._document import model
from fxloom._document.edits.slots import displayed_type
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._files.guard import WriteGuard, is_same_file
from fxloom._files.numbering import members, names_sequence
from fxloom._media.image_cache import ImageCache
from fxloom._media.readers.atlas import is_json
from fxloom._registry import literals
from fxloom._registry.ports import PATH_TYPES
from fxloom._registry.structural import SAMPLE
from fxloom._registry.structural_names import GROUP_TYPES, PARAMETER


@dataclass(frozen=True)
class FileReference:
    """An input that names a file."""

    place: SourceLocation
    path: Path
    kind: str
    """`group`, `picture` or `file`."""
    default: bool
    """Whether the input belongs to a parameter, whose value a caller may replace."""


@dataclass(frozen=True)
class Dependencies:
    documents: list[Document]
    """The graph, and then every group below it."""
    references: list[FileReference]
    side_files: dict[Path, set[Path]]
    """For each referenced path, the other files that reading it opens, such as a model's textures."""
    problems: list[Problem]
    """Errors and notices from the nodes that read a file with their own code."""
    opened: set[Path]
    """The paths of kind `file` that reach a node which takes such a file."""
    barred: dict[Path, str]
    """The side files that their node forbids `pack` and `export` to include, each with the reason."""

    @property
    def files(self) -> set[Path]:
        named = {reference.path for reference in self.references if not names_sequence(reference.path)}
        return named.union(*self.side_files.values(), (each.path for each in self.documents if each.path))

    def without(self, references: Iterable[FileReference]) -> "Dependencies":
        dropped = set(references)
        kept = [reference for reference in self.references if reference not in dropped]
        return replace(
            self,
            references=kept,
            side_files={reference.path: self.side_files[reference.path] for reference in kept},
        )


def dependencies(document: Document, library: Library) -> Dependencies:
    found = Dependencies([document], [], {}, [], set(), {})
    for each in found.documents:
        found.references.extend(references_of(each, library))
        for id in each.ids_of(*GROUP_TYPES):
            with suppress(FxloomError):
                inner = library.group(each, id)
                if all(inner is not known for known in found.documents):
                    found.documents.append(inner)
    for reference in found.references:
        found.side_files.setdefault(reference.path, set()).update(
            parts_of(reference.path) if reference.kind == "picture" else ()
        )
    # Each group is also examined alone, since every caller may replace its defaults.
    for each in found.documents if any(reference.kind == "file" for reference in found.references) else ():
        unmuted = {id: replace(node, extra={}) for id, node in each.nodes.items()}
        _add_opened_files(expand(replace(each, nodes=unmuted), library), found, each is document)
    return found


def input_files(document: Document, library: Library) -> set[Path]:
    """Return every file that a graph names, including those named before `--set` or an unsaved edit."""
    files = dependencies(document, library).files
    if document.path and os.path.isfile(document.path):  # noqa: PTH113  It never raises.
        with suppress(FxloomError):
            saved = model.read(document.path)
            if references_of(saved, library) != references_of(document, library):
                files |= dependencies(saved, library).files
    return files


def guard_inputs(
    documents: Iterable[Document], library: Library, more: Iterable[Path] = (), force: bool = False
) -> WriteGuard:
    """Return a guard that protects the inputs of these graphs, and the files in `more`."""
    return WriteGuard(lambda: set(more).union(*(input_files(each, library) for each in documents)), force)


def require_saveable(document: Document, path: Path, library: Library, force: bool = False) -> None:
    """Refuse to save a graph over one of its inputs. Its own file may be replaced."""
    if not (document.path and is_same_file(path, document.path)):
        guard_inputs([document], library, force=force).require_file(path)


def references_of(document: Document, library: Library) -> list[FileReference]:
    found: list[FileReference] = []
    with_paths_rewritten(document, library, found.append)
    return found


def with_paths_rewritten(
    document: Document, library: Library, rewrite_path: Callable[[FileReference], str | None]
) -> Document:
    """Return the document with each path replaced by the result of `rewrite_path`.

    That function returns None to keep a path, and "" to remove it.
    """

    def one(id: str, name: str, type: str, value: Any) -> Any:
        if isinstance(value, list):
            return [one(id, name, type, item) for item in value]
        if type not in PATH_TYPES or not isinstance(value, str) or not value or "\0" in value:
            return value
        owner = document.nodes[id].type
        kind = (
            "group" if owner in GROUP_TYPES and name == "graph" else "file" if type == "file" else "picture"
        )
        if (owner, name) == (PARAMETER, SAMPLE):
            kind = "picture"
        try:
            path = locate(value, document.folder)
        except FxloomError:
            path = document.folder / value
        spelling = rewrite_path(
            FileReference(SourceLocation(document.path, id, name), path, kind, owner == PARAMETER)
        )
        if spelling == "" and owner == PARAMETER and name != "value":
            return None
        return value if spelling is None else spelling

    nodes = {}
    for id, node in document.nodes.items():
        ports = displayed_type(document, id, library).ports()
        inputs = {
            name: one(id, name, ports[name].type, value) if name in ports else value
            for name, value in node.inputs.items()
        }
        nodes[id] = replace(node, inputs=inputs)
    return replace(document, nodes=nodes)


def is_bundled_file(path: Path) -> bool:
    """Return whether a file comes with fxloom. Links are not resolved, as installers may link to a cache."""
    plain = Path(os.path.normpath(path))
    return plain.is_relative_to(gallery.folder()) and is_same_file(path, plain)


def parts_of(picture: Path) -> list[Path]:
    """Return the frames of a sequence, or the sheet of an atlas."""
    with suppress(OSError, ValueError):
        if names_sequence(picture):
            return list(members(picture).values())
    sheet = sheet_of(picture)
    return [picture.parent / sheet] if sheet else []


def sheet_of(picture: Path) -> Path | None:
    """Return the path of an atlas's sheet as the atlas gives it, or None for any other file."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        if picture.is_file() and is_json(picture):
            return Path(json.loads(picture.read_bytes())["meta"]["image"].replace("\\", "/"))
    return None


def files_read(traced: Trace) -> set[Path]:
    """Return the files that a trace read. Paths that a node tried but did not find are left out."""
    opened = [*(use.file for use in traced.pictures.values()), *traced.pixels_read]
    pictures = {file._source for file in opened if isinstance(file._source, Path)}
    return set(filter(os.path.isfile, {*traced.files, *pictures}.union(*map(parts_of, pictures))))


def _add_opened_files(graph: FlatGraph, found: Dependencies, with_problems: bool) -> None:
    """Add the files that nodes open, by tracing each node that is given a file."""
    image_cache = ImageCache()
    readers = {
        (reference.place.file, reference.place.node)
        for reference in found.references
        if reference.kind == "file"
    }
    for id, node in graph.items():
        if with_problems and node.error and (node.place.file, unquote(id.rpartition("/")[2])) in readers:
            found.problems.append(node.error._problem)
        if not node.type or node.type.name == PARAMETER or not (given := list(_given_files(graph, id))):
            continue
        # Trace it without wires first: that is quick, and no upstream error can hide its files.
        ports = node.type.ports()
        alone = replace(node, inputs={k: input for k, input in node.inputs.items() if ports[k].setting})
        traced = trace({**graph, id: alone}, [id], image_cache, lambda file: False)
        read = files_read(traced)
        if traced.errors:
            traced = trace(graph, [id], image_cache, lambda file: False)
            before = trace(graph, [wire.node for _, wire in node.wires()], image_cache, lambda file: False)
            read |= files_read(traced) - files_read(before)
        found.opened.update(given)
        found.barred.update(traced.barred)
        for path in given:
            found.side_files.setdefault(path, set()).update(read.difference(given))
        if with_problems:
            problems = [*(error._problem for error in traced.errors), *traced.notices]
            found.problems.extend(each for each in problems if each.place.node == node.place.node)


def _given_files(graph: FlatGraph, id: str) -> Iterator[Path]:
    """Yield the files on a node's inputs, including those that come from a parameter."""
    node = graph[id]
    for port in node.type.inputs.values() if node.type else ():
        for input in items(node.inputs.get(port.name, ())) if port.type == "file" else ():
            item: Any = input
            followed = set()
            while isinstance(item, Wire) and item.node in graph and item.node not in followed:
                followed.add(item.node)
                item = graph[item.node].inputs.get("value")
            with suppress(FxloomError):
                if isinstance(item, Written) and (path := literals.parse(item.value, port, item.folder)):
                    yield path
