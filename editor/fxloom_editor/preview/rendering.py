"""The jobs of the render and export dialogs. A render runs in short slices, so that it can be cancelled."""

import json
import threading
import time
from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from fxloom._dependencies.errors import PrivateFilesError
from fxloom._export import ExportSubject, Target
from fxloom._files.guard import WriteRefusedError
from fxloom._media.sheet import Box
from fxloom._render.job import Progress, check_outputs, plan_renders, run
from fxloom._render.options import RenderOptions
from fxloom_editor.model.group_files import OpenLibrary
from fxloom_editor.preview.jobs import ProjectSnapshot

if TYPE_CHECKING:
    from fxloom._dependencies.privacy import Permissions
    from fxloom._export.owned import Exported

_SLICE_SECONDS = 0.1
_running: list[Generator[Progress, None, None]] = []
_lock = threading.RLock()


class Obstacles(NamedTuple):
    """What the user must agree to before a render starts."""

    objections: Sequence[str]
    """The reasons that it would be refused without `force`."""
    existing: Path | None
    """A file that it would replace."""


class DrawnSheet(NamedTuple):
    png: bytes
    frames: list[Box]


def obstacles(snapshot: ProjectSnapshot, options: RenderOptions) -> Obstacles:
    """Checks a render's files. This may read the graph's models."""
    renders = plan_renders(snapshot.documents[snapshot.root], options, OpenLibrary(snapshot.documents))
    try:
        check_outputs(renders, options.path)
    except WriteRefusedError as error:
        return Obstacles(error.reasons, None)
    files = (file for each in renders for file in each.planned.files[:10_000])
    return Obstacles((), next(filter(Path.exists, files), None))


def begin(snapshot: ProjectSnapshot, options: RenderOptions) -> Progress:
    cancel()
    _running.append(run(snapshot.documents[snapshot.root], options, OpenLibrary(snapshot.documents)))
    return Progress(0, 0)


def resume() -> Progress:
    with _lock:
        until, progress = time.monotonic() + _SLICE_SECONDS, next(_running[0])
        while not progress.result and time.monotonic() < until:
            progress = next(_running[0])
        return progress


def begin_preview(snapshot: ProjectSnapshot, options: RenderOptions) -> Progress:
    """Starts rendering a sheet to a temporary PNG file."""

    def work() -> Generator[Progress, None, None]:
        with TemporaryDirectory() as folder:
            plain = replace(
                options, path=Path(folder, "sheet.png"), depth=8, premultiply=False, motion_vectors=False
            )
            yield from run(snapshot.documents[snapshot.root], plain, OpenLibrary(snapshot.documents))

    cancel()
    _running.append(work())
    return Progress(0, 0)


def resume_preview() -> Progress | DrawnSheet:
    """Returns the sheet once it is complete."""
    with _lock:
        if not (result := (progress := resume()).result):
            return progress
        png, atlas = (file.read_bytes() for file in result.files)
        cancel()
        return DrawnSheet(png, [Box(**each["frame"]) for each in json.loads(atlas)["frames"]])


def cancel() -> None:
    """Cancels the render, from any thread.

    It waits for the current frame, and deletes partly written files.
    """
    with _lock:
        while _running:
            _running.pop().close()


def export(
    snapshot: ProjectSnapshot,
    target: Target,
    folder: Path,
    subject: ExportSubject,
    force: bool,
    permissions: "Permissions",
) -> "Exported | WriteRefusedError | PrivateFilesError":
    """Exports the graph. A refusal is returned instead of raised, so that the dialog can ask about it."""
    from fxloom._export import job  # Every worker loads this module, and few export.

    document, library = snapshot.documents[snapshot.root], OpenLibrary(snapshot.documents)
    with _lock:
        try:
            return job.export(document, target, folder, subject, library, force, permissions)
        except (WriteRefusedError, PrivateFilesError) as error:
            return error
