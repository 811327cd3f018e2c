"""The sphere that holds a model through its clips."""

import numpy as np
import pytest

from graphing import floats, graph, node, wire
from modelling import Gltf, about_z

ROD = [[0, 0, 0], [2, 0, 0], [1, 0, 0]]


def bounds(file, tmp_path, **transform):
    nodes = {
        "file": node("model", file=str(file.save(tmp_path / "rod.glb"))),
        "moved": node("transform_3d", mesh=wire("file"), **transform),
        "bounds": node("animation_bounds", mesh=wire("moved")),
        "both": node("expression", formula="vec4(a, b)", a=wire("bounds.center"), b=wire("bounds.radius")),
    }
    return floats(graph({"size": [1, 1]}, **nodes))[0, 0]


def rod(positions=ROD):
    file = Gltf()
    file.add("nodes", mesh=file.mesh(positions))
    return file


def test_it_holds_the_rest_pose_and_every_clip(tmp_path):
    file = rod()
    assert bounds(file, tmp_path) == pytest.approx([1, 0, 0, 1])
    file.clip("slide", (0, "translation", [0, 1], [[0, 0, 0], [4, 0, 0]], "LINEAR"))
    file.clip("swing", (0, "rotation", [0, 1], [about_z(0), about_z(180)], "LINEAR"))
    # The tip sweeps half a circle from (2, 0) over (0, 2) to (-2, 0), and slides to (6, 0).
    assert bounds(file, tmp_path) == pytest.approx([2, 1, 0, np.hypot(4, 1)], abs=0.01)


def test_it_follows_the_mesh_s_transforms(tmp_path):
    found = bounds(rod(), tmp_path, position=[0, 0, 5], rotation=[0, 0, 90], scale=[3, 3, 3])
    assert found == pytest.approx([0, 3, 5, 3], abs=1e-5)


def test_it_holds_a_morph_that_a_clip_plays(tmp_path):
    file = Gltf()
    target = {"POSITION": file.array([[0, 0, 0], [6, 0, 0], [0, 0, 0]])}
    file.add("nodes", mesh=file.mesh(ROD, targets=[target]))
    file.clip("stretch", (0, "weights", [0, 1], [0, 1], "LINEAR"))
    assert bounds(file, tmp_path) == pytest.approx([4, 0, 0, 4])


def test_one_far_vertex_of_a_large_mesh_counts(tmp_path):
    positions = np.random.default_rng(0).uniform(-1, 1, (30_000, 3))
    positions[12_347] = 9, 0, 0
    center_x, *_, radius = bounds(rod(positions), tmp_path)
    assert center_x + radius >= 9
