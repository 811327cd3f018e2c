"""Nodes that put things on a curve: one point, a point for each particle, and copies of a mesh."""

from typing import Literal, NamedTuple

from fxloom import node as fx
from fxloom.node import Bool, Color, Expr, Float, Int, Vec2, clamp, node, port, select
from fxloom_nodes.common.hashing import hash_at, random_pair, seed_key
from fxloom_nodes.common.plane import angle_of, perpendicular
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.curves.paths import curve_path
from fxloom_nodes.curves.spline import Spline
from fxloom_nodes.mesh2d.meshes import Mesh2D, quad_2d
from fxloom_nodes.mesh2d.motion import instances_2d
from fxloom_nodes.particles.fields import ID, particle_random
from fxloom_nodes.particles.random_points import NO_POINT

_SALT = 24


class PointOutputs(NamedTuple):
    out: Vec2
    direction: Vec2
    angle: Float
    along: Float
    length: Float


def _point(curve: Spline, along: Expr, across: Expr) -> PointOutputs:
    position, tangent = curve.point_beyond(along * curve.length)
    beside = position + perpendicular(tangent) * clamp_safe(across)
    return PointOutputs(beside, tangent, angle_of(tangent), along, curve.length)


@node("Curve", synonyms=("follow path", "motion path", "move along", "sample curve", "tangent", "length"))
def curve_point(
    curve: Spline | None,
    along: Float = port(0.5, 0, 1),
    across: Float = port(0, -0.5, 0.5),
    ends: Literal["stop", "repeat", "extend"] = "stop",
) -> PointOutputs:
    """The 2D position at a fraction `along` a curve's length, and `across` canvas heights to its left.

    It also gives the curve's `direction` there, the same as an `angle` in degrees, and its whole `length`.
    `ends` is what happens past 0 and 1 on an open curve. A closed one goes round again.
    """
    spline, along = curve or curve_path(), clamp_safe(along)
    if_open = {"stop": clamp(along), "repeat": fx.fract(along), "extend": along}[ends]
    return _point(spline, select(spline.closed, fx.fract(along), if_open), across)


@node("Particles", synonyms=("emit from curve", "emit from path", "spawn along spline", "random position"))
def curve_random_point(
    curve: Spline | None, width: Float = port(0, 0, 0.5), id: Int = port(ID)
) -> PointOutputs:
    """A random 2D position in a band `width` wide along a curve, for an emitter's `offset`.

    Points are spread evenly by length. Wire `angle` to the emitter's to send particles along the curve. Each
    `id` gives another point, and by default it is the particle's id. An empty curve emits nothing.
    """
    spline = curve or curve_path()
    found = _point(spline, particle_random(id, _SALT), width * (particle_random(id, _SALT + 1) - 0.5))
    return found._replace(out=select(spline.exists, found.out, NO_POINT))


@node("Curve", synonyms=("copies along path", "repeat along curve", "array", "chain", "beads", "instances"))
def curve_scatter(
    curve: Spline | None,
    mesh: Mesh2D | None,
    count: Int = port(12, 0, 256, uniform=True),
    shift: Float = port(0, -1, 1),
    jitter: Float = port(0, 0, 1),
    width: Float = port(0, 0, 0.5),
    align: Bool = port(True),
    angle: Float = port(0, -180, 180),
    scale: Vec2 = port((1, 1), -4, 4),
    tint: Color = port("#ffffff"),
    seed: Int = port(0, 0, 100),
) -> Mesh2D:
    """`count` copies of a mesh, evenly spaced along a curve, for `draw_mesh_2d`. With no mesh, small quads.

    `shift` moves them on by a fraction of the length, and those that pass the end come back at the start.
    They stray along the curve by `jitter` of their spacing, and within a band `width` wide. With `align` they
    turn with the curve. Any input may be a field of the `instance` node.
    """
    spline, number = curve or curve_path(), fx.convert(fx.instance(), "float")
    ahead, aside = random_pair(hash_at(seed_key(seed), fx.vector(number, 0)))
    spacings = fx.maximum(select(spline.closed, count, count - 1), 1)
    along = (number + clamp_safe(jitter) * (ahead - 0.5)) / spacings
    along = select(spline.closed, along, clamp(along)) + clamp_safe(shift)
    found = _point(spline, select(abs(along - 0.5) > 0.50001, fx.fract(along), along), width * (aside - 0.5))
    turned = angle + select(align, found.angle, 0)
    copies = select(spline.exists, count, 0)
    return instances_2d(mesh or quad_2d(fx.vector(0.07, 0.07)), copies, found.out, turned, scale, tint)
