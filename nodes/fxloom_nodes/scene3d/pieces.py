"""What an object is made of, once it has its place and its fields."""

from dataclasses import dataclass
from typing import Literal

from fxloom.node import Expr
from fxloom_nodes.scene3d.meshes import AlphaMode, Part
from fxloom_nodes.scene3d.transforms import Transform

Sides = Literal["auto", "front", "both", "foliage"]
Mode = AlphaMode | Literal["mixed"]
"""A `mixed` piece is solid where its alpha is 1, and blended elsewhere."""
SOLID_ALPHA = 0.999
"""From here up, alpha counts as 1. Filtering leaves it a little short, and 254/255 is below this."""


@dataclass(frozen=True)
class Piece:
    """One part of an object, with all that its draws need."""

    part: Part
    transform: Transform
    color: Expr
    normal: Expr
    given_alpha: Expr
    """The object's own input."""
    alpha: Expr
    """That times the colour's."""
    unshaded_alpha: Expr
    """For the shadow map, which the colour's own shading cannot read."""
    offset: Expr
    mode: Mode
    cutoff: Expr | float
    sides: Sides
    casts_shadow: bool
    receives_shadow: bool
    reflected: bool
