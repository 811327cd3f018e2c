"""Gaussian blur, in the same time whatever its width.

A wide blur is a narrow blur of a smaller picture. The picture is halved until sigma is 2.5 to 5 texels,
blurred there across and down, and read back with the GPU's filter. Halving and reading back blur a little
themselves, so their variance comes off the kernel's. The level is chosen each frame, so sigma can move
without a compile.
"""

from fxloom.node import (
    Draw,
    Expr,
    Float,
    Format,
    Number,
    Value,
    ceil,
    clamp,
    exp,
    fetch,
    loop,
    maximum,
    minimum,
    node,
    pixel_art,
    port,
    raster,
    resolution,
    sample,
    select,
    size_of,
    sqrt,
    to_image,
    uv,
    vector,
    zoom,
)
from fxloom_nodes.neighbors import as_field, format_for, here, keep, read_back
from fxloom_nodes.samples import CARD

_LEVELS = 12
_LEAST_SIGMA = 2.5
_BOXED_SIGMA = 15
"""From here on, half a pixel's move changes the blur of a white line by less than 1/255."""
_REACH = 3.5
"""In sigmas. Less than 0.05 % of the kernel lies further out."""
_PAD = 2
"""Texels around each smaller level. The outermost then holds the picture's very edge, as clamping needs."""


@node("Filter", synonyms=("gaussian", "soften", "smooth"))
def blur(image: Number = port(CARD), sigma: Float = port(4, 0, 100, uniform=True)) -> Number:
    """A Gaussian blur of `sigma` canvas pixels, with the edges clamped. Colours are weighted by alpha."""
    return gaussian(image, sigma)


def gaussian(field: Expr, sigma: Value, half_size: bool = False) -> Expr:
    """A field blurred. Blurs of one field share their smaller pictures, so each further one costs little.

    `half_size` never works at full size: that is four times as quick, but blurs by a pixel at the least.
    """
    format = format_for(field)
    width = clamp(sigma * zoom(), 0, _LEAST_SIGMA * 2 ** (_LEVELS + 1))
    whole, inner = keep(field), ceil(resolution() / 2)
    boxing = False if half_size else width >= _BOXED_SIGMA  # A bloom's halos share one pyramid.
    halving = True if half_size else width >= _LEAST_SIGMA * 2
    level = select(boxing, _boxed(whole, inner, format), _halved(whole, inner, 0, format))
    chosen, factor = select(halving, level, whole), select(halving, 2, 1)
    for index in range(2, _LEVELS + 1):
        inner = ceil(inner / 2)
        level, wide_enough = _halved(level, inner, _PAD, format), width >= _LEAST_SIGMA * 2**index
        chosen, factor = select(wide_enough, level, chosen), select(wide_enough, 2**index, factor)

    # A halving adds 3/4 of a texel squared, or as a box 1/4, and reading back adds a tent's variance.
    spent = select(factor > 1, (factor * factor - 1) / 4 + factor * factor / 6 + 1 / 12, 0)
    spent -= select(boxing, 0.5, 0)
    rest = sqrt(maximum(width * width - spent, 1e-4)) / factor
    blurred = select(rest > 0.1, _along(_along(chosen, (1, 0), rest, format), (0, 1), rest, format), chosen)
    place = here() / factor + select(factor > 1, _PAD, 0)
    filtered = sample(blurred, place * (1 / size_of(blurred)))
    return as_field(select(factor > 1, filtered, read_back(blurred, place, pixel_art())), field)


def _boxed(image: Expr, inner: Expr, format: Format) -> Expr:
    """The mean of each four pixels, which spares a simple field being drawn at full size.

    That can move light by half a pixel, so it suits only a blur that is far wider.
    """
    size = inner + 2 * _PAD
    centre = (to_image(uv()) * size - _PAD) * 2
    first, second = (clamp(centre + way, 0.5, size_of(image) - 0.5) for way in (-0.5, 0.5))
    a, b, c, d = (fetch(image, (x.x, y.y), once=True) for x in (first, second) for y in (first, second))
    return raster(Draw((a + b + c + d) * 0.25), size=size, format=format)


def _halved(image: Expr, inner: Expr, padding: int, format: Format) -> Expr:
    """Four filtered reads make the kernel [1 3 3 1] each way, which lets less alias through than a box."""
    size = inner + 2 * _PAD
    centre = (to_image(uv()) * size - _PAD) * 2 + padding
    a, b, c, d = (
        sample(image, (centre + vector(x, y)) / size_of(image)) for x in (-0.75, 0.75) for y in (-0.75, 0.75)
    )
    return raster(Draw((a + b + c + d) * 0.25), size=size, format=format)


def _along(image: Expr, axis: tuple[int, int], sigma: Expr, format: Format) -> Expr:
    """One filtered read between two texels weighs both. Each weight is the last times a shrinking ratio."""
    place, stride = to_image(uv()), axis / size_of(image)
    first = exp(-0.5 / (sigma * sigma))
    shrink = first * first

    def add_pair(index: Expr, total: Expr, sum_of_weights: Expr, near: Expr, ratio: Expr) -> list[Expr]:
        far = near * ratio
        weight = near + far
        offset = stride * (2.0 * index + 1 + ratio / (1 + ratio))
        total += weight * (sample(image, place + offset) + sample(image, place - offset))
        return [total, sum_of_weights + 2 * weight, far * ratio * shrink, ratio * shrink * shrink]

    pairs = ceil(minimum(sigma, 2 * _LEAST_SIGMA) * _REACH / 2)
    total, sum_of_weights, _, _ = loop(pairs, [sample(image, place), 1, first, first * shrink], add_pair)
    return raster(Draw(total / sum_of_weights), size=size_of(image), format=format)
