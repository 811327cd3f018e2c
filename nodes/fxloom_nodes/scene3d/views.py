"""Makes the draws of one piece of an object for one camera, by binding the variables of `surface.py`.

Positions are relative to the eye. The host subtracts the eye from the object's position in 64 bits, so that
a scene far from the origin does not jitter.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from fxloom import node as fx
from fxloom.node import Draw, Expr, Value, bind, dot, interpolate, normalize, select, vector
from fxloom_nodes.scene3d.billboards import facing_variables
from fxloom_nodes.scene3d.camera_view import CameraView, Variables
from fxloom_nodes.scene3d.mapping import evaluate_on_surface
from fxloom_nodes.scene3d.pieces import SOLID_ALPHA
from fxloom_nodes.scene3d.placed_pieces import PlacedPiece
from fxloom_nodes.scene3d.sorted_copies import backs_then_fronts
from fxloom_nodes.scene3d.surface import (
    IN_VERTEX_STAGE,
    MATERIAL_NORMAL,
    MESH_NORMAL,
)
from fxloom_nodes.scene3d.transforms import clamp_world

SurfaceBlend = Literal["replace", "over"]
CulledFaces = Literal["none", "back", "front"]
_CULLED: dict[str, CulledFaces] = {"front": "back", "back": "front"}
_OUTSIDE_CLIP_SPACE = (2, 2, 2, 1)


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
