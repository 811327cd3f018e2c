"""Point and spot lights: their falloff and cone, how shading takes them, and what they compile to."""

import numpy as np
import pytest

from fxloom import FxloomError
from graphing import floats, node, request_for, wire
from scenes import formula, from_above, ground, scene

X, Z = ground()
FLOOR = np.dstack([X, np.zeros_like(X), Z])
DARK = {"sun": node("sun", intensity=0, shadows=False), "ambient": node("ambient_light", intensity=0)}


def floor_under(lights, shading=None, **nodes):
    named = {f"light{index}": light for index, light in enumerate(lights)}
    return scene(
        ["floor", *named],
        **DARK | named | nodes,
        mesh=node("plane_3d", size=[8, 8]),
        shading=shading or node("lambert", color=1),
        floor=node("object_3d", mesh=wire("mesh"), color=wire("shading")),
    )


def irradiance(position, reach=10):
    """On the floor, by the formula that KHR_lights_punctual recommends."""
    distance = np.linalg.norm(position - FLOOR, axis=2)
    return np.clip(1 - (distance / reach) ** 4, 0, 1) / distance**2 * position[1] / distance


def shaders_of(content):
    return [each.fragment for _, each in request_for(content).compiled.frame_program.frame.shaders()]


def test_a_point_light_falls_with_the_square_of_the_distance_and_ends_at_its_range():
    light = node("point_light", position=[0.5, 1, -1], color=[1, 0.5, 0, 1], intensity=2, range=3)
    expected = 2 * irradiance(np.array([0.5, 1, -1]), 3)[..., None] * (1, 0.5, 0)
    assert floats(floor_under([light]))[..., :3] == pytest.approx(expected, rel=2e-3, abs=1e-4)


@pytest.mark.parametrize("aim", [{"direction": [2, -2, 0]}, {"rotation": [0, 0, 45]}])
def test_a_spot_light_fades_between_its_two_angles(aim):
    position = np.array([-2, 2, 0])
    light = node("spot_light", position=position.tolist(), intensity=3, inner_angle=10, outer_angle=30, **aim)
    cosine = (FLOOR - position) @ (1, -1, 0) / np.linalg.norm(FLOOR - position, axis=2) / np.sqrt(2)
    cone = np.interp(cosine, np.cos(np.radians([30, 10])), [0, 1]) ** 2
    expected = 3 * cone * irradiance(position)
    assert floats(floor_under([light]))[..., 0] == pytest.approx(expected, rel=2e-3, abs=1e-4)


def test_many_lights_add_up_whichever_of_them_are_off():
    random = np.random.default_rng(1)
    places, strengths = random.uniform((-4, 0.5, -4), (4, 2, 4), (70, 3)), random.choice([0, 0.1, 0.3], 70)
    strengths[[0, 31, 32, 69]] = 0
    pairs = list(zip(places, strengths, strict=True))
    lights = [node("point_light", position=place.tolist(), intensity=each) for place, each in pairs]
    expected = sum(each * irradiance(place) for place, each in pairs)
    assert floats(floor_under(lights))[..., 0] == pytest.approx(expected, rel=2e-3)


@pytest.mark.parametrize("shading", ["lambert", "blinn_phong", "toon", "metal_roughness"])
def test_a_far_light_shades_as_the_sun_does(shading):
    way = np.array([2, 3, -6]) / 7
    ball = {
        "camera": from_above(1.5),
        "shading": node(shading, color="#c08040"),
        "ball": node("object_3d", color=wire("shading")),
    }
    sun = node("sun", direction=way.tolist(), color="#ffffff", intensity=0.01, shadows=False)
    light = node("point_light", position=(1000 * way).tolist(), intensity=1e4, range=1e5)
    expected = floats(scene(["ball"], **DARK | {"sun": sun}, **ball))
    found = floats(scene(["ball", "light"], **DARK, **ball, light=light))
    assert expected[..., 0].max() > 0.004
    assert np.isclose(found, expected, rtol=0.02, atol=3e-5).mean() > 0.995


def test_a_light_travels_through_a_group_of_objects_and_follows_time():
    content = floor_under(
        [node("group_objects", objects=[wire("lamp")])],
        clock=node("time"),
        place=formula("vec3(a, 1, 0)", "clock"),
        lamp=node("point_light", position=wire("place")),
    )
    assert floats(content, time=2)[..., 0] == pytest.approx(irradiance(np.array([2, 1, 0])), rel=2e-3)


