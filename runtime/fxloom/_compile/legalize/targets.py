"""Does in shaders what a target's framebuffers cannot: several attachments, clearing and blending."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from fxloom._compile.legalize.mapping import map_passes
from fxloom._compile.plan import Pass, Plan, covering_draw
from fxloom._ir.draw import PLAIN
from fxloom._ir.expr import Expr
from fxloom._ir.fold import is_constant
from fxloom._ir.math import maximum, minimum
from fxloom._ir.payloads import Blend
from fxloom._ir.typed import lift, select

_BLENDS: dict[Blend, Callable[[Expr, Expr], Expr]] = {
    "replace": lambda top, _: top,
    "over": lambda top, base: top + base * (1 - top.w),
    "add": Expr.__add__,
    "multiply": Expr.__mul__,
    "min": minimum,
    "max": maximum,
}


def split_targets(plan: Plan) -> Plan:
    """Give every colour attachment a pass of its own."""

    def split(work: Pass) -> Iterator[Pass]:
        for index, (name, format) in enumerate(zip(work.targets, work.formats, strict=True)):
            draws = tuple(replace(draw, colors=(draw.colors[index],)) for draw in work.draws)
            yield replace(work, targets=(name,), formats=(format,), draws=draws)

    return map_passes(plan, split)


def clear_by_drawing(plan: Plan) -> Plan:
    """Make every pass start transparent, and draw any other clear colour."""

    def cleared(work: Pass) -> list[Pass]:
        if is_constant(work.clear, 0):
            return [work]
        covered = any(
            draw.state == PLAIN and is_constant(draw.keep, 1) and is_constant(draw.count, 1)
            for draw in work.draws[:1]
        )
        background = () if covered else (covering_draw(work.place, (work.clear,) * len(work.targets)),)
        return [replace(work, clear=lift((0, 0, 0, 0)), draws=(*background, *work.draws))]

    return map_passes(plan, cleared)


def blended_color(work: Pass, index: int) -> Expr:
    """Return what a pass leaves in one target. None of its draws may have a mesh or several instances."""
    color = work.clear
    for draw in work.draws:
        blended = _BLENDS[draw.state.blend](draw.colors[index], color)
        color = select(draw.keep & (draw.count > 0), blended, color)
    return color
