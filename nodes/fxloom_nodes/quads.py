"""Any number of quads in one draw call, each placed by formulas of its number."""

from functools import cache

import numpy as np

from fxloom.node import Expr, Mesh, floor, instance, variable

BATCH = 256
"""Quads to an instance. Software GL is slow over instances of one quad each."""
CORNER = variable("corner", "vec2")
"""Which corner of its quad a vertex is: (0, 0) at the bottom left, to (1, 1)."""


@cache
def batch() -> Mesh:
    corners = np.tile([(0, 0), (1, 0), (1, 1), (0, 1)], (BATCH, 1))
    triangles = np.arange(BATCH)[:, None] * 4 + (0, 1, 2, 0, 2, 3)
    return Mesh(triangles, corner=corners, slot=np.repeat(np.arange(BATCH), 4))


def quad_number() -> Expr:
    """In a draw of `batch()`, which quad a vertex is in, from 0."""
    return instance() * float(BATCH) + floor(variable("slot", "float") + 0.5)
