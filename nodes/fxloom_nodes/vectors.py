"""Taking vectors apart, putting them together, and their geometry."""

from typing import Literal, NamedTuple

from fxloom.node import Field, Float, convert, lift, node, port, rgba, split, vector


class Components(NamedTuple):
    x: Float
    y: Float
    z: Float
    w: Float


@node("Vector", name="split", synonyms=("separate", "channels", "rgba", "break"))
def split_node(value: Field = port((0, 0, 0, 1))) -> Components:
    """The components of a vector, or a colour's linear red, green, blue and alpha. A missing one is 0."""
    parts = split(value)
    return Components(*(split(convert(value, "vec4")) if len(parts) == 1 else [*parts, lift(0), lift(0)][:4]))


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
