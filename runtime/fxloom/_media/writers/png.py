"""Writes RGBA PNG, at 8 or 16 bits. ISA-L compresses as well as zlib's level 1, in a quarter of the time."""

import struct
import zlib
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

_RGBA, _SUB_FILTER, _PERCEPTUAL = 6, 1, 0
_BAND_BYTES = 2**19


def png(path: Path, pixels: NDArray[Any]) -> None:
    deflater, rows = isal_zlib.compressobj(2), max(_BAND_BYTES // pixels[0].nbytes, 1)
    with path.open("wb") as file:
        begin(file, (pixels.shape[1], pixels.shape[0]), 8 * pixels.itemsize)
        chunk(file, b"sRGB", bytes([_PERCEPTUAL]))
        for top in range(0, len(pixels), rows):
            if data := deflater.compress(filtered(pixels[top : top + rows])):
                chunk(file, b"IDAT", data)
        chunk(file, b"IDAT", deflater.flush())
        chunk(file, b"IEND", b"")


def begin(file: BinaryIO, size: tuple[int, int], depth: int) -> None:
    file.write(b"\x89PNG\r\n\x1a\n")
    chunk(file, b"IHDR", struct.pack(">2I2B3x", *size, depth, _RGBA))


def filtered(pixels: NDArray[Any]) -> memoryview:
    """Return the rows after PNG's Sub filter: each byte minus that of the pixel to its left."""
    samples = np.ascontiguousarray(pixels, f">u{pixels.itemsize}").view(np.uint8).reshape(len(pixels), -1)
    rows, step = np.empty((len(samples), 1 + samples.shape[1]), np.uint8), 4 * pixels.itemsize
    rows[:, 0], rows[:, 1 : 1 + step] = _SUB_FILTER, samples[:, :step]
    np.subtract(samples[:, step:], samples[:, :-step], out=rows[:, 1 + step :])
    return rows.reshape(-1).data


def chunk(file: BinaryIO, kind: bytes, data: bytes) -> None:
    check = zlib.crc32(data, zlib.crc32(kind))
    file.writelines([struct.pack(">I", len(data)), kind, data, struct.pack(">I", check)])
