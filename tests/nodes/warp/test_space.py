"""Moving, repeating and cutting pictures, against NumPy's own slicing."""

import numpy as np
import pytest

from fields import PIXEL, averaged, drawn, positions, turn
from graphing import apply, floats, graph, node, picture, random_pixels, render, to_linear, wire

PIXELS = random_pixels(12, 8)
PIXELS[..., 3] |= 1
ART = {"pixel_art": True}
ANY_FILTER = pytest.mark.parametrize("canvas", [{}, ART], ids=["smooth", "pixel_art"])


def moved(type, canvas=None, pixels=PIXELS, **inputs):
    return apply(type, pixels, "source", canvas, **inputs)


def assert_shows(found, expected):
    """The colour under a clear pixel does not show."""
    assert np.array_equal(found * (found[..., 3:] > 0), expected)


def on_canvas(pixels, size, left, top):
    canvas = np.zeros((size[1], size[0], 4), np.uint8)
    canvas[top : top + pixels.shape[0], left : left + pixels.shape[1]] = pixels
    return canvas


def enlarged(pixels, down, across=None):
    return pixels.repeat(down, 0).repeat(across or down, 1)


def test_warp_reads_its_source_at_uv_plus_the_offset():
    assert np.array_equal(moved("warp", offset=[2 / 12, 1 / 8])[:-1, :-2], PIXELS[1:, 2:])


