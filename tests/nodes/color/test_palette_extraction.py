"""Extracting a palette, and using it."""

import numpy as np
from scipy.cluster.vq import kmeans2

from graphing import apply, floats, graph, node, picture, render, to_linear, wire

COLORS = np.uint8([(20, 10, 40), (150, 30, 40), (40, 120, 200), (90, 200, 80), (250, 240, 200)])
"""From dark to light."""
INDICES = np.random.default_rng(0).choice([0, 2, 3, 4], (50, 70))
INDICES[31, 17] = 1
ART = COLORS[INDICES]


def palette(pixels, count):
    return apply("extract_palette", pixels, "image", {"size": [count, 1]}, count=count)[0, :, :3]


def test_every_colour_of_pixel_art_is_found_exactly_even_if_one_pixel_has_it():
    assert np.array_equal(palette(ART, 5), COLORS)


def test_spare_entries_repeat_the_colours_evenly_and_clear_pixels_do_not_count():
    alpha = np.where(INDICES == 3, 100, 255).astype(np.uint8)
    assert np.array_equal(palette(np.dstack([ART, alpha]), 8), COLORS[[0, 1, 2, 4]].repeat(2, 0))


def test_a_clear_picture_gives_black():
    assert not palette(np.zeros((4, 4, 4), np.uint8), 3).any()


def test_the_greys_of_a_large_picture_are_the_centres_that_scipy_finds():
    """A grey's Oklab lightness is the cube root of its linear value."""
    random, means = np.random.default_rng(1), np.array([0.3, 0.5, 0.68, 0.88])
    lightness = random.choice(means, (300, 400), p=[0.5, 0.1, 0.3, 0.1]) + random.normal(0, 0.035, (300, 400))
    expected = kmeans2(lightness.ravel(), means, 30, minit="matrix")[0]
    found = palette(np.dstack([lightness**3] * 3).astype(np.float32), 4)
    assert abs(np.cbrt(to_linear(found[:, 0] / 255)) - expected).max() < 0.005


FOUND = {"source": picture(ART), "found": node("extract_palette", image=wire("source"), count=5)}


def test_quantize_takes_the_whole_palette_in_place_of_the_colours_beside_it():
    noisy = np.clip(ART + np.random.default_rng(2).integers(-4, 5, ART.shape), 0, 255).astype(np.uint8)
    it = node("quantize", color=wire("noisy"), palette=["#160c2a", wire("found")])
    assert np.array_equal(render(graph(**FOUND, noisy=picture(noisy), it=it))[..., :3], ART)


def test_palette_swap_takes_a_palette_and_an_adjusted_copy_of_it():
    halved = node("multiply", a=wire("found"), b=0.5)
    it = node("palette_swap", color=wire("source"), from_=[wire("found")], to=[wire("halved")])
    found = floats(graph(**FOUND, halved=halved, it=it))
    assert abs(found[..., :3] - to_linear(ART / 255) / 2).max() < 1e-4


def test_the_gradient_has_the_colours_as_evenly_spaced_stops():
    ramp = node("expression", formula="floor(uv.x * 5) / 4")
    it = node("gradient_map", value=wire("ramp"), gradient=wire("found.gradient"))
    assert np.array_equal(render(graph({"size": [5, 1]}, **FOUND, ramp=ramp, it=it))[0, :, :3], COLORS)
