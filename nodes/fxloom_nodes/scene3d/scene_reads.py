"""Reading the scene that an object stands in: its depth, its colour, and its reflection."""

from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Color, Expr, Float, Vec2, Vec3, node, port, refusal, select, variable, vector
from fxloom_nodes.scene3d.surface import DEPTH, OUTSIDE, POSITION

_CIRCULAR = (
    "this reads the scene, and the scene would depend on it: it cannot move vertices, nor cut out an object "
    "that casts a shadow (switch `casts_shadow` off), nor be part of the background"
)


def scene_variable(name: str, type: str) -> Expr:
    def refused(message: str) -> Expr:
        return refusal(type, message)  # type: ignore[arg-type]

    otherwise = select(variable("in_render", "bool", False), refused(_CIRCULAR), refused(OUTSIDE))
    return variable(name, type, otherwise)  # type: ignore[arg-type]


OPAQUE, MIRROR = "opaque_scene", "mirrored_scene"
"""Images of colour, with depth in alpha. Where the background shows, alpha is its own, negated."""
_FAR = scene_variable("camera_far", "float")
_PER_DEPTH = variable("way_per_depth", "vec3")


class Behind(NamedTuple):
    out: Float
    surface: Float
    gap: Float
    position: Vec3


def _depth_in(pixel: Expr, far: Expr) -> Expr:
    return select(pixel.a > 0, pixel.a, far)


def _opaque(offset: Expr) -> Expr:
    return fx.sample(scene_variable(OPAQUE, "image"), fx.to_image(fx.screen() + offset), "nearest", "mirror")


@node("Scene", synonyms=("depth texture", "depth fade", "soft particles", "water depth", "intersection"))
def scene_depth(offset: Vec2 = port((0, 0), -0.1, 0.1)) -> Behind:
    """How far the opaque scene is behind this pixel, in metres along the camera's axis.

    `out` is the scene's depth, `surface` this object's own, and `gap` the difference. `position` is the point
    of the scene, whose height below water gives foam that does not change with the view. `offset` moves the
    read, in uv. An object that reads the scene is drawn after it, and is not part of it.
    """
    depth = _depth_in(_opaque(offset), _FAR)
    return Behind(depth, DEPTH, depth - DEPTH, POSITION + _PER_DEPTH * (depth - DEPTH))


def soft_fade(distance: Expr | None) -> Expr:
    """Return a factor that falls to 0 over the last `distance` metres in front of the opaque scene."""
    return fx.lift(1) if distance is None else fx.smoothstep(0, fx.maximum(distance, 1e-6), scene_depth().gap)


@node("Scene", synonyms=("refraction", "grab pass", "opaque texture", "screen texture", "distortion"))
def scene_color(offset: Vec2 = port((0, 0), -0.1, 0.1)) -> Color:
    """The opaque scene behind this pixel, read `offset` away in uv, for refraction.

    Where that would read something in front of this surface, it reads straight behind, so nothing smears.
    """
    bent = _opaque(offset)
    return fx.rgba(select(_depth_in(bent, _FAR) >= DEPTH, bent, _opaque(vector(0, 0))).rgb)


@node("Scene", synonyms=("planar reflection", "mirror 3d", "water reflection"))
def reflection(offset: Vec2 = port((0, 0), -0.1, 0.1)) -> Color:
    """The scene as a mirror shows it, read `offset` away in uv.

    The mirror is the plane y = 0 of the object's own space, so it moves and turns with the object. What lies
    behind it is left out, as are objects that read the scene themselves.
    """
    place = fx.to_image(fx.screen() + offset)
    return fx.rgba(fx.sample(scene_variable(MIRROR, "image"), vector(1 - place.x, place.y)).rgb)
