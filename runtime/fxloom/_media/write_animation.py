"""Writes frames, one at a time, in the animated format that a path's extension names."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fxloom._files.atomic import replacing
from fxloom._media.animation import SHORTEST_FRAME
from fxloom._media.write import premultiplied
from fxloom._media.writers.apng import apng
from fxloom._media.writers.gif import gif
from fxloom._media.writers.spec import AnimationSpec, FrameSink
from fxloom._media.writers.video import H264, PRORES, VP9, video
from fxloom._media.writers.webp import webp

RATES = 0.01, 1000
"""The lowest and highest frame rates that every format can store."""
_GIF_CLOCK = 100


@dataclass(frozen=True)
class AnimationFormat:
    name: str
    depths: tuple[int, ...]
    _encoder: Callable[[Path, AnimationSpec], AbstractContextManager[FrameSink]] = field(repr=False)
    alpha: Literal["full", "on or off", "none"] = "full"
    side: int = 16_384
    even: bool = False
    """Whether its width and height must be even."""
    fastest: float = RATES[1]
    shortest_delay: float = 0
    """The shortest frame delay that browsers respect, in seconds. It is 0 for video."""
    merges_repeats: bool = False
    """Whether repeated frames of an animated source are always merged into one."""

    def drawn_rate(self, fps: float) -> float:
        """Return the rate to render at. A GIF at 100 frames a second keeps it, and has its frames merged."""
        return fps if fps == _GIF_CLOCK else min(fps, self.fastest)

    def shortest_frame(self, fps: float, follows_clip: bool) -> float | None:
        """Return the shortest duration that a merged frame may have, or None if no frames are merged.

        Frames are merged if the rate comes from a source clip, or if the format cannot store it.
        """
        merges = follows_clip and (self.merges_repeats or fps * self.shortest_delay > 1)
        return self.shortest_delay if merges or fps > self.fastest else None

    def stored_size(self, size: tuple[int, int]) -> tuple[int, int]:
        return (size[0] + size[0] % 2, size[1] + size[1] % 2) if self.even else size


ANIMATION_FORMATS = {
    # Players show a frame of under two hundredths of a second for a whole tenth.
    ".gif": AnimationFormat(
        "GIF", (8,), gif, alpha="on or off", fastest=50, shortest_delay=0.02, merges_repeats=True
    ),
    ".apng": AnimationFormat("APNG", (8, 16), apng, shortest_delay=SHORTEST_FRAME),
    ".webp": AnimationFormat("WebP", (8,), webp, side=16_383, shortest_delay=SHORTEST_FRAME),
    ".mp4": AnimationFormat("MP4", (8,), partial(video, H264), alpha="none", even=True),
    ".webm": AnimationFormat("WebM", (8,), partial(video, VP9)),
    ".mov": AnimationFormat("ProRes", (8, 16), partial(video, PRORES)),
}


@contextmanager
def writing_animation(path: Path, spec: AnimationSpec) -> Iterator[Callable[[NDArray[Any]], list[str]]]:
    """Yield a function that takes the next frame, and returns notices of what the format lost of it."""
    format = ANIMATION_FORMATS[path.suffix.lower()]
    width, height = format.stored_size(spec.size)

    def add(pixels: NDArray[Any]) -> list[str]:
        alpha, losses = pixels[..., 3], []
        if format.alpha == "none" and alpha.min() < 255:
            outcome = "the picture was laid over black" if spec.color else "the fourth channel was left out"
            losses.append(f"has no alpha, so {outcome}; .webm and .mov keep it")
            pixels = premultiplied(pixels) if spec.color else pixels
        if format.alpha == "on or off" and ((alpha > 0) & (alpha < 255)).any():
            losses.append("has no partial alpha, so it was cut at one half; .webp and .apng keep it")
        if (width, height) != spec.size:
            losses.append(f"needs an even size, so the edge was repeated to make it {width}x{height}")
            pixels = np.pad(pixels, ((0, height - len(alpha)), (0, width - alpha.shape[1]), (0, 0)), "edge")
        if format.shortest_delay and spec.too_fast_for_browsers:
            losses.append(
                "plays slowly in browsers above 90 frames a second; lower the rate, or write a video"
            )
        encode(pixels)
        return [f"{path}: {format.name} {loss}" for loss in losses]

    with (
        replacing(path) as temporary,
        format._encoder(temporary, replace(spec, size=(width, height))) as encode,
    ):
        yield add
