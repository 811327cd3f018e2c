"""Blurs that another picture steers: by their width at each pixel, or along a height map's slopes."""

import math
from typing import Literal

from fxloom import node as fx
from fxloom.node import Expr, Float, Number, node, port, select, vector
from fxloom_nodes.common.defaults import STAR, TEST_CARD
from fxloom_nodes.common.neighbors import as_field, image_position, render_to_image, scharr_gradient
from fxloom_nodes.filter.blur import gaussian
from fxloom_nodes.filter.relief import height_of
from fxloom_nodes.generate.noise import noise

_BLURS = 6
"""How many blurs are blended. Each is half as wide as the next."""
_MIN_SIGMA = 0.3
"""In real pixels. A narrower blur changes almost nothing, so it is not drawn."""
_FULL_SLOPE = 1 / 64
"""The rise per canvas pixel from which a slope blur has its full length."""
_MAX_STEPS = 256


@node("Filter", synonyms=("compound blur", "non-uniform blur", "masked blur", "progressive blur", "frosted"))
def variable_blur(
    image: Number = port(TEST_CARD),
    amount: Float = port(1 - STAR, 0, 1),
    sigma: Float = port(8, 0, 100, uniform=True),
) -> Number:
    """A Gaussian blur whose width differs at each pixel: `amount` times `sigma` canvas pixels.

    Where `amount` is 0 the picture is unchanged, and where it is 1 or more this equals `blur`.
    """
    result, octaves = image, fx.log(fx.maximum(amount, 1e-9)) / math.log(2) + _BLURS - 1
    for level in range(_BLURS):
        share = 2.0 ** (level + 1 - _BLURS)
        weight = fx.clamp(octaves - level + 1 if level else amount / share)
        blended = fx.mix(result, gaussian(image, sigma * share, stacked=True), weight)
        result = select(sigma * share * fx.zoom() > _MIN_SIGMA, blended, result)
    return result


@node("Filter", synonyms=("vector blur", "smear", "erode", "chipped edges", "weathering", "drip", "melt"))
def slope_blur(
    image: Number = port(TEST_CARD),
    height: Number = port(noise(), 0, 1),
    distance: Float = port(16, -64, 64, uniform=True),
    mode: Literal["average", "min", "max"] = "average",
) -> Number:
    """Smear a picture down the slopes of `height`, for up to `distance` canvas pixels. Negative is uphill.

    The smear follows the slope as it bends. It is shorter where `height` takes more than 64 pixels to rise
    by 1. `min` keeps the darkest value on the way, which chips a mask's edges, and `max` the lightest.
    """
    pixels, edges, slope_edges = render_to_image(image), fx.wrapping_of(image), fx.wrapping_of(height)
    uphill = render_to_image(_uphill(height_of(height), slope_edges))
    span = fx.clamp(distance, -1e4, 1e4) * fx.zoom()
    steps = fx.minimum(fx.ceil(abs(span)), _MAX_STEPS)
    stride = span / fx.maximum(steps, 1) / fx.resolution()

    def advance(index: Expr, place: Expr, total: Expr, last: Expr) -> list[Expr]:
        place += slope_edges.sample(uphill, place).xy * stride
        found = edges.sample(pixels, place)
        if mode == "average":  # By the trapezoid rule, so that the number of steps does not shift the mean.
            return [place, fx.mix(total, (last + found) * 0.5, 1 / (index + 1.0)), found]
        return [place, (fx.minimum if mode == "min" else fx.maximum)(total, found), found]

    start = fx.to_image(fx.uv())
    first = edges.sample(pixels, start)
    _, total, _ = fx.loop(steps, [start, first, first], advance)
    return fx.buffered(fx.wrapping_of(image, height).mark(as_field(total, image)))


def _uphill(height: Expr, edges: fx.Wrapping) -> Expr:
    """Return the direction in which a height rises, with y down. Its length is 1 on a full slope."""
    heights = render_to_image(height)

    def at(x: int, y: int) -> Expr:
        return edges.sample(heights, (image_position() + vector(x, y) * fx.zoom()) / fx.resolution()).x

    gradient = fx.clamp(vector(*scharr_gradient(at)), -1e9, 1e9)
    return gradient / fx.maximum(fx.length(gradient), _FULL_SLOPE)
