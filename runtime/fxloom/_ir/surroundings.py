"""What a flat effect can know of the game around it: its place in the world, and the screen behind it.

Each is a variable with a default, which holds wherever no game supplies it. `_compile/hosts/sprite.py`
replaces the variables for a host that does.
"""

from fxloom._ir.color import from_srgb
from fxloom._ir.draw import NO_IMAGE, sample
from fxloom._ir.expr import Expr, Value, make
from fxloom._ir.opcodes import Op
from fxloom._ir.scope import variable
from fxloom._ir.space import canvas, screen
from fxloom._ir.typed import convert, rgba, select

WORLD = (
    variable("world_origin", "vec2", canvas() * (-0.5, 0.5)),
    variable("world_right", "vec2", (1, 0)),
    variable("world_down", "vec2", (0, -1)),
)
"""The world position of the canvas's top left corner, and its change for one canvas pixel right and down."""
BACKDROP_PLACE = tuple(variable(f"backdrop_{part}", "vec2", 0) for part in ("origin", "right", "down"))
"""The same for the uv in `BACKDROP`."""
BACKDROP = make(Op.VARIABLE, "image", (NO_IMAGE,), "backdrop")
"""What the game has drawn so far, sRGB-encoded."""
HAS_BACKDROP = variable("has_backdrop", "bool", False)


def emitting() -> Expr:
    """True, until a game stops an effect that was exported as a 3D object."""
    return variable("emitting", "bool", True)


def world_point() -> Expr:
    """The place in a game's world, in pixels with y up. Outside a game, the canvas's centre is the origin."""
    return _mapped(*WORLD)


def world_scale() -> Expr:
    """How many of the world's pixels a canvas pixel is wide and high. Outside a game, both are 1.

    A material that reads it is shaded for each screen pixel, even on a pixel art canvas.
    """
    return variable("world_scale", "vec2", (1, 1))


def backdrop(stand_in: Value) -> Expr:
    """The opaque colour that a game has drawn behind this place. Outside a game, it is `stand_in`."""
    behind = from_srgb(sample(BACKDROP, _mapped(*BACKDROP_PLACE)).rgb)
    return rgba(select(HAS_BACKDROP, behind, convert(stand_in, "color").rgb))


def _mapped(origin: Expr, right: Expr, down: Expr) -> Expr:
    position = canvas() * screen()  # Not `pixel()`, which an export counts from the screen's corner.
    return origin + right * position.x + down * position.y
