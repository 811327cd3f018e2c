"""Tell a picture file's format by its first bytes, and hand it to that format's decoder.

A fault is a FxloomError that gives the reason; the caller names the file.
"""

import re
import struct
from collections.abc import Callable
from pathlib import Path

from fxloom._files.decoders.exr import exr
from fxloom._files.decoders.openimageio import hdr, png
from fxloom._files.decoders.pillow import bmp, jpeg, tga, webp
from fxloom._files.decoders.psd import psd
from fxloom._files.decoders.tiff import tiff
from fxloom._files.stored import Stored, Undecodable
from fxloom._problems import FxloomError

_FORMATS: tuple[tuple[str, tuple[str, ...], bytes, Callable[[Path], Stored]], ...] = (
    ("PNG", (".png",), rb"\x89PNG", png),
    ("JPEG", (".jpg", ".jpeg"), rb"\xff\xd8\xff", jpeg),
    ("EXR", (".exr",), rb"v/1\x01", exr),
    ("HDR", (".hdr",), rb"#\?(RADIANCE|RGBE)", hdr),
    ("TIFF", (".tif", ".tiff"), rb"II[*+]\0|MM\0[*+]", tiff),
    ("WebP", (".webp",), rb"RIFF....WEBP", webp),
    ("BMP", (".bmp",), rb"BM.{12}[\x0c-\x7c]\0\0\0", bmp),
    ("PSD", (".psd", ".psb"), rb"8BPS\0[\x01\x02]", psd),
    # TGA has no signature, so it comes last: a palette flag, a type and a depth that go together.
    ("TGA", (".tga",), rb".(\x01[\x01\x09]|[\0\x01][\x02\x03\x0a\x0b]).{13}[\x01\x08\x0f\x10\x18\x20]", tga),
)

READABLE_SUFFIXES = tuple(suffix for _, suffixes, _, _ in _FORMATS for suffix in suffixes)
"""The usual extensions of the files that can be read, for file dialogs."""


def decode(path: Path) -> Stored:
    """Read a file as the format that its first bytes announce, whatever its name."""
    with path.open("rb") as file:
        head = file.read(32)
    if not head:
        raise FxloomError("the file is empty")
    for name, _, signature, decoder in _FORMATS:
        if re.match(signature, head, re.DOTALL):
            try:
                return decoder(path)
            except Undecodable as error:
                raise FxloomError(_explained(name, str(error))) from error
            except (struct.error, ValueError) as error:  # Too few bytes, or names that are not text.
                raise FxloomError(_explained(name, "")) from error
    if head.startswith(b"version https://git-lfs"):
        raise FxloomError("it is a Git LFS pointer; fetch the picture with `git lfs pull`")
    raise FxloomError(f"it is not a picture in a known format ({', '.join(name for name, *_ in _FORMATS)})")


def _explained(name: str, complaint: str) -> str:
    line = "".join(filter(str.isprintable, complaint.strip().partition("\n")[0]))[:200].rstrip(". ")
    if re.search("(?i)unsupported|not supported|not configured|unknown pixel mode", line):
        return f"the {name} file is of a kind that fxloom cannot read ({line})"
    return f"the {name} file is damaged or cut short" + (f" ({line})" if line else "")
