"""Reads the merged picture of a Photoshop file, and skips its layers.

Pillow reads only 8 bits and treats a saved selection as transparency. OpenImageIO treats black ink as alpha,
and lets colours overflow as it removes the white matte. psd-tools parses every layer first, and fills the
missing rows of a truncated file with black, without an error.
"""

import os
import struct
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from fxloom._base.errors import FxloomError
from fxloom._base.limits import require_texture
from fxloom._media.stored import DecodeError, StoredImage

_BITMAP, _GREY, _INDEXED, _RGB, _CMYK, _DUOTONE = 0, 1, 2, 3, 4, 8
_COLORS = {_BITMAP: 1, _GREY: 1, _INDEXED: 1, _RGB: 3, _CMYK: 4, _DUOTONE: 1}
_DEPTHS = {_BITMAP: (1,), _INDEXED: (8,), _CMYK: (8, 16)}
_TYPES = {1: "u1", 8: "u1", 16: "u2", 32: "f4"}
_ALPHA_NAMES, _PROFILE, _TRANSPARENT_INDEX, _ALPHA_IDS, _VERSION_INFO = 1006, 1039, 1047, 1053, 1057
# The blocks whose length takes eight bytes in a large document.
_LONG_BLOCKS = b"LMsk Lr16 Lr32 Layr Mt16 Mt32 Mtrn Alph FMsk lnk2 FEid FXid PxSD"


def psd(path: Path) -> StoredImage:
    with path.open("rb") as file:
        version, channels, height, width, bits, mode = struct.unpack(">4xH6xHIIHH", file.read(26))
        if mode not in _COLORS:
            raise FxloomError("Lab and multichannel PSD files are not supported; save it as RGB")
        colors, large = _COLORS[mode], version == 2
        if bits not in _DEPTHS.get(mode, (8, 16, 32)) or not (colors <= channels <= 56 and width and height):
            raise DecodeError("its header is invalid")
        require_texture(width, height, max(bits, 8) // 2)
        palette = _take(file, _number(file, 4))
        resources = _resources(file)
        if resources.get(_VERSION_INFO, b"")[4:5] == b"\0":
            raise FxloomError("it holds no merged picture; save it with Maximize Compatibility on")
        layers = _layer_count(file, large)
        # A negative count says that the first extra channel is transparency. Without layers it is, too,
        # unless it is listed as a selection or a spot colour, whose ids are above 0.
        selection = any(resources[_ALPHA_IDS][:4]) if _ALPHA_IDS in resources else _ALPHA_NAMES in resources
        transparent = channels > colors and bits > 1 and (layers < 0 or not (layers or selection))
        rows = _rows(file, height * channels, height * (colors + transparent), (width * bits + 7) // 8, large)

    planes = rows.view(">" + _TYPES[bits]).reshape(colors + transparent, height, -1)
    samples = np.moveaxis(planes, 0, 2).astype(_TYPES[bits], order="C")
    if mode == _BITMAP:
        samples = 255 * np.unpackbits(~samples, axis=1, count=width)
    elif mode == _INDEXED:
        samples = _looked_up(samples[..., 0], palette, resources.get(_TRANSPARENT_INDEX))
    elif transparent:
        _remove_matte(samples)
    if mode == _CMYK:
        samples[..., :4] = ~samples[..., :4]
    return StoredImage(samples, cmyk=mode == _CMYK, profile=resources.get(_PROFILE, b""))


def _take(file: BinaryIO, size: int) -> bytes:
    if size > os.fstat(file.fileno()).st_size - file.tell():
        raise DecodeError("it ends early")
    return file.read(size)


def _number(file: BinaryIO, size: int, *, signed: bool = False) -> int:
    return int.from_bytes(_take(file, size), signed=signed)


def _section_end(file: BinaryIO, length_size: int) -> int:
    """Read a section's length, and return the offset at which the section ends."""
    end = _number(file, length_size) + file.tell()
    return min(end, os.fstat(file.fileno()).st_size)


def _resources(file: BinaryIO) -> dict[int, bytes]:
    resources, end = {}, _section_end(file, 4)
    while file.tell() + 12 <= end:
        key, name_size = struct.unpack(">4xHB", _take(file, 7))
        _take(file, name_size | 1)
        size = _number(file, 4)
        resources[key] = _take(file, size + size % 2)[:size]
    file.seek(end)
    return resources


def _layer_count(file: BinaryIO, large: bool) -> int:
    """Skip the layers and return their signed count, which deep files keep in a block further on."""
    count, end = 0, _section_end(file, 8 if large else 4)
    if file.tell() < end:
        layers_end = _section_end(file, 8 if large else 4)
        count = _number(file, 2, signed=True) if file.tell() < layers_end else 0
        file.seek(layers_end)
    if file.tell() + 4 <= end:
        file.seek(_section_end(file, 4))  # The global mask.
    while not count and file.tell() + 12 <= end and _take(file, 4) in (b"8BIM", b"8B64"):
        key = _take(file, 4)
        block_end = _section_end(file, 8 if large and key in _LONG_BLOCKS.split() else 4)
        padding = (file.tell() - block_end) % 4
        if key in (b"Mtrn", b"Mt16", b"Mt32"):  # "Merged transparency"
            count = -1
        elif key in (b"Layr", b"Lr16", b"Lr32"):
            count = _number(file, 2, signed=True)
        file.seek(block_end + padding)
    file.seek(end)
    return count


def _rows(file: BinaryIO, stored: int, wanted: int, row_size: int, large: bool) -> NDArray[Any]:
    """Return the first `wanted` rows as bytes. The channels are stored one after another."""
    compression = _number(file, 2)
    if compression == 0:
        return np.frombuffer(_take(file, wanted * row_size), np.uint8)
    if compression != 1:
        raise DecodeError("a zipped merged picture is not supported")
    from PIL import Image

    sizes = np.frombuffer(_take(file, stored * (4 if large else 2)), ">u4" if large else ">u2")
    packed = _take(file, int(sizes[:wanted].sum()))
    return np.asarray(Image.frombytes("L", (row_size, wanted), packed, "packbits", "L"))


def _looked_up(indices: NDArray[Any], palette: bytes, transparent: bytes | None) -> NDArray[Any]:
    table = np.full((256, 4), 255, np.uint8)
    table[:, :3] = np.frombuffer(palette, np.uint8, 768).reshape(3, 256).T
    if transparent:
        table[np.arange(256) == int.from_bytes(transparent), 3] = 0
    return table.take(indices, axis=0)


def _remove_matte(samples: NDArray[Any]) -> None:
    """Photoshop stores a·colour + (1 − a)·white. Solve for the colour, in place."""
    floating = samples.dtype.kind == "f"
    white = 1 if floating else np.iinfo(samples.dtype).max
    for row in samples:
        partly = (row[:, -1] > 0) & (row[:, -1] < white)
        with np.errstate(all="ignore"):
            pixels = row[partly].astype(np.float64)
            color = white + (pixels[:, :-1] - white) * white / pixels[:, -1:]
            row[partly, :-1] = color if floating else color.round().clip(0, white)
