"""Nodes that split and build vectors, and do vector geometry."""

import math
from typing import Literal, NamedTuple

from fxloom.node import (
    Expr,
    Field,
    Float,
    FxloomError,
    Number,
    Vec2,
    Vec3,
    atan2,
    convert,
    cos,
    cross,
    dot,
    equal,
    length,
    lift,
    mod,
    node,
    normalize,
    port,
    rgba,
    select,
    sin,
    split,
    vector,
)
from fxloom_nodes.common.directions import rotated_about


class SplitOutputs(NamedTuple):
    x: Float
    y: Float
    z: Float
    w: Float


@node("Vector", name="split", synonyms=("separate", "channels", "rgba", "break"))
def split_node(value: Field = port((0, 0, 0, 1))) -> SplitOutputs:
    """The components of a vector, or a colour's linear red, green, blue and alpha. A missing one is 0."""
    parts = split(value)
    return SplitOutputs(
        *(split(convert(value, "vec4")) if len(parts) == 1 else [*parts, lift(0), lift(0)][:4])
    )


@node("Vector", synonyms=("append", "make vector", "join"))
def combine(
    x: Float = port(0),
    y: Float = port(0),
    z: Float = port(0),
    w: Float = port(1),
    type: Literal["vec2", "vec3", "vec4", "color"] = "vec2",
) -> Field:
    """A vector from its components, or a colour from linear red, green, blue and alpha."""
    return rgba((x, y, z), w) if type == "color" else vector(*(x, y, z, w)[: int(type[-1])])


@node("Vector", synonyms=("shuffle", "reorder", "component mask", "swap channels", "extract"))
def swizzle(value: Field = port((0.25, 0.75)), pattern: str = "yx") -> Field:
    """Pick and reorder components by 1 to 4 letters of `xyzw` or `rgba`, or the digits 0 and 1.

    Three or four letters of a colour give a colour, and with three it keeps its alpha.
    """
    letters, parts = pattern.strip().removeprefix(".").lower(), split(value)
    if not 0 < len(letters) <= 4 or set(letters) - set("xyzwrgba01"):
        raise FxloomError(f"the pattern must be 1 to 4 of xyzw, rgba, 0 and 1, not {pattern[:20]!r}")
    named = {"0": lift(0), "1": lift(1)}
    for names in ("xyzw", "rgba"):
        named.update(zip(names, parts * 4 if len(parts) == 1 else parts, strict=False))
    if missing := [letter for letter in letters if letter not in named]:
        raise FxloomError(f"a {value.type} has no component {missing[0]}")
    picked = vector(*(named[letter] for letter in letters))
    if value.type == "color" and len(letters) > 2:
        return rgba(picked.rgb, picked.a if len(letters) == 4 else value.a)
    return picked


@node("Vector", name="dot", synonyms=("dot product", "scalar product", "project"))
def dot_node(a: Number = port(0.5), b: Number = port(1)) -> Float:
    """The dot product: the sum of the products of the components.

    For a colour it uses red, green and blue.
    """
    return dot(a, b)


@node("Vector", name="cross", synonyms=("cross product", "vector product", "perpendicular"))
def cross_node(a: Field = port((1, 0, 0)), b: Field = port((0, 1, 0))) -> Field:
    """The cross product, by the right-hand rule. Two vec2s give only its z, as a float."""
    product = cross(to_vec3(a), to_vec3(b))
    return product.z if a.type == b.type == "vec2" else product


@node("Vector", name="length", synonyms=("magnitude", "norm"))
def length_node(value: Number = port((0.3, 0.4))) -> Float:
    """How long a vector is."""
    return length(value)


@node("Vector", synonyms=("difference",))
def distance(a: Number = port((0.3, 0.4)), b: Number = port(0)) -> Float:
    """How far apart two points are."""
    return length(a - b)


@node("Vector", name="normalize", synonyms=("normalise", "unit vector"))
def normalize_node(value: Number = port((0.3, 0.4))) -> Number:
    """The same direction at length 1. Zero stays zero."""
    return normalize(value)


@node("Vector", synonyms=("bounce", "reflection"))
def reflect(value: Field = port((0.6, -0.8)), normal: Field = port((0, 1))) -> Field:
    """Bounce a 2D or 3D direction off a surface. The `normal` may have any length."""
    incoming, unit = to_vec3(value), normalize(to_vec3(normal))
    return to_type_of(value, incoming - 2 * dot(incoming, unit) * unit)


@node("Vector", synonyms=("vector rotate", "rotate about axis", "turn", "spin"))
def rotate_vector(
    value: Field = port((1, 0)), angle: Float = port(45, -180, 180), axis: Vec3 = port((0, 0, 1), -1, 1)
) -> Field:
    """Rotate a 2D or 3D vector about an axis through the origin.

    The angle is in degrees, counter-clockwise with the axis pointing at you; in 2D, with y up. An axis of
    zero leaves the vector unchanged.
    """
    degrees = select(equal(axis, 0), 0, angle)
    return to_type_of(value, rotated_about(to_vec3(value), normalize(axis), degrees))


@node("Vector", synonyms=("atan2", "arctangent2", "heading", "vector to angle"))
def angle(value: Vec2 = port((1, 1), -1, 1)) -> Float:
    """The angle of a vector, from −180 to 180 degrees: 0 along x and 90 along y. Zero gives 0."""
    return select(equal(value, 0), 0, atan2(value.y, value.x) * (180 / math.pi))


@node("Vector", synonyms=("angle to vector", "polar to cartesian", "orbit"))
def direction(angle: Float = port(45, -180, 180), length: Float = port(1, 0, 2)) -> Vec2:
    """The vector that points at an angle in degrees: along x at 0 and along y at 90."""
    radians = (mod(angle + 180, 360) - 180) * (math.pi / 180)
    return vector(cos(radians), sin(radians)) * length


def to_vec3(value: Expr) -> Expr:
    """Convert a 2D or 3D vector to a vec3. A vec2 lies in the plane z = 0."""
    return vector(value, 0) if value.type == "vec2" else convert(value, "vec3")


def to_type_of(original: Expr, result: Expr) -> Expr:
    """Convert a vec3 back to the type of `original`. A fourth component is kept."""
    if original.type in ("vec4", "color"):
        return convert(vector(result, original.w), original.type)
    return result.xy if original.type == "vec2" else result
