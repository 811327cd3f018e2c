"""The meshes for effects: torus, ring, arc, cone and spiral. Each is a profile swept about the y axis.

They all share one flat grid, which the vertex stage bends into shape, so every size and angle can be
animated. The uv's x runs along the sweep and its y across it. As on a sphere, angles start at −z and run
counter-clockwise seen from above.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fxloom import node as fx
from fxloom.node import Expr, Float, Value, clamp, mix, node, normalize, port, select, vector
from fxloom_nodes.common.plane import direction
from fxloom_nodes.scene3d.mesh_arrays import Array
from fxloom_nodes.scene3d.meshes import FOR_BOUNDS, Material, Mesh3D, Part
from fxloom_nodes.scene3d.primitives import ParametricPatch, check_count, join_patches
from fxloom_nodes.scene3d.transforms import Transform, clamp_world

_IN_GRID = fx.variable("position", "vec3")
_U, _V = fx.split(_IN_GRID.xy * (0.5, -0.5) + 0.5)
_MAX_TURNS = 1000


class _Profile(NamedTuple):
    """A surface in the plane through the y axis. Each vector is (distance from the axis, height)."""

    point: Expr
    across: Expr
    """The direction in which `point` moves as v increases."""
    along: Expr = vector(0, 0)
    """The derivative of `point` by u."""


@lru_cache(16)
def _grid(segments: int, rings: int) -> Part:
    """Return the grid. It lies diagonally in the cube from −1 to 1, so scaling it gives any bounding box."""

    def surface(u: Array, v: Array) -> tuple[ArrayLike, ArrayLike, ArrayLike]:
        return np.hstack([2 * u - 1, 1 - 2 * v, 2 * v - 1]), np.sqrt((0, 0.5, 0.5)), np.hstack([u, v])

    patch = ParametricPatch(check_count(segments, "segments", 3), check_count(rings, "rings"), surface)
    return replace(join_patches(patch), material=Material(two_sided=True))


def _swept(
    grid: Part, profile: _Profile, start: Expr, turns: Expr, reach: Expr, heights: tuple[Value, Value]
) -> Mesh3D:
    """Sweep a profile from the angle `start`. It stays within `reach` of the axis and between `heights`."""
    # With `fract`, the two ends of a whole turn are exactly the same point.
    sine, cosine = fx.split(direction(start + fx.fract(turns * _U) * 360).yx)
    outward, around = vector(-sine, 0, -cosine), vector(-cosine, 0, sine)

    def in_space(v: Expr) -> Expr:
        return outward * v.x + vector(0, v.y, 0)

    radius, side = fx.maximum(profile.point.x, 0), select(turns < 0, -1, 1)
    # On the axis and with no sweep the speed is zero, but the normal and the tangent must keep a direction.
    speed = fx.maximum(radius * abs(turns) * math.tau, 1e-6)
    across, along = normalize(profile.across), profile.along
    lean = (across.y * along.x - across.x * along.y) * side
    low, high = map(fx.lift, heights)
    middle, half_size = vector(0, (low + high) / 2, 0), vector(reach, (high - low) / 2, reach)
    position = in_space(vector(radius, profile.point.y))
    part = replace(
        grid,
        position=position,
        normal=normalize(in_space(vector(-across.y, across.x)) * speed + around * lean),
        tangent=vector(normalize(in_space(along) + around * (speed * side)), side),
        mirrored=turns < 0,
        radius=fx.length(half_size.xy),
        unposed_position=select(FOR_BOUNDS, middle + _IN_GRID * half_size, position),
    )
    return Mesh3D((part,))


def _size(metres: Expr) -> Expr:
    return fx.maximum(clamp_world(metres), 0)


def _turns(sweep: Expr) -> Expr:
    return clamp(sweep, -360, 360) / 360


def _tapered(width: Expr, taper: Expr, peak: Value = 0.5) -> tuple[Expr, Expr]:
    """Return a ribbon's width, which falls from `peak` to both ends as a parabola, and its derivative."""
    peak = clamp(peak, 1e-3, 1 - 1e-3)
    span, lost = select(peak > _U, peak, 1 - peak), width * clamp(taper)
    away = clamp((_U - peak) / span, -1, 1)
    return width - lost * away * away, -2 * lost * away / span


