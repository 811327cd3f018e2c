"""Values that an editor shows, worked out by the very expressions that a render uses."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from fxloom._codegen import host_code
from fxloom._compile.resolve import Resolver
from fxloom._ir.expr import Expr, make
from fxloom._ir.scope import variable
from fxloom._media.picture import Picture
from fxloom._registry import literals
from fxloom._registry.node_types import default_value, node_types
from fxloom._registry.ports import Port


def function_of(
    expr: Expr, name: str = "time", tables: Mapping[str, Picture] | None = None
) -> Callable[[float], Sequence[Any]]:
    """An expression's components, given the value of its one variable."""
    program = host_code.program([[Resolver({}).resolve(expr, {name: make("input", "float", (), name)})]])
    return lambda value: program({name: (float(value),)}, tables or {})[0]


def heights(stops: Sequence[Any], places: Iterable[float]) -> list[float]:
    """The line through a curve's points, as the `curves` node has it."""
    node = node_types()["curves"]
    inputs = {name: default_value(port) for name, port in node.inputs.items()}
    curve = literals.parse(stops, Port("", "curve"), Path())
    height = function_of(node.function(**{**inputs, "color": variable("x", "float"), "curve": curve}), "x")
    return [height(x)[0] for x in places]
