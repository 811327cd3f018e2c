"""Turns the Plan of a flat effect into one draw on an engine's sprite, whose cell is the canvas."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from fxloom._base.errors import FxloomError, SourceLocation
from fxloom._compile.hosts.spec import (
    BEHIND,
    BEHIND_MAP,
    BLENDS_ENCODED,
    NEAREST,
    SCREEN_OFFSET,
    SOURCE,
    UNSNAPPED,
    WORLD_MAP,
    HostSpec,
)
from fxloom._compile.legalize.sampling import pixel_read
from fxloom._compile.pixel_work import pixel_work
from fxloom._compile.plan import Plan
from fxloom._export.engines.assets import ExportedTexture
from fxloom._export.engines.one_draw import Engine, OneDraw, one_draw
from fxloom._export.export_input import ExportInput
from fxloom._export.uniforms import Uniform
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import CANVAS, FRAGMENT
from fxloom._ir.math import clamp, ddx, ddy, equal, floor, fract, maximum, nonzero, split
from fxloom._ir.opcodes import Op
from fxloom._ir.ranges import Ranges
from fxloom._ir.reading import inside
from fxloom._ir.typed import dot, lift, select, vector

_ON_SPRITE = HostSpec("script", replaces_source=True, cell_is_canvas=True, screen_offset=True)
SPRITE_SHADER = replace(
    _ON_SPRITE,
    runs="one draw",
    scales_sprite=True,
    grows=32,
    world_map=True,
    behind=True,
    blends_encoded=True,
)
"""An engine that runs the effect as the shader of a sprite's material."""
SPRITE_SCRIPT = replace(_ON_SPRITE, padding="largest")
"""An engine that runs the frame program on a sprite's cell, and draws the result in place of the sprite."""
_CANVAS = make(Op.INPUT, "vec2", (), CANVAS)
_SAME_VALUE = 0.5 / 255
_FEW_READS = 8


def refuse_3d_scene(plan: Plan, engine: str) -> None:
    """Refuse a Plan that draws a 3D scene. Call this first, since other errors would give wrong advice."""
    for work in sorted(plan.passes, key=lambda work: not work.has_depth):
        if work.has_depth or any(draw.state.cull != "none" for draw in work.draws):
            raise FxloomError(
                f"this node draws a 3D scene, which cannot be exported to {engine}; export one of its "
                "objects or particle effects with --object, a material with --material, "
                "or bake it to a sheet with `fxloom render`",
                work.place,
            )


@dataclass(frozen=True)
class Sprite:
    """What an engine's shader knows of the point being shaded. A uv counts from its texture's top left."""

    uv: Expr
    corner: Expr
    extent: Expr
    """With `corner`, the sprite's cell in its sheet."""
    world: Expr
    """The point's place in the world, in pixels with y up."""
    behind_uv: Expr
    read_behind: Callable[[Expr], Expr]
    """Gives the sRGB-encoded colour at a uv in the picture of what the engine has drawn so far."""
    blends_encoded: Expr
    trim: Expr | None = None
    """The pixels that an atlas has cut from the sprite's left, top, right and bottom."""
    axes: Expr | None = None
    """The directions in the sheet of the sprite's right and down, if an atlas may have turned it."""


class SpriteDraw(NamedTuple):
    draw: OneDraw
    """Its colour is encoded as in a picture file."""
    is_far_outside: Expr
    """Whether a pixel of a grown quad can be discarded at once, with no harm to any derivative."""
    reads: int
    """The most texture reads for one pixel, or 0 if its loops have no known limit."""


class _Cell:
    """Converts between the pixels of the canvas and those of the sheet that holds it."""

    def __init__(self, sprite: Sprite, sheet: Expr) -> None:
        self._trim, self._axes = sprite.trim, sprite.axes
        self._corner, self._extent = (floor(share * sheet + 0.5) for share in (sprite.corner, sprite.extent))
        self._stored = self._extent if self._axes is None else abs(self._unturned(self._extent, self._axes))
        self._start = lift((0, 0)) if self._trim is None else self._trim.xy
        self.size = self._stored if self._trim is None else self._stored + self._trim.xy + self._trim.zw

    @staticmethod
    def _unturned(offset: Expr, axes: Expr) -> Expr:
        return vector(dot(offset, axes.xy), dot(offset, axes.zw))

    def on_canvas(self, pixel: Expr) -> Expr:
        offset = pixel - self._corner
        if self._axes is not None:
            offset = self._unturned(offset - self._extent / 2, self._axes) + self._stored / 2
        return offset + self._start

    def in_sheet(self, position: Expr) -> Expr:
        """The result is never in a neighbouring cell."""
        offset = clamp(position - self._start, 0.5, self._stored - 0.5)
        if self._axes is not None:
            x, y = split(offset - self._stored / 2)
            offset = self._axes.xy * x + self._axes.zw * y + self._extent / 2
        return self._corner + offset

    def unless_trimmed(self, position: Expr, texel: Expr) -> Expr:
        if self._trim is None:
            return texel
        is_stored = inside((clamp(position, 0.5, self.size - 0.5) - self._start) / self._stored)
        return select(is_stored, texel, 0)


