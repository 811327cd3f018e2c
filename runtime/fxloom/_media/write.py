"""Writes pixels in the picture format that a path's extension names."""

import shutil
import struct
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._base.errors import FxloomError, UsageError, suggest
from fxloom._files.atomic import Replacer, replacing
from fxloom._media.writers.png import png


@dataclass(frozen=True)
class PictureFormat:
    name: str
    depths: tuple[int, ...]
    """The integer bit depths that the format can store. Empty if it stores linear floats."""
    _encode: Callable[[Path, NDArray[Any]], None] = field(repr=False)
    alpha: bool = True
    side: int = 2**31 - 1
    """The largest width or height that the format can store."""


def picture_format(path: Path) -> PictureFormat:
    """Return the format that the extension of `path` names."""
    require_extension(path, FORMATS)
    return FORMATS[path.suffix.lower()]


def require_extension(path: Path, known: Collection[str]) -> None:
    if not path.suffix:
        raise UsageError(f"cannot write {path}: it needs an extension, one of {', '.join(known)}")
    if path.suffix.lower() not in known:
        hint = suggest(path.suffix, known)
        raise UsageError(f"cannot write {path}: {path.suffix!r} is not a format that fxloom writes{hint}")


def require_side(path: Path, size: tuple[int, int], format_name: str, side: int) -> None:
    if max(size) > side:
        raise FxloomError(
            f"cannot write {path}: the picture is {size[0]}x{size[1]};"
            f" the limit of {format_name} is {side:,} pixels a side"
        )


def write_picture(
    path: Path, pixels: NDArray[Any], *, color: bool, via: Replacer = replacing
) -> tuple[str, ...]:
    """Write (height, width, 4) pixels with straight alpha, and return notices of what the format lost.

    They are encoded integers of one of the format's depths, or else linear float32.
    Colour is premultiplied where the format is so by convention or has no alpha; data never is.
    """
    kind = picture_format(path)
    types = [f"uint{depth}" for depth in kind.depths] or ["float32"]
    if pixels.dtype.name not in types or pixels.shape[2:] != (4,) or not pixels.size:
        given = f"{pixels.shape} {pixels.dtype}"
        raise UsageError(
            f"cannot write {path}: {kind.name} takes (h, w, 4) {' or '.join(types)}, not {given}"
        )
    require_side(path, (pixels.shape[1], pixels.shape[0]), kind.name, kind.side)

    notices = []
    loses_alpha = not kind.alpha and bool((pixels[..., 3] != (255 if kind.depths else 1)).any())
    if loses_alpha:
        outcome = "the picture was laid over black" if color else "the fourth channel was left out"
        notices.append(f"{path}: {kind.name} has no alpha, so {outcome}")
    if color and (loses_alpha or kind is EXR):
        pixels = premultiplied(pixels)
    if not kind.alpha:
        pixels = pixels[..., :3]
    if kind is HDR and not 0 <= pixels.min() <= pixels.max() <= _HDR_MAX:
        notices.append(f"{path}: HDR holds no negative or infinite values, so they were clamped")
        pixels = np.nan_to_num(pixels).clip(0, _HDR_MAX)
    with via(path) as temporary:
        kind._encode(temporary, np.ascontiguousarray(pixels))
    return tuple(notices)


def quantized(values: NDArray[Any], depth: int) -> NDArray[Any]:
    """Round values from 0 to 1 to integers of this many bits. Others are clipped, and NaN is 0."""
    levels: NDArray[Any] = np.nan_to_num(values).clip(0, 1) * (2**depth - 1)
    return levels.round().astype(f"uint{depth}")


