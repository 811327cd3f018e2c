"""Finds the few letters that a pixel must measure, so that its cost does not grow with the text.

Both searches fill a grid with the letters whose boxes are nearest to each cell. For text at rest that is a
table, made once. For letters that move it is a small pass over the canvas, drawn whenever they do.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fxloom import node as fx
from fxloom.node import Attachment, Draw, Expr, FxloomError
from fxloom_nodes.common.gpu_arrays import computed_array, entry_at, remainder
from fxloom_nodes.common.plane import aspect
from fxloom_nodes.text.animation import NO_BOX
from fxloom_nodes.text.glyph_field import Lookup
from fxloom_nodes.text.grids import StretchedGrid
from fxloom_nodes.text.letter_table import Table
from fxloom_nodes.text.outlines import Floats

_CELL = 0.2
"""In ems."""
_RINGS = 16
_MAX_CELLS = 2**21
_MOST_CANDIDATES = 12
_MAX_SORTED = 2**16
"""Distances that are sorted at once. It exceeds the number of letters, so one point is never halved."""
_MAX_MOVING = 4096
_BLOCK = 32
_MOVING_CANDIDATES = 8


class RestingLetters(NamedTuple):
    grid: StretchedGrid
    center: Floats
    first_row: int
    rows_per_cell: int

    def candidates(self, lookup: Lookup, position: Expr) -> list[Expr]:
        """Return vec4s of the indices of the letters near a position, the nearest first."""
        cell = self.grid.cell_at((position - tuple(self.center)) * (1 / _CELL))
        return [lookup(self.first_row + cell * self.rows_per_cell + row) for row in range(self.rows_per_cell)]


def index_resting(table: Table, boxes: Floats) -> RestingLetters:
    """Add to a table the four letters nearest to each cell, or more if more than four overlap."""
    low, high = boxes[:, :2].min(0), boxes[:, 2:].max(0)
    center, (width, height) = (low + high) / 2, high - low
    grid = StretchedGrid((math.ceil(width / _CELL / 2) + 2, math.ceil(height / _CELL / 2) + 2), _RINGS)
    if math.prod(grid.size) > _MAX_CELLS:
        raise FxloomError(
            f"the text covers {width:,.0f} by {height:,.0f} ems, which is too large; wrap its longest lines"
        )
    xs, ys = (
        center[axis] + grid.positions(axis, np.arange(grid.size[axis]) + 0.5) * _CELL for axis in (0, 1)
    )
    for wanted in range(4, _MOST_CANDIDATES + 1, 4):
        letters, distances = _nearest_boxes(xs, ys, boxes, np.arange(len(boxes)), min(wanted + 1, len(boxes)))
        if len(boxes) <= wanted or distances[..., wanted].min() > _CELL / 2:
            break
    nearest = letters[..., np.minimum(np.arange(wanted), len(boxes) - 1)]
    return RestingLetters(grid, center, table.add(nearest), wanted // 4)


def _nearest_boxes(
    xs: Floats, ys: Floats, boxes: Floats, letters: NDArray[np.intp], wanted: int
) -> tuple[NDArray[np.intp], Floats]:
    """Return the nearest of some letters to each point of a lattice, and the distances to their boxes.

    The lattice is halved, and each half keeps only the letters that could be among the nearest in it.
    """
    left, bottom, right, top = boxes[letters].T
    least, most = (
        np.hypot(_gap(left - xs[a], xs[b] - right), _gap(bottom - ys[a], ys[b] - top))
        for a, b in ((-1, 0), (0, -1))
    )
    letters = letters[least <= np.partition(most, wanted - 1)[wanted - 1]]
    if len(xs) * len(ys) * len(letters) <= _MAX_SORTED:
        left, bottom, right, top = boxes[letters].T
        x, y = xs[:, None], ys[:, None, None]
        squared = _gap(left - x, x - right) ** 2 + _gap(bottom - y, y - top) ** 2
        order = np.argsort(squared, axis=2, kind="stable")[..., :wanted]
        return letters[order], np.sqrt(np.take_along_axis(squared, order, 2))
    axis = int(len(xs) > 1 and np.ptp(xs) >= np.ptp(ys))
    halves = [
        _nearest_boxes(*((half, ys) if axis else (xs, half)), boxes, letters, wanted)
        for half in np.array_split(xs if axis else ys, 2)
    ]
    return np.concatenate([each[0] for each in halves], axis), np.concatenate(
        [each[1] for each in halves], axis
    )


def _gap(before: Floats, after: Floats) -> Floats:
    return np.maximum(np.maximum(before, after), 0)


def moving_candidates(boxes: Expr, count: int, position: Expr, size: Expr) -> list[Expr]:
    """Return vec4s of the indices of the letters near this pixel, given an array of their boxes in ems.

    Letters are taken in blocks, starting with the nearest block, so that most of the others can be skipped.
    """
    if count > _MAX_MOVING:
        raise FxloomError(
            f"the text has {count:,} letters; the limit is {_MAX_MOVING:,} if they are animated"
        )
    blocks, slots = math.ceil(count / _BLOCK), min(_MOVING_CANDIDATES, 4 * math.ceil(count / 4))
    block_boxes = computed_array(fx.lift(blocks), lambda block: _block_box(boxes, block, count))

    def key_of(box: Expr, index: Expr) -> Expr:
        """Return a whole number that sorts by the distance to a box, and ends in an index."""
        distance = fx.sqrt(fx.length(fx.maximum(fx.maximum(box.xy - position, position - box.zw), 0)))
        return fx.floor(4094 * (distance / (distance + 2))) * _MAX_MOVING + index

    def block_key(block: Expr) -> Expr:
        return key_of(entry_at(block_boxes, block), block)

    def visit(step: Expr, *keys: Expr) -> tuple[Expr, ...]:
        block = remainder(fx.mod(nearest, _MAX_MOVING) + step, blocks)

        def insert(index: Expr, *kept: Expr) -> list[Expr]:
            letter = block * _BLOCK + index
            key, merged = key_of(entry_at(boxes, letter), letter), []
            for other in kept:
                merged.append(fx.minimum(key, other))
                key = fx.maximum(key, other)
            return merged

        return fx.loop(fx.select(block_key(block) < keys[-1], _block_length(block, count), 0), keys, insert)

    unset = fx.lift(2.0**24)
    (nearest,) = fx.loop(blocks, [unset], lambda block, key: [fx.minimum(key, block_key(block * 1.0))])
    keys = fx.loop(blocks, [unset] * slots, visit)
    first, *others = (
        fx.mod(fx.vector(*keys[start : start + 4]), _MAX_MOVING) for start in range(0, slots, 4)
    )
    per_height = 2 / size if fx.is_uniform(size) else 128
    cells = fx.ceil(fx.clamp(aspect() * (1 + 2 * fx.margin()) * per_height, 32, 512))
    drawn = fx.render_pass(
        Draw(first, extra_colors=others), attachments=[Attachment()] * (slots // 4), size=cells
    )
    cell = fx.clamp(fx.floor(fx.to_image(fx.uv()) * cells), 0, cells - 1) + 0.5
    return [fx.fetch(image, cell) for image in drawn.colors]


def _block_length(block: Expr, count: int) -> Expr:
    return fx.clamp(count - block * _BLOCK, 0, _BLOCK)


def _block_box(boxes: Expr, block: Expr, count: int) -> Expr:
    def grow(index: Expr, box: Expr) -> list[Expr]:
        other = entry_at(boxes, block * _BLOCK + index)
        return [fx.vector(fx.minimum(box.xy, other.xy), fx.maximum(box.zw, other.zw))]

    return fx.loop(_block_length(block, count), [NO_BOX], grow)[0]


def pick(candidates: Sequence[Expr], slot: Expr) -> Expr:
    """Return one of the numbers in some vec4s."""
    *others, chosen = (number for each in candidates for number in fx.split(each))
    for index, number in reversed(list(enumerate(others))):
        chosen = fx.select(slot < index + 0.5, number, chosen)
    return chosen
