"""Comparing graphs with their approved pictures, and approving new ones."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

from fxloom import _document
from fxloom._files.read import read_picture
from fxloom._files.write import write_picture
from fxloom._problems import FxloomError, OpenGLError, Place, Problem, UsageError, suggest
from fxloom._render.stage import Renderer
from fxloom._studio.comparison import Pixels, distance, write_comparison
from fxloom._studio.dependencies import dependencies
from fxloom._studio.shots import Shot, graphs_in, read_shots

_DIFFERENCE = ".diff.png"


@dataclass(frozen=True)
class Verdict:
    name: str
    status: Literal["passed", "failed", "updated"]
    reason: str = ""
    picture: Path | None = None
    """The one to look at."""


@dataclass(frozen=True)
class Suite:
    graphs: dict[str, Path]
    shots: dict[str, Shot]
    approved: Path
    differences: Path
    notices: list[Problem]

    def run(self, update: bool) -> Iterator[Verdict]:
        for graph, shots in groupby(self.shots.items(), lambda item: item[1].graph):
            renderer = Renderer()  # A graph's shots share its compile.
            for name, shot in shots:
                try:
                    with suppress(OSError):  # It would tell of an earlier run.
                        (self.differences / f"{name}{_DIFFERENCE}").unlink()
                    document, library = _document.read(self.graphs[graph]), renderer.library
                    if update:
                        needs = dependencies(shot.applied(document, library, self.approved), library)
                        needs.require_unread(self.approved / f"{name}.png")
                    pixels = shot.draw(document, renderer, self.approved)
                    yield self._judge(name, shot, pixels, update)
                except OpenGLError:
                    raise
                except FxloomError as error:
                    yield Verdict(name, "failed", str(error))

    def _judge(self, name: str, shot: Shot, pixels: Pixels, update: bool) -> Verdict:
        path, expected = self.approved / f"{name}.png", None
        try:
            expected = _read(path) if os.path.lexists(path) else None
            reason = "it has no approved picture" if expected is None else _mismatch(expected, pixels, shot)
        except FxloomError as error:
            reason = str(error)
        if not reason:
            return Verdict(name, "passed")
        if update:
            write_picture(path, pixels, color=True)
            return Verdict(name, "updated", picture=path)
        picture = self.differences / f"{name}{_DIFFERENCE}"
        panels = [("now", pixels)] if expected is None else [("approved", expected), ("now", pixels)]
        try:
            write_comparison(picture, panels, shot.tolerance)
        except FxloomError as error:
            return Verdict(name, "failed", f"{reason}; {error}")
        return Verdict(name, "failed", reason, picture)


def open_suite(path: Path, approved: Path | None, differences: Path | None) -> Suite:
    """Of a folder's graphs, or of one of them."""
    whole = os.path.isdir(path)  # noqa: PTH112  It never raises.
    if not (whole or os.path.isfile(path)):  # noqa: PTH113
        near = suggest(path.name, (other.name for other in path.parent.glob("*")), list_all=False)
        raise FxloomError(f"there is no folder or graph file {path}{near}")
    folder = path if whole else path.parent
    approved, graphs = approved or folder / "approved", graphs_in(folder)
    if os.path.realpath(approved) == os.path.realpath(folder):
        raise UsageError("--approved needs a folder of its own, or a graph's pictures could be overwritten")
    if not whole:
        _document.read(path)
        graphs[path.stem] = path
    shots = {
        name: shot for name, shot in read_shots(approved, graphs).items() if whole or shot.graph == path.stem
    }
    if not shots:
        raise FxloomError("there is no graph to test here", Place(path))
    kept = (
        each for each in sorted(approved.glob("[!.]*.png")) if whole and not each.name.endswith(_DIFFERENCE)
    )
    notices = [
        Problem("no graph or shot draws this picture", Place(each), "notice")
        for each in kept
        if each.stem not in shots
    ]
    return Suite(graphs, shots, approved, differences or approved, notices)


def _read(path: Path) -> Pixels:
    pixels = read_picture(path, "data").pixels
    if pixels.dtype.name != "uint8":
        raise FxloomError(f"{path} is not an 8-bit picture")
    return pixels


def _mismatch(expected: Pixels, pixels: Pixels, shot: Shot) -> str:
    if expected.shape != pixels.shape:
        now, then = ("{1}x{0}".format(*each.shape) for each in (pixels, expected))
        return f"it is {now}, and its approved picture is {then}"
    apart = distance(expected, pixels)
    if (share := (apart > shot.tolerance).mean()) <= shot.strays:
        return ""
    return f"{100 * share:.3g} % of its pixels differ, by up to {apart.max():.0f} of 255"
