"""Noise has no one right picture, so these test its statistics and its geometry."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from fields import HEIGHT, WIDTH, drawn, field, positions
from graphing import floats, graph, node, wire

KINDS = ("gradient", "value", "simplex")
NOISES = {
    **{kind: ("noise", {"kind": kind}) for kind in KINDS},
    **{f"fbm {mode}": ("fbm", {"mode": mode, "scale": 8}) for mode in ("plain", "ridged", "turbulent")},
    "voronoi": ("voronoi", {"scale": 12}),
    "curl": ("curl_noise", {"scale": 6}),
    "white": ("white_noise", {}),
}
EVERY_NOISE = pytest.mark.parametrize(("type", "inputs"), NOISES.values(), ids=NOISES)
LARGE = {"size": [256, 256]}


def likeness(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


@EVERY_NOISE
def test_another_seed_gives_an_unrelated_noise(type, inputs):
    first, *others = (field(type, seed=seed, **inputs) for seed in (0, 1, -1, 2**24, 2**24 + 1))
    assert all(abs(likeness(first, other)) < 0.3 for other in others)
    assert abs(likeness(*others[-2:])) < 0.3


@EVERY_NOISE
def test_a_noise_evolves_gradually_and_comes_round(type, inputs):
    start, soon, later, end = (field(type, evolve=evolve, **inputs) for evolve in (0, 0.01, 0.25, 3))
    assert likeness(start, soon) > 0.97
    assert likeness(start, later) < 0.6
    assert abs(end - start).max() < 2e-3


@EVERY_NOISE
def test_padding_and_scale_move_no_noise(type, inputs):
    plain = field(type, **inputs)
    assert abs(field(type, {"padding": 5}, **inputs)[5:-5, 5:-5] - plain).max() < 1e-3
    tripled = floats(graph({"size": [WIDTH, HEIGHT]}, it=node(type, **inputs)), scale=3)
    assert abs(tripled[1::3, 1::3, 0] - plain).max() < 1e-3


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("evolve", [0, 0.125])
def test_noise_spreads_evenly_about_a_half_and_is_seldom_clipped(kind, evolve):
    values = field("noise", LARGE, kind=kind, scale=32, evolve=evolve)
    assert values.mean() == pytest.approx(0.5, abs=0.03)
    assert 0 <= values.min() < 0.1 and 0.9 < values.max() <= 1
    assert ((values == 0) | (values == 1)).mean() < 0.06


@pytest.mark.parametrize("kind", KINDS)
def test_noise_has_no_creases_between_its_cells(kind):
    """At 128 pixels to a cell, a crease would bend it by some thousandths."""
    values = field("noise", LARGE, kind=kind, scale=2).astype(float)
    for lines in (values, values.T):
        unclipped = (abs(lines[:-2] - 0.5) < 0.49) & (abs(lines[2:] - 0.5) < 0.49)
        assert abs(np.diff(lines, 2, axis=0))[unclipped].max() < 1.2e-3


@pytest.mark.parametrize("kind", KINDS)
def test_scale_counts_square_cells_from_the_top_left(kind):
    wide = field("noise", {"size": [192, 128]}, kind=kind, scale=16)
    assert abs(wide[:64, :64] - field("noise", {"size": [64, 64]}, kind=kind, scale=8)).max() < 1e-4
    assert np.diff(wide, axis=0).std() == pytest.approx(np.diff(wide, axis=1).std(), rel=0.15)


@pytest.mark.parametrize("type", ["noise", "fbm", "voronoi", "curl_noise"])
def test_a_wired_position_is_where_the_noise_is_read(type):
    read = drawn(it=node(type, position=[0.25 + 0.5 / HEIGHT, 0.125 - 0.5 / HEIGHT]))
    assert np.allclose(read, drawn(it=node(type))[24, 64], atol=1e-4)


def octave_amplitudes(**inputs):
    """How strong the noise is in the bands that 8, 32 and 128 cells fill."""
    values = field("fbm", {"size": [512, 512]}, tile=True, lacunarity=4, **inputs)
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(512, 1 / 512)] * 2))
    power = abs(np.fft.fft2(values)) ** 2
    return np.sqrt(
        [power[(frequency > cells * 0.3) & (frequency <= cells * 1.2)].sum() for cells in (8, 32, 128)]
    )


@pytest.mark.parametrize("gain", [0.4, 0.8])
def test_each_octave_is_lacunarity_times_as_fine_and_gain_times_as_strong(gain):
    coarse, middle, fine = octave_amplitudes(scale=8, octaves=3, gain=gain)
    assert [middle / coarse, fine / middle] == pytest.approx([gain, gain], rel=0.2)
    assert octave_amplitudes(scale=8, octaves=2, gain=gain)[2] < 0.15 * middle


def test_turbulence_has_its_creases_and_ridges_their_crests_where_the_noise_crosses_a_half():
    away = abs(field("noise", scale=4) - 0.5).ravel()
    turbulent, ridged = (field("fbm", scale=4, octaves=1, mode=m).ravel() for m in ("turbulent", "ridged"))
    order = np.argsort(away)[away[np.argsort(away)] < 0.49]
    assert np.diff(turbulent[order]).min() > -1e-4 and turbulent[order[0]] < 0.01
    assert np.diff(ridged[order]).max() < 1e-4 and ridged[order[0]] > 0.99


@pytest.mark.parametrize(("octaves", "same_as"), [(0, 1), (-3, 1), (10**9, 16)])
def test_octaves_are_kept_from_1_to_16(octaves, same_as):
    assert np.array_equal(field("fbm", octaves=octaves), field("fbm", octaves=same_as))


def test_white_noise_is_uniform_and_unlike_its_neighbours():
    values = field("white_noise", LARGE)
    assert abs(np.sort(values, None) - np.linspace(0, 1, values.size)).max() < 0.01
    for shift in ((0, 1), (1, 0), (1, 1), (0, 16), (16, 0)):
        assert abs(likeness(values, np.roll(values, shift, (0, 1)))) < 0.02


def test_white_noise_comes_in_squares_of_its_size():
    assert np.array_equal(
        field("white_noise", size=4), field("white_noise")[:16, :24].repeat(4, 0).repeat(4, 1)
    )


@pytest.mark.parametrize("tile", [False, True])
def test_curl_noise_swirls_without_gathering(tile):
    flow = drawn({"size": [300, 200]}, it=node("curl_noise", scale=1.3, tile=tile))
    (right_down, right_across), (up_down, up_across) = np.gradient(flow[..., 0]), np.gradient(flow[..., 1])
    divergence, curl = (right_across - up_down)[1:-1, 1:-1], (up_across + right_down)[1:-1, 1:-1]
    assert divergence.std() < 0.01 * curl.std()
    assert 0.2 < np.hypot(flow[..., 0], flow[..., 1]).mean() < 1


def test_a_warp_by_curl_noise_carries_its_source_along_the_flow():
    flow = node("curl_noise", distance=0.1)
    origin = drawn(
        flow=flow, at=node("position_2d"), it=node("warp", source=wire("at"), offset=wire("flow.offset"))
    )
    assert abs(positions() - origin[..., :2] @ [1, 1j] - 0.1 * drawn(it=flow)[..., :2] @ [1, 1j]).max() < 1e-5


def voronoi_points(**inputs):
    """The point that each pixel belongs to, as a 2D position, over a canvas with room for the neighbours."""
    cells = node("voronoi", scale=6, **inputs)
    mosaic = node("warp", source=wire("at"), offset=wire("cells.offset"))
    return drawn({"padding": 32}, cells=cells, at=node("position_2d"), it=mosaic)[..., :2]


def distinct(points):
    flat = points.reshape(-1, 2)
    _, first = np.unique(np.floor(flat * 6 + [4.5, 3]), axis=0, return_index=True)
    return flat[first]


PLACES = np.dstack([positions().real, positions().imag])


@pytest.mark.parametrize(("metric", "norm"), [("euclidean", 2), ("manhattan", 1), ("chebyshev", np.inf)])
@pytest.mark.parametrize("evolve", [0, 0.3])
def test_voronoi_is_the_distance_to_the_nearest_of_its_points(metric, norm, evolve):
    points = distinct(voronoi_points(metric=metric, evolve=evolve))
    nearest, owner = KDTree(points).query(PLACES, p=norm)
    assert abs(field("voronoi", scale=6, metric=metric, evolve=evolve) - 6 * nearest).max() < 1e-4
    if metric == "euclidean":
        random = field("voronoi", scale=6, evolve=evolve, output="random")
        assert (
            len(set(zip(owner.flat, random.flat, strict=True)))
            == len(set(owner.flat))
            == len(set(random.flat))
        )


def test_a_cells_edge_is_the_distance_to_the_nearest_bisector():
    points = distinct(voronoi_points())
    distances, which = KDTree(points).query(PLACES, 20)
    apart = np.linalg.norm(points[which[..., 1:]] - points[which[..., :1]], axis=-1)
    expected = ((distances[..., 1:] ** 2 - distances[..., :1] ** 2) / (2 * apart)).min(-1)
    assert abs(field("voronoi", scale=6, output="edge") - 6 * expected).max() < 1e-3


def test_voronoi_without_randomness_is_a_square_grid():
    y, x = (np.mgrid[:HEIGHT, :WIDTH] + 0.5) / 16 % 1 - 0.5
    assert abs(field("voronoi", scale=4, randomness=0) - np.hypot(x, y)).max() < 1e-5
