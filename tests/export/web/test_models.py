"""A model in a browser."""

import numpy as np

import fxloom
from browsing import alike, pixels
from graphing import graph, node, wire
from modelling import fbx_arm, png


def test_a_page_carries_a_model_s_texture_skin_morph_and_clip(exported, tmp_path):
    (tmp_path / "arm.fbx").write_text(
        fbx_arm(png([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]]))
    )
    content = graph(
        {"size": [96, 64]},
        arm=node("model", file="arm.fbx"),
        posed=node("pose", mesh=wire("arm")),
        paint=node("material"),
        thing=node("object_3d", mesh=wire("posed"), color=wire("paint")),
        eye=node("orbit_camera", target=wire("arm.center"), distance=3),
        seen=node("render", camera=wire("eye"), objects=[wire("thing")], smooth_edges=False),
    )
    page, effect = exported(content), fxloom.load(tmp_path / "effect.json")
    early, late = effect.render(time=0), effect.render(time=0.8)
    assert not np.array_equal(early, late)
    assert alike(pixels(page, 0), early)
    assert alike(pixels(page, 0.8), late)
