"""Filters that make or read a height map: a bevel, ambient occlusion and curvature."""

import math
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Color, Expr, Float, Int, Number, Vec3, node, port, select, vector
from fxloom_nodes.common.defaults import SPRITE, STAR
from fxloom_nodes.common.neighbors import image_position, render_to_image
from fxloom_nodes.common.plane import direction
from fxloom_nodes.filter.blur import gaussian
from fxloom_nodes.filter.distance import mask_of, signed_distance
from fxloom_nodes.filter.layer_styles import border_distances
from fxloom_nodes.filter.relief import height_of, normal_from_height

_DIRECTIONS = 16
_BANDS = 3
"""Occlusion reads this many copies of the height. The further it looks, the more blurred is the copy."""
_STEPS_PER_BAND = 4
_STEP_RATIO = math.sqrt(2)


class BevelOutputs(NamedTuple):
    out: Color
    height: Float
    normal: Vec3


@node("Stylize", synonyms=("bevel and emboss", "chamfer", "chisel", "inflate", "pillow", "sprite normal map"))
def bevel(
    image: Number = port(SPRITE),
    width: Float = port(8, 0, 64, uniform=True),
    profile: Int = port(0, options=("round", "chisel", "smooth", "cove")),
    steepness: Float = port(1, -4, 4),
    softness: Float = port(1, 0, 16, uniform=True),
    angle: Float = port(135, -180, 180),
    elevation: Float = port(40, 0, 90),
    highlight: Color = port("#ffffffb0"),
    shadow: Color = port("#000000c0"),
) -> BevelOutputs:
    """Raise a colour's alpha, or a mask, with a slope `width` canvas pixels wide inside its edge.

    `out` is the picture lit from `angle`, at `elevation` above the canvas. `height` rises from 0 at the edge
    to 1, and `normal` is its normal map with green up. The top is `steepness` times `width` high, and a
    negative one sinks. `softness` rounds the creases, and is a sigma in canvas pixels.
    """
    mask, size, sigma = mask_of(image), fx.clamp(width, 1e-3, 1e4), fx.clamp(softness, 0, 1e3)
    inward = -signed_distance(mask, size + 1)
    if image.type == "color":
        inward = fx.wraps_like(fx.minimum(inward, *border_distances(image)), mask)
    t = fx.clamp(inward / size)
    shaped = t * (2 - t)
    for option, curve in enumerate((t, fx.smoothstep(0, 1, t), t * t), 1):
        shaped = select(fx.equal(profile, option), curve, shaped)
    height = gaussian(shaped, sigma)
    normal = normal_from_height(height, fx.clamp(steepness, -1e3, 1e3) * size, "up", fx.lift(False))

    up = direction(fx.clamp(elevation, 1, 89))
    facing = fx.dot(normal * 2 - 1, vector(direction(angle) * up.x, up.y))
    # A flat top keeps its colour. A slope that faces the light, or grazes it, takes a whole tint.
    lit, shaded = fx.clamp((facing - up.y) / (1 - up.y)), fx.clamp(1 - facing / up.y)
    base = image if image.type == "color" else fx.rgba(fx.from_srgb(vector(0.5, 0.5, 0.5)), fx.clamp(mask))
    rgb = fx.mix(base.rgb, shadow.rgb, shaded * fx.clamp(shadow.a))
    rgb = fx.mix(rgb, highlight.rgb, lit * lit * fx.clamp(highlight.a))
    return BevelOutputs(fx.averaged_if_shrunk(fx.rgba(rgb, base.a)), height, normal)


@node("Filter", synonyms=("ambient occlusion", "ao", "hbao", "crevice", "contact shadow", "height to ao"))
def occlusion_from_height(
    height: Number = port(STAR, 0, 1),
    depth: Float = port(16, 0, 64),
    radius: Float = port(24, 1, 128, uniform=True),
) -> Float:
    """Ambient occlusion: the share of an even sky's light that reaches each pixel. Open ground is 1.

    A height of 1 is `depth` canvas pixels above a height of 0, as in `normal_from_height`. Only what lies
    within `radius` canvas pixels blocks the sky.
    """
    surface, edges, reach = height_of(height), fx.wrapping_of(height), fx.clamp(radius, 1e-2, 1e4)
    ground = edges.sample(render_to_image(surface), fx.to_image(fx.uv())).x
    farthest = [reach / _STEP_RATIO ** (band * _STEPS_PER_BAND) for band in range(_BANDS)]
    # The blur fills the gaps between the samples, which would show as bands.
    copies = [render_to_image(gaussian(surface, far / 12, stacked=True)) for far in farthest]

    def add_direction(index: Expr, total: Expr) -> list[Expr]:
        way, slopes = direction((index + 0.5) * (360 / _DIRECTIONS)) * fx.zoom(), []
        for copy, far in zip(copies, farthest, strict=True):
            for step in range(_STEPS_PER_BAND):
                distance = far / _STEP_RATIO**step
                rise = edges.sample(copy, (image_position() + way * distance) / fx.resolution()).x - ground
                slopes.append(rise * depth / distance)
        # Under a horizon at the angle h, level ground gets cos² h of the light.
        horizon = fx.minimum(fx.maximum(*slopes, 0), 1e6)
        return [total + 1 / (1 + horizon * horizon)]

    (total,) = fx.loop(_DIRECTIONS, [0], add_direction)
    return fx.buffered(edges.mark(total / _DIRECTIONS), format="r32f")


class CurvatureOutputs(NamedTuple):
    out: Float
    convex: Float
    concave: Float


@node("Filter", synonyms=("cavity", "edge wear", "ridges", "convexity", "pointiness", "dirt mask"))
def curvature_from_height(
    height: Number = port(STAR, 0, 1),
    sigma: Float = port(3, 0.5, 32, uniform=True),
    strength: Float = port(4, 0, 32),
) -> CurvatureOutputs:
    """How a height map bends, at a scale of `sigma` canvas pixels: 0.5 is flat, and ridges are lighter.

    `convex` is a mask of the ridges, for worn edges, and `concave` one of the hollows, for dirt.
    """
    # A difference of Gaussians is close to the Laplacian times −3/8 sigma².
    narrow, wide = (gaussian(height_of(height), sigma * share, stacked=True) for share in (0.5, 1))
    bend = fx.clamp((narrow - wide) * strength * 2, -1, 1)
    return CurvatureOutputs(*map(fx.averaged_if_shrunk, (0.5 + 0.5 * bend, fx.clamp(bend), fx.clamp(-bend))))
