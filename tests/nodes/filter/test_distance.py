"""Distance fields, against geometry and SciPy's exact transform."""

import numpy as np
import pytest
from scipy.ndimage import distance_transform_edt, gaussian_filter

from graphing import floats, graph, node, picture, wire

Y, X = np.mgrid[:131, :201] + 0.5
CIRCLE = np.hypot(X - 90.3, Y - 60.7) - 41.2


def distances(alpha, canvas=None, output="out", scale=1, reach=1000):
    pixels = np.dstack([alpha] * 4).astype(np.float32)
    field = node("distance_field", image=wire("source"), reach=reach)
    content = graph(
        canvas, source=picture(pixels), field=field, image=node("output", value=wire(f"field.{output}"))
    )
    return floats(content, scale=scale)[..., 0]


def exact(mask):
    """SciPy measures to the centre of the nearest pixel across the edge, half a pixel further."""
    return np.where(mask, 0.5 - distance_transform_edt(mask), distance_transform_edt(~mask) - 0.5)


@pytest.mark.parametrize("pixel_art", [False, True])
@pytest.mark.parametrize(("smoothing", "share"), [(6, 0.3), (2, 0.5), (0, 0.002), (0, 0.5)])
def test_a_hard_mask_matches_the_exact_transform(smoothing, share, pixel_art):
    noise = gaussian_filter(np.random.default_rng(2).normal(size=X.shape), smoothing)
    mask = noise < np.quantile(noise, share)
    found = distances(mask, {"pixel_art": pixel_art})
    assert np.array_equal(found < 0, mask)
    # A lone pixel is known by the middles of its sides, and SciPy takes it for a disc.
    assert abs(found - exact(mask)).max() < 0.6
    assert abs(found - exact(mask)).mean() < 0.15


@pytest.mark.parametrize(("ramp", "error"), [(1, 0.125), (1.5, 0.15), (2, 0.125), (8, 0.125)])
def test_an_antialiased_edge_is_found_to_a_fraction_of_a_pixel(ramp, error):
    """A ramp of 1.5 pixels is the worst: in places its values are those of a ramp of 1."""
    assert abs(distances(np.clip(0.5 - CIRCLE / ramp, 0, 1)) - CIRCLE).max() < error


def test_a_nearly_level_edge_gives_a_field_without_ripples():
    line = (Y - 60 - 0.05 * X) / np.hypot(1, 0.05)
    assert abs(distances(np.clip(0.5 - line, 0, 1)) - line)[:, 10:-10].max() < 0.02


def test_one_pixel_in_a_corner_reaches_the_far_corner():
    mask = (X < 1) & (Y < 1)
    assert abs(distances(mask) - exact(mask)).max() < 0.6


@pytest.mark.parametrize("reach", [1, 6, 7, 30])
def test_reach_only_clamps(reach):
    found = distances(np.clip(0.5 - CIRCLE, 0, 1), reach=reach)
    assert abs(found - np.clip(CIRCLE, -reach, reach)).max() < 0.125


def test_a_mask_with_no_edge_is_at_the_reach_everywhere():
    assert (distances(X * 0, reach=9) == 9).all()
    assert (distances(X * 0 + 1, reach=9) == -9).all()


@pytest.mark.parametrize("scale", [0.5, 2])
def test_distances_are_in_canvas_pixels_at_any_scale(scale):
    y, x = (np.mgrid[: int(130 * scale), : int(200 * scale)] + 0.5) / scale
    found = distances(np.clip(0.5 - CIRCLE / 4, 0, 1)[:130, :200], scale=scale)
    assert abs(found - (np.hypot(x - 90.3, y - 60.7) - 41.2)).max() < 0.3


def test_padding_gives_an_opaque_picture_an_edge():
    found = distances(np.ones((21, 21)), {"padding": 5})
    assert found[15, :7] == pytest.approx([4.5, 3.5, 2.5, 1.5, 0.5, -0.5, -1.5], abs=1e-3)


def test_the_texture_runs_from_1_inside_to_0_outside():
    found = distances(X < 100, output="texture", reach=10)
    assert found[50, [0, 94, 99, 100, 200]] == pytest.approx([1, 0.775, 0.525, 0.475, 0], abs=1e-4)
