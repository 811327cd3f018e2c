"""How particles move."""

import math

import numpy as np
import pytest

from graphing import node, wire
from particle_systems import (
    centroid,
    floats,
    formula,
    one,
    system,
)


@pytest.mark.parametrize("step_rate", [10, 60, 240])
@pytest.mark.parametrize("drag", [0, 1e-4, 2, 30])
def test_a_particle_follows_the_closed_form_under_gravity_drag_and_wind(drag, step_rate):
    start, gravity, wind, t = np.array([-0.3, -0.1]), np.array([0, -1.0]), np.array([0.2, 0.1]), 0.8
    launch = 0.9 * np.array([math.cos(math.radians(60)), math.sin(math.radians(60))]) + (0.1, 0)
    if drag < 1e-3:
        expected = start + launch * t + gravity * t * t / 2
    else:
        terminal = wind + gravity / drag
        expected = start + terminal * t + (launch - terminal) * (1 - math.exp(-drag * t)) / drag
    content = one(
        {"position": start.tolist(), "speed": 0.9, "angle": 60, "velocity": [0.1, 0]},
        {"force": gravity.tolist(), "drag": drag, "wind": wind.tolist()},
        canvas={"step_rate": step_rate},
    )
    assert centroid(floats(content, time=t)) == pytest.approx(expected, abs=3e-4)


def test_a_force_is_read_at_the_particle_and_an_orbit_keeps_its_radius():
    content = one(
        {"position": [0.3, 0], "velocity": [0, 0.3 * math.tau]},
        {"force": wire("spring")},
        here=node("position_2d"),
        spring=formula("-a * tau ^ 2", "here"),
    )
    assert centroid(floats(content, time=0.25)) == pytest.approx((0, 0.3), abs=1e-3)
    assert math.hypot(*centroid(floats(content, time=5))) == pytest.approx(0.3, abs=1e-3)


def test_a_force_knows_the_particles_age_and_velocity():
    fields = {"it": node("particle"), "motion": node("particle_motion_2d")}
    push = formula("(1.2 * a, -2 * b.y)", "it.age", "motion.velocity")
    content = one({"velocity": [0, 0.5]}, {"force": wire("push")}, **fields, push=push)
    assert centroid(floats(content, time=1)) == pytest.approx((0.2, 0.25 * (1 - math.exp(-2))), abs=4e-3)


def test_a_force_may_come_through_a_filter_that_changes_with_time_even_when_prewarmed():
    nodes = {"gust": formula("(time < 0.49 ? 0.8 : 0, 0 * uv.y)"), "soft": node("blur", image=wire("gust"))}
    content = one({}, {"force": wire("soft"), "prewarm": True}, **nodes)
    assert centroid(floats(content, time=1)) == pytest.approx((0.1 + 0.2, 0), abs=3e-4)


def test_particles_can_be_pushed_by_what_they_drew():
    content = one(
        {},
        {"force": wire("push"), "prewarm": True},
        {},
        trail=node("delay", value=wire("drawn"), initial="#000000"),
        push=formula("(a.r > 0.01 ? 0.4 : 0, 0)", "trail"),
    )
    # It is drawn at step 1, and the Delay holds that from step 2.
    assert centroid(floats(content, time=1)) == pytest.approx((0.2 * (58 / 60) ** 2, 0), abs=3e-4)


def test_a_negative_drag_is_none_and_a_huge_one_is_the_wind():
    launch, wind = {"velocity": [0.3, 0]}, {"wind": [0, 0.2]}
    assert centroid(floats(one(launch, {"drag": -9, **wind}), time=1)) == pytest.approx((0.3, 0), abs=3e-4)
    assert centroid(floats(one(launch, {"drag": 1e9, **wind}), time=1)) == pytest.approx((0, 0.2), abs=3e-4)


def test_a_force_that_is_not_a_number_does_not_spoil_the_picture():
    content = system({"rate": 60}, {"force": wire("bad")}, bad=node("divide", a=0, b=0))
    assert np.isfinite(floats(content, time=0.1)).all()
