"""The nodes that a `repeat` adds to the flat graph, around the nodes of its body.

    start values ─▶ head ─▶ body ─▶ end ─▶ one result for each output

The head gives the body placeholders. It also takes the body's outputs as feedback, to learn their types and
whether they vary by pixel. The end closes the repeat (see `_ir/repeats.py`). Each result has the flat id of
an output of the body, so that wires from a repeat lead where wires from a group do.
"""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any

from fxloom._base import limits
from fxloom._base.errors import FxloomError, SourceLocation
from fxloom._compile.flat_graph import FlatNode, Input, Wire, flat_id
from fxloom._ir import trace_context
from fxloom._ir.expr import Expr
from fxloom._ir.math import clamp, floor, maximum
from fxloom._ir.opcodes import Op
from fxloom._ir.repeats import ClosedRepeat, OpenRepeat, finish, placeholder, round_placeholder
from fxloom._ir.typed import convert, converts, wider
from fxloom._ir.uniform import for_cpu, is_uniform
from fxloom._registry.node_type import NodeType
from fxloom._registry.ports import FIELD_TYPES, Port, wire_type
from fxloom._registry.structural import FED_BACK, ROUNDS
from fxloom._registry.structural_names import REPEAT_PART

_HEAD, _END, _IN_ROUND = "%head", "%end", "%round"
"""`flat_id` never makes these of a node's own id."""


class RepeatNodes:
    """Wires one repeat into the flat graph."""

    def __init__(self, prefix: str, place: SourceLocation, type: NodeType) -> None:
        """`prefix` starts the flat ids of the body, and `type` has the repeat's ports."""
        self._prefix, self._place, self._ports = prefix, place, type.inputs
        self._outputs = list(type.outputs)
        self._fed_back = [name for name in type.outputs if name + FED_BACK in type.inputs]

    def from_head(self, port: str) -> Wire:
        return Wire(self._prefix + _HEAD, port, self._place)

    def round_reader(self, type: NodeType) -> tuple[NodeType, dict[str, Input]]:
        """Returns the type and the wires of a `repeat_round` in the body."""
        ports = {name: Port(name, "int") for name in ("round", "count")}
        return replace(type, inputs=ports), {name: self.from_head(name) for name in ports}

    def id_in_round(self, id: str) -> str:
        """Returns the flat id of a node of the body."""
        return flat_id(id, self._prefix) + _IN_ROUND * (id in self._outputs)

    def source_in_round(self, id: str, port: str, place: SourceLocation) -> Wire:
        """Returns where a wire of the body leads. A parameter that is fed back gives only the start."""
        if id.endswith(FED_BACK) and id.removesuffix(FED_BACK) in self._fed_back:
            return Wire(self._prefix + _HEAD, id, place)
        return Wire(self.id_in_round(id), port, place)

    def nodes(self, rounds: Input | None, outer: "RepeatNodes | None") -> dict[str, FlatNode]:
        place, prefix, names = self._place, self._prefix, [name + FED_BACK for name in self._fed_back]
        starts = {name: Wire(flat_id(name, prefix), "out", place.at(name)) for name in names}
        nexts = {f"next {n}{FED_BACK}": Wire(self.id_in_round(n), "out", place) for n in self._fed_back}
        given = {"rounds": rounds, "outer": outer and outer.from_head("total"), **starts, **nexts}
        ports = [ROUNDS, *(Port(name, "any") for name in ("outer", *starts))]
        ports += [Port(name, "feedback") for name in nexts]
        outputs = dict.fromkeys(["open", "round", "count", "total", *names], "any")
        head = _type(_Head(prefix, {name: self._ports[name].type for name in names}), ports, outputs)
        end = _type(_end, [Port(name, "any") for name in ("open", *nexts)], {"out": "any"})
        found = {
            prefix + _HEAD: FlatNode(place, head, {name: each for name, each in given.items() if each}),
            prefix + _END: FlatNode(place, end, {"open": self.from_head("open"), **nexts}),
        }
        for name in self._outputs:
            slot = self._fed_back.index(name) if name in self._fed_back else None
            result = _type(_Result(slot), [Port("closed", "any"), Port("value", "any")], {"out": "any"})
            wires = {
                "closed": Wire(prefix + _END, "out", place),
                "value": Wire(self.id_in_round(name), "out", place),
            }
            found[flat_id(name, prefix)] = FlatNode(place, result, wires)
        return {id: replace(node, depth=prefix.count("/")) for id, node in found.items()}


