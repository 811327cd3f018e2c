"""Stepping, pass culling, draw order, change tests, texture lifetime and ping-pong, for every target.

State advances in fixed steps from step 0, controls are read once a step, and a frame only reads the state.
So a frame is the same whether it is reached by playing, by scrubbing or in a render.

Each step rate in a graph is a clock. The steps of all the clocks are taken one at a time in order of time,
and a step's number counts them all.

Drawing the images of one call takes four stages:

1. Cull. From the last pass to the first, keep those whose targets are read with the present values.
   Sort the draws of each by their distances.
2. Test for changes. A pass keeps the keys of its targets while its values and the keys of its inputs stay.
3. Find what is missing. From the last pass to the first, hold each needed texture that the pool still has.
4. Draw the missing passes in order, and release each texture after its last reader.

A generated function lists the passes of a repeat once for each round, so those need no stage of their own.

This module is also translated to JavaScript, GDScript and C#, so it keeps to the part of Python that
`translate.py` describes.
"""

from collections.abc import Mapping, Sequence
from math import floor
from operator import eq
from typing import Any

from fxloom._base import limits
from fxloom._codegen.frame.interface import (
    CachedPass,
    Device,
    Evaluation,
    Function,
    Host,
    Key,
    PassChecker,
    PassRun,
    Values,
)
from fxloom._codegen.syntax.python import descending_order
from fxloom._ir.draw import PREVIOUS

MAX_REPEAT = 4096
LAST_STEP = 2**62
_SLACK = 1e-6
"""The fraction of a step by which a time may be early, through rounding, and still show that step."""
_NEXT = 1 - _SLACK
"""How far ahead a clock's next step is, less the rounding that `step_at` allows for."""
_CALLER = -1
"""The last reader of an output."""


def step_at(time: float, rates: Sequence[float]) -> int:
    """Return the step that is shown at a time."""
    total = 0
    for rate in rates:
        total += floor(min(max(time * rate + _SLACK, 0), LAST_STEP))
    return total


def _last_tick(number: int, rates: Sequence[float]) -> list[int]:
    """Return the index of the clock that leads to a step, and how many steps that clock has then taken."""
    if len(rates) == 1:
        return [0, number]
    total = 0.0
    for rate in rates:
        total += rate
    # At this time the clocks are a few steps short of the number, and never past it.
    earlier = (number - 1) / total
    counts = [step_at(earlier, [each]) for each in rates]
    due = 0
    for _step in range(number - step_at(earlier, rates)):
        due = 0
        for clock, rate in enumerate(rates):
            if (counts[clock] + _NEXT) / rate < (counts[due] + _NEXT) / rates[due]:
                due = clock
        counts[due] += 1
    return [due, counts[due]]


def time_of(number: int, rates: Sequence[float]) -> float:
    """Return the time from which a step is shown."""
    tick = _last_tick(number, rates)
    return tick[1] / rates[tick[0]]


def no_state() -> Values:
    """Return a state that has not started. Setting `step` to -1 makes `seek` start any state again."""
    return Values(-1, {}, {})


def init(host: Host, state: Values, first_step: int) -> None:
    """Give every state its initial value."""
    release(host.device, state)
    state.step = first_step
    host.latch_controls()
    for start in host.program.starts:
        _commit(host.device, state, _call(host, start, state, time_of(first_step, host.program.step_rates)))


def step(host: Host, state: Values, count: int) -> None:
    """Advance the states by some steps."""
    rates = host.program.step_rates
    steps = host.program.steps
    several = len(rates) > 1
    clock = 0
    for _step in range(count):
        taken = state.step
        if several:
            tick = _last_tick(taken + 1, rates)
            clock = tick[0]
            taken = tick[1] - 1
        _commit(host.device, state, _call(host, steps[clock], state, taken / rates[clock]))
        state.step += 1
        host.latch_controls()


def frame(host: Host, state: Values, time: float) -> Values:
    """Draw the frame at a time, and return its results. The caller releases them."""
    return _call(host, host.program.frame, state, time)


