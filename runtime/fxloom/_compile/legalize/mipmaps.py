"""Does with plain textures what a target without mip levels cannot.

Each level is drawn by a pass of its own, and one more pass gathers them in an atlas. Level 0 is at its left,
and the others one below another on its right. A read at a level filters that atlas in the shader.
"""

from collections.abc import Iterator
from dataclasses import replace

from fxloom._base import limits
from fxloom._base.errors import FxloomError
from fxloom._compile.legalize.mapping import map_passes, rewrite_plan
from fxloom._compile.legalize.sampling import filtered_in_shader, one_image_per_read
from fxloom._compile.plan import ColorAttachment, DrawCall, Pass, Plan, covering_draw, texture_names
from fxloom._ir.draw import sample
from fxloom._ir.expr import Expr, Value, make
from fxloom._ir.fold import FRAGMENT
from fxloom._ir.math import ceil, clamp, floor, log, maximum, minimum, power
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import TextureDescriptor, Wrap
from fxloom._ir.reading import inside, wrapped
from fxloom._ir.typed import apply, lift, select, vector

_MOST_LEVELS = limits.SIDE.bit_length()
_LEVEL = TextureDescriptor("rgba16f")


def emulate_mipmaps(plan: Plan) -> Plan:
    """Return a Plan in which no texture has more than one level."""
    chains = {
        color.name: _Chain(work, color)
        for work in plan.passes
        for color in work.colors
        if color.texture.mip_levels > 1
    }
    if not chains:
        return plan
    kept = texture_names([state.next for state in plan.states if state.next.type == "image"])
    if name := next((name for name in kept if name in chains), None):
        raise FxloomError("mip levels cannot be kept from one step to the next", chains[name].place)

    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr._op is Op.SAMPLE and len(args) == 3 and (chain := chains.get(args[0]._name)):
            return chain.read(args[1], args[2], expr._sampling.wrap)
        return None

    def with_levels(work: Pass) -> Iterator[Pass]:
        colors = (replace(color, texture=color.texture._replace(mip_levels=1)) for color in work.colors)
        yield replace(work, colors=tuple(colors))
        for name in filter(chains.__contains__, work.targets):
            yield from chains[name].passes()

    return map_passes(rewrite_plan(one_image_per_read(plan), rule), with_levels)


class _Chain:
    """The mip levels of one texture."""

    def __init__(self, work: Pass, color: ColorAttachment) -> None:
        self.place, self._name, self._size = work.place, color.name, work.size
        self._rounds = work.rounds
        self._count = min(color.texture.mip_levels, _MOST_LEVELS)
        if work.size._op is Op.CONSTANT:
            self._count = min(self._count, int(max(*work.size._numbers, 1)).bit_length())
        longest = maximum(work.size.x, work.size.y, 1)
        self._last = minimum(floor(log(longest + 0.5) / log(lift(2))), self._count - 1)
        atlas_size = work.size + vector(ceil(work.size.x / 2), self._count)
        self._atlas = make(Op.TEXTURE, "image", (atlas_size, *work.rounds), f"{color.name} levels")

    def passes(self) -> Iterator[Pass]:
        images = [make(Op.TEXTURE, "image", (self._size, *self._rounds), self._name)]
        for level in range(1, self._count):
            size = select(self._last >= level, self._size_of(level), 0)
            images.append(make(Op.TEXTURE, "image", (size, *self._rounds), f"{self._name} level {level}"))
            yield self._pass(images[-1], [covering_draw(self.place, (sample(images[-2], FRAGMENT / size),))])
        draws = []
        for level, image in enumerate(images):
            place = (FRAGMENT - self._corner_of(level)) / self._size_of(level)
            draws.append(covering_draw(self.place, (sample(image, place, "nearest"),), inside(place)))
        yield self._pass(self._atlas, draws)

    def read(self, place: Expr, level: Expr, wrap: Wrap) -> Expr:
        def at(whole: Expr) -> Expr:
            size, corner = self._size_of(whole), self._corner_of(whole)

            def pixel(cell: Expr) -> Expr:
                spot = corner + wrapped(cell, size, wrap) + 0.5
                return sample(self._atlas, spot / self._atlas._args[0], "nearest")

            return filtered_in_shader(pixel, place * size, "linear")

        level = clamp(level, 0, self._last)
        finer = floor(level)
        return apply(Op.LERP, at(finer), at(minimum(finer + 1, self._last)), level - finer)

    def _size_of(self, level: Value) -> Expr:
        return maximum(_halved(self._size, level), 1)

    def _corner_of(self, level: Value) -> Expr:
        above = lift(level) - 1.0
        return select(above < 0, 0, vector(self._size.x, self._size.y - _halved(self._size.y, above) + above))

    def _pass(self, image: Expr, draws: list[DrawCall]) -> Pass:
        colors = (ColorAttachment(image._name, _LEVEL),)
        return Pass(self.place, image._args[0], colors, tuple(draws), rounds=self._rounds)


def _halved(size: Expr, times: Value) -> Expr:
    """Rounds down, as OpenGL does. A GPU's power is not exact."""
    return floor((size + 0.5) / floor(power(2, times) + 0.5))
