"""Builds GIF and animated PNG files block by block, so that a test can make what no encoder would."""

import struct
import zlib

import numpy as np

RED, GREEN, BLUE, WHITE = (200, 0, 0), (0, 200, 0), (0, 0, 200), (255, 255, 255)
PALETTE = (RED, GREEN, BLUE, WHITE)


def _color_table(palette):
    """The flags that announce a palette of 2, 4, 8 ... colours, and its bytes."""
    return (0x80 | len(palette).bit_length() - 2, bytes(sum(palette, ()))) if palette else (0, b"")


def gif(size, *blocks, palette=PALETTE, background=3, aspect=0, end=b";"):
    flags, table = _color_table(palette)
    looping = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
    head = b"GIF89a" + struct.pack("<2H3B", *size, flags, background, aspect)
    return head + table + looping + b"".join(blocks) + end


def control(delay=5, disposal=0, transparent=None):
    packed = disposal << 2 | (transparent is not None)
    return b"!\xf9\x04" + struct.pack("<BHBx", packed, delay, transparent or 0)


def image(indices, at=(0, 0), palette=None, interlaced=False, pixels=None):
    """Each LZW code is one byte: a clear code, then an index. `pixels` is how many of them are stored."""
    indices = np.array(indices, np.uint8)
    height, width = indices.shape
    if interlaced:
        indices = np.vstack([indices[0::8], indices[4::8], indices[2::4], indices[1::2]])
    stored = np.resize(indices, indices.size if pixels is None else pixels)
    codes = b"".join(bytes([128, index]) for index in stored) + bytes([129])
    parts = (codes[start : start + 255] for start in range(0, len(codes), 255))
    flags, table = _color_table(palette)
    head = b"," + struct.pack("<4HB", *at, width, height, flags | 0x40 * interlaced) + table
    return head + b"\x07" + b"".join(bytes([len(part)]) + part for part in parts) + b"\0"


def _chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _rows(samples):
    big_endian = samples.astype(samples.dtype.newbyteorder(">"))
    return zlib.compress(b"".join(b"\0" + row.tobytes() for row in big_endian))


def apng(*frames, color_type=6, chunks=(), cover=None):
    """A frame is a dict of `samples`, and perhaps `at`, `delay`, `dispose` and `blend`.

    `cover` is a default image that is no part of the animation.
    """
    first = frames[0]["samples"] if cover is None else cover
    header = struct.pack(">2I2B3x", first.shape[1], first.shape[0], 8 * first.itemsize, color_type)
    parts = [(b"IHDR", header), (b"acTL", struct.pack(">I4x", len(frames))), *chunks]
    parts += [] if cover is None else [(b"IDAT", _rows(cover))]
    numbers = iter(range(2 * len(frames)))
    for frame in frames:
        samples, methods = frame["samples"], (frame.get("dispose", 0), frame.get("blend", 0))
        box = samples.shape[1], samples.shape[0], *frame.get("at", (0, 0))
        parts += [
            (b"fcTL", struct.pack(">5I2H2B", next(numbers), *box, *frame.get("delay", (1, 20)), *methods))
        ]
        if frame is frames[0] and cover is None:
            parts += [(b"IDAT", _rows(samples))]
        else:
            parts += [(b"fdAT", struct.pack(">I", next(numbers)) + _rows(samples))]
    return b"\x89PNG\r\n\x1a\n" + b"".join(_chunk(*part) for part in [*parts, (b"IEND", b"")])
