"""Sharing a batch's jobs out among a cluster's workers, a few at a time, and hearing how they went."""

import math
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from distributed import KilledWorker, wait
from numpy.typing import NDArray

from fxloom._base.errors import FxloomError, Problem, UsageError
from fxloom._batch import remote
from fxloom._batch.jobs import BatchSettings, Job, JobRunner, Outcome
from fxloom._batch.planning import STRETCH
from fxloom._batch.running import Outcomes
from fxloom._render.frames import FrameRange, FrameSource
from fxloom._render.request import RenderRequest

DESERTED_SECONDS = 60.0
"""How long to wait for a worker, while a cluster starts or after the last one has gone."""
_PARCEL_FRAMES = 16
"""Small jobs travel together, as the scheduler spends about as long on a task as a sprite takes."""
_PIXELS_SENT = 2**23
_DIED = "each worker that tried it died, perhaps for lack of memory"


class Dispatcher:
    def __init__(self, client: Any) -> None:
        self._client, self._batch = client, os.urandom(8).hex()
        self._workers, self._counted = 0, -math.inf

    def outcomes(self, order: BatchSettings, jobs: Sequence[Job], step: Callable[[int], None]) -> Outcomes:
        errand = remote.RemoteBatch.of(self._batch, order)
        self._count_workers(partial(step, 0))
        self._require_fit(errand.order.folder / jobs[0].files[0])
        if jobs[0].divisible and len(jobs) < self._workers:
            bench = JobRunner(order)
            return ((job, bench.perform(job, step, partial(_FarCamera, self, errand, job))) for job in jobs)
        return self._in_parcels(errand, jobs, partial(step, 0))

    def close(self) -> None:
        """The cluster may outlive the batch, and must not go on writing."""
        with suppress(Exception):
            if self._client.status == "running":
                self._client.run(remote.end, self._batch, on_error="ignore")

    def _in_parcels(
        self, errand: remote.RemoteBatch, jobs: Sequence[Job], idle: Callable[[], None]
    ) -> Outcomes:
        # With few jobs, each worker still gets several parcels, so that they finish together.
        size = max(min(_PARCEL_FRAMES // jobs[0].weight, math.ceil(len(jobs) / (4 * self._workers))), 1)
        waiting = deque(jobs[at : at + size] for at in range(0, len(jobs), size))
        sent: dict[Any, Sequence[Job]] = {}
        while waiting or sent:
            while waiting and len(sent) < 3 * self._workers:
                parcel = waiting.popleft()
                sent[self._submit(errand.perform, parcel)] = parcel
            for future in self._finished(list(sent), idle):
                parcel = sent.pop(future)
                if (outcomes := _result(future)) is not None:
                    yield from zip(parcel, outcomes, strict=True)
                elif len(parcel) > 1:  # One of them may be at fault, and the others must not fail with it.
                    waiting.extendleft([job] for job in parcel)
                else:
                    yield parcel[0], Outcome(Problem(_DIED))

    def drawn(
        self, errand: remote.RemoteBatch, job: Job, timings: Sequence[FrameRange]
    ) -> Generator[Any, None, None]:
        """What `Errand.draw` gives for each, in order; and None now and then while it waits."""
        waiting, sent = iter(timings), deque[Any]()
        while True:
            more = islice(waiting, max(2 * self._workers - len(sent), 0))
            sent.extend([self._submit(errand.draw, job, timing) for timing in more])
            if not sent:
                return
            if not self._finished([sent[0]], lambda: None):
                yield None
            elif (result := _result(sent.popleft())) is None:
                raise FxloomError(_DIED)
            else:
                yield result

    def _submit(self, work: Callable[..., Any], *arguments: Any) -> Any:
        try:  # As one function, or Dask would search the arguments for tasks of its own.
            return self._client.submit(partial(work, *arguments), key=f"fxloom-{os.urandom(12).hex()}")
        except Exception as error:
            raise _lost("the scheduler has gone") from error

    def _finished(self, futures: list[Any], idle: Callable[[], None]) -> list[Any]:
        """After a short wait, so perhaps none."""
        idle()
        self._count_workers(idle)
        with suppress(TimeoutError, CancelledError), self._client.as_current():
            wait(futures, 0.2, "FIRST_COMPLETED")
        return [future for future in futures if future.done()]

    def _count_workers(self, idle: Callable[[], None]) -> None:
        """At most once a second. With none, it waits for one."""
        deadline, client = time.monotonic() + DESERTED_SECONDS, self._client
        while not self._workers or time.monotonic() > self._counted + 1:
            try:
                self._workers = len(client.sync(client.scheduler.ncores, callback_timeout=DESERTED_SECONDS))
            except (OSError, AttributeError, RuntimeError) as error:
                raise _lost("the scheduler has gone") from error
            self._counted = time.monotonic()
            if not self._workers:
                if self._counted > deadline:
                    raise _lost(f"the cluster has had no worker for {DESERTED_SECONDS:g} s")
                idle()
                time.sleep(0.1)

    def _require_fit(self, output: Path) -> None:
        """A worker with a disk of its own would keep its pictures there, and nobody would know."""

        def look(path: str) -> tuple[str, bool]:  # Nested, so that it also reaches a worker without fxloom.
            import importlib.metadata
            import os.path

            found = next(iter(importlib.metadata.distributions(name="fxloom")), None)
            return f"fxloom {found.version}" if found else "no fxloom", os.path.exists(path)  # noqa: PTH110

        folder, own = (
            next(parent for parent in output.parents if parent.exists()),
            f"fxloom {version('fxloom')}",
        )
        with suppress(OSError), NamedTemporaryFile(dir=folder, prefix=".fxloom-") as token:
            for worker, (installed, sees) in self._client.run(look, token.name, on_error="ignore").items():
                if installed != own:
                    raise UsageError(f"the worker {worker} has {installed}, and this is {own}")
                if not sees:
                    raise UsageError(
                        f"the worker {worker} does not see {folder}; it needs the same file system"
                    )


class _FarCamera(FrameSource):
    """Workers draw the frames of one file, and this process encodes them."""

    def __init__(
        self,
        dispatcher: Dispatcher,
        errand: remote.RemoteBatch,
        job: Job,
        request: RenderRequest,
        timing: FrameRange,
    ) -> None:
        super().__init__(request, timing)
        size = min(max(_PIXELS_SENT // math.prod(request.size), 1), STRETCH)
        parts = [
            replace(timing, first=timing.first + at, count=min(size, timing.count - at))
            for at in range(0, timing.count, size)
        ]
        self._parts = dispatcher.drawn(errand, job, parts)

    def frames(self) -> Generator[NDArray[Any] | None, None, None]:
        for part in self._parts:
            frames, notices = part or ([None], [])
            self.notices = self.notices or notices
            yield from frames


def _result(future: Any) -> Any:
    """None if it killed every worker that tried it."""
    try:
        return future.result(timeout=DESERTED_SECONDS)
    except KilledWorker:
        return None
    except CancelledError as error:
        raise _lost("the scheduler has gone, or has dropped the work") from error
    except FxloomError:
        raise
    except Exception as error:
        raise _lost(f"the cluster failed ({type(error).__name__}: {error})") from error
    finally:
        future.release()  # Or the scheduler would have it done again if its worker died.


def _lost(reason: str) -> FxloomError:
    return FxloomError(f"{reason}; --resume goes on from here")
