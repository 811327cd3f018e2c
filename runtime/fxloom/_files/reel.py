"""An animation as its file stores it: what a decoder returns for more than one frame."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from fxloom._files.decoders.sound import Sound
from fxloom._files.stored import Stored

Frames = Iterator[Callable[[], Stored]]
"""Each item gives its frame if called before the next is taken, so that skipping one costs little."""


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


def times_of(durations: Iterable[float]) -> list[float]:
    """As in browsers, a frame whose length was left unsaid lasts a tenth of a second."""
    return [0, *accumulate(duration or 0.1 for duration in durations)]
