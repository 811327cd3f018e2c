"""One piece of an object as one camera sees it: its fields, with the variables of `surface.py` bound.

Positions are taken from the eye before they are projected, and the object's own is subtracted on the host in
64 bits, so that a scene far from the origin does not tremble.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from fxloom import node as fx
from fxloom.node import Draw, Expr, Value, bind, dot, interpolate, normalize, select, vector
from fxloom_nodes import surface
from fxloom_nodes.cameras import Camera
from fxloom_nodes.mapping_3d import laid
from fxloom_nodes.meshes_3d import Part
from fxloom_nodes.objects_3d import Piece
from fxloom_nodes.surface import MESH_NORMAL, POINT, TANGENT, VERTEX_COLOR, at_vertex_name
from fxloom_nodes.transforms_3d import near

Variables = Mapping[str, Value]


@dataclass(frozen=True)
class View:
    camera: Camera
    main: Camera
    """The camera that grids and levels of detail follow."""
    light: Variables
    floor: Expr | None = None
    """A plane under which nothing is drawn."""
    padded: bool = True
    """Whether the image takes in the canvas's padding."""

    @cached_property
    def matrix(self) -> Expr:
        x, y = fx.split(1 / (1 + 2 * fx.margin()) if self.padded else (1, 1))
        shrink = fx.mat4((x, 0, 0, 0), (0, y, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))
        return shrink @ self.camera.projection(self.floor)

    def sight(self, way: Expr) -> dict[str, Expr]:
        """The variables that follow from the way from the eye to a point."""
        camera, depth = self.camera, dot(way, self.camera.forward)
        return {
            "world_position": way + camera.eye,
            "view": -normalize(way) if camera.perspective else -camera.forward,
            "view_distance": fx.length(way) if camera.perspective else depth,
            "view_depth": depth,
            "way_per_depth": way / fx.maximum(depth, 1e-6) if camera.perspective else camera.forward,
        }


class Seen:
    def __init__(self, piece: Piece, view: View, scene: Variables | None = None) -> None:
        """`scene` is what the piece's colour may read of the scene."""
        self._piece, self._view, self._scene = piece, view, scene or {}
        part, transform = self._placed(), piece.transform
        self._part = part
        rest = transform.vector(part.position) + (transform.position - view.camera.eye)
        own = {
            "rest_position": transform.point(part.position),
            "local_position": part.position,
            "copy_origin": transform.point(part.origin),
            "mesh_normal": transform.normal(part.normal),
            "world_tangent": transform.tangent(part.tangent),
            "vertex_color": part.color,
            "uv": part.uv,
            "instance": part.copy,
        }
        unmoved = {**view.sight(rest), **own, "world_position": own["rest_position"]}
        twins = {at_vertex_name(name): self._at_vertex(each, unmoved) for name, each in _twinned().items()}
        self._way = rest + near(self._at_vertex(bind(piece.offset, **twins), unmoved))
        if part.spread is not None:
            spread = part.spread * transform.growth
            self._way += view.camera.right * spread.x + view.camera.up * spread.y
        self._vertex = {**view.sight(self._way), **own}

    def _placed(self) -> Part:
        part, transform, main = self._piece.part, self._piece.transform, self._view.main

        def settled(formula: Expr) -> Expr:
            placed = surface.at(formula, transform.position, viewer=transform.undone(main.eye))
            return bind(
                placed, on_mesh=False, minified=False, **({"instance": 0} if part.count is None else {})
            )

        place = settled(part.uv)
        part = part.rewritten(lambda formula: bind(settled(formula), uv=place))
        away = fx.maximum(fx.length(transform.point(part.origin) - main.eye), 1e-6)
        size = transform.growth / (2 * main.spread(away).y)
        return part.rewritten(lambda formula: bind(formula, screen_size=size))

    def _dressed(self, field: Expr, normal: Expr) -> Expr:
        """A field with the material bound, and `normal` as the one that shading uses."""
        own = self._piece.part.material
        return bind(
            bind(field, world_normal=normal),
            base_color=fx.rgba(own.color * VERTEX_COLOR, own.color.a * VERTEX_COLOR.a),
            metallic=own.metallic,
            roughness=own.roughness,
            emission=own.emission,
            material_normal=surface.from_tangent_space(own.normal, MESH_NORMAL, TANGENT),
            unlit=own.unlit,
        )

    def _at_vertex(self, field: Expr, point: Variables, normal: Expr = MESH_NORMAL) -> Expr:
        flags: Variables = {"on_mesh": False, "minified": False, "target": (1e9, 1e9)}
        return bind(self._dressed(field, normal), **point, **flags)

    @cached_property
    def _normal(self) -> Expr:
        return normalize(bind(self._piece.normal, world_normal=MESH_NORMAL))

    @cached_property
    def _pixel(self) -> dict[str, Expr]:
        way, own = interpolate(self._way), {name: interpolate(v) for name, v in self._vertex.items()}
        normal = normalize(own["mesh_normal"])
        if self._piece.sides == "both":
            # Not quite 0, or rounding would decide for a normal that lies along the surface.
            normal *= select(dot(normalize(fx.cross(fx.ddy(way), fx.ddx(way))), normal) < -0.01, -1, 1)
        twins = {
            at_vertex_name(name): self._at_vertex(each, self._vertex, self._normal)
            for name, each in _twinned().items()
        }
        return {**own, **self._view.sight(way), **twins, "mesh_normal": normal}

    def field(self, field: Expr) -> Expr:
        """A field of the surface, at each pixel."""
        piece, pixel = self._piece, dict(self._pixel)
        place, cutoff = pixel.pop("uv"), piece.cutoff if piece.mode == "cutout" else 0
        dressed = bind(self._dressed(field, self._normal), minified=True, cutoff=cutoff)
        return bind(laid(bind(dressed, **pixel), place), **self._scene)

    def draw(
        self,
        color: Expr,
        keep: Value = True,
        blend: Literal["replace", "over"] = "replace",
        cull: Literal["none", "back", "front"] | None = None,
    ) -> Draw:
        """`color` and `keep` are fields of the surface. Unless it is blended, its cut-out is added."""
        piece, part, view = self._piece, self._part, self._view
        if piece.mode != "opaque" and blend == "replace":
            keep = (piece.alpha >= piece.cutoff) & keep
        vertex, count = view.matrix @ vector(self._way, 1), part.count
        if count is None and not any(fx.depends_on(part.shown, name) for name in part.mesh.attributes):
            count = select(part.shown, 1, 0)
        else:
            vertex = select(part.shown, vertex, (2, 2, 2, 1))
        return Draw(
            bind(self.field(color), **view.light),
            mesh=part.mesh,
            vertex=bind(vertex, **view.light),
            count=1 if count is None else count,
            keep=bind(self.field(fx.lift(keep)), **view.light),
            blend=blend,
            depth="write" if blend == "replace" else "test",
            cull=cull or ("back" if piece.sides == "front" else "none"),
        )


def _twinned() -> dict[str, Expr]:
    return {**POINT, "uv": fx.uv(), "instance": fx.instance()}
