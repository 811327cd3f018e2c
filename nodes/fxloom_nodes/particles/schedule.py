"""Births by the clock: at a rate, in bursts, and by the distance that an emitter moves."""

import math
from dataclasses import dataclass

from fxloom import node as fx
from fxloom.node import Expr, ceil, clamp, estimate_max, floor, lift, maximum, select, state, step_rate, time
from fxloom_nodes.common.gpu_arrays import clamped_entry, computed_arrays, first_where, remainder
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.particles.emitters import Birth, Demand, Launch, Spawn
from fxloom_nodes.particles.fields import Identity, particle_id
from fxloom_nodes.particles.particle_state import Packing, ParticleState
from fxloom_nodes.particles.past_motion import (
    PATH_POINTS,
    PastPath,
    distance_before_start,
    past_path,
    stride_over,
)

_EPSILON = 1e-6
"""A tolerance for the rounding in sums of steps that should be whole numbers."""
_NO_REPEAT = 2.0**23
_GUESSED_RATE, _GUESSED_BURST = 10_000, 1000
"""These limits are assumed for the capacity when an input is wired to a value with no known limit."""
_MAX_TRIGGER_RATE = 10
"""A trigger that changes is assumed to turn on at most this often in a second."""
_LONG_AGO = 2e6
"""An age that is past any lifetime."""


@dataclass(frozen=True)
class Timing:
    """An emitter's inputs that say when particles are born."""

    rate: Expr
    rate_over_distance: Expr
    burst: Expr
    interval: Expr
    trigger: Expr
    period: Expr
    delay: Expr

    def most_within(self, seconds: Expr) -> tuple[Expr, Expr]:
        """Return how many particles can be born within some seconds: at any time, and before time 0."""
        # A period rounds the rate to whole particles.
        shortest_period = maximum(-estimate_max(-self.period, -1), 1e-3)
        rounding = select(estimate_max(self.period, 0) > 0, 0.5 / shortest_period, 0)
        streamed = (maximum(estimate_max(self.rate, _GUESSED_RATE), 0) + rounding) * seconds + 1
        burst_size = maximum(estimate_max(self.burst, _GUESSED_BURST), 0)
        shortest = maximum(-estimate_max(-self.interval, 0), 1 / step_rate())
        repeated = select(estimate_max(self.interval, 1) > 0, ceil(seconds / shortest), 0)
        # A game may switch a parameter too, so only one that is certain to stay on is left out.
        triggered = 0 if fx.always(self.trigger) else ceil(seconds * _MAX_TRIGGER_RATE)
        most = ceil(streamed + burst_size * (1 + repeated + triggered))
        return most, ceil(streamed + burst_size * (1 + repeated))


@dataclass(frozen=True)
class ClockSchedule:
    timing: Timing
    next_emitted: Expr
    """The number of particles emitted by the end of this step, including a fraction of the next one."""
    rate: Expr
    per_distance: Expr | None
    by_moving: Expr
    """The number that the emitter's motion adds in this step."""
    burst: Expr
    """The number of extra particles in each `interval`, if bursts repeat."""
    interval: Expr
    cycle: Expr
    """The sequence of particles repeats after this many."""
    center: Expr
    start: Expr
    end: Expr
    """The emitter moves from `start` to `end` in this step."""
    inherit_velocity: Expr

    @property
    def next_count(self) -> Expr:
        return ceil(self.next_emitted - _EPSILON)

    @property
    def last_birth(self) -> Expr:
        timing = self.timing
        return select(
            _has_stopped(timing.rate, timing.burst, timing.interval, timing.trigger),
            maximum(time(), timing.delay),
            -1,
        )

    @property
    def longest_wait(self) -> Expr:
        return lift(0)

    def demand(self, seconds: Expr) -> Demand:
        most, before_start = self.timing.most_within(seconds)
        if self.per_distance is None:
            return Demand(most, before_start)
        at_start = state(
            ceil(self.per_distance * distance_before_start(self.center, seconds)),
            lambda same: same,
        )
        # Nothing in the last `seconds` has faded to under 1/e in this sum.
        fading = state(at_start, lambda total: total * fx.exp(-1 / (seconds * step_rate())) + self.by_moving)
        return Demand(most + ceil((fading + self.by_moving) * math.e), before_start + at_start)

    def identity(self, launch: Launch, count: Expr, back: Expr) -> Identity:
        number = remainder(fx.mod(count - 1, self.cycle) - back, self.cycle)
        return Identity(particle_id(launch.seed, number), fx.convert(number, "int"))

    def birth_in_step(self, launch: Launch, back: Expr, before: ParticleState, numbered: Expr) -> Birth:
        step, packing = 1 / step_rate(), Packing("vec2" if self.center.type == "vec2" else "vec3")
        overdue = self.next_emitted - (self.next_count - 1)
        spacing = 1 / maximum(self.rate + self.by_moving * step_rate(), 1e-12)

        def age_of(back: Expr) -> Expr:
            return clamp((overdue + back) * spacing, 0, step)

        def launched(back: Expr) -> list[Expr]:
            early = step - age_of(back)
            spawn = self._spawn(self.start, self.end, early / step, step)
            born = launch.start(self.identity(launch, self.next_count, back), time() + early, spawn)
            return packing.pack(born)[:2]

        # Few slots are new in a step, so a pass of their own spares the others the launch's fields.
        first, second = (
            clamped_entry(image, back, numbered) for image in computed_arrays(numbered, launched)
        )
        born = packing.unpack([first, second, first])
        newborn = ParticleState.newborn(born.position, born.velocity, born.lifetime)
        return Birth(back < numbered, age_of(back), newborn)

    def birth_before_start(self, launch: Launch, back: Expr) -> Birth:
        spacing = 1 / maximum(self.rate, 1e-12)
        per_interval = maximum(self.rate * self.interval + self.burst, 1e-9)
        rounds = floor((back + 0.5) / per_interval)
        in_round = fx.minimum((back + 1 - rounds * per_interval) * spacing, self.interval)
        age = select(self.burst > 0, rounds * self.interval + in_round, (back + 1) * spacing)
        path = past_path(self.center, stride_over(2 * launch.longest_life))
        if self.per_distance is not None:
            age = select(self.per_distance > 0, self._age_on_path(back, path, self.per_distance), age)
        age = fx.minimum(age, _LONG_AGO)
        # As in play, it is born on the straight line between the emitter's positions at two steps.
        strides = ceil(age / path.stride - 1e-3)
        spawn = self._spawn(path.at(strides), path.at(strides - 1), strides - age / path.stride, path.stride)
        born = launch.start(self.identity(launch, lift(0), back), -age, spawn, in_past=True)
        return Birth(age < _LONG_AGO, age, born)

    def _spawn(self, start: Expr, end: Expr, fraction: Expr, seconds: Expr) -> Spawn:
        """The position is interpolated within the step, so that a fast emitter leaves a line, not clumps."""
        return Spawn(fx.mix(start, end, clamp(fraction)), (end - start) * (self.inherit_velocity / seconds))

    def _age_on_path(self, back: Expr, path: PastPath, per_distance: Expr) -> Expr:
        """Search back along the emitter's path for the stride in which this particle was born."""
        distance = path.distances()

        def streamed(index: Expr) -> Expr:
            return self.rate * (index * path.stride) + per_distance * distance(index)

        def born_since(index: Expr) -> Expr:
            return streamed(index) + self.burst * floor(
                index * path.stride / maximum(self.interval, 1e-9) + 1e-4
            )

        index = first_where(lift(PATH_POINTS), lambda index: born_since(index + 1) >= back + 1)
        within = (back + 1 - born_since(index)) / maximum(streamed(index + 1) - streamed(index), 1e-9)
        return select(index < PATH_POINTS - 1, (index + clamp(within)) * path.stride, _LONG_AGO)


