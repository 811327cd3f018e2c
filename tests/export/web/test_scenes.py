"""A walker on a height map, and blended and mirrored objects, in a browser."""

import numpy as np
import pytest
from PIL import Image

import fxloom
import shader_node_cases
from browsing import alike, pixels
from graphing import graph, node, wire
from scenes import formula, scene


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_the_camera_follows_a_walker_over_a_height_map(exported, tmp_path, dtype):
    x, z = np.meshgrid(*[np.linspace(0, 6, 32)] * 2)
    Image.fromarray(((np.sin(x) * np.cos(z) + 1) / 2 * np.iinfo(dtype).max).astype(dtype)).save(
        tmp_path / "map.png"
    )
    content = graph(
        {"size": [96, 64]},
        map=node("texture", file="map.png", colorspace="data"),
        height=formula("a.x * 2", "map"),
        laid=node("project_down", source=wire("height"), size=[10, 10]),
        lift=formula("vec3(0, a, 0)", "laid"),
        sheet=node("plane_3d", size=[10, 10], cells=32),
        hills=node("object_3d", mesh=wire("sheet"), offset=wire("lift")),
        walker=node("group", graph="lib:walker", ground=wire("laid")),
        hand=node("parameter", kind="vec3", value=[-1, 1, 1]),
        ghost=node(
            "object_3d", mesh=wire("walker.mesh"), scale=wire("hand"), alpha={"keys": [[0, 1], [1, 0.5]]}
        ),
        eye=node("orbit_camera", target=wire("walker.position"), distance=9),
        seen=node(
            "render", camera=wire("eye"), objects=[wire("hills"), wire("walker.object"), wire("ghost")]
        ),
    )
    page, effect = exported(content), fxloom.load(tmp_path / "effect.json")
    assert not alike(effect.render(time=0), effect.render(time=1))
    for time in (0, 1):
        assert alike(pixels(page, time), effect.render(time=time))


def test_blended_objects_are_sorted_as_the_camera_moves(exported):
    def glass(color, height):
        place = [0, height, 0]
        return node("object_3d", mesh=wire("sheet"), color=color, alpha=0.5, position=place, sides="both")

    content = scene(
        ["red", "green", "blue"],
        settings={"background": "#000000"},
        camera=node("camera", position={"keys": [[0, [0, 5, 1]], [1, [0, -5, 1]]]}),
        sheet=node("plane_3d"),
        red=glass("#ff0000", 0.5),
        green=glass("#00ff00", -0.5),
        blue=glass("#0000ff", -0.5),
    )
    page = exported(content)
    # 188, 137 and 99 are 1/2, 1/4 and 1/8 in sRGB. Blue is level with green, and wired after it.
    for time, expected in ((0, (188, 99, 137)), (1, (99, 137, 188))):
        assert pixels(page, time)[32, 32, :3] == pytest.approx(expected, abs=2)


@pytest.mark.parametrize("case", [shader_node_cases.flat, shader_node_cases.arena])
def test_derivatives_matrices_spaces_and_parallax_match_the_render(exported, tmp_path, case):
    assert alike(pixels(exported(case()), 0), fxloom.load(tmp_path / "effect.json").render())
