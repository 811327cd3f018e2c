"""A decoded picture, ready to upload."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

if TYPE_CHECKING:
    from fxloom._media.clip import Clip


@dataclass(frozen=True, eq=False)
class Picture:
    """Pixels as (height, width, 4), top row first, with straight alpha: uint8, uint16 or float32."""

    pixels: NDArray[Any]
    srgb: bool
    """Whether the colour channels still need the sRGB curve to become linear light."""
    deep: bool
    """Whether the source held more than 8 bits a sample."""
    notices: tuple[str, ...] = ()
    clip: "Clip | None" = None
    """If the picture moves. Its pixels are then those of the first frame."""

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    @cached_property
    def opaque(self) -> bool:
        """Whether every pixel is known to have an alpha of 1. Of a moving picture that is not known."""
        full = 1 if self.pixels.dtype.kind == "f" else 256**self.pixels.itemsize - 1
        return self.clip is None and bool((self.pixels[..., 3] == full).all())

    def at(self, time: float) -> "Picture":
        return self.clip.at(time) if self.clip else self
