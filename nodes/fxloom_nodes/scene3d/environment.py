"""The node that lights a scene with a picture of its surroundings."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Color, Expr, Float, bind, clamp, mix, node, port, rgba, select, vector
from fxloom_nodes.common.footprint import evaluate_at
from fxloom_nodes.scene3d.environment_filter import (
    SHARP_WIDTH,
    equirectangular_ray,
    equirectangular_uv,
    filtered,
)
from fxloom_nodes.scene3d.lights import Ambient
from fxloom_nodes.scene3d.surface import IN_VERTEX_STAGE, VIEW
from fxloom_nodes.scene3d.surroundings import environment_variables, pixel_angle, reflected_ambient
from fxloom_nodes.scene3d.transforms import rotate_about

_DISTANCE = 2000
"""How far away the source is, in metres. That is where a default camera sees a background."""
_SIZE = (SHARP_WIDTH, SHARP_WIDTH // 2)
_OWN_CANVAS: dict[str, fx.Value] = {
    "canvas": _SIZE,
    "resolution": _SIZE,
    "zoom": 1,
    "margin": (0, 0),
    "pixel_art": False,
    "tiling": False,
}
_BRIGHTEST_SAMPLE = 8
"""The mean colours come from few samples, so one that hit the sun would outweigh all the others."""


@dataclass(frozen=True)
class Environment(Ambient):
    """Its `sky` and `ground` are estimates that the CPU can compute, for a game engine's ambient light."""

    variables: dict[str, Expr]
    background: Expr


class EnvironmentOutputs(NamedTuple):
    out: Ambient
    background: Color


def _plain_sky() -> Expr:
    """A blue sky over brown ground, with a soft sun where the default sun is."""
    up, towards_sun = -VIEW.y, -fx.dot(VIEW, fx.normalize(vector(-0.45, 0.75, 0.55)))
    sky = mix(vector(0.75, 0.8, 0.85), vector(0.16, 0.3, 0.62), fx.sqrt(clamp(up)))
    ground = mix(vector(0.2, 0.17, 0.14), vector(0.07, 0.06, 0.05), fx.sqrt(clamp(-up)))
    sun = vector(50, 45, 37) * fx.exp((towards_sun - 1) * 150)
    return rgba(mix(ground, sky, fx.smoothstep(-0.015, 0.015, up)) + sun)


def _along(source: Expr, ray: Expr) -> Expr:
    """Return the source's RGB as it is seen from the origin. Its uv is left to the caller."""
    sight = {"world_position": ray * _DISTANCE, "view": -ray}
    seen = bind(source, **sight, view_distance=_DISTANCE, view_depth=_DISTANCE)
    return bind(seen.rgb * clamp(seen.a), **_OWN_CANVAS)


def _mean_color(source: Expr, up: int) -> Expr:
    """Return the light on a surface that faces up or down, from samples on a golden spiral."""
    count = 8 if fx.depends_on(source, "time") else 256  # A game's script repeats an animated one each frame.

    def add_sample(index: Expr, total: Expr) -> list[Expr]:
        share, turn = (index + 0.5) / count, index * (math.pi * (3 - math.sqrt(5)))
        ray = vector(fx.sqrt(share) * fx.cos(turn), up * fx.sqrt(1 - share), fx.sqrt(share) * fx.sin(turn))
        seen = bind(_along(source, ray), uv=equirectangular_uv(ray), **IN_VERTEX_STAGE)
        return [total + clamp(seen, 0, _BRIGHTEST_SAMPLE)]

    return fx.loop(count, [(0, 0, 0)], add_sample)[0] / count


@node("Scene", synonyms=("hdri", "ibl", "image based lighting", "skybox", "reflection probe", "panorama"))
def environment(
    source: Color = port(_plain_sky()),
    rotation: Float = port(0, -180, 180, uniform=True),
    intensity: Float = port(1, 0, 4, uniform=True),
    background_blur: Float = port(0, 0, 1, uniform=True),
) -> EnvironmentOutputs:
    """Light a scene with its surroundings. Wire it to a render's `ambient`.

    `source` is an equirectangular picture, such as the `texture` of an HDR file, or a field of
    `view_direction`, such as a sky. It is blurred for each roughness once, and again whenever it changes.
    `rotation` turns it about y, in degrees. A render with an environment has a sun only if one is wired.

    `background` shows it in the render's `background`, blurred as by a roughness of `background_blur`.
    """
    strength = clamp(intensity, 0, 1e4)
    images = filtered(_along(source, equirectangular_ray(fx.uv())))
    variables = environment_variables(images, rotation, strength)

    ray = rotate_about(-VIEW, 1, -rotation)
    sharp = evaluate_at(_along(source, ray), equirectangular_uv(ray), pixel_angle(ray) / (math.tau, math.pi))
    blurred = bind(reflected_ambient(-VIEW, background_blur), **variables)
    background = rgba(select(background_blur > 0, blurred, sharp * strength))
    sky, ground = (_mean_color(source, up) * strength for up in (1, -1))
    return EnvironmentOutputs(Environment(sky, ground, variables, background), background)
