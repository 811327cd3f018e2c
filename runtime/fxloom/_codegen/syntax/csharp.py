"""C# 9, as a host language.

In a Plan's functions every number is a double, whatever its type in the graph. In the runtime an integer is a
long. Lists, dictionaries and records come from a pool, so that a steady frame allocates nothing.
`_export/unity/player/` defines the pool, the collections and the functions that these templates call.
"""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from fxloom._codegen.statements import indent
from fxloom._codegen.syntax.host import HostSyntax, StaticTypes, camel_case
from fxloom._ir.opcodes import Op
from fxloom._ir.ops import OPS

_MATH = (Op.ABS, Op.FLOOR, Op.SQRT, Op.EXP, Op.LOG, Op.SIN, Op.COS)
_PRIMITIVES: dict[str, str] = {
    **{op: f"Math.{op.capitalize()}({{0}})" for op in _MATH},
    Op.MIN: "{1} < {0} ? {1} : {0}",
    Op.MAX: "{1} > {0} ? {1} : {0}",
    Op.FRACT: "{0} - Math.Floor({0})",
    Op.SIGN: "{0} > 0 ? 1.0 : {0} < 0 ? -1.0 : 0.0",
    Op.STEP: "{1} >= {0} ? 1.0 : 0.0",
    Op.LERP: OPS[Op.LERP].python,
    Op.POW: "Math.Pow({0}, {1})",
    Op.ATAN2: "Math.Atan2({0}, {1})",
    Op.FINITE: "Math.Abs({0}) <= 3.4028235e38",
    Op.AND: "{0} != 0 && {1} != 0",
    Op.OR: "{0} != 0 || {1} != 0",
    Op.NOT: "{0} == 0",
}
"""Those that are not spelled as in GLSL."""
_ON_BITS: dict[str, str] = {
    **{op: OPS[op].glsl.format("Bits({0})", "Bits({1})") for op in (Op.BIT_AND, Op.BIT_OR, Op.BIT_XOR)},
    Op.MULTIPLY: "Bits({0}) * Bits({1})",
    Op.SHIFT_LEFT: "Bits({0}) << (int){1}",
    Op.SHIFT_RIGHT: "(long){0} >> (int){1}",
}
_RESULTS = {"bool": "{} ? 1.0 : 0.0", "int": "ToInt({})", "uint": "ToUint({})"}
_VALUE_TYPES = ("double", "long", "string")


def _primitive(op: Op, result: str) -> str:
    if op is Op.CAST:
        spelling = "{0} != 0" if result == "bool" else "{0}"
    elif result in ("int", "uint") and op in _ON_BITS:
        spelling = _ON_BITS[op]
    else:
        spelling = _PRIMITIVES.get(op, OPS[op].glsl)
    return _RESULTS.get(result, "{}").format(spelling)


def literal(value: Any) -> str:
    """Return a string, or any number as a double."""
    if isinstance(value, str):
        return json.dumps(value)
    if math.isnan(value):
        return "double.NaN"
    return repr(float(value)).replace("inf", "double.PositiveInfinity")


