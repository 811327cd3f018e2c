"""Folding and bending a field. As in `space`, the source is evaluated at another place."""

from collections.abc import Callable
from typing import Literal

from fxloom.node import (
    Bool,
    Expr,
    Field,
    Float,
    Int,
    Number,
    Vec2,
    bind,
    canvas,
    clamp,
    coverage,
    dot,
    fract,
    hints,
    length,
    maximum,
    minimum,
    mix,
    mod,
    node,
    port,
    power,
    select,
    smoothstep,
    split,
    sqrt,
    tiling,
    time,
    to_srgb,
    uv,
    vector,
)
from fxloom_nodes.common.defaults import CARD
from fxloom_nodes.common.footprint import faded, pixel_width, read_at, stretch
from fxloom_nodes.common.plane import (
    aspect,
    bounded,
    direction,
    from_plane,
    heading,
    left_of,
    point,
    rotated,
    to_plane,
)
from fxloom_nodes.common.tiling import folded, overlaid, seamless
from fxloom_nodes.generate.noise import curl_noise
from fxloom_nodes.warp.transform import Edges, with_edges


@node("Space", synonyms=("symmetry", "reflect", "fold"), hints=[hints.PointHandle("center")])
def mirror(
    source: Field = port(CARD),
    center: Vec2 = port((0, 0), -1, 1),
    angle: Float = port(90, -180, 180),
    both: Bool = port(False),
) -> Field:
    """Reflect one half of a picture onto the other, in a line through `center` at `angle`.

    The half that is kept lies to the left, looking along the line. `both` adds a second mirror at right
    angles, and keeps the quarter ahead: by default, the top left.
    """
    along, way = direction(angle), point() - center
    left = left_of(along)
    move = left * maximum(-dot(way, left), 0) + along * select(both, maximum(-dot(way, along), 0), 0)
    oblique = abs(along.x * along.y) > 1e-6
    return seamless(bind(source, uv=uv() + move * ((2, -2) / aspect())), center, oblique)


@node(
    "Space",
    synonyms=("mandala", "radial symmetry", "radial repeat", "circular array", "snowflake"),
    hints=[hints.PointHandle("center")],
)
def kaleidoscope(
    source: Field = port(CARD),
    segments: Int = port(6, 1, 24),
    center: Vec2 = port((0, 0), -1, 1),
    angle: Float = port(90, -180, 180),
    mirror: Bool = port(True),
) -> Field:
    """Repeat the wedge that points from `center` towards `angle` all the way round.

    With `mirror`, the wedge's counter-clockwise half is reflected onto the other, so that there are no seams.
    """
    center = bounded(center)
    way, half = point() - center, 180 / clamp(segments, 1, 4096)
    turn = mod(heading(way) - mod(angle, 360) + half, 2 * half) - half
    place = from_plane(center + length(way) * direction(angle + select(mirror, abs(turn), turn)))
    return seamless(bind(source, uv=place), center)


@node(
    "Space",
    synonyms=("polar coordinates", "radial", "tunnel", "tiny planet", "unwrap", "portal"),
    hints=[hints.PointHandle("center"), hints.RadiusHandle("radius")],
)
def polar(
    source: Field = port(CARD),
    mode: Literal["to_circle", "from_circle"] = "to_circle",
    center: Vec2 = port((0, 0), -1, 1),
    radius: Float = port(0.5, 0, 1),
    angle: Float = port(90, -180, 180),
    edges: Edges = "auto",
) -> Field:
    """Bend a picture into a disc, or unroll a disc over the canvas.

    The picture's top goes to `center` and its bottom to `radius`. Its width runs once round,
    counter-clockwise from `angle`. `edges` is as in `transform`, but a disc of colour is
    always clear all round under `auto`.
    """
    center = bounded(center)

    def unrolled(place: Expr) -> Expr:
        way = to_plane(place) - center
        return vector(fract((heading(way) - mod(angle, 360)) / 360), length(way) / maximum(radius, 1e-6))

    def rolled(place: Expr) -> Expr:
        return from_plane(center + direction(angle + place.x * 360) * (place.y * radius))

    if mode == "from_circle":
        return seamless(with_edges(source, rolled(uv()), stretch(rolled), edges), vector(0, 0))
    place, pixel_size = unrolled(uv()), stretch(unrolled, seam=True)
    if edges == "clear" or (edges == "auto" and source.type == "color"):
        # The other three sides meet inside the disc, and are no edges.
        found = read_at(source, clamp(place), pixel_size)
        disc = faded(found, coverage(place.y - 1, pixel_width() / maximum(radius, 1e-6)))
        return overlaid(disc, center, radius + 1 / canvas().y)
    return seamless(with_edges(source, place, pixel_size, edges), center)


