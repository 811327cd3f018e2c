"""Noise on a lattice, and sums of its octaves."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from fxloom.node import (
    Bool,
    Expr,
    Float,
    Int,
    Value,
    Vec2,
    Wrapping,
    clamp,
    convert,
    cos,
    dot,
    floor,
    fract,
    lift,
    loop,
    maximum,
    minimum,
    mix,
    node,
    port,
    select,
    shared,
    sin,
    step,
    tiling,
    truncate,
    uv,
    vector,
)
from fxloom_nodes.common.hashing import halves, hash_at, hash_cell, scramble, signed_halves, stream, unit
from fxloom_nodes.common.plane import aspect, from_plane, point
from fxloom_nodes.common.tiling import cell_count, in_cells

Kind = Literal["gradient", "value", "simplex"]
MAX_OCTAVES = 16
_ENDLESS = 2.0**22
"""The period of noise that does not tile: further than floats can tell cells apart."""
_ROW = math.sqrt(3) / 2
"""The height of an equilateral triangle."""


def lattice(
    position: Expr, scale: Expr, tile: Expr, triangles: bool = False, first_tile: bool = False
) -> tuple[Expr, Expr, Expr]:
    """A 2D position in cells from the top left, the cells to a canvas height, and the cells in a repeat.

    To tile, whole cells must fit, and rows of triangles must fit in pairs. `first_tile` moves it there.
    """
    tile |= tiling()
    spot = uv() if position is point() else from_plane(position)
    spot = (select(tile, fract(spot), spot) if first_tile else spot) * aspect()
    wanted, group = (scale * vector(1, 1 / _ROW), vector(1, 2)) if triangles else (scale, lift(1))
    cells = maximum(floor(abs(wanted) * aspect() / group + 0.5), 1) * group
    density = select(tile, cells / aspect(), wanted)
    return spot * density, density, select(tile, cells, _ENDLESS)


def as_texture(field: Expr, tile: Value, position: Expr | None = None) -> Expr:
    """Mark a noise or a pattern, so that filters wrap it if it tiles. A wired `position` may undo that."""
    return Wrapping("repeat" if position is None or position is point() else "endless").mark(field, tile)


def turn_of(evolve: Expr) -> Expr:
    """The unit vector that goes once round for each whole number."""
    return vector(cos(evolve * math.tau), sin(evolve * math.tau))


def wrapped(cell: Expr, period: Expr) -> Expr:
    return cell - period * floor((cell + 0.5) * (1 / period))


def _sides(cell: Expr, period: Expr, tile: Expr) -> tuple[Expr, Expr]:
    """A cell's index and the next, wrapped with no division.

    With `tile` the cell lies from 0 to the period, and without it the period is a power of two.
    """
    index, count = (convert(truncate(each), "uint") for each in (cell, period))

    def wrap(at: Expr) -> Expr:
        return select(tile, minimum(at, at - count), at & count - 1)  # Below zero, a uint is huge.

    return wrap(index), wrap(wrap(index) + 1)


def _blend_corners(
    place: Expr, period: Expr, tile: Expr, key: Expr, corner: Callable[[Expr, Expr], Expr]
) -> Expr:
    """`corner` is given the random bits of a corner of this cell, and the way from there to here."""
    cell = floor(place)
    t = place - cell
    weight = t * t * t * (t * (t * 6 - 15) + 10)
    across, down = _sides(cell.x, period.x, tile), _sides(cell.y, period.y, tile)
    bits = [[hash_cell(key, x, y, inline=True) for x in across] for y in down]
    rows = [[corner(bits[y][x], t - vector(x, y)) for x in (0, 1)] for y in (0, 1)]
    top, bottom = (mix(left, right, weight.x) for left, right in rows)
    return mix(top, bottom, weight.y)


@shared
def gradient_noise(place: Expr, period: Expr, tile: Expr, key: Expr, turn: Expr) -> Expr:
    def corner(bits: Expr, way: Expr) -> Expr:
        a, b = signed_halves(bits)
        sense = select((bits & 1) > 0, 1.0, -1.0)  # Neighbours that turn alike would look like gears.
        return (a * way.x + b * way.y) * turn.x + (a * way.y - b * way.x) * sense * turn.y

    return _blend_corners(place, period, tile, key, corner) * (3.2 * 2.0**-16)


@shared
def _value_noise(place: Expr, period: Expr, tile: Expr, key: Expr, turn: Expr) -> Expr:
    def corner(bits: Expr, _: Expr) -> Expr:
        a, b = signed_halves(bits)
        return a * turn.x + b * turn.y

    return _blend_corners(place, period, tile, key, corner) * 2.0**-15


@shared
def _simplex_noise(place: Expr, period: Expr, key: Expr, turn: Expr) -> Expr:
    """The noise, then its slopes along and across the rows.

    Every other row is shifted by half a cell, where Perlin skews the plane, so that rectangles tile
    (Gustavson and McEwan, "Tiling simplex noise and flow noise in two and three dimensions", 2022).
    """
    skewed = vector(place.x + 0.5 * place.y, place.y)
    first = floor(skewed)
    rightward = step(skewed.y - first.y, skewed.x - first.x)
    total = vector(0, 0, 0)
    for corner in (first, first + vector(rightward, 1 - rightward), first + 1):
        at = vector(corner.x - 0.5 * corner.y, corner.y)
        bits = hash_at(key, wrapped(floor(at), period))
        a, b = (part - 0.5 for part in halves(bits))
        sense = select((bits & 1) > 0, turn.y, -turn.y)
        slope, way = vector(a * turn.x - b * sense, b * turn.x + a * sense), (place - at) * (1, _ROW)
        fade = maximum(_ROW**2 - dot(way, way), 0)
        rise = dot(slope, way)
        total += vector(fade * rise, (fade * slope - 8 * rise * way) * (1, _ROW)) * (fade * fade * fade)
    return total * 26


def _signed(kind: Kind, position: Expr, scale: Expr, key: Expr, evolve: Expr, tile: Expr) -> Expr:
    """About −1 to 1. The lattice is shifted at random, or every octave would be zero at the same points."""
    place, _, period = lattice(position, scale, tile, kind == "simplex", first_tile=kind != "simplex")
    place += vector(*halves(key))
    if kind == "simplex":
        return _simplex_noise(place, period, key, turn_of(evolve)).x
    return (gradient_noise if kind == "gradient" else _value_noise)(
        place, period, tile | tiling(), key, turn_of(evolve)
    )


@node("Noise", synonyms=("perlin", "simplex", "value noise", "gradient noise", "random field"))
def noise(
    scale: Float = port(8, 1, 64),
    seed: Int = port(0, 0, 100),
    kind: Kind = "gradient",
    evolve: Float = port(0, 0, 1),
    tile: Bool = port(False),
    position: Vec2 = port(point()),
) -> Float:
    """Smooth noise from 0 to 1, with `scale` cells to the canvas's height.

    `evolve` changes it in place, and comes round again at each whole number. With `tile` it repeats across
    the canvas's edges. `position` is the 2D position to read it at, which is this one unless wired.
    """
    value = clamp(_signed(kind, position, scale, stream(seed), evolve, tile) * 0.5 + 0.5)
    return as_texture(value, tile, position)


@node("Noise", synonyms=("fractal noise", "clouds", "turbulence", "ridged"))
def fbm(
    scale: Float = port(4, 1, 32),
    octaves: Int = port(5, 1, 10),
    seed: Int = port(0, 0, 100),
    tile: Bool = port(False),
    gain: Float = port(0.5, 0, 1),
    lacunarity: Float = port(2, 1, 4),
    mode: Literal["plain", "ridged", "turbulent"] = "plain",
    kind: Kind = "gradient",
    evolve: Float = port(0, 0, 1),
    position: Vec2 = port(point()),
) -> Float:
    """Up to 16 octaves of noise added together, from 0 to 1.

    Each octave is `lacunarity` times as fine as the last and `gain` times as strong. `ridged` folds each into
    sharp crests, and `turbulent` into creases. `scale`, `evolve` and `tile` are as in `noise`.
    """

    def add_octave(_: Expr, total: Expr, weights: Expr, strength: Expr, cells: Expr, key: Expr) -> list[Expr]:
        value = _signed(kind, position, cells, key, evolve, tile)
        if mode != "plain":
            value = abs(value) if mode == "turbulent" else (1 - abs(value)) * (1 - abs(value))
        finer = clamp(cells * lacunarity, -_ENDLESS, _ENDLESS)
        return [
            total + value * strength,
            weights + strength,
            strength * clamp(gain, 0, 4),
            finer,
            scramble(key),
        ]

    total, weights, *_ = loop(clamp(octaves, 1, MAX_OCTAVES), [0, 0, 1, scale, stream(seed)], add_octave)
    spread, middle = {"plain": (0.65, 0.5), "ridged": (1, 0), "turbulent": (1.6, 0)}[mode]
    return as_texture(clamp(total / weights * spread + middle), tile, position)


class Swirls(NamedTuple):
    out: Vec2
    offset: Vec2


@node("Noise", synonyms=("flow field", "vector noise", "swirl", "smoke", "divergence-free"))
def curl_noise(
    scale: Float = port(3, 1, 32),
    octaves: Int = port(2, 1, 8),
    seed: Int = port(0, 0, 100),
    evolve: Float = port(0, 0, 1),
    tile: Bool = port(False),
    distance: Float = port(0.03, 0, 0.25),
    position: Vec2 = port(point()),
) -> Swirls:
    """A swirling flow that neither gathers nor spreads, as in smoke.

    `out` is a velocity with y up, mostly under 1 long, for a `flow_map`. `offset` is for a `warp`, and moves
    its source along the flow by about `distance` canvas heights. The rest is as in `fbm`.
    """

    # Bridson, Hourihan and Nordenstam, "Curl-noise for procedural fluid flow" (2007).
    def add_octave(_: Expr, total: Expr, weights: Expr, strength: Expr, cells: Expr, key: Expr) -> list[Expr]:
        place, density, period = lattice(position, cells, tile, triangles=True)
        slopes = _simplex_noise(place + vector(*halves(key)), period, key, turn_of(evolve)).yz
        slopes *= density / maximum(abs(density.x), 1e-6)
        finer = clamp(cells * 2, -_ENDLESS, _ENDLESS)
        return [total + slopes.yx * strength, weights + strength, strength * 0.5, finer, scramble(key)]

    start: list[Value] = [(0, 0), 0, 1, clamp(scale, -_ENDLESS, _ENDLESS), stream(seed)]
    total, weights, *_ = loop(clamp(octaves, 1, MAX_OCTAVES), start, add_octave)
    velocity = as_texture(total / weights * 0.35, tile, position)
    return Swirls(velocity, velocity * (distance * (-1, 1) / aspect()))


@node("Noise", synonyms=("static", "random pixels", "snow", "hash", "cell noise"))
def white_noise(
    size: Float = port(1, 1, 64), seed: Int = port(0, 0, 100), evolve: Float = port(0, 0, 1)
) -> Float:
    """An unrelated number from 0 to 1 for each square of `size` canvas pixels.

    `evolve` slides each one up and down, and comes round again at each whole number. For television static,
    change the `seed` every frame.
    """
    side = maximum(size, 1e-3)
    cell = floor(in_cells(side) + 1e-3)
    cell = select(tiling(), wrapped(cell, cell_count(side)), cell)
    return as_texture(abs(2 * fract(unit(hash_at(stream(seed), cell)) + fract(evolve)) - 1), False)
