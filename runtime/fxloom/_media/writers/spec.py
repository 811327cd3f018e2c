"""The description of an animation that encoders are given, and helpers that they share."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._media.animation import SHORTEST_FRAME
from fxloom._media.soundtrack import Soundtrack

FrameSink = Callable[[NDArray[Any]], None]
"""Takes a frame: (height, width, 4) encoded integers with straight alpha, which it may keep."""


@dataclass(frozen=True)
class AnimationSpec:
    size: tuple[int, int]
    count: int
    fps: float
    depth: int
    color: bool
    soundtrack: Soundtrack | None = None
    shortest_frame: float | None = None
    """The shortest duration of a merged frame, in seconds. With None, every frame is stored."""

    @property
    def too_fast_for_browsers(self) -> bool:
        return self.shortest_frame is None and self.fps * SHORTEST_FRAME > 1

    def ticks(self, frames: range, per_second: int) -> int:
        """Return the duration of some frames in clock ticks.

        Their ends are rounded, so errors do not add up.
        """
        start, end = (math.floor(at * per_second / self.fps + 0.500001) for at in (frames.start, frames.stop))
        return end - start


def differing(a: NDArray[Any], b: NDArray[Any]) -> NDArray[np.bool_]:
    """Return a mask of the pixels in which two frames differ."""
    whole = np.dtype(f"u{4 * a.itemsize}")
    found: NDArray[np.bool_] = np.ascontiguousarray(a).view(whole) != np.ascontiguousarray(b).view(whole)
    return found[..., 0]


def bounds(mask: NDArray[np.bool_]) -> tuple[slice, slice]:
    """Return the rows and columns of a mask's bounding box, or the first pixel if the mask is empty."""
    rows, columns = (np.flatnonzero(mask.any(axis)).tolist() or [0] for axis in (1, 0))
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
