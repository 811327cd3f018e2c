"""The slash ends, the lightning and the circle loop, and each of their parameters has an effect."""

from functools import cache, partial

import pytest

import fxloom

SCALE = 0.25
OTHER_VALUES = {
    "sword_slash": {
        "angle": 90,
        "swing_time": 0.4,
        "linger": 0.3,
        "width": 0.05,
        "streaks": 0,
        "colors": [[0, "#ff000000"], [1, "#ffff00"]],
        "glow": 0,
        "sparks": 0,
        "seed": 2,
    },
    "lightning": {
        "start": (0.3, 0.4),
        "end": (-0.3, 0),
        "strikes": 16,
        "jaggedness": 0.02,
        "forks": 0,
        "seed": 4,
        "width": 0.02,
        "color": "#ff4000",
        "glow": 0,
        "sparks": 0,
    },
    "magic_circle": {
        "reveal": 0.5,
        "turns": 4,
        "color": "#40ffa0",
        "line_width": 0.01,
        "glow": 0,
        "tilt": 60,
        "motes": 400,
    },
}
gallery = cache(fxloom.load)


def pixels_that_differ(a, b):
    a, b = (each[..., :3] * (each[..., 3:] / 255) for each in (a, b))
    return (abs(a - b).max(axis=2) > 24).sum()


@pytest.mark.parametrize("name", OTHER_VALUES)
def test_every_parameter_changes_the_picture(name):
    assert set(OTHER_VALUES[name]) == set(gallery(name).parameters)
    render = partial(gallery(name).render, scale=SCALE, time=0.15)
    usual = render()
    changed = {key: render(**{key: value}) for key, value in OTHER_VALUES[name].items()}
    assert [key for key, picture in changed.items() if pixels_that_differ(usual, picture) < 5] == []


@pytest.mark.parametrize(("name", "duration"), [("lightning", 1.8), ("magic_circle", 12)])
def test_the_frame_after_the_last_is_the_first(name, duration):
    first, second, again = (gallery(name).render(time=time, scale=SCALE) for time in (0, 0.1, duration))
    assert pixels_that_differ(first, again) < pixels_that_differ(first, second) / 20


def test_the_slash_has_gone_by_its_last_frame():
    assert not gallery("sword_slash").render(time=0.78, scale=SCALE)[..., 3].any()
