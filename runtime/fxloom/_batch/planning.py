"""Turning globs, a table and an output pattern into jobs. Whatever can be refused is refused here."""

from collections.abc import Iterator, Mapping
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
from fxloom._batch.destinations import check_outputs, require_apart
from fxloom._batch.jobs import BatchSettings, Job, JobRunner
from fxloom._batch.journal import Journal, digest, fingerprint
from fxloom._batch.matching import Pairing, paired
from fxloom._batch.naming import Pattern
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
from fxloom._render.overrides import with_size, with_values
from fxloom._render.renderer import Renderer

STRETCH = 8
"""How many numbered frames make one job, where each can be drawn without those before it."""


class Failure(NamedTuple):
    label: str
    files: tuple[str, ...]
    problem: Problem


@dataclass(frozen=True)
class Batch:
    order: BatchSettings
    jobs: list[Job]
    failures: list[Failure]
    """The files that have no partner."""
    notices: list[Problem]
    journal: Journal
    """Of earlier runs of this call."""
    tails: Mapping[str, OldTail] = field(default_factory=dict)
    """By a job's label, the old frames to clear away once all of the new ones are written."""


def plan(
    document: Document, options: RenderOptions, globs: Mapping[str, str], table: Path | None, library: Library
) -> Batch:
    """`options.path` is the output pattern. Nothing is written, and no OpenGL is needed."""
    pattern = Pattern(str(options.path))
    _require_sound(document, options)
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
    count = len(variants) * len(pairings)
    limits.require(count, MOST_FRAMES, "that is {} files")

    shared = sorted(map(str, filter(None, [*dependencies(document, library).files, options.take])))
    recipe = digest(serialize(document), replace(options, force=False), shared, fingerprint(shared))
    read = {*shared, str(table or "")}
    batch, here = Batch(BatchSettings(document, options), [], [], notices, journal), Path.cwd()
    bench, timeline, planned = JobRunner(batch.order), None, 0
    side_files = cache(partial(_side_files, document, library))
    words_of: dict[Job, dict[str, str]] = {}
    # A variant may change a setting, so its files come one after another and it is compiled once.
    for variant, pairing in product(variants, pairings):
        values = variant.values | {name: str(here / match.path) for name, match in pairing.files.items()}
        given_files = tuple((name, text) for name, text in values.items() if ports[name].type == "file")
        read.update(inputs := [*_inputs(values, ports), *side_files(given_files)])
        # Only numbered frames must be counted for each job. Otherwise the first job's count is just a weight.
        if timeline is None or pattern.numbered:
            timeline = bench.timeline(tuple(values.items()))
            numbers = plan_frames(timeline, options).numbers
        frames = numbers if pattern.numbered else None
        limits.require(planned + count * len(frames or [0]), MOST_FRAMES, "that is {} files")
        planned, count = planned + len(frames or [0]), count - 1
        words = _words(pattern, variant, pairing, ports)
        files = _outputs(batch.order, timeline, pattern, words, frames)
        if pairing.fault:
            batch.failures.append(Failure("", files, Problem(pairing.fault)))
        else:
            label = " with ".join(filter(None, [pairing.lead and pairing.lead.path, variant.label]))
            own = digest(recipe, values, fingerprint(inputs))
            batch.jobs.append(Job(label, tuple(values.items()), files, frames, len(numbers), own))
            words_of[batch.jobs[-1]] = words
    guard = WriteGuard(lambda: {*read, *input_files(document, library)}, options.force)
    require_apart(batch.jobs, read, pattern)
    tails = check_outputs(words_of, pattern, options.takes_all_frames, guard)
    return replace(batch, jobs=_divided(bench, options, batch.jobs), tails=tails)


def _require_sound(document: Document, options: RenderOptions) -> None:
    """A fault that no file or value can mend is told once, and not for each job."""
    prepared = Renderer().prepare(with_size(document, options.size, options.padding))
    needed = upstream(prepared.graph, [prepared.output(options.output)])
    for error in (
        *(find(prepared.graph, id).error for id in sorted(needed)),
        *order(prepared.graph, needed)[1],
    ):
        if error:
            raise error
    if isinstance(options.take, Path):
        read_take(options.take)


def _require_file_port(document: Document, name: str, ports: Mapping[str, Port], library: Library) -> None:
    if name not in ports:
        with_values(document, library, [(name, "")], literals.from_text)  # It says what is wrong.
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
    """What the graph reads once it is given these models, shaders or groups, which name further files."""
    with suppress(FxloomError):  # The job reports it.
        if files:
            given = with_values(document, library, files, literals.from_text)
            return sorted(map(str, dependencies(given, library).files))
    return []


def _words(pattern: Pattern, variant: Variant, pairing: Pairing, ports: dict[str, Port]) -> dict[str, str]:
    words = {}
    if lead := pairing.lead:
        words = {"stem": lead.stem, "dir": str(Path(lead.path).parent) if pattern.beside else lead.folder}
    elif file := first_file(variant, ports):
        words = {"stem": file.stem, "dir": str(file.parent) if pattern.beside else "."}
    words |= variant.words
    for name in pattern.fields:
        if name not in words:
            needs = "--each or a column of files" if name in ("stem", "dir") else "a column of that name"
            near = suggest(name, [*words, *variant.values], list_all=False)
            raise UsageError(f"{{{name}}} in the output needs {needs}{near}")
    pattern.require_inside(words)
    return words


def _outputs(
    order: BatchSettings, timeline: Timeline, pattern: Pattern, words: dict[str, str], frames: range | None
) -> tuple[str, ...]:
    files = tuple(pattern.filled(words, number) for number in frames or [0])
    planned = plan_output(timeline, order.options_for(files[:2], frames))
    return files if frames else tuple(map(str, planned.files))


def _divided(bench: JobRunner, options: RenderOptions, jobs: list[Job]) -> list[Job]:
    """Long frame ranges, made ready to share out. With state, each part would replay the frames before."""
    if not jobs or len(plan_frames(bench.timeline(jobs[0].values), options, moves=True).numbers) <= STRETCH:
        return jobs
    try:
        request = bench.request(jobs[0])
    except FxloomError:
        return jobs  # It fails again in its turn.
    weight = len(plan_frames(request.timeline, options, request.moves).numbers)
    divisible = weight > STRETCH and not (request.has_state or options.loop_blend)
    if divisible and jobs[0].frames:
        return [stretch for job in jobs for stretch in _stretches(job)]
    return [job._replace(weight=weight, divisible=divisible) for job in jobs]


def _stretches(job: Job) -> Iterator[Job]:
    assert job.frames
    for start in range(0, job.weight, STRETCH):
        frames, files = job.frames[start : start + STRETCH], job.files[start : start + STRETCH]
        yield job._replace(files=files, frames=frames, weight=len(files), recipe=digest(job.recipe, start))
