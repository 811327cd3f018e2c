"""Reads samples with OpenImageIO, and holds the decoders of PNG and Radiance HDR."""

import re
import shutil
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np

from fxloom._base.errors import FxloomError
from fxloom._base.limits import require_texture
from fxloom._media.readers.stderr import capture_stderr
from fxloom._media.stored import DecodeError, StoredImage

if TYPE_CHECKING:
    from OpenImageIO import ImageInput

_DEFLATE_RATIO = 1032  # The most that deflate can compress.
# Radiance names the direction of its rows, then that along a row. These are EXIF's turns 1 to 8.
_HDR_ORIENTATIONS = (b"-Y+X", b"-Y-X", b"+Y-X", b"+Y+X", b"+X-Y", b"-X-Y", b"-X+Y", b"+X+Y")


def png(path: Path) -> StoredImage:
    width, height, bits = struct.unpack_from(">IIB", head(path), 16)
    require_texture(width, height, 8 if bits == 16 else 4)
    if width * height * bits > 8 * _DEFLATE_RATIO * path.stat().st_size:
        raise DecodeError(f"it is too short for {width}x{height} pixels")
    with capture_stderr(), opened(path, ".png") as file:
        return read(file)


def hdr(path: Path) -> StoredImage:
    header = head(path)
    if b"\nFORMAT=32-bit_rle_xyze" in header:
        raise DecodeError("XYZE is not supported")
    size = re.search(rb"\n\n([-+][XY]) +(\d{1,20}) +([-+][XY]) +(\d{1,20})", header)
    if not size or size[1] + size[3] not in _HDR_ORIENTATIONS:
        raise DecodeError("its header gives no size")
    require_texture(int(size[4]), int(size[2]), 16)
    with opened(path, ".hdr") as file:
        return replace(read(file), orientation=_HDR_ORIENTATIONS.index(size[1] + size[3]) + 1)


def head(path: Path) -> bytes:
    """Return enough of a file to find its size in.

    OpenImageIO would refuse a huge one without naming our limit.
    """
    with path.open("rb") as file:
        return file.read(65536)


@contextmanager
def opened(path: Path, *suffixes: str, raw: bool = False) -> Iterator["ImageInput"]:
    """Open a file of the format that has these suffixes. `raw` keeps CMYK as inks."""
    import OpenImageIO as oiio

    # OpenImageIO picks its reader by the extension, and takes only names that are valid Unicode.
    if path.suffix.lower() not in suffixes or not str(path).isprintable():
        with TemporaryDirectory() as folder:
            copy = shutil.copyfile(path, Path(folder, f"picture{suffixes[0]}"))
            with opened(copy, *suffixes, raw=raw) as renamed:
                yield renamed
        return
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    config.attribute("oiio:RawColor", int(raw))
    file = oiio.ImageInput.open(str(path), config)
    if file is None:
        raise DecodeError(oiio.geterror())
    try:
        yield file
    finally:
        file.close()
        for fetch in (file.geterror, oiio.geterror):  # An error that nobody has fetched is printed.
            with suppress(UnicodeError):
                fetch()


def read(file: "ImageInput", channels: list[int] | None = None, *, floats: bool = False) -> StoredImage:
    """Read the first picture of a file, with the given channels or else all of them."""
    spec = file.spec()
    if spec.deep or spec.depth > 1:
        raise FxloomError("it holds deep or volume data, not a flat picture")
    if floats or str(spec.format) in ("half", "float"):
        kind, size = "float", 4
    else:
        kind, size = ("uint8", 1) if spec.format.size() == 1 else ("uint16", 2)
    require_texture(spec.width, spec.height, 4 * size)
    channels = channels or list(range(spec.nchannels))
    adjacent = channels == list(range(channels[0], channels[-1] + 1))
    parts = []
    for run in [channels] if adjacent else [[channel] for channel in channels]:
        part = file.read_image(0, 0, run[0], run[-1] + 1, kind)
        if not isinstance(part, np.ndarray):
            raise DecodeError(file.geterror())
        parts.append(part)
    profile = spec.getattribute("ICCProfile")
    return StoredImage(
        parts[0] if adjacent else np.concatenate(parts, axis=2),
        profile=profile.tobytes() if isinstance(profile, np.ndarray) else b"",
        orientation=spec.get_int_attribute("Orientation", 1),
    )
