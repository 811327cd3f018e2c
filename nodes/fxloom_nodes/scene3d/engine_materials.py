"""An object under a game engine's camera and light: on the engine's mesh as a material, or on its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from fxloom import node as fx
from fxloom.node import Expr, FxloomError, Mesh, convert, hints, select, variable, vector
from fxloom_nodes.common.axes import Axes
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.scene3d import surface
from fxloom_nodes.scene3d.blending import blended_color
from fxloom_nodes.scene3d.camera_view import CameraView
from fxloom_nodes.scene3d.cameras import DEFAULT_CAMERA, Camera
from fxloom_nodes.scene3d.displacement import Bending, bending_at_pixels
from fxloom_nodes.scene3d.draw_order import sort_center
from fxloom_nodes.scene3d.engine_skies import viewer_camera
from fxloom_nodes.scene3d.light_list import takes_lights
from fxloom_nodes.scene3d.lights import Fog
from fxloom_nodes.scene3d.meshes import Material, Part
from fxloom_nodes.scene3d.pieces import Light, ObjectPiece
from fxloom_nodes.scene3d.placed_pieces import PlacedPiece
from fxloom_nodes.scene3d.scene_reads import MIRROR, OPAQUE, soft_fade
from fxloom_nodes.scene3d.transforms import UP, Transform, rotation_of
from fxloom_nodes.scene3d.views import PieceInView

_ATTRIBUTES = {"position": 3, "normal": 3, "tangent": 4, "texcoord": 2, "color": 4, "local": 3, "origin": 3}
"""What the engine says of a vertex. All but `local` are in the world."""
_ANY_MESH = Mesh([0, 1, 2], **{name: np.zeros((3, width)) for name, width in _ATTRIBUTES.items()})
_LIGHT = ("sun_direction", "sun_color", "sky_color", "ground_color")
_POSE = ("eye", "right", "up", "forward")


@dataclass(frozen=True)
class _EngineView(CameraView):
    engine: Mapping[str, Expr] = field(default_factory=dict)

    @property
    def perspective(self) -> Expr:
        return self.engine["perspective"]

    @property
    def pixel_height(self) -> Expr:
        return self.engine["pixel_height"]

    def camera_variables(self) -> dict[str, Expr]:
        eye, right, up, forward = (self.engine[f"main_{name}"] for name in _POSE)
        main = replace(self, camera=replace(self.camera, eye=eye, right=right, up=up, forward=forward))
        return CameraView.camera_variables(main) | {"camera_half_size": self.engine["half_size"]}

    def facing(self, main: Camera) -> tuple[Expr, Axes, Expr]:
        """An engine does not say which camera is a mirror's, so any that is upside down counts as one."""
        # A material knows no main camera but the one that draws it.
        axes = self._screen_axes(replace(main, up=UP) if main is self.camera else main, self.camera.up.y < 0)
        return self.engine["facing_eye"], axes, self.engine["facing_perspective"]

    def project(self, from_eye: Expr) -> Expr:
        """The engine projects, so this is the point in the world."""
        return vector(from_eye + self.camera.eye, 1)

    def view_variables(self, way: Expr) -> dict[str, Expr]:
        deep, flat = (
            CameraView(replace(self.camera, perspective=each), {}).view_variables(way)
            for each in (True, False)
        )
        return {name: select(self.perspective, deep[name], flat[name]) for name in deep}


class _EnginePlaced(PlacedPiece):
    mirrored = fx.lift(False)
    """The engine culls the right faces of its own mesh."""

    def _pivot(self) -> Expr:
        return self.part.origin

    def bending(self, offset: Expr) -> tuple[Mesh, Bending | None]:
        return bending_at_pixels(self.part, self.from_origin, offset)


def game_material(piece: ObjectPiece, engine: Mapping[str, Expr]) -> hints.GamePiece:
    """One draw on the engine's mesh."""
    part = Part(
        _ANY_MESH,
        material=Material(
            "", engine["base_color"], engine["metallic"], engine["roughness"], engine["emission"]
        ),
        color=convert(variable("color", "vec4"), "color"),
        origin=variable("origin", "vec3"),
    )
    camera = _drawing_camera(engine)

    def drawn(piece: ObjectPiece) -> hints.GameSurface:
        placed = _EnginePlaced(replace(piece, part=part, transform=Transform.of(0, 0, 1)), camera)
        placed.point["local_position"] = variable("local", "vec3")
        placed.object = _mesh_transform(engine)
        seen, blends = _seen(placed, camera, engine), piece.mode == "blend"
        draw = seen.draw(_color(piece, engine, blends), blend="over" if blends else "replace")
        vertex = seen.bound(vector(placed.from_origin + seen.offset, 1))
        return _surface(placed, seen, [replace(draw, vertex=vertex)])

    if piece.mode != "mixed":
        return hints.GamePiece((drawn(piece),))
    blended = drawn(replace(piece, mode="blend"))._replace(partly_solid=True)
    return hints.GamePiece((blended,), (drawn(replace(piece, mode="opaque")),))


def _mesh_transform(engine: Mapping[str, Expr]) -> dict[str, Expr]:
    """Return the object's variables, from the engine's model matrix. Mirroring is a negative x scale."""
    x, y, z = (engine[f"object_{axis}"] for axis in "xyz")
    sign = select(fx.dot(x, fx.cross(y, z)) < 0, -1, 1)
    return {
        **{f"object_{name}": engine[f"object_{name}"] for name in ("position", *"xyz")},
        "object_scale": vector(fx.length(x) * sign, fx.length(y), fx.length(z)),
        "object_rotation": rotation_of(unit_or(x * sign, (1, 0, 0)), unit_or(y, UP), unit_or(z, (0, 0, 1))),
    }


