"""Regular patterns and gradients. A pattern is averaged over the pixel, so a fine one fades to its mean."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fxloom.node import (
    Bool,
    Expr,
    Float,
    Int,
    Value,
    Vec2,
    canvas,
    clamp,
    coverage,
    dot,
    floor,
    fract,
    hints,
    length,
    lift,
    maximum,
    minimum,
    mix,
    mod,
    node,
    pixel_art,
    port,
    select,
    sign,
    smoothstep,
    texel,
    tiling,
    vector,
)
from fxloom_nodes.common.footprint import band
from fxloom_nodes.common.hashing import hash_at, stream, unit
from fxloom_nodes.common.plane import aspect, direction, heading, point, rotated, wedge
from fxloom_nodes.common.tiling import seamless
from fxloom_nodes.generate.noise import as_texture, wrapped

_ROW = math.sqrt(3) / 2
"""From one row of hexagons to the next, in hexagon widths."""
_FINEST = 1e5


@dataclass(frozen=True)
class _Lattice:
    """A turned grid of cells, as the cells that one passes in crossing the canvas each way."""

    across: Expr
    up: Expr
    center: Expr
    tile: Expr

    @property
    def place(self) -> Expr:
        """In cells. Pixel art is nudged, so that an edge through pixel centres keeps to one side of them."""
        spot = (point() - self.center) / aspect() + select(pixel_art(), texel() * (0.004, 0.007), 0)
        return self.across * spot.x + self.up * spot.y

    @property
    def pixel(self) -> Expr:
        """The size of a pixel, in cells."""
        a, b = self.across * texel().x, self.up * texel().y
        return vector(length(vector(a.x, b.x)), length(vector(a.y, b.y)))

    @property
    def density(self) -> Expr:
        """Cells to a canvas pixel."""
        a, b = self.across / canvas().x, self.up / canvas().y
        return vector(length(vector(a.x, b.x)), length(vector(a.y, b.y)))

    def random(self, cell: Expr, seed: Expr) -> Expr:
        """A number for each cell. When tiling, a cell is known by its place on the canvas (Cramer's rule)."""
        place = vector(wedge(cell, self.up), wedge(self.across, cell))
        name = select(self.tile, wrapped(place, maximum(wedge(self.across, self.up), 1)), cell)
        return unit(hash_at(stream(seed), name))


def fitted_lattice(cells: Value, angle: Expr, center: Expr, tile: Expr, repeat: Value = 1) -> _Lattice:
    """`cells` to a canvas height, each way. To tile, the canvas must hold whole `repeat`s of them."""
    density, turn = clamp(abs(lift(cells)), 1 / _FINEST, _FINEST), direction(angle)
    level, tile = abs(turn.x) >= abs(turn.y), tile | tiling()

    def fitted(wanted: Expr, leading: Expr) -> Expr:
        # Were the leading parts rounded to nothing, the cells would have no area.
        least = select(leading, vector(1, 0), vector(0, 1))
        return select(tile, sign(wanted) * maximum(floor(abs(wanted) / repeat + 0.5), least) * repeat, wanted)

    across = fitted(vector(turn.x, -turn.y) * density * aspect().x, level)
    return _Lattice(across, fitted(turn.yx * density, ~level), center, tile)


def _pulses(x: Expr, share: Value, width: Expr) -> Expr:
    """The mean over a pixel of a wave that is 1 for the first `share` after each whole number, else 0."""
    t, high, width = fract(x), clamp(share), minimum(width, 1)
    mean = coverage(t + 1 - high, width) + band(t, 0, high, width) + band(t - 1, 0, high, width)
    return select(pixel_art(), t < high, mean)


def _between_lines(x: Expr, gap: Expr, width: Expr) -> Expr:
    return 1 - _pulses(x + clamp(gap) * 0.5, gap, width)


@node("Pattern", synonyms=("checkerboard", "chess", "squares"), hints=[hints.PointHandle("center")])
def checker(
    scale: Float = port(8, 1, 64),
    angle: Float = port(0, -180, 180),
    center: Vec2 = port((0, 0), -1, 1),
    tile: Bool = port(False),
) -> Float:
    """Squares of 0 and 1, `scale` to the canvas's height, with a corner at `center`.

    `tile` stretches and turns the pattern as little as it takes to repeat across the canvas's edges.
    """
    cells = fitted_lattice(scale * 0.5, angle, center, tile)
    x, y = _pulses(cells.place.x, 0.5, cells.pixel.x), _pulses(cells.place.y, 0.5, cells.pixel.y)
    return as_texture(x + y - 2 * x * y, tile)


@node(
    "Pattern", synonyms=("lines", "bars", "hatching", "hazard", "blinds"), hints=[hints.PointHandle("center")]
)
def stripes(
    scale: Float = port(8, 1, 64),
    share: Float = port(0.5, 0, 1),
    angle: Float = port(45, -180, 180),
    center: Vec2 = port((0, 0), -1, 1),
    tile: Bool = port(False),
) -> Float:
    """Stripes of 1 on 0 that run along `angle`, `scale` to a canvas height, and cover `share` of the picture.

    One has its edge at `center`. `tile` is as in `checker`.
    """
    cells = fitted_lattice(scale, angle, center, tile)
    return as_texture(_pulses(cells.place.y, share, cells.pixel.y), tile)


@node(
    "Pattern", synonyms=("graph paper", "grid lines", "lattice", "net"), hints=[hints.PointHandle("center")]
)
def grid(
    scale: Float = port(8, 1, 64),
    width: Float = port(2, 0, 32),
    angle: Float = port(0, -180, 180),
    center: Vec2 = port((0, 0), -1, 1),
    tile: Bool = port(False),
) -> Float:
    """Lines of 1 on 0, `width` canvas pixels wide, around `scale` squares to the canvas's height.

    Two cross at `center`. `tile` is as in `checker`.
    """
    cells = fitted_lattice(scale, angle, center, tile)
    place, gap, pixel = cells.place, cells.density * width, cells.pixel
    lines = 1 - _between_lines(place.x, gap.x, pixel.x) * _between_lines(place.y, gap.y, pixel.y)
    return as_texture(lines, tile)


class TilePattern(NamedTuple):
    out: Float
    edge: Float
    random: Float


def _tiles(*outputs: Expr, tile: Expr) -> TilePattern:
    return TilePattern(*(as_texture(output, tile) for output in outputs))


@node(
    "Pattern", synonyms=("wall", "tiles", "planks", "masonry", "paving"), hints=[hints.PointHandle("center")]
)
def bricks(
    scale: Float = port(8, 1, 64),
    ratio: Float = port(2, 0.25, 8),
    stagger: Float = port(0.5, 0, 1),
    gap: Float = port(4, 0, 32),
    seed: Int = port(0, 0, 100),
    angle: Float = port(0, -180, 180),
    center: Vec2 = port((0, 0), -1, 1),
    tile: Bool = port(False),
) -> TilePattern:
    """Bricks of 1 with `gap` canvas pixels of 0 between, in `scale` rows to the canvas's height.

    Each is `ratio` times as long as high, and every other row is moved by `stagger` bricks. `edge` rises from
    0 at a brick's edge to 1 in its middle, for bevels. `random` is one number from 0 to 1 for each brick.
    `tile` is as in `checker`.
    """
    cells = fitted_lattice(scale * vector(1 / maximum(ratio, 1e-3), 1), angle, center, tile, repeat=(1, 2))
    row, joint, pixel = floor(cells.place.y), cells.density * maximum(gap, 0), cells.pixel
    place = vector(cells.place.x - fract(stagger) * mod(row, 2), cells.place.y)
    face = _between_lines(place.x, joint.x, pixel.x) * _between_lines(place.y, joint.y, pixel.y)
    half = (1 - joint) * 0.5 / cells.density
    inset = half - abs(fract(place) - 0.5) / cells.density
    edge = clamp(minimum(inset.x, inset.y) / maximum(minimum(half.x, half.y), 1e-9))
    return _tiles(face, edge, cells.random(floor(place), seed), tile=tile)


@node("Pattern", synonyms=("honeycomb", "hex grid", "shield", "tiles"), hints=[hints.PointHandle("center")])
def hexagons(
    scale: Float = port(6, 1, 64),
    gap: Float = port(4, 0, 32),
    seed: Int = port(0, 0, 100),
    angle: Float = port(0, -180, 180),
    center: Vec2 = port((0, 0), -1, 1),
    tile: Bool = port(False),
) -> TilePattern:
    """Hexagons of 1 with `gap` canvas pixels of 0 between, each 1 / `scale` canvas heights from side to side.

    One is at `center`, with a corner up. `edge` and `random` are as in `bricks`, and `tile` as in `checker`.
    """
    cells = fitted_lattice(scale * vector(1, 1 / _ROW), angle, center, tile, repeat=(1, 2))
    below = floor(cells.place.y)
    middles = [
        vector(floor(cells.place.x - 0.5 * mod(row, 2) + 0.5) + 0.5 * mod(row, 2), row)
        for row in (below, below + 1)
    ]
    ways = [abs(cells.place - middle) * (1, _ROW) for middle in middles]
    lower, upper = (maximum(way.x, dot(way, (0.5, _ROW))) for way in ways)
    inset, middle = 0.5 - minimum(lower, upper), select(lower < upper, *middles)

    half, pixel = clamp(cells.density.x * gap, 0, 2) * 0.5, cells.pixel.x
    face, side = 1 - band(inset, -half, half, pixel), clamp(1 - 2 * half)
    face = select(pixel_art(), face, mix(face, side * side, smoothstep(0.2, 0.6, pixel)))
    edge = clamp((inset - half) / maximum(0.5 - half, 1e-9))
    return _tiles(face, edge, cells.random(floor(middle), seed), tile=tile)


@node(
    "Pattern",
    synonyms=("ramp", "linear gradient", "radial gradient", "conic", "wipe", "falloff"),
    hints=[hints.PointHandle("start"), hints.PointHandle("end")],
)
def gradient(
    start: Vec2 = port((0, 0), -1, 1),
    end: Vec2 = port((0.5, 0), -1, 1),
    mode: Literal["radial", "linear", "reflected", "angular", "diamond", "square"] = "radial",
    wrap: Literal["clamp", "repeat", "mirror", "none"] = "clamp",
) -> Float:
    """A steady rise from 0 at `start` to 1 at `end`. Colour it with a `gradient_map`.

    `reflected` rises both ways. `angular` goes once round `start`, counter-clockwise from `end`. `wrap` says
    what happens past the ends. On a tiling canvas, one that cannot repeat fades into its next copy.
    """
    place = rotated(point() - start, -heading(end - start)) / maximum(length(end - start), 1e-9)
    t = {
        "linear": place.x,
        "reflected": abs(place.x),
        "radial": length(place),
        "angular": fract(heading(place) / 360),
        "diamond": abs(place.x) + abs(place.y),
        "square": maximum(abs(place.x), abs(place.y)),
    }[mode]
    value = {"clamp": clamp(t), "repeat": fract(t), "mirror": 1 - abs(mod(t, 2) - 1), "none": t}[wrap]
    if (mode, wrap) in (("linear", "repeat"), ("linear", "mirror"), ("reflected", "mirror")):
        period = 1 if wrap == "repeat" else 2
        # Whole periods must fit each way, as for stripes, which run across the gradient.
        cells = fitted_lattice(
            1 / (period * maximum(length(end - start), 1e-9)), heading(end - start), start, lift(True)
        )
        waves = fract(cells.place.x) if wrap == "repeat" else 1 - abs(2 * fract(cells.place.x) - 1)
        return select(tiling(), waves, value)
    return seamless(value, (start + end) * 0.5 if mode == "linear" else start, fades=mode != "radial")
