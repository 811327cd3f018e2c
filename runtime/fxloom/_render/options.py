"""Validates a render's options, and works out its files and frames.

The command line and the editor's dialog only fill in `RenderOptions`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fxloom._base.errors import UsageError
from fxloom._base.timeline import Timeline
from fxloom._files.atomic import require_writable
from fxloom._files.numbering import NumberedPaths, is_numbered
from fxloom._media.write import FORMATS, PictureFormat, require_extension
from fxloom._media.write_animation import ANIMATION_FORMATS, RATES, AnimationFormat
from fxloom._playback.take import Take
from fxloom._render.destinations import atlas_path, motion_path
from fxloom._render.frames import FrameRange
from fxloom._render.motion_blur import DEFAULT_SAMPLES, Shutter, shutter_for

MOST_FRAMES = 1_000_000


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
    """The first and the last frame."""
    fps: float | None = None
    take: Path | Take | None = None
    preroll: float = 0
    loop_blend: int = 0
    sheet: int | None = None
    """The number of columns in a sprite sheet."""
    gutter: int = 0
    premultiply: bool = False
    bleed: bool = True
    padding: int | None = None
    force: bool = False
    palette: str | None = None
    frame_files: Sequence[Path] | None = None
    """Replaces the expansion of `####` in `path`: a file for each frame, or none if `#` is plain text."""
    motion_blur: float = 0
    """The share of a frame for which the shutter is open."""
    blur_samples: int = DEFAULT_SAMPLES
    rows: tuple[str, ...] = ()
    """The parameters that vary from row to row of a sheet, each as `NAME` or `NAME=A,B,C`."""
    trim: bool = False
    pack: bool = False
    motion_vectors: bool = False
    all_outputs: bool = False
    """Whether the graph's other outputs are written too, so that a trimmed sheet needs room for them."""

    @property
    def is_sheet(self) -> bool:
        return self.sheet is not None or self.pack or bool(self.rows)

    @property
    def trims(self) -> bool:
        return self.trim or self.pack

    @property
    def numbered(self) -> bool:
        return is_numbered(self.path) if self.frame_files is None else bool(self.frame_files)

    @property
    def takes_all_frames(self) -> bool:
        return self.time is None and self.frame is None and self.frames is None


@dataclass(frozen=True)
class OutputPlan:
    """What a render would write."""

    format: PictureFormat | AnimationFormat
    numbers: range
    fps: float
    timing: FrameRange
    """The frames that are drawn, which are fewer where the format cannot play so fast."""
    files: Sequence[Path]
    """For a sheet, the picture, the atlas, and then any motion vectors."""
    notices: tuple[str, ...]
    shutter: Shutter | None


def plan_output(timeline: Timeline, options: RenderOptions, moves: bool = False) -> OutputPlan:
    """Like `plan_frames`, and also checks that the files can be written."""
    planned = plan_frames(timeline, options, moves)
    for file in planned.files[:3]:
        require_writable(file)
    return planned


def plan_frames(timeline: Timeline, options: RenderOptions, moves: bool = False) -> OutputPlan:
    """Check the options against the canvas's timing. It compiles nothing and reads no picture.

    Whether the picture `moves` decides only if a format that can be either is a still or an animation.
    """
    _check_numbers(options)
    path, format, notices = options.path, _format(options, moves), []
    if options.depth and options.depth not in format.depths:
        raise UsageError(f"{format.name} cannot be written with --depth {options.depth}")
    fps = options.fps or timeline.fps
    several = isinstance(format, AnimationFormat) or options.is_sheet or options.numbered
    numbers = _frame_numbers(options, fps, timeline.frame_count(fps) if several else 1)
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
    timing = FrameRange(
        start, numbers[0] if options.time is None else 0, len(numbers), fps, options.loop_blend
    )
    if isinstance(format, AnimationFormat):
        if not RATES[0] <= fps <= RATES[1]:
            raise UsageError(f"{format.name} takes {RATES[0]} to {RATES[1]} frames a second, not {fps:g}")
        if format.drawn_rate(fps) < fps:
            timing = timing.at_rate(format.fastest)
            notices.append(
                f"{path}: {format.name} plays at most {format.fastest} frames a second,"
                f" so the same time was drawn in {timing.count:,} frames, not {len(numbers):,}"
            )
    files: Sequence[Path] = options.frame_files or NumberedPaths(path, numbers)
    if options.is_sheet:
        atlas, more = atlas_path(path)
        files, notices = (path, atlas), [*notices, *more]
        if options.motion_vectors:
            motion, more = motion_path(path, atlas)
            files, notices = (*files, motion), [*notices, *more]
    elif not options.numbered:
        files = (path,)
    shutter = shutter_for(options.motion_blur, options.blur_samples, timing.fps)
    return OutputPlan(format, numbers, fps, timing, files, tuple(notices), shutter)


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
        "--trim": options.trim,
        "--motion-vectors": options.motion_vectors,
    }
    if options.pack and options.sheet is not None:
        raise UsageError("a packed sheet has no columns; give only one of --sheet and --pack")
    if not options.is_sheet and (given := [name for name, value in for_sheets.items() if value]):
        raise UsageError(f"{given[0]} is for sprite sheets; add --sheet COLUMNS")


def _format(options: RenderOptions, moves: bool) -> PictureFormat | AnimationFormat:
    path = options.path
    require_extension(path, FORMATS | ANIMATION_FORMATS)
    still, moving = FORMATS.get(path.suffix.lower()), ANIMATION_FORMATS.get(path.suffix.lower())
    if options.is_sheet and options.numbered:
        raise UsageError("a sheet holds every frame in one file; take the #### out of the path")
    stills = options.is_sheet or options.numbered
    plays = options.frames or options.loop_blend or (moves and options.time is None and options.frame is None)
    if still and (stills or not moving or not plays):
        return still
    assert moving
    if stills:
        cause = "####" if options.numbered else "--sheet" if options.sheet else "a sprite sheet"
        raise UsageError(
            f"{cause} needs a picture format such as .png; {moving.name} holds a whole animation"
        )
    return moving


def _frame_numbers(options: RenderOptions, fps: float, count: int) -> range:
    if options.frames:
        first, last = options.frames
        if last < first:
            raise UsageError(
                f"--frames takes the first and the last frame, and {first}-{last} runs backwards;"
                f" did you mean {last}-{first}?"
            )
    elif options.time is None and options.frame is None:
        first, last = 0, count - 1
    else:
        first = last = options.frame or math.floor((options.time or 0) * fps + 1e-6)
    if last - first >= MOST_FRAMES:
        raise UsageError(f"that is {last - first + 1:,} frames; the limit is {MOST_FRAMES:,}")
    return range(first, last + 1)
