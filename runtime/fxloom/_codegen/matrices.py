"""Merging a run of constant colour matrices into one, as whoever wrote the shader by hand would.

A run is a set of linear operations whose values nothing outside it uses, but for the last. A driver merges
two factors or two offsets by itself, but not two matrices.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from fxloom._compile.cost import cost
from fxloom._ir.expr import VECTOR, WIDTH, Expr
from fxloom._ir.fold import Lane, gather, lanes, rebuild
from fxloom._ir.math import maximum
from fxloom._ir.opcodes import Op
from fxloom._ir.typed import apply, dot, lift, vector
from fxloom._ir.walk import postorder, rewrite_all

Sum = dict[Lane, float]
"""Components of other expressions, each with its factor."""

_ONE: Lane = lift(1), 0
_LARGEST_FACTOR = 16
"""Larger factors might cancel each other and lose precision."""


def merge_matrices(roots: Sequence[Expr]) -> dict[Expr, Expr]:
    """Return the replacement of each expression, or an empty mapping if nothing changes."""
    row = list(postorder(roots))
    if sum(expr._op is Op.DOT and _is_linear(expr) for expr in row) < 3:
        return {}
    moved = _limits_last(roots, row)
    row = list(postorder(roots := [moved[root] for root in roots]))
    runs = _runs(roots, row)
    done: dict[Expr, Expr] = {}
    for expr in row:
        done[expr] = rebuild(expr, [done[arg] for arg in expr._args])
        if any(part._op is Op.DOT for part in runs.get(expr, ())):
            done[expr] = _cheaper(runs[expr], done)
    return {old: done[new] for old, new in moved.items() if new in done}


def _limits_last(roots: Sequence[Expr], row: Sequence[Expr]) -> dict[Expr, Expr]:
    """max(x, c) × k is exactly max(x × k, c × k), and so with a sum. That lets k join the run before it."""
    uses = Counter([*roots, *(arg for expr in row for arg in expr._args)])

    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr._op in (Op.ADD, Op.MULTIPLY) and _is_linear(expr) and uses[expr._args[0]] == 1:
            limited, k = args
            rising = k._op is Op.CONSTANT and (expr._op is Op.ADD or min(k._numbers) > 0)
            if rising and limited._op is Op.MAX and limited._args[1]._op is Op.CONSTANT:
                return maximum(*(apply(expr._op, part, k) for part in limited._args))
        return None

    return rewrite_all(roots, rule)


def _is_linear(expr: Expr) -> bool:
    if expr._free or expr.type not in (*VECTOR.values(), "color"):
        return False
    if expr._op in (Op.MULTIPLY, Op.DOT):
        return any(arg._op is Op.CONSTANT for arg in expr._args)
    if expr._op in (Op.DIVIDE, Op.LERP):
        return expr._args[-1]._op is Op.CONSTANT
    return expr._op in (Op.ADD, Op.SUBTRACT, Op.NEGATE, Op.SWIZZLE, Op.CONSTRUCT)


def _runs(roots: Sequence[Expr], row: Sequence[Expr]) -> dict[Expr, list[Expr]]:
    """Return each run of linear operations, keyed by its last expression and listed backwards."""
    users: dict[Expr, set[Expr | None]] = defaultdict(set, {root: {None} for root in roots})
    runs = defaultdict(list)
    for expr in reversed(row):
        last = None
        if _is_linear(expr):
            last = expr if len(users[expr]) > 1 or None in users[expr] else users[expr].pop()
            assert last is not None
            runs[last].append(expr)
        for arg in expr._args:
            users[arg].add(last)
    return runs


def _cheaper(run: Sequence[Expr], done: dict[Expr, Expr]) -> Expr:
    """Return the run as one matrix for each value that enters it, if that is less work."""
    sums: dict[Expr, list[Sum]] = {}
    entering: set[Expr] = set()

    def of(arg: Expr) -> list[Sum]:
        if arg._op is Op.CONSTANT:
            return [{_ONE: number} for number in arg._numbers]
        if arg not in sums:
            entering.add(done[arg])
        return sums.get(arg) or [{(done[arg], index): 1.0} for index in range(WIDTH[arg.type])]

    for expr in reversed(run):
        sums[expr] = _sums(expr, [of(arg) for arg in expr._args])
    last = run[0]
    if not all(abs(factor) <= _LARGEST_FACTOR for each in sums[last] for factor in each.values()):
        return done[last]
    merged = gather(last.type, lanes(vector(*map(_spelt, sums[last]))))
    work = sum(map(_work, postorder([merged], skip=entering)))
    return merged if work < sum(map(_work, run)) else done[last]


def _work(expr: Expr) -> int:
    return 2 * cost(expr) - 1 if expr._op is Op.DOT else cost(expr)


def _sums(expr: Expr, args: list[list[Sum]]) -> list[Sum]:
    """An expression's components, from those of its arguments."""
    if expr._op is Op.SWIZZLE:
        return [args[0][index] for index in expr._indices]
    if expr._op is Op.CONSTRUCT:
        return [each for arg in args for each in arg]
    if expr._op in (Op.MULTIPLY, Op.DOT) and expr._args[0]._op is Op.CONSTANT:
        args.reverse()
    width = max(map(len, args))
    columns = [[arg[index % len(arg)] for arg in args] for index in range(width)]
    if expr._op is Op.DOT:
        return [_total((a, b[_ONE]) for a, b in columns)]
    return [
        _total(zip(column, _factors(expr._op, column[-1].get(_ONE, 0)), strict=False)) for column in columns
    ]


def _factors(op: Op, k: float) -> list[float]:
    """Return the factors of an operation's first arguments. Its last argument may be the constant `k`."""
    if op is Op.DIVIDE:
        return [1 / k]
    return {
        Op.ADD: [1.0, 1],
        Op.SUBTRACT: [1.0, -1],
        Op.NEGATE: [-1.0],
        Op.MULTIPLY: [k],
        Op.LERP: [1 - k, k],
    }[op]


def _total(terms: Iterable[tuple[Sum, float]]) -> Sum:
    total: Sum = defaultdict(float)
    for each, weight in terms:
        for lane, factor in each.items():
            total[lane] += factor * weight
    return total


def _spelt(terms: Sum) -> Expr:
    total = lift(0)
    for source in dict.fromkeys(source for source, _ in terms if source is not _ONE[0]):
        if used := [(source, index) for index in range(WIDTH[source.type]) if terms.get((source, index))]:
            total += dot([terms[lane] for lane in used], gather(VECTOR[len(used)], used))
    return total + terms.get(_ONE, 0)
