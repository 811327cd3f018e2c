"""On a canvas with `tile`, whatever a node draws carries on past each edge as it began."""

import numpy as np
import pytest

from fxloom._registry.node_types import node_types
from fxloom._render.renderer import Renderer
from graphing import graph, node, picture, request_for, sprite, wire

TYPES = node_types()
CATEGORIES = ("Noise", "Pattern", "Filter", "Stylize", "Shape", "Space")
CUT_TO_THE_CANVAS = ("crop", "flipbook")
SOLVES_ITS_PADDING_TOO = ("poisson_step",)
NAMES = [
    name
    for name, type in sorted(TYPES.items())
    if (type.category in CATEGORIES and name not in CUT_TO_THE_CANVAS)
    or name in ("dither", "grow_mask", "feather_mask", "shape_mask")
]
PICTURE_PORTS = ("image", "color", "source", "value", "height", "mask")
RANGES = {
    "scale": (1.3, 6),
    "angle": (-180, 180),
    "evolve": (0, 1),
    "lacunarity": (1.3, 2.7),
    "ratio": (0.5, 3),
    "spacing": (3, 9),
    "sigma": (0.5, 12),
}
PLACES = ("center", "position", "start", "end")


def drawn(nodes, size, renderer=None, time=0.0, **canvas):
    content = graph({"size": list(size), "tile": True, **canvas}, **nodes)
    pixels = request_for(content, renderer).draw(time)[0]
    return np.dstack([pixels[..., :3] * pixels[..., 3:], pixels[..., 3]])


def modes():
    for name in NAMES:
        ports = [port for port in TYPES[name].inputs.values() if port.name not in ("format", "filter")]
        for mode in [
            {},
            *({port.name: option} for port in ports for option in port.options if option != port.default),
        ]:
            yield pytest.param(name, mode, id="-".join([name, *mode.values()]))


def trial(name, mode, random):
    """A graph of the node with settings that fit no whole number of cells, and a canvas of an odd shape."""
    ports = TYPES[name].inputs
    inputs = {port: random.uniform(*span) for port, span in RANGES.items() if port in ports}
    if name == "halftone":
        inputs["scale"] = random.uniform(0.1, 0.2)
    if name in ("transform", "place"):
        inputs["scale"] = random.uniform(0.5, 1.6, 2).tolist()
    if name in ("white_noise", "grain", "dither", "phosphor_mask", "pixelate"):
        inputs["size"] = random.uniform(3, 9)
    if name == "tile":
        inputs |= {"count": random.uniform(1, 4, 2).tolist(), "offset": random.uniform(0, 1, 2).tolist()}
    if "seed" in ports:
        inputs["seed"] = int(random.integers(-(2**31), 2**31))
    if TYPES[name].category != "Noise":
        inputs |= {
            port: random.uniform(-0.6, 0.6, 2).tolist()
            for port in PLACES
            if port in ports and not ports[port].options
        }
    first = next(iter(ports))
    if first in PICTURE_PORTS and name != "scatter":
        inputs[first] = wire("mask" if ports[first].type == "float" else "paint")
    nodes = {
        "disc": node("star", center=[0.55, 0.42], radius=0.5),
        "mask": node("shape_mask", shape=wire("disc"), feather=3),
        "paint": node("fill", shape=wire("disc"), feather=3),
        "it": node(name, **{**inputs, **mode}),
        "image": node("output", value=wire(f"it.{next(iter(TYPES[name].outputs))}")),
    }
    return nodes, random.integers(30, 60, 2).tolist()


@pytest.mark.parametrize(
    ("name", "mode"), [each for each in modes() if each.id not in SOLVES_ITS_PADDING_TOO]
)
def test_a_node_repeats_with_the_canvas(name, mode):
    """The padding shows what a node has past the edges."""
    random, renderer = np.random.default_rng(3), Renderer(all_live=True)
    for _ in range(3):
        nodes, size = trial(name, mode, random)
        pixels = drawn(nodes, size, renderer, padding=6)
        repeated = np.pad(pixels[6:-6, 6:-6], ((6, 6), (6, 6), (0, 0)), "wrap")
        # A pixel on the border of two cells may round into either.
        assert (abs(pixels - repeated) > 0.01).any(axis=2).mean() < 0.005, nodes["it"]


