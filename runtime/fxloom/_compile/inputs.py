"""Turns the values and wires on a node's inputs into the arguments of its function."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from fxloom._base.errors import FxloomError, located
from fxloom._compile.flat_graph import FlatGraph, FlatNode, Input, Wire, Written, items
from fxloom._document import keyframes
from fxloom._ir.expr import WIDTH, Expr, make
from fxloom._ir.opcodes import Op
from fxloom._ir.trace_context import PictureFile
from fxloom._ir.typed import convert, converts, lift, select, wider
from fxloom._ir.uniform import for_cpu, varies_by_pixel
from fxloom._registry import literals
from fxloom._registry.node_types import default_value
from fxloom._registry.ports import FIELD_TYPES, MATRIX_PORTS, OPEN_TYPES, Curve, Gradient, Port, wire_type
from fxloom._registry.structural_names import OUTPUT, PARAMETER, REROUTE

Values = dict[str, Any]
"""The Plan's inputs by name: a tuple of numbers for a field."""


def input_name(id: str, port: str) -> str:
    return f"{id}:{port}"


def keep_live(value: Any, name: str, values: Values) -> Any:
    """Replaces a constant or a ramp with named inputs of the Plan, and puts their numbers in `values`."""
    if isinstance(value, Gradient | Curve):
        stops = [
            (keep_live(at, f"{name}:{index}:at", values), keep_live(held, f"{name}:{index}", values))
            for index, (at, held) in enumerate(value.stops)
        ]
        return replace(value, stops=tuple(stops))
    if isinstance(value, Expr) and value._op is Op.CONSTANT:
        values[name] = value._numbers
        return make(Op.INPUT, value.type, (), name)
    return value


class Arguments:
    """Reads inputs for one trace of a graph, and notes which stay live and which are frozen."""

    def __init__(self, graph: FlatGraph, output_of: Callable[[Wire], Any]) -> None:
        self._graph = graph
        self._output_of = output_of
        self.values: Values = {}
        self.frozen: set[str] = set()
        """The parameters that reach a setting."""

    def of(self, id: str, node: FlatNode, ports: Mapping[str, Port], live: bool) -> dict[str, Any]:
        arguments, common = {}, None  # The `number` inputs of a node must have a type in common.
        for key, port in ports.items():
            input = node.inputs.get(port.name)
            place = input.place if isinstance(input, Wire | Written) else node.place.at(port.name)
            with located(place):
                values = self._read(input, port, input_name(id, port.name), live)
                for value in values if port.type == "number" else ():
                    common = wider(common, value.type) if common else value.type
            arguments[key] = values if port.many else values[0]
        return arguments

    def overridable(self, id: str, node: FlatNode, value: Any) -> Any:
        """A parameter's own field until its input `overridden` is set, and from then on its input `value`."""
        assert node.type
        name = input_name(id, "value")
        if name in self.values or node.type.inputs["value"].type not in FIELD_TYPES:
            return value
        chosen = keep_live(lift(False), input_name(id, "overridden"), self.values)
        return select(chosen, keep_live(convert(0, value.type), name, self.values), value)

    def _read(self, input: Input | None, port: Port, name: str, live: bool) -> list[Any]:
        if input is None:
            values = default_value(port) if port.many else [default_value(port)]
        else:
            values = [self._one(item, port, name) for item in items(input)]
        if live:  # What a wire brings is already live, or a true constant.
            written = [isinstance(item, Written) for item in items(input)] if input else [True] * len(values)
            values = [
                keep_live(value, f"{name}:{index}" if port.many else name, self.values) if own else value
                for index, (value, own) in enumerate(zip(values, written, strict=True))
            ]
        if port.many and port.required and not port.setting:  # A muted node's record is left out of a list.
            values = [value for value in values if value is not None]
        return [_as_port_type(value, port) for value in values]

    def _one(self, item: Wire | Written, port: Port, name: str) -> Any:
        if isinstance(item, Wire):
            if port.setting:
                return self._setting(item, port, name)
            self._check_options(item, port)
            return self._output_of(item)
        if isinstance(item.value, dict):
            return keyframes.animate(item.value.get("keys"), port)
        value = literals.parse(item.value, port, item.folder)
        if port.type in ("picture", "image") and value is not None:
            return PictureFile(value, name, item.place)
        return value

    def _setting(self, wire: Wire, port: Port, name: str) -> Any:
        """A setting can be wired from a parameter alone, through any number of groups."""
        item: Input | None = wire
        while isinstance(item, Wire):
            id, source = item.node, self._graph[item.node]
            if source.type is None or source.type.name not in (PARAMETER, OUTPUT, REROUTE):
                raise FxloomError(
                    f"this is a setting: it takes a value or a parameter, not {source.place.node!r}"
                )
            self.frozen.add(id)
            item, offered = source.inputs.get("value"), source.type.inputs["value"]
        if item is None:
            if offered.literal is None:
                return None
            item = Written(offered.literal, Path(), wire.place)
        assert isinstance(item, Written)
        if offered.options and type(item.value) is int:
            item = replace(item, value=offered.options[item.value])
        return self._one(item, port, name)

    def _check_options(self, wire: Wire, port: Port) -> None:
        source = self._graph[wire.node].type if port.options else None
        if source and source.name == PARAMETER:
            offered = source.inputs["value"].options
            if offered and port.numbers:
                raise FxloomError("this input has numbers of its own for its options; wire an int to it")
            if offered != port.options[: len(offered)]:
                raise FxloomError(f"a choice wired here must have these options: {', '.join(port.options)}")


def _as_port_type(value: Any, port: Port) -> Any:
    """Converts a value to the type of a port, or raises an error that says why it does not fit."""
    if value is None:
        if port.required:
            raise FxloomError(
                "this input needs a file" if port.setting else f"wire a {port.type} to this input"
            )
        if port.type == "number" and port.literal is not None:  # As from an empty `file` parameter.
            raise _mismatch("nothing", port.type)
        return None
    if port.setting or port.type == "any" or isinstance(value, PictureFile):
        return value
    found = value.type if isinstance(value, Expr) else wire_type(type(value))
    if not isinstance(value, Expr):
        if port.type not in map(wire_type, type(value).__mro__):
            raise _mismatch(found, port.type)
        return value
    if found == "mat4" and port.type not in MATRIX_PORTS:
        raise _mismatch(found, port.type)
    if port.uniform and varies_by_pixel(value := for_cpu(value)):
        raise FxloomError(
            "this input must be the same at every pixel; it may change with time"
            if "uv" in value._free
            else "this input must be the same at every pixel, and is worked out before anything is drawn: "
            "it can read a picture at one place, but not a blur, a render, or an image that is remembered"
        )
    if port.type in (*OPEN_TYPES, "image"):
        return convert(value, "float") if port.type == "number" and WIDTH[found] == 1 else value
    if not converts(found, port.type):
        raise _mismatch(found, port.type)
    return convert(value, port.type)  # type: ignore[arg-type]


def _mismatch(found: str, wanted: str) -> FxloomError:
    several = WIDTH.get(wanted, 4) < WIDTH.get(found, 0) <= 4
    hint = "; pick a part of it with a split node" if several else ""
    wanted = "field" if wanted in OPEN_TYPES and found != "mat4" else wanted
    return FxloomError(f"type mismatch: this input takes {wanted}, and the wire carries {found}{hint}")
