"""Lays frames out in a sprite sheet: in a grid, or trimmed and packed."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_BLOCK = 4
"""Engines compress a texture in blocks of this many pixels a side, so a packed sheet is a multiple of it."""
_WIDTHS_TRIED = np.geomspace(0.75, 1.5, 24)
"""The widths that packing tries, relative to a square that has the area of all the cells."""


class Box(NamedTuple):
    x: int
    y: int
    w: int
    h: int

    def cut_from(self, pixels: NDArray[Any]) -> NDArray[Any]:
        return pixels[self.y : self.y + self.h, self.x : self.x + self.w]


def visible_box(frame: NDArray[Any]) -> Box | None:
    """Return the box round a frame's visible pixels, with one more on each side for filtering."""
    visible = frame[..., 3] > 0
    columns, rows = (np.flatnonzero(visible.any(axis=axis)).tolist() for axis in (0, 1))
    if not rows:
        return None
    x, y = max(columns[0] - 1, 0), max(rows[0] - 1, 0)
    return Box(x, y, min(columns[-1] + 2, frame.shape[1]) - x, min(rows[-1] + 2, frame.shape[0]) - y)


def enclosing(boxes: Iterable[Box | None]) -> Box:
    """Return the box round some boxes. With none it is one pixel, since an atlas has no empty frames."""
    found = [box for box in boxes if box] or [Box(0, 0, 1, 1)]
    x, y = min(box.x for box in found), min(box.y for box in found)
    return Box(x, y, max(box.x + box.w for box in found) - x, max(box.y + box.h for box in found) - y)


@dataclass(frozen=True)
class GridSheet:
    """Equal cells, row by row from the top left. Each has a gutter on all four sides."""

    box: Box
    """The part of every frame that its cell holds."""
    counts: tuple[int, ...]
    """How many frames each animation has. Each starts a new row."""
    columns: int
    gutter: int

    @cached_property
    def _starts(self) -> tuple[list[int], list[int]]:
        """The first frame and the first row of each animation, and then their totals."""
        return [0, *accumulate(self.counts)], [0, *accumulate(-(-n // self.columns) for n in self.counts)]

    @property
    def count(self) -> int:
        return self._starts[0][-1]

    @property
    def rows(self) -> int:
        return self._starts[1][-1]

    @property
    def cell_size(self) -> tuple[int, int]:
        return self.box.w + 2 * self.gutter, self.box.h + 2 * self.gutter

    @property
    def size(self) -> tuple[int, int]:
        return self.columns * self.cell_size[0], self.rows * self.cell_size[1]

    def source(self, index: int) -> Box:
        return self.box

    def cell(self, index: int) -> Box:
        (frames, rows), (width, height) = self._starts, self.cell_size
        animation = bisect_right(frames, index) - 1
        row, column = divmod(index - frames[animation], self.columns)
        return Box(column * width, (rows[animation] + row) * height, width, height)


class PackedSheet:
    """Cells of any sizes, on shelves from the tallest to the shortest. None is rotated."""

    def __init__(self, boxes: Sequence[Box], gutter: int) -> None:
        self._boxes, self.gutter = boxes, gutter
        sizes = [(box.w + 2 * gutter, box.h + 2 * gutter) for box in boxes]
        side, widest = math.sqrt(sum(w * h for w, h in sizes)), max(w for w, _ in sizes)
        order = sorted(range(len(sizes)), key=lambda index: sizes[index][::-1], reverse=True)
        tried = (_shelved(sizes, order, max(round(side * factor), widest)) for factor in _WIDTHS_TRIED)
        self.size, self._cells = min(tried, key=lambda each: (math.prod(each[0]), max(each[0])))

    def source(self, index: int) -> Box:
        return self._boxes[index]

    def cell(self, index: int) -> Box:
        return self._cells[index]


def _shelved(
    sizes: Sequence[tuple[int, int]], order: Sequence[int], limit: int
) -> tuple[tuple[int, int], dict[int, Box]]:
    """Fill shelves of up to `limit` pixels, and return the sheet's size and the cells."""
    cells, x, y, right, bottom = {}, 0, 0, 0, 0
    for index in order:
        width, height = sizes[index]
        if x + width > limit:
            x, y = 0, bottom
        cells[index] = Box(x, y, width, height)
        x += width
        right, bottom = max(right, x), max(bottom, y + height)
    return (right + -right % _BLOCK, bottom + -bottom % _BLOCK), cells


Sheet = GridSheet | PackedSheet


def arranged(boxes: Sequence[Box], counts: Sequence[int], columns: int | None, gutter: int) -> Sheet:
    """Lay out these parts of the frames in a grid whose cells hold any of them. With no columns, pack."""
    if columns is None:
        return PackedSheet(boxes, gutter)
    return GridSheet(enclosing(boxes), tuple(counts), columns, gutter)


def paste(sheet: Sheet, pixels: NDArray[Any], index: int, part: NDArray[Any]) -> None:
    """Copy a frame's part into its cell.

    The gutter repeats the part's edge, so filtering acts as on a clamped texture.
    """
    around = (sheet.gutter,) * 2
    sheet.cell(index).cut_from(pixels)[:] = np.pad(part, (around, around, (0, 0)), "edge")
