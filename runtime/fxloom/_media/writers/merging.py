"""Joins frames into longer ones, for formats in which each frame has its own duration."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._media.writers.spec import AnimationSpec, FrameSink

_LONGEST = 500
"""The length in seconds at which a frame stops growing, since a GIF's longest delay is 655."""


@contextmanager
def merging(spec: AnimationSpec, write: Callable[[NDArray[Any], range], None]) -> Iterator[FrameSink]:
    """Yield a sink that calls `write` with each picture to store and the range of frames that it covers.

    If `spec.shortest_frame` is set, a repeated picture is stored once, and a picture that would make a
    shorter frame is dropped. The total length stays the same.
    """
    held: NDArray[Any] | None = None
    start = index = 0

    def can_skip(pixels: NDArray[Any]) -> bool:
        if held is None or spec.shortest_frame is None or index - start > _LONGEST * spec.fps:
            return False
        too_short = min(index - start, spec.count - index) < spec.shortest_frame * spec.fps - 1e-6
        return too_short or np.array_equal(pixels, held)

    def add(pixels: NDArray[Any]) -> None:
        nonlocal held, start, index
        if not can_skip(pixels):
            if held is not None:
                write(held, range(start, index))
            held, start = pixels, index
        index += 1

    yield add
    if held is not None:
        write(held, range(start, index))
