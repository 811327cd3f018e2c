"""The ribbon that is drawn along a trail, in 2D or 3D: its mesh, and its width and colour."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fxloom import node as fx
from fxloom.node import Curve, Expr, Float, Gradient, clamp, maximum, node, select, variable, vector
from fxloom_nodes.color.ramps import sample_curve
from fxloom_nodes.common.footprint import derivative_pixel_size
from fxloom_nodes.particles.cards import (
    NO_SPRITE,
    SMALLEST,
    Interpolate,
    for_pixels,
    picture_at,
    soft_edge,
    tint_of,
)
from fxloom_nodes.particles.simulation import Particles
from fxloom_nodes.particles.trail_history import (
    Followed,
    TrailPoint,
    followed_particles,
    followed_point,
    longest,
)
from fxloom_nodes.scene3d.mesh_arrays import grid_triangles
from fxloom_nodes.scene3d.meshes import Material, Part, part_of
from fxloom_nodes.scene3d.primitives import check_count

INDEX, SIDE = fx.split(variable("position", "vec3").xy)
"""A vertex's fractional index among the trail's samples, and its side: 1 is left, and −1 right."""
_MAX_SEGMENTS = 256
_CUTS_FOR_A_POINT, _CUTS_FOR_PARTICLES = 4, 1
"""How many quads lie between two samples. One trail is large on screen, and many cost by their vertices."""

# Away from a trail these run across the canvas, so that a node's preview shows what it does with them.
_ALONG = variable("trail_along", "float", 1 - fx.uv().x)
_ACROSS = variable("trail_across", "float", 1 - 2 * fx.uv().y)
_AGE = variable("trail_age", "float", 1 - fx.uv().x)
_DISTANCE = variable("trail_distance", "float", fx.uv().x)


class TrailOutputs(NamedTuple):
    along: Float
    across: Float
    age: Float
    distance: Float


@node("Particles", synonyms=("ribbon uv", "over trail", "trail coordinate"))
def trail_point() -> TrailOutputs:
    """The point of a trail that a field is being read for. Use it in a trail's width, colour or picture.

    `along` runs from 0 at the head to 1 at the tail, and `across` from −1 to 1. `age` is the seconds since
    the head passed, and `distance` is how far the head had travelled by then.
    """
    return TrailOutputs(_ALONG, _ACROSS, _AGE, _DISTANCE)


@lru_cache(16)
def _strip(quads: int, samples: int) -> Part:
    """Triangles run from the tail to the head, so that the newer part is drawn over the older."""
    index, side = np.meshgrid(np.linspace(samples, 0, quads + 1), [1, -1], indexing="ij")
    points = np.column_stack([index.ravel(), side.ravel(), np.zeros(index.size)])
    strip = part_of(grid_triangles(1, quads), points, (0, 0, 1), tangent=np.zeros((len(points), 4)))
    return replace(strip, material=Material(color=fx.rgba(1)))


class Source(NamedTuple):
    followed: Followed
    samples: int
    strip: Part


def source_of(particles: Particles | None, point: Expr, length: Expr, segments: int, prewarm: bool) -> Source:
    """Return what a trail node follows: its particles if it has any, and otherwise its point."""
    samples = check_count(segments, "segments", 1, _MAX_SEGMENTS) + 1
    if particles:
        followed = followed_particles(particles, length, samples)
        return Source(followed, samples, _strip(samples * _CUTS_FOR_PARTICLES, samples))
    if fx.depends_on(point, "uv"):
        raise fx.FxloomError("`position` must be one point, and this one varies over the canvas")
    return Source(followed_point(point, prewarm), samples, _strip(samples * _CUTS_FOR_A_POINT, samples))


def end_of_trail(particles: Particles | None, length: Expr) -> Expr:
    """Return when the last trail is gone if the particles' emitter stops, and otherwise 0."""
    return particles.physics.emitter.end(longest(length)) if particles else fx.lift(0)


class Ribbon(NamedTuple):
    offset: Expr
    """From the centre line to this vertex, in real pixels."""
    tint: Expr
    """At this vertex."""
    color: Expr
    """At this pixel."""
    place: Expr
    """The picture's uv at this vertex."""


@dataclass(frozen=True)
class RibbonLook:
    width: Expr
    width_along: Curve
    color: Expr
    color_along: Gradient
    intensity: Expr
    softness: Expr
    picture: Expr
    tile_length: Expr

    def ribbon(self, point: TrailPoint, pixel: Expr, interpolate: Interpolate) -> Ribbon:
        """`pixel` is the size of a real pixel there, in the trail's units."""
        given = {"trail_along": point.along, "trail_age": point.age, "trail_distance": point.distance}

        def read(field: Expr) -> Expr:
            return point.particle.read(fx.bind(field, **given, trail_across=SIDE))

        width = clamp(read(self.width) * sample_curve(self.width_along, point.along), 0, 1e4) / pixel
        drawn, softness = maximum(width, select(fx.pixel_art(), 1, SMALLEST)), clamp(read(self.softness))
        half = drawn * 0.5 + 0.5 * (1 - softness)
        tint = tint_of(read(self.color), self.color_along, point.along, read(self.intensity))
        tiles = self.tile_length > 0
        u = select(tiles, point.distance / maximum(self.tile_length, 1e-6), 1 - point.along)
        # Dividing at each pixel keeps lines straight across a quad whose two ends differ in width.
        edge = interpolate(vector(SIDE * half, half, drawn * 0.5, softness))
        alpha = soft_edge((edge.y - abs(edge.x)) / maximum(edge.w * edge.z, 1), edge.w)
        color = fx.rgba(1, alpha)
        if self.picture is not NO_SPRITE:
            across, there = clamp(edge.x / edge.z, -1, 1), interpolate(vector(u, *given.values()))
            place = vector(there.x, 0.5 - 0.5 * across)
            at_pixel = dict(zip(given, fx.split(there.yzw), strict=True))
            flat = for_pixels(point.particle, interpolate).bind_to(
                self.picture, **at_pixel, trail_across=across
            )
            wrapped = vector(select(tiles, fx.fract(place.x), place.x), place.y)
            seen = picture_at(flat, wrapped, derivative_pixel_size(place))
            color = fx.rgba(seen, clamp(seen.a) * alpha)
        return Ribbon(
            SIDE * half, vector(tint.rgb, tint.a * width / drawn), color, vector(u, 0.5 - 0.5 * SIDE)
        )
