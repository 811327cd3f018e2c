"""The checks of `chunk_dissolve` and `shadows_2d`. The shadows' own geometry is in tests/nodes."""

import json

import numpy as np
import pytest
from PIL import Image

import fxloom
from graphing import random_pixels

WHITE = np.full((100, 100, 4), 255, np.uint8)


@pytest.fixture(scope="module")
def dissolve():
    return fxloom.load("chunk_dissolve")


def one_tile(x, y, side=100):
    """Clear but for the 5×5 tile whose bottom left corner lies at (x, y) from the middle."""
    pixels = np.zeros((side, side, 4), np.uint8)
    pixels[side // 2 - y - 5 : side // 2 - y, side // 2 + x : side // 2 + x + 5] = 255
    return pixels


def corner_of(pixels):
    """Where a tile's bottom left corner has got to. The picture's own clear tiles hide nothing."""
    rows, columns = np.nonzero(pixels[..., 3] > pixels[..., 3].max() / 2)
    return columns.min() - pixels.shape[1] / 2, pixels.shape[0] / 2 - 1 - rows.max()


def end_time(dissolve, source=WHITE, **values):
    return dissolve.render(source=source, output="end_time", dtype="float32", **values)[0, 0, 0]


@pytest.mark.parametrize("values", [{}, {"target": (400, -90)}, {"tile": (7, 3), "target": (11, 5)}])
@pytest.mark.parametrize(("size", "dtype"), [((103, 61), np.uint8), ((64, 98), np.uint16)])
def test_at_time_zero_every_visible_pixel_is_the_source_s(dissolve, size, dtype, values):
    source = random_pixels(*size, dtype)
    found = dissolve.render(source=source, dtype=dtype, **values)
    y, x = np.subtract(found.shape[:2], source.shape[:2]) // 2  # A target outside the picture pads it.
    source = np.pad(source, [(y, y), (x, x), (0, 0)])
    visible = source[..., 3] > 0
    assert np.array_equal(found[visible], source[visible])
    assert not found[~visible, 3].any()


def test_a_1080p_picture_in_5_pixel_tiles_is_one_draw_call_and_has_no_seam(dissolve, cli, tmp_path):
    source = random_pixels(1920, 1080) | np.uint8([0, 0, 0, 1])
    assert np.array_equal(dissolve.render(source=source), source)
    Image.new("RGB", (1920, 1080)).save(tmp_path / "large.png")
    passes = json.loads(cli("info", "chunk_dissolve", "--set", "source=large.png", "--json")[1])["passes"]
    assert [each["draws"] for each in passes] == [1, 1]  # The second encodes the result, as for any graph.


def test_a_tile_thirty_pixels_out_has_flown_0_484_of_its_way_at_1_5_s(dissolve):
    found = dissolve.render(source=one_tile(30, 0), time=1.5, scale_=10, dtype="float32")
    x, y = corner_of(found)
    assert (1 - x / 300, y) == pytest.approx((0.484, 0), abs=0.003)
    assert found[..., 3].max() == 1


def test_that_tile_has_an_alpha_of_0_323_at_1_8_s(dissolve):
    found = dissolve.render(source=one_tile(0, -30), time=1.8, dtype="float32")
    assert found[..., 3].max() == pytest.approx(0.323, abs=5e-4)


def test_all_is_gone_at_4_263_s_and_no_sooner(dissolve):
    assert end_time(dissolve) == pytest.approx(4.263, abs=5e-4)
    assert dissolve.render(source=WHITE, time=4.25)[..., 3].any()
    assert not dissolve.render(source=WHITE, time=4.263)[..., 3].any()


@pytest.mark.parametrize("target", [(130, 12), (-7, -200), (90, 90), (50, 0), (-20, 31), (-75, 3)])
def test_the_end_time_follows_from_the_nearest_and_the_furthest_tile(dissolve, target):
    x, y = np.meshgrid(np.arange(0, 100, 7) - 50, np.arange(0, 100, 9) - 50)
    distances = np.hypot(x - target[0], y - target[1])
    head_start = 3 * distances.min() * (max(map(abs, target)) > 50)
    found = end_time(dissolve, target=target, tile=(7, 9), interval=3, speed_arg=0.5, speed=80)
    assert found == pytest.approx((1 + distances.max() * 3.5 - head_start) / 80, rel=1e-6)


def test_with_the_target_outside_the_nearest_tile_starts_at_once(dissolve):
    # It is in the middle of a side, 100 from the target, and in 0.202 s flies 10.1 / 101 of that.
    found = dissolve.render(source=one_tile(-50, 0), target=(-150, 0), time=0.202, size=(200, 100))
    assert corner_of(found) == (-60, 0)


def test_a_duration_a_progress_and_reverse_give_the_same_pictures(dissolve):
    source, whole = random_pixels(100, 100), (1 + 3 * np.hypot(50, 50)) / 50
    expected = dissolve.render(source=source, time=whole / 4)
    assert end_time(dissolve, duration=2) == 2
    assert not np.array_equal(expected, source)
    for values in ({"duration": 2, "time": 0.5}, {"progress": 0.25}, {"reverse": True, "time": whole * 0.75}):
        assert np.array_equal(dissolve.render(source=source, **values), expected)
    assert np.array_equal(dissolve.render(source=WHITE, reverse=True, time=9), WHITE)


def test_the_motion_moves_turns_and_scales_with_the_picture(dissolve):
    # Halfway in, its corner is at (15, 0). Doubled, turned and moved, it spans x 10 to 20 and y 30 to 40.
    placed = {"size": (200, 200), "scale": (2, 2), "angle": 90, "position": (0.1, 0)}
    assert corner_of(dissolve.render(source=one_tile(30, 0), time=1.51, **placed)) == (10, 30)


def test_the_lights_of_shadows_2d_move_and_come_back_after_a_lap():
    shrine = fxloom.load("shadows_2d")
    start, later, again = (shrine.render(time=at, scale_=0.25).astype(int) for at in (0, 1, 8))
    assert (abs(later - start).max(axis=2) > 20).mean() > 0.2
    assert abs(again - start).max() <= 1


def test_the_alpha_of_walls_throws_a_shadow_away_from_the_torch():
    shrine, floor = fxloom.load("shadows_2d"), np.full((100, 200, 4), 200, np.uint8)
    walls = np.zeros_like(floor)
    alone = {"source": floor, "wisp_color": "#000000", "dtype": "float32"}
    bare = shrine.render(walls=walls, **alone)[..., 0]
    walls[40:80, 105:110, 3] = 255
    walled = shrine.render(walls=walls, **alone)[..., 0]
    assert (walled[50:70, 115:135] < 0.2 * bare[50:70, 115:135]).all()
    assert walled[50:70, 80:100] == pytest.approx(bare[50:70, 80:100], abs=1e-3)
