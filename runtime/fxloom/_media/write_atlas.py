"""Describes a sprite sheet in the "JSON array" layout of TexturePacker and Aseprite, which engines import."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from fxloom._media.sheet import Box, GridSheet, Sheet, arranged


class Tag(NamedTuple):
    """One animation in a sheet. A sheet's only animation has no name."""

    name: str
    numbers: range


class MotionMap(NamedTuple):
    """The file of a sheet's motion vectors, and the motion in a frame that its largest value stands for."""

    image: str
    scale: float


def atlas(
    sheet: Sheet,
    image: str,
    frame_size: tuple[int, int],
    tags: Sequence[Tag],
    fps: float,
    premultiplied: bool,
    motion: MotionMap | None,
) -> dict[str, Any]:
    frames: list[dict[str, Any]] = []
    ranges = []
    for tag in tags:
        prefix, first = "_".join(filter(None, [Path(image).stem, tag.name])), len(frames)
        for index, number in enumerate(tag.numbers):
            cell, source = sheet.cell(first + index), sheet.source(first + index)
            frames.append(
                {
                    "filename": f"{prefix}_{number:04d}",
                    "frame": source._replace(x=cell.x + sheet.gutter, y=cell.y + sheet.gutter)._asdict(),
                    "rotated": False,
                    "trimmed": source != (0, 0, *frame_size),
                    "spriteSourceSize": source._asdict(),
                    "sourceSize": dict(zip("wh", frame_size, strict=True)),
                    "duration": round((index + 1) * 1000 / fps) - round(index * 1000 / fps),
                }
            )
        if tag.name:
            ranges.append({"name": tag.name, "from": first, "to": len(frames) - 1, "direction": "forward"})
    meta = {
        "app": "fxloom",
        "image": image,
        "size": dict(zip("wh", sheet.size, strict=True)),
        "scale": "1",
        "fps": fps,
        **({"columns": sheet.columns, "rows": sheet.rows} if isinstance(sheet, GridSheet) else {}),
        "gutter": sheet.gutter,
        "premultiplied": premultiplied,
        **({"frameTags": ranges} if ranges else {}),
        **({"motionVectors": motion._asdict()} if motion else {}),
    }
    return {"frames": frames, "meta": meta}


def is_edited(content: Any) -> bool:
    """Whether one of fxloom's atlases differs from what its own settings give, as when tags were added."""
    if not (isinstance(content, dict) and content.get("frames")):
        return False
    with suppress(LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        frames, meta, tags = content["frames"], content["meta"], []
        for each in meta.get("frameTags", [{"name": "", "from": 0, "to": len(frames) - 1}]):
            own = frames[each["from"] : each["to"] + 1]
            first = int(own[0]["filename"].rpartition("_")[2])
            tags.append(Tag(each["name"], range(first, first + len(own))))
        boxes = [Box(**frame["spriteSourceSize"]) for frame in frames]
        sheet = arranged(boxes, [len(tag.numbers) for tag in tags], meta.get("columns"), meta["gutter"])
        size = frames[0]["sourceSize"]["w"], frames[0]["sourceSize"]["h"]
        motion = MotionMap(**meta["motionVectors"]) if "motionVectors" in meta else None
        written = atlas(sheet, meta["image"], size, tags, meta["fps"], meta["premultiplied"], motion)
        return bool(json.loads(json.dumps(written)) != content)
    return True
