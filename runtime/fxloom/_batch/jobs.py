"""One job of a batch, and doing it, here or on a worker."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from fxloom._base.errors import FxloomError, OpenGLError, Problem
from fxloom._base.timeline import Timeline
from fxloom._batch.journal import fingerprint
from fxloom._compile.expand import flatten
from fxloom._compile.flat_graph import Written, flat_id
from fxloom._compile.samples import with_samples_settled
from fxloom._document.model import Document
from fxloom._registry import literals
from fxloom._registry.structural_names import PARAMETER
from fxloom._render.frames import FrameRange, FrameSource
from fxloom._render.job import request_for, run_on
from fxloom._render.options import RenderOptions, plan_output
from fxloom._render.overrides import with_size, with_values
from fxloom._render.renderer import PreparedGraph, Renderer
from fxloom._render.request import RenderRequest

Values = tuple[tuple[str, str], ...]


class Job(NamedTuple):
    """One render, or a stretch of its numbered frames."""

    label: str
    values: Values
    """As `--set` spells them, with whole paths."""
    files: tuple[str, ...]
    """What it writes: a file, a sheet and its atlas, or a file for each of `frames`."""
    frames: range | None
    weight: int
    """How many frames it draws."""
    recipe: bytes
    """A hash of all that decides its result."""
    divisible: bool = False
    """Whether several workers could draw the frames of its one sheet, animation or video."""


class Outcome(NamedTuple):
    fault: Problem | None = None
    notices: tuple[Problem, ...] = ()
    written: bytes = b""
    """The fingerprint of its files."""


@dataclass(frozen=True)
class BatchSettings:
    """What all the jobs of a batch share."""

    document: Document
    options: RenderOptions
    folder: Path = Path()
    """Where relative paths start."""

    def options_for(self, files: Sequence[str], frames: range | None) -> RenderOptions:
        paths = [self.folder / file for file in files]
        take = self.folder / self.options.take if isinstance(self.options.take, Path) else self.options.take
        options = replace(self.options, path=paths[0], take=take, frame_files=paths if frames else ())
        if not frames or options.time is not None:
            return options
        return replace(options, frame=None, frames=(frames[0], frames[-1]))


class JobRunner:
    """Where the jobs of one order are done, one at a time. It keeps what they compile."""

    def __init__(self, order: BatchSettings) -> None:
        self._order, self._renderer = order, Renderer()
        self._document = with_size(order.document, order.options.size, order.options.padding)
        self._graph = flatten(self._document, self._renderer.library)

    def perform(
        self,
        job: Job,
        step: Callable[[int], None],
        film: Callable[[RenderRequest, FrameRange], FrameSource] = FrameSource,
    ) -> Outcome:
        """`step` hears of the frames done, and may raise to cancel. Only a lack of OpenGL ends a batch."""
        options = self._order.options_for(job.files, job.frames)
        try:
            prepared = self._prepared(job.values)
            with closing(run_on(prepared, options, plan_output(prepared.timeline, options), film)) as work:
                for progress in work:
                    step(min(progress.done, job.weight))
        except OpenGLError:
            raise
        except FxloomError as error:
            return Outcome(error._problem)
        except Exception as error:
            return Outcome(Problem(f"internal error: {type(error).__name__}: {error}"))
        assert progress.result
        return Outcome(None, progress.result.notices, fingerprint(progress.result.files))

    def request(self, job: Job) -> RenderRequest:
        options, prepared = self._order.options_for(job.files, job.frames), self._prepared(job.values)
        return request_for(prepared, options, plan_output(prepared.timeline, options))

    def timeline(self, values: Values) -> Timeline:
        """A job's own, since its files and values decide an automatic frame rate and duration."""
        try:
            return self._prepared(values).timeline
        except FxloomError:  # The job fails in its turn.
            return Timeline().with_stated(self._document.canvas)

    def _prepared(self, values: Values) -> PreparedGraph:
        """Expanding the graph takes longer than a sprite does, and a parameter's value changes one node."""
        document = with_values(self._document, self._renderer.library, values, literals.from_text)
        graph = dict(self._graph)
        for name, _ in values:
            node = graph.get(flat_id(name))
            if not (node and node.type and node.type.name == PARAMETER):
                return self._renderer.prepare(document)
            value = Written(document.nodes[name].inputs["value"], document.folder, node.place.at("value"))
            graph[flat_id(name)] = replace(node, inputs={**node.inputs, "value": value})
        return self._renderer.prepare(document, with_samples_settled(graph))
