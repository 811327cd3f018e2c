"""HLSL, for Unity."""

import re
import struct
from collections.abc import Sequence

import numpy as np

from fxloom._codegen.syntax.glsl import Dialect, bare
from fxloom._ir.expr import WIDTH, Expr
from fxloom._ir.opcodes import Op

_TYPES = {"vec2": "float2", "vec3": "float3", "vec4": "float4", "color": "float4", "mat4": "float4x4"}
_PRIMITIVES = {
    Op.FRACT: "frac({0})",
    Op.SIGN: "sign({0}) * 1.0",
    Op.LERP: "lerp({0}, {1}, {2})",
    Op.ATAN2: "atan2({0}, {1})",
    Op.FINITE: "(asuint({0}) & 0x7f800000u) != 0x7f800000u",
}
"""Those that are not spelled as in GLSL."""


class _Hlsl(Dialect):
    """A matrix is kept transposed, since HLSL builds and indexes one by rows."""

    vertex_outputs_are_inputs = True

    def type_name(self, type: str) -> str:
        return _TYPES.get(type, type)

    def splat(self, type: str, number: str) -> str:
        if re.fullmatch(r"-?[\w.+-]+", number):
            return self.construct(type, [number] * WIDTH[type])
        return f"({number}).{'x' * WIDTH[type]}"

    def from_bits(self, single: np.float32) -> str:
        return f"asfloat(0x{struct.unpack('I', single.tobytes())[0]:08x}u)"

    def primitive(self, op: Op) -> str:
        return _PRIMITIVES.get(op) or super().primitive(op)

    def spell(self, expr: Expr, args: Sequence[str]) -> str:
        if expr._op is Op.TRANSFORM:
            return f"mul({bare(args[1])}, {bare(args[0])})"
        return f"{expr._op}({bare(args[0])})" if expr._op in (Op.DDX, Op.DDY) else super().spell(expr, args)


HLSL = _Hlsl()
