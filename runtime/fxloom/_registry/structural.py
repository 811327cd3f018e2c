"""The built-in node types, which make a graph a function that others can call or repeat; and `reroute`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, get_args

from fxloom._base.errors import FxloomError, suggest
from fxloom._ir.expr import Expr, Value
from fxloom._ir.math import maximum
from fxloom._ir.payloads import Filter, Wrap
from fxloom._ir.pictures import picture
from fxloom._ir.trace_context import Colorspace, current, notice
from fxloom._ir.typed import IDENTITY, convert, converts
from fxloom._registry.hints import CONVENTIONAL, FileDrop
from fxloom._registry.node_type import NodeType
from fxloom._registry.ports import FIELD_TYPES, OPEN_TYPES, Port, completed, wire_type
from fxloom._registry.structural_names import GROUP, OUTPUT, PARAMETER, REPEAT, REPEAT_ROUND, REROUTE

GROUP_FILE = Port("graph", "file", setting=True, required=True)
ROUNDS = Port("rounds", "int", 4, 0, 32, uniform=True)
FED_BACK = "_in"
"""In a repeat, an output feeds the parameter whose name is its own followed by this."""
SAMPLE, SAMPLE_FOR = "sample", "sample_for"
LITERAL_KINDS = (*FIELD_TYPES, "image", "file", "text", "gradient", "curve", "choice")


def _ports(*ports: Port) -> dict[str, Port]:
    return {port.name: completed(port) for port in ports}


def _choice(name: str, options: Any) -> Port:
    return Port(name, "choice", options=get_args(options), setting=True)


def _parameter(kind: str, value: Any, **settings: Any) -> Any:
    if kind == "image" and not isinstance(value, Expr):
        if sample := settings[SAMPLE]:  # Expanding leaves this input only where the sample cannot be used.
            name = str(current.get().place.node).rpartition("/")[2]
            notice(
                f"a picture of your own is needed as {name!r}; the sample, {sample.name}, is left out "
                f"because it was made for {settings[SAMPLE_FOR].name}"
            )
        return picture(value, settings["colorspace"], settings["filter"], settings["wrap"])
    return value


def _shape_parameter(
    wire_types: Callable[[], set[str]], base: NodeType, setting: Callable[[str], Any]
) -> NodeType:
    kind = setting("kind")
    if kind not in LITERAL_KINDS:
        kinds = [*LITERAL_KINDS, *sorted(wire_types().difference(LITERAL_KINDS, OPEN_TYPES))]
        if kind not in kinds:
            raise FxloomError(f"unknown kind {kind!r}{suggest(kind, kinds)}")
    value = Port("value", kind, setting=kind in ("file", "text"))
    more: list[Port] = []
    output = kind
    if kind == "choice":
        if not (options := tuple(setting("options") or ())):
            raise FxloomError('a choice needs "options", a list of names')
        value, output = Port("value", "int", options=options), "int"
    elif kind == "image":
        more = [_choice("colorspace", Colorspace), _choice("filter", Filter), _choice("wrap", Wrap)]
        more += [Port(name, "file", setting=True) for name in (SAMPLE, SAMPLE_FOR)]
        output = "color"
    return replace(base, inputs={**base.inputs, **_ports(value, *more)}, outputs={"out": output})


@dataclass(frozen=True)
class _Bypass:
    outputs: tuple[tuple[str, str], ...]

    def __call__(self, value: Any) -> dict[str, Any]:
        def fits(type: str) -> bool:
            return type in ("any", wire_type(value.__class__)) or (
                isinstance(value, Expr) and (type in OPEN_TYPES or converts(value.type, type))
            )

        def nothing(type: str) -> Expr | int | None:
            return 0 if type in (*LITERAL_KINDS, *OPEN_TYPES) else IDENTITY if type == "mat4" else None

        return {name: value if fits(type) else nothing(type) for name, type in self.outputs}


def bypass(type: NodeType) -> NodeType:
    """Returns the type of a muted node. An output passes the input on if its type fits, or else 0 or None."""
    function = _Bypass(tuple(type.outputs.items()))
    inputs = _ports(Port("value", "any"))
    return replace(type, name="muted", function=function, inputs=inputs, ends=None, hints=())


def repeat_round(round: Value = 0, count: Value = 1) -> dict[str, Value]:
    """The outputs of `repeat_round`. Outside a repeat, a graph runs as the only round."""
    progress = convert(round, "float") / maximum(convert(count, "float") - 1, 1)
    return {"out": round, "count": count, "progress": progress}


def structural_types(wire_types: Callable[[], set[str]]) -> list[NodeType]:
    """Describes the built-in types. `wire_types` lists the wires that any installed node outputs."""
    return [
        NodeType(
            PARAMETER,
            "Graph",
            "An argument of the graph, named by its id: set it with `--set`, from Python, or on a group."
            "\n\n"
            "`kind` is a wire's type, `image`, `file`, `text`, `gradient`, `curve` or `choice`. An "
            "image also "
            "has a texture's `colorspace`, `filter` and `wrap`. A choice names its `options`, and as a field "
            "it is their index. `min` and `max` are a slider's range.\n\n"
            "An image with no `value` shows its `sample`, but only while the graph works on the file "
            "`sample_for`. So a sample mask never covers another sprite than its own.",
            _parameter,
            _ports(
                Port("kind", "text", "float", setting=True),
                Port("value", "float"),
                Port("min", "range", setting=True),
                Port("max", "range", setting=True),
                Port("options", "names", setting=True),
                Port("help", "text", setting=True),
            ),
            {"out": "any"},
            ("input", "uniform", "property", "expose"),
            partial(_shape_parameter, wire_types),
        ),
        NodeType(
            OUTPUT,
            "Graph",
            "A result of the graph, named by its id. "
            "A colour is written sRGB-encoded, anything else as it is.",
            lambda value: value,
            _ports(Port("value", "any")),
            {"out": "any"},
            ("result", "master"),
        ),
        NodeType(
            GROUP,
            "Graph",
            "Another graph as one node: its parameters are the inputs, and its outputs the outputs.\n\n"
            "`graph` is a file, or `lib:NAME` for a bundled one.",
            lambda graph: None,
            _ports(GROUP_FILE),
            {},
            ("subgraph", "macro"),
            hints=(FileDrop("graph", "fxloom graphs", (".json",)), *CONVENTIONAL),
        ),
        NodeType(
            REPEAT,
            "Graph",
            "Runs another graph several times within a frame, and feeds its outputs back in.\n\n"
            "An output named `image` feeds the parameter `image_in` in the next round, and the input "
            "`image_in` is its value for the first. Inside, `repeat_round` tells which round it is. "
            "Changing `rounds` compiles nothing.",
            lambda graph, rounds: None,
            _ports(GROUP_FILE, ROUNDS),
            {},
            ("loop", "iterate", "for", "iterations", "repeater"),
        ),
        NodeType(
            REPEAT_ROUND,
            "Graph",
            "Which round of the nearest `repeat` this is, from 0.\n\n"
            "`count` is the number of rounds, and `progress` runs from 0 in the first to 1 in the last. "
            "Outside a repeat, there is one round.",
            repeat_round,
            {},
            {"out": "int", "count": "int", "progress": "float"},
            ("iteration", "loop index", "counter"),
        ),
        NodeType(
            REROUTE,
            "Flow",
            "A bend in a wire. It passes on whatever it is given.",
            lambda value: value,
            _ports(Port("value", "any")),
            {"out": "any"},
            ("knot", "dot", "redirect", "pass through"),
        ),
    ]
