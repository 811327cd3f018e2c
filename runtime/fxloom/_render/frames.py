"""Draws the frames of a render in order, with the preroll and the crossfade that closes a loop."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from fxloom._base.errors import Problem
from fxloom._render.crossfade import crossfade
from fxloom._render.request import RenderRequest
from fxloom._render.spool import spooling

_SEEK_SLICE = 0.25
"""About how many seconds a seek may run without giving the caller a chance to cancel."""


@dataclass(frozen=True)
class FrameRange:
    """`count` frames from number `first`, where frame 0 is at `start` seconds."""

    start: float
    first: int
    count: int
    fps: float
    blend: int
    """How many frames at the start fade in from those that follow the last."""

    def time(self, index: int) -> float:
        return self.start + (self.first + index) / self.fps

    def at_rate(self, fps: float) -> "FrameRange":
        """Returns the same time range at another frame rate."""
        count, blend = (n and max(round(n * fps / self.fps), 1) for n in (self.count, self.blend))
        return FrameRange(self.time(0), 0, count, fps, blend)


class FrameSource:
    def __init__(self, request: RenderRequest, timing: FrameRange) -> None:
        request.require_reachable(timing.time(timing.count + timing.blend - 1))
        self._request, self._timing = request, timing
        self.notices: list[Problem] = []

    def frames(self) -> Generator[NDArray[Any] | None, None, None]:
        """Yields each frame's pixels, and None at intervals during other work.

        The frames past the end are drawn first and wait on disk, so a blend of any length takes no memory.
        """
        timing, color = self._timing, self._request.compiled.type == "color"
        with ExitStack() as stack:
            later: Iterator[NDArray[Any]] = iter(())
            if timing.blend:
                overrun = stack.enter_context(spooling("to blend"))
                yield from self._seek(timing.time(timing.count))
                for index in range(timing.blend):
                    overrun.add(self._draw(timing.count + index))
                    yield None
                later = iter(overrun)
            yield from self._seek(timing.time(0))
            for index in range(timing.count):
                pixels = self._draw(index)
                if index < timing.blend:
                    pixels = crossfade(next(later), pixels, (index + 1) / (timing.blend + 1), color)
                yield pixels

    def _draw(self, index: int) -> NDArray[Any]:
        time = self._timing.time(index)
        pixels, finite = self._request.draw(time)
        if not (finite or self.notices):
            self.notices.append(self._request.nan_notice(time))
        return pixels

    def _seek(self, time: float) -> Iterator[None]:
        while self._request.advance(time, _SEEK_SLICE) < time:
            yield None
