"""Directions and rotations that work on 2D and on 3D vectors."""

from fxloom.node import Expr, Value, cross, dot, maximum, select, sqrt, vector
from fxloom_nodes.common.plane import direction


def unit_or(v: Expr, otherwise: Value) -> Expr:
    """Normalize a vector, unless it is too short to have a direction."""
    squared = dot(v, v)
    return select(squared > 1e-24, v / sqrt(maximum(squared, 1e-24)), otherwise)


def from_y_axis(v: Expr, up: Expr) -> Expr:
    """Apply to a vector the shortest rotation that takes the y axis to the unit vector `up`."""
    if v.type == "vec2":
        return vector(up.y, -up.x) * v.x + up * v.y
    axis = vector(up.z, 0, -up.x)
    turned = v * up.y + cross(axis, v) + axis * (dot(axis, v) / maximum(1 + up.y, 1e-6))
    return select(up.y > -0.9999, turned, v * (1, -1, -1))


def rotated_about(v: Expr, axis: Expr, degrees: Value) -> Expr:
    """Rotate a 3D vector about a unit axis, by Rodrigues's formula."""
    turn, along = direction(degrees), axis * dot(axis, v)
    return along + (v - along) * turn.x + cross(axis, v) * turn.y
