"""A Plan in terms of ISF's inputs, without what their ranges rule out.

A blur's pyramid has a dozen levels, and a host runs every pass that is listed. The range of a slider
tells how many of them can ever be chosen.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from fxloom._base.errors import SourceLocation
from fxloom._compile.plan import DURATION, STEP_RATE, TIME, DrawCall, Pass, texture_names
from fxloom._compile.profile import UNCUT
from fxloom._export.export_input import ExportInput
from fxloom._export.isf.inputs import GIVEN, Inputs
from fxloom._export.isf.pictures import Pictures
from fxloom._glsl.user_function import as_uniform
from fxloom._ir.draw import NO_IMAGE, PLAIN, fetch, size_of
from fxloom._ir.expr import Expr, make, on_cpu
from fxloom._ir.fold import CANVAS, FRAGMENT, constant, rebuild
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import Format
from fxloom._ir.ranges import Ranges
from fxloom._ir.trace_context import State
from fxloom._ir.typed import lift
from fxloom._ir.walk import postorder, rewrite
from fxloom._render.compiled import lower_images

_NO_VERTEX = lift((0, 0, 0, 1))
_FRAME_WIDTH = make(Op.INPUT, "vec2", (), CANVAS).x


def rewriter(
    change: Callable[[Expr], Expr | None], owners: dict[Expr, SourceLocation]
) -> Callable[[Expr], Expr]:
    """`change` gets each expression with its arguments rewritten, and gives what takes its place, or None."""
    return lambda root: rewrite([root], lambda expr, args: change(rebuild(expr, args)), owners)[0]


def parts_of(work: Pass) -> list[Expr]:
    drawn = (part for draw in work.draws for part in (draw.count, *draw.shaded))
    return [work.size, work.clear, work.repeat, work.start, *drawn]


class SpecializedPlan:
    """Its frame is the host's, with no padding, and up to `side` pixels each way."""

    def __init__(self, export_input: ExportInput, inputs: Inputs, pictures: Pictures, side: int) -> None:
        compile_key = replace(export_input.compile_key, scaled=False, padding=(0, 0), profile=UNCUT)
        plan = lower_images(export_input.traced, [export_input.image], compile_key, export_input.place)[
            0
        ].plan
        self.owners, self.step_rate = dict(plan.owners), compile_key.step_rate
        self.ranges = Ranges({**inputs.ranges, CANVAS: (1, side), TIME: (0, math.inf)})
        meanings = {DURATION: lift(export_input.duration), STEP_RATE: lift(compile_key.step_rate)}
        meanings |= inputs.meanings | pictures.sizes

        def meaning(expr: Expr) -> Expr | None:
            if expr._op is Op.INPUT and expr._name in export_input.values and expr._name not in meanings:
                return constant(expr.type, *export_input.values[expr._name])
            if expr._op is Op.CODE:  # The step rate, which hid its constants, is now a constant itself.
                return rebuild(expr, [as_uniform(arg, _FRAME_WIDTH) for arg in expr._args])
            if expr._op is Op.PICTURE:
                return pictures.images[expr._name]
            return meanings.get(expr._name) if expr._op is Op.INPUT else None

        given = rewriter(meaning, self.owners)
        roots = [*(part for work in plan.passes for part in parts_of(work)), *(s.next for s in plan.states)]
        choices = (
            e._args[0] for e in postorder(map(given, roots)) if (e._op, e.type) == (Op.SELECT, "image")
        )
        ends = {choice: self.ranges.of(choice) for choice in choices if on_cpu(choice)}
        decided = {choice: lift(bool(low)) for choice, (low, high) in ends.items() if low == high}
        pruned = rewriter(decided.get, self.owners)

        def settled(expr: Expr) -> Expr:
            return pruned(given(expr))

        self.result = plan.results[0]
        self._passes = [_changed(work, settled) for work in plan.passes]
        self.states = [*inputs.memories, *(_changed_state(state, settled) for state in plan.states)]
        self._absorb_choices()
        self.names = self._reached()
        """Of the inputs, pictures and textures that the result depends on."""
        self.states = [state for state in self.states if state.name in self.names]
        self.steady = set[tuple[str, ...]]()
        """The targets of the passes that are the same in every round of a frame."""
        moving = {TIME, *(state.name for state in self.states)}
        for work in self._passes:
            if moving.isdisjoint(_names(parts_of(work))):
                self.steady.add(work.targets)
            else:
                moving.update(work.targets)

    def _absorb_choices(self) -> None:
        """Where a pass's result is only ever chosen over some earlier images, it copies those when it is not.

        They need then be kept no longer than that pass, as a blur's whole pyramid otherwise is.
        """
        roots = [self.result, *(part for state in self.states for part in (state.initial, state.next))]
        readers = defaultdict[Expr, list[Expr]](list, {root: [root] for root in roots})
        for expr in postorder([*roots, *(part for work in self._passes for part in parts_of(work))]):
            for image in (arg for arg in expr._args if arg._op is Op.TEXTURE):
                readers[image].append(expr)
        started = {work.start for work in self._passes}
        formats, absorbed = dict[str, Format](), set[str]()
        for index, work in enumerate(self._passes):
            own = make(Op.TEXTURE, "image", (work.size,), work.targets[0])
            choice, *others = readers[own] or [own]
            simple = len(work.targets) == 1 and work.start is NO_IMAGE and own not in started
            if simple and not others and choice._op is Op.SELECT and choice._args[1] is own:
                chosen, _, other = choice._args
                if all(formats.get(name) == work.formats[0] for name in texture_names([other])):
                    pixel, size = fetch(other, FRAGMENT), size_of(choice)
                    copy = DrawCall(work.place, PLAIN, constant("int", 1), _NO_VERTEX, ~chosen, (pixel,))
                    self._passes[index] = replace(work, size=size, draws=(*work.draws, copy))
                    absorbed.add(own._name)
            formats |= zip(work.targets, work.formats, strict=True)

        def without_choice(expr: Expr) -> Expr | None:
            if expr._op is Op.SELECT and expr._args[1]._op is Op.TEXTURE and expr._args[1]._name in absorbed:
                return make(Op.TEXTURE, "image", (size_of(expr),), expr._args[1]._name)
            return None

        change = rewriter(without_choice, self.owners)
        self._passes = [_changed(work, change) for work in self._passes]
        self.states = [_changed_state(state, change) for state in self.states]

    def passes_for(self, images: Iterable[Expr]) -> list[Pass]:
        """Those that these are made by, in order."""
        wanted, found = _names(images), []
        for work in reversed(self._passes):
            if wanted.intersection(work.targets):
                found.append(work)
                wanted |= _names(parts_of(work))
        return found[::-1]

    def _reached(self) -> set[str]:
        states: Sequence[State] = []
        while True:
            roots = [self.result, *(part for state in states for part in (state.initial, state.next))]
            names = _names([*roots, *(part for work in self.passes_for(roots) for part in parts_of(work))])
            if len(more := [state for state in self.states if state.name in names]) == len(states):
                return names
            states = more

    def reads(self, isf_input: str) -> bool:
        return GIVEN + isf_input in self.names


def _names(roots: Iterable[Expr]) -> set[str]:
    return {expr._name for expr in postorder(roots) if expr._op in (Op.INPUT, Op.PICTURE, Op.TEXTURE)}


def _changed(work: Pass, change: Callable[[Expr], Expr]) -> Pass:
    def changed(draw: DrawCall) -> DrawCall:
        colors = tuple(map(change, draw.colors))
        return replace(
            draw, count=change(draw.count), vertex=change(draw.vertex), keep=change(draw.keep), colors=colors
        )

    size, clear, repeat, start = map(change, (work.size, work.clear, work.repeat, work.start))
    draws = tuple(map(changed, work.draws))
    return replace(work, size=size, clear=clear, repeat=repeat, start=start, draws=draws)


def _changed_state(state: State, change: Callable[[Expr], Expr]) -> State:
    return replace(state, initial=change(state.initial), next=change(state.next))
