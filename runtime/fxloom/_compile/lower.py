"""From traced fields to a Plan: bake, resolve in the host's scope, and schedule."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from fxloom._base.errors import FxloomError, Problem, SourceLocation, located
from fxloom._compile.attachments import without_unread_attachments
from fxloom._compile.bake import bake
from fxloom._compile.clocks import with_latched_controls
from fxloom._compile.footprint import PresentSizes
from fxloom._compile.liveness import live_names
from fxloom._compile.plan import DURATION, STEP_RATE, TIME, Cuts, Plan, images_read, size_place
from fxloom._compile.profile import DeviceProfile
from fxloom._compile.range_reduction import is_running_total, reduce_ranges
from fxloom._compile.resolve import Resolver, Runs, Scope
from fxloom._compile.schedule import schedule
from fxloom._compile.split import MAX_TEXTURES
from fxloom._compile.trace import Trace
from fxloom._ir.controls import CONTROLS
from fxloom._ir.draw import size_of
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import CANVAS, PADDING, RESOLUTION
from fxloom._ir.opcodes import Op
from fxloom._ir.trace_context import State
from fxloom._ir.typed import dot, lift
from fxloom._ir.walk import postorder


def lower(
    trace: Trace,
    images: Sequence[Expr],
    place: SourceLocation,
    canvas: Mapping[str, Any],
    scaled: bool,
    profile: DeviceProfile,
    cuts: Cuts = frozenset(),
    runs: Runs = "script",
    sizes: PresentSizes | None = None,
    is_draft: bool = False,
) -> tuple[Plan, list[Problem]]:
    """Return the Plan that draws `images`. Unless `scaled`, it may count on the canvas's own size.

    `place` owns the parts of the images that no node made. Without `sizes`, the Plan serves all sizes.
    A draft is the editor's reduced picture.
    """
    unowned = dict.fromkeys(postorder(images, skip=trace.owners), place)
    with located(place):
        trace, images, latches = with_latched_controls(replace(trace, owners=trace.owners | unowned), images)
        plan, notices = _lower(trace, images, canvas, scaled, profile, cuts, runs, sizes, is_draft)
        if runs == "script" and _has_crowded_draw(plan):  # Mip levels take a texture, and a loop takes none.
            plan, notices = _lower(trace, images, canvas, scaled, profile, cuts, "passes", sizes, is_draft)
    return replace(plan, state_rates=trace.state_rates, latches=latches), notices


def _has_crowded_draw(plan: Plan) -> bool:
    draws = (draw for work in plan.passes if len(work.reads) > MAX_TEXTURES for draw in work.draws)
    return any(len(images_read(draw.shaded)) > MAX_TEXTURES for draw in draws)


def _lower(
    trace: Trace,
    images: Sequence[Expr],
    canvas: Mapping[str, Any],
    scaled: bool,
    profile: DeviceProfile,
    cuts: Cuts,
    runs: Runs,
    sizes: PresentSizes | None,
    is_draft: bool,
) -> tuple[Plan, list[Problem]]:
    owners = dict(trace.owners)
    if trace.states:  # A step's shaders never count on the size, and a frame may share passes with it.
        canvas = {**canvas, "size": None}
    # The states are lowered first and apart, so that their shaders do not depend on what is shown.
    halves, step_notices = bake([part for s in trace.states.values() for part in (s.initial, s.next)], owners)
    waiting = dict(zip(trace.states, zip(halves[::2], halves[1::2], strict=True), strict=True))
    stepper = Resolver(dict(owners), "script" if runs == "script" else "passes", sizes)
    baked, notices = bake(images, owners)

    resolver = Resolver(owners, runs, sizes, is_draft)
    results = [resolver.resolve(image, host_scope(canvas, scaled)) for image in baked]
    clocks = {TIME, *(name for name, state in trace.states.items() if is_running_total(state))}
    results = reduce_ranges(without_unread_attachments(results, resolver.owners), clocks, resolver.owners)
    step_scope, states = host_scope({**canvas, "motion_blur": False}, scaled=False), {}
    # They are rewritten together, since several may be the attachments of one pass.
    live = live_names(results, waiting)
    parts = [stepper.resolve(part, step_scope) for name in live for part in waiting[name]]
    parts = reduce_ranges(without_unread_attachments(parts, stepper.owners), clocks, stepper.owners)
    for name, initial, following in zip(live, parts[::2], parts[1::2], strict=True):
        states[name] = replace(trace.states[name], initial=initial, next=following)
    clips = [name for name, use in trace.pictures.items() if use.moves]
    for state in states.values():
        _require_steady_size(state, {TIME, *CONTROLS, *clips, *states}, stepper.owners)
    single_draw = runs == "one draw"
    plan = schedule(
        results, list(states.values()), resolver.owners | stepper.owners, profile, clips, cuts, single_draw
    )
    return plan, list(dict.fromkeys([*step_notices, *notices]))


def _require_steady_size(state: State, moving: set[str], owners: Mapping[Expr, SourceLocation]) -> None:
    parts = postorder([size_of(state.initial)] if state.initial.type == "image" and not state.grows else [])
    if any(part._op in (Op.INPUT, Op.PICTURE) and part._name in moving for part in parts):
        place = size_place(size_of(state.initial), owners, owners[state.initial])
        raise FxloomError("the size of what is remembered cannot change with time", place)


def host_scope(canvas: Mapping[str, Any], scaled: bool) -> Scope:
    """Return the variables that the host binds. A `size` or a `padding` of None becomes an input."""
    size = lift(canvas["size"]) if canvas.get("size") else make(Op.INPUT, "vec2", (), CANVAS)
    stated = canvas.get("padding", (0, 0))
    padding = make(Op.INPUT, "vec2", (), PADDING) if stated is None else lift(stated)
    padded = size + 2 * padding
    resolution = make(Op.INPUT, "vec2", (), RESOLUTION) if scaled else padded
    return {
        "time": make(Op.INPUT, "float", (), TIME),
        "duration": make(Op.INPUT, "float", (), DURATION),
        "step_rate": make(Op.INPUT, "float", (), STEP_RATE),
        "canvas": size,
        "resolution": resolution,
        "unscaled": padded,
        "zoom": dot(resolution, 1) / dot(padded, 1) if scaled else lift(1),
        "margin": lift((0, 0)) if stated == (0, 0) else padding / size,
        "pixel_art": lift(canvas.get("pixel_art", False)),
        "tiling": lift(canvas.get("tile", False)),
        "motion_blur": lift(canvas.get("motion_blur", False)),
        "on_mesh": lift(False),
    }
