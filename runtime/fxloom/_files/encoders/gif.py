"""GIF. Each frame paints only the pixels that changed, with a palette made for just those.

So what stands still does not flicker, and what moves gets all the colours. A frame cannot make a pixel
transparent again; the one before must ask to be wiped, which is why each is written a frame late.
"""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from fxloom._files.encoders.footage import Footage, Sink, bounds, differing
from fxloom._files.encoders.palette import reduced

_CLEAR = 255
_KEEP, _WIPE = 1, 2
_LOOP_FOR_EVER = b"\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"


@contextmanager
def gif(path: Path, footage: Footage) -> Iterator[Sink]:
    with path.open("wb") as file:
        file.write(b"GIF89a" + struct.pack("<2H3B", *footage.size, 0xF7, _CLEAR, 0) + bytes(3 * 256))
        file.write(_LOOP_FOR_EVER)
        painter = _Painter(file, footage)
        yield painter.add
        painter.finish()
        file.write(b";")


class _Painter:
    def __init__(self, file: BinaryIO, footage: Footage) -> None:
        self._file, self._footage, self._index = file, footage, 0
        self._shown = np.zeros((*footage.size[::-1], 4), np.uint8)
        self._first = self._waiting = self._shown

    def add(self, pixels: NDArray[Any]) -> None:
        frame = pixels * (pixels[..., 3:] >= 128)
        frame[..., 3] = (frame[..., 3] > 0) * np.uint8(255)
        if self._index:
            self._paint(self._waiting, frame)
        else:
            self._first = frame
        self._waiting, self._index = frame, self._index + 1

    def finish(self) -> None:
        self._paint(self._waiting, self._first)

    def _paint(self, frame: NDArray[np.uint8], following: NDArray[np.uint8]) -> None:
        from PIL import GifImagePlugin, Image

        changed, vanishing = differing(frame, self._shown), frame[..., 3] > following[..., 3]
        box, wipe = bounds(changed | vanishing), bool(vanishing.any())
        if self._index == 1:  # Some readers take the first frame's rectangle for the canvas.
            box = bounds(np.ones_like(changed))
        indices = np.full(changed[box].shape, _CLEAR, np.uint8)
        colors, indices[changed[box]] = reduced(frame[box], changed[box], _CLEAR)
        image = Image.fromarray(indices)
        image.putpalette(colors.tobytes().ljust(3 * 256, b"\0"))
        parts = GifImagePlugin.getdata(
            image,
            (box[1].start, box[0].start),
            duration=10 * self._footage.ticks(self._index - 1, 100),
            disposal=_WIPE if wipe else _KEEP,
            transparency=_CLEAR,
            include_color_table=True,
        )
        self._file.writelines(parts)
        parts.clear()  # Pillow keeps the list on a class, which only the cycle collector frees.
        self._shown = frame.copy()
        if wipe:
            self._shown[box] = 0
