"""Joins frames into longer ones, for formats in which each frame has its own duration."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._media.writers.footage import Footage, Sink

_LONGEST = 500
"""No more is added to a frame of this many seconds, since a GIF's delay ends at 655."""


@contextmanager
def merging(footage: Footage, write: Callable[[NDArray[Any], range], None]) -> Iterator[Sink]:
    """Yield a sink that calls `write` with each picture to store and the numbers of the frames it stands for.

    If the footage has a `shortest_frame`, a repeated picture is stored once, and one that would leave a
    shorter frame is left out. The whole keeps its length.
    """
    held: NDArray[Any] | None = None
    start = index = 0

    def can_skip(pixels: NDArray[Any]) -> bool:
        if held is None or footage.shortest_frame is None or index - start > _LONGEST * footage.fps:
            return False
        too_short = min(index - start, footage.count - index) < footage.shortest_frame * footage.fps - 1e-6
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
