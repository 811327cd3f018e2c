"""Noise on a square lattice, and sums of its octaves."""

import math
from collections.abc import Callable
from typing import Literal

from fxloom.node import (
    Bool,
    Expr,
    Float,
    Int,
    Vec2,
    canvas,
    clamp,
    cos,
    floor,
    loop,
    maximum,
    mix,
    node,
    port,
    select,
    shared,
    sin,
    uv,
    vector,
)
from fxloom_nodes.hashing import halves, hash_cell, scramble, stream, whole

Kind = Literal["gradient", "value"]
MAX_OCTAVES = 16
_ENDLESS = 2.0**22
"""The period of noise that does not tile: further than floats can tell cells apart."""


def aspect() -> Expr:
    return vector(canvas().x / canvas().y, 1)


def square_uv() -> Expr:
    """uv in canvas heights both ways, so that cells are square."""
    return uv() * aspect()


def lattice(position: Expr, scale: Expr, tile: Expr) -> tuple[Expr, Expr]:
    """A position in cells, and the cells after which they repeat. To tile, whole cells must fit."""
    cells = maximum(floor(abs(scale) * aspect() + 0.5), 1)
    return position * select(tile, cells / aspect(), scale), select(tile, cells, _ENDLESS)


def wrapped(cell: Expr, period: Expr) -> Expr:
    return cell - period * floor((cell + 0.5) * (1 / period))


def _blend_corners(place: Expr, period: Expr, key: Expr, corner: Callable[[Expr, Expr], Expr]) -> Expr:
    """`corner` is given the random bits of a corner of this cell, and the way from there to here."""
    cell = floor(place)
    t = place - cell
    ends = wrapped(cell, period), wrapped(cell + 1, period)
    weight = t * t * t * (t * (t * 6 - 15) + 10)
    rows = [
        [corner(hash_cell(key, whole(ends[x].x), whole(ends[y].y)), t - vector(x, y)) for x in (0, 1)]
        for y in (0, 1)
    ]
    top, bottom = (mix(left, right, weight.x) for left, right in rows)
    return mix(top, bottom, weight.y)


@shared
def _gradient_noise(place: Expr, period: Expr, key: Expr, turn: Expr) -> Expr:
    def corner(bits: Expr, way: Expr) -> Expr:
        a, b = (part - 0.5 for part in halves(bits))
        sense = select((bits & 1) > 0, turn.y, -turn.y)  # Neighbours that turn alike would look like gears.
        return (a * way.x + b * way.y) * turn.x + (a * way.y - b * way.x) * sense

    return _blend_corners(place, period, key, corner) * 3.2


@shared
def _value_noise(place: Expr, period: Expr, key: Expr, turn: Expr) -> Expr:
    def corner(bits: Expr, _: Expr) -> Expr:
        a, b = (part - 0.5 for part in halves(bits))
        return a * turn.x + b * turn.y

    return _blend_corners(place, period, key, corner) * 2


_KINDS = {"gradient": _gradient_noise, "value": _value_noise}


def _signed(kind: Kind, position: Expr, scale: Expr, key: Expr, evolve: Expr, tile: Expr) -> Expr:
    """About −1 to 1. The lattice is shifted at random, or every octave would be zero at the same points."""
    place, period = lattice(position, scale, tile)
    turn = vector(cos(evolve * math.tau), sin(evolve * math.tau))
    return _KINDS[kind](place + vector(*halves(key)), period, key, turn)


@node("Noise", synonyms=("perlin", "random field"))
def noise(
    scale: Float = port(8, 1, 64),
    seed: Int = port(0, 0, 100),
    kind: Kind = "gradient",
    evolve: Float = port(0, 0, 1),
    tile: Bool = port(False),
    position: Vec2 = port(square_uv()),
) -> Float:
    """Smooth noise from 0 to 1, with `scale` cells to the canvas's height.

    `evolve` changes it in place, and comes round again at each whole number. With `tile` it repeats across
    the canvas's edges.
    """
    return clamp(_signed(kind, position, scale, stream(seed), evolve, tile) * 0.5 + 0.5)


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
    position: Vec2 = port(square_uv()),
) -> Float:
    """Up to 16 octaves of noise added together, from 0 to 1.

    Each octave is `lacunarity` times as fine as the last and `gain` times as strong. `ridged` folds each into
    sharp crests, and `turbulent` into creases. `scale`, `evolve` and `tile` are as in `noise`.
    """

    def add_octave(_: Expr, total: Expr, weights: Expr, strength: Expr, cells: Expr, key: Expr) -> list[Expr]:
        value = _signed(kind, position, cells, key, evolve, tile)
        if mode != "plain":
            value = abs(value) * 1.6 if mode == "turbulent" else (1 - abs(value)) * (1 - abs(value))
        finer = clamp(cells * lacunarity, -_ENDLESS, _ENDLESS)
        return [
            total + value * strength,
            weights + strength,
            strength * clamp(gain, 0, 4),
            finer,
            scramble(key),
        ]

    total, weights, *_ = loop(clamp(octaves, 1, MAX_OCTAVES), [0, 0, 1, scale, stream(seed)], add_octave)
    return clamp(total / weights * 0.65 + 0.5 if mode == "plain" else total / weights)