@node("Mesh", synonyms=("donut", "doughnut", "smoke ring", "halo", "tube ring"))
def torus_3d(
    radius: Float = port(0.75, 0, 10),
    thickness: Float = port(0.4, 0, 4),
    start: Float = port(0, -180, 180),
    sweep: Float = port(360, -360, 360),
    segments: int = port(64, 3, 256),
    rings: int = port(24, 3, 64),
) -> Mesh3D:
    """A tube `thickness` metres thick, along a level circle about the origin. It is two-sided.

    It runs for `sweep` degrees from `start`, where 0 is at −z, counter-clockwise seen from above. Its uv's x
    runs along the tube. Its y runs from the inside over the top, so scrolling it rolls a smoke ring.
    """
    radius, tube, around = _size(radius), _size(thickness) / 2, direction(fx.fract(_V) * 360)
    profile = _Profile(vector(radius - tube * around.x, tube * around.y), around.yx)
    grid = _grid(segments, check_count(rings, "rings", 3))
    return _swept(grid, profile, start, _turns(sweep), radius + tube, (-tube, tube))


@node("Mesh", synonyms=("shock wave", "shockwave", "annulus", "disc", "magic circle", "crown"))
def ring_3d(
    radius: Float = port(1, 0, 10),
    width: Float = port(0.4, 0, 10),
    height: Float = port(0, -2, 2),
    start: Float = port(0, -180, 180),
    sweep: Float = port(360, -360, 360),
    segments: int = port(64, 3, 256),
    rings: int = port(4, 1, 64),
) -> Mesh3D:
    """A level, two-sided band about the origin, for a shock wave. `radius` is that of its outer edge.

    A `width` of `radius` or more gives a disc. `height` lifts the outer edge, into a bowl or a crown. It runs
    for `sweep` degrees from `start`, where 0 is at −z, counter-clockwise seen from above. Its uv's x runs
    along the band, and its y from the inner edge to the outer.
    """
    radius, height = _size(radius), clamp_world(height)
    width = fx.minimum(_size(width), radius)
    profile = _Profile(vector(radius - width * (1 - _V), height * _V), vector(width + 1e-9, height))
    return _swept(_grid(segments, rings), profile, start, _turns(sweep), radius, (0, height))


@node("Mesh", synonyms=("slash", "crescent", "sword swing", "swipe", "claw"))
def arc_3d(
    radius: Float = port(1, 0, 10),
    width: Float = port(0.4, 0, 4),
    start: Float = port(-90, -180, 180),
    sweep: Float = port(180, -360, 360),
    taper: Float = port(1, 0, 1),
    peak: Float = port(0.5, 0, 1),
    tilt: Float = port(0, -90, 90),
    segments: int = port(48, 3, 256),
    rings: int = port(4, 1, 64),
) -> Mesh3D:
    """A two-sided crescent for a slash, whose outer edge lies on a level circle about the origin.

    It runs for `sweep` degrees from `start`, where 0 is at −z, counter-clockwise seen from above. It is
    widest at the fraction `peak` of its length, and `taper` narrows its ends, at 1 to points. `tilt` raises
    the inner edge, at 90 into a wall. Its uv's x runs along it, and its y from the inner edge to the outer.
    """
    radius, inward = _size(radius), direction(180 - clamp(tilt, -90, 90))
    widest = fx.minimum(_size(width), radius / fx.maximum(-inward.x, 1e-6))
    here, slope = _tapered(widest, taper, peak)
    profile = _Profile(vector(radius, 0) + inward * (here * (1 - _V)), -inward, inward * (slope * (1 - _V)))
    return _swept(_grid(segments, rings), profile, start, _turns(sweep), radius, (0, inward.y * widest))