@pytest.mark.parametrize(("name", "mode"), list(modes()))
def test_a_node_has_no_seam(name, mode):
    """Repeating is not enough: the step across an edge must be like the steps within the picture."""
    random, renderer = np.random.default_rng(4), Renderer(all_live=True)
    for _ in range(3):
        nodes, size = trial(name, mode, random)
        pixels = drawn(nodes, size, renderer)
        for lines in (pixels, pixels.swapaxes(0, 1)):
            within = abs(np.diff(lines, axis=0)).mean(axis=(1, 2)).max()
            assert abs(lines[0] - lines[-1]).mean() <= 1.6 * within + 1e-3, nodes["it"]


def particles(position):
    return {
        "emitter": node("emitter_2d", position=position, rate=40),
        "flying": node("particles_2d", emitter=wire("emitter"), capacity=64),
        "it": node("draw_particles_2d", particles=wire("flying"), size=0.2),
    }


def lit(position):
    return {
        "lamp": node("point_light_2d", position=position, outer_radius=0.45),
        "it": node("lighting_2d", color="#ffffff", lights=[wire("lamp")]),
    }


def shape(type, **inputs):
    return lambda at: {"shape": node(type, center=at, **inputs), "it": node("fill", shape=wire("shape"))}


def of_sprite(type, port="source", **inputs):
    def nodes(at):
        return {
            "art": picture(sprite(20, 16)),
            "it": node(type, **{port: wire("art")}, position=at, **inputs),
        }

    return nodes


OBJECTS = {
    **{type: shape(type) for type in ("circle", "polygon", "star", "ring")},
    "box": shape("box", angle=25),
    "line": lambda at: {
        "shape": node("line", start=[at[0] - 0.4, at[1] - 0.3], end=[at[0] + 0.4, at[1] + 0.2]),
        "it": node("stroke", shape=wire("shape")),
    },
    "place": of_sprite("place", angle=20),
    "transform": of_sprite("transform", angle=30, scale=[0.6, 0.6]),
    "moved shape": lambda at: {
        "art": node("fill"),
        "it": node("transform", source=wire("art"), position=at, angle=30, scale=[0.5, 0.5]),
    },
    "mesh": of_sprite("draw_mesh_2d", "color", angle=30, scale=[0.5, 0.5]),
    "particles": particles,
    "light": lit,
}


@pytest.mark.parametrize("name", OBJECTS)
def test_an_object_that_leaves_by_one_edge_comes_in_by_the_other(name):
    """It is moved by whole pixels: onto a corner, and then several canvases further."""
    size = width, height = 60, 40
    middle = drawn(OBJECTS[name]([0, 0]), size, time=0.3, tile=False)
    assert np.ptp(middle) > 0.3
    for right, up in ((28, 19), (28 - 3 * width, 19 + 2 * height)):
        moved = drawn(OBJECTS[name]([right / height, up / height]), size, time=0.3)
        assert (abs(moved - np.roll(middle, (-up, right), (0, 1))) > 0.02).any(axis=2).mean() < 0.003


@pytest.mark.parametrize("type", ["warp", "transform"])
def test_a_picture_that_is_scrolled_wraps_round(type):
    art = {"art": picture(sprite(30, 20)[..., [0, 1, 2, 0]])}
    move = {"offset": [-7 / 30, -3 / 20]} if type == "warp" else {"position": [7 / 20, -3 / 20]}
    moved = drawn({**art, "it": node(type, source=wire("art"), **move)}, (30, 20))
    assert abs(moved - np.roll(drawn(art, (30, 20)), (3, 7), (0, 1))).max() < 1e-3


@pytest.mark.parametrize("padding", [0, 3])
def test_a_simulation_spreads_across_the_edges(padding):
    nodes = {
        "start": node("expression", formula="pixel.x < 1 && pixel.y < 1 ? 1 : 0"),
        "heat": node("delay", value=wire("next"), initial=wire("start")),
        "curve": node("laplacian", value=wire("heat")),
        "next": node("expression", a=wire("heat"), b=wire("curve"), formula="a + 0.2 * b"),
    }
    heat = drawn(nodes, (12, 8), time=0.1, padding=padding)[padding:, padding:, 0][:8, :12]
    assert heat[0, 1] > 0.01
    assert [heat[0, -1], heat[-1, 0], heat.sum()] == pytest.approx([heat[0, 1], heat[1, 0], 1], abs=1e-4)
