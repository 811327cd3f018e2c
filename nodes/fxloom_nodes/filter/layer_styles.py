"""Layer styles, which are drawn around a sprite's alpha: outlines, glows and shadows.

Each node outputs the styled picture, and the style's coverage of each pixel as `mask`.
"""

from typing import Literal, NamedTuple

from fxloom.node import (
    Color,
    Draw,
    Expr,
    Float,
    averaged_if_shrunk,
    bind,
    canvas,
    ceil,
    clamp,
    coverage,
    draws_around,
    exp,
    floor,
    fract,
    from_image,
    inside,
    iteration,
    lift,
    log,
    margin,
    maximum,
    minimum,
    mix,
    node,
    pixel_art,
    port,
    power,
    premultiply,
    previous,
    raster,
    resolution,
    rgba,
    select,
    small_filter,
    split,
    step,
    to_image,
    unpremultiply,
    uv,
    vector,
    wrapping_of,
    zoom,
)
from fxloom_nodes.common.defaults import SPRITE
from fxloom_nodes.common.neighbors import (
    NEIGHBORS_4,
    NEIGHBORS_8,
    fetch_neighbor,
    filtered_if_warped,
    image_position,
    loop_over_disc,
    render_to_image,
    sample_current,
    sample_offset,
)
from fxloom_nodes.common.plane import direction
from fxloom_nodes.common.tiling import wrap_uv
from fxloom_nodes.filter.blur import gaussian, kernel_radius
from fxloom_nodes.filter.distance import signed_distance

Side = Literal["outside", "inside"]
_FAR = 1e9


class StyleOutputs(NamedTuple):
    out: Color
    mask: Float


@node("Stylize", synonyms=("stroke", "border", "contour", "sticker", "selection"))
def outline(
    image: Color = port(SPRITE),
    width: Float = port(4, 0, 64, uniform=True),
    color: Color = port("#ffffff"),
    position: Literal["outside", "inside", "center"] = "outside",
    corners: Literal["round", "square", "diamond"] = "round",
) -> StyleOutputs:
    """Draw a line `width` canvas pixels wide along the edge of a picture's alpha.

    An outside line goes behind the picture, and shows through whatever is translucent.

    `corners` is the shape of the pen. On hard pixels, `square` and `diamond` stay hard: a line 1 wide covers
    the eight neighbours of a pixel with `square`, and four with `diamond`. On a pixel art canvas every pen is
    hard, and widths are rounded to whole pixels.
    """
    total = clamp(width, 0, 1e5)
    total = select(pixel_art(), floor(total + 0.5), total)
    half = select(pixel_art(), floor(total / 2), total / 2)
    inner = {"outside": lift(0), "inside": total, "center": half}[position]
    outer = total - inner

    if corners == "round":
        distance = signed_distance(image.a, total + 1 / zoom())
        # A line of no width would still show through the picture's antialiased rim.
        grown = coverage(distance - outer, 1 / zoom()) * minimum(2 * outer * zoom(), 1)
        rim = coverage(-distance - inner, 1 / zoom()) * minimum(2 * inner * zoom(), 1)
    else:
        solid = select(pixel_art(), step(0.5, image.a), image.a)
        kernel = NEIGHBORS_8 if corners == "square" else NEIGHBORS_4
        grown = _dilate(solid, outer, kernel) * minimum(1e3 * outer, 1)
        rim = _dilate(1 - solid, inner, kernel) * minimum(1e3 * inner, 1)

    if position == "inside":
        rim = maximum(
            rim, coverage(minimum(*border_distances(image)) - inner, 1 / zoom()) * minimum(1e3 * inner, 1)
        )

    styled, mask = image, lift(0)
    if position != "outside":
        styled, mask = _apply_style(styled, color, rim, "inside")
    if position != "inside":
        styled, behind = _apply_style(styled, color, grown, "outside")
        mask += behind
    return StyleOutputs(averaged_if_shrunk(styled), averaged_if_shrunk(mask))


@node("Stylize", synonyms=("outer glow", "inner glow", "aura", "halo", "neon", "rim"))
def glow(
    image: Color = port(SPRITE),
    size: Float = port(16, 0, 128, uniform=True),
    color: Color = port("#ffd166"),
    intensity: Float = port(1, 0, 4),
    position: Side = "outside",
    own_color: Float = port(0, 0, 1),
) -> StyleOutputs:
    """A soft glow from the edge of a picture's alpha, fading out over about `size` canvas pixels.

    An outside glow spreads into transparent pixels. `own_color` moves its colour from `color` to that of the
    picture nearby. For a glow from the bright parts alone, use `bloom`.
    """
    # In one draw each read computes the picture again, and its alpha alone is often far cheaper.
    blurred = rgba((0, 0, 0), image.a) if small_filter(size) and own_color is lift(0.0) else image
    near, far = gaussian(blurred, size / 6), gaussian(blurred, size / 2)
    if position == "inside":
        distances = border_distances(image)
        near, far = _fade_at_borders(near, distances, size / 6), _fade_at_borders(far, distances, size / 2)
    spread = mix(near, far, 0.6)
    density = spread.a if position == "outside" else 1 - spread.a
    # The glow saturates smoothly, so that a strong one has no hard edge.
    mask = (1 - exp(-3 * maximum(intensity, 0) * clamp(density))) * clamp(size)
    return _apply_style(image, rgba(mix(color.rgb, spread.rgb, clamp(own_color)), color.a), mask, position)


