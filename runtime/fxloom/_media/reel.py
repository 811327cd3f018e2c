"""An animation as its file stores it: what a decoder returns for more than one frame."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from fxloom._media.readers.sound import Sound
from fxloom._media.stored import Stored

Frames = Iterator[Callable[[], Stored]]
"""Each item gives its frame if called before the next is taken, so that skipping one costs little."""

SHORTEST_FRAME = 0.011
"""Browsers show a GIF, PNG or WebP frame of fewer seconds for a tenth of a second."""
EXACT_TIMES_CHUNK = b"fxTm"
"""An empty private chunk by which fxloom marks a PNG or WebP of its own whose shorter frames are meant."""


@dataclass(frozen=True, eq=False)
class Reel:
    times: Sequence[float]
    """When each frame begins, from 0, and last when the last one ends."""
    slack: float
    """How much later than meant a frame may begin, because the file's clock is coarse."""
    entries: Sequence[int]
    """The frames at which decoding can begin, in order."""
    play: Callable[[int], Frames]
    """The frames from one of the entries on."""
    fps: float | None = None
    """The frame rate that the file states, if it states one."""
    sound: Sound | None = None
    has_own_timing: bool = True
    """False for frames that have no durations, and play at the canvas's rate."""
    notices: tuple[str, ...] = ()


def cut_short(count: int) -> str:
    """Return the notice for a file of which only so many frames are whole."""
    return f"it is cut short, so it ends after frame {count - 1}, counted from 0"


def times_of(durations: Iterable[float], exact: bool = False) -> list[float]:
    """As in browsers, a frame that is too short lasts a tenth of a second, unless the times are `exact`."""
    shortest = 1e-9 if exact else SHORTEST_FRAME
    return [0, *accumulate(duration if duration >= shortest else 0.1 for duration in durations)]
