"""A flat effect on the user's own sprite, whose cell of its sheet is the canvas."""

from dataclasses import dataclass, replace

import numpy as np

from fxloom._base import srgb
from fxloom._base.errors import FxloomError, SourceLocation
from fxloom._compile import per_pixel
from fxloom._compile.plan import Plan
from fxloom._compile.profile import UNCUT
from fxloom._export.engines.assets import SOURCE, ExportedTexture, source_of
from fxloom._export.engines.one_draw import GIVEN, Engine, OneDraw, one_draw, pixel_read
from fxloom._export.export_input import ExportInput, prepare
from fxloom._export.uniforms import Uniform
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import CANVAS, FRAGMENT, rebuild
from fxloom._ir.math import clamp, equal, floor, fract, maximum, split
from fxloom._ir.opcodes import Op
from fxloom._ir.space import pixel
from fxloom._ir.typed import lift, select
from fxloom._ir.walk import rewrite
from fxloom._registry import literals
from fxloom._render.overrides import with_values

SCREEN_OFFSET = make(Op.INPUT, "vec2", (), f"{GIVEN}screen offset")
"""From a place on the canvas to the same place on the screen, in pixels."""
_NEAREST = make(Op.INPUT, "bool", (), f"{GIVEN}nearest")
"""Whether the sprite's own filter gives just the nearest pixel here."""
_CANVAS = make(Op.INPUT, "vec2", (), CANVAS)
_SAME_VALUE = 0.5 / 255


def on_sprite(export_input: ExportInput) -> ExportInput:
    """The same effect, on a canvas of whatever size its source turns out to be, anywhere on a screen."""
    export_input = _with_plain_source(export_input)
    source_size = make(Op.INPUT, "vec2", (), f"{source_of(export_input)}:size")
    changes = {source_size: _CANVAS, pixel(): pixel() + SCREEN_OFFSET}
    owners, states = dict(export_input.traced.owners), export_input.traced.states
    parts = [
        export_input.result,
        *(part for state in states.values() for part in (state.initial, state.next)),
    ]
    result, *halves = rewrite(parts, lambda expr, _: changes.get(expr), owners)
    moved = {
        name: replace(state, initial=initial, next=following)
        for (name, state), initial, following in zip(states.items(), halves[::2], halves[1::2], strict=True)
    }
    traced, compile_key = (
        replace(export_input.traced, owners=owners, states=moved),
        replace(export_input.compile_key, scaled=False, profile=UNCUT),
    )
    return replace(export_input, result=result, traced=traced, compile_key=compile_key)


def refuse_3d_scene(plan: Plan, engine: str) -> None:
    """Check this first. Any other error would mislead, since a 3D scene is exported as materials."""
    for work in sorted(plan.passes, key=lambda work: not work.has_depth):
        if work.has_depth or any(draw.state.cull != "none" for draw in work.draws):
            raise FxloomError(
                f"this node draws a 3D scene, which in {engine} is the game's own work; export one of its "
                "objects with --material, bake it to a sheet with `fxloom render`, or use the target web",
                work.place,
            )


def _with_plain_source(export_input: ExportInput) -> ExportInput:
    """A game's sprite is a still of 8 bits in sRGB, whatever stood in for it in the graph."""
    if (name := source_of(export_input)) is None:
        return export_input
    picture, decoded = export_input.pictures[name], export_input.uses[name].colorspace == "auto"
    if picture.pixels.dtype == np.uint8 and not picture.clip and (picture.srgb or not decoded):
        return export_input
    values = picture.pixels.astype(float)
    values = np.nan_to_num(
        values / (np.iinfo(picture.pixels.dtype).max if picture.pixels.dtype.kind == "u" else 1)
    ).clip(0, 1)
    if decoded and not picture.srgb:
        values[..., :3] = srgb.encoded(values[..., :3])
    library, plain = (
        export_input.prepared.renderer.library,
        [(SOURCE, np.round(values * 255).astype(np.uint8))],
    )
    document = with_values(export_input.document, library, plain, literals.from_python)
    return prepare(document, export_input.place.node, library, [SOURCE])


@dataclass(frozen=True)
class Sprite:
    """The sprite being drawn, in texture coordinates of its sheet, from the top left."""

    uv: Expr
    corner: Expr
    extent: Expr


