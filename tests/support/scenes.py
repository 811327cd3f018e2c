"""Small 3D scenes for tests, most of them seen straight from above so that pixels are a map of the ground."""

import numpy as np

from graphing import graph, node, wire

SIDE = 64
METRES = 8


def from_above(size=METRES, over=(0, 0), height=10):
    return node(
        "orthographic_camera", position=[over[0], height, over[1]], target=[over[0], 0, over[1]], size=size
    )


def scene(objects, /, canvas=None, show="scene", settings=None, **nodes):
    """`objects` are ids. A node that is named after an input of the render, such as `sun`, is wired to it."""
    nodes.setdefault("camera", from_above())
    inputs = {name: wire(name) for name in ("camera", "sun", "ambient", "fog", "background") if name in nodes}
    render = node(
        "render", objects=list(map(wire, objects)), **{"smooth_edges": False, **inputs, **(settings or {})}
    )
    return graph(
        {"size": [SIDE, SIDE], **(canvas or {})},
        **nodes,
        scene=render,
        image=node("output", value=wire(show)),
    )


def formula(text, *sources):
    return node("expression", formula=text, **dict(zip("abcd", map(wire, sources), strict=False)))


def ground(size=METRES, side=SIDE):
    """The x and z under each pixel's centre."""
    along = (np.arange(side) + 0.5) / side * size - size / 2
    return np.meshgrid(along, along)


def at(pixels, x, z, size=METRES):
    return pixels[int((z / size + 0.5) * len(pixels)), int((x / size + 0.5) * len(pixels))]


def middle_of(weights, size=METRES):
    """The (x, z) that some weights centre on."""
    return [np.average(axis, weights=weights) for axis in ground(size, len(weights))]


def projected(point, eye, target, degrees, size):
    """The pixel at which a level perspective camera sees a point."""
    forward = np.subtract(target, eye) / np.linalg.norm(np.subtract(target, eye))
    right = np.cross(forward, (0, 1, 0)) / np.linalg.norm(np.cross(forward, (0, 1, 0)))
    way = np.subtract(point, eye)
    across = np.array([way @ right, -way @ np.cross(right, forward)]) / (way @ forward)
    return across / np.tan(np.radians(degrees) / 2) * size[1] / 2 + np.divide(size, 2)
