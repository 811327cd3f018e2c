"""Reads the sound of a video file, on the clock of its picture."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fxloom._media.readers.container import open_container

if TYPE_CHECKING:
    from av import AudioFrame
    from av.container import InputContainer

Samples = NDArray[np.float32]
"""Sound as (channels, samples), from -1 to 1."""

_LAYOUTS = {1: "mono", 2: "stereo", 6: "5.1", 8: "7.1"}
"""The channel layouts that AAC, Opus and QuickTime all support. Any other is mixed to one of them."""
_WARM_UP = 1
"""How many seconds before the wanted sample decoding starts, since a packet depends on earlier ones."""
_JITTER = 0.02
"""A packet within this many seconds of the end of the last one follows it directly."""
_LONGEST_BLOCK = 2**16


@dataclass(frozen=True)
class Sound:
    """One audio stream of a file."""

    path: Path
    container: str
    stream_index: int
    rate: int
    channels: int
    origin: float
    """The time on the file's clock at which the first picture shows."""

    @property
    def layout(self) -> str:
        return _LAYOUTS[self.channels]

    def read(self, first: int, count: int) -> Generator[Samples, None, None]:
        """Yield exactly `count` samples from sample `first` on, in blocks. Gaps are filled with silence."""
        position, end = first, first + count
        with closing(self._blocks(first / self.rate - _WARM_UP)) as blocks:
            for start, block in blocks:
                yield from self._silence(min(start, end) - position)
                position = max(position, min(start, end))
                wanted = block[:, max(position - start, 0) : max(end - start, 0)]
                if wanted.size:
                    yield wanted
                position += wanted.shape[1]
                if position == end:
                    return
        yield from self._silence(end - position)

    def _silence(self, count: int) -> Iterator[Samples]:
        for left in range(count, 0, -_LONGEST_BLOCK):
            yield np.zeros((self.channels, min(left, _LONGEST_BLOCK)), np.float32)

    def _blocks(self, since: float) -> Generator[tuple[int, Samples], None, None]:
        """Yield each decoded block with the number of its first sample."""
        from av import AudioResampler

        source_format, resampler, position = None, AudioResampler(), None
        with open_container(self.path, self.container) as file:
            for frame in self._frames(file, since):
                # A broadcast may change its format on the way, which one resampler cannot follow.
                if source_format != (found := (frame.format.name, frame.layout.name, frame.sample_rate)):
                    source_format, resampler = found, AudioResampler("flt", self.layout, self.rate)
                stamped = None if frame.time is None else round((frame.time - self.origin) * self.rate)
                if position is None or (
                    stamped is not None and abs(stamped - position) > _JITTER * self.rate
                ):
                    position = stamped or 0
                for converted in resampler.resample(frame):
                    block = np.asarray(converted.to_ndarray(), np.float32).reshape(-1, self.channels).T
                    yield position, np.nan_to_num(block, posinf=0, neginf=0)
                    position += block.shape[1]

    def _frames(self, file: "InputContainer", since: float) -> Iterator["AudioFrame"]:
        import av

        stream = next(each for each in file.streams.audio if each.index == self.stream_index)
        tick = float(stream.time_base or 0)
        for packet in file.demux(stream):
            if packet.pts is None or (packet.pts + (packet.duration or 0)) * tick - self.origin >= since:
                with suppress(av.FFmpegError):  # As in a player, a damaged packet is a moment of silence.
                    yield from stream.decode(packet)


def find_sound(path: Path, container: str, file: "InputContainer", origin: float) -> Sound | None:
    """Return the stream that a player would choose: the default one, else the first that can be decoded."""
    from av.stream import Disposition

    for stream in sorted(file.streams.audio, key=lambda each: not each.disposition & Disposition.default):
        decoder = stream.codec_context
        if decoder is not None and 0 < decoder.sample_rate <= 768_000 and decoder.layout.nb_channels:
            channels = next((count for count in _LAYOUTS if count >= decoder.layout.nb_channels), 8)
            return Sound(path, container, stream.index, decoder.sample_rate, channels, origin)
    return None
