"""Masks by colour, lightness and channel, and changing a mask's edge."""

import numpy as np
import pytest
from scipy.ndimage import distance_transform_edt

import fxloom
from fields import HEIGHT, drawn, positions
from graphing import apply, floats, graph, node, picture, random_pixels, value_of, wire

GREYS = np.array([[[level, level, level, 255] for level in range(256)]], np.uint8)
BEYOND = (abs(positions()) - 0.25) * HEIGHT
"""Pixels from the edge of a disc."""


def mask_of(type, pixels, **inputs):
    return apply(type, pixels, "image", dtype="float32", **inputs)[..., 0]


def grey(lightness):
    """Oklab's lightness is the cube root of a grey's light."""
    return [lightness**3] * 3 + [1]


@pytest.mark.parametrize(
    ("lightness", "share"), [(0.5, 1), (0.41, 1), (0.59, 1), (0.7, 0.5), (0.81, 0), (0.19, 0)]
)
def test_a_colour_mask_is_full_within_the_tolerance_and_fades_over_the_softness(lightness, share):
    found = value_of("color_mask", image=grey(lightness), colors=[grey(0.5)], tolerance=0.1, softness=0.2)
    assert found[0] == pytest.approx(share, abs=2e-3)


@pytest.mark.parametrize(("tolerance", "share"), [(0.51, 0), (0.53, 1)])
def test_colours_are_as_far_apart_as_in_oklab(tolerance, share):
    """Red is (0.628, 0.225, 0.126) and green (0.866, −0.234, 0.179), which are 0.520 apart."""
    assert (
        value_of("color_mask", image="#ff0000", colors=["#00ff00"], tolerance=tolerance, softness=0)[0]
        == share
    )


def test_no_tolerance_picks_exactly_the_listed_colours():
    found = mask_of("color_mask", GREYS, colors=["#030303", "#fefefe"], tolerance=0, softness=0)
    assert np.flatnonzero(found).tolist() == [3, 254]


def test_no_colours_pick_nothing():
    assert not mask_of("color_mask", GREYS, colors=[]).any()


def test_ignoring_shading_matches_a_colour_in_shadow_and_not_another_hue():
    def share(color, ignore):
        inputs = {"colors": [[0.8, 0.2, 0.1, 1]], "tolerance": 0.02, "softness": 0, "ignore_shading": ignore}
        return value_of("color_mask", image=color, **inputs)[0]

    assert [share([0.2, 0.05, 0.025, 1], 0), share([0.2, 0.05, 0.025, 1], 1)] == [0, 1]
    assert share([0.2, 0.8, 0.1, 1], 1) == 0


def test_too_many_colours_are_refused_with_the_limit():
    with pytest.raises(fxloom.FxloomError, match="1,000 colours; the limit is"):
        value_of("color_mask", colors=["#ffffff"] * 1000)


@pytest.mark.parametrize(
    ("type", "inputs"), [("color_mask", {"colors": ["#ffffff"]}), ("luminance_mask", {})]
)
def test_a_mask_is_no_stronger_than_the_pictures_alpha(type, inputs):
    assert value_of(type, image="#ffffff33", **inputs)[0] == pytest.approx(0.2)


def test_a_luminance_mask_takes_the_stored_greys_in_its_range_with_both_ends():
    found = mask_of("luminance_mask", GREYS, low=51 / 255, high=153 / 255, softness=0)
    assert np.array_equal(found[0], [51 <= level <= 153 for level in range(256)])


def test_a_luminance_mask_fades_on_both_sides():
    found = mask_of("luminance_mask", GREYS, low=100 / 255, high=150 / 255, softness=40 / 255)
    assert found[0, [59, 80, 100, 150, 170, 191]] == pytest.approx([0, 0.5, 1, 1, 0.5, 0], abs=1e-3)


