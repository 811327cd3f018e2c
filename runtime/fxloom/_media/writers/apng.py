"""Animated PNG, at 8 or 16 bits. A frame stores the rectangle that changed."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._media.reel import EXACT_TIMES_CHUNK
from fxloom._media.writers.footage import Footage, Sink, bounds, differing
from fxloom._media.writers.merging import merging
from fxloom._media.writers.png import begin, chunk, filtered


@contextmanager
def apng(path: Path, footage: Footage) -> Iterator[Sink]:
    numbers, stored, last = count(), 0, None

    def write(pixels: NDArray[Any], frames: range) -> None:
        nonlocal stored, last
        seconds = len(frames) / Fraction(footage.fps)
        delay = seconds.limit_denominator(
            int(65_535 / max(seconds, Fraction(1)))
        )  # Both of its terms have 16 bits.
        rows, columns = bounds(np.ones(pixels.shape[:2], bool) if last is None else differing(pixels, last))
        part = pixels[rows, columns]
        data = zlib.compress(filtered(part), 4)
        box = part.shape[1], part.shape[0], columns.start, rows.start
        chunk(file, b"fcTL", struct.pack(">5I2H2x", next(numbers), *box, *delay.as_integer_ratio()))
        if last is None:
            chunk(file, b"IDAT", data)
        else:
            chunk(file, b"fdAT", struct.pack(">I", next(numbers)) + data)
        stored, last = stored + 1, pixels

    with path.open("wb") as file:
        begin(file, footage.size, footage.depth)
        if footage.too_fast_for_browsers:
            chunk(file, EXACT_TIMES_CHUNK, b"")
        control = file.tell()
        chunk(file, b"acTL", bytes(8))
        with merging(footage, write) as add:
            yield add
        chunk(file, b"IEND", b"")
        file.seek(control)
        chunk(file, b"acTL", struct.pack(">I4x", stored))
