"""Blurs the surroundings of a scene for every roughness, into one atlas.

Random samples of a GGX lobe turn a small bright sun into speckles. So the surroundings are blurred by a few
plain lobes instead, each an exact sum over a grid: Gaussians of doubling width, each made from the one
before, and powers of the cosine. A weighted sum of those is very nearly the GGX lobe of any roughness, and
the cosine itself gives the diffuse irradiance.

All images are equirectangular. In a blurred one, the first and last rows lie exactly on the poles, so it has
no seam there.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from fxloom import node as fx
from fxloom.node import Draw, Expr, clamp, floor, select, vector
from fxloom_nodes.scene3d.ggx_tables import Floats, lobe_weights

SHARP_WIDTH = 1024
_STORED_SCALE = 1 / 16
_BRIGHTEST = 1e6
"""The sharp image has 16-bit floats. Scaled, they hold a sun of this brightness."""
_TILE_WIDTH, _TILES = 256, 14
"""The tiles are for evenly spaced roughnesses, from 0 to 1, and then one more for the irradiance."""
_GAUSSIANS = {1.2: 256, 2.4: 256, 4.8: 128, 9.6: 128, 19.2: 64}
"""Each one's standard deviation in degrees, and the width of its image."""
_COSINE_POWERS = (3, 0.5, 1)
_HERE = fx.to_image(fx.uv())

_Read = Callable[[Expr], Expr]


class FilteredImages(NamedTuple):
    sharp: Expr
    atlas: Expr
    """The tiles, one under another. Alpha is how much of the sharp image is still to be added."""


def equirectangular_uv(ray: Expr) -> Expr:
    """Return where a direction lies in the picture. Its middle is along −z, and +x is to the right."""
    return vector(fx.atan2(ray.x, -ray.z) / math.tau + 0.5, fx.atan2(fx.length(ray.xz), ray.y) / math.pi)


def equirectangular_ray(coord: Expr) -> Expr:
    turn, polar = (coord.x - 0.5) * math.tau, coord.y * math.pi
    return vector(fx.sin(polar) * fx.sin(turn), fx.cos(polar), -fx.sin(polar) * fx.cos(turn))


