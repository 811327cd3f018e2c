"""Bump mapping, parallax occlusion, and reads at a chosen mip level."""

import numpy as np
import pytest

from graphing import floats, graph, node, picture, wire
from scenes import at, formula, ground, scene

WIDE = node("plane_3d", size=[8, 4])


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


@pytest.mark.parametrize(
    "height", ["0.5 * sin(a.x) + a.z", "0.5 * sin(uv.x * 8 - 4) + uv.y * 4"], ids=["position", "uv"]
)
def test_a_bump_s_normal_is_that_of_the_raised_surface(height):
    nodes = {
        "here": node("position_3d"),
        "height": formula(height, "here"),
        "raised": node("bump", height=wire("height"), depth=0.8),
        "it": node("object_3d", mesh=wire("mesh"), normal=wire("raised")),
    }
    normals = floats(scene(["it"], show="scene.normal", mesh=WIDE, **nodes))[16:48, :, :3]
    x = ground()[0][16:48] + 1 / 16  # The slope is measured to the next pixel.
    assert normals == pytest.approx(unit(np.dstack([-0.4 * np.cos(x), 1 + 0 * x, -0.8 + 0 * x])), abs=1e-3)


def through_relief(height, source="a", tiles=1, **inputs):
    """A plane seen at 45° from +x, whose red is 4 + the x that `source` is read at. Also each pixel's x."""
    nodes = {
        "camera": node(
            "orthographic_camera", position=[9, 9, 0], target=[0, 0, 0], size=4 * np.sqrt(2).item()
        ),
        "here": node("position_3d"),
        "x": formula("a.x + 4", "here"),
        "source": formula(source, "x"),
        "height": formula(height, "x"),
        "deep": node("parallax", source=wire("source"), height=wire("height"), **inputs),
        "tiled": node("tile", source=wire("deep"), count=[tiles, 1]),
        "it": node("object_3d", mesh=wire("mesh"), color=wire("tiled")),
    }
    return floats(scene(["it"], mesh=WIDE, **nodes))[:, 32, 0], (np.arange(64) + 0.5) / 8


@pytest.mark.parametrize(("source", "height"), [("a", "a / 8"), ("uv.x * 8", "uv.x")], ids=["position", "uv"])
def test_parallax_shows_where_the_ray_meets_a_slope(source, height):
    seen, x = through_relief(height, source, depth=2)
    # The ray sinks as far as it travels, and the floor at p is 2 (1 - p / 8) deep: x - p = 2 - p / 4.
    assert seen[20:] == pytest.approx((x[20:] - 2) / 0.75, abs=0.01)


def test_a_wall_hides_what_is_behind_it():
    seen, x = through_relief("a > 3 && a < 4", depth=1, steps=64)
    expected = np.where((x > 3) & (x < 4), x, np.where((x > 4) & (x < 5), 4, x - 1))
    assert seen[8:] == pytest.approx(expected[8:], abs=0.02)


def test_parallax_has_no_seam_where_it_is_tiled():
    seen, x = through_relief("0", "uv.x + 1", tiles=3, depth=0.5)
    assert seen == pytest.approx(x * 3 / 8 % 1 + 1 - 0.5 * 3 / 8, abs=0.003)


NOISE = np.random.default_rng(0).random((32, 32, 4), np.float32)


def level_of(index):
    """The mean of each block of `NOISE`."""
    return NOISE.reshape(32 >> index, 1 << index, 32 >> index, 1 << index, 4).mean(axis=(1, 3))


def at_level(level, side, source=None, **canvas):
    nodes = {"source": picture(NOISE, colorspace="data", **source or {}), "level": formula(level)}
    it = node("mip_level", source=wire("source"), level=wire("level"))
    return floats(graph({"size": [side, side], **canvas}, **nodes, it=it))


@pytest.mark.parametrize("index", [0, 2, 5])
@pytest.mark.parametrize(
    "options",
    [{}, {"source": {"filter": "nearest"}}, {"pixel_art": True}],
    ids=["linear", "nearest", "pixel art"],
)
def test_a_mip_level_is_the_mean_of_blocks_of_the_picture(index, options):
    assert at_level(str(index), 32 >> index, **options) == pytest.approx(level_of(index), abs=3e-3)


def test_the_level_can_differ_by_pixel_and_blends_between_two():
    pixels = at_level("uv.x < 0.5 ? 99 : 4.5", 2)
    assert pixels[0, 0] == pytest.approx(level_of(5)[0, 0], abs=3e-3)
    assert pixels[0, 1] == pytest.approx((level_of(5)[0, 0] + level_of(4)[0, 1]) / 2, abs=3e-3)


def test_a_level_wraps_on_a_tiling_canvas_and_leaves_the_padding_clear():
    # The first pixel's centre is a quarter of a texel from that of the level's first, towards the far edges.
    weights = np.array([0.75, 0.25])
    wrapped = np.einsum("y,x,yxc->c", weights, weights, level_of(4))
    assert at_level("4", 4, tile=True)[0, 0] == pytest.approx(wrapped, abs=3e-3)
    padded = at_level("4", 4, padding=1)
    assert padded[1, 1] == pytest.approx(level_of(4)[0, 0], abs=3e-3)
    assert not padded[0].any()


def test_an_offset_reads_a_chosen_level():
    nodes = {
        "source": picture(NOISE, colorspace="data"),
        "mean": node("mip_level", source=wire("source"), level=5),
        "lift": formula("(0, a.x, 0)", "mean"),
        "it": node("object_3d", mesh=wire("mesh"), offset=wire("lift")),
    }
    depth = floats(scene(["it"], show="scene.depth", mesh=WIDE, **nodes))
    assert at(depth, 3, 1)[0] == pytest.approx(10 - NOISE[..., 0].mean(), abs=3e-3)
