"""Writes a soundtrack into a video file, in step with its frames."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, cast

import numpy as np

from fxloom._media.soundtrack import Soundtrack

if TYPE_CHECKING:
    from av.container import OutputContainer


@dataclass(frozen=True)
class SoundCodec:
    name: str
    sample_format: str
    rates: tuple[int, ...]
    """The sample rates that are kept. Any other is converted to the first."""
    bits_per_channel: int = 0
    """Bits per second, for a lossy codec."""


AAC = SoundCodec("aac", "fltp", (48_000, 44_100), 128_000)
OPUS = SoundCodec("libopus", "flt", (48_000,), 96_000)
PCM = SoundCodec("pcm_s24le", "s32", (48_000, 44_100, 96_000))


class SoundWriter:
    """Adds an audio stream to a file that has no packets yet."""

    def __init__(self, file: "OutputContainer", codec: SoundCodec, soundtrack: Soundtrack) -> None:
        import av

        self._file, self._sound, self._written = file, soundtrack.sound, 0
        self._blocks = soundtrack.blocks()
        rate = self._sound.rate if self._sound.rate in codec.rates else codec.rates[0]
        self._stream = cast(av.AudioStream, file.add_stream(codec.name, rate))
        encoder = self._stream.codec_context
        encoder.layout, encoder.format = self._sound.layout, codec.sample_format
        encoder.bit_rate = codec.bits_per_channel * self._sound.channels

    def write_until(self, seconds: float) -> None:
        """Encode at least up to this time, so that the muxer need not hold back any picture."""
        import av

        while self._written < seconds * self._sound.rate and (block := next(self._blocks, None)) is not None:
            interleaved = np.ascontiguousarray(block.T).reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(interleaved, "flt", self._sound.layout)
            frame.sample_rate, frame.time_base = self._sound.rate, Fraction(1, self._sound.rate)
            frame.pts = self._written
            self._file.mux(self._stream.encode(frame))
            self._written += block.shape[1]

    def finish(self) -> None:
        self.write_until(np.inf)
        self._file.mux(self._stream.encode(None))

    def close(self) -> None:
        """Close the file that the sound comes from."""
        self._blocks.close()
