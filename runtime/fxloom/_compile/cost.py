"""Estimates the number of instructions that an expression adds to a shader."""

from functools import lru_cache

from fxloom._ir.expr import WIDTH, Expr, Function, on_cpu
from fxloom._ir.opcodes import Op
from fxloom._ir.ops import OPS
from fxloom._ir.scope import loop_parts
from fxloom._ir.walk import operands, postorder

_READ_COST = 40
UNIFORM_COST = 6


def cost(expr: Expr) -> int:
    """Roughly what one operation adds to a shader once the driver has inlined and unrolled it."""
    if expr._op is Op.LOOP:
        own, count, _, steps = loop_parts(expr)
        names = {variable._name for variable in own}
        body = postorder(steps, lambda part: () if part._free.isdisjoint(names) else operands(part))
        once = sum(cost(part) for part in body if not part._free.isdisjoint(names))
        return once * (max(1, min(int(count._numbers[0]), 32)) if count._op is Op.CONSTANT else 1)
    uniforms = sum(WIDTH.get(a.type, 0) for a in expr._args if a._op is not Op.CONSTANT and on_cpu(a))
    if expr._op is Op.CALL:
        own_cost = _function_cost(expr._function)
    elif expr._op is Op.CODE:
        own_cost = expr._code.function._cost
    elif expr._op in (Op.SAMPLE, Op.FETCH):
        own_cost = _READ_COST
    elif expr._op in (Op.CONSTRUCT, Op.SWIZZLE, Op.VARIABLE, Op.CONSTANT):
        own_cost = 0
    else:
        width = max((WIDTH.get(arg.type, 1) for arg in expr._args), default=1)
        own_cost = width * (OPS[expr._op].cost if expr._op in OPS else 1)
    return own_cost + UNIFORM_COST * uniforms


@lru_cache(maxsize=1024)
def _function_cost(function: Function) -> int:
    return sum(map(cost, postorder([function.body], operands)))
