"""Packs any value into 32-bit floats without loss, for uniforms and for values passed between shaders."""

from collections.abc import Sequence

from fxloom._ir.expr import WIDTH, Expr, Type
from fxloom._ir.fold import build
from fxloom._ir.math import split
from fxloom._ir.opcodes import Op
from fxloom._ir.typed import columns, convert, mat4, vector


def floats_in(value: Expr) -> int:
    return 2 if value.type in ("int", "uint") else WIDTH[value.type]


def to_floats(value: Expr) -> list[Expr]:
    if value.type in ("int", "uint"):  # A float holds only 24 bits.
        bits = convert(value, "uint")
        return [convert(bits >> 16, "float"), convert(bits & 0xFFFF, "float")]
    if value.type == "mat4":
        return [part for column in columns(value) for part in split(column)]
    return split(value)


def from_floats(floats: Sequence[Expr], type: Type) -> Expr:
    if type in ("int", "uint"):
        high, low = (build(Op.CAST, "uint", (half,)) for half in floats)
        return convert(high << 16 | low, type)
    if type == "mat4":
        return mat4(*(vector(*floats[at : at + 4]) for at in range(0, 16, 4)))
    return convert(vector(*floats), type)
