"""Collisions of particles with surfaces, each of which is the zero level of a signed distance field.

A step looks along the particle's exact flight for the first contact, so a bounce happens at the right time
and place whatever the step rate. The particle then flies on for the rest of the step. If that ends inside a
surface, as it does for one that rests or slides, it is pushed back out.

Friction is Coulomb's: it takes from the speed along the surface in proportion to the impulse across it. So a
sliding particle slows by friction × gravity, and stays put on a slope whose tangent is below the friction.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, clamp, dot, lift, maximum, minimum, select, vector
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.particles.fields import Particle
from fxloom_nodes.particles.flight import Flight
from fxloom_nodes.particles.particle_state import ParticleState

Response = Literal["bounce", "stick", "die"]

_SEARCH_ROUNDS, _REFINING_ROUNDS = 8, 4
_NEVER = 1e9
_STUCK_SPEED = 1e-6
"""A stuck particle keeps this much of its velocity, so that a sprite which faces that way still does."""


@dataclass(frozen=True)
class Collider:
    gap: Expr
    """A field: how far a particle is from touching. It is negative inside."""
    response: Response
    bounce: Expr
    friction: Expr
    normal: Expr | None = None
    """A plane's unit normal. Any other surface's comes from differences of `gap`."""
    has_far_side: bool = True
    """Whether a fast particle could cross it within a step."""

    def gap_at(self, particle: Particle, point: Expr) -> Expr:
        return clamp_safe(particle._replace(position=point).read(self.gap))

    def gradient_at(self, particle: Particle, point: Expr) -> Expr:
        if self.normal is not None:
            return particle._replace(position=point).read(self.normal)
        # The difference must stay well above the rounding of the position.
        spacing, width = 1e-3 * maximum(0.01 * fx.length(point), 1), len(fx.split(point))

        def add_side(index: Expr, total: Expr) -> list[Expr]:
            side = vector(*(select(fx.equal(index >> 1, axis), 1.0, 0.0) for axis in range(width)))
            side *= select(fx.equal(index & 1, 0), 1, -1)
            return [total + side * self.gap_at(particle, point + side * spacing)]

        return fx.loop(2 * width, [point * 0], add_side)[0] / (2 * spacing)

    def normal_at(self, particle: Particle, point: Expr) -> Expr:
        return unit_or(self.gradient_at(particle, point), _up(point))


class Collider2D(Collider):
    """The record on a wire of a 2D collider."""


class Collider3D(Collider):
    """The record on a wire of a 3D collider."""


class _Contact(NamedTuple):
    seconds: Expr
    """How far into the step it is."""
    normal: Expr
    bounce: Expr
    friction: Expr
    sticks: Expr
    kills: Expr


def _up(like: Expr) -> Expr:
    return vector(0, 1) if like.type == "vec2" else vector(0, 1, 0)


def nearest_normal(colliders: Sequence[Collider], particle: Particle, point: Expr) -> Expr:
    """Return the normal of the collider whose surface is nearest to a point."""
    normal, nearest = _up(point), lift(_NEVER)
    for collider in colliders:
        gap = abs(collider.gap_at(particle, point))
        normal, nearest = (
            select(gap < nearest, collider.normal_at(particle, point), normal),
            minimum(gap, nearest),
        )
    return normal


def _time_of_contact(collider: Collider, particle: Particle, flight: Flight, seconds: Expr) -> Expr:
    """Find the first point inside by sphere tracing, and then the surface by regula falsi.

    The least stride doubles in each round, so that the search reaches the end of a flight that grazes.
    """
    path = maximum(fx.length(flight.after(seconds).position - flight.position), 1e-9)
    rounds = _SEARCH_ROUNDS if collider.has_far_side else 1

    def crossing(outside: Expr, inside: Expr) -> Expr:
        """Each of these is a fraction of the step, and the gap there."""
        return fx.mix(outside.x, inside.x, outside.y / maximum(outside.y - inside.y, 1e-20))

    def narrow(_: Expr, outside: Expr, inside: Expr, least: Expr) -> list[Expr]:
        ahead = minimum(outside.x + maximum(outside.y / path, least), 1)
        fraction = select(inside.y < 0, crossing(outside, inside), ahead)
        tried = vector(fraction, collider.gap_at(particle, flight.after(fraction * seconds).position))
        return [select(tried.y < 0, outside, tried), select(tried.y < 0, tried, inside), least * 2]

    start = vector(0, maximum(collider.gap_at(particle, flight.position), 0))
    outside, inside, _ = fx.loop(rounds + _REFINING_ROUNDS, [start, (1, 0), 2.0 ** (1 - rounds)], narrow)
    return select((inside.y < 0) & (seconds > 0), crossing(outside, inside) * seconds, _NEVER)


def _first_contact(
    colliders: Sequence[Collider], particle: Particle, flight: Flight, seconds: Expr
) -> _Contact:
    def contact(collider: Collider) -> _Contact:
        when = _time_of_contact(collider, particle, flight, seconds)
        there = particle._replace(position=flight.after(minimum(when, seconds)).position)
        surface = there.read(vector(clamp(collider.bounce, 0, 10), clamp(collider.friction, 0, 1e4)))
        responses = (lift(collider.response == name) for name in ("stick", "die"))
        return _Contact(when, collider.normal_at(particle, there.position), surface.x, surface.y, *responses)

    first, *others = map(contact, colliders)
    for other in others:
        first = _Contact(
            *(select(other.seconds < first.seconds, a, b) for a, b in zip(other, first, strict=True))
        )
    return first


def _rebound(velocity: Expr, normal: Expr, bounce: Expr, friction: Expr) -> Expr:
    across = dot(velocity, normal)
    impulse, along = maximum(-across, 0) * (1 + bounce), velocity - normal * across
    lost = minimum(friction * impulse / maximum(fx.length(along), 1e-12), 1)
    return velocity + normal * impulse - along * lost


def _pushed_out(collider: Collider, particle: Particle, flight: Flight, seconds: Expr) -> Flight:
    """Move a particle that has flown for `seconds` out of a collider, and apply the friction of that time."""
    gap, gradient = (
        collider.gap_at(particle, flight.position),
        collider.gradient_at(particle, flight.position),
    )
    normal = unit_or(gradient, _up(gradient))
    friction = particle._replace(position=flight.position).read(clamp(collider.friction, 0, 1e4))
    velocity = _rebound(flight.velocity, normal, lift(0), friction)
    braking = velocity - flight.velocity
    position = flight.position - normal * (gap / maximum(fx.length(gradient), 0.1))
    position += (braking - normal * dot(braking, normal)) * (seconds * 0.5)
    return flight._replace(
        position=select(gap < 0, position, flight.position),
        velocity=select(gap < 0, velocity, flight.velocity),
    )


def collided(
    colliders: Sequence[Collider], before: ParticleState, particle: Particle, flight: Flight, seconds: Expr
) -> ParticleState:
    """Return a particle's state after it has flown for `seconds` among colliders, but with its old age."""
    stuck = before.impacts < 0
    seconds = select(stuck, 0, seconds)
    contact = _first_contact(colliders, particle, flight, seconds)
    touches, early = contact.seconds < _NEVER, minimum(contact.seconds, seconds)
    at_contact = flight.after(early)
    stops = touches & (contact.sticks | contact.kills)
    # A bounce that would be over within a step or two is the jitter of a particle at rest.
    gentle = maximum(-dot(flight.acceleration, contact.normal), 0) / fx.step_rate() + 1e-6
    is_impact = stops | (touches & (-dot(at_contact.velocity, contact.normal) > gentle))
    rebound = _rebound(
        at_contact.velocity, contact.normal, select(is_impact, contact.bounce, 0), contact.friction
    )
    after = at_contact._replace(velocity=select(touches, rebound, at_contact.velocity)).after(seconds - early)
    for collider in colliders:
        if collider.response == "bounce":
            after = _pushed_out(collider, particle, after, seconds - early)
    impacts, age = before.impacts + select(is_impact, 1, 0), before.age + early
    last_velocity = at_contact.velocity * select(contact.sticks, _STUCK_SPEED, 1)
    moved = before._replace(
        position=select(stops, at_contact.position, after.position),
        velocity=select(stops, last_velocity, after.velocity),
        lifetime=select(touches & contact.kills, maximum(age, 1e-9), before.lifetime),
        impacts=select(touches & contact.sticks, -impacts, impacts),
        impact_point=select(is_impact, at_contact.position, before.impact_point),
        impact_age=select(is_impact, age, before.impact_age),
    )
    return moved.where(seconds > 0, before)


def unused_by_response(response: Response) -> tuple[str, ...]:
    """Return the inputs of a collider's node that a response does not read."""
    return () if response == "bounce" else ("bounce", "friction")
