"""OpenEXR's channels, windows, alpha and primaries."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from specimens import exr

ACES = (0.7347, 0.2653, 0.0, 1.0, 0.0001, -0.077, 0.32168, 0.33767)
XYZ = (1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3)


def pixel(values, **header):
    return exr({name: [[value]] for name, value in values.items()}, **header)


def test_floats_stay_linear_and_unclamped(read):
    picture = read(pixel({"R": 1e30, "G": -2.5, "B": 0.1}))
    assert_array_equal(picture.pixels, np.float32([[[1e30, -2.5, 0.1, 1]]]), strict=True)
    assert (picture.srgb, picture.deep, picture.notices) == (False, True, ())


def test_colour_is_unpremultiplied_and_data_is_not(read):
    data = pixel({"R": 0.25, "G": 0.5, "B": 1, "A": 0.25})
    assert read(data).pixels.tolist() == [[[1, 2, 4, 0.25]]]
    assert read(data, "data").pixels.tolist() == [[[0.25, 0.5, 1, 0.25]]]


def test_light_without_alpha_is_kept_with_a_notice(read):
    picture = read(pixel({"R": 3, "G": 2, "B": 1, "A": 0}))
    assert picture.pixels.tolist() == [[[3, 2, 1, 0]]]
    assert "where alpha is 0" in picture.notices[0]


@pytest.mark.parametrize(
    ("values", "expected", "guessed"),
    [
        ({"Y": 2}, [2, 2, 2, 1], False),
        ({"Y": 2, "A": 0.5}, [4, 4, 4, 0.5], False),
        ({"G": 2}, [2, 2, 2, 1], False),
        ({"R": 2, "G": 3}, [2, 3, 0, 1], False),
        ({"R": 2, "G": 3, "B": 4, "Z": 9, "AO.R": 8}, [2, 3, 4, 1], False),
        ({"N.X": 2, "N.Y": 3, "N.Z": 4}, [2, 3, 4, 1], False),
        ({"L.AO.Y": 9, "L.Combined.R": 2, "L.Combined.G": 3, "L.Combined.B": 4}, [2, 3, 4, 1], True),
        ({"depth": 2, "mask": 3}, [2, 2, 2, 1], True),
    ],
)
def test_channels_are_found_by_name(read, values, expected, guessed):
    picture = read(pixel(values))
    assert picture.pixels.tolist() == [[expected]]
    assert bool(picture.notices) == guessed


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        ((10, 20, 11, 21), [[1, 2], [3, 4]]),
        ((9, 19, 12, 21), [[0, 0, 0, 0], [0, 1, 2, 0], [0, 3, 4, 0]]),
        ((11, 21, 12, 21), [[4, 0]]),
        ((-5, -5, -4, -5), [[0, 0]]),
        ((30, 20, 30, 21), [[0], [0]]),
    ],
)
def test_the_picture_is_the_display_window(read, display, expected):
    pixels = read(exr({"Y": [[1, 2], [3, 4]]}, at=(10, 20), display=display)).pixels
    assert_array_equal(pixels[..., 0], expected)
    assert_array_equal(pixels[..., 3], np.greater(expected, 0))


def test_luminance_and_chroma_become_rgb(read):
    red, green, blue = 0.8, 0.4, 0.1
    y = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    planes = {"Y": (4, y), "RY": (2, red / y - 1), "BY": (2, blue / y - 1)}
    data = exr({name: np.full((side, side), value, np.float16) for name, (side, value) in planes.items()})
    assert_allclose(read(data).pixels, np.full((4, 4, 4), [red, green, blue, 1]), atol=0.003)


@pytest.mark.parametrize(
    ("chromaticities", "stored", "expected"),
    [
        (ACES, (1, 0, 0), (2.5217, -0.2765, -0.0154)),  # A column of the usual AP0 to Rec. 709 matrix.
        (ACES, (1, 1, 1), (1, 1, 1)),
        (XYZ, (0.4124, 0.2126, 0.0193), (1, 0, 0)),
    ],
)
def test_chromaticities_are_converted_to_rec_709(read, chromaticities, stored, expected):
    data = pixel(dict(zip("RGB", stored, strict=True)), chromaticities=chromaticities)
    assert_allclose(read(data).pixels[0, 0, :3], expected, atol=0.001)
    assert_allclose(read(data, "linear").pixels[0, 0, :3], stored)


@pytest.mark.parametrize("chromaticities", [(0,) * 8, (np.nan,) * 8])
def test_impossible_chromaticities_are_ignored_with_a_notice(read, chromaticities):
    picture = read(pixel({"R": 1, "G": 2, "B": 3}, chromaticities=chromaticities))
    assert picture.pixels.tolist() == [[[1, 2, 3, 1]]]
    assert "chromaticities" in picture.notices[0]


def test_nan_and_infinity_become_finite_with_a_notice(read):
    picture = read(exr({"Y": [[np.nan, np.inf, -np.inf, 5, -2]]}), name="hot.exr")
    assert picture.pixels[0, :, 0].tolist() == [0, 5, -2, 5, -2]
    assert "hot.exr: NaN or infinity in 3 of" in picture.notices[0]
