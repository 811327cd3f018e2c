"""How 3D particles look: their place, size, facing, order and light, and their fade at the scene."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import scenes
from graphing import floats, node, wire
from particle_probe import system
from particle_systems import STEADY, dot_light, formula

SIDE = 96
FRONT = node("orthographic_camera", position=[0, 0, 10], target=[0, 0, 0], size=4)
ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE] + 0.5
MIDDLE = SIDE // 2, SIDE // 2


def seen(emitter=(), look=(), objects=(), time=1 / 60, settings=None, **nodes):
    nodes = {"camera": FRONT, **system(3, {"burst": 1, **dict(emitter)}, **nodes)}
    drawn = node(
        "draw_particles_3d", particles=wire("flight"), **{"size": 1, "color_over_life": STEADY, **dict(look)}
    )
    content = scenes.scene(
        ["drawn", *objects], {"size": [SIDE, SIDE]}, settings=settings, **nodes, drawn=drawn
    )
    return floats(content, time=time)


def center(weights):
    return [np.average(axis, weights=weights) for axis in (COLUMNS, ROWS)]


def test_a_dot_is_where_perspective_puts_it_and_as_large_as_its_depth_makes_it():
    eye, point = np.array([3, 2, 5]), [0.5, 0.8, -1]
    camera = node("camera", position=eye.tolist(), field_of_view=40)
    alpha = seen({"position": point}, camera=camera)[..., 3]
    assert_allclose(center(alpha), scenes.projected(point, eye, (0, 0, 0), 40, (SIDE, SIDE)), atol=0.05)
    depth = (eye - point) @ eye / np.linalg.norm(eye)
    assert alpha.sum() == pytest.approx(dot_light(SIDE / (2 * depth * np.tan(np.radians(20)))), rel=0.01)


def test_a_dot_smaller_than_a_pixel_keeps_its_light():
    alpha = seen({"position": [0.013, 0.021, 0]}, {"size": 0.5 * 4 / SIDE})[..., 3]
    assert alpha.sum() == pytest.approx(dot_light(0.5), rel=0.1)


def test_a_stretched_dot_trails_back_along_its_flight_as_the_camera_sees_it():
    emitter = {"position": [-1, -0.5, -4], "velocity": [2, 1, 8]}
    alpha = seen(emitter, {"size": 0.2, "stretch": 0.5, "softness": 0}, time=1)[..., 3]
    x, y = ((axis[alpha > 0.02] - SIDE / 2) * 4 / SIDE for axis in (COLUMNS, ROWS))
    assert_allclose([x.min(), x.max(), -y.max(), -y.min()], [-0.1, 1.1, -0.1, 0.6], atol=0.05)


@pytest.mark.parametrize(("facing", "height"), [("camera", 1), ("upright", 0.8), ("ground", 0.6)])
def test_a_card_is_foreshortened_as_its_facing_says(facing, height):
    camera = node("orthographic_camera", position=[0, 6, 8], size=4)
    pixels = seen(
        {},
        {"sprite": wire("ramps"), "aspect": 2, "facing": facing},
        camera=camera,
        ramps=formula("vec3(uv, 0)"),
    )
    assert pixels[..., 3].sum() == pytest.approx(2 * height * (SIDE / 4) ** 2, rel=0.02)
    assert_allclose(pixels[43, 59, :2], (0.5 + 11.5 / 48, 0.5 - 4.5 / (24 * height)), atol=0.005)


def test_a_mesh_is_solid_and_scaled_and_leads_with_its_x():
    look = {"mesh": wire("bar"), "facing": "velocity", "size": 0.5, "shading": "unlit"}
    pixels = seen({"velocity": [0, 1, 0]}, look, time=0.5, bar=node("box_3d", size=[4, 1, 1]))
    assert_allclose(pixels[..., 3], (abs(COLUMNS - 48) < 6) & (abs(ROWS - 36) < 24))


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("count", [2, 37, 700])
def test_blended_particles_are_laid_from_the_farthest_to_the_nearest(count, side):
    nodes = {
        "this": node("particle"),
        "place": formula(f"vec3(0, 0, mod(a * 61, {count}) / {count})", "this.number"),
        "shade": formula(f"vec4(mod(a, 2), a / {count}, 1, 0.25)", "this.number"),
        "camera": node("orthographic_camera", position=[0, 0, 10 * side], size=4),
    }
    look = {"color": wire("shade"), "softness": 0, "size": 0.3}
    pixel = seen({"burst": count, "offset": wire("place")}, look, **nodes)[MIDDLE]
    expected = np.zeros(4)
    for number in sorted(range(count), key=lambda number: side * (number * 61 % count)):
        expected = expected * 0.75 + np.array([number % 2, number / count, 1, 1]) * 0.25
    assert_allclose([*pixel[:3] * pixel[3], pixel[3]], expected, atol=0.004)


def wall(z=0):
    return {
        "card": node("box_3d", size=[9, 9, 2]),
        "wall": node("object_3d", mesh=wire("card"), color="#000000", position=[0, 0, z - 1]),
    }


@pytest.mark.parametrize(("gap", "expected"), [(-0.1, 0), (0.1, 0.104), (0.25, 0.5), (0.6, 1)])
def test_a_particle_fades_as_it_nears_the_scene_and_is_hidden_behind_it(gap, expected):
    look = {"softness": 0, "soft_distance": 0.5, "blend": "add"}
    assert seen({"position": [0, 0, gap]}, look, ["wall"], **wall())[MIDDLE][0] == pytest.approx(
        expected, abs=0.003
    )


def test_added_light_on_transparency_gets_its_alpha_from_its_brightness():
    pixel = seen({"burst": 3}, {"color": [0.2, 0.1, 0, 1], "softness": 0, "blend": "add"})[MIDDLE]
    assert_allclose(pixel, (1, 0.5, 0, 0.6), atol=0.002)


def test_thousands_of_faint_layers_add_up_to_their_sum():
    look = {"intensity": 2e-4, "softness": 0, "blend": "add", "size": 0.2}
    assert seen({"burst": 4000}, look, settings={"background": "#000000"})[MIDDLE][0] == pytest.approx(
        0.8, rel=0.002
    )


def test_a_lit_card_is_brighter_on_the_suns_side_and_an_unlit_one_is_its_colour():
    light = {
        "sun": node("sun", direction=[1, 0, 0], color="#ffffff"),
        "ambient": node("ambient_light", intensity=0),
    }
    lit, unlit = (
        seen({}, {"size": 3, "softness": 0, "shading": each}, **light)[48, :, 0] for each in ("lit", "auto")
    )
    assert_allclose(unlit[[20, 76]], 1, atol=1e-3)
    assert lit[20] < 0.01
    assert lit[76] > 0.8


def test_a_mirror_shows_a_soft_particle():
    nodes = {
        "pond": node("plane_3d", size=[20, 20]),
        "mirror": node("reflection"),
        "water": node("object_3d", mesh=wire("pond"), color=wire("mirror")),
        "camera": node("camera", position=[0, 2, 8]),
    }
    red = seen({"position": [0.5, 1, 0]}, {}, ["water"], settings={"background": "#000000"}, **nodes)[..., 0]
    assert_allclose(
        center(red * (ROWS > 48)),
        scenes.projected((0.5, -1, 0), (0, 2, 8), (0, 0, 0), 35, (SIDE, SIDE)),
        atol=0.2,
    )
