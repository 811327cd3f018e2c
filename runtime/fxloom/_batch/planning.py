"""Turns globs, a table and an output pattern into jobs, and refuses bad input before any work starts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from fxloom._base import limits
from fxloom._base.errors import FxloomError, Problem, SourceLocation, UsageError, suggest
from fxloom._base.paths import locate
from fxloom._base.timeline import Timeline
from fxloom._batch.destinations import check_outputs, require_distinct_outputs
from fxloom._batch.jobs import BatchSettings, Job, JobRunner
from fxloom._batch.journal import Journal, digest, fingerprint
from fxloom._batch.matching import Pairing, paired
from fxloom._batch.naming import OutputPattern
from fxloom._batch.variants import Variant, first_file, read_variants, settable_ports
from fxloom._compile.flat_graph import find
from fxloom._compile.order import order, upstream
from fxloom._dependencies.files import dependencies, input_files, parts_of
from fxloom._document.library import Library
from fxloom._document.model import Document, serialize
from fxloom._files.guard import WriteGuard
from fxloom._files.sequences import OldTail
from fxloom._playback.take_file import read_take
from fxloom._registry import literals
from fxloom._registry.ports import PATH_TYPES, Port
from fxloom._render.options import MOST_FRAMES, RenderOptions, plan_frames, plan_output
from fxloom._render.overrides import with_palette, with_size, with_values
from fxloom._render.renderer import Renderer
from fxloom._render.sheet_rows import sheet_rows
from fxloom._render.variations import Variation, variations

FRAMES_PER_JOB = 8
"""How many numbered frames make one job, if a frame does not depend on earlier ones."""


class Failure(NamedTuple):
    label: str
    files: tuple[str, ...]
    problem: Problem


@dataclass(frozen=True)
class Batch:
    settings: BatchSettings
    jobs: list[Job]
    failures: list[Failure]
    """The files that could not be paired."""
    notices: list[Problem]
    journal: Journal
    """The record of earlier runs of the same command."""
    tails: Mapping[str, OldTail] = field(default_factory=dict)
    """The old frames to remove once all the new ones are written, by job label."""


def plan(
    document: Document, options: RenderOptions, globs: Mapping[str, str], table: Path | None, library: Library
) -> Batch:
    """Plan a batch, without writing anything or using OpenGL. `options.path` is the output pattern."""
    pattern = OutputPattern(str(options.path))
    ports = settable_ports(document, library)
    for name in globs:
        _require_file_port(document, name, ports, library)
    journal = Journal(
        digest(str(options.path.absolute()), document.path and str(document.path.absolute()), globs)
    )
    pairings, notices = paired(globs, journal.wrote) if globs else ([Pairing({})], [])
    variants = read_variants(table, document, library, pattern.fields) if table else [Variant("", {}, {})]
    if both := sorted({name for variant in variants for name in variant.values if name in globs}):
        raise UsageError(f"{both[0]!r} is set by --each and by a column", SourceLocation(table))
    fields = set(pattern.fields).difference(*(variant.field_values for variant in variants))
    renders = variations(document, fields, options.output, options.palette)
    documents = [with_palette(document, name) for name in dict.fromkeys(each.palette for each in renders)]
    _require_valid_graph(document, options, [each.output for each in renders])
    count = len(variants) * len(renders) * len(pairings)
    limits.require(count, MOST_FRAMES, "that is {} files")

    graph_files = {file for each in documents for file in dependencies(each, library).files}
    shared = sorted(map(str, filter(None, [*graph_files, options.take])))
    input_hash = digest(serialize(document), replace(options, force=False), shared, fingerprint(shared))
    read = {*shared, str(table or "")}
    batch, here = Batch(BatchSettings(document, options), [], [], notices, journal), Path.cwd()
    runner, timeline, planned = JobRunner(batch.settings), None, 0
    side_files = cache(partial(_side_files, document, library))
    field_values_of: dict[Job, dict[str, str]] = {}
    # A variant may change a setting, so its files come one after another and it is compiled once.
    for variant, render, pairing in product(variants, renders, pairings):
        values = variant.values | {name: str(here / match.path) for name, match in pairing.files.items()}
        given_files = tuple((name, text) for name, text in values.items() if ports[name].type == "file")
        read.update(inputs := [*_inputs(values, ports), *side_files(given_files)])
        # Only numbered frames must be counted for each job. Otherwise the first count is an estimate.
        if timeline is None or pattern.numbered:
            timeline = runner.timeline(tuple(values.items()), render.palette)
            numbers = plan_frames(timeline, options).numbers
        frames = numbers if pattern.numbered else None
        limits.require(planned + count * len(frames or [0]), MOST_FRAMES, "that is {} files")
        planned, count = planned + len(frames or [0]), count - 1
        field_values = _field_values(pattern, variant, render, pairing, ports)
        files = _outputs(batch.settings, timeline, pattern, field_values, frames)
        if pairing.error:
            batch.failures.append(Failure("", files, Problem(pairing.error)))
        else:
            label = " with ".join(
                filter(None, [pairing.lead and pairing.lead.path, variant.label, render.label])
            )
            own = digest(input_hash, values, fingerprint(inputs), render)
            batch.jobs.append(
                Job(
                    label,
                    tuple(values.items()),
                    files,
                    frames,
                    len(numbers),
                    own,
                    render.output,
                    render.palette,
                )
            )
            field_values_of[batch.jobs[-1]] = field_values
    guard = WriteGuard(lambda: {*read, *input_files(document, library)}, options.force)
    require_distinct_outputs(batch.jobs, read, pattern)
    tails = check_outputs(field_values_of, pattern, options.takes_all_frames, guard)
    return replace(batch, jobs=_divided(runner, options, batch.jobs), tails=tails)


def _require_valid_graph(document: Document, options: RenderOptions, outputs: Sequence[str | None]) -> None:
    """Raise any error that does not depend on a job's files or values, so that it is reported once."""
    prepared = Renderer().prepare(with_size(document, options.size, options.padding))
    needed = upstream(prepared.graph, [prepared.output(name) for name in outputs])
    for error in (
        *(find(prepared.graph, id).error for id in sorted(needed)),
        *order(prepared.graph, needed)[1],
    ):
        if error:
            raise error
    sheet_rows(document, options.rows)
    if isinstance(options.take, Path):
        read_take(options.take)


