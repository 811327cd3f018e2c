"""Reads animated WebP files. The delays are read here, and libwebp composes the frames through Pillow."""

import struct
from functools import partial
from pathlib import Path

import numpy as np

from fxloom._base.limits import require_texture
from fxloom._media.animation import EXACT_TIMES_CHUNK, LazyFrames, StoredAnimation, frame_times
from fxloom._media.readers import pillow


def animated_webp(path: Path) -> StoredAnimation | None:
    with path.open("rb") as file:
        head = file.read(30)
        if head[12:16] != b"VP8X" or len(head) < 30 or not head[20] & 2:
            return None
        width, height = (int.from_bytes(head[at : at + 3], "little") + 1 for at in (24, 27))
        require_texture(width, height, 4)
        durations, exact = [], False
        while len(chunk := file.read(8)) == 8:
            kind, size = struct.unpack("<4sI", chunk)
            data = file.read(min(size, 15))
            file.seek(size + size % 2 - len(data), 1)
            if kind == b"ANMF":
                durations.append(int.from_bytes(data[12:], "little") / 1000)
            exact |= kind == EXACT_TIMES_CHUNK
    if len(durations) < 2:
        return None
    return StoredAnimation(
        frame_times(durations, exact), 0.0005, [0], partial(_play_webp, path, len(durations))
    )


def _play_webp(path: Path, count: int, _: int) -> LazyFrames:
    from PIL.WebPImagePlugin import WebPImageFile

    with pillow.opened(path, WebPImageFile) as image:
        for index in range(count):
            with pillow.quiet():
                image.seek(index)
                image.load()
            yield lambda: pillow.stored(image, np.array(image.convert("RGBA")))
