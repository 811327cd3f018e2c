"""A page tiles as a render does, and stays exact after a week."""

import tiling_cases
from browsing import alike, pixels
from graphing import effect


def test_a_page_of_a_tiling_canvas_shows_its_render_at_first_and_a_week_later(exported):
    page = exported(tiling_cases.many_passes(), "--size", "90x75")
    expected = effect(tiling_cases.many_passes()).render(time=0.51, size_=(90, 75))
    assert alike(pixels(page, 0.51), expected)
    assert alike(pixels(page, 7 * 24 * 3600 + 0.51), expected)
