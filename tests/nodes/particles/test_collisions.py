"""Bounces, friction, sticking and dying, against the formulas of mechanics."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from graphing import node, wire
from particle_probe import Probed, system
from particle_systems import formula

pytestmark = pytest.mark.usefixtures("probes")
G = 10


def thrown(dimensions, position, velocity, collider, gravity=G, step_rate=60, more=(), **others):
    emitter = {"burst": 1, "position": position[:dimensions], "velocity": velocity[:dimensions]}
    flight = {"force": [0, -gravity, 0][:dimensions], "colliders": [wire(id) for id in ("wall", *more)]}
    wall = node(f"collider_{dimensions}d", **{"position": [0] * dimensions, "friction": 0, **collider})
    return Probed(system(dimensions, emitter, flight, wall=wall, **others), step_rate=step_rate)


def height_of_a_ball(time, height, bounce):
    speed = (2 * G * height) ** 0.5
    time += speed / G
    while time > 2 * speed / G:
        time, speed = time - 2 * speed / G, speed * bounce
    return speed * time - G * time**2 / 2


@pytest.mark.parametrize(("dimensions", "step_rate"), [(2, 60), (3, 10), (3, 60)])
def test_a_ball_bounces_at_the_exact_times_whatever_the_step_rate(dimensions, step_rate):
    probed = thrown(
        dimensions, [0, 2.1, 0], [1, 0, 0], {"bounce": 0.8, "particle_radius": 0.1}, step_rate=step_rate
    )
    for time in (0.5, 0.7, 1.2, 1.7, 2.6):
        assert_allclose(
            probed.at(time).position, [(time, 0.1 + height_of_a_ball(time, 2, 0.8), 0)], atol=2e-3
        )
    rest = probed.at(8)
    assert_allclose([rest.position[0, 1], *rest.velocity[0]], (0.1, 1, 0, 0), atol=1e-3)


def test_friction_stops_a_sliding_particle_after_coulombs_distance():
    seen = thrown(3, [0, 0, 0], [3, 0, 4], {"friction": 0.5}).at(2)
    assert_allclose(seen.position, [np.array([0.6, 0, 0.8]) * 5**2 / (2 * 0.5 * G)], atol=2e-3)
    assert_allclose(seen.velocity, 0, atol=1e-4)


@pytest.mark.parametrize("friction", [0.2, 0.6])
def test_on_a_slope_a_particle_slides_only_if_the_tangent_is_above_the_friction(friction):
    cos, sin = np.cos(np.radians(30)), 0.5
    seen = thrown(2, [0, 0], [0, 0], {"angle": 30, "friction": friction}).at(1)
    assert_allclose(
        seen.position, [np.array([-cos, -sin, 0]) * max(sin - friction * cos, 0) * G / 2], atol=5e-3
    )


@pytest.mark.parametrize(
    ("dimensions", "collider"),
    [(3, {"surface": "sphere", "radius": 1}), (2, {"surface": "shape", "shape": wire("disc")})],
)
def test_a_ball_reflects_a_particle_about_its_normal(dimensions, collider):
    others = {"disc": node("circle", radius=1)}
    seen = thrown(dimensions, [-3, 0.6, 0], [4, 0, 0], {**collider, "bounce": 1}, gravity=0, **others).at(1)
    normal = np.array([-0.8, 0.6, 0])
    reflected = np.array([4, 0, 0]) + 2 * 3.2 * normal
    assert_allclose(seen.position, [normal + reflected * (1 - 2.2 / 4)], atol=5e-3)


def test_a_fast_particle_does_not_pass_through_a_thin_wall():
    wall = {"surface": "box", "size": [4, 0.05, 4], "rotation": [0, 0, 90], "bounce": 1}
    seen = thrown(3, [-10.3, 0, 0], [100, 0, 0], wall, gravity=0).at(0.2)
    assert_allclose(seen.position, [(-0.025 - (20 - 10.275), 0, 0)], atol=1e-2)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_particle_sticks_where_it_meets_a_height_field(dimensions):
    others = {"place": node(f"position_{dimensions}d"), "hills": formula("0.5 * sin(a.x)", "place")}
    collider = {"surface": "height", "height": wire("hills"), "response": "stick"}
    seen = thrown(dimensions, [0, 3, 0], [2, 0, 0], collider, **others).at(3)
    times = np.linspace(0, 1, 100_001)
    hit = times[np.argmax(3 - G * times**2 / 2 < 0.5 * np.sin(2 * times))]
    assert_allclose(seen.position, [(2 * hit, 0.5 * np.sin(2 * hit), 0)], atol=1e-3)
    assert_allclose(seen.velocity, 0, atol=1e-4)


def test_a_particle_meets_the_nearer_of_two_colliders_and_dies_on_the_other():
    lid = node("collider_3d", position=[0, 1, 0], invert=True, response="die")
    probed = thrown(3, [0, 0.5, 0], [0, -2, 0], {"bounce": 1}, gravity=0, more=["lid"], lid=lid)
    assert_allclose(probed.at(0.7).position, [(0, 0.9, 0)], atol=1e-4)
    assert not len(probed.at(0.77).age)


def test_an_inverted_sphere_keeps_every_particle_in():
    jar = node("collider_3d", surface="sphere", radius=1, invert=True, bounce=0.9)
    emitter = {"burst": 500, "speed": 30, "speed_variation": 1, "spread": 360}
    probed = Probed(system(3, emitter, {"force": [0, -G, 0], "colliders": [wire("jar")]}, jar=jar), 512)
    for time in (0.2, 1, 3):
        distances = np.linalg.norm(probed.at(time).position, axis=1)
        assert len(distances) == 500
        assert distances.max() < 1.001


def test_prewarmed_particles_have_bounced_as_played_ones_do():
    emitter = {"rate": 10, "period": 1, "lifetime": 1.95, "position": [0, 1, 0], "speed": 3, "spread": 360}
    flight = {"force": [0, -G, 0], "colliders": [wire("floor")], "prewarm": True}
    probed = Probed(system(3, emitter, flight, floor=node("collider_3d")))
    first, played = probed.at(0), probed.at(2)
    assert len(first.age) == 19
    assert first.position[:, 1].min() >= -1e-5
    assert_allclose(first.position, played.position, atol=2e-3)
