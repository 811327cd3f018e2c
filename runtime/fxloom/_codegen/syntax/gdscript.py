"""GDScript, as a host language."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from fxloom._codegen.syntax.host import HostSyntax, bracketed
from fxloom._ir.opcodes import Op
from fxloom._ir.ops import OPS, PYTHON_CASTS

TO_INT = """\
func to_int(number) -> int:
    return ((int(number) & 0xFFFFFFFF) ^ 0x80000000) - 0x80000000
"""
"""What the primitives call."""
HELPERS = """\
static func add_all(members, items):
    for item in items:
        members[item] = true

static func descending_order(numbers):
    var indices = range(len(numbers))
    # Godot's sort is not stable, so the index breaks ties.
    indices.sort_custom(func(a, b): return numbers[a] > numbers[b] or (numbers[a] == numbers[b] and a < b))
    return indices
"""
"""What the templates call. A set is a Dictionary."""

_PRIMITIVES: dict[str, str] = {
    Op.DIVIDE: "{0} / {1}",
    Op.FLOOR: "floorf({0})",
    Op.FRACT: "{0} - floorf({0})",
    Op.SIGN: "signf({0})",
}
"""Those that are not spelled as in Python."""
_CASTS = {**PYTHON_CASTS, "uint": "int({0}) & 0xFFFFFFFF"}
# GDScript refuses to shift a negative number.
_INTEGERS: dict[tuple[str, str], str] = {
    (Op.SHIFT_LEFT, "int"): "{0} * (1 << {1})",
    (Op.SHIFT_RIGHT, "int"): "floori({0} / pow(2, {1}))",
}


def _primitive(op: Op, result: str) -> str:
    if op is Op.CAST:
        whole = result in ("int", "uint")  # Past 64 bits, GDScript's own conversion does not wrap.
        return _CASTS[result].format("fmod(float({0}), 4294967296.0)" if whole else "{0}")
    spelling = _INTEGERS.get((op, result), _PRIMITIVES.get(op, OPS[op].python))
    return _CASTS[result].format(spelling) if result in ("int", "uint") else spelling


def _literal(value: Any) -> str:
    text = json.dumps(value)
    return text.replace("Infinity", "INF").replace("NaN", "NAN") if isinstance(value, float) else text


def _unpack(names: Sequence[str], whole: str) -> list[str]:
    """`whole` may be a call, so it is evaluated once."""
    if len(names) == 1:
        return [f"var {names[0]} = {whole}[0]"]
    parts = (f"var {name} = {names[0]}_all[{index}]" for index, name in enumerate(names))
    return [f"var {names[0]}_all = {whole}", *parts]


def _record(_: str, fields: Mapping[str, str]) -> str:
    return f"{{{', '.join(f'{_literal(name)}: {value}' for name, value in fields.items())}}}"


GDSCRIPT = HostSyntax(
    primitive=_primitive,
    literal=_literal,
    define="var {} = {}",
    unpack=_unpack,
    assign=lambda names, values: [
        *(f"var {name}_next = {value}" for name, value in zip(names, values, strict=True)),
        *(f"{name} = {name}_next" for name in names),
    ],
    input="inputs[{}]",
    fetch="fetch.call({}, {}, {})",
    select="{1} if {0} else {2}",
    loop="for {0} in mini({1}, {2}):",
    end=(),
    sequence=bracketed,
    floats=lambda items: f"PackedFloat32Array({bracketed(items)})",
    record=_record,
    in_round='"%s@%d" % [{}, {}]',
    new_passes="var {} = []",
    templates={
        "def": "static func {}({}):",
        "if": "if {}:",
        "else": "else:",
        "for": "for {1} in {0}:",
        "for range": "for {1} in range({0}):",
        "for enumerate": "for {1} in len({0}):\nvar {2} = {0}[{1}]",
        "for items": "for {1} in {0}:\nvar {2} = {0}[{1}]",
        "for values": "for {1} in {0}.values():",
        "del": "{}.erase({})",
        "and": " and ",
        "or": " or ",
        "not": "not {}",
        "is": "is_same({}, {})",
        "in": "{} in {}",
        "map": "{}.map(func({}): return {})",
        "filter": "{}.filter(func({}): return {})",
        "{}": "{{}}",
        "set()": "{{}}",
        "eq()": "({} == {})",
        "descending_order()": "descending_order({})",
        "len()": "len({})",
        "min()": "min({}, {})",
        "max()": "max({}, {})",
        "floor()": "floori({})",
        ".extend()": "{}.append_array({})",
        ".update()": "add_all({}, {})",
        ".isdisjoint()": "not {1}.any(func(item): return item in {0})",
    },
)
