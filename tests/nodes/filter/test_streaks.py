"""Directional, radial and zoom blurs, against hundreds of reads along each path."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter, map_coordinates

from graphing import apply, floats, graph, node, picture, random_pixels, wire

Y, X = np.mgrid[:80, :120] + 0.5
CENTER, CX, CY = [0.25, 0.125], 80, 30
STEPS = (np.arange(300) + 0.5) / 300
SPOTS = np.pad(gaussian_filter(np.random.default_rng(0).random((40, 80)) > 0.9, 2.5, output=float) * 4, 20)
SPOTS = gaussian_filter(SPOTS, 1.5)


def streaked(type, gray, scale=1, **inputs):
    source = picture(np.dstack([gray] * 3).astype(np.float32))
    return floats(graph(source=source, it=node(type, image=wire("source"), **inputs)), scale=scale)[..., 0]


def mean_along(path):
    reads = [map_coordinates(SPOTS, np.array(path(t))[::-1] - 0.5, order=1, mode="nearest") for t in STEPS]
    return np.mean(reads, axis=0)


@pytest.mark.parametrize("distance", [3, 25, 90])
def test_directional_blur_is_the_mean_along_a_line(distance):
    right, up = distance * np.cos(np.radians(30)), distance * np.sin(np.radians(30))
    expected = mean_along(lambda t: (X + right * (t - 0.5), Y - up * (t - 0.5)))
    error = abs(streaked("directional_blur", SPOTS, distance=distance, angle=30) - expected)
    assert error[6:-6, 6:-6].max() < 0.015
    assert error.max() < 0.025  # Each pass clamps at the border afresh.


@pytest.mark.parametrize("angle", [8, 60, 360])
def test_radial_blur_is_the_mean_along_a_circle_on_a_canvas_that_is_not_square(angle):
    def path(t):
        place = (X - CX + 1j * (Y - CY)) * np.exp(1j * np.radians(angle) * (t - 0.5))
        return place.real + CX, place.imag + CY

    within = np.hypot(X - CX, Y - CY) < 28
    found = streaked("radial_blur", SPOTS, angle=angle, center=CENTER)
    assert abs(found - mean_along(path))[within].max() < 0.015


@pytest.mark.parametrize("amount", [0.2, 2, -0.3])
def test_zoom_blur_is_the_mean_along_a_ray(amount):
    expected = mean_along(lambda t: (CX + (X - CX) / (1 + amount) ** t, CY + (Y - CY) / (1 + amount) ** t))
    assert abs(streaked("zoom_blur", SPOTS, amount=amount, center=CENTER) - expected).max() < 0.015


def test_a_long_streak_from_one_pixel_has_no_bands():
    dot = np.zeros((3, 901))
    dot[1, 450] = 1
    row = streaked("directional_blur", dot, distance=700)[1]
    assert row[110:790] == pytest.approx(1 / 700, rel=0.03)
    assert not row[:90].any()


def test_distance_is_in_canvas_pixels_at_any_scale():
    small, whole = (streaked("directional_blur", SPOTS, scale, distance=40, angle=20) for scale in (0.5, 1))
    assert abs(small - whole.reshape(40, 2, 60, 2).mean((1, 3))).max() < 0.03


@pytest.mark.parametrize(
    ("type", "port"), [("directional_blur", "distance"), ("radial_blur", "angle"), ("zoom_blur", "amount")]
)
def test_none_changes_nothing_and_some_leaves_no_dark_fringe(type, port):
    pixels = random_pixels(33, 21, np.uint16)
    assert np.array_equal(apply(type, pixels, "image", dtype="uint16", **{port: 0}), pixels)

    square = np.zeros((60, 60, 4), np.uint8)
    square[10:20, 40:50] = (250, 180, 20, 255)
    found = apply(type, square, "image")
    assert (found[..., 3] > 0).sum() > 120
    assert (found[found[..., 3] > 0][:, :3] == (250, 180, 20)).all()