@pytest.mark.parametrize("type", ["warp", "transform", "place"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_moving_by_nothing_changes_no_value(type, dtype):
    pixels = random_pixels(301, 77, dtype) | np.array([0, 0, 0, 1], dtype)
    assert np.array_equal(moved(type, pixels=pixels, dtype=dtype.__name__), pixels)


def test_a_transform_scales_then_turns_about_its_center_and_puts_that_at_its_position():
    inputs = {"center": [0.1, 0.2], "scale": [2, -0.5], "angle": 30, "position": [-0.3, 0.1]}
    x, y, *_ = np.moveaxis(
        drawn(at=node("position_2d"), it=node("transform", source=wire("at"), **inputs)), 2, 0
    )
    landed = ((x - 0.1) * 2 - 0.5j * (y - 0.2)) * turn(30) - 0.3 + 0.1j
    assert abs(landed - positions()).max() < 1e-5


@ANY_FILTER
@pytest.mark.parametrize(
    ("edges", "mode"),
    [
        ("auto", "constant"),
        ("clear", "constant"),
        ("extend", "edge"),
        ("repeat", "wrap"),
        ("mirror", "symmetric"),
    ],
)
def test_a_move_by_whole_pixels_is_exact_and_brings_in_the_chosen_edges(edges, mode, canvas):
    expected = np.pad(PIXELS, ((0, 2), (3, 0), (0, 0)), mode)[2:, :-3]
    assert_shows(moved("transform", canvas, position=[3 / 8, 2 / 8], edges=edges), expected)


@ANY_FILTER
@pytest.mark.parametrize("type", ["transform", "place"])
def test_quarter_turns_are_counter_clockwise_and_flips_are_exact(type, canvas):
    square = PIXELS[:, :8]
    assert_shows(moved(type, canvas, square, angle=90), np.rot90(square))
    assert_shows(moved(type, canvas, scale=[-1, 1]), PIXELS[:, ::-1])


@pytest.mark.parametrize("type", ["transform", "place"])
def test_a_turned_pictures_border_is_antialiased_unless_it_is_pixel_art(type):
    def inside(at):
        own = at / turn(20) / 0.5
        return (abs(own.real) < 0.75) & (abs(own.imag) < 0.5)

    white = np.full((64, 96, 4), 255, np.uint8)
    soft, hard = (moved(type, canvas, white, angle=20, scale=0.5) for canvas in ({}, ART))
    error = abs(soft[..., 3] / 255 - averaged(inside(positions(samples=8)), 8))
    assert error.max() < 0.12
    assert (soft[..., :3][soft[..., 3] > 0] == 255).all()
    assert set(np.unique(hard[..., 3])) == {0, 255}
    assert ((hard[..., 3] > 0) != inside(positions())).sum() <= 2


@ANY_FILTER
@pytest.mark.parametrize("type", ["transform", "place"])
@pytest.mark.parametrize("size", [[12, 8], [13, 9]])
def test_a_scale_of_zero_leaves_nothing(type, size, canvas):
    assert not moved(type, {**canvas, "size": size}, scale=0)[..., 3].any()


@ANY_FILTER
def test_a_picture_can_move_into_the_padding(canvas):
    found = moved("transform", {**canvas, "padding": 4}, position=[3 / 8, 0])
    assert_shows(found, on_canvas(PIXELS, (20, 16), 7, 4))


@ANY_FILTER
@pytest.mark.parametrize(
    ("size", "left", "top"), [((40, 30), 14, 11), ((41, 31), 14, 11), ((4001, 20), 1994, 6)]
)
def test_place_copies_a_picture_pixel_for_pixel(size, left, top, canvas):
    assert_shows(moved("place", {**canvas, "size": list(size)}), on_canvas(PIXELS, size, left, top))


def test_place_snaps_to_whole_pixels_unless_told_not_to():
    canvas, position = {"size": [40, 30]}, [5.25 / 30, 3 / 30]
    assert_shows(moved("place", canvas, position=position), on_canvas(PIXELS, (40, 30), 19, 8))
    loose = moved("place", canvas, np.full_like(PIXELS, 255), position=position, snap=False)
    assert loose[10, [18, 19, 20, 30, 31, 32], 3].tolist() == pytest.approx(
        [0, 191, 255, 255, 64, 0], abs=1.5
    )


def test_place_turns_an_oblong_of_odd_width_exactly():
    oblong = PIXELS[:, :11]
    assert_shows(
        moved("place", {"size": [20, 20]}, oblong, angle=90), on_canvas(np.rot90(oblong), (20, 20), 6, 4)
    )


def test_placed_pixel_art_is_enlarged_in_whole_blocks():
    found = moved("place", {**ART, "size": [40, 30], "padding": 2}, scale=3)
    assert_shows(found, on_canvas(enlarged(PIXELS, 3), (44, 34), 4, 5))


def test_turned_pixel_art_has_no_new_colours():
    found = moved("place", {**ART, "size": [40, 30]}, angle=33, scale=1.7).reshape(-1, 4)
    assert {tuple(pixel) for pixel in found if pixel[3]} == {tuple(pixel) for pixel in PIXELS.reshape(-1, 4)}


@ANY_FILTER
def test_tiles_repeat_stagger_mirror_and_scroll(canvas):
    canvas = {**canvas, "size": [36, 16]}
    row = np.tile(PIXELS, (1, 3, 1))
    assert_shows(moved("tile", canvas, count=[3, 2]), np.vstack([row, row]))
    assert_shows(moved("tile", canvas, count=[3, 2], stagger=0.25), np.vstack([row, np.roll(row, 3, 1)]))
    mirrored = np.pad(PIXELS, ((0, 8), (0, 24), (0, 0)), "symmetric")
    assert_shows(moved("tile", canvas, count=[3, 2], mirror=True), mirrored)
    scrolled = np.roll(np.vstack([row, row]), (2, -3), (0, 1))
    assert_shows(moved("tile", canvas, count=[3, 2], offset=[-0.25, 1000.25]), scrolled)


@ANY_FILTER
def test_crop_clears_whole_pixels_from_each_side(canvas):
    found = moved("crop", canvas, left=1, top=2, right=3, bottom=0)
    assert_shows(found, on_canvas(PIXELS[2:, 1:-3], (12, 8), 1, 2))


def test_a_stretched_crop_fills_the_canvas_with_what_is_left_and_nothing_else():
    sides = {"left": 2, "top": 4, "right": 6, "bottom": 0, "fit": "stretch"}
    assert_shows(moved("crop", ART, **sides), enlarged(PIXELS[4:, 2:6], 2, 3))
    framed = PIXELS.copy()
    framed[4:, 2:6] = 200
    assert (moved("crop", pixels=framed, **sides) == 200).all()


@pytest.mark.parametrize("fit", ["keep", "stretch"])
def test_cropping_more_than_there_is_leaves_nothing(fit):
    assert not moved("crop", left=7.5, right=7, top=0, bottom=0, fit=fit)[..., 3].any()


def played(time, canvas=None, sheet=PIXELS, **inputs):
    book = node("flipbook", source=wire("source"), columns=3, rows=2, **inputs)
    return render(graph({"size": [4, 4], **(canvas or {})}, source=picture(sheet), it=book), time=time)


@pytest.mark.parametrize(
    ("inputs", "frames"),
    [
        ({}, [0, 1, 2, 3, 4, 5, 0, 1]),
        ({"count": 4, "frame": 2}, [2, 3, 0, 1, 2]),
        ({"count": 5, "playback": "once"}, [0, 1, 2, 3, 4, 4, 4]),
        ({"count": 4, "playback": "ping_pong"}, [0, 1, 2, 3, 2, 1, 0, 1]),
        ({"count": 1, "playback": "ping_pong"}, [0, 0]),
        ({"fps": 0, "frame": 4}, [4, 4]),
        ({"fps": -10}, [0, 5, 4]),
    ],
    ids=str,
)
def test_a_flipbook_plays_its_frames_row_by_row(inputs, frames):
    cells = [cell for row in np.vsplit(PIXELS, 2) for cell in np.hsplit(row, 3)]
    for tick, frame in enumerate(frames):
        assert_shows(played(tick / 10, **{"fps": 10, **inputs}), cells[frame])


def test_an_enlarged_frame_takes_nothing_from_its_neighbours_or_into_the_padding():
    sheet = PIXELS.copy()
    sheet[:4, 4:8] = 200
    found = played(0, {"size": [30, 30], "padding": 3}, sheet, frame=1)
    assert_shows(found, on_canvas(np.full((30, 30, 4), 200), (36, 36), 3, 3))


def test_a_frame_can_be_placed_at_its_own_size():
    book = node("flipbook", source=wire("source"), columns=3, rows=2, frame=5)
    placed = node("place", source=wire("book"), size=wire("book.size"))
    found = render(graph({"size": [20, 10]}, source=picture(PIXELS), book=book, it=placed))
    assert_shows(found, on_canvas(PIXELS[4:, 8:], (20, 10), 8, 3))


def test_pixelate_gives_each_block_its_middle_pixel_even_where_the_canvas_cuts_it():
    expected = enlarged(PIXELS[[1, 4, 7]][:, [2, 7, 11]], 3, 5)[:8, :12]
    assert_shows(moved("pixelate", size=[5, 3]), expected)
    assert_shows(moved("pixelate", {"padding": 2}, size=[5, 3])[2:-2, 2:-2], expected)


@pytest.mark.parametrize("scale", [1, 2])
def test_pixelate_averages_in_linear_light_by_alpha(scale):
    it = node("pixelate", source=wire("source"), size=[5, 3], mode="average")
    found = floats(graph(source=picture(PIXELS, filter="nearest"), it=it), scale=scale)
    for top in (0, 3, 6):
        for left in (0, 5, 10):
            block = PIXELS[top : top + 3, left : left + 5].reshape(-1, 4) / 255
            mean = [*np.average(to_linear(block[:, :3]), 0, block[:, 3]), block[:, 3].mean()]
            assert np.allclose(
                found[top * scale :, left * scale :][: 3 * scale, : 5 * scale], mean, atol=1e-4
            )


@pytest.mark.parametrize("mode", ["center", "average"])
@pytest.mark.parametrize("size", [1, 0, -4])
def test_blocks_of_a_pixel_or_less_change_nothing(size, mode):
    assert_shows(moved("pixelate", size=size, mode=mode), PIXELS)


def test_a_blurred_picture_can_be_moved():
    nodes = {"source": picture(random_pixels(96, 64)), "soft": node("blur", image=wire("source"), sigma=2)}
    shifted = drawn(**nodes, it=node("transform", source=wire("soft"), position=[5 * PIXEL, 0]))
    assert np.allclose(shifted[:, 5:], drawn(**nodes)[:, :-5], atol=2e-3)


def test_forty_small_turns_add_up_to_one_and_blur_nothing():
    nodes = {"n0": picture(PIXELS[:, :8])}
    for step in range(40):
        nodes[f"n{step + 1}"] = node("transform", source=wire(f"n{step}"), angle=90 / 40, edges="extend")
    assert abs(render(graph(**nodes)).astype(int) - np.rot90(PIXELS[:, :8])).max() <= 1


def test_the_inputs_know_the_canvas_whatever_its_padding():
    def inner(type, output="out"):
        return drawn({"padding": 3}, output, it=node(type))[3:-3, 3:-3]

    assert np.allclose(inner("position_2d")[..., :2] @ [1, 1j], positions(), atol=1e-6)
    assert inner("pixel_position")[2, 7, :2] == pytest.approx([7.5, 2.5], abs=1e-4)
    assert inner("canvas_size")[0, 0, :2].tolist() == [96, 64]
    assert inner("canvas_size", "aspect")[0, 0, 0] == 1.5
