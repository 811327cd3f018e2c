"""The 3D mesh type: a list of parts, each with triangles, expressions for its vertices, and a material.

The triangles are built once with NumPy. Anything that can change during play, such as a size, a pose or each
copy's position, is an expression of their attributes, which the vertex stage computes.
"""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fxloom.node import Expr, Mesh, bind, convert, depends_on, floor, lift, rgba, variable, vector
from fxloom_nodes.scene3d.mesh_arrays import Array, read_only, smooth_normals, tangents_of
from fxloom_nodes.scene3d.surface_steps import Steps
from fxloom_nodes.scene3d.transforms import Transform, xor

AlphaMode = Literal["opaque", "cutout", "blend"]

VIEWER = variable("viewer", "vec3")
"""The main camera's position, in the object's local space."""
SCREEN_SIZE = variable("screen_size", "float")
"""The size on screen of one metre at this copy's origin, in canvas heights, for the main camera."""
FOR_BOUNDS = variable("for_bounds", "bool", False)
"""Whether only a bounding box is wanted. `unposed_position` may then be any linear map with the same box."""
SLOT = floor(variable("slot", "float") + 0.5)
"""Which of the copies in one instance a vertex belongs to."""


@dataclass(frozen=True)
class Material:
    """A surface's material, as a model file describes it. Its fields are read at the mesh's uv."""

    name: str = ""
    color: Expr = rgba(0.6)
    metallic: Expr = lift(0)
    roughness: Expr = lift(0.6)
    emission: Expr = rgba(0)
    normal: Expr = vector(0, 0, 1)
    """The normal in tangent space, from −1 to 1, with y towards the top of the picture."""
    mode: AlphaMode = "opaque"
    cutoff: float = 0.5
    two_sided: bool = False
    unlit: bool = False
    occlusion: Expr = lift(1)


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
    """About half the diagonal of one copy's bounding box."""
    shown: Expr = lift(True)
    discrete: frozenset[str] = frozenset()
    """The attributes that cannot be blended between vertices, such as joints and their weights."""
    count: Expr | None = None
    """The instance count, if the part is instanced. `instance()` in its expressions is then the draw's."""
    copies_per_instance: Expr = lift(1)
    """How many values of the attribute `slot` are in use."""
    copy: Expr = convert(0, "int")
    origin: Expr = vector(0, 0, 0)
    """`copy` is the index of the copy that a vertex belongs to, and `origin` is that copy's position."""
    spread: Expr | None = None
    """A vertex's offset along each camera's right and up axes, so that billboards face every camera."""
    mirrored: Expr = lift(False)
    mirrored_by_pose: Expr = lift(False)
    """`mirrored` and `mirrored_by_pose` each reverse the triangles' winding."""
    unposed_position: Expr | None = None
    """A model's `position` without its pose. The host can compute this, while only the GPU knows the pose."""
    varyings: Mapping[str, Expr] = field(default_factory=dict, compare=False)
    """More variables for the object's fields. Each is computed at the vertices, and interpolated."""
    steps: Steps | None = field(default=None, compare=False)
    """The steps to a vertex's neighbours, if they cannot be derived from the mesh's triangles."""

    def transformed(self, transform: Transform) -> "Part":
        return replace(
            self,
            position=transform.point(self.position),
            unposed_position=None
            if self.unposed_position is None
            else transform.point(self.unposed_position),
            normal=transform.normal(self.normal),
            tangent=transform.tangent(self.tangent),
            origin=transform.point(self.origin),
            radius=self.radius * transform.max_scale,
            spread=None if self.spread is None else self.spread * transform.max_scale,
            mirrored=xor(self.mirrored, transform.mirrors),
        )

    def rewritten(self, change: Callable[[Expr], Expr]) -> "Part":
        """Return the part with `change` applied to each expression of the vertex stage."""
        names = ("position", "normal", "tangent", "uv", "color", "radius", "shown", "copy", "origin")
        expressions = {
            name: getattr(self, name) for name in (*names, "mirrored", "spread", "unposed_position")
        }
        changed: dict[str, Any] = {
            name: change(each) for name, each in expressions.items() if each is not None
        }
        return replace(self, **changed, varyings={name: change(each) for name, each in self.varyings.items()})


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
    """Build a part from arrays. Missing normals and tangents are computed, and `color` is linear RGBA."""
    faces, points = np.asarray(triangles).reshape(-1, 3), np.asarray(position, np.float32)
    normals = smooth_normals(faces, points) if normal is None else np.broadcast_to(normal, points.shape)
    uvs = read_only(np.zeros((len(points), 2), np.float32)) if texcoord is None else np.asarray(texcoord)
    tangents = tangents_of(faces, points, normals, uvs) if tangent is None else tangent
    mesh = Mesh(faces, position=points, normal=normals, texcoord=uvs, tangent=tangents, **others)
    radius = float(np.linalg.norm(np.ptp(points, axis=0))) / 2 if len(points) else 0
    return Part(mesh, color=vertex_colors(mesh), radius=lift(radius))


def at_mean_vertex(formula: Expr, mesh: Mesh, keeping: Container[str] = ("slot",)) -> Expr:
    """Bind the attributes that a formula reads to their means over the mesh, except those in `keeping`."""
    means = {
        name: vector(*rows.mean(axis=0).tolist()) if len(rows) else vector(*[0] * rows.shape[1])
        for name, rows in mesh.attributes.items()
        if name not in keeping and depends_on(formula, name)
    }
    return bind(formula, **means)


def vertex_colors(mesh: Mesh) -> Expr:
    """Return the vertex colour, or white. An alpha of 1 at every vertex is a constant, so nothing blends."""
    if "color" not in mesh.attributes:
        return rgba(1)
    painted = convert(variable("color", "vec4"), "color")
    return rgba(painted.rgb) if (mesh.attributes["color"][:, 3] == 1).all() else painted


def filter_vertices(kept: Array, triangles: Array, attributes: Mapping[str, Array]) -> Mesh:
    """Return a mesh of the vertices that are `kept`. A triangle must keep all of its vertices or none."""
    if kept.all():
        return Mesh(triangles, **attributes)
    renumbered = (np.cumsum(kept, dtype=np.uint32) - 1)[triangles[kept[triangles[:, 0]]]]
    return Mesh(read_only(renumbered), **{name: read_only(rows[kept]) for name, rows in attributes.items()})
