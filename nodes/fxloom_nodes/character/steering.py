"""Moving a character over level coordinates, a step at a time. Its height is the ground's business."""

import math
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Bool, Expr, Float, Vec3, node, port, select
from fxloom_nodes.scene3d.surface import at

_DEGREE = math.pi / 180
_GLANCE = 55 * _DEGREE
"""How far a blocked step is turned aside, to slide along an edge."""
_FEELER = 0.5
"""Metres to look for the open side. One step is too short: both sides often have room for that."""
_SLACK = 1e-6


class Steered(NamedTuple):
    out: Vec3
    heading: Float
    speed: Float
    distance: Float


class Leap(NamedTuple):
    out: Float
    grounded: Bool
    progress: Float


def _forward(heading: Expr) -> Expr:
    return fx.vector(fx.sin(heading), fx.cos(heading))


def _towards(gap: Expr, most: Expr) -> Expr:
    return fx.clamp(gap, -abs(most), abs(most))


@node("Character", synonyms=("character controller", "locomotion", "move", "walk", "seek", "follow"))
def steer(
    velocity: Vec3 = port((0, 0, 1), -5, 5, uniform=True),
    target: Vec3 = port((0, 0, 0), -10, 10, uniform=True),
    pull: Float = port(0, 0, 5, uniform=True),
    top_speed: Float = port(10, 0, 20, uniform=True),
    acceleration: Float = port(10, 0, 40, uniform=True),
    turn_rate: Float = port(540, 0, 1080, uniform=True),
    walkable: Bool = port(True),
    start: Vec3 = port((0, 0, 0), -10, 10, uniform=True),
    start_heading: Float = port(0, -180, 180, uniform=True),
    start_speed: Float = port(0, 0, 5, uniform=True),
) -> Steered:
    """Walk as wished: turn towards `velocity`, gather speed, and give the position that this leads to.

    It moves in x and z, the way that it faces, and stays at the height of `start`. `acceleration` is in
    metres a second squared and `turn_rate` in degrees a second. `pull` adds to the wish that many metres a
    second for each metre to `target`, to chase a point or keep to a `path`. `top_speed` caps the sum.

    `walkable` is a field of `position_3d`. It slides along the edge of where that is true, and is free to
    move if it finds itself outside. `heading` is in degrees about y, with 0 facing +z and 90 facing +x; it
    does not wrap. `distance` is how far it has walked.
    """
    step = 1 / fx.step_rate()

    def placed(level: Expr) -> Expr:
        return fx.vector(level.x, start.y, level.y)

    def free(level: Expr) -> Expr:
        return at(walkable, placed(level))

    def advance(held: Expr) -> Expr:
        place, heading, speed = held.xy, held.z, held.w
        wish = velocity.xz + fx.clamp(pull, 0, fx.step_rate()) * (target.xz - place)
        ahead = _forward(heading)
        off = fx.atan2(wish.x * ahead.y - wish.y * ahead.x, fx.dot(wish, ahead))
        heading += select(fx.length(wish) > _SLACK, _towards(off, turn_rate * _DEGREE * step), 0)
        # Only the part of the wish that lies ahead counts, so it slows for a sharp turn.
        limit = fx.minimum(abs(top_speed) / fx.maximum(fx.length(wish), _SLACK), 1)
        wanted = fx.maximum(fx.dot(wish, _forward(heading)), 0) * limit
        speed += _towards(wanted - speed, acceleration * step)

        aside = select(free(place + _forward(heading + _GLANCE) * _FEELER), _GLANCE, -_GLANCE)
        glancing = _forward(heading + aside) * fx.minimum(speed, wanted * math.cos(_GLANCE))
        move = select(free(place + glancing * step), glancing, (0, 0))
        straight = _forward(heading) * speed
        move = select(free(place + straight * step) | ~free(place), straight, move)
        return fx.vector(place + move * step, heading, fx.length(move))

    now = fx.state(fx.vector(start.xz, start_heading * _DEGREE, abs(start_speed)), advance)
    distance = fx.state(0.0, lambda walked: walked + advance(now).w * step)
    return Steered(placed(now.xy), now.z / _DEGREE, now.w, distance)


@node("Character", synonyms=("hop", "leap", "bounce", "gravity", "airborne"))
def jump(
    trigger: Bool = port(False, uniform=True),
    height: Float = port(0.6, 0, 3),
    duration: Float = port(0.6, 0.1, 2, uniform=True),
) -> Leap:
    """The height above the ground of a jump that starts when `trigger` is true, unless one is under way.

    It is a parabola that peaks at `height` and lands after `duration` seconds. `progress` runs from 0 to 1
    through it, and stays at 1 while `grounded`.
    """
    share = 1 / fx.maximum(duration * fx.step_rate(), 1)

    def advance(done: Expr) -> Expr:
        later = select(trigger & (done >= 1), 0, done) + share
        return select(later > 1 - _SLACK, 1, later)

    progress = fx.state(1.0, advance)
    return Leap(4 * height * progress * (1 - progress), progress >= 1, progress)
