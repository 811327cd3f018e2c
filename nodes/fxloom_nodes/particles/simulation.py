"""The particle simulation, in 2D or 3D: one pass advances every particle by a step."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from fxloom import node as fx
from fxloom.node import Expr, FxloomError, Value, clamp, lift, maximum, minimum, select, step_rate, time
from fxloom_nodes.common.gpu_arrays import doublings, remainder
from fxloom_nodes.common.substeps import step_time, time_since_step
from fxloom_nodes.particles.collisions import Collider, collided
from fxloom_nodes.particles.emitters import Demand, Emitter
from fxloom_nodes.particles.fields import Particle
from fxloom_nodes.particles.flight import Flight, Forces
from fxloom_nodes.particles.particle_state import Packing, ParticleState
from fxloom_nodes.particles.ring_buffer import (
    STARTING_SLOTS,
    Capacity,
    Entry,
    Reader,
    RingBuffer,
    ring_buffer,
)

AUTO = fx.variable("auto", "int", 0)
MAX_PARTICLES = 2**21
_MIN_AUTO_CAPACITY = 2**11
_MAX_PREWARM_STEPS = 600
_PREWARM_BUDGET = 2**25
"""The most steps that prewarming takes over all of a system's slots. Past that, its steps are longer."""


class Replay(NamedTuple):
    """A particle that was born before time 0."""

    age_at_start: Expr
    state: ParticleState
    """Its state where the replay stopped."""
    distance: Expr
    """How far it had travelled by then."""


@dataclass(frozen=True)
class Physics:
    """All that decides where a system's particles go."""

    emitter: Emitter
    forces: Forces
    colliders: Sequence[Collider]
    prewarm: bool

    @property
    def packing(self) -> Packing:
        return Packing(self.emitter.space, bool(self.colliders))

    def advanced(self, before: ParticleState, particle: Particle, seconds: Expr) -> ParticleState:
        """Return a state some seconds later. `particle` is how fields see it now."""
        flying = clamp(before.lifetime - before.age, 0, seconds)
        flight = Flight.of(particle, flying, self.forces)
        if self.colliders:
            after = collided(self.colliders, before, particle, flight, flying)
        else:
            flight = flight.after(flying)
            after = before._replace(position=flight.position, velocity=flight.velocity)
        return after._replace(age=before.age + seconds)

    def stepped(self, back: Expr, before: Reader, numbered: Expr) -> Entry:
        schedule, step = self.emitter.schedule, 1 / step_rate()
        old = self.packing.unpack(before(back))
        birth = schedule.birth_in_step(self.emitter.launch, back, old, numbered)
        state, seconds = birth.state.where(birth.due, old), select(birth.due, birth.age, step)
        identity = self.emitter.identity(schedule.next_count, back)
        particle = state.particle(identity, time() + step - seconds - state.age)
        return self.packing.pack(self.advanced(state, particle, seconds))

    def replayed(
        self,
        back: Expr,
        until_age: Callable[[Particle], Value] = lambda particle: particle.age,
        until_impacts: Expr | None = None,
        chord_steps: Value = 1,
    ) -> Replay:
        """Run the steps that a particle took before time 0, up to some age or some impact.

        `until_age` is given the newborn particle, with the age that it has at time 0. Its distance is
        measured in straight lines between every `chord_steps` steps.
        """
        packing, zeros = self.packing, [fx.vector(0, 0, 0, 0)] * 4
        if not self.prewarm:
            return Replay(lift(0), packing.unpack(zeros), lift(0))
        birth = self.emitter.schedule.birth_before_start(self.emitter.launch, back)
        identity = self.emitter.identity(lift(0), back)
        newborn = birth.state.where(birth.due, packing.unpack(zeros))
        wanted = until_age(newborn._replace(age=birth.age).particle(identity, -birth.age))
        last = clamp(wanted, 0, minimum(birth.age, newborn.lifetime))
        stride = maximum(
            last / clamp(_PREWARM_BUDGET / STARTING_SLOTS, 4, _MAX_PREWARM_STEPS), 1 / step_rate()
        )
        # The first step is the short one, as it is in play, so that the others fall on the steps before 0.
        first = birth.age - (maximum(fx.ceil(birth.age / stride - 1e-3), 1) - 1) * stride
        steps = select(last > 0, maximum(fx.ceil((last - first) / stride - 1e-3), 0) + 1, 0)

        def advance(index: Expr, distance: Expr, corner: Expr, *packed: Expr) -> Entry:
            state = packing.unpack(packed)
            seconds = select(index < steps - 1, first + index * stride, last) - state.age
            if until_impacts is not None:
                seconds = select(abs(state.impacts) < until_impacts, seconds, 0)
            after = self.advanced(state, state.particle(identity, -birth.age)._replace(in_past=True), seconds)
            step = fx.floor((after.age - birth.age) * step_rate() + 0.5)
            reached = select(remainder(step, chord_steps) < 0.5, after.position, corner)
            return [distance + fx.length(reached - corner), reached, *packing.pack(after)]

        start = [lift(0), newborn.position, *packing.pack(newborn)]
        distance, corner, *packed = fx.loop(minimum(steps, _MAX_PREWARM_STEPS + 2), start, advance)
        ended = packing.unpack(packed)
        return Replay(birth.age, ended, distance + fx.length(ended.position - corner))

    def at_start(self, back: Expr, also_dead: bool = False) -> Entry:
        """Return a particle at time 0. Unless `also_dead`, one that has died by then is not moved."""
        age, state, _ = self.replayed(
            back, lambda particle: select(particle.alive | also_dead, particle.age, 0)
        )
        return self.packing.pack(state._replace(age=age))