def seek(host: Host, state: Values, time: float, max_steps: int, playing: bool) -> float:
    """Step towards a time, from step 0 if it lies in the past, and return the time reached."""
    wanted = step_at(time, host.program.step_rates)
    if len(host.program.starts) == 0:
        if wanted != state.step or not playing:
            host.latch_controls()
        state.step = wanted
        return time
    if state.step < 0 or state.step > wanted:
        init(host, state, 0)
    step(host, state, min(wanted - state.step, max_steps))
    return time if state.step == wanted else time_of(state.step, host.program.step_rates)


def release(device: Device, held: Values) -> None:
    for texture in held.textures.values():
        device.release(texture)
    held.textures = {}


def _commit(device: Device, state: Values, results: Values) -> None:
    for name, numbers in results.numbers.items():
        state.numbers[name] = numbers
    for name, texture in results.textures.items():
        if name in state.textures:
            device.release(state.textures[name])
        state.textures[name] = texture


def _call(host: Host, routine: Function, state: Values, time: float) -> Values:
    pictures = host.pictures(routine, time)
    return execute(host.device, routine, host.evaluate(routine, state, time, pictures), state, pictures)


def execute(
    device: Device, routine: Function, evaluation: Evaluation, state: Values, pictures: Mapping[str, Any]
) -> Values:
    """Return the outputs of an evaluation, after drawing the passes that they need."""
    results = Values(state.step, {}, {})
    for number_output in evaluation.number_outputs:
        results.numbers[number_output.name] = number_output.numbers
    if len(evaluation.image_outputs) == 0:
        return results
    keys: dict[str, Key] = {}
    for name, picture in pictures.items():
        keys[name] = device.picture_key(picture)
    for name, texture in state.textures.items():
        keys[name] = texture.key
    passes = cull(device, routine, evaluation)
    _update_keys(device, passes, keys)
    device.keep(routine, _lasting(passes, evaluation, keys))
    textures = _draw_missing(device, passes, [output.image for output in evaluation.image_outputs], keys)
    for output in evaluation.image_outputs:
        results.textures[output.name] = device.hold(textures[output.image].key)
    for texture in textures.values():
        device.release(texture)
    return results


def cull(device: PassChecker, routine: Function, evaluation: Evaluation) -> list[CachedPass]:
    """Return the passes that the present values need, in order."""
    cache = device.pass_cache(routine)
    wanted: set[str] = set()
    wanted.update([output.image for output in evaluation.image_outputs])
    passes: list[CachedPass] = []
    for run in evaluation.passes:
        if wanted.isdisjoint(run.targets) or run.width < 1 or run.height < 1:
            continue
        name = run.targets[0]
        cached = cache.get(name, None)
        if cached is None or cached.evaluated is not run:
            cached = _refreshed(device, cached, run)
        if cached is not None:
            cache[name] = cached
            wanted.update(cached.reads)
            passes.append(cached)
    passes.reverse()
    return passes


def _refreshed(device: PassChecker, cached: CachedPass | None, given: PassRun) -> CachedPass | None:
    """Return `cached` if the pass would draw the same, else a new entry, or None if it exceeds a limit."""
    draws = given.draws
    if len(given.distances) > 0:
        draws = [given.draws[index] for index in descending_order(given.distances)]
    draws = [draw for draw in draws if draw.instances > 0]
    run = PassRun(
        given.work,
        given.targets,
        given.width,
        given.height,
        given.clear_colors,
        given.repeat,
        given.start,
        given.start_depth,
        draws,
        [],
    )
    if cached is not None and eq(cached.run, run):
        cached.evaluated = given
        return cached
    reads = [run.start, run.start_depth]
    triangles = 0
    for draw in draws:
        reads.extend(draw.images)
        triangles += draw.instances * draw.call.triangles
    if not device.fits(run) or run.repeat > MAX_REPEAT or triangles > limits.TRIANGLES:
        device.refuse(run, triangles)
        return None
    return CachedPass(given, run, reads, [], [])


