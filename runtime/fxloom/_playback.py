"""Playing a Plan: stepping its state up to a time, and drawing the frame there.

The picture at a time depends on nothing else, because state advances in fixed steps from step 0 and a
frame only reads it.
"""

import math
from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from fxloom import _limits
from fxloom._emit.scalar import Inputs
from fxloom._files.picture import Picture
from fxloom._gl import Device, Held
from fxloom._plan import TIME, Plan
from fxloom._task import Job, Task


def step_at(time: float, step_rate: float) -> int:
    """The step that is shown at a time."""
    steps = max(time * step_rate + 1e-6, 0)
    _limits.require(steps // 1, _limits.STEPS, f"reaching {time:g} s takes {{}} steps")
    return math.floor(steps)


class Playback:
    def __init__(self, plan: Plan, step_rate: float) -> None:
        self.plan, self._step_rate = plan, step_rate
        self.starts = [Task(plan, [state.initial]) for state in plan.states]
        self.step_task = Task(plan, [state.next for state in plan.states])
        self.frame_task = Task(plan, plan.results)
        self._given: tuple[Inputs, Mapping[str, Picture]] = {}, {}
        self._step: int | None = None
        self._state: dict[str, Any] = {}

    def draw(
        self, device: Device, inputs: Inputs, pictures: Mapping[str, Picture], time: float
    ) -> list[NDArray[Any]]:
        """The pixels of each of the Plan's results."""
        target = step_at(time, self._step_rate) if self.plan.states else 0
        names = [state.name for state in self.plan.states]
        if self._step is None or self._step > target or (inputs, pictures) != self._given:
            self._given, self._step, self._state = (inputs, pictures), None, {}
            for name, start in zip(names, self.starts, strict=True):
                (self._state[name],) = self._run(device, start, 0.0)
            self._step = 0
        while self._step < target:
            after = self._run(device, self.step_task, self._step / self._step_rate)
            self._state, self._step = dict(zip(names, after, strict=True)), self._step + 1
        return [device.read(image) for image in self._run(device, self.frame_task, time)]

    def first_jobs(self, inputs: Inputs, pictures: Mapping[str, Picture]) -> list[tuple[str, Job]]:
        """What starting, the first step and the first frame would draw. It needs no OpenGL."""
        known, found = {**inputs, TIME: (0.0,)}, []
        for state, start in zip(self.plan.states, self.starts, strict=True):
            jobs, (known[state.name],) = start.jobs(known, pictures)
            found += [("once", job) for job in jobs]
        for when, task in (("step", self.step_task), ("frame", self.frame_task)):
            found += [(when, job) for job in task.jobs(known, pictures)[0]]
        return found

    def _run(self, device: Device, task: Task, time: float) -> list[Any]:
        inputs, pictures = self._given
        pictures = {name: pictures[name].at(time) for name in task.pictures}
        held = {name: value for name, value in self._state.items() if isinstance(value, Held)}
        jobs, results = task.jobs({**inputs, **self._state, TIME: (time,)}, pictures)
        wanted = [result for result in results if isinstance(result, str)]
        images = device.run(task, jobs, {**pictures, **held}, wanted) if wanted else {}
        return [images[result] if isinstance(result, str) else result for result in results]
