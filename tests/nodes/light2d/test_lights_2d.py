import numpy as np
import pytest
import shapely

from graphing import floats, graph, node, picture, wire

SIZE = 60
X, Y = np.meshgrid((np.arange(SIZE) + 0.5) / SIZE - 0.5, 0.5 - (np.arange(SIZE) + 0.5) / SIZE)
WHITE = {"color": "#ffffff", "intensity": 1}


def lit(*lights, output="light", others=None, **inputs):
    named = {f"light{n}": each for n, each in enumerate(lights)}
    lighting = node("lighting_2d", lights=[wire(id) for id in named], **inputs)
    shown = node("output", value=wire(f"it.{output}"))
    return floats(graph({"size": [SIZE, SIZE]}, **named, **(others or {}), it=lighting, image=shown))


@pytest.mark.parametrize("falloff", [0.5, 1, 3])
def test_a_point_light_fades_from_its_inner_radius_to_its_outer(falloff):
    shape = {"position": [0.1, -0.2], "inner_radius": 0.15, "outer_radius": 0.55, "falloff": falloff}
    found = lit(node("point_light_2d", color=[1, 0.5, 0.25], intensity=2, **shape))
    strength = np.clip((0.55 - np.hypot(X - 0.1, Y + 0.2)) / 0.4, 0, 1) ** falloff
    assert found[..., :3] == pytest.approx(strength[..., None] * (2, 1, 0.5), abs=2e-3)


def test_a_spot_is_full_within_its_inner_angle_and_dark_past_its_outer():
    even = {"position": [0, 0], "falloff": 0, **WHITE}
    found = lit(node("spot_light_2d", angle=120, inner_angle=40, outer_angle=100, **even))[..., 0]
    off_axis = abs(np.degrees(np.angle((X + 1j * Y) / np.exp(1j * np.radians(120)))))
    assert found[off_axis < 20] == pytest.approx(1)
    assert not found[off_axis > 50.01].any()
    between = found[(off_axis > 25) & (off_axis < 45)]
    assert between.min() > 0.05
    assert between.max() < 0.98
    assert lit(node("spot_light_2d", inner_angle=360, outer_angle=360, **even))[..., 0] == pytest.approx(1)


def test_a_freeform_light_fills_its_polygon_and_fades_with_the_distance_from_it():
    points = [[-0.2, -0.2], [0.2, -0.2], [0, 0], [0.2, 0.2], [-0.2, 0.2]]
    light = node(
        "freeform_light_2d", points=points, position=[0.1, 0], angle=90, reach=0.2, falloff=1, **WHITE
    )
    shape = shapely.Polygon([(0.1 - y, x) for x, y in points])
    expected = np.clip(1 - shapely.distance(shape, shapely.points(X, Y)) / 0.2, 0, 1)
    assert lit(light)[..., 0] == pytest.approx(expected, abs=1e-4)


def test_a_freeform_light_throws_shadows_from_its_position():
    light = node(
        "freeform_light_2d", points=[[-1, -1], [1, -1], [1, 1], [-1, 1]], position=[-0.3, 0], **WHITE
    )
    found = lit(light, casters=[wire("wall")], others={"wall": node("caster_2d", position=[0, 0])})[..., 0]
    assert not found[(X > 0.08) & (abs(Y) < 0.22 * (X + 0.3))].any()
    assert found[abs(Y) > 0.25] == pytest.approx(1)


def test_lights_add_up_multiply_the_picture_and_show_their_volume_over_it():
    ambient = node("global_light_2d", color=[0.1, 0.2, 0.3], intensity=2)
    lamp = node("point_light_2d", color=[1, 0, 0], intensity=0.5, falloff=0, volume=0.2)
    found = lit(ambient, lamp, output="out", color=[0.5, 0.25, 1, 1])[20, 20]
    assert found == pytest.approx([0.5 * 0.7 + 0.1, 0.25 * 0.4, 0.6, 1])
    over_nothing = lit(ambient, lamp, output="out", color=[1, 1, 1, 0])[20, 20]
    assert over_nothing[:3] * over_nothing[3] == pytest.approx([0.1, 0, 0], abs=1e-6)


def test_a_global_light_is_not_shadowed():
    found = lit(
        node("global_light_2d", **WHITE),
        casters=[wire("c")],
        others={"c": node("caster_2d", self_shadow=True)},
    )
    assert (found == 1).all()


def test_a_normal_map_with_green_up_shades_by_lambert_s_cosine():
    normals = np.random.default_rng(0).normal(size=(SIZE, SIZE, 3))
    normals[..., 2] = abs(normals[..., 2])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    stored = picture((normals * 0.5 + 0.5).astype(np.float32), colorspace="data")
    lamp = node("point_light_2d", position=[0.2, 0.3], height=0.25, falloff=0, outer_radius=2, **WHITE)
    towards = np.dstack([0.2 - X, 0.3 - Y, np.full_like(X, 0.25)])
    expected = np.maximum((towards * normals).sum(axis=2) / np.linalg.norm(towards, axis=2), 0)
    assert lit(lamp, normal=wire("map"), others={"map": stored})[..., 0] == pytest.approx(expected, abs=1e-4)


def test_a_muted_light_or_caster_is_left_out_and_muted_settings_pass_their_light_on():
    muted, dim = {"muted": True}, node("global_light_2d", color="#ffffff", intensity=0.25)
    others = {"lamp": node("point_light_2d", falloff=0, **WHITE), "wall": node("caster_2d") | muted}
    settings = node("light_shadows_2d", light=wire("lamp")) | muted
    found = lit(dim, node("spot_light_2d") | muted, settings, casters=[wire("wall")], others=others)
    assert (found[..., :3] == 1.25).all()
