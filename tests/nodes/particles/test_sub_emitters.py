"""Particles that give birth to others."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fxloom
from fxloom._render.renderer import Renderer
from graphing import document, graph, node, wire
from particle_probe import STILL, Probed, system

pytestmark = pytest.mark.usefixtures("probes")


def generation(dimensions, parents, id, sub, emitter=(), flight=()):
    return {
        f"{id}_look": node(f"emitter_{dimensions}d", **{**STILL, **dict(emitter)}),
        f"{id}_source": node(
            f"sub_emitter_{dimensions}d", parents=wire(parents), emitter=wire(f"{id}_look"), **sub
        ),
        id: node(
            f"particles_{dimensions}d", emitter=wire(f"{id}_source"), **{"prewarm": False, **dict(flight)}
        ),
    }


def rocket(dimensions, **emitter):
    return system(dimensions, {"burst": 1, "velocity": [1, 2, 3][:dimensions], "lifetime": 0.505, **emitter})


@pytest.mark.parametrize("dimensions", [2, 3])
def test_children_start_at_the_time_and_place_of_their_parents_death(dimensions):
    sub, look = {"count": 5, "inherit_velocity": 0.5}, {"speed": 2, "spread": 360}
    probed = Probed(rocket(dimensions) | generation(dimensions, "flight", "sparks", sub, look), of="sparks")
    velocity = np.array([1, 2, 3 * (dimensions == 3)])
    assert not len(probed.at(0.5).age)
    assert_allclose(probed.at(31 / 60).age, [31 / 60 - 0.505] * 5, atol=1e-5)
    seen = probed.at(1)
    assert_allclose(seen.origin, [velocity * 0.505] * 5, atol=1e-4)
    assert_allclose(
        np.linalg.norm(seen.position - seen.origin - velocity * 0.5 * 0.495, axis=1), 2 * 0.495, atol=1e-3
    )
    assert len(set(seen.random)) == 5


def test_each_birth_gives_its_count_and_children_know_their_parent():
    nodes = system(3, {"rate": 10, "shape": "sphere"}) | generation(
        3, "flight", "kids", {"event": "birth", "count": 3}
    )
    parents, children = Probed(nodes).at(0.55), Probed(nodes, of="kids").at(0.55)
    assert len(parents.age) == 6
    for own, inherited in (
        (parents.origin, children.origin),
        (parents.age, children.age),
        (parents.random, children.parent_random),
    ):
        assert_allclose(inherited, np.repeat(own, 3, axis=0), atol=1e-5)
    assert list(zip(children.parent_number, children.number, strict=True)) == list(np.ndindex(6, 3))


def test_a_fraction_of_a_count_is_a_chance():
    nodes = system(3, {"burst": 1000, "lifetime": 0.1}) | generation(3, "flight", "kids", {"count": 1.3})
    assert len(Probed(nodes, 2048, of="kids").at(0.2).age) == pytest.approx(1300, abs=45)


def test_children_leave_along_the_normal_at_each_of_the_first_impacts():
    walls = {
        "right": node("collider_3d", position=[1, 0, 0], rotation=[0, 0, 90], bounce=1, friction=0),
        "left": node("collider_3d", position=[-1, 0, 0], rotation=[0, 0, -90], bounce=1, friction=0),
    }
    nodes = system(
        3, {"burst": 1, "velocity": [7, 1, 0]}, {"colliders": [wire("right"), wire("left")]}, **walls
    )
    nodes |= generation(3, "flight", "dust", {"event": "impact", "count": 1, "impacts": 3}, {"speed": 1})
    seen, times = Probed(nodes, of="dust").at(2), np.array([1, 3, 5]) / 7
    assert_allclose(seen.origin, np.column_stack([(1, -1, 1), times, (0, 0, 0)]), atol=1e-3)
    assert_allclose(seen.age, 2 - times, atol=1e-4)
    assert_allclose(seen.velocity, [(-1, 0, 0), (1, 0, 0), (-1, 0, 0)], atol=1e-3)


def test_a_particle_that_rests_on_a_floor_makes_no_impacts():
    nodes = system(2, {"burst": 1, "position": [0, -0.3]}, {"force": [0, -2], "colliders": [wire("floor")]})
    nodes |= {"floor": node("collider_2d")} | generation(2, "flight", "dust", {"event": "impact"})
    assert not len(Probed(nodes, of="dust").at(1).age)


def test_in_flight_children_are_left_along_the_path_until_the_parent_dies():
    nodes = rocket(3, lifetime=0.5) | generation(3, "flight", "smoke", {"event": "flight", "count": 40})
    seen = Probed(nodes, of="smoke").at(1)
    assert_allclose(np.diff(seen.age), [-1 / 40] * 19, atol=1e-5)
    assert_allclose(seen.origin, np.outer(1 - seen.age, (1, 2, 3)), atol=1e-4)


@pytest.mark.parametrize("event", ["birth", "impact", "flight"])
def test_three_prewarmed_generations_start_as_they_are_a_period_later(event):
    emitter = {"rate": 3, "period": 1, "lifetime": 0.93, "speed": 3, "spread": 360, "position": [0, 0.5, 0]}
    flight = {"force": [0, -10, 0], "prewarm": True}
    nodes = system(3, emitter, {**flight, "colliders": [wire("floor")]}, floor=node("collider_3d"))
    look = {"speed": 1, "spread": 360, "lifetime": 0.41}
    nodes |= generation(3, "flight", "kids", {"event": event, "count": 4}, look, flight)
    nodes |= generation(3, "kids", "last", {"count": 2}, look, flight)
    probed = Probed(nodes, 256, of="last")
    first, played = probed.at(0), probed.at(2)
    assert len(first.age) >= 6
    assert_allclose(first.position, played.position, atol=5e-3)


def test_without_prewarming_children_there_are_none_from_before_time_0():
    nodes = system(3, {"rate": 10, "lifetime": 1}, {"prewarm": True})
    nodes |= generation(3, "flight", "kids", {"event": "birth", "count": 1})
    assert_allclose(Probed(nodes, of="kids").at(0.25).age, [0.25, 0.15, 0.05], atol=1e-4)


def test_an_automatic_duration_lasts_until_the_last_child_and_its_trail_are_gone():
    nodes = rocket(2, lifetime=3) | generation(2, "flight", "kids", {}, {"lifetime": 2})
    content = graph({}, **nodes, drawn=node("trail_2d", particles=wire("kids"), length=1.5))
    assert Renderer().prepare(document(content | {"version": 2})).timeline.duration == pytest.approx(6.5)


@pytest.mark.parametrize(
    ("through_a_delay", "message"),
    [
        (False, "kids -> kids_source -> kids; emitter3d cannot be made from itself, even through a delay"),
        (True, "type mismatch: this input takes particles3d"),
    ],
)
def test_a_system_that_gives_birth_to_itself_is_refused(through_a_delay, message):
    nodes = generation(3, "late" if through_a_delay else "kids", "kids", {})
    nodes |= {"late": node("delay", value=wire("kids"))} if through_a_delay else {}
    with pytest.raises(fxloom.FxloomError, match=message):
        Probed(nodes, of="kids").at(0)
