"""Lists every pass that a frame may need, as expressions, in the order that the host runs them:

    clock → steady passes → the start → round 1 … round n → the frame

A state has two persistent buffers. In a round that has a step to take, `next` is moved to `now`, and a new
`next` is made from that. So a step reads the picture that the host gave a step earlier, as in a render.
The states that are plain numbers share one pair of buffers, a row of pixels.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

from fxloom._base.errors import FxloomError, SourceLocation
from fxloom._codegen.syntax.glsl import intrinsic
from fxloom._compile.legalize.formats import as_stored
from fxloom._compile.legalize.targets import blended_color
from fxloom._compile.plan import TIME, Pass
from fxloom._export.isf.clock import CLOCK, NOW, READING, STARTING, next_clock
from fxloom._export.isf.limits import ADVICE, MAX_PASSES
from fxloom._export.isf.specialize import SpecializedPlan, rewriter
from fxloom._ir.draw import NO_IMAGE, PREVIOUS, fetch, size_of
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import FRAGMENT
from fxloom._ir.math import maximum, minimum, split
from fxloom._ir.opcodes import Op
from fxloom._ir.packing import from_floats, to_floats
from fxloom._ir.typed import convert, lift, select, vector

SLOWEST_HOST = 30
"""The lowest frame rate at which an effect with state still runs at full speed."""
ROUND, ITERATION = intrinsic("float", "fx_round"), intrinsic("int", "fx_iteration")
_NOTHING = lift((0, 0, 0, 0))


@dataclass(frozen=True)
class IsfPass:
    place: SourceLocation
    target: str | None
    """The texture that it draws. None for the host's frame."""
    size: Expr
    color: Expr
    exits: tuple[tuple[Expr, Expr], ...] = ()
    """The conditions under which it returns early, each with the pixel that it then returns."""
    persistent: bool = False
    arguments: tuple[tuple[Expr, int], ...] = ()
    """The values of `ROUND` and `ITERATION`."""
    planned_size: Expr | None = None
    """Its size in the Plan, before the clock replaced the time, if that differs from `size`."""

    @property
    def parts(self) -> list[Expr]:
        return [*(part for exit in self.exits for part in exit), self.color]


@dataclass(frozen=True)
class _StateBuffers:
    place: SourceLocation
    name: str
    size: Expr
    initial: Expr
    next: Expr
    """`initial` and `next` are images, or pixels for the row of numbers."""

    def image(self, which: str) -> Expr:
        return make(Op.TEXTURE, "image", (self.size,), f"{self.name}:{which}")


