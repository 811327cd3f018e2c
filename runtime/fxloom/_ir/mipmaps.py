"""Minification: mipmaps, anisotropic filtering, and cut-outs that keep their coverage.

Drivers choose levels and anisotropic taps each in their own way. Here the shader chooses, and the driver only
halves images whose sides are powers of two, so every target gives the same picture.
"""

import math
from functools import partial

from fxloom._ir.color import mix, premultiply, unpremultiply
from fxloom._ir.draw import ALL_MIP_LEVELS, Draw, raster, sample, size_of
from fxloom._ir.expr import Expr, Value, make
from fxloom._ir.fold import FRAGMENT
from fxloom._ir.math import ceil, clamp, ddx, ddy, floor, fract, length, log, maximum, minimum, power, split
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import Wrap
from fxloom._ir.reading import clear_in_padding, loaded, stored
from fxloom._ir.scope import bind, depends_on, loop, variable
from fxloom._ir.space import IN_WORLD, picture_canvas, pixel_art, texel, tiling, uv
from fxloom._ir.trace_context import natural_size
from fxloom._ir.typed import convert, lift, rgba, select, vector
from fxloom._ir.walk import rewrite
from fxloom._ir.wrapping import wrapping_of

MAX_SIDE = 4096
MAX_TAPS = 16
_LEVELS = 13
_PROBES = 1024
_CUTOFF = variable("mipmap_cutoff", "float", 0)
HAS_LEVEL, LEVEL = variable("has_mipmap_level", "bool", False), variable("mipmap_level", "float", 0)
"""Whether a node has chosen the mip level, and which. Otherwise it follows from the pixel's footprint."""


def mipmapped(field: Value, size: Value, wrap: Wrap = "repeat", anisotropy: Value = 8) -> Expr:
    """The same field, drawn once into an image, and averaged over whatever a pixel covers of it.

    The image's sides are the powers of two at or above `size`. Where the variable `mipmap_cutoff` is above
    0, a colour's alpha is scaled so that as much of it passes that cutoff far away as near.
    """
    expr = lift(field)
    sides = floor(power(2, ceil(_log2(clamp(convert(size, "vec2"), 1, MAX_SIDE)) - 1e-4)) + 0.5)
    pixel = premultiply(expr) if expr.type == "color" else stored(expr)
    sized = bind(pixel, canvas=sides, resolution=sides, zoom=1, picture_canvas=picture_canvas())
    flat = bind(sized, uv=FRAGMENT / sides, margin=(0, 0), pixel_art=False)
    image = raster(Draw(flat), size=sides, format="rgba16f", mip_levels=ALL_MIP_LEVELS)

    # At a tiling's seam the derivatives jump, and `texel()` does not.
    across, down = (clamp(slope, -2 * texel(), 2 * texel()) for slope in (ddx(uv()), ddy(uv())))
    wide, tall = length(across * sides), length(down * sides)
    longest = clamp(maximum(wide, tall), 1, 1e9)
    # The footprint's area over its length, which is its width even where its sides are far from square.
    width = abs(across.x * down.y - across.y * down.x) * sides.x * sides.y / longest
    spacing = clamp(width, maximum(longest / clamp(anisotropy, 1, MAX_TAPS), 1), longest)
    spacing = select(lift(anisotropy) > 1, spacing, longest)
    level, span = _log2(spacing), select(wide > tall, across, down) * (1 - spacing / longest)
    # A chosen level counts in the pixels of `size`, and the image may have more of them.
    enlarged = maximum(*split(sides / maximum(convert(size, "vec2"), 1)))
    level = select(HAS_LEVEL, clamp(LEVEL + _log2(enlarged), 0, _LEVELS - 1), level)
    taps = minimum(ceil(longest / spacing - 1e-3), MAX_TAPS)

    def add_tap(index: Expr, total: Expr) -> list[Expr]:
        return [total + _at_level(image, uv() + span * (index / maximum(taps - 1, 1) - 0.5), level, wrap)]

    mean = loop(taps, [(0, 0, 0, 0)], add_tap)[0] / taps
    seen = select(~HAS_LEVEL & (lift(anisotropy) > 1), mean, _at_level(image, uv(), level, wrap))
    base = select(HAS_LEVEL, seen, sample(image, uv(), wrap=wrap))
    if expr.type != "color":
        return loaded(make(Op.MIPMAPPED, "vec4", (seen, base)), expr.type)
    threshold = sample(_thresholds(image, wrap), vector((level + 0.5) / _LEVELS, 0.5)).x
    over = (seen.a - threshold) / maximum(1 - threshold, 1e-6)
    kept = select(over < 0, seen.a * _CUTOFF / threshold, mix(_CUTOFF, 1, minimum(over, 1)))
    color = rgba(unpremultiply(seen), select(_CUTOFF > 0, kept, seen.a))
    return make(Op.MIPMAPPED, "color", (color, unpremultiply(base)))


