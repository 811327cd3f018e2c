"""Where a point, or each particle, has lately been. A trail is drawn through these samples.

A sample is recorded every few steps, so that a fixed number of them cover the trail's length. The head is the
present position, so the ribbon stays attached between steps. A cubic spline joins the samples, and the tail
is cut at its exact age, so nothing pops when a sample is added or dropped.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, clamp, lift, maximum, minimum, select, step_rate, time, vector
from fxloom_nodes.common.gpu_arrays import divide_whole
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.common.substeps import step_time, steps_taken, time_since_step
from fxloom_nodes.particles.fields import Identity, Particle
from fxloom_nodes.particles.particle_state import ParticleState
from fxloom_nodes.particles.past_motion import past_path
from fxloom_nodes.particles.ring_buffer import Capacity, Entry, Reader, RingBuffer, ring_buffer
from fxloom_nodes.particles.simulation import (
    Particles,
    automatic_capacity,
    count_in_use,
)

MAX_SAMPLES = 2**22
"""The most samples that all the trails of one node keep."""
_FEWEST_TRAILS = 64
_SHORTEST_SPAN = 1e-3
"""In seconds. Between knots that are closer, the slope would be mostly rounding."""
_FOREVER = 1e6
_GUESSED_LENGTH = 2
"""This many seconds are assumed for a length that is wired to a value with no known limit."""


@dataclass(frozen=True)
class Followed:
    """What some trails follow. Each function takes a trail's place before the newest."""

    next_count: Expr
    """How many trails have been numbered by the end of this step."""
    count: Expr
    """How many of the newest may show."""
    capacity: Capacity
    particle: Callable[[Expr], Particle]
    """Its present state. A point counts as a particle that never dies."""
    before_start: Callable[[Expr, Expr, Expr], tuple[Particle, Expr]]
    """Its state a number of strides before time 0, or at its birth if later, and how far it had come."""
    now: Expr
    """The time of `particle`."""
    center: Expr


def longest(length: Expr) -> Expr:
    return clamp(fx.estimate_max(length, _GUESSED_LENGTH), 0, 1e4)


def followed_point(point: Expr, prewarm: bool) -> Followed:
    """A point that the CPU computes can be prewarmed, by computing it at earlier times."""
    point, none = clamp_safe(point), fx.convert(0, "int")
    on_cpu = fx.is_uniform(point)
    # It is born before the first step, so that the sample at time 0 counts.
    age = time() + (_FOREVER / 1000 if prewarm and on_cpu else 0.5 / step_rate())
    start = fx.state(point, lambda same: same)

    def at(position: Expr) -> Particle:
        return Particle(Identity(none, none), age, lift(_FOREVER), lift(0), start, position, position * 0)

    def before_start(_: Expr, strides: Expr, stride: Expr) -> tuple[Particle, Expr]:
        """Its distance is 0 at time 0, and negative before."""
        if not (prewarm and on_cpu):
            return at(point), lift(0)
        path = past_path(point, stride / step_rate())
        return at(path.at(strides))._replace(born=-strides * path.stride, age=lift(0)), -path.distances()(
            strides
        )

    center = point if on_cpu else fx.convert(0, point.type)
    return Followed(lift(0), lift(1), Capacity(lift(1)), lambda _: at(point), before_start, time(), center)


