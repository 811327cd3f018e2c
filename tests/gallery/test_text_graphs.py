"""The title card and the damage numbers loop, and each of their parameters has an effect."""

from functools import partial

import pytest

import fxloom
from graphing import pixels_that_differ
from text_cases import arabic_font

SCALE = 0.2
DURATIONS = {"title_card": 6, "damage_numbers": 3}
OTHER_VALUES = {
    "title_card": {
        "title": "Ωμέγα",
        "subtitle": "II",
        "progress": 0.1,
        "scatter": 3,
        "metal": [[0, "#102040"], [1, "#e0f0ff"]],
        "glow": "#20a0ff",
        "backdrop": "#ffffff",
    },
    "damage_numbers": {
        "damage": 7,
        "variation": 0,
        "critical_every": 1,
        "rate": 8,
        "color": "#20ff60",
        "critical_color": "#2060ff",
        "size": 0.1,
        "show_target": False,
    },
}
USUAL = {"title_card": {"progress": 0.31}, "damage_numbers": {}}
"""At this progress, the last letters are landing and the subtitle has begun."""


@pytest.fixture(scope="module", params=DURATIONS)
def graph(request):
    return request.param, fxloom.load(request.param)


def test_the_frame_after_the_last_is_the_first(graph):
    name, effect = graph
    first, later, again = (effect.render(time=time, scale=SCALE) for time in (0, 0.2, DURATIONS[name]))
    assert pixels_that_differ(first, again) < pixels_that_differ(first, later) / 20


def test_every_parameter_changes_the_picture(graph):
    name, effect = graph
    values = OTHER_VALUES[name] | {"font": arabic_font()}
    assert set(values) == set(effect.parameters)
    render = partial(effect.render, scale=SCALE, **USUAL[name])
    usual = render()
    assert [
        key for key, value in values.items() if pixels_that_differ(usual, render(**{key: value})) < 5
    ] == []
