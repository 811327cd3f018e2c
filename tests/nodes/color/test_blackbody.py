"""The colour of a black body, against Planck's law integrated with the CIE 1931 observer."""

import numpy as np
import pytest

from graphing import floats, graph, node, value_of, wire

NANOMETRES = np.arange(380, 781, 10)
# The CIE's table of x̄, ȳ and z̄ for the 2° observer.
OBSERVER = """
    0.001368 0.004243 0.01431 0.04351 0.1344 0.2839 0.3483 0.3362 0.2908 0.1954 0.09564 0.03201 0.0049
    0.0093 0.06327 0.1655 0.2904 0.4334 0.5945 0.7621 0.9163 1.026 1.062 1.003 0.8544 0.6424 0.4479
    0.2835 0.1649 0.0874 0.04677 0.0227 0.01136 0.00579 0.002899 0.00144 0.0006901 0.0003323 0.0001662
    8.31e-05 4.15e-05

    3.9e-05 0.00012 0.000396 0.00121 0.004 0.0116 0.023 0.038 0.06 0.09098 0.139 0.208 0.323 0.503 0.71
    0.862 0.954 0.995 0.995 0.952 0.87 0.757 0.631 0.503 0.381 0.265 0.175 0.107 0.061 0.032 0.017
    0.00821 0.004102 0.002091 0.001047 0.00052 0.0002492 0.00012 6e-05 3e-05 1.5e-05

    0.00645 0.02005 0.06785 0.2074 0.6456 1.386 1.747 1.772 1.669 1.288 0.813 0.4652 0.272 0.1582
    0.07825 0.04216 0.0203 0.00875 0.0039 0.0021 0.00165 0.0011 0.0008 0.00034 0.00019 5e-05 2e-05 0 0 0
    0 0 0 0 0 0 0 0 0 0 0
"""
XYZ_TO_RGB = [(3.2406, -1.5372, -0.4986), (-0.9689, 1.8758, 0.0415), (0.0557, -0.2040, 1.0570)]
LUMINANCE = (0.2126, 0.7152, 0.0722)
KELVINS = 500 * 80 ** ((np.arange(64) + 0.5) / 64)


def planck_xyz(kelvins):
    h, c, k, metres = 6.62607015e-34, 299_792_458, 1.380649e-23, NANOMETRES * 1e-9
    radiance = 2 * h * c**2 / metres**5 / np.expm1(h * c / (metres * k * np.reshape(kelvins, (-1, 1))))
    return radiance @ np.array(OBSERVER.split(), float).reshape(3, -1).T


def ramp(**inputs):
    heat = node("expression", formula="500 * pow(80, uv.x)")
    glow = node("blackbody", temperature=wire("heat"), **inputs)
    return floats(graph({"size": [64, 1]}, heat=heat, glow=glow))[0, :, :3]


def test_the_color_is_that_of_planck_s_law():
    expected = np.maximum(planck_xyz(KELVINS) @ np.transpose(XYZ_TO_RGB), 0)
    errors = abs(ramp() - expected / expected.max(axis=1, keepdims=True)).max(axis=1)
    assert errors[KELVINS < 15_000].max() < 0.002
    assert errors.max() < 0.015


@pytest.mark.parametrize(
    ("brightness", "law"), [("visible", lambda t: planck_xyz(t)[:, 1]), ("radiated", lambda t: t**4.0)]
)
def test_the_brightness_follows_the_temperature(brightness, law):
    at_reference = value_of("blackbody", temperature=3000)[:3]
    luminance = ramp(brightness=brightness, reference=3000) @ LUMINANCE
    assert luminance / (at_reference @ LUMINANCE) == pytest.approx(law(KELVINS) / law(3000), rel=0.01, abs=0)
    assert value_of("blackbody", temperature=0, brightness=brightness) == pytest.approx((0, 0, 0, 1))
