"""The files that a render changes, checked against the rule in `_files/guard.py`."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, count
from pathlib import Path

from fxloom._files.generated import read_json_or_none
from fxloom._files.guard import WriteGuard, is_same_file
from fxloom._files.numbering import is_numbered, members, numbered
from fxloom._files.sequences import FrameLog, OldTail, find_old_tail
from fxloom._render.variations import fields_in


def output_folder(pattern: Path) -> Path:
    """Returns the folder that the user named: the part of the path above any `####` or field."""
    return next(parent for parent in pattern.parents if not (is_numbered(parent) or fields_in(parent)))


def old_tail(pattern: Path, folder: Path, start: int, guard: WriteGuard) -> OldTail:
    """Returns the frames that an earlier, longer sequence left, from number `start` on."""
    log, listed = FrameLog(), {}
    if not is_numbered(pattern.parent):
        with suppress(OSError):
            listed = members(pattern)

    def may_delete(frame: Path) -> bool:
        return log.has(frame) and guard.may_delete(frame, folder)

    return find_old_tail(partial(numbered, pattern), start, may_delete, guard, listed)


def atlas_path(sheet: Path) -> tuple[Path, list[str]]:
    """Returns the path of a sheet's atlas, and notices.

    `fire.png` goes with `fire.json`, but that may well be the graph, a take or another picture's atlas.
    """
    path = next(name for name in _atlas_names(sheet) if _is_free_for(name, sheet))
    if path == (usual := sheet.with_suffix(".json")):
        return path, []
    content = read_json_or_none(usual)
    is_graph = isinstance(content, dict) and content.get("format") == "fxloom"
    other = "a graph" if is_graph else "not this sheet's atlas"
    return path, [f"{usual} is {other}, so the atlas is {path.name}"]


def _atlas_names(sheet: Path) -> Iterator[Path]:
    yield sheet.with_suffix(".json")
    yield sheet.with_suffix(".atlas.json")
    yield from (sheet.with_suffix(f".atlas{number}.json") for number in count(2))


def _is_free_for(path: Path, sheet: Path) -> bool:
    if not os.path.lexists(path) or (path.is_file() and not path.stat().st_size):
        return True
    match read_json_or_none(path):
        case {"meta": {"app": "fxloom", "image": str(image)}}:
            described = path.parent / image
            return image == sheet.name or is_same_file(described, sheet) or not os.path.lexists(described)
        case {"frames": [], "meta": {"image": sheet.name}}:
            return True
    return False


def motion_path(sheet: Path, atlas: Path) -> tuple[Path, list[str]]:
    """Returns the path of a sheet's motion vectors, and notices. It passes over someone else's files."""
    match read_json_or_none(atlas):
        case {"meta": {"motionVectors": {"image": str(listed)}}}:
            pass
        case _:
            listed = ""
    usual, log = sheet.with_suffix(".motion.png"), FrameLog()
    names = chain([usual], (sheet.with_suffix(f".motion{number}.png") for number in count(2)))
    path = next(name for name in names if name.name == listed or not os.path.lexists(name) or log.has(name))
    return path, [f"{usual} is not this sheet's, so its motion vectors are {path.name}"] * (path != usual)
