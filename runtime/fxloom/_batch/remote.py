"""The code that runs on a worker. It reads and writes the files itself, and compiles once for each batch."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import Any

from numpy.typing import NDArray

from fxloom._base import gallery as fxloom_gallery
from fxloom._base.errors import FxloomError, Problem
from fxloom._batch.jobs import BatchSettings, Job, JobResult, JobRunner
from fxloom._render.frames import FrameRange, FrameSource

_MAX_RUNNERS = 2
_STOP_TIMEOUT_SECONDS = 10
_runners: dict[str, JobRunner] = {}
_ended: set[str] = set()
_drawing = Lock()


@dataclass(frozen=True)
class RemoteBatch:
    """A batch's settings, in a form that means the same in any working directory and installation."""

    batch_id: str
    settings: BatchSettings
    bundled: Path | None
    """The graph's path within the gallery, if it is a bundled graph."""

    @staticmethod
    def of(batch_id: str, settings: BatchSettings) -> "RemoteBatch":
        path, gallery = settings.document.path and settings.document.path.absolute(), fxloom_gallery.folder()
        settings = replace(settings, document=replace(settings.document, path=path), folder=Path.cwd())
        return RemoteBatch(
            batch_id, settings, path.relative_to(gallery) if path and path.is_relative_to(gallery) else None
        )

    def run_jobs(self, jobs: Sequence[Job]) -> list[JobResult]:
        with self._runner() as runner:
            return [runner.run_job(job, self._raise_if_ended) for job in jobs if self.batch_id not in _ended]

    def draw(self, job: Job, timing: FrameRange) -> tuple[list[NDArray[Any]], list[Problem]]:
        """Draw some frames of a job whose file another process writes."""
        with self._runner() as runner:
            source, frames = FrameSource(runner.request(job), timing), []
            for pixels in source.frames():
                self._raise_if_ended()
                frames += [] if pixels is None else [pixels]
            return frames, source.notices

    def _raise_if_ended(self, frames: int = 0) -> None:
        if self.batch_id in _ended:
            raise FxloomError("the batch has ended")

    @contextmanager
    def _runner(self) -> Iterator[JobRunner]:
        with _drawing:  # Someone else's cluster may have several threads a worker.
            self._raise_if_ended()
            if self.batch_id not in _runners:
                document = self.settings.document
                path = fxloom_gallery.folder() / self.bundled if self.bundled else document.path
                _runners[self.batch_id] = JobRunner(
                    replace(self.settings, document=replace(document, path=path))
                )
            if len(_runners) > _MAX_RUNNERS:  # A batch that was killed never says that it has ended.
                del _runners[next(iter(_runners))]
            yield _runners[self.batch_id]


async def end(batch_id: str) -> None:
    """Stop a batch at its next frame, and return once none of its files is half written."""

    def clear() -> None:
        if batch_id in _runners and _drawing.acquire(timeout=_STOP_TIMEOUT_SECONDS):
            _runners.pop(batch_id, None)
            _drawing.release()

    _ended.add(batch_id)
    await asyncio.to_thread(clear)
