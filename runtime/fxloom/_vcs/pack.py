"""Copies a graph and every file that it reads into a self-contained folder.

The pack is built and checked in a temporary folder before anything is written to its destination.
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
    sheet_of,
    with_paths_rewritten,
)
from fxloom._dependencies.privacy import NO_PERMISSIONS, Permissions, require_shareable
from fxloom._dependencies.unread import unread_references
from fxloom._document import model
from fxloom._document.library import Library
from fxloom._document.model import Document, serialize
from fxloom._document.save import moved
from fxloom._files.guard import real_path
from fxloom._files.numbering import names_sequence
from fxloom._media.image_cache import ImageCache
from fxloom._media.read import read_picture
from fxloom._registry.node_types import find_type
from fxloom._registry.structural_names import GROUP_TYPES
from fxloom._vcs.manifest import install


class Packed(NamedTuple):
    files: list[Path]
    notices: list[Problem]


def pack(
    document: Document,
    folder: Path,
    library: Library,
    force: bool = False,
    permissions: Permissions = NO_PERMISSIONS,
) -> Packed:
    assert document.path
    expand(document, library)  # This refuses a group that contains itself, or exceeds a limit.
    named, name = dependencies(document, library), PurePath(document.path.name)
    unread = unread_references(named, library)
    needed = named.without(unread)
    require_shareable(needed.files, needed.barred, document, library, permissions)
    notices = [*_require_valid_files(needed, library), *_plugin_notices(needed)]
    notices += [
        Problem(f"no node reads {reference.path}, so it is not in the pack", reference.place, "notice")
        for reference in unread
        if reference.place.file == document.path and reference.path not in needed.side_files
    ]
    try:
        with TemporaryDirectory() as first, TemporaryDirectory() as second:
            _PackLayout(Path(trial := first), needed, ()).write(name, library)
            if outside := _read_outside(Path(first), name):  # Files named by absolute paths.
                _PackLayout(Path(trial := second), needed, outside).write(name, library)
            for path in sorted(outside):
                copied = any(
                    real_path(side_file) == path
                    for side_files in needed.side_files.values()
                    for side_file in side_files
                )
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


def _in_real_folder(path: Path) -> Path:
    """Resolve the links in a path's folder, but not the file's own, whose target has other neighbours."""
    return real_path(path.parent) / path.name


def _exists(path: Path) -> bool:
    return bool(parts_of(path)) if names_sequence(path) else os.path.isfile(path)  # noqa: PTH113


def _absolute_sheet(path: Path) -> Path | None:
    """Return the sheet's path if this file is an atlas that names it by an absolute path."""
    sheet = sheet_of(path)
    return sheet if sheet and sheet.is_absolute() else None


def _require_valid_files(needed: Dependencies, library: Library) -> Iterator[Problem]:
    """Require that each file exists and has the format that its node expects. Yield notices.

    Without the format check, a graph could have any file packed by calling it a picture.
    """
    for reference in {reference.path: reference for reference in needed.references}.values():
        side_files = sorted(
            side_file for side_file in needed.side_files[reference.path] if not side_file.is_file()
        )
        for path in side_files if _exists(reference.path) else [reference.path]:
            near = suggest(path.name, (other.name for other in path.parent.glob("*")), list_all=False)
            raise FxloomError(f"there is no file {path}{near}", reference.place)
    for reference in {
        reference.path: reference for reference in needed.references if reference.kind == "picture"
    }.values():
        with located(reference.place):
            read_picture(reference.path, "data")
    for each in needed.documents:
        for id in each.ids_of(*GROUP_TYPES):
            if each.nodes[id].inputs.get("graph"):
                library.group(each, id)
    for problem in dict.fromkeys(needed.problems):
        if problem.severity == "error":
            raise FxloomError(problem.message, problem.place)
        yield problem


def _plugin_notices(needed: Dependencies) -> Iterator[Problem]:
    for name in sorted({node.type for each in needed.documents for node in each.nodes.values()}):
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


class _PackLayout:
    """Places groups in `groups/` and other files in `assets/`.

    A file that names others gets its own folder.
    """

    def __init__(self, folder: Path, needed: Dependencies, by_absolute_path: Collection[Path]) -> None:
        self._folder, self._needs = folder, needed
        self._places: dict[tuple[bool, Path], PurePath] = {}
        self._relative_paths: dict[Path, dict[Path, str]] = {}
        """For each file that names others, the relative path from it to each of them."""
        for path, side_files in needed.side_files.items():
            relative_paths = self._relative_paths.setdefault(_in_real_folder(path), {})
            for side_file in side_files:
                beside = real_path(side_file) in by_absolute_path or side_file == _absolute_sheet(path)
                relative_paths[side_file] = (
                    side_file.name if beside else os.path.relpath(side_file, path.parent)
                )
        self._taken: set[str] = set()

    def write(self, name: PurePath, library: Library) -> None:
        for at, document in enumerate(self._needs.documents):
            assert document.path
            place = self._place(document.path, group=True) if at else name

            def rewrite_path(reference: FileReference, here: PurePath = place.parent) -> str | None:
                if reference.kind != "group" and _in_real_folder(reference.path) not in self._relative_paths:
                    return ""  # No node reads it.
                return PurePath(
                    os.path.relpath(self._place(reference.path, reference.kind == "group"), here)
                ).as_posix()

            packed = with_paths_rewritten(moved(document, document.path, library), library, rewrite_path)
            (self._folder / place.parent).mkdir(exist_ok=True)
            (self._folder / place).write_bytes(serialize(packed))

    def _place(self, path: Path, group: bool) -> PurePath:
        side_files = {} if group else self._relative_paths.get(_in_real_folder(path))
        if (key := (group, _in_real_folder(path) if side_files else real_path(path))) not in self._places:
            if side_files:
                self._places[key] = self._copy_with_side_files(path, side_files)
            else:
                self._places[key] = self._unused_name("groups" if group else "assets", path.stem, path.suffix)
                if not group:
                    self._copy(path, self._places[key])
        return self._places[key]

    def _copy_with_side_files(self, path: Path, relative_paths: dict[Path, str]) -> PurePath:
        """Copy a file and the files that it names, keeping their relative paths, even those with `..`."""
        up = max(PurePath(relative_path).parts.count("..") for relative_path in relative_paths.values())
        own = self._unused_name("assets", path.stem.replace("#", "").strip("_-. ") or "frames", "")
        above = Path(os.path.abspath(path.parent)).parts[1:]  # noqa: PTH100  `resolve` would follow links.
        home = own.joinpath(*above[len(above) - up :])
        for side_file, relative_path in sorted(relative_paths.items()):
            self._copy(side_file, PurePath(os.path.normpath(home / relative_path)))
        if (sheet := _absolute_sheet(path)) and sheet in relative_paths:
            atlas = json.loads(path.read_bytes())
            atlas["meta"]["image"] = relative_paths[sheet]
            (self._folder / home / path.name).write_text(json.dumps(atlas, indent=1) + "\n", "utf-8")
        elif not names_sequence(path):
            self._copy(path, home / path.name)
        return home / path.name

    def _unused_name(self, folder: str, stem: str, suffix: str) -> PurePath:
        """Return a name that no other file has, even on a file system that ignores case."""
        names = (f"{stem}{suffix}" if number == 1 else f"{stem}_{number}{suffix}" for number in count(1))
        name = next(name for name in names if f"{folder}/{name}".casefold() not in self._taken)
        self._taken.add(f"{folder}/{name}".casefold())
        return PurePath(folder, name)

    def _copy(self, source: Path, place: PurePath) -> None:
        (self._folder / place.parent).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, self._folder / place)
