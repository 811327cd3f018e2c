"""What a scene is made of: the pieces of objects that the renderer draws, and lights."""

from dataclasses import dataclass
from typing import Literal

from fxloom.node import Expr, dot, lift
from fxloom_nodes.scene3d.billboards import Billboard
from fxloom_nodes.scene3d.meshes import AlphaMode, Part
from fxloom_nodes.scene3d.transforms import Transform

Sides = Literal["auto", "front", "back", "both", "foliage"]
Blending = Literal["over", "add", "premultiplied", "multiply"]
Mode = AlphaMode | Literal["mixed"]
"""A `mixed` piece is solid where its alpha is 1, and blended elsewhere."""
SOLID_ALPHA = 0.999
"""An alpha of at least this counts as 1. Filtering leaves 1 slightly lower, and 254/255 is below this."""


@dataclass(frozen=True)
class ObjectPiece:
    """One part of an object, with all that its draws need."""

    part: Part
    transform: Transform
    color: Expr
    normal: Expr
    given_alpha: Expr
    """The object's `alpha` input."""
    alpha: Expr
    """The `alpha` input multiplied by the colour's alpha."""
    unshaded_alpha: Expr
    """The alpha for the shadow map. It ignores shadows, because the map cannot read itself."""
    offset: Expr
    mode: Mode
    cutoff: Expr | float
    sides: Sides | Literal["flat"]
    """A `flat` piece shows both sides and cannot cover itself, so one draw is enough to blend it."""
    casts_shadow: bool
    receives_shadow: bool
    reflected: bool
    blending: Blending = "over"
    depth: Literal["off", "test", "write"] = "test"
    """`blending` and `depth` are for blended pixels. Solid ones always test and write depth."""
    billboard: Billboard = "off"
    soft_distance: Expr | None = None
    """It fades out over this many metres in front of the solid scene."""
    sort_center: Expr | None = None
    """The point by which it is sorted, if not the centre of its bounding box."""
    sort_offset: Expr = lift(0)
    """It is sorted as if it were this many metres nearer."""
    linger: Expr = lift(0)
    """The seconds for which it can still show after every emitter has stopped."""

    @property
    def adds_light(self) -> bool:
        """Whether it can give colour without alpha."""
        return self.blending in ("add", "premultiplied")


@dataclass(frozen=True)
class Light:
    """A point light or a spot light. Each value is one a frame."""

    position: Expr
    color: Expr
    """Linear RGB times the intensity. At 1, a white surface that faces the light from 1 m is white."""
    range: Expr
    """The distance in metres at which it has faded to nothing."""
    direction: Expr | None = None
    """The unit vector along which a spot light shines. A point light has none."""
    inner_angle: Expr = lift(0)
    outer_angle: Expr = lift(0)
    """From the axis, in degrees. A spot light is full within the inner angle, and dark past the outer."""
    shadow_size: Expr | None = None
    """The side of its shadow maps in pixels, if it casts shadows."""

    @property
    def is_on(self) -> Expr:
        return (dot(self.color, 1) > 0) & (self.range > 0)
