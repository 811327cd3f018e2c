"""Lists the passes of a repeat once for each round, for a target that runs a fixed list of passes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from fxloom._base.errors import FxloomError
from fxloom._compile.legalize.mapping import changed_pass, map_expressions
from fxloom._compile.plan import Pass, Plan, by_repeat
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import constant
from fxloom._ir.math import equal
from fxloom._ir.opcodes import Op
from fxloom._ir.ranges import Ranges
from fxloom._ir.typed import select
from fxloom._ir.walk import rewrite, rewrite_all


def unroll_repeats(plan: Plan, ranges: Ranges, most_passes: int, advice: str) -> Plan:
    """Return a Plan with a copy of each repeated pass for every round that the inputs' ranges allow."""
    if not any(work.rounds for work in plan.passes):
        return plan
    owners, made = dict(plan.owners), set[str]()

    def renamed(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr._op is not Op.TEXTURE or len(args) == 1:
            return None
        size, *outer, last = args

        def image(round: Expr) -> Expr:
            return make(Op.TEXTURE, "image", (size,), _in_round(expr._name, [*outer, round]))

        if last._op is Op.CONSTANT:
            return image(last)
        chosen, number = image(constant("int", 0)), 1
        while (later := image(round := constant("int", number)))._name in made:
            chosen, number = select(equal(last, round), later, chosen), number + 1
        return chosen

    def unrolled(passes: Sequence[Pass], rounds: Mapping[Expr, Expr]) -> Iterator[Pass]:
        def rule(expr: Expr, args: list[Expr]) -> Expr | None:
            return rounds[expr] if expr in rounds else renamed(expr, args)

        for round, own in by_repeat(passes, len(rounds)):
            if round is None:
                done = rewrite_all(own[0].roots, rule, owners)
                work = _named(changed_pass(own[0], done.__getitem__), list(rounds.values()))
                made.update(work.targets)
                yield work
                continue
            count = ranges.of(rewrite(round._args[:1], rule)[0]).high
            if not len(made) + count * len(own) <= 2 * most_passes:
                message = "the passes must be a fixed list, and this repeat may have too many rounds for that"
                raise FxloomError(f"{message}; give `rounds` a lower max, or {advice}", own[-1].place)
            for number in range(int(count)):
                yield from unrolled(own, {**rounds, round: constant("int", number)})

    once, step, frame = (tuple(unrolled(passes, {})) for passes in (plan.once, plan.step, plan.frame))
    flat = replace(plan, once=once, step=step, frame=frame, owners=owners)
    return map_expressions(flat, rewrite_all(flat.roots, renamed, owners).__getitem__)


def _in_round(name: str, rounds: Sequence[Expr]) -> str:
    return name + "".join(f"@{round._numbers[0]:g}" for round in rounds)


def _named(work: Pass, rounds: Sequence[Expr]) -> Pass:
    colors = tuple(replace(color, name=_in_round(color.name, rounds)) for color in work.colors)
    depth = work.depth and replace(work.depth, name=work.depth.name and _in_round(work.depth.name, rounds))
    return replace(work, colors=colors, depth=depth, rounds=())
