"""Describes a node's ports, and derives them from a function's signature."""

import inspect
import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, Union, get_args, get_origin, get_type_hints

from fxloom._ir.expr import Expr
from fxloom._ir.opcodes import Op
from fxloom._ir.trace_context import PictureFile
from fxloom._ir.typed import IDENTITY

Float: TypeAlias = Annotated[Expr, "float"]
Int: TypeAlias = Annotated[Expr, "int"]
Bool: TypeAlias = Annotated[Expr, "bool"]
Vec2: TypeAlias = Annotated[Expr, "vec2"]
Vec3: TypeAlias = Annotated[Expr, "vec3"]
Vec4: TypeAlias = Annotated[Expr, "vec4"]
Color: TypeAlias = Annotated[Expr, "color"]
Mat4: TypeAlias = Annotated[Expr, "mat4"]
"""A matrix. It has no literal, and is the identity until it is wired."""
Number: TypeAlias = Annotated[Expr, "number"]
"""A float, a vector or a colour. All of a node's Number inputs must be able to meet in one type."""
Field: TypeAlias = Annotated[Expr, "field"]
"""Any field, as it comes."""
Feedback: TypeAlias = Annotated[Expr | None, "feedback"]
"""A field that may depend on the node's own output. It is None until that has been traced."""

FIELD_TYPES = ("float", "int", "bool", "vec2", "vec3", "vec4", "color")
OPEN_TYPES = ("number", "field", "feedback", "any")
"""Types of ports that take whatever field arrives."""
MATRIX_PORTS = ("mat4", "field", "feedback", "any")
"""Types of ports that take a matrix."""
PATH_TYPES = ("file", "picture", "image")


@dataclass(frozen=True)
class Gradient:
    """Colours at positions, in order."""

    stops: tuple[tuple[Expr, Expr], ...]


@dataclass(frozen=True)
class Curve:
    """Values at positions, in order."""

    stops: tuple[tuple[Expr, Expr], ...]


@dataclass(frozen=True)
class Port:
    name: str
    type: str
    default: Any = None
    """A literal as it is written in a file, or the field that the port has when nothing is connected."""
    min: float | None = None
    max: float | None = None
    options: tuple[str, ...] = ()
    setting: bool = False
    """Whether it holds a plain Python value. Changing that value traces the node again."""
    many: bool = False
    uniform: bool = False
    required: bool = False
    numbers: tuple[int, ...] = ()
    """What each option stands for, unless that is its index."""
    unused: bool = False
    """Whether this node's settings leave the input unread. It is accepted, but not offered."""
    section: str = ""
    """The heading under which a parameter's port is listed."""

    @property
    def choices(self) -> dict[str, int]:
        return dict(zip(self.options, self.numbers or range(len(self.options)), strict=True))

    def option_for(self, value: Any) -> str | None:
        """Returns the option that a literal selects, by its name or its number."""
        return next((name for name, number in self.choices.items() if value in (name, number)), None)

    @property
    def literal(self) -> Any:
        """The default as it is saved."""
        return None if isinstance(self.default, Expr) else self.default

    @property
    def type_text(self) -> str:
        return f"list of {self.type}" if self.many else self.type

    @property
    def default_text(self) -> str:
        if isinstance(self.default, Expr):
            return self.default._name if self.default._op is Op.VARIABLE else "automatic"
        return "" if self.default is None else json.dumps(self.default)

    @property
    def range_text(self) -> str:
        if self.min is None or self.max is None:
            return ", ".join(self.options)
        return f"{self.min:g} to {self.max:g}"


def port(
    default: Any = None,
    min: float | None = None,
    max: float | None = None,
    *,
    options: tuple[str, ...] | Mapping[str, int] = (),
    uniform: bool = False,
) -> Any:
    """Describe an input, as the default of its argument.

    `default` is a literal or a field. `min` and `max` are a slider's range and do not clamp. `options` names
    the values 0, 1, 2… of an Int, or as a mapping any others. A `uniform` input is refused if it varies by
    pixel.
    """
    numbers = tuple(options.values()) if isinstance(options, Mapping) else ()
    numbers = () if numbers == tuple(range(len(numbers))) else numbers
    return Port("", "", _as_json(default), min, max, tuple(options), uniform=uniform, numbers=numbers)