@pytest.mark.parametrize(
    "own", [formula("a * b.y + 0.25", "light", "light.direction"), node("lambert", color=1)]
)
def test_shading_of_ones_own_gets_each_light_once_and_the_rest_once(own):
    places = np.array([[1, 1, 0], [-2, 2, 1]])
    content = floor_under(
        [node("point_light", position=place.tolist()) for place in places],
        node("all_lights", shading=wire("own")),
        sun=node("sun", direction=[0, 1, 0], color="#ffffff", intensity=0.5),
        ambient=node("ambient_light", sky=1, intensity=0.25),
        light=node("scene_light"),
        own=own,
    )
    assert floats(content)[..., 0] == pytest.approx(0.75 + sum(map(irradiance, places)), rel=2e-3)


def test_lights_reach_shading_at_the_vertices():
    content = floor_under([node("point_light", position=[0, 4, 0])], node("per_vertex", value=wire("lit")))
    content["nodes"] |= {
        "lit": node("lambert", color=1),
        "mesh": node("plane_3d", size=[8, 8], cells=64),
    }
    assert floats(content)[..., 0] == pytest.approx(irradiance(np.array([0, 4, 0])), rel=0.01)


def test_a_surface_has_one_shader_for_any_number_of_lights_and_no_loop_for_none():
    none, one, many = (
        [text for text in shaders_of(floor_under([node("point_light")] * count)) if "for (" in text]
        for count in (0, 1, 40)
    )
    assert (none, len(one)) == ([], 1)
    assert many == one


def test_too_many_lights_are_refused():
    with pytest.raises(FxloomError, match="257 point and spot lights; the limit is 256"):
        floats(floor_under([node("point_light")] * 257))


BALL, LAMPS = np.array([0.9, 0.9, 0.3]), np.array([[0, 1.8, 0], [2.5, 2, 1], [-1, 1, 2]])


def past_the_ball(lamp):
    """How far from the ball's surface the ray from a lamp to each point of the floor passes."""
    rays = (FLOOR - lamp) / np.linalg.norm(FLOOR - lamp, axis=2, keepdims=True)
    along = np.maximum(rays @ (BALL - lamp), 0)
    return np.linalg.norm(lamp + rays * along[..., None] - BALL, axis=2) - 0.4


def with_ball(lights, **floor):
    """The ball is above the camera, so only its shadows are seen."""
    content = floor_under(lights, camera=from_above(height=0.2), round=node("sphere_3d", radius=0.4))
    content["nodes"]["ball"] = node("object_3d", mesh=wire("round"), position=BALL.tolist())
    content["nodes"]["scene"]["inputs"]["objects"].append(wire("ball"))
    content["nodes"]["floor"]["inputs"] |= floor
    return floats(content)


def test_each_light_that_casts_shadows_is_hidden_by_a_ball_and_by_nothing_else():
    red, green, blue = (
        {"position": at.tolist(), "color": [*rgb, 1]}
        for at, rgb in zip(LAMPS, np.eye(3).tolist(), strict=True)
    )
    aim = (BALL - LAMPS[1]) / np.linalg.norm(BALL - LAMPS[1])
    cone = {"direction": aim.tolist(), "inner_angle": 50, "outer_angle": 50, "intensity": 1}
    found = with_ball(
        [
            node("point_light", **blue),
            node("spot_light", intensity=0, shadows=True),
            node("spot_light", **green, **cone, shadows=True),
            node("point_light", **red, shadows=True, shadow_size=256),
        ]
    )
    in_cone = (FLOOR - LAMPS[1]) @ aim > np.cos(np.radians(49)) * np.linalg.norm(FLOOR - LAMPS[1], axis=2)
    for channel, reached in enumerate([True, in_cone]):
        share, gap = found[..., channel] / irradiance(LAMPS[channel]), past_the_ball(LAMPS[channel])
        assert (gap < -0.05).sum() > 50
        assert share[gap < -0.05] == pytest.approx(0, abs=0.01)
        assert share[(gap > 0.05) & reached] == pytest.approx(1, abs=0.01)
    assert found[..., 2] == pytest.approx(irradiance(LAMPS[2]), rel=2e-3)


def test_an_object_that_receives_no_shadow_gets_all_of_a_light():
    found = with_ball([node("point_light", position=LAMPS[0].tolist(), shadows=True)], receives_shadow=False)
    assert found[..., 0] == pytest.approx(irradiance(LAMPS[0]), rel=2e-3)


def test_too_many_lights_with_shadows_are_refused():
    with pytest.raises(FxloomError, match="9 point and spot lights have `shadows` on; the limit is 8"):
        floats(floor_under([node("point_light", shadows=True)] * 9))
