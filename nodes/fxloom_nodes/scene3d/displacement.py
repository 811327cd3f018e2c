"""Turning a mesh's normals and tangents with the surface that an offset bends.

Two directions along the surface are compared before and after the offset. They give a linear map, which
takes the tangent along, and the normal by its inverse transpose. The normal is not rebuilt from the surface,
so one that was painted or taken from a hull keeps its lean.
"""

from dataclasses import dataclass

from fxloom import node as fx
from fxloom.node import Expr, Mesh, cross, dot, normalize, select, vector
from fxloom_nodes.scene3d.meshes import Part
from fxloom_nodes.scene3d.surface_steps import Steps, with_steps

_SMOOTH_ATTRIBUTES = ("position", "texcoord", "normal", "color")


@dataclass(frozen=True)
class Bending:
    """Two directions along the surface, and what the offset adds to each."""

    directions: tuple[Expr, Expr]
    changes: tuple[Expr, Expr]

    def turned(self, normal: Expr, tangent: Expr) -> tuple[Expr, Expr]:
        scales = [1 / fx.maximum(fx.length(direction), 1e-15) for direction in self.directions]
        a, b = (direction * scale for direction, scale in zip(self.directions, scales, strict=True))
        new_a, new_b = a + self.changes[0] * scales[0], b + self.changes[1] * scales[1]
        face, new_face = cross(a, b), cross(new_a, new_b)
        up, new_up = normalize(face), normalize(new_face)
        new_normal = (
            cross(new_b, new_up) * dot(normal, a)
            + cross(new_up, new_a) * dot(normal, b)
            + new_face * dot(normal, up)
        )
        way = tangent.xyz
        new_way = new_a * dot(cross(way, b), up) + new_b * dot(cross(a, way), up) + new_up * dot(way, face)
        has_area = fx.minimum(dot(face, face), dot(new_face, new_face)) > 1e-10
        return (
            select(has_area, normalize(new_normal), normal),
            vector(select(has_area, normalize(new_way), way), tangent.w),
        )


def _attributes_read(offset: Expr, mesh: Mesh) -> tuple[str, ...]:
    return tuple(
        name for name in _SMOOTH_ATTRIBUTES if name in mesh.attributes and fx.depends_on(offset, name)
    )


def bending_at_vertices(part: Part, rest: Expr, offset: Expr) -> tuple[Mesh, Bending | None]:
    """The mesh to draw and its bending. `rest` and `offset` are formulas of the mesh's attributes."""
    if not (names := _attributes_read(offset, part.mesh)):
        return part.mesh, None
    if part.steps is not None:
        return part.mesh, _by_central_differences(part.steps, rest, offset)
    if (stepped := with_steps(part.mesh, names)) is None:
        return part.mesh, None
    return stepped.mesh, _by_central_differences(stepped.steps, rest, offset)


def bending_at_pixels(part: Part, rest: Expr, offset: Expr) -> tuple[Mesh, Bending | None]:
    """The same for a mesh that a game engine supplies, of whose triangles nothing is known."""
    if not any(fx.depends_on(offset, name) for name in part.mesh.attributes if name != "origin"):
        return part.mesh, None
    return part.mesh, Bending((fx.ddx(rest), fx.ddy(rest)), (fx.ddx(offset), fx.ddy(offset)))


def _by_central_differences(steps: Steps, rest: Expr, offset: Expr) -> Bending:
    def across(formula: Expr, direction: int) -> Expr:
        ahead, behind = (
            {name: fx.variable(name, step.type) + step * sign for name, step in steps[direction].items()}
            for sign in (1, -1)
        )
        return fx.bind(formula, **ahead) - fx.bind(formula, **behind)

    return Bending((across(rest, 0), across(rest, 1)), (across(offset, 0), across(offset, 1)))
