"""Scanlines and phosphor masks."""

import numpy as np
import pytest

from graphing import apply, floats, graph, node, random_pixels


def drawn(type, scale=1, **inputs):
    return floats(graph({"size": [96, 96]}, it=node(type, **inputs)), scale=scale)[..., :3]


@pytest.mark.parametrize(("spacing", "rows"), [(2, [1, 0.2]), (3, [0.4, 1, 0.4]), (4, [0.6, 1, 0.6, 0.2])])
def test_every_line_has_the_same_profile(spacing, rows):
    found = drawn("scanlines", spacing=spacing, strength=0.8, bleed=0)
    assert found[:, 5, 0] == pytest.approx(np.tile(rows, 96 // spacing), abs=1e-3)


def test_an_offset_moves_the_lines_down():
    assert drawn("scanlines", offset=1) == pytest.approx(np.roll(drawn("scanlines"), 1, 0), abs=1e-4)


def test_bright_colours_bleed_into_the_gaps():
    for level, kept in ((1, 0.5), (0.1, 0.05)):
        found = drawn("scanlines", color=[level] * 3, spacing=2, strength=1, bleed=0.5)
        assert found[1, 0, 0] == pytest.approx(level * kept, abs=1e-4)


def test_a_line_to_each_row_shows_at_a_larger_scale():
    found = drawn("scanlines", 3, spacing=1, strength=1, bleed=0)
    assert found[:6, 0, 0] == pytest.approx([0.25, 1, 0.25] * 2, abs=1e-3)


def test_a_grille_three_pixels_wide_is_red_green_and_blue():
    assert drawn("phosphor_mask", strength=1)[7, :6] == pytest.approx(np.tile(np.eye(3), (2, 1)), abs=1e-3)


@pytest.mark.parametrize("pattern", ["grille", "slots", "dots"])
def test_white_stays_neutral_through_a_mask(pattern):
    found = drawn("phosphor_mask", strength=1, size=6, pattern=pattern)
    assert np.ptp(found.mean((0, 1))) < 0.01
    assert np.ptp(found, axis=2).mean() > 0.5


def test_patterns_too_fine_to_draw_become_their_mean_rather_than_moire():
    assert drawn("scanlines", 0.3, strength=1, bleed=0) == pytest.approx(0.5)
    for pattern in ("grille", "slots", "dots"):
        assert drawn("phosphor_mask", 0.3, strength=1, pattern=pattern) == pytest.approx(1 / 3)


@pytest.mark.parametrize("type", ["scanlines", "phosphor_mask"])
def test_alpha_is_kept_and_no_strength_changes_nothing(type):
    pixels = random_pixels(30, 20)
    assert np.array_equal(apply(type, pixels, "color")[..., 3], pixels[..., 3])
    assert np.array_equal(apply(type, pixels, "color", strength=0), pixels)