@pytest.mark.parametrize(
    ("color", "share"), [([0, 1, 0], 1), ([1, 0, 0], 0), ([0, 0, 1], 0), ([9, 9, 9], 1)], ids=str
)
def test_highlights_are_judged_by_luminance_and_include_light_beyond_white(color, share):
    assert mask_of("luminance_mask", np.float32([[[*color, 1]]]), low=0.8, high=1, softness=0) == share


@pytest.mark.parametrize("colorspace", ["auto", "data"])
@pytest.mark.parametrize(("index", "channel"), list(enumerate(["red", "green", "blue", "alpha"])))
def test_a_channel_mask_gives_the_files_own_values(index, channel, colorspace):
    pixels = random_pixels(20, 10)
    mask = node("channel_mask", image=wire("source"), channel=channel)
    found = floats(graph(source=picture(pixels, colorspace=colorspace), it=mask))
    assert abs(found[..., 0] * 255 - pixels[..., index]).max() < 0.01


@pytest.mark.parametrize(
    ("operation", "table"),
    [
        ("union", [0, 1, 1, 1, 0.75, 1]),
        ("intersect", [0, 0, 0, 1, 0.25, 0]),
        ("subtract", [0, 0, 1, 0, 0.5, 1]),
        ("exclude", [0, 1, 1, 0, 0.5, 1]),
    ],
)
def test_masks_combine_as_sets_do_and_stay_from_0_to_1(operation, table):
    pairs = [(0, 0), (0, 1), (1, 0), (1, 1), (0.75, 0.25), (5, -5)]
    assert [value_of("combine_masks", a=a, b=b, operation=operation)[0] for a, b in pairs] == table


def reshaped(type, mask, canvas=None, **inputs):
    source = picture(np.dstack([mask] * 4).astype(np.float32), colorspace="data")
    red = node("channel_mask", image=wire("source"))
    return drawn(canvas, source=source, red=red, it=node(type, mask=wire("red"), **inputs))[..., 0]


@pytest.mark.parametrize("amount", [7, 0.5, -2.5, -10])
def test_growing_a_disc_changes_its_radius_by_that_many_pixels(amount):
    found = reshaped("grow_mask", np.clip(0.5 - BEYOND, 0, 1), amount=amount)
    assert abs(found - np.clip(0.5 - BEYOND + amount, 0, 1)).max() < 0.13


@pytest.mark.parametrize("amount", [1, 2, 3])
def test_pixel_art_grows_and_shrinks_by_whole_pixels(amount):
    block = np.zeros(BEYOND.shape, bool)
    block[20:40, 30:60] = True
    grown = reshaped("grow_mask", block, {"pixel_art": True}, amount=amount)
    assert set(np.unique(grown)) == {0, 1}
    assert grown[distance_transform_edt(~block) <= amount].all()
    assert not grown[distance_transform_edt(~block) > amount + 0.5].any()
    shrunk = reshaped("grow_mask", block, {"pixel_art": True}, amount=-amount)
    assert np.array_equal(shrunk, distance_transform_edt(block) > amount)


@pytest.mark.parametrize(("level", "amount"), [(1, -20), (0, 20), (1, -1e9), (0, 1e9)])
def test_a_mask_with_no_edge_neither_grows_nor_shrinks(level, amount):
    assert (reshaped("grow_mask", BEYOND * 0 + level, amount=amount) == level).all()


@pytest.mark.parametrize(("type", "port"), [("grow_mask", "amount"), ("feather_mask", "width")])
def test_an_amount_of_zero_leaves_a_soft_mask_alone(type, port):
    soft = np.clip(0.5 - BEYOND / 9, 0, 1)
    assert np.allclose(reshaped(type, soft, **{port: 0}), soft, atol=1e-6)


@pytest.mark.parametrize(("side", "middle"), [("center", 0), ("inside", -5), ("outside", 5)])
def test_feathering_fades_over_its_width_on_its_side(side, middle):
    found = reshaped("feather_mask", np.clip(0.5 - BEYOND, 0, 1), width=10, side=side)
    t = np.clip(0.5 - (BEYOND - middle) / 10, 0, 1)
    assert abs(found - (3 * t**2 - 2 * t**3)).max() < 0.02
