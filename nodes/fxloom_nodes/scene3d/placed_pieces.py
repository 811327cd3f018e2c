"""Puts a piece of an object in the world, before any camera sees it."""

from dataclasses import replace
from functools import cached_property

from fxloom import node as fx
from fxloom.node import Expr, Mesh, Value, bind, normalize, vector
from fxloom_nodes.common.axes import UNIT_AXES
from fxloom_nodes.scene3d import surface
from fxloom_nodes.scene3d.billboards import billboard_axes
from fxloom_nodes.scene3d.camera_view import Variables
from fxloom_nodes.scene3d.cameras import Camera
from fxloom_nodes.scene3d.displacement import Bending, bending_at_vertices
from fxloom_nodes.scene3d.meshes import Part
from fxloom_nodes.scene3d.pieces import ObjectPiece
from fxloom_nodes.scene3d.sorted_copies import sorted_copies
from fxloom_nodes.scene3d.surface import (
    IN_VERTEX_STAGE,
    MESH_NORMAL,
    NORMAL,
    POINT,
    TANGENT,
    VERTEX_COLOR,
    at_vertex_name,
)
from fxloom_nodes.scene3d.transforms import xor

_MESH_NORMALS = {
    "world_normal": MESH_NORMAL,
    at_vertex_name("world_normal"): surface.given(at_vertex_name("mesh_normal"), "vec3"),
}
"""In an object's `normal` input, the normal so far is the mesh's."""


class PlacedPiece:
    """A piece's vertices in the world, which are the same in every view."""

    def __init__(self, piece: ObjectPiece, main: Camera, sorts: bool = False) -> None:
        """`main` is the camera that grids and levels of detail follow. `sorts` puts the copies in order."""
        self.piece, transform, own = piece, piece.transform, piece.part.material
        self.main = main
        part = _with_object_bound(piece, main)
        self.part = part = sorted_copies(part, transform) if sorts else part
        self.doubles_faces = sorts and piece.sides in ("both", "foliage")
        """Whether its mesh is drawn with each triangle once for each side."""
        self.snaps = main.perspective
        """Whether vertices are snapped. An orthographic picture is often a map, which that would distort."""
        self.from_origin = transform.vector(part.position)
        normal, tangent = transform.normal(part.normal), transform.tangent(part.tangent)
        if piece.billboard != "off":
            axes, pivot = billboard_axes(piece.billboard), transform.vector(self._pivot())
            self.from_origin = pivot + axes.vector(self.from_origin - pivot)
            normal, tangent = axes.vector(normal), vector(axes.vector(tangent.xyz), tangent.w)
        self.point = {
            **part.varyings,
            "rest_position": self.from_origin + transform.position,
            "local_position": part.position,
            "copy_origin": transform.point(part.origin),
            "mesh_normal": normal,
            "world_tangent": tangent,
            "vertex_color": part.color,
            "uv": part.uv,
            "instance": part.copy,
        }
        self.normal = normalize(bind(piece.normal, **_MESH_NORMALS))
        self.object: dict[str, Expr] = {
            "object_position": transform.position,
            "object_rotation": transform.rotation,
            "object_scale": transform.scale,
            **{f"object_{name}": transform.vector(axis) for name, axis in zip("xyz", UNIT_AXES, strict=True)},
        }
        self._material: Variables = {
            "base_color": fx.rgba(own.color * VERTEX_COLOR, own.color.a * VERTEX_COLOR.a),
            "metallic": own.metallic,
            "roughness": own.roughness,
            "emission": own.emission,
            "material_occlusion": own.occlusion,
            "material_normal": surface.from_tangent_space(own.normal, MESH_NORMAL, TANGENT),
            "unlit": own.unlit,
        }

    def _pivot(self) -> Expr:
        """Return the point in the object's space about which a billboard turns."""
        return vector(0, 0, 0) if self.part.count is None else self.part.origin

    @cached_property
    def in_blend_order(self) -> "PlacedPiece":
        """The same piece for its blended pixels: with its copies sorted, if their order shows."""
        if self.part.count is None or self.piece.blending in ("add", "multiply"):
            return self
        return type(self)(self.piece, self.main, sorts=True)

    @cached_property
    def mirrored(self) -> Expr:
        """Whether the winding order is reversed. It is a constant if that can be proved."""
        if self.part.spread is not None:  # Cards are laid out as the camera sees them.
            return fx.lift(False)
        by_mesh = xor(self.part.mirrored, self.part.mirrored_by_pose)
        mirrored = xor(by_mesh, self.piece.transform.mirrors)
        return fx.lift(False) if fx.always(~mirrored) else fx.lift(True) if fx.always(mirrored) else mirrored

    def bending(self, offset: Expr) -> tuple[Mesh, Bending | None]:
        return bending_at_vertices(self.part, self.from_origin, offset)

    def with_material(self, field: Expr, normal: Expr) -> Expr:
        """Bind the material in a field, and make `normal` its shading normal."""
        return bind(bind(field, world_normal=normal), **self._material)

    def at_vertex(self, field: Expr, point: Variables, normal: Expr) -> Expr:
        with_material = self.with_material(field, normal)
        return bind(
            bind(with_material, **self.vertex_variables(with_material, point, normal)),
            **point,
            **IN_VERTEX_STAGE,
            front_face=True,
        )

    def vertex_variables(self, field: Expr, point: Variables, normal: Expr) -> Variables:
        """Return the variables that the `per_vertex` parts of a field read."""
        return {
            vertex_name: self.at_vertex(each, point, normal if each is NORMAL else MESH_NORMAL)
            for name, each in POINT.items()
            if fx.depends_on(field, vertex_name := at_vertex_name(name))
        }


def _with_object_bound(piece: ObjectPiece, main: Camera) -> Part:
    """Return the part with the object's variables bound, so that it needs only those of its draw."""
    part, transform = piece.part, piece.transform
    given: dict[str, Value] = {
        "viewer": transform.inverse_point(main.eye if main.perspective else main.target)
    }
    if part.count is None:
        given["instance"] = 0

    def bound(formula: Expr) -> Expr:
        return bind(surface.at(formula, transform.position), **given, **IN_VERTEX_STAGE)

    place = bound(part.uv)
    part = part.rewritten(lambda formula: bind(bound(formula), uv=place))
    away = fx.maximum(fx.length(transform.point(part.origin) - main.eye), 1e-6)
    return replace(
        part, shown=bind(part.shown, screen_size=transform.max_scale / (2 * main.half_extent(away).y))
    )
