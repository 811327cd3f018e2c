"""Nodes that give the camera's and the object's values, and convert between the spaces that those define."""

import math
from typing import Literal, NamedTuple

from fxloom import node as fx
from fxloom.node import Bool, Expr, Float, Mat4, Vec2, Vec3, hints, node, normalize, port, select, vector
from fxloom_nodes.common.axes import Axes
from fxloom_nodes.math.matrices import invert_matrix
from fxloom_nodes.scene3d import surface
from fxloom_nodes.scene3d.camera_view import CameraView
from fxloom_nodes.scene3d.cameras import Camera
from fxloom_nodes.scene3d.surface import MESH_NORMAL, POSITION, TANGENT
from fxloom_nodes.scene3d.transforms import clamp_world

Space = Literal["object", "world", "view", "tangent", "screen"]
_NO_CAMERA = "only an object's fields and the background know the render's camera; here, wire it to `camera`"


class CameraOutputs(NamedTuple):
    position: Vec3
    right: Vec3
    up: Vec3
    forward: Vec3
    near: Float
    far: Float
    field_of_view: Float
    size: Vec2
    orthographic: Bool
    view_matrix: Mat4


class ObjectOutputs(NamedTuple):
    position: Vec3
    rotation: Vec3
    scale: Vec3
    matrix: Mat4


class _Frame(NamedTuple):
    """A space as seen from the world. For screen space, which is not linear, it holds near one point."""

    origin: Expr
    axes: Axes


@node(
    "Scene",
    synonyms=("camera position", "camera direction", "clip planes", "main camera", "camera data"),
    hints=[hints.CameraInput("camera")],
)
def camera_values(camera: Camera | None) -> CameraOutputs:
    """Where a camera is, its axes and its lens. With none wired, it is the camera that draws the object.

    `field_of_view` is from top to bottom in degrees, and 0 for an orthographic camera. `size` is the width
    and height of the picture in metres; for a perspective camera, one metre away. `view_matrix` takes the
    world to the `view` space of `change_space`.
    """
    half_size, perspective = surface.CAMERA_HALF_SIZE, surface.CAMERA_PERSPECTIVE
    axes = Axes(surface.CAMERA_RIGHT, surface.CAMERA_UP, -surface.CAMERA_FORWARD)
    values = (
        surface.CAMERA_POSITION,
        surface.CAMERA_RIGHT,
        surface.CAMERA_UP,
        surface.CAMERA_FORWARD,
        surface.CAMERA_NEAR,
        surface.CAMERA_FAR,
        select(perspective, fx.atan2(half_size.y, 1) * (360 / math.pi), 0),
        half_size * 2,
        ~perspective,
        invert_matrix(axes.matrix(surface.CAMERA_POSITION)),
    )
    if camera:
        return CameraOutputs(*(fx.bind(each, **CameraView(camera, {}).camera_variables()) for each in values))
    in_render = fx.variable("in_render", "bool", False)
    return CameraOutputs(*(select(in_render, each, fx.refusal(each.type, _NO_CAMERA)) for each in values))


@node("Geometry", synonyms=("object position", "object scale", "object rotation", "object info", "pivot"))
def object_values() -> ObjectOutputs:
    """The position, rotation and scale of the object that is being drawn, and the matrix that they make.

    All copies of a mesh share them. For one copy's position, use the `origin` of `position_3d`.
    """
    matrix = Axes(*surface.OBJECT_AXES).matrix(surface.OBJECT_POSITION)
    return ObjectOutputs(surface.OBJECT_POSITION, surface.OBJECT_ROTATION, surface.OBJECT_SCALE, matrix)


def _half_size(camera: CameraOutputs, depth: Expr) -> Expr:
    """Return how far the picture's bottom right corner is from its centre, at a depth, with y up."""
    return camera.size * (0.5, -0.5) * select(camera.orthographic, 1, fx.maximum(depth, 1e-6))


def _frame(space: Space, camera: CameraOutputs, position: Expr) -> _Frame:
    if space == "object":
        return _Frame(surface.OBJECT_POSITION, Axes(*surface.OBJECT_AXES))
    if space == "view":
        return _Frame(camera.position, Axes(camera.right, camera.up, -camera.forward))
    if space == "tangent":  # Interpolation leaves a tangent too short, and not quite across the normal.
        along = vector(normalize(TANGENT.xyz - MESH_NORMAL * fx.dot(MESH_NORMAL, TANGENT.xyz)), TANGENT.w)
        return _Frame(position, Axes(along.xyz, surface.bitangent(MESH_NORMAL, along), MESH_NORMAL))
    from_eye = position - camera.position
    depth = fx.dot(from_eye, camera.forward)
    size = 2 * _half_size(camera, depth)
    ray = select(camera.orthographic, camera.forward, from_eye / fx.maximum(depth, 1e-6))
    return _Frame(position, Axes(camera.right * size.x, camera.up * size.y, ray))


@node(
    "Geometry",
    synonyms=("transform space", "world to view", "world to screen", "object to world", "tangent to world"),
    hints=[hints.CameraInput("camera")],
)
def change_space(
    camera: Camera | None,
    value: Vec3 = port(POSITION, -10, 10),
    from_: Space = "world",
    to: Space = "view",
    kind: Literal["point", "direction", "normal"] = "point",
    position: Vec3 = port(POSITION, -10, 10),
) -> Vec3:
    """Convert a point, a direction or a normal between object, world, view, tangent and screen space.

    In `view` space x is to the camera's right, y up and z towards it. `tangent` space has the axes of a
    normal map. In `screen` space x and y are the picture's uv, and z is metres along the camera's axis. A
    normal stays across its surface under any scale, and comes out with length 1.

    With a `camera` it also works after a render, as on its `normal` output. `position` is the point of the
    world at which tangent space starts, and at which a direction or a normal meets screen space.
    """
    seen, value, position = camera_values(camera), clamp_world(value), clamp_world(position)
    if from_ == to:
        return fx.as_normal(normalize(value)) if kind == "normal" else value
    if kind == "point" and from_ == "screen":
        value, from_ = vector((value.xy * 2 - 1) * _half_size(seen, value.z), -value.z), "view"
    if kind == "point" and to == "screen":
        in_view = change_space(camera, value, from_, "view", kind, position)
        return vector(in_view.xy / _half_size(seen, -in_view.z) * 0.5 + 0.5, -in_view.z)
    if from_ != "world":
        origin, axes = _frame(from_, seen, position)
        value = axes.normal(value) if kind == "normal" else axes.vector(value)
        value += origin if kind == "point" else 0
    if to != "world":
        origin, axes = _frame(to, seen, position)
        value -= origin if kind == "point" else 0
        value = axes.inverse_normal(value) if kind == "normal" else axes.inverse_vector(value)
    return fx.as_normal(value) if kind == "normal" else value