def end_of(id: str) -> str | None:
    """Returns the flat id of the node that closes a repeat, given that of its head. Otherwise None."""
    return id.removesuffix(_HEAD) + _END if id.endswith(f"/{_HEAD}") else None


def _type(function: Any, ports: Sequence[Port], outputs: Mapping[str, str]) -> NodeType:
    return NodeType(REPEAT_PART, "Graph", "", function, {port.name: port for port in ports}, outputs)


@dataclass(frozen=True)
class _Head:
    name: str
    kinds: Mapping[str, str]
    """The kind of each parameter that is fed back."""

    def __call__(self, rounds: Expr, outer: Expr | None, **values: Any) -> dict[str, Any]:
        """`outer` is the number of rounds of all the repeats around this one, multiplied together."""
        times = 1.0 if outer is None else maximum(outer, 1.0)
        context, room = trace_context.current.get(), floor(limits.ROUNDS / times)
        if context.holds_now(rounds > room):
            message = f"too many rounds; the limit is {limits.ROUNDS:,}"
            message += "" if outer is None else ", counting those of the repeats around this one"
            raise FxloomError(message, context.place.at(ROUNDS.name))
        if not self.kinds:
            remedy = f"give the graph a parameter NAME{FED_BACK} for an output NAME"
            context.notice(f"nothing is fed back, so the rounds do not build on one another; {remedy}")
        count, starts, carried = convert(clamp(rounds, 0, room), "int"), [], []
        for slot, (name, kind) in enumerate(self.kinds.items()):
            start, following = _of_one_type(name, kind, values[name], values[f"next {name}"])
            starts.append(start)
            carried.append(placeholder(self.name, slot, start, following))
        return {
            "open": OpenRepeat(self.name, count, tuple(starts), tuple(carried)),
            "round": round_placeholder(self.name),
            "count": count,
            "total": count * times,
            **dict(zip(self.kinds, carried, strict=True)),
        }


def _of_one_type(name: str, kind: str, start: Any, following: Any) -> tuple[Expr, Expr]:
    """Returns both values in the parameter's type. An image parameter takes the wider of their types."""
    following = start if following is None else following
    for value in (start, following):
        if not isinstance(value, Expr) or value.type == "mat4":
            found = (
                value.type if isinstance(value, Expr) else kind if value is None else wire_type(type(value))
            )
            raise FxloomError(f"only numbers, vectors and colours can be fed back to {name!r}, not a {found}")
    wanted = kind if kind in FIELD_TYPES else wider(start.type, following.type)
    if not converts(following.type, wanted):
        output = name.removesuffix(FED_BACK)
        raise FxloomError(f"the output {output!r} is a {following.type}, and {name!r} takes a {wanted}")
    return convert(start, wanted), convert(following, wanted)  # type: ignore[arg-type]


def _end(open: OpenRepeat, **nexts: Any) -> ClosedRepeat:
    pairs = list(zip(nexts.values(), open.carried, strict=True))
    # Until the head has seen these, its types may be too narrow. The trace then goes round again.
    fits = [isinstance(value, Expr) and converts(value.type, each.type) for value, each in pairs]
    if all(fits):
        converted = [convert(value, each.type) for value, each in pairs]
        on_host = (value for value, each in zip(converted, open.carried, strict=True) if each._op is Op.INPUT)
        if all(is_uniform(for_cpu(value)) for value in on_host):
            return finish(open, converted)
    return ClosedRepeat(open.name, open.starts, {})


@dataclass(frozen=True)
class _Result:
    slot: int | None
    """Its position among the carried values, if it is fed back."""

    def __call__(self, closed: ClosedRepeat, value: Any) -> dict[str, Any]:
        return {"out": outside(closed, value) if self.slot is None else closed.results[self.slot]}


def outside(closed: ClosedRepeat, value: Any) -> Any:
    """Returns a value of the body as it is in the last round. A record is rebuilt where it has to be."""
    if isinstance(value, Expr):
        return closed.at_last_round(value)
    if isinstance(value, tuple | list):
        items = [outside(closed, item) for item in value]
        if all(map(operator.is_, items, value)):
            return value
        return value._make(items) if hasattr(value, "_make") else type(value)(items)
    if is_dataclass(value) and not isinstance(value, type):
        old = {field.name: getattr(value, field.name) for field in fields(value) if field.init}
        changed = {name: new for name in old if (new := outside(closed, old[name])) is not old[name]}
        return replace(value, **changed) if changed else value
    return value
