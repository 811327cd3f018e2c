"""An object under a game engine's camera and light: on the engine's mesh as a material, or on its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fxloom import node as fx
from fxloom.node import Draw, Expr, FxloomError, Mesh, convert, hints, select, variable, vector
from fxloom_nodes.scene3d import surface
from fxloom_nodes.scene3d.cameras import DEFAULT_CAMERA, Camera
from fxloom_nodes.scene3d.displacement import Bending, bending_at_pixels
from fxloom_nodes.scene3d.meshes import Material, Part
from fxloom_nodes.scene3d.pieces import ObjectPiece
from fxloom_nodes.scene3d.scene_reads import MIRROR, OPAQUE
from fxloom_nodes.scene3d.transforms import UP, Transform
from fxloom_nodes.scene3d.views import CameraView, PieceInView, PlacedPiece

_ATTRIBUTES = {"position": 3, "normal": 3, "tangent": 4, "texcoord": 2, "color": 4, "local": 3, "origin": 3}
"""What the engine says of a vertex. All but `local` are in the world."""
_ANY_MESH = Mesh([0, 1, 2], **{name: np.zeros((3, width)) for name, width in _ATTRIBUTES.items()})
_LIGHT = ("sun_direction", "sun_color", "sky_color", "ground_color")


@dataclass(frozen=True)
class _EngineView(CameraView):
    in_perspective: Expr = fx.lift(True)

    @property
    def perspective(self) -> Expr:
        return self.in_perspective

    def project(self, from_eye: Expr) -> Expr:
        """The engine projects, so this is the point in the world."""
        return vector(from_eye + self.camera.eye, 1)

    def view_variables(self, way: Expr) -> dict[str, Expr]:
        deep, flat = (
            CameraView(replace(self.camera, perspective=each), {}).view_variables(way)
            for each in (True, False)
        )
        return {name: select(self.in_perspective, deep[name], flat[name]) for name in deep}


class _EnginePlaced(PlacedPiece):
    mirrored = fx.lift(False)
    """The engine culls the right faces of its own mesh."""

    def bending(self, offset: Expr) -> tuple[Mesh, Bending | None]:
        return bending_at_pixels(self.part, self.from_origin, offset)


def material_draw(piece: ObjectPiece, engine: Mapping[str, Expr]) -> Draw:
    """A draw on the engine's mesh, whose vertices end in the world, and whose colour has straight alpha."""
    part = Part(
        _ANY_MESH,
        material=Material(
            "", engine["base_color"], engine["metallic"], engine["roughness"], engine["emission"]
        ),
        color=convert(variable("color", "vec4"), "color"),
        origin=variable("origin", "vec3"),
    )
    camera = replace(DEFAULT_CAMERA, eye=engine["eye"], forward=engine["forward"], far=engine["far"])
    placed = _EnginePlaced(replace(_unmixed(piece), part=part, transform=Transform.of(0, 0, 1)), camera)
    placed.point["local_position"] = variable("local", "vec3")
    seen = _seen(placed, camera, engine)
    vertex = seen.bound(vector(part.position + seen.offset, 1))
    return replace(_draws(seen, piece)[0], vertex=vertex)


def game_object(pieces: Sequence[ObjectPiece], engine: Mapping[str, Expr]) -> hints.GameObject:
    """The draws of these pieces with their own meshes. Grids and levels of detail follow the `viewer`."""
    main = replace(DEFAULT_CAMERA, eye=engine["viewer"], half_height=engine["viewer_half_height"])
    eye, right, up, forward, far = (engine[name] for name in ("eye", "right", "up", "forward", "far"))
    camera = replace(main, eye=eye, right=right, up=up, forward=forward, far=far)
    draws, mirror = list[hints.GameDraw](), None
    for piece in pieces:
        placed = PlacedPiece(_unmixed(piece), main)
        placed.snaps = False
        flags = piece.casts_shadow, piece.receives_shadow, piece.reflected
        normal = fx.interpolate(placed.point["mesh_normal"])
        draws += [
            hints.GameDraw(each, normal, *flags) for each in _draws(_seen(placed, camera, engine), piece)
        ]
        if any(fx.depends_on(field, MIRROR) for field in (piece.color, piece.alpha, piece.normal)):
            plane = piece.transform.position, piece.transform.normal(UP)
            if mirror not in (None, plane):
                raise FxloomError("these objects reflect in different planes; export each by itself")
            mirror = plane
    point = engine["point"]
    offset = surface.at(pieces[0].offset, point, view_distance=fx.length(point - main.eye))
    return hints.GameObject(tuple(draws), fx.bind(offset, **surface.IN_VERTEX_STAGE), mirror)


def _unmixed(piece: ObjectPiece) -> ObjectPiece:
    return replace(piece, mode="blend") if piece.mode == "mixed" else piece


def _light(engine: Mapping[str, Expr]) -> dict[str, Expr]:
    return {name: engine[name] for name in _LIGHT} | {"in_render": fx.lift(True)}


def _seen(placed: PlacedPiece, camera: Camera, engine: Mapping[str, Expr]) -> PieceInView:
    scene: dict[str, fx.Value] = {
        OPAQUE: engine["opaque"],
        MIRROR: engine["mirror"],
        "camera_far": camera.far,
        "receives_shadow": False,
        "sun_visibility": engine["sun_visibility"] if placed.piece.receives_shadow else 1,
    }
    return PieceInView(
        placed, _EngineView(camera, _light(engine), in_perspective=engine["perspective"]), scene
    )


def _draws(seen: PieceInView, piece: ObjectPiece) -> list[Draw]:
    """A draw that both blends and writes depth is to write depth only where its alpha is 1."""
    blended = piece.mode in ("blend", "mixed")
    color = vector(fx.maximum(piece.color.rgb, 0), fx.clamp(piece.alpha) if blended else 1)
    draws = seen.draws(color, blend="over" if blended else "replace")
    return [replace(draw, depth="write") for draw in draws] if piece.mode == "mixed" else draws
