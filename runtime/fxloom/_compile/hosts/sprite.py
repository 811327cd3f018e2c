"""Rewrites a traced effect for a host that draws it on its own sprite."""

from collections.abc import Sequence

from fxloom._compile import per_pixel
from fxloom._compile.hosts.spec import (
    BEHIND,
    BEHIND_MAP,
    BLENDS_ENCODED,
    NEAREST,
    SCREEN_OFFSET,
    UNSNAPPED,
    WORLD_MAP,
    HostSpec,
)
from fxloom._ir.color import to_srgb
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import CANVAS, FRAGMENT, rebuild
from fxloom._ir.math import clamp, length, maximum, split
from fxloom._ir.opcodes import Op
from fxloom._ir.space import canvas, from_image, pixel, resolution
from fxloom._ir.surroundings import BACKDROP, BACKDROP_PLACE, HAS_BACKDROP, WORLD, world_scale
from fxloom._ir.typed import lift, select, vector
from fxloom._ir.walk import ALL_ARGS, NO_ARGS, Descend, Rule, postorder
from fxloom._ir.wrapping import wrapping_of


def placed_on_sprite(host: HostSpec, source: str | None) -> Rule:
    """Return a rule that makes the source's size the canvas's, and counts pixels from the screen's corner."""
    changes = {pixel(): pixel() + SCREEN_OFFSET} if host.screen_offset else {}
    if host.cell_is_canvas and source:
        changes[make(Op.INPUT, "vec2", (), f"{source}:size")] = make(Op.INPUT, "vec2", (), CANVAS)
    return lambda expr, _: changes.get(expr)


def in_surroundings(host: HostSpec) -> Rule:
    """Return a rule that reads the world position and the screen behind from the host, if it has them."""
    changes = dict(zip(WORLD, WORLD_MAP, strict=True)) if host.world_map else {}
    if host.world_map:
        scale = vector(*map(length, WORLD_MAP[1:]))
        changes[world_scale()] = select(UNSNAPPED, scale, 1) if host.scales_sprite else scale
    if host.behind:
        picture = make(Op.PICTURE, "image", (make(Op.INPUT, "vec2", (), f"{BEHIND}:size"),), BEHIND)
        changes |= {HAS_BACKDROP: lift(True), BACKDROP: picture}
        changes |= zip(BACKDROP_PLACE, BEHIND_MAP, strict=True)
    return lambda expr, _: changes.get(expr)


def light_for_blending(color: Expr) -> Expr:
    """Return a colour as the four numbers to blend, so that it looks as if it were blended in linear light.

    A host that blends encoded values would show faint light far too dark. The corrected numbers are exact
    over black, and exact over white in the channel that covers most.
    """
    rgb, alpha = clamp(color.rgb), clamp(color.a)
    on_black, on_white = to_srgb(rgb * alpha), to_srgb(rgb * alpha + (1 - alpha))
    cover = maximum(*split(1 - on_white + on_black))
    corrected = vector(on_black / maximum(cover, 1e-6), cover)
    return select(BLENDS_ENCODED, corrected, vector(to_srgb(color), color.a))


def counted_from_canvas(padding: tuple[int, int]) -> Rule:
    """Return a rule after which `FRAGMENT` counts from the canvas's corner, and not from the padding's.

    The resolver then sees which reads fall on a picture's own pixels, and makes each one fetch in place of
    four. The caller must subtract the padding from `FRAGMENT` in the Plan.
    """
    changes = {from_image(FRAGMENT / resolution()): FRAGMENT / canvas(), FRAGMENT: FRAGMENT + padding}
    return lambda expr, _: changes.get(expr)


def can_count_from_canvas(results: Sequence[Expr]) -> bool:
    """That is wrong for a picture that wraps into the padding, and for an image with a canvas of its own."""

    def is_obstacle(expr: Expr) -> bool:
        if expr._op is Op.BIND and {"canvas", "resolution", "margin"}.intersection(expr._names):
            return any(part._op is Op.RASTER for part in postorder(expr._args[:1]))
        return expr._op is Op.PICTURE_READ and wrapping_of(expr).wrap != "clamp"

    return not any(map(is_obstacle, postorder(results)))


def outside_images(results: Sequence[Expr]) -> Descend:
    """Keep a rewrite out of the images that the results read, whose pixels are the sprite's own."""
    return lambda expr: NO_ARGS if expr._op is Op.TARGET and expr not in results else ALL_ARGS


def filtered_at_any_scale(source: str) -> Rule:
    """Return a rule that makes per-pixel work on the source filter its own results.

    A sprite's pixels seldom line up with the screen's, and filtering first would blend an index or a mask.
    """

    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr._op is Op.PER_PIXEL and (read := per_pixel.source_of(expr)) and read.image._name == source:
            return per_pixel.on_engine_sprite(rebuild(expr, args), NEAREST)
        return None

    return rule
