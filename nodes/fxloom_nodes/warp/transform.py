"""Moving a field about. Each node evaluates its source at another place, exactly and in the same shader."""

from typing import Literal

from fxloom.node import (
    Bool,
    Draw,
    Expr,
    Field,
    Float,
    Vec2,
    Wrapping,
    always,
    bind,
    canvas,
    ceil,
    clamp,
    fetch,
    floor,
    fract,
    hints,
    length,
    loop,
    margin,
    maximum,
    minimum,
    mod,
    natural_size,
    node,
    pixel_art,
    port,
    raster,
    resolution,
    select,
    sign,
    split,
    texel,
    tiling,
    to_image,
    uv,
    vector,
    wrapping_of,
    zoom,
)
from fxloom_nodes.common.defaults import TEST_CARD
from fxloom_nodes.common.footprint import (
    apply_opacity,
    evaluate_at,
    linear_pixel_size,
    mark_enlarged,
    rectangle_coverage,
)
from fxloom_nodes.common.neighbors import as_field, format_for, render_to_image
from fxloom_nodes.common.plane import aspect, direction, from_plane, rotated, to_plane
from fxloom_nodes.common.tiling import cell_count, composite_copies, seamless, without_tiling, wrap_uv
from fxloom_nodes.generate.noise import wrap_index

Edges = Literal["auto", "clear", "extend", "repeat", "mirror"]
_MOST_TAPS = 64
_WHOLE = 1e-4
"""How near to a whole number a count of copies must be, to be taken for it."""
_TIE = 2e-3
"""In pixels. It settles a place on the border of two pixels the same way always, whatever the rounding."""


def with_edges(source: Expr, place: Expr, pixel_size: Expr, edges: Edges) -> Expr:
    """A field at a uv that may lie off the canvas."""
    place += select(pixel_art(), _TIE / canvas(), 0)
    if edges in ("repeat", "mirror"):
        place = fract(place) if edges == "repeat" else 1 - abs(mod(place, 2) - 1)
    found = evaluate_at(source, place, pixel_size)
    if clears(source, edges):
        return apply_opacity(found, rectangle_coverage(place, -margin(), 1 + margin(), pixel_size))
    return found


def clears(source: Expr, edges: Edges) -> bool:
    """Whether nothing lies beyond the source's canvas. `auto` clears a colour, unless that wraps."""
    if edges == "auto":
        return source.type == "color" and wrapping_of(source).wrap == "clamp"
    return edges == "clear"


@node("Space", synonyms=("displace", "distort", "offset"))
def warp(source: Field = port(TEST_CARD), offset: Vec2 = port((0, 0), -1, 1)) -> Field:
    """`source` at uv + `offset`."""
    return bind(source, uv=wrap_uv(uv() + offset))


@node(
    "Space",
    synonyms=("move", "translate", "rotate", "scale", "zoom", "flip"),
    hints=[hints.PointHandle("center"), hints.PointHandle("position")],
)
def transform(
    source: Field = port(TEST_CARD),
    position: Vec2 = port((0, 0), -1, 1),
    angle: Float = port(0, -180, 180),
    scale: Vec2 = port((1, 1), -4, 4),
    center: Vec2 = port((0, 0), -1, 1),
    edges: Edges = "auto",
) -> Field:
    """Scale and turn a picture about its point `center`, and put that point at `position`.

    A negative `scale` flips it. `edges` is what lies beyond the source's canvas: `extend` is whatever the
    source has there, and `auto` is `clear` for a colour that does not wrap and `extend` for anything else.

    On a tiling canvas, what leaves by one edge comes in by the other. A texture that no longer fits the
    canvas once it is turned or scaled is faded into its next copy.
    """

    def back(offset: Expr) -> Expr:
        return rotated(offset, -angle) / _divisor(scale)

    spot, wrapping = from_plane(back(to_plane(uv()) - position) + center), wrapping_of(source)
    pixel_size = linear_pixel_size(lambda step: back(step * aspect()) / aspect())
    plain = with_edges(source, spot, pixel_size, edges)
    # Steps of one canvas, as the source sees them. If they are whole, what repeated still does.
    steps = [rotated(aspect() * axis, -angle) / _divisor(scale) / aspect() for axis in ((1, 0), (0, 1))]
    fits = _is_whole(vector(*steps) / (2 if edges == "mirror" else 1))

    if edges in ("repeat", "mirror"):
        tiled = seamless(plain, position, ~fits)
    elif edges == "extend" or (edges == "auto" and wrapping.kind != "clamp"):
        tiled = seamless(with_edges(source, spot, pixel_size, "extend"), position, ~fits)
    else:
        middle = position - rotated(center * scale, angle)
        abuts = fits & (length(abs(scale) - 1) < _WHOLE)  # Then one copy ends just where the next begins.
        found = evaluate_at(source, select(abuts, fract(spot), clamp(spot)), pixel_size)
        if clears(source, edges):
            share = select(abuts, 1, rectangle_coverage(spot, 0, 1, pixel_size))
            tiled = composite_copies(
                apply_opacity(found, share), middle, select(abuts, 0, _reach(aspect() * scale, angle))
            )
        else:
            tiled = seamless(found, middle, ~abuts)
    moved = select(tiling(), tiled, plain)
    if moved.type == "float" and not always(maximum(*split(abs(scale))) <= 1):
        moved = mark_enlarged(moved)
    upright = _is_whole(vector(angle / 180, 1 / _divisor(scale)))
    return moved if edges == "clear" else _still_wrapping(moved, wrapping, upright)


