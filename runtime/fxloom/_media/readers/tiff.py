"""Reads TIFF files with OpenImageIO, and works out what their channels mean.

A few tags are read here, because OpenImageIO does not report ExtraSamples for every kind of file, and Pillow
drops all the tags that follow a damaged one.
"""

import struct
from dataclasses import replace
from pathlib import Path

from fxloom._base.limits import require_texture
from fxloom._media.readers.openimageio import opened, read
from fxloom._media.readers.pillow import converted_tiff
from fxloom._media.stored import DecodeError, StoredImage

_TAGS = (256, 257, 258, 259, 262, 338, 339)
_WIDTH, _HEIGHT, _BITS, _COMPRESSION, _PHOTOMETRIC, _EXTRA_SAMPLES, _SAMPLE_FORMAT = _TAGS
_WHITE_IS_ZERO, _BLACK_IS_ZERO, _PALETTE, _INKS, _LAB = 0, 1, 3, 5, 8
_UNSPECIFIED, _PREMULTIPLIED, _STRAIGHT = 0, 1, 2
_JPEG = (6, 7)
_FLOAT = 3


def tiff(path: Path) -> StoredImage:
    tags = _tags(path)
    require_texture(tags.get(_WIDTH, 0), tags.get(_HEIGHT, 0), 4)
    if tags.get(_SAMPLE_FORMAT) == _FLOAT and tags.get(_BITS) not in (16, 32):
        # For 64-bit floats, OpenImageIO returns uninitialised memory.
        raise DecodeError(f"floats of {tags.get(_BITS)} bits are not supported")
    photometric = tags.get(_PHOTOMETRIC)
    if photometric == _LAB or (photometric == _PALETTE and _EXTRA_SAMPLES in tags):
        return converted_tiff(path)
    # OpenImageIO cannot give the inks of a JPEG-compressed file, only RGB.
    cmyk = photometric == _INKS and tags.get(_COMPRESSION) not in _JPEG
    # Many programs write a fourth channel without saying what it is, and mean alpha.
    extra = tags.get(_EXTRA_SAMPLES, _STRAIGHT)
    with opened(path, ".tif", ".tiff", raw=cmyk) as file:
        present = file.spec().nchannels
        colors = 4 if cmyk else 1 if photometric in (_WHITE_IS_ZERO, _BLACK_IS_ZERO) or present < 3 else 3
        if present < colors:
            raise DecodeError("inks other than CMYK are not supported")
        stored = read(file, list(range(min(present, colors + (extra != _UNSPECIFIED)))))
    if photometric == _WHITE_IS_ZERO and stored.samples.dtype.kind == "u":
        # OpenImageIO inverts every channel of 8 bits, alpha too, and none of 16.
        wrong = stored.samples[..., 1:] if stored.samples.itemsize == 1 else stored.samples[..., :1]
        wrong[...] = ~wrong
    if cmyk and stored.samples.dtype.kind == "f":
        raise DecodeError("floating-point CMYK is not supported")
    return replace(stored, cmyk=cmyk, premultiplied=extra == _PREMULTIPLIED)


def _tags(path: Path) -> dict[int, int]:
    """Return the first value of each tag in `_TAGS`, from the first directory of a TIFF or BigTIFF file."""
    with path.open("rb") as file:
        order = "<" if file.read(2) == b"II" else ">"

        def take(code: str) -> int:
            return int(struct.unpack(order + code, file.read(struct.calcsize(order + code)))[0])

        big = take("H") == 43
        word, size = ("Q", 8) if big else ("I", 4)
        file.seek(size)
        file.seek(min(take(word), path.stat().st_size))
        count = min(take("Q" if big else "H"), 4096)
        entries = file.read(count * (4 + 2 * size))
        tags = {}
        for tag, kind, length, value in struct.iter_unpack(f"{order}HH{word}{size}s", entries):
            code = {3: "H", 4: "I", 16: "Q"}.get(kind)
            if code and length and tag in _TAGS:
                if length * struct.calcsize(order + code) > size:  # Then the value is an offset.
                    file.seek(min(struct.unpack(order + word, value)[0], path.stat().st_size))
                    value = file.read(8)
                tags[tag] = struct.unpack_from(order + code, value)[0]
    return tags
