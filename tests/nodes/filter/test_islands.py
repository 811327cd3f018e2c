"""Connected parts of a mask, against SciPy's labels."""

from functools import cache

import numpy as np
import pytest
from scipy import ndimage, sparse

from fxloom._render.renderer import Renderer
from graphing import count, graph, node, picture, request_for, wire

WIDTH, HEIGHT = 44, 30
Y, X = np.mgrid[:HEIGHT, :WIDTH]


@cache
def renderer(*_):
    return Renderer(all_live=True)


def found(mask, output="out", canvas=None, scale=1, time=0, source=None, **inputs):
    nodes = {
        "source": picture(np.dstack([mask] * 4).astype(np.float32), filter="nearest"),
        **(source or {}),
        "it": node("islands", mask=wire(next(reversed(source or ["source"]))), **inputs),
        "image": node("output", value=wire(f"it.{output}")),
    }
    content = graph({"size": list(mask.shape[::-1]), **(canvas or {})}, **nodes)
    return request_for(content, renderer(output, str(canvas)), scale=scale).draw(time)[0]


def labels_of(mask, diagonal=False):
    return ndimage.label(mask, np.ones((3, 3)) if diagonal else None)[0]


def labels_on_torus(mask, diagonal):
    index = np.arange(mask.size).reshape(mask.shape)
    steps = [(0, 1), (1, 0), (1, 1), (1, -1)][: 4 if diagonal else 2]
    links = [np.stack([index, np.roll(index, s, (0, 1))])[:, mask & np.roll(mask, s, (0, 1))] for s in steps]
    a, b = np.hstack(links)
    matrix = sparse.coo_array((np.ones(len(a)), (a, b)), shape=(mask.size, mask.size))
    return (sparse.csgraph.connected_components(matrix)[1].reshape(mask.shape) + 1) * mask


def assert_same_parts(values, labels):
    inside = labels > 0
    pairs = set(zip(values[inside], labels[inside], strict=True))
    assert len(pairs) == len(set(values[inside])) == len(set(labels[inside]))
    assert not values[~inside].any()


def random_masks():
    """From dust to one net with holes, in single pixels and in blobs."""
    random = np.random.default_rng(1)
    for share in np.linspace(0.3, 0.8, 12):
        for sigma in (0, 1.5, (0.7, 8), (8, 0.7)):
            noise = ndimage.gaussian_filter(random.random((HEIGHT, WIDTH)), sigma, mode="wrap")
            yield noise < np.quantile(noise, share)


@pytest.mark.parametrize("diagonal", [False, True])
def test_each_island_has_one_value_of_its_own(diagonal):
    for mask in (*random_masks(), X < 0, X >= 0, (X + Y) % 2 == 0):
        assert_same_parts(found(mask, diagonal=diagonal)[..., 0], labels_of(mask, diagonal))


@pytest.mark.parametrize("diagonal", [False, True])
def test_on_a_tiling_canvas_islands_join_across_the_edges(diagonal):
    wavy_plank = (Y + 4 * np.sin(X * 2 * np.pi / WIDTH) + 1) % HEIGHT < 5
    for mask in (*random_masks(), X >= 0, Y % 6 < 4, wavy_plank, np.roll(wavy_plank, 20, 1)):
        values = found(mask, canvas={"tile": True}, diagonal=diagonal)[..., 0]
        assert_same_parts(values, labels_on_torus(mask, diagonal))


def test_two_long_spirals_stay_two_islands():
    place = np.add.outer(1j * (np.arange(256) - 127.5), np.arange(256) - 127.5)
    mask = ((abs(place) / 5 + np.angle(place) / np.pi) % 1 < 0.5) & (abs(place) > 6) & (abs(place) < 126)
    labels = labels_of(mask)
    assert np.sort(np.bincount(labels[mask]))[-2] > 10_000
    assert_same_parts(found(mask)[..., 0], labels)


def boxes_of(labels):
    """Each pixel's box as left, top, right and bottom."""
    boxes = [(x.start, y.start, x.stop, y.stop) for y, x in ndimage.find_objects(labels)]
    return np.array([(0, 0, 1, 1), *boxes])[labels]


def test_center_size_and_uv_are_those_of_the_bounding_box():
    for mask in list(random_masks())[::3]:
        low, high = np.split(boxes_of(labels_of(mask)), 2, axis=2)
        expected = {
            "center": ((low + high) / 2 - (WIDTH / 2, HEIGHT / 2)) / (HEIGHT, -HEIGHT),
            "size": (high - low) / HEIGHT,
            "uv": (np.dstack([X, Y]) + 0.5 - low) / (high - low),
        }
        for output, values in expected.items():
            assert abs(found(mask, output)[..., :2] - values * mask[..., None]).max() < 1e-4


def test_an_island_across_the_edges_of_a_tiling_canvas_keeps_its_box():
    """Even if the corner is within it, or within a hole in it."""
    radius = np.hypot(X - 22, Y - 15)
    mask = (radius < 3) | (abs(radius - 6) < 1.2) | (abs(radius - 11) < 2)
    expected = found(mask, "uv")
    for shift in ((15, 22), (9, 22), (15, 3), (4, 22)):
        moved = found(np.roll(mask, shift, (0, 1)), "uv", {"tile": True})
        assert abs(moved - np.roll(expected, shift, (0, 1))).max() < 1e-4


def test_a_net_that_runs_round_a_tiling_canvas_has_the_size_of_the_canvas():
    mask = (X % 11 < 2) | (Y % 10 < 2)
    assert np.allclose(found(mask, "size", {"tile": True})[mask][:, :2], (WIDTH / HEIGHT, 1))


def test_values_depend_on_the_seed_and_not_on_the_scale_or_the_padding():
    mask = list(random_masks())[5]
    plain = found(mask)[..., 0]
    assert np.array_equal(found(mask, scale=3)[1::3, 1::3, 0], plain)
    assert np.array_equal(found(mask, canvas={"padding": 5})[5:-5, 5:-5, 0], plain)
    assert (found(mask, seed=1)[..., 0] != plain)[mask].all()


def test_islands_split_and_join_as_their_mask_moves_and_nothing_is_compiled():
    cut = node("expression", a=wire("source"), formula="a.a * step(1, abs(uv.x * 44 - time))")
    mask = abs(Y - 15) < 4
    found(mask, source={"cut": cut})
    before = count("programs_compiled")
    for time in (10, 30, 50):
        expected = labels_of(mask & (abs(X + 0.5 - time) > 1))
        assert_same_parts(found(mask, source={"cut": cut}, time=time)[..., 0], expected)
    assert count("programs_compiled") == before