def isf_passes_of(
    specialized: SpecializedPlan, restart: Expr, place: SourceLocation
) -> tuple[list[IsfPass], int]:
    """Return the passes, and how many steps they can take in a frame."""
    wanted = math.ceil(specialized.step_rate / SLOWEST_HOST) if specialized.states else 0
    for rounds in range(min(wanted, MAX_PASSES // 2), min(wanted, 1) - 1, -1):
        if len(isf_passes := list(_PassLister(specialized).isf_passes(restart, rounds, place))) <= MAX_PASSES:
            return isf_passes, rounds
    message = f"in ISF it would take {len(isf_passes)} passes, and the limit is {MAX_PASSES}; {ADVICE}"
    places = [isf_pass.place for isf_pass in isf_passes]
    raise FxloomError(message, max(places, key=places.count))


@dataclass(frozen=True)
class _Context:
    """One stage of a frame: the start, a round, or the final drawing."""

    rewrite: Callable[[Expr], Expr]
    idle: Expr
    """Whether this frame skips the stage."""
    arguments: tuple[tuple[Expr, int], ...] = ()


class _PassLister:
    def __init__(self, specialized: SpecializedPlan) -> None:
        self._specialized = specialized
        self._steady = {name for targets in specialized.steady for name in targets}
        self._numbers = [state for state in specialized.states if state.initial.type != "image"]
        self._state_buffers = [
            _StateBuffers(
                specialized.passes_for([s.initial])[-1].place, s.name, size_of(s.initial), s.initial, s.next
            )
            for s in specialized.states
            if s.initial.type == "image"
        ]
        self._stored_numbers: dict[str, Expr] = {}
        if self._numbers:
            self._add_row()

    def _add_row(self) -> None:
        firsts = [part for state in self._numbers for part in _packed(state.initial)]
        nexts = [part for state in self._numbers for part in _packed(state.next)]
        size = lift((math.ceil(len(firsts) / 4), 1))
        row = _StateBuffers(SourceLocation(node="numbers"), "numbers", size, _row(firsts), _row(nexts))
        self._state_buffers.insert(0, row)
        stored = (x for at in range(len(firsts)) for x in split(fetch(row.image("now"), (at + 0.5, 0.5))))
        for state in self._numbers:
            floats = [next(stored) for _ in _packed(state.initial)]
            whole = state.initial.type == "int"
            self._stored_numbers[state.name] = (
                convert(floats[0], "int") if whole else from_floats(floats, state.initial.type)
            )

    def isf_passes(self, restart: Expr, rounds: int, place: SourceLocation) -> Iterator[IsfPass]:
        specialized, states = self._specialized, self._state_buffers
        if rounds or specialized.reads_time:
            tick = next_clock(restart, specialized.step_rate, rounds)
            yield IsfPass(replace(place, node="clock"), CLOCK._name, size_of(CLOCK), tick, persistent=True)
        start = self._context("start", lift(0), ~STARTING, first=True)
        frame = self._context("frame", NOW, lift(False))
        roots = [specialized.result, *(buffers.next for buffers in states)]
        always = {work.targets for work in specialized.passes_for(roots)}
        finals = [*roots, *(buffers.initial for buffers in states)]
        for work in specialized.passes_for([part for final in finals for part in self._needs(final)]):
            if work.targets in specialized.steady:
                yield from self._drawn(work, frame if work.targets in always else start)
        drawn = set[tuple[str, ...]]()
        for buffers in states:
            *earlier, last = self._made(buffers.initial, buffers, start, drawn)
            yield from (*earlier, _persisting(last, buffers.image("next"), start))
        for round in range(1, rounds + 1):
            step = READING.before + ROUND
            context = self._context(f"round {round}", step / specialized.step_rate, step > READING.step)
            context, drawn = replace(context, arguments=((ROUND, round),)), set()
            for buffers in states:
                moved = IsfPass(buffers.place, None, buffers.size, fetch(buffers.image("next"), FRAGMENT))
                yield _persisting(moved, buffers.image("now"), context)
            for buffers in states:
                *earlier, last = self._made(buffers.next, buffers, context, drawn)
                yield from (*earlier, _persisting(last, buffers.image("next"), context))
        whole = IsfPass(place, None, size_of(specialized.result), _NOTHING)
        yield from self._made(specialized.result, whole, frame, set())

    def _context(self, name: str, time: Expr, idle: Expr, first: bool = False) -> _Context:
        images = {buffers.name: buffers.image("next" if first else "now") for buffers in self._state_buffers}
        numbers = {state.name: state.initial for state in self._numbers}

        def change(expr: Expr) -> Expr | None:
            if expr._op is Op.INPUT and expr._name in numbers:
                return rewrite(numbers[expr._name]) if first else self._stored_numbers[expr._name]
            if expr._op is Op.INPUT:
                return time if expr._name == TIME else None
            if expr._op is not Op.TEXTURE or expr is NO_IMAGE or expr._name in (PREVIOUS, *self._steady):
                return None
            return images.get(expr._name) if expr._name in images else _renamed(expr, f"{expr._name} {name}")

        rewrite = rewriter(change, self._specialized.owners)
        return _Context(rewrite, idle)

    def _maker(self, final: Expr) -> Pass | None:
        """Return the pass that makes an image, if it can draw directly into a buffer or the frame."""
        if final._op is not Op.TEXTURE or not (passes := self._specialized.passes_for([final])):
            return None
        return passes[-1] if passes[-1].start is NO_IMAGE else None

    def _needs(self, final: Expr) -> list[Expr]:
        return maker.roots if (maker := self._maker(final)) else [final]

    def _made(
        self, final: Expr, into: _StateBuffers | IsfPass, context: _Context, drawn: set[tuple[str, ...]]
    ) -> Iterator[IsfPass]:
        """Yield the passes for an image, or for a row of pixels. The last has no target yet."""
        for work in self._specialized.passes_for(self._needs(final)):
            if work.targets not in drawn and work.targets not in self._specialized.steady:
                drawn.add(work.targets)
                yield from self._drawn(work, context)
        if maker := self._maker(final):
            color = self._color(maker, maker.targets.index(final._name))
        else:
            color = fetch(final, FRAGMENT) if final.type == "image" else final
        yield IsfPass(into.place, None, into.size, context.rewrite(color))

    def _drawn(self, work: Pass, context: _Context) -> Iterator[IsfPass]:
        """Yield a pass for each target and each possible repeat."""
        most = 1 if work.start is NO_IMAGE else max(self._specialized.ranges.of(work.repeat)[1], 1)
        if most > MAX_PASSES:
            message = "ISF needs a fixed list of passes, and this node may repeat its pass too many times"
            raise FxloomError(f"{message}; give its parameters a min and a max, or {ADVICE}", work.place)
        rewrite, count = context.rewrite, int(most)
        size, done = rewrite(work.size), maximum(rewrite(work.repeat), 1) <= ITERATION
        empty = lift(False) if self._specialized.ranges.of(work.size)[0] >= 1 else minimum(*split(size)) < 1
        finals = [rewrite(make(Op.TEXTURE, "image", (work.size,), name)) for name in work.targets]
        colors = [rewrite(self._color(work, index)) for index in range(len(finals))]
        lasts = [rewrite(work.start)] * len(finals)
        for iteration in range(count):
            images = [_renamed(f, f"{f._name} #{iteration}") if iteration < count - 1 else f for f in finals]
            repeated = rewriter(partial(_in_repeat, lasts[0]), self._specialized.owners)
            for image, color, last in zip(images, colors, lasts, strict=True):
                exits = [(context.idle | empty, _NOTHING), *[(done, fetch(last, FRAGMENT))] * (count > 1)]
                arguments = (*context.arguments, (ITERATION, iteration))
                yield IsfPass(
                    work.place, image._name, size, repeated(color), tuple(exits), False, arguments, work.size
                )
            lasts = images

    def _color(self, work: Pass, index: int) -> Expr:
        """What a pass's draws leave in one of its targets."""
        format, mip_levels = work.textures[index]
        if mip_levels > 1:
            raise FxloomError(f"ISF has no mipmaps, which this node reads; {ADVICE}", work.place)
        for draw in work.draws:
            if draw.state.mesh is not None or self._specialized.ranges.of(draw.count)[1] > 1:
                raise FxloomError(
                    f"ISF cannot draw meshes or copies, as this node does; {ADVICE}", draw.place
                )
        if format == "depth":
            raise FxloomError(f"ISF has no depth images, which this node reads; {ADVICE}", work.place)
        color = blended_color(work, index)
        return color if work.targets[index] == self._specialized.result._name else as_stored(color, format)


def _persisting(isf_pass: IsfPass, image: Expr, context: _Context) -> IsfPass:
    """Direct a pass into a persistent buffer, which keeps its content while there is nothing to do."""
    exits = ((context.idle, fetch(image, FRAGMENT)),)
    return replace(isf_pass, target=image._name, exits=exits, persistent=True, arguments=context.arguments)


def _renamed(texture: Expr, name: str) -> Expr:
    return make(Op.TEXTURE, "image", texture._args, name)


def _in_repeat(last: Expr, expr: Expr) -> Expr | None:
    if expr._op is Op.TEXTURE and expr._name == PREVIOUS:
        return last
    return ITERATION if expr._op is Op.ITERATION else None


def _packed(value: Expr) -> list[Expr]:
    """Return a value as floats. An int is one float, since GLSL 1.20 has no bit operations."""
    return [convert(value, "float")] if value.type == "int" else to_floats(value)


def _row(floats: Sequence[Expr]) -> Expr:
    padded = [*floats, *[lift(0)] * 3]
    pixels = [vector(*padded[at : at + 4]) for at in range(0, len(floats), 4)]
    return reduce(
        lambda rest, at: select(at < FRAGMENT.x, pixels[at], rest), range(1, len(pixels)), pixels[0]
    )
