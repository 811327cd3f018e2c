"""Playing a Plan: stepping its state up to a time, and drawing the frame there.

The picture at a time depends on nothing else, because state advances in fixed steps from step 0, a take is
read once a step, and a frame only reads the state.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from fxloom._backends.gl import TextureRef, shared_device
from fxloom._backends.pass_list import PassList, PassRun, feeding_itself
from fxloom._base import limits
from fxloom._codegen.host_code import Inputs
from fxloom._compile.plan import TIME, Plan
from fxloom._media.picture import Picture
from fxloom._playback.checkpoints import StateSnapshot
from fxloom._playback.simulation import Simulations
from fxloom._playback.take import NO_TAKE, Take


def step_at(time: float, step_rate: float) -> int:
    """The step that is shown at a time. One that is too far to step to is refused."""
    limits.require(
        max(time * step_rate + 1e-6, 0) // 1, limits.STEPS, f"reaching {time:g} s takes {{}} steps"
    )
    return _step_at(time, step_rate)


def _step_at(time: float, step_rate: float) -> int:
    return math.floor(min(max(time * step_rate + 1e-6, 0), 2**62))


class Playback:
    """A Plan's tasks. It holds no state, so any number of performances can share it."""

    def __init__(self, plan: Plan, step_rate: float) -> None:
        self.plan, self.step_rate = plan, step_rate
        self.starts = [PassList(plan, [state.initial]) for state in plan.states]
        self.step_task = PassList(plan, [state.next for state in plan.states])
        self.steps_draw = any(state.next.type == "image" for state in plan.states)
        self.frame_task = PassList(plan, plan.results)
        stepping = [*self.starts, self.step_task]
        self.step_identity = plan.states, step_rate, [task.identity for task in stepping]
        self.step_reads = sorted({name for task in stepping for name in (*task.inputs, *task.pictures)})
        self.controls = self.frame_task.controls.union(*(task.controls for task in stepping))
        """What it reads of a take."""

    def first_jobs(self, inputs: Inputs, pictures: Mapping[str, Picture]) -> list[tuple[str, PassRun]]:
        """What starting, the first step and the first frame would draw. It needs no OpenGL."""
        known, found = {**inputs, **NO_TAKE.inputs(self.controls, 0, self.step_rate), TIME: (0.0,)}, []
        for state, start in zip(self.plan.states, self.starts, strict=True):
            jobs, (known[state.name],) = start.jobs(known, pictures)
            found += [("once", job) for job in jobs]
        for when, task in (("step", self.step_task), ("frame", self.frame_task)):
            found += [(when, job) for job in task.jobs(known, pictures)[0]]
        return found


@dataclass(frozen=True)
class Player:
    """A Playback with its values, its pictures and a take. These are the rules that a simulation follows."""

    playback: Playback
    inputs: Inputs
    pictures: Mapping[str, Picture]
    take: Take
    simulations: Simulations

    def draw(self, time: float, carry_on: bool = False, read_back: bool = True) -> list[Any]:
        """Each of the Plan's results: its pixels, or else a claim on its texture."""
        return self._run(self.playback.frame_task, self._moment(time, carry_on), time, read_back)

    def known(self, time: float, carry_on: bool = False) -> Inputs:
        """Every input that the frame at a time is worked out from, its states among them."""
        return self._inputs(self.playback.controls, self._moment(time, carry_on), time)

    def _moment(self, time: float, carry_on: bool) -> StateSnapshot:
        if self.playback.plan.states:
            return self.simulations.reach(self, step_at(time, self.step_rate), carry_on)
        return StateSnapshot(_step_at(time, self.step_rate), {})

    def advance(self, time: float, seconds: float, carry_on: bool = False) -> float:
        """Step towards a time for about `seconds`, and give the time reached."""
        if not self.playback.plan.states:
            return time
        step = step_at(time, self.step_rate)
        reached = self.simulations.reach(self, step, carry_on, seconds).step
        return time if reached == step else reached / self.step_rate

    @property
    def step_rate(self) -> float:
        return self.playback.step_rate

    @property
    def types(self) -> dict[str, str]:
        return {state.name: state.type for state in self.playback.plan.states}

    @property
    def identity(self) -> object:
        given = [self.pictures.get(name) or self.inputs.get(name) for name in self.playback.step_reads]
        return self.playback.step_identity, given

    def start(self, step: int) -> StateSnapshot:
        values: dict[str, Any] = {}
        for state, task in zip(self.playback.plan.states, self.playback.starts, strict=True):
            (values[state.name],) = self._run(task, StateSnapshot(step, values), step / self.step_rate)
        return StateSnapshot(step, values)

    def after(self, moment: StateSnapshot, steps: int) -> StateSnapshot:
        task, names = self.playback.step_task, [state.name for state in self.playback.plan.states]

        def stepped(now: StateSnapshot) -> StateSnapshot:
            for step in range(moment.step, moment.step + steps):
                now = StateSnapshot(
                    step + 1, dict(zip(names, self._run(task, now, step / self.step_rate), strict=True))
                )
            return now

        if steps == 1 or not self.playback.steps_draw:
            return stepped(moment)
        return self._repeated(moment, steps) or shared_device().together(partial(stepped, moment))

    def _repeated(self, moment: StateSnapshot, steps: int) -> StateSnapshot | None:
        """Steps that are all the same pass over one state, as repeats of that pass."""
        task, (name, *others) = self.playback.step_task, moment.values
        if others or any(self.pictures[each].clip for each in task.pictures):
            return None
        pictures = {each: self.pictures[each] for each in task.pictures}
        later = (
            task.jobs(
                self._inputs(task.controls, StateSnapshot(step, moment.values), step / self.step_rate),
                pictures,
            )
            for step in range(moment.step, moment.step + steps)
        )
        jobs, (result,) = next(later)
        alike = jobs and result in jobs[-1].work.targets and all(each == (jobs, [result]) for each in later)
        if not (repeated := alike and feeding_itself(jobs, name, steps)):
            return None
        drawn = shared_device().run(task, repeated, {**pictures, **moment.values}, [result])
        return StateSnapshot(moment.step + steps, {name: drawn[result]})

    def finish(self) -> None:
        if self.playback.steps_draw:
            shared_device().finish()

    def _inputs(self, controls: frozenset[str], moment: StateSnapshot, time: float) -> Inputs:
        taken = self.take.inputs(controls, moment.step, self.step_rate)
        return {**self.inputs, **taken, **moment.values, TIME: (time,)}

    def _run(self, task: PassList, moment: StateSnapshot, time: float, read_back: bool = False) -> list[Any]:
        pictures = {name: self.pictures[name].at(time) for name in task.pictures}
        jobs, results = task.jobs(self._inputs(task.controls, moment, time), pictures)
        if not (wanted := [result for result in results if isinstance(result, str)]):
            return results
        held = {name: value for name, value in moment.values.items() if isinstance(value, TextureRef)}
        device = shared_device()
        images = (device.pixels if read_back else device.run)(task, jobs, {**pictures, **held}, wanted)
        return [images[result] if isinstance(result, str) else result for result in results]
