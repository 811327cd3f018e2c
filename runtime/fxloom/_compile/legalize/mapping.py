"""Builds a Plan from another by changing each pass, each draw or each expression."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from fxloom._compile.plan import DrawCall, Pass, Plan
from fxloom._ir.expr import Expr
from fxloom._ir.walk import Rule, rewrite_all


def map_passes(plan: Plan, change: Callable[[Pass], Iterable[Pass]]) -> Plan:
    """Replace each pass with those that `change` returns."""
    changed = {work.targets: list(change(work)) for work in plan.passes}
    once, step, frame = (
        tuple(new for work in passes for new in changed[work.targets])
        for passes in (plan.once, plan.step, plan.frame)
    )
    return replace(plan, once=once, step=step, frame=frame)


def map_draws(plan: Plan, change: Callable[[Pass, DrawCall], DrawCall]) -> Plan:
    return map_passes(plan, lambda work: [replace(work, draws=tuple(change(work, d) for d in work.draws))])


def map_expressions(plan: Plan, change: Callable[[Expr], Expr]) -> Plan:
    """Apply `change` to every root expression of the passes, the states and the results."""
    states = tuple(replace(s, initial=change(s.initial), next=change(s.next)) for s in plan.states)
    changed = map_passes(plan, lambda work: [changed_pass(work, change)])
    return replace(changed, states=states, results=tuple(map(change, plan.results)))


def rewrite_plan(plan: Plan, rule: Rule) -> Plan:
    """Apply a rule to every expression in a Plan, from the leaves up."""
    owners = dict(plan.owners)
    done = rewrite_all(plan.roots, rule, owners)
    return replace(map_expressions(plan, done.__getitem__), owners=owners)


def changed_pass(work: Pass, change: Callable[[Expr], Expr]) -> Pass:
    def changed(draw: DrawCall) -> DrawCall:
        count, distance, vertex, keep, *colors = map(change, (draw.count, draw.distance, *draw.shaded))
        return replace(draw, count=count, distance=distance, vertex=vertex, keep=keep, colors=tuple(colors))

    return replace(
        work,
        size=change(work.size),
        colors=tuple(replace(color, clear=change(color.clear)) for color in work.colors),
        draws=tuple(map(changed, work.draws)),
        depth=work.depth and replace(work.depth, load=change(work.depth.load)),
        repeat=change(work.repeat),
        start=change(work.start),
        rounds=tuple(map(change, work.rounds)),
    )
