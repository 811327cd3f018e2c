"""Builds a frame program from a Plan: its shaders, and the functions that evaluate its passes."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from weakref import WeakValueDictionary

from fxloom._codegen import host_code
from fxloom._codegen.frame.interface import DrawRun, Evaluation, ImageOutput, NumberOutput, PassRun
from fxloom._codegen.host_code import Inputs
from fxloom._codegen.host_values import (
    Components,
    Floats,
    ForEachRound,
    HostValue,
    Items,
    Lane,
    Name,
    Record,
    Source,
    roots_of,
)
from fxloom._codegen.stages import Shader, shader
from fxloom._compile.plan import TIME, DrawCall, Pass, Plan, by_repeat, passes_for, size_place
from fxloom._compile.profile import DeviceProfile
from fxloom._ir.controls import CONTROLS
from fxloom._ir.draw import PIXEL_BYTES, PLAIN
from fxloom._ir.expr import Expr, make
from fxloom._ir.opcodes import Op
from fxloom._ir.walk import postorder
from fxloom._media.picture import Picture


class CompiledDraw:
    """A draw call with its shader, and all else about it that is the same in every frame."""

    def __init__(self, call: DrawCall, profile: DeviceProfile) -> None:
        self.source, self.shader = call, shader(call, profile=profile)
        mesh, *modes = call.state
        made_of = self.shader.digest + repr(modes).encode() + (mesh._digest if mesh else b"")
        self.digest = blake2b(made_of, digest_size=16).digest()
        self.triangles = len(mesh.triangles) if mesh else 1
        self.color_count = len(call.colors)
        self.covers_target = call.state == PLAIN and not self.shader.discards


_draws: WeakValueDictionary[tuple[DrawCall, DeviceProfile], CompiledDraw] = WeakValueDictionary()
"""An edit, or another output of the same graph, leaves most draws as they were."""


class CompiledPass:
    """What the runtime and a Python device know about a pass. An export writes its own description."""

    def __init__(self, work: Pass, plan: Plan) -> None:
        self.source = work
        self.targets, self.textures = work.targets, work.textures
        self.color_count = len(work.colors)
        keys = [(call, plan.profile) for call in work.draws]
        self.draws = [_draws.get(key) or _draws.setdefault(key, CompiledDraw(*key)) for key in keys]
        self.size_place = size_place(work.size, plan.owners, work.place)
        self.pixel_bytes = max(PIXEL_BYTES[texture.format] for texture in work.textures)
        self.digest = repr((work.textures, len(work.targets))).encode()


def result_name(index: int) -> str:
    """Return the name of the output of `frame` that holds one of the Plan's results."""
    return f"result{index}"