def _is_whole(value: Expr) -> Expr:
    return maximum(*split(abs(value - floor(value + 0.5)))) < _WHOLE


def _reach(size: Expr, angle: Expr) -> Expr:
    """How far a turned rectangle reaches from its middle, each way, with a pixel to spare."""
    turn, half = abs(direction(angle)), abs(size) * 0.5
    return turn * half.x + turn.yx * half.y + 1 / canvas().y


def _still_wrapping(moved: Expr, source: Wrapping, fits: Expr) -> Expr:
    """A repeating source repeats with the canvas only if whole copies of it fit."""
    return moved if source.wrap == "clamp" else source.mark(moved, fits)


def _divisor(scale: Expr) -> Expr:
    """A scale of 0 shrinks a picture to nothing, and must not take its coordinates to infinity."""
    return vector(*(select(abs(part) < 1e-6, 1e-6, part) for part in (scale.x, scale.y)))


@node(
    "Space",
    synonyms=("sprite", "stamp", "decal", "actual size", "layer", "watermark"),
    hints=[hints.PointHandle("position")],
)
def place(
    source: Field = port(TEST_CARD),
    position: Vec2 = port((0, 0), -1, 1),
    angle: Float = port(0, -180, 180),
    scale: Vec2 = port((1, 1), -4, 4),
    snap: Bool = port(True),
    size: Vec2 = port((0, 0), 0, 1024),
) -> Field:
    """Draw a picture at its own size in pixels, with its middle at `position`, and clear all round.

    `snap` moves it to the nearest whole pixel, so that it is copied exactly. `size` is its width and height
    in pixels; 0 takes them from the first picture file that it reads. Filters such as `outline` work in
    canvas pixels, so put them after this node.
    """
    own = natural_size(source)
    own = vector(select(size.x > 0, size.x, own.x), select(size.y > 0, size.y, own.y))
    middle, half = from_plane(position) * canvas(), own * abs(scale) * 0.5
    half = select(abs(mod(angle, 180) - 90) < 45, half.yx, half)
    middle = select(snap, floor(middle - half + 0.5 - _TIE) + half, middle)

    def back(pixels: Expr) -> Expr:
        return rotated(pixels, angle) / _divisor(scale) / own

    at = (back(uv() * canvas() - middle) + 0.5) * own + select(pixel_art(), _TIE, 0)
    pixel_size = linear_pixel_size(lambda step: back(step * canvas()))
    # A large canvas rounds more coarsely than a small picture allows for.
    at = vector(*(select(abs(fract(t) - 0.5) < 2 * _TIE, floor(t) + 0.5, t) for t in (at.x, at.y))) / own
    sprite = apply_opacity(
        evaluate_at(without_tiling(source), clamp(at), pixel_size), rectangle_coverage(at, 0, 1, pixel_size)
    )
    return composite_copies(sprite, position, _reach(own * scale / canvas().y, angle))


@node("Space", synonyms=("tiling and offset", "repeat", "scroll", "pan", "wrap", "offset", "seamless"))
def tile(
    source: Field = port(TEST_CARD),
    count: Vec2 = port((2, 2), 1, 16),
    offset: Vec2 = port((0, 0), -1, 1),
    stagger: Float = port(0, 0, 1),
    mirror: Bool = port(False),
) -> Field:
    """Repeat the canvas `count` times across and down, from the top left.

    `offset` scrolls it right and down, in tiles. Every other row is moved by `stagger` tiles. `mirror` flips
    every other tile, which hides the seams of any picture. A tiling canvas rounds `count` so that it repeats.
    """
    period = select(mirror, 2, vector(1, select(abs(stagger) > 0, 2, 1)))
    fits = _is_whole(count / period)
    count = select(tiling(), sign(count) * maximum(floor(abs(count) / period + 0.5), 1) * period, count)
    tiles = uv() * count - mod(offset, 2) + select(pixel_art(), _TIE / canvas(), 0)
    tiles -= vector(stagger * mod(floor(tiles.y), 2), 0)
    tiled = evaluate_at(
        source, select(mirror, 1 - abs(mod(tiles, 2) - 1), fract(tiles)), texel() * abs(count)
    )
    return _still_wrapping(tiled, wrapping_of(source), fits)


