"""Building graphs in tests, and drawing them on the GPU or with the NumPy reference."""

import json
from contextlib import contextmanager

import numpy as np

from fxloom._api.effect import Effect
from fxloom._backends.gl import shared_device
from fxloom._backends.numpy import executor
from fxloom._document import model
from fxloom._document.migrations import migrated
from fxloom._document.model import CANVAS_DEFAULTS, Document, Node
from fxloom._playback.take import NO_TAKE
from fxloom._registry import node_types
from fxloom._render.renderer import Renderer


def wire(source):
    return {"from": source}


def node(type, /, **inputs):
    """A node as a file spells it. `from_` is the input `from`."""
    return {"type": type, "inputs": {name.removesuffix("_"): value for name, value in inputs.items()}}


def picture(pixels, **settings):
    """An image parameter that holds an array."""
    return node("parameter", kind="image", value=pixels, **settings)


def graph(canvas=None, /, **nodes):
    """A graph file's content. Unless there is an output, the last node is wired to one."""
    if all(each["type"] != "output" for each in nodes.values()):
        nodes["image"] = node("output", value=wire(list(nodes)[-1]))
    return {"format": "fxloom", "version": 1, "canvas": canvas or {}, "nodes": nodes}


def document(content):
    """Unlike a parsed file, it can hold arrays."""
    nodes = {
        id: Node(each["type"], each.get("inputs", {}), {"muted": True} if each.get("muted") else {})
        for id, each in content["nodes"].items()
    }
    canvas = migrated(content, content["version"])["canvas"]
    return Document(nodes, {**CANVAS_DEFAULTS, **canvas})


def effect(content):
    return Effect(document(content))


def render(content, **values):
    return effect(content).render(**values)


def floats(content, **values):
    return render(content, dtype="float32", **values)


def apply(type, /, pixels, port, canvas=None, dtype="uint8", **inputs):
    """One node, with a picture on one port."""
    nodes = {"source": picture(pixels), "it": node(type, **{port: wire("source")}, **inputs)}
    return render(graph(canvas, **nodes), dtype=dtype)


def value_of(type, /, output="out", **inputs):
    """The four floats that one node gives for literal inputs."""
    nodes = {"it": node(type, **inputs), "image": node("output", value=wire(f"it.{output}"))}
    return floats(graph({"size": [1, 1]}, **nodes))[0, 0]


def request_for(content, renderer=None, **options):
    prepared = (renderer or Renderer()).prepare(document(content))
    return prepared.request(prepared.output(), **{"depths": (), **options})


def reference(render_request, time=0.0):
    """What NumPy makes of the same Plan."""
    plan, [rate] = (
        render_request.compiled.frame_program.plan,
        render_request.compiled.frame_program.step_rates,
    )
    idle = NO_TAKE.inputs(render_request.compiled.frame_program.controls, 0, [rate])
    return executor.play(plan, {**render_request.inputs, **idle}, render_request.pictures, rate, time)[0]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def parse(content, path=None):
    return model.parse(json.dumps(content), path)


def count(what):
    """`programs_compiled` or `passes_run`, so far in this process."""
    return shared_device().describe()[what]


@contextmanager
def own_nodes():
    """Forget the node types that are defined inside."""
    before = dict(node_types.node_types())
    try:
        yield
    finally:
        node_types._types.clear()
        node_types._types.update(before)


def pixels_that_differ(a, b):
    return (abs(a.astype(int) - b).max(axis=2) > 24).sum()


def to_linear(encoded):
    encoded = np.asarray(encoded, float)
    return np.where(encoded <= 0.04045, encoded / 12.92, ((abs(encoded) + 0.055) / 1.055) ** 2.4)


def to_encoded(linear):
    linear = np.asarray(linear, float)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * abs(linear) ** (1 / 2.4) - 0.055)


def random_pixels(width, height, dtype=np.uint8, seed=0):
    return np.random.default_rng(seed).integers(0, np.iinfo(dtype).max, (height, width, 4), dtype, True)


def sprite(width=37, height=23):
    """A smoothly coloured disc with a soft rim, on transparency."""
    y, x = (np.mgrid[:height, :width] + 0.5) / height
    alpha = np.clip((0.41 - np.hypot(x - 0.52 * width / height, y - 0.47)) * height / 2, 0, 1)
    channels = [
        0.5 + 0.45 * np.sin(5 * x + 1),
        0.5 + 0.45 * np.sin(7 * y),
        0.5 + 0.45 * np.cos(4 * (x + y)),
        alpha,
    ]
    return np.round(np.dstack(channels) * 255).astype(np.uint8)


def in_a_row(content, step=220):
    """Places a graph's nodes side by side, three to a row."""
    places = {id: [step * (index % 3), 320 * (index // 3)] for index, id in enumerate(content["nodes"])}
    return {**content, "layout": {id: {"at": at} for id, at in places.items()}}
