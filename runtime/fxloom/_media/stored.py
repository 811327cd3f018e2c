"""A picture as its file stores it: what a decoder returns, and how it fails."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Stored:
    """Samples as (height, width, channels): grey, RGB or CMYK ink, then alpha if there is one."""

    samples: NDArray[Any]
    cmyk: bool = False
    premultiplied: bool = False
    profile: bytes = b""
    chromaticities: tuple[float, ...] = ()
    """The x and y of red, green, blue and white, if the file gives them in place of a profile."""
    curve: NDArray[Any] | None = None
    """With `chromaticities`, the linear light of each integer sample."""
    orientation: int = 1
    """The EXIF tag."""
    window: tuple[int, int, int, int] | None = None
    """Left, top, width and height of the part to show, if that is not just the samples."""
    notices: tuple[str, ...] = ()


class Undecodable(Exception):
    """A decoder's or a library's complaint about a file."""