@node("Space", synonyms=("trim", "cut", "letterbox", "region of interest"))
def crop(
    source: Field = port(TEST_CARD),
    left: Float = port(8, 0, 512),
    top: Float = port(8, 0, 512),
    right: Float = port(8, 0, 512),
    bottom: Float = port(8, 0, 512),
    fit: Literal["keep", "stretch"] = "keep",
) -> Field:
    """Clear some canvas pixels from each side. `stretch` enlarges what is left to fill the canvas."""
    low = vector(left, top) / canvas()
    high = maximum(1 - vector(right, bottom) / canvas(), low)
    if fit == "keep":
        return apply_opacity(source, rectangle_coverage(uv(), low, high, texel()))
    left_over = (high.x > low.x) & (high.y > low.y)
    return apply_opacity(
        window(source, low, high - low, uv()), rectangle_coverage(uv(), 0, 1, texel()) * left_over
    )


def window(source: Expr, low: Expr, extent: Expr, place: Expr) -> Expr:
    """Read a rectangle of the source at a `place` from 0 to 1 in it. No pixel beyond it is blended in."""
    inset = minimum(0.5 / natural_size(source), extent * 0.5)
    return evaluate_at(
        source, clamp(low + place * extent, low + inset, low + extent - inset), texel() * extent
    )


@node("Space", synonyms=("mosaic", "blocks", "low resolution", "censor", "pixelize"))
def pixelate(
    source: Field = port(TEST_CARD),
    size: Vec2 = port((12, 12), 1, 64),
    mode: Literal["center", "average"] = "center",
) -> Field:
    """Draw a picture in blocks of `size` canvas pixels, counted from the top left.

    A block takes the pixel at its `center`, which makes no new colours, or the `average` of all of its
    pixels, which does not flicker in motion.
    """
    side = clamp(size, 1, 1e5)
    side = select(tiling(), canvas() / cell_count(side), side)
    edges = wrapping_of(source)
    if mode == "average":
        return edges.mark(_block_means(source, side, floor((edges.fold(uv()) * canvas() + _TIE) / side)))
    block = floor((uv() * canvas() + _TIE) / side)
    middle = floor((block + 0.5) * side + _TIE) + 0.5
    # A block that the canvas's edge cuts must not take its colour from the padding.
    middle = vector(*map(_kept_inside, (middle.x, middle.y), (uv().x, uv().y), (canvas().x, canvas().y)))
    return bind(source, uv=wrap_uv(middle / canvas()))


def _kept_inside(middle: Expr, own: Expr, extent: Expr) -> Expr:
    return select(own < 1, minimum(middle, extent - 0.5), middle)


def _block_means(source: Expr, side: Expr, block: Expr) -> Expr:
    """Each block is summed once, into one pixel of a small image."""
    image, padding = render_to_image(source), margin() * canvas()
    first = floor((0.5 - padding) / side)
    blocks = floor((canvas() + padding - 0.5) / side) + 1 - first
    corner = (floor(to_image(uv()) * blocks) + first) * side + padding
    low, high = (clamp(ceil(at * zoom() - 0.5 - _TIE), 0, resolution()) for at in (corner, corner + side))
    extent = maximum(high - low, 1)
    taps = minimum(ceil(side * zoom()), _MOST_TAPS)
    used = minimum(extent, taps)

    def add(index: Expr, total: Expr) -> list[Expr]:
        tap = vector(wrap_index(index, taps.x), floor((index + 0.5) / taps.x)) + 0.5
        found = fetch(image, minimum(low + tap * extent / used, resolution() - 0.5))
        return [total + select((tap.x < used.x) & (tap.y < used.y), found, 0)]

    (total,) = loop(taps.x * taps.y, [0], add)
    means = raster(Draw(total / (used.x * used.y)), size=blocks, format=format_for(source))
    return as_field(fetch(means, clamp(block - first + 0.5, 0.5, blocks - 0.5)), source)
