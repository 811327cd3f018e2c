"""Turning a shape's signed distance into pixels."""

from typing import Literal

from fxloom.node import (
    Color,
    Expr,
    Float,
    bind,
    canvas,
    clamp,
    coverage,
    ddx,
    ddy,
    length,
    maximum,
    mix,
    node,
    port,
    rgba,
    select,
    smoothstep,
    texel,
    uv,
    vector,
    wraps_like,
)
from fxloom_nodes.common.footprint import band, is_enlarged, pixel_width
from fxloom_nodes.common.plane import aspect, point
from fxloom_nodes.generate.shapes import star

Side = Literal["center", "inside", "outside"]
_STEEPEST = 16
"""Any steeper, and a distance is taken to have jumped."""


def limits(side: Side, width: Expr) -> tuple[Expr, Expr]:
    """The signed distances between which a band of some width lies along an edge."""
    outer = width * {"inside": 0, "center": 0.5, "outside": 1}[side]
    return outer - width, outer


def _change(shape: Expr) -> Expr:
    """How much a distance changes across a pixel: by the pixel's width, unless the shape has been scaled."""
    across, down = (abs(along(shape)) / maximum(length(along(point())), 1e-9) for along in (ddx, ddy))
    least = clamp(_slope(shape), 1 / _STEEPEST, 1) if is_enlarged(shape) else 1
    return pixel_width() * clamp(maximum(across, down), least, _STEEPEST)


def _slope(shape: Expr) -> Expr:
    """Measured well within a pixel. A derivative would be 0 across the middle of a thin line."""
    step = texel() * 0.125
    rises = (bind(shape, uv=uv() + step * axis) - shape for axis in ((1, 0), (0, 1)))
    return length(vector(*rises) / (step * aspect()))


def _painted(base: Expr, color: Expr, share: Expr) -> Expr:
    over = mix(base, rgba(color), clamp(color.a) * share)
    # On nothing, the paint's colour carries on under the clear pixels, so that filtering finds no dark rim.
    return wraps_like(rgba(select(base.a > 0, over.rgb, color.rgb), over.a), base)


@node("Mask", synonyms=("sdf to mask", "shape to mask", "matte", "garbage mask"))
def shape_mask(shape: Float = port(star()), feather: Float = port(0, 0, 128)) -> Float:
    """1 inside a shape and 0 outside. The edge is antialiased, or fades over `feather` canvas pixels."""
    change, fade = _change(shape), feather / canvas().y
    return select(fade > 1.5 * change, smoothstep(fade * 0.5, fade * -0.5, shape), coverage(shape, change))


@node("Shape", synonyms=("paint shape", "draw shape", "solid", "render sdf"))
def fill(
    shape: Float = port(star()),
    color: Color = port("#e8843c"),
    feather: Float = port(0, 0, 128),
    base: Color = port("#00000000"),
) -> Color:
    """Paint a shape's inside on `base`. The edge is antialiased, or fades over `feather` canvas pixels."""
    return _painted(base, color, shape_mask(shape, feather))


@node("Shape", synonyms=("outline shape", "border", "contour", "draw shape", "render sdf"))
def stroke(
    shape: Float = port(star()),
    color: Color = port("#ffffff"),
    width: Float = port(4, 0, 64),
    side: Side = "center",
    base: Color = port("#00000000"),
) -> Color:
    """Paint an antialiased line `width` canvas pixels wide along a shape's edge, on `base`."""
    return _painted(base, color, band(shape, *limits(side, maximum(width, 0) / canvas().y), _change(shape)))
