"""Printing screens."""

import numpy as np
import pytest

from graphing import apply, floats, graph, node, random_pixels, render, wire

SHAPES = ["round", "square", "diamond", "line", "cross"]
BLACK_INK = {"mode": "ink", "ink": "#000000"}


def printed(canvas=None, zoom=1, **inputs):
    content = graph({"size": [400, 240], **(canvas or {})}, it=node("halftone", **{"scale": 0.05, **inputs}))
    return floats(content, scale=zoom)[..., :3]


def test_the_default_dots_on_white():
    found = render(graph({"size": [1000, 600]}, it=node("halftone")))[..., 0]
    assert abs(int(found[10, 10]) - 128) <= 1
    assert found[0, 0] == 255
    assert (255 - found).mean() / 127.5 == pytest.approx(0.28, abs=0.01)
    assert abs(found - np.tile(found[:20, :20].astype(int), (30, 50))).max() <= 1
    assert len(np.unique(found)) > 4


@pytest.mark.parametrize(
    ("shape", "area"), list(zip(SHAPES, [np.pi * 0.09, 0.36, 0.18, 0.6, 0.84], strict=True))
)
@pytest.mark.parametrize("angle", [0, 33])
def test_each_shape_covers_its_own_area(shape, area, angle):
    assert 1 - printed(shape=shape, angle=angle, **BLACK_INK).mean() == pytest.approx(area, abs=0.005)


def test_the_grid_turns_counter_clockwise():
    found = printed(shape="line", angle=45, **BLACK_INK)[..., 0]
    assert abs(found[:-5, 5:] - found[5:, :-5]).max() < 1e-3  # Up and to the right is along a line.
    assert abs(found[5:, 5:] - found[:-5, :-5]).max() > 0.9


def test_ink_is_any_colour_and_the_radius_may_vary_by_pixel():
    dots = node("halftone", color="#ffffff", mode="ink", ink="#3060c0", scale=0.05, radius=wire("place.y"))
    found = render(graph({"size": [400, 400]}, uv=node("uv"), place=node("split", value=wire("uv")), it=dots))
    assert found[110, 10].tolist() == [0x30, 0x60, 0xC0, 255]
    widths = [(found[row, :20, 0] < 190).sum() for row in (50, 110, 170)]
    assert widths == pytest.approx([5, 11, 17], abs=1)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_mono_screen_keeps_every_tone_and_prints_black_and_white_clean(shape):
    def tone(level):
        return printed(color=[level] * 3, mode="mono", ink="#000000", shape=shape, angle=20)

    assert [tone(level).mean() for level in (0.05, 0.2, 0.5, 0.9)] == pytest.approx(
        [0.05, 0.2, 0.5, 0.9], abs=0.012
    )
    assert tone(0).max() < 1e-3
    assert tone(1).min() > 1 - 1e-3


@pytest.mark.parametrize("color", [(0.8, 0.3, 0.1), (0.05, 0.4, 0.5), (0.3, 0.3, 0.3), (1, 0, 1)])
def test_four_screens_average_to_the_colour(color):
    assert printed(color=list(color), mode="cmyk", scale=0.025).mean((0, 1)) == pytest.approx(
        color, abs=0.015
    )


def test_grey_is_printed_with_black_alone_at_45_degrees():
    four = printed(color=[0.4] * 3, mode="cmyk")
    assert four == pytest.approx(printed(color=[0.4] * 3, mode="mono", ink="#000000", angle=45), abs=1e-4)


def test_a_screen_too_fine_to_draw_gives_the_flat_tone():
    assert printed(color=[0.3] * 3, mode="cmyk", zoom=0.05) == pytest.approx(0.3, abs=1e-4)


@pytest.mark.parametrize("shape", SHAPES)
def test_dots_are_hard_on_pixel_art_and_absent_at_no_radius(shape):
    assert set(printed({"pixel_art": True}, shape=shape, angle=10, **BLACK_INK).flat) == {0, 1}
    assert printed(shape=shape, radius=0, scale=0.0125, **BLACK_INK).min() == 1


@pytest.mark.parametrize("mode", ["darken", "ink", "mono", "cmyk"])
def test_alpha_is_kept(mode):
    pixels = random_pixels(30, 20)
    assert np.array_equal(apply("halftone", pixels, "color", mode=mode, scale=0.1)[..., 3], pixels[..., 3])


@pytest.mark.parametrize(("shape", "norm"), [("round", 2), ("diamond", 1), ("square", np.inf)])
@pytest.mark.parametrize("radius", [0.3, 0.6])
def test_dots_finer_than_a_pixel_give_an_even_tone_of_their_area(shape, norm, radius):
    cell = np.mgrid[-0.5:0.5:1000j, -0.5:0.5:1000j]
    area = (np.linalg.norm(cell, norm, axis=0) < radius).mean()
    it = node("halftone", scale=1 / 16, radius=radius, darken=0, shape=shape)
    assert np.abs(render(graph({"size": [16, 16]}, it=it))[..., 0] - 255 * (1 - area)).max() < 1.5
