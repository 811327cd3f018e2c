"""A camera as one pass uses it: its projection, and the variables that it gives to fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from fxloom import node as fx
from fxloom.node import Expr, Value, dot, normalize, select, vector
from fxloom_nodes.common.axes import Axes
from fxloom_nodes.scene3d.cameras import Camera

Variables = Mapping[str, Value]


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
