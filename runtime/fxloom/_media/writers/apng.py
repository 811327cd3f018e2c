"""Writes animated PNG, at 8 or 16 bits. A frame stores the rectangle that changed.

FFmpeg's encoder is several times slower, and cannot write the chunk that marks exact times.
"""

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

from fxloom._media.animation import EXACT_TIMES_CHUNK
from fxloom._media.writers.merging import merging
from fxloom._media.writers.png import begin, chunk, filtered
from fxloom._media.writers.spec import AnimationSpec, FrameSink, bounds, differing


@contextmanager
def apng(path: Path, spec: AnimationSpec) -> Iterator[FrameSink]:
    numbers, stored, last = count(), 0, None

    def write(pixels: NDArray[Any], frames: range) -> None:
        nonlocal stored, last
        seconds = len(frames) / Fraction(spec.fps)
        delay = seconds.limit_denominator(
            int(65_535 / max(seconds, Fraction(1)))
        )  # The numerator and the denominator each have 16 bits.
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
        begin(file, spec.size, spec.depth)
        if spec.too_fast_for_browsers:
            chunk(file, EXACT_TIMES_CHUNK, b"")
        control = file.tell()
        chunk(file, b"acTL", bytes(8))
        with merging(spec, write) as add:
            yield add
        chunk(file, b"IEND", b"")
        file.seek(control)
        chunk(file, b"acTL", struct.pack(">I4x", stored))
