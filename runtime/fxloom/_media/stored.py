"""What a decoder returns for a still picture, and the error that it raises."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class StoredImage:
    """A picture's samples and metadata, before any colour conversion.

    The samples have the shape (height, width, channels): grey, RGB or CMYK, then alpha if there is any.
    """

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
    """The left, top, width and height of the area to show, if it differs from the samples' own."""
    notices: tuple[str, ...] = ()


class DecodeError(Exception):
    """A file is damaged, or uses a feature that its decoder does not support."""
