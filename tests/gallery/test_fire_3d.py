"""The explosion's timing, and the campfire's light and loop."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import fxloom

GRAPHS = Path(__file__).parents[2] / "graphs"
BESIDE_THE_FIRE = np.s_[68:84, 24:44]
"""Bare ground, outside the ring of stones."""


@cache
def effect(name):
    return fxloom.load(GRAPHS / f"{name}.json")


def picture(name, time, **values):
    return effect(name).render(time=time, size=(160, 90), **values)[..., :3].astype(int)


def test_the_explosion_flashes_at_once_burns_and_leaves_nothing_at_its_end():
    flash, fire, smoke, last, stage = (picture("explosion_3d", time) for time in (0, 0.7, 2.4, 3.9, 5))

    def orange(pixels):
        return ((pixels[..., 0] > 200) & (pixels[..., 2] < 100)).sum()

    assert (flash.min(axis=2) > 230).sum() > 50
    assert orange(fire) > 200
    assert orange(smoke) < 10
    assert (abs(smoke - stage).max(axis=2) > 16).sum() > 500
    assert abs(last - stage).max() <= 1


def test_the_campfire_casts_a_warm_light_that_flickers_on_the_ground():
    dark = picture("campfire", 0, brightness=0)[BESIDE_THE_FIRE].mean(axis=(0, 1))
    lit = np.array([picture("campfire", n / 10)[BESIDE_THE_FIRE].mean(axis=(0, 1)) for n in range(10)])
    red, green, blue = (lit - dark).T
    assert ((red > 30) & (red > green) & (green > blue)).all()
    assert np.ptp(red) > 0.1 * red.mean()


def test_the_campfire_loops_in_its_duration():
    first, halfway, again = (picture("campfire", time) for time in (0, 2, 4))
    assert (abs(first - halfway).max(axis=2) > 8).mean() > 0.05
    assert (abs(first - again).max(axis=2) > 8).mean() < 0.002


@pytest.mark.parametrize("name", ["explosion_3d", "campfire"])
def test_every_parameter_changes_the_picture(name):
    usual = picture(name, 0.4)
    for id, each in json.loads((GRAPHS / f"{name}.json").read_text("utf-8"))["nodes"].items():
        if each["type"] == "parameter":
            value = "#20e060" if each["inputs"]["kind"] == "color" else each["inputs"]["max"]
            assert (abs(picture(name, 0.4, **{id: value}) - usual).max(axis=2) > 8).sum() > 20, id
