"""The techniques of `halftone_shading` and `painted_stage`, in those graphs with a few wires changed."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from fxloom._api.effect import Effect
from graphing import floats, graph, node, parse, to_linear, wire

GRAPHS = Path(__file__).parents[2] / "graphs"


def rewired(name, size, changes, **added):
    """`changes` holds new inputs by node."""
    path = GRAPHS / f"{name}.json"
    content = json.loads(path.read_text())
    content["canvas"]["size"] = size
    content["nodes"] |= added
    for id, inputs in changes.items():
        content["nodes"][id]["inputs"] |= inputs
    return Effect(parse(content, path))


def unit(vector):
    return np.array(vector) / np.linalg.norm(vector)


@pytest.fixture(scope="module")
def white_ball():
    """It fills the middle 400 pixels of 480 by 432, since the camera sees 5.4 m from top to bottom."""
    changes = {
        "hero": {"mesh": wire("globe"), "position": [0, 0, 0]},
        "dots": {"color": "#ffffff"},
        "scene": {"objects": [wire("hero")]},
        "image": {"value": wire("scene")},
    }
    return rewired("halftone_shading", [480, 432], changes, globe=node("sphere_3d", radius=2.5, segments=96))


@pytest.mark.parametrize(("light", "shade"), [((-1, 1, 1), (32, 96, 208)), ((3, -1, 2), (64, 160, 16))])
def test_a_dot_s_radius_is_one_less_n_dot_l_and_its_colour_is_shade_color(white_ball, light, shade):
    values = {"light": light, "shade_color": "#" + bytes(shade).hex(), "scale": 0.05, "angle": 0}
    cells = white_ball.render(dtype="float32", **values)[..., :3].reshape(18, 24, 20, 24, 3)
    ink, separate, solid = to_linear(np.array(shade) / 255), [], 0
    for row, column in np.ndindex(18, 20):
        x, y = (column * 24 + 12 - 240) / 200, (216 - row * 24 - 12) / 200
        if np.hypot(x, y) > 0.85:
            continue
        radius, cell = 1 - unit(light) @ (x, y, np.sqrt(1 - x * x - y * y)), cells[row, :, column]
        if radius < 0.45:
            covered = ((1 - cell) / (1 - ink)).mean()
            assert np.sqrt(max(covered, 0) / np.pi) == pytest.approx(radius, abs=0.02)
            separate.append(radius)
        if radius > 0.15:
            assert cell[12, 12] == pytest.approx(ink, abs=1e-3)
        if radius > 0.85:
            assert abs(cell - ink).max() < 1e-3
            solid += 1
    assert min(separate) < 0.02 < 0.4 < max(separate)
    assert solid > 3


PROBES = {"crate": (3.75, 0.66, 0.75), "wall": (0.5, 1.5, -3.4), "cask": (-2.75, 0.45, 0.26)}
"""Points above the floor that lie to the right of the lantern, behind it, and to its left."""


@pytest.fixture(scope="module")
def red_at():
    """The character sets off from the lantern's right, at (2.15, 0.3), and takes 3 s over a quarter lap."""
    changes = {
        "walker": {"path_phase": 0.25},
        "carried_caster": {"casts": wire("carries")},
        "image": {"value": wire("lit")},
    }
    stage = rewired("painted_stage", [320, 180], changes, carries=node("parameter", kind="bool", value=True))
    eye = np.array((0, 4.3, 10.6))
    forward = unit((0, 1.25, 0) - eye)
    up, focal = np.cross((1, 0, 0), forward), 90 / np.tan(np.radians(28.5 / 2))

    @cache
    def frame(time, carries):
        return stage.render(time=time, carries=carries, dtype="float32")

    def read(point, time, carries):
        way = point - eye
        x, y = np.array((way[0], -way @ up)) * focal / (way @ forward) + (160, 90)
        return frame(time, carries)[int(y), int(x), 0]

    return read


@pytest.mark.parametrize(("time", "behind"), [(0, "crate"), (3, "wall"), (6, "cask")])
def test_the_carried_cone_darkens_the_3d_object_behind_the_character_and_no_other(red_at, time, behind):
    for name, point in PROBES.items():
        left = red_at(point, time, True) / red_at(point, time, False)
        assert left < 0.6 if name == behind else left == pytest.approx(1), name


def test_the_character_drops_a_shadow_mapped_shadow_too(red_at):
    # The moon lies towards (0.04, 0.72, -0.69), so this is the shadow of its head, 1 m up.
    spot = (2.15 - 0.04 / 0.72, 0, 0.3 + 0.69 / 0.72)
    assert red_at(spot, 0, False) / red_at(spot, 6, False) == pytest.approx(1 - 0.6, abs=0.05)


def test_a_render_s_depth_gives_back_each_pixel_s_place_in_the_world():
    content = graph(
        {"size": [32, 24]},
        eye=node("camera", position=[1, 2, 2], target=[1, 0, -1], field_of_view=40),
        plane=node("plane_3d", size=[40, 40]),
        floor=node("object_3d", mesh=wire("plane"), position=[0, 0.5, 0]),
        scene=node("render", camera=wire("eye"), objects=[wire("floor")]),
        place=node("position_from_depth", camera=wire("eye"), depth=wire("scene.depth")),
    )
    across, down = np.meshgrid(np.arange(32) - 15.5, np.arange(24) - 11.5)
    rays = across[..., None] * (1, 0, 0) - down[..., None] * unit((0, 3, -2))
    rays += unit((0, -2, -3)) * 12 / np.tan(np.radians(20))
    assert np.allclose(floats(content)[..., :3], (1, 2, 2) - 1.5 * rays / rays[..., 1:2], atol=5e-3)