def followed_particles(system: Particles, length: Expr, samples: int) -> Followed:
    """A trail outlasts its particle's slot, so the particles are copied to a ring that keeps them longer."""
    physics, most = system.physics, MAX_SAMPLES // samples
    emitter, packing, demand = physics.emitter, physics.packing, None
    if system.stated_capacity is None:
        demand = emitter.schedule.demand(emitter.launch.longest_life + longest(length))
        capacity = automatic_capacity(demand, _FEWEST_TRAILS, most, "trails")
    else:
        capacity = Capacity(minimum(system.stated_capacity, most))

    def kept(back: Expr, before: Reader, _: Expr) -> Entry:
        old = packing.unpack(before(back))
        # A particle that loses its slot while it is alive ends there.
        ended = old._replace(age=old.age + 1 / step_rate(), lifetime=minimum(old.lifetime, old.age))
        has_slot = back < system.ring.next.capacity
        return packing.pack(packing.unpack(system.ring.next.entry(back)).where(has_slot, ended))

    ring = ring_buffer(system.ring.next.count, capacity, lambda back: physics.at_start(back, True), kept)

    drawn_time = step_time() + time_since_step()

    def seen(state: ParticleState, identity: Identity, now: Expr) -> Particle:
        return state.particle(identity, now - state.age)

    def particle(back: Expr) -> Particle:
        state = packing.unpack(ring.now.entry_or_zeros(back)).moved_on(time_since_step())
        return seen(state, emitter.identity(ring.now.count, back), drawn_time)

    def before_start(back: Expr, strides: Expr, stride: Expr) -> tuple[Particle, Expr]:
        seconds = strides * stride / step_rate()
        _, state, distance = physics.replayed(
            back, lambda particle: particle.age - seconds, chord_steps=stride
        )
        return seen(state, emitter.identity(lift(0), back), -seconds), distance

    count = count_in_use(ring, demand, physics.prewarm)
    center = emitter.schedule.center
    return Followed(ring.next.count, count, capacity, particle, before_start, drawn_time, center)


class Sample(NamedTuple):
    position: Expr
    distance: Expr
    """How far the followed point had travelled."""
    extra: Expr
    """The recorded field, as a vec4."""

    def packed(self, has_extra: bool) -> Entry:
        spare = [0] * (self.position.type == "vec2")
        return [vector(self.position, *spare, self.distance), *[self.extra] * has_extra]

    @classmethod
    def of(cls, entry: Entry, like: Expr) -> "Sample":
        return cls(entry[0].xy if like.type == "vec2" else entry[0].xyz, entry[0].w, entry[-1])


class TrailPoint(NamedTuple):
    """A point on a trail's centre line."""

    particle: Particle
    """The followed particle as it was there, with its velocity along the trail."""
    extra: Expr
    distance: Expr
    along: Expr
    """From 0 at the head to 1 at the tail, by distance."""
    age: Expr
    """The seconds since the particle was there."""
    shown: Expr


@dataclass(frozen=True)
class History:
    followed: Followed
    ring: RingBuffer
    samples: int
    """How many each trail keeps."""
    stride: Expr
    """The steps between two samples."""
    length: Expr
    recorded: Expr | None

    @property
    def _spacing(self) -> Expr:
        return self.stride / step_rate()

    @property
    def _newest_age(self) -> Expr:
        return self.followed.now - fx.floor((steps_taken() - 0.5) / self.stride) * self._spacing

    def age_of_index(self, index: Expr) -> Expr:
        """Return the age at a fractional index, where the head is 0 and the newest sample is 1."""
        return select(index < 1, index * self._newest_age, self._newest_age + (index - 1) * self._spacing)

    def _knots(self, back: Expr, this: Particle, first: Expr, count: int) -> list[tuple[Expr, Sample]]:
        """Return the ages and the samples of consecutive indices. Those outside its life are at its ends."""
        own = _extra(self.recorded, this)
        since_birth = fx.ceil((this.age - 1e-5 - self._newest_age) / self._spacing)

        def stored(index: Expr) -> Sample:
            row = clamp(minimum(index, since_birth) - 1, 0, self.samples - 1)
            sample = Sample.of(self.ring.now.entry(back * self.samples + row), this.position)
            at_birth = Sample(this.origin, lift(0), select(since_birth > 0, sample.extra, own))
            return Sample(
                *(select(index <= since_birth, a, b) for a, b in zip(sample, at_birth, strict=True))
            )

        newest = stored(lift(1))
        head = Sample(this.position, newest.distance + fx.length(this.position - newest.position), own)
        knots = []
        for index in (clamp(first + offset, 0, self.samples) for offset in range(count)):
            sample = Sample(*(select(index < 1, a, b) for a, b in zip(head, stored(index), strict=True)))
            knots.append((clamp(self.age_of_index(index), _head_age(this), this.age), sample))
        return knots

    def _index_before(self, age: Expr) -> Expr:
        later = fx.floor((age - self._newest_age) / self._spacing) + 1
        return clamp(select(age < self._newest_age, 0, later), 0, self.samples - 1)

    def _distance_at(self, back: Expr, this: Particle, age: Expr) -> Expr:
        (young, a), (old, b) = self._knots(back, this, self._index_before(age), 2)
        return fx.mix(a.distance, b.distance, clamp((age - young) / maximum(old - young, 1e-9)))

    def point(self, back: Expr, index: Expr) -> TrailPoint:
        """Return a trail's point at a fractional index, which is clamped to the trail's two ends."""
        this = self.followed.particle(back)
        youngest, oldest = _head_age(this), minimum(self.length, this.age)
        age = clamp(self.age_of_index(index), youngest, oldest)
        ages, samples = zip(*self._knots(back, this, self._index_before(age) - 1, 4), strict=True)
        fraction = clamp((age - ages[1]) / maximum(ages[2] - ages[1], 1e-9))
        position, slope = _spline(ages, [sample.position for sample in samples], fraction)
        distance = fx.mix(samples[1].distance, samples[2].distance, fraction)
        at_head, at_tail = (self._distance_at(back, this, each) for each in (lift(0), oldest))
        return TrailPoint(
            this._replace(position=position, velocity=-slope, age=this.age - age),
            _spline(ages, [sample.extra for sample in samples], fraction)[0],
            distance,
            clamp((at_head - distance) / maximum(at_head - at_tail, 1e-9)),
            age,
            (youngest < oldest) & (this.lifetime > 1e-12) & (at_head > at_tail),
        )


