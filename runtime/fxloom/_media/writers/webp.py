"""Writes lossless animated WebP. Pillow compresses the changed rectangle of each frame as a still picture."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._media.animation import EXACT_TIMES_CHUNK
from fxloom._media.writers.merging import merging
from fxloom._media.writers.spec import AnimationSpec, FrameSink, bounds, differing

_ALPHA_AND_ANIMATION, _NO_BLENDING = b"\x12\0\0\0", b"\x02"
_STILL_HEADER = 12


@contextmanager
def webp(path: Path, spec: AnimationSpec) -> Iterator[FrameSink]:
    from PIL import Image

    last = None

    def write(pixels: NDArray[Any], frames: range) -> None:
        nonlocal last
        rows, columns = bounds(np.ones(pixels.shape[:2], bool) if last is None else differing(pixels, last))
        left, top = columns.start // 2, rows.start // 2  # Offsets are stored in pairs of pixels.
        part, still = Image.fromarray(pixels[2 * top : rows.stop, 2 * left : columns.stop]), BytesIO()
        part.save(still, "WEBP", lossless=True, exact=True, quality=25, method=1)
        head = _triples(left, top, part.width - 1, part.height - 1, spec.ticks(frames, 1000))
        file.write(_chunk(b"ANMF", head + _NO_BLENDING + still.getvalue()[_STILL_HEADER:]))
        if file.tell() >= 2**32 - 2:
            raise OSError("a WebP file cannot pass 4 GiB; write a video")
        last = pixels

    with path.open("wb") as file:
        width, height = spec.size
        file.write(b"RIFF\0\0\0\0WEBP")
        file.write(_chunk(b"VP8X", _ALPHA_AND_ANIMATION + _triples(width - 1, height - 1)))
        file.write(_chunk(b"ANIM", bytes(6)))  # A transparent background, and endless looping.
        with merging(spec, write) as add:
            yield add
        if spec.too_fast_for_browsers:
            file.write(_chunk(EXACT_TIMES_CHUNK, b""))
        size = file.tell() - 8
        file.seek(4)
        file.write(struct.pack("<I", size))


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)
