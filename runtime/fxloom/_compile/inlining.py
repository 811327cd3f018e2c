"""Where a longer shader is a quicker one: unrolling a loop, and working a raster out where it is read."""

from fxloom._base.errors import NOWHERE, SourceLocation
from fxloom._compile.cost import cost
from fxloom._ir.draw import CHANNELS, NO_IMAGE, PLAIN
from fxloom._ir.expr import Expr, on_cpu
from fxloom._ir.fold import FRAGMENT, is_constant, rebuild
from fxloom._ir.opcodes import Op
from fxloom._ir.typed import vector
from fxloom._ir.walk import postorder

_MOST_ROUNDS = 10
_MOST_UNROLLED = 2000
_MOST_IN_PLACE = 300
"""These two are in a shader's instructions."""
_EXACT = {format: CHANNELS.get(format, 4) for format in ("rgba32f", "rg32f", "r32f")}
_NEEDS_NEIGHBORS = (Op.DDX, Op.DDY, Op.CODE)


def worth_unrolling(loop: Expr) -> bool:
    """Unrolled, whatever depends on the round alone is folded: an octave's lattice, or a tap's weight."""
    count = loop._args[0]
    return count._op is Op.CONSTANT and count._numbers[0] <= _MOST_ROUNDS and cost(loop) <= _MOST_UNROLLED


def fetched_in_place(image: Expr, place: Expr, owners: dict[Expr, SourceLocation]) -> Expr | None:
    """A pixel of an image, as the expression that would draw it. None unless that is simple."""
    if image._op is not Op.TARGET or len(image._args[0]._args) != 5:
        return None
    *_, start, draw = image._args[0]._args
    count, _, keep, *colors = draw._args
    color, channels = colors[image._index], _EXACT.get(image._args[0]._formats[image._index])
    parts = [e for e in postorder([color], lambda e: () if _stays(e) else e._args) if not _stays(e)]
    plain = draw._draw == PLAIN and start is NO_IMAGE and is_constant(count, 1) and is_constant(keep, 1)
    simple = sum(map(cost, parts)) <= _MOST_IN_PLACE and not any(e._op in _NEEDS_NEIGHBORS for e in parts)
    if not (plain and simple and channels) or place._free:
        return None
    moved = {FRAGMENT: place}
    for part in parts:
        moved.setdefault(part, rebuild(part, [moved.get(arg, arg) for arg in part._args]))
        owners.setdefault(moved[part], owners.get(part, NOWHERE))
    return vector(getattr(moved.get(color, color), "xyzw"[:channels]), *(0, 0, 0, 1)[channels:])


def _stays(expr: Expr) -> bool:
    return expr.type == "image" or on_cpu(expr)
