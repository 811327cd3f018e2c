"""Folds and bends. With the 2D position as its source, a node shows where it reads each pixel from."""

import numpy as np
import pytest

from fields import SIZE, averaged, drawn, positions, turn
from graphing import apply, floats, graph, node, random_pixels, sprite, wire

AT = positions()
CENTER = 0.1 - 0.05j
OFF_CENTER = {"center": [0.1, -0.05]}
WAY = AT - CENTER
PIXELS = random_pixels(12, 8) | np.array([0, 0, 0, 1], np.uint8)
BENDS = ["mirror", "kaleidoscope", "polar", "twirl", "lens"]


def origins(type, time=0, **inputs):
    nodes = {"at": node("position_2d"), "it": node(type, source=wire("at"), **inputs)}
    return floats(graph({"size": list(SIZE)}, **nodes), time=time)[..., :2] @ [1, 1j]


def test_a_mirror_copies_the_left_half_or_the_top_left_quarter_exactly():
    assert np.array_equal(apply("mirror", PIXELS, "source"), np.hstack([PIXELS[:, :6], PIXELS[:, 5::-1]]))
    quartered = np.pad(PIXELS[:4, :6], ((0, 4), (0, 6), (0, 0)), "symmetric")
    assert np.array_equal(apply("mirror", PIXELS, "source", both=True), quartered)


def test_a_slanted_mirror_keeps_what_is_left_of_its_line():
    own = WAY / turn(30)
    expected = np.where(own.imag > 0, own, own.conj()) * turn(30) + CENTER
    assert abs(origins("mirror", angle=30, **OFF_CENTER) - expected).max() < 1e-5


@pytest.mark.parametrize("segments", [1, 2, 5])
@pytest.mark.parametrize("mirror", [False, True])
def test_a_kaleidoscope_reads_one_wedge_all_the_way_round(segments, mirror):
    copies = WAY[..., None] / turn(40 + np.arange(segments) * 360 / segments)
    nearest = np.take_along_axis(copies, copies.real.argmax(2)[..., None], 2)[..., 0]
    expected = np.where(mirror & (nearest.imag < 0), nearest.conj(), nearest) * turn(40) + CENTER
    found = origins("kaleidoscope", segments=segments, angle=40, mirror=mirror, **OFF_CENTER)
    assert abs(found - expected).max() < 1e-3


def test_polar_puts_the_top_in_the_middle_and_runs_counter_clockwise_from_its_angle():
    found = origins("polar", radius=0.4, angle=30, **OFF_CENTER)
    across, down = found.real / 1.5 + 0.5, 0.5 - found.imag
    assert abs(0.4 * down * turn(30 + 360 * across) - WAY).max() < 1e-3


def test_unrolling_a_disc_undoes_rolling_it():
    inputs = {"radius": 0.4, "angle": 30, **OFF_CENTER}
    rolled = node("polar", source=wire("at"), **inputs)
    found = drawn(
        at=node("position_2d"),
        rolled=rolled,
        it=node("polar", source=wire("rolled"), mode="from_circle", **inputs),
    )
    assert abs(found[..., :2] @ [1, 1j] - AT).max() < 1e-3


def test_a_rolled_picture_is_a_smooth_disc_with_no_seam():
    alpha = apply("polar", np.full((64, 96, 4), 255, np.uint8), "source", radius=0.4)[..., 3] / 255
    assert abs(alpha - averaged(abs(positions(samples=16)) < 0.4, 16)).max() < 0.06


def test_a_twirl_turns_by_its_angle_in_the_middle_half_of_it_halfway_and_not_beyond_its_radius():
    found = origins("twirl", angle=100, radius=0.4, **OFF_CENTER) - CENTER
    turned = np.angle(WAY / found, deg=True)
    assert abs(abs(found) - abs(WAY)).max() < 1e-5
    assert turned[abs(WAY) < 0.02] == pytest.approx(100, abs=1)
    assert turned[abs(abs(WAY) - 0.2) < 0.002] == pytest.approx(50, abs=1)
    assert abs(turned[abs(WAY) > 0.4]).max() < 1e-3