def filtered(radiance: Expr) -> FilteredImages:
    """Filter an RGB field whose uv is equirectangular."""
    # NaN fails the comparison. One such pixel would otherwise spread over every tile.
    safe = fx.each(lambda value: select(value > 0, fx.minimum(value, _BRIGHTEST), 0), radiance)
    size = (SHARP_WIDTH, SHARP_WIDTH // 2)
    drawn = fx.raster(Draw(vector(safe * _STORED_SCALE, 1)), size=size, format="rgba16f", mip_levels=6)
    sharp = fx.bind(drawn, margin=(0, 0))
    return FilteredImages(sharp, fx.bind(_atlas(_lobes(sharp)), margin=(0, 0)))


def blurred_by_roughness(images: FilteredImages, coord: Expr, roughness: Expr, footprint: Expr) -> Expr:
    """Read the RGB that a surface reflects. `footprint` is the angle, in radians, that the pixel covers."""
    # Where a pixel covers more than the narrowest lobe, a wider one keeps a highlight from flickering.
    level = clamp(fx.maximum(roughness, fx.sqrt(fx.maximum(footprint / 2 - 0.02, 0)))) * (_TILES - 2)
    tile = fx.minimum(floor(level), _TILES - 3)
    lower, upper = (_read_tile(images.atlas, _TILE_WIDTH, coord, each, _TILES) for each in (tile, tile + 1))
    blurred = fx.mix(lower, upper, level - tile)
    mip_level = fx.log(fx.maximum(footprint * (SHARP_WIDTH / math.tau), 1)) / math.log(2)
    return blurred.rgb + _read_sharp(images.sharp, coord, fx.minimum(mip_level, 5)) * blurred.a


def irradiance(images: FilteredImages, coord: Expr) -> Expr:
    """Read the RGB of a white matt surface."""
    return _read_tile(images.atlas, _TILE_WIDTH, coord, _TILES - 1, _TILES).rgb


def _read_sharp(image: Expr, coord: Expr, level: Expr | float = 0) -> Expr:
    inset = fx.power(2, fx.ceil(level)) / SHARP_WIDTH
    place = vector(coord.x, clamp(coord.y, inset, 1 - inset))
    return fx.sample(image, place, wrap="repeat", level=level).rgb / _STORED_SCALE


def _mean_of_four(sharp: Expr, corner: Expr) -> Expr:
    """Read the pixels round a corner. The row that is nearer a pole has less area, and so less weight."""
    polar, half_row = corner.y * math.pi, math.pi / SHARP_WIDTH
    return _read_sharp(sharp, corner + vector(0, half_row**2 / math.pi * fx.cos(polar) / fx.sin(polar)))


def _read_tile(image: Expr, width: int, coord: Expr, tile: Expr | int = 0, tiles: int = 1) -> Expr:
    rows = width // 2 + 1
    y = (coord.y * (rows - 1) + 0.5 + tile * rows) / (rows * tiles)
    return fx.sample(image, vector(coord.x, y), wrap="repeat")


def _tile_coord(width: int, tiles: int = 1) -> tuple[Expr, Expr]:
    """Return the uv of the pixel being drawn, and its tile."""
    rows = width // 2 + 1
    row = floor(_HERE.y * (rows * tiles))
    tile = floor((row + 0.5) / rows)
    return vector(_HERE.x, (row - tile * rows) / (rows - 1)), tile


def _lobes(sharp: Expr) -> list[_Read]:
    """Return the surroundings as each of the plain lobes blurs them."""
    lobes: list[_Read] = [partial(_mean_of_four, sharp)]
    # A grid's step is 1.25 times the blur that its source already has, so no light falls between its points.
    blur, grid = 0.0, SHARP_WIDTH // 2
    for degrees, width in _GAUSSIANS.items():
        added = math.radians(math.sqrt(degrees**2 - blur**2))
        lobes.append(_convolved(lobes[-1], grid, partial(_gaussian, added), 3 * added, width))
        blur, grid = degrees, 2 * math.ceil(180 / (1.25 * degrees))
    return lobes[1:] + [
        _convolved(lobes[3], 48, partial(_cosine, n), math.pi / 2, 64) for n in _COSINE_POWERS
    ]


def _gaussian(deviation: float, haversine: Expr) -> Expr:
    return fx.exp(haversine * (-2 / deviation**2))


def _cosine(power: float, haversine: Expr) -> Expr:
    return fx.power(fx.maximum(1 - 2 * haversine, 1e-20), power)


def _convolved(source: _Read, grid: int, lobe: Callable[[Expr], Expr], radius: float, width: int) -> _Read:
    """Draw the mean of the source under a lobe, from the points of a grid that is `grid` points wide.

    The lobe is a function of sin²(angle / 2), which unlike a cosine is precise for small angles.
    """
    coord, step = _tile_coord(width)[0], math.tau / grid
    turn, polar = coord.x * math.tau, coord.y * math.pi
    rows = min(2 * math.ceil(radius / step), grid // 2)
    first_row = clamp(floor(polar / step - rows / 2 + 0.5), 0, grid // 2 - rows)
    # Towards a pole the lobe covers more and more columns, and all of them once the pole is inside it.
    ratio = math.sin(radius) / fx.maximum(fx.sin(polar), 1e-6)
    half_span = select(ratio < 0.999, fx.atan2(ratio, fx.sqrt(clamp(1 - ratio * ratio))), math.pi)
    columns = clamp(2 * fx.ceil(half_span / step), 2, grid)
    first_column = floor(turn / step - columns / 2 + 0.5)

    def add_point(index: Expr, total: Expr) -> list[Expr]:
        row = floor((index + 0.5) / columns)
        at = vector(first_column + (index - row * columns) + 0.5, first_row + row + 0.5) * step
        halves, area = fx.sin((at - vector(turn, polar)) / 2), fx.sin(at.y)
        haversine = halves.y * halves.y + fx.sin(polar) * area * halves.x * halves.x
        return [total + vector(source(at / (math.tau, math.pi)).rgb, 1) * (lobe(haversine) * area)]

    (total,) = fx.loop(columns * rows, [(0, 0, 0, 0)], add_point)
    return partial(_read_tile, fx.raster(Draw(total / total.w), size=(width, width // 2 + 1)), width)


@cache
def _weights() -> Floats:
    """Return a row for each tile: the weight of the sharp image, and then that of each lobe."""

    def gaussian(degrees: float, angle: Floats) -> Floats:
        return np.asarray(np.exp((np.cos(angle) - 1) / math.radians(degrees) ** 2))

    lobes: list[Callable[[Floats], Floats]] = [partial(gaussian, degrees) for degrees in (0.25, *_GAUSSIANS)]
    lobes += [partial(lambda power, angle: np.cos(angle) ** power, power) for power in _COSINE_POWERS]
    weights = np.zeros((_TILES, len(lobes)))
    weights[0, 0] = weights[-1, -1] = 1  # A mirror is all sharp, and the irradiance is all cosine.
    weights[1:-1] = [lobe_weights(lobes, roughness) for roughness in np.linspace(0, 1, _TILES - 1)[1:]]
    return weights


def _atlas(lobes: list[_Read]) -> Expr:
    coord, tile = _tile_coord(_TILE_WIDTH, _TILES)
    table = fx.table(np.repeat(_weights()[..., None], 4, axis=2))
    sharp, *weights = (fx.fetch(table, vector(index, tile) + 0.5).x for index in range(len(lobes) + 1))
    total = sum(lobe(coord).rgb * weight for lobe, weight in zip(lobes, weights, strict=True))
    return fx.raster(Draw(vector(total, sharp)), size=(_TILE_WIDTH, (_TILE_WIDTH // 2 + 1) * _TILES))
