"""Blurs along a path: a line, an arc, or a ray from a centre.

Moves along such a path add up. So a pass of eight reads, and another with its reads an eighth as far apart,
are together 64 evenly spaced reads. Passes are added until the reads are under a pixel apart, and a streak
shows no bands however long it is. Each pass clamps at the border afresh, so within a sixteenth of a streak's
length of the border the mean is only approximate.
"""

import math
from collections.abc import Callable

from fxloom.node import (
    Draw,
    Expr,
    Float,
    Number,
    Vec2,
    canvas,
    ceil,
    clamp,
    exp,
    iteration,
    length,
    lift,
    log,
    margin,
    maximum,
    minimum,
    node,
    pixel_art,
    port,
    power,
    previous,
    raster,
    sample,
    select,
    step,
    to_image,
    uv,
    zoom,
)
from fxloom_nodes.neighbors import as_field, format_for, here, keep, read_back
from fxloom_nodes.plane import direction, from_plane, rotated, to_plane
from fxloom_nodes.samples import CARD

_READS = 8
_MOST_LEVELS = 5


@node("Filter", synonyms=("motion blur", "linear blur", "streak", "smear"))
def directional_blur(
    image: Number = port(CARD),
    distance: Float = port(24, 0, 200, uniform=True),
    angle: Float = port(0, -180, 180, uniform=True),
) -> Number:
    """Smear each pixel evenly along a line, `distance` canvas pixels from end to end."""
    span = clamp(distance, 0, 1e5)
    stride = direction(angle) * (1, -1) * span / canvas()
    return _streaked(image, span, lambda t: uv() + stride * t, 0)


@node("Filter", synonyms=("spin blur", "rotational blur", "circular blur"))
def radial_blur(
    image: Number = port(CARD),
    angle: Float = port(10, 0, 360, uniform=True),
    center: Vec2 = port((0, 0), -1, 1, uniform=True),
) -> Number:
    """Smear each pixel along an arc of `angle` degrees about `center`, as if the picture were spinning."""
    arc = minimum(abs(angle), 360)
    span = arc * (math.pi / 180) * _farthest(center)
    return _streaked(image, span, lambda t: from_plane(center + rotated(to_plane(uv()) - center, arc * t)), 0)


@node("Filter", synonyms=("radial zoom", "god rays", "light shafts", "speed", "dolly"))
def zoom_blur(
    image: Number = port(CARD),
    amount: Float = port(0.15, -0.5, 2, uniform=True),
    center: Vec2 = port((0, 0), -1, 1, uniform=True),
) -> Number:
    """Smear each pixel away from `center`, by `amount` times its distance from there. Negative is inward."""
    growth, pivot = log(clamp(1 + amount, 1e-3, 1e3)), from_plane(center)
    span = abs(growth) * _farthest(center)
    return _streaked(image, span, lambda t: pivot + (uv() - pivot) * exp(-growth * t), 0.5)


def _farthest(center: Expr) -> Expr:
    """Canvas pixels from a position to the far corner of the padding."""
    return length(abs(center) * canvas().y + canvas() * (0.5 + margin()))


def _streaked(field: Expr, span: Expr, path: Callable[[Expr], Expr], middle: float) -> Expr:
    """The mean of a field at `path(t)`, for t within a half of `middle`. No path is longer than `span`."""
    pixels = maximum(span * zoom(), 1)
    levels = minimum(ceil(log(pixels * 1.5) / math.log(_READS)), _MOST_LEVELS)
    # Reads that fall between pixels leave a fine ripple. A last pass, up to four pixels long, irons it out.
    passes = select(span > 0, levels + step(2, levels), 0)
    # The longest strides come first, while the edge that they are clamped to is still the picture's own.
    spacing = select(iteration() < levels, power(_READS, -1.0 - iteration()), minimum(0.5 / pixels, 0.02))
    shift = select(iteration() < 1, middle, 0.0)
    reads = (
        sample(previous(), to_image(path(shift + spacing * (index - (_READS - 1) / 2))))
        for index in range(_READS)
    )
    mean = Draw(sum(reads, lift(0)) / _READS)
    streaked = raster(mean, format=format_for(field), repeat=passes, start=keep(field))
    return as_field(read_back(streaked, here(), pixel_art()), field)
