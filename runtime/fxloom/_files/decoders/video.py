"""Read video with PyAV. The container is named, so that a playlist is never followed to other files."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fxloom._files.frame_rate import common_rate
from fxloom._files.reel import Frames, Reel
from fxloom._files.stored import Stored, Undecodable
from fxloom._limits import require_texture
from fxloom._problems import FxloomError

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream
    from av.container import InputContainer
    from av.video.reformatter import VideoReformatter

_UNTAGGED, _BT2020, _HDR_CURVES = 2, 9, (16, 18)
_ORIENTATIONS = {90: 8, 180: 3, 270: 6}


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
    times = [(stamp - stamps[0]) * tick for stamp in stamps] + [end - stamps[0] * tick]
    # Matroska rounds every time to a millisecond, which would make a loop drift.
    steady = np.arange(len(times)) / rate
    if np.abs(steady - times).max() <= 0.0016:
        times = steady.tolist()
    if not stamped:
        return Reel(times, 0.0005, [0], partial(in_order, path, container, b""), rate)
    entries = sorted({0, *(bisect_left(stamps, key) for key in keys)})
    return Reel(times, 0.0005, entries, partial(_by_stamp, path, container, stamps, entries), rate)


def _promised_seconds(container: str, stream: "VideoStream") -> float:
    """How long the header says that the picture lasts, where it says so."""
    ticks = {"avi": stream.frames, "mov": stream.duration}.get(container)
    return float((ticks or 0) * (stream.time_base or 0))


def in_order(path: Path, container: str, profile: bytes, _: int) -> Frames:
    """Every frame from the start."""
    from av.video.reformatter import VideoReformatter

    converter = VideoReformatter()
    with _opened(path, container) as (file, stream):
        size = stream.width, stream.height
        for frame in _decoded(file, stream):
            yield partial(_stored, frame, size, converter, profile)


def _by_stamp(
    path: Path, container: str, stamps: Sequence[int], entries: Sequence[int], index: int
) -> Frames:
    """A seek may land past the frame, where frames are stored out of order. Then it is tried from earlier."""
    from av.video.reformatter import VideoReformatter

    converter, first = VideoReformatter(), index
    for entry in dict.fromkeys([index, entries[max(bisect_left(entries, index) - 1, 0)], 0]):
        with _opened(path, container) as (file, stream):
            size = stream.width, stream.height
            if entry:
                file.seek(stamps[entry], stream=stream)
            for frame in _decoded(file, stream):
                if frame.pts is None or frame.pts < stamps[index]:
                    continue
                if frame.pts > stamps[index]:
                    break
                yield partial(_stored, frame, size, converter, b"")
                if (index := index + 1) == len(stamps):
                    return
        if index > first:
            return


@contextmanager
def _opened(path: Path, container: str) -> Iterator[tuple["InputContainer", "VideoStream"]]:
    import av

    try:
        with av.open(str(path.absolute()), "r", container, metadata_errors="replace") as file:
            covers = av.stream.Disposition.attached_pic
            stream = next((each for each in file.streams.video if not each.disposition & covers), None)
            if stream is None and not file.streams.audio:
                raise Undecodable("it has neither picture nor sound")
            if stream is None:
                raise FxloomError("the file holds no video")
            if stream.codec_context is None:
                raise Undecodable("its codec is not supported")
            require_texture(stream.width, stream.height, 8)
            yield file, stream
    except av.FFmpegError as error:
        raise Undecodable(str(error.strerror).lower()) from error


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


def _stored(
    frame: "VideoFrame", size: tuple[int, int], converter: "VideoReformatter", profile: bytes
) -> Stored:
    import av
    from av.video.reformatter import Colorspace, Interpolation

    guess = Colorspace.ITU709 if size[0] >= 1280 or size[1] > 576 else Colorspace.ITU601  # As players guess.
    deep = frame.format.components[0].bits > 8
    try:
        source = frame
        if deep and not frame.format.is_rgb:  # In one go, FFmpeg 8 overflows as it enlarges deep chroma.
            kept = frame.color_range
            source = frame.reformat(format="yuva444p16le", src_color_range=kept, dst_color_range=kept)
        converted = converter.reformat(
            source,
            *size,
            "rgba64le" if deep else "rgba",
            guess if frame.colorspace == _UNTAGGED and not frame.format.is_rgb else None,
            interpolation=Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT,
            src_color_range=frame.color_range,
        )
    except av.FFmpegError as error:
        raise Undecodable(f"its pixels, {frame.format.name}, are not supported") from error
    wide = frame.color_trc in _HDR_CURVES or frame.color_primaries == _BT2020
    return Stored(
        np.array(converted.to_ndarray()),
        profile=profile,
        orientation=_ORIENTATIONS.get(round(frame.rotation) % 360, 1),
        notices=("it is HDR or BT.2020 video, which is read as sRGB and looks dull",) * wide,
    )
