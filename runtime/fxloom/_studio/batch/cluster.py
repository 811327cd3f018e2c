"""A batch on Dask. Workers read and write the files themselves, so only names and messages travel."""

import logging
import math
import os
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import NamedTemporaryFile, TemporaryDirectory
from threading import Lock
from typing import Any

import dask
from distributed import Client, Future, KilledWorker, LocalCluster

from fxloom import _gallery
from fxloom._problems import FxloomError, Problem, UsageError
from fxloom._studio.batch.running import Crew, Outcomes
from fxloom._studio.batch.work import Bench, Job, Order, Outcome

CONNECT_SECONDS = 5.0
DESERTED_SECONDS = 60.0
"""How long to wait for a worker, while a cluster starts or after the last one has gone."""
_PARCEL_FRAMES = 16
"""Small jobs travel together, as the scheduler spends about as long on a task as a sprite takes."""
_LOOPBACK = "127.0.0.1"
_BENCHES_KEPT = 2
_benches: dict[str, Bench] = {}
_drawing = Lock()


@contextmanager
def crew(workers: int | None, address: str | None) -> Iterator[Crew]:
    """A new cluster of this many workers on this machine, or the one at an address."""
    with ExitStack() as stack:
        # Dask reports a lost worker or scheduler at length. Whatever matters becomes a failure or an error.
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable(logging.CRITICAL)
        client = _start(workers, stack) if workers else _join(address or "", stack)
        yield partial(_distribute, client)


def _start(workers: int, stack: ExitStack) -> Any:
    settings = {
        "temporary-directory": stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)),
        "distributed.scheduler.http.routes": [],
        "distributed.worker.http.routes": [],
        "distributed.worker.profile.enabled": False,
    }
    stack.enter_context(dask.config.set(settings))
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,  # A process has one OpenGL context.
        host=_LOOPBACK,
        dashboard_address=f"{_LOOPBACK}:0",  # Dask always opens this port, here with nothing behind it.
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,  # A worker holds no data that Dask could spill, so pausing it would free nothing.
        silence_logs=logging.CRITICAL + 1,
    )
    return stack.enter_context(Client(stack.enter_context(cluster), set_as_default=False))


def _join(address: str, stack: ExitStack) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # Of other versions of libraries that no job sends.
            return stack.enter_context(Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        reason = "no answer" if isinstance(error, OSError) else str(error)
        raise UsageError(
            f"cannot reach the scheduler {address}: {reason}; `dask scheduler` prints its address,"
            " as in tcp://HOST:8786"
        ) from None


def _distribute(client: Any, order: Order, jobs: Sequence[Job], step: Callable[[int], None]) -> Outcomes:
    order, name = replace(order, folder=Path.cwd()), os.urandom(8).hex()
    bundled = _bundled_name(order.document.path)
    if order.document.path:
        order = replace(order, document=replace(order.document, path=order.document.path.absolute()))
    workers = _count_workers(client, step)
    _require_fit(client, order.folder / jobs[0].files[0])
    # With few jobs, each worker still gets several parcels, so that they finish together.
    size = max(min(_PARCEL_FRAMES // jobs[0].weight, math.ceil(len(jobs) / (4 * workers))), 1)
    waiting = deque(jobs[at : at + size] for at in range(0, len(jobs), size))
    sent, finished = dict[Any, Sequence[Job]](), SimpleQueue[Future[Any]]()
    counted = time.monotonic()
    while waiting or sent:
        while waiting and len(sent) < 3 * workers:
            parcel = waiting.popleft()
            future = client.submit(_perform_all, name, order, bundled, parcel, pure=False)
            future.add_done_callback(finished.put)
            sent[future] = parcel
        step(0)
        if time.monotonic() - counted > 1:
            workers, counted = _count_workers(client, step), time.monotonic()
        try:
            future = finished.get(timeout=0.2)
        except Empty:
            continue
        parcel = sent.pop(future)
        try:
            yield from zip(parcel, future.result(timeout=DESERTED_SECONDS), strict=True)
        except KilledWorker:
            if len(parcel) > 1:  # One of them may be at fault, and the others must not fail with it.
                waiting.extendleft([job] for job in parcel)
            else:
                yield (
                    parcel[0],
                    Outcome(Problem("each worker that tried it died, perhaps for lack of memory")),
                )
        except FxloomError:
            raise
        except Exception as error:
            raise _lost(f"the cluster failed ({type(error).__name__}: {error})") from error


def _lost(reason: str) -> FxloomError:
    return FxloomError(f"{reason}; --resume goes on from here")


def _count_workers(client: Any, step: Callable[[int], None]) -> int:
    deadline = time.monotonic() + DESERTED_SECONDS
    while True:
        try:
            if count := len(client.sync(client.scheduler.ncores, callback_timeout=DESERTED_SECONDS)):
                return count
        except (OSError, AttributeError, RuntimeError) as error:
            raise _lost("the scheduler has gone") from error
        if time.monotonic() > deadline:
            raise _lost(f"the cluster has had no worker for {DESERTED_SECONDS:g} s")
        step(0)
        time.sleep(0.1)


def _require_fit(client: Any, output: Path) -> None:
    """A worker with a disk of its own would keep its pictures there, and nobody would know."""

    def look(path: str) -> tuple[str, bool]:  # Nested, so that it is sent whole to a worker without fxloom.
        import importlib.metadata
        import os.path

        found = next(iter(importlib.metadata.distributions(name="fxloom")), None)
        return f"fxloom {found.version}" if found else "no fxloom", os.path.exists(path)  # noqa: PTH110

    folder, own = next(parent for parent in output.parents if parent.exists()), f"fxloom {version('fxloom')}"
    with suppress(OSError), NamedTemporaryFile(dir=folder, prefix=".fxloom-") as token:
        for worker, (installed, sees) in client.run(look, token.name, on_error="ignore").items():
            if installed != own:
                raise UsageError(f"the worker {worker} has {installed}, and this is {own}")
            if not sees:
                raise UsageError(f"the worker {worker} does not see {folder}; it needs the same file system")


def _bundled_name(path: Path | None) -> Path | None:
    """A worker has a gallery of its own, wherever it was installed."""
    return path.relative_to(_gallery.folder()) if path and path.is_relative_to(_gallery.folder()) else None


def _perform_all(batch: str, order: Order, bundled: Path | None, jobs: Sequence[Job]) -> list[Outcome]:
    """A worker compiles once for a batch. The next reads the groups anew, as they may have changed."""
    if bundled:
        order = replace(order, document=replace(order.document, path=_gallery.folder() / bundled))
    with _drawing:  # Someone else's cluster may have several threads a worker.
        _benches[batch] = _benches.pop(batch) if batch in _benches else Bench(order)
        if len(_benches) > _BENCHES_KEPT:
            del _benches[next(iter(_benches))]
        return list(map(_benches[batch].perform, jobs))
