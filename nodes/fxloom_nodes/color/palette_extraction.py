"""Finds a picture's main colours on the GPU, by k-means clustering in Oklab.

The clusters are seeded farthest first (Gonzalez, 1985). That needs no random numbers, keeps small accents,
and finds every colour of a picture that has no more than are asked for.

Both stages work on an image whose first row holds the clusters' centres. Each further row sums up one row of
samples, so that no pixel loops over them all.
"""

from collections.abc import Sequence
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Color, Draw, Expr, FxloomError, Gradient, node, port, select, vector
from fxloom_nodes.color.spaces import from_oklab, to_oklab
from fxloom_nodes.common.defaults import TEST_CARD
from fxloom_nodes.common.footprint import evaluate_at
from fxloom_nodes.common.gpu_arrays import current_cell, divide_whole

_MAX_COLORS = 64
_COLUMNS, _MAX_ROWS = 64, 256
_ROUNDS = 8
_FAR = 1e30


class PaletteOutputs(NamedTuple):
    out: Color
    gradient: Gradient


@node("Color", synonyms=("dominant colors", "k-means", "swatches", "color scheme", "palette from picture"))
def extract_palette(image: Color = port(TEST_CARD), count: int = port(8, 1, _MAX_COLORS)) -> PaletteOutputs:
    """The `count` main colours of a picture, from dark to light. Pixels under half opaque are left out.

    `out` shows them as stripes. Wired to a list of `quantize` or `palette_swap`, its colours take the
    place of the list's own, even after adjustments on the way. `gradient` has them as evenly spaced stops.
    """
    if not 1 <= count <= _MAX_COLORS:
        raise FxloomError(f"`count` is {count:,}; it must be from 1 to {_MAX_COLORS}")
    samples = _samples(image)
    colors = _sorted_colors(_refined(samples, _seeds(samples, count), count), count)

    def color(index: fx.Value) -> Expr:
        return fx.rgba(_at(colors, index, 0).rgb)

    stripes = color(fx.clamp(fx.floor(fx.uv().x * count), 0, count - 1))
    stops = tuple((fx.lift(index / max(count - 1, 1)), color(index)) for index in range(count))
    marked = fx.rgba(select(fx.variable(_mark(count), "bool", True), stripes.rgb, 0))
    return PaletteOutputs(marked, Gradient(stops))


def _mark(count: int) -> str:
    """Name the variable by which a field is known to be the stripes of a palette. It changes no value."""
    return f"palette_of_{count}"


def palette_colors(items: Sequence[Expr]) -> list[Expr]:
    """Return the colours of the extracted palettes in a list, or the list itself if it has none.

    Single colours beside a palette are dropped, since wiring one to a list keeps that list's defaults.
    """

    def colors(item: Expr) -> list[Expr]:
        for count in range(1, _MAX_COLORS + 1):
            if fx.depends_on(item, _mark(count)):
                places = (((index + 0.5) / count, 0.5) for index in range(count))
                return [fx.bind(item, uv=place, **{_mark(count): True}) for place in places]
        return []

    return [color for item in items for color in colors(item)] or list(items)


def _at(image: Expr, x: fx.Value, y: fx.Value) -> Expr:
    return fx.fetch(image, vector(x, y) + 0.5)


def _rows(samples: Expr) -> Expr:
    return fx.minimum(fx.size_of(samples).y, _MAX_ROWS)


def _samples(image: Expr) -> Expr:
    """Return an image of evenly spread pixels, as Oklab and a weight. A small picture gives them all."""
    own = fx.natural_size(image)
    pixels = own.x * own.y
    size = vector(_COLUMNS, fx.clamp(fx.ceil(pixels / _COLUMNS), 1, _MAX_ROWS))
    index, spacing = fx.dot(current_cell(size), (1, _COLUMNS)), fx.maximum(pixels / (_COLUMNS * _MAX_ROWS), 1)
    # Uneven steps, so that the samples do not line up in columns.
    pixel = fx.floor(index * spacing + fx.floor(fx.fract(index * (633 / 1024)) * spacing))
    y, x = divide_whole(pixel, own.x)
    color = evaluate_at(image, (vector(x, y) + 0.5) / own, 1 / own)
    weight = select((pixel < pixels) & (color.a >= 0.5), 1.0, 0.0)
    return fx.raster(Draw(vector(to_oklab(fx.clamp(color.rgb, 0, 1e6)) * weight, weight)), size=size)


