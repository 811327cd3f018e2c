"""Telling that a file has changed, without reading it."""

from contextlib import suppress
from pathlib import Path

from fxloom._files.numbering import members, names_sequence


def stamp(path: Path) -> tuple[int, ...]:
    """What changes when a file does, or any of a sequence. Empty if there is none."""
    with suppress(OSError, ValueError):
        if names_sequence(path):
            frames = tuple((number, stamp(each)) for number, each in members(path).items())
            return (hash(frames),) if frames else ()
        status = path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return ()