def sprite_draw(export_input: ExportInput, engine: Engine, sprite: Sprite) -> SpriteDraw:
    """Return the effect as one draw on a sprite."""
    own_size = Uniform(
        "canvas_size", "canvas_size", "vec2", CANVAS, export_input.size, help="The effect's size in pixels."
    )
    source_name, growth = export_input.source, export_input.growth
    refuse_3d_scene(export_input.plan, engine.name)
    draw = one_draw(export_input, engine, [source_name or ""], [own_size] * (source_name is None))
    uniforms, textures = draw.assets.uniforms, draw.assets.textures
    if source_name:
        source = uniforms.get(source_name) or Uniform(SOURCE, SOURCE, "image", source_name)
        sheet = engine.size(source)
        cell = _Cell(sprite, sheet)
        canvas, position = cell.size, cell.on_canvas(sprite.uv * sheet)
    else:
        canvas = engine.value(uniforms[CANVAS]) if CANVAS in uniforms else lift(export_input.size)
        position = (sprite.uv - sprite.corner) / sprite.extent * canvas
    here = position
    if export_input.pixel_art and UNSNAPPED._name not in draw.names:
        here = clamp(floor(position), -lift(growth), canvas + growth - 1) + 0.5
    known = {_CANVAS: canvas, FRAGMENT: here + growth, FRAGMENT - growth: here, UNSNAPPED: lift(True)}
    known |= {SCREEN_OFFSET: engine.screen - here, **_surroundings(sprite, position)}
    shares: dict[str, Expr] = {}  # Whether each of the user's pictures has the sprite's cell.
    for name in (name for name, texture in textures.items() if source_name and texture.live):
        own = engine.size(uniforms[name])
        shares[name] = lift(True) if name == source_name else equal(own, sheet)
        known[make(Op.INPUT, "vec2", (), f"{name}:size")] = select(shares[name], canvas, own)
    if source_name in shares:
        known[NEAREST] = _is_nearest(engine, source, textures[source_name], cell, position)

    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr._op is Op.INTERPOLATE:
            return args[0]
        if expr._op is Op.SAMPLE and args[0]._name == BEHIND:
            return sprite.read_behind(args[1])
        if expr._op not in (Op.SAMPLE, Op.FETCH) or (name := args[0]._name) not in shares:
            return known.get(expr)
        wanted, uniform, texture = pixel_read(expr, args), uniforms[name], textures[name]
        pixel = select(shares[name], cell.in_sheet(wanted), clamp(wanted, 0.5, engine.size(uniform) - 0.5))
        in_place = name == source_name and expr._args[1] is (FRAGMENT - growth) * (1 / _CANVAS)
        if in_place and not export_input.pixel_art:  # The sprite keeps its own filter and mipmaps.
            read = engine.sampled(uniform, texture, pixel / sheet, None)
        else:
            read = engine.texel(uniform, texture, pixel)
        return select(shares[name], cell.unless_trimmed(wanted, read), read)

    draw.owners.update(dict.fromkeys([*known, *known.values()], SourceLocation(node="sprite")))
    reads = pixel_work([draw.color], Ranges({})).reads
    draw = draw.with_engine_inputs(engine, export_input, rule)
    beyond = abs(position - canvas / 2) - canvas / 2 - growth
    if any(growth):
        draw = replace(draw, color=select(maximum(*split(beyond)) > 0, 0, draw.color))
    far = maximum(*split(beyond - 2 * (abs(ddx(position)) + abs(ddy(position))))) > 0
    return SpriteDraw(draw, far, int(reads) if math.isfinite(reads) else 0)


def cost_note(made: SpriteDraw) -> str:
    """Return a paragraph for the README of a shader that reads many texels."""
    return f"\nEach pixel takes up to {made.reads} texture reads.\n" * (made.reads > _FEW_READS)


def _surroundings(sprite: Sprite, position: Expr) -> dict[Expr, Expr]:
    """Return the values of the inputs that place the canvas in the world and on the screen."""
    across, down = ddx(position), ddy(position)
    area = nonzero(across.x * down.y - across.y * down.x)

    def mapping(value: Expr) -> tuple[Expr, Expr, Expr]:
        right = (ddx(value) * down.y - ddy(value) * across.y) / area
        below = (ddy(value) * across.x - ddx(value) * down.x) / area
        return value - right * position.x - below * position.y, right, below

    maps = zip((*WORLD_MAP, *BEHIND_MAP), (*mapping(sprite.world), *mapping(sprite.behind_uv)), strict=True)
    unread_size = make(Op.INPUT, "vec2", (), f"{BEHIND}:size")
    return {**dict(maps), BLENDS_ENCODED: sprite.blends_encoded, unread_size: lift((1, 1))}


def _is_nearest(
    engine: Engine, source: Uniform, texture: ExportedTexture, cell: _Cell, position: Expr
) -> Expr:
    """Detect nearest filtering by comparing a sample with a fetch. A shader cannot ask for the filter."""
    # Avoid the border between two pixels, where a sampler and a fetch may round to different sides.
    place = cell.in_sheet(floor(position) + clamp(fract(position), 0.02, 0.98))
    filtered = engine.sampled(source, texture, place / engine.size(source), None)
    return maximum(*split(abs(filtered - engine.texel(source, texture, place)))) < _SAME_VALUE
