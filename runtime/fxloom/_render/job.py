"""Renders to files, with progress reports and cancellation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray

from fxloom._backends.gl import shared_device
from fxloom._base import limits
from fxloom._base.errors import Problem, UsageError
from fxloom._dependencies.files import guard_inputs
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._files.sequences import OldTail
from fxloom._media.sheet import visible_box
from fxloom._media.write_atlas import Tag
from fxloom._playback.take import Take
from fxloom._playback.take_file import read_take
from fxloom._render.check import render_notices
from fxloom._render.destinations import old_tail, output_folder
from fxloom._render.frames import FrameRange, FrameSource
from fxloom._render.options import MOST_FRAMES, OutputPlan, RenderOptions, plan_frames, plan_output
from fxloom._render.overrides import with_palette, with_size
from fxloom._render.renderer import PreparedGraph, Renderer
from fxloom._render.request import RenderRequest
from fxloom._render.sheet_rows import prepared_rows
from fxloom._render.sheet_writer import Boxes, SheetWriter
from fxloom._render.variations import fields_in, picture_outputs, variations, writes_all_outputs
from fxloom._render.writers import FrameWriter, writer_for


@dataclass(frozen=True)
class RenderResult:
    files: Sequence[Path]
    size: tuple[int, int]
    """The size of the picture in the first file, which may be a whole sheet."""
    depth: int
    notices: tuple[Problem, ...]


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    result: RenderResult | None = None
    """The result, which only the last report has, once the files are in place."""


class PlannedRender(NamedTuple):
    """One output in one palette, with no fields left in its path."""

    prepared: PreparedGraph
    options: RenderOptions
    planned: OutputPlan


def run(
    document: Document, options: RenderOptions, library: Library | None = None
) -> Generator[Progress, None, None]:
    """Render, yielding after each frame and during a long seek. Close the generator to cancel.

    A cancellation or a failure changes no file of the output and palette that were being drawn.
    """
    shared_device()
    renders = plan_renders(document, options, library or Library())
    tails = check_outputs(renders, options.path)
    for render in renders[1:]:  # An error in any of them stops all, before a file is written.
        request_for(*render)
    results, done = list[RenderResult](), 0
    measured = defaultdict[str | None, dict[str, Boxes]](dict)
    for index, (render, tail) in enumerate(zip(renders, tails, strict=True)):
        later = sum(each.planned.timing.count for each in renders[index + 1 :])
        with closing(run_on(*render, measured=measured[render.options.palette])) as work:
            for progress in work:
                if not (result := progress.result):
                    # The later ones have as many rows as this one.
                    rest = later * progress.total // render.planned.timing.count
                    yield Progress(done + progress.done, done + progress.total + rest)
        assert result
        cleared = (Problem(text, severity="notice") for text in tail.clear())
        results.append(replace(result, notices=(*result.notices, *cleared)))
        done += progress.done
    files = [file for each in results for file in each.files] if results[1:] else results[0].files
    notices = dict.fromkeys(notice for each in results for notice in each.notices)
    yield Progress(done, done, replace(results[0], files=files, notices=tuple(notices)))


def plan_renders(document: Document, options: RenderOptions, library: Library) -> list[PlannedRender]:
    """Returns a render for each output and palette that the path stands for. It compiles nothing."""
    renderer, renders = Renderer(), []
    renderer.library, sized = library, with_size(document, options.size, options.padding)
    prepare = cache(lambda palette: renderer.prepare(with_palette(sized, palette)))
    options = replace(options, all_outputs=writes_all_outputs(options.path, options.output))
    for each in variations(document, fields_in(options.path), options.output, options.palette):
        own = replace(options, path=each.filled(options.path), output=each.output, palette=each.palette)
        prepared = prepare(each.palette)
        renders.append(PlannedRender(prepared, own, plan_output(prepared.timeline, own)))
    _require_distinct_paths(renders, options.path)
    return renders


def _require_distinct_paths(renders: Sequence[PlannedRender], pattern: Path) -> None:
    """Names can run together: `a_b` and `c` give the same `{output}_{palette}` as `a` and `b_c`."""
    counts = Counter(str(each.options.path).casefold() for each in renders)
    if repeated := next((path for path, count in counts.items() if count > 1), None):
        raise UsageError(f"{pattern} gives {repeated} twice; put a dot or a slash between its fields")


def check_outputs(renders: Sequence[PlannedRender], pattern: Path) -> list[OldTail]:
    """Refuses to change a file that is not this render's. It returns the old frames to remove afterwards."""
    (prepared, options, _), folder = renders[0], output_folder(pattern)
    take = [options.take] if isinstance(options.take, Path) else []
    documents = [each.prepared.document for each in renders]
    guard = guard_inputs(documents, prepared.renderer.library, take, options.force)
    is_whole_sequence = options.numbered and options.takes_all_frames
    tails = [
        old_tail(own.path, folder, planned.numbers.stop, guard) if is_whole_sequence else OldTail()
        for _, own, planned in renders
    ]
    guard.require(
        ((file, folder) for each in renders for file in each.planned.files),
        (reason for tail in tails for reason in tail.objections()),
    )
    return tails


def request_for(prepared: PreparedGraph, options: RenderOptions, planned: OutputPlan) -> RenderRequest:
    depths = (options.depth,) if options.depth else planned.format.depths
    request = prepared.request(
        prepared.output(options.output), scale=options.scale, depths=depths, shutter=planned.shutter
    )
    if options.take:
        request = request.with_take(
            options.take if isinstance(options.take, Take) else read_take(options.take)
        )
    return request


class _Strip(NamedTuple):
    """The frames of one animation. Only a sheet with `--rows` has several."""

    name: str
    request: RenderRequest
    planned: OutputPlan


