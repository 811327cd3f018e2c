"""The web player moves a flipbook's frames along its motion vectors."""

from browsing import pixels
from flipbook_cases import assert_bar_is_half_way, moving_bar


def test_a_page_moves_a_frame_half_way(exported, tmp_path):
    assert_bar_is_half_way(pixels(exported(moving_bar(tmp_path)))[..., 0] / 255)
