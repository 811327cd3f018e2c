"""Starts a worker process, and sends it calls from the window."""

import pickle
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from fxloom._base.errors import Problem
from fxloom_editor.preview.spawning import spawn

T = TypeVar("T")


class Worker(QObject):
    """Runs one call at a time. A process that dies is replaced for the next call."""

    _replied = Signal(object, object)

    def __init__(self, parent: QObject, low_priority: bool = False, one_core: bool = False) -> None:
        super().__init__(parent)
        self._manner = low_priority, one_core
        self._process: subprocess.Popen[bytes] | None = None
        self._threads = ThreadPoolExecutor(thread_name_prefix="fxloom-worker")
        self._then: Callable[[Any], None] | None = None
        self._since = 0.0
        self._begun: dict[object, float] = {}
        self._replied.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._then is not None

    @property
    def busy_for(self) -> float:
        return time.monotonic() - self._since if self.busy else 0

    @property
    def working_for(self) -> float:
        """Seconds that the process has spent in its present call. Starting up does not count."""
        now = time.monotonic()
        return now - self._begun.get(self._process, now)

    def start(self) -> subprocess.Popen[bytes]:
        if not self._process:
            self._process = spawn(*self._manner)
        return self._process

    def call(self, job: Callable[[], T], then: Callable[[T | Problem], None]) -> None:
        """Run a picklable call, and pass its result or its error to `then` on this thread."""
        assert not self.busy
        self._then, self._since = then, time.monotonic()
        self._threads.submit(self._exchange, self.start(), job)

    def stop(self) -> None:
        """End the process. A call that is under way is dropped."""
        process, self._process, self._then = self._process, None, None
        if process:
            self._threads.submit(_end, process)

    def close(self) -> None:
        self.stop()
        self._threads.shutdown()

    def _exchange(self, process: subprocess.Popen[bytes], job: Callable[[], Any]) -> None:
        assert process.stdin and process.stdout
        try:
            process.stdin.write(pickle.dumps(job, pickle.HIGHEST_PROTOCOL))
            process.stdin.flush()
            pickle.load(process.stdout)
            self._begun[process] = time.monotonic()
            reply = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            reply = _CRASH
        self._begun.pop(process, None)
        self._replied.emit(process, reply)

    def _deliver(self, process: object, reply: Any) -> None:
        if process is self._process and (then := self._then):
            self._then = None
            if reply is _CRASH:
                self.stop()
            then(reply)


_CRASH = Problem("drawing stopped without warning; the graphics driver may have crashed or run out of memory")


def _end(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin and process.stdout
    with suppress(OSError):
        process.stdin.close()
    process.wait()
    process.stdout.close()
