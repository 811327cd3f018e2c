"""Camera nodes, and the projection between world space and a camera's picture."""

import math
from dataclasses import dataclass, replace

from fxloom import node as fx
from fxloom.node import (
    Expr,
    Field,
    Float,
    Value,
    Vec2,
    Vec3,
    cross,
    dot,
    hints,
    node,
    normalize,
    port,
    select,
    vector,
)
from fxloom_nodes.common.plane import aspect, direction
from fxloom_nodes.scene3d import kept_views
from fxloom_nodes.scene3d.transforms import UP, clamp_world, rotate_about, spherical_direction


@dataclass(frozen=True)
class Camera:
    eye: Expr
    target: Expr
    right: Expr
    up: Expr
    forward: Expr
    half_height: Expr
    """Half the picture's height in metres. For a perspective camera, it is measured one metre away."""
    near: Expr
    far: Expr
    perspective: bool
    aspect: Expr
    """The picture's width divided by its height."""

    @property
    def axes(self) -> tuple[Expr, Expr, Expr]:
        return self.right, self.up, self.forward

    def with_aspect(self, aspect: Expr) -> "Camera":
        return replace(self, aspect=fx.clamp(aspect, 1e-4, 1e4))

    def half_extent(self, depth: Value) -> Expr:
        """Return half the picture's width and height at a depth."""
        return vector(self.aspect, 1) * self.half_height * (depth if self.perspective else 1)

    def uv_of(self, point: Expr) -> Expr:
        relative = point - self.eye
        depth = fx.maximum(dot(relative, self.forward), 1e-6)
        return (
            vector(dot(relative, self.right), -dot(relative, self.up)) / self.half_extent(depth) * 0.5 + 0.5
        )

    def eye_offset(self, coord: Expr, depth: Value) -> Expr:
        """Return the vector from the eye to the point that is seen at a uv and a depth."""
        side = (coord * 2 - 1) * self.half_extent(depth)
        return self.right * side.x - self.up * side.y + self.forward * depth

    def projection(self, floor: Expr | None = None) -> Expr:
        """Return the matrix from a position relative to the eye, as a vec4 with w = 1, to clip space.

        `floor` is a plane in the same space, with the eye under it. It replaces the near plane, so that
        nothing under it is drawn (Lengyel, "Oblique view frustum depth projection and clipping", 2005).
        """
        sides, depth, one = self.half_extent(1), vector(self.forward, 0), vector(0, 0, 0, 1)
        w = depth if self.perspective else one
        if floor is not None:
            z = floor * (2 / (fx.length(vector(sides, 1)) if self.perspective else self.far)) - w
        else:
            stretch = 2 * (self.far if self.perspective else 1) / (self.far - self.near)
            z = (depth - one * self.near) * stretch - w
        rows = [vector(self.right / sides.x, 0), vector(self.up / sides.y, 0), z, w]
        return fx.mat4(*(vector(*column) for column in zip(*map(fx.split, rows), strict=True)))

    def mirrored(self, point: Expr, normal: Expr) -> "Camera":
        """Reflect the camera in a plane. Left and right are swapped, so that triangles keep their winding."""

        def flipped(v: Expr) -> Expr:
            return v - 2 * dot(v, normal) * normal

        eye, (right, up, forward) = point + flipped(self.eye - point), map(flipped, self.axes)
        return replace(self, eye=eye, right=-right, up=up, forward=forward)


def axes_towards(look: Expr) -> tuple[Expr, Expr, Expr]:
    """Return the right, up and forward axes, without roll. Looking straight up or down, right is +x."""
    forward = select(dot(look, look) > 1e-20, normalize(look), (0, 0, -1))
    side = cross(forward, UP)
    right = select(dot(side, side) > 1e-12, normalize(side), (1, 0, 0))
    return right, cross(right, forward), forward


def look_at(
    eye: Expr, target: Expr, half_height: Expr, near_clip: Expr, far_clip: Expr, perspective: bool
) -> Camera:
    """Build a camera that looks from `eye` at `target`."""
    eye, target, near_clip = clamp_world(eye), clamp_world(target), fx.clamp(near_clip, 1e-3, 1e6)
    depths = near_clip, fx.clamp(far_clip, near_clip * 1.001, 2e6)
    half_height = fx.clamp(half_height, 1e-4, 1e6)
    return Camera(eye, target, *axes_towards(target - eye), half_height, *depths, perspective, aspect().x)


@node(
    "Scene",
    synonyms=("perspective camera", "look at", "view", "eye"),
    hints=[hints.Role("default_camera"), hints.KeepView(kept_views.perspective_inputs)],
)
def camera(
    position: Vec3 = port((2.4, 1.9, 3.2), -20, 20, uniform=True),
    target: Vec3 = port((0, 0, 0), -20, 20, uniform=True),
    field_of_view: Float = port(35, 5, 120, uniform=True),
    near: Float = port(0.1, 0.01, 10, uniform=True),
    far: Float = port(2000, 10, 10000, uniform=True),
) -> Camera:
    """A perspective camera at `position` that looks at `target`.

    `field_of_view` is from the top of the picture to its bottom, in degrees. `near` and `far` are the clip
    distances.
    """
    half = fx.clamp(field_of_view, 0.01, 179) * (math.pi / 360)
    return look_at(position, target, fx.sin(half) / fx.cos(half), near, far, True)


