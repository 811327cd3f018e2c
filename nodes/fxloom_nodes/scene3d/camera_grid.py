"""A grid that follows the camera: rings of cells, each twice as coarse as the one inside it.

Every vertex lies on a lattice fixed to the world, so a height that is read there does not swim. Towards its
outer edge a ring's odd vertices slide onto its even ones, until it is exactly the next ring's mesh: there is
no crack, and nothing pops when the edge moves. See Strugar, "Continuous distance-dependent level of detail
for rendering heightmaps" (2009).
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from fxloom.node import Expr, Float, Vec3, clamp, floor, maximum, node, port, select, variable, vector
from fxloom_nodes.scene3d.mesh_arrays import frozen, grid_triangles
from fxloom_nodes.scene3d.meshes import VIEWER, Mesh3D, Part, part_of
from fxloom_nodes.scene3d.primitives import counted, require_triangles
from fxloom_nodes.scene3d.transforms import near, on_ground


@lru_cache(8)
def _rings(half: int, levels: int) -> Part:
    """Positions are in a ring's own cells. It has a spare row on each side, as its hole can be off centre."""
    side = 2 * half + 2
    x, z = (each.ravel() - half - 1 for each in np.meshgrid(*[np.arange(side + 1, dtype=np.int32)] * 2))
    whole = grid_triangles(side, side)
    outer = whole[(np.maximum(abs(x), abs(z))[whole] > half // 2).any(axis=1)]
    require_triangles(len(whole) + (levels - 1) * len(outer))
    used = np.bincount(outer.ravel(), minlength=len(x)) > 0
    ring, count = (np.cumsum(used, dtype=np.int32) - 1)[outer], int(used.sum())
    rings = (ring + (len(x) + level * count) for level in range(levels - 1))
    triangles = frozen(np.concatenate([whole, *rings]))
    points = np.column_stack([x, 0 * x, z]).astype(np.float32)
    every = frozen(np.vstack([points, *[points[used]] * (levels - 1)]))
    steps = np.repeat(2 ** np.arange(levels, dtype=np.float32), [len(x), *[count] * (levels - 1)])
    along = np.broadcast_to((1, 0, 0, 1), (len(every), 4))
    return part_of(triangles, every, (0, 1, 0), tangent=along, step=frozen(steps))


@node("Mesh", synonyms=("clipmap", "tessellation", "infinite plane", "endless ground", "lod grid"))
def camera_grid(
    cell: Float = port(0.25, 0.02, 4, uniform=True),
    cells: int = port(64, 32, 256),
    levels: int = port(6, 1, 14),
    focus: Vec3 = port(VIEWER, uniform=True),
) -> Mesh3D:
    """A level grid that follows the camera, dense near and coarse far, for ground or water without an edge.

    Its middle is `cells` by `cells` squares of `cell` metres, and each further level doubles both the squares
    and the reach. `cells` is rounded down to a multiple of 4. Wire `focus` to centre it on something other
    than the camera. Its uv is (x, z), in metres.
    """
    half = counted(cells, "cells", 32, 1024) // 4 * 2
    part, step = _rings(half, counted(levels, "levels", most=20)), variable("step", "float")
    size = clamp(cell, 1e-3, 1e4)
    eye = near(focus).xz / size / step

    def snapped(spot: Expr) -> Expr:
        return 2 * floor(spot / 2 + 0.5)

    middle = snapped(eye)
    hole = select(step > 1, snapped(eye * 2) / 2, middle)
    spot = clamp(hole + part.position.xz, middle - half, middle + half)
    away = abs(spot - eye)
    start = max(half * 0.75, half / 2 + 1)
    merged = clamp((maximum(away.x, away.y) - start) / (half - 1.5 - start))
    place = (spot - (spot - 2 * floor(spot / 2)) * merged) * step * size
    # The mesh's texcoord is zero. Changing it reaches a neighbour without crossing the edge of a ring.
    place += part.uv * (step * size * (1 + merged))
    steps = {"texcoord": vector(1, 0)}, {"texcoord": vector(0, 1)}
    reach = size * half * 2.0 ** (levels - 1)
    level = replace(part, position=on_ground(place), normal=vector(0, 1, 0), uv=place)
    return Mesh3D((replace(level, radius=reach, steps=steps),))