def premultiplied(pixels: NDArray[Any]) -> NDArray[Any]:
    """Multiply the stored colour by alpha, whether it is encoded or linear."""
    result = pixels.copy()
    if pixels.dtype.kind == "u":
        full, wide = 256**pixels.itemsize - 1, f"u{2 * pixels.itemsize}"
        result[..., :3] = (pixels[..., :3] * pixels[..., 3:].astype(wide) + full // 2) // full
    else:
        with np.errstate(all="ignore"):
            result[..., :3] *= pixels[..., 3:]
    return result


def _openimageio(plugin: str, settings: dict[str, int | str], path: Path, pixels: NDArray[Any]) -> None:
    if str(path).isprintable():
        _encode_to(plugin, settings, path, pixels)
        return
    with TemporaryDirectory() as folder:  # OpenImageIO takes only names that are valid Unicode.
        _encode_to(plugin, settings, Path(folder, path.name), pixels)
        shutil.copyfile(Path(folder, path.name), path)


def _encode_to(plugin: str, settings: dict[str, int | str], path: Path, pixels: NDArray[Any]) -> None:
    import OpenImageIO as oiio

    height, width, channels = pixels.shape
    spec = oiio.ImageSpec(width, height, channels, "float" if pixels.dtype.kind == "f" else pixels.dtype.name)
    for name, value in settings.items():
        spec.attribute(name, value)
    file = oiio.ImageOutput.create(plugin)
    if file is None:
        raise OSError(oiio.geterror())
    written = file.open(str(path), spec) and file.write_image(pixels)
    closed, message = file.close(), file.geterror()
    # OpenImageIO reports success on a full disk, so check that there is still room to write.
    with path.open("ab") as probe:
        size = probe.tell()
        probe.write(bytes(4096))
        probe.truncate(size)
    if not (written and closed):
        raise OSError(message.partition("\n")[0])


def _pillow(plugin: str, settings: dict[str, int | str], path: Path, pixels: NDArray[Any]) -> None:
    from PIL import Image

    encoded = BytesIO()  # Given a file, Pillow does not notice a write that falls short.
    Image.fromarray(pixels).save(encoded, plugin, **settings)
    path.write_bytes(encoded.getvalue())


def _bmp(path: Path, pixels: NDArray[Any]) -> None:
    """Write a BMP with a BITMAPV4HEADER.

    Pillow and OpenImageIO both write the older header, with which readers ignore alpha.
    """
    height, width = pixels.shape[:2]
    bit_fields, masks, dots_per_metre = 3, (0xFF0000, 0xFF00, 0xFF, 0xFF000000), 2835
    layout = (width, height, 1, 32, bit_fields, pixels.nbytes, dots_per_metre, dots_per_metre)
    header = struct.pack("<IiiHHIIii8x4I4s48x", 108, *layout, *masks, b"BGRs")
    start = 14 + len(header)
    with path.open("wb") as file:
        file.write(struct.pack("<2sI4xI", b"BM", start + pixels.nbytes, start) + header)
        file.write(pixels[::-1].take([2, 1, 0, 3], axis=2).data)


_HDR_MAX = 1e38
_STRAIGHT: dict[str, int | str] = {"oiio:UnassociatedAlpha": 1}
# An empty date keeps the clock out of the file, so the same picture gives the same bytes.
_ZIP: dict[str, int | str] = {"compression": "zip:4", "DateTime": ""}

PNG = PictureFormat("PNG", (8, 16), png)
JPEG = PictureFormat(
    "JPEG", (8,), partial(_pillow, "JPEG", {"quality": 95, "subsampling": "4:4:4"}), alpha=False, side=65_500
)
TGA = PictureFormat("TGA", (8,), partial(_pillow, "TGA", {"compression": "tga_rle"}), side=65_535)
EXR = PictureFormat("EXR", (), partial(_openimageio, "openexr", _ZIP))
HDR = PictureFormat("HDR", (), partial(_openimageio, "hdr", {}), alpha=False)
TIFF = PictureFormat("TIFF", (8, 16), partial(_openimageio, "tiff", _STRAIGHT | _ZIP))
# For lossless WebP, quality and method are the effort spent; `exact` keeps the colour under transparency.
WEBP = PictureFormat(
    "WebP",
    (8,),
    partial(_pillow, "WEBP", {"lossless": True, "exact": True, "quality": 25, "method": 1}),
    side=16_383,
)
BMP = PictureFormat("BMP", (8,), _bmp)

FORMATS = {
    ".png": PNG,
    ".jpg": JPEG,
    ".jpeg": JPEG,
    ".tga": TGA,
    ".exr": EXR,
    ".hdr": HDR,
    ".tif": TIFF,
    ".tiff": TIFF,
    ".webp": WEBP,
    ".bmp": BMP,
}
