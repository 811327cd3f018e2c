"""Blend modes, depth test and write, back faces, billboards and sorted copies."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from graphing import floats, node, wire
from scenes import at, formula, scene

BEHIND, COLOR, FOG = np.array([0.2, 0.4, 0.6]), np.array([0.8, 0.5, 0.1]), np.array([0.3, 0.3, 0.9])


def sheet(height, color, **inputs):
    return node("object_3d", mesh=wire("plane"), color=list(color), position=[0, height, 0], **inputs)


def middle(objects, **nodes):
    return at(floats(scene(list(objects), plane=node("plane_3d"), **objects, **nodes)), 0.1, 0.1)[:3]


@pytest.mark.parametrize("hidden", [0, 0.5])
@pytest.mark.parametrize(
    ("mode", "blend"),
    [
        ("add", lambda clear: BEHIND + COLOR * 0.2 * clear),
        ("multiply", lambda clear: BEHIND * (1 - (1 - COLOR) * 0.2 * clear)),
        ("premultiplied", lambda clear: BEHIND * 0.8 + COLOR * 0.5 * clear + FOG * 0.2 * (1 - clear)),
    ],
)
def test_each_blend_mode_has_its_formula_and_fades_in_fog(mode, blend, hidden):
    fog = {"fog": node("fog", color=[*FOG, 1], distance=10)} if hidden else {}
    objects = {"it": sheet(0, [*COLOR, 0.4], mode=mode, alpha=0.5)}
    assert_allclose(
        middle(objects, settings={"background": [*BEHIND, 1]}, **fog), blend(1 - hidden), atol=2e-3
    )


def test_added_light_casts_no_shadow():
    light = {
        "sun": node("sun", direction=[0, 1, 0], color="#ffffff"),
        "ambient": node("ambient_light", intensity=0),
    }
    objects = {
        "floor": node("object_3d", mesh=wire("plane"), color=wire("lit")),
        "glow": sheet(1, (0, 0, 0, 1), mode="add"),
    }
    assert_allclose(middle(objects, lit=node("lambert", color="#ffffff"), **light), 1, atol=2e-3)


@pytest.mark.parametrize(("depth_test", "expected"), [(True, BEHIND), (False, COLOR)])
def test_without_the_depth_test_an_object_shows_through_a_wall(depth_test, expected):
    objects = {"it": sheet(0, [*COLOR, 1], depth_test=depth_test), "wall": sheet(1, [*BEHIND, 1])}
    assert_allclose(middle(objects), expected, atol=1e-3)


@pytest.mark.parametrize(
    ("alpha", "write", "hides"),
    [(1, "auto", True), (1, "off", False), (0.5, "auto", False), (0.5, "on", True)],
)
def test_only_an_object_that_writes_depth_hides_what_is_drawn_later_behind_it(alpha, write, hides):
    objects = {
        "it": sheet(1, (1, 0, 0, alpha), depth_write=write),
        "later": sheet(0, (0, 1, 0, 1), mode="add", sort_offset=5),
    }
    assert_allclose(middle(objects, settings={"background": "#000000"}), (alpha, not hides, 0), atol=1e-3)


def test_back_faces_alone_show_the_far_side_with_its_normal_turned_in():
    nodes = {"box": node("box_3d"), "place": node("position_3d"), "way": node("normal_3d")}
    nodes["shade"] = formula("vec3(1 + a.y, b.y, 0)", "place", "way")
    inside = node("object_3d", mesh=wire("box"), color=wire("shade"), sides="back")
    assert_allclose(middle({"it": inside}, **nodes), (0.5, 1, 0), atol=1e-3)


@pytest.mark.parametrize(("billboard", "height"), [("camera", 1), ("upright", 0.8)])
def test_each_copy_of_a_billboard_turns_to_the_camera_about_its_own_origin(billboard, height):
    nodes = {
        "camera": node("orthographic_camera", position=[8, 6, 0], size=8),
        "card": node("card_3d", size=[1, 2.5]),
        "number": node("instance"),
        "place": formula("vec3(0, 0, 2 - a * 3)", "number"),
        "cards": node("instances_3d", mesh=wire("card"), count=2, position=wire("place")),
        "it": node("object_3d", mesh=wire("cards"), color="#ffffff", billboard=billboard),
    }
    expected = np.zeros((64, 64))
    for column in (16, 40):
        expected[32 - round(20 * height) : 32, column - 4 : column + 4] = 1
    assert_allclose(floats(scene(["it"], **nodes))[..., 3], expected)


def test_blended_copies_are_sorted_and_each_shows_its_back_before_its_front():
    nodes = {
        "box": node("box_3d"),
        "number": node("instance"),
        "place": formula("vec3(0, 2 * mod(a * 3, 5) - 4, 0)", "number"),
        "boxes": node("instances_3d", mesh=wire("box"), count=5, position=wire("place")),
        "point": node("position_3d"),
        "shade": formula("vec4(a.y / 10 + 0.5, b / 4, 0, 0.3)", "point", "number"),
    }
    expected = np.zeros(3)
    for height, number in sorted((2 * (n * 3 % 5) - 4 + face, n) for n in range(5) for face in (-0.5, 0.5)):
        expected = expected * 0.7 + np.array([height / 10 + 0.5, number / 4, 0]) * 0.3
    stack = node("object_3d", mesh=wire("boxes"), color=wire("shade"), sides="both")
    assert_allclose(middle({"it": stack}, settings={"background": "#000000"}, **nodes), expected, atol=2e-3)
