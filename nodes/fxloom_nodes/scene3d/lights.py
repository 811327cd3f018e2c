"""Nodes for the lighting of a 3D scene: a sun, ambient light and fog."""

from dataclasses import dataclass
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Color, Expr, Float, Vec3, clamp, node, port, select
from fxloom_nodes.scene3d.surface import DISTANCE, NORMAL, POSITION, SUN_COLOR, SUN_DIRECTION, VIEW
from fxloom_nodes.scene3d.surroundings import ambient, reflected_ambient
from fxloom_nodes.scene3d.transforms import UP, clamp_world, spherical_direction


@dataclass(frozen=True)
class Sun:
    direction: Expr
    color: Expr
    shadows: bool
    softness: Expr
    reach: Expr


@dataclass(frozen=True)
class Ambient:
    sky: Expr
    ground: Expr


@dataclass(frozen=True)
class Fog:
    color: Expr
    amount: Expr
    half_distance: Expr
    """Where it is at half its strength, at y = 0."""


class SceneLightOutputs(NamedTuple):
    out: Color
    direction: Vec3
    ambient: Color


def light_color(color: Expr, intensity: Expr) -> Expr:
    """Return a light's RGB, which is never negative or infinite."""
    return clamp(clamp_world(color.rgb) * clamp_world(intensity), 0, 1e4)


@node("Scene", synonyms=("directional light", "key light", "shadow map", "moon"))
def sun(
    direction: Vec3 = port((-0.45, 0.75, 0.55), -1, 1, uniform=True),
    color: Color = port("#fff4e2", uniform=True),
    intensity: Float = port(1, 0, 4, uniform=True),
    shadows: bool = True,
    softness: Float = port(0.06, 0.01, 1, uniform=True),
    reach: Float = port(8, 1, 100, uniform=True),
) -> Sun:
    """A directional light from `direction`. At an `intensity` of 1, a white surface facing it is white.

    Shadows fall within `reach` metres of the camera's target, and their edges are `softness` metres wide.
    Their map has 6 × reach / softness pixels a side, up to 4,096, so softer shadows are quicker too.
    """
    towards = select(fx.equal(direction, 0), UP, fx.normalize(clamp_world(direction)))
    return Sun(towards, light_color(color, intensity), shadows, softness, clamp(reach, 0.01, 1e5))


@node("Scene", synonyms=("hemisphere light", "sky light", "fill light"))
def ambient_light(
    sky: Color = port("#9db4d9", uniform=True),
    ground: Color = port("#6b6058", uniform=True),
    intensity: Float = port(0.7, 0, 2, uniform=True),
) -> Ambient:
    """Light from all directions: `sky` from above and `ground` from below."""
    return Ambient(light_color(sky, intensity), light_color(ground, intensity))


@node("Scene", synonyms=("haze", "mist", "aerial perspective", "atmosphere"))
def fog(
    color: Color = port("#b9cde0"),
    distance: Float = port(10, 1, 1000),
    start: Float = port(0, 0, 100),
    thinning: Float = port(0, 0, 1),
) -> Fog:
    """Exponential fog: beyond `start`, every `distance` metres hide half of what is still visible.

    `color` can be a field of `view_direction`, such as the sky, and its alpha is the most that the fog hides.
    With each metre above y = 0 the fog's density falls by the fraction `thinning`.
    """
    rate = -fx.log(1 - clamp(thinning, 0, 0.999))
    # The mean of exp(−rate × y) along the ray.
    here, rise = clamp(rate * POSITION.y, -20, 60), clamp(rate * VIEW.y * DISTANCE, -20, 60)
    mean = select(abs(rise) < 0.01, 1 - rise / 2, (1 - fx.exp(-rise)) / fx.nonzero(rise))
    depth = fx.maximum(DISTANCE - start, 0) / fx.maximum(distance, 1e-6)
    hidden = 1 - fx.power(0.5, fx.minimum(depth * select(rate > 0, fx.exp(-here) * mean, 1), 60))
    return Fog(color, hidden * clamp(color.a), start + distance)


@node("Shading", synonyms=("main light", "light direction", "light color", "sun color"))
def scene_light(normal: Vec3 = port(NORMAL, -1, 1)) -> SceneLightOutputs:
    """The render's light, for shading of your own.

    `out` is the sun's colour, `direction` points to it, and `ambient` is the light that falls on `normal`.
    """
    return SceneLightOutputs(fx.rgba(SUN_COLOR), SUN_DIRECTION, fx.rgba(ambient(normal)))


@node("Shading", synonyms=("reflection probe", "sample environment", "cubemap", "sky reflection", "chrome"))
def ambient_reflection(
    direction: Vec3 = port(2 * fx.dot(NORMAL, VIEW) * NORMAL - VIEW, -1, 1), roughness: Float = port(0, 0, 1)
) -> Color:
    """The render's `environment` along a direction, blurred by `roughness`, for shading of your own.

    By default the direction is the one that the surface mirrors. Without an environment, it shows the two
    colours of the ambient light.
    """
    return fx.rgba(reflected_ambient(fx.normalize(clamp_world(direction)), roughness))


@node("Vector", synonyms=("spherical coordinates", "sun position", "yaw pitch"))
def direction_3d(azimuth: Float = port(0, -180, 180), elevation: Float = port(45, -90, 90)) -> Vec3:
    """A unit vector, `elevation` degrees above the horizon.

    An `azimuth` of 0 is along +z, and 90 along +x.
    """
    return spherical_direction(azimuth, elevation)
