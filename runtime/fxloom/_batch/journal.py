"""Records which jobs of a batch are done, so that the batch can resume.

A job's entry is a hash of its inputs and of the files that it wrote. So a job counts as done only while its
graph, values and inputs are the same and its outputs are untouched. Each output file has an entry too, so
that a glob which reaches the output folder does not take it for an input. The journal is kept in the user's
cache folder, and losing it loses no picture.
"""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from fxloom._base.errors import FxloomError, Problem
from fxloom._files.atomic import replacing
from fxloom._files.cache_folder import cache_folder

_ENTRY_BYTES = 16
_MAX_AGE_SECONDS = 90 * 24 * 3600


def digest(*parts: object) -> bytes:
    return blake2b(ascii(parts).encode(), digest_size=_ENTRY_BYTES).digest()


def fingerprint(files: Iterable[str | Path]) -> bytes:
    """Return a hash of the files' sizes and modification times, which is the same on every machine."""

    def stamps() -> Iterator[tuple[int, int] | None]:
        for file in files:
            try:
                status = os.stat(file)  # noqa: PTH116  It spares a Path for each of many files.
                yield status.st_size, status.st_mtime_ns
            except (OSError, ValueError):
                yield None

    return digest(*stamps())


def _entry_of(file: str) -> bytes:
    return digest(os.path.abspath(file), fingerprint([file]))  # noqa: PTH100


class Journal:
    def __init__(self, name: bytes) -> None:
        self._path = cache_folder("batches") / name.hex()
        self._earlier: set[bytes] = set()
        self._valid_entries: list[bytes] = []
        self.notices: list[Problem] = []
        with suppress(OSError):
            content = self._path.read_bytes()
            self._earlier = {content[at : at + _ENTRY_BYTES] for at in range(0, len(content), _ENTRY_BYTES)}

    def is_done(self, input_hash: bytes, files: Iterable[str]) -> bool:
        return bool(self._earlier) and self._keep_if_valid(digest(input_hash, fingerprint(files)))

    def wrote(self, file: str) -> bool:
        """Return whether an earlier run wrote this file, with any settings, and it is untouched."""
        return bool(self._earlier) and self._keep_if_valid(_entry_of(file))

    def _keep_if_valid(self, entry: bytes) -> bool:
        if is_valid := entry in self._earlier:
            self._valid_entries.append(entry)
        return is_valid

    def begin(self) -> None:
        """Keep only the entries that are still valid, and delete the journals of old batches."""
        try:
            with replacing(self._path) as temporary:
                temporary.write_bytes(b"".join(self._valid_entries))
        except FxloomError as error:
            self._give_up(str(error))
        with suppress(OSError):
            for other in self._path.parent.iterdir():
                if time.time() - other.stat().st_mtime > _MAX_AGE_SECONDS:
                    other.unlink()

    def add(self, input_hash: bytes, written: bytes, files: Iterable[str]) -> None:
        """Record a finished job. If the process is killed while writing, the partial entry matches no job."""
        try:
            if not self.notices:
                with self._path.open("ab") as file:
                    file.write(b"".join([digest(input_hash, written), *map(_entry_of, files)]))
        except OSError as error:
            self._give_up(f"cannot write {self._path}: {error.strerror}")

    def _give_up(self, reason: str) -> None:
        self.notices = [Problem(f"{reason}; --resume will do this work again", severity="notice")]
