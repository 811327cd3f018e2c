"""Finding out whether llvmpipe has ended a shader's loops early.

llvmpipe gives each run of a shader 65,535 loop rounds in all. After that every loop ends after one round, and
nothing says so. So a shader that may get that far runs one more loop at its end, of two rounds. If that loop
runs once, the shader adds to an atomic counter, which the executor reads after the draw.
"""

from collections.abc import Sequence
from functools import lru_cache

from fxloom._glsl.user_function import code_parts
from fxloom._glsl.user_loops import max_user_rounds
from fxloom._ir.expr import Expr, Function, on_cpu
from fxloom._ir.opcodes import Op
from fxloom._ir.ranges import max_rounds
from fxloom._ir.scope import loop_parts
from fxloom._ir.walk import operands, postorder

LOOP_LIMIT = 65_535
EXTENSION = "#extension GL_ARB_shader_atomic_counters : require"
CALL = "fx_check_loops();"
DECLARATIONS = f"""\
layout(binding = 0) uniform atomic_uint fx_cut_short;
uniform int fx_two = 2;
void fx_check_loops() {{
    int rounds = 0;
    while (rounds < fx_two) rounds++;
    if (rounds < 2) atomicCounterIncrement(fx_cut_short);
}}
#define discard {{ {CALL} discard; }}"""


def may_reach_loop_limit(roots: Sequence[Expr]) -> bool:
    return _rounds(roots, frozenset()) >= LOOP_LIMIT


def _rounds(roots: Sequence[Expr], loop_names: frozenset[str]) -> float:
    """The most rounds that working out the roots takes. Inside a loop, only what changes with it counts."""

    def counts(expr: Expr) -> bool:
        return not (on_cpu(expr) or (loop_names and expr._free.isdisjoint(loop_names)))

    total, loops = 0.0, set()
    for expr in postorder(roots, lambda part: operands(part) if counts(part) else ()):
        if expr._op not in (Op.LOOP, Op.CALL, Op.CODE) or not counts(expr):
            continue
        if expr._op is Op.CODE:
            total += max_user_rounds(code_parts(expr)[0])
        elif expr._op is Op.CALL:
            total += _function_rounds(expr._function)
        elif expr._args not in loops:  # A loop is an expression for each of its results.
            loops.add(expr._args)
            inner = _rounds(loop_parts(expr)[3], frozenset(expr._loop.names))
            total += (max_rounds(expr) + 1) * (inner + 1)
    return total


@lru_cache(maxsize=1024)
def _function_rounds(function: Function) -> float:
    return _rounds([function.body], frozenset())
