"""Scheduling: resolved rasters become named passes, cut to size and put in order."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace

from fxloom._base.errors import NOWHERE, SourceLocation
from fxloom._compile.plan import (
    TIME,
    TRANSPARENT,
    ColorAttachment,
    Cuts,
    DepthAttachment,
    DrawCall,
    Pass,
    Plan,
    covering_draw,
    passes_for,
)
from fxloom._compile.profile import DeviceProfile
from fxloom._compile.split import cut
from fxloom._ir.controls import CONTROLS
from fxloom._ir.draw import LARGEST_HALF, NO_IMAGE, fetch
from fxloom._ir.expr import Expr, make, on_cpu
from fxloom._ir.fold import FRAGMENT, constant, is_constant
from fxloom._ir.math import clamp
from fxloom._ir.opcodes import Op
from fxloom._ir.packing import floats_in, from_floats, to_floats
from fxloom._ir.payloads import Format, TextureDescriptor
from fxloom._ir.raster_parts import DEPTH_INDEX, DrawParts, RasterParts, target
from fxloom._ir.repeats import image_placeholder, round_placeholder
from fxloom._ir.trace_context import State
from fxloom._ir.typed import convert, lift, select, vector
from fxloom._ir.walk import postorder, rewrite, substitute, substitute_all

_EXACT = TextureDescriptor("rgba32f")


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
    named = [(state, scheduler.name([state.initial, state.next])) for state in states]
    named_states = [replace(state, initial=initial, next=following) for state, (initial, following) in named]
    scheduler.earlier = earlier  # Not before, since a step's shaders must not depend on the order of edits.
    scheduler.hdr_format = profile.hdr_format  # Nor this, since feedback would add up the rounding.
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
        self.hdr_format: Format = "rgba32f"
        self.uncut: set[Expr] = set()
        self.cuts: list[tuple[str | None, str | None]] = []
        self.moving = moving
        """The names of the inputs and textures that change with time."""
        self._named: dict[Expr, Expr] = {}
        self._seen: set[Expr] = set()
        self._done: set[Expr] = set()
        self._moves: dict[Expr, bool] = {}
        self._rounds: dict[Expr, tuple[Expr, ...]] = {}
        """The rounds that each expression depends on, the outermost first."""
        self._repeats = 0

    def name(self, roots: Sequence[Expr]) -> list[Expr]:
        """Schedule the rasters under these roots, and give the roots in terms of the textures made."""
        found = list(postorder(roots, lambda e: () if e._op is Op.REPEAT else e._args, self._done))
        self._seen.update(found)
        for expr in found:
            if expr in self._done:  # A repeat has needed it since.
                continue
            self._done.add(expr)
            if expr._op is Op.RASTER:
                self._add_raster(expr)
            elif expr._op is Op.REPEAT and expr not in self._named:
                self._add_repeat(expr)
            elif expr._op is Op.TARGET and expr not in self._named:  # The depth of an earlier call's raster.
                self._add_raster(expr._args[0])
        return substitute(roots, self._named)

    def _add_repeat(self, expr: Expr) -> None:
        """Schedule the body of a repeat once, on the textures of the round before."""
        (size, count, *images), repeat = expr._args, expr._repeat
        starts, nexts = self.name(images[: len(repeat.slots)]), images[len(repeat.slots) :]
        self._analyze([expr])
        name, outer = f"repeat {self._repeats}", self._rounds[expr]
        self._repeats += 1
        index = make(Op.ROUND, "int", (count, *outer[-1:]), name)
        if self._moves[expr]:  # The first pass of a round may read what only the last makes from the time.
            self.moving.add(name)

        def after(slot: int, rounds: Expr) -> Expr:
            last = convert(rounds - 1, "int")
            drawn = make(Op.TEXTURE, "image", (size, *outer, last), f"{name}.{slot}")
            return select(rounds > 0, drawn, starts[repeat.slots.index(slot)])

        carried = {image_placeholder(repeat.name, slot, size)._name: slot for slot in repeat.slots}

        def opened(part: Expr, _: list[Expr]) -> Expr | None:
            if part._op is Op.TEXTURE and part._name in carried:
                return after(carried[part._name], index)
            return index if part is placeholder else None

        placeholder = round_placeholder(repeat.name)
        for slot, image in zip(repeat.slots, rewrite(nexts, opened, self._owners), strict=True):
            self.name(image._args[0]._args)
            self._add_raster(image._args[0], f"{name}.{slot}", (*outer, index))
            for back in (0, 1):
                result = make(Op.REPEAT, "image", expr._args, repeat._replace(result=slot, rounds_back=back))
                self._named[result] = after(slot, count - back)

    def _add_raster(self, raster: Expr, carried: str = "", rounds: tuple[Expr, ...] = ()) -> None:
        """If the raster ends a round, `carried` names its texture, and `rounds` are those of its pass."""
        parts, place = RasterParts.of(raster), self._owners.get(raster, NOWHERE)
        start, start_depth = substitute([parts.start, parts.start_depth], self._named)
        calls, nodes = [], list[str]()
        for expr in parts.draws:
            draw, known = DrawParts.of(expr), ChainMap({}, self._named)
            shaded = [draw.vertex, draw.keep, *draw.colors]
            # A mesh's pixels overlap, and a repeat's differ each time: neither can be stored beforehand.
            if draw.state.mesh is None and start is NO_IMAGE and raster not in self.uncut:
                earlier = {node for drawer, node in self.earlier if drawer == place.node}
                for last, kept in cut(shaded, self._owners, self._budget, earlier):
                    owner = self._owners.get(last, place)
                    self.cuts.append((place.node, owner.node))
                    self._add_piece(owner, parts.size, kept, known)
            vertex, keep, *colors = self._rewrite(shaded, known, nodes)
            owner = self._owners.get(expr, place)
            colors = list(map(self._in_range, colors, parts.textures))
            # A browser reports an error for each draw with a shader that always discards.
            instances = constant("int", 0) if is_constant(keep, 0) else draw.instances
            calls.append(DrawCall(owner, draw.state, instances, vertex, keep, tuple(colors), draw.distance))
        attachments = self._color_attachments(parts.textures, parts.clears)
        indices, depth = list(range(len(attachments))), None
        if target(raster, DEPTH_INDEX) in self._seen:
            depth = DepthAttachment(f"pass {len(self.passes)}.depth", start_depth)
            indices.append(DEPTH_INDEX)
        elif any(call.state.depth != "off" for call in calls):
            depth = DepthAttachment(None, start_depth)
        work = Pass(place, parts.size, attachments, tuple(calls), depth, parts.repeat, start, _unique(nodes))
        if carried:
            self._add(replace(work, colors=(replace(attachments[0], name=carried),), rounds=rounds))
            return
        for index, texture in zip(indices, self._add(work), strict=True):
            self._named[target(raster, index)] = texture

    def _color_attachments(
        self, textures: Sequence[TextureDescriptor], clears: Sequence[Expr]
    ) -> tuple[ColorAttachment, ...]:
        """Name the attachments of the next pass."""
        names = (f"pass {len(self.passes)}.{index}" for index in range(len(textures)))
        chosen = (
            each._replace(format=self.hdr_format) if each.format == "hdr" else each for each in textures
        )
        return tuple(map(ColorAttachment, names, chosen, clears))

    def _in_range(self, color: Expr, texture: TextureDescriptor) -> Expr:
        """Keep light that is too bright for 16 bits from becoming infinite."""
        is_half = texture.format == "hdr" and self.hdr_format == "rgba16f"
        return clamp(color, -LARGEST_HALF, LARGEST_HALF) if is_half else color

    def _add_piece(
        self, place: SourceLocation, size: Expr, kept: Sequence[Expr], known: ChainMap[Expr, Expr]
    ) -> None:
        nodes: list[str] = []
        floats = [lane for value in self._rewrite(kept, known, nodes) for lane in to_floats(value)]
        floats += [lift(0)] * (-len(floats) % 4)
        colors = tuple(vector(*floats[at : at + 4]) for at in range(0, len(floats), 4))
        attachments = self._color_attachments([_EXACT] * len(colors), [TRANSPARENT] * len(colors))
        piece = Pass(place, size, attachments, (covering_draw(place, colors),), nodes=_unique(nodes))
        stored = [part for texture in self._add(piece) for part in to_floats(fetch(texture, FRAGMENT))]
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

    def _add(self, work: Pass) -> list[Expr]:
        """Append a pass, and return the textures that it stores."""
        self._analyze(uses := work.roots)
        rounds = max(map(self._rounds.__getitem__, uses), key=len)
        self.passes.append(replace(work, rounds=rounds) if rounds else work)
        if any(self._moves[use] for use in uses):
            self.moving.update(work.targets)
        return [make(Op.TEXTURE, "image", (work.size, *rounds), name) for name in work.targets]

    def _analyze(self, roots: Sequence[Expr]) -> None:
        """Find whether each part of the roots changes with time, and which rounds it depends on."""
        for expr in postorder(roots, skip=self._moves):
            named = expr._op in (Op.INPUT, Op.TEXTURE, Op.PICTURE, Op.ROUND) and expr._name in self.moving
            self._moves[expr] = named or any(self._moves[arg] for arg in expr._args)
            rounds = max(map(self._rounds.__getitem__, expr._args), key=len, default=())
            self._rounds[expr] = (*rounds, expr) if expr._op is Op.ROUND else rounds


def _unique(nodes: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(nodes))
