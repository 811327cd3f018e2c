"""Checks the structure of a WebM or MKV file before FFmpeg reads it.

FFmpeg raises no error for a truncated file or a damaged stretch, so the video would end early or freeze.
"""

from pathlib import Path
from typing import BinaryIO

from fxloom._media.animation import StoredAnimation
from fxloom._media.readers.video import video
from fxloom._media.stored import DecodeError

_SEGMENT, _CLUSTER = 0x8538067, 0xF43B675


def matroska(path: Path) -> StoredAnimation:
    """Check that every element is complete, and then open the video.

    An element starts with an id and a size. The frames are inside clusters, and those inside one segment.
    """
    with path.open("rb") as file:
        end = path.stat().st_size
        while (start := file.tell()) < end:
            kind, size = _number(file), _number(file)
            stop = file.tell() + (size or 0)
            if stop > end or (size is None and kind not in (_SEGMENT, _CLUSTER)):
                raise DecodeError(f"the element at byte {start:,} is incomplete")
            if kind == _SEGMENT and size is not None:
                end = stop
            elif kind not in (_SEGMENT, _CLUSTER):
                file.seek(stop)
    return video("matroska", path)


def _number(file: BinaryIO) -> int | None:
    """Read a variable-length integer, whose leading zero bits count its further bytes.

    Return None for all ones, which is the unknown size of a live recording.
    """
    first = file.read(1)
    if first in (b"", b"\0"):
        raise DecodeError(f"no element begins at byte {file.tell() - 1:,}")
    length = 9 - first[0].bit_length()
    ones = (1 << 7 * length) - 1
    value = int.from_bytes(first + file.read(length - 1), "big") & ones
    return None if value == ones else value
