"""Compares graphs with their approved pictures, and approves new ones."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Literal

from fxloom._base.errors import FxloomError, OpenGLError, Problem, SourceLocation, UsageError, suggest
from fxloom._dependencies.files import input_files
from fxloom._document import model
from fxloom._document.library import Library
from fxloom._files.guard import WriteGuard, is_same_file
from fxloom._media.read import read_picture
from fxloom._media.write import write_picture
from fxloom._render.renderer import Renderer
from fxloom._vcs.comparison import Pixels, distance, is_comparison, write_comparison
from fxloom._vcs.test_shots import FILE as SHOTS_FILE
from fxloom._vcs.test_shots import TestShot, graphs_in, read_shots

_DIFFERENCE = ".diff.png"


@dataclass(frozen=True)
class ShotResult:
    name: str
    status: Literal["passed", "failed", "updated"]
    reason: str = ""
    picture: Path | None = None
    """The picture that the user should look at."""


@dataclass(frozen=True)
class Suite:
    graphs: dict[str, Path]
    shots: dict[str, TestShot]
    approved: Path
    differences: Path
    notices: list[Problem]
    guard: WriteGuard
    named_folders: dict[Path, Path]
    """For `approved` and `differences`, the folder that the user named, which no link may lead out of."""

    def run(self, update: bool) -> Iterator[ShotResult]:
        for graph, shots in groupby(self.shots.items(), lambda item: item[1].graph):
            renderer = Renderer()  # A graph's shots share its compile.
            for name, shot in shots:
                try:
                    self._remove_old_difference(name)
                    pixels = shot.draw(model.read(self.graphs[graph]), renderer, self.approved)
                    yield self._compare(name, shot, pixels, update)
                except OpenGLError:
                    raise
                except FxloomError as error:
                    yield ShotResult(name, "failed", str(error))

    def _remove_old_difference(self, name: str) -> None:
        """Delete the difference picture that an earlier run left."""
        picture = self.differences / f"{name}{_DIFFERENCE}"
        if is_comparison(picture) and self.guard.may_delete(picture, self.named_folders[self.differences]):
            with suppress(OSError):
                picture.unlink()

    def _compare(self, name: str, shot: TestShot, pixels: Pixels, update: bool) -> ShotResult:
        path, expected = self.approved / f"{name}.png", None
        try:
            expected = _read(path) if os.path.lexists(path) else None
            reason = "it has no approved picture" if expected is None else _mismatch(expected, pixels, shot)
        except FxloomError as error:
            reason = str(error)
        if not reason:
            return ShotResult(name, "passed")
        if update:
            self.guard.require([(path, self.named_folders[self.approved])])
            write_picture(path, pixels, color=True)
            return ShotResult(name, "updated", picture=path)
        picture = self.differences / f"{name}{_DIFFERENCE}"
        panels = [("now", pixels)] if expected is None else [("approved", expected), ("now", pixels)]
        try:
            is_foreign = os.path.lexists(picture) and not is_comparison(picture)
            objections = [f"{picture} is not a difference picture"] if is_foreign else []
            self.guard.require([(picture, self.named_folders[self.differences])], objections)
            write_comparison(picture, panels, shot.tolerance)
        except FxloomError as error:
            return ShotResult(name, "failed", f"{reason}; {error}")
        return ShotResult(name, "failed", reason, picture)


def open_suite(path: Path, approved: Path | None, differences: Path | None, force: bool = False) -> Suite:
    """Open the tests of all the graphs in a folder, or of one graph file."""
    whole = os.path.isdir(path)  # noqa: PTH112  It never raises.
    if not (whole or os.path.isfile(path)):  # noqa: PTH113
        near = suggest(path.name, (other.name for other in path.parent.glob("*")), list_all=False)
        raise FxloomError(f"there is no folder or graph file {path}{near}")
    folder = path if whole else path.parent
    named_folders = {each: each for each in (approved, differences) if each}
    approved, graphs = approved or folder / "approved", graphs_in(folder)
    named_folders.setdefault(approved, folder)
    if is_same_file(approved, folder):
        raise UsageError("--approved needs a folder of its own, or a graph's pictures could be overwritten")
    if not whole:
        model.read(path)
        graphs[path.stem] = path
    all_shots = read_shots(approved, graphs)
    shots = {name: shot for name, shot in all_shots.items() if whole or shot.graph == path.stem}
    if not shots:
        raise FxloomError("there is no graph to test here", SourceLocation(path))
    kept = (
        each for each in sorted(approved.glob("[!.]*.png")) if whole and not each.name.endswith(_DIFFERENCE)
    )
    notices = [
        Problem("no graph or shot draws this picture", SourceLocation(each), "notice")
        for each in kept
        if each.stem not in shots
    ]
    guard = WriteGuard(partial(_inputs_of, graphs, all_shots, approved), force)
    return Suite(graphs, shots, approved, differences or approved, notices, guard, named_folders)


def _inputs_of(graphs: dict[str, Path], shots: dict[str, TestShot], approved: Path) -> Iterator[Path]:
    """Yield the inputs of all the folder's graphs, since one graph's output could be another's input."""
    library = Library()
    yield approved / SHOTS_FILE
    yield from (approved / shot.take for shot in shots.values() if shot.take)
    for name, path in graphs.items():
        yield path
        with suppress(FxloomError):
            document = model.read(path)
            yield from input_files(document, library)
            for shot in shots.values():
                if shot.graph == name and shot.set:
                    with suppress(FxloomError):
                        yield from input_files(shot.applied(document, library, approved), library)


def _read(path: Path) -> Pixels:
    pixels = read_picture(path, "data").pixels
    if pixels.dtype.name != "uint8":
        raise FxloomError(f"{path} is not an 8-bit picture")
    return pixels


def _mismatch(expected: Pixels, pixels: Pixels, shot: TestShot) -> str:
    if expected.shape != pixels.shape:
        now, then = ("{1}x{0}".format(*each.shape) for each in (pixels, expected))
        return f"it is {now}, and its approved picture is {then}"
    difference = distance(expected, pixels)
    if (share := (difference > shot.tolerance).mean()) <= shot.strays:
        return ""
    return f"{100 * share:.3g} % of its pixels differ, by up to {difference.max():.0f} of 255"
