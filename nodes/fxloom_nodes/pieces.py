"""What an object is made of, once it has its place and its fields."""

from dataclasses import dataclass
from typing import Literal

from fxloom.node import Expr
from fxloom_nodes.meshes_3d import AlphaMode, Part
from fxloom_nodes.transforms_3d import Transform

Sides = Literal["auto", "front", "both", "foliage"]


@dataclass(frozen=True)
class Piece:
    """One part of an object, with all that its draws need."""

    part: Part
    transform: Transform
    color: Expr
    normal: Expr
    alpha: Expr
    unshaded_alpha: Expr
    """For the shadow map, which the colour's own shading cannot read."""
    offset: Expr
    mode: AlphaMode
    cutoff: Expr | float
    sides: Sides
    casts_shadow: bool
    receives_shadow: bool
    reflected: bool
