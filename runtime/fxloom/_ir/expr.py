"""Expressions: immutable, typed and interned, so that equal work is one object."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, Literal, NoReturn, TypeAlias
from weakref import WeakValueDictionary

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
    _op: str
    _args: tuple[Expr, ...]
    _data: Any
    _free: frozenset[str]
    _rate: Rate
    _depth: int

    def __bool__(self) -> NoReturn:
        raise TypeError("an expression has no truth value while a node is traced; use select()")

    def __repr__(self) -> str:
        return f"<{self.type} {self._op}{'' if self._data is None else f' {self._data}'}>"

    def __getattr__(self, name: str) -> Expr:
        for letters in ("xyzw", "rgba"):
            if 0 < len(name) <= 4 and all(letter in letters for letter in name):
                return typed.components(self, [letters.index(letter) for letter in name])
        raise AttributeError(name)

    def __add__(self, other: Value) -> Expr:
        return typed.apply("add", self, other)

    def __radd__(self, other: Value) -> Expr:
        return typed.apply("add", other, self)

    def __sub__(self, other: Value) -> Expr:
        return typed.apply("subtract", self, other)

    def __rsub__(self, other: Value) -> Expr:
        return typed.apply("subtract", other, self)

    def __mul__(self, other: Value) -> Expr:
        return typed.apply("multiply", self, other)

    def __rmul__(self, other: Value) -> Expr:
        return typed.apply("multiply", other, self)

    def __truediv__(self, other: Value) -> Expr:
        return typed.apply("divide", self, other)

    def __rtruediv__(self, other: Value) -> Expr:
        return typed.apply("divide", other, self)

    def __neg__(self) -> Expr:
        return typed.apply("negate", self)

    def __abs__(self) -> Expr:
        return typed.apply("abs", self)

    def __matmul__(self, other: Value) -> Expr:
        return typed.transform(self, other)

    def __lt__(self, other: Value) -> Expr:
        return typed.apply("less", self, other)

    def __le__(self, other: Value) -> Expr:
        return typed.apply("at_most", self, other)

    def __gt__(self, other: Value) -> Expr:
        return typed.apply("less", other, self)

    def __ge__(self, other: Value) -> Expr:
        return typed.apply("at_most", other, self)

    def __and__(self, other: Value) -> Expr:
        return typed.apply("and" if self.type == "bool" else "bit_and", self, other)

    def __or__(self, other: Value) -> Expr:
        return typed.apply("or" if self.type == "bool" else "bit_or", self, other)

    def __invert__(self) -> Expr:
        return typed.apply("not", self)

    def __xor__(self, other: Value) -> Expr:
        return typed.apply("bit_xor", self, other)

    def __lshift__(self, other: Value) -> Expr:
        return typed.apply("shift_left", self, other)

    def __rshift__(self, other: Value) -> Expr:
        return typed.apply("shift_right", self, other)


Value: TypeAlias = Expr | float | Sequence[Expr | float]
"""An expression, or a Python number or tuple that stands for one."""

_CLOSED: frozenset[str] = frozenset()
_interned: WeakValueDictionary[tuple[Any, ...], Expr] = WeakValueDictionary()
_CONSTANT, _FRAME = Rate.CONSTANT, Rate.FRAME  # Looking a member up is slow, and these are on every path.

# What is known no earlier than this, whatever its arguments.
_LEAST_RATE = {
    "input": Rate.FRAME,
    "picture": Rate.FRAME,
    "texture": Rate.GPU,
    "sample": Rate.GPU,
    "code": Rate.GPU,
    "spelt": Rate.GPU,
    "attribute": Rate.GPU,
    "iteration": Rate.GPU,
    "uniform": Rate.GPU,
    "fragment": Rate.PIXEL,
    "interpolate": Rate.PIXEL,
    "ddx": Rate.PIXEL,
    "ddy": Rate.PIXEL,
}


def make(op: str, type: Type, args: tuple[Expr, ...] = (), data: Any = None) -> Expr:
    """The one expression with these parts, neither checked nor simplified."""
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
    if op == "variable":
        free = free | {data}
    elif op == "bind":
        free = args[0]._free.difference(data).union(*(value._free for value in args[1:]))
    elif op == "loop":
        names = data[0]  # The index, then a name for each carried value: as many as the count and the starts.
        outside, inside = args[: len(names)], args[len(names) :]
        free = _CLOSED.union(*(e._free for e in outside), *(e._free.difference(names) for e in inside))
    elif op == "raster":
        rate = Rate.GPU
    expr._rate, expr._depth, expr._free = rate, depth, free
    return _interned.setdefault(key, expr)


def on_cpu(expr: Expr) -> bool:
    """Whether an expression has one value a frame, which the host can work out."""
    return expr._rate <= _FRAME and not expr._free


from fxloom._ir import typed  # noqa: E402  The operators above and `typed` need each other.