def at_mip_level(field: Expr, level: Value) -> Expr:
    """The same field, with its pictures and `mipmapped` parts read at one level, where 0 is their own size.

    A field that has neither is first drawn at its `natural_size`.
    """
    if not depends_on(field, "mipmap_level"):
        edges, size = wrapping_of(field), natural_size(field)
        field = edges.choose(partial(mipmapped, field, size))
    return bind(field, mipmap_pictures=True, has_mipmap_level=True, mipmap_level=convert(level, "float"))


def minifiable(read: Expr, image: Expr, wrap: Wrap) -> Expr:
    """A picture's field, which becomes `minified(...)` wherever `mipmap_pictures` turns out to be true.

    Until then it holds no raster, so that the host can still read it.
    """
    far = variable("mipmap_pictures", "bool", False) & (HAS_LEVEL | ~pixel_art())
    # These are arguments so that their variables stay in scope until `minified` or a host needs them.
    kept = _CUTOFF, texel(), LEVEL, IN_WORLD
    return make(Op.MINIFIABLE, read.type, (read, far, size_of(image), *kept), wrap)


def minified(expr: Expr) -> Expr:
    """Returns the mipmapped form of a `MINIFIABLE` field."""
    read, _, size, *_ = expr._args
    own = mipmapped(read, size, expr._wrap)
    if expr._wrap != "clamp":
        return own
    return select(HAS_LEVEL & tiling(), mipmapped(read, size, "repeat"), clear_in_padding(own))


def unminified(field: Expr) -> Expr:
    """Returns a field as it is where pictures are not shrunk."""
    if "mipmap_pictures" not in field._free:
        return field
    marks = Op.MINIFIABLE, Op.AREA_READ
    return rewrite([field], lambda expr, args: args[0] if expr._op in marks else None)[0]


def _log2(x: Expr) -> Expr:
    return log(x) * (1 / math.log(2))


def _at_level(image: Expr, place: Expr, level: Value, wrap: Wrap) -> Expr:
    return sample(image, place, wrap=wrap, level=level)


def _thresholds(image: Expr, wrap: Wrap) -> Expr:
    """For each level, the highest alpha that as much of it reaches as reaches the cutoff at level 0.

    Castaño, "Computing alpha mipmaps" (2010), as a bisection over evenly spread probes.
    """

    def covered(level: Value, threshold: Expr) -> Expr:
        def probe(index: Expr, count: Expr) -> list[Expr]:
            place = fract((index + 0.5) * vector(1 / _PROBES, (math.sqrt(5) - 1) / 2))
            return [count + (_at_level(image, place, level, wrap).a >= threshold)]

        return loop(_PROBES, [0], probe)[0]

    wanted = covered(0, _CUTOFF)

    def halve(_: Expr, low: Expr, step: Expr) -> list[Expr]:
        return [select(covered(floor(FRAGMENT.x), low + step) >= wanted, low + step, low), step / 2]

    found = loop(8, [0, 0.5], halve)[0]
    threshold = select((FRAGMENT.x < 1) | (wanted < 1), _CUTOFF, maximum(found, 2.0**-9))
    draw = Draw(bind(threshold, mipmap_cutoff=variable("mipmap_reader_cutoff", "float")))
    return bind(raster(draw, size=(_LEVELS, 1), format="r32f"), mipmap_reader_cutoff=_CUTOFF)
