"""Two cases where a longer shader is faster: unrolling a loop, and inlining a raster where it is read."""

from fxloom._compile.cost import cost
from fxloom._ir.draw import full_screen_color
from fxloom._ir.expr import Expr, on_cpu
from fxloom._ir.fold import FRAGMENT
from fxloom._ir.opcodes import Op
from fxloom._ir.walk import ALL_ARGS, NO_ARGS, Owners, postorder, rewrite

_MAX_UNROLLED_ROUNDS = 10
_MAX_UNROLLED_COST = 2000
_MAX_INLINED_COST = 300
_EXACT_FORMATS = ("hdr", "rgba32f", "rg32f", "r32f")
_NEEDS_NEIGHBORS = (Op.DDX, Op.DDY, Op.CODE)


def worth_unrolling(loop: Expr) -> bool:
    """Unrolling folds whatever depends on the index alone, such as an octave's lattice or a tap's weight."""
    count = loop._args[0]
    is_short = count._op is Op.CONSTANT and count._numbers[0] <= _MAX_UNROLLED_ROUNDS
    return is_short and cost(loop) <= _MAX_UNROLLED_COST


def reads_drawn_image(loop: Expr) -> bool:
    """In a single draw each such read becomes the image's formula, so the loop's cost is not known yet."""
    return any(part._op in (Op.TARGET, Op.REPEAT) for part in postorder([loop]))


def inlined_fetch(image: Expr, position: Expr, owners: Owners) -> Expr | None:
    """Returns the expression that would draw one pixel of an image, or None unless that is cheap."""
    if position._free or (color := full_screen_color(image, _EXACT_FORMATS)) is None:
        return None
    parts = [e for e in postorder([color], lambda e: e._args[_per_pixel_args(e)]) if _is_per_pixel(e)]
    if sum(map(cost, parts)) > _MAX_INLINED_COST or any(part._op in _NEEDS_NEIGHBORS for part in parts):
        return None
    return rewrite([color], lambda expr, _: position if expr is FRAGMENT else None, owners, _per_pixel_args)[
        0
    ]


def _is_per_pixel(expr: Expr) -> bool:
    return expr.type != "image" and not on_cpu(expr)


def _per_pixel_args(expr: Expr) -> slice:
    return ALL_ARGS if _is_per_pixel(expr) else NO_ARGS
