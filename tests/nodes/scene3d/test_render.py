"""Cameras, objects and what a render gives."""

import numpy as np
import pytest
from scipy import ndimage

import fxloom
from graphing import effect, floats, graph, node, wire
from scenes import at, formula, from_above, ground, middle_of, projected, scene

EYE, TARGET = (3, 2, 6), (0, 0.5, 0)


def test_a_point_lands_where_perspective_puts_it_and_padding_moves_nothing():
    def spot(padding):
        content = scene(
            ["dot"],
            canvas={"size": [96, 64], "padding": padding},
            settings={"supersample": 4},
            camera=node("camera", position=list(EYE), target=list(TARGET), field_of_view=40),
            dot=node("object_3d", color="#ffffff", position=[-1.5, 1.2, 0.5], scale=0.3),
        )
        return np.add(ndimage.center_of_mass(floats(content)[..., 3])[::-1], 0.5 - padding)

    for padding in (0, 9):
        assert spot(padding) == pytest.approx(
            projected((-1.5, 1.2, 0.5), EYE, TARGET, 40, (96, 64)), abs=0.15
        )


def test_depth_and_normals_are_those_of_the_surface():
    nodes = {"mesh": node("sphere_3d", radius=3, segments=128), "ball": node("object_3d", mesh=wire("mesh"))}
    both = floats(
        scene(["ball"], show="both", both=formula("vec4(a, b)", "scene.normal", "scene.depth"), **nodes)
    )
    x, z = ground()
    inside, y = np.hypot(x, z) < 2.8, np.sqrt(np.maximum(9 - x * x - z * z, 0))
    assert both[inside] == pytest.approx(np.dstack([x / 3, y / 3, z / 3, 10 - y])[inside], abs=0.01)
    assert both[0, 0].tolist() == [0, 0, 0, 200]


def test_an_object_is_scaled_then_turned_counter_clockwise_then_moved():
    nodes = {"mesh": node("box_3d"), "here": node("position_3d"), "end": formula("a.x > 0.3", "here.local")}
    bar = node(
        "object_3d",
        mesh=wire("mesh"),
        color=wire("end"),
        scale=[4, 1, 1],
        rotation=[0, 90, 0],
        position=[2, 0, 1],
    )
    pixels = floats(scene(["bar"], bar=bar, **nodes))
    assert middle_of(pixels[..., 3]) == pytest.approx([2, 1])
    assert middle_of(pixels[..., 0]) == pytest.approx([2, 1 - 1.6], abs=0.07)  # +x has turned to −z.


def test_nearer_hides_farther_and_blending_lets_it_through_whatever_the_order():
    def sheet(color, x, y, **more):
        return node("object_3d", mesh=wire("mesh"), color=color, position=[x, y, 0], **more)

    nodes = {
        "mesh": node("plane_3d"),
        "glass": sheet([0, 0, 1, 1], 0, 1, mode="blend", alpha=0.25),
        "high": sheet([1, 0, 0, 1], -3, 2),
        "low": sheet([0, 1, 0, 1], -1, 0),
    }
    pixels = floats(scene(["glass", "high", "low"], **nodes))
    found = [at(pixels, x, 0) for x in (-1.5, 0, 1.5)]
    assert np.array(found) == pytest.approx(
        np.array([(1, 0, 0, 1), (0, 0.75, 0.25, 1), (0, 0, 1, 0.25)]), abs=1e-3
    )


@pytest.mark.parametrize(("sides", "expected"), [("front", [0, 0]), ("both", [1, 1]), ("foliage", [0, 1])])
def test_the_back_of_a_surface(sides, expected):
    nodes = {"mesh": node("plane_3d"), "way": node("normal_3d"), "up": formula("a.y / 2 + 0.5", "way")}
    sheet = node("object_3d", mesh=wire("mesh"), color=wire("up"), rotation=[180, 0, 0], sides=sides)
    assert at(floats(scene(["sheet"], sheet=sheet, **nodes)), 0, 0)[2:] == pytest.approx(expected, abs=1e-3)


def test_a_scene_ten_kilometres_away_is_the_same_picture():
    def seen(x):
        camera = node("orbit_camera", target=[x, 0, -x], distance=3)
        ball = node("object_3d", position=[x + 0.1234, 0, -x], color="#ffffff")
        return floats(scene(["ball"], camera=camera, ball=ball, settings={"supersample": 2}))

    assert np.array_equal(seen(0), seen(10_000))


@pytest.mark.parametrize(("settings", "most"), [({"smooth_edges": True}, 0.75), ({"supersample": 3}, 0.35)])
def test_antialiasing_brings_an_edge_nearer_its_true_coverage(settings, most):
    def error(**own):
        sheet = node("object_3d", mesh=wire("mesh"), color="#ffffff", rotation=[0, 20, 0])
        alpha = floats(scene(["sheet"], mesh=node("plane_3d"), sheet=sheet, settings=own))[..., 3]
        (x, z), (c, s) = ground(side=1024), (np.cos(np.radians(20)), np.sin(np.radians(20)))
        true = (np.maximum(abs(x * c - z * s), abs(x * s + z * c)) < 2).reshape(64, 16, 64, 16).mean((1, 3))
        return np.sqrt(((alpha - true) ** 2).sum())

    assert error(**settings) < most * error()