def run_on(
    prepared: PreparedGraph,
    options: RenderOptions,
    planned: OutputPlan,
    make_source: Callable[[RenderRequest, FrameRange], FrameSource] = FrameSource,
    measured: dict[str, Boxes] | None = None,
) -> Generator[Progress, None, None]:
    """Like `run`, for a prepared graph that already has the options' size and may already be compiled.

    `measured` keeps the visible parts of each output's frames, for the sheets that share a trimmed layout.
    """
    sheet = None
    writer: AbstractContextManager[FrameWriter]
    if options.is_sheet:
        rows, measured = prepared_rows(prepared, options.rows), {} if measured is None else measured
        strips = _strips(rows, options)
        request, tags = strips[0].request, [Tag(each.name, each.planned.numbers) for each in strips]
        sheet = SheetWriter(options, planned, request, tags)
        companions = _companions(prepared, options, request)
        for name in companions:
            if (id := prepared.output(name)) not in measured:
                measured[id] = yield from _measure(_strips(rows, replace(options, output=name)))
        writer = sheet.writing([measured[prepared.output(name)] for name in companions], _halfway(strips))
        measured[prepared.output(options.output)] = sheet.boxes
    else:
        request = request_for(prepared, options, planned)
        if request.moves:
            planned = plan_output(prepared.timeline, options, moves=True)
        strips, (size, writer) = [_Strip("", request, planned)], writer_for(options, planned, request)
    sources = [make_source(each.request, each.planned.timing) for each in strips]
    total = sum(each.planned.timing.count for each in strips)
    texts = dict.fromkeys([*planned.notices, *(yield from _write(sources, writer, total))])
    notices = [*render_notices(prepared)]
    for strip, source in zip(strips, sources, strict=True):
        notices += [*strip.request.notices, *source.notices]
    notices += _truncation_notices(request, options, planned)
    if isinstance(options.take, Path) and not (request.reads_pointer or request.keys):
        texts[f"{options.take}: this output reads no pointer and no key, so the take changes nothing"] = None
    notices += [Problem(text, severity="notice") for text in texts]
    depth = request.compiled.depth or 32
    result = RenderResult(planned.files, sheet.size if sheet else size, depth, tuple(dict.fromkeys(notices)))
    yield Progress(total, total, result)


def _write(
    sources: Sequence[FrameSource], writer: AbstractContextManager[FrameWriter], total: int
) -> Generator[Progress, None, list[str]]:
    """Draws and writes the frames of each source in turn, and returns the writer's notices."""
    texts, done = dict[str, None](), 0
    with writer as write:
        yield Progress(0, total)
        for source in sources:
            with closing(source.frames()) as frames:
                for pixels in frames:
                    if pixels is not None:
                        texts.update(dict.fromkeys(write(done, pixels)))
                        done += 1
                    yield Progress(done, total)
    return list(texts)


def _strips(rows: Mapping[str, PreparedGraph], options: RenderOptions) -> list[_Strip]:
    """Returns the rows of a sheet. Each is as long as its own duration, at the first one's frame rate."""
    options = replace(options, fps=options.fps or next(iter(rows.values())).timeline.fps)
    plans = {name: plan_frames(row.timeline, options) for name, row in rows.items()}
    limits.require(sum(len(each.numbers) for each in plans.values()), MOST_FRAMES, "that is {} frames")
    strips = [_Strip(name, request_for(rows[name], options, plan), plan) for name, plan in plans.items()]
    if (
        len({(each.request.size, each.request.compiled.type, each.request.compiled.depth) for each in strips})
        > 1
    ):
        raise UsageError("the rows differ in size, type or depth, so they cannot share a sheet")
    return strips


def _halfway(strips: Sequence[_Strip]) -> Iterator[NDArray[Any]]:
    """Draws the picture half a frame after each frame."""
    for _, request, planned in strips:
        timing = replace(planned.timing, start=planned.timing.start + 0.5 / planned.timing.fps)
        yield from (pixels for pixels in FrameSource(request, timing).frames() if pixels is not None)


def _companions(prepared: PreparedGraph, options: RenderOptions, request: RenderRequest) -> list[str]:
    """Returns the other outputs that a trimmed sheet leaves room for.

    Those are the ones written with it. Data has no alpha to trim by, so alone it follows the default output.
    """
    if not options.trims:
        return []
    document = prepared.document
    alone = [] if request.compiled.type == "color" else filter(None, [document.default_output])
    names = picture_outputs(document) if options.all_outputs else alone
    return [name for name in names if name != (options.output or document.default_output)]


def _measure(strips: Sequence[_Strip]) -> Generator[Progress, None, Boxes]:
    """Draws an output only to find what is visible of each frame. It finds nothing for data."""
    boxes: Boxes = []
    total = sum(each.planned.timing.count for each in strips)
    for strip in strips if strips[0].request.compiled.type == "color" else ():
        with closing(FrameSource(strip.request, strip.planned.timing).frames()) as frames:
            for pixels in frames:
                boxes += [] if pixels is None else [visible_box(pixels)]
                yield Progress(0, total)
    return boxes


def _truncation_notices(
    request: RenderRequest, options: RenderOptions, planned: OutputPlan
) -> Iterator[Problem]:
    """Yields a notice if a source video is longer than the frames that were rendered."""
    clips = (picture.clip for picture in request.pictures.values() if picture.clip)
    longest, fps = max(clips, key=lambda clip: clip.seconds, default=None), planned.fps
    if longest and not options.frames and 1 < len(planned.numbers) < (count := round(longest.seconds * fps)):
        message = f"it outlasts the canvas's duration; --frames 0-{count - 1} takes all of it"
        yield Problem(message, longest.place, "notice")
