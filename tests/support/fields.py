"""Drawing one node's field, and the places of the pixels that it is drawn at."""

import numpy as np

from graphing import floats, graph, node, wire

WIDTH, HEIGHT = SIZE = 96, 64
PIXEL = 1 / HEIGHT


def positions(size=SIZE, samples=1):
    """The 2D position of each pixel's centre, as x + iy. With `samples`, that many to a pixel each way."""
    width, height = size
    y, x = (np.mgrid[: height * samples, : width * samples] + 0.5) / samples
    return (x - width / 2 + 1j * (height / 2 - y)) / height


def turn(degrees):
    return np.exp(1j * np.radians(degrees))


def averaged(fine, samples):
    """The mean of each square of `samples` values."""
    height, width = fine.shape[:2]
    return fine.reshape(height // samples, samples, width // samples, samples, *fine.shape[2:]).mean((1, 3))


def drawn(canvas=None, /, output="out", **nodes):
    """An output of the last node, as floats."""
    image = node("output", value=wire(f"{list(nodes)[-1]}.{output}"))
    return floats(graph({"size": list(SIZE), **(canvas or {})}, **nodes, image=image))


def field(type, canvas=None, /, output="out", **inputs):
    """A float output of one node."""
    return drawn(canvas, output, it=node(type, **inputs))[..., 0]
