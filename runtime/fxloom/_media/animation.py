"""What a decoder returns for a file that has more than one frame."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from fxloom._media.readers.sound import Sound
from fxloom._media.stored import StoredImage

LazyFrames = Iterator[Callable[[], StoredImage]]
"""Functions that each return one frame. Call one before taking the next; skipping one costs little."""

SHORTEST_FRAME = 0.011
"""In seconds. Browsers show a shorter GIF, PNG or WebP frame for a tenth of a second instead."""
EXACT_TIMES_CHUNK = b"fxTm"
"""An empty private chunk in fxloom's own PNG and WebP files. It says that very short frames are intended."""


@dataclass(frozen=True, eq=False)
class StoredAnimation:
    times: Sequence[float]
    """The start time of each frame, from 0, followed by the end time of the last."""
    slack: float
    """How many seconds late a frame may start because the file rounds its times."""
    seek_points: Sequence[int]
    """The frames at which decoding can begin, in order."""
    play: Callable[[int], LazyFrames]
    """Decodes the frames from one of the seek points to the end."""
    fps: float | None = None
    """The frame rate that the file states, if it states one."""
    sound: Sound | None = None
    has_own_timing: bool = True
    """False for frames that have no durations, and play at the canvas's rate."""
    notices: tuple[str, ...] = ()


def truncation_notice(count: int) -> str:
    """Return the notice for a truncated file that has `count` complete frames."""
    return f"it is cut short, so it ends after frame {count - 1}, counted from 0"


def frame_times(durations: Iterable[float], exact: bool = False) -> list[float]:
    """Return each frame's start time, and then the end time.

    As in browsers, a very short frame lasts a tenth of a second, unless `exact` is set.
    """
    shortest = 1e-9 if exact else SHORTEST_FRAME
    return [0, *accumulate(duration if duration >= shortest else 0.1 for duration in durations)]
