"""Blurs that differ from pixel to pixel, against SciPy and against apertures drawn by OpenCV."""

import cv2
import numpy as np
import pytest
from scipy import ndimage

from fxloom._render.renderer import Renderer
from graphing import count, floats, graph, node, picture, request_for, wire

Y, X = np.mgrid[:64, :96] + 0.5
BLOCKS = np.kron(np.random.default_rng(0).random((8, 12)) > 0.5, np.ones((8, 8)))


def content(type, pixels, steer=None, **inputs):
    """`steer` is the name of an input and a formula for it."""
    pixels = np.dstack([pixels] * 3) if pixels.ndim == 2 else pixels
    nodes = {"source": picture(pixels.astype(np.float32))}
    if steer:
        nodes["steer"], inputs[steer[0]] = node("expression", formula=steer[1]), wire("steer")
    return graph(**nodes, it=node(type, image=wire("source"), **inputs))


def filtered(*args, scale=1, **inputs):
    return floats(content(*args, **inputs), scale=scale)[..., 0]


def test_a_variable_blur_is_the_gaussian_of_each_pixels_own_sigma():
    columns = [ndimage.gaussian_filter(BLOCKS, 12 * x / 96, mode="nearest")[:, int(x)] for x in X[0]]
    error = abs(filtered("variable_blur", BLOCKS, ("amount", "uv.x"), sigma=12) - np.transpose(columns))
    assert error.max() < 0.06
    assert error.mean() < 0.012


def test_a_variable_blur_leaves_the_picture_at_0_and_is_a_plain_blur_at_1():
    found = filtered("variable_blur", BLOCKS, ("amount", "step(0.5, uv.x)"), sigma=6)
    assert np.array_equal(found[:, :48], BLOCKS[:, :48])
    assert abs(found - ndimage.gaussian_filter(BLOCKS, 6, mode="nearest"))[:, 48:].max() < 0.006


def aperture(radius, blades=0, angle=90):
    """The share of a point's light that falls on each pixel, from a drawing 32 times as large."""
    side = 2 * int(radius) + 3
    turns = np.radians(angle) + np.arange(blades or 360) * 2 * np.pi / (blades or 360)
    corners = (np.stack([np.cos(turns), -np.sin(turns)], 1) * radius + side / 2) * 32 - 0.5
    large = cv2.fillConvexPoly(np.zeros((side * 32, side * 32)), np.round(corners).astype(np.int32), 1.0)
    return large.reshape(side, 32, side, 32).sum((1, 3)) / large.sum()


@pytest.mark.parametrize(("radius", "blades", "angle"), [(3.4, 0, 0), (20, 0, 0), (9, 3, 90), (12.5, 6, 20)])
def test_bokeh_spreads_each_point_over_the_aperture(radius, blades, angle):
    expected = ndimage.convolve(BLOCKS, aperture(radius, blades, angle), mode="nearest")
    found = filtered("bokeh", BLOCKS, radius=radius, blades=blades, angle=angle, highlights=0)
    assert abs(found - expected).max() < 0.012


def test_the_amount_scales_bokehs_radius_at_each_pixel():
    found = filtered("bokeh", BLOCKS, ("amount", "floor(uv.x * 3) / 2"), radius=10, highlights=0)
    assert np.array_equal(found[:, :32], BLOCKS[:, :32])
    for columns, radius in ((slice(32, 64), 5), (slice(64, 96), 10)):
        expected = ndimage.convolve(BLOCKS, aperture(radius), mode="nearest")
        assert abs(found - expected)[:, columns].max() < 0.012


def test_highlights_brighten_the_disc_of_a_light_and_leave_flat_areas_alone():
    night = np.where(X < 48, 0.01, 0.6)
    night[31:33, 23:25] = 1
    plain, boosted = (filtered("bokeh", night, radius=8, highlights=each) for each in (0, 0.5))
    assert boosted[28, 20] > 5 * plain[28, 20]
    assert abs(boosted - night)[:, 60:].max() < 1e-5


def test_a_very_bright_point_leaves_no_streak_in_its_row():
    dim = 0.01 * BLOCKS + 0.003
    sun = np.where((X == 4.5) & (Y == 30.5), 6e4, dim)
    with_sun, without = (filtered("bokeh", each, radius=4, highlights=0) for each in (sun, dim))
    assert abs(with_sun - without)[:, 24:].max() < 1e-7


@pytest.mark.parametrize(
    ("type", "inputs"), [("bokeh", {}), ("variable_blur", {"amount": 0.4}), ("slope_blur", {})]
)
def test_the_colour_of_clear_pixels_never_shows(type, inputs):
    disc = np.hypot(X - 48, Y - 32) < 12
    found = floats(content(type, np.dstack([disc, ~disc, 0 * X, disc]), **inputs))
    assert (found[..., 3] > 0).sum() > disc.sum()
    assert abs(found[found[..., 3] > 1e-4][:, :3] - (1, 0, 0)).max() < 1e-3
    assert not found[:, :12, 3].any()


@pytest.mark.parametrize(("mode", "reduce"), [("average", np.mean), ("min", np.min), ("max", np.max)])
def test_a_slope_blur_gathers_along_the_way_up_a_cone(mode, reduce):
    smooth, radius = ndimage.gaussian_filter(BLOCKS, 2), np.hypot(X - 48, Y - 32)
    shares = (1 - step / radius for step in (np.linspace(0, 10, 101) if mode == "average" else range(11)))
    places = ([31.5 + (Y - 32) * share, 47.5 + (X - 48) * share] for share in shares)
    expected = reduce([ndimage.map_coordinates(smooth, place, order=1) for place in places], axis=0)
    cone = "height", "-length((uv - 0.5) * canvas) / 20"
    error = abs(filtered("slope_blur", smooth, cone, distance=10, mode=mode) - expected)
    assert error[(radius > 13) & (radius < 30)].max() < 0.012


def test_a_gentle_slope_gives_a_shorter_smear():
    found = filtered("slope_blur", X, ("height", "uv.x * 96 / 128"), distance=20)
    assert abs(found - (X + 20 / 2 / 2))[:, 4:80].max() < 0.02


SIZES = {"bokeh": "radius", "variable_blur": "sigma", "slope_blur": "distance"}


@pytest.mark.parametrize("type", SIZES)
def test_the_picture_is_the_same_at_twice_the_scale(type):
    smooth = ndimage.gaussian_filter(BLOCKS, 2) * 0.5
    steer = "height" if type == "slope_blur" else "amount", "length(uv - 0.5) * 2"
    doubled = filtered(type, smooth, steer, scale=2).reshape(64, 2, 96, 2).mean((1, 3))
    assert abs(doubled - filtered(type, smooth, steer)).mean() < 0.003


@pytest.mark.parametrize("type", SIZES)
def test_a_live_size_compiles_nothing(type):
    renderer = Renderer(all_live=True)

    def compiled_after(*sizes):
        for size in sizes:
            request_for(content(type, BLOCKS, **{SIZES[type]: size}), renderer).draw(0)
        return count("programs_compiled")

    assert compiled_after(60, 3) == compiled_after(0, 1.7, 11, 40)
