"""The progress bar of a long command, and stopping the command cleanly."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def interruptible() -> Iterator[threading.Event]:
    """Make `kill` and a closed terminal cancel as Ctrl+C does. A second signal cannot stop the clean-up.

    The caller must also watch the yielded event. Python drops an exception raised inside a finalizer, and one
    raised during an import can leave the import lock held, which blocks the OpenGL thread for ever.
    """
    cancelled = threading.Event()

    def cancel(_: int, frame: FrameType | None) -> None:
        first = not cancelled.is_set()
        cancelled.set()
        if first and not (frame and "importlib._bootstrap" in frame.f_code.co_filename):
            raise KeyboardInterrupt

    with ExitStack() as stack:
        for number in _STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ():
            if (before := signal.getsignal(number)) not in (signal.SIG_IGN, None):
                stack.callback(signal.signal, number, before)
                signal.signal(number, cancel)
        yield cancelled


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    # Force terminal mode, since standard error is redirected briefly while a picture is decoded.
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True, force_terminal=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total if done else None)
