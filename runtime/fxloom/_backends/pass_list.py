"""Part of a Plan made ready to run: its shaders, and the per-frame program that turns inputs into jobs."""

import math
import struct
from array import array
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from itertools import compress
from operator import is_not
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from fxloom._base import limits
from fxloom._base.errors import FxloomError, SourceLocation, located
from fxloom._codegen import host_code
from fxloom._codegen.stages import Shader, shader
from fxloom._compile.plan import TIME, DrawCall, Pass, Plan, size_place, texture_names
from fxloom._ir.controls import CONTROLS
from fxloom._ir.draw import PIXEL_BYTES, PLAIN, PREVIOUS
from fxloom._ir.expr import Expr
from fxloom._ir.walk import postorder
from fxloom._media.picture import Picture

MAX_REPEAT = 4096
_Groups = Sequence[tuple[Any, ...]]

_pack_counts = struct.Struct("3d").pack


def _pack_floats(numbers: Sequence[float]) -> bytes:
    """Return 32-bit floats, with infinity for what is too large."""
    try:
        return struct.pack(f"{len(numbers)}f", *numbers)
    except OverflowError:  # Recent Pythons refuse. An array does not, but takes three times as long.
        return array("f", numbers).tobytes()


class CompiledDraw:
    """A draw call with its shader, and all else about it that is the same in every frame."""

    def __init__(self, call: DrawCall) -> None:
        self.call, self.shader = call, shader(call)
        mesh, *modes = call.state
        made_of = self.shader.digest + repr(modes).encode() + (mesh._digest if mesh else b"")
        self.digest = blake2b(made_of, digest_size=16).digest()
        self.triangles = len(mesh.triangles) if mesh else 1
        self.covers_target = call.state == PLAIN and not self.shader.discards


_draws: WeakValueDictionary[DrawCall, CompiledDraw] = WeakValueDictionary()


def _draw(call: DrawCall) -> CompiledDraw:
    """An edit, or another output of the same graph, leaves most draws as they were."""
    return _draws.get(call) or _draws.setdefault(call, CompiledDraw(call))


class DrawRun(NamedTuple):
    draw: CompiledDraw
    instances: int
    uniforms: bytes
    textures: tuple[str, ...]


class PassRun(NamedTuple):
    """A pass with every per-frame value known."""

    work: Pass
    size: tuple[int, int]
    clear: bytes
    repeat: int
    start: str
    draws: Sequence[DrawRun]
    reads: Sequence[str]
    export_input: bytes
    """All that decides its result, but for the content of what it reads."""


def feeding_itself(jobs: Sequence[PassRun], state: str, times: int) -> list[PassRun] | None:
    """Jobs that do what these would if run several times, with the last one's result as the texture `state`.

    None unless that job is the only one to read the state, and can simply be repeated.
    """
    *earlier, last = jobs
    counts = any("iteration" in each.draw.shader.stages[1].head for each in last.draws)
    if counts or last.start or last.repeat != 1 or [job for job in jobs if state in job.reads] != [last]:
        return None
    draws = [
        each._replace(textures=tuple(PREVIOUS if name == state else name for name in each.textures))
        for each in last.draws
    ]
    export_input = last.export_input + b"repeated" + times.to_bytes(8)
    return [
        *earlier,
        last._replace(repeat=times, start=state, draws=draws, export_input=export_input),
    ]


