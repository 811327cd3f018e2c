"""Part of a Plan made ready to run: its shaders, and the per-frame program that turns inputs into jobs."""

import math
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from fxloom import _limits
from fxloom._emit import scalar
from fxloom._emit.shader import Shader, shader
from fxloom._files.picture import Picture
from fxloom._lang.controls import CONTROLS
from fxloom._lang.draw import PIXEL_BYTES
from fxloom._lang.expr import Expr
from fxloom._lang.walk import postorder
from fxloom._plan import DrawCall, Pass, Plan, size_place, texture_names
from fxloom._problems import FxloomError, Place, located

MAX_REPEAT = 4096

_shader = lru_cache(maxsize=512)(shader)
"""An edit, or another output of the same graph, leaves most draws as they were."""


class DrawJob(NamedTuple):
    call: DrawCall
    shader: Shader
    instances: int
    uniforms: bytes
    textures: tuple[str, ...]


@dataclass(frozen=True)
class Job:
    """A pass with every per-frame value known."""

    work: Pass
    size: tuple[int, int]
    clear: tuple[float, ...]
    repeat: int
    start: str
    draws: tuple[DrawJob, ...]

    @property
    def reads(self) -> list[str]:
        return [self.start, *(name for draw in self.draws for name in draw.textures)]


class Task:
    def __init__(self, plan: Plan, roots: Sequence[Expr]) -> None:
        self._owners = plan.owners
        self._is_image = [root.type == "image" for root in roots]
        wanted = set(texture_names([root for root in roots if root.type == "image"]))
        self.passes: list[tuple[Pass, list[Shader], int]] = []
        """From the last to the first, each with the index of its first group."""
        groups: list[Sequence[Expr]] = [[root] for root in roots]
        for work in reversed(plan.passes):
            if wanted.intersection(work.targets):
                wanted.update(texture_names(work.reads))
                shaders = [_shader(draw) for draw in work.draws]
                self.passes.append((work, shaders, len(groups)))
                groups.append([work.size, work.clear, work.repeat, work.start])
                for draw, made in zip(work.draws, shaders, strict=True):
                    groups += [[draw.count, *(sampler.image for sampler in made.samplers)], made.uniforms]
        self.groups = groups
        """What is worked out each frame: each root, then for each pass its own values and its draws'."""
        self._program = scalar.program(groups)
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
        return [pair for work, shaders, _ in self.passes for pair in zip(work.draws, shaders, strict=True)]

    def jobs(self, inputs: scalar.Inputs, pictures: Mapping[str, Picture]) -> tuple[list[Job], list[Any]]:
        """The passes that these inputs call for, in order; and each root, as numbers or a texture's name."""
        values = self._program(inputs, pictures)
        results = [value[0] if image else value for value, image in zip(values, self._is_image, strict=False)]
        wanted, jobs = {result for result in results if isinstance(result, str)}, []
        for work, shaders, at in self.passes:
            width, height, *clear, repeat, start = values[at]
            if wanted.isdisjoint(work.targets) or width < 1 or height < 1:
                continue
            draws = []
            for index, (call, made) in enumerate(zip(work.draws, shaders, strict=True)):
                (count, *textures), uniforms = values[at + 1 + 2 * index : at + 3 + 2 * index]
                if count > 0:
                    draws.append(DrawJob(call, made, count, array("f", uniforms).tobytes(), tuple(textures)))
            with located(work.place):
                _check_size(work, width, height, self._owners)
                _check_work(repeat, draws)
            jobs.append(Job(work, (int(width), int(height)), tuple(clear), repeat, start, tuple(draws)))
            wanted.update(jobs[-1].reads)
        return jobs[::-1], results


def _check_size(work: Pass, width: float, height: float, owners: Mapping[Expr, Place]) -> None:
    if math.isnan(width + height):
        raise FxloomError("the size of an image is NaN")
    try:
        _limits.require_texture(width, height, max(PIXEL_BYTES[format] for format in work.formats))
    except FxloomError as error:
        place = size_place(work.size, owners, work.place)
        raise FxloomError(
            f"too large to keep in a texture: {error}" if place.input else str(error), place
        ) from None


def _check_work(repeat: int, draws: Sequence[DrawJob]) -> None:
    _limits.require(repeat, MAX_REPEAT, "a pass is repeated {} times")
    meshes = ((draw.instances, draw.call.state.mesh) for draw in draws)
    triangles = sum(count * (len(mesh.triangles) if mesh else 1) for count, mesh in meshes)
    _limits.require(triangles, _limits.TRIANGLES, "a pass draws {} triangles")
