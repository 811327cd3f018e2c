"""Filters that bring out detail: sharpening, edges, embossing and normal maps."""

import math
from typing import Literal

from fxloom.node import (
    Bool,
    Color,
    Expr,
    Float,
    Number,
    Vec3,
    Wrapping,
    averaged_if_shrunk,
    clamp,
    dot,
    floor,
    from_srgb,
    lift,
    maximum,
    minimum,
    node,
    normalize,
    port,
    resolution,
    rgba,
    sample,
    select,
    small_filter,
    split,
    sqrt,
    to_srgb,
    vector,
    wrapping_of,
    zoom,
)
from fxloom_nodes.color.spaces import lightness_of
from fxloom_nodes.common.defaults import STAR, TEST_CARD
from fxloom_nodes.common.neighbors import (
    fetch_neighbor,
    image_position,
    loop_over_disc,
    render_to_image,
    sample_offset,
    scharr_gradient,
)
from fxloom_nodes.common.plane import direction
from fxloom_nodes.filter.blur import gaussian, kernel_weights


@node("Filter", synonyms=("unsharp mask", "clarity", "crisp", "local contrast"))
def sharpen(
    image: Number = port(TEST_CARD),
    amount: Float = port(1, 0, 5),
    sigma: Float = port(1.5, 0.3, 50, uniform=True),
    threshold: Float = port(0, 0, 0.2),
) -> Number:
    """An unsharp mask: push each pixel away from a blur of `sigma` canvas pixels.

    Differences below `threshold` are left alone, so that noise is not amplified. A colour is sharpened on its
    encoded values, so that dark and light halos look alike, and its alpha is kept.
    """
    values = _encoded(image)
    detail = values - gaussian(values, sigma)
    sharp = values + amount * (detail - clamp(detail, -abs(threshold), abs(threshold)))
    if image.type != "color":
        return sharp
    return averaged_if_shrunk(rgba(from_srgb(clamp(sharp.rgb, minimum(values.rgb, 0), 1e6)), image.a))


@node("Filter", synonyms=("sobel", "scharr", "find edges", "edge detect", "line art"))
def edges(
    image: Number = port(TEST_CARD),
    strength: Float = port(2, 0, 10),
    softness: Float = port(0.7, 0, 10, uniform=True),
) -> Float:
    """A mask of where the picture changes, in any channel or in alpha.

    At a `strength` of 1, a step from black to white gives 1. `softness` is the sigma of a blur that comes
    first, in canvas pixels: it widens the lines and ignores finer detail.
    """
    dx, dy = _edge_gradient(_encoded(image), softness)
    return averaged_if_shrunk(clamp(strength * sqrt(maximum(*split(dx * dx + dy * dy)))))


@node("Filter", synonyms=("relief", "engrave", "stamp"))
def emboss(
    image: Color = port(TEST_CARD),
    strength: Float = port(2, -8, 8),
    angle: Float = port(135, -180, 180),
    softness: Float = port(0.7, 0, 10, uniform=True),
    mode: Literal["color", "gray"] = "color",
) -> Color:
    """Light the picture as a relief in which lighter is higher, from the direction of `angle`.

    `gray` gives the relief alone, centred on middle grey. A negative `strength` engraves. `softness` rounds
    the slopes, and is a sigma in canvas pixels.
    """
    dx, dy = _edge_gradient(height_of(image), softness)
    light = -0.5 * strength * dot(vector(dx, -dy), direction(angle))
    flat = to_srgb(image) if mode == "color" else lift(0.5)
    lit = clamp(flat + light, minimum(flat, 0), maximum(flat, 1))
    return averaged_if_shrunk(rgba(from_srgb(lit), image.a))


