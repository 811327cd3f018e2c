"""`fxloom render`."""

import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from types import FrameType
from typing import Annotated, Literal

from cyclopts import Parameter

from fxloom._cli.options import Graph, Json, Output, Settings, Size, open_document, parse_size
from fxloom._cli.report import print_json, report
from fxloom._problems import UsageError

_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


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
    take: Annotated[Path | None, Parameter(metavar="FILE")] = None,
    preroll: Annotated[float, Parameter(metavar="S")] = 0,
    loop_blend: Annotated[int, Parameter(metavar="N")] = 0,
    sheet: Annotated[int | None, Parameter(metavar="COLUMNS")] = None,
    gutter: Annotated[int, Parameter(metavar="PIXELS")] = 0,
    premultiply: Annotated[bool, Parameter(show_default=False)] = False,
    no_bleed: Annotated[bool, Parameter(show_default=False)] = False,
    json: Json = False,
) -> None:
    """Render a graph to a picture, numbered frames, a sprite sheet, an animation or a video.

    ```
    fxloom render halftone --set source=photo.jpg --set scale=0.01 -o comic.png
    fxloom render burn_dissolve -o burn.gif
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
        The first and the last frame. For `####`, a sheet or an animation, the whole duration by default.
    fps
        Frames a second, in place of the canvas's.
    take
        Replay the pointer and the keys from a recorded take.
    preroll
        Let the effect run for this many seconds before frame 0.
    loop_blend
        Fade the first N frames in from those that would follow the last, so that the loop has no pop.
    sheet
        Put the frames in one picture, with a JSON atlas beside it.
    gutter
        In a sheet, repeat each frame's edge this far around it.
    premultiply
        In a sheet, multiply colour by alpha.
    no_bleed
        In a sheet, do not spread colour into the transparent pixels.
    """
    from fxloom._compile.expand import Library
    from fxloom._gl import shared_device
    from fxloom._render.job import RenderOptions, run

    shared_device()  # It opens while the graph is read.
    options = RenderOptions(
        out,
        output=output,
        size=parse_size(size),
        scale=scale,
        depth=depth,
        time=time,
        frame=frame,
        frames=_frames(frames),
        fps=fps,
        take=take,
        preroll=preroll,
        loop_blend=loop_blend,
        sheet=sheet,
        gutter=gutter,
        premultiply=premultiply,
        bleed=not no_bleed,
    )
    library = Library()
    work = run(open_document(graph, settings, library), options, library)
    with _interruptible() as cancelled, closing(work), _progress_bar() as show:
        for progress in work:
            if cancelled.is_set():
                raise KeyboardInterrupt
            show(progress.done, progress.total)
    result = progress.result
    assert result
    report(result.notices)
    if json:
        written = {"files": list(map(str, result.files)), "size": result.size, "depth": result.depth}
        print_json({**written, "notices": [notice.to_json() for notice in result.notices]})


def _frames(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,12})\s*(?:-\s*(\d{1,12})\s*)?", text)
    if not match:
        raise UsageError(f"--frames takes the first and the last frame, such as 0-59, not {text!r}")
    return int(match[1]), int(match[2] or match[1])


@contextmanager
def _interruptible() -> Iterator[threading.Event]:
    """`kill` and a closed terminal then cancel as Ctrl+C does, and a second signal cannot stop the clean-up.

    Python drops an exception that is raised within a finalizer, and one within its importer can leave the
    import lock held, on which the OpenGL thread then waits for ever. So the caller watches the event too.
    """
    cancelled = threading.Event()

    def cancel(_: int, frame: FrameType | None) -> None:
        first = not cancelled.is_set()
        cancelled.set()
        if first and not (frame and "importlib._bootstrap" in frame.f_code.co_filename):
            raise KeyboardInterrupt

    with ExitStack() as stack:
        for number in _STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ():
            if (before := signal.getsignal(number)) not in (signal.SIG_IGN, None):
                stack.callback(signal.signal, number, before)
                signal.signal(number, cancel)
        yield cancelled


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Rendering", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total if done else None)
