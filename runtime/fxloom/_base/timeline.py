"""The timing of a canvas, with every "auto" worked out."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

_SLACK = 1e-6
"""In frames. A time that is a frame's, but for rounding, counts as that frame's."""
_MOST_FRAMES = 1e15


class Timeline(NamedTuple):
    """The defaults are what "auto" comes to when nothing in the graph says otherwise."""

    fps: float = 30
    duration: float = 2.0
    step_rate: float = 60
    end: float = 0
    """When the effect comes to rest, in seconds. A render of the whole includes a frame of it at rest."""
    least: float = 0
    """How long an automatic duration would be without that `end`."""
    end_outputs: tuple[str, ...] = ()
    """The flat ids of the outputs that `end` is the latest of."""

    def frame_count(self, fps: float | None = None) -> int:
        """How many frames a render of the whole has, at the canvas's frame rate or at another."""
        fps = fps or self.fps
        return max(round(min(self.duration * fps, _MOST_FRAMES)), frames_until(self.end, fps) + 1)

    def with_stated(self, canvas: Mapping[str, Any]) -> "Timeline":
        """The same timeline, with the values that a canvas states in place of the automatic ones."""
        stated = {key: canvas[key] for key in ("fps", "duration", "step_rate") if canvas[key] != "auto"}
        return self._replace(**stated, end=0 if "duration" in stated else self.end)


def frames_until(seconds: float, fps: float) -> int:
    """The number of the first frame at or after a time."""
    return math.ceil(min(seconds * fps, _MOST_FRAMES) - _SLACK)
