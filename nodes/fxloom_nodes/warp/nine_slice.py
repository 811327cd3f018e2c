"""Resizes a panel and keeps its borders."""

from typing import Literal

from fxloom import node as fx
from fxloom.node import Field, Float, Vec2, hints, node, port, select, vector
from fxloom_nodes.common.defaults import TEST_CARD
from fxloom_nodes.common.footprint import apply_opacity, evaluate_at, rectangle_coverage
from fxloom_nodes.common.plane import from_plane
from fxloom_nodes.common.tiling import composite_copies, without_tiling

_TIE = 0.01
"""Settles a count of copies that is half way between two, which a game measures with some noise."""


@node(
    "Space",
    synonyms=("9-slice", "nine patch", "9-patch", "sliced", "panel", "border image", "frame", "button"),
    hints=[hints.PointHandle("position")],
)
def nine_slice(
    source: Field = port(TEST_CARD),
    left: Float = port(16, 0, 128),
    top: Float = port(16, 0, 128),
    right: Float = port(16, 0, 128),
    bottom: Float = port(16, 0, 128),
    middle: Literal["stretch", "repeat"] = "stretch",
    scale: Float = port(1, 0.25, 8),
    size: Vec2 = port((0, 0), 0, 1024),
    position: Vec2 = port((0, 0), -1, 1),
) -> Field:
    """Fit a picture to a rectangle, and keep the size of its corners and the width of its borders.

    The borders are in the picture's own pixels, each of which is drawn `scale` pixels wide. What lies between
    them is stretched, or repeated a whole number of times. `size` is the rectangle's, in pixels. Where it is
    0 the picture fills the canvas, and in a game the sprite or the control, however that is stretched.
    """
    own, whole = fx.natural_size(source), fx.maximum(fx.canvas() * fx.world_scale(), 1e-3)
    extent = fx.each(lambda given, full: select(given > 0, fx.clamp(given, 1e-3, 1e6), full), size, whole)
    place = (fx.uv() - from_plane(position)) * (whole / extent) + 0.5
    pixel_size = fx.texel() * fx.canvas() / extent

    before, after = (fx.clamp(each, 0, 1e6) for each in (vector(left, top), vector(right, bottom)))
    fit = fx.minimum(own / fx.maximum(before + after, 1e-6), 1)
    before, after = before * fit, after * fit
    # Borders that do not fit the rectangle shrink, both ways alike, so that corners keep their shape.
    zoom = fx.minimum(fx.clamp(scale, 1e-3, 1e3), *fx.split(extent / fx.maximum(before + after, 1e-6)))
    length, inner = extent / zoom, own - before - after
    span = fx.maximum(length - before - after, 1e-6)
    copies = fx.maximum(fx.floor(span / fx.maximum(inner, 1) + 0.5 + _TIE), 1) if middle == "repeat" else 1

    at = fx.clamp(place) * length
    progress = (at - before) / span * copies
    inset = fx.minimum(inner / 2, 0.5)  # Or a stretched middle would smear the borders' pixels into itself.
    between = before + fx.clamp(fx.fract(progress) * inner, inset, inner - inset)
    in_border = fx.maximum(fx.step(at, before), fx.step(length - after, at))
    border = fx.mix(own - (length - at), at, fx.step(at, before))
    coord = fx.mix(between, border, in_border) / own
    slope = fx.mix(inner * copies / span, 1, in_border) * length / own

    found = evaluate_at(without_tiling(source), coord, pixel_size * slope)
    panel = apply_opacity(found, rectangle_coverage(place, 0, 1, pixel_size))
    return composite_copies(panel, position, extent / (2 * fx.canvas().y))