@node("Stylize", synonyms=("shadow", "inner shadow", "cast shadow"))
def drop_shadow(
    image: Color = port(SPRITE),
    distance: Float = port(8, 0, 64),
    angle: Float = port(-45, -180, 180),
    softness: Float = port(4, 0, 64, uniform=True),
    color: Color = port("#000000"),
    opacity: Float = port(0.6, 0, 1),
    position: Side = "outside",
) -> StyleOutputs:
    """The shadow of a picture's alpha, which falls `distance` canvas pixels towards `angle`.

    `softness` is the sigma of its blur. An `inside` shadow makes the shape look cut out of a sheet above it.
    """
    offset = direction(angle) * (1, -1) * distance
    offset = select(pixel_art(), floor(offset + 0.5), offset)
    caster = uv() - offset / canvas()
    # Pixels beyond a clamped border cast no shadow, or a sprite that touches it would leave a streak.
    edges = wrapping_of(image)
    moved = select(edges.wraps | inside(to_image(caster)), bind(image.a, uv=wrap_uv(caster)), 0)
    in_one_draw = small_filter(abs(distance), abs(distance) + kernel_radius(softness))
    if edges.wrap == "mirror":  # Once it is moved, it is no longer mirrored at the canvas's edges.
        cast = bind(gaussian(image.a, softness), uv=caster)
    elif in_one_draw and softness is not lift(0.0):
        # A move by whole pixels takes one read in place of four. The blur makes the rest of the move.
        whole = floor(offset + 0.5)
        casts = edges.wraps | inside((image_position() - whole) / resolution())
        moved = select(casts, fetch_neighbor(render_to_image(image.a), -whole, edges).x, 0)
        cast = bind(gaussian(edges.mark(moved), softness), uv=uv() - (offset - whole) / canvas())
    else:
        cast = gaussian(edges.mark(moved), softness)
    return _apply_style(
        image, color, (cast if position == "outside" else 1 - cast) * clamp(opacity), position
    )


def border_distances(image: Expr) -> tuple[Expr, Expr]:
    """Return the x and y distances in canvas pixels to the nearest border at which the picture ends.

    Filters assume that the edge pixels continue past the border, but a tightly cropped sprite ends there. If
    the picture does continue, the distance is `_FAR`.
    """
    place, size = to_image(uv()), resolution() / zoom()
    outside = from_image(step(0.5, place) * (1 + 1 / size) - 0.5 / size)

    def along(axis: int, beyond: Expr) -> Expr:
        # With any margin at all, a picture is transparent outside the canvas.
        ends = bind(image.a, uv=beyond, margin=maximum(margin(), 1e-9)) < 0.5
        return select(ends, split(minimum(place, 1 - place) * size)[axis], _FAR)

    x, y = along(0, vector(outside.x, uv().y)), along(1, vector(uv().x, outside.y))
    wraps = wrapping_of(image).wraps
    return select(wraps, _FAR, x), select(wraps, _FAR, y)


def _fade_at_borders(blurred: Expr, distances: tuple[Expr, Expr], sigma: Expr) -> Expr:
    """Remove the part of a blur that came from past the borders. A logistic curve fits the Gaussian's CDF."""
    sigmas = (minimum(each / maximum(sigma, 1e-3), 8) for each in distances)
    x, y = (1 / (1 + exp(-t * (1.5976 + 0.070566 * t * t))) for t in sigmas)
    return rgba(blurred, blurred.a * x * y)


def _apply_style(image: Expr, color: Expr, amount: Expr, side: Side) -> StyleOutputs:
    """Composite a colour behind the picture, or over it and within its alpha."""
    image, amount = rgba(image, clamp(image.a)), clamp(amount)
    if side == "inside":
        return StyleOutputs(rgba(mix(image.rgb, color.rgb, amount * color.a), image.a), amount * image.a)
    draws_around(image)
    mask = amount * (1 - image.a)
    return StyleOutputs(unpremultiply(premultiply(image) + vector(color.rgb, 1) * (mask * color.a)), mask)


def _dilate(mask: Expr, radius: Expr, kernel: tuple[tuple[int, int], ...]) -> Expr:
    """Dilate a mask. Each pass after the first doubles the radius, and leaves no gaps."""
    pixels, edges = radius * zoom(), wrapping_of(mask)
    if small_filter(radius, radius + 1):
        return _dilate_directly(mask, radius, is_square=kernel == NEIGHBORS_8)
    passes = ceil(log(maximum(pixels, 1)) / log(2)) + 1
    target = floor(power(2, iteration()) + 0.5)
    stride = maximum(minimum(target, pixels) - floor(target / 2), 0)
    largest = maximum(
        *(sample_offset(previous(), vector(*offset) * stride, edges).x for offset in ((0, 0), *kernel))
    )
    grown = raster(Draw(largest), format="r32f", repeat=passes, start=render_to_image(mask))
    value = sample_current(grown, pixel_art(), edges).x
    return select(pixel_art(), step(0.5, value), value)


def _dilate_directly(mask: Expr, radius: Expr, is_square: bool) -> Expr:
    """Dilate a mask in one draw. A fraction of a pixel blends the dilations by the nearest whole radii."""
    image, edges = render_to_image(mask), wrapping_of(mask)
    low, high, share = floor(radius), ceil(radius), fract(radius)

    def add(offset: Expr, largest: Expr) -> list[Expr]:
        x, y = split(abs(offset))
        across, down = vector(low, high, low, high), vector(low, low, high, high)
        within = step(x, across) * step(y, down) if is_square else step(x + y, down)
        return [maximum(largest, within * fetch_neighbor(image, offset, edges).x)]

    (largest,) = loop_over_disc(high * (1.42 if is_square else 1) + 0.01, [0], add)
    value = mix(mix(largest.x, largest.y, share), mix(largest.z, largest.w, share), share)
    return filtered_if_warped(edges.mark(select(pixel_art(), step(0.5, value), value)))
