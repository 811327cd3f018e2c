"""Get the samples out of a picture file, with what the file says about them.

OpenImageIO reads the formats that can be deeper than 8 bits. Pillow reads the others, whose odd
variants it knows better. A fault is a FxloomError that gives the reason; the caller names the file.
"""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from fxloom._limits import require_texture
from fxloom._problems import FxloomError

if TYPE_CHECKING:
    from OpenImageIO import ImageInput


@dataclass(frozen=True, eq=False)
class Stored:
    """Samples as (height, width, channels): grey, RGB or CMYK ink, then alpha if there is one."""

    samples: NDArray[Any]
    cmyk: bool = False
    premultiplied: bool = False
    profile: bytes = b""
    orientation: int = 1
    """The EXIF tag."""
    window: tuple[int, int, int, int] | None = None
    """Left, top, width and height of the part to show, if that is not just the samples."""
    notices: tuple[str, ...] = ()


def decode(path: Path) -> Stored:
    """Read a file as the format that its first bytes announce, whatever its name."""
    with path.open("rb") as file:
        head = file.read(32)
    if not head:
        raise FxloomError("the file is empty")
    for name, signature, decoder in _FORMATS:
        if re.match(signature, head, re.DOTALL):
            try:
                return decoder(path)
            except _Damaged as error:
                raise FxloomError(f"the {name} file is damaged or cut short ({error})") from error
    if head.startswith(b"version https://git-lfs"):
        raise FxloomError("it is a Git LFS pointer; fetch the picture with `git lfs pull`")
    raise FxloomError(f"it is not a picture in a known format ({', '.join(name for name, *_ in _FORMATS)})")


class _Damaged(Exception):
    """A library's complaint about a file."""


@contextmanager
def _opened(path: Path, suffixes: tuple[str, ...], *, raw: bool = False) -> Iterator["ImageInput"]:
    import OpenImageIO as oiio

    # OpenImageIO picks its reader by the extension, and takes only names that are valid Unicode.
    if path.suffix.lower() not in suffixes or not str(path).isprintable():
        with TemporaryDirectory() as folder:
            copy = shutil.copyfile(path, Path(folder, f"picture{suffixes[0]}"))
            with _opened(copy, suffixes, raw=raw) as renamed:
                yield renamed
        return
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    config.attribute("oiio:RawColor", int(raw))
    file = oiio.ImageInput.open(str(path), config)
    if file is None:
        raise _Damaged(oiio.geterror())
    try:
        yield file
    finally:
        file.geterror()  # An error that nobody has fetched is printed.
        file.close()


def _read(file: "ImageInput", channels: list[int]) -> Stored:
    spec = file.spec()
    if spec.deep or spec.depth > 1:
        raise FxloomError("it holds deep or volume data, not a flat picture")
    kind = (
        "float"
        if str(spec.format) in ("half", "float", "double")
        else "uint8"
        if spec.format.size() == 1
        else "uint16"
    )
    require_texture(spec.width, spec.height, {"uint8": 4, "uint16": 8, "float": 16}[kind])
    first, last = min(channels), max(channels)
    samples = file.read_image(0, 0, first, last + 1, kind)
    if samples is None:
        raise _Damaged(file.geterror())
    if channels != list(range(first, last + 1)):
        samples = samples.take(np.subtract(channels, first), axis=2)
    profile = spec.getattribute("ICCProfile")
    return Stored(
        samples,
        profile=b"" if profile is None else bytes(profile),
        orientation=spec.get_int_attribute("Orientation", 1),
    )


def _plain(suffixes: tuple[str, ...], path: Path) -> Stored:
    with _opened(path, suffixes) as file:
        return _read(file, list(range(file.spec().nchannels)))


_FORMATS: tuple[tuple[str, bytes, Callable[[Path], Stored]], ...] = (
    ("PNG", rb"\x89PNG", partial(_plain, (".png",))),
    ("JPEG", rb"\xff\xd8\xff", partial(_plain, (".jpg", ".jpeg"))),
)
