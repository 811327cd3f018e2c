"""Particles, read off their pictures: a dot's centroid is its place, and its light its number."""

import math

import numpy as np
import pytest

import fxloom
from graphing import effect, floats, graph, node, picture, reference, shot, wire

SIDE = 96
STEADY = [[0, "#ffffff"], [1, "#ffffff"]]
STILL = {"rate": 0, "speed": 0, "speed_variation": 0, "spread": 0, "lifetime": 100, "lifetime_variation": 0}
WHITE = {"size": 8 / SIDE, "color": "#ffffff", "color_over_life": STEADY, "blend": "add", "base": "#000000"}


def system(emitter=(), flight=(), look=(), canvas=(), **others):
    """Unless told otherwise nothing is born, moves or dies, and white dots add up on black."""
    return graph(
        {"size": [SIDE, SIDE], **dict(canvas)},
        **others,
        source=node("emitter_2d", **{**STILL, **dict(emitter)}),
        flight=node("particles_2d", emitter=wire("source"), **{"prewarm": False, **dict(flight)}),
        drawn=node("draw_particles_2d", particles=wire("flight"), **{**WHITE, **dict(look)}),
    )


def one(emitter=(), *rest, **more):
    return system({"burst": 1, **dict(emitter)}, *rest, **more)


def formula(text, *sources):
    return node("expression", formula=text, **dict(zip("abcd", map(wire, sources), strict=False)))


def places(light):
    height, width = light.shape
    y, x = np.mgrid[:height, :width] + 0.5
    return (x - width / 2) / height, (height / 2 - y) / height


def centroid(pixels):
    light = pixels[..., 0]
    return np.array([(each * light).sum() for each in places(light)]) / light.sum()


def dot_light(diameter):
    """The integral of smoothstep(1 − r) over a disc."""
    return 0.3 * math.pi * (diameter / 2) ** 2


def counts(content, *steps):
    made = effect(content)
    lights = [made.render(time=step / 60, dtype="float32")[..., 0].sum() for step in steps]
    return [light / dot_light(8) for light in lights]


def about(*numbers):
    return pytest.approx(numbers, rel=0.004, abs=1e-6)


# Motion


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


# Drawing


def test_size_and_colour_follow_their_curves_over_life():
    look = {
        "size": 0.5,
        "softness": 0,
        "size_over_life": [[0, 1], [1, 0]],
        "color": [1, 0.5, 0.5],
        "color_over_life": [[0, "#ff0000"], [0.25, "#ffff00"], [1, "#0000ff"]],
        "intensity": 2,
    }
    pixels = floats(one({"lifetime": 2}, {}, look), time=0.5)
    assert pixels[48, 48] == pytest.approx((2, 1, 0, 1), abs=1e-3)
    assert pixels[..., 1].sum() == pytest.approx(math.pi * (0.75 * 0.25 * SIDE) ** 2, rel=0.005)


def test_a_particle_tells_its_progress_age_and_time_of_birth():
    facts = formula("color(a, b, c)", "it.progress", "it.age", "it.born")
    nodes = {"it": node("particle"), "facts": facts, "late": formula("time > 0.249")}
    content = one(
        {"lifetime": 2, "trigger": wire("late")}, {}, {"color": wire("facts"), "softness": 0}, **nodes
    )
    assert floats(content, time=1)[48, 48, :3] == pytest.approx((0.375, 0.75, 0.25), abs=1e-4)


def test_a_particle_can_carry_the_colour_of_its_birthplace():
    nodes = {
        "ramp": formula("color(uv.x, uv.y, 0)"),
        "kept": node("at_particle_origin_2d", source=wire("ramp")),
    }
    emitter = {"position": [-0.25, 0.125], "velocity": [0.25, -0.125]}
    pixels = floats(one(emitter, {}, {"color": wire("kept"), "softness": 0}, **nodes), time=1)
    assert pixels[48, 48, :2] == pytest.approx((0.25, 0.375), abs=1e-4)


def test_a_dot_smaller_than_a_pixel_keeps_its_light_wherever_it_is():
    made = effect(one({"velocity": [2.3 / SIDE, 0.9 / SIDE]}, {}, {"size": 0.5 / SIDE}))
    lights = [made.render(frame=frame, dtype="float32")[..., 0].sum() for frame in range(1, 16)]
    assert lights == pytest.approx([dot_light(0.5)] * 15, rel=0.06)


