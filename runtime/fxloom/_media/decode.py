"""Recognises a picture file's format by its first bytes, and calls that format's decoder.

Errors are raised as `FxloomError` with the reason alone. The caller adds the file's name.
"""

import re
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fxloom._base.errors import FxloomError
from fxloom._media.animation import LazyFrames, StoredAnimation
from fxloom._media.readers.animated_webp import animated_webp
from fxloom._media.readers.apng import apng
from fxloom._media.readers.exr import exr
from fxloom._media.readers.gif import gif
from fxloom._media.readers.matroska import matroska
from fxloom._media.readers.openimageio import hdr, png
from fxloom._media.readers.pillow import bmp, jpeg, tga, webp
from fxloom._media.readers.psd import psd
from fxloom._media.readers.tiff import tiff
from fxloom._media.readers.video import video
from fxloom._media.stored import DecodeError, StoredImage


class _Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    signature: bytes
    decoder: Callable[[Path], StoredImage | StoredAnimation]


_FORMATS = (
    _Format("PNG", (".png", ".apng"), rb"\x89PNG", lambda path: apng(path) or png(path)),
    _Format("JPEG", (".jpg", ".jpeg"), rb"\xff\xd8\xff", jpeg),
    _Format("EXR", (".exr",), rb"v/1\x01", exr),
    _Format("HDR", (".hdr",), rb"#\?(RADIANCE|RGBE)", hdr),
    _Format("TIFF", (".tif", ".tiff"), rb"II[*+]\0|MM\0[*+]", tiff),
    _Format("WebP", (".webp",), rb"RIFF....WEBP", lambda path: animated_webp(path) or webp(path)),
    _Format("BMP", (".bmp",), rb"BM.{12}[\x0c-\x7c]\0\0\0", bmp),
    _Format("PSD", (".psd", ".psb"), rb"8BPS\0[\x01\x02]", psd),
    _Format("GIF", (".gif",), rb"GIF8[79]a", gif),
    # HEIF and AVIF photographs share this container, as tiles that would be read as frames.
    _Format(
        "MP4 or MOV",
        (".mp4", ".m4v", ".mov"),
        rb"....(ftyp(?!hei|hev|m[is]f1|avi[fs])|moov|mdat|wide)",
        partial(video, "mov"),
    ),
    _Format("WebM or MKV", (".webm", ".mkv"), rb"\x1aE\xdf\xa3", matroska),
    _Format("AVI", (".avi",), rb"RIFF....AVI ", partial(video, "avi")),
    # TGA has no signature, so it comes last: a palette flag, a type and a depth that go together.
    _Format(
        "TGA", (".tga",), rb".(\x01[\x01\x09]|[\0\x01][\x02\x03\x0a\x0b]).{13}[\x01\x08\x0f\x10\x18\x20]", tga
    ),
)

READABLE_SUFFIXES = (*(suffix for format in _FORMATS for suffix in format.suffixes), ".json")
"""The usual extensions of the files that can be read, for file dialogs. An atlas is a `.json`."""


def decode(path: Path) -> StoredImage | StoredAnimation:
    """Read a file in the format that its first bytes indicate, whatever its name."""
    with path.open("rb") as file:
        head = file.read(32)
    if not head:
        raise FxloomError("the file is empty")
    for name, _, signature, decoder in _FORMATS:
        if re.match(signature, head, re.DOTALL):
            with _translating_errors(name):
                found = decoder(path)
            return (
                replace(found, play=partial(_play, name, found))
                if isinstance(found, StoredAnimation)
                else found
            )
    if head.startswith(b"version https://git-lfs"):
        raise FxloomError("it is a Git LFS pointer; fetch the picture with `git lfs pull`")
    raise FxloomError(f"it is not a picture in a known format ({', '.join(name for name, *_ in _FORMATS)})")


def _play(name: str, animation: StoredAnimation, entry: int) -> LazyFrames:
    with _translating_errors(name):
        yield from map(_translating_errors(name), animation.play(entry))


@contextmanager
def _translating_errors(name: str) -> Iterator[None]:
    try:
        yield
    except DecodeError as error:
        raise FxloomError(_error_message(name, str(error))) from error
    except (struct.error, ValueError, IndexError) as error:  # Too few bytes, or names that are not text.
        raise FxloomError(_error_message(name, "")) from error


def _error_message(name: str, message: str) -> str:
    line = "".join(filter(str.isprintable, message.strip().partition("\n")[0]))[:200].rstrip(". ")
    if re.search("(?i)unsupported|not supported|not configured|unknown pixel mode", line):
        return f"the {name} file is of a kind that fxloom cannot read ({line})"
    return f"the {name} file is damaged or cut short" + (f" ({line})" if line else "")