def test_the_background_is_a_field_of_the_direction():
    nodes = {"view": node("view_direction"), "background": formula("a * 0.5 + 0.5", "view.ray")}
    camera = node("camera", position=[0, 50, 0], target=[1, 50, 0], field_of_view=90)
    right, down = ground(2)
    rays = np.dstack([np.ones_like(right), -down, right])
    expected = rays / np.linalg.norm(rays, axis=2, keepdims=True) * 0.5 + 0.5
    assert floats(scene([], camera=camera, **nodes))[..., :3] == pytest.approx(expected, abs=1e-3)


def test_a_render_can_be_the_texture_of_an_object_in_another():
    inner = node("render", objects=[wire("ball")], camera=wire("camera"), background="#0000ff")
    nodes = {
        "ball": node("object_3d", color="#ff0000", scale=2, position=[2, 0, 2]),
        "mesh": node("plane_3d"),
    }
    pixels = floats(
        scene(["tv"], inner=inner, tv=node("object_3d", mesh=wire("mesh"), color=wire("inner")), **nodes)
    )
    assert middle_of(pixels[..., 0]) == pytest.approx([1, 1], abs=0.05)


def test_ground_point_undoes_the_camera():
    place = (projected((1, 0.25, -2), EYE, TARGET, 35, (64, 64)) / 64).tolist()
    camera = node("camera", position=list(EYE), target=list(TARGET))
    content = graph(
        {"size": [2, 2]}, camera=camera, it=node("ground_point", camera=wire("camera"), uv=place, height=0.25)
    )
    assert floats(content)[0, 0, :3] == pytest.approx([1, 0.25, -2], abs=1e-5)


def test_a_follower_closes_in_on_its_target_exponentially():
    content = graph(
        {"size": [1, 1]}, jump=formula("time > 0"), it=node("follow", target=wire("level"), lag=0.5)
    )
    content["nodes"]["level"] = node("multiply", a=wire("jump"), b=2)
    assert floats(content, time=0.5 + 1 / 60)[0, 0, 0] == pytest.approx(2 * (1 - np.exp(-1)))


def test_depth_capture_is_laid_back_where_it_was_taken():
    below = node("orthographic_camera", position=[0, -2, 0], target=[0, 0, 0], size=8, far=5)
    nodes = {
        "below": below,
        "cube": node("box_3d"),
        "foot": node("object_3d", mesh=wire("cube"), position=[2, 0.25, -1]),
        "depth": node("depth_capture", camera=wire("below"), objects=[wire("foot")]),
        "map": node("project_from_camera", camera=wire("below"), source=wire("depth")),
        "mesh": node("plane_3d", size=[8, 8]),
        "floor": node("object_3d", mesh=wire("mesh"), color=wire("map")),
    }
    x, z = ground()
    expected = np.where((abs(x - 2) < 0.5) & (abs(z + 1) < 0.5), 1.75, 5)
    assert floats(scene(["floor"], camera=from_above(), **nodes))[..., 0] == pytest.approx(expected)


@pytest.mark.parametrize("type", ["position_3d", "normal_3d", "lambert", "noise_3d", "shadow", "scene_color"])
def test_a_3d_field_outside_a_render_is_an_error_on_its_node(type):
    content = graph({"size": [4, 4]}, stray=node(type), after=node("multiply", a=wire("stray"), b=2))
    with pytest.raises(fxloom.FxloomError, match=r"node 'stray'.*only in a render"):
        effect(content).render()


def test_a_stray_3d_field_is_not_blamed_on_a_sound_node_that_shares_it():
    nodes = {"ball": node("object_3d"), "rim": node("fresnel"), "after": formula("a * b", "scene", "rim")}
    with pytest.raises(fxloom.FxloomError, match=r"node 'rim'.*only in a render"):
        floats(scene(["ball"], show="after", **nodes))


def test_an_object_s_transform_cannot_differ_by_copy():
    with pytest.raises(fxloom.FxloomError, match="`scale` must be the same for the whole object"):
        floats(scene(["ball"], number=node("instance"), ball=node("object_3d", scale=wire("number"))))


def test_a_muted_object_is_gone():
    assert not floats(scene(["ball"], ball={**node("object_3d"), "muted": True}))[..., 3].any()


def test_a_render_without_shadows_can_be_shown_in_one_with_them():
    nodes = {
        "flat": node("sun", shadows=False),
        "ball": node("object_3d"),
        "inner": node("render", objects=[wire("ball")], sun=wire("flat")),
        "tv": node("object_3d", color=wire("inner"), scale=4),
    }
    assert floats(scene(["tv"], **nodes))[..., 0].max() > 0.1
