"""A decoded picture, ready to upload."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Picture:
    """Pixels as (height, width, 4), top row first, with straight alpha: uint8, uint16 or float32."""

    pixels: NDArray[Any]
    srgb: bool
    """Whether the colour channels still need the sRGB curve to become linear light."""
    deep: bool
    """Whether the source held more than 8 bits a sample."""
    notices: tuple[str, ...] = ()

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]
