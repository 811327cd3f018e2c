"""A 3D mesh as it travels on a wire: parts, each of them triangles, formulas for their vertices, a material.

The triangles are built once with NumPy. Whatever may change while playing (a size, a pose, the place of each
copy) is a formula of their attributes, which the vertex stage works out.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fxloom.node import Expr, Mesh, convert, lift, rgba, variable, vector
from fxloom_nodes.scene3d.mesh_arrays import Array, frozen, smooth_normals, tangents_of
from fxloom_nodes.scene3d.surface_steps import Steps
from fxloom_nodes.scene3d.transforms import Transform, exactly_one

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
    copies_per_instance: Expr = lift(1)
    """How many values of the attribute `slot` are in use."""
    copy: Expr = convert(0, "int")
    origin: Expr = vector(0, 0, 0)
    """Which copy a vertex belongs to, and where that stands."""
    spread: Expr | None = None
    """How far a vertex is moved to the right and up as each camera sees it, so that cards face them all."""
    mirrored: Expr = lift(False)
    mirrored_by_pose: Expr = lift(False)
    """Each of these two reverses the order of a triangle's corners."""
    unposed_position: Expr | None = None
    """A model's `position` without its pose. The host can compute this, while only the GPU knows the pose."""
    steps: Steps | None = field(default=None, compare=False)
    """How to reach a vertex's neighbours, if the mesh's own triangles would not tell."""

    def moved(self, transform: Transform) -> "Part":
        return replace(
            self,
            position=transform.point(self.position),
            unposed_position=None
            if self.unposed_position is None
            else transform.point(self.unposed_position),
            normal=transform.normal(self.normal),
            tangent=transform.tangent(self.tangent),
            origin=transform.point(self.origin),
            radius=self.radius * transform.growth,
            spread=None if self.spread is None else self.spread * transform.growth,
            mirrored=exactly_one(self.mirrored, transform.mirrors),
        )

    def rewritten(self, change: Callable[[Expr], Expr]) -> "Part":
        """With a change made to each formula of the vertex stage."""
        names = ("position", "normal", "tangent", "uv", "color", "radius", "shown", "copy", "origin")
        formulas = {name: getattr(self, name) for name in (*names, "mirrored", "spread", "unposed_position")}
        changed: dict[str, Any] = {name: change(each) for name, each in formulas.items() if each is not None}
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
    places = frozen(np.zeros((len(points), 2), np.float32)) if texcoord is None else np.asarray(texcoord)
    tangents = tangents_of(faces, points, normals, places) if tangent is None else tangent
    mesh = Mesh(faces, position=points, normal=normals, texcoord=places, tangent=tangents, **others)
    radius = float(np.linalg.norm(np.ptp(points, axis=0))) / 2 if len(points) else 0
    return Part(mesh, color=vertex_colors(mesh), radius=lift(radius))


def vertex_colors(mesh: Mesh) -> Expr:
    """White if the mesh has none. An alpha that is 1 at every vertex is a constant, so nothing is blended."""
    if "color" not in mesh.attributes:
        return rgba(1)
    painted = convert(variable("color", "vec4"), "color")
    return rgba(painted.rgb) if (mesh.attributes["color"][:, 3] == 1).all() else painted


def with_only(kept: Array, triangles: Array, attributes: Mapping[str, Array]) -> Mesh:
    """A mesh of the vertices that are kept. A triangle keeps all of its corners, or none."""
    if kept.all():
        return Mesh(triangles, **attributes)
    renumbered = (np.cumsum(kept, dtype=np.uint32) - 1)[triangles[kept[triangles[:, 0]]]]
    return Mesh(frozen(renumbered), **{name: frozen(rows[kept]) for name, rows in attributes.items()})
