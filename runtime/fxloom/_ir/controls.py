"""Live input: the state of the pointer, its buttons and the keys at the present step."""

from typing import Literal, NamedTuple, get_args

from fxloom._base.errors import FxloomError, suggest
from fxloom._ir.expr import Expr, Type, make
from fxloom._ir.group_rate import group_step_rate
from fxloom._ir.opcodes import Op

Button = Literal["mouse_left", "mouse_middle", "mouse_right"]
# fmt: off
Key = Literal[
    "space", "enter", "escape", "tab", "backspace", "shift", "control", "alt", "left", "right", "up", "down",
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
]
# fmt: on
BUTTONS: tuple[str, ...] = get_args(Button)
KEYS: tuple[str, ...] = get_args(Key)

POINTER, POINTER_IDLE = "pointer", "pointer_idle"
CONTROLS = (POINTER, POINTER_IDLE, *BUTTONS, *KEYS)
"""The inputs of a Plan that a take fills in."""


class PointerState(NamedTuple):
    uv: Expr
    previous: Expr
    """Its uv a step ago."""
    idle: Expr
    """Whether there has been no input from it yet."""


class ButtonState(NamedTuple):
    down: Expr
    """True for one step at least, however brief the press."""
    pressed: Expr
    """Whether it went down since the step before."""
    idle: Expr
    """Whether there has been no input yet from the pointer or, for a key, from any key."""


def pointer_state() -> PointerState:
    """Where the pointer is. It changes once a step, so it does not depend on the frame rate."""
    places = _control("vec4", POINTER)
    return PointerState(places.xy, places.zw, _control("bool", POINTER_IDLE))


def button_state(name: Button | Key) -> ButtonState:
    """The state of a key, or of one of the pointer's buttons."""
    require_button(name)
    flags = _control("vec3", name)
    return ButtonState(flags.x > 0, flags.y > 0, flags.z > 0)


def _control(type: Type, name: str) -> Expr:
    """In a group with its own step rate, the name holds that rate until `_compile/clocks.py` replaces it."""
    rate = group_step_rate.get()
    return make(Op.INPUT, type, (), f"{name}@{rate}" if rate else name)


def parse_control(input: str) -> tuple[str, float | None] | None:
    """Return the control that a traced input stands for and its group's step rate, or None if it is none."""
    name, _, rate = input.partition("@")
    return (name, float(rate) if rate else None) if name in CONTROLS and ":" not in input else None


def require_button(name: str) -> None:
    if name not in BUTTONS and name not in KEYS:
        hint = suggest(name.lower(), (*BUTTONS, *KEYS))
        raise FxloomError(f"there is no key or button {name[:40]!r}{hint}")
