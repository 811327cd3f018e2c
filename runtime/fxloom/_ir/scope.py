"""Names and their scopes: variables, `bind`, counted loops and shared functions.

A field is an expression with free variables, such as `uv` and `time`. Variables have dynamic scope: a node
reads `uv` without knowing where it comes from, and the nearest `bind` downstream gives it its value. That is
how a warp moves any source, and how a draw supplies a mesh's attributes.

A loop's index and carried values are variables too. Their names have the form `#LEVEL.SLOT`, where the level
is the depth of nesting. Because the names do not come from a counter, two equal loops are one expression.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any, TypeVar

from fxloom._base.errors import FxloomError
from fxloom._ir.expr import Expr, Function, Type, Value, make
from fxloom._ir.fold import build
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import Loop
from fxloom._ir.typed import convert, lift, wider

_nesting: ContextVar[int] = ContextVar("nesting", default=0)


def variable(name: str, type: Type, default: Value | None = None) -> Expr:
    """A value that `bind` or a mesh supplies further downstream. Where nothing does, it is `default`."""
    return make(Op.VARIABLE, type, () if default is None else (convert(default, type),), name)


def bind(field: Value, /, **values: Value) -> Expr:
    """The field with some variables changed, still in the same shader: `bind(field, uv=uv() + offset)`."""
    expr = lift(field)
    used = {name: lift(value) for name, value in sorted(values.items()) if name in expr._free}
    return make(Op.BIND, expr.type, (expr, *used.values()), tuple(used)) if used else expr


def depends_on(field: Expr, name: str) -> bool:
    """Whether a field reads a variable that it does not bind itself."""
    return name in field._free


def refusal(type: Type, message: str) -> Expr:
    """An error on this node, if a picture turns out to need this value. It suits a variable's default."""
    return make(Op.REFUSAL, type, (), message)


def loop_variable_names(level: int, count: int) -> tuple[str, ...]:
    """Names a loop's index and carried values. An enclosing loop has a lower level, and so other names."""
    return tuple(f"#{level}.{slot}" for slot in range(count))


def is_loop_variable(name: str) -> bool:
    return name.startswith("#")


def loop_level(variable_name: str) -> int:
    return int(variable_name[1:].partition(".")[0])


def loop(count: Value, start: Sequence[Value], body: Callable[..., Sequence[Value]]) -> tuple[Expr, ...]:
    """Run `body(index, *values)` `count` times, each time on the values that it last returned."""
    values = [lift(value) for value in start]
    level = _nesting.get()
    names = loop_variable_names(level, len(values) + 1)
    token = _nesting.set(level + 1)
    try:
        while True:  # A start of plain 0 widens to whatever the body makes of it.
            carried = [variable(name, value.type) for name, value in zip(names[1:], values, strict=True)]
            results = [lift(result) for result in body(variable(names[0], "int"), *carried)]
            widened = [convert(a, wider(a.type, b.type)) for a, b in zip(values, results, strict=True)]
            if widened == values:
                break
            values = widened
    finally:
        _nesting.reset(token)
    steps = [convert(result, value.type) for result, value in zip(results, values, strict=True)]
    args = (convert(count, "int"), *values, *steps)
    return tuple(make(Op.LOOP, value.type, args, Loop(names, slot)) for slot, value in enumerate(values))


def loop_parts(expr: Expr) -> tuple[list[Expr], Expr, tuple[Expr, ...], tuple[Expr, ...]]:
    """Returns a loop's variables (the index first), its count, its start values and its next values."""
    names = expr._loop.names
    count, starts, steps = expr._args[0], expr._args[1 : len(names)], expr._args[len(names) :]
    types: list[Type] = ["int", *(start.type for start in starts)]
    return list(map(variable, names, types)), count, starts, steps


def loop_results(expr: Expr) -> list[Expr]:
    """Given one result of a loop, returns all of them."""
    names, starts = expr._loop.names, loop_parts(expr)[2]
    return [make(Op.LOOP, start.type, expr._args, Loop(names, slot)) for slot, start in enumerate(starts)]


F = TypeVar("F", bound=Callable[..., Expr])


def shared(definition: F, inverse: str | None = None) -> F:
    """Make a function of expressions one function in the shader, however often it is called.

    It may use nothing but its arguments. `inverse` names a shared function that undoes it.
    """
    return _share(definition, inverse, by_channel=False)


def shared_curve(definition: F, inverse: str | None = None) -> F:
    """As `shared`, for a function that treats each component on its own."""
    return _share(definition, inverse, by_channel=True)


def _share(definition: F, inverse: str | None, by_channel: bool) -> F:
    @cache
    def traced(*types: Type) -> Function:
        names = definition.__code__.co_varnames[: len(types)]
        parameters = tuple(variable(f"${name}", type) for name, type in zip(names, types, strict=True))
        body = lift(definition(*parameters))
        if body._rate or body._free - {parameter._name for parameter in parameters}:
            raise FxloomError(f"the shared function {definition.__name__} may use only its arguments")
        return Function(definition.__name__.strip("_"), parameters, body, inverse, by_channel)

    @wraps(definition)
    def call(*values: Value) -> Any:
        args = tuple(lift(value) for value in values)
        function = traced(*(arg.type for arg in args))
        return build(Op.CALL, function.body.type, args, function)

    return call  # type: ignore[return-value]