@pytest.mark.parametrize("mode", ["bulge", "barrel"])
@pytest.mark.parametrize(("amount", "magnification"), [(0.5, 2), (-1, 0.5), (0, 1)])
def test_a_lens_magnifies_its_middle_and_leaves_its_rim(mode, amount, magnification):
    found = WAY / (origins("lens", mode=mode, amount=amount, radius=0.4, **OFF_CENTER) - CENTER)
    assert found[abs(WAY) < 0.02] == pytest.approx(magnification, rel=0.01)
    assert found[abs(abs(WAY) - 0.4) < 0.001] == pytest.approx(1, abs=0.01)
    assert np.allclose(found[abs(WAY) > 0.4], 1, atol=1e-4) == (mode == "bulge" or amount == 0)


@pytest.mark.parametrize("mode", ["bulge", "barrel"])
@pytest.mark.parametrize("amount", [1, 0.5, -0.3, -1])
def test_a_lens_never_folds_the_picture_over(mode, amount):
    along_a_row = origins("lens", mode=mode, amount=amount, radius=0.4, center=[0, AT[32, 0].imag])[32].real
    assert (np.diff(along_a_row) > 0).all()


def streaming(time, **inputs):
    """Streams the distance from the origin. With the position, the two copies' moves would cancel."""
    nodes = {
        "at": node("position_2d"),
        "far": node("length", value=wire("at")),
        "it": node("flow_map", source=wire("far"), distance=0.2, speed=0.5, **inputs),
    }
    return floats(graph({"size": list(SIZE)}, **nodes), time=time)[..., 0]


@pytest.mark.parametrize(
    ("inputs", "velocity"),
    [
        ({"flow": [0.6, 0.8]}, 0.6 + 0.8j),
        ({"flow": "#ff3333"}, 1 - 0.6j),
        ({"flow": "#ff3333", "flip_y": True}, 1 + 0.6j),
    ],
    ids=str,
)
def test_a_flow_map_fades_from_a_copy_that_has_moved_on_to_one_that_is_arriving(inputs, velocity):
    def expected(time):
        ahead, behind = (AT - velocity * 0.2 * 0.5 * (time - start) for start in (0, 1))
        return (1 - time) * abs(ahead) + time * abs(behind)

    for time in (0, 0.2, 0.9):
        assert abs(streaming(time, **inputs) - expected(time)).max() < 1e-4
    assert abs(streaming(2.2, **inputs) - expected(0.2)).max() < 1e-4


@pytest.mark.parametrize("type", BENDS)
def test_bent_pixel_art_has_no_new_colours(type):
    found = apply(type, PIXELS, "source", {"pixel_art": True, "size": [36, 24]}, **OFF_CENTER).reshape(-1, 4)
    assert {tuple(pixel) for pixel in found if pixel[3]} <= {tuple(pixel) for pixel in PIXELS.reshape(-1, 4)}


@pytest.mark.parametrize("type", [*BENDS, "flow_map"])
def test_padding_moves_nothing(type):
    plain, padded = (apply(type, sprite(), "source", {"padding": n}).astype(int) for n in (0, 5))
    assert plain[..., 3].any()
    assert abs(padded[5:-5, 5:-5, 3] - plain[..., 3]).max() <= 1


@pytest.mark.parametrize("type", BENDS)
def test_a_blurred_picture_can_be_bent(type):
    nodes = {"at": node("position_2d"), "soft": node("blur", image=wire("at"), sigma=1)}
    found = drawn(**nodes, it=node(type, source=wire("soft")))[..., :2] @ [1, 1j]
    expected = origins(type)
    inland = (abs(expected.real) < 0.65) & (abs(expected.imag) < 0.4)
    assert abs(found - expected)[inland].max() < 1e-3