def _distance_squared(a: Expr, b: Expr) -> Expr:
    return fx.dot(a.xyz - b.xyz, a.xyz - b.xyz)


def _nearest(color: Expr, count: fx.Value) -> tuple[Expr, ...]:
    """Return the squared distance to the nearest of the last pass's first `count` centres, and its index."""

    def compare(index: Expr, least: Expr, nearest: Expr) -> list[Expr]:
        squared = _distance_squared(color, _at(fx.previous(), index, 0))
        return [fx.minimum(squared, least), select(squared < least, index, nearest)]

    return fx.loop(count, [_FAR, 0.0], compare)


def _seeds(samples: Expr, count: int) -> Expr:
    """Each pass adds a centre, and finds in each row of samples the one that is farthest from all centres."""
    size = vector(count, _rows(samples) + 1)
    cell, placed = current_cell(size), fx.clamp(fx.iteration() - 1, 0, count)

    def farther(best: Expr, other: Expr) -> list[Expr]:
        return [select(other.w > best.w, other, best)]

    nothing = [vector(0, 0, 0, -1)]
    (newest,) = fx.loop(_rows(samples), nothing, lambda y, best: farther(best, _at(fx.previous(), 0, y + 1)))

    def try_sample(x: Expr, best: Expr) -> list[Expr]:
        color = _at(samples, x, fx.maximum(cell.y - 1, 0))
        squared = fx.minimum(_nearest(color, placed)[0], _distance_squared(color, newest))
        return farther(best, vector(color.xyz, select(color.w > 0, squared, -1)))

    (candidate,) = fx.loop(select((cell.x < 1) & (cell.y > 0), _COLUMNS, 0), nothing, try_sample)
    center = select(cell.x < placed, _at(fx.previous(), cell.x, 0), newest)
    # The first pass has no candidates yet. It measures from black, so the first centre is the brightest.
    start = fx.raster(Draw(nothing[0]), size=size)
    return fx.raster(Draw(select(cell.y > 0, candidate, center)), size=size, start=start, repeat=count + 1)


def _refined(samples: Expr, seeds: Expr, count: int) -> Expr:
    """Lloyd's algorithm. Even passes sum each row's samples by cluster, and odd ones move the centres.

    A centre's w ends as 1 if it has any samples, and otherwise as 0.
    """
    size = vector(count, _rows(samples) + 1)
    cell, is_summing = current_cell(size), fx.fract(fx.iteration() * 0.5) < 0.25

    def add_sample(x: Expr, total: Expr) -> list[Expr]:
        color = _at(samples, x, fx.maximum(cell.y - 1, 0))
        return [total + select(abs(_nearest(color, count)[1] - cell.x) < 0.5, color, 0)]

    def add_row(y: Expr, total: Expr) -> list[Expr]:
        return [total + _at(fx.previous(), cell.x, y + 1)]

    (row,) = fx.loop(select(is_summing, _COLUMNS, 0), [0], add_sample)
    (total,) = fx.loop(select(is_summing | (cell.y > 0), 0, _rows(samples)), [0], add_row)
    before = _at(fx.previous(), cell.x, 0)
    center = select(total.w > 0, total / fx.maximum(total.w, 1), vector(before.xyz, 0))
    return fx.raster(Draw(select(cell.y > 0, row, center)), size=size, start=seeds, repeat=2 * _ROUNDS)


def _sorted_colors(centers: Expr, count: int) -> Expr:
    """Return one row of linear colours, in order of lightness. If there are too few, they share it evenly."""
    (used,) = fx.loop(count, [0.0], lambda index, total: [total + _at(centers, index, 0).w])
    wanted = fx.floor((current_cell((count, 1)).x + 0.499) * used / count)

    def try_center(index: Expr, chosen: Expr) -> list[Expr]:
        center = _at(centers, index, 0)

        def count_darker(other_index: Expr, rank: Expr) -> list[Expr]:
            other = _at(centers, other_index, 0)
            is_darker = (other.x < center.x) | ((other.x <= center.x) & (other_index < index))
            return [rank + select(is_darker, other.w, 0)]

        (rank,) = fx.loop(count, [0.0], count_darker)
        return [select((abs(rank - wanted) < 0.5) & (center.w > 0), center.xyz, chosen)]

    (lab,) = fx.loop(count, [(0, 0, 0)], try_center)
    return fx.raster(Draw(vector(fx.maximum(from_oklab(lab), 0), 1)), size=(count, 1))
