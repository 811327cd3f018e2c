"""The sound of a render: a clip's sound, looped with its picture and trimmed to the rendered frames."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from fxloom._base.errors import FxloomError
from fxloom._media.readers.sound import Samples, Sound
from fxloom._media.stored import DecodeError


@dataclass(frozen=True)
class Soundtrack:
    """A stretch of looped sound. All times are in seconds."""

    sound: Sound
    loop: float
    """The length of the clip's picture, after which both begin again."""
    start: float
    length: float
    blend: float = 0
    """The length of the crossfade from the end into the start, which matches `--loop-blend`."""

    def blocks(self) -> Generator[Samples, None, None]:
        """Yield the whole soundtrack, a block at a time."""
        first, count, fade = (round(time * self.sound.rate) for time in (self.start, self.length, self.blend))
        with (
            closing(self._looped(first + count, fade)) as overrun,
            closing(self._looped(first, count)) as main,
        ):
            later, done = np.zeros((self.sound.channels, 0), np.float32), 0
            for block in main:
                if (fading := min(fade - done, block.shape[1])) > 0:
                    later = _filled(later, overrun, fading)
                    share = np.arange(done, done + fading, dtype=np.float32) / fade
                    mixed = later[:, :fading] * (1 - share) + block[:, :fading] * share
                    block, later = np.hstack([mixed, block[:, fading:]]), later[:, fading:]
                done += block.shape[1]
                yield block

    def _looped(self, first: int, count: int) -> Generator[Samples, None, None]:
        """Each loop's start is rounded to a sample on its own, so that the error does not add up."""
        period, end = max(self.loop * self.sound.rate, 1), first + count
        loop = int(first // period)
        try:
            while (begins := round(loop * period)) < end:
                loop += 1
                low, high = max(begins, first), min(round(loop * period), end)
                if high > low:
                    yield from self.sound.read(low - begins, high - low)
        except DecodeError as error:
            raise FxloomError(f"cannot read the sound of {self.sound.path}: {error}") from error


def _filled(samples: Samples, more: Iterable[Samples], count: int) -> Samples:
    blocks = iter(more)
    while samples.shape[1] < count:
        samples = np.hstack([samples, next(blocks)])
    return samples
