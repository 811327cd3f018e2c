"""Opens a media file with PyAV, naming the container so that a playlist never leads to other files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fxloom._media.stored import DecodeError

if TYPE_CHECKING:
    from av.container import InputContainer


@contextmanager
def open_container(path: Path, container: str) -> Iterator["InputContainer"]:
    """Yield the open file, and turn any error of FFmpeg's into `DecodeError`."""
    import av

    open_file = partial(av.open, str(path.absolute()), "r", container)
    try:
        try:
            file = open_file()
        except UnicodeDecodeError:  # A title is not UTF-8. Only PyAV 18 minds, and only it has this argument.
            file = open_file(metadata_errors="replace")
        with file:
            yield file
    except av.FFmpegError as error:
        raise DecodeError(str(error.strerror).lower()) from error
