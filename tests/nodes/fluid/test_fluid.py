"""The fluid's nodes and groups, measured with NumPy."""

from functools import cache

import numpy as np
import pytest
from scipy import ndimage

from graphing import effect, floats, graph, node, picture, wire
from repeat_cases import formula


def data(*channels):
    zeros = np.zeros_like(channels[0])
    return np.dstack([*channels, *[zeros] * (3 - len(channels)), zeros + 1]).astype(np.float32)


@cache
def projection(tile):
    return effect(
        graph(
            {"tile": tile, "padding": 0},
            source=picture(data(np.zeros((2, 2))), colorspace="data"),
            flow=formula("x.xy", x="source"),
            solid=formula("x.z", x="source"),
            it=node("group", graph="lib:fluid_pressure", flow=wire("flow"), solid=wire("solid")),
            image=node("output", value=wire("it.velocity")),
        )
    )


def outflow(u, v):
    """`u` crosses each cell's left side, and `v` goes up through its top."""
    return np.roll(u, -1, 1) - u + v - np.roll(v, -1, 0)


FLOWS = {
    "smooth": lambda x, y: (np.sin(2 * np.pi * x), np.sin(np.pi * y)),
    "jet": lambda x, y: (0 * x, np.exp(-((x - 0.55) ** 2 + (y - 0.7) ** 2) * 100)),
    "rough": lambda x, y: np.random.default_rng(0).normal(size=(2, *x.shape)),
}


@pytest.mark.parametrize("flow", FLOWS)
@pytest.mark.parametrize(
    ("size", "has_obstacle", "tile"),
    [
        ((256, 256), False, False),
        ((256, 256), True, False),
        ((171, 96), True, False),
        ((90, 51), False, True),
        ((341, 96), False, False),
        ((129, 65), False, False),
        ((129, 65), False, True),
        ((193, 97), False, True),
    ],
)
def test_pressure_removes_95_percent_of_the_divergence(flow, size, has_obstacle, tile):
    x, y = np.meshgrid(*((np.arange(side) + 0.5) / side for side in size))
    solid = (np.hypot(x - 0.4, y - 0.5) < 0.13) & has_obstacle
    closed = [solid | np.roll(solid, 1, axis) for axis in (1, 0)]
    closed[0][:, 0] = closed[1][0] = not tile
    u, v = FLOWS[flow](x, y)
    found = projection(tile).render(source=data(u, v, solid), dtype="float32")
    before, after = outflow(u * ~closed[0], v * ~closed[1]), outflow(found[..., 0], found[..., 1])
    assert np.linalg.norm(after) < 0.05 * np.linalg.norm(before)
    assert not found[..., 0][closed[0]].any()
    assert not found[..., 1][closed[1]].any()


def test_pressure_leaves_a_swirl_as_it_is():
    corners = np.pad(np.random.default_rng(1).normal(size=(31, 47)), 1)
    u, v = np.diff(corners, axis=0)[:, :-1], np.diff(corners, axis=1)[:-1]
    found = projection(False).render(source=data(u, v), dtype="float32")
    np.testing.assert_allclose(found[..., :2], np.dstack([u, v]), atol=1e-4)


def test_advection_moves_a_blob_with_the_flow_and_keeps_its_peak():
    content = graph(
        {"size": [96, 48], "step_rate": 20, "padding": 0},
        blob=formula("exp(-dot(pixel - (20.5, 35.5), pixel - (20.5, 35.5)) / 32)"),
        held=node("delay", initial=wire("blob"), value=wire("moved")),
        moved=node("advect", value=wire("held"), velocity=[30 / 48, 10 / 48], seconds=1 / 20),
        image=node("output", value=wire("held")),
    )
    found = floats(content, time=1)[..., 0]
    assert ndimage.center_of_mass(found) == pytest.approx((25, 50), abs=0.3)
    assert 0.85 < found.max() <= 1  # Bilinear steps alone would leave 0.6.


def test_neighbours_are_the_next_pixels_of_a_grid_of_its_own_size():
    content = graph(
        {"size": [40, 20], "padding": 0},
        place=formula("uv"),
        next=node("neighbors", value=wire("place")),
        gaps=formula(
            "vec2(r.x - l.x, d.y - u.y)", l="next.left", r="next.right", u="next.above", d="next.below"
        ),
        drawn=node("buffer", value=wire("gaps")),
        coarse=node("at_resolution", value=wire("drawn"), size=[8, 5]),
    )
    assert floats(content)[10, 20, :2] == pytest.approx([2 / 8, 2 / 5])


@cache
def plume():
    knobs = {"buoyancy": 1.5, "vorticity": 0, "shelf": 0}
    return effect(
        graph(
            {"size": [48, 48], "step_rate": 20, "padding": 0},
            **{name: node("parameter", value=value) for name, value in knobs.items()},
            solid=formula("shelf * (abs(uv.y - 0.55) < 0.06)", shelf="shelf"),
            it=node(
                "group",
                graph="lib:fluid",
                buoyancy=wire("buoyancy"),
                vorticity=wire("vorticity"),
                obstacle=wire("solid"),
                cells=48,
                dye_cells=48,
            ),
            shown=formula("vec3(v, ink.a)", v="it.velocity", ink="it.image"),
        )
    )


def plume_with(**values):
    return plume().render(time=2, dtype="float32", **values)


def test_hot_smoke_rises_unless_it_has_no_buoyancy_or_a_shelf_stops_it():
    assert plume_with()[:20, :, 2].max() > 0.1
    assert plume_with(buoyancy=0)[:32, :, 2].max() < 1e-6
    stopped = plume_with(shelf=1)
    assert stopped[:23, :, 2].max() < 1e-3 < stopped[30:33, :, 2].max()


def test_vorticity_strengthens_the_swirls():
    def curl(flow):
        return np.linalg.norm(np.gradient(flow[..., 1], axis=1) + np.gradient(flow[..., 0], axis=0))

    assert curl(plume_with(vorticity=12)) > 1.2 * curl(plume_with())
