"""Working on a grid of cells: its resolution, a cell's neighbours, and carrying a field along a flow."""

from typing import NamedTuple

from fxloom.node import (
    Draw,
    Field,
    Float,
    Number,
    Vec2,
    bind,
    canvas,
    clamp,
    floor,
    margin,
    maximum,
    minimum,
    node,
    port,
    raster,
    resolution,
    texel,
    to_image,
    uv,
    vector,
    wrapping_of,
)
from fxloom_nodes.common.defaults import STAR
from fxloom_nodes.common.neighbors import as_field, format_for, render_to_image

_CORNERS = (0, 0), (1, 0), (0, 1), (1, 1)


@node("Flow", synonyms=("grid size", "simulation size", "downscale", "low resolution"))
def at_resolution(value: Field = port(STAR), size: Vec2 = port((128, 128), 1, 2048, uniform=True)) -> Field:
    """Draw the textures that `value` is made from at `size` pixels, whatever the picture's resolution.

    That goes for each `buffer`, filter and `repeat` before it. Use it to run a simulation on a coarse grid.
    """
    pixels = floor(maximum(size, 1) + 0.5)
    return bind(value, resolution=pixels, zoom=pixels.y / (canvas().y * (1 + 2 * margin().y)))


class NeighborsOutputs(NamedTuple):
    left: Field
    right: Field
    above: Field
    below: Field


@node(
    "Filter", synonyms=("neighbours", "adjacent pixels", "stencil", "finite difference", "cellular automaton")
)
def neighbors(value: Field = port(STAR)) -> NeighborsOutputs:
    """A value at the four pixels next to this one, in the texture that is being drawn.

    `value` is evaluated once for each output that is used, so wire it straight from a delay or a buffer.
    """
    offsets = (-1, 0), (1, 0), (0, -1), (0, 1)
    return NeighborsOutputs(*(bind(value, uv=uv() + texel() * offset) for offset in offsets))


@node("Space", synonyms=("advection", "carry", "transport", "fluid", "semi-lagrangian", "maccormack"))
def advect(
    value: Number = port(STAR),
    velocity: Vec2 = port((0.3, 0.2), -2, 2),
    seconds: Float = port(0.1, 0, 1),
) -> Number:
    """Carry a value along a flow for some `seconds`. `velocity` is in canvas heights a second, with y up.

    A `warp` in a `delay`'s loop blurs its picture a little more at each step. This measures that error and
    takes it off, so that fine swirls last.
    """
    # Selle, Fedkiw, Kim, Liu and Rossignac, "An Unconditionally Stable MacCormack Method" (2008).
    edges, image = wrapping_of(value), render_to_image(value)
    move = velocity * seconds * vector(canvas().y / canvas().x, -1)
    here, origin, target = (to_image(uv() + move * way) for way in (0, -1, 1))
    carried = raster(Draw(edges.sample(image, origin)), format=format_for(value))
    error = edges.sample(image, here, "nearest") - edges.sample(carried, target)
    # Kept within the four pixels that it comes from, the correction cannot overshoot.
    corner = floor(origin * resolution() - 0.5) + 0.5
    four = [edges.sample(image, (corner + offset) / resolution(), "nearest") for offset in _CORNERS]
    corrected = clamp(edges.sample(carried, here, "nearest") + error / 2, minimum(*four), maximum(*four))
    return edges.mark(as_field(corrected, value))
