"""Gathering a graph with all that it reads into a folder that works anywhere.

The pack is put together in a temporary folder and tried there, before anything is written in its place.
"""

import json
import os
import shutil
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory, gettempdir
from typing import NamedTuple

from fxloom._base.errors import FxloomError, Problem, located, suggest
from fxloom._compile.expand import expand
from fxloom._compile.trace import trace
from fxloom._dependencies.files import (
    Dependencies,
    FileReference,
    dependencies,
    files_read,
    guard_inputs,
    parts_of,
    relinked,
    sheet_of,
)
from fxloom._dependencies.privacy import NOTHING_MORE, Permissions, require_shareable
from fxloom._dependencies.unread import unread_links
from fxloom._document import model
from fxloom._document.library import Library
from fxloom._document.model import Document, serialize
from fxloom._document.save import moved
from fxloom._files.guard import real_path
from fxloom._files.numbering import names_sequence
from fxloom._media.image_cache import ImageCache
from fxloom._media.read import read_picture
from fxloom._registry.node_types import find_type
from fxloom._registry.structural_names import GROUP
from fxloom._vcs.manifest import install


class Packed(NamedTuple):
    files: list[Path]
    notices: list[Problem]


def pack(
    document: Document,
    folder: Path,
    library: Library,
    force: bool = False,
    permissions: Permissions = NOTHING_MORE,
) -> Packed:
    assert document.path
    expand(document, library)  # It refuses a group that holds itself, and one past a limit.
    named, name = dependencies(document, library), PurePath(document.path.name)
    unread = unread_links(named, library)
    needs = named.without(unread)
    require_shareable(needs.files, needs.barred, document, library, permissions)
    notices = [*_require_whole(needs, library), *_foreign_nodes(needs)]
    notices += [
        Problem(f"no node reads {link.path}, so it is not in the pack", link.place, "notice")
        for link in unread
        if link.place.file == document.path and link.path not in needs.sides
    ]
    try:
        with TemporaryDirectory() as first, TemporaryDirectory() as second:
            _Layout(Path(trial := first), needs, ()).write(name, library)
            if outside := _read_outside(Path(first), name):  # They are named by their whole paths.
                _Layout(Path(trial := second), needs, outside).write(name, library)
            for path in sorted(outside):
                copied = any(real_path(side) == path for sides in needs.sides.values() for side in sides)
                remedy = "a copy lies beside the file that names it" if copied else "it is not in the pack"
                notices.append(
                    Problem(
                        f"{path} is named by a path that cannot be rewritten; {remedy}", severity="notice"
                    )
                )
            guard = guard_inputs([document], library, force=force)
            return Packed(install(Path(trial), folder, document.path, guard), notices)
    except OSError as error:
        where = error.filename or gettempdir()
        raise FxloomError(f"cannot pack: {where}: {(error.strerror or str(error)).lower()}") from error


def _beside(path: Path) -> Path:
    """A link to a file is not followed, since in its own folder the file has other neighbours."""
    return real_path(path.parent) / path.name


def _exists(path: Path) -> bool:
    return bool(parts_of(path)) if names_sequence(path) else os.path.isfile(path)  # noqa: PTH113


def _whole_sheet(path: Path) -> Path | None:
    """The sheet, if this is an atlas that names it by an absolute path."""
    sheet = sheet_of(path)
    return sheet if sheet and sheet.is_absolute() else None


def _require_whole(needs: Dependencies, library: Library) -> Iterator[Problem]:
    """Each file must be there, and be what its node takes it for, or any file could pass for a picture."""
    for link in {link.path: link for link in needs.links}.values():
        sides = sorted(side for side in needs.sides[link.path] if not side.is_file())
        for path in sides if _exists(link.path) else [link.path]:
            near = suggest(path.name, (other.name for other in path.parent.glob("*")), list_all=False)
            raise FxloomError(f"there is no file {path}{near}", link.place)
    for link in {link.path: link for link in needs.links if link.kind == "picture"}.values():
        with located(link.place):
            read_picture(link.path, "data")
    for each in needs.documents:
        for id in each.ids_of(GROUP):
            if each.nodes[id].inputs.get("graph"):
                library.group(each, id)
    for problem in dict.fromkeys(needs.problems):
        if problem.severity == "error":
            raise FxloomError(problem.message, problem.place)
        yield problem