def _as_json(value: Any) -> Any:
    return [_as_json(item) for item in value] if isinstance(value, tuple | list) else value


_SETTINGS = {bool: "bool", int: "int", float: "float", str: "text", Path: "file", PictureFile: "picture"}
DEFAULTS: dict[str, Any] = {
    **dict.fromkeys((*OPEN_TYPES, "float", "int"), 0),
    "bool": False,
    "vec2": [0, 0],
    "vec3": [0, 0, 0],
    "vec4": [0, 0, 0, 0],
    "color": "#808080",
    "mat4": IDENTITY,
    "gradient": [[0, "#000000"], [1, "#ffffff"]],
    "curve": [[0, 0], [1, 1]],
    "text": "",
}


class Ports(NamedTuple):
    """The ports that a node works out from its settings. A type is a wire's name, such as `vec2`."""

    inputs: Mapping[str, tuple[str, Any]]
    """Each one's type, and its default or `port(...)`."""
    outputs: Mapping[str, str]
    unused: Collection[str] = ()
    """Arguments of the node's function that it does not read. They are shown only where they are set."""


def described(name: str, type: str, default: Any) -> Port:
    return completed(replace(default if isinstance(default, Port) else port(default), name=name, type=type))


def can_be_delayed(type: str) -> bool:
    """Tells whether a delay can carry a wire of this type. It cannot carry a record, such as particles."""
    return type in (*FIELD_TYPES, *OPEN_TYPES)


def wire_type(value_class: type) -> str:
    """Returns the name of the wire type for a record class that a node library defines."""
    return getattr(value_class, "wire_type", record_name(value_class))


def record_name(value_class: type) -> str:
    """Returns the name by which a record's preview is found. For a subclass it may not be the wire's."""
    return "text" if value_class is str else value_class.__name__.lower()


def _typed(base: Port, hint: Any) -> Port:
    origin, args = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return replace(base, type=args[1])
    if origin is list:
        return replace(_typed(base, args[0]), many=True)
    if origin is Literal:
        return replace(base, type="choice", options=args, setting=True)
    if origin in (Union, UnionType):
        (present,) = (arg for arg in args if arg is not NoneType)
        return replace(_typed(base, present), required=False)
    if hint is Expr:
        return replace(base, type="field")
    if hint in _SETTINGS:
        return replace(base, type=_SETTINGS[hint], setting=True, required=hint in (Path, PictureFile))
    return replace(base, type=wire_type(hint), required=hint not in (Gradient, Curve))


def completed(port: Port) -> Port:
    """Returns the port with its type's default, if it has none of its own."""
    if port.default is not None:
        return port
    return replace(port, default=[] if port.many else next(iter(port.options), DEFAULTS.get(port.type)))


def read_signature(function: Callable[..., Any]) -> tuple[dict[str, Port], dict[str, str]]:
    """Returns a function's inputs by argument name, and its output types. `from_` is the port `from`."""
    hints = get_type_hints(function, include_extras=True)
    inputs = {}
    for name, argument in inspect.signature(function).parameters.items():
        if argument.kind is argument.VAR_KEYWORD:
            continue
        if name not in hints:
            raise TypeError(f"the argument {name!r} of the node {function.__name__} has no type")
        default = None if argument.default is argument.empty else argument.default
        base = default if isinstance(default, Port) else port(default)
        inputs[name] = completed(_typed(replace(base, name=name.removesuffix("_")), hints[name]))
    result = hints.get("return", Expr)
    if get_origin(result) is dict:
        return inputs, {"out": "field"}
    named = get_type_hints(result, include_extras=True) if _is_named_tuple(result) else {"out": result}
    return inputs, {name: _typed(port(), hint).type for name, hint in named.items()}


def _is_named_tuple(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, tuple)
