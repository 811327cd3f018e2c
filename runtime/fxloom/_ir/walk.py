"""Walks over expressions. None recurses, as a graph may be thousands of nodes deep."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from fxloom._ir.expr import Expr, on_cpu
from fxloom._ir.fold import rebuild
from fxloom._ir.opcodes import Op

Children = Callable[[Expr], Sequence[Expr]]
arguments: Children = attrgetter("_args")


def postorder(
    roots: Iterable[Expr], children: Children = arguments, skip: Container[Expr] = ()
) -> Iterator[Expr]:
    """Each expression once, after its children."""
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
    """What must be computed before an expression. For a loop, that is all that does not change inside it."""
    if expr._op is not Op.LOOP:
        return expr._args
    names = expr._loop.names

    def inside(part: Expr) -> Sequence[Expr]:
        return () if part._free.isdisjoint(names) else operands(part)

    body = postorder(expr._args[len(names) :], inside)
    return [*expr._args[: len(names)], *(part for part in body if part._free.isdisjoint(names))]


def substitute(roots: Sequence[Expr], replacements: Mapping[Expr, Expr]) -> list[Expr]:
    """The roots with some of their GPU work replaced."""
    done = substitute_all(roots, replacements)
    return [done[root] for root in roots]


def substitute_all(roots: Sequence[Expr], replacements: Mapping[Expr, Expr]) -> dict[Expr, Expr]:
    """What `substitute` makes of each expression on its way."""
    done: dict[Expr, Expr] = {}
    for expr in postorder(roots, lambda e: () if e in replacements or on_cpu(e) else e._args):
        if expr in replacements or on_cpu(expr):
            done[expr] = replacements.get(expr, expr)
        else:
            done[expr] = rebuild(expr, [done[arg] for arg in expr._args])
    return done
