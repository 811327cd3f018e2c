"""JavaScript, as a host language."""

import json
from collections.abc import Mapping
from typing import Any

from fxloom._codegen.syntax.host import HostSyntax, bracketed, camel_case
from fxloom._ir.opcodes import Op
from fxloom._ir.ops import OPS

HELPERS = """\
const equal = (a, b) => Object.is(a, b) ||
    a instanceof Object && a.length === b?.length && Object.keys(a).every((key) => equal(a[key], b?.[key]));
"""
"""What the templates call."""

_MATH = (Op.ABS, Op.FLOOR, Op.SQRT, Op.EXP, Op.LOG, Op.SIN, Op.COS)
_PRIMITIVES: dict[str, str] = {
    **{op: f"Math.{op}({{0}})" for op in _MATH},
    Op.MIN: "{1} < {0} ? {1} : {0}",
    Op.MAX: "{1} > {0} ? {1} : {0}",
    Op.FRACT: "{0} - Math.floor({0})",
    Op.SIGN: "({0} > 0) - ({0} < 0)",
    Op.STEP: "+({1} >= {0})",
    Op.LERP: OPS[Op.LERP].python,
    Op.POW: "Math.pow({0}, {1})",
    Op.ATAN2: "Math.atan2({0}, {1})",
    Op.FINITE: "Math.abs({0}) <= 3.4028235e38",
}
"""Those that are not spelled as in GLSL."""
_CASTS = {"bool": "{0} != 0", "float": "+{0}", "int": "({0}) | 0", "uint": "({0}) >>> 0"}
# A double drops the low bits of a large product, and >> takes its operand as signed.
_INTEGERS: dict[tuple[str, str], str] = {
    (Op.MULTIPLY, "int"): "Math.imul({0}, {1})",
    (Op.MULTIPLY, "uint"): "Math.imul({0}, {1})",
    (Op.SHIFT_RIGHT, "uint"): "{0} >>> {1}",
}


def _primitive(op: Op, result: str) -> str:
    if op is Op.CAST:
        return _CASTS[result]
    spelling = _INTEGERS.get((op, result), _PRIMITIVES.get(op, OPS[op].glsl))
    return _CASTS[result].format(spelling) if result in ("int", "uint") else spelling


def literal(value: Any) -> str:
    """Return a value as JavaScript that is also safe inside a `<script>`."""
    return json.dumps(value).replace("<", "\\u003c")


def _record(_: str, fields: Mapping[str, str]) -> str:
    return f"{{{', '.join(f'{camel_case(name)}: {value}' for name, value in fields.items())}}}"


JAVASCRIPT = HostSyntax(
    primitive=_primitive,
    literal=literal,
    define="let {} = {};",
    unpack=lambda names, whole: [f"let [{', '.join(names)}] = {whole};"],
    assign=lambda names, values: [f"[{', '.join(names)}] = [{', '.join(values)}];"],
    input="inputs.get({})",
    fetch="fetch({}, {}, {})",
    select="{} ? {} : {}",
    loop="for (let {0} = 0; {0} < Math.min({1}, {2}); {0}++) {{",
    end=("}",),
    sequence=bracketed,
    floats=bracketed,
    record=_record,
    in_round='{} + "@" + {}',
    new_passes="let {} = [];",
    append="{}.push({});",
    reverse="{}.reverse();",
    name=camel_case,
    terminator=";",
    templates={
        "def": "function {}({}) {{",
        "if": "if ({}) {{",
        "else": "else {{",
        "for": "for (let {1} of {0}) {{",
        "for range": "for (let {1} = 0; {1} < {0}; {1}++) {{",
        "for enumerate": "for (let [{1}, {2}] of {0}.entries()) {{",
        "for items": "for (let [{1}, {2}] of Object.entries({0})) {{",
        "for values": "for (let {1} of Object.values({0})) {{",
        "del": "delete {}[{}]",
        "and": " && ",
        "or": " || ",
        "not": "!{}",
        "is": "{} === {}",
        "in": "{} in {}",
        "map": "{}.map({} => {})",
        "filter": "{}.filter({} => {})",
        "{}": "{{}}",
        "set()": "new Set()",
        "eq()": "equal({}, {})",
        "descending_order()": "[...{0}.keys()].sort(($, $$) => {0}[$$] - {0}[$])",
        "len()": "{}.length",
        "min()": "Math.min({}, {})",
        "max()": "Math.max({}, {})",
        "floor()": "Math.floor({})",
        ".get()": "({}[{}] ?? {})",
        ".append()": "{}.push({})",
        ".extend()": "{}.push(...{})",
        ".update()": "{1}.forEach({0}.add, {0})",
        ".isdisjoint()": "!{1}.some({0}.has, {0})",
    },
)
