"""Corner pins, nine-slices and pictures that are made to tile."""

import cv2
import numpy as np
import pytest
from scipy import ndimage

from graphing import apply, floats, graph, node, picture, random_pixels, wire

SMOOTH = ndimage.gaussian_filter(np.random.default_rng(0).random((60, 80, 3)), (3, 3, 0)).astype(np.float32)
NAMES = ("top_left", "top_right", "bottom_right", "bottom_left")
FRAME = np.float32([(0, 0), (80, 0), (80, 60), (0, 60)])
QUAD = np.float32([(12, 8), (70, 2), (76, 57), (4, 44)])


def pinned(pixels, corners, **inputs):
    positions = dict(zip(NAMES, ((corners - (40, 30)) / (60, -60)).tolist(), strict=True))
    return apply("corner_pin", pixels, "source", dtype="float32", **positions, **inputs)


@pytest.mark.parametrize("corners", [QUAD, QUAD[::-1]], ids=["front", "back"])
@pytest.mark.parametrize("mode", ["to_corners", "from_corners"])
def test_a_corner_pin_is_opencvs_perspective_warp(mode, corners):
    ends = (FRAME, corners) if mode == "to_corners" else (corners, FRAME)
    matrix = cv2.getPerspectiveTransform(*(each - 0.5 for each in ends))
    expected = cv2.warpPerspective(SMOOTH, matrix, (80, 60), borderMode=cv2.BORDER_REPLICATE)
    found = pinned(SMOOTH, corners, mode=mode)
    assert (
        abs(found[..., :3] - expected)[found[..., 3] > 0.99].max() < 0.007
    )  # OpenCV does not average by area.
    assert found[..., 3].sum() == pytest.approx(cv2.contourArea(ends[1]), rel=0.005)


def test_a_picture_that_is_pinned_small_is_averaged():
    stripes = np.zeros((60, 80, 3), np.float32)
    stripes[:, ::2] = 1
    found = pinned(stripes, QUAD / 3.3 + 20)
    assert abs(found[found[..., 3] > 0.99][:, 0] - 0.5).mean() < 0.06


def test_a_repeating_floor_ends_at_the_horizon():
    alpha = pinned(SMOOTH, np.float32([(30, 40), (50, 40), (60, 60), (20, 60)]), edges="repeat")[..., 3]
    assert not alpha[:20].any()
    assert alpha[20:].all()


@pytest.mark.parametrize("corners", [QUAD[[0, 2, 1, 3]], QUAD[[0, 0, 0, 0]]], ids=["crossed", "a point"])
def test_corners_that_no_rectangle_could_have_show_nothing(corners):
    assert not pinned(SMOOTH, corners)[..., 3].any()


PANEL = np.dstack([random_pixels(12, 10)[..., :3], np.full((10, 12), 255, np.uint8)])
BORDERS = {"left": 3, "top": 2, "right": 5, "bottom": 4}


def sliced(size, pixel_art=False, **inputs):
    canvas = {"size": list(size), "pixel_art": pixel_art}
    return apply("nine_slice", PANEL, "source", canvas, **BORDERS, **inputs)


def laid_out(middle_rows, middle_columns):
    return PANEL[np.ix_([0, 1, *middle_rows, 6, 7, 8, 9], [0, 1, 2, *middle_columns, 7, 8, 9, 10, 11])]


def test_a_nine_slice_stretches_only_what_lies_between_its_borders():
    expected = laid_out(np.repeat(range(2, 6), 3), np.repeat(range(3, 7), 5))
    assert np.array_equal(sliced((28, 18), pixel_art=True), expected)
    assert np.array_equal(sliced((56, 36), pixel_art=True, scale=2), expected.repeat(2, 0).repeat(2, 1))
    smooth = sliced((28, 18))
    assert np.array_equal(smooth[-4:, :4], expected[-4:, :4])
    assert np.array_equal(smooth[:3, -6:], expected[:3, -6:])


def test_a_nine_slice_repeats_its_middle_within_a_rectangle_of_its_own():
    expected = laid_out([*range(2, 6)] * 3, [*range(3, 7)] * 5)
    found = apply(
        "nine_slice", PANEL, "source", {"size": [40, 30]}, **BORDERS, middle="repeat", size=[28, 18]
    )
    assert np.array_equal(found[6:-6, 6:-6], expected)
    assert (found[..., 3] > 0).sum() == 28 * 18


def test_borders_that_do_not_fit_shrink():
    expected = laid_out([], []).repeat(2, 0).repeat(2, 1)
    assert np.array_equal(sliced((16, 12), pixel_art=True, scale=5), expected)


def tileable(pixels, **inputs):
    return apply("make_tileable", pixels, "source", dtype="float32", **inputs)[..., :3]


LIT = SMOOTH * np.add.outer(np.linspace(0.2, 0.8, 60), np.linspace(0, 0.6, 80))[..., None].astype(np.float32)


def seam(pixels, axis):
    """The step across the edge, in the picture's mean steps."""
    return abs(pixels.take(0, axis) - pixels.take(-1, axis)).mean() / abs(np.diff(pixels, axis=axis)).mean()


@pytest.mark.parametrize("mode", ["overlap", "patch"])
@pytest.mark.parametrize("axes", ["both", "x", "y"])
def test_a_picture_made_tileable_has_no_seam_along_the_chosen_axes(axes, mode):
    found = tileable(LIT, axes=axes, mode=mode)
    assert [seam(found, axis) < 1.5 for axis in (0, 1)] == [axes != "x", axes != "y"]


def test_a_patch_keeps_the_middle_and_fades_to_the_picture_half_a_canvas_away():
    found = tileable(LIT, mode="patch", axes="x", width=0.25, sharpness=0)
    t = np.clip(1 - (40 - abs(np.arange(80) - 39.5)) / 20, 0, 1)[:, None]
    assert abs(found - (LIT + (np.roll(LIT, 40, 1) - LIT) * (3 * t**2 - 2 * t**3))).max() < 1e-4


def test_even_lighting_takes_out_a_gradient_and_keeps_the_mean():
    found = tileable(LIT, mode="patch", width=0.02, even_lighting=1)
    assert abs(found.reshape(3, 20, 4, 20, 3).mean((1, 3)) / LIT.mean((0, 1)) - 1).max() < 0.04


def test_a_blur_wraps_round_a_picture_that_was_made_tileable():
    nodes = {"source": picture(LIT), "tiles": node("make_tileable", source=wire("source"))}
    found = floats(graph(**nodes, it=node("blur", image=wire("tiles"), sigma=3)))[..., :3]
    assert abs(found - ndimage.gaussian_filter(tileable(LIT), (3, 3, 0), mode="wrap")).max() < 0.002
