"""An emitter, in 2D or 3D: a schedule that says when particles are born, and a launch that says how.

Particles are numbered in order of birth. The host keeps the count, in 64-bit floats, and every random value
of a particle is a hash of its number. `schedule.py` has births by the clock, and `events.py` those by what
happens to other particles.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from fxloom.node import Expr, Value, clamp, convert, estimate_max, lift, select, step_rate
from fxloom_nodes.common.directions import from_y_axis
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.particles.fields import ID, Identity, Particle, particle_random
from fxloom_nodes.particles.particle_state import ParticleState, Space
from fxloom_nodes.particles.random_points import NO_POINT

_GUESSED_LIFETIME = 10
"""The capacity assumes this many seconds when a lifetime is wired to a value with no known limit."""


class Demand(NamedTuple):
    """How many particles are born within some span of time."""

    most: Expr
    """At any time by rates and bursts, plus those that the emitter's motion has lately added."""
    before_start: Expr
    """Just before time 0, if the emitter has always been running."""

    def times(self, factor: Value) -> "Demand":
        return Demand(*(each * factor for each in self))


class Birth(NamedTuple):
    due: Expr
    age: Expr
    """How long before the end of the step, or before time 0, the particle is born."""
    state: ParticleState


class Spawn(NamedTuple):
    """Where a particle is born, before the launch's own offset and velocity."""

    position: Expr
    velocity: Value = 0
    up: Expr | None = None
    """The launch is rotated so that its y axis points this way."""


@dataclass(frozen=True)
class Launch:
    """The fields that give a new particle its state."""

    offset: Expr
    velocity: Expr
    lifetime: Expr
    seed: Expr

    @property
    def longest_life(self) -> Expr:
        """The longest time for which a particle needs its slot."""
        return clamp(estimate_max(self.lifetime, _GUESSED_LIFETIME), 0, 1e6) + 1 / step_rate()

    def start(self, identity: Identity, born: Expr, spawn: Spawn, in_past: bool = False) -> ParticleState:
        """Return the state of a particle that is born at the time `born`."""
        source = spawn.position
        particle = Particle(
            identity, lift(0), lift(1), born, source, source, convert(0, source.type), in_past
        )
        offset = clamp(particle.read(self.offset), -NO_POINT, NO_POINT)
        origin = source + _turned_up(offset, spawn.up)
        particle = particle._replace(origin=origin, position=origin)
        velocity = clamp_safe(_turned_up(particle.read(self.velocity), spawn.up) + spawn.velocity)
        lifetime = particle._replace(velocity=velocity).read(self.lifetime)
        return ParticleState.newborn(
            origin, velocity, select(offset.x < NO_POINT / 2, clamp(lifetime, 0, 1e6), 0)
        )


def _turned_up(v: Expr, up: Expr | None) -> Expr:
    return v if up is None else from_y_axis(v, up)


class Schedule(Protocol):
    """Decides when particles are born. `back` counts places before the newest particle."""

    @property
    def next_count(self) -> Expr:
        """How many particles have been numbered by the end of this step."""

    @property
    def center(self) -> Expr:
        """The place of the effect, which is one value a frame."""

    @property
    def last_birth(self) -> Expr:
        """For an `ends` function: the time after which none is born. It is negative if births go on."""

    @property
    def longest_wait(self) -> Expr:
        """For how long particles can still be born after every clock has stopped emitting."""

    def demand(self, seconds: Expr) -> Demand:
        """Return how many of the newest particles include all that were born within the last `seconds`."""

    def identity(self, launch: Launch, count: Expr, back: Expr) -> Identity:
        """Return who a particle is, when `count` have been numbered."""

    def birth_in_step(self, launch: Launch, back: Expr, before: ParticleState, numbered: Expr) -> Birth:
        """Return a particle's birth in this step, in which `numbered` more are given a number."""

    def birth_before_start(self, launch: Launch, back: Expr) -> Birth:
        """Return a particle's birth before time 0, if the emitter has always been running."""


@dataclass(frozen=True)
class Emitter:
    schedule: Schedule
    launch: Launch

    @property
    def space(self) -> Space:
        return "vec2" if self.launch.velocity.type == "vec2" else "vec3"

    @property
    def linger(self) -> Expr:
        """For how long particles can still be alive after every clock has stopped emitting."""
        return self.schedule.longest_wait + self.launch.longest_life

    def end(self, afterwards: Value = 0) -> Expr:
        """For an `ends` function: some seconds after the last particle's death, or 0 if births go on."""
        last = self.schedule.last_birth
        return select(last >= 0, last + estimate_max(self.launch.lifetime, 0) + afterwards, 0)

    def identity(self, count: Expr, back: Expr) -> Identity:
        return self.schedule.identity(self.launch, count, back)


class Emitter2D(Emitter):
    """The record on a wire of a 2D emitter."""


class Emitter3D(Emitter):
    """The record on a wire of a 3D emitter."""


def varied(value: Expr, variation: Expr, salt: int) -> Expr:
    """Reduce a value by a random fraction for each particle, of up to `variation`."""
    return value * (1 - clamp(variation) * particle_random(ID, salt))
