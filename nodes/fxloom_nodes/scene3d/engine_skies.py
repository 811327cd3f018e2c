"""A render's background and light, for a game engine's sky."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fxloom import node as fx
from fxloom.node import Draw, Expr, FxloomError, Mesh, bind, hints, vector
from fxloom_nodes.scene3d.camera_view import CameraView
from fxloom_nodes.scene3d.cameras import DEFAULT_CAMERA, Camera
from fxloom_nodes.scene3d.environment import Environment
from fxloom_nodes.scene3d.lights import Ambient, Fog, Sun, ambient_light
from fxloom_nodes.scene3d.mapping import evaluate_on_surface
from fxloom_nodes.scene3d.scene_lighting import default_sun, light_variables, sun_variables
from fxloom_nodes.scene3d.surface import IN_VERTEX_STAGE

_DOME = Mesh([0, 1, 2], ray=[(1, 0, 0), (0, 1, 0), (0, 0, 1)])
"""It stands for the engine's own, which gives the direction of each pixel."""
_HORIZON = ((1, 0, 0), (0, 0, 1), (-1, 0, 0), (0, 0, -1))


def viewer_camera(engine: Mapping[str, Expr]) -> Camera:
    """Return the game's main camera, as the script gives it once a frame."""
    up, forward = engine["viewer_up"], engine["viewer_forward"]
    return replace(
        DEFAULT_CAMERA,
        eye=engine["viewer"],
        right=fx.cross(forward, up),
        up=up,
        forward=forward,
        half_height=engine["viewer_half_height"],
        near=engine["viewer_near"],
        far=engine["viewer_far"],
    )


@dataclass(frozen=True)
class _Sky:
    background: Expr
    sun: Sun
    ambient: Ambient
    fog: Fog | None

    def sky(self, engine: Mapping[str, Expr]) -> hints.GameSky:
        def along(field: Expr, ray: Expr) -> Expr:
            far, eye = engine["viewer_far"], engine["viewer"]
            sight = {"world_position": eye + ray * far, "view": -ray, "view_distance": far, "view_depth": far}
            camera = CameraView(viewer_camera(engine), {}).camera_variables()
            return bind(bind(field, **sight), **light_variables(self.sun, self.ambient), **camera)

        ray = fx.normalize(fx.interpolate(fx.variable("ray", "vec3")))
        color = along(evaluate_on_surface(self.background, fx.screen()), ray)
        draw = Draw(vector(fx.maximum(color.rgb, 0) * fx.clamp(color.a), 1), mesh=_DOME)
        fog_color, density = fx.lift((0, 0, 0)), fx.lift(0)
        if self.fog:
            # An engine's fog has one colour, and thickens from the camera on. The two agree at half strength.
            around = [bind(along(self.fog.color, fx.lift(way)), **IN_VERTEX_STAGE) for way in _HORIZON]
            mean = sum(map(vector, around[1:]), vector(around[0])) / len(around)
            fog_color = mean.xyz
            density = -fx.log(1 - fx.clamp(mean.w) / 2) / fx.maximum(self.fog.half_distance, 1e-3)
        sun = self.sun
        sky, ground = (bind(each, **sun_variables(sun)) for each in (self.ambient.sky, self.ambient.ground))
        return hints.GameSky(draw, sun.direction, sun.color, sky, ground, fog_color, density)


def sky_of(sun: Sun | None, ambient: Ambient | None, fog: Fog | None, background: Expr, **_: object) -> _Sky:
    if background is fx.rgba(0, 0) and isinstance(ambient, Environment):
        background = ambient.background
    if background is fx.rgba(0, 0):
        raise FxloomError(
            "this render has no sky; wire one to its `background`, such as that of lib:daylight"
        )
    return _Sky(background, sun or default_sun(ambient), ambient or ambient_light(), fog)
