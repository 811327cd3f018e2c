"""One multigrid V-cycle for Poisson's equation, with walls and obstacles.

Averaging with the neighbours (Jacobi's method) quickly removes an error that changes from cell to cell, but
takes thousands of rounds over a smooth one. On a grid of half the size, that error is half as smooth. So the
error's equation is summed onto coarser and coarser grids, and on the way back each grid starts from the
answer of the one below it, and smooths twice. See Briggs, Henson and McCormick, "A Multigrid Tutorial".

A pixel of each grid holds the correction, the right-hand side, and how open the cell's left and top sides
are. The sides at the canvas's edge are closed unless it tiles, so every read may wrap round.
"""

from collections.abc import Callable
from functools import partial

from fxloom.node import (
    Draw,
    Expr,
    Float,
    Value,
    Vec2,
    bind,
    dot,
    floor,
    inside,
    lift,
    maximum,
    minimum,
    node,
    port,
    raster,
    resolution,
    sample,
    select,
    step,
    texel,
    tiling,
    to_image,
    uv,
    vector,
)
from fxloom_nodes.common.defaults import STAR

_LEVELS = 9
"""Enough halvings to bring 1,024 cells down to two."""
_FIRST_WEIGHT, _SECOND_WEIGHT = 0.5617, 1.3895
"""Of the two sweeps: the reciprocals of Chebyshev's nodes for the errors that a coarser grid cannot hold."""
_OFFSETS = (-1, 0), (0, -1), (1, 0), (0, 1)
_Reader = Callable[[Value], Expr]
"""Gives a value of the cell at an offset from this one, with y down."""


@node("Filter", synonyms=("pressure", "multigrid", "jacobi", "solver", "fluid", "projection", "membrane"))
def poisson_step(guess: Float = port(0), source: Float = port(STAR), solid: Float = port(0, 0, 1)) -> Float:
    """Improve a guess at the field whose Laplacian is `source`, as the pressure of a fluid is.

    The Laplacian is the sum of the differences from a pixel to its four neighbours. Nothing crosses into
    pixels where `solid` is over a half, nor the canvas's edge unless it tiles, so `source` should sum to 0.
    Each step leaves about a quarter of the error, smooth or not: feed it back in a `repeat`. The grid is the
    whole texture that is being drawn, so padding is a part of it.
    """
    size = resolution()
    # In a repeat this is the same in every round, and so it is drawn only once.
    given = _reader(raster(Draw(vector(0, source, open_sides(solid)))), size, _cell(size))
    residual = given((0, 0)).y - _laplacian(given, partial(_beside, guess), guess)
    grids = [(raster(Draw(vector(0, select(_openness(given) > 0, residual, 0), given((0, 0)).zw))), size)]
    for level in range(_LEVELS):
        finer, finer_size = grids[-1]
        # A size of zero skips the pass, and its image reads as no correction.
        half = select(maximum(finer_size.x, finer_size.y) > 2, _cell_count(size / 2 ** (level + 1)), 0)
        grids.append((raster(Draw(_restricted(finer, size / 2**level, half)), size=half), half))
    coarse, coarse_size = raster(Draw(0), size=0), lift((0, 0))
    for level, (grid, own_size) in reversed(list(enumerate(grids))):
        at = _reader(grid, own_size, _cell(own_size))
        start = _interpolator(size / 2**level, coarse, coarse_size)
        if own_size is size:  # On the largest grid, another pass costs less than interpolating five times.
            smoothed = _swept_grid(raster(Draw(vector(start((0, 0)), at((0, 0)).yzw))), size, _FIRST_WEIGHT)
        else:
            smoothed = _swept(at, start, _FIRST_WEIGHT)
        solved = _swept_grid(raster(Draw(smoothed), size=own_size), own_size, _SECOND_WEIGHT)
        coarse, coarse_size = raster(Draw(solved), size=own_size), own_size
    return guess + solved.x


@node("Mask", synonyms=("walls", "obstacle", "boundary", "fluid", "staggered grid"))
def open_sides(solid: Float = port(STAR)) -> Vec2:
    """Whether anything can flow across this pixel's left side and its top side, as 1 or 0.

    A side is closed if `solid` is over a half on either side of it, and at the canvas's edge unless it tiles.
    These are the walls of `poisson_step`.
    """
    return vector(*(_is_open(solid, offset) for offset in _OFFSETS[:2]))


def _beside(field: Expr, offset: Value) -> Expr:
    return bind(field, uv=uv() + texel() * offset)