def _foreign_nodes(needs: Dependencies) -> Iterator[Problem]:
    for name in sorted({node.type for each in needs.documents for node in each.nodes.values()}):
        if not (type := find_type(name)):
            yield Problem(f"the node type {name!r} is unknown, so no file of it is packed", severity="notice")
        elif (package := type.function.__module__.partition(".")[0]) not in ("fxloom", "fxloom_nodes"):
            yield Problem(f"the pack needs the plug-in {package!r}, for its node {name!r}", severity="notice")


def _read_outside(folder: Path, name: PurePath) -> set[Path]:
    library = Library()
    document = model.read(folder / name)
    graph = expand(document, library)
    read = (
        files_read(trace(graph, graph, ImageCache(), lambda file: False))
        | dependencies(document, library).files
    )
    return {
        real for real in map(real_path, read) if real.is_file() and not real.is_relative_to(real_path(folder))
    }


class _Layout:
    """Groups go to `groups/` and the rest to `assets/`. A file that names others gets a folder there."""

    def __init__(self, folder: Path, needs: Dependencies, by_whole_path: Collection[Path]) -> None:
        self._folder, self._needs = folder, needs
        self._places: dict[tuple[bool, Path], PurePath] = {}
        self._ways: dict[Path, dict[Path, str]] = {}
        """For each file that names others, the way from it to each."""
        for path, sides in needs.sides.items():
            ways = self._ways.setdefault(_beside(path), {})
            for side in sides:
                beside = real_path(side) in by_whole_path or side == _whole_sheet(path)
                ways[side] = side.name if beside else os.path.relpath(side, path.parent)
        self._taken: set[str] = set()

    def write(self, name: PurePath, library: Library) -> None:
        for at, document in enumerate(self._needs.documents):
            assert document.path
            place = self._place(document.path, group=True) if at else name

            def spell(link: FileReference, here: PurePath = place.parent) -> str | None:
                if link.kind != "group" and _beside(link.path) not in self._ways:
                    return ""  # No node reads it.
                return PurePath(
                    os.path.relpath(self._place(link.path, link.kind == "group"), here)
                ).as_posix()

            packed = relinked(moved(document, document.path, library), library, spell)
            (self._folder / place.parent).mkdir(exist_ok=True)
            (self._folder / place).write_bytes(serialize(packed))

    def _place(self, path: Path, group: bool) -> PurePath:
        sides = {} if group else self._ways.get(_beside(path))
        if (key := (group, _beside(path) if sides else real_path(path))) not in self._places:
            if sides:
                self._places[key] = self._copy_with_sides(path, sides)
            else:
                self._places[key] = self._free("groups" if group else "assets", path.stem, path.suffix)
                if not group:
                    self._copy(path, self._places[key])
        return self._places[key]

    def _copy_with_sides(self, path: Path, ways: dict[Path, str]) -> PurePath:
        """They keep their places around it, also those that it reaches through `..`."""
        up = max(PurePath(way).parts.count("..") for way in ways.values())
        own = self._free("assets", path.stem.replace("#", "").strip("_-. ") or "frames", "")
        above = Path(os.path.abspath(path.parent)).parts[1:]  # noqa: PTH100  `resolve` would follow links.
        home = own.joinpath(*above[len(above) - up :])
        for side, way in sorted(ways.items()):
            self._copy(side, PurePath(os.path.normpath(home / way)))
        if (sheet := _whole_sheet(path)) and sheet in ways:
            atlas = json.loads(path.read_bytes())
            atlas["meta"]["image"] = ways[sheet]
            (self._folder / home / path.name).write_text(json.dumps(atlas, indent=1) + "\n", "utf-8")
        elif not names_sequence(path):
            self._copy(path, home / path.name)
        return home / path.name

    def _free(self, folder: str, stem: str, suffix: str) -> PurePath:
        """A name that no other file has, also where capitals make no difference."""
        names = (f"{stem}{suffix}" if number == 1 else f"{stem}_{number}{suffix}" for number in count(1))
        name = next(name for name in names if f"{folder}/{name}".casefold() not in self._taken)
        self._taken.add(f"{folder}/{name}".casefold())
        return PurePath(folder, name)

    def _copy(self, source: Path, place: PurePath) -> None:
        (self._folder / place.parent).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, self._folder / place)
