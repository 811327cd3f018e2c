"""Chromatic aberration, vignette and grain."""

import numpy as np
import pytest

from graphing import apply, effect, floats, graph, node, random_pixels, to_encoded


def spot(background_alpha=1):
    pixels = np.full((61, 81, 4), (0, 0, 0, background_alpha), np.float32)
    pixels[29:32, 64:67] = 1
    return pixels


def centroids(pixels):
    """Of red, green and blue, as (x, y)."""
    light = pixels[..., :3] * pixels[..., 3:]
    y, x = np.mgrid[: light.shape[0], : light.shape[1]]
    return np.array(
        [[(light[..., c] * axis).sum() / light[..., c].sum() for axis in (x, y)] for c in range(3)]
    )


def grain(time=0, scale=1, **inputs):
    content = graph({"size": [160, 120]}, it=node("grain", **{"amount": 0.05, **inputs}))
    return to_encoded(floats(content, time=time, scale=scale)[..., :3])


@pytest.mark.parametrize("background_alpha", [1, 0])
def test_a_linear_split_moves_red_towards_its_angle_and_blue_away(background_alpha):
    inputs = {"mode": "linear", "angle": 90, "amount": 5, "samples": 3}
    found = apply("chromatic_aberration", spot(background_alpha), "image", dtype="float32", **inputs)
    assert centroids(found) == pytest.approx(np.array([[65, 25], [65, 30], [65, 35]]), abs=1e-3)
    assert found[25, 65] == pytest.approx([1, 0, 0, 1], abs=1e-3)


def test_a_radial_split_grows_with_the_distance_from_the_centre():
    # The spot is 25 pixels out, and the corners 50.7.
    found = apply("chromatic_aberration", spot(), "image", dtype="float32", amount=2, samples=3)
    assert centroids(found)[:, 0] == pytest.approx([66, 65, 64], abs=0.1)


@pytest.mark.parametrize("samples", [3, 4, 9, 64])
def test_a_spectrum_keeps_each_channel_s_light(samples):
    found = apply("chromatic_aberration", spot(), "image", dtype="float32", mode="linear", samples=samples)
    assert found[..., :3].sum((0, 1)) == pytest.approx(9, abs=1e-3)


def test_a_vignette_is_round_on_a_wide_canvas_or_follows_its_shape():
    def darkened(**inputs):
        it = node("vignette", amount=0.8, radius=0.1, softness=0.9, **inputs)
        return floats(graph({"size": [201, 101]}, it=it))[..., 0]

    circle, ellipse = darkened(), darkened(roundness=0)
    assert [circle[50, 100], circle[0, 0]] == pytest.approx([1, 0.2], abs=1e-3)
    assert circle[50, 140] == pytest.approx(circle[10, 100])
    assert ellipse[50, 180] == pytest.approx(ellipse[10, 100], abs=0.01)
    assert darkened(center=[0.5, 0.4])[10, 150] == 1


@pytest.mark.parametrize("type", ["vignette", "grain"])
def test_alpha_is_kept_and_no_amount_changes_nothing(type):
    pixels = random_pixels(30, 20)
    assert np.array_equal(apply(type, pixels, "color")[..., 3], pixels[..., 3])
    assert np.array_equal(apply(type, pixels, "color", amount=0), pixels)


@pytest.mark.parametrize("size", [1, 2.5])
@pytest.mark.parametrize("colorful", [0, 0.5, 1])
def test_grain_has_the_deviation_asked_for_and_no_bias(size, colorful):
    found = grain(size=size, colorful=colorful)
    assert found.std((0, 1)) == pytest.approx(0.05, rel=0.04)
    assert found.mean() == pytest.approx(128 / 255, abs=0.003)


def test_colorful_runs_from_grey_specks_to_unrelated_channels():
    assert np.ptp(grain(colorful=0), axis=2).max() < 1e-6
    assert abs(np.corrcoef(grain(colorful=1).reshape(-1, 3).T)[0, 1]) < 0.04


def test_grain_changes_at_its_rate_and_with_its_seed():
    assert np.array_equal(grain(0, rate=10), grain(0.09, rate=10))
    assert np.array_equal(grain(0, rate=0), grain(5, rate=0))
    for other in (grain(0.1, rate=10), grain(seed=1)):
        assert abs(np.corrcoef(grain().ravel(), other.ravel())[0, 1]) < 0.04


def test_grain_is_the_same_specks_at_another_scale():
    assert abs(grain(size=3, scale=3)[1::3, 1::3] - grain(size=3)).max() < 1e-3


def test_grain_leaves_black_and_white_clean():
    for color, level in (("#000000", 0), ("#ffffff", 255)):
        assert (
            effect(graph({"size": [8, 8]}, it=node("grain", color=color))).render()[..., :3] == level
        ).all()
