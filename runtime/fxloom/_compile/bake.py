"""Keeps nested warps from multiplying the size of a shader.

A warp evaluates its source again at another position, which is exact. But when the source is itself made of
several warps, their number doubles at every level: forty self-warps would be 2^40 copies. So a field that
already reads more than MAX_PLACES positions is drawn into a texture before it is warped again.
"""

from collections.abc import Sequence

from fxloom._base.errors import NOWHERE, Problem
from fxloom._ir.expr import Expr
from fxloom._ir.fold import rebuild
from fxloom._ir.opcodes import Op
from fxloom._ir.reading import buffered
from fxloom._ir.space import HOST_VARIABLES, PIXEL_VARIABLES
from fxloom._ir.walk import Owners, postorder, rewrite
from fxloom._ir.wrapping import untiled_operands

MAX_PLACES = 8
_CANVAS_VARIABLES = HOST_VARIABLES | PIXEL_VARIABLES
_NOTICE = (
    f"this node is made of more than {MAX_PLACES} warps and is warped again, so it is drawn to a texture "
    "first; that softens it slightly, and unless it wraps, clamps it at the canvas's edge"
)


def bake(roots: Sequence[Expr], owners: Owners) -> tuple[list[Expr], list[Problem]]:
    """Returns the roots with such fields buffered, and a notice for each. It adds to `owners`."""
    # A draw binds uv too, but only once, to its own pixel or vertex.
    drawn = {arg for expr in postorder(roots) if expr._op is Op.DRAW for arg in expr._args}
    # What a node does on a tiling canvas takes the place of its plain warp, so it does not count again.
    untiled = postorder(roots, untiled_operands)
    warped = {expr._args[0] for expr in untiled if _is_warp(expr) and expr not in drawn}
    if not warped:
        return list(roots), []
    # The outermost warps in each expression, and how many positions each reads.
    warps: dict[Expr, dict[Expr, int]] = {}
    notices = []

    def buffer_if_needed(expr: Expr, args: list[Expr]) -> Expr | None:
        found = warps[expr] = _outermost_warps(expr, warps)
        if expr not in warped or sum(found.values()) <= MAX_PLACES or not expr._free <= _CANVAS_VARIABLES:
            return None
        warps[expr] = {}
        notices.append(Problem(_NOTICE, owners.get(expr, NOWHERE), "notice"))
        return buffered(rebuild(expr, args))

    return rewrite(roots, buffer_if_needed, owners), notices


def _outermost_warps(expr: Expr, warps: dict[Expr, dict[Expr, int]]) -> dict[Expr, int]:
    """`warps` has the answer for each argument. A dictionary is shared where it can be, and never changed."""
    is_warp = _is_warp(expr)
    found: dict[Expr, int] = {}
    for arg in expr._args[1:] if is_warp else () if expr.type == "image" else untiled_operands(expr):
        if warps[arg] is not found and len(found) <= MAX_PLACES:
            found = found | warps[arg] if found and warps[arg] else found or warps[arg]
    return found | {expr: max(1, sum(warps[expr._args[0]].values()))} if is_warp else found


def _is_warp(expr: Expr) -> bool:
    return expr._op is Op.BIND and "uv" in expr._names and expr.type != "image"
