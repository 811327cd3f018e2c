"""Nodes that adjust colours: their channels, hue, saturation and balance."""

import math
from typing import Literal

import numpy as np

from fxloom.node import (
    Color,
    Expr,
    Float,
    Vec3,
    clamp,
    cos,
    dot,
    from_srgb,
    maximum,
    minimum,
    mix,
    node,
    nonzero,
    port,
    power,
    rgba,
    select,
    sin,
    split,
    to_srgb,
    vector,
)
from fxloom_nodes.color.spaces import (
    Matrix,
    Space,
    adjust_in_space,
    apply_matrix,
    from_hsv,
    from_oklab,
    luminance,
    to_hsv,
    to_oklab,
)
from fxloom_nodes.color.temperature import RGB_TO_XYZ, black_body_xyz
from fxloom_nodes.common.defaults import TEST_CARD

# CIE XYZ to the cone responses of the Bradford transform.
_BRADFORD = np.array([(0.8951, 0.2664, -0.1614), (-0.7502, 1.7135, 0.0367), (0.0389, -0.0685, 1.0296)])
_XYZ_TO_CONES: Matrix = _BRADFORD.tolist()
_RGB_TO_CONES: Matrix = (_BRADFORD @ RGB_TO_XYZ).tolist()
_CONES_TO_RGB: Matrix = np.linalg.inv(_BRADFORD @ RGB_TO_XYZ).tolist()


@node("Color", synonyms=("color matrix",))
def channel_mixer(
    color: Color = port(TEST_CARD),
    red: Vec3 = port((1, 0, 0), -2, 2),
    green: Vec3 = port((0, 1, 0), -2, 2),
    blue: Vec3 = port((0, 0, 1), -2, 2),
    constant: Vec3 = port((0, 0, 0), -2, 2),
    space: Space = "srgb",
) -> Color:
    """Make each channel a weighted sum of all three, plus a constant, as Photoshop's Channel Mixer does."""

    def mixed(rgb: Expr) -> Expr:
        """Clamping keeps the result finite. It is on the weights, so that a chain of mixers still merges."""
        rows = (dot(clamp(weights, -1e4, 1e4), rgb) for weights in (red, green, blue))
        return vector(*rows) + clamp(constant, -1e4, 1e4)

    return adjust_in_space(color, space, mixed)


@node("Color", synonyms=("opacity", "cut out", "apply mask"))
def set_alpha(
    color: Color = port("#ffffff"),
    alpha: Float = port(1, 0, 1),
    mode: Literal["replace", "multiply"] = "replace",
) -> Color:
    """Give a colour another alpha, or multiply the one it has."""
    return rgba(color, alpha if mode == "replace" else color.a * alpha)


@node("Color", synonyms=("hsv", "hsl", "hue shift", "saturate", "vibrance", "colorfulness"))
def hue_saturation(
    color: Color = port(TEST_CARD),
    hue: Float = port(30, -180, 180),
    saturation: Float = port(1, 0, 2),
    lightness: Float = port(0, -1, 1),
    vibrance: Float = port(0, -1, 1),
    space: Literal["oklab", "hsv"] = "oklab",
) -> Color:
    """Rotate the hue by some degrees, scale the saturation, and fade toward black or white.

    `vibrance` changes the saturation of dull colours most. In `oklab` a colour keeps its perceived lightness,
    and loses saturation where the screen cannot show it. `hsv` rotates around a colour picker's wheel, on
    which 120° takes red to green.
    """
    hsv = to_hsv(to_srgb(color))
    gain = maximum(saturation, 0) * maximum(1 + vibrance * clamp(1 - hsv.y), 0)
    if space == "hsv":
        encoded = from_hsv(vector(hsv.x + hue / 360, minimum(hsv.y * gain, maximum(hsv.y, 1)), hsv.z))
    else:
        encoded = to_srgb(_rotate_hue_oklab(color.rgb, hue * (math.pi / 180), minimum(gain, 100)))
    return rgba(from_srgb(mix(encoded, lightness > 0, clamp(abs(lightness)))), color.a)


def _rotate_hue_oklab(rgb: Expr, radians: Expr, gain: Expr) -> Expr:
    lightness, a, b = split(to_oklab(rgb))
    c, s = cos(radians) * gain, sin(radians) * gain
    rotated = from_oklab(vector(lightness, a * c - b * s, a * s + b * c))
    grey = lightness * lightness * lightness
    # Desaturate until the colour is in gamut. Clipping a channel would shift the hue and flatten shading.
    low, high = minimum(*split(rotated)), maximum(*split(rotated))
    lower_bound, upper_bound = minimum(*split(rgb), 0), maximum(*split(rgb), 1)
    saturation_kept = minimum(
        select(low < lower_bound, (grey - lower_bound) / nonzero(grey - low), 1),
        select(high > upper_bound, (upper_bound - grey) / nonzero(high - grey), 1),
    )
    return mix(grey, rotated, clamp(saturation_kept))


@node("Color", synonyms=("greyscale", "desaturate", "black and white", "monochrome", "rgb to bw"))
def grayscale(
    color: Color = port(TEST_CARD),
    amount: Float = port(1, 0, 1),
    method: Literal["luminance", "average", "lightness", "value"] = "luminance",
) -> Color:
    """Convert a colour to grey.

    `luminance` keeps the linear brightness. The others work on sRGB values: `average` is their mean,
    `lightness` lies halfway between the largest and the smallest, and `value` is the largest.
    """
    r, g, b = split(to_srgb(color))
    greys = {
        "luminance": luminance(color),
        "average": from_srgb((r + g + b) / 3),
        "lightness": from_srgb((maximum(r, g, b) + minimum(r, g, b)) / 2),
        "value": maximum(*split(color.rgb)),
    }
    return rgba(mix(color.rgb, greys[method], amount), color.a)


@node("Color", synonyms=("temperature", "warm", "cool", "kelvin", "color cast"))
def white_balance(
    color: Color = port(TEST_CARD),
    temperature: Float = port(8500, 2000, 15000),
    tint: Float = port(0, -1, 1),
    neutral: Color = port("#ffffff"),
) -> Color:
    """Correct for the colour of the light, or warm or cool a picture.

    `temperature` is that of the light, from 2,000 to 15,000 kelvin, as on a camera: 6,500 changes nothing,
    and more is warmer. `tint` runs from green to magenta. The colour `neutral` becomes grey, so pick it from
    something that should be grey.
    """
    picked = maximum(neutral.rgb, 1e-4)
    cast = vector(1, power(2, -0.5 * clamp(tint, -4, 4)), 1)
    gain = _black_body(vector(6500)) / _black_body(clamp(temperature, 2000, 15000))
    cast_cones = apply_matrix(_RGB_TO_CONES, cast / luminance(cast))
    picked_cones = apply_matrix(_RGB_TO_CONES, picked / luminance(picked))
    gain *= cast_cones / picked_cones
    return rgba(apply_matrix(_CONES_TO_RGB, apply_matrix(_RGB_TO_CONES, color.rgb) * gain), color.a)


def _black_body(kelvin: Expr) -> Expr:
    """Return a black body's cone responses at luminance 1."""
    return apply_matrix(_XYZ_TO_CONES, black_body_xyz(kelvin))