def _is_open(solid: Expr, offset: Value) -> Expr:
    is_on_canvas = inside(to_image(uv() + texel() * offset)) | tiling()
    return select(is_on_canvas & (maximum(solid, _beside(solid, offset)) <= 0.5), 1.0, 0.0)


def _cell(size: Expr) -> Expr:
    """Return the centre of the cell at this place, in cells."""
    return floor(to_image(uv()) * size) + 0.5


def _reader(image: Expr, size: Expr, cell: Expr) -> _Reader:
    return lambda offset: sample(image, (cell + offset) * (1 / maximum(size, 1)), "nearest", "repeat")


def _sides(grid: _Reader) -> list[Expr]:
    """Return how open the cell is towards each of `_OFFSETS`."""
    return [grid((0, 0)).z, grid((0, 0)).w, grid((1, 0)).z, grid((0, 1)).w]


def _openness(grid: _Reader) -> Expr:
    return dot(vector(*_sides(grid)), 1)


def _laplacian(grid: _Reader, value: _Reader, own: Expr) -> Expr:
    return dot(vector(*_sides(grid)), vector(*map(value, _OFFSETS)) - own)


def _cell_count(extent: Expr) -> Expr:
    """Return how many cells cover the canvas. The last is from a half to one and a half cells wide.

    A thinner one would be tied so tightly to its neighbour that the sweeps could move neither.
    """
    return maximum(floor(extent + 0.5), 1)


def _restricted(finer: Expr, extent: Expr, size: Expr) -> Expr:
    """Sum two by two cells into one, or one to three at the far edges. `extent` is in the finer cells."""
    cell, finer_size = _cell(size), _cell_count(extent)
    first = cell * 2 - 0.5
    at = _reader(finer, finer_size, first)
    counts = vector(1, 1), step(first + 1, finer_size), step(first + 2, finer_size) * step(size - 1, cell)
    rows = [[at((x, y)) * (counts[x].x * counts[y].y) for x in range(3)] for y in range(3)]
    sides = vector(sum(row[0].z for row in rows), sum(pixel.w for pixel in rows[0]))
    sides *= _spacing(first, extent) / (2 * _spacing(cell, extent / 2))
    total = sum(pixel.y for row in rows for pixel in row)
    return vector(0, total, sides * step(2, size))  # A lone cell is not its own neighbour.


def _spacing(cell: Expr, extent: Expr) -> Expr:
    """Return the distance between the centres on either side of a cell's left side, and of its top."""
    size = _cell_count(extent)
    touches_last = step(cell, 1) + step(size - 1, cell)
    return 1 - touches_last * (size - extent) / 2


def _swept(grid: _Reader, value: _Reader, weight: float) -> Expr:
    """Take one weighted Jacobi step from `value`, the correction so far."""
    pixel, own = grid((0, 0)), value((0, 0))
    change = (_laplacian(grid, value, own) - pixel.y) / maximum(_openness(grid), 1e-3)
    return vector(own + weight * change, pixel.yzw)


def _swept_grid(image: Expr, size: Expr, weight: float) -> Expr:
    grid = _reader(image, size, _cell(size))
    return _swept(grid, lambda offset: grid(offset).x, weight)


def _middle(cell: Expr, extent: Expr) -> Expr:
    """Return the true centre of a cell, which for the last one is moved by its odd width."""
    size = _cell_count(extent)
    return cell + step(size - 1, cell) * (extent - size) / 2


def _interpolator(extent: Expr, coarse: Expr, coarse_size: Expr) -> _Reader:
    """Interpolate between a cell's coarse cell and the next, unless a wall parts them."""
    size = _cell_count(extent)

    def interpolated(offset: Value) -> Expr:
        there = _cell(size) + offset
        there -= size * floor(there * (1 / size))
        parent = minimum(floor(there / 2), coarse_size - 1)
        away = _middle(there, extent) / 2 - _middle(parent + 0.5, extent / 2)
        way = step(0, away) * 2 - 1
        at = _reader(coarse, coarse_size, parent + 0.5)
        own, across, down = at((0, 0)), at(vector(way.x, 0)), at(vector(0, way.y))
        sides = vector(select(way.x > 0, across.z, own.z), select(way.y > 0, down.w, own.w))
        share = abs(away) * minimum(sides * 2, 1)
        return own.x + dot(share, vector(across.x, down.x) - own.x)

    return interpolated
