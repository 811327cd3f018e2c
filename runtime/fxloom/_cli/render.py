"""`fxloom render`."""

import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from fxloom._cli.options import Graph, Json, Output, Settings, Size, open_stage
from fxloom._cli.report import print_json, report
from fxloom._problems import Problem, UsageError

_NUMBER = re.compile("#{2,}")
_MOST_FRAMES = 1_000_000


def render(
    graph: Graph,
    /,
    *,
    out: Annotated[Path, Parameter(name=["--out", "-o"], metavar="PATH")],
    settings: Settings = (),
    output: Output = None,
    size: Size = None,
    scale: Annotated[float, Parameter(metavar="F")] = 1,
    depth: Literal[8, 16] | None = None,
    time: Annotated[float | None, Parameter(metavar="S")] = None,
    frame: Annotated[int | None, Parameter(metavar="N")] = None,
    frames: Annotated[str | None, Parameter(metavar="A-B")] = None,
    fps: Annotated[float | None, Parameter(metavar="F")] = None,
    json: Json = False,
) -> None:
    """Render a graph to a picture file.

    ```
    fxloom render halftone --set source=photo.jpg --set scale=0.01 -o comic.png
    ```

    Parameters
    ----------
    out
        The file to write. Its extension picks the format, and `####` is the frame number.
    scale
        Draw the same picture at this many times the pixels each way.
    depth
        Bits a channel. By default 16 when an input picture is deeper than 8 bits.
    time
        The moment to draw, in seconds.
    frame
        The frame to draw, from 0.
    frames
        The first and the last frame. With `####` in the path, the whole duration by default.
    fps
        Frames a second, in place of the canvas's.
    """
    _check_numbers(scale, fps, time, frame, frames)
    from fxloom._files.atomic import require_writable
    from fxloom._files.write import picture_format, write_picture
    from fxloom._gl import shared_device
    from fxloom._render.check import harmless_faults

    format = picture_format(out)
    if depth and depth not in format.depths:
        raise UsageError(f"{format.name} cannot be written with --depth {depth}")
    stage = open_stage(graph, settings, size)
    rate = fps or stage.document.canvas["fps"]
    numbers = _frame_numbers(out, rate, stage.document.canvas, time, frame, frames)
    require_writable(_numbered(out, numbers[0]))
    shared_device()
    shot = stage.shot(stage.output(output), scale=scale, depths=(depth,) if depth else format.depths)
    shot.require_reachable(numbers[-1] / rate if time is None else time)

    notices, files, blamed = [*harmless_faults(stage), *shot.notices], [], False
    for number in _with_progress(numbers):
        moment, path = number / rate if time is None else time, _numbered(out, number)
        pixels, finite = shot.draw(moment)
        if not (finite or blamed):
            notices.append(shot.blame(moment))
            blamed = True
        losses = write_picture(path, pixels, color=shot.compiled.type == "color")
        notices += [Problem(text, severity="notice") for text in losses if number == numbers[0]]
        files.append(str(path))
    report(notices)
    if json:
        result = {"files": files, "size": shot.size, "depth": shot.compiled.depth or 32}
        print_json({**result, "notices": [notice.to_json() for notice in notices]})


def _check_numbers(
    scale: float, fps: float | None, time: float | None, frame: int | None, frames: str | None
) -> None:
    if sum(option is not None for option in (time, frame, frames)) > 1:
        raise UsageError("give only one of --time, --frame and --frames")
    for name, value in (("--scale", scale), ("--fps", fps)):
        if value is not None and not 1e-9 < value < 1e9:
            raise UsageError(f"{name} must be a number above 0 and below a billion, not {value}")
    for name, value in (("--time", time), ("--frame", frame)):
        if value is not None and not 0 <= value < 1e15:
            raise UsageError(f"{name} must be a number from 0 up, not {value}")


def _frame_numbers(
    out: Path,
    fps: float,
    canvas: Mapping[str, Any],
    time: float | None,
    frame: int | None,
    frames: str | None,
) -> Sequence[int]:
    numbered = bool(_NUMBER.search(str(out)))
    if frames is not None:
        match = re.fullmatch(r"\s*(\d{1,12})\s*(?:-\s*(\d{1,12})\s*)?", frames)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise UsageError(f"--frames takes the first and the last frame, such as 0-59, not {frames!r}")
        first, last = int(match[1]), int(match[2] or match[1])
    elif numbered and time is None and frame is None:
        first, last = 0, max(round(min(canvas["duration"] * fps, 1e15)) - 1, 0)
    else:
        first = last = frame if frame is not None else math.floor((time or 0) * fps + 1e-6)
    if last > first and not numbered:
        raise UsageError(f"several frames need #### in the path, as in {out.stem}_####{out.suffix}")
    if last - first >= _MOST_FRAMES:
        raise UsageError(f"that is {last - first + 1:,} frames; the limit is {_MOST_FRAMES:,}")
    return range(first, last + 1)


def _numbered(out: Path, number: int) -> Path:
    return Path(_NUMBER.sub(lambda marks: f"{number:0{len(marks[0])}d}", str(out)))


def _with_progress(numbers: Sequence[int]) -> Iterable[int]:
    if len(numbers) == 1 or not sys.stderr.isatty():
        return numbers
    from rich.console import Console
    from rich.progress import track

    return track(numbers, "Rendering", console=Console(stderr=True), transient=True)
