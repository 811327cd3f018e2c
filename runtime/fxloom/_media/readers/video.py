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
from fxloom._media.frame_rate import common_rate
from fxloom._media.readers.container import open_container
from fxloom._media.readers.sound import find_sound
from fxloom._media.readers.video_frames import FrameConverter
from fxloom._media.reel import Frames, Reel
from fxloom._media.stored import Undecodable

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream
    from av.container import InputContainer


def video(container: str, path: Path) -> Reel:
    """List the frames from their packets, which decodes nothing."""
    with _opened(path, container) as (file, stream):
        tick = float(stream.time_base or 0)
        rate = common_rate(float(stream.guessed_rate or stream.average_rate or 25))
        stamps, keys, count, last, stamped = [], [], 0, (0, 0), container != "avi"  # AVI has no such stamps.
        for packet in file.demux(stream):
            if packet.is_corrupt:
                raise Undecodable(f"frame {count} is not whole")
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
            raise Undecodable("it has no frame")
        end = last[0] * tick + (last[1] * tick or 1 / rate)
        if end + 1.5 / rate < (promised := _promised_seconds(container, stream)):
            raise Undecodable(f"it ends after {end:.3g} of its {promised:.3g} seconds")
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
        entries = sorted({0, *(bisect_left(stamps, key) for key in keys)})
        play = partial(_by_stamp, path, container, converter, stamps, entries)
    else:
        entries, play = [0], partial(_in_order, path, container, converter)
    return Reel(times, 0.0005, entries, play, rate, sound, notices=notices)


def _promised_seconds(container: str, stream: "VideoStream") -> float:
    """How long the header says that the picture lasts, where it says so."""
    ticks = {"avi": stream.frames, "mov": stream.duration}.get(container)
    return float((ticks or 0) * (stream.time_base or 0))


def _in_order(path: Path, container: str, converter: FrameConverter, _: int) -> Frames:
    """Every frame from the start."""
    from av.video.reformatter import VideoReformatter

    reformatter = VideoReformatter()
    with _opened(path, container) as (file, stream):
        for frame in _decoded(file, stream):
            yield partial(converter.convert, frame, reformatter)


def _by_stamp(
    path: Path,
    container: str,
    converter: FrameConverter,
    stamps: Sequence[int],
    entries: Sequence[int],
    index: int,
) -> Frames:
    """A seek may land past the frame, where frames are stored out of order. Then it is tried from earlier."""
    from av.video.reformatter import VideoReformatter

    reformatter, first = VideoReformatter(), index
    for entry in dict.fromkeys([index, entries[max(bisect_left(entries, index) - 1, 0)], 0]):
        with _opened(path, container) as (file, stream):
            if entry:
                file.seek(stamps[entry], stream=stream)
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
            raise Undecodable("it has neither picture nor sound")
        if stream is None:
            raise FxloomError("the file holds no video")
        if stream.codec_context is None:
            raise Undecodable("its codec is not supported")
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
                raise Undecodable("a frame cannot be decoded")
            yield frame
