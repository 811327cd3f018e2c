"""The blur of a lens: each pixel is the mean over an aperture, which is a disc or a regular polygon.

An aperture is convex, so it covers one span of each row. With running sums along the rows, a span of any
length takes five reads, and the cost grows with the radius and not with its square. The sums restart in
blocks that are just longer than a span, so a very bright pixel costs precision only near itself.
"""

import math

from fxloom import node as fx
from fxloom.node import Draw, Expr, Float, Int, Number, node, port, select, vector
from fxloom_nodes.common.defaults import TEST_CARD
from fxloom_nodes.common.gpu_arrays import current_cell
from fxloom_nodes.common.neighbors import (
    as_field,
    format_for,
    image_position,
    neighbor_center,
    render_to_image,
)

_MAX_RADIUS = 1024
"""In real pixels."""
_RADIX = 8
"""How many values one pass of the running sum adds up."""
_ROUNDING = 2.0**-21
"""Two running sums that differ by less than this fraction are equal, so empty space stays empty."""


@node("Filter", synonyms=("lens blur", "depth of field", "defocus", "tilt shift", "disc blur", "aperture"))
def bokeh(
    image: Number = port(TEST_CARD),
    radius: Float = port(8, 0, 64, uniform=True),
    amount: Float = port(1, 0, 1),
    blades: Int = port(0, 0, 9, uniform=True),
    angle: Float = port(90, -180, 180, uniform=True),
    highlights: Float = port(0.5, 0, 1, uniform=True),
) -> Number:
    """Put a picture out of focus, so that each bright point becomes a disc of `radius` canvas pixels.

    `amount` scales the radius at each pixel, from 0 to 1. With 3 or more `blades` the disc is a polygon with
    a corner towards `angle`. `highlights` makes colours near white outshine the rest, as the lights in a
    photograph would have; flat areas keep their colour. Set it to 0 for a picture with real HDR values.
    """
    edges, headroom = fx.wrapping_of(image), 1 - fx.power(2, -8 * fx.clamp(highlights))
    largest = fx.clamp(radius * fx.zoom(), 0, _MAX_RADIUS)
    own_radius = largest * fx.clamp(amount)
    pixels = render_to_image(_expanded(image, headroom) if image.type == "color" else image)
    sums = _RowSums(pixels, largest, edges, format_for(image))
    mean = as_field(_aperture_mean(sums, fx.maximum(own_radius, 0.5), blades, angle), image)
    blurred = _compressed(mean, headroom) if image.type == "color" else mean
    result = select(own_radius > 0.5, blurred, image)
    return select(largest > 0.5, fx.buffered(fx.wrapping_of(image, amount).mark(result)), image)


def _expanded(color: Expr, headroom: Expr) -> Expr:
    """Undo Reinhard's tone curve, so that white becomes 1 / (1 − `headroom`)."""
    return fx.rgba(color.rgb / (1 - headroom * fx.clamp(fx.maximum(*fx.split(color.rgb)))), color.a)


def _compressed(color: Expr, headroom: Expr) -> Expr:
    """The inverse of `_expanded`."""
    peak = fx.maximum(*fx.split(color.rgb), 0)
    return fx.rgba(color.rgb * fx.maximum(1 / (1 + headroom * peak), 1 - headroom), color.a)


class _RowSums:
    """Running sums along the rows of a full-size image, which go on for `reach` pixels past its sides."""

    def __init__(self, image: Expr, reach: Expr, edges: fx.Wrapping, format: fx.Format) -> None:
        self._edges, self._padding = edges, fx.ceil(reach) + 1
        self._block = 2 * self._padding
        size = vector(fx.resolution().x + 2 * self._padding, fx.resolution().y)
        position = current_cell(size)
        offset = position + vector(0.5 - self._padding, 0.5) - image_position()
        padded = fx.fetch(image, edges.choose(lambda wrap: neighbor_center(offset, wrap)))

        stride, first = fx.floor(fx.power(_RADIX, fx.iteration()) + 0.5), self._block_start(position.x)

        def earlier(steps: int) -> Expr:
            x = position.x - steps * stride
            return select(x >= first, fx.fetch(fx.previous(), vector(fx.maximum(x, 0), position.y) + 0.5), 0)

        self._sums = fx.raster(
            Draw(sum(map(earlier, range(_RADIX)), fx.lift(0))),
            size=size,
            format=format,
            start=fx.raster(Draw(padded), size=size, format=format),
            repeat=fx.ceil(fx.log(self._block) / math.log(_RADIX)),
        )

    def _block_start(self, x: Expr) -> Expr:
        return fx.floor((x + 0.5) / self._block) * self._block

    def over(self, left: Expr, right: Expr, down: Expr) -> Expr:
        """Return the integral from `left` to `right` of this pixel's centre, in the row `down` below it."""
        center = fx.floor(image_position().x) + 0.5 + self._padding
        row = self._edges.choose(lambda wrap: neighbor_center(vector(0, down), wrap)).y

        def through(x: Expr) -> Expr:
            return fx.fetch(self._sums, vector(fx.maximum(x, 0) + 0.5, row))

        def up_to(x: Expr) -> tuple[Expr, Expr]:
            pixel = fx.floor(x)
            first = self._block_start(pixel)
            return fx.mix(select(pixel > first, through(pixel - 1), 0), through(pixel), x - pixel), first

        (low, low_block), (high, high_block) = up_to(center + left), up_to(center + right)
        high += select(high_block > low_block, through(high_block - 1), 0)
        return (high - low) * fx.step(abs(low) * _ROUNDING, abs(high - low))


def _aperture_mean(sums: _RowSums, radius: Expr, blades: Expr, angle: Expr) -> Expr:
    """Average over the aperture, turned by a half turn: gathering through that spreads a point upright."""
    is_round, wedge = blades < 3, math.tau / fx.clamp(blades, 3, 64)
    corner = math.pi - fx.mod(angle, 360) * (math.pi / 180)  # With y down, as all angles here are.

    def extent(towards: float) -> Expr:
        return radius * select(is_round, 1, fx.cos(fx.mod(corner - towards + wedge / 2, wedge) - wedge / 2))

    def half_width(y: Expr, first_corner: Expr) -> Expr:
        """Return the x of the right side at a height, where the aperture's radius is 1."""
        on_circle = fx.sqrt(fx.maximum(1 - y * y, 1e-12))
        normal = first_corner + (fx.floor((fx.atan2(y, on_circle) - first_corner) / wedge) + 0.5) * wedge
        on_side = (fx.cos(wedge / 2) - y * fx.sin(normal)) / fx.maximum(fx.cos(normal), 1e-6)
        return select(is_round, on_circle, fx.clamp(on_side, -1, 1))

    top, bottom = -extent(-math.pi / 2), extent(math.pi / 2)
    first = fx.floor(top + 0.5)

    def add_row(index: Expr, total: Expr, area: Expr) -> list[Expr]:
        row = first + index
        upper, lower = fx.maximum(row - 0.5, top), fx.minimum(row + 0.5, bottom)
        y, height = (upper + lower) / (2 * radius), lower - upper
        left, right = -radius * half_width(y, math.pi - corner), radius * half_width(y, corner)
        right = fx.maximum(left, right)
        return [total + sums.over(left, right, row) * height, area + (right - left) * height]

    rows = fx.clamp(fx.ceil(bottom + 0.5) - first, 1, 2 * _MAX_RADIUS + 2)
    total, area = fx.loop(rows, [0, 0], add_row)
    return total / fx.maximum(area, 1e-6)
