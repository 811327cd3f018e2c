"""The options of `render`, which `batch` takes too."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from fxloom._base.errors import UsageError
from fxloom._cli.options import PATH, Force, Output, Size, Switch, parse_size

if TYPE_CHECKING:
    from fxloom._render.options import RenderOptions


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class RenderArguments:
    """What to draw, and how to store it.

    Parameters
    ----------
    palette
        Give the parameters the values of one of the graph's palettes. `--set` wins over it.
    padding
        A transparent margin on each side. By default, as much as keeps visible pixels from being cut off.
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
    motion_blur
        Keep the shutter open for this share of each frame, up to 1. A film camera has 0.5.
    blur_samples
        How many pictures are averaged for motion blur. By default 16.
    sheet
        Put the frames in one picture, with a JSON atlas beside it.
    rows
        Write a sheet with a row for each value of a parameter, as `NAME` or `NAME=A,B,C`. Repeatable.
    trim
        In a sheet, cut off the border that is transparent in every frame. The cells stay equal.
    pack
        Write a sheet in which each frame is trimmed by itself, and the frames are packed tightly.
    motion_vectors
        Beside a sheet, write its motion vectors as `NAME.motion.png`.
    gutter
        In a sheet, repeat each frame's edge this far around it.
    premultiply
        In a sheet, multiply colour by alpha.
    no_bleed
        In a sheet, do not spread colour into the transparent pixels.
    """

    output: Output = None
    palette: Annotated[str | None, Parameter(metavar="NAME")] = None
    size: Size = None
    padding: Annotated[int | None, Parameter(metavar="PIXELS")] = None
    scale: Annotated[float, Parameter(metavar="F")] = 1
    depth: Literal[8, 16] | None = None
    time: Annotated[float | None, Parameter(metavar="S")] = None
    frame: Annotated[int | None, Parameter(metavar="N")] = None
    frames: Annotated[str | None, Parameter(metavar="A-B")] = None
    fps: Annotated[float | None, Parameter(metavar="F")] = None
    take: Annotated[Path | None, PATH, Parameter(metavar="FILE")] = None
    preroll: Annotated[float, Parameter(metavar="S")] = 0
    loop_blend: Annotated[int, Parameter(metavar="N")] = 0
    motion_blur: Annotated[float, Parameter(metavar="SHUTTER")] = 0
    blur_samples: Annotated[int | None, Parameter(metavar="N")] = None
    sheet: Annotated[int | None, Parameter(metavar="COLUMNS")] = None
    rows: Annotated[tuple[str, ...], Parameter(metavar="NAME[=VALUES]", show_default=False)] = ()
    trim: Switch = False
    pack: Switch = False
    motion_vectors: Switch = False
    gutter: Annotated[int, Parameter(metavar="PIXELS")] = 0
    premultiply: Switch = False
    no_bleed: Switch = False
    force: Force = False

    def options(self, path: Path) -> "RenderOptions":
        from fxloom._render.options import RenderOptions

        given = {name: value for name, value in asdict(self).items() if value is not None}
        given.update(size=parse_size(self.size), frames=_frames(self.frames))
        return RenderOptions(path, bleed=not given.pop("no_bleed"), **given)


DEFAULT_ARGUMENTS = RenderArguments()


def _frames(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,12})\s*(?:-\s*(\d{1,12})\s*)?", text)
    if not match:
        raise UsageError(f"--frames takes the first and the last frame, such as 0-59, not {text!r}")
    return int(match[1]), int(match[2] or match[1])
