"""Turning geometry towards whichever camera draws it: the main one, a mirror's or the sun's."""

from typing import Literal

from fxloom import node as fx
from fxloom.node import Expr, select, variable
from fxloom_nodes.common.axes import Axes
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.scene3d.transforms import UP

Billboard = Literal["off", "camera", "upright"]

_EYE = variable("facing_eye", "vec3")
_PERSPECTIVE = variable("facing_perspective", "bool")
_PIXEL = variable("facing_pixel", "float")

SCREEN_AXES = Axes(*(variable(f"facing_{axis}", "vec3") for axis in Axes._fields))
"""To the camera's right, up, and towards it."""


def facing_variables(eye: Expr, axes: Axes, perspective: Expr, pixel: Expr) -> dict[str, Expr]:
    """Return the variables that this module reads, for one camera. `pixel` is a pixel's height."""
    named = {f"facing_{name}": axis for name, axis in axes._asdict().items()}
    return {**named, "facing_eye": eye, "facing_perspective": perspective, "facing_pixel": pixel}


def towards_camera(point: Expr) -> Expr:
    """Return the unit vector from a point in the world to the camera."""
    return select(_PERSPECTIVE, unit_or(_EYE - point, SCREEN_AXES.z), SCREEN_AXES.z)


def metres_per_pixel(point: Expr) -> Expr:
    """Return the height in the world of one pixel, at the depth of a point."""
    depth = fx.maximum(fx.dot(_EYE - point, SCREEN_AXES.z), 1e-6)
    return _PIXEL * select(_PERSPECTIVE, depth, 1)


def on_screen(v: Expr, point: Expr) -> Expr:
    """Return how a short vector at a point looks, as metres to the right and up at that point's depth."""
    ray = towards_camera(point)
    flat = v - ray * (fx.dot(v, SCREEN_AXES.z) / fx.maximum(fx.dot(ray, SCREEN_AXES.z), 0.05))
    return fx.vector(fx.dot(flat, SCREEN_AXES.x), fx.dot(flat, SCREEN_AXES.y))


def billboard_axes(billboard: Billboard) -> Axes:
    """Return the frame of a billboard. An `upright` one turns only about the world's y."""
    if billboard == "camera":
        return SCREEN_AXES
    right = unit_or(fx.cross(UP, SCREEN_AXES.z), SCREEN_AXES.x)
    return Axes(right, UP, fx.cross(right, UP))
