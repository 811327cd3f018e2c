"""The line through a curve's points, as the `curves` node itself works it out."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from fxloom import _literals
from fxloom._emit import scalar
from fxloom._lang.expr import make
from fxloom._ports import Port
from fxloom._registry import default_value, node_types


def heights(stops: Sequence[Any], places: Iterable[float]) -> list[float]:
    node = node_types()["curves"]
    inputs = {name: default_value(port) for name, port in node.inputs.items()}
    curve = _literals.parse(stops, Port("", "curve"), Path())
    height = node.function(**{**inputs, "color": make("input", "float", (), "x"), "curve": curve})
    program = scalar.program([[height]])
    return [program({"x": (float(x),)}, {})[0][0] for x in places]
