"""Packs letters into one table: the fields of their outlines, and a few rows about each."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray
from shapely.affinity import translate

from fxloom.node import Expr, Value
from fxloom_nodes.common.array_textures import array_lookup
from fxloom_nodes.text.glyph_field import Lookup, glyph_distance, glyph_field
from fxloom_nodes.text.layout import Letter
from fxloom_nodes.text.outlines import GRID, Area, Floats

_MAX_JOINS = 4


class Table:
    """Rows of four numbers. All are added before the first is read."""

    def __init__(self) -> None:
        self._blocks: list[NDArray[np.float32]] = []
        self._length = 0
        self._first_rows: dict[Area, int] = {}

    def add(self, rows: ArrayLike) -> int:
        """Add rows, and return the index of the first."""
        self._blocks.append(np.asarray(rows, np.float32).reshape(-1, 4))
        self._length += len(self._blocks[-1])
        return self._length - len(self._blocks[-1])

    def placement(self, outline: Area, x: float, y: float) -> tuple[float, float, float, float]:
        """Add an outline, unless it is there, and return the row with which `placed_distance` finds it."""
        field = glyph_field(outline)
        if outline not in self._first_rows:
            self._first_rows[outline] = self.add(field.rows)
        return x + field.center[0], y + field.center[1], field.cell, self._first_rows[outline]

    def upload(self) -> Lookup:
        return array_lookup(np.vstack(self._blocks), "the text")


def placed_distance(lookup: Lookup, placement: Expr, position: Expr, within: Value) -> Expr:
    """Return the signed distance to a letter in ems, or a huge one if it is sure to exceed `within`."""
    cell = placement.z
    return glyph_distance(lookup, placement.w, (position - placement.xy) / cell, within / cell) * cell


def boxes_of(letters: Sequence[Letter]) -> Floats:
    """Return the left, bottom, right and top of each letter's outline."""
    return shapely.bounds([each.outline for each in letters]) + [(each.x, each.y) * 2 for each in letters]


def joined_outlines(letters: Sequence[Letter], reaches: Sequence[float]) -> list[Area]:
    """Extend each letter into the letters that it touches, by its reach.

    The lesser of two distances is wrong inside an overlap: it would draw a seam across a join.
    """
    outlines = [each.outline for each in letters]
    boxes = shapely.box(*(boxes_of(letters) + np.array([-1, -1, 1, 1]) * GRID).T)
    tree = shapely.STRtree(boxes)
    for index, (letter, reach) in enumerate(zip(letters, reaches, strict=True)):
        near = np.sort(tree.query(boxes[index])) if reach else np.zeros(0, int)
        near = near[np.argsort(abs(near - index), kind="stable")][1 : _MAX_JOINS + 1]
        others = [letters[other] for other in near]
        around = tuple(
            (each.outline, round(each.x - letter.x, 7), round(each.y - letter.y, 7)) for each in others
        )
        if around:
            outlines[index] = _joined(letter.outline, around, reach)
    return outlines


@lru_cache(maxsize=4096)
def _joined(outline: Area, around: tuple[tuple[Area, float, float], ...], reach: float) -> Area:
    touching = [moved for each in around if shapely.dwithin(outline, moved := translate(*each), 4 * GRID)]
    if not touching:
        return outline
    near = outline.simplify(reach / 4).buffer(reach, quad_segs=2)
    parts = shapely.get_parts(shapely.intersection(touching, near, grid_size=GRID))
    kept = [each for each in parts if each.area > 0 and shapely.dwithin(outline, each, 4 * GRID)]
    return shapely.union_all([outline, *kept], grid_size=GRID)
