"""Moving a field about. Each node evaluates its source at another place, exactly and in the same shader."""

from fxloom.node import Field, Vec2, bind, node, port, uv


@node("Space", synonyms=("displace", "distort", "offset"))
def warp(source: Field = port(0), offset: Vec2 = port((0, 0), -1, 1)) -> Field:
    """`source` at uv + `offset`."""
    return bind(source, uv=uv() + offset)
