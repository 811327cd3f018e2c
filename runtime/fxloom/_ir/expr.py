"""Expressions: the nodes of the IR's directed acyclic graph.

An expression is immutable and typed. It is also interned: `make` returns the same object whenever it is given
the same parts. So `is` compares two expressions in constant time, and a value that is computed twice is
shared without a pass that eliminates common subexpressions.

Three facts are computed as each expression is made, so that no pass has to walk the graph for them: its free
variables, its rate (how early its value can be known) and its depth.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NoReturn, TypeAlias, cast, overload
from weakref import WeakValueDictionary

from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import (
    AreaRead,
    DrawState,
    Filter,
    Loop,
    Repeat,
    Sampling,
    TextureDescriptor,
    UserCode,
    Wrap,
    WrapKind,
)

Type: TypeAlias = Literal[
    "bool", "int", "uint", "float", "vec2", "vec3", "vec4", "color", "mat4", "image", "draw", "raster"
]

WIDTH: dict[str, int] = {
    "bool": 1,
    "int": 1,
    "uint": 1,
    "float": 1,
    "vec2": 2,
    "vec3": 3,
    "vec4": 4,
    "color": 4,
    "mat4": 16,
}
VECTOR: dict[int, Type] = {1: "float", 2: "vec2", 3: "vec3", 4: "vec4"}


class Rate(IntEnum):
    """The earliest place where a value can be known, leaving aside its free variables."""

    CONSTANT = 0
    FRAME = 1
    GPU = 2
    PIXEL = 3


class Expr:
    """A value at the point being shaded. Operators and swizzles build larger expressions."""

    __slots__ = ("__weakref__", "_args", "_data", "_depth", "_free", "_op", "_rate", "type")

    type: Type
    _op: Op
    _args: tuple[Expr, ...]
    _free: frozenset[str]
    _rate: Rate
    _depth: int
    _data: object
    """The payload, for code that only copies or compares it. To read it, use its typed name below."""

    _numbers: tuple[float, ...]  # CONSTANT
    _name: str  # INPUT, PICTURE, TEXTURE, VARIABLE, ROUND
    _attribute: str | None  # ATTRIBUTE
    _index: int  # COLUMN, TARGET, TEXTURE, UNIFORM
    _indices: tuple[int, ...]  # SWIZZLE
    _names: tuple[str, ...]  # BIND
    _text: str  # INTRINSIC, REFUSAL
    _loop: Loop  # LOOP
    _repeat: Repeat  # REPEAT
    _function: Function  # CALL
    _code: UserCode  # CODE
    _sampling: Sampling  # SAMPLE
    _once: bool | None  # FETCH
    _draw: DrawState  # DRAW
    _textures: tuple[TextureDescriptor, ...]  # RASTER
    _wrap_kind: WrapKind  # WRAPS
    _wrap: Wrap  # MINIFIABLE
    _area_read: AreaRead  # AREA_READ
    _filter: Filter  # PICTURE_READ
    _stated: bool  # PER_PIXEL

    def __bool__(self) -> NoReturn:
        raise TypeError("an expression has no truth value while a node is traced; use select()")

    def __repr__(self) -> str:
        return f"<{self.type} {self._op}{'' if self._data is None else f' {self._data}'}>"

    # `operators.py` defines the operators and the swizzles.
    __add__: ClassVar[Callable[[Expr, Value], Expr]]
    __radd__: ClassVar[Callable[[Expr, Value], Expr]]
    __sub__: ClassVar[Callable[[Expr, Value], Expr]]
    __rsub__: ClassVar[Callable[[Expr, Value], Expr]]
    __mul__: ClassVar[Callable[[Expr, Value], Expr]]
    __rmul__: ClassVar[Callable[[Expr, Value], Expr]]
    __truediv__: ClassVar[Callable[[Expr, Value], Expr]]
    __rtruediv__: ClassVar[Callable[[Expr, Value], Expr]]
    __matmul__: ClassVar[Callable[[Expr, Value], Expr]]
    __lt__: ClassVar[Callable[[Expr, Value], Expr]]
    __le__: ClassVar[Callable[[Expr, Value], Expr]]
    __gt__: ClassVar[Callable[[Expr, Value], Expr]]
    __ge__: ClassVar[Callable[[Expr, Value], Expr]]
    __and__: ClassVar[Callable[[Expr, Value], Expr]]
    __or__: ClassVar[Callable[[Expr, Value], Expr]]
    __xor__: ClassVar[Callable[[Expr, Value], Expr]]
    __lshift__: ClassVar[Callable[[Expr, Value], Expr]]
    __rshift__: ClassVar[Callable[[Expr, Value], Expr]]
    __neg__: ClassVar[Callable[[Expr], Expr]]
    __abs__: ClassVar[Callable[[Expr], Expr]]
    __invert__: ClassVar[Callable[[Expr], Expr]]

    if TYPE_CHECKING:

        def __getattr__(self, swizzle: str) -> Expr: ...


# The typed names of the payload are aliases of one slot, so they cost neither memory nor time.
for _alias in Expr.__annotations__.keys() - vars(Expr).keys():
    if not _alias.startswith("__"):
        setattr(Expr, _alias, vars(Expr)["_data"])


@dataclass(frozen=True)
class Function:
    """A shared function, traced for one list of argument types."""

    name: str
    parameters: tuple[Expr, ...]
    body: Expr
    inverse: str | None
    by_channel: bool
    """Whether each component of the result depends on that of the one argument alone."""

    def undoes(self, other: Function) -> bool:
        return self.inverse == other.name or other.inverse == self.name


Value: TypeAlias = Expr | float | Sequence[Expr | float]
"""An expression, or a Python number or tuple that stands for one."""

_CLOSED: frozenset[str] = frozenset()
_interned: WeakValueDictionary[tuple[Any, ...], Expr] = WeakValueDictionary()
# Looking up a member of an enum is slow, and these are on every path.
_CONSTANT, _FRAME = Rate.CONSTANT, Rate.FRAME
_SPECIAL = frozenset({Op.VARIABLE, Op.BIND, Op.LOOP, Op.RASTER})

# These operations cannot be computed any earlier, whatever their arguments are.
_LEAST_RATE = {
    Op.INPUT: Rate.FRAME,
    Op.PICTURE: Rate.FRAME,
    Op.ROUND: Rate.FRAME,
    Op.TEXTURE: Rate.GPU,
    Op.SAMPLE: Rate.GPU,
    Op.CODE: Rate.GPU,
    Op.INTRINSIC: Rate.GPU,
    Op.ATTRIBUTE: Rate.GPU,
    Op.ITERATION: Rate.GPU,
    Op.UNIFORM: Rate.GPU,
    Op.FRAGMENT: Rate.PIXEL,
    Op.INTERPOLATE: Rate.PIXEL,
    Op.DDX: Rate.PIXEL,
    Op.DDY: Rate.PIXEL,
}


_Args: TypeAlias = tuple[Expr, ...]
_Named: TypeAlias = Literal[Op.INPUT, Op.PICTURE, Op.TEXTURE, Op.VARIABLE, Op.ROUND]
_Indexed: TypeAlias = Literal[Op.COLUMN, Op.TARGET, Op.TEXTURE, Op.UNIFORM]


# The overloads say which payload each operation takes.
@overload
def make(op: Literal[Op.CONSTANT], type: Type, args: _Args, data: tuple[float, ...]) -> Expr: ...
@overload
def make(op: _Named, type: Type, args: _Args, data: str) -> Expr: ...
@overload
def make(op: Literal[Op.ATTRIBUTE], type: Type, args: _Args, data: str | None) -> Expr: ...
@overload
def make(op: _Indexed, type: Type, args: _Args, data: int) -> Expr: ...
@overload
def make(op: Literal[Op.SWIZZLE], type: Type, args: _Args, data: tuple[int, ...]) -> Expr: ...
@overload
def make(op: Literal[Op.BIND], type: Type, args: _Args, data: tuple[str, ...]) -> Expr: ...
@overload
def make(op: Literal[Op.INTRINSIC, Op.REFUSAL], type: Type, args: _Args, data: str) -> Expr: ...
@overload
def make(op: Literal[Op.LOOP], type: Type, args: _Args, data: Loop) -> Expr: ...
@overload
def make(op: Literal[Op.REPEAT], type: Type, args: _Args, data: Repeat) -> Expr: ...
@overload
def make(op: Literal[Op.CALL], type: Type, args: _Args, data: Function) -> Expr: ...
@overload
def make(op: Literal[Op.CODE], type: Type, args: _Args, data: UserCode) -> Expr: ...
@overload
def make(op: Literal[Op.SAMPLE], type: Type, args: _Args, data: Sampling) -> Expr: ...
@overload
def make(op: Literal[Op.FETCH], type: Type, args: _Args, data: bool | None) -> Expr: ...
@overload
def make(op: Literal[Op.DRAW], type: Type, args: _Args, data: DrawState) -> Expr: ...
@overload
def make(op: Literal[Op.RASTER], type: Type, args: _Args, data: tuple[TextureDescriptor, ...]) -> Expr: ...
@overload
def make(op: Literal[Op.WRAPS], type: Type, args: _Args, data: WrapKind) -> Expr: ...
@overload
def make(op: Literal[Op.MINIFIABLE], type: Type, args: _Args, data: Wrap) -> Expr: ...
@overload
def make(op: Literal[Op.AREA_READ], type: Type, args: _Args, data: AreaRead) -> Expr: ...
@overload
def make(op: Literal[Op.PICTURE_READ], type: Type, args: _Args, data: Filter) -> Expr: ...
@overload
def make(op: Literal[Op.PER_PIXEL], type: Type, args: _Args, data: bool) -> Expr: ...
@overload
def make(op: Op, type: Type, args: _Args = ()) -> Expr: ...
def make(op: Op, type: Type, args: _Args = (), data: Any = None) -> Expr:
    """Returns the one expression that has these parts. It neither checks nor simplifies them."""
    key = (op, type, args, data)
    if (expr := _interned.get(key)) is not None:
        return expr
    expr = Expr()
    expr._op, expr.type, expr._args, expr._data = key
    rate, depth, free = _LEAST_RATE.get(op, _CONSTANT), 0, _CLOSED
    for arg in args:
        if arg._rate > rate:
            rate = arg._rate
        if arg._depth >= depth:
            depth = arg._depth + 1
        if not arg._free <= free:
            free = free | arg._free if free else arg._free
    if op in _SPECIAL:
        if op is Op.VARIABLE:
            free = free | {expr._name}
        elif op is Op.BIND:
            free = args[0]._free.difference(expr._names).union(*(value._free for value in args[1:]))
        elif op is Op.LOOP:
            names = expr._loop.names  # There are as many names as the count and the start values together.
            outside, inside = args[: len(names)], args[len(names) :]
            free = _CLOSED.union(*(e._free for e in outside), *(e._free.difference(names) for e in inside))
        else:  # A raster's pixels are its own, so its image is the same for every pixel that reads it.
            rate = Rate.GPU
    expr._rate, expr._depth, expr._free = rate, depth, free
    return _interned.setdefault(key, expr)


remake = cast("Callable[[Op, Type, _Args, object], Expr]", make)
"""`make` for code that handles any operation, and passes on a payload that it took from an expression."""


def on_cpu(expr: Expr) -> bool:
    """Whether an expression has one value per frame, which the host can compute."""
    return expr._rate <= _FRAME and not expr._free
