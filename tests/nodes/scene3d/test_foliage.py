"""The meshes that trees are made of, as arrays."""

import numpy as np
import pytest

from fxloom import FxloomError
from fxloom.node import lift
from fxloom_nodes.scene3d.branching import branches_3d
from fxloom_nodes.scene3d.foliage import leaf_cards, thin_cards
from fxloom_nodes.scene3d.instancing import scatter_3d
from fxloom_nodes.scene3d.mesh_arrays import smooth_normals
from fxloom_nodes.scene3d.mesh_edits import levels_of_detail
from fxloom_nodes.scene3d.meshes import Mesh3D
from fxloom_nodes.scene3d.primitives import sphere_3d

HABITS = ["broadleaf", "conifer"]
BALL = sphere_3d(lift(1), segments=24)


def arrays(mesh):
    (part,) = mesh.parts
    return {"triangles": part.mesh.triangles, **part.mesh.attributes}


def card_area(mesh):
    corners = arrays(mesh)["spread"].reshape(-1, 4, 2)
    sides = (np.linalg.norm(corners[:, at] - corners[:, 0], axis=1) for at in (1, 2))
    return np.multiply(*sides).sum()


@pytest.mark.parametrize("habit", HABITS)
def test_a_tree_has_its_height_and_a_flared_foot_that_reaches_under_the_ground(habit):
    wood, crown = (arrays(mesh)["position"] for mesh in branches_3d(habit, height=10, thickness=0.06))
    assert crown[:, 1].max() == pytest.approx(10, rel=0.05)
    assert crown[:, 1].min() == pytest.approx(3, abs=0.5)
    assert -1 < wood[:, 1].min() < -0.3
    foot = wood[abs(wood[:, 1]) < 0.1]
    assert np.abs(foot[:, ::2].max(axis=0) + foot[:, ::2].min(axis=0)).max() < 0.25
    assert np.linalg.norm(foot[:, ::2], axis=1).mean() > 0.3 * 1.3


@pytest.mark.parametrize("habit", HABITS)
def test_the_triangles_of_a_tree_face_the_way_of_its_normals(habit):
    for mesh in map(arrays, branches_3d(habit)):
        used = np.unique(mesh["triangles"])
        agreement = (smooth_normals(mesh["triangles"], mesh["position"]) * mesh["normal"]).sum(axis=1)
        assert (agreement[used] > 0.5).mean() > 0.95


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("value", [-1e9, 0, 1e9])
def test_any_proportions_give_a_finite_tree(habit, value):
    for name in ("height", "width", "clearance", "thickness"):
        for boughs in (1, 5):
            wood, crown = branches_3d(habit, boughs=boughs, seed=-1, **{name: value})
            for mesh in (wood, thin_cards(leaf_cards(crown, count=8))):
                assert all(np.isfinite(values).all() for values in arrays(mesh).values()), name


def test_another_seed_grows_another_tree():
    first, second = (arrays(branches_3d(seed=seed).crown)["position"] for seed in (0, 1))
    assert np.abs(first - second).max() > 0.1


def test_cards_cover_a_mesh_evenly_and_as_many_times_over_as_asked():
    cards = leaf_cards(BALL, count=200, cover=3, droop=0)
    assert card_area(cards) == pytest.approx(3 * 4 * np.pi, rel=0.1)
    ways = arrays(cards)["normal"][::4]
    nearest = np.sort(np.linalg.norm(ways[:, None] - ways, axis=2), axis=1)[:, 1]
    assert len(ways) == 200
    assert nearest.min() > 0.5 * np.sqrt(4 * np.pi / 200)


def test_cards_under_others_are_darker():
    cards = arrays(leaf_cards(BALL))
    height, light = cards["position"][:, 1], cards["color"][:, 0]
    assert light[height < -0.5].mean() < 0.8 * light[height > 0.5].mean()


def test_thinning_keeps_whole_cards_and_most_of_their_area():
    cards = leaf_cards(BALL, count=200, droop=0)
    fewer = thin_cards(cards, 0.25)
    assert arrays(fewer)["triangles"].shape == (100, 3)
    assert len(arrays(fewer)["position"]) == 200
    assert 0.75 < card_area(fewer) / card_area(cards) <= 1.05


def test_thinning_leaves_a_mesh_of_one_piece_as_it_is():
    assert np.allclose(arrays(thin_cards(BALL, 0))["position"], arrays(BALL)["position"], atol=1e-6)


def test_no_mesh_has_no_cards_and_too_many_are_refused():
    assert leaf_cards(Mesh3D(())).parts == ()
    with pytest.raises(FxloomError, match="`count` is 1,000,000; it must be from 1 to 20,000"):
        leaf_cards(BALL, count=1_000_000)


def test_scattered_levels_that_are_shaded_alike_are_one_draw():
    cards = leaf_cards(BALL)
    assert len(scatter_3d(levels_of_detail([cards, thin_cards(cards)])).parts) == 1
    assert len(scatter_3d(levels_of_detail([cards, BALL])).parts) == 2
