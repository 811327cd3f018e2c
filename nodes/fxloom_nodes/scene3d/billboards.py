"""Turning geometry towards whichever camera draws it: the main one, a mirror's or the sun's."""

from typing import Literal

from fxloom import node as fx
from fxloom.node import Expr, select, variable
from fxloom_nodes.common.axes import Axes
from fxloom_nodes.scene3d.transforms import UP

Billboard = Literal["off", "camera", "upright"]

_EYE = variable("facing_eye", "vec3")
_PERSPECTIVE = variable("facing_perspective", "bool")


SCREEN_AXES = Axes(*(variable(f"facing_{axis}", "vec3") for axis in Axes._fields))
"""To the camera's right, up, and towards it."""


def facing_variables(eye: Expr, axes: Axes, perspective: Expr) -> dict[str, Expr]:
    """Return the variables that this module reads, for one camera."""
    named = {f"facing_{name}": axis for name, axis in axes._asdict().items()}
    return {**named, "facing_eye": eye, "facing_perspective": perspective}


def towards_camera(point: Expr) -> Expr:
    """Return the unit vector from a point in the world to the camera."""
    return select(_PERSPECTIVE, unit_or(_EYE - point, SCREEN_AXES.z), SCREEN_AXES.z)


def unit_or(v: Expr, otherwise: fx.Value) -> Expr:
    """Normalize a vector, unless it is too short to have a direction."""
    squared = fx.dot(v, v)
    return select(squared > 1e-24, v / fx.sqrt(fx.maximum(squared, 1e-24)), otherwise)


def billboard_axes(billboard: Billboard) -> Axes:
    """Return the frame of a billboard. An `upright` one turns only about the world's y."""
    if billboard == "camera":
        return SCREEN_AXES
    right = unit_or(fx.cross(UP, SCREEN_AXES.z), SCREEN_AXES.x)
    return Axes(right, UP, fx.cross(right, UP))
