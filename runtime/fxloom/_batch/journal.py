"""Which jobs of a batch are done, so that it can resume.

A job's entry is a hash of its recipe and of the files that it wrote. So a job counts as done only while its
graph, values and inputs are the same and its outputs are untouched. Each file has an entry too, by which a
glob that reaches the output folder knows it from an input. The journal is a cache: it lies with the user's
other caches and not among the pictures, and losing it loses no picture.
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
_SECONDS_KEPT = 90 * 24 * 3600


def digest(*parts: object) -> bytes:
    return blake2b(ascii(parts).encode(), digest_size=_ENTRY_BYTES).digest()


def fingerprint(files: Iterable[str | Path]) -> bytes:
    """It changes when a file does, and is the same on each machine that shares them."""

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
        self._holding: list[bytes] = []
        self.notices: list[Problem] = []
        with suppress(OSError):
            content = self._path.read_bytes()
            self._earlier = {content[at : at + _ENTRY_BYTES] for at in range(0, len(content), _ENTRY_BYTES)}

    def is_done(self, recipe: bytes, files: Iterable[str]) -> bool:
        return bool(self._earlier) and self._holds(digest(recipe, fingerprint(files)))

    def wrote(self, file: str) -> bool:
        """Whether an earlier run wrote it, by whatever recipe, and it is untouched."""
        return bool(self._earlier) and self._holds(_entry_of(file))

    def _holds(self, entry: bytes) -> bool:
        if holds := entry in self._earlier:
            self._holding.append(entry)
        return holds

    def begin(self) -> None:
        """Keep only the entries that were found to hold, and drop the journals of batches long past."""
        try:
            with replacing(self._path) as temporary:
                temporary.write_bytes(b"".join(self._holding))
        except FxloomError as error:
            self._give_up(str(error))
        with suppress(OSError):
            for other in self._path.parent.iterdir():
                if time.time() - other.stat().st_mtime > _SECONDS_KEPT:
                    other.unlink()

    def add(self, recipe: bytes, written: bytes, files: Iterable[str]) -> None:
        """An entry that a kill cuts short matches no job."""
        try:
            if not self.notices:
                with self._path.open("ab") as file:
                    file.write(b"".join([digest(recipe, written), *map(_entry_of, files)]))
        except OSError as error:
            self._give_up(f"cannot write {self._path}: {error.strerror}")

    def _give_up(self, reason: str) -> None:
        self.notices = [Problem(f"{reason}; --resume will do this work again", severity="notice")]
