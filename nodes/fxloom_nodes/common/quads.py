"""Any number of quads in one draw call, each placed by formulas of its number."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from fxloom.node import (
    Expr,
    Mesh,
    floor,
    fract,
    instance,
    select,
    tiling,
    variable,
    vector,
)

BATCH = 256
"""Quads to an instance. Software GL is slow over instances of one quad each."""
CORNER = variable("corner", "vec2")
"""Which corner of its quad a vertex is: (0, 0) at the bottom left, to (1, 1)."""


def quad_mesh(count: int, **attributes: ArrayLike) -> Mesh:
    """Loose quads. Each attribute has one value for each quad."""
    corners = np.tile([(0, 0), (1, 0), (1, 1), (0, 1)], (count, 1))
    repeated = {name: np.repeat(values, 4, axis=0) for name, values in attributes.items()}
    return Mesh(np.arange(count)[:, None] * 4 + (0, 1, 2, 0, 2, 3), corner=corners, **repeated)


@cache
def batch() -> Mesh:
    return quad_mesh(BATCH, slot=np.arange(BATCH))


def quad_number() -> Expr:
    """In a draw of `batch()`, which quad a vertex is in, from 0."""
    return instance() * float(BATCH) + floor(variable("slot", "float") + 0.5)


def copies_of_a_quad() -> Expr:
    """On a tiling canvas each quad is drawn four times, so that it can cross an edge or a corner."""
    return select(tiling(), 4, 1)


def original_quad() -> Expr:
    """In a draw with `copies_of_a_quad`, which quad this is a copy of."""
    return select(tiling(), floor(quad_number() / 4), quad_number())


def copy_offset(middle: Expr) -> Expr:
    """The whole canvases by which this copy moves a quad whose middle is at a uv."""
    copy = vector(fract(quad_number() / 2), fract(floor(quad_number() / 2) / 2)) * 2
    return select(tiling(), copy - floor(middle + 0.5), 0)
