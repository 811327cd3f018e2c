"""Particles, read off their pictures: a dot's centroid is its place, and its light its number."""

import math

import numpy as np
import pytest

import graphing
from fxloom._playback.simulation import Simulations
from fxloom._render.renderer import Renderer
from graphing import graph, node, wire

SIDE = 96
STEADY = [[0, "#ffffff"], [1, "#ffffff"]]
STILL = {"rate": 0, "speed": 0, "speed_variation": 0, "spread": 0, "lifetime": 100, "lifetime_variation": 0}
WHITE = {"size": 8 / SIDE, "color": "#ffffff", "color_over_life": STEADY, "blend": "add", "base": "#000000"}
_RENDERER = Renderer()


def effect(content):
    """With no state yet. What a step reads is live, so systems that differ only in that share a compile."""
    made = graphing.effect(content)
    made._renderer, _RENDERER.simulations = _RENDERER, Simulations()
    return made


def floats(content, **values):
    return effect(content).render(dtype="float32", **values)


def system(emitter=(), flight=(), look=(), canvas=(), **others):
    """Unless told otherwise nothing is born, moves or dies, and white dots add up on black."""
    return graph(
        {"size": [SIDE, SIDE], **dict(canvas)},
        **others,
        source=node("emitter_2d", **{**STILL, **dict(emitter)}),
        flight=node("particles_2d", emitter=wire("source"), **{"prewarm": False, **dict(flight)}),
        drawn=node("draw_particles_2d", particles=wire("flight"), **{**WHITE, **dict(look)}),
    )


def one(emitter=(), *rest, **more):
    return system({"burst": 1, **dict(emitter)}, *rest, **more)


def formula(text, *sources):
    return node("expression", formula=text, **dict(zip("abcd", map(wire, sources), strict=False)))


def places(light):
    height, width = light.shape
    y, x = np.mgrid[:height, :width] + 0.5
    return (x - width / 2) / height, (height / 2 - y) / height


def centroid(pixels):
    light = pixels[..., 0]
    return np.array([(each * light).sum() for each in places(light)]) / light.sum()


def dot_light(diameter):
    """The integral of smoothstep(1 − r) over a disc."""
    return 0.3 * math.pi * (diameter / 2) ** 2


def counts(content, *steps):
    made = effect(content)
    lights = [made.render(time=step / 60, dtype="float32")[..., 0].sum() for step in steps]
    return [light / dot_light(8) for light in lights]


def about(*numbers):
    return pytest.approx(numbers, rel=0.004, abs=1e-6)