@dataclass(frozen=True)
class Particles:
    """A particle system and its state."""

    physics: Physics
    ring: RingBuffer
    count: Expr
    """How many of the newest may be alive."""
    stated_capacity: Expr | None

    def state(self, back: Expr) -> ParticleState:
        return self.physics.packing.unpack(self.ring.now.entry(back))

    def newest(self, back: Expr) -> Particle:
        """Return the particle that was born `back` places before the newest. It may be dead."""
        state, identity = self.state(back), self.physics.emitter.identity(self.ring.now.count, back)
        return state.moved_on(time_since_step()).particle(identity, step_time() - state.age)

    def next_entry(self, back: Expr) -> Entry:
        """Return a particle as this step leaves it, or zeros if it no longer has a slot."""
        return self.ring.next.entry_or_zeros(back)


class Particles2D(Particles):
    """The record on a wire of 2D particles."""


class Particles3D(Particles):
    """The record on a wire of 3D particles."""


_System = TypeVar("_System", bound=Particles)


def automatic_capacity(demand: Demand, least: int, most: int, what: str) -> Capacity:
    """Round a demand up to a power of two, so that dragging a rate or a lifetime seldom resizes the state."""
    if fx.always(fx.bind(demand.before_start, step_rate=1e3) > most):
        fx.notice(f"more {what} may be alive than the limit of {most:,}, so the oldest will vanish early")
    rounded = fx.floor(fx.power(2, doublings(clamp(demand.most, least, most))) + 0.5)
    return Capacity(minimum(rounded, most), grows=True)


def count_in_use(ring: RingBuffer, demand: Demand | None, prewarm: bool) -> Expr:
    """Return how many of the newest entries may be in use. `demand` is None for a stated capacity."""
    born, capacity = ring.now.count, ring.now.capacity
    if demand is None:
        return capacity if prewarm else minimum(born, capacity)
    at_start = fx.state(demand.before_start, lambda same: same) if prewarm else 0
    most = fx.state(demand.most, lambda most: maximum(most, demand.most))
    return minimum(born + at_start, most, capacity)


def simulate(record: type[_System], physics: Physics, capacity: Expr) -> _System:
    """Declare the state of a particle system. `capacity` may be `AUTO`."""
    emitter, stated, demand = physics.emitter, None, None
    if capacity is AUTO:
        demand = emitter.schedule.demand(emitter.launch.longest_life)
        slots = automatic_capacity(demand, _MIN_AUTO_CAPACITY, MAX_PARTICLES, "particles")
    elif fx.always(capacity > MAX_PARTICLES):
        raise FxloomError(f"`capacity` is more than the limit of {MAX_PARTICLES:,} particles")
    else:
        slots = Capacity(stated := maximum(fx.convert(capacity, "float"), 1))
    ring = ring_buffer(emitter.schedule.next_count, slots, physics.at_start, physics.stepped)
    return record(physics, ring, count_in_use(ring, demand, physics.prewarm), stated)
