"""The shapes that 3D particles are born in. Each is about the origin, with its axis along y."""

import math
from typing import Literal, NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, Value, clamp, select, vector
from fxloom_nodes.common.directions import from_y_axis
from fxloom_nodes.common.plane import direction
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.particles.fields import ID, particle_random

Shape = Literal["point", "sphere", "hemisphere", "cone", "box", "ring"]
SHAPE_INPUTS: dict[str, set[str]] = {
    "point": set(),
    "box": {"size", "fill"},
    **{name: {"radius", "fill"} for name in ("sphere", "hemisphere", "cone", "ring")},
}
"""The inputs that each shape reads."""
_SALT = 8


class Start(NamedTuple):
    position: Expr
    heading: Expr


def _random(index: int) -> Expr:
    return particle_random(ID, _SALT + index)


def _around_y(random: Expr) -> Expr:
    turn = direction(random * 360)
    return vector(turn.x, 0, turn.y)


def in_cone(spread: Value, salt: int = 0) -> Expr:
    """Return a unit vector within a cone about y that is `spread` degrees wide. All are equally likely."""
    # 1 − cos x is 2 sin²(x / 2), which stays exact for a narrow cone.
    quarter = fx.sin(clamp(spread, 0, 360) * (math.pi / 720))
    drop = 2 * quarter * quarter * _random(salt)
    return _around_y(_random(salt + 1)) * fx.sqrt(fx.maximum(drop * (2 - drop), 0)) + vector(0, 1 - drop, 0)


def random_direction(salt: int) -> Expr:
    return in_cone(360, salt)


def _shell(fill: Expr, dimensions: int) -> Expr:
    """Return a fraction of the radius, for points spread evenly over the outer `fill` of a disc or a ball."""
    hollow = math.prod([1 - clamp(fill)] * dimensions)
    return fx.power(fx.maximum(fx.mix(hollow, 1, _random(4)), 1e-12), 1 / dimensions)


def _in_box(size: Expr, fill: Expr) -> Expr:
    """A box is six pyramids that meet at its centre. Their volumes are equal, but not their bases' areas."""
    areas = fx.maximum(size.yzx * size.zxy, 1e-12)
    weights = fx.mix(areas / fx.dot(areas, 1), 1 / 3, select(fill > 0, 1.0, 0.0))
    pick, side = _random(5), select(_random(6) < 0.5, -1.0, 1.0)
    face = vector(side, _random(2) * 2 - 1, _random(3) * 2 - 1)
    on_face = select(pick < weights.x, face, select(pick < weights.x + weights.y, face.zxy, face.yzx))
    return on_face * _shell(fill, 3) * size / 2


def point_in(shape: Shape, radius: Expr, size: Expr, fill: Expr, spread: Expr) -> Start:
    """Return where the particle is born in a shape, and the unit vector along which it leaves."""
    radius, heading = abs(clamp_safe(radius)), in_cone(spread)
    if shape == "point":
        return Start(vector(0, 0, 0), heading)
    if shape == "box":
        return Start(_in_box(abs(clamp_safe(size)), fill), heading)
    if shape in ("sphere", "hemisphere"):
        outward = in_cone(360 if shape == "sphere" else 180, 2)
        return Start(outward * (radius * _shell(fill, 3)), from_y_axis(heading, outward))
    outward, reach = _around_y(_random(2)), _shell(fill, 2)
    if shape == "ring":
        return Start(outward * (radius * reach), from_y_axis(heading, outward))
    tilt = direction(clamp(spread, 0, 360) / 2 * reach)
    return Start(outward * (radius * reach), outward * tilt.y + vector(0, tilt.x, 0))
