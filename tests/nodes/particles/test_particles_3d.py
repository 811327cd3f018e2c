"""Where 3D particles are born, and how forces move them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from graphing import floats, graph, node, wire
from modelling import Gltf, about_z
from particle_probe import Probed, system
from particle_systems import formula

pytestmark = pytest.mark.usefixtures("probes")
MANY = 4096
STEP = 1 / 60


def born(**emitter):
    others = emitter.pop("others", {})
    return Probed(system(3, {"burst": MANY, **emitter}, **others), MANY).at(STEP)


def lengths(vectors):
    return np.linalg.norm(vectors, axis=-1)


def assert_uniform(values):
    """A Kolmogorov-Smirnov test against the even spread from 0 to 1, at a level of about 0.1 %."""
    assert (
        abs(np.sort(values) - (np.arange(len(values)) + 0.5) / len(values)).max() < 1.95 / len(values) ** 0.5
    )


@pytest.mark.parametrize("step_rate", [10, 60])
def test_a_particle_follows_the_closed_form_under_gravity_drag_and_wind(step_rate):
    start, launch, force, wind = np.array([(1, 2, 3), (4, 5, -6), (0, -9.8, 1), (2, 0, 0.5)])
    emitter = {"burst": 1, "position": list(start), "velocity": list(launch)}
    flight = {"force": list(force), "drag": 0.7, "wind": list(wind)}
    seen = Probed(system(3, emitter, flight), step_rate=step_rate).at(2)
    terminal, fading = wind + force / 0.7, np.exp(-0.7 * 2)
    assert_allclose(
        seen.position, [start + terminal * 2 + (launch - terminal) * (1 - fading) / 0.7], atol=1e-3
    )
    assert_allclose(seen.velocity, [terminal + (launch - terminal) * fading], atol=1e-3)


def test_a_point_sends_particles_evenly_through_its_cone():
    direction = np.array([1, -2, 2]) / 3
    seen = born(direction=list(direction), spread=100, speed=2)
    assert len(seen.age) == MANY
    assert_allclose(lengths(seen.velocity), 2, rtol=1e-3)
    assert_uniform((1 - seen.velocity @ direction / 2) / (1 - np.cos(np.radians(50))))
    assert_allclose(np.cross(seen.velocity.mean(axis=0), direction), 0, atol=0.04)


def test_a_sphere_fills_its_shell_evenly_and_sends_particles_outwards():
    seen = born(shape="sphere", radius=2, fill=0.5, speed=1, position=[0, 5, 0])
    offset = seen.origin - (0, 5, 0)
    assert_uniform((lengths(offset) ** 3 - 1) / 7)
    assert_uniform(offset[:, 0] / lengths(offset) / 2 + 0.5)
    assert_allclose(seen.velocity, offset / lengths(offset)[:, None], atol=0.02)


def test_a_ring_lies_across_its_direction():
    seen = born(shape="ring", radius=3, fill=0, direction=[0, 0, 1], speed=1)
    assert_allclose(seen.origin[:, 2], 0, atol=1e-4)
    assert_allclose(lengths(seen.origin), 3, rtol=1e-4)
    assert_uniform(np.arctan2(*seen.origin[:, :2].T) / (2 * np.pi) + 0.5)
    assert_allclose(seen.velocity, seen.origin / 3, atol=1e-3)


def test_a_cone_fans_particles_out_by_their_place_on_its_disc():
    seen = born(shape="cone", radius=2, spread=80, speed=1)
    assert_uniform(lengths(seen.origin) ** 2 / 4)
    assert_allclose(seen.velocity[:, 1], np.cos(np.radians(40) * lengths(seen.origin) / 2), atol=1e-3)
    assert_allclose(np.cross(seen.origin, seen.velocity)[:, 1], 0, atol=1e-3)


def test_a_box_is_filled_evenly_and_its_faces_share_particles_by_area():
    size = np.array([4, 1, 2])
    for axis in born(shape="box", size=list(map(int, size))).origin.T / size[:, None] + 0.5:
        assert_uniform(axis)
    on_face = abs(abs(born(shape="box", size=list(map(int, size)), fill=0).origin) - size / 2) < 1e-4
    assert_allclose(on_face.mean(axis=0), np.array([2, 8, 4]) / 14, atol=0.025)


def test_a_mesh_emits_by_the_areas_of_its_parts_and_copies_at_their_present_sizes():
    others = {
        "slab": node("box_3d", size=[4, 1, 2]),
        "tile": node("plane_3d", size=[2, 2]),
        "number": node("instance"),
        "height": formula("vec3(0, 10 + a, 0)", "number"),
        "tiles": node("instances_3d", mesh=wire("tile"), count=3, position=wire("height")),
        "all": node("merge_meshes", meshes=[wire("slab"), wire("tiles")]),
    }
    seen = born(mesh=wire("all"), speed=1, others=others)
    heights = seen.origin[:, 1].round(3)
    shares = [np.mean(heights == each) for each in (-0.5, 0.5, 10, 11, 12)]
    assert_allclose(shares, np.array([8, 8, 4, 4, 4]) / 40, atol=0.02)
    assert heights.max() == 12
    assert_uniform(seen.origin[heights == 0.5, 0] / 4 + 0.5)
    assert_allclose(
        seen.velocity[heights == -0.5], np.tile((0, -1, 0), (np.sum(heights == -0.5), 1)), atol=1e-3
    )


def test_a_posed_mesh_emits_where_its_pose_has_put_it(tmp_path):
    file = Gltf()
    file.add("nodes", name="arm", mesh=file.mesh([(1, 0, 0), (2, 0, 0), (1, 0, 1)]))
    file.clip("swing", (0, "rotation", [0, 1], [about_z(0), about_z(90)], "LINEAR"))
    others = {
        "file": node("model", file=str(file.save(tmp_path / "arm.glb"))),
        "posed": node("pose", mesh=wire("file")),
    }
    seen = Probed(system(3, {"mesh": wire("posed"), "rate": 60}, **others)).at(0.5)
    assert len(seen.age) == 30
    angles = np.degrees(np.arctan2(seen.origin[:, 1], seen.origin[:, 0]))
    assert_allclose(angles, 90 * (0.5 - seen.age), atol=90 * STEP + 0.3)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_particles_by_distance_are_evenly_spaced_at_any_speed_and_need_no_capacity(dimensions):
    path = node("expression", formula=f"vec{dimensions}(time * time * 10{', 0' * (dimensions - 1)})")
    emitter = {"position": wire("path"), "lifetime": 3, "rate_over_distance": 100, "inherit_velocity": 0.5}
    seen = Probed(system(dimensions, emitter, path=path), MANY).at(2)
    assert_allclose(seen.origin[:, 0], np.arange(4000) / 100, atol=1e-3)
    assert_allclose(seen.velocity[:, 0], 10 * (2 - seen.age), atol=10 * STEP)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_delay_holds_back_bursts_and_rates_and_prewarming(dimensions):
    probed = Probed(
        system(dimensions, {"delay": 0.5, "burst": 2, "rate": 4, "lifetime": 3}, {"prewarm": True})
    )
    assert not len(probed.at(0.5).age)
    assert_allclose(probed.at(1.1).age, [0.6, 0.6, 0.6, 0.35, 0.1], atol=1e-4)


def test_an_emitter_on_a_closed_path_in_a_changing_wind_loops_from_its_first_frame():
    path = node("expression", formula="vec3(2 * cos(time * pi), sin(time * pi), 0)")
    emitter = {
        "position": wire("path"),
        "rate": 7,
        "rate_over_distance": 3,
        "period": 2,
        "speed": 1,
        "spread": 360,
    }
    probed = Probed(
        system(
            3,
            {**emitter, "lifetime": 1.49, "velocity": wire("path")},
            {"prewarm": True, "force": wire("gusts")},
            path=path,
            gusts=node("curl_noise_3d", evolve=wire("path_x")),
            path_x=formula("time / 2"),
        )
    )
    first, again = probed.at(0), probed.at(2)
    assert len(first.age) > 25
    assert_allclose(again.position, first.position, atol=1e-3)


def test_children_of_a_moving_emitter_are_prewarmed_where_their_dead_parents_were():
    nodes = system(
        3,
        {"position": wire("path"), "rate": 2, "lifetime": 0.4},
        {"prewarm": True},
        path=formula("vec3(time, 0, 0)"),
    )
    nodes |= {
        "look": node("emitter_3d", speed=0, lifetime=1.2, lifetime_variation=0),
        "deaths": node("sub_emitter_3d", parents=wire("flight"), emitter=wire("look"), count=1),
        "kids": node("particles_3d", emitter=wire("deaths")),
    }
    assert_allclose(Probed(nodes, of="kids").at(0).position[:, 0], [-1.5, -1, -0.5], atol=1e-4)


def test_an_attractor_with_the_falloff_of_gravity_gives_keplers_orbit():
    pull = node("attractor_3d", center=[1, 1, 1], strength=16, radius=0.5, falloff=2)
    speed = (16 * 0.5**2 / 2) ** 0.5
    emitter = {"burst": 1, "position": [3, 1, 1], "velocity": [0, 0, speed]}
    seen = Probed(system(3, emitter, {"force": wire("pull")}, pull=pull)).at(3)
    angle = speed * 3 / 2
    assert_allclose(seen.position, [(1 + 2 * np.cos(angle), 1, 1 + 2 * np.sin(angle))], atol=2e-3)


def field_at(type, points, **inputs):
    """The values of a flow at some points, given as an array of rows."""
    places = np.dstack([points, np.ones(points.shape[:2])]).astype(np.float32)
    nodes = {
        "places": node("parameter", kind="image", value=places, colorspace="data", filter="nearest"),
        "it": node(type, position=wire("places"), **inputs),
    }
    return floats(graph({"size": list(points.shape[1::-1])}, **nodes))[..., :3].astype(float)


def test_a_vortex_turns_counter_clockwise_and_is_strongest_at_its_radius():
    points = np.array([[(2, 7, 0), (1, 0, 0), (0, 0, 6), (0, 0, 0)]], float)
    seen = field_at("vortex_3d", points, strength=5, radius=2, pull=1, lift=10)[0]
    assert_allclose(seen, [(-1, 5, -5), (-0.8, 8, -4), (3, 1, -0.6), (0, 10, 0)], atol=1e-4)


def test_curl_noise_has_no_divergence_no_drift_and_the_stated_strength():
    points, h = np.random.default_rng(0).uniform(-12, 12, (2000, 3)), 2e-3
    steps = np.concatenate([np.zeros((1, 3)), np.eye(3) * h, np.eye(3) * -h])
    flow = field_at("curl_noise_3d", steps[:, None] + points, strength=3, evolve=0.3)
    slopes = (flow[1:4] - flow[4:]) / (2 * h)
    assert abs(np.einsum("ini->n", slopes)).mean() < 0.005 * abs(slopes).mean()
    assert lengths(flow[0]).mean() == pytest.approx(3, rel=0.1)
    assert_allclose(flow[0].mean(axis=0), 0, atol=0.2)
    assert_allclose(flow[0].std(axis=0), flow[0].std(), rtol=0.1)
