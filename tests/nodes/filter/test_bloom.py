"""Bloom, and the two nodes that it is made of."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from graphing import apply, floats, graph, node, picture, random_pixels, value_of, wire


def lamp(alpha_around=1):
    pixels = np.full((128, 160, 4), (0, 0, 0, alpha_around), np.float32)
    pixels[56:72, 70:86] = (5, 2.5, 0, 1)
    return pixels


@pytest.mark.parametrize(("peak", "excess"), [(0.4, 0), (0.5, 0), (1, 0.125), (1.5, 0.5), (4, 3)])
def test_highlights_are_the_light_above_a_rounded_threshold_in_the_same_hue(peak, excess):
    found = value_of("highlights", color=[peak, peak / 2, 0], threshold=1, knee=0.5)
    assert found == pytest.approx([excess, excess / 2, 0, 1], abs=1e-6)


def test_transparent_pixels_have_no_highlights():
    assert value_of("highlights", color=[3, 3, 3, 0])[:3].tolist() == [0, 0, 0]


def test_light_adds_to_the_opaque_and_gives_the_transparent_just_enough_alpha():
    light = [0.2, 0.1, 0]
    assert value_of("add_light", color=[0.9, 0.5, 0.3], light=light) == pytest.approx([1.1, 0.6, 0.3, 1])
    assert value_of("add_light", color=[0, 0, 1, 0], light=light) == pytest.approx([1, 0.5, 0, 0.2], abs=1e-6)


def test_the_halo_is_the_mean_of_five_gaussians():
    excess = lamp()[..., :3] * 0.8
    halo = np.mean([gaussian_filter(excess, (s, s, 0), mode="nearest") for s in (48, 24, 12, 6, 3)], axis=0)
    found = apply("bloom", lamp(), "image", dtype="float32", threshold=1, size=48, intensity=0.5)
    assert abs(found[..., :3] - lamp()[..., :3] - 0.5 * halo).max() < 0.01
    assert (found[..., 3] == 1).all()


def test_bloom_spreads_into_transparent_pixels_and_looks_the_same_over_black():
    opaque, clear = (apply("bloom", lamp(alpha), "image", dtype="float32", size=24) for alpha in (1, 0))
    assert clear[64, 92, 3] > 0.1
    assert abs(clear[..., :3] * clear[..., 3:] - opaque[..., :3]).max() < 1e-4


def test_a_picture_below_the_threshold_is_unchanged():
    pixels = random_pixels(30, 20)
    assert np.array_equal(apply("bloom", pixels, "image", threshold=1.5), pixels)


def test_bloom_is_the_same_at_another_scale():
    content = graph(source=picture(lamp()), it=node("bloom", image=wire("source"), size=64))
    small, whole = floats(content, scale=0.5), floats(content)
    assert abs(small - whole.reshape(64, 2, 80, 2, 4).mean((1, 3))).max() < 0.03
