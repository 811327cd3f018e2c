"""Graphs with small filters, which export as one material."""

import numpy as np

from engine_cases import parameter
from graphing import graph, node, wire

SOURCE = wire("source")


def on_sprite(canvas=None, /, **nodes):
    """A graph with automatic padding, whose own picture has room around it."""
    content = graph(
        {"padding": "auto", **(canvas or {})}, source=parameter("image", "lib:assets/hero.png"), **nodes
    )
    return content | {"version": 2}


def centered(pixels, width, height):
    """A padded render in the middle of a transparent picture of this size."""
    y, x = (np.array([height, width]) - pixels.shape[:2]) // 2
    return np.pad(pixels, ((y, y), (x, x), (0, 0)))


def stack():
    """A filter between two other effects, with a live width."""
    return on_sprite(
        width=parameter("float", 3, min=0, max=64),
        dyed=node("dye", color=SOURCE, to="#3c9a8c"),
        line=node("outline", image=wire("dyed"), width=wire("width"), color="#ffe9a8"),
        tinted=node("multiply", a=wire("line"), b="#ffc0e0"),
    )


def glass():
    """Red is the screen behind, 3 pixels to the right and 2 up. Green and blue are the world position."""
    return on_sprite(
        behind=node("screen_behind", offset=[3, 2]),
        here=node("world_position"),
        shown=node(
            "expression",
            a=wire("behind"),
            b=wire("here"),
            c=SOURCE,
            formula="(a.r, abs(b) / 400 + c.a * 1e-6)",
        ),
        color=node("set_alpha", color=wire("shown"), alpha=1),
    )


def light():
    return on_sprite(light=node("add_light", color=SOURCE, light="#604020"))


def panel(size=None, pixel_art=True):
    """A nine-slice that repeats its middle, on a canvas of this size."""
    borders = {"left": 20, "top": 12, "right": 10, "bottom": 16}
    canvas = {"padding": 0, "pixel_art": pixel_art, "size": size or "auto"}
    return on_sprite(canvas, it=node("nine_slice", source=SOURCE, middle="repeat", **borders))


def exact_passes():
    """Filters whose images hold coordinates or long sums, which 16-bit floats would ruin."""
    return on_sprite(
        {"padding": 0},
        spots=node("expression", a=SOURCE, formula="step(0.2, a.r) * a.a"),
        parts=node("islands", mask=wire("spots")),
        colors=node("extract_palette", image=SOURCE, count=3),
        tinted=node("gradient_map", value=wire("parts"), gradient=wire("colors.gradient")),
        soft=node("bokeh", image=wire("tinted"), radius=2, blades=5),
    )