def sprite_draw(export_input: ExportInput, engine: Engine, sprite: Sprite) -> OneDraw:
    """Return the effect as one draw on a sprite. Its colour is encoded as in a picture file."""
    own_size = Uniform(
        "canvas_size", "canvas_size", "vec2", CANVAS, export_input.size, help="The effect's size in pixels."
    )
    source_name = source_of(export_input)
    owners = dict(export_input.traced.owners)
    image = _at_any_scale(export_input.image, source_name, owners)
    export_input = replace(export_input, traced=replace(export_input.traced, owners=owners))
    plan, notices = export_input.plan_without_script(image, single_draw=True)
    refuse_3d_scene(plan, engine.name)
    varying = [source_name or "", SCREEN_OFFSET._name]
    draw = one_draw(export_input, plan, notices, engine, varying, [own_size] * (source_name is None))
    uniforms, textures = draw.assets.uniforms, draw.assets.textures
    if source_name:
        source = uniforms.get(source_name) or Uniform(SOURCE, SOURCE, "image", source_name)
        sheet = engine.size(source)
        corner, canvas = (floor(share * sheet + 0.5) for share in (sprite.corner, sprite.extent))
        position = sprite.uv * sheet - corner
    else:
        canvas = engine.value(uniforms[CANVAS]) if CANVAS in uniforms else lift(export_input.size)
        position = (sprite.uv - sprite.corner) / sprite.extent * canvas
    here = clamp(floor(position), 0, canvas - 1) + 0.5 if export_input.compile_key.pixel_art else position
    known = {_CANVAS: canvas, FRAGMENT: here, SCREEN_OFFSET: engine.screen - here}
    cells: dict[str, tuple[Expr, Expr]] = {}
    for name in (name for name, texture in textures.items() if source_name and texture.live):
        own = engine.size(uniforms[name])
        shares = equal(own, sheet)
        cells[name] = (
            (corner, canvas)
            if name == source_name
            else (select(shares, corner, 0), select(shares, canvas, own))
        )
        known[make(Op.INPUT, "vec2", (), f"{name}:size")] = cells[name][1]
    if source_name in cells:
        known[_NEAREST] = _is_nearest(engine, source, textures[source_name], corner, canvas, position)

    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr._op is Op.INTERPOLATE:
            return args[0]
        if expr._op not in (Op.SAMPLE, Op.FETCH) or (name := args[0]._name) not in cells:
            return known.get(expr)
        start, size = cells[name]
        in_place = name == source_name and expr._args[1] is FRAGMENT * (1 / _CANVAS)
        inside = start + clamp(pixel_read(expr, args), 0.5, size - 0.5)
        if (
            in_place and not export_input.compile_key.pixel_art
        ):  # So that the sprite keeps its own filter and mipmaps.
            return engine.sampled(uniforms[name], textures[name], inside / sheet, None)
        return engine.texel(uniforms[name], textures[name], inside)

    sprite_node = SourceLocation(node="sprite")
    draw.owners.update(dict.fromkeys([*known, *known.values()], sprite_node))
    return draw.under(engine, export_input, rule)


def _at_any_scale(image: Expr, source_name: str | None, owners: dict[Expr, SourceLocation]) -> Expr:
    """A sprite's pixels seldom fall on the screen's, so work on those pixels must filter its own results."""

    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if (
            expr._op is Op.PER_PIXEL
            and (source := per_pixel.source_of(expr))
            and source.image._name == source_name
        ):
            return per_pixel.on_engine_sprite(rebuild(expr, args), _NEAREST)
        return None

    return rewrite([image], rule, owners)[0]


def _is_nearest(
    engine: Engine, source: Uniform, texture: ExportedTexture, corner: Expr, cell: Expr, position: Expr
) -> Expr:
    """Detect nearest filtering by comparing a sample with a fetch. A shader cannot ask for the filter."""
    # Off the border between two pixels, where a sampler and a fetch may round to different sides.
    place = corner + clamp(floor(position) + clamp(fract(position), 0.02, 0.98), 0.5, cell - 0.5)
    filtered = engine.sampled(source, texture, place / engine.size(source), None)
    return maximum(*split(abs(filtered - engine.texel(source, texture, place)))) < _SAME_VALUE
