"""A decoded picture, ready to upload."""

from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock
from typing import Any

from numpy.typing import NDArray

from fxloom._base.errors import NOWHERE, FxloomError, SourceLocation, located
from fxloom._media.frame_rate import evened, frame_rate
from fxloom._media.readers.sound import Sound
from fxloom._media.reel import Frames, Reel
from fxloom._media.stored import Stored


@dataclass(frozen=True, eq=False)
class Picture:
    """Pixels as (height, width, 4), top row first, with straight alpha: uint8, uint16 or float32."""

    pixels: NDArray[Any]
    srgb: bool
    """Whether the colour channels still need the sRGB curve to become linear light."""
    deep: bool
    """Whether the source held more than 8 bits a sample."""
    notices: tuple[str, ...] = ()
    clip: "Clip | None" = None
    """If the picture moves. Its pixels are then those of the first frame."""

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @cached_property
    def opaque(self) -> bool:
        """Whether every pixel is known to have an alpha of 1. Of a moving picture that is not known."""
        full = 1 if self.pixels.dtype.kind == "f" else 256**self.pixels.itemsize - 1
        return self.clip is None and bool((self.pixels[..., 3] == full).all())

    def at(self, time: float) -> "Picture":
        return self.clip.at(time) if self.clip else self


_BYTES_KEPT, _FRAMES_KEPT = 32 * 2**20, 128


class Clip:
    def __init__(
        self,
        reel: Reel,
        develop: Callable[[Stored], Picture],
        reading: Callable[[], AbstractContextManager[None]],
    ) -> None:
        """`reading` names the file in any fault."""
        self._reel, self._develop, self._reading = reel, develop, reading
        self.fps = frame_rate(reel.times, reel.slack, reel.fps)
        """The frame rate that keeps the clip's timing. One loop has `round(seconds * fps)` frames."""
        # A GIF's coarse times are those at which browsers play it, so they stay.
        self.times: Sequence[float] = evened(reel.times, self.fps) if 0 < reel.slack < 0.001 else reel.times
        """When each frame begins, and when the last ends."""
        self.place: SourceLocation = NOWHERE
        """The input to blame for a frame that turns out to be damaged."""
        self._lock = Lock()
        self._playing: Frames = iter(())
        self._next = -1
        self._kept: OrderedDict[int, Picture] = OrderedDict()
        first = self._decode(0)
        self.first = replace(first, notices=first.notices + reel.notices)
        self._room = min(max(_BYTES_KEPT // self.first.pixels.nbytes, 2), _FRAMES_KEPT)

    @property
    def seconds(self) -> float:
        return self.times[-1]

    @property
    def has_own_timing(self) -> bool:
        """False for numbered files and for an atlas without durations, which play at the canvas's rate."""
        return self._reel.has_own_timing

    @property
    def sound(self) -> Sound | None:
        return self._reel.sound

    @property
    def slack(self) -> float:
        """How long before its time a frame already shows."""
        return self._reel.slack + 1e-6

    def at(self, time: float) -> Picture:
        """The frame that shows at a time. After the last, the clip begins again."""
        return self.frame(
            bisect_right(self.times, (time + self.slack) % self.seconds, hi=len(self.times) - 1) - 1
        )

    def frame(self, index: int) -> Picture:
        if index <= 0:
            return self.first
        with self._lock:
            if index not in self._kept:
                with located(self.place), self._reading():
                    self._kept[index] = self._like_first(self._decode(index), index)
                if len(self._kept) > self._room:
                    self._kept.popitem(last=False)
            self._kept.move_to_end(index)
            return self._kept[index]

    def _decode(self, index: int) -> Picture:
        entry = self._reel.entries[bisect_right(self._reel.entries, index) - 1]
        at, self._next = self._next, -1  # After a fault, decoding starts afresh.
        if not entry <= at <= index:
            at, self._playing = entry, self._reel.play(entry)
        for number, frame in enumerate(self._playing, at):
            if number == index:
                picture, self._next = self._develop(frame()), index + 1
                return picture
        raise FxloomError(f"the file is damaged or cut short (frame {index} is missing)")

    def _like_first(self, picture: Picture, index: int) -> Picture:
        """Shaders were made for the first frame's size and encoding."""
        if picture.size != self.first.size:
            sizes = ["{}x{}".format(*each.size) for each in (picture, self.first)]
            raise FxloomError(f"frame {index}, counted from 0, is {sizes[0]} and the first is {sizes[1]}")
        if picture.srgb != self.first.srgb:
            raise FxloomError(f"frame {index}, counted from 0, is not in the colour space of the first")
        return picture
