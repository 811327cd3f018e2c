"""Scaling, turning and moving in 3D."""

from dataclasses import dataclass
from functools import reduce

from fxloom.node import Expr, Value, clamp, convert, lift, maximum, nonzero, normalize, select, split, vector
from fxloom_nodes.common.plane import direction

UP = vector(0, 1, 0)


def near(value: Expr) -> Expr:
    """A position or a length within 1,000 km, so that products of a few stay finite."""
    return clamp(value, -1e6, 1e6)


def exactly_one(a: Expr, b: Expr) -> Expr:
    """The exclusive or of two conditions."""
    return a if b is lift(False) else select(a, ~b, b)


def on_ground(spot: Expr, height: Value = 0) -> Expr:
    """The point at an (x, z)."""
    return vector(spot.x, height, spot.y)


def turned(v: Expr, axis: int, degrees: Value) -> Expr:
    """Counter-clockwise, with the axis pointing at you."""
    if (angle := lift(degrees)) is lift(0):
        return v
    parts, turn = split(v), direction(angle)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    parts[a], parts[b] = parts[a] * turn.x - parts[b] * turn.y, parts[a] * turn.y + parts[b] * turn.x
    return vector(*parts)


def bearing(azimuth: Expr, elevation: Expr) -> Expr:
    """A direction: +z, raised by `elevation` and then turned about y."""
    return turned(turned(vector(0, 0, 1), 0, -elevation), 1, azimuth)


@dataclass(frozen=True)
class Transform:
    """Scales, turns about z, x and y in that order, and moves."""

    position: Expr
    rotation: Expr
    scale: Expr

    @classmethod
    def of(cls, position: Value, rotation: Value, scale: Value) -> "Transform":
        return cls(near(convert(position, "vec3")), convert(rotation, "vec3"), near(convert(scale, "vec3")))

    def _rotated(self, v: Expr) -> Expr:
        return turned(turned(turned(v, 2, self.rotation.z), 0, self.rotation.x), 1, self.rotation.y)

    def vector(self, v: Expr) -> Expr:
        return self._rotated(v * self.scale)

    def point(self, point: Expr) -> Expr:
        return self.vector(point) + self.position

    def normal(self, normal: Expr) -> Expr:
        return normalize(self._rotated(normal * near(1 / nonzero(self.scale))))

    def tangent(self, tangent: Expr) -> Expr:
        return vector(normalize(self.vector(tangent.xyz)), tangent.w * select(self.mirrors, -1, 1))

    def undone(self, point: Expr) -> Expr:
        v = turned(turned(point - self.position, 1, -self.rotation.y), 0, -self.rotation.x)
        return near(turned(v, 2, -self.rotation.z) / nonzero(self.scale))

    @property
    def mirrors(self) -> Expr:
        """Whether it is negative along an odd number of axes."""
        return reduce(exactly_one, (axis < 0 for axis in split(self.scale)))

    @property
    def growth(self) -> Expr:
        return maximum(*split(abs(self.scale)))
