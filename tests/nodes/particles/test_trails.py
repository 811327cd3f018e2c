"""Ribbons behind points, joints and particles, read off their pictures."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fxloom
import scenes
from graphing import effect, floats, graph, node, wire
from modelling import Gltf, about_z
from particle_probe import system
from particle_systems import STEADY, formula, places

SIDE = 128
PLAIN = {"color": "#ffffff", "width_along": [[0, 1], [1, 1]], "color_along": STEADY, "width": 8 / SIDE}
FRONT = node("orthographic_camera", position=[0, 0, 10], target=[0, 0, 0], size=1)
X, Y = places(np.zeros((SIDE, SIDE)))


def drawn(dimensions, path=None, canvas=(), trail=(), **nodes):
    """A graph whose picture is one unit high in either space. `path` is a formula of x and y."""
    inputs = {**PLAIN, **dict(trail)}
    if path:
        nodes["path"] = formula(f"vec{dimensions}({path}{', 0' * (dimensions - 2)})")
        inputs["position"] = wire("path")
    canvas, trail = {"size": [SIDE, SIDE], **dict(canvas)}, node(f"trail_{dimensions}d", **inputs)
    if dimensions == 2:
        return graph(canvas, **nodes, trail=trail)
    return scenes.scene(["trail"], canvas, camera=FRONT, **nodes, trail=trail)


def extent(alpha, axis=X):
    """The ends of what is covered, to within a pixel."""
    return axis[alpha > 0.5].min(), axis[alpha > 0.5].max()


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_trail_covers_the_last_seconds_of_a_circle_at_and_between_steps(dimensions):
    made = effect(
        drawn(dimensions, "0.3 * cos(time * 5), 0.3 * sin(time * 5)", trail={"length": 0.7, "segments": 12})
    )
    for time in (0, 0.31, 1.508):
        alpha = made.render(time=time, dtype="float32")[..., 3]
        behind = (5 * time - np.arctan2(Y, X)) % (2 * np.pi)
        inside = np.clip(4.5 - abs(np.hypot(X, Y) - 0.3) * SIDE, 0, 1) * (behind < 3.5)
        away_from_ends = (abs(behind - 3.5) > 0.04) & (abs(behind - np.pi) < np.pi - 0.04)
        assert abs(alpha - inside)[away_from_ends].max() < 0.2
        assert alpha.sum() == pytest.approx(3.5 * 0.3 * SIDE * 8, rel=0.01)


def test_width_and_colour_run_along_the_length_and_not_the_time():
    trail = {"length": 1, "width": 0.4, "width_along": [[0, 1], [1, 0]], "color": wire("shade")}
    nodes = {"here": node("trail_point"), "shade": formula("vec3(a, b, 0)", "here.along", "here.age")}
    pixels = floats(drawn(2, "0.8 * time * time - 0.4, 0", trail=trail, **nodes), time=1)
    along, columns = (0.4 - X[0]) / 0.8, abs(X[0]) < 0.33
    assert_allclose(pixels[..., 3].sum(axis=0)[columns], (0.4 * SIDE * (1 - along))[columns], atol=0.3)
    assert_allclose(pixels[SIDE // 2, columns, 0], along[columns], atol=0.005)
    assert_allclose(pixels[SIDE // 2, columns, 1], 1 - np.sqrt(1 - along[columns]), atol=0.005)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("tile_length", [0, 0.25])
def test_a_picture_is_stretched_from_tail_to_head_or_stays_where_it_was_laid(dimensions, tile_length):
    trail = {
        "length": 1,
        "width": 0.3,
        "picture": wire("ramps"),
        "tile_length": tile_length,
        "prewarm": False,
    }
    made = effect(drawn(dimensions, "0.5 * time - 0.45, 0", trail=trail, ramps=formula("vec3(uv, 0)")))
    for time in (1.2, 1.7):
        pixels, tail = made.render(time=time, dtype="float32"), 0.5 * (time - 1) - 0.45
        u = (X + 0.45) / tile_length % 1 if tile_length else (X - tail) / 0.5
        inside = (abs(X - tail - 0.25) < 0.24) & (abs(Y) < 0.14) & (abs(u - 0.5) < 0.48)
        assert_allclose(pixels[inside, :2], np.dstack([u, 0.5 - Y / 0.3])[inside], atol=0.004)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_each_particle_has_a_trail_from_its_birth_that_outlasts_it(dimensions):
    rest = [0] * (dimensions - 2)
    emitter = {"rate": 1, "lifetime": 0.8, "position": [-0.4, 0, *rest], "velocity": [1, 0, *rest]}
    content = drawn(
        dimensions, trail={"particles": wire("flight"), "length": 0.3}, **system(dimensions, emitter)
    )
    made = effect(content)
    for time, ends in [(0.1, (-0.4, -0.3)), (0.6, (-0.1, 0.2)), (1, (0.3, 0.4)), (1.25, (-0.4, -0.15))]:
        assert_allclose(extent(made.render(time=time, dtype="float32")[..., 3]), ends, atol=1 / SIDE)


def test_prewarmed_trails_of_bouncing_particles_are_those_of_a_period_later():
    emitter = {"rate": 4, "period": 1, "lifetime": 0.9, "speed": 1, "spread": 360}
    flight = {"prewarm": True, "force": [0, -2], "colliders": [wire("floor")]}
    trail = {"particles": wire("flight"), "length": 0.5, "segments": 15, "width_along": [[0, 1], [1, 0]]}
    made = effect(drawn(2, trail=trail, **system(2, emitter, flight, floor=node("collider_2d"))))
    first, later = (made.render(time=time, dtype="float32")[..., 3] for time in (0, 2))
    assert first.sum() > 300
    assert abs(first - later).sum() < 0.005 * first.sum()


@pytest.mark.parametrize("start", [0, -0.5])
def test_a_ribbon_that_does_not_face_the_camera_keeps_the_direction_that_it_was_laid_with(start):
    trail = {"facing": "across", "across": wire("blade"), "width": 0.4, "length": 1, "prewarm": start < 0}
    content = drawn(
        3, f"0.8 * (time - {start}) - 0.4, 0", trail=trail, blade=formula("vec3(0, cos(time), sin(time))")
    )
    heights, columns = floats(content, time=start + 1)[..., 3].sum(axis=0), abs(X[0]) < 0.38
    assert_allclose(heights[columns], (0.4 * SIDE * np.cos(start + (X[0] + 0.4) / 0.8))[columns], atol=1)


def test_a_trail_follows_a_joint_of_a_model_that_is_scaled_and_placed(tmp_path):
    file = Gltf()
    file.add("nodes", name="shoulder", children=[1], mesh=file.mesh())
    file.add("nodes", name="Hand", translation=[2, 0, 0])
    file.clip("swing", (0, "rotation", [0, 1], [about_z(0), about_z(90)], "LINEAR"))
    nodes = {
        "file": node("model", file=str(file.save(tmp_path / "arm.glb")), height=0.1),
        "posed": node("pose", mesh=wire("file")),
        "hand": node("joint", mesh=wire("posed"), name="hand", offset=[0.1, 0, 0], position=[-0.1, -0.2, 0]),
    }
    alpha = floats(drawn(3, trail={"position": wire("hand"), "length": 0.5}, **nodes), time=0.75)[..., 3]
    radius, angle = np.hypot(X + 0.1, Y + 0.2), np.degrees(np.arctan2(Y + 0.2, X + 0.1))
    assert np.average(radius, weights=alpha) == pytest.approx(0.3, abs=0.003)
    assert_allclose(extent(alpha, angle), (22.5, 67.5), atol=1.5)


def test_an_object_can_ride_on_a_joint_of_a_model_that_its_shadow_may_fall_on():
    nodes = {
        "posed": node("pose"),
        "tip": node("joint", mesh=wire("posed")),
        "bead": node("sphere_3d", radius=0.1),
    }
    nodes["pin"] = node("object_3d", mesh=wire("posed"), position=[0, 0, -5])
    nodes["rider"] = node("object_3d", mesh=wire("bead"), color="#ff0000", offset=wire("tip"))
    camera = node("orthographic_camera", position=[0, 0, 10], target=[0, 0, 0], size=2)
    pixels = floats(scenes.scene(["pin", "rider"], {"size": [SIDE, SIDE]}, camera=camera, **nodes), time=0.5)
    tip = floats(graph({"size": [1, 1]}, posed=nodes["posed"], tip=nodes["tip"]), time=0.5)[0, 0]
    is_bead = (pixels[..., 0] > 0.99) & (pixels[..., 1] < 0.001)
    assert_allclose([X[is_bead].mean() * 2, Y[is_bead].mean() * 2], tip[:2], atol=0.01)


def test_a_joint_of_a_model_that_has_clips_and_no_pose_gets_a_notice():
    with pytest.warns(fxloom.Notice, match="the joint stands still"):
        floats(graph({"size": [1, 1]}, file=node("model"), tip=node("joint", mesh=wire("file"))))


def test_a_joint_that_a_model_lacks_is_named():
    content = drawn(3, trail={"position": wire("hand")}, hand=node("joint", name="tail"))
    with pytest.raises(fxloom.FxloomError, match="the mesh has no joint 'tail'"):
        floats(content)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(
    ("path", "trail"), [("0.1, 0.2", {}), ("time, 0", {"length": 0}), ("time, 0", {"prewarm": False})]
)
def test_a_trail_of_one_point_draws_nothing(dimensions, path, trail):
    assert not floats(drawn(dimensions, path, trail=trail)).any()


def test_one_segment_is_a_straight_ribbon():
    alpha = floats(drawn(2, "time - 0.5, 0", trail={"segments": 1, "length": 0.5}), time=0.8)[..., 3]
    assert_allclose(extent(alpha), (-0.2, 0.3), atol=1 / SIDE)


def test_on_a_tiling_canvas_a_trail_comes_back_in_at_the_other_side():
    alpha = floats(drawn(2, "time, 0", {"tile": True}, {"length": 0.5}), time=2.7)[..., 3]
    assert_allclose(alpha[SIDE // 2], (X[0] > 0.2) | (X[0] < -0.3), atol=0.5)


def test_a_position_that_varies_over_the_canvas_is_refused():
    with pytest.raises(fxloom.FxloomError, match="`position` must be one point"):
        floats(drawn(2, trail={"position": wire("art")}, art=node("uv")))
