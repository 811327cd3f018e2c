"""Scaling, rotation and translation in 3D."""

import math
from dataclasses import dataclass
from functools import reduce

from fxloom.node import (
    Expr,
    Value,
    atan2,
    clamp,
    convert,
    length,
    lift,
    maximum,
    nonzero,
    normalize,
    select,
    split,
    vector,
)
from fxloom_nodes.common.plane import direction

UP = vector(0, 1, 0)


def clamp_world(value: Expr) -> Expr:
    """Clamp a position or a length to 1,000 km, so that products of a few stay finite."""
    return clamp(value, -1e6, 1e6)


def xor(a: Expr, b: Expr) -> Expr:
    """Return the exclusive or of two conditions."""
    return a if b is lift(False) else select(a, ~b, b)


def on_ground(xz: Expr, height: Value = 0) -> Expr:
    """Return the 3D point at an (x, z) and a height."""
    return vector(xz.x, height, xz.y)


def rotate_about(v: Expr, axis: int, degrees: Value) -> Expr:
    """Rotate a vector about axis 0, 1 or 2, counter-clockwise with the axis pointing at the viewer."""
    if (angle := lift(degrees)) is lift(0):
        return v
    parts, rotation = split(v), direction(angle)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    parts[a], parts[b] = (
        parts[a] * rotation.x - parts[b] * rotation.y,
        parts[a] * rotation.y + parts[b] * rotation.x,
    )
    return vector(*parts)


def spherical_direction(azimuth: Expr, elevation: Expr) -> Expr:
    """Return the direction +z, raised by `elevation` and then rotated about y by `azimuth`."""
    return rotate_about(rotate_about(vector(0, 0, 1), 0, -elevation), 1, azimuth)


def rotation_of(x: Expr, y: Expr, z: Expr) -> Expr:
    """Return the `rotation` of a `Transform` that turns its axes to these unit vectors."""
    level = length(z.xz)
    # Straight up or down, turns about y and z are the same, so the one about z is 0.
    is_steep = level < 1e-4
    yaw, roll = select(is_steep, atan2(-x.z, x.x), atan2(z.x, z.z)), select(is_steep, 0, atan2(x.y, y.y))
    return vector(atan2(-z.y, level), yaw, roll) * (180 / math.pi)


@dataclass(frozen=True)
class Transform:
    """A transform that scales, then rotates about z, x and y in that order, and then translates."""

    position: Expr
    rotation: Expr
    scale: Expr

    @classmethod
    def of(cls, position: Value, rotation: Value, scale: Value) -> "Transform":
        return cls(
            clamp_world(convert(position, "vec3")),
            convert(rotation, "vec3"),
            clamp_world(convert(scale, "vec3")),
        )

    def _rotated(self, v: Expr) -> Expr:
        return rotate_about(
            rotate_about(rotate_about(v, 2, self.rotation.z), 0, self.rotation.x), 1, self.rotation.y
        )

    def vector(self, v: Expr) -> Expr:
        return self._rotated(v * self.scale)

    def point(self, point: Expr) -> Expr:
        return self.vector(point) + self.position

    def normal(self, normal: Expr) -> Expr:
        return normalize(self._rotated(normal * clamp_world(1 / nonzero(self.scale))))

    def tangent(self, tangent: Expr) -> Expr:
        return vector(normalize(self.vector(tangent.xyz)), tangent.w * select(self.mirrors, -1, 1))

    def inverse_point(self, point: Expr) -> Expr:
        v = rotate_about(rotate_about(point - self.position, 1, -self.rotation.y), 0, -self.rotation.x)
        return clamp_world(rotate_about(v, 2, -self.rotation.z) / nonzero(self.scale))

    @property
    def mirrors(self) -> Expr:
        """Whether the scale is negative along an odd number of axes."""
        return reduce(xor, (axis < 0 for axis in split(self.scale)))

    @property
    def max_scale(self) -> Expr:
        return maximum(*split(abs(self.scale)))