def clock_schedule(timing: Timing, position: Expr, inherit_velocity: Expr) -> ClockSchedule:
    """Declare the counters of an emitter at `position`."""
    position, has_begun = clamp_safe(position), time() >= timing.delay - 0.5 / step_rate()
    trigger = timing.trigger & has_begun
    end = fx.bind(position, time=time() + 1 / step_rate())
    start = state(position, lambda _: end)

    rate = clamp(timing.rate, 0, 1e9)
    burst = maximum(fx.convert(timing.burst, "float"), 0)
    interval = select(timing.interval > 0, maximum(timing.interval, 1 / step_rate()), 0)
    repeats = interval > 0

    period = clamp(timing.period, 0, 1e6)
    streamed = floor(rate * period + 0.5)
    rate = select(period > 0, streamed / maximum(period, 1e-9), rate)
    per_distance, by_moving = None, lift(0)
    if not fx.always(timing.rate_over_distance <= 0):
        per_distance = clamp(timing.rate_over_distance, 0, 1e6)
        lap = state(select(period > 0, distance_before_start(position, period), 0), lambda same: same)
        per_lap = floor(per_distance * lap + 0.5)
        per_distance = select(has_begun, select(per_lap > 0, per_lap / maximum(lap, 1e-9), per_distance), 0)
        streamed += per_lap
        by_moving = fx.minimum(fx.length(end - start) * per_distance, _NO_REPEAT)
    bursts = select(repeats, maximum(floor(period / maximum(interval, 1e-9) + 0.5), 1), 0)
    cycle = select(period > 0, fx.bind(streamed + bursts * burst, time=0), 0)

    steps_on = state(0.0, lambda steps: select(trigger, steps + 1, 0))
    rounds = [
        floor(steps / maximum(interval * step_rate(), 1) + _EPSILON) for steps in (steps_on - 1, steps_on)
    ]
    bursting = select(trigger & ((steps_on < 1) | (repeats & (rounds[1] > rounds[0]))), burst, 0)
    rate = select(has_begun, rate, 0)
    due = select(fx.emitting(), bursting + rate / step_rate() + by_moving, 0)
    return ClockSchedule(
        timing,
        next_emitted=state(0.0, lambda so_far: so_far + due) + due,
        rate=rate,
        per_distance=per_distance,
        by_moving=by_moving,
        burst=select(trigger & repeats, burst, 0),
        interval=interval,
        cycle=select(cycle > 0, fx.minimum(cycle, _NO_REPEAT), _NO_REPEAT),
        center=position,
        start=start,
        end=end,
        inherit_velocity=clamp_safe(inherit_velocity),
    )


def _has_stopped(rate: Expr, burst: Expr, interval: Expr, trigger: Expr) -> Expr:
    return (rate <= 0) & ((burst <= 0) | (interval <= 0) | ~trigger)


def end_of_emitter(
    rate: Expr, burst: Expr, interval: Expr, trigger: Expr, lifetime: Expr, delay: Expr
) -> Expr:
    """Return when the last particle dies if the emitter has stopped by its last keyframe, and otherwise 0."""
    return select(
        _has_stopped(rate, burst, interval, trigger), maximum(time(), delay) + estimate_max(lifetime, 0), 0
    )
