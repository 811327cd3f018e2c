"""A render to files: its options, what they come to, and the work, which reports progress and can be stopped.

The command line and the editor's dialog only fill in `RenderOptions`.
"""

import json
import math
import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom import _limits
from fxloom._compile.expand import Library
from fxloom._document import Document
from fxloom._files.atomic import replacing, replacing_together, require_writable
from fxloom._files.bleed import bled
from fxloom._files.encoders.footage import Footage
from fxloom._files.numbering import NumberedPaths, is_numbered
from fxloom._files.sheet import Sheet, atlas, paste
from fxloom._files.write import EXR, FORMATS, PictureFormat, premultiplied, write_picture
from fxloom._files.write_animation import ANIMATION_FORMATS, RATES, AnimationFormat, writing_animation
from fxloom._gl import shared_device
from fxloom._problems import FxloomError, Problem, UsageError, suggest
from fxloom._render.check import harmless_faults
from fxloom._render.filming import Camera, Timing
from fxloom._render.overrides import with_size
from fxloom._render.stage import Renderer, Shot, Stage
from fxloom._take import Take
from fxloom._take_file import read_take

SUFFIXES = tuple(FORMATS | ANIMATION_FORMATS)
MOST_FRAMES = 1_000_000

Writer = Callable[[int, NDArray[Any]], list[str]]
"""Takes a frame and its index, and returns notices."""


@dataclass(frozen=True)
class RenderOptions:
    """The options of `fxloom render`, by the same names."""

    path: Path
    output: str | None = None
    size: tuple[int, int] | None = None
    scale: float = 1
    depth: int | None = None
    time: float | None = None
    frame: int | None = None
    frames: tuple[int, int] | None = None
    """The first and the last."""
    fps: float | None = None
    take: Path | Take | None = None
    preroll: float = 0
    loop_blend: int = 0
    sheet: int | None = None
    """How many columns."""
    gutter: int = 0
    premultiply: bool = False
    bleed: bool = True
    frame_files: Sequence[Path] | None = None
    """In place of what `####` in `path` gives: a file for each frame, or none if a `#` there is text."""

    @property
    def numbered(self) -> bool:
        return is_numbered(self.path) if self.frame_files is None else bool(self.frame_files)


@dataclass(frozen=True)
class Outline:
    """What a render would write."""

    format: PictureFormat | AnimationFormat
    numbers: range
    fps: float
    timing: Timing
    """The frames that are drawn, which are fewer where the format cannot play so fast."""
    files: Sequence[Path]
    """For a sheet, the picture and then the atlas."""
    notices: tuple[str, ...]


@dataclass(frozen=True)
class Rendered:
    files: Sequence[Path]
    size: tuple[int, int]
    """Of the picture in a file, which may be a whole sheet."""
    depth: int
    notices: tuple[Problem, ...]


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    result: Rendered | None = None
    """Set on the last one, when the files are in place."""


def outline(document: Document, options: RenderOptions, moves: bool = False) -> Outline:
    """A `sketch` whose files can be written."""
    planned = sketch(document, options, moves)
    for file in planned.files[:2]:
        require_writable(file)
    return planned


def sketch(document: Document, options: RenderOptions, moves: bool = False) -> Outline:
    """Check the options against the graph's canvas. It compiles nothing and reads no picture.

    Whether the picture `moves` decides only if a format that can be either is a still or an animation.
    """
    _check_numbers(options)
    path, format, notices = options.path, _format(options, moves), []
    if options.depth and options.depth not in format.depths:
        raise UsageError(f"{format.name} cannot be written with --depth {options.depth}")
    fps = options.fps or document.canvas["fps"]
    several = isinstance(format, AnimationFormat) or options.sheet is not None or options.numbered
    numbers = _frame_numbers(options, fps, document.canvas["duration"] if several else 0)
    if len(numbers) > 1 and not several:
        raise UsageError(
            f"several frames need #### in the path, as in {path.stem}_####{path.suffix};"
            " or --sheet, or an animated format such as .apng"
        )
    if options.loop_blend and len(numbers) == 1:
        raise UsageError("--loop-blend needs several frames: ####, --sheet or an animated format")
    if options.loop_blend > len(numbers):
        raise UsageError(
            f"--loop-blend {options.loop_blend} needs a loop of that many frames, not {len(numbers)}"
        )
    start = options.preroll + (options.time or 0)
    timing = Timing(start, numbers[0] if options.time is None else 0, len(numbers), fps, options.loop_blend)
    if isinstance(format, AnimationFormat):
        if not RATES[0] <= fps <= RATES[1]:
            raise UsageError(f"{format.name} takes {RATES[0]} to {RATES[1]} frames a second, not {fps:g}")
        if fps > format.fastest:
            timing = timing.at_rate(format.fastest)
            notices.append(
                f"{path}: {format.name} plays at most {format.fastest} frames a second,"
                f" so the same time was drawn in {timing.count:,} frames, not {len(numbers):,}"
            )
    files: Sequence[Path] = options.frame_files or NumberedPaths(path, numbers)
    if not options.numbered:
        files = (path,) if options.sheet is None else (path, _atlas_path(path, notices))
    return Outline(format, numbers, fps, timing, files, tuple(notices))


