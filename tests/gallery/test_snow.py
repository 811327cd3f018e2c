"""The two ways of marking snow, seen from above as maps with +x to the right and +z downwards."""

import numpy as np
import pytest

from graphing import effect, floats, graph, node, wire

SIDE, RATE = 128, 8
CLEAR = (0.5, 0.5, 1, 0)
X, Z = (np.indices((SIDE, SIDE))[::-1] + 0.5) / SIDE * 4 - 2
"""Where each pixel of a map is, in metres."""


def setting(kind, value):
    return node("parameter", kind=kind, value=value)


def formula(text, *sources):
    return node("expression", formula=text, **dict(zip("abcd", map(wire, sources), strict=False)))


@pytest.fixture(scope="module")
def trail():
    """A walker goes from `start` at `velocity` for `walk` seconds, and then paces to and fro in the air.

    The ground is really drawn, 4 m of it round `look`, with the normal map in RGB and the mask in alpha.
    """
    made = effect(
        graph(
            {"size": [SIDE, SIDE], "step_rate": RATE},
            start=setting("vec3", [0, 0, 0]),
            velocity=setting("vec3", [0, 0, 1]),
            walk=setting("float", 100),
            pacing=setting("vec3", [0, 0, 0]),
            heading=setting("float", 0),
            look=setting("vec3", [0, 0, 0]),
            walked=formula("a + b * min(time, c)", "start", "velocity", "walk"),
            position=formula("a + b * sin(max(time - c, 0))", "walked", "pacing", "walk"),
            grounded=formula("time <= a", "walk"),
            prints=node(
                "group",
                graph="lib:footprints",
                **{name: wire(name) for name in ("position", "heading", "grounded")},
                size=8,
                resolution=256,
                stride=0.75,
                stance=0.5,
                reach=0,
                foot_length=0.34,
            ),
            shown=formula("color(a.x, a.y, b, a.z)", "prints.normal_map", "prints.mask"),
            plane=node("plane_3d", size=[8, 8]),
            ground=node(
                "object_3d", mesh=wire("plane"), color=wire("shown"), position=wire("look"), mode="blend"
            ),
            eye=formula("a + (0, 4, 0)", "look"),
            camera=node("orthographic_camera", position=wire("eye"), target=wire("look"), size=4),
            scene=node("render", camera=wire("camera"), objects=[wire("ground")], smooth_edges=False),
        )
    )
    return lambda **values: made.render(dtype="float32", **values)[..., [0, 1, 3, 2]]


def print_near(seen, spot):
    """The middle of the mask round a spot, and the direction of its long axis."""
    weight = (seen[..., 3] * (np.hypot(X - spot[0], Z - spot[1]) < 0.35)).ravel()
    assert weight.max() > 0.99
    points = np.array([X.ravel(), Z.ravel()])
    return np.average(points, 1, weight), np.linalg.eigh(np.cov(points, aweights=weight))[1][:, 1]


def test_the_trail_starts_flat_and_unmarked(trail):
    assert np.all(trail(time=0) == CLEAR)


@pytest.mark.parametrize("heading", [0, 90, 215, -360 * 1000 + 30])
def test_feet_alternate_a_stride_apart_and_turn_with_the_heading(trail, heading):
    ahead = np.array([np.sin(np.radians(heading)), np.cos(np.radians(heading))])
    left, start = np.array([ahead[1], -ahead[0]]), -1.5 * ahead
    seen = trail(
        time=2.2, heading=heading, start=(start[0], 0, start[1]), velocity=(1.3 * ahead[0], 0, 1.3 * ahead[1])
    )
    untouched = np.ones((SIDE, SIDE), bool)
    for count, side in ((1, -1), (2, 1), (3, -1)):
        spot = start + ahead * 0.75 * count + left * 0.25 * side
        middle, axis = print_near(seen, spot)
        assert middle == pytest.approx(spot, abs=0.025)
        assert abs(axis @ ahead) > 0.995
        untouched &= np.hypot(X - spot[0], Z - spot[1]) > 0.4
    assert np.allclose(seen[untouched], CLEAR, atol=1e-3)
    # A wall faces the way that the mask rises. Red is +x, and green is -z.
    along_z, along_x = np.gradient(seen[..., 3])
    facing = (seen[..., 0] - 0.5) * along_x - (seen[..., 1] - 0.5) * along_z
    assert np.all(facing[np.hypot(along_x, along_z) > 0.2] > 0)


