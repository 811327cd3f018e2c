"""Removes choices between images, for a target that cannot skip a pass in one frame and run it in the next.

A blur's pyramid has a dozen levels, and its size chooses one. Such a target would draw and keep them all.
"""

from collections import defaultdict
from dataclasses import replace

from fxloom._compile.legalize.mapping import map_passes, rewrite_plan
from fxloom._compile.plan import Pass, Plan, covering_draw, texture_names
from fxloom._ir.draw import NO_IMAGE, fetch, size_of
from fxloom._ir.expr import Expr, make, on_cpu
from fxloom._ir.fold import FRAGMENT, rebuild
from fxloom._ir.opcodes import Op
from fxloom._ir.ranges import Ranges
from fxloom._ir.typed import lift
from fxloom._ir.walk import postorder


def decide_choices(plan: Plan, ranges: Ranges) -> Plan:
    """Make each choice between images that comes out the same for all inputs within their ranges."""
    images = (expr for expr in postorder(plan.roots) if expr._op is Op.SELECT and expr.type == "image")
    ends = {e._args[0]: ranges.of(e._args[0]) for e in images if on_cpu(e._args[0])}
    decided = {condition: lift(bool(low)) for condition, (low, high) in ends.items() if low == high}
    return rewrite_plan(plan, lambda expr, args: decided.get(rebuild(expr, args)))


def absorb_choices(plan: Plan) -> Plan:
    """Move each choice between a pass's result and earlier images into that pass, if nothing else reads it.

    The pass copies the earlier image whenever that is chosen, so the earlier images need not outlive it.
    """
    outputs = [*plan.results, *(part for state in plan.states for part in (state.initial, state.next))]
    readers = defaultdict[Expr, list[Expr]](list, {root: [root] for root in outputs})
    for expr in postorder(plan.roots):
        for image in (arg for arg in expr._args if arg._op is Op.TEXTURE):
            readers[image].append(expr)
    started = {work.start for work in plan.passes}
    formats, absorbed = dict[str, str](), set[str]()

    def absorbing(work: Pass) -> list[Pass]:
        own = make(Op.TEXTURE, "image", (work.size,), work.targets[0])
        choice, *others = readers[own] or [own]
        simple = len(work.targets) == 1 and work.start is NO_IMAGE and own not in started
        if simple and not others and choice._op is Op.SELECT and choice._args[1] is own:
            chosen, _, other = choice._args
            if all(formats.get(name) == work.formats[0] for name in texture_names([other])):
                copy = covering_draw(work.place, (fetch(other, FRAGMENT),), keep=~chosen)
                work = replace(work, size=size_of(choice), draws=(*work.draws, copy))
                absorbed.add(own._name)
        formats.update(zip(work.targets, work.formats, strict=True))
        return [work]

    def without_choice(old: Expr, args: list[Expr]) -> Expr | None:
        expr = rebuild(old, args)
        if old._op is Op.SELECT and old._args[1]._op is Op.TEXTURE and old._args[1]._name in absorbed:
            return make(Op.TEXTURE, "image", (size_of(expr),), old._args[1]._name)
        return expr

    return rewrite_plan(map_passes(plan, absorbing), without_choice)
