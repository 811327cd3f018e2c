"""The distance to a mask's edge, by jump flooding (Rong and Tan, 2006).

Each pixel next to the edge is seeded with the nearest point of the edge. Then in each pass every pixel
samples eight others, at half the previous distance, and keeps the nearest seed that any of them holds.
"""

from functools import partial
from typing import NamedTuple

from fxloom.node import (
    Draw,
    Expr,
    Float,
    Number,
    Value,
    Wrap,
    Wrapping,
    buffered,
    ceil,
    dot,
    fetch,
    floor,
    iteration,
    length,
    log,
    loop,
    maximum,
    minimum,
    mix,
    node,
    nonzero,
    normalize,
    pixel_art,
    port,
    power,
    previous,
    raster,
    rasterize,
    resolution,
    select,
    small_filter,
    smoothstep,
    split,
    step,
    vector,
    wrapping_of,
    zoom,
)
from fxloom_nodes.common.defaults import SPRITE
from fxloom_nodes.common.neighbors import (
    NEIGHBORS_4,
    NEIGHBORS_8,
    fetch_neighbor,
    filtered_if_warped,
    image_position,
    loop_over_disc,
    neighbor_center,
    off_center,
    scharr_gradient,
)

_NO_SEED = (-1e6, -1e6)


class DistanceFieldOutputs(NamedTuple):
    out: Float
    texture: Float


@node("Filter", synonyms=("sdf", "signed distance", "jump flood", "distance transform"))
def distance_field(
    image: Number = port(SPRITE), reach: Float = port(32, 1, 256, uniform=True)
) -> DistanceFieldOutputs:
    """How far each pixel is from the edge of a colour's alpha, or of a mask.

    The edge is where that is 0.5. `out` is in canvas pixels, negative inside, and is clamped to `reach`.
    `texture` is that distance as games store it: 0.5 on the edge, 1 at `reach` inside and 0 at `reach`
    outside.
    """
    distance = signed_distance(mask_of(image), maximum(reach, 1e-3))
    return DistanceFieldOutputs(distance, 0.5 - 0.5 * distance / maximum(reach, 1e-3))


def mask_of(field: Expr) -> Expr:
    """Return a colour's alpha, or the first component of other data."""
    return field.a if len(split(field)) == 4 else split(field)[0]


def signed_distance(mask: Expr, reach: Value | None = None) -> Expr:
    """Return the distance in canvas pixels to where a float mask crosses 0.5, negative inside.

    The canvas's border is not an edge. If the mask repeats, the distance is measured across the border too.
    The result is clamped to `reach`, which is the same at every pixel: halving it saves a pass. Without one,
    it is clamped to the canvas's diagonal, which is what a mask with no edge gives.
    """
    edges, diagonal = wrapping_of(mask), length(resolution()) / zoom()
    limit = diagonal if reach is None else maximum(reach, 0)
    mask_image = rasterize(select(pixel_art(), step(0.5, mask), mask), format="r32f")
    seeds = raster(Draw(vector(_seed(mask_image, edges), 0, 0)), format="rg32f")
    if reach is not None and small_filter(limit - 1, limit):
        return filtered_if_warped(edges.mark(_searched_distance(mask_image, seeds, limit, edges)))

    jumps = ceil(log(minimum(limit, diagonal) * zoom() + 2) / log(2))
    jump = floor(power(2, jumps - 1 - iteration()) + 0.5)
    flood = Draw(vector(_nearest_seed(previous(), jump, edges), 0, 0))
    flooded = raster(flood, format="rg32f", repeat=jumps, start=seeds)

    # An extra pass with a step of 1 (JFA+1) corrects nearly all of the remaining errors.
    distance = minimum(length(_nearest_seed(flooded, 1, edges) - image_position()) / zoom(), limit)
    signed = select(fetch(mask_image, image_position()).x >= 0.5, -distance, distance)
    return buffered(edges.mark(signed), format="r32f")


