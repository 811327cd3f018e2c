"""Reads a sprite sheet's JSON atlas as an animation: fxloom's own, TexturePacker's or Aseprite's."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fxloom._base import limits
from fxloom._base.errors import FxloomError
from fxloom._base.json import as_utf8
from fxloom._media.animation import LazyFrames, StoredAnimation
from fxloom._media.stored import StoredImage


class _Cell(NamedTuple):
    box: tuple[int, ...]
    """Left, top, width and height in the sheet."""
    rotated: bool
    offset: tuple[int, ...]
    size: tuple[int, ...]
    """The frame's size before its transparent border was trimmed."""
    seconds: float


def is_json(path: Path) -> bool:
    """Recognise JSON by its extension or its first bytes, since some engines name an atlas `.txt`."""
    with path.open("rb") as file:
        head = file.read(64)
    return path.suffix.lower() == ".json" or bool(re.match(rb'\s*\{\s*"', as_utf8(head)))


def atlas(path: Path, fps: float, read: Callable[[Path], StoredImage]) -> StoredAnimation:
    """Open an atlas. Its frames play in the listed order, at `fps` unless it has its own timing."""
    limits.require(path.stat().st_size, limits.GRAPH_BYTES, "the atlas has {} bytes")
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        where = f" ({error})" if isinstance(error, json.JSONDecodeError) else ""  # The others quote the file.
        raise FxloomError(f"the atlas is not valid JSON{where}") from error
    entries, meta = (content.get(key) if isinstance(content, dict) else None for key in ("frames", "meta"))
    entries = list(entries.values()) if isinstance(entries, dict) else entries
    if not (
        entries
        and isinstance(entries, list)
        and isinstance(meta, dict)
        and isinstance(meta.get("image"), str)
    ):
        raise FxloomError(
            'it is JSON, but not a sprite sheet\'s atlas, which has "frames" and "meta" with an "image"'
        )
    exact = meta.get("fps")  # Durations are rounded to milliseconds.
    cells = [_cell(entry, index, exact or fps, bool(exact)) for index, entry in enumerate(entries)]
    sheet = read(path.parent / meta["image"].replace("\\", "/"))
    sheet = replace(sheet, premultiplied=sheet.premultiplied or meta.get("premultiplied") is True)
    height, width = sheet.samples.shape[:2]
    for index, ((left, top, across, down), *_) in enumerate(cells):
        if left + across > width or top + down > height:
            raise FxloomError(f"frame {index} lies outside {meta['image']}, which is {width}x{height}")

    def play(entry: int) -> LazyFrames:
        return (partial(_cut, sheet, cell) for cell in cells[entry:])

    times = [0, *accumulate(cell.seconds for cell in cells)]
    in_milliseconds = not exact and any("duration" in entry for entry in entries)
    slack = 0.0005 if in_milliseconds else 0
    return StoredAnimation(
        times, slack, range(len(cells)), play, has_own_timing=bool(exact) or in_milliseconds
    )


def _cell(entry: Any, index: int, fps: Any, steady: bool) -> _Cell:
    def whole(part: Any, keys: str) -> tuple[int, ...]:
        numbers = tuple(int(part[key]) for key in keys)
        if any(n != part[key] or n < (key in "wh") for n, key in zip(numbers, keys, strict=True)):
            raise ValueError
        return numbers

    try:
        left, top, *extent = whole(entry["frame"], "xywh")
        offset = whole(entry.get("spriteSourceSize", {"x": 0, "y": 0}), "xy")
        size = whole(entry.get("sourceSize", entry["frame"]), "wh")
        seconds = 1 / fps if steady or "duration" not in entry else entry["duration"] / 1000
        if not 0 < seconds < 1e9:
            raise ValueError
    except (KeyError, TypeError, ValueError, OverflowError):
        raise FxloomError(
            f'frame {index} of the atlas needs a "frame" of whole x, y, w and h, and a duration above 0'
        ) from None
    limits.require_texture(size[0], size[1], 4)
    rotated = entry.get("rotated") is True
    return _Cell((left, top, *(extent[::-1] if rotated else extent)), rotated, offset, size, seconds)


def _cut(sheet: StoredImage, cell: _Cell) -> StoredImage:
    left, top, width, height = cell.box
    samples = np.rot90(sheet.samples[top : top + height, left : left + width], int(cell.rotated))
    window = -cell.offset[0], -cell.offset[1], cell.size[0], cell.size[1]
    return replace(sheet, samples=samples.copy(), window=window, orientation=1)