@node("Filter", synonyms=("normal map", "bump", "height to normal"))
def normal_from_height(
    height: Number = port(STAR, 0, 1),
    depth: Float = port(8, 0, 64),
    y: Literal["up", "down"] = "up",
    tile: Bool = port(False),
) -> Vec3:
    """A tangent-space normal map, as data from 0 to 1: flat is (0.5, 0.5, 1).

    A height of 1 is `depth` canvas pixels above a height of 0. A colour's height is its lightness times its
    alpha. Green points `up` for OpenGL, Godot and Unity, and `down` for DirectX and Unreal. Slopes are taken
    across the borders if the height wraps, or with `tile`, so a tiling height gives a tiling map.
    """
    heights, wrapping = render_to_image(height_of(height)), wrapping_of(height)

    def sample_position(right: int, below: int) -> Expr:
        neighbor = image_position() + vector(right, below) * zoom()
        return select(tile | wrapping.wraps, neighbor, clamp(neighbor, 0.5, resolution() - 0.5))

    def at(right: int, below: int) -> Expr:
        coord = sample_position(right, below) / resolution()
        plain = sample(heights, coord, wrap="repeat")
        return select(wrapping.wraps, wrapping.sample(heights, coord), plain).x

    # On a border the two samples are closer together. Divide by their real distance, or the slope halves.
    spacing = maximum((sample_position(1, 1) - sample_position(-1, -1)) / (2 * zoom()), 1e-3)
    gradient = vector(*scharr_gradient(at)) / spacing * depth
    normal = normalize(vector(-gradient.x, gradient.y if y == "up" else -gradient.y, 1)) * 0.5 + 0.5
    return averaged_if_shrunk(wrapping.mark(normal))


def _encoded(field: Expr) -> Expr:
    """Return a colour's sRGB values, still typed as a colour, so that filters weight them by alpha."""
    return rgba(to_srgb(field), field.a) if field.type == "color" else field


def height_of(field: Expr) -> Expr:
    """Return a field as a height. A colour's is its lightness times its alpha."""
    return lightness_of(field) * field.a if field.type == "color" else lightness_of(field)


def _edge_gradient(field: Expr, softness: Expr) -> tuple[Expr, Expr]:
    """Return a blurred field's derivatives, with y down, scaled so that a step of 1 peaks at about 1."""
    sigma = clamp(softness, 0, 1e4)
    wrapping = wrapping_of(field)
    if small_filter(2 * sigma, _gradient_radius(sigma)):
        dx, dy = _gradient_directly(render_to_image(field), sigma, wrapping)
    else:
        image = render_to_image(gaussian(field, sigma))
        dx, dy = scharr_gradient(lambda x, y: sample_offset(image, vector(x, y) * zoom(), wrapping))
    # A blurred step rises over sigma √(2π) pixels, and a sharp one over the two between the samples.
    run = sqrt(math.tau * sigma * sigma + 4)
    channels = len(split(field))
    return vector(*split(dx)[:channels]) * run, vector(*split(dy)[:channels]) * run


def _gradient_radius(sigma: Expr) -> Expr:
    """A derivative's weights fall off more slowly than a blur's."""
    return maximum(3.5 * sigma + 1.2, 2.5)


def _gradient_directly(image: Expr, sigma: Expr, wrapping: Wrapping) -> tuple[Expr, Expr]:
    """Return the derivatives of a blurred image in one draw, by applying Scharr's kernel to the weights."""
    center = floor(image_position()) + 0.5

    def add(offset: Expr, dx: Expr, dy: Expr, total: Expr) -> list[Expr]:
        def weight(x: int, y: int) -> Expr:
            within = clamp(center + vector(x, y), 0.5, resolution() - 0.5) - center
            return kernel_weights(offset - select(wrapping.wraps, vector(x, y), within), sigma)

        # The weights are separable, so three of them give all nine.
        rows = {at: weight(at, at) for at in (-1, 0, 1)}
        across, down = scharr_gradient(lambda x, y: rows[x].x * rows[y].y)
        pixel = fetch_neighbor(image, offset, wrapping)
        return [dx + across * pixel, dy + down * pixel, total + rows[0].x * rows[0].y]

    dx, dy, total = loop_over_disc(_gradient_radius(sigma), [0, 0, 0], add)
    return dx / total, dy / total