def _searched_distance(mask_image: Expr, seeds: Expr, limit: Expr, edges: Wrapping) -> Expr:
    """Return the signed distance without jump flooding, for one draw.

    A seed takes 13 reads to compute. So this searches the mask for the nearest pixel across the edge, and
    then tries only the seeds around that one.
    """
    is_inside, shift = fetch_neighbor(mask_image, 0, edges).x >= 0.5, off_center()

    def search(offset: Expr, least: Expr, nearest: Expr) -> list[Expr]:
        value = fetch_neighbor(mask_image, offset, edges).x
        estimate = length(offset - shift) - minimum(abs(value - 0.5), 0.5)
        is_nearer = select(is_inside, value < 0.5, value >= 0.5) & (estimate < least)
        return [select(is_nearer, estimate, least), select(is_nearer, offset, nearest)]

    estimate, nearest = loop_over_disc(limit + 0.5, [limit + 2, (0, 0)], search)

    def refine(index: Expr, least: Expr) -> list[Expr]:
        row = floor((index + 0.5) / 3)
        offset = nearest + vector(index - 3 * row, row) - 1 - shift
        seed = edges.choose(partial(_seed_at, seeds, offset))
        return [minimum(least, length(seed - image_position()))]

    (distance,) = loop(select(estimate < limit + 1, 9, 0), [limit], refine)
    return select(is_inside, -distance, distance)


def _seed(mask_image: Expr, edges: Wrapping) -> Expr:
    """Return the nearest point of the edge, if the edge passes between this pixel and a neighbour."""

    def at(x: int, y: int) -> Expr:
        return fetch_neighbor(mask_image, (x, y), edges).x

    normal, current = normalize(vector(*scharr_gradient(at))), at(0, 0)

    best, crossing = vector(2), vector(0, 0)
    for x, y in NEIGHBORS_4:
        other = at(x, y)
        along = _crossing(at(-x, -y), current, other, at(2 * x, 2 * y), abs(dot(normal, (x, y))))
        # On a staircase both axes tie. The two sides choose differently, so that every step has its seed.
        rank = along + (select(current >= 0.5, 1e-3, -1e-3) if y else 0)
        better = (abs(step(0.5, current) - step(0.5, other)) > 0.5) & (rank < best)
        best, crossing = select(better, rank, best), select(better, along * vector(x, y), crossing)

    # The gradient is useless across a line one pixel wide, so the crossing itself is used there.
    height = dot(normal, crossing)
    projected = select(~pixel_art() & (abs(height) > 0.6 * length(crossing)), normal * height, crossing)
    return select(best < 2, image_position() + projected, _NO_SEED)


def _crossing(behind: Expr, current: Expr, other: Expr, beyond: Expr, facing: Expr) -> Expr:
    """Return where four values in a row cross 0.5, as a fraction of the way from `current` to `other`.

    An antialiased edge rises within one pixel, faster than linear interpolation does, and ignoring that makes
    an outline ripple. So where the mask goes all the way from 0 to 1, the value is read as coverage.
    """
    current_is_nearer = abs(current - 0.5) < abs(other - 0.5)
    span = abs(select(current_is_nearer, other - behind, beyond - current))
    sharp = smoothstep(0.9, 1, span) * step(span, 1.001)
    rise = nonzero(abs(other - current))
    rise = mix(rise, maximum(rise, facing), sharp)
    return select(current_is_nearer, abs(current - 0.5) / rise, 1 - abs(other - 0.5) / rise)


def _seed_at(seeds: Expr, offset: Expr, wrap: Wrap) -> Expr:
    if wrap != "repeat":  # A mirrored seed is never nearer than the seed itself.
        return fetch(seeds, neighbor_center(offset, "clamp")).xy
    position = neighbor_center(offset, wrap)
    return fetch(seeds, position).xy + floor(image_position() + offset - position + 0.5)


def _nearest_seed(seeds: Expr, jump: Value, edges: Wrapping) -> Expr:
    nearest = fetch(seeds, image_position()).xy
    min_squared = dot(nearest - image_position(), nearest - image_position())
    for direction in NEIGHBORS_8:
        seed = edges.choose(partial(_seed_at, seeds, vector(*direction) * jump))
        squared = dot(seed - image_position(), seed - image_position())
        nearest, min_squared = select(squared < min_squared, seed, nearest), minimum(squared, min_squared)
    return nearest