@node(
    "Scene",
    synonyms=("turntable", "third person", "follow camera", "chase camera"),
    hints=[hints.KeepView(kept_views.orbit_inputs)],
)
def orbit_camera(
    target: Vec3 = port((0, 0, 0), -20, 20, uniform=True),
    azimuth: Float = port(35, -180, 180, uniform=True),
    elevation: Float = port(25, -90, 90, uniform=True),
    distance: Float = port(4.5, 0.1, 100, uniform=True),
    field_of_view: Float = port(35, 5, 120, uniform=True),
) -> Camera:
    """A perspective camera that keeps its `distance` from a target, and so follows it.

    At an `azimuth` of 0 it stands on the target's +z side, and at 90 on its +x side. Its near and far clip
    planes are at 1/50 of the distance and at 500 times it.
    """
    radius = fx.clamp(distance, 1e-3, 1e5)
    eye = clamp_world(target) + spherical_direction(azimuth, fx.clamp(elevation, -89.99, 89.99)) * radius
    return camera(eye, target, field_of_view, radius / 50, radius * 500)


@node(
    "Scene",
    synonyms=("isometric", "parallel projection", "top down", "ortho"),
    hints=[hints.KeepView(kept_views.orthographic_inputs)],
)
def orthographic_camera(
    position: Vec3 = port((4, 4, 4), -20, 20, uniform=True),
    target: Vec3 = port((0, 0, 0), -20, 20, uniform=True),
    size: Float = port(3, 0.1, 100, uniform=True),
    near: Float = port(0.01, 0.01, 10, uniform=True),
    far: Float = port(200, 1, 1000, uniform=True),
) -> Camera:
    """A camera without perspective, whose picture is `size` metres high.

    Looking straight down or up, +x is to the right.
    """
    return look_at(position, target, size / 2, near, far, False)


@node(
    "Scene",
    synonyms=("orbit", "dolly", "pan camera", "camera offset", "camera shake"),
    hints=[hints.Role("camera_mover", "camera"), hints.KeepView(kept_views.adjusted_inputs)],
)
def adjust_camera(
    camera: Camera | None,
    azimuth: Float = port(0, -180, 180, uniform=True),
    elevation: Float = port(0, -90, 90, uniform=True),
    zoom: Float = port(1, 0.1, 10, uniform=True),
    shift: Vec3 = port((0, 0, 0), -10, 10, uniform=True),
) -> Camera:
    """Orbit any camera around its target, bring it `zoom` times closer, and move both by `shift`.

    `azimuth` turns it about y, and `elevation` raises it, in degrees. An orthographic camera keeps its
    distance, and sees less as it zooms.
    """
    view, zoom, shift = camera or DEFAULT_CAMERA, fx.clamp(zoom, 1e-4, 1e4), clamp_world(shift)
    pitch = direction(elevation)

    def orbited(v: Expr) -> Expr:
        along = view.right * dot(v, view.right) * (1 - pitch.x)
        return rotate_about(v * pitch.x - cross(view.right, v) * pitch.y + along, 1, azimuth)

    from_target, closer = view.eye - view.target, zoom if view.perspective else fx.lift(1)
    right, up, forward = map(orbited, view.axes)
    return replace(
        view,
        # In this form the eye is exactly unchanged when there is no adjustment.
        eye=view.eye + (orbited(from_target) / closer - from_target + shift),
        target=view.target + shift,
        right=right,
        up=up,
        forward=forward,
        half_height=view.half_height if view.perspective else view.half_height / zoom,
        near=view.near / fx.maximum(closer, 1),
        far=view.far / fx.minimum(closer, 1),
    )


@node("Time", synonyms=("smooth damp", "lag", "ease towards", "chase", "low pass"))
def follow(target: Field = port(fx.time()), lag: Float = port(0.3, 0, 2)) -> Field:
    """A value that trails its target by about `lag` seconds. Put it before a camera's target to steady it."""
    kept = fx.exp(-1 / (fx.maximum(lag, 1e-6) * fx.step_rate()))
    return fx.state(target, lambda now: fx.mix(target, now, kept))


@node(
    "Scene", synonyms=("raycast", "pick", "screen to world", "unproject"), hints=[hints.CameraInput("camera")]
)
def ground_point(camera: Camera | None, uv: Vec2 = port(fx.uv()), height: Float = port(0, -10, 10)) -> Vec3:
    """Where the camera's ray through a uv meets a horizontal plane. Above the horizon, it stops at `far`."""
    view = camera or DEFAULT_CAMERA
    start = view.eye_offset(clamp_world(uv), 0)
    step = view.eye_offset(clamp_world(uv), 1) - start
    depth = (clamp_world(height) - view.eye.y - start.y) / fx.nonzero(step.y)
    point = view.eye + start + step * select(depth > 0, fx.minimum(depth, view.far), view.far)
    return vector(point.x, height, point.z)


@node(
    "Scene",
    synonyms=("reconstruct position", "world position pass", "deferred", "unproject depth"),
    hints=[hints.CameraInput("camera")],
)
def position_from_depth(
    camera: Camera | None, depth: Float = port(1, 0, 20), uv: Vec2 = port(fx.uv())
) -> Vec3:
    """The point that a camera sees at a uv, `depth` metres along its axis.

    With a `render`'s depth and camera, it is where each pixel lies in the world, for post effects to use.
    """
    view = camera or DEFAULT_CAMERA
    return view.eye + view.eye_offset(clamp_world(uv), clamp_world(depth))


DEFAULT_CAMERA = camera()
