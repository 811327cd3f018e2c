"""The fireworks and the missile loop, and each of their parameters has an effect."""

from functools import partial

import pytest

import fxloom
from graphing import pixels_that_differ

SCALE = 0.2
DURATIONS = {"fireworks": 8, "missile_trail": 6}
BEST_VIEW = {"fireworks": 0, "missile_trail": 2}
"""A time at which every part is large enough to see."""
OTHER_VALUES = {
    "fireworks": {
        "count": 8,
        "height": 20,
        "width": 40,
        "seed": 5,
        "wind": (4, 0, 0),
        "shells": "ring",
        "colors": [[0, "#ffffff"], [1, "#ffffff"]],
        "stars": 60,
        "size": 10,
        "trails": 0.3,
    },
    "missile_trail": {
        "show_missile": False,
        "flame_color": "#3080ff",
        "flame_length": 6,
        "density": 4,
        "hang_time": 2,
        "turbulence": 3,
        "wind": (3, 0, 0),
        "smoke_width": 2,
        "smoke_color": "#202020",
    },
}


@pytest.fixture(scope="module", params=DURATIONS)
def graph(request):
    return request.param, fxloom.load(request.param)


def test_the_frame_after_the_last_is_the_first(graph):
    name, effect = graph
    first, second, again = (effect.render(time=time, scale=SCALE) for time in (0, 1 / 30, DURATIONS[name]))
    assert pixels_that_differ(first, again) < pixels_that_differ(first, second) / 20


def test_every_parameter_changes_the_picture(graph):
    name, effect = graph
    assert set(OTHER_VALUES[name]) == set(effect.parameters)
    render = partial(effect.render, scale=SCALE, time=BEST_VIEW[name])
    usual = render()
    changed = {key: render(**{key: value}) for key, value in OTHER_VALUES[name].items()}
    assert [key for key, picture in changed.items() if pixels_that_differ(usual, picture) < 5] == []
