"""Writes video with PyAV. It uses the BT.709 matrix and says so in the file, or players would guess."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from fxloom._media.bleed import bleed_colors
from fxloom._media.writers.sound import AAC, OPUS, PCM, SoundCodec, SoundWriter
from fxloom._media.writers.spec import AnimationSpec, FrameSink

_BT709, _SRGB_CURVE, _LIMITED_RANGE = 1, 13, 1


@dataclass(frozen=True)
class Codec:
    container: str
    name: str
    pixel_format: str
    options: Mapping[str, str]
    sound: SoundCodec


H264 = Codec("mp4", "libx264", "yuv420p", {"crf": "16", "preset": "fast"}, AAC)
# Alpha is compressed like colour. Any loss damages soft edges, and a small loss saves little space.
VP9 = Codec("webm", "libvpx-vp9", "yuva420p", {"lossless": "1", "cpu-used": "4", "row-mt": "1"}, OPUS)
PRORES = Codec("mov", "prores_ks", "yuva444p10le", {"profile": "4444", "vendor": "apl0"}, PCM)


@contextmanager
def video(codec: Codec, path: Path, spec: AnimationSpec) -> Iterator[FrameSink]:
    import av
    from av.video.reformatter import Colorspace, Interpolation, VideoReformatter

    indices, converter = count(), VideoReformatter()
    exactly = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INP

    def add(pixels: NDArray[Any]) -> None:
        if codec is VP9 and spec.color:  # Neighbours share their chroma, visible or not.
            pixels = bleed_colors(pixels)
        layout = "rgba" if pixels.itemsize == 1 else "rgba64le"
        frame = converter.reformat(
            av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), layout),
            format=codec.pixel_format,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=_LIMITED_RANGE,
            interpolation=exactly,
        )
        index = next(indices)
        frame.pts, frame.color_primaries, frame.color_trc = index, _BT709, _SRGB_CURVE
        file.mux(stream.encode(frame))
        if sound:
            sound.write_until((index + 1) / spec.fps)

    # No version or random id goes into the file, and its index comes first, so that it plays while loading.
    options = {"fflags": "+bitexact"} | ({"movflags": "+faststart"} if codec is H264 else {})
    try:
        file = av.open(str(path.absolute()), "w", codec.container, container_options=options)
        sound = None
        try:
            stream = cast(av.VideoStream, file.add_stream(codec.name, _rate(spec.fps), dict(codec.options)))
            encoder = stream.codec_context
            encoder.width, encoder.height = spec.size
            encoder.pix_fmt, encoder.color_range = codec.pixel_format, _LIMITED_RANGE
            encoder.colorspace, encoder.color_primaries, encoder.color_trc = _BT709, _BT709, _SRGB_CURVE
            encoder.thread_type = "AUTO"
            if spec.soundtrack:
                sound = SoundWriter(file, codec.sound, spec.soundtrack)
            yield add
            file.mux(stream.encode())
            if sound:
                sound.finish()
        except BaseException:
            with suppress(av.FFmpegError):
                file.close()
            raise
        finally:
            if sound:
                sound.close()
        file.close()
    except av.FFmpegError as error:
        raise OSError(error.strerror) from error
    except av.codec.codec.UnknownCodecError as error:
        raise OSError(f"this build of PyAV has no {error} encoder") from error


def _rate(fps: float) -> Fraction:
    """Return a frame rate as a fraction. NTSC rates are exact: 29.97 becomes 30000/1001."""
    whole = round(fps * 1.001)
    if whole in (24, 30, 48, 60, 120) and abs(fps - whole / 1.001) < 0.005:
        return Fraction(whole * 1000, 1001)
    return Fraction(fps).limit_denominator(1000)
