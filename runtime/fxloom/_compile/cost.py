"""What an expression adds to a shader, in rough instructions."""

from functools import lru_cache

from fxloom._ir.expr import WIDTH, Expr, on_cpu
from fxloom._ir.ops import OPS
from fxloom._ir.scope import Function, loop_parts
from fxloom._ir.walk import operands, postorder

_READ_COST = 40
UNIFORM_COST = 6


def cost(expr: Expr) -> int:
    """Roughly what one operation adds to a shader once the driver has inlined and unrolled it."""
    if expr._op == "loop":
        own, count, _, steps = loop_parts(expr)
        names = {variable._data for variable in own}
        body = postorder(steps, lambda part: () if part._free.isdisjoint(names) else operands(part))
        once = sum(cost(part) for part in body if not part._free.isdisjoint(names))
        return once * (max(1, min(count._data[0], 32)) if count._op == "constant" else 1)
    uniforms = sum(WIDTH.get(a.type, 0) for a in expr._args if a._op != "constant" and on_cpu(a))
    if expr._op == "call":
        own_cost = _function_cost(expr._data)
    elif expr._op == "code":
        own_cost = expr._data[0]._cost
    elif expr._op in ("sample", "fetch"):
        own_cost = _READ_COST
    elif expr._op in ("construct", "swizzle", "variable", "constant"):
        own_cost = 0
    else:
        width = max((WIDTH.get(arg.type, 1) for arg in expr._args), default=1)
        own_cost = width * (OPS[expr._op].cost if expr._op in OPS else 1)
    return own_cost + UNIFORM_COST * uniforms


@lru_cache(maxsize=1024)
def _function_cost(function: Function) -> int:
    return sum(map(cost, postorder([function.body], operands)))
