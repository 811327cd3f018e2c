"""Repeats in the web player."""

from browsing import alike, pixels
from graphing import render
from repeat_cases import everything, repeated


def test_a_page_draws_a_live_number_of_rounds_as_a_render_does(exported, tmp_path):
    content = repeated(tmp_path, everything(tmp_path), 2)
    page = exported(content)
    for rounds in (2, 3, 0):
        page.evaluate("rounds => fxloom.set('rounds', rounds)", rounds)
        assert alike(pixels(page, 0), render(content, rounds=rounds))