@node("Mesh", synonyms=("funnel", "beam", "tornado", "aura", "frustum", "open cylinder", "light shaft"))
def cone_3d(
    bottom_radius: Float = port(0.6, 0, 10),
    top_radius: Float = port(0, 0, 10),
    height: Float = port(1, 0, 10),
    bulge: Float = port(0, -2, 2),
    twist: Float = port(0, -720, 720),
    start: Float = port(0, -180, 180),
    sweep: Float = port(360, -360, 360),
    segments: int = port(48, 3, 256),
    rings: int = port(16, 1, 64),
) -> Mesh3D:
    """An open, two-sided cone that stands on the origin, for a beam, an aura or a tornado.

    `bulge` adds to the radius halfway up, and `twist` turns the top by that many degrees. It runs for `sweep`
    degrees from `start`, where 0 is at −z, counter-clockwise seen from above. Its uv's x runs round it, and
    its y from the top to the bottom. For a closed cone, taper a `cylinder_3d`.
    """
    bottom, top, bulge, tall = _size(bottom_radius), _size(top_radius), clamp_world(bulge), _size(abs(height))
    profile = _Profile(
        vector(mix(top, bottom, _V) + 4 * bulge * _V * (1 - _V), tall * (1 - _V)),
        vector(bottom - top + 4 * bulge * (1 - 2 * _V), -tall - 1e-9),
    )
    # A twist slides the vertices along the surface, so it changes neither the normal nor the tangent.
    twisted = start + clamp(twist, -360 * _MAX_TURNS, 360 * _MAX_TURNS) * (1 - _V)
    reach = fx.maximum(bottom, top) + fx.maximum(bulge, 0)
    upright = _swept(_grid(segments, rings), profile, twisted, _turns(sweep), reach, (0, tall))
    flip = Transform.of(0, 0, vector(1, select(height < 0, -1, 1), 1))
    return upright.with_each(lambda part: part.transformed(flip))


@node("Mesh", synonyms=("helix", "coil", "swirl", "whirlwind", "vortex", "ribbon"))
def spiral_3d(
    start_radius: Float = port(0.3, 0, 10),
    end_radius: Float = port(0.8, 0, 10),
    height: Float = port(0.9, -10, 10),
    turns: Float = port(3, -10, 10),
    width: Float = port(0.16, 0, 2),
    start: Float = port(0, -180, 180),
    taper: Float = port(1, 0, 1),
    tilt: Float = port(90, -180, 180),
    segments: int = port(192, 3, 1024),
    rings: int = port(2, 1, 16),
) -> Mesh3D:
    """A two-sided ribbon that winds up about the y axis, from y = 0 to `height`.

    It begins at the angle `start`, where 0 is at −z, and positive `turns` run counter-clockwise seen from
    above. `taper` narrows its ends, at 1 to points. At a `tilt` of 90 it faces outwards, and at 0 upwards.
    Its uv's x runs along it, and its y from the upper or inner edge to the other.
    """
    first, last = vector(_size(start_radius), 0), vector(_size(end_radius), clamp_world(height))
    widest, across = _size(width), direction(-tilt)
    here, slope = _tapered(widest, taper)
    profile = _Profile(
        mix(first, last, _U) + across * (here * (_V - 0.5)),
        across,
        last - first + across * (slope * (_V - 0.5)),
    )
    room = abs(across) * widest / 2
    heights = fx.minimum(last.y, 0) - room.y, fx.maximum(last.y, 0) + room.y
    reach = fx.maximum(first.x, last.x) + room.x
    return _swept(
        _grid(segments, rings), profile, start, clamp(turns, -_MAX_TURNS, _MAX_TURNS), reach, heights
    )
