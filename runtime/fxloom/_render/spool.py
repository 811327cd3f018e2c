"""Keeps frames in a temporary file, so that their number takes no memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile, gettempdir
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from fxloom._base.errors import FxloomError

_MEMORY_BYTES = 2**20
"""A spool needs no file until it is larger than this."""


class Spool:
    """Arrays of one shape and type. Add them all, and then iterate over them."""

    def __init__(self, file: IO[bytes], purpose: str) -> None:
        self._file, self._purpose = file, purpose
        self._like: NDArray[Any] = np.empty(0)

    def add(self, frame: NDArray[Any]) -> None:
        self._like = frame
        with _reporting(self._purpose):
            self._file.write(frame.tobytes())

    def __iter__(self) -> Iterator[NDArray[Any]]:
        with _reporting(self._purpose):
            self._file.seek(0)
            while content := self._file.read(self._like.nbytes):
                yield np.frombuffer(content, self._like.dtype).reshape(self._like.shape)


@contextmanager
def spooling(purpose: str) -> Iterator[Spool]:
    """Yield an empty spool. `purpose` ends the words "cannot keep frames" in an error."""
    with _reporting(purpose), SpooledTemporaryFile(_MEMORY_BYTES) as file:
        yield Spool(file, purpose)


@contextmanager
def _reporting(purpose: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FxloomError(f"cannot keep frames {purpose} in {gettempdir()}: {error.strerror}") from error
