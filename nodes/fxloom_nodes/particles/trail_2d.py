"""The node that draws ribbons behind a 2D point or 2D particles."""

import math

from fxloom import node as fx
from fxloom.node import Color, Curve, Draw, Float, Gradient, Vec2, bind, hints, node, port
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.common.gpu_arrays import divide_whole
from fxloom_nodes.common.plane import from_plane, perpendicular
from fxloom_nodes.common.quads import copies_per_quad, copy_offset
from fxloom_nodes.particles.cards import NO_SPRITE
from fxloom_nodes.particles.drawing_2d import Blend2D, clip_position, drawn_on, tinted
from fxloom_nodes.particles.ribbons import INDEX, RibbonLook, end_of_trail, source_of
from fxloom_nodes.particles.simulation import Particles2D
from fxloom_nodes.particles.trail_history import history_of
from fxloom_nodes.scene3d.instancing import copies_of

_CIRCLING = fx.vector(fx.cos(fx.time() * math.tau), fx.sin(fx.time() * math.tau)) * 0.3


@node(
    "Particles",
    synonyms=("ribbon", "streak", "tail", "motion trail", "line renderer", "comet"),
    ends=end_of_trail,
    hints=[hints.PointHandle("position")],
)
def trail_2d(
    particles: Particles2D | None,
    position: Vec2 = port(_CIRCLING, -1, 1),
    length: Float = port(0.5, 0, 4, uniform=True),
    width: Float = port(0.04, 0, 0.5),
    width_along: Curve = port(((0, 1), (1, 0))),
    color: Color = port("#ffb454"),
    color_along: Gradient = port(((0, "#ffffff"), (1, "#ffffff00"))),
    intensity: Float = port(1, 0, 8),
    softness: Float = port(0, 0, 1),
    picture: Color = port(NO_SPRITE),
    tile_length: Float = port(0, 0, 1, uniform=True),
    blend: Blend2D = "over",
    segments: int = port(24, 1, 128),
    prewarm: bool = True,
    base: Color = port("#00000000"),
) -> Color:
    """Draw a ribbon on `base` along the last `length` seconds of a point's path, or of each particle's.

    `width`, in canvas heights, and `color` are multiplied by their values along it, from 0 at the head to 1
    at the tail. They can read `trail_point`, and `particle` as it was there. `softness` fades the edges. A
    `picture` has its right side at the head. It is stretched over the ribbon, or laid down once every
    `tile_length` canvas heights.

    The path is a smooth curve through up to `segments` samples. With `prewarm`, a point that is a formula of
    time has always been moving. A point that stands still draws nothing, and a particle's trail outlasts it.
    """
    followed, samples, strip = source_of(particles, position, length, segments, prewarm)
    history = history_of(followed, length, samples)
    part, number, _ = copies_of(strip, followed.count * copies_per_quad())
    trail, copy = divide_whole(number, copies_per_quad())
    back = followed.count - 1 - trail
    point = history.point(fx.maximum(back, 0), INDEX)
    look = RibbonLook(
        width, width_along, color, color_along, intensity, softness, bind(picture, on_mesh=False), tile_length
    )
    ribbon = look.ribbon(point, 1 / (fx.canvas().y * fx.zoom()), fx.interpolate)

    middle = history.point(fx.maximum(back, 0), fx.lift(samples / 2)).particle.position
    center = from_plane(point.particle.position) + copy_offset(from_plane(middle), copy)
    side = perpendicular(unit_or(point.particle.velocity, 0)) * ribbon.offset
    vertex = clip_position(fx.to_image(center) * fx.resolution() + side * (1, -1), (back >= 0) & point.shown)
    assert part.count is not None
    draw = Draw(
        tinted(ribbon.color, ribbon.tint), mesh=part.mesh, vertex=vertex, count=part.count, blend=blend
    )
    return drawn_on(base, draw)
