"""The quad that is drawn for a particle, in 2D or 3D: a soft dot or a sprite, stretched along its flight."""

from collections.abc import Callable
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Curve, Expr, Gradient, clamp, dot, maximum, pixel_art, rgba, select, variable, vector
from fxloom_nodes.color.ramps import sample_gradient
from fxloom_nodes.common.footprint import derivative_pixel_size, evaluate_at, rectangle_coverage
from fxloom_nodes.common.plane import perpendicular
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.common.quads import CORNER
from fxloom_nodes.common.tiling import without_tiling
from fxloom_nodes.particles.fields import Identity, Particle

NO_SPRITE = variable("dot", "color", (1, 1, 1, 1))
"""The default of an input for a picture. It stands for none."""
SMALLEST = 3
"""In real pixels. Anything narrower would flicker between them, so it is drawn this wide, and fainter."""

Interpolate = Callable[[Expr], Expr]
"""Carries a value from the vertices to the pixels."""


class Card(NamedTuple):
    corner: Expr
    """From the particle to this vertex, in real pixels with y up."""
    color: Expr
    """At this pixel."""


def turned(way: Expr, axis: Expr) -> Expr:
    """Rotate a vector so that its x lies along the unit vector `axis`."""
    return axis * way.x + perpendicular(axis) * way.y


def tint_of(own: Expr, gradient: Gradient, position: Expr, intensity: Expr) -> Expr:
    """Return a colour times a gradient's at some position, and times an intensity, as a vec4."""
    graded = sample_gradient(gradient, position)
    return vector(clamp_safe(own.rgb * graded.rgb * intensity), clamp(own.a * graded.a))


def proportions_of(sprite: Expr, aspect: Expr) -> Expr:
    """Return a sprite's width and height, for a height of 1. An `aspect` of 0 stands for its own."""
    shape, given = fx.natural_size(sprite), clamp_safe(aspect)
    return vector(select(given > 0, given, shape.x / shape.y), 1)


def is_constant(curve: Curve) -> bool:
    first, *others = (value for _, value in curve.stops)
    return all(fx.always(abs(value - first) <= 0) for value in others)


def soft_edge(depth: Expr, softness: Expr) -> Expr:
    """Return the alpha at a `depth` into an edge's fade, which runs from 0 outside to 1 inside."""
    share = clamp(depth)
    return select(pixel_art() & (softness <= 0), fx.step(0.5, share), share * share * (3 - 2 * share))


def dot_card(width: Expr, tail: Expr, forward: Expr, softness: Expr, interpolate: Interpolate) -> Card:
    """A disc, drawn out backwards into a streak that fades to its end. Lengths are in real pixels."""
    drawn = maximum(width, select(pixel_art(), 1, SMALLEST))
    radius, rim = drawn * 0.5, 0.5 * (1 - softness)
    own = (CORNER * 2 - 1) * (radius + rim) - vector((1 - CORNER.x) * tail, 0)
    strength = width / drawn * (width + tail) / (drawn + tail)
    edge = interpolate(vector(radius + rim, 1 / maximum(softness * radius, 1), strength, 1 / (tail + drawn)))
    place = interpolate(vector(own, tail, softness))
    behind = clamp(-place.x, 0, place.z)
    share = soft_edge((edge.x - fx.length(vector(place.x + behind, place.y))) * edge.y, place.w)
    return Card(turned(own, forward), rgba(1, share * edge.z * (1 - behind * edge.w)))


def picture_at(picture: Expr, place: Expr, pixel_size: Expr) -> Expr:
    """Read a field as a whole canvas that is shrunk onto a quad."""
    return evaluate_at(without_tiling(picture), place, pixel_size)


def sprite_card(
    sprite: Expr, extent: Expr, axis: Expr, tail: Expr, forward: Expr, interpolate: Interpolate
) -> Card:
    """A picture of some `extent` with its right along `axis`, pulled out backwards by `tail`."""
    extent = maximum(extent, 1e-3)
    share = (CORNER - 0.5) * (1 + 2 / extent)  # With a pixel all round, for the antialiased edge.
    corner = turned(share * extent, axis)
    span = abs(dot(axis, forward)) * extent.x + abs(dot(perpendicular(axis), forward)) * extent.y
    corner += forward * (tail * (dot(corner, forward) / span - 0.5))
    place = interpolate(share * (1, -1) + 0.5)
    pixel_size = derivative_pixel_size(place)
    seen = picture_at(sprite, clamp(place), pixel_size)
    return Card(corner, rgba(seen, clamp(seen.a) * rectangle_coverage(place, 0, 1, pixel_size)))


def for_pixels(particle: Particle, interpolate: Interpolate) -> Particle:
    """Return a particle of the vertex stage as its pixels see it."""

    def whole(id: Expr) -> Expr:
        """Interpolation would spoil the last of an id's 24 bits, so it goes as two halves."""
        halves = fx.floor(interpolate(vector(id >> 12, id & 0xFFF)) + 0.5)
        return fx.convert(halves.x * 4096 + halves.y, "int")

    times = interpolate(vector(particle.age, particle.lifetime, particle.born))
    origin, position, velocity = map(interpolate, (particle.origin, particle.position, particle.velocity))
    return Particle(
        Identity(*map(whole, particle.identity)), times.x, times.y, times.z, origin, position, velocity
    )
