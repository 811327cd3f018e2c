"""The node that makes ribbons behind a 3D point, a joint or 3D particles."""

import math
from dataclasses import replace
from typing import Literal

from fxloom import node as fx
from fxloom.node import Color, Curve, Float, Gradient, Ports, Vec3, cross, node, port, vector
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.particles.cards import NO_SPRITE
from fxloom_nodes.particles.objects_3d import Blend3D, Look, Varyings, shaded_as_ball
from fxloom_nodes.particles.ribbons import INDEX, SIDE, RibbonLook, end_of_trail, source_of
from fxloom_nodes.particles.simulation import Particles3D
from fxloom_nodes.particles.trail_history import history_of, longest
from fxloom_nodes.scene3d.billboards import metres_per_pixel, towards_camera
from fxloom_nodes.scene3d.instancing import copies_of
from fxloom_nodes.scene3d.meshes import Mesh3D
from fxloom_nodes.scene3d.objects import Object3D

_Facing = Literal["camera", "across"]
_CIRCLING = vector(fx.cos(fx.time() * math.tau), 0, -fx.sin(fx.time() * math.tau))


def _ports(facing: _Facing = "camera") -> Ports:
    return Ports({}, {"out": "object3d"}, unused=["across"] if facing == "camera" else [])


@node(
    "Particles",
    synonyms=("ribbon", "streak", "trail renderer", "contrail", "sword trail", "tyre marks"),
    ports=_ports,
    ends=end_of_trail,
)
def trail_3d(
    particles: Particles3D | None,
    position: Vec3 = port(_CIRCLING, -10, 10),
    length: Float = port(0.5, 0, 4, uniform=True),
    width: Float = port(0.15, 0, 2),
    width_along: Curve = port(((0, 1), (1, 0))),
    color: Color = port("#ffffff"),
    color_along: Gradient = port(((0, "#ffffff"), (1, "#ffffff00"))),
    intensity: Float = port(1, 0, 8),
    softness: Float = port(0, 0, 1),
    picture: Color = port(NO_SPRITE),
    tile_length: Float = port(0, 0, 10, uniform=True),
    facing: _Facing = "camera",
    across: Vec3 = port((0, 1, 0), -1, 1),
    blend: Blend3D = "over",
    shading: Literal["unlit", "lit"] = "unlit",
    shadows: bool = False,
    soft_distance: Float = port(0, 0, 2, uniform=True),
    sort_offset: Float = port(0, -10, 10, uniform=True),
    segments: int = port(24, 1, 128),
    prewarm: bool = True,
) -> Object3D:
    """A ribbon for a `render`, along the last `length` seconds of a point's path, or of each particle's.

    Wire a `joint` to `position` to follow a model. `width`, in metres, and `color` are multiplied by their
    values along it, from 0 at the head to 1 at the tail. They can read `trail_point`, and `particle` as it
    was there. `softness` fades the edges. A `picture` has its right side at the head. It is stretched over
    the ribbon, or laid down once every `tile_length` metres.

    The ribbon faces the `camera`, or its width lies along the direction that `across` had at each point, as a
    sword's blade did. It blends and sorts as `draw_particles_3d` does.

    The path is a smooth curve through up to `segments` samples. With `prewarm`, a point that is a formula of
    time has always been moving. A point that stands still draws nothing, and a particle's trail outlasts it.
    """
    followed, samples, strip = source_of(particles, position, length, segments, prewarm)
    recorded = vector(unit_or(clamp_safe(across), 0), 0) if facing == "across" else None
    history, varyings = history_of(followed, length, samples, recorded), Varyings()
    part, number, _ = copies_of(strip, followed.count)
    back = fx.maximum(followed.count - 1 - number, 0)
    point = history.point(back, INDEX)
    center, ahead = point.particle.position, unit_or(point.particle.velocity, 0)
    pixel = metres_per_pixel(center)
    look = RibbonLook(width, width_along, color, color_along, intensity, softness, picture, tile_length)
    ribbon = look.ribbon(point, pixel, varyings)

    side = unit_or(point.extra.xyz if facing == "across" else cross(towards_camera(center), ahead), 0)
    normal, tint = unit_or(cross(ahead, side), towards_camera(center)), varyings(ribbon.tint)
    part = replace(
        part,
        position=center + side * (ribbon.offset * pixel),
        normal=normal + side * SIDE if facing == "camera" else normal,
        tangent=vector(ahead, 1),
        uv=ribbon.place,
        shown=(number < followed.count) & point.shown,
        copy=fx.convert(number, "int"),
        origin=followed.particle(back).position,
        varyings=varyings.values,
    )
    albedo = fx.rgba(ribbon.color.rgb * tint.rgb, ribbon.color.a)
    linger = longest(length) + (particles.physics.emitter.linger if particles else 0)
    in_scene = Look(blend, soft_distance, shadows, followed.center, sort_offset, linger)
    return in_scene.object(
        Mesh3D((part,)), shaded_as_ball(albedo) if shading == "lit" else albedo, tint.a, True
    )
