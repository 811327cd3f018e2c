"""Putting an engine's own expressions in the place of some of a graph's."""

from collections.abc import Callable, Sequence

from fxloom._base.errors import SourceLocation
from fxloom._ir.expr import Expr
from fxloom._ir.fold import rebuild
from fxloom._ir.walk import postorder

Rule = Callable[[Expr, list[Expr]], Expr | None]
"""Given an expression and what its arguments have become, it gives what that becomes, or None to keep it."""


def rewritten(roots: Sequence[Expr], rule: Rule, owners: dict[Expr, SourceLocation]) -> list[Expr]:
    """New expressions are added to `owners`, under the node of the one that they replace."""
    done: dict[Expr, Expr] = {}
    for expr in postorder(roots):
        args = [done[arg] for arg in expr._args]
        new = rule(expr, args)
        done[expr] = rebuild(expr, args) if new is None else new
        if expr in owners:
            owners.update(dict.fromkeys(postorder([done[expr]], skip=owners), owners[expr]))
    return [done[root] for root in roots]