def run(
    document: Document, options: RenderOptions, library: Library | None = None
) -> Generator[Progress, None, None]:
    """Render, yielding after each frame and during a long seek. Close the generator to cancel.

    After a cancel or a failure, every file that was there is as it was.
    """
    planned, renderer = outline(document, options), Renderer()
    shared_device()
    renderer.library = library or renderer.library
    yield from run_on(renderer.stage(with_size(document, options.size)), options, planned)


def shot_on(stage: Stage, options: RenderOptions, planned: Outline) -> Shot:
    depths = (options.depth,) if options.depth else planned.format.depths
    shot = stage.shot(stage.output(options.output), scale=options.scale, depths=depths)
    if options.take:
        shot = shot.with_take(options.take if isinstance(options.take, Take) else read_take(options.take))
    return shot


def run_on(
    stage: Stage, options: RenderOptions, planned: Outline, film: Callable[[Shot, Timing], Camera] = Camera
) -> Generator[Progress, None, None]:
    """Like `run`, on a stage that has the options' size, and whose renderer may have compiled it before."""
    shot = shot_on(stage, options, planned)
    if shot.moves:
        planned = outline(stage.document, options, moves=True)
    size, writer = _writer(options, planned, shot)
    camera, texts, done = film(shot, planned.timing), dict.fromkeys(planned.notices), 0
    with writer as write, closing(camera.frames()) as frames:
        yield Progress(0, planned.timing.count)
        for pixels in frames:
            if pixels is not None:
                texts.update(dict.fromkeys(write(done, pixels)))
                done += 1
            yield Progress(done, planned.timing.count)
    notices = [*harmless_faults(stage), *shot.notices, *camera.notices, *_unplayed(shot, options, planned)]
    if isinstance(options.take, Path) and not (shot.reads_pointer or shot.keys):
        texts[f"{options.take}: this output reads no pointer and no key, so the take changes nothing"] = None
    notices += [Problem(text, severity="notice") for text in texts]
    yield Progress(done, done, Rendered(planned.files, size, shot.compiled.depth or 32, tuple(notices)))


def _unplayed(shot: Shot, options: RenderOptions, planned: Outline) -> Iterator[Problem]:
    """Whoever sets a long video as the source may expect all of it."""
    clips = (picture.clip for picture in shot.pictures.values() if picture.clip)
    longest, fps = max(clips, key=lambda clip: clip.seconds, default=None), planned.fps
    if longest and not options.frames and 1 < len(planned.numbers) < (count := round(longest.seconds * fps)):
        message = f"it outlasts the canvas's duration; --frames 0-{count - 1} takes all of it"
        yield Problem(message, longest.place, "notice")


def _check_numbers(options: RenderOptions) -> None:
    if sum(option is not None for option in (options.time, options.frame, options.frames)) > 1:
        raise UsageError("give only one of --time, --frame and --frames")
    for name, value in (("--scale", options.scale), ("--fps", options.fps), ("--sheet", options.sheet)):
        if value is not None and not 1e-9 < value < 1e9:
            raise UsageError(f"{name} must be a number above 0 and below a billion, not {value}")
    from_zero = {
        "--time": options.time,
        "--frame": options.frame,
        "--frames": options.frames and min(options.frames),
        "--preroll": options.preroll,
        "--loop-blend": options.loop_blend,
        "--gutter": options.gutter,
    }
    for name, number in from_zero.items():
        if isinstance(number, int | float) and not 0 <= number < 1e15:
            raise UsageError(f"{name} must be a number from 0 up, not {number}")
    for_sheets = {
        "--gutter": options.gutter,
        "--premultiply": options.premultiply,
        "--no-bleed": not options.bleed,
    }
    if options.sheet is None and (given := [name for name, value in for_sheets.items() if value]):
        raise UsageError(f"{given[0]} is for sprite sheets; add --sheet COLUMNS")


def _format(options: RenderOptions, moves: bool) -> PictureFormat | AnimationFormat:
    path = options.path
    if not path.suffix:
        raise UsageError(f"cannot write {path}: it needs an extension, one of {', '.join(SUFFIXES)}")
    still, moving = FORMATS.get(path.suffix.lower()), ANIMATION_FORMATS.get(path.suffix.lower())
    if options.sheet is not None and options.numbered:
        raise UsageError("a sheet holds every frame in one file; take the #### out of the path")
    stills = options.sheet is not None or options.numbered
    plays = options.frames or options.loop_blend or (moves and options.time is None and options.frame is None)
    if still and (stills or not moving or not plays):
        return still
    if not moving:
        hint = suggest(path.suffix, SUFFIXES)
        raise UsageError(f"cannot write {path}: {path.suffix!r} is not a format that fxloom writes{hint}")
    if stills:
        cause = "####" if options.sheet is None else "--sheet"
        raise UsageError(
            f"{cause} needs a picture format such as .png; {moving.name} holds a whole animation"
        )
    return moving


