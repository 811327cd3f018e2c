"""Reads video with PyAV: lists its frames, and decodes them from any key frame on."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fxloom._base.errors import FxloomError
from fxloom._base.limits import require_texture
from fxloom._media.animation import LazyFrames, StoredAnimation
from fxloom._media.frame_rate import common_rate
from fxloom._media.readers.container import open_container
from fxloom._media.readers.sound import find_sound
from fxloom._media.readers.video_frames import FrameConverter
from fxloom._media.stored import DecodeError

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream
    from av.container import InputContainer


def video(container: str, path: Path) -> StoredAnimation:
    """List the frames from their packets, which decodes nothing."""
    with _opened(path, container) as (file, stream):
        tick = float(stream.time_base or 0)
        rate = common_rate(float(stream.guessed_rate or stream.average_rate or 25))
        stamps, keys, count, last, stamped = [], [], 0, (0, 0), container != "avi"  # AVI has no such stamps.
        for packet in file.demux(stream):
            if packet.is_corrupt:
                raise DecodeError(f"frame {count} is incomplete")
            count += packet.size > 0
            stamped &= packet.pts is not None or not packet.size
            if (
                packet.size
                and not packet.is_discard
                and (stamp := packet.pts if stamped else packet.dts) is not None
            ):
                stamps.append(stamp)
                keys += [stamp] * packet.is_keyframe
                last = max(last, (stamp, packet.duration or 0))
        stamps = sorted(set(stamps))
        if not stamps:
            raise DecodeError("it has no frame")
        end = last[0] * tick + (last[1] * tick or 1 / rate)
        if end + 1.5 / rate < (stated_length := _stated_seconds(container, stream)):
            raise DecodeError(f"it ends after {end:.3g} of its {stated_length:.3g} seconds")
        coded_size = stream.codec_context.width, stream.codec_context.height
        # FFmpeg takes the container's pixel aspect if there is one, and else the stream's.
        converter = FrameConverter(coded_size, float(stream.sample_aspect_ratio or 1))
        require_texture(*converter.size, 8)
        sound = find_sound(path, container, file, origin=stamps[0] * tick)
        notices = ("its sound cannot be decoded, so a render has none",) * bool(
            file.streams.audio and not sound
        )
    times = [(stamp - stamps[0]) * tick for stamp in stamps] + [end - stamps[0] * tick]
    # Matroska rounds every time to a millisecond, which would make a loop drift.
    steady = np.arange(len(times)) / rate
    if np.abs(steady - times).max() <= 0.0016:
        times = steady.tolist()
    if stamped:
        seek_points = sorted({0, *(bisect_left(stamps, key) for key in keys)})
        play = partial(_by_timestamp, path, container, converter, stamps, seek_points)
    else:
        seek_points, play = [0], partial(_in_order, path, container, converter)
    return StoredAnimation(times, 0.0005, seek_points, play, rate, sound, notices=notices)


def _stated_seconds(container: str, stream: "VideoStream") -> float:
    """Return the video's duration as the header states it, or 0 if it states none."""
    ticks = {"avi": stream.frames, "mov": stream.duration}.get(container)
    return float((ticks or 0) * (stream.time_base or 0))


def _in_order(path: Path, container: str, converter: FrameConverter, _: int) -> LazyFrames:
    """Decode every frame from the start."""
    from av.video.reformatter import VideoReformatter

    reformatter = VideoReformatter()
    with _opened(path, container) as (file, stream):
        for frame in _decoded(file, stream):
            yield partial(converter.convert, frame, reformatter)


def _by_timestamp(
    path: Path,
    container: str,
    converter: FrameConverter,
    stamps: Sequence[int],
    seek_points: Sequence[int],
    index: int,
) -> LazyFrames:
    """Decode from frame `index` on.

    Where frames are stored out of order, a seek may land past the frame. Then an earlier seek is tried.
    """
    from av.video.reformatter import VideoReformatter

    reformatter, first = VideoReformatter(), index
    for seek_point in dict.fromkeys([index, seek_points[max(bisect_left(seek_points, index) - 1, 0)], 0]):
        with _opened(path, container) as (file, stream):
            if seek_point:
                file.seek(stamps[seek_point], stream=stream)
            for frame in _decoded(file, stream):
                if frame.pts is None or frame.pts < stamps[index]:
                    continue
                if frame.pts > stamps[index]:
                    break
                yield partial(converter.convert, frame, reformatter)
                if (index := index + 1) == len(stamps):
                    return
        if index > first:
            return


@contextmanager
def _opened(path: Path, container: str) -> Iterator[tuple["InputContainer", "VideoStream"]]:
    from av.stream import Disposition

    with open_container(path, container) as file:
        pictures = (each for each in file.streams.video if not each.disposition & Disposition.attached_pic)
        stream = next(pictures, None)
        if stream is None and not file.streams.audio:
            raise DecodeError("it has neither picture nor sound")
        if stream is None:
            raise FxloomError("the file holds no video")
        if stream.codec_context is None:
            raise DecodeError("its codec is not supported")
        require_texture(stream.codec_context.width, stream.codec_context.height, 8)
        yield file, stream


def _decoded(file: "InputContainer", stream: "VideoStream") -> Iterator["VideoFrame"]:
    import av

    decoder = stream.codec_context
    has_alpha = any((key.lower(), value) == ("alpha_mode", "1") for key, value in stream.metadata.items())
    if has_alpha and (name := {"vp8": "libvpx", "vp9": "libvpx-vp9"}.get(decoder.name)):
        decoder = av.CodecContext.create(name, "r")  # type: ignore[assignment]  # FFmpeg's own drop alpha.
    for packet in file.demux(stream):
        for frame in decoder.decode(packet):
            if frame.is_corrupt:
                raise DecodeError("a frame cannot be decoded")
            yield frame