def _require_file_port(document: Document, name: str, ports: Mapping[str, Port], library: Library) -> None:
    if name not in ports:
        with_values(document, library, [(name, "")], literals.from_text)  # This raises the right error.
    if ports[name].type not in PATH_TYPES:
        raise UsageError(
            f"--each gives files, and {name!r} is a {ports[name].type}; put its values in a --table",
            SourceLocation(document.path),
        )


def _inputs(values: Mapping[str, str], ports: Mapping[str, Port]) -> Iterator[str]:
    for name, text in values.items():
        if ports[name].type in PATH_TYPES:
            path = locate(text, Path())
            yield from map(str, [path, *parts_of(path)])


def _side_files(document: Document, library: Library, files: tuple[tuple[str, str], ...]) -> list[str]:
    """Return the files that the graph reads when it is given these models, shaders or groups."""
    with suppress(FxloomError):  # The job reports it.
        if files:
            given = with_values(document, library, files, literals.from_text)
            return sorted(map(str, dependencies(given, library).files))
    return []


def _field_values(
    pattern: OutputPattern, variant: Variant, render: Variation, pairing: Pairing, ports: dict[str, Port]
) -> dict[str, str]:
    field_values = {}
    if lead := pairing.lead:
        field_values = {
            "stem": lead.stem,
            "dir": str(Path(lead.path).parent) if pattern.beside else lead.folder,
        }
    elif file := first_file(variant, ports):
        field_values = {"stem": file.stem, "dir": str(file.parent) if pattern.beside else "."}
    field_values |= {**render.field_values, **variant.field_values}
    for name in pattern.fields:
        if name not in field_values:
            needs = "--each or a column of files" if name in ("stem", "dir") else "a column of that name"
            near = suggest(name, [*field_values, *variant.values], list_all=False)
            raise UsageError(f"{{{name}}} in the output needs {needs}{near}")
    pattern.require_inside(field_values)
    return field_values


def _outputs(
    settings: BatchSettings,
    timeline: Timeline,
    pattern: OutputPattern,
    field_values: dict[str, str],
    frames: range | None,
) -> tuple[str, ...]:
    files = tuple(pattern.filled(field_values, number) for number in frames or [0])
    planned = plan_output(timeline, settings.options_for(files[:2], frames))
    return files if frames else tuple(map(str, planned.files))


def _divided(runner: JobRunner, options: RenderOptions, jobs: list[Job]) -> list[Job]:
    """Split long frame ranges for several workers, unless each part would have to replay earlier frames."""
    if (
        not jobs
        or len(plan_frames(runner.timeline(jobs[0].values, jobs[0].palette), options, moves=True).numbers)
        <= FRAMES_PER_JOB
    ):
        return jobs
    try:
        request = runner.request(jobs[0])
    except FxloomError:
        return jobs  # The job reports this error when it runs.
    frame_count = len(plan_frames(request.timeline, options, request.moves).numbers)
    # Another output may have state where the first has none.
    has_state = request.has_state or any(job.output != jobs[0].output for job in jobs)
    divisible = frame_count > FRAMES_PER_JOB and not (has_state or options.loop_blend or options.rows)
    if divisible and jobs[0].frames:
        return [part for job in jobs for part in _split_frames(job)]
    return [job._replace(frame_count=frame_count, divisible=divisible) for job in jobs]


def _split_frames(job: Job) -> Iterator[Job]:
    assert job.frames
    for start in range(0, job.frame_count, FRAMES_PER_JOB):
        frames, files = job.frames[start : start + FRAMES_PER_JOB], job.files[start : start + FRAMES_PER_JOB]
        yield job._replace(
            files=files, frames=frames, frame_count=len(files), input_hash=digest(job.input_hash, start)
        )