def test_an_animation_s_own_count_of_footfalls_takes_the_place_of_the_stride():
    nodes = {
        "position": formula("vec3(0, 0, time - 1.5)"),
        "count": formula("time / 1.1"),
        "prints": node(
            "group",
            graph="lib:footprints",
            position=wire("position"),
            footfalls=wire("count"),
            size=8,
            resolution=256,
            stance=0.5,
            reach=0.3,
        ),
        "spot": formula("vec3(uv.x - 0.5, 0, uv.y - 0.5) * 4"),
        "mask": node("at_position", source=wire("prints.mask"), position=wire("spot")),
        "shown": formula("vec4(a)", "mask"),
    }
    seen = floats(graph({"size": [SIDE, SIDE], "step_rate": RATE}, **nodes), time=3)
    for spot in ((-0.25, -0.1), (0.25, 1)):
        assert print_near(seen, spot)[0] == pytest.approx(spot, abs=0.025)


def test_no_print_is_made_in_the_air_or_standing_still(trail):
    assert np.all(trail(time=2, walk=0, pacing=(1.9, 0, 0)) == CLEAR)
    assert np.all(trail(time=2, velocity=(0, 0, 0)) == CLEAR)


def test_a_print_neither_slides_nor_blurs_after_a_long_walk_10_km_from_the_origin(trail):
    walk = {"velocity": (0.2, 0, 0.9), "walk": 1, "pacing": (1.37, 0, 0.93)}
    fresh = trail(time=1.125, **walk)
    assert fresh[..., 3].max() > 0.99
    far = {"start": (8000, 0, -6000), "look": (8000, 0, -6000)}
    # Half a minute of pacing is 30 m, by steps that are no whole number of texels.
    assert np.allclose(trail(time=30, **walk, **far), fresh, atol=2e-3)


def test_texels_that_enter_the_window_start_clear(trail):
    """The walker leaves until the window's edge has passed its prints, and comes back."""
    walk = {"velocity": (0, 0, 1), "walk": 1, "time": 1 + np.pi}
    assert trail(**walk, pacing=(3, 0, 0))[..., 3].max() > 0.99
    for way in ((6, 0, 0), (-6, 0, 0), (0, 0, 6), (0, 0, -6)):
        assert np.all(trail(**walk, pacing=way) == CLEAR)


@pytest.fixture(scope="module")
def dents():
    """A box 1 m wide stands at x = 0.5, z = -0.75 for half a second, with its underside at `underside`.

    Gives the offset, normal or sunlight of 4 m of snow, by `part`, for a camera `away` metres above it.
    """
    made = effect(
        graph(
            {"size": [SIDE, SIDE], "step_rate": RATE},
            underside=setting("float", -0.1),
            refill=setting("float", 0),
            softness=setting("float", 0),
            tilt=setting("float", 0),
            away=setting("float", 4),
            part=setting("int", 0),
            place=formula("vec3(0.5, time < 0.5 ? a + 0.5 : 9, -0.75)", "underside"),
            cube=node("box_3d", size=[1, 1, 1]),
            box=node("object_3d", mesh=wire("cube"), position=wire("place")),
            here=node("position_3d"),
            height=formula("a.x * b", "here", "tilt"),
            snow=node(
                "group",
                graph="lib:snow_dents",
                objects=wire("box"),
                **{name: wire(name) for name in ("refill", "softness", "height")},
                size=5,
                resolution=160,
            ),
            shown=formula(
                "(d == 0 ? a : d == 1 ? b : vec3(c)) + 2", "snow.offset", "snow.normal", "snow.sunlit", "part"
            ),
            plane=node("plane_3d", size=[8, 8]),
            ground=node("object_3d", mesh=wire("plane"), color=wire("shown")),
            eye=formula("vec3(0, a, 0)", "away"),
            camera=node("orthographic_camera", position=wire("eye"), size=4),
            sun=node("sun", direction=[2, 1, 0], shadows=False),
            scene=node(
                "render", camera=wire("camera"), sun=wire("sun"), objects=[wire("ground")], smooth_edges=False
            ),
        )
    )
    return lambda **values: made.render(dtype="float32", **values)[..., :3] - 2


FROM_BOX = np.maximum(abs(X - 0.5), abs(Z + 0.75)) - 0.5
UNDER = FROM_BOX < 0


@pytest.mark.parametrize(("underside", "sunk"), [(0.05, 0), (-0.1, 0.1), (-0.3, 0.3), (-0.8, 0.3)])
def test_snow_sinks_to_what_touched_it_by_at_most_its_depth_and_stays_there(dents, underside, sunk):
    assert np.all(dents(time=0, underside=underside) == 0)
    for time in (0.25, 2):
        assert np.allclose(dents(time=time, underside=underside), UNDER[..., None] * (0, -sunk, 0), atol=3e-3)


