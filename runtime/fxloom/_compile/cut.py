"""Where a fused shader ends.

Fusing is what makes a graph fast, but a driver's compile time grows with the square of a shader's size, and
a shader can read only so many textures. So the work of a large draw is put in a row and cut into pieces:

    a ── b ── c ─┬─ d ── e ─┬─ f ── g        each piece stores the values that a later one needs,
         └───────┼──────────┼──┘             in 32-bit float at the same pixel, so that
       piece 1   │  piece 2 │  piece 3       the picture changes by rounding only

Of the places that leave a piece between half full and full, the cut takes one that stores the fewest
textures, and of those the one whose node id has the lowest hash. A rule that counted from the start would
move every later cut when one node is added, and recompile every later pass; with this one they stay put.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from zlib import crc32

from fxloom._lang.expr import WIDTH, Expr, on_cpu
from fxloom._lang.fold import FRAGMENT
from fxloom._lang.ops import OPS
from fxloom._lang.packing import floats_in
from fxloom._lang.scope import Function, loop_parts
from fxloom._lang.walk import operands, postorder
from fxloom._problems import NOWHERE, Place

BUDGET = 3000
"""Roughly the instructions in one shader."""
MAX_TEXTURES = 16
MAX_TARGETS = 4
"""These two are the least that OpenGL 3.3 and WebGL2 promise."""

_READ_COST = 40
UNIFORM_COST = 6


def cut(roots: Sequence[Expr], owners: Mapping[Expr, Place], budget: int = BUDGET) -> list[list[Expr]]:
    """The values that each piece but the last must store. For most draws there is no such piece."""
    row = [expr for expr in postorder(roots, _deepest_first) if not _is_free(expr)]
    needs = {expr: operands(expr) for expr in row}
    last_use = {part: index for index, expr in enumerate(row) for part in needs[expr]}
    last_use.update(dict.fromkeys(roots, len(row)))
    stored_in: dict[Expr, int] = {}
    pieces: list[list[Expr]] = []
    start = 0
    while True:
        spent = held = 0
        textures: set[object] = set()
        places: list[tuple[int, int, int]] = []
        for index in range(start, len(row)):
            expr = row[index]
            spent += cost(expr)
            textures.update(_textures(expr, needs[expr], stored_in))
            # The draw's results may be read from stored values too.
            if index > start and (spent > budget or len(textures) > MAX_TEXTURES - MAX_TARGETS):
                break
            ending = {part for part in needs[expr] if last_use[part] == index and part not in stored_in}
            held += floats_in(expr) - sum(floats_in(part) for part in ending if part in needs)
            if held <= 4 * MAX_TARGETS:
                places.append((index, spent, held))
        else:
            return pieces
        late = [place for place in places if place[1] * 2 >= places[-1][1]]
        end, _, _ = min(late, key=lambda p: ((p[2] + 3) // 4, _hash(owners.get(row[p[0]], NOWHERE)), -p[0]))
        kept = [expr for expr in row[start : end + 1] if last_use[expr] > end]
        offset = 4 * MAX_TARGETS * len(pieces)
        for expr in kept:
            stored_in[expr] = offset
            offset += floats_in(expr)
        pieces.append(kept)
        start = end + 1


def _is_free(expr: Expr) -> bool:
    """Whether every piece has it anyway, or can have it for next to nothing."""
    if expr._op == "divide" and expr._args[0] is FRAGMENT:
        return on_cpu(expr._args[1])
    return on_cpu(expr) or expr.type == "image" or not expr._args


def _deepest_first(expr: Expr) -> Sequence[Expr]:
    """Following the long chain first keeps few values waiting at any place in the row."""
    return () if _is_free(expr) else sorted(operands(expr), key=lambda part: -part._depth)


def _hash(place: Place) -> int:
    return crc32((place.node or "").encode(errors="replace"))


def _textures(expr: Expr, needs: Sequence[Expr], stored_in: Mapping[Expr, int]) -> set[object]:
    found: set[object] = set()
    for part in needs:
        if part in stored_in:
            found.update((stored_in[part] + lane) // 4 for lane in range(floats_in(part)))
        elif part.type == "image":
            found.add((part, expr._data if expr._op == "sample" else None))
    return found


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
        own_cost = len(expr._data[0]._pieces)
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
