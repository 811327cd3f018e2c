"""From a trace to a Plan that uses what a host supplies."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from fxloom._base.errors import Problem, SourceLocation
from fxloom._compile.hosts.game import stopped_by_game
from fxloom._compile.hosts.material import with_host_mipmaps
from fxloom._compile.hosts.screen import placed_on_screen
from fxloom._compile.hosts.spec import HostSpec
from fxloom._compile.hosts.sprite import (
    can_count_from_canvas,
    counted_from_canvas,
    filtered_at_any_scale,
    in_surroundings,
    outside_images,
    placed_on_sprite,
)
from fxloom._compile.legalize.mapping import rewrite_plan
from fxloom._compile.lower import lower
from fxloom._compile.plan import Plan
from fxloom._compile.trace import Trace
from fxloom._ir.expr import Expr
from fxloom._ir.fold import FRAGMENT
from fxloom._ir.walk import Descend, Rule, rewrite_all
from fxloom._media.picture import Picture


def lower_for(
    host: HostSpec,
    trace: Trace,
    results: Sequence[Expr],
    place: SourceLocation,
    canvas: Mapping[str, Any],
    pictures: Mapping[str, Picture],
    source: str | None,
) -> tuple[Plan, list[Problem]]:
    """Return the Plan that computes `results` on a host. `source` names the picture that it replaces."""
    if host.world_map or host.behind:
        trace, results = _rewritten(trace, results, in_surroundings(host))
    if host.cell_is_canvas or host.screen_offset:
        trace, results = _rewritten(trace, results, placed_on_sprite(host, source))
    if host.scales_sprite and source:
        trace, results = _rewritten(trace, results, filtered_at_any_scale(source), outside_images(results))
    if host.screen and source:
        trace, results = _rewritten(trace, results, placed_on_screen(source))
    if host.mipmaps:
        trace, results = _rewritten(trace, results, with_host_mipmaps(pictures))
    if host.scene and host.scene.subject == "object":
        trace, results = _rewritten(trace, results, stopped_by_game)
    if host.scene:  # A material has no pixel grid of its own.
        canvas = {**canvas, "pixel_art": False}
    scaled = host.scales and not canvas["pixel_art"]
    single_draw, padding = host.runs == "one draw", canvas["padding"]
    if not (single_draw and any(padding) and not canvas["tile"] and can_count_from_canvas(results)):
        return lower(trace, results, place, canvas, scaled, host.profile, runs=host.runs)
    trace, results = _rewritten(trace, results, counted_from_canvas(padding))
    plan, notices = lower(trace, results, place, canvas, scaled, host.profile, runs=host.runs)
    return rewrite_plan(plan, lambda expr, _: FRAGMENT - padding if expr is FRAGMENT else None), notices


def _rewritten(
    trace: Trace, results: Sequence[Expr], rule: Rule, descend: Descend | None = None
) -> tuple[Trace, list[Expr]]:
    """Apply a rule to the results and to every state."""
    owners, halves = dict(trace.owners), (p for s in trace.states.values() for p in (s.initial, s.next))
    new = rewrite_all([*results, *halves], rule, owners, descend)
    states = {name: replace(s, initial=new[s.initial], next=new[s.next]) for name, s in trace.states.items()}
    return replace(trace, owners=owners, states=states), [new[result] for result in results]
