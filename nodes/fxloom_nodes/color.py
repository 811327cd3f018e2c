"""Adjusting colours."""

from typing import Literal

from fxloom.node import Color, Float, Vec3, dot, from_srgb, node, port, rgba, to_srgb, vector


@node("Color", synonyms=("color matrix",))
def channel_mixer(
    color: Color,
    red: Vec3 = port((1, 0, 0), -2, 2),
    green: Vec3 = port((0, 1, 0), -2, 2),
    blue: Vec3 = port((0, 0, 1), -2, 2),
    constant: Vec3 = port((0, 0, 0), -2, 2),
    space: Literal["srgb", "linear"] = "srgb",
) -> Color:
    """Make each channel a weighted sum of all three, plus a constant, as Photoshop's Channel Mixer does."""
    rgb = to_srgb(color) if space == "srgb" else color.rgb
    mixed = vector(dot(red, rgb), dot(green, rgb), dot(blue, rgb)) + constant
    return rgba(from_srgb(mixed) if space == "srgb" else mixed, color.a)


@node("Color", synonyms=("opacity", "cut out", "apply mask"))
def set_alpha(
    color: Color = port("#ffffff"),
    alpha: Float = port(1, 0, 1),
    mode: Literal["replace", "multiply"] = "replace",
) -> Color:
    """Give a colour another alpha, or multiply the one it has."""
    return rgba(color, alpha if mode == "replace" else color.a * alpha)
