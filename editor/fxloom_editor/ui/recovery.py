"""Autosaving unsaved work, and finding what an editor that died left behind."""

import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer

from fxloom._base.errors import FxloomError
from fxloom_editor.model import autosave
from fxloom_editor.model.project import Project
from fxloom_editor.ui import folders
from fxloom_editor.ui.open_graph import OpenGraph

_DELAY_MS = 2000


class Leftover(NamedTuple):
    file: Path
    project: Project
    when: float


def _lock(file: Path) -> QLockFile:
    """It is held for as long as its editor runs, and is stale once that process is gone."""
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)
    return lock


def leftovers() -> list[Leftover]:
    """The newest first."""
    found = []
    for file in folders.autosaves().glob("[!.]*.json"):
        if (lock := _lock(file)).tryLock(0):
            lock.unlock()
            with suppress(FxloomError, OSError):
                found.append(Leftover(file, autosave.recover(file), file.stat().st_mtime))
    return sorted(found, key=lambda each: -each.when)


class Autosave(QObject):
    """Writes at most `_DELAY_MS` after a change, off the window's thread."""

    def __init__(self, graph: OpenGraph) -> None:
        super().__init__(graph)
        self.graph, self.file = graph, folders.autosaves() / f"{uuid.uuid4().hex}.json"
        self._lock, self._writer = _lock(self.file), ThreadPoolExecutor(1, "fxloom-autosave")
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.write)
        graph.changed.connect(self._schedule)
        graph.saved.connect(self.write)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def write(self, replacing: Path | None = None) -> None:
        """`replacing` is the leftover that this work came from, which goes once it is safe again."""
        self._timer.stop()
        project = self.graph.project
        self._writer.submit(
            self._write, autosave.snapshot(project, self.file) if project.unsaved() else None, replacing
        )

    def _write(self, snapshot: Callable[[], None] | None, replacing: Path | None) -> None:
        try:
            if snapshot:
                self.file.parent.mkdir(parents=True, exist_ok=True)
                self._lock.tryLock(0)
                snapshot()
            else:
                self.file.unlink(missing_ok=True)
            if replacing:
                replacing.unlink(missing_ok=True)
        except (OSError, FxloomError) as error:
            self.graph.status_message.emit(f"Autosave failed: {error}")

    def close(self, keep: bool = False) -> None:
        """With `keep`, the work stays to be recovered."""
        if keep:
            self.write()
        else:
            self._timer.stop()
            self._writer.submit(self._write, None, None)
        self._writer.shutdown()
        self._lock.unlock()