def _runtime_literal(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    return f"{value}L" if isinstance(value, int) else literal(value)


def pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


def _sequence(items: Sequence[str]) -> str:
    return f"Of({').With('.join(items)})" if items else "Empty"


def _floats(items: Sequence[str]) -> str:
    return _sequence([f"Floats({', '.join(items[at : at + 4])})" for at in range(0, len(items), 4)])


def _record_class(name: str, fields: Mapping[str, str]) -> list[str]:
    """`New` takes integers as doubles, which is how a Plan's functions have them."""
    types = {camel_case(field): type for field, type in fields.items()}
    parameters = ", ".join(f"{'double' if type == 'long' else type} {field}" for field, type in types.items())
    stores = [f"made.{field} = {'(long)' * (type == 'long')}{field};" for field, type in types.items()]
    keeps = [f"Pool.Keep({field});" for field, type in types.items() if type not in _VALUE_TYPES]
    same = " && ".join(f"Same({field}, other.{field})" for field in types)
    members = [
        *(f"public {type} {field};" for field, type in types.items()),
        f"public static {name} New({parameters}) {{",
        *indent([f"var made = Pool.Take<{name}>();", *stores, "return made;"]),
        "}",
        " ".join(["public override void KeepParts() {", *keeps, "}"]),
        f"public bool Equals({name} other) => {same};",
    ]
    return [f"public sealed class {name} : Pooled, IEquatable<{name}> {{", *indent(members), "}"]


CSHARP = HostSyntax(
    primitive=_primitive,
    literal=literal,
    define="var {} = {};",
    unpack=lambda names, whole: [f"var {name} = {whole}[{index}];" for index, name in enumerate(names)],
    assign=lambda names, values: (
        [f"({', '.join(names)}) = ({', '.join(values)});"]
        if len(names) > 1
        else [f"{names[0]} = {values[0]};"]
    ),
    input="host.inputs[{}]",
    fetch="host.Fetch({}, {}, {})",
    select="{} != 0 ? {} : {}",
    loop="for (var {0} = 0.0; {0} < Math.Min({1}, {2}); {0}++) {{",
    end=("}",),
    sequence=_sequence,
    floats=_floats,
    record=lambda type, fields: f"{type}.New({', '.join(fields.values())})",
    in_round="InRound({}, {})",
    new_passes="Items<PassRun> {} = Empty;",
    append="{}.With({});",
    reverse="{}.Reverse();",
    name=camel_case,
    terminator=";",
)
"""For a Plan's functions."""

TYPES = StaticTypes(
    names={
        **dict.fromkeys(("float", "Number"), "double"),
        **dict.fromkeys(("int", "Key"), "long"),
        **dict.fromkeys(("list", "Sequence"), "Items<{}>"),
        **dict.fromkeys(("dict", "Mapping"), "Table<{1}>"),
        **dict.fromkeys(("Device", "PassChecker"), "Device"),
        "set": "Table<bool>",
        "str": "string",
        "None": "void",
        "Any": "Picture",
        "Host": "Player",
        "Function": "Routine",
        "Floats": "Items<Vector4>",
    },
    declare="{} {}",
    record=_record_class,
    function_name=pascal_case,
    captured="passed.Item{}",
)

CSHARP_RUNTIME = CSHARP._replace(
    literal=_runtime_literal,
    select="{} ? {} : {}",
    types=TYPES,
    templates={
        "def": "public static {}({}) {{",
        "if": "if ({}) {{",
        "else": "else {{",
        "for": "foreach (var {1} in {0}) {{",
        "for range": "for (long {1} = 0, {1}End = {0}; {1} < {1}End; {1}++) {{",
        "for enumerate": "for (long {1} = 0; {1} < {0}.Count; {1}++) {{\nvar {2} = {0}[{1}];",
        "for items": "foreach (var ({1}, {2}) in {0}) {{",
        "for values": "foreach (var (_, {1}) in {0}) {{",
        "del": "{}.Remove({})",
        "and": " && ",
        "or": " || ",
        "not": "!{}",
        "is": "ReferenceEquals({}, {})",
        "in": "{1}.Has({0})",
        "/": "(double){} / {}",
        "map": "{0}.Map(ValueTuple.Create({3}), ({1}, passed) => {2})",
        "filter": "{0}.Filter(ValueTuple.Create({3}), ({1}, passed) => {2})",
        "{}": "Empty",
        "set()": "Empty",
        "eq()": "Same({}, {})",
        "descending_order()": "DescendingOrder({})",
        "len()": "{}.Count",
        "min()": "Math.Min({}, {})",
        "max()": "Math.Max({}, {})",
        "floor()": "(long)Math.Floor({})",
        ".append()": "{}.With({})",
    },
)
"""For `frame/runtime.py`."""
