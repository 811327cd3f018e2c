"""GLSL 1.20 for ISF, or the earliest later version that has the operations used."""

from collections.abc import Sequence

import numpy as np

from fxloom._codegen.syntax.glsl import Dialect
from fxloom._ir.expr import Expr
from fxloom._ir.opcodes import Op
from fxloom._ir.ops import OPS

RESERVED = frozenset(
    """
    active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue
    default discard do double else enum extern external false filter fixed flat float for goto half highp if
    in inline inout input int interface invariant layout long lowp mediump namespace noinline noperspective
    out output packed partition patch precise precision public readonly resource restrict return row_major
    sample shared short sizeof smooth static struct subroutine superp switch template this true typedef uint
    uniform union unsigned using varying void volatile while writeonly
    abs acos all any asin atan ceil clamp cos cross dFdx dFdy degrees distance dot equal exp exp2 floor fract
    fwidth greaterThan inverse length lessThan log log2 max min mix mod normalize not pow radians reflect
    refract round sign sin smoothstep sqrt step tan texelFetch texture texture2D texture2DRect textureLod
    textureSize transpose trunc
    acosh asinh atanh cosh determinant faceforward floatBitsToInt floatBitsToUint greaterThanEqual
    intBitsToFloat inversesqrt isinf isnan lessThanEqual matrixCompMult modf notEqual outerProduct roundEven
    sinh tanh texelFetchOffset textureGrad textureOffset textureProj uintBitsToFloat
    main defined inputImage isf_FragColor isf_FragNormCoord isf_vertShaderInit vv_FragNormCoord
    """.split()  # noqa: SIM905  As a list it would fill pages.
    + [f"{kind}vec{width}" for kind in ("", *"bdfhiu") for width in "234"]
    + [f"{kind}mat{a}{b}" for kind in ("", "d") for a in "234" for b in ("", "x2", "x3", "x4")]
    + [
        f"{kind}{what}{of}"
        for kind in ("", "i", "u")
        for what in ("sampler", "image")
        for of in ("1D", "2D", "3D", "Cube", "2DRect", "Buffer")
    ]
)
_LARGEST = "3.4e38"


class Glsl120(Dialect):
    """`version` rises to what the operations that it has spelled need."""

    def __init__(self) -> None:
        self.version = 120

    def from_bits(self, single: np.float32) -> str:
        return "0.0" if np.isnan(single) else "-" * bool(single < 0) + _LARGEST

    def primitive(self, op: Op) -> str:
        return f"abs({{0}}) < {_LARGEST}" if op is Op.FINITE else super().primitive(op)

    def spell(self, expr: Expr, args: Sequence[str]) -> str:
        if expr.type == "uint" or (expr._op in OPS and OPS[expr._op].takes == "integer"):
            self.version = 130
        if expr.type == "int" and expr._op in (Op.MIN, Op.MAX):
            return "({0} {2} {1} ? {0} : {1})".format(*args, "<" if expr._op is Op.MIN else ">")
        if expr.type == "int" and expr._op is Op.ABS:
            return "({0} < 0 ? -{0} : {0})".format(*args)
        return super().spell(expr, args)
