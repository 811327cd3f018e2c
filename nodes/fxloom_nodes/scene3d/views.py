"""Makes the draws of one piece of an object for one camera, by binding the variables of `surface.py`.

Positions are relative to the eye. The host subtracts the eye from the object's position in 64 bits, so that
a scene far from the origin does not jitter.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from fxloom import node as fx
from fxloom.node import Draw, Expr, Mesh, Value, bind, dot, interpolate, normalize, select, vector
from fxloom_nodes.common.axes import UNIT_AXES, Axes
from fxloom_nodes.scene3d import surface
from fxloom_nodes.scene3d.billboards import billboard_axes, facing_variables
from fxloom_nodes.scene3d.cameras import Camera
from fxloom_nodes.scene3d.displacement import Bending, bending_at_vertices
from fxloom_nodes.scene3d.mapping import evaluate_on_surface
from fxloom_nodes.scene3d.meshes import Part
from fxloom_nodes.scene3d.pieces import SOLID_ALPHA, ObjectPiece
from fxloom_nodes.scene3d.sorted_copies import backs_then_fronts, sorted_copies
from fxloom_nodes.scene3d.surface import (
    IN_VERTEX_STAGE,
    MATERIAL_NORMAL,
    MESH_NORMAL,
    NORMAL,
    POINT,
    TANGENT,
    VERTEX_COLOR,
    at_vertex_name,
)
from fxloom_nodes.scene3d.transforms import clamp_world, xor

Variables = Mapping[str, Value]
SurfaceBlend = Literal["replace", "over"]
CulledFaces = Literal["none", "back", "front"]
_CULLED: dict[str, CulledFaces] = {"front": "back", "back": "front"}
_OUTSIDE_CLIP_SPACE = (2, 2, 2, 1)
_MESH_NORMALS = {
    "world_normal": MESH_NORMAL,
    at_vertex_name("world_normal"): surface.given(at_vertex_name("mesh_normal"), "vec3"),
}
"""In an object's `normal` input, the normal so far is the mesh's."""


@dataclass(frozen=True)
class CameraView:
    camera: Camera
    light: Variables
    floor: Expr | None = None
    """A clipping plane. Nothing under it is drawn."""
    padded: bool = True
    """Whether the image includes the canvas's padding."""
    is_shadow_map: bool = False
    """If so, fields see the main camera, so that a shadow has the shape of its caster."""

    @cached_property
    def matrix(self) -> Expr:
        x, y = fx.split(1 / (1 + 2 * fx.margin()) if self.padded else (1, 1))
        shrink = fx.mat4((x, 0, 0, 0), (0, y, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))
        return shrink @ self.camera.projection(self.floor)

    @property
    def perspective(self) -> Expr:
        return fx.lift(self.camera.perspective)

    @property
    def pixel_height(self) -> Expr:
        """In metres, one metre from a perspective camera. A shadow map must not widen what is thin."""
        return (
            fx.lift(1e-6) if self.is_shadow_map else 2 * self.camera.half_height / (fx.canvas().y * fx.zoom())
        )

    def camera_variables(self) -> dict[str, Expr]:
        camera = self.camera
        return {
            "camera_position": camera.eye,
            "camera_right": camera.right,
            "camera_up": camera.up,
            "camera_forward": camera.forward,
            "camera_near": camera.near,
            "camera_far_plane": camera.far,
            "camera_half_size": camera.half_extent(1),
            "camera_perspective": self.perspective,
        }

    def facing(self, main: Camera) -> tuple[Expr, Axes, Expr]:
        """Return the eye that billboards face, their axes, and whether they are seen in perspective."""
        return self.camera.eye, self._screen_axes(main, fx.lift(self.floor is not None)), self.perspective

    def _screen_axes(self, main: Camera, is_mirror: Expr) -> Axes:
        # A level mirror's camera is upside down, and billboards must stay upright.
        upright = select(is_mirror & (dot(self.camera.up, main.up) < 0), -1, 1)
        return Axes(self.camera.right * upright, self.camera.up * upright, -self.camera.forward)

    def project(self, from_eye: Expr) -> Expr:
        """Return a point in clip space, given its position relative to the eye."""
        return self.matrix @ vector(from_eye, 1)

    def view_variables(self, from_eye: Expr) -> dict[str, Expr]:
        """Return the view-dependent variables of a point, given its position relative to the eye."""
        camera, depth = self.camera, dot(from_eye, self.camera.forward)
        return {
            "world_position": from_eye + camera.eye,
            "view": -normalize(from_eye) if camera.perspective else -camera.forward,
            "view_distance": fx.length(from_eye) if camera.perspective else depth,
            "view_depth": depth,
            "way_per_depth": from_eye / fx.maximum(depth, 1e-6) if camera.perspective else camera.forward,
        }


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


