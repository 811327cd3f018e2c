"""A 3D mesh as it travels on a wire: parts, each of them triangles, formulas for their vertices, a material.

The triangles are built once with NumPy. Whatever may change while playing (a size, a pose, the place of each
copy) is a formula of their attributes, which the vertex stage works out.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fxloom.node import Expr, Mesh, convert, lift, rgba, variable, vector
from fxloom_nodes.transforms_3d import Transform

Array = NDArray[Any]
AlphaMode = Literal["opaque", "cutout", "blend"]

VIEWER = variable("viewer", "vec3")
"""Where the main camera is, in the object's own space."""
SCREEN_SIZE = variable("screen_size", "float")
"""How many canvas heights a metre at this copy's origin takes, as the main camera sees it."""


@dataclass(frozen=True)
class Material:
    """What a model file says of a surface. Its fields are read at the mesh's uv."""

    name: str = ""
    color: Expr = rgba(0.6)
    metallic: Expr = lift(0)
    roughness: Expr = lift(0.6)
    emission: Expr = rgba(0)
    normal: Expr = vector(0, 0, 1)
    """In tangent space, from −1 to 1, with y towards the top of the picture."""
    mode: AlphaMode = "opaque"
    cutoff: float = 0.5
    two_sided: bool = False
    unlit: bool = False


@dataclass(frozen=True)
class Part:
    """One draw. `mesh` has the attributes `position`, `normal`, `tangent` and `texcoord`, and any others."""

    mesh: Mesh
    name: str = ""
    material: Material = Material()
    position: Expr = variable("position", "vec3")
    normal: Expr = variable("normal", "vec3")
    tangent: Expr = variable("tangent", "vec4")
    uv: Expr = variable("texcoord", "vec2")
    color: Expr = rgba(1)
    radius: Expr = lift(1)
    """About half the diagonal of one copy's box."""
    shown: Expr = lift(True)
    discrete: frozenset[str] = frozenset()
    """The attributes that cannot be blended between vertices, such as joints and their weights."""
    count: Expr | None = None
    """The instances to draw, if the part has been copied. Then `instance()` in its formulas is the draw's."""
    copy: Expr = convert(0, "int")
    origin: Expr = vector(0, 0, 0)
    """Which copy a vertex belongs to, and where that stands."""
    spread: Expr | None = None
    """How far a vertex is moved to the right and up as each camera sees it, so that cards face them all."""

    def moved(self, transform: Transform) -> "Part":
        return replace(
            self,
            position=transform.point(self.position),
            normal=transform.normal(self.normal),
            tangent=transform.tangent(self.tangent),
            origin=transform.point(self.origin),
            radius=self.radius * transform.growth,
            spread=None if self.spread is None else self.spread * transform.growth,
        )

    def rewritten(self, change: Callable[[Expr], Expr]) -> "Part":
        """With a change made to each formula of the vertex stage."""
        names = ("position", "normal", "tangent", "uv", "color", "radius", "shown", "copy", "origin")
        changed: dict[str, Any] = {name: change(getattr(self, name)) for name in names}
        return replace(self, **changed)


@dataclass(frozen=True)
class Mesh3D:
    parts: tuple[Part, ...]

    def with_each(self, change: Callable[[Part], Part]) -> "Mesh3D":
        return replace(self, parts=tuple(map(change, self.parts)))


def part_of(
    triangles: ArrayLike,
    position: ArrayLike,
    normal: ArrayLike | None = None,
    texcoord: ArrayLike | None = None,
    tangent: ArrayLike | None = None,
    **others: ArrayLike,
) -> Part:
    """A part from arrays. What is left out is worked out, and an attribute `color` is linear RGBA."""
    faces, points = np.asarray(triangles).reshape(-1, 3), np.asarray(position, np.float32)
    normals = smooth_normals(faces, points) if normal is None else np.broadcast_to(normal, points.shape)
    places = np.zeros((len(points), 2)) if texcoord is None else np.asarray(texcoord)
    tangents = _tangents(faces, points, normals, places) if tangent is None else tangent
    mesh = Mesh(faces, position=points, normal=normals, texcoord=places, tangent=tangents, **others)
    radius = float(np.linalg.norm(np.ptp(points, axis=0))) / 2 if len(points) else 0
    color = convert(variable("color", "vec4"), "color") if "color" in others else rgba(1)
    return Part(mesh, color=color, radius=lift(radius))


def unit(vectors: Array, otherwise: ArrayLike = (0, 1, 0)) -> Array:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.where(lengths > 1e-20, vectors / np.maximum(lengths, 1e-20), otherwise)


def summed(indices: Array, values: Array, count: int) -> Array:
    """For each index below `count`, the sum of the rows of `values` that are listed under it."""
    return np.stack([np.bincount(indices, column, count) for column in values.T], axis=1)


def with_only(kept: Array, triangles: Array, attributes: Mapping[str, Array]) -> Mesh:
    """A mesh of the vertices that are kept. A triangle keeps all of its corners, or none."""
    renumbered = (np.cumsum(kept) - 1)[triangles[kept[triangles[:, 0]]]]
    return Mesh(renumbered, **{name: rows[kept] for name, rows in attributes.items()})


def _at_corners(triangles: Array, values: Array, count: int) -> Array:
    return summed(triangles.ravel().astype(np.intp), np.repeat(values, 3, axis=0), count)


def smooth_normals(triangles: Array, points: Array) -> Array:
    a, b, c = points[triangles.T].astype(float)
    return unit(_at_corners(triangles, np.cross(b - a, c - a), len(points)))


def _tangents(triangles: Array, points: Array, normals: Array, places: Array) -> Array:
    """Lengyel, "Computing tangent space basis vectors for an arbitrary mesh" (2001)."""
    (a, b, c), (p, q, r) = points[triangles.T].astype(float), places[triangles.T].astype(float)
    (u1, v1), (u2, v2) = (q - p).T[..., None], (r - p).T[..., None]
    sense = np.sign(u1 * v2 - u2 * v1)
    along, down = (
        _at_corners(triangles, sense * way, len(points))
        for way in ((b - a) * v2 - (c - a) * v1, (c - a) * u1 - (b - a) * u2)
    )
    any_side = unit(np.cross((0, 1, 0), normals), (1, 0, 0))
    along = unit(along - normals * (along * normals).sum(axis=1, keepdims=True), any_side)
    mirrored = (np.cross(normals, along) * down).sum(axis=1) > 0
    return np.column_stack([along, np.where(mirrored, -1, 1)])


def grid_triangles(columns: int, rows: int) -> Array:
    """Of (rows + 1) × (columns + 1) vertices in reading order, facing the reader."""
    corner = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    below = columns + 1
    return np.reshape(corner + np.array([0, below, below + 1, 0, below + 1, 1]), (-1, 3))
