"""One job of a batch, and the code that runs it in this process or on a worker."""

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
from fxloom._document.edits.palettes import palettes_of
from fxloom._document.model import Document
from fxloom._registry import literals
from fxloom._registry.structural_names import PARAMETER
from fxloom._render.frames import FrameRange, FrameSource
from fxloom._render.job import request_for, run_on
from fxloom._render.options import RenderOptions, plan_output
from fxloom._render.overrides import with_palette, with_size, with_values
from fxloom._render.renderer import PreparedGraph, Renderer
from fxloom._render.request import RenderRequest
from fxloom._render.variations import writes_all_outputs

JobValues = tuple[tuple[str, str], ...]


class Job(NamedTuple):
    """One render, or a range of its numbered frames."""

    label: str
    values: JobValues
    """Names and values in the syntax of `--set`, with absolute paths."""
    files: tuple[str, ...]
    """The outputs: one file, a sheet and what goes with it, or a file for each of `frames`."""
    frames: range | None
    frame_count: int
    """How many frames the job draws, for progress and for dividing the work."""
    input_hash: bytes
    """A hash of everything that affects the result."""
    output: str | None
    palette: str | None
    divisible: bool = False
    """Whether several workers could draw the frames of its one sheet, animation or video."""


class JobResult(NamedTuple):
    error: Problem | None = None
    notices: tuple[Problem, ...] = ()
    written: bytes = b""
    """The fingerprint of the files that the job wrote."""


@dataclass(frozen=True)
class BatchSettings:
    """What all the jobs of a batch share."""

    document: Document
    options: RenderOptions
    folder: Path = Path()
    """The folder that relative paths start from."""

    def options_for(self, files: Sequence[str], frames: range | None) -> RenderOptions:
        paths = [self.folder / file for file in files]
        take = self.folder / self.options.take if isinstance(self.options.take, Path) else self.options.take
        options = replace(self.options, path=paths[0], take=take, frame_files=paths if frames else ())
        options = replace(options, all_outputs=writes_all_outputs(self.options.path, self.options.output))
        if not frames or options.time is not None:
            return options
        return replace(options, frame=None, frames=(frames[0], frames[-1]))


class JobRunner:
    """Runs the jobs of one batch, one at a time, and keeps their compiled shaders."""

    def __init__(self, settings: BatchSettings) -> None:
        self._settings, self._renderer = settings, Renderer()
        self._document = with_size(settings.document, settings.options.size, settings.options.padding)
        self._graph = flatten(self._document, self._renderer.library)

    def run_job(
        self,
        job: Job,
        step: Callable[[int], None],
        frame_source: Callable[[RenderRequest, FrameRange], FrameSource] = FrameSource,
    ) -> JobResult:
        """Run a job. `step` is called with the number of frames done, and may raise to cancel.

        Errors are returned in the result. Only `OpenGLError` is raised, since it ends the whole batch.
        """
        options = self._options(job)
        try:
            prepared = self._prepared(job.values, job.palette)
            with closing(
                run_on(prepared, options, plan_output(prepared.timeline, options), frame_source)
            ) as work:
                for progress in work:
                    step(min(progress.done, job.frame_count))
        except OpenGLError:
            raise
        except FxloomError as error:
            return JobResult(error._problem)
        except Exception as error:
            return JobResult(Problem(f"internal error: {type(error).__name__}: {error}"))
        assert progress.result
        return JobResult(None, progress.result.notices, fingerprint(progress.result.files))

    def request(self, job: Job) -> RenderRequest:
        options, prepared = self._options(job), self._prepared(job.values, job.palette)
        return request_for(prepared, options, plan_output(prepared.timeline, options))

    def timeline(self, values: JobValues, palette: str | None) -> Timeline:
        """Return a job's timeline. Its files and values decide an automatic frame rate and duration."""
        try:
            return self._prepared(values, palette).timeline
        except FxloomError:  # The job reports this error when it runs.
            return Timeline().with_stated(self._document.canvas)

    def _options(self, job: Job) -> RenderOptions:
        return replace(self._settings.options_for(job.files, job.frames), output=job.output)

    def _prepared(self, values: JobValues, palette: str | None) -> PreparedGraph:
        """Prepare the graph with a job's values.

        Expanding a graph takes longer than rendering a sprite, so parameter values are put into the graph
        that is already expanded.
        """
        document, graph = with_palette(self._document, palette), dict(self._graph)
        document = with_values(document, self._renderer.library, values, literals.from_text)
        from_palette = palettes_of(document)[palette].keys() & document.ids_of(PARAMETER) if palette else ()
        for name in (*from_palette, *dict(values)):
            node = graph.get(flat_id(name))
            if not (node and node.type and node.type.name == PARAMETER):
                return self._renderer.prepare(document)
            value = Written(document.nodes[name].inputs["value"], document.folder, node.place.at("value"))
            graph[flat_id(name)] = replace(node, inputs={**node.inputs, "value": value})
        return self._renderer.prepare(document, with_samples_settled(graph))
