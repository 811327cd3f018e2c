"""Nodes that replace colours. They compare colours by their distance in Oklab."""

from collections.abc import Iterable, Sequence

from fxloom.node import (
    Bool,
    Color,
    Expr,
    Float,
    FxloomError,
    clamp,
    dot,
    hints,
    length,
    maximum,
    mix,
    node,
    per_source_pixel,
    port,
    rgba,
    select,
    shared,
    smoothstep,
    vector,
)
from fxloom_nodes.color.dithering import Pattern, dither_threshold
from fxloom_nodes.color.palette_extraction import palette_colors
from fxloom_nodes.color.spaces import from_oklab, to_oklab
from fxloom_nodes.common.defaults import TEST_CARD

MAX_COLORS = 256
ROUNDING_DISTANCE = 1e-4
"""An Oklab distance that allows for rounding. Any two 8-bit colours are further apart than this."""
_DUSK = ("#1b1734", "#45305c", "#3d6a86", "#4c9468", "#a8486a", "#e07f5c", "#f5c27a", "#f7f0dc")


def match_distance(tolerance: Expr) -> Expr:
    """Return the largest Oklab distance at which two colours still match."""
    return maximum(tolerance, 0) + ROUNDING_DISTANCE


def _argmin(candidates: Iterable[Sequence[Expr]]) -> Sequence[Expr]:
    """Return the candidate whose first item is the smallest. In a tie, the earlier one is chosen."""
    best, *others = candidates
    for other in others:
        better = other[0] < best[0]
        best = [select(better, new, old) for new, old in zip(other, best, strict=True)]
    return best


def _length_squared(v: Expr) -> Expr:
    return dot(v, v)


def _check_size(palette: list[Expr]) -> None:
    if len(palette) > MAX_COLORS:
        raise FxloomError(f"the palette has {len(palette):,} colours; the limit is {MAX_COLORS}")


@node(
    "Color",
    synonyms=("change color", "color key", "chroma key", "swap color", "selective color"),
    hints=[hints.Eyedropper("from")],
)
def replace_color(
    color: Color = port("#c8503c"),
    from_: Color = port("#c8503c"),
    to: Color = port("#3ca0c8"),
    tolerance: Float = port(0.1, 0, 1),
    softness: Float = port(0.1, 0, 1),
    keep_shading: Bool = port(True),
) -> Color:
    """Change the colours that are near `from`.

    The distance from black to white is 1. Colours within `tolerance` change fully, and the change fades out
    over `softness` beyond that. With `keep_shading` each stays as much lighter or darker than `to` as it was
    than `from`. The alpha of `to` multiplies theirs, so a transparent `to` removes them.
    """
    actual, old, new = (to_oklab(each.rgb) for each in (color, from_, to))
    edge = match_distance(tolerance)
    fraction = 1 - smoothstep(edge, edge + maximum(softness, 1e-6), length(actual - old))
    lightness = maximum(new.x + actual.x - old.x, 0)
    # Chroma falls with lightness, as it does on a surface in shadow.
    shaded = from_oklab(vector(lightness, new.yz * clamp(lightness / maximum(new.x, 1e-6))))
    changed = select(keep_shading, maximum(shaded, 0), to.rgb)
    blended = mix(rgba(color), rgba(changed, to.a), fraction)
    return per_source_pixel(rgba(blended, blended.a * color.a), color)


@node(
    "Color",
    synonyms=("recolor", "color swap", "skin", "indexed color", "team color"),
    hints=[hints.Eyedropper("from")],
)
def palette_swap(
    color: Color = port("#c8503c"),
    from_: list[Color] = port(["#c8503c"]),
    to: list[Color] = port(["#3ca0c8"]),
    tolerance: Float = port(0.01, 0, 0.5),
) -> Color:
    """Swap each of up to 256 colours for the one at the same index in another list, all at once.

    A pixel takes the nearest colour in `from`, if that is within `tolerance`. The distance from black to
    white is 1. The new colour's alpha multiplies the pixel's. Either list takes an `extract_palette`.
    """
    from_, to = palette_colors(from_), palette_colors(to)
    if len(from_) != len(to):
        raise FxloomError(
            f"'from' and 'to' must have the same number of colours, not {len(from_)} and {len(to)}"
        )
    _check_size(from_)
    actual, max_distance = to_oklab(color.rgb), match_distance(tolerance)
    swaps = ((_length_squared(actual - to_oklab(old.rgb)), new) for old, new in zip(from_, to, strict=True))
    _, found = _argmin([(max_distance * max_distance, rgba(color)), *swaps])
    return per_source_pixel(rgba(found, found.a * color.a), color)


@shared
def _dither_pair_cost(error: Expr, toward: Expr) -> Expr:
    """Return the cost of dithering with a second colour to correct an error, and the best fraction of it."""
    span = _length_squared(toward)
    fraction = clamp(dot(error, toward) / maximum(span, 1e-12))
    # The second term is how grainy the mixture looks. Without it, two complementary colours could be chosen
    # for a grey.
    return vector(
        _length_squared(error - toward * fraction) + 0.25 * span * fraction * (1 - fraction), fraction
    )


@node("Color", synonyms=("quantise", "nearest color", "limit palette", "indexed color", "pixel art", "retro"))
def quantize(
    color: Color = port(TEST_CARD),
    palette: list[Color] = port(_DUSK),
    dither: Float = port(0, 0, 1),
    pattern: Pattern = "bayer4",
    size: Float = port(1, 1, 16),
) -> Color:
    """Redraw a picture in the nearest colours of a palette of up to 256.

    `dither` mixes in dots of a second colour where that comes closer. A dot is `size` canvas pixels wide.
    `palette` takes an `extract_palette`.
    """
    palette = palette_colors(palette)
    if not palette:
        raise FxloomError("the palette needs at least one colour")
    _check_size(palette)
    actual, entries = to_oklab(color.rgb), [(to_oklab(each.rgb), each.rgb) for each in palette]
    _, near, first = _argmin((_length_squared(actual - lab), lab, rgb) for lab, rgb in entries)
    pairings = ((_dither_pair_cost(actual - near, lab - near), lab, rgb) for lab, rgb in entries)
    _, fraction, lightness, second = _argmin((fit.x, fit.y, lab.x, rgb) for fit, lab, rgb in pairings)
    # The lighter colour always gets the same dots, so the pattern is stable where the two swap roles.
    level = dither_threshold(pattern, size)
    level = select(lightness > near.x, 1 - level, level)
    amount = clamp(dither)
    return rgba(select((amount > 0) & (mix(0.5, level, amount) < fraction), second, first), color.a)
