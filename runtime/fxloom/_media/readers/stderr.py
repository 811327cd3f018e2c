"""Keeps a C library's messages about a damaged file off the terminal."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryFile
from threading import Lock

_HOLDING = Lock()


@contextmanager
def capture_stderr() -> Iterator[None]:
    """Capture the process's standard error, and discard it if the block fails.

    libpng, libtiff and OpenEXR print as they fail, and their bindings cannot stop them.
    After a success the text may be another thread's, so it is passed on.
    """
    with _HOLDING, ExitStack() as cleanup:
        try:
            real = cleanup.enter_context(os.fdopen(os.dup(2), "wb", buffering=0))
            held = cleanup.enter_context(TemporaryFile())
        except OSError:  # There is no standard error, or nowhere to hold it.
            held = None
        if held is None:
            yield
            return
        try:
            os.dup2(held.fileno(), 2)
            yield
        finally:
            os.dup2(real.fileno(), 2)
        held.seek(0)
        if text := held.read():
            with suppress(OSError):
                real.write(text)
