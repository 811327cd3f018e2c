"""The files that a graph needs: its groups, those that its inputs name, and those that they name in turn."""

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
from fxloom._document.edits.slots import face
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._files.guard import WriteGuard, is_same_file
from fxloom._files.numbering import members, names_sequence
from fxloom._media.image_cache import ImageCache
from fxloom._media.readers.atlas import is_json
from fxloom._registry import literals
from fxloom._registry.ports import PATH_TYPES
from fxloom._registry.structural import SAMPLE
from fxloom._registry.structural_names import GROUP, PARAMETER


@dataclass(frozen=True)
class FileReference:
    """An input that names a file."""

    place: SourceLocation
    path: Path
    kind: str
    """`group`, `picture` or `file`."""
    default: bool
    """Whether it is a parameter's, which a caller may replace."""


@dataclass(frozen=True)
class Dependencies:
    documents: list[Document]
    """The graph, and then every group below it."""
    links: list[FileReference]
    sides: dict[Path, set[Path]]
    """For each link's path, the other files that reading it opens, such as a model's textures."""
    problems: list[Problem]
    """Of the nodes that read a file with code of their own."""
    opened: set[Path]
    """The paths of kind `file` that reach a node which takes such a file."""
    barred: dict[Path, str]
    """The side files that their node does not let `pack` or `export` take, and why."""

    @property
    def files(self) -> set[Path]:
        named = {link.path for link in self.links if not names_sequence(link.path)}
        return named.union(*self.sides.values(), (each.path for each in self.documents if each.path))

    def without(self, links: Iterable[FileReference]) -> "Dependencies":
        dropped = set(links)
        kept = [link for link in self.links if link not in dropped]
        return replace(self, links=kept, sides={link.path: self.sides[link.path] for link in kept})


def dependencies(document: Document, library: Library) -> Dependencies:
    found = Dependencies([document], [], {}, [], set(), {})
    for each in found.documents:
        found.links.extend(links_of(each, library))
        for id in each.ids_of(GROUP):
            with suppress(FxloomError):
                inner = library.group(each, id)
                if all(inner is not known for known in found.documents):
                    found.documents.append(inner)
    for link in found.links:
        found.sides.setdefault(link.path, set()).update(parts_of(link.path) if link.kind == "picture" else ())
    # A group is looked into by itself too, as its own defaults may be replaced by every caller.
    for each in found.documents if any(link.kind == "file" for link in found.links) else ():
        unmuted = {id: replace(node, extra={}) for id, node in each.nodes.items()}
        _add_watched(expand(replace(each, nodes=unmuted), library), found, each is document)
    return found


def input_files(document: Document, library: Library) -> set[Path]:
    """All that a graph reads or names, and what its file named before `--set` or an unsaved edit."""
    files = dependencies(document, library).files
    if document.path and os.path.isfile(document.path):  # noqa: PTH113  It never raises.
        with suppress(FxloomError):
            saved = model.read(document.path)
            if links_of(saved, library) != links_of(document, library):
                files |= dependencies(saved, library).files
    return files


def guard_inputs(
    documents: Iterable[Document], library: Library, more: Iterable[Path] = (), force: bool = False
) -> WriteGuard:
    """A guard that protects the inputs of these graphs, and `more`."""
    return WriteGuard(lambda: set(more).union(*(input_files(each, library) for each in documents)), force)


def require_saveable(document: Document, path: Path, library: Library, force: bool = False) -> None:
    """Saving a graph may replace its own file, but none of its inputs."""
    if not (document.path and is_same_file(path, document.path)):
        guard_inputs([document], library, force=force).require_file(path)


def links_of(document: Document, library: Library) -> list[FileReference]:
    found: list[FileReference] = []
    relinked(document, library, found.append)
    return found


def relinked(document: Document, library: Library, spell: Callable[[FileReference], str | None]) -> Document:
    """The document with each path spelt anew, left as it is for None, or taken out for an empty text."""

    def one(id: str, name: str, type: str, value: Any) -> Any:
        if isinstance(value, list):
            return [one(id, name, type, item) for item in value]
        if type not in PATH_TYPES or not isinstance(value, str) or not value or "\0" in value:
            return value
        owner = document.nodes[id].type
        kind = "group" if (owner, name) == (GROUP, "graph") else "file" if type == "file" else "picture"
        if (owner, name) == (PARAMETER, SAMPLE):
            kind = "picture"
        try:
            path = locate(value, document.folder)
        except FxloomError:
            path = document.folder / value
        spelling = spell(
            FileReference(SourceLocation(document.path, id, name), path, kind, owner == PARAMETER)
        )
        if spelling == "" and owner == PARAMETER and name != "value":
            return None
        return value if spelling is None else spelling

    nodes = {}
    for id, node in document.nodes.items():
        ports = face(document, id, library).ports()
        inputs = {name: one(id, name, ports[name].type, value) for name, value in node.inputs.items()}
        nodes[id] = replace(node, inputs=inputs)
    return replace(document, nodes=nodes)


def is_bundled_file(path: Path) -> bool:
    """An installer may have linked the bundled files to its cache, so the real path does not tell."""
    plain = Path(os.path.normpath(path))
    return plain.is_relative_to(gallery.folder()) and is_same_file(path, plain)


def parts_of(picture: Path) -> list[Path]:
    """The frames of a sequence, or the sheet of an atlas."""
    with suppress(OSError, ValueError):
        if names_sequence(picture):
            return list(members(picture).values())
    sheet = sheet_of(picture)
    return [picture.parent / sheet] if sheet else []


def sheet_of(picture: Path) -> Path | None:
    """If it is an atlas, the path that it has for its sheet."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        if picture.is_file() and is_json(picture):
            return Path(json.loads(picture.read_bytes())["meta"]["image"].replace("\\", "/"))
    return None


def files_read(traced: Trace) -> set[Path]:
    """Those that exist. A node also watches the places where it looked in vain."""
    opened = [*(use.file for use in traced.pictures.values()), *traced.pixels_read]
    pictures = {file._source for file in opened if isinstance(file._source, Path)}
    return set(filter(os.path.isfile, {*traced.files, *pictures}.union(*map(parts_of, pictures))))


def _add_watched(graph: FlatGraph, found: Dependencies, with_problems: bool) -> None:
    """Only a node's own code knows what else it opens, so each node that is given a file is traced."""
    image_cache = ImageCache()
    readers = {(link.place.file, link.place.node) for link in found.links if link.kind == "file"}
    for id, node in graph.items():
        if with_problems and node.error and (node.place.file, unquote(id.rpartition("/")[2])) in readers:
            found.problems.append(node.error._problem)
        if not node.type or node.type.name == PARAMETER or not (given := list(_given_files(graph, id))):
            continue
        # Without its wires it is quick, and no fault upstream can hide it. Few nodes need them.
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
            found.sides.setdefault(path, set()).update(read.difference(given))
        if with_problems:
            problems = [*(error._problem for error in traced.errors), *traced.notices]
            found.problems.extend(each for each in problems if each.place.node == node.place.node)


def _given_files(graph: FlatGraph, id: str) -> Iterator[Path]:
    """The files on a node's inputs, also those that come from a parameter."""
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
