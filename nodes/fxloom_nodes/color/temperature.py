"""The colour and the brightness of a black body: what a hot object gives off."""

from typing import Literal

import numpy as np

from fxloom.node import Color, Expr, Float, clamp, dot, exp, maximum, minimum, node, port, rgba, split, vector
from fxloom_nodes.color.spaces import Matrix, apply_matrix, luminance

RGB_TO_XYZ = np.array([(0.4124, 0.3576, 0.1805), (0.2126, 0.7152, 0.0722), (0.0193, 0.1192, 0.9505)])
"""Linear Rec. 709 to CIE XYZ."""
_XYZ_TO_RGB: Matrix = np.linalg.inv(RGB_TO_XYZ).tolist()

_COLDEST, _HOTTEST = 500, 40_000
_SECOND_RADIATION_CONSTANT = 1.438777e7
"""hc / k, in nanometre kelvins."""
_WAVELENGTHS, _WEIGHTS = (485.059, 553.588, 619.162, 692.874), (0.267720, 0.599149, 0.131151, 0.00197988)
"""A least-squares fit to the integral of Planck's law with the CIE 1931 ȳ. The weights include λ⁻⁵."""
_MAX_GAIN = 1e12


def black_body_xyz(t: Expr) -> Expr:
    """Return the CIE XYZ of a black body at `t` kelvin, scaled to luminance 1.

    This is Krystek's fit (1985) to the Planckian locus in CIE 1960 uv.
    """
    u = (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) / (
        1 + t * (8.42420235e-4 + t * 7.08145163e-7)
    )
    v = (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) / (
        1 + t * (t * 1.61456053e-7 - 2.89741816e-5)
    )
    return vector(1.5 * u / v, 1, (2 - 0.5 * u) / v - 5)


def _hue(kelvin: Expr) -> Expr:
    """Return a black body's linear RGB, with its largest channel at 1. What is out of gamut is clipped."""
    rgb = maximum(apply_matrix(_XYZ_TO_RGB, black_body_xyz(clamp(kelvin, _COLDEST, _HOTTEST))), 0)
    return rgb / maximum(*split(rgb))


def _visible_light(kelvin: Expr) -> Expr:
    """Return a black body's luminance, in arbitrary units."""
    decay = exp(-_SECOND_RADIATION_CONSTANT / vector(*_WAVELENGTHS) / maximum(kelvin, 1))
    return dot(decay / (1 - decay), _WEIGHTS)


@node("Color", synonyms=("black body", "kelvin", "color temperature", "fire color", "heat", "incandescence"))
def blackbody(
    temperature: Float = port(2500, 800, 12000),
    brightness: Literal["constant", "radiated", "visible"] = "constant",
    reference: Float = port(2500, 800, 12000),
) -> Color:
    """The colour of something that glows at `temperature` kelvin.

    Embers are at about 1,000, a flame at 1,900 and daylight at 6,500. The hue stops changing at 40,000.

    With a `constant` brightness, the largest channel is 1. Otherwise that holds only at the temperature
    `reference`, and what is colder fades to black. `radiated` follows the fourth power of the temperature,
    which suits fire. `visible` is what an eye would see, which is far steeper.
    """
    color = _hue(temperature)
    if brightness == "constant":
        return rgba(color)
    kelvin, reference = clamp(temperature, 0, 1e6), clamp(reference, _COLDEST, 1e6)
    if brightness == "visible":
        gain = _visible_light(kelvin) / _visible_light(reference)
    else:
        squared = (kelvin / reference) * (kelvin / reference)
        gain = squared * squared
    return rgba(color * (minimum(gain, _MAX_GAIN) * luminance(_hue(reference)) / luminance(color)))
