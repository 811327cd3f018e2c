"""The one rule for every writer: no command replaces or deletes a file that is not its to change.

A command may replace a file that the user named as its output, or that an earlier run of it wrote. It never
changes one of the graph's inputs, or a file that lies outside the output folder once links are followed.
`--force` overrides a refusal to replace a file, but never makes a command delete one.

`WriteGuard` holds the part that applies to every file. Where a command chooses the names itself, it must also
tell its own files from other people's: `generated.py` does that for exports and packs, and `sequences.py` for
numbered frames.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import count
from pathlib import Path

from fxloom._base.errors import FxloomError, UsageError

AnyPath = str | Path
FileIdentity = tuple[int, int] | str
_MAX_LISTED = 5


class WriteRefusedError(FxloomError):
    """Files would be replaced that are not the command's to change. Nothing has been written."""

    reasons: Sequence[str] = ()
    """The first few, in words that suit both the command line and the editor."""


class OverwritesInputError(WriteRefusedError, UsageError):
    """The user named an input file as an output."""


def real_path(path: AnyPath) -> Path:
    """Resolve all links in a path. Unlike `Path.resolve`, this does not fail on a loop of links."""
    return Path(os.path.realpath(path))


def file_identity(path: AnyPath) -> FileIdentity | None:
    """Return a key that all names of a file share, such as links or other letter case.

    It is None for a missing file.
    """
    with suppress(OSError, ValueError):
        status = os.stat(path)  # noqa: PTH116  It spares a Path for each of many files.
        # Some network drives number all their files 0.
        return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(os.path.realpath(path))
    return None


def is_same_file(a: AnyPath, b: AnyPath) -> bool:
    identity = file_identity(a)
    return identity is not None and identity == file_identity(b)


def _is_within(path: AnyPath, folder: AnyPath) -> bool:
    """Return whether a path is inside a folder.

    One with a null character passes, and fails later when written.
    """
    return "\0" in str(path) or real_path(path).is_relative_to(real_path(folder))


class WriteGuard:
    """Decides which files one command may change."""

    def __init__(self, inputs: Callable[[], Iterable[AnyPath]] = tuple, force: bool = False) -> None:
        """Finding the inputs takes time, so `inputs` is only called once an output turns out to exist."""
        self._find_inputs, self.force = inputs, force
        self._is_within = cache(_is_within)  # A sequence asks the same for each of its frames.

    @cached_property
    def _inputs(self) -> set[FileIdentity | None]:
        return set(map(file_identity, self._find_inputs()))

    def is_input(self, path: AnyPath) -> bool:
        identity = file_identity(path)
        return identity is not None and identity in self._inputs

    def leaves(self, path: AnyPath, folder: AnyPath) -> bool:
        """Whether a path leads out of a folder. The folder itself may be a link, since the user named it."""
        parent, name = os.path.split(text := str(path))
        is_plain = name != ".." and not os.path.islink(text)  # noqa: PTH114
        return not self._is_within(parent if is_plain else text, folder)

    def may_delete(self, path: Path, folder: Path) -> bool:
        """Return whether a file that the command wrote earlier may be deleted.

        A link may not: fxloom writes none.
        """
        return not (self.leaves(path, folder) or os.path.islink(path) or self.is_input(path))  # noqa: PTH114

    def require(
        self, outputs: Iterable[tuple[AnyPath, AnyPath]], reasons: Iterable[str] = (), named: bool = True
    ) -> None:
        """Refuse unless each file, given with its output folder, may be written.

        `reasons` are the caller's own objections. All are reported together, since `--force` overrides all.
        If the user `named` an input as an output, that is a usage error, which has its own exit code.
        """
        if self.force:
            return
        inputs, links = [], []
        for path, folder in outputs:
            if self.is_input(path):
                inputs.append(f"the output {path} would overwrite an input")
            elif self.leaves(path, folder):
                links.append(f"{path} leads out of the output folder through a link, to {real_path(path)}")
        if found := [*inputs, *links, *reasons]:
            shown = found[:_MAX_LISTED]
            if len(found) > _MAX_LISTED:
                shown.append(f"and {len(found) - _MAX_LISTED:,} more")
            kind = OverwritesInputError if inputs and named else WriteRefusedError
            error = kind(f"{'; '.join(shown)}. Nothing was written; choose another output, or add --force")
            error.reasons = shown
            raise error

    def require_file(self, path: Path) -> None:
        """Refuse unless a single output that the user named may be written."""
        self.require([(path, path.parent)])


def unused_name(path: Path, suffix: str) -> Path:
    """Return `NAME.edited` for the suffix `edited`, or `NAME.2.edited` and so on if that is taken."""
    names = (f"{path.name}.{suffix}" if n == 1 else f"{path.name}.{n}.{suffix}" for n in count(1))
    return next(other for other in map(path.with_name, names) if not os.path.lexists(other))
