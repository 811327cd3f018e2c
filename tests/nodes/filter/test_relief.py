"""Sharpening, edges, embossing, normal maps and the Kuwahara filter."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from graphing import apply, floats, graph, node, picture, random_pixels, wire

Y, X = np.mgrid[:48, :64] + 0.5


def gray(values):
    return np.dstack([np.round(values)] * 3).astype(np.uint8)


def normals(heights, scale=1, **inputs):
    source = picture(np.dstack([heights] * 3).astype(np.float32), colorspace="data")
    content = graph(source=source, it=node("normal_from_height", height=wire("source"), **inputs))
    return floats(content, scale=scale)[..., :3] * 2 - 1


def test_sharpen_is_an_unsharp_mask_of_the_encoded_values():
    pixels = random_pixels(40, 30)[..., :3] // 2 + 60
    detail = pixels - gaussian_filter(pixels * 1.0, (2, 2, 0), mode="nearest")
    found = apply("sharpen", pixels, "image", amount=1.5, sigma=2)
    assert abs(found[..., :3] - np.clip(pixels + 1.5 * detail, 0, 255)).max() < 0.6


def test_sharpen_spares_detail_below_its_threshold():
    pixels = gray(100 + 4 * (X // 1 % 2) + 80 * (X > 32))
    found = apply("sharpen", pixels, "image", threshold=0.02)[..., :3]
    assert np.array_equal(found[:, :24], pixels[:, :24])
    assert found[0, 32, 0] > pixels[0, 32, 0] + 15


def test_sharpen_and_kuwahara_ignore_what_is_under_transparent_pixels():
    pixels = np.where((np.hypot(X - 30, Y - 24) < 12)[..., None], (200, 120, 40, 255), (0, 255, 255, 0))
    for type in ("sharpen", "kuwahara"):
        found = apply(type, pixels.astype(np.uint8), "image")
        assert np.array_equal(found[..., 3], pixels[..., 3])
        assert (found[found[..., 3] > 0] == (200, 120, 40, 255)).all()


@pytest.mark.parametrize("softness", [0, 1, 4])
def test_a_step_makes_an_edge_as_strong_as_it_is_high(softness):
    found = apply("edges", gray(50 + 102 * (X > 32)), "image", dtype="float32", strength=1, softness=softness)
    assert found[20, 31:33, 0] == pytest.approx(0.4, abs=0.02)
    assert found[:, :12, 0].max() < 1e-3


def test_edges_favour_no_direction_and_see_hue_and_alpha():
    disc = np.clip(16.5 - np.hypot(X - 32, Y - 24), 0, 1)
    rim = abs(np.hypot(X - 32, Y - 24) - 16) < 0.25
    for channel in (2, 3):
        pixels = np.zeros((48, 64, 4), np.uint8) + np.uint8([0, 0, 0, 255])
        pixels[..., channel] = disc * 128
        found = apply("edges", pixels, "image", dtype="float32", strength=1, softness=2)[..., 0]
        assert found[rim] == pytest.approx(0.5, abs=0.02)


def test_emboss_lights_the_side_that_faces_its_angle():
    found = apply(
        "emboss", gray(100 * ((abs(X - 32) < 10) & (abs(Y - 24) < 10))), "image", angle=90, mode="gray"
    )
    top, bottom, left, middle = found[[14, 33, 24, 24], [32, 32, 22, 32], 0]
    assert top > 200
    assert bottom < 55
    assert abs(np.array([left, middle]) - 127.5).max() < 1


def test_emboss_keeps_the_colour_of_what_is_flat():
    pixels = np.full((8, 8, 4), (30, 140, 220, 200), np.uint8)
    assert np.array_equal(apply("emboss", pixels, "image"), pixels)


@pytest.mark.parametrize(("y", "green"), [("up", 1), ("down", -1)])
def test_a_slope_has_one_normal_up_to_its_borders(y, green):
    # It rises to the right and towards the bottom, so it faces left and up.
    expected = np.array([-0.5, 0.25 * green, 1]) / np.sqrt(1.3125)
    assert abs(normals((0.5 * X + 0.25 * Y) / 50, depth=50, y=y) - expected).max() < 1e-3


def test_normals_are_the_same_at_another_scale():
    assert abs(normals(X / 64, 2, depth=64)[:, 6:-6] - np.array([-1, 0, 1]) / np.sqrt(2)).max() < 1e-3


def test_tiling_normals_have_no_seam():
    heights = np.random.default_rng(0).random(X.shape)
    rolled = normals(np.roll(heights, (9, 20), (0, 1)), tile=True, depth=1)
    assert abs(rolled - np.roll(normals(heights, tile=True, depth=1), (9, 20), (0, 1))).max() < 1e-3


def test_kuwahara_removes_noise_and_keeps_an_edge_in_its_place():
    clean = 70 + 110 * (X + 0.4 * Y > 40)
    noisy = gray(clean + np.random.default_rng(0).normal(0, 8, X.shape))
    error = apply("kuwahara", noisy, "image")[..., 0] - clean
    assert error[6:-6].std() < 2.5
    assert abs(error[6:-6]).max() < 15


def test_kuwahara_keeps_a_gradient_smooth():
    found = apply("kuwahara", gray(60 + 2 * X - 1), "image")[20, 12:-12, 0]
    assert (np.diff(found) == 2).all()


def test_kuwahara_of_no_radius_changes_nothing():
    pixels = random_pixels(20, 12)
    assert np.array_equal(apply("kuwahara", pixels, "image", radius=0), pixels)
