"""When and where particles are born, how many are kept, and when they die."""

import numpy as np
import pytest

import fxloom
from graphing import node, picture, wire
from particle_systems import (
    SIDE,
    about,
    centroid,
    counts,
    dot_light,
    effect,
    floats,
    formula,
    one,
    places,
    system,
)

# Birth and death


def test_a_rate_gives_its_number_each_second_though_it_is_no_whole_number_a_step():
    assert counts(system({"rate": 25}), 0, 1, 12, 13, 60, 120) == about(0, 1, 5, 6, 25, 50)


def test_a_rate_that_changes_is_summed_over_time():
    rate = {"keys": [[0, 120, "step"], [0.5, 0, "step"], [1, 60, "step"]]}
    assert counts(system({"rate": rate}), 30, 60, 90) == about(60, 60, 90)


def test_bursts_come_once_or_at_every_interval():
    assert counts(system({"burst": 7}), 0, 1, 100) == about(0, 7, 7)
    assert counts(system({"burst": 7, "interval": 0.5}), 1, 30, 31, 60, 61) == about(7, 7, 14, 14, 21)


def test_a_burst_comes_each_time_that_the_trigger_turns_on():
    content = system({"burst": 5, "trigger": wire("pulse")}, pulse=formula("fract(time) > 0.49"))
    assert counts(content, 30, 31, 90, 91) == about(0, 5, 5, 10)


def test_a_particle_is_gone_at_its_lifetime():
    assert counts(one({"lifetime": 0.5}), 29, 30) == about(1, 0)


def test_variation_spreads_lifetimes_evenly_below_the_full_one():
    content = system({"burst": 2000, "lifetime": 1, "lifetime_variation": 0.5})
    assert counts(content, 29, 45, 60) == pytest.approx([2000, 1000, 0], abs=70)


def test_past_its_capacity_a_system_keeps_the_newest():
    content = system({"rate": 100, "velocity": [0.4, 0]}, {"capacity": 30})
    assert counts(content, 60) == about(30)
    assert centroid(floats(content, time=1))[0] == pytest.approx(0.4 * 0.155, abs=3e-4)  # Aged 0.01 to 0.3.


def test_a_burst_larger_than_the_capacity_fills_it():
    assert counts(system({"burst": 1000}, {"capacity": 130}), 1) == about(130)


def test_a_quick_emitter_leaves_an_even_line():
    sweep = {"keys": [[0, [-0.45, 0]], [0.05, [0.45, 0]]]}
    across = floats(system({"rate": 6000, "position": sweep}), time=4 / 60)[..., 0].sum(axis=0)
    assert across[14:82] == pytest.approx(dot_light(8) * 300 / (0.9 * SIDE), rel=0.01)


def test_a_fan_is_filled_evenly_between_its_angles_and_speeds():
    emitter = {"burst": 2000, "angle": 45, "spread": 60, "speed": 0.45, "speed_variation": 0.5}
    light = floats(system(emitter, {}, {"size": 3 / SIDE}), time=1)[..., 0]
    x, y = places(light)
    for values, low, high, blur in (
        (np.degrees(np.arctan2(y, x)), 15, 75, 4),
        (np.hypot(x, y), 0.225, 0.45, 0.02),
    ):
        assert low - blur < values[light > 0].min() < values[light > 0].max() < high + blur
        assert light[values < low + (high - low) / 4].sum() / light.sum() == pytest.approx(0.25, abs=0.03)


def test_a_seed_gives_the_same_particles_and_another_seed_others():
    def spray(seed):
        return floats(system({"rate": 100, "speed": 0.4, "spread": 360, "seed": seed}), time=0.5)

    first, other = spray(1), spray(2)
    assert np.array_equal(first, spray(1))
    assert np.abs(first - other).max() > 0.5


# Prewarming and loops


def test_prewarming_starts_with_as_many_as_there_will_always_be():
    content = system({"rate": 40, "lifetime": 1.01}, {"prewarm": True})
    assert counts(content, 0, 30, 120) == about(40, 40, 40)


def test_a_single_burst_is_not_prewarmed():
    assert counts(system({"burst": 9}, {"prewarm": True}), 0, 1) == about(0, 9)


@pytest.mark.parametrize(
    "births", [{"rate": 33.3}, {"burst": 9, "interval": 0.25}, {"rate": 24, "burst": 5, "interval": 0.5}]
)
def test_with_a_period_a_prewarmed_system_is_back_at_its_first_picture(births):
    emitter = {**births, "period": 1, "speed": 0.5, "spread": 360, "lifetime": 0.9, "lifetime_variation": 0.5}
    flight = {"prewarm": True, "wind": wire("eddies"), "drag": 2, "capacity": 100}
    made = effect(system(emitter, flight, eddies=node("curl_noise")))
    first, half, again = (made.render(time=t, dtype="float32") for t in (0, 0.5, 1))
    assert np.abs(first - half).max() > 0.5
    assert np.abs(first - again).max() < 0.01


# Where they are born


def born(source, canvas=(), **others):
    """The share of 8,000 particles at each pixel."""
    look = {"size": 1 / SIDE, "softness": 0}
    content = system(
        {"burst": 8000, "offset": wire("spot")}, {"capacity": 8000}, look, canvas, **others, spot=source
    )
    light = floats(content, time=1 / 60)[..., 0]
    return light / max(light.sum(), 1e-9)


