"""Decides which files `pack` and `export` may include, so that a stranger's graph cannot leak private ones.

A file may be shared if it is bundled, is near the graph, or was named by the user. Links are followed first.
"Near" means beside the graph, in its folder tree, or in the git, Godot or Unity project that contains it. A
tree never counts if it is the whole home folder. A hidden file is never shared.
"""

import os
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from fxloom._base.errors import SourceLocation
from fxloom._dependencies.errors import PrivateFilesError
from fxloom._dependencies.files import dependencies, is_bundled_file
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._files.guard import real_path

_SAVED_GROUPS = ("fxloom", "groups")
"""The editor saves groups there, below a hidden folder. The user can still permit them."""
_PROJECT_MARKERS = ((".git",), ("project.godot",), ("Assets", "ProjectSettings"))


@dataclass(frozen=True)
class Permissions:
    """The files that the user has permitted to be shared, beyond those near the graph."""

    allowed: tuple[Path, ...] = ()
    """Folders or single files, as `--allow` gives them."""
    named: tuple[Path, ...] = ()
    """Files that the user gave the graph. Each also permits the nearby files that it needs."""


NO_PERMISSIONS = Permissions()


def _is_too_wide(folder: Path) -> bool:
    """Whether a folder is a whole drive, or holds the home folder."""
    return folder == folder.parent or real_path(os.path.expanduser("~")).is_relative_to(folder)  # noqa: PTH111


def _is_project(folder: Path) -> bool:
    return any(all(os.path.lexists(folder / name) for name in marks) for marks in _PROJECT_MARKERS)


class _Neighbourhood:
    """Decides which files are near a graph's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = real_path(folder)

    @cached_property
    def _trees(self) -> list[Path]:
        trees = [self.folder, *filter(_is_project, self.folder.parents)]
        return [tree for tree in trees if not _is_too_wide(tree)]

    def has(self, real: Path) -> bool:
        return real.parent == self.folder or any(real.is_relative_to(tree) for tree in self._trees)

    def hides(self, real: Path) -> bool:
        """Return whether a file is hidden. Folders that it shares with the graph do not count."""
        steps = takewhile(lambda step: not self.folder.is_relative_to(step), (real, *real.parents[:-1]))
        return any(map(_is_hidden, takewhile(lambda step: step.parts[-2:] != _SAVED_GROUPS, steps)))


def _is_hidden(path: Path) -> bool:
    """Return whether a file is hidden by its name, or by a Windows or macOS attribute."""
    with suppress(OSError):
        status = path.stat()
        if getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN:
            return True
        if getattr(status, "st_flags", 0) & stat.UF_HIDDEN:
            return True
    return path.name.startswith(".")


def require_shareable(
    files: Iterable[Path],
    barred: Mapping[Path, str],
    document: Document,
    library: Library,
    permissions: Permissions,
) -> None:
    """Refuse unless all `files` may be shared.

    `barred` maps those that their own node forbids to the reason.
    """
    near, allowed = _Neighbourhood(document.folder), [real_path(each) for each in permissions.allowed]
    reasons, candidates = dict[Path, str](), set[Path]()
    for path in files:
        if path == document.path or is_bundled_file(path) or not os.path.isfile(path):  # noqa: PTH113
            continue
        real = real_path(path)
        if path in barred:
            reasons[real] = barred[path]
        elif near.hides(real) or not (near.has(real) or any(map(real.is_relative_to, allowed))):
            candidates.add(real)
    if candidates and permissions.named:
        candidates -= _permitted_by(permissions.named, document, library)
    reasons |= {real: "hidden files are never shared" for real in candidates if near.hides(real)}
    if not (reasons or candidates):
        return
    outside = sorted(candidates - reasons.keys())
    listed = [f"{real} ({reason})" for real, reason in sorted(reasons.items())]
    raise PrivateFilesError(outside, listed, _folders_of(outside), SourceLocation(document.path))


def _folders_of(files: Iterable[Path]) -> list[Path]:
    """Return the fewest `--allow` values that permit these files without permitting the home folder."""
    paths = {path if _is_too_wide(path.parent) else path.parent for path in files}
    return sorted(path for path in paths if paths.isdisjoint(path.parents))


def _permitted_by(named: Iterable[Path], document: Document, library: Library) -> set[Path]:
    """Return the real paths of the named files, and of the nearby files that each needs."""
    needed, found = dependencies(document, library), set[Path]()
    chosen = {_in_real_folder(path) for path in named}
    for path in {
        reference.path for reference in needed.references if _in_real_folder(reference.path) in chosen
    }:
        files = set(needed.side_files[path])
        for group in needed.documents[1:]:
            if group.path and real_path(group.path) == real_path(path):
                files |= dependencies(group, library).files
        near = _Neighbourhood(path.parent)
        found |= {real for real in map(real_path, files) if near.has(real) and not near.hides(real)}
        if not _is_hidden(real := real_path(path)):
            found.add(real)
    return found


def _in_real_folder(path: Path) -> Path:
    return real_path(path.parent) / path.name
