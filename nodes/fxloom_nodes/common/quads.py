"""Draws any number of quads in one draw call. Each quad's position is computed from its index."""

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

QUADS_PER_BATCH = 256
"""The number of quads in one instance. Software OpenGL is slow with one quad per instance."""
CORNER = variable("corner", "vec2")
"""The vertex's corner of its quad, from (0, 0) at the bottom left to (1, 1)."""


def quad_mesh(count: int, **attributes: ArrayLike) -> Mesh:
    """Build a mesh of separate quads. Each attribute has one value for each quad."""
    corners = np.tile([(0, 0), (1, 0), (1, 1), (0, 1)], (count, 1))
    repeated = {name: np.repeat(values, 4, axis=0) for name, values in attributes.items()}
    return Mesh(np.arange(count)[:, None] * 4 + (0, 1, 2, 0, 2, 3), corner=corners, **repeated)


@cache
def quad_batch() -> Mesh:
    """Return the mesh that is instanced to draw any number of quads."""
    return quad_mesh(QUADS_PER_BATCH, slot=np.arange(QUADS_PER_BATCH))


def quad_index() -> Expr:
    """Return the index of this vertex's quad, in an instanced draw of `quad_batch()`."""
    return instance() * float(QUADS_PER_BATCH) + floor(variable("slot", "float") + 0.5)


def copies_per_quad() -> Expr:
    """Return how often each quad is drawn: four times on a tiling canvas, to cross edges and corners."""
    return select(tiling(), 4, 1)


def original_quad() -> Expr:
    """Return the index of the quad that this one copies, in a draw that uses `copies_per_quad`."""
    return select(tiling(), floor(quad_index() / 4), quad_index())


def copy_offset(center: Expr, index: Expr | None = None) -> Expr:
    """Return a copy's offset in whole canvases, for something centred at a uv. By default it is this quad."""
    index = quad_index() if index is None else index
    copy = vector(fract(index / 2), fract(floor(index / 2) / 2)) * 2
    return select(tiling(), copy - floor(center + 0.5), 0)
