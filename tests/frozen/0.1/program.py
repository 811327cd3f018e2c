"""A script and a plug-in, written against release 0.1. It runs in its own folder."""

# ruff: noqa
# fmt: off

import warnings
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

import fxloom
from fxloom import node as fx

# Loading and rendering

effect = fxloom.load(Path("by_hand.json"))
assert isinstance(effect, fxloom.Effect)
assert effect.parameters[:2] == ("source", "amount") and "mask" in effect.outputs
grey = np.full((4, 6, 3), 0.25, np.float32)
pixels = effect.render(source=grey, dtype="float32", **{"faded.t": 0})
assert pixels.shape == (8, 10, 4) and np.allclose(pixels[4, 4], [0.0509, 0.0509, 0.0509, 1], atol=1e-3)
mask = effect.render(output="mask", size=(7, 1), frame=4, scale=2, dtype="uint16")
assert mask.shape == (10, 22, 4) and mask.dtype == np.uint16
assert np.allclose(mask[5, 4:18:2, 0] / 65535, [0.5, 0.1, 0.25, 0.75, 0.5, 0.5, 0.9], atol=1e-4)
dyed = fxloom.load("recolor").render(source="assets/sprite.png", to_1="#e8ebb1")
assert dyed.shape == (32, 48, 4) and dyed.dtype == np.uint8
keys = fxloom.load("controls.json").render(output="keys", size=(2, 1), time=0.1, take="controls.take.json")
assert keys.shape == (1, 2, 4)

# Building, frames, saving and notebooks

clock = fxloom.new(size=(2, 1), fps=4, duration=1, description="A clock.")
speed = clock.add("parameter", "speed", kind="float", value=1)
parts = clock.add("split", value=clock.add("multiply", "scaled", a=clock.add("time"), b=speed))
clock.add("output", value=parts["x"])
assert [each[0, 0, 0] for each in clock.frames(dtype="float32")] == [0, 0.25, 0.5, 0.75]
assert [each[0, 0, 0] for each in clock.frames(range(1, 3), fps=2, speed=4, dtype="float32")] == [2, 4]
clock.set(speed={"keys": [[0, 0], [2, 4]]}).save("clock.json")
assert fxloom.load("clock.json").render(time=1, dtype="float32")[0, 0, 0] == 2
assert "image/png" in clock._repr_mimebundle_()

# Errors and notices

assert issubclass(fxloom.UsageError, fxloom.FxloomError) and issubclass(fxloom.OpenGLError, fxloom.FxloomError)
for call, kind in ((lambda: effect.render(nothing=1), fxloom.UsageError), (lambda: fxloom.load("no.json"), fxloom.FxloomError)):
    try:
        call()
    except kind:
        pass
    else:
        raise AssertionError(kind)

# Nodes of one's own


class Halves(NamedTuple):
    out: fx.Float
    other: fx.Vec2


@fx.shared
def squared(x: fx.Expr) -> fx.Expr:
    return x * x


@fx.node("Frozen", synonyms=("old",))
def frozen_maths(
    a: fx.Number = fx.port(0.5, 0, 1),
    terms: fx.Int = fx.port(3, 1, 8, uniform=True),
    more: list[fx.Float] = fx.port([1, 2]),
    mode: Literal["sum", "none"] = "sum",
) -> Halves:
    """Squares in a loop, and a place."""
    fx.notice("it was traced")
    (total,) = fx.loop(terms, [0.0], lambda index, total: [total + squared(a) * index])
    moved = fx.bind(fx.uv(), uv=fx.uv() + fx.texel() * (1, 0))
    return Halves(total + sum(more) if mode == "sum" else fx.lift(0), fx.select(fx.uv().x < 0.5, moved, 0))


@fx.node("Frozen", name="frozen_passes")
def passes(color: fx.Color = fx.port("#ffffff"), start: fx.Float = fx.port(1)) -> fx.Vec4:
    """A repeated pass, a mesh, a table, a buffer and a state."""
    doubled = fx.raster(fx.Draw(fx.fetch(fx.previous(), (0.5, 0.5)) * 2), size=(1, 1), repeat=3, start=fx.table([[[1, 0, 0, 1]]]))
    corner = fx.variable("corner", "vec2")
    mesh = fx.Mesh([0, 1, 2], corner=[(-1, -1), (3, -1), (-1, 3)])
    drawn = fx.raster(fx.Draw(fx.interpolate(corner.x), mesh=mesh, vertex=fx.vector(corner, 0, 1)))
    counted = fx.state(start, lambda held: held + 1)
    lit = fx.buffered(fx.to_srgb(fx.unpremultiply(fx.premultiply(color))).g * fx.canvas().x)
    return fx.vector(fx.sample(doubled, fx.uv()).x, fx.fetch(drawn, fx.pixel()).x, counted, lit)


def named_ports(names: str) -> fx.Ports:
    return fx.Ports({name: ("float", fx.port(1)) for name in names.split()}, {"out": "float"})


@fx.node("Frozen", ports=named_ports)
def frozen_ports(names: str = "x", **inputs: fx.Expr) -> dict[str, fx.Expr]:
    """Ports from a setting, through GLSL."""
    if not inputs:
        raise fx.FxloomError("name an input" + fx.suggest("y", ["x"]))
    return fx.glsl_function("float twice(float x) { return 2.0 * x; }")(x=sum(inputs.values()))


def drawn(type, output="out", **inputs):
    graph = fxloom.new(size=(2, 1), step_rate=10)
    graph.add("output", value=graph.add(type, **inputs)[output])
    return graph.render(time=0.3, dtype="float32")[0]


with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    assert np.allclose(drawn("frozen_maths", a=2)[0, 0], 15)
    assert np.allclose(drawn("frozen_maths", "other")[:, :2], [[0.75, 0.5], [0, 0]])
assert caught[0].category is fxloom.Notice and "it was traced" in str(caught[0].message)
assert np.allclose(drawn("frozen_passes", color="#003300"), [[8, -0.5, 4, 0.4], [8, 0.5, 4, 0.4]], atol=1e-4)
assert np.allclose(drawn("frozen_ports", names="p q", q=4)[0, 0], 10)
