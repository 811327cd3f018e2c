"""Starts or joins a Dask cluster."""

import logging
import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from tempfile import TemporaryDirectory
from typing import Any

import dask
from distributed import Client, LocalCluster
from distributed.comm.addressing import resolve_address

from fxloom._base.errors import UsageError
from fxloom._batch.dispatching import Dispatcher
from fxloom._batch.running import Executor

CONNECT_SECONDS = 5.0
_LOOPBACK = "127.0.0.1"


@contextmanager
def executor(workers: int | None, address: str | None) -> Iterator[Executor]:
    """Yield an executor on a new local cluster of `workers` processes, or on the cluster at `address`."""
    with ExitStack() as stack:
        # Dask logs a lost worker or scheduler at length. We report those as errors ourselves.
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable(logging.CRITICAL)
        client = _start(workers, stack) if workers else _join(address or "", stack)
        yield stack.enter_context(closing(Dispatcher(client))).results


def _start(workers: int, stack: ExitStack) -> Any:
    config = {
        "temporary-directory": stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)),
        "distributed.scheduler.http.routes": [],
        "distributed.worker.http.routes": [],
        "distributed.worker.profile.enabled": False,
    }
    stack.enter_context(dask.config.set(config))
    with _ignoring_ctrl_c():
        cluster = LocalCluster(
            n_workers=workers,
            threads_per_worker=1,  # A process has one OpenGL context.
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",  # Dask always opens this port, here with nothing behind it.
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,  # A worker holds no data that Dask could spill, so a pause would free nothing.
            silence_logs=logging.CRITICAL + 1,
        )
        stack.enter_context(cluster)
    return stack.enter_context(Client(cluster, set_as_default=False))


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Make the processes that start in this block ignore Ctrl+C, or each would print a traceback."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield


def _join(address: str, stack: ExitStack) -> Any:
    try:
        resolve_address(address)  # With a malformed address, a client takes 10 s to close, and warns.
        with warnings.catch_warnings(
            action="ignore"
        ):  # Dask warns about mismatched libraries that no job uses.
            return stack.enter_context(Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        reason = "no answer" if isinstance(error, OSError) else str(error)
        raise UsageError(
            f"cannot reach the scheduler {address}: {reason}; `dask scheduler` prints its address,"
            " as in tcp://HOST:8786"
        ) from None
