"""Writes a sprite sheet with its atlas, and perhaps its motion vectors.

The frames wait in a spool, because a trimmed sheet's layout is known only after the last of them.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom._base import limits
from fxloom._base.errors import FxloomError, UsageError
from fxloom._files.atomic import Replacer, replacing_together
from fxloom._files.generated import read_json_or_none
from fxloom._files.guard import unused_name
from fxloom._files.sequences import log_frames
from fxloom._media import motion_vectors
from fxloom._media.bleed import bleed_colors
from fxloom._media.sheet import Box, GridSheet, Sheet, arranged, enclosing, paste, visible_box
from fxloom._media.write import EXR, premultiplied, require_side, write_picture
from fxloom._media.write_atlas import MotionMap, Tag, atlas, is_edited
from fxloom._render.options import OutputPlan, RenderOptions
from fxloom._render.request import RenderRequest
from fxloom._render.spool import Spool, spooling
from fxloom._render.writers import FrameWriter

_UNTRIMMED_BYTES = 8 * 2**30
"""The limit on the frames of a sheet before they are trimmed."""

Boxes = list[Box | None]
"""The visible part of each frame of one output."""


class SheetWriter:
    def __init__(
        self, options: RenderOptions, planned: OutputPlan, request: RenderRequest, tags: Sequence[Tag]
    ) -> None:
        """Refuses a sheet that is sure to be too large. `request` stands for every row's."""
        self._options, self._planned, self._tags = options, planned, tags
        self._frame_size, self._depth = request.size, request.compiled.depth
        self._color = request.compiled.type == "color"
        self._counts = tuple(len(tag.numbers) for tag in tags)
        self._columns = None if options.pack else options.sheet or max(self._counts)
        if options.premultiply and not (self._color or options.all_outputs):
            raise UsageError(f"--premultiply is for a colour, and this output is a {request.compiled.type}")
        if options.trims:
            untrimmed = sum(self._counts) * request.size[0] * request.size[1] * (self._depth or 32) // 2
            limits.require(untrimmed, _UNTRIMMED_BYTES, "before they are trimmed, the frames take {} bytes")
        least = Box(0, 0, *((1, 1) if options.trims else request.size))
        if self._columns:
            self._require_room(GridSheet(least, self._counts, self._columns, options.gutter))
        self.boxes: Boxes = []
        """What is visible of the frames so far, if they are colours and are to be trimmed."""
        self.size = (0, 0)
        """The sheet's size, once it is written."""

    @contextmanager
    def writing(self, companions: Sequence[Boxes], halfway: Iterator[NDArray[Any]]) -> Iterator[FrameWriter]:
        """Yield a writer that takes the rows' frames in order.

        The layout also has room for `companions`. Motion vectors take the picture after each from `halfway`.
        """
        row_ends, estimator = set(accumulate(self._counts)), motion_vectors.Estimator(self._color)
        with spooling("for a sheet") as frames, spooling("for a sheet") as flows:

            def write(index: int, frame: NDArray[Any]) -> list[str]:
                frames.add(frame)
                if self._options.trims and self._color:
                    self.boxes.append(visible_box(frame))
                if self._options.motion_vectors:
                    for flow in estimator.add(frame, next(halfway), is_last=index + 1 in row_ends):
                        flows.add(flow)
                if index + 1 < sum(self._counts):
                    return []
                sheet = self._layout([boxes for boxes in (self.boxes, *companions) if boxes])
                return self._finish(sheet, frames, flows, together)

            with replacing_together() as together:
                yield write
        log_frames(self._planned.files[2:])

    def _layout(self, outputs: Sequence[Boxes]) -> Sheet:
        if not outputs:
            boxes = [Box(0, 0, *self._frame_size)] * sum(self._counts)
        elif self._columns:
            boxes = [enclosing(box for each in outputs for box in each)]
        else:
            # Motion vectors move a frame towards its neighbours, so it needs their room too.
            steps = (-1, 0, 1) if self._options.motion_vectors else (0,)
            boxes = [
                enclosing(each[end - count + (index + step) % count] for each in outputs for step in steps)
                for count, end in zip(self._counts, accumulate(self._counts), strict=True)
                for index in range(count)
            ]
        sheet = arranged(boxes, self._counts, self._columns, self._options.gutter)
        self._require_room(sheet)
        return sheet

    def _require_room(self, sheet: Sheet) -> None:
        path = self._options.path
        try:
            limits.require_texture(*sheet.size, (self._depth or 32) // 2)
        except FxloomError as error:
            where, advice = "a packed sheet", "fewer frames or a lower --scale"
            if isinstance(sheet, GridSheet):
                where = f"a sheet of {sheet.columns:,} by {sheet.rows:,} frames"
                advice = f"another number of columns, {advice}"
            raise FxloomError(f"cannot write {path}: in {where}, {error}; try {advice}") from None
        require_side(path, sheet.size, self._planned.format.name, self._planned.format.side)

    def _finish(self, sheet: Sheet, frames: Spool, flows: Spool, via: Replacer) -> list[str]:
        options, (path, atlas_path, *motion_path) = self._options, self._planned.files
        format, self.size = self._planned.format, sheet.size
        motion = self._write_motion(motion_path[0], sheet, flows, via) if motion_path else None
        # The others are premultiplied as they are written.
        straight = self._color and bool(format.alpha) and format is not EXR
        pixels = np.zeros((*sheet.size[::-1], 4), f"uint{self._depth}" if self._depth else "f")
        for index, frame in enumerate(frames):
            part = sheet.source(index).cut_from(frame)
            if straight and (options.premultiply or options.bleed):
                part = premultiplied(part) if options.premultiply else bleed_colors(part)
            paste(sheet, pixels, index, part)
        premultiply = self._color and (options.premultiply or not straight)
        described = atlas(
            sheet, path.name, self._frame_size, self._tags, self._planned.fps, premultiply, motion
        )
        notices = _write_atlas(atlas_path, described, via)
        return [*notices, *write_picture(path, pixels, color=self._color, via=via)]

    def _write_motion(self, path: Path, sheet: Sheet, flows: Spool, via: Replacer) -> MotionMap:
        # An engine's flipbook measures in cells. A packed sheet's cells differ, so there it is whole frames.
        unit = sheet.cell_size if isinstance(sheet, GridSheet) else self._frame_size
        scale, depth = motion_vectors.scale_for(flows, unit), self._options.depth or 8
        pixels = np.empty((*sheet.size[::-1], 4), f"uint{depth}")
        pixels[:] = motion_vectors.encoded(np.zeros((1, 1, 2)), unit, scale, depth)
        for index, flow in enumerate(flows):
            part = sheet.source(index).cut_from(motion_vectors.resized(flow, self._frame_size))
            paste(sheet, pixels, index, motion_vectors.encoded(part, unit, scale, depth))
        write_picture(path, pixels, color=False, via=via)
        return MotionMap(path.name, round(scale, 6))


def _write_atlas(path: Path, description: dict[str, Any], via: Replacer) -> list[str]:
    notices = []
    if is_edited(read_json_or_none(path)):
        with via(aside := unused_name(path, "edited")) as temporary:
            shutil.copyfile(path, temporary)
        notices.append(f"{path} has been edited, so it was moved to {aside.name}")
    with via(path) as temporary:
        temporary.write_text(json.dumps(description, indent=1) + "\n", "utf-8")
    return notices
