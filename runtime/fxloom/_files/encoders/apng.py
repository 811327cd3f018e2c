"""Animated PNG, at 8 or 16 bits. A frame stores the rectangle that changed."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from fxloom._files.encoders.footage import Footage, Sink, bounds, differing

_RGBA, _SUB_FILTER = 6, 1


@contextmanager
def apng(path: Path, footage: Footage) -> Iterator[Sink]:
    # Both terms of a frame's length have 16 bits.
    delay = (1 / Fraction(footage.fps)).limit_denominator(int(65_535 * min(footage.fps, 1)))
    numbers, last = count(), None

    def add(pixels: NDArray[Any]) -> None:
        nonlocal last
        rows, columns = bounds(np.ones(pixels.shape[:2], bool) if last is None else differing(pixels, last))
        part = pixels[rows, columns]
        box = part.shape[1], part.shape[0], columns.start, rows.start
        _chunk(file, b"fcTL", struct.pack(">5I2H2x", next(numbers), *box, *delay.as_integer_ratio()))
        if last is None:
            _chunk(file, b"IDAT", _compressed(part))
        else:
            _chunk(file, b"fdAT", struct.pack(">I", next(numbers)) + _compressed(part))
        last = pixels

    with path.open("wb") as file:
        file.write(b"\x89PNG\r\n\x1a\n")
        _chunk(file, b"IHDR", struct.pack(">2I2B3x", *footage.size, footage.depth, _RGBA))
        _chunk(file, b"acTL", struct.pack(">I4x", footage.count))
        yield add
        _chunk(file, b"IEND", b"")


def _compressed(pixels: NDArray[Any]) -> bytes:
    samples = np.ascontiguousarray(pixels, f">u{pixels.itemsize}").view(np.uint8)
    filtered = np.diff(samples, axis=1, prepend=np.uint8(0)).reshape(len(pixels), -1)
    return zlib.compress(np.insert(filtered, 0, _SUB_FILTER, axis=1).data, 4)


def _chunk(file: BinaryIO, kind: bytes, data: bytes) -> None:
    check = zlib.crc32(data, zlib.crc32(kind))
    file.writelines([struct.pack(">I", len(data)), kind, data, struct.pack(">I", check)])
