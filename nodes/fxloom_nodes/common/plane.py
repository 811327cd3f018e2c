"""2D positions: the origin at the canvas's centre, y up, in canvas heights."""

import math

from fxloom.node import Expr, Value, atan2, canvas, clamp, convert, cos, lift, mod, nonzero, sin, uv, vector


def aspect() -> Expr:
    """The canvas's size in canvas heights."""
    return vector(canvas().x / canvas().y, 1)


def to_plane(uv: Value) -> Expr:
    """A uv as a 2D position."""
    return (convert(uv, "vec2") - 0.5) * (aspect() * (1, -1))


def from_plane(position: Value) -> Expr:
    """A 2D position as a uv."""
    return convert(position, "vec2") * ((1, -1) / aspect()) + 0.5


def bounded(value: Expr) -> Expr:
    """A position or a length, no larger than a float can hold the square of."""
    return clamp(value, -1e15, 1e15)


def direction(degrees: Value) -> Expr:
    """The unit vector at an angle counter-clockwise from the right."""
    radians = mod(lift(degrees), 360) * (math.pi / 180)
    return vector(cos(radians), sin(radians))


def rotated(vector_: Value, degrees: Value) -> Expr:
    """A vector turned counter-clockwise, where y is up."""
    v, turn = convert(vector_, "vec2"), direction(degrees)
    return vector(v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x)


def wedge(a: Expr, b: Expr) -> Expr:
    """The 2D cross product: positive where `b` lies counter-clockwise of `a`."""
    return a.x * b.y - a.y * b.x


def left_of(way: Expr) -> Expr:
    return vector(-way.y, way.x)


def heading(vector_: Expr) -> Expr:
    """The angle of a vector, from −180 to 180 degrees. Zero gives 0."""
    return atan2(vector_.y, nonzero(vector_.x)) * (180 / math.pi)


def point() -> Expr:
    """The 2D position being shaded."""
    return to_plane(uv())
