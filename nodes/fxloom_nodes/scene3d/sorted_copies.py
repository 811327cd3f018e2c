"""Puts the copies of an instanced part in order from the farthest to the nearest, so that they can blend."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from fxloom import node as fx
from fxloom.node import Expr, Mesh, bind, instance, variable
from fxloom_nodes.common.gpu_arrays import divide_whole
from fxloom_nodes.common.sorting import sorted_indices
from fxloom_nodes.scene3d.meshes import SLOT, Part, at_mean_vertex
from fxloom_nodes.scene3d.transforms import Transform

SORT_DIRECTION = variable("sort_direction", "vec3")
"""The direction in the world in which the camera looks."""


def sorted_copies(part: Part, transform: Transform) -> Part:
    """Return the part with its copies drawn by the falling depth of their origins."""
    assert part.count is not None
    batch = fx.maximum(part.copies_per_instance, 1)

    def for_copy(formula: Expr, index: Expr) -> Expr:
        number, slot = divide_whole(index, batch)
        return bind(formula, instance=fx.convert(number, "int"), slot=slot)

    origin = transform.vector(at_mean_vertex(part.origin, part.mesh))
    total = fx.convert(part.count, "float") * batch
    index_of = sorted_indices(total, lambda index: -fx.dot(for_copy(origin, index), SORT_DIRECTION))
    index = index_of(instance() * batch + SLOT)
    moved = part.rewritten(lambda formula: for_copy(formula, index))
    return replace(moved, shown=moved.shown & (batch > SLOT))


@lru_cache(16)
def backs_then_fronts(mesh: Mesh) -> Mesh:
    """Return a batch in which each copy has its triangles twice: first reversed, and then as they are.

    With back faces culled, one draw then blends both sides of a copy before it goes on to the next.
    """
    triangles = np.concatenate([mesh.triangles[:, ::-1], mesh.triangles])
    order = np.argsort(mesh.attributes["slot"][triangles[:, 0], 0], kind="stable")
    return Mesh(triangles[order], **mesh.attributes)
