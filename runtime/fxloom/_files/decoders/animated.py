"""GIF, and PNG and WebP files that move. Their frames' lengths are read here, without decoding any."""

import struct
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from fxloom._files.decoders import pillow, video
from fxloom._files.decoders.video_frames import FrameConverter
from fxloom._files.reel import Frames, Reel, times_of
from fxloom._files.stored import Undecodable
from fxloom._limits import require_texture

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile


def gif(path: Path) -> Reel:
    from PIL.GifImagePlugin import GifImageFile

    with path.open("rb") as file:
        times = times_of(_gif_durations(file))
    if len(times) == 1:
        raise Undecodable("it has no frame")
    return Reel(times, 0.005, [0], partial(_play, path, GifImageFile, len(times) - 1))


def _gif_durations(file: BinaryIO) -> Iterator[float]:
    def skip_palette(flags: int) -> None:
        file.seek(6 << (flags & 7) if flags & 0x80 else 0, 1)

    def skip_blocks() -> None:
        while size := struct.unpack("B", file.read(1))[0]:
            file.seek(size, 1)

    width, height, flags = struct.unpack("<6x2HB2x", file.read(13))
    require_texture(width, height, 4)
    skip_palette(flags)
    hundredths = 0
    while (kind := file.read(1)) not in (b";", b""):  # Many files lack the closing byte.
        if kind == b"!":
            if file.read(1) == b"\xf9":
                (hundredths,) = struct.unpack("<2xHx", file.read(5))
            skip_blocks()
        elif kind == b",":
            left, top, width, height, flags = struct.unpack("<4HB", file.read(9))
            require_texture(left + width, top + height, 4)
            skip_palette(flags)
            file.seek(1, 1)
            skip_blocks()
            yield hundredths / 100 if hundredths > 1 else 0  # No player takes 1 at its word.
            hundredths = 0


def webp(path: Path) -> Reel | None:
    from PIL.WebPImagePlugin import WebPImageFile

    with path.open("rb") as file:
        head = file.read(30)
        if head[12:16] != b"VP8X" or len(head) < 30 or not head[20] & 2:
            return None
        width, height = (int.from_bytes(head[at : at + 3], "little") + 1 for at in (24, 27))
        require_texture(width, height, 4)
        durations = []
        while len(chunk := file.read(8)) == 8:
            kind, size = struct.unpack("<4sI", chunk)
            data = file.read(min(size, 15))
            file.seek(size + size % 2 - len(data), 1)
            if kind == b"ANMF":
                durations.append(int.from_bytes(data[12:], "little") / 1000)
    if len(durations) < 2:
        return None
    return Reel(times_of(durations), 0.0005, [0], partial(_play, path, WebPImageFile, len(durations)))


def _play(path: Path, plugin: type["ImageFile"], count: int, _: int) -> Frames:
    with pillow.opened(path, plugin) as image:
        for index in range(count):
            with pillow.quiet():
                image.seek(index)
                image.load()
            yield lambda: pillow.stored(image, np.array(image.convert("RGBA")))


def png(path: Path) -> Reel | None:
    """FFmpeg lays out the frames, because Pillow blends their alpha wrongly and cuts them to 8 bits."""
    durations, promised = [], 0
    with path.open("rb") as file:
        file.seek(8)
        while len(chunk := file.read(8)) == 8:
            size, kind = struct.unpack(">I4s", chunk)
            data = file.read(min(size, 24))
            file.seek(size + 4 - len(data), 1)
            if kind == b"acTL":
                (promised,) = struct.unpack_from(">I", data)
            elif kind == b"fcTL":
                numerator, denominator = struct.unpack_from(">2H", data, 20)
                durations.append(numerator / (denominator or 100))
            elif kind == b"IEND" or (kind == b"IDAT" and not promised):
                break
        whole = file.tell() <= path.stat().st_size
    if promised < 2:
        return None
    if len(durations) < promised or not whole:
        raise Undecodable(f"it should have {promised:,} frames")
    from PIL.PngImagePlugin import PngImageFile

    with pillow.opened(path, PngImageFile) as image:
        converter = FrameConverter(image.size, profile=image.info.get("icc_profile") or b"")
    return Reel(times_of(durations), 0.0005, [0], partial(video.in_order, path, "apng", converter))
