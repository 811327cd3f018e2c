"""Hides the seams between a picture's copies."""

from typing import Literal

from fxloom import node as fx
from fxloom.node import Expr, Float, Number, node, port, select, vector
from fxloom_nodes.common.defaults import TEST_CARD
from fxloom_nodes.filter.blur import gaussian
from fxloom_nodes.filter.relief import height_of

Mode = Literal["overlap", "patch"]
_LIGHTING_SIGMA = 1 / 12
"""What is broader than a blur of this fraction of the canvas's shorter side counts as lighting."""


@node("Space", synonyms=("make it tile", "seamless", "tileable", "remove seams", "photo to texture"))
def make_tileable(
    source: Number = port(TEST_CARD),
    mode: Mode = "overlap",
    width: Float = port(0.2, 0.02, 0.5),
    sharpness: Float = port(0.7, 0, 1),
    even_lighting: Float = port(0, 0, 1, uniform=True),
    axes: Literal["both", "x", "y"] = "both",
) -> Number:
    """Make a picture repeat without seams.

    `overlap` lays its opposite edges over each other, which enlarges it a little. `patch` keeps its scale,
    and covers the edges with a copy of its middle. `width` is that of the join, as a share of the picture.

    At a `sharpness` of 0 the join is a fade. Higher values let the lighter part show, so that the join
    follows the picture's details. `even_lighting` first removes broad changes of brightness and tint.
    """
    result = source if fx.always(even_lighting <= 0) else _evenly_lit(source, fx.clamp(even_lighting))
    result = fx.bind(result, tiling=False)  # Or the source would blend its own opposite edges.
    reach, hardness = fx.clamp(width, 1e-3, 0.5), fx.clamp(sharpness)
    for name, axis in (("x", vector(1, 0)), ("y", vector(0, 1))):
        is_joined = fx.tiling() | (axes in ("both", name))
        result = select(is_joined, _joined(result, axis, reach, hardness, mode), result)
    return fx.Wrapping("repeat").mark(result) if axes == "both" else result


def _joined(field: Expr, axis: Expr, reach: Expr, hardness: Expr, mode: Mode) -> Expr:
    """Repeat a field along one axis, and cover the seam with another part of it."""
    position = fx.dot(fx.uv(), axis)
    along = fx.fract(position)
    if mode == "patch":
        places = along, fx.fract(position + 0.5)
        fade = fx.clamp(1 - fx.minimum(along, 1 - along) / reach)
    else:
        kept = along * (1 - reach)
        places = kept + reach, fx.maximum(kept + 2 * reach - 1, 0)
        fade = fx.clamp(places[1] / reach)
    own, copy = (fx.bind(field, uv=fx.uv() * (1 - axis) + axis * place) for place in places)
    lighter = fx.clamp(2 * (height_of(copy) - height_of(own)), -1, 1)
    half_width = 0.5 - 0.45 * hardness
    biased = fade + lighter * hardness * 2 * fade * (1 - fade)
    return fx.mix(own, copy, fx.smoothstep(0.5 - half_width, 0.5 + half_width, biased))


def _evenly_lit(field: Expr, amount: Expr) -> Expr:
    """Bring a field's local mean to its overall mean: a colour by a factor, and data by an offset."""
    mirrored, canvas = fx.Wrapping("mirror").mark(field), fx.canvas()
    local = gaussian(mirrored, fx.minimum(canvas.x, canvas.y) * _LIGHTING_SIGMA)
    overall = gaussian(mirrored, fx.maximum(canvas.x, canvas.y) * 2)
    if field.type != "color":
        return field + (overall - local) * amount
    gain = fx.maximum(overall.rgb, 1e-4) / fx.maximum(local.rgb, 1e-4)
    return fx.rgba(field.rgb * fx.mix(1, gain, amount), field.a)