def game_object(
    pieces: Sequence[ObjectPiece], lights: Sequence[Light], engine: Mapping[str, Expr]
) -> hints.GameObject:
    """These pieces with their own meshes. Grids, levels of detail and sorting follow the `viewer`."""
    main = viewer_camera(engine)
    point = engine["point"]
    offset = pieces[0].offset if pieces else vector(0, 0, 0)
    return hints.GameObject(
        tuple(_game_piece(piece, main, engine, bool(lights)) for piece in pieces),
        tuple(map(_game_light, lights)),
        fx.bind(
            surface.at(offset, point, view_distance=fx.length(point - main.eye)), **surface.IN_VERTEX_STAGE
        ),
        _mirror_plane(pieces),
        reduce(fx.maximum, (piece.linger for piece in pieces), fx.lift(0)),
    )


def _game_piece(
    piece: ObjectPiece, main: Camera, engine: Mapping[str, Expr], has_lights: bool
) -> hints.GamePiece:
    """Draw a piece as a render does: its solid pixels, its blended ones, and the shadow of the two."""
    camera, placed = _drawing_camera(engine), PlacedPiece(piece, main)
    placed.snaps = False
    # An engine's lights each take the sun's place, so its own lamp would light what reads only the sun.
    ignores_lamps = has_lights and not takes_lights(piece.color)

    def solid() -> hints.GameSurface:
        seen = _seen(placed, camera, engine)
        return _surface(placed, seen, seen.draws(_color(piece, engine, False)), ignores_lamps)

    if piece.mode not in ("blend", "mixed"):
        return hints.GamePiece((solid(),))
    ordered = placed.in_blend_order
    ordered.snaps = False
    seen = _seen(ordered, camera, engine)
    # A grid that follows the camera would always be the nearest.
    center = piece.transform.position if fx.depends_on(piece.part.position, "viewer") else sort_center(placed)
    blended = _surface(ordered, seen, seen.blended_draws(_color(piece, engine, True)), ignores_lamps)
    surfaces = [blended._replace(casts_shadow=False, center=center, sort_offset=piece.sort_offset)]
    if piece.casts_shadow:
        seen = PieceInView(placed, _view(camera, engine))
        shadow = _surface(placed, seen, [seen.draw(vector(0, 0, 0, 1), cull="none")])
        surfaces.append(shadow._replace(only_shadow=True, receives_shadow=False, premultiplied=False))
    if piece.mode == "blend":
        return hints.GamePiece(tuple(surfaces))
    if_opaque = _game_piece(replace(piece, mode="opaque"), main, engine, has_lights).surfaces
    return hints.GamePiece((*surfaces, solid()._replace(casts_shadow=False)), if_opaque)


def _game_light(light: Light) -> hints.GameLight:
    angles = vector(light.inner_angle, light.outer_angle)
    casts_shadows = light.shadow_size is not None
    return hints.GameLight(light.position, light.color, light.range, light.direction, angles, casts_shadows)


def _mirror_plane(pieces: Sequence[ObjectPiece]) -> tuple[Expr, Expr] | None:
    planes = {
        (piece.transform.position, piece.transform.normal(UP))
        for piece in pieces
        if any(fx.depends_on(each, MIRROR) for each in (piece.color, piece.alpha, piece.normal))
    }
    if len(planes) > 1:
        raise FxloomError("these objects reflect in different planes; export each by itself")
    return planes.pop() if planes else None


def _drawing_camera(engine: Mapping[str, Expr]) -> Camera:
    eye, right, up, forward, near, far = (engine[name] for name in (*_POSE, "near", "far"))
    return replace(DEFAULT_CAMERA, eye=eye, right=right, up=up, forward=forward, near=near, far=far)


def _seen(placed: PlacedPiece, camera: Camera, engine: Mapping[str, Expr]) -> PieceInView:
    scene: dict[str, fx.Value] = {
        OPAQUE: engine["opaque"],
        MIRROR: engine["mirror"],
        "camera_far": camera.far,
        "receives_shadow": False,
        "sun_visibility": engine["sun_visibility"] if placed.piece.receives_shadow else 1,
    }
    return PieceInView(placed, _view(camera, engine), scene)


def _view(camera: Camera, engine: Mapping[str, Expr]) -> CameraView:
    light = {name: engine[name] for name in _LIGHT} | {"in_render": fx.lift(True)}
    return _EngineView(camera, light, engine=engine)


def _color(piece: ObjectPiece, engine: Mapping[str, Expr], blends: bool) -> Expr:
    rgb, fade = fx.maximum(piece.color.rgb, 0), soft_fade(piece.soft_distance)
    if not blends:
        return vector(rgb, 1)
    if piece.blending == "over":
        return vector(rgb, fx.clamp(piece.alpha) * fade)
    return blended_color(piece, Fog(fx.rgba(engine["fog_color"]), engine["fog_amount"], fx.lift(0)), fade)


def _surface(
    placed: PlacedPiece, seen: PieceInView, draws: Sequence[fx.Draw], ignores_lamps: bool = False
) -> hints.GameSurface:
    piece, normal = placed.piece, fx.interpolate(seen.bound(placed.point["mesh_normal"]))
    flags = piece.casts_shadow, piece.receives_shadow, piece.reflected, piece.blending == "premultiplied"
    return hints.GameSurface(tuple(draws), normal, *flags, ignores_lamps=ignores_lamps)
