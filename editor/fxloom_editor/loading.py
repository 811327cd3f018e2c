"""Starting a process without the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Loading makes many objects and no garbage, so nothing is collected meanwhile."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Or each full collection would walk all that was loaded, and stall the process.
        gc.enable()