class PassList:
    def __init__(self, plan: Plan, roots: Sequence[Expr]) -> None:
        self._owners = plan.owners
        self._is_image = [root.type == "image" for root in roots]
        wanted = set(texture_names([root for root in roots if root.type == "image"]))
        self.passes: list[tuple[Pass, list[CompiledDraw], int]] = []
        """From the last to the first, each with the index of its first group."""
        groups: list[Sequence[Expr]] = [[root] for root in roots]
        for work in reversed(plan.passes):
            if wanted.intersection(work.targets):
                wanted.update(texture_names(work.reads))
                draws = list(map(_draw, work.draws))
                self.passes.append((work, draws, len(groups)))
                groups.append([work.size, work.clear, work.repeat, work.start])
                for draw in draws:
                    images = (sampler.image for sampler in draw.shader.samplers)
                    groups += [[draw.call.count, *images], draw.shader.uniforms]
        self.groups = groups
        """What is worked out each frame: each root, then for each pass its own values and its draws'."""
        self._program = host_code.program(groups, {TIME, *CONTROLS, *(state.name for state in plan.states)})
        spans = ([index] * (1 + 2 * len(draws)) for index, (_, draws, _) in enumerate(self.passes))
        self._pass_of = [-1] * len(roots) + [index for span in spans for index in span]
        self._last: tuple[_Groups, dict[int, PassRun | None]] = (), {}
        self._sizes_checked: dict[tuple[str, ...], tuple[float, float]] = {}
        parts = list(postorder(root for group in groups for root in group))
        self.inputs = frozenset(part._data for part in parts if part._op == "input")
        self.pictures = frozenset(part._data for part in parts if part._op == "picture")
        """The names of those that it may read."""
        self.controls = self.inputs.intersection(CONTROLS)
        drawn = [(call.state, made.digest) for call, made in self.shaders()]
        self.identity = groups, drawn, [(work.targets, work.formats) for work, _, _ in self.passes]
        """Equal for tasks that do the same with the same inputs."""

    def shaders(self) -> list[tuple[DrawCall, Shader]]:
        """Every shader that any inputs could call for."""
        return [(draw.call, draw.shader) for _, draws, _ in self.passes for draw in draws]

    def jobs(
        self, inputs: host_code.Inputs, pictures: Mapping[str, Picture]
    ) -> tuple[list[PassRun], list[Any]]:
        """The passes that these inputs call for, in order; and each root, as numbers or a texture's name."""
        values = self._program(inputs, pictures)
        results = [value[0] if image else value for value, image in zip(values, self._is_image, strict=False)]
        # The program keeps a group that has not changed, so most passes keep their jobs.
        last, made = self._last
        made = made.copy()
        for index in set(compress(self._pass_of, map(is_not, values, last))):
            made.pop(index, None)
        wanted, jobs = {result for result in results if isinstance(result, str)}, []
        for index, (work, draws, at) in enumerate(self.passes):
            if not wanted.isdisjoint(work.targets):
                if index not in made:
                    made[index] = self._job(work, draws, values[at : at + 1 + 2 * len(draws)])
                if job := made[index]:
                    jobs.append(job)
                    wanted.update(job.reads)
        self._last = values, made
        return jobs[::-1], results

    def _job(self, work: Pass, draws: Sequence[CompiledDraw], values: _Groups) -> PassRun | None:
        width, height, red, green, blue, alpha, repeat, start = values[0]
        if width < 1 or height < 1:
            return None
        clear = _pack_floats((red, green, blue, alpha))
        drawn, reads, triangles = [], [start], 0
        export_input = [_pack_counts(width, height, repeat), clear, " ".join(work.formats).encode()]
        for draw, head, floats in zip(draws, values[1::2], values[2::2], strict=True):
            if (count := head[0]) > 0:
                uniforms, textures = _pack_floats(floats), head[1:]
                drawn.append(DrawRun(draw, count, uniforms, textures))
                reads += textures
                export_input += draw.digest, uniforms, count.to_bytes(8)
                triangles += count * draw.triangles
        new_size = self._sizes_checked.get(work.targets) != (width, height)
        if new_size or repeat > MAX_REPEAT or triangles > limits.TRIANGLES:
            with located(work.place):
                _check_size(work, width, height, self._owners)
                limits.require(repeat, MAX_REPEAT, "a pass is repeated {} times")
                limits.require(triangles, limits.TRIANGLES, "a pass draws {} triangles")
            self._sizes_checked[work.targets] = width, height
        return PassRun(
            work, (int(width), int(height)), clear, repeat, start, drawn, reads, b"".join(export_input)
        )


def _check_size(work: Pass, width: float, height: float, owners: Mapping[Expr, SourceLocation]) -> None:
    if math.isnan(width + height):
        raise FxloomError("the size of an image is NaN")
    try:
        limits.require_texture(width, height, max(PIXEL_BYTES[format] for format in work.formats))
    except FxloomError as error:
        place = size_place(work.size, owners, work.place)
        raise FxloomError(
            f"too large to keep in a texture: {error}" if place.input else str(error), place
        ) from None