def test_a_streak_trails_back_along_the_velocity_but_never_past_the_birthplace():
    content = one({"position": [0, -0.25], "velocity": [0, 0.5]}, {}, {"stretch": 0.5, "softness": 0})
    for time, head, tail in ((1, 24, 48), (0.25, 60, 72)):
        rows, columns = np.nonzero(floats(content, time=time)[..., 0] > 0.02)
        assert (rows.min(), rows.max(), columns.min(), columns.max()) == (head - 4, tail + 3, 44, 51)


def quarters():
    """Twice as wide as high: red and green above, blue and white below."""
    colors = np.array([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (255, 255, 255, 255)]])
    return colors.repeat(8, 0).repeat(16, 1).astype(np.uint8)


@pytest.mark.parametrize(
    ("turns", "look"),
    [(0, {}), (1, {"angle": 90}), (2, {"angle": 90, "spin": 180}), (3, {"facing": "velocity"})],
)
def test_a_sprite_keeps_its_proportions_and_turns_counter_clockwise(turns, look):
    look = {"sprite": wire("art"), "size": 16 / SIDE, "blend": "over", "base": "#00000000", **look}
    content = one({"position": [0, 0.1], "velocity": [0, -0.2]}, {}, look, art=picture(quarters()))
    expected = np.rot90(np.pad(quarters() / 255, ((40, 40), (32, 32), (0, 0))), turns)
    pixels = floats(content, time=0.5)
    assert np.abs(pixels * pixels[..., 3:] - expected).max() < 5e-3


def test_a_sheet_plays_over_a_particles_life_in_the_aspect_that_is_given():
    nodes = {
        "art": picture(quarters()),
        "it": node("particle"),
        "frame": formula("floor(a * 4)", "it.progress"),
    }
    sheet = node("flipbook", source=wire("art"), columns=2, rows=2, frame=wire("frame"), fps=0)
    content = one(
        {"lifetime": 1}, {}, {"sprite": wire("sheet"), "size": 0.25, "aspect": 0.5}, **nodes, sheet=sheet
    )
    for time, color in ((0.1, (1, 0, 0)), (0.4, (0, 1, 0)), (0.6, (0, 0, 1))):
        light = floats(content, time=time)[..., :3]
        assert light[36:60, 42:54].mean(axis=(0, 1)) == pytest.approx(color, abs=0.01)
        assert light.sum() == pytest.approx(24 * 12, rel=0.01)


def test_a_sprite_can_differ_by_particle_and_has_the_same_random_number_all_over():
    nodes = {"it": node("particle"), "own": formula("color(a, a, a)", "it.random")}
    sprite = floats(one({}, {}, {"sprite": wire("own"), "size": 0.5, "angle": 20}, **nodes), time=0.1)
    tinted = floats(one({}, {}, {"color": wire("own"), "softness": 0}, **nodes), time=0.1)
    assert 0 < tinted[48, 48, 0] < 1
    assert sprite[32:64, 32:64, 0] == pytest.approx(tinted[48, 48, 0], abs=1e-6)


@pytest.mark.parametrize("step", [4, 5, 6])
def test_over_lays_the_newest_on_top_as_the_slots_wrap_round(step):
    nodes = {"it": node("particle"), "aged": formula("color(a * 60, 0, 0, 0.5)", "it.age")}
    look = {"color": wire("aged"), "softness": 0, "blend": "over", "base": "#00000000"}
    pixel = floats(system({"rate": 60}, {"capacity": 3}, look, **nodes), time=step / 60)[48, 48]
    assert pixel == pytest.approx(((1 / 2 + 2 / 4 + 3 / 8) / (7 / 8), 0, 0, 7 / 8), abs=1e-4)


def test_over_covers_its_base():
    look = {"color": [1, 0, 0, 0.25], "softness": 0, "blend": "over", "base": [0, 0, 1, 1]}
    pixels = floats(one({}, {}, look), time=0.1)
    assert [*pixels[48, 48], *pixels[0, 0]] == pytest.approx([0.25, 0, 0.75, 1, 0, 0, 1, 1], abs=1e-5)