def test_refill_raises_a_dent_at_its_speed_until_it_is_level(dents):
    assert dents(time=1.5, underside=-0.3, refill=0.1)[UNDER, 1] == pytest.approx(-0.2, abs=3e-3)
    assert np.all(dents(time=4, underside=-0.3, refill=0.1) == 0)


def test_a_slope_sinks_along_its_normal(dents):
    moved = dents(time=1, underside=-0.5, tilt=0.5) - X[..., None] * (0, 0.5, 0)
    assert np.allclose(moved, UNDER[..., None] * np.array([0.5, -1, 0]) * 0.3 / 1.25**0.5, atol=4e-3)


def test_walls_slump_as_far_as_the_softness_and_the_normals_match_them(dents):
    values = {"time": 12, "underside": -0.3, "softness": 0.25}
    height, normal = dents(**values)[..., 1], dents(**values, part=1)
    assert np.all(height[UNDER] < -0.297)
    assert np.all(height[FROM_BOX < 0.1] < -0.01)
    assert np.all(height[FROM_BOX > 0.6] == 0)
    along_z, along_x = np.gradient(height, 4 / SIDE)
    expected = np.dstack([-along_x, np.ones_like(height), -along_z])
    assert np.allclose(normal, expected / np.linalg.norm(expected, axis=2, keepdims=True), atol=0.03)


@pytest.mark.parametrize(("away", "sunk"), [(10, 0.3), (17.5, 0.15), (25, 0)])
def test_vertices_stop_sinking_between_10_and_25_m_from_the_camera(dents, away, sunk):
    assert dents(time=0.25, underside=-0.3, away=away)[UNDER, 1] == pytest.approx(-sunk, abs=3e-3)


def test_a_dent_s_wall_shades_as_much_of_its_floor_as_the_sun_s_height_says(dents):
    """The sun rises 1 in 2, so the wall at x = 1 shades 0.6 m."""
    sunlit = dents(time=0.25, underside=-0.3, part=2)[..., 0]
    assert np.all(sunlit[UNDER & (X > 0.45)] == 0)
    assert np.all(sunlit[~UNDER | (X < 0.35)] == 1)


def dented_under(center, time, padding=0):
    """How much of the ground is dented by a box that lifts off before the square's `center` moves."""
    content = graph(
        {"size": [SIDE, SIDE], "step_rate": RATE, "padding": padding},
        center=formula(center),
        cube=node("box_3d"),
        place=formula("vec3(0.5, time < 0.25 ? 0 : 9, -0.75)"),
        box=node("object_3d", mesh=wire("cube"), position=wire("place")),
        snow=node(
            "group",
            graph="lib:snow_dents",
            objects=wire("box"),
            center=wire("center"),
            size=6,
            resolution=192,
            softness=0,
        ),
        spot=formula("vec3(uv.x - 0.5, 0, uv.y - 0.5) * 4"),
        mask=node("at_position", source=wire("snow.mask"), position=wire("spot")),
    )
    return floats(content, time=time)[padding : SIDE + padding, padding : SIDE + padding, 0]


@pytest.mark.parametrize(("time", "padding"), [(0.5, 0), (0.75, 0), (1.5, 0), (1.5, 13)])
def test_dents_stay_where_they_were_made_when_the_square_moves(time, padding):
    wandering = "vec3(0.93, 0.1, -0.71) * saturate(time - 0.3)"
    assert np.allclose(dented_under(wandering, time, padding), UNDER, atol=2e-3)


def test_dents_that_leave_the_square_are_forgotten_and_leave_no_streak():
    assert not dented_under("vec3(time > 0.5 && time < 1 ? 5 : 0, 0, 0)", 1.5).any()


def test_prints_are_the_same_on_a_padded_canvas():
    def prints(padding):
        content = graph(
            {"size": [SIDE, SIDE], "step_rate": RATE, "padding": padding},
            position=formula("vec3(0.2, 0, 0.7) * time"),
            prints=node("group", graph="lib:footprints", position=wire("position"), size=8, resolution=256),
            spot=formula("vec3(uv.x - 0.5, 0, uv.y - 0.5) * 4"),
            mask=node("at_position", source=wire("prints.mask"), position=wire("spot")),
        )
        return floats(content, time=2)[padding : SIDE + padding, padding : SIDE + padding, 0]

    assert prints(0).max() > 0.99
    assert np.allclose(prints(13), prints(0), atol=2e-3)
