"""Replaces a Plan's inputs with expressions, so that shaders compute the per-frame values themselves."""

from collections.abc import Mapping, Sequence

from fxloom._compile.legalize.mapping import rewrite_plan
from fxloom._compile.plan import Plan
from fxloom._ir.expr import Expr
from fxloom._ir.fold import constant
from fxloom._ir.opcodes import Op


def inline_inputs(
    plan: Plan, values: Mapping[str, Expr | Sequence[float]], pictures: Mapping[str, Expr]
) -> Plan:
    """Replace the named inputs and pictures. Numbers become constants, and other names stay as they are."""

    def rule(expr: Expr, _: list[Expr]) -> Expr | None:
        if expr._op is Op.PICTURE:
            return pictures.get(expr._name)
        value = values.get(expr._name) if expr._op is Op.INPUT else None
        return value if value is None or isinstance(value, Expr) else constant(expr.type, *value)

    return rewrite_plan(plan, rule)