@pytest.mark.parametrize(
    ("number", "color", "expected"),
    [
        (1, [0.2, 0.1, 0, 1], (1, 0.5, 0, 0.2)),
        (3, [0.2, 0.1, 0, 0.5], (1, 0.5, 0, 0.3)),
        (10, [0.2, 0.1, 0, 1], (2, 1, 0, 1)),
        (5, [0, 0, 0, 1], (0, 0, 0, 0)),
    ],
)
def test_added_light_on_transparency_gets_its_alpha_from_its_brightness(number, color, expected):
    pixels = floats(
        system({"burst": number}, {}, {"color": color, "softness": 0, "base": "#00000000"}), time=0.1
    )
    assert pixels[48, 48] == pytest.approx(expected, abs=1e-5)
    assert pixels[0, 0, 3] == 0


def test_in_pixel_art_a_hard_dot_is_whole_pixels():
    look = {"size": 1 / SIDE, "softness": 0}
    light = floats(one({"position": [0.1, 0.1]}, {}, look, {"pixel_art": True}), time=0.1)[..., 0]
    assert np.argwhere(light).tolist() == [[38, 57]]
    assert light[38, 57] == pytest.approx(1)


def test_another_scale_draws_the_same_particles():
    content = system(
        {"rate": 60, "speed": 0.4, "spread": 360, "offset": wire("spot")}, spot=node("point_in_shape")
    )
    halved = floats(content, time=0.5, scale=2).reshape(SIDE, 2, SIDE, 2, 4).mean(axis=(1, 3))
    assert np.abs(halved - floats(content, time=0.5)).max() < 0.08


def test_a_system_with_everything_in_use_matches_numpy():
    emitter = {"rate": 90, "offset": wire("spot"), "speed": 0.4, "spread": 360, "lifetime": 0.3}
    flight = {"prewarm": True, "wind": wire("eddies"), "drag": 3, "capacity": 40}
    look = {"sprite": wire("art"), "stretch": 0.1, "spin": 200, "facing": "velocity"}
    nodes = {"spot": node("point_in_shape"), "eddies": node("curl_noise"), "art": picture(quarters())}
    made = shot(system(emitter, flight, look, **nodes))
    pixels = made.draw(0.1)[0]
    assert pixels[..., :3].max() > 0.5
    assert np.isclose(pixels, reference(made, 0.1), atol=0.01).all(axis=2).mean() > 0.995


# Bad values


@pytest.mark.parametrize(
    "emitter", [{"rate": -5}, {"burst": -5}, {"burst": 5, "lifetime": 0}, {"burst": 5, "lifetime": -1}]
)
@pytest.mark.parametrize("prewarm", [False, True])
def test_nothing_comes_of_a_negative_count_or_no_lifetime(emitter, prewarm):
    assert counts(system(emitter, {"prewarm": prewarm}), 0, 1, 5) == [0, 0, 0]


def test_a_negative_drag_is_none_and_a_huge_one_is_the_wind():
    launch, wind = {"velocity": [0.3, 0]}, {"wind": [0, 0.2]}
    assert centroid(floats(one(launch, {"drag": -9, **wind}), time=1)) == pytest.approx((0.3, 0), abs=3e-4)
    assert centroid(floats(one(launch, {"drag": 1e9, **wind}), time=1)) == pytest.approx((0, 0.2), abs=3e-4)


def test_a_force_that_is_not_a_number_does_not_spoil_the_picture():
    content = system({"rate": 60}, {"force": wire("bad")}, bad=node("divide", a=0, b=0))
    assert np.isfinite(floats(content, time=0.1)).all()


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
        (2_097_153, "too large to keep in a texture: the picture is 16,385 pixels high; the limit is 16,384"),
        (wire("many"), "too large to keep in a texture"),
        ({"keys": [[0, 10], [1, 1000]]}, "the size of what is remembered cannot change with time"),
    ],
)
def test_a_capacity_that_cannot_be_is_refused_on_that_input(capacity, message, prewarm):
    content = system({}, {"capacity": capacity, "prewarm": prewarm}, many=node("multiply", a=3000, b=3000))
    with pytest.raises(fxloom.FxloomError, match=f"node 'flight', input 'capacity': {message}"):
        floats(content, time=0.1)
