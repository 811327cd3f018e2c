"""The records that pass between nodes and an export of a 3D object or a sky. `hints` makes them public."""

from typing import NamedTuple, Protocol

from fxloom._ir.draw import Draw
from fxloom._ir.expr import Expr


class GamePlayer(NamedTuple):
    """The game's player. `heading` is in degrees about y, from +z to +x."""

    position: Expr
    heading: Expr
    grounded: Expr
    distance: Expr
    """How far it has moved in x and z."""


class GameGround(NamedTuple):
    """The game's ground at one place. `covered` is 1 if there is any there, and otherwise 0."""

    height: Expr
    covered: Expr
    given: Expr
    """Whether the game has named a ground."""


class GameTransform(NamedTuple):
    """Where the game has put the exported object's own node. The axes are unit vectors."""

    position: Expr
    x: Expr
    y: Expr
    z: Expr


class Game(Protocol):
    """What a game supplies to an object that is exported to it. A `spot` is an (x, z)."""

    @property
    def player(self) -> GamePlayer: ...

    @property
    def transform(self) -> GameTransform:
        """If an object reads this, the graph's world is the game's, and does not move with the node."""

    def moves(self, value: Expr) -> bool:
        """Returns whether a value follows `transform`."""

    def ground(self, spot: Expr, center: Expr, size: Expr) -> GameGround:
        """Returns the ground at a spot. The game measures it over a rectangle, which may move."""

    def underside(self, spot: Expr) -> Expr:
        """Returns the height of the lowest surface over a spot, among the player and what else touches."""


class GameSurface(NamedTuple):
    """A surface that an engine draws, under its own cameras and lights."""

    draws: tuple[Draw, ...]
    """Their vertices are in the world. A colour that blends `over` has straight alpha, and the engine fogs
    it, as it does a solid one. Any other is ready for its blend function, with the fog applied."""
    normal: Expr
    """Of each vertex, for the bias of the engine's shadows."""
    casts_shadow: bool
    receives_shadow: bool
    reflected: bool
    premultiplied: bool = False
    """Whether a colour that blends `over` is ready for that function too."""
    center: Expr | None = None
    sort_offset: Expr | float = 0
    """The engine sorts a blended surface by its `center`, as if that were `sort_offset` metres nearer."""
    partly_solid: bool = False
    """Whether it blends, but writes depth and casts shadows where its alpha is 1."""
    only_shadow: bool = False
    ignores_lamps: bool = False
    """Whether point and spot lights leave it as it is."""


class GamePiece(NamedTuple):
    """The surfaces that draw one part of an object."""

    surfaces: tuple[GameSurface, ...]
    if_opaque: tuple[GameSurface, ...] | None = None
    """What to draw instead, if the first surface's alpha is 1 everywhere with the exported values."""


class GameLight(NamedTuple):
    """A point light or a spot light of an engine. Each value is one a frame."""

    position: Expr
    color: Expr
    """Linear RGB. At 1, a white surface that faces the light from 1 m is white."""
    range: Expr
    direction: Expr | None
    """A point light has none."""
    angles: Expr
    """A spot light's inner and outer angle from its axis, in degrees."""
    casts_shadows: bool


class GameObject(NamedTuple):
    """What the method `in_game(engine)` of an object's record returns."""

    pieces: tuple[GamePiece, ...]
    lights: tuple[GameLight, ...]
    offset: Expr
    """How far the object moves the point `engine["point"]`."""
    mirror: tuple[Expr, Expr] | None
    """A point and the normal of the plane that it reflects in."""
    linger: Expr
    """The seconds for which it can still show, once the game has stopped its emitters."""


class GameSky(NamedTuple):
    """What the method `sky(engine)` of a sky's record returns. The draw's one attribute is a direction."""

    draw: Draw
    sun_direction: Expr
    sun_color: Expr
    sky_color: Expr
    ground_color: Expr
    fog_color: Expr
    fog_density: Expr
    """At a distance d, the fog hides 1 − exp(−density × d)."""
