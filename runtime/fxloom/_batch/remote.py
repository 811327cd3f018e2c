"""What runs on a worker. It reads and writes the files itself, and compiles once for each batch."""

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
from fxloom._batch.jobs import BatchSettings, Job, JobRunner, Outcome
from fxloom._render.frames import FrameRange, FrameSource

_BENCHES_KEPT = 2
_ENDING_SECONDS = 10
_benches: dict[str, JobRunner] = {}
_ended: set[str] = set()
_drawing = Lock()


@dataclass(frozen=True)
class RemoteBatch:
    """An order in a form that means the same in any working directory and any installation."""

    batch: str
    order: BatchSettings
    bundled: Path | None
    """The graph's place in the gallery, if it is one of those."""

    @staticmethod
    def of(batch: str, order: BatchSettings) -> "RemoteBatch":
        path, gallery = order.document.path and order.document.path.absolute(), fxloom_gallery.folder()
        order = replace(order, document=replace(order.document, path=path), folder=Path.cwd())
        return RemoteBatch(
            batch, order, path.relative_to(gallery) if path and path.is_relative_to(gallery) else None
        )

    def perform(self, jobs: Sequence[Job]) -> list[Outcome]:
        with self._bench() as bench:
            return [bench.perform(job, self._go_on) for job in jobs if self.batch not in _ended]

    def draw(self, job: Job, timing: FrameRange) -> tuple[list[NDArray[Any]], list[Problem]]:
        """Some frames of a job that is written elsewhere."""
        with self._bench() as bench:
            camera, frames = FrameSource(bench.request(job), timing), []
            for pixels in camera.frames():
                self._go_on()
                frames += [] if pixels is None else [pixels]
            return frames, camera.notices

    def _go_on(self, frames: int = 0) -> None:
        if self.batch in _ended:
            raise FxloomError("the batch has ended")

    @contextmanager
    def _bench(self) -> Iterator[JobRunner]:
        with _drawing:  # Someone else's cluster may have several threads a worker.
            self._go_on()
            if self.batch not in _benches:
                document = self.order.document
                path = fxloom_gallery.folder() / self.bundled if self.bundled else document.path
                _benches[self.batch] = JobRunner(replace(self.order, document=replace(document, path=path)))
            if len(_benches) > _BENCHES_KEPT:  # A batch that was killed never says that it has ended.
                del _benches[next(iter(_benches))]
            yield _benches[self.batch]


async def end(batch: str) -> None:
    """Stop at the next frame, and return once nothing of this batch is half written."""

    def clear() -> None:
        if batch in _benches and _drawing.acquire(timeout=_ENDING_SECONDS):
            _benches.pop(batch, None)
            _drawing.release()

    _ended.add(batch)
    await asyncio.to_thread(clear)
