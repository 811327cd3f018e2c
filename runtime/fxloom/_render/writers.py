"""Writes a render's frames: as separate files or as an animation."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from fxloom._files.atomic import replacing, replacing_together, require_writable
from fxloom._files.sequences import log_frames
from fxloom._media.write import require_side, write_picture
from fxloom._media.write_animation import AnimationFormat, writing_animation
from fxloom._media.writers.spec import AnimationSpec
from fxloom._render.animation_spec import animation_spec_for
from fxloom._render.options import OutputPlan, RenderOptions
from fxloom._render.request import RenderRequest

FrameWriter = Callable[[int, NDArray[Any]], list[str]]
"""Takes a frame and its index, and returns notices."""


def writer_for(
    options: RenderOptions, planned: OutputPlan, request: RenderRequest
) -> tuple[tuple[int, int], AbstractContextManager[FrameWriter]]:
    """Returns the size of the picture in a file, and the writer for the frames."""
    format, color = planned.format, request.compiled.type == "color"
    if isinstance(format, AnimationFormat):
        spec = animation_spec_for(request, planned.timing, format, options.fps)
        size, writer = format.stored_size(request.size), _animation_writer(options.path, spec)
    else:
        size, writer = request.size, _picture_writer(planned.files, color, options.numbered)
    require_side(options.path, size, format.name, format.side)
    return size, writer


@contextmanager
def _picture_writer(files: Sequence[Path], color: bool, is_sequence: bool) -> Iterator[FrameWriter]:
    """Writes a file per frame.

    If it replaces a sequence, all are replaced at the end, so the two never mix.
    """
    existing = False
    for file in filter(os.path.exists, files):
        require_writable(file)
        existing = True
    with replacing_together() as together:

        def write(index: int, pixels: NDArray[Any]) -> list[str]:
            losses = write_picture(files[index], pixels, color=color, via=together if existing else replacing)
            if is_sequence and not existing:
                log_frames([files[index]])
            return [loss.replace(str(files[index]), str(files[0]), 1) for loss in losses]

        yield write
    if is_sequence and existing:
        log_frames(files)


@contextmanager
def _animation_writer(path: Path, spec: AnimationSpec) -> Iterator[FrameWriter]:
    with writing_animation(path, spec) as add:
        yield lambda _, pixels: add(pixels)