@node(
    "Space",
    synonyms=("swirl", "twist", "vortex", "spiral", "whirlpool"),
    hints=[hints.PointHandle("center"), hints.RadiusHandle("radius")],
)
def twirl(
    source: Field = port(CARD),
    angle: Float = port(180, -720, 720),
    center: Vec2 = port((0, 0), -1, 1),
    radius: Float = port(0.5, 0, 1),
) -> Field:
    """Turn a picture by `angle` at `center`, and less and less out to `radius`."""

    def back(place: Expr) -> Expr:
        way = to_plane(place) - center
        turn = angle * smoothstep(1, 0, length(way) / maximum(radius, 1e-6))
        return place + (rotated(way, -turn) - way) * ((1, -1) / aspect())

    tiled = _tiling(back, center)
    return read_at(source, folded(tiled(uv())), stretch(tiled))


@node(
    "Space",
    synonyms=("bulge", "pinch", "spherize", "fisheye", "barrel", "pincushion", "magnify"),
    hints=[hints.PointHandle("center"), hints.RadiusHandle("radius")],
)
def lens(
    source: Field = port(CARD),
    amount: Float = port(0.5, -1, 1),
    mode: Literal["bulge", "barrel"] = "bulge",
    center: Vec2 = port((0, 0), -1, 1),
    radius: Float = port(0.5, 0, 1),
    edges: Edges = "auto",
) -> Field:
    """Magnify a picture at `center` by 1 / (1 − `amount`), and leave the circle at `radius` where it is.

    A negative `amount` pinches. `bulge` changes nothing outside the circle. `barrel` bends the whole picture,
    as a wide lens or a television tube does, and `edges` is then as in `transform`.
    """
    strength = clamp(amount, -16, 1)

    def back(place: Expr) -> Expr:
        way = to_plane(place) - center
        squared = minimum(dot(way, way) / power(maximum(radius, 1e-6), 2), 1e6)
        if mode == "bulge":
            pull = strength * maximum(1 - squared, 0) * maximum(1 - squared, 0)
        else:
            # A parabola that pinched would turn back on itself further out, and fold the picture over.
            middle = 1 - minimum(strength, 0)
            pinch = 1 - middle / sqrt(1 + (middle * middle - 1) * squared)
            pull = pinch + maximum(strength, 0) * (1 - squared)
        return place - way * pull * ((1, -1) / aspect())

    tiled = _tiling(back, center)
    plain = with_edges(source, back(uv()), stretch(back), edges if mode == "barrel" else "extend")
    return select(tiling(), read_at(source, fract(tiled(uv())), stretch(tiled)), plain)


def _tiling(mapping: Callable[[Expr], Expr], center: Expr) -> Callable[[Expr], Expr]:
    """A mapping of uv about a centre. On a tiling canvas, every copy of the centre has its share of it."""
    move = seamless(mapping(uv()) - uv(), center)
    return lambda place: select(tiling(), place + bind(move, uv=place), mapping(place))


@node("Space", synonyms=("advect", "river", "lava", "flowing water", "vector field"))
def flow_map(
    source: Number = port(CARD),
    flow: Field = port(curl_noise().out),
    distance: Float = port(0.1, 0, 0.5),
    speed: Float = port(0.5, 0, 4),
    phase: Float = port(0, 0, 1),
    flip_y: Bool = port(False),
) -> Number:
    """Make a picture stream along a flow for ever, by fading between two copies that each move a little.

    `flow` is a vec2 with y up, or a painted map whose stored red and green are 0.5 at rest; `flip_y` is for
    maps whose green points down. A copy moves `distance` canvas heights in a cycle, and there are `speed`
    cycles a second. A noise on `phase` hides the pulse.
    """
    # Alex Vlachos, "Water flow in Portal 2" (2010).
    if len(split(flow)) > 2:
        flow = (to_srgb(flow) if flow.type == "color" else flow).xy * 2 - 1
    move = flow * vector(-1, select(flip_y, -1, 1)) * (distance / aspect())
    cycle = fract(time() * speed) + phase
    first, second = fract(cycle + 0.5) - 0.5, fract(cycle) - 0.5
    a, b = (bind(source, uv=folded(uv() + move * share)) for share in (first, second))
    return mix(a, b, 2 * abs(first))
