"""A moving picture of each gallery graph that changes with time, and the page that shows them."""

from pathlib import Path

from drawing import ROOT, over, shrunk
from generated import Files, Film
from PIL import Image

from fxloom._document import model
from fxloom._render.renderer import Renderer

_SIDE, _MOST_FPS, _MOST_FRAMES, _MOST_SECONDS, _BACKDROP = 288, 24, 48, 4, "#30364d"
_BUSY = {"halftone_shading": (2, 18), "magic_circle": (2, 18)}
"""Fewer seconds and frames, for those whose fine patterns would otherwise have to be shrunk to fit."""
_INTRODUCTION = """\
# The gallery in motion

Each [gallery](../gallery.md) graph that changes with time, with its defaults and no input. To make a
file of your own, see [animation files](../animation.md).
"""


def _film(path: Path) -> tuple[Film, str] | None:
    """With its caption."""
    prepared = Renderer().prepare(model.read(path))
    duration, longest = prepared.timeline.duration, max(prepared.padded_size)
    request = prepared.request(prepared.output(), scale=min(1, 2 * _SIDE / longest))
    if not request.moves:
        return None
    size = tuple(round(side * _SIDE / max(request.size)) for side in request.size)
    most_seconds, most_frames = _BUSY.get(path.stem, (_MOST_SECONDS, _MOST_FRAMES))
    seconds = min(duration, most_seconds)
    count = min(max(round(seconds * _MOST_FPS), 2), most_frames)

    def frame(index: int) -> Image.Image:
        return shrunk(over(request.draw(index * duration / count)[0], _BACKDROP), size)

    hurried = f", shown in {seconds:g} s" if seconds < duration else ""
    return Film(frame, count, count / seconds), f"{duration:g} s{hurried}"


def motion() -> Files:
    """All that belongs in docs/motion."""
    films = {path.stem: found for path in sorted((ROOT / "graphs").glob("*.json")) if (found := _film(path))}
    sections = (
        f"\n## {name}\n\n![{name}]({name}.webp)\n\n{caption}.\n" for name, (_, caption) in films.items()
    )
    pictures = {f"{name}.webp": film for name, (film, _) in films.items()}
    return {"README.md": _INTRODUCTION + "".join(sections), **pictures}
