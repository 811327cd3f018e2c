"""Rewrites a Plan in terms of ISF's inputs, and removes the passes that their ranges rule out."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from fxloom._base.errors import FxloomError, SourceLocation
from fxloom._compile.legalize.choices import absorb_choices, decide_choices
from fxloom._compile.legalize.dead_code import without_dead_code
from fxloom._compile.legalize.inputs import inline_inputs
from fxloom._compile.legalize.mapping import rewrite_plan
from fxloom._compile.legalize.repeats import unroll_repeats
from fxloom._compile.plan import TIME, Pass, images_read, names_in, passes_for
from fxloom._export.export_input import ExportInput
from fxloom._export.isf.inputs import Inputs
from fxloom._export.isf.limits import ADVICE, MAX_PASSES
from fxloom._export.isf.pictures import Pictures
from fxloom._glsl.user_function import as_uniform
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import CANVAS, rebuild
from fxloom._ir.opcodes import Op
from fxloom._ir.ranges import Ranges
from fxloom._ir.walk import rewrite

_FRAME_WIDTH = make(Op.INPUT, "vec2", (), CANVAS).x


def rewriter(
    change: Callable[[Expr], Expr | None], owners: dict[Expr, SourceLocation]
) -> Callable[[Expr], Expr]:
    """`change` takes each expression with its arguments rewritten, and returns a replacement or None."""
    return lambda root: rewrite([root], lambda expr, args: change(rebuild(expr, args)), owners)[0]


class SpecializedPlan:
    """A Plan for a host's frame of up to `side` pixels each way."""

    def __init__(self, export_input: ExportInput, inputs: Inputs, pictures: Pictures, side: int) -> None:
        self.step_rate = _only_step_rate(export_input)
        self.ranges = Ranges({**inputs.ranges, CANVAS: (1, side), TIME: (0, math.inf)})
        values: dict[str, Expr | Sequence[float]] = {
            **export_input.defaults,
            **inputs.replacements,
            **pictures.sizes,
        }
        plan = rewrite_plan(inline_inputs(export_input.plan, values, pictures.images), _hide_constants)
        plan = decide_choices(unroll_repeats(plan, self.ranges, MAX_PASSES, ADVICE), self.ranges)
        plan = without_dead_code(absorb_choices(replace(plan, states=(*inputs.control_states, *plan.states))))
        self.owners, self.result = dict(plan.owners), plan.results[0]
        self._passes, self.states = plan.passes, plan.states
        self.reads_time = TIME in names_in(plan.roots)
        self.steady = set[tuple[str, ...]]()
        """The targets of the passes that are the same in every round of a frame."""
        changing = {TIME, *(state.name for state in self.states)}
        for work in self._passes:
            if changing.isdisjoint(names_in(work.roots)):
                self.steady.add(work.targets)
            else:
                changing.update(work.targets)

    def passes_for(self, roots: Iterable[Expr]) -> list[Pass]:
        """Return the passes that draw the images which these expressions read, in order."""
        return passes_for(self._passes, images_read(roots))


def _only_step_rate(export_input: ExportInput) -> float:
    rates = list(export_input.plan.states_by_rate(export_input.step_rate))
    if len(rates) > 1:
        listed = " and ".join(f"{rate:g}" for rate in rates)
        raise FxloomError(
            f"ISF steps at one rate, and this graph and its groups step at {listed} a second; "
            'give the groups the same step_rate as the graph, or "auto"',
            export_input.place,
        )
    return rates[0]


def _hide_constants(expr: Expr, args: list[Expr]) -> Expr | None:
    """Keep the arguments of a user's code opaque to the GLSL compiler, now that inputs are constants."""
    return rebuild(expr, [as_uniform(arg, _FRAME_WIDTH) for arg in args]) if expr._op is Op.CODE else None
