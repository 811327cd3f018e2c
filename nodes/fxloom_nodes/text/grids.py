"""A grid that covers the whole plane: even cells in the middle, and rings of ever wider cells around them."""

from typing import NamedTuple

import numpy as np

from fxloom.node import Expr, clamp, floor, maximum, sign, vector
from fxloom_nodes.text.outlines import Floats


class StretchedGrid(NamedTuple):
    """It is centred on the origin, and its unit is the side of an even cell."""

    even: tuple[int, int]
    """The number of even cells to each side of the origin, in x and in y."""
    rings: int

    @property
    def size(self) -> tuple[int, int]:
        return 2 * (self.even[0] + self.rings), 2 * (self.even[1] + self.rings)

    def positions(self, axis: int, cells: Floats) -> Floats:
        """Convert places along an axis from cells, counted from the grid's edge, to positions."""
        from_middle = cells - self.size[axis] / 2
        ring = np.clip(abs(from_middle) - self.even[axis], 0, self.rings * 0.995)
        stretched = ring * self.rings / (self.rings - ring)
        return np.asarray(np.copysign(np.minimum(abs(from_middle), self.even[axis]) + stretched, from_middle))

    def cell_at(self, position: Expr) -> Expr:
        """Return the number of the cell at a position. Cells are numbered in rows, from the bottom left."""
        width, height = self.size
        beyond = maximum(abs(position) - self.even, 0)
        squeezed = sign(position) * beyond * self.rings / (beyond + self.rings)
        from_middle = clamp(position, (-self.even[0], -self.even[1]), self.even) + squeezed
        cell = clamp(floor(from_middle + vector(width, height) / 2), 0, (width - 1, height - 1))
        return cell.y * width + cell.x