def _frame_numbers(options: RenderOptions, fps: float, duration: float) -> range:
    if options.frames:
        first, last = options.frames
        if last < first:
            raise UsageError(
                f"--frames takes the first and the last frame, and {first}-{last} runs backwards;"
                f" did you mean {last}-{first}?"
            )
    elif options.time is None and options.frame is None:
        first, last = 0, max(round(min(duration * fps, 1e15)) - 1, 0)
    else:
        first = last = options.frame or math.floor((options.time or 0) * fps + 1e-6)
    if last - first >= MOST_FRAMES:
        raise UsageError(f"that is {last - first + 1:,} frames; the limit is {MOST_FRAMES:,}")
    return range(first, last + 1)


def _atlas_path(sheet: Path, notices: list[str]) -> Path:
    """`fire.png` goes with `fire.json`, which may well be the graph, a take or another picture's atlas."""
    path, other = sheet.with_suffix(".json"), "not this sheet's atlas"
    with suppress(OSError, ValueError, AttributeError, RecursionError):
        if not (os.path.isfile(path) and path.stat().st_size):  # noqa: PTH113  It never raises.
            return path
        content = json.loads(path.read_bytes())
        meta = content.get("meta", {})
        if meta.get("app") == "fxloom" or meta.get("image") == sheet.name:
            return path
        other = "a graph" if content.get("format") == "fxloom" else other
    notices.append(f"{path} is {other}, so the atlas is {path.stem}.atlas.json")
    return path.with_suffix(".atlas.json")


def _writer(
    options: RenderOptions, planned: Outline, shot: Shot
) -> tuple[tuple[int, int], AbstractContextManager[Writer]]:
    """The size of the picture in a file, and what writes it."""
    format, color = planned.format, shot.compiled.type == "color"
    if options.sheet is not None:
        sheet = Sheet(shot.size, planned.timing.count, options.sheet, options.gutter)
        _require_room(sheet, shot.compiled.depth or 32, options.path)
        size, writer = sheet.size, _sheet_writer(options, planned, sheet, shot)
    elif isinstance(format, AnimationFormat):
        footage = Footage(
            shot.size, planned.timing.count, planned.timing.fps, shot.compiled.depth or 8, color
        )
        size, writer = format.stored_size(shot.size), _animation_writer(options.path, footage)
    else:
        size, writer = shot.size, _picture_writer(planned.files, color)
    if max(size) > format.side:
        raise FxloomError(
            f"cannot write {options.path}: the picture is {size[0]}x{size[1]};"
            f" the limit of {format.name} is {format.side:,} pixels a side"
        )
    return size, writer


def _require_room(sheet: Sheet, depth: int, path: Path) -> None:
    try:
        _limits.require_texture(*sheet.size, depth // 2)
    except FxloomError as error:
        raise FxloomError(
            f"cannot write {path}: in a sheet of {sheet.columns:,} by {sheet.rows:,} frames, {error};"
            " try another number of columns, fewer frames or a lower --scale"
        ) from None


@contextmanager
def _picture_writer(files: Sequence[Path], color: bool) -> Iterator[Writer]:
    """A new sequence lands frame by frame. One that replaces another waits, so that the two never mix."""
    existing = False
    for file in filter(os.path.exists, files):
        require_writable(file)
        existing = True
    with replacing_together() as together:

        def write(index: int, pixels: NDArray[Any]) -> list[str]:
            losses = write_picture(files[index], pixels, color=color, via=together if existing else replacing)
            return [loss.replace(str(files[index]), str(files[0]), 1) for loss in losses]

        yield write


@contextmanager
def _animation_writer(path: Path, footage: Footage) -> Iterator[Writer]:
    with writing_animation(path, footage) as add:
        yield lambda _, pixels: add(pixels)


@contextmanager
def _sheet_writer(options: RenderOptions, planned: Outline, sheet: Sheet, shot: Shot) -> Iterator[Writer]:
    (path, atlas_path), format, depth = planned.files, planned.format, shot.compiled.depth
    color, pixels = (
        shot.compiled.type == "color",
        np.zeros((*sheet.size[::-1], 4), f"uint{depth}" if depth else "f"),
    )
    if options.premultiply and not color:
        raise UsageError(f"--premultiply is for a colour, and this output is a {shot.compiled.type}")
    straight = (
        color and bool(format.alpha) and format is not EXR
    )  # The others are premultiplied as they are written.
    names = [f"{path.stem}_{number:04d}" for number in planned.numbers]
    premultiply = options.premultiply or (color and not straight)
    description = atlas(sheet, path.name, names, planned.timing.fps, premultiply)

    def write(index: int, frame: NDArray[Any]) -> list[str]:
        if straight:
            frame = premultiplied(frame) if options.premultiply else bled(frame) if options.bleed else frame
        paste(sheet, pixels, index, frame)
        if index < sheet.count - 1:
            return []
        with together(atlas_path) as temporary:
            temporary.write_text(json.dumps(description, indent=1) + "\n", "utf-8")
        return list(write_picture(path, pixels, color=color, via=together))

    with replacing_together() as together:
        yield write