def _snapped(vertex: Expr) -> Expr:
    """Move a vertex in clip space to the nearest sixteenth of a pixel.

    Every rasteriser rounds vertices, to 4 bits below the pixel or more. Rounding to 4 first makes them all
    cover the same pixels, which shows in a picture that is mostly edges, such as one of grass.
    """
    steps = 8 * (1 + 2 * fx.margin()) / fx.texel()
    on_grid = fx.floor(vertex.xy / fx.maximum(vertex.w, 1e-6) * steps + 0.5) / steps * vertex.w
    return vector(select(vertex.w > 1e-6, on_grid, vertex.xy), vertex.zw)


class PieceInView:
    def __init__(self, placed: PlacedPiece, view: CameraView, scene: Variables | None = None) -> None:
        """`scene` has the images and values that the piece's pixels may read, such as the shadow map."""
        self._placed, self._view, self._scene = placed, view, scene or {}
        piece, own = placed.piece, placed.point
        eye, screen, perspective = view.facing(placed.main)
        watching = replace(view, camera=placed.main) if view.is_shadow_map else view
        self._variables = {
            **view.light,
            **watching.camera_variables(),
            **facing_variables(eye, screen, perspective, view.pixel_height),
            **placed.object,
            "sort_direction": (placed.main if view.floor is None else view.camera).forward,
        }
        rest = placed.from_origin + (piece.transform.position - view.camera.eye)
        unmoved = {
            **view.view_variables(rest),
            **self._from_main(rest),
            **own,
            "world_position": own["rest_position"],
        }
        self.offset = clamp_world(placed.at_vertex(piece.offset, unmoved, MESH_NORMAL))
        self._from_eye = rest + self.offset
        self._mesh = placed.part.mesh
        if piece.normal is MATERIAL_NORMAL:
            self._mesh, bending = placed.bending(self.offset)
            if bending:
                normal, tangent = bending.apply(own["mesh_normal"], own["world_tangent"])
                own = {**own, "mesh_normal": normal, "world_tangent": tangent}
        if placed.part.spread is not None:
            spread = placed.part.spread * piece.transform.max_scale
            self._from_eye += screen.x * spread.x + screen.y * spread.y
        if placed.doubles_faces:
            self._mesh = backs_then_fronts(self._mesh)
        self._vertex = {**view.view_variables(self._from_eye), **self._from_main(self._from_eye), **own}

        from_eye, pixel = (
            interpolate(self._from_eye),
            {name: interpolate(value) for name, value in own.items()},
        )
        normal = normalize(pixel["mesh_normal"])
        # Not quite 0, or rounding would decide for a normal that lies along the surface.
        is_back = dot(normalize(fx.cross(fx.ddy(from_eye), fx.ddx(from_eye))), normal) < -0.01
        is_back = fx.lift(piece.sides == "back") if piece.sides in _CULLED else is_back
        if piece.sides not in ("front", "foliage"):
            normal *= select(is_back, -1, 1)
        self._uv = pixel.pop("uv")
        self._pixel = {
            **pixel,
            **view.view_variables(from_eye),
            **self._from_main(from_eye),
            "mesh_normal": normal,
            "front_face": ~is_back,
        }

    def bound(self, field: Expr) -> Expr:
        """Bind what is the same all over the piece: the light, the camera and the object's transform."""
        return bind(field, **self._variables)

    def _from_main(self, from_eye: Expr) -> Variables:
        """In a shadow map, measure distance from the main camera, so a shadow fades with its caster."""
        view, main = self._view, self._placed.main
        if view.camera is main or view.floor is not None:
            return {}
        return {
            "view_distance": replace(view, camera=main).view_variables(
                from_eye + (view.camera.eye - main.eye)
            )["view_distance"]
        }

    def _at_pixel(self, field: Expr) -> Expr:
        placed, piece = self._placed, self._placed.piece
        with_material = placed.with_material(field, placed.normal)
        filtered = bind(
            with_material, mipmap_pictures=True, mipmap_cutoff=piece.cutoff if piece.mode == "cutout" else 0
        )
        located = evaluate_on_surface(bind(filtered, **self._pixel), self._uv)
        whole = bind(located, **placed.vertex_variables(with_material, self._vertex, placed.normal))
        return self.bound(bind(whole, **self._scene))

    def draw(
        self,
        color: Expr,
        keep: Value = True,
        blend: SurfaceBlend = "replace",
        cull: CulledFaces | None = None,
    ) -> Draw:
        """`color` and `keep` are fields of the surface. `blend` picks its solid or its blended pixels."""
        piece, part, view = self._placed.piece, self._placed.part, self._view
        vertex, count = view.project(self._from_eye), part.count
        vertex = _snapped(vertex) if self._placed.snaps else vertex
        if count is None and not any(fx.depends_on(part.shown, name) for name in part.mesh.attributes):
            count = select(part.shown, 1, 0)
        else:
            vertex = select(part.shown, vertex, _OUTSIDE_CLIP_SPACE)
        draw = Draw(
            self._at_pixel(color),
            mesh=self._mesh,
            vertex=self.bound(vertex),
            count=1 if count is None else count,
            blend=piece.blending if blend == "over" and piece.blending in ("add", "multiply") else blend,
            depth="write" if blend == "replace" else piece.depth,
            cull=cull or ("back" if self._placed.doubles_faces else _CULLED.get(piece.sides, "none")),
        )
        belongs = self._belongs_in_draw(blend)
        if piece.mode == "mixed" and fx.is_uniform(belongs):
            draw, belongs = _only_while(draw, belongs), fx.lift(True)
        return replace(draw, keep=self._at_pixel(belongs & keep))

    def draws(
        self,
        color: Expr,
        keep: Value = True,
        blend: SurfaceBlend = "replace",
        cull: CulledFaces | None = None,
        extra_colors: Sequence[Expr] = (),
    ) -> list[Draw]:
        """As `draw`, with the opposite faces culled wherever the mesh is mirrored."""
        draw, mirrored = self.draw(color, keep, blend, cull), self._placed.mirrored
        draw = replace(draw, extra_colors=[self._at_pixel(each) for each in extra_colors])
        if draw.cull == "none" or mirrored is fx.lift(False):
            return [draw]
        opposite = replace(draw, cull="front" if draw.cull == "back" else "back")
        if mirrored is fx.lift(True):
            return [opposite]
        return [self._only_where(draw, ~mirrored), self._only_where(opposite, mirrored)]

    def blended_draws(self, color: Expr) -> list[Draw]:
        """Return the draws of the blended pixels: the back faces and then the front, if their order shows."""
        piece = self._placed.piece
        order_shows = piece.blending in ("over", "premultiplied") or piece.depth == "write"
        if piece.sides in ("both", "foliage") and order_shows and not self._placed.doubles_faces:
            return [draw for cull in ("front", "back") for draw in self.draws(color, blend="over", cull=cull)]
        return self.draws(color, blend="over")

    def _belongs_in_draw(self, blend: SurfaceBlend) -> Expr:
        """Return where the surface belongs in a draw with this blend mode."""
        piece = self._placed.piece
        if blend == "over" and piece.depth == "write":
            return piece.alpha > 0
        if blend == "over":
            return piece.alpha < SOLID_ALPHA if piece.mode == "mixed" else fx.lift(True)
        if piece.mode == "opaque":
            return fx.lift(True)
        if not self._scene:
            return piece.unshaded_alpha >= piece.cutoff
        return piece.alpha >= (SOLID_ALPHA if piece.mode == "mixed" else piece.cutoff)

    def _only_where(self, draw: Draw, condition: Expr) -> Draw:
        """Limit a draw by a condition of the vertex stage, which is tested as early as it can be."""
        if fx.is_uniform(condition):
            return _only_while(draw, condition)
        condition = self.bound(condition)
        if any(fx.depends_on(condition, name) for name in self._mesh.attributes if name != "slot"):
            return replace(draw, keep=(interpolate(select(condition, 1.0, 0.0)) > 0.5) & draw.keep)
        return replace(draw, vertex=select(condition, draw.vertex, _OUTSIDE_CLIP_SPACE))


def _only_while(draw: Draw, condition: Expr) -> Draw:
    return replace(draw, count=select(bind(condition, **IN_VERTEX_STAGE), draw.count, 0))
