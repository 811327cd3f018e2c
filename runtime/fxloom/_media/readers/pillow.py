"""Reads the 8-bit formats with Pillow: JPEG, TGA, WebP, BMP and some kinds of TIFF."""

import re
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fxloom._base.limits import require_texture
from fxloom._media.readers import openimageio
from fxloom._media.readers.stderr import capture_stderr
from fxloom._media.stored import DecodeError, StoredImage

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFile import ImageFile

_FILTERING_WARNINGS = Lock()
_ORIENTATION = 0x0112
# What libjpeg says as it fills in pixels that it could not decode.
_LOST_PIXELS = r"(?i)premature end[\w ]*|bad \w+ code|found marker \w+ instead of RST\d"


def jpeg(path: Path) -> StoredImage:
    """Read a JPEG with two libraries: Pillow hides libjpeg's warnings, and OpenImageIO cannot return CMYK."""
    from PIL.JpegImagePlugin import JpegImageFile

    with opened(path, JpegImageFile) as image:
        # Huffman codes take at least a bit for each block of 8 by 8, and libjpeg would paint them all grey.
        if image.width * image.height > max(2**24, 64 * 8 * path.stat().st_size):
            raise DecodeError(f"it is too short for {image.width}x{image.height} pixels")
        with openimageio.opened(path, ".jpg", ".jpeg") as file:
            samples = openimageio.read(file).samples
            warning = file.geterror()
        if lost := re.search(_LOST_PIXELS, warning):
            raise DecodeError(lost[0])
        # libjpeg gives only its first warning, so a harmless one may hide that the file ends early.
        if warning or samples.dtype != np.uint8 or image.mode == "CMYK":
            samples = _samples(image)
        stray = "extraneous bytes" in warning
        return replace(stored(image, samples), notices=("it holds stray bytes, and may be damaged",) * stray)


def tga(path: Path) -> StoredImage:
    from PIL.TgaImagePlugin import TgaImageFile

    width, height, bits, descriptor = struct.unpack_from("<HHBB", openimageio.head(path), 12)
    require_texture(width, height, 4)
    try:
        with opened(path, TgaImageFile) as image:
            samples = _samples(image)
    except DecodeError:  # Pillow knows neither 15-bit colour nor runs that carry on into the next row.
        with openimageio.opened(path, ".tga") as file:
            samples = openimageio.read(file).samples
    # Without declared alpha bits, the 16th bit is padding. So is a fourth byte, unless it is in use.
    if samples.shape[2] == 4 and not descriptor & 15 and (bits == 16 or not samples[..., 3].any()):
        samples = samples[..., :3]
    return StoredImage(samples)


def webp(path: Path) -> StoredImage:
    from PIL.WebPImagePlugin import WebPImageFile

    header = openimageio.head(path)
    if header[12:16] == b"VP8X":  # Only this kind can exceed the size limit, and opening it allocates.
        width, height = (int.from_bytes(header[at : at + 3], "little") + 1 for at in (24, 27))
        require_texture(width, height, 4)
    with opened(path, WebPImageFile) as image:
        return stored(image, _samples(image))


def bmp(path: Path) -> StoredImage:
    from PIL import Image
    from PIL.BmpImagePlugin import BmpImageFile

    with opened(path, BmpImageFile) as image:
        data = memoryview(path.read_bytes())
        _, _, start, layout = image.tile[0]
        if isinstance(layout, tuple) and layout[0] == "BGRX" and not image.info["compression"]:
            # The old header calls the fourth byte padding, but paint programs keep alpha there.
            samples = _samples(Image.frombytes("RGBA", image.size, data[start:], "raw", "BGRA", *layout[1:]))
            samples = samples if samples[..., 3].any() else samples[..., :3]
        else:
            samples = _samples(image)
    if data[14] == 124 and bytes(data[70:74]) == b"DEBM":  # BITMAPV5HEADER with PROFILE_EMBEDDED
        offset, size = struct.unpack_from("<II", data, 126)
        return StoredImage(samples, profile=bytes(data[14 + offset :][:size]))
    return StoredImage(samples)


def converted_tiff(path: Path) -> StoredImage:
    """Read a Lab TIFF or a palette with alpha, which OpenImageIO gets wrong.

    Pillow applies the orientation.
    """
    from PIL.TiffImagePlugin import TiffImageFile

    with capture_stderr(), opened(path, TiffImageFile) as image, quiet():
        profile = None if image.mode == "LAB" else image.info.get("icc_profile")
        return StoredImage(
            _samples(image.convert("RGBA")), profile=profile if isinstance(profile, bytes) else b""
        )


@contextmanager
def opened(path: Path, plugin: type["ImageFile"]) -> Iterator["ImageFile"]:
    """Open a file with its plug-in, because `Image.open` has a lower size limit than ours."""
    from PIL.Image import DecompressionBombError

    with path.open("rb") as file:
        try:
            with quiet():
                image = plugin(file)
            require_texture(image.width, image.height, 4)
            yield image
        except DecompressionBombError as error:
            raise DecodeError("one of more than 178 million pixels is not supported") from error
        except (OSError, SyntaxError, ValueError, EOFError) as error:
            raise DecodeError(str(error)) from error


@contextmanager
def quiet() -> Iterator[None]:
    """Hide Pillow's warnings about damaged metadata, which does not affect the pixels."""
    with _FILTERING_WARNINGS, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"PIL\.")
        yield


def _samples(image: "Image") -> NDArray[Any]:
    if image.mode in ("1", "P"):
        image = image.convert("L" if image.mode == "1" else "RGBA")
    return np.atleast_3d(np.array(image))


def stored(image: "Image", samples: NDArray[Any]) -> StoredImage:
    orientation = None
    with quiet(), suppress(OSError, SyntaxError, ValueError, struct.error):
        orientation = image.getexif().get(_ORIENTATION)
    return StoredImage(
        samples,
        cmyk=image.mode == "CMYK",
        profile=image.info.get("icc_profile") or b"",
        orientation=orientation if isinstance(orientation, int) else 1,
    )
