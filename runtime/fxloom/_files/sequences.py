"""Removes the old frames that remain when a sequence is rendered over a longer one, if fxloom wrote them.

A checksum of each frame that fxloom writes is logged in the user's cache, so that the output folder holds
nothing but frames. The log goes by a frame's name and content, so it still holds after the folder has moved.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import count
from pathlib import Path

from isal import isal_zlib

from fxloom._files.atomic import reporting_os_errors
from fxloom._files.cache_folder import cache_folder
from fxloom._files.guard import WriteGuard, unused_name

_ENTRY_BYTES = 16
_MAX_LOG_BYTES = 2_000_000 * _ENTRY_BYTES


def _log_of(frame: Path) -> Path:
    """Return the path of a frame's log, which all the frames of a sequence share."""
    name = os.fsencode(re.sub("[0-9]+", "#", frame.name).casefold())
    return cache_folder("sequences") / blake2b(name, digest_size=_ENTRY_BYTES).hexdigest()


def _entry_of(frame: Path) -> bytes:
    content = frame.read_bytes()
    summary = frame.name.casefold(), len(content), isal_zlib.crc32(content)
    return blake2b(ascii(summary).encode(), digest_size=_ENTRY_BYTES).digest()


def log_frames(frames: Iterable[Path]) -> None:
    """Record that fxloom wrote these frames. If that fails, they later count as someone else's."""
    logs: dict[Path, bytearray] = {}
    with suppress(OSError):
        for frame in frames:
            logs.setdefault(_log_of(frame), bytearray()).extend(_entry_of(frame))
        for log, entries in logs.items():
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("ab") as file:
                file.write(entries)
                is_full = file.tell() > _MAX_LOG_BYTES
            if is_full:
                log.write_bytes(log.read_bytes()[-_MAX_LOG_BYTES // 2 :])


class FrameLog:
    """Recognises the frames that fxloom wrote and that have not changed since."""

    def __init__(self) -> None:
        self._entries: dict[Path, set[bytes]] = {}

    def has(self, frame: Path) -> bool:
        with suppress(OSError):
            if (log := _log_of(frame)) not in self._entries:
                data = log.read_bytes()
                self._entries[log] = {data[i : i + _ENTRY_BYTES] for i in range(0, len(data), _ENTRY_BYTES)}
            return frame.is_file() and _entry_of(frame) in self._entries[log]
        return False


@dataclass
class OldTail:
    """The files that are numbered past the last frame of a new sequence."""

    own: list[Path] = field(default_factory=list)
    """fxloom wrote these, and deletes them."""
    adjacent: list[Path] = field(default_factory=list)
    """Other files that directly follow the new frames, and so would be read as part of them."""
    after_gap: list[Path] = field(default_factory=list)
    """Other files, after a gap."""

    def objections(self) -> Iterator[str]:
        if self.adjacent:
            yield (
                f"{_listed(self.adjacent)} would be read as part of the new sequence,"
                " and fxloom deletes only unchanged frames that it wrote itself"
            )

    def clear(self) -> Iterator[str]:
        """Delete or rename the old frames, and yield notices. Call this once the new frames are in place."""
        for frame in reversed(self.own):
            with reporting_os_errors(frame, "delete"):
                frame.unlink(missing_ok=True)
        for frame in self.adjacent:
            with reporting_os_errors(frame, "rename"):
                frame.rename(unused_name(frame, "old"))
        if self.own:
            yield f"removed {_listed(self.own)}, left over from a longer render"
        if self.adjacent:
            yield f"added .old to the name of {_listed(self.adjacent)}, to end the sequence before that"
        if self.after_gap:
            yield f"kept {_listed(self.after_gap)}, which fxloom may not delete; the sequence now has a gap"


def _listed(frames: list[Path]) -> str:
    return f"{frames[0]} to {frames[-1].name}" if frames[1:] else str(frames[0])


def find_old_tail(
    frame_path: Callable[[int], Path],
    start: int,
    may_delete: Callable[[Path], bool],
    guard: WriteGuard,
    listed: Mapping[int, Path],
) -> OldTail:
    """Find the old frames from number `start` on. `listed` adds those after a gap, or with other padding."""
    frames = {number: path for number, path in listed.items() if number >= start}
    for number in count(start):
        if os.path.lexists(path := frame_path(number)):
            frames[number] = path
        elif number not in frames:
            break
    tail = OldTail()
    for number, path in sorted(frames.items()):
        if path == frame_path(number) and may_delete(path):
            tail.own.append(path)
        elif number == start + len(tail.adjacent) and not (guard.force and guard.is_input(path)):
            tail.adjacent.append(path)
        else:
            tail.after_gap.append(path)
    return tail
