"""Scheduling: resolved rasters become named passes, cut to size and put in order."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace

from fxloom._base.errors import NOWHERE, SourceLocation
from fxloom._compile.plan import TIME, Cuts, DrawCall, Pass, Plan, covering_draw, images_read, passes_for
from fxloom._compile.profile import DeviceProfile
from fxloom._compile.split import cut
from fxloom._ir.controls import CONTROLS
from fxloom._ir.draw import NO_IMAGE, fetch
from fxloom._ir.expr import Expr, make, on_cpu
from fxloom._ir.fold import FRAGMENT
from fxloom._ir.opcodes import Op
from fxloom._ir.packing import floats_in, from_floats, to_floats
from fxloom._ir.payloads import Format
from fxloom._ir.trace_context import State
from fxloom._ir.typed import lift, vector
from fxloom._ir.walk import postorder, substitute, substitute_all

_EXACT: Format = "rgba32f"


def schedule(
    results: Sequence[Expr],
    states: Sequence[State],
    owners: dict[Expr, SourceLocation],
    profile: DeviceProfile,
    clips: Sequence[str] = (),
    earlier: Cuts = frozenset(),
    single_draw: bool = False,
) -> Plan:
    """Return the Plan that makes these images and keeps these states. `clips` are the pictures that move.

    With `single_draw`, the passes that make the results are never cut.
    """
    scheduler = _Scheduler(
        owners, profile.cut_budget, {TIME, *CONTROLS, *clips, *(state.name for state in states)}
    )
    named_states = [State(s.name, s.type, *scheduler.name([s.initial, s.next])) for s in states]
    scheduler.earlier = earlier  # Not before, since a step's shaders must not depend on the order of edits.
    scheduler.uncut = {image._args[0] for image in results if single_draw and image._op is Op.TARGET}
    named_results = scheduler.name(results)
    moving = scheduler.moving

    def needed_by(roots: Sequence[Expr]) -> tuple[Pass, ...]:
        return tuple(each for each in passes_for(scheduler.passes, roots) if each.targets[0] in moving)

    return Plan(
        once=tuple(each for each in scheduler.passes if each.targets[0] not in moving),
        step=needed_by([part for state in named_states for part in (state.initial, state.next)]),
        frame=needed_by(named_results),
        states=tuple(named_states),
        results=tuple(named_results),
        owners=owners,
        cuts=frozenset(scheduler.cuts),
        profile=profile,
    )


class _Scheduler:
    def __init__(self, owners: dict[Expr, SourceLocation], budget: int, moving: set[str]) -> None:
        self._owners, self._budget = owners, budget
        self.passes: list[Pass] = []
        self.earlier: Cuts = frozenset()
        self.uncut: set[Expr] = set()
        self.cuts: list[tuple[str | None, str | None]] = []
        self.moving = moving
        """The names of the inputs and textures that change with time."""
        self._named: dict[Expr, Expr] = {}
        self._seen: set[Expr] = set()
        self._moves: dict[Expr, bool] = {}

    def name(self, roots: Sequence[Expr]) -> list[Expr]:
        """Schedule the rasters under these roots, and give the roots in terms of the textures made."""
        for expr in postorder(roots, skip=self._seen):
            self._seen.add(expr)
            if expr._op is Op.RASTER:
                self._add_raster(expr)
        return substitute(roots, self._named)

    def _add_raster(self, raster: Expr) -> None:
        size, clear, repeat, start, *draws = raster._args
        place = self._owners.get(raster, NOWHERE)
        (start,) = substitute([start], self._named)
        base = Pass(place, (), raster._formats, size, clear, repeat, start, (), (), ())
        calls, nodes = [], list[str]()
        for draw in draws:
            count, distance, *shaded = draw._args
            known = ChainMap({}, self._named)
            # A mesh's pixels overlap, and a repeat's differ each time: neither can be stored beforehand.
            if draw._draw.mesh is None and start is NO_IMAGE and raster not in self.uncut:
                earlier = {node for drawer, node in self.earlier if drawer == place.node}
                for last, kept in cut(shaded, self._owners, self._budget, earlier):
                    owner = self._owners.get(last, place)
                    self.cuts.append((place.node, owner.node))
                    self._add_piece(replace(base, place=owner), kept, known)
            vertex, keep, *colors = self._rewrite(shaded, known, nodes)
            owner = self._owners.get(draw, place)
            calls.append(DrawCall(owner, draw._draw, count, vertex, keep, tuple(colors), distance))
        for index, texture in enumerate(self._add(replace(base, draws=tuple(calls)), nodes)):
            self._named[make(Op.TARGET, "image", (raster,), index)] = texture

    def _add_piece(self, whole: Pass, kept: Sequence[Expr], known: ChainMap[Expr, Expr]) -> None:
        nodes: list[str] = []
        floats = [lane for value in self._rewrite(kept, known, nodes) for lane in to_floats(value)]
        floats += [lift(0)] * (-len(floats) % 4)
        colors = tuple(vector(*floats[at : at + 4]) for at in range(0, len(floats), 4))
        call = covering_draw(whole.place, colors)
        piece = replace(whole, formats=(_EXACT,) * len(colors), draws=(call,))
        stored = [part for texture in self._add(piece, nodes) for part in to_floats(fetch(texture, FRAGMENT))]
        for value in kept:
            known[value], stored = (
                from_floats(stored[: floats_in(value)], value.type),
                stored[floats_in(value) :],
            )

    def _rewrite(self, roots: Sequence[Expr], known: ChainMap[Expr, Expr], nodes: list[str]) -> list[Expr]:
        """Return the roots in terms of stored values and named textures, and add their nodes to `nodes`."""
        done = substitute_all(roots, known)
        for old, new in done.items():
            if old not in known and old._args and not on_cpu(old) and (owner := self._owners.get(old)):
                self._owners.setdefault(new, owner)
                nodes += [owner.node] if owner.node else []
        return [done[root] for root in roots]

    def _add(self, draft: Pass, nodes: Sequence[str]) -> list[Expr]:
        shaded = [part for draw in draft.draws for part in draw.shaded]
        names = tuple(f"pass {len(self.passes)}.{index}" for index in range(len(draft.formats)))
        reads = images_read([draft.start, *shaded])
        self.passes.append(replace(draft, targets=names, reads=reads, nodes=tuple(dict.fromkeys(nodes))))
        uses = draft.roots
        for expr in postorder(uses, skip=self._moves):
            named = expr._op in (Op.INPUT, Op.TEXTURE, Op.PICTURE) and expr._name in self.moving
            self._moves[expr] = named or any(self._moves[arg] for arg in expr._args)
        if any(self._moves[use] for use in uses):
            self.moving.update(names)
        return [make(Op.TEXTURE, "image", (draft.size,), name) for name in names]