@pytest.mark.parametrize("canvas", [{}, {"size": [150, SIDE]}])
def test_a_shape_is_filled_evenly(canvas):
    disc = node("circle", center=[0.15, -0.1], radius=0.3)
    share = born(node("point_in_shape", shape=wire("disc")), canvas, disc=disc)
    x, y = places(share)
    distance = np.hypot(x - 0.15, y + 0.1)
    assert distance[share > 0].max() < 0.3 + 3.5 / SIDE
    assert share[distance < 0.15].sum() == pytest.approx(0.25, abs=0.02)
    assert share[(x > 0.15) & (y > -0.1)].sum() == pytest.approx(0.25, abs=0.025)


def test_an_edge_is_shared_out_by_length():
    share = born(node("point_in_shape", shape=wire("box"), where="edge"), box=node("box", size=[0.75, 0.25]))
    x, y = places(share)
    assert np.abs(np.maximum(abs(x) - 0.375, abs(y) - 0.125))[share > 0].max() < 3.5 / SIDE
    assert share[abs(x) < 0.25].sum() == pytest.approx(0.5, abs=0.02)


def test_a_shape_smaller_than_a_pixel_still_emits():
    share = born(
        node("point_in_shape", shape=wire("speck")), speck=node("circle", center=[0.25, 0], radius=0)
    )
    assert centroid(share[..., None]) == pytest.approx((0.25, 0), abs=0.5 / SIDE)


def test_a_picture_emits_in_proportion_to_its_alpha():
    pixels = np.zeros((SIDE, SIDE, 4), np.uint8)
    pixels[10:20, 70:80, 3], pixels[70:80, 10:20, 3] = 255, 85
    share = born(node("point_in_picture", image=wire("art")), art=picture(pixels))
    assert [share[8:22, 68:82].sum(), share[68:82, 8:22].sum()] == pytest.approx([0.75, 0.25], abs=0.02)


def test_a_clear_picture_and_an_empty_shape_emit_nothing():
    assert not born(node("point_in_picture", image="#ff000000")).any()
    assert not born(node("point_in_shape", shape=1)).any()


def test_a_shape_that_moves_emits_where_it_was_at_the_birth():
    disc = node("circle", center={"keys": [[0, [-0.3, 0]], [1, [0.3, 0]]]}, radius=0.02)
    emitter = {"burst": 200, "offset": wire("spot"), "trigger": wire("late")}
    nodes = {
        "disc": disc,
        "spot": node("point_in_shape", shape=wire("disc")),
        "late": formula("time > 0.249"),
    }
    assert centroid(floats(system(emitter, **nodes), time=0.5)) == pytest.approx((-0.15, 0), abs=4e-3)


def test_a_large_canvas_with_padding_emits_in_the_right_place():
    nodes = {
        "disc": node("circle", center=[4, 0.2], radius=0.05),
        "spot": node("point_in_shape", shape=wire("disc")),
    }
    content = system(
        {"burst": 300, "offset": wire("spot")}, canvas={"size": [1200, SIDE], "padding": 8}, **nodes
    )
    assert centroid(floats(content, time=1 / 60)[8:-8, 8:-8]) == pytest.approx((4, 0.2), abs=6e-3)


# Bad values


@pytest.mark.parametrize(
    "emitter", [{"rate": -5}, {"burst": -5}, {"burst": 5, "lifetime": 0}, {"burst": 5, "lifetime": -1}]
)
@pytest.mark.parametrize("prewarm", [False, True])
def test_nothing_comes_of_a_negative_count_or_no_lifetime(emitter, prewarm):
    assert counts(system(emitter, {"prewarm": prewarm}), 0, 1, 5) == [0, 0, 0]


@pytest.mark.parametrize(
    ("emitter", "flight", "message"),
    [
        ({}, {"capacity": 10**9}, "limit"),
        ({}, {"capacity": {"keys": [[0, 10], [1, 1000]]}}, "cannot change with time"),
        ({"rate": wire("it.age")}, {}, "rate"),
    ],
)
def test_what_cannot_be_done_is_refused_on_its_node(emitter, flight, message):
    with pytest.raises(fxloom.FxloomError, match=message) as refusal:
        floats(system(emitter, flight, it=node("particle")), time=0.1)
    assert ("source" if emitter else "flight") in str(refusal.value)


@pytest.mark.parametrize("prewarm", [False, True])
@pytest.mark.parametrize(
    ("capacity", "message"),
    [
        (2_097_153, ": `capacity` is more than the limit of 2,097,152 particles"),
        (wire("many"), ": `capacity` is more than the limit of 2,097,152 particles"),
        (
            {"keys": [[0, 10], [1, 1000]]},
            ", input 'capacity': the size of what is remembered cannot change with time",
        ),
    ],
)
def test_a_capacity_that_cannot_be_is_refused_by_name(capacity, message, prewarm):
    content = system({}, {"capacity": capacity, "prewarm": prewarm}, many=node("multiply", a=3000, b=3000))
    with pytest.raises(fxloom.FxloomError, match=f"node 'flight'{message}"):
        floats(content, time=0.1)