class FrameFunction:
    """One generated function. It returns an `Evaluation` of some outputs and of the passes behind them."""

    def __init__(self, plan: Plan, outputs: Mapping[str, Expr]) -> None:
        self._moving = {TIME, *CONTROLS, *(state.name for state in plan.states)}
        indices = {work.targets: index for index, work in enumerate(plan.passes)}
        needed = passes_for(plan.passes, list(outputs.values()))
        self.passes = {indices[work.targets]: CompiledPass(work, plan) for work in reversed(needed)}
        """By their index in `Plan.passes`, from the last to the first."""

        def runs(passes: Sequence[Pass], depth: int) -> list[HostValue]:
            return [
                _pass_run(index := indices[own[0].targets], self.passes[index])
                if round is None
                else ForEachRound(round, runs(own, depth + 1))
                for round, own in reversed(by_repeat(passes, depth))
            ]

        images = {name: root for name, root in outputs.items() if root.type == "image"}
        numbers = {name: root for name, root in outputs.items() if name not in images}
        self.draws_images = bool(images)
        self.returned = Record.of(
            Evaluation,
            number_outputs=Items(
                [
                    Record.of(NumberOutput, name=Name(name), numbers=Components([root]))
                    for name, root in numbers.items()
                ]
            ),
            image_outputs=Items(
                [Record.of(ImageOutput, name=Name(name), image=root) for name, root in images.items()]
            ),
            passes=Items(runs(needed, 0)),
        )
        self.roots = roots_of(self.returned)
        """The expressions that it computes."""
        parts = list(postorder(self.roots))
        self.inputs = frozenset(part._name for part in parts if part._op is Op.INPUT)
        self.pictures = frozenset(part._name for part in parts if part._op is Op.PICTURE)
        """The names of the inputs and the pictures that it may read."""
        self.controls = self.inputs.intersection(CONTROLS)
        drawn = [(call.state, made.digest) for call, made in self.shaders()]
        self.identity = self.roots, drawn, [(work.targets, work.textures) for work in self.passes.values()]
        """Equal for functions that do the same with the same inputs."""

    def shaders(self) -> list[tuple[DrawCall, Shader]]:
        """Return every shader that any inputs could call for."""
        return [(draw.source, draw.shader) for work in self.passes.values() for draw in work.draws]

    @cached_property
    def evaluate(self) -> Callable[[Inputs, Mapping[str, Picture]], Evaluation]:
        """The function in Python. It is compiled on first use, which an export never makes."""
        records = (DrawRun, Evaluation, ImageOutput, NumberOutput, PassRun)
        scope = {"passes": self.passes, **{record.__name__: record for record in records}}
        return host_code.python_function(self.returned, self._moving, scope)


def _pass_run(index: int, compiled: CompiledPass) -> Record:
    work = compiled.source
    draws = [
        Record.of(
            DrawRun,
            call=Source(f"passes[{index}].draws[{slot}]"),
            instances=draw.source.count,
            uniforms=Floats(draw.shader.uniforms),
            images=Components([sampler.image for sampler in draw.shader.samplers]),
        )
        for slot, draw in enumerate(compiled.draws)
    ]
    in_round = [make(Op.TEXTURE, "image", (work.size, *work.rounds), name) for name in work.targets]
    return Record.of(
        PassRun,
        work=Source(f"passes[{index}]"),
        targets=Components(in_round) if work.rounds else Source(f"passes[{index}].targets"),
        width=Lane(work.size, 0),
        height=Lane(work.size, 1),
        clear_colors=Floats([color.clear for color in work.colors]),
        repeat=work.repeat,
        start=work.start,
        start_depth=work.start_depth,
        draws=Items(draws),
        distances=Components(work.distances),
    )


class FrameProgram:
    """The generated functions of a Plan. It holds no state, so any number of players can share it."""

    def __init__(self, plan: Plan, canvas_rate: float) -> None:
        clocks = plan.states_by_rate(canvas_rate)
        self.plan, self.step_rates = plan, [float(rate) for rate in clocks]
        self.starts = [FrameFunction(plan, {state.name: state.initial}) for state in plan.states]
        self.steps = [FrameFunction(plan, {s.name: s.next for s in states}) for states in clocks.values()]
        self.steps_draw_images = any(function.draws_images for function in self.steps)
        self.frame = FrameFunction(plan, {result_name(at): root for at, root in enumerate(plan.results)})
        read_out = {f"readout{at}": root for at, root in enumerate(plan.readouts)}
        self.readouts = [FrameFunction(plan, read_out)] if read_out else []
        """The function that gives the Plan's readouts in order, if it has any."""
        stepping = [*self.starts, *self.steps]
        self.step_identity = plan.states, self.step_rates, [function.identity for function in stepping]
        self.step_reads = sorted({name for each in stepping for name in (*each.inputs, *each.pictures)})
        self.controls = self.frame.controls.union(*(each.controls for each in (*stepping, *self.readouts)))
        """What it reads of a take."""

    @property
    def functions(self) -> Sequence[FrameFunction]:
        return [*self.starts, *self.steps, self.frame, *self.readouts]
