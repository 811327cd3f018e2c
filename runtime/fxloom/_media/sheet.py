"""Lays frames out in a sprite sheet, and describes the layout in an atlas."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Sheet:
    """A grid of frames, row by row from the top left. Each cell has a gutter on all four sides."""

    frame_size: tuple[int, int]
    count: int
    columns: int
    gutter: int

    @property
    def rows(self) -> int:
        return -(-self.count // self.columns)

    @property
    def cell_size(self) -> tuple[int, int]:
        return self.frame_size[0] + 2 * self.gutter, self.frame_size[1] + 2 * self.gutter

    @property
    def size(self) -> tuple[int, int]:
        return self.columns * self.cell_size[0], self.rows * self.cell_size[1]

    def corner(self, index: int) -> tuple[int, int]:
        """Return the top left corner of a frame's cell."""
        row, column = divmod(index, self.columns)
        return column * self.cell_size[0], row * self.cell_size[1]


def paste(sheet: Sheet, pixels: NDArray[Any], index: int, frame: NDArray[Any]) -> None:
    """Copy a frame into its cell.

    The gutter repeats the frame's edge, so filtering acts as on a clamped texture.
    """
    (left, top), (width, height), around = sheet.corner(index), sheet.cell_size, (sheet.gutter,) * 2
    pixels[top : top + height, left : left + width] = np.pad(frame, (around, around, (0, 0)), "edge")


def atlas(sheet: Sheet, image: str, names: Sequence[str], fps: float, premultiplied: bool) -> dict[str, Any]:
    """Return the atlas in the "JSON array" layout of TexturePacker and Aseprite, which engines import."""
    size = dict(zip("wh", sheet.frame_size, strict=True))
    frames = [
        {
            "filename": name,
            "frame": {"x": left + sheet.gutter, "y": top + sheet.gutter, **size},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": {"x": 0, "y": 0, **size},
            "sourceSize": size,
            "duration": round((index + 1) * 1000 / fps) - round(index * 1000 / fps),
        }
        for index, name in enumerate(names)
        for left, top in [sheet.corner(index)]
    ]
    meta = {
        "app": "fxloom",
        "image": image,
        "size": dict(zip("wh", sheet.size, strict=True)),
        "scale": "1",
        "fps": fps,
        "columns": sheet.columns,
        "rows": sheet.rows,
        "gutter": sheet.gutter,
        "premultiplied": premultiplied,
    }
    return {"frames": frames, "meta": meta}
