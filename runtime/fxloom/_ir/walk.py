"""Traversing and rewriting expressions.

`rewrite` is the compiler's one bottom-up rewriter. A pass gives it a rule, and it calls that rule once for
each expression, arguments first. Where the rule returns None, the expression is rebuilt on its new arguments,
which also folds it. Shared subexpressions stay shared, so a rewrite takes time in proportion to the size of
the graph, and not to the number of paths through it.

Nothing here is recursive, because a graph may be thousands of nodes deep.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from fxloom._base.errors import SourceLocation
from fxloom._ir.expr import Expr, on_cpu
from fxloom._ir.fold import rebuild
from fxloom._ir.opcodes import Op

Children = Callable[[Expr], Sequence[Expr]]
arguments: Children = attrgetter("_args")

Owners = dict[Expr, SourceLocation]
"""The node that each expression came from, for error messages and for the names in a shader."""
Rule = Callable[[Expr, list[Expr]], Expr | None]
"""Takes an expression and its rewritten arguments. Returns its replacement, or None to rebuild it on them."""
Descend = Callable[[Expr], slice]
"""Chooses the arguments of an expression that a rewrite goes into. The others are left as they are."""
ALL_ARGS, NO_ARGS = slice(None), slice(0)


def postorder(
    roots: Iterable[Expr], children: Children = arguments, skip: Container[Expr] = ()
) -> Iterator[Expr]:
    """Yields each expression once, after its children."""
    seen: set[Expr] = set()
    stack: list[tuple[Expr | None, Iterator[Expr]]] = [(None, iter(roots))]
    while stack:
        parent, rest = stack[-1]
        for child in rest:
            if child not in seen and child not in skip:
                seen.add(child)
                stack.append((child, iter(children(child))))
                break
        else:
            stack.pop()
            if parent is not None:
                yield parent


def operands(expr: Expr) -> Sequence[Expr]:
    """Returns what must be computed before an expression. For a loop, that includes its invariant parts."""
    if expr._op is not Op.LOOP:
        return expr._args
    names = expr._loop.names

    def inside(part: Expr) -> Sequence[Expr]:
        return () if part._free.isdisjoint(names) else operands(part)

    body = postorder(expr._args[len(names) :], inside)
    return [*expr._args[: len(names)], *(part for part in body if part._free.isdisjoint(names))]


def rewrite(
    roots: Sequence[Expr], rule: Rule, owners: Owners | None = None, descend: Descend | None = None
) -> list[Expr]:
    """Applies a rule to every expression, from the leaves up, and returns the new roots.

    Each new expression is added to `owners`, under the node of the expression that it replaces.
    """
    done = rewrite_all(roots, rule, owners, descend)
    return [done[root] for root in roots]


def rewrite_all(
    roots: Sequence[Expr], rule: Rule, owners: Owners | None = None, descend: Descend | None = None
) -> dict[Expr, Expr]:
    """Like `rewrite`, but returns the replacement of every expression that it visited, in postorder."""
    done: dict[Expr, Expr] = {}
    for expr in postorder(roots, arguments if descend is None else lambda e: e._args[descend(e)]):
        if descend is None or (chosen := descend(expr)) is ALL_ARGS:
            args = [done[arg] for arg in expr._args]
        else:
            args = list(expr._args)
            args[chosen] = [done[arg] for arg in args[chosen]]
        new = rule(expr, args)
        done[expr] = new = rebuild(expr, args) if new is None else new
        if owners is not None and new is not expr:
            inherit_owner(owners, expr, [new])
    return done


def inherit_owner(owners: Owners, old: Expr, new: Iterable[Expr]) -> None:
    """Gives the owner of `old` to every part of the `new` expressions that has none yet."""
    if old in owners:
        owners.update(dict.fromkeys(postorder(new, skip=owners), owners[old]))


def substitute(roots: Sequence[Expr], replacements: Mapping[Expr, Expr]) -> list[Expr]:
    """Replaces some expressions in the roots. It does not look inside values that the host computes."""
    done = substitute_all(roots, replacements)
    return [done[root] for root in roots]


def substitute_all(roots: Sequence[Expr], replacements: Mapping[Expr, Expr]) -> dict[Expr, Expr]:
    """Like `substitute`, but returns the replacement of every expression that it visited."""
    return rewrite_all(
        roots,
        lambda expr, _: replacements.get(expr),
        descend=lambda expr: NO_ARGS if expr in replacements or on_cpu(expr) else ALL_ARGS,
    )
