"""From traced fields to a Plan: bake, resolve in the host's scope, and schedule."""

from collections.abc import Mapping, Sequence
from typing import Any

from fxloom._compile.bake import bake
from fxloom._compile.cut import BUDGET
from fxloom._compile.resolve import Resolver, Scope
from fxloom._compile.schedule import schedule
from fxloom._compile.trace import Trace
from fxloom._lang.expr import Expr, make
from fxloom._lang.site import State
from fxloom._lang.typed import dot, lift
from fxloom._lang.walk import postorder
from fxloom._plan import CANVAS, RESOLUTION, TIME, Plan
from fxloom._problems import Problem


def lower(
    trace: Trace, images: Sequence[Expr], canvas: Mapping[str, Any], scaled: bool, budget: int = BUDGET
) -> tuple[Plan, list[Problem]]:
    """The Plan that draws `images`. Unless `scaled`, it may count on drawing at the canvas's own size."""
    owners = dict(trace.owners)
    declared = list(trace.states.values())
    baked, notices = bake([*images, *(part for s in declared for part in (s.initial, s.next))], owners)
    halves = iter(baked[len(images) :])
    waiting = {s.name: (next(halves), next(halves)) for s in declared}

    resolver = Resolver(owners)
    results = [resolver.resolve(image, _host_scope(canvas, scaled)) for image in baked[: len(images)]]
    step_scope, states, seen = _host_scope(canvas, scaled=False), {}, set[Expr]()
    roots = list(results)
    while roots and waiting:  # Only the states that the results reach, directly or through other states.
        found = list(postorder(roots, skip=seen))
        seen.update(found)
        roots = []
        for expr in found:
            if expr._op in ("input", "texture") and expr._data in waiting:
                parts = [resolver.resolve(part, step_scope) for part in waiting.pop(expr._data)]
                states[expr._data] = State(expr._data, *parts)
                roots += parts
    ordered = [states[name] for name in trace.states if name in states]
    clips = [name for name, use in trace.pictures.items() if use.moves]
    return schedule(results, ordered, resolver.owners, budget, clips), notices


def _host_scope(canvas: Mapping[str, Any], scaled: bool) -> Scope:
    size, padding = make("input", "vec2", (), CANVAS), canvas["padding"]
    padded = size + 2 * padding
    resolution = make("input", "vec2", (), RESOLUTION) if scaled else padded
    return {
        "time": make("input", "float", (), TIME),
        "canvas": size,
        "resolution": resolution,
        "unscaled": padded,
        "zoom": dot(resolution, 1) / dot(padded, 1) if scaled else lift(1),
        "margin": padding / size if padding else lift((0, 0)),
        "pixel_art": lift(canvas["pixel_art"]),
        "on_mesh": lift(False),
    }
