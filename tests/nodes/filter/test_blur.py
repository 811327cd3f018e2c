"""Gaussian blur, against SciPy's."""

import numpy as np
import OpenImageIO as oiio
import pytest
from scipy.ndimage import gaussian_filter

import fxloom
from graphing import (
    apply,
    count,
    effect,
    graph,
    node,
    picture,
    random_pixels,
    sprite,
    to_encoded,
    to_linear,
    wire,
)

SIGMAS = [0.5, 1, 2.7, 4.99, 5, 9.99, 10, 20, 33, 40, 80, 100]
"""The picture is halved again at 5, 10, 20, 40 and 80, and the error is largest just there."""


def blurring(pixels, canvas=None):
    sigma = node("parameter", kind="float", value=1)
    soft = node("blur", image=wire("source"), sigma=wire("sigma"))
    return effect(graph(canvas, source=picture(pixels), sigma=sigma, soft=soft))


def true_blur(values, sigma):
    return gaussian_filter(values, (sigma, sigma, 0)[: values.ndim], mode="nearest", truncate=5)


def blocks(width, height):
    """Harder than a photograph: black and white in each channel, and borders unlike what lies within."""
    cells = np.random.default_rng(1).integers(0, 2, (height // 17 + 1, width // 19 + 1, 3), np.uint8)
    pixels = (cells * 255).repeat(17, 0).repeat(19, 1)[:height, :width].copy()
    pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1] = 255, 0, 0, 255
    return pixels


@pytest.mark.parametrize("size", [(256, 128), (201, 133), (7, 90), (1, 1)], ids=str)
def test_it_is_within_2_of_255_of_a_true_gaussian_at_every_pixel(size):
    pixels = blocks(*size)
    soft = blurring(pixels)
    for sigma in SIGMAS:
        found, expected = soft.render(sigma=sigma, dtype="float32"), true_blur(pixels / 255, sigma)
        assert abs(found[..., :3] - expected).max() < 2 / 255, sigma
        assert abs(to_encoded(found[..., :3]) - to_encoded(expected)).max() < 2 / 255, sigma
        assert abs(found[..., 3] - 1).max() < 1e-5


def test_it_blurs_light_rather_than_encoded_values():
    pixels = random_pixels(61, 47)[..., :3]
    soft = blurring(pixels)
    for sigma in SIGMAS:
        expected = to_encoded(true_blur(to_linear(pixels / 255), sigma)) * 255
        assert abs(soft.render(sigma=sigma)[..., :3] - expected).max() < 1.5, sigma


@pytest.mark.parametrize("sigma", [0.5, 3, 12])
def test_a_sprite_gets_no_dark_fringe(sigma):
    pixels = np.zeros((65, 65, 4), np.uint8)
    pixels[25:40, 25:40] = (255, 200, 40, 255)
    found = blurring(pixels).render(sigma=sigma)
    assert abs(found[..., 3] - true_blur(pixels[..., 3] * 1.0, sigma)).max() < 2
    assert (found[found[..., 3] > 0][:, :3] == (255, 200, 40)).all()


@pytest.mark.parametrize("sigma", [0, -3])
def test_no_sigma_changes_nothing_even_at_16_bits(sigma):
    pixels = random_pixels(301, 203, np.uint16)
    pixels[:5, :, 3] = 0
    assert np.array_equal(blurring(pixels).render(sigma=sigma, dtype="uint16"), pixels)


@pytest.mark.parametrize("sigma", [4, 15, 60])
def test_another_scale_draws_the_same_picture(sigma):
    pixels = np.pad(blocks(152, 102), ((4, 4), (4, 4), (0, 0)), "edge")
    soft = blurring(pixels)

    def halved(values):
        return values.reshape(values.shape[0] // 2, 2, -1, 2, 4).mean((1, 3))

    small, whole, large = (soft.render(sigma=sigma, scale=s, dtype="float32") for s in (0.5, 1, 2))
    assert abs(small - halved(whole)).max() < 4 / 255
    assert abs(halved(large) - whole).max() < 4 / 255


def test_it_spreads_into_the_padding():
    found = blurring(np.full((20, 30, 4), 255, np.uint8), {"padding": 12}).render(sigma=3)
    assert abs(found[..., 3] - true_blur(np.pad(np.full((20, 30), 255.0), 12), 3)).max() < 1


def test_data_is_blurred_as_four_plain_numbers():
    pixels = random_pixels(40, 30)
    content = graph(
        source=picture(pixels, colorspace="data"), soft=node("blur", image=wire("source"), sigma=2)
    )
    assert abs(effect(content).render() - true_blur(pixels * 1.0, 2)).max() < 1


def test_animating_sigma_compiles_nothing_after_the_first_frame():
    # The padding makes these shaders this test's own, whatever ran before it.
    soft = node("blur", image=wire("source"), sigma={"keys": [[0, 0], [1, 100]]})
    animated = effect(graph({"padding": 7}, source=picture(sprite()), soft=soft))
    animated.render(time=0)
    before = count("programs_compiled")
    frames = [animated.render(time=time) for time in (0.005, 0.03, 0.07, 0.15, 0.3, 0.6, 1)]
    assert count("programs_compiled") == before
    assert len({frame.tobytes() for frame in frames}) == len(frames)


def test_nan_and_infinity_in_an_exr_do_not_spread(tmp_path):
    pixels = np.full((41, 41, 3), 0.25, np.float32)
    pixels[10, 10], pixels[20, 30], pixels[30, 10] = np.nan, np.inf, -np.inf
    assert oiio.ImageBuf(pixels).write(str(tmp_path / "faulty.exr"))
    with pytest.warns(fxloom.Notice, match="NaN"):
        found = apply("blur", str(tmp_path / "faulty.exr"), "image", dtype="float32", sigma=3)
    assert abs(found[..., :3] - 0.25).max() < 0.02


@pytest.mark.parametrize("column", range(300, 304))
def test_a_thin_bright_line_is_within_1_of_255_wherever_it_falls(column):
    pixels = np.zeros((4, 600, 3), np.uint8)
    pixels[:, column] = 255
    soft = blurring(pixels)
    for sigma in (10, 14.9, 15, 20):
        found = soft.render(sigma=sigma, dtype="float32")[..., :3]
        assert abs(to_encoded(found) - to_encoded(true_blur(pixels / 255, sigma))).max() < 1 / 255, sigma
