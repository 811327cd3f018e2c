"""Births by events: a sub-emitter gives birth where the particles of another system are born, hit or die.

Nothing is read back from the GPU, and no list of events is built. Each parent is given a fixed number of
children when it is numbered, and each of those has a slot. The slot stays empty until the child sees that its
event has happened to its parent.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, FxloomError, Ports, clamp, lift, maximum, select, step_rate, time
from fxloom_nodes.common.gpu_arrays import divide_whole
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.particles.collisions import nearest_normal
from fxloom_nodes.particles.emitters import Birth, Demand, Emitter, Launch, Spawn
from fxloom_nodes.particles.fields import Identity, Particle, particle_id, particle_random
from fxloom_nodes.particles.particle_state import ParticleState
from fxloom_nodes.particles.simulation import MAX_PARTICLES, Particles

Event = Literal["death", "birth", "impact", "flight"]
_GUESSED_COUNT = 100
"""This limit is assumed for a `count` that is wired to a value with no known limit."""


class _Child(NamedTuple):
    parent: Expr
    """Its parent's place before the newest."""
    event: Expr
    """Which of its parent's events it belongs to, from 0."""
    number: Expr
    """Its number among the children of that event."""


@dataclass(frozen=True)
class EventSchedule:
    parents: Particles
    event: Event
    count: Expr
    """A field of the parent: how many are born at an event, or in each second of flight."""
    per_event: Expr
    per_parent: Expr
    """The numbers of slots that are set aside."""
    inherit_velocity: Expr

    @property
    def next_count(self) -> Expr:
        return self.parents.ring.next.count * self.per_parent

    @property
    def center(self) -> Expr:
        return self.parents.physics.emitter.schedule.center

    @property
    def last_birth(self) -> Expr:
        emitter = self.parents.physics.emitter
        first = emitter.schedule.last_birth
        return first if self.event == "birth" else select(first >= 0, emitter.end(), -1)

    @property
    def longest_wait(self) -> Expr:
        emitter = self.parents.physics.emitter
        return emitter.schedule.longest_wait if self.event == "birth" else emitter.linger

    def demand(self, seconds: Expr) -> Demand:
        emitter = self.parents.physics.emitter
        waiting = 0 if self.event == "birth" else emitter.launch.longest_life
        return emitter.schedule.demand(seconds + waiting).times(self.per_parent)

    def _child(self, back: Expr) -> _Child:
        parent, from_last = divide_whole(back, self.per_parent)
        return _Child(parent, *divide_whole(self.per_parent - 1 - from_last, self.per_event))

    def _parent_identity(self, count: Expr, child: _Child) -> Identity:
        return self.parents.physics.emitter.identity(fx.floor(count / self.per_parent + 0.5), child.parent)

    def identity(self, launch: Launch, count: Expr, back: Expr) -> Identity:
        child = self._child(back)
        parent = self._parent_identity(count, child)
        id = particle_id(particle_id(launch.seed + parent.id, child.event), child.number)
        return Identity(id, fx.convert(child.number, "int"), parent.id, parent.number)

    def _count_for(self, parent: Particle) -> Expr:
        """The count is read as at the parent's birth, since it must be the same at every step."""
        return parent._replace(age=lift(0), position=parent.origin).read(self.count)

    def _age_in_flight(self, child: _Child, parent: Particle) -> Expr:
        """Each parent has a phase of its own, so that the children of a burst do not form rings."""
        return (child.number + particle_random(parent.id, 32)) / maximum(self._count_for(parent), 1e-9)

    def _birth(self, launch: Launch, back: Expr, parent: ParticleState, age: Expr, in_past: bool) -> Birth:
        """Return a child's birth, given a state of its parent after the event, and the parent's `age`.

        That is its age at time 0 if the event is `in_past`, and otherwise at the end of this step.
        """
        child = self._child(back)
        count, now = (lift(0), lift(0)) if in_past else (self.next_count, time() + 1 / step_rate())
        seen = parent.particle(self._parent_identity(count, child), now - age)
        # A count of 2.3 gives three children at three events in ten.
        happened = child.number + particle_random(seen.id, 33) < self._count_for(seen)
        spawn = Spawn(parent.position, parent.velocity * self.inherit_velocity)
        if self.event == "birth":
            at, spawn = lift(0), spawn._replace(position=parent.origin)
        elif self.event == "death":
            at, happened = parent.lifetime, happened & ~parent._replace(age=age).alive
        elif self.event == "impact":
            at, happened = parent.impact_age, happened & (abs(parent.impacts) > child.event + 0.5)
            normal = nearest_normal(self.parents.physics.colliders, seen, parent.impact_point)
            spawn = spawn._replace(position=parent.impact_point, up=normal)
        else:
            at = self._age_in_flight(child, seen)
            happened = (at <= age) & (at < parent.lifetime)
            overshoot = maximum(fx.minimum(parent.age, parent.lifetime) - at, 0)
            spawn = spawn._replace(position=parent.position - parent.velocity * overshoot)
        late = maximum(age - at, 0)
        born = launch.start(self.identity(launch, count, back), now - late, spawn, in_past)
        return Birth(parent.exists & happened, late, born)

    def birth_in_step(self, launch: Launch, back: Expr, before: ParticleState, numbered: Expr) -> Birth:
        parent = self.parents.physics.packing.unpack(self.parents.next_entry(self._child(back).parent))
        birth = self._birth(launch, back, parent, parent.age, in_past=False)
        # Events from before time 0 are for prewarming alone.
        return birth._replace(due=birth.due & ~before.exists & (birth.age <= time() + 1 / step_rate() + 1e-4))

    def birth_before_start(self, launch: Launch, back: Expr) -> Birth:
        child = self._child(back)

        def until(parent: Particle) -> Expr:
            if self.event == "flight":
                return self._age_in_flight(child, parent)
            return lift(0) if self.event == "birth" else parent.age

        impacts = child.event + 0.5 if self.event == "impact" else None
        age, parent, _ = self.parents.physics.replayed(child.parent, until, impacts)
        return self._birth(launch, back, parent, age, in_past=True)


