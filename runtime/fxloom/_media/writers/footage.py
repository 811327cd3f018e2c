"""What an encoder is told before the first frame, and what several of them work out from it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._media.reel import SHORTEST_FRAME
from fxloom._media.soundtrack import Soundtrack

Sink = Callable[[NDArray[Any]], None]
"""Takes a frame: (height, width, 4) encoded integers with straight alpha, which it may keep."""


@dataclass(frozen=True)
class Footage:
    size: tuple[int, int]
    count: int
    fps: float
    depth: int
    color: bool
    soundtrack: Soundtrack | None = None
    shortest_frame: float | None = None
    """In seconds, if frames may be merged. With None, every frame is stored."""

    @property
    def too_fast_for_browsers(self) -> bool:
        return self.shortest_frame is None and self.fps * SHORTEST_FRAME > 1

    def ticks(self, frames: range, a_second: int) -> int:
        """How long frames last on a coarse clock. Their ends are rounded, so that errors do not add up."""
        start, end = (math.floor(at * a_second / self.fps + 0.500001) for at in (frames.start, frames.stop))
        return end - start


def differing(a: NDArray[Any], b: NDArray[Any]) -> NDArray[np.bool_]:
    """Which pixels of two frames are not the same."""
    whole = np.dtype(f"u{4 * a.itemsize}")
    found: NDArray[np.bool_] = np.ascontiguousarray(a).view(whole) != np.ascontiguousarray(b).view(whole)
    return found[..., 0]


def bounds(mask: NDArray[np.bool_]) -> tuple[slice, slice]:
    """The rows and columns around what is set, or the first pixel if nothing is."""
    rows, columns = (np.flatnonzero(mask.any(axis)).tolist() or [0] for axis in (1, 0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
