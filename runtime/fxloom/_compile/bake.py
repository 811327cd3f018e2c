"""Stopping nested warps from multiplying.

A warp evaluates its source afresh at another place, which is exact. But when the source is itself made of
several warps, their number doubles at every level: forty self-warps would be 2^40 copies. So a field that
already looks in more than MAX_PLACES places is drawn into a texture before it is moved again.
"""

from collections.abc import Sequence

from fxloom._base.errors import NOWHERE, Problem, SourceLocation
from fxloom._ir.expr import Expr
from fxloom._ir.fold import rebuild
from fxloom._ir.opcodes import Op
from fxloom._ir.reading import buffered
from fxloom._ir.space import HOST_VARIABLES, PIXEL_VARIABLES
from fxloom._ir.walk import postorder
from fxloom._ir.wrapping import untiled_operands

MAX_PLACES = 8
_FLAT = HOST_VARIABLES | PIXEL_VARIABLES
_NOTICE = (
    f"this node is made of more than {MAX_PLACES} warps and is warped again, so it is drawn to a texture "
    "first; that softens it slightly, and unless it wraps, clamps it at the canvas's edge"
)


def bake(roots: Sequence[Expr], owners: dict[Expr, SourceLocation]) -> tuple[list[Expr], list[Problem]]:
    """The roots with such fields buffered, and a notice for each. New expressions are added to `owners`."""
    every = list(postorder(roots))
    # A draw binds uv too, but once, to its own pixel or vertex.
    drawn = {arg for expr in every if expr._op is Op.DRAW for arg in expr._args}
    # What a node does on a tiling canvas takes the place of its plain warp, and does not count again.
    warping = postorder(roots, untiled_operands)
    moved = {expr._args[0] for expr in warping if _moves(expr) and expr not in drawn}
    if not moved:
        return list(roots), []
    new: dict[Expr, Expr] = {}
    warps: dict[Expr, dict[Expr, int]] = {}  # The outermost warps in each expression, and their places.
    notices = []
    for expr in every:
        inner = expr._args[1:] if _moves(expr) else () if expr.type == "image" else untiled_operands(expr)
        found: dict[Expr, int] = {}
        for arg in inner:
            if warps[arg] is not found and len(found) <= MAX_PLACES:
                found = found | warps[arg] if found and warps[arg] else found or warps[arg]
        if _moves(expr):
            found = found | {expr: max(1, sum(warps[expr._args[0]].values()))}
        result = rebuild(expr, [new[arg] for arg in expr._args])
        owner = owners.get(expr, NOWHERE)
        if expr in moved and sum(found.values()) > MAX_PLACES and expr._free <= _FLAT:
            owners.setdefault(result, owner)
            result, found = buffered(result), {}
            notices.append(Problem(_NOTICE, owner, "notice"))
        for part in postorder([result], skip=owners):
            owners[part] = owner
        new[expr], warps[expr] = result, found
    return [new[root] for root in roots], notices


def _moves(expr: Expr) -> bool:
    return expr._op is Op.BIND and "uv" in expr._names and expr.type != "image"