def event_schedule(
    parents: Particles, event: Event, count: Expr, impacts: Expr, inherit: Expr
) -> EventSchedule:
    """Set aside slots for the most children that a parent can have."""
    if event == "impact" and not parents.physics.colliders:
        fx.notice("these particles have no colliders, so there are no impacts")
    most = fx.estimate_max(count, _GUESSED_COUNT)
    most *= parents.physics.emitter.launch.longest_life if event == "flight" else 1
    events = maximum(fx.convert(impacts, "float"), 1) if event == "impact" else lift(1)
    if fx.always(most > MAX_PARTICLES):
        raise FxloomError(
            f"one particle would give birth to more than the limit of {MAX_PARTICLES:,} particles"
        )
    per_event = clamp(fx.ceil(most - 1e-6), 1, MAX_PARTICLES)
    per_parent = per_event * fx.minimum(events, fx.floor(MAX_PARTICLES / per_event))
    return EventSchedule(parents, event, clamp(count, 0, 1e9), per_event, per_parent, clamp_safe(inherit))


def end_of_sub_emitter(parents: Particles | None, emitter: Emitter | None, event: Event) -> Expr:
    """Return when the last child dies if the parents' emitter stops, and otherwise 0."""
    if not (parents and emitter):
        return lift(0)
    return Emitter(EventSchedule(parents, event, *[lift(1)] * 4), emitter.launch).end()


def unused_by_event(output: str) -> Callable[..., Ports]:
    """Return the `ports` function of a sub-emitter, which hides `impacts` for other events."""

    def ports(event: Event = "death") -> Ports:
        return Ports({}, {"out": output}, unused=[] if event == "impact" else ["impacts"])

    return ports