def _update_keys(device: Device, passes: Sequence[CachedPass], keys: dict[str, Key]) -> None:
    empty = device.empty_key
    for cached in passes:
        input_keys = [keys.get(name, empty) for name in cached.reads]
        if not eq(input_keys, cached.input_keys):
            cached.input_keys = input_keys
            cached.target_keys = device.content_keys(cached)
        for index, name in enumerate(cached.run.targets):
            keys[name] = cached.target_keys[index]


def _lasting(passes: Sequence[CachedPass], evaluation: Evaluation, keys: dict[str, Key]) -> dict[str, Key]:
    """Return the keys without those that only a repeat reads of its own, or memory would grow with rounds."""
    repeated = [each for each in passes if each.run.targets is not each.run.work.targets]
    if len(repeated) == 0:
        return keys
    read: set[str] = set()
    read.update([output.image for output in evaluation.image_outputs])
    for cached in passes:
        if cached.run.targets is cached.run.work.targets:
            read.update(cached.reads)
    passing: set[str] = set()
    for cached in repeated:
        if read.isdisjoint(cached.run.targets):
            passing.update(cached.run.targets)
    lasting: dict[str, Key] = {}
    for name, key in keys.items():
        if passing.isdisjoint([name]):
            lasting[name] = key
    return lasting


def _draw_missing(
    device: Device, passes: list[CachedPass], outputs: Sequence[str], keys: Mapping[str, Key]
) -> dict[str, Any]:
    """Draw the passes whose results are not in the pool, and return the outputs as held textures."""
    textures: dict[str, Any] = {}
    last_readers: dict[str, int] = {}
    missing: list[int] = []
    _add_reader(device, outputs, _CALLER, keys, last_readers, textures)
    for count in range(len(passes)):
        index = len(passes) - 1 - count
        if not _hold_targets(device, passes[index], last_readers, textures):
            missing.append(index)
            _add_reader(device, passes[index].reads, index, keys, last_readers, textures)
    missing.reverse()
    for index in missing:
        cached = passes[index]
        # A pass that was just drawn may have turned out to be the same work.
        if not _hold_targets(device, cached, last_readers, textures):
            targets = _draw_pass(device, cached.run, textures)
            for slot, key in enumerate(cached.target_keys):
                device.store(targets[slot], key)
            _hold_targets(device, cached, last_readers, textures)
            for target in targets:
                device.release(target)
        for name in cached.reads:
            if last_readers[name] == index and name in textures:
                device.release(textures[name])
                del textures[name]
    return textures


def _add_reader(
    device: Device,
    names: Sequence[str],
    reader: int,
    keys: Mapping[str, Key],
    last_readers: dict[str, int],
    textures: dict[str, Any],
) -> None:
    """Hold those of these images that are in the pool, so that no pass overwrites them before the reader."""
    for name in names:
        if name not in last_readers:
            last_readers[name] = reader
            texture = device.hold(keys.get(name, device.empty_key))
            if texture is not None:
                textures[name] = texture


def _hold_targets(
    device: Device, cached: CachedPass, last_readers: Mapping[str, int], textures: dict[str, Any]
) -> bool:
    """Hold the targets of a pass that something reads, and return whether the pool had them all."""
    for slot, name in enumerate(cached.run.targets):
        if name in last_readers and name not in textures:
            texture = device.hold(cached.target_keys[slot])
            if texture is None:
                return False
            textures[name] = texture
    return True


def _draw_pass(device: Device, run: PassRun, textures: Mapping[str, Any]) -> list[Any]:
    """Draw a pass and return its attachments, held. Each repeat reads the result of the one before."""
    previous = textures[run.start]
    finished: list[Any] = []
    for iteration in range(max(run.repeat, 1)):
        targets: list[Any] = []
        for slot in range(len(run.work.textures)):
            targets.append(device.create_target(run, slot))
        device.begin_pass(run, targets, textures[run.start_depth])
        for draw in run.draws:
            inputs = [previous if name == PREVIOUS else textures[name] for name in draw.images]
            device.draw(draw, inputs, iteration)
        device.end_pass(run, targets)
        for texture in finished:
            device.release(texture)
        finished = targets
        previous = targets[0]
    return finished