def _head_age(particle: Particle) -> Expr:
    """A trail's head stays where its particle died."""
    return maximum(particle.age - particle.lifetime, 0)


def _extra(recorded: Expr | None, particle: Particle) -> Expr:
    return vector(0, 0, 0, 0) if recorded is None else particle.read(recorded)


def _spline(times: Sequence[Expr], values: Sequence[Expr], t: Expr) -> tuple[Expr, Expr]:
    """Return the value and the slope of a cubic spline between the middle two of four knots.

    The slope at a knot is that of the parabola through it and its neighbours. At an end of the trail, where
    two knots are the same, the piece is that parabola itself. So a flight under gravity is drawn exactly.
    """
    before, span, after = (maximum(b - a, 1e-9) for a, b in pairwise(times))
    earlier, chord, later = (
        (b - a) / each for (a, b), each in zip(pairwise(values), (before, span, after), strict=True)
    )
    has_before, has_after = before > _SHORTEST_SPAN, after > _SHORTEST_SPAN
    start = select(has_before, (earlier * span + chord * before) / (before + span), chord)
    end = select(has_after, (later * span + chord * after) / (after + span), 2 * chord - start)
    start = select(has_before, start, 2 * chord - end)
    square, cube = 3 * chord - 2 * start - end, start + end - 2 * chord
    return values[1] + (start + (square + cube * t) * t) * (t * span), start + (2 * square + 3 * cube * t) * t


def history_of(followed: Followed, length: Expr, samples: int, recorded: Expr | None = None) -> History:
    """Declare the state of some trails. `recorded` is a vec4 field that is kept with each sample."""
    stride = maximum(fx.ceil(longest(length) * step_rate() / (samples - 1) - 1e-6), 1)
    spacing, has_extra = stride / step_rate(), recorded is not None
    capacity = followed.capacity._replace(needed=followed.capacity.needed * samples)

    def at_start(entry: Expr) -> Entry:
        trail, index = divide_whole(entry, samples)
        then, distance = followed.before_start(trail, index + 1, stride)
        return Sample(then.position, distance, _extra(recorded, then._replace(in_past=True))).packed(
            has_extra
        )

    def recorded_now(entry: Expr, before: Reader, numbered: Expr) -> Entry:
        trail, index = divide_whole(entry, samples)
        this = followed.particle(trail - fx.floor(numbered / samples + 0.5))
        records = fx.mod(steps_taken(), stride) < 0.5
        kept = before(entry - select(records & (index > 0), 1, 0))
        last, has_last = Sample.of(kept, this.position), this.age > spacing + 1e-5
        travelled = select(has_last, last.distance, 0)
        travelled += fx.length(this.position - select(has_last, last.position, this.origin))
        newest = Sample(this.position, travelled, _extra(recorded, this)).packed(has_extra)
        return [select(records & (index < 1), new, old) for new, old in zip(newest, kept, strict=True)]

    ring = ring_buffer(followed.next_count * samples, capacity, at_start, recorded_now)
    return History(followed, ring, samples, stride, clamp(length, 0, longest(length)), recorded)
