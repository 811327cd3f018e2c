"""Check the structure of a WebM or MKV file. FFmpeg skips a damaged stretch, and the picture would freeze."""

from pathlib import Path
from typing import BinaryIO

from fxloom._media.readers.video import video
from fxloom._media.reel import Reel
from fxloom._media.stored import Undecodable

_SEGMENT, _CLUSTER = 0x8538067, 0xF43B675


def matroska(path: Path) -> Reel:
    """Every element is an id and a size. The frames lie in clusters, and those in the one segment."""
    with path.open("rb") as file:
        end = path.stat().st_size
        while (start := file.tell()) < end:
            kind, size = _number(file), _number(file)
            stop = file.tell() + (size or 0)
            if stop > end or (size is None and kind not in (_SEGMENT, _CLUSTER)):
                raise Undecodable(f"the part at byte {start:,} is not whole")
            if kind == _SEGMENT and size is not None:
                end = stop
            elif kind not in (_SEGMENT, _CLUSTER):
                file.seek(stop)
    return video("matroska", path)


def _number(file: BinaryIO) -> int | None:
    """Its leading zeros count its further bytes. All ones is the unknown size of a live recording."""
    first = file.read(1)
    if first in (b"", b"\0"):
        raise Undecodable(f"no part begins at byte {file.tell() - 1:,}")
    length = 9 - first[0].bit_length()
    ones = (1 << 7 * length) - 1
    value = int.from_bytes(first + file.read(length - 1), "big") & ones
    return None if value == ones else value
