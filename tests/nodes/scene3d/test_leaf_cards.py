"""Leaf cards lie on a mesh as it is sized, moved, copied and posed."""

import pytest

from graphing import floats, node, wire
from modelling import SQUARE, Gltf
from scenes import METRES, SIDE, formula, ground, middle_of, scene


def covered(crown, time=0, **nodes):
    """Where cards over a mesh are seen from above."""
    cards = node("leaf_cards", mesh=wire("crown"), count=200)
    content = scene(["bush"], crown=crown, cards=cards, bush=node("object_3d", mesh=wire("cards")), **nodes)
    return floats(content, time=time)[..., 3]


def area(alpha):
    return alpha.sum() * (METRES / SIDE) ** 2


def test_they_take_the_size_and_the_place_of_the_mesh():
    small = covered(
        node("transform_3d", mesh=wire("ball"), position=[2, 0, -1]), ball=node("sphere_3d", radius=1.25)
    )
    large = covered(node("sphere_3d", radius=2.5))
    assert middle_of(small) == pytest.approx([2, -1], abs=0.1)
    assert area(large) == pytest.approx(4 * area(small), rel=0.05)
    assert area(large) == pytest.approx(3.14 * 2.5**2, rel=0.35)


def test_each_copy_and_each_merged_mesh_gets_cards():
    nodes = {
        "number": node("instance"),
        "place": formula("vec3(4 * a - 2, 0, 0)", "number"),
        "box": node("box_3d"),
    }
    copies = node("instances_3d", mesh=wire("box"), count=2, position=wire("place"))
    moved = {id: node("transform_3d", position=[x, 0, 0]) for id, x in (("a", -2), ("b", 2))}
    for alpha in (
        covered(copies, **nodes),
        covered(node("merge_meshes", meshes=[wire("a"), wire("b")]), **moved),
    ):
        for side in (-1, 1):
            assert middle_of(alpha * (ground()[0] * side > 0)) == pytest.approx([2 * side, 0], abs=0.1)


def test_they_follow_a_clip(tmp_path):
    file = Gltf()
    part = file.add("nodes", mesh=file.mesh(SQUARE, mode=5))
    file.clip("slide", (part, "translation", [0, 2], [(0, 0, 0), (4, 0, 0)], "LINEAR"))
    model = node("model", file=str(file.save(tmp_path / "a.glb")))
    assert middle_of(covered(node("pose", mesh=wire("file")), 1, file=model))[0] == pytest.approx(2, abs=0.1)
