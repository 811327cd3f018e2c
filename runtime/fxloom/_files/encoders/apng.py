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

from fxloom._files.encoders.footage import Footage, Sink, bounds, differing
from fxloom._files.encoders.png import begin, chunk, filtered


@contextmanager
def apng(path: Path, footage: Footage) -> Iterator[Sink]:
    # Both terms of a frame's length have 16 bits.
    delay = (1 / Fraction(footage.fps)).limit_denominator(int(65_535 * min(footage.fps, 1)))
    numbers, last = count(), None

    def add(pixels: NDArray[Any]) -> None:
        nonlocal last
        rows, columns = bounds(np.ones(pixels.shape[:2], bool) if last is None else differing(pixels, last))
        part = pixels[rows, columns]
        data = zlib.compress(filtered(part), 4)
        box = part.shape[1], part.shape[0], columns.start, rows.start
        chunk(file, b"fcTL", struct.pack(">5I2H2x", next(numbers), *box, *delay.as_integer_ratio()))
        if last is None:
            chunk(file, b"IDAT", data)
        else:
            chunk(file, b"fdAT", struct.pack(">I", next(numbers)) + data)
        last = pixels

    with path.open("wb") as file:
        begin(file, footage.size, footage.depth)
        chunk(file, b"acTL", struct.pack(">I4x", footage.count))
        yield add
        chunk(file, b"IEND", b"")
