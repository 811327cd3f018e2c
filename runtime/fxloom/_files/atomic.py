"""Replaces files atomically.

On Linux new content has no name until it is complete, so even a killed process leaves no partial file.
"""

import errno
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from fxloom._base.errors import FxloomError

Replacer = Callable[[Path], AbstractContextManager[Path]]
_HANDLES = Path("/proc/self/fd")
_MAX_UNNAMED = 100
"""An unnamed file needs an open descriptor. Beyond this many, complete files wait under a hidden name."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, whose content replaces `path` if the block succeeds."""
    with replacing_together() as replacer, replacer(path) as temporary:
        yield temporary


@contextmanager
def replacing_together() -> Iterator[Replacer]:
    """Yield a function like `replacing`, whose files are all replaced only when this block succeeds."""
    moves: list[tuple[str, str, str]] = []  # As text, which is small, since a sequence may have a million.
    unnamed = ExitStack()

    @contextmanager
    def replacer(path: Path) -> Iterator[Path]:
        with reporting_os_errors(path), ExitStack() as own:
            target, mode = _inspect(path)
            target.parent.mkdir(parents=True, exist_ok=True)
            # Not named after the target, whose name may be as long as a name can be.
            temporary = target.with_name(f".fxloom-{os.urandom(6).hex()}.tmp")
            moves.append((str(path), str(temporary), str(target)))
            # `tempfile` would ignore the umask. A private file's new content is private from the start.
            draft = own.enter_context(_creating(path, temporary, 0o666 if mode is None else 0o600))
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            if mode is not None:
                with suppress(OSError):  # FAT and some network drives keep no permissions.
                    draft.chmod(mode)
            if len(moves) <= _MAX_UNNAMED:
                unnamed.enter_context(own.pop_all())

    try:
        with unnamed:
            yield replacer
        try:
            _move(moves)
        except KeyboardInterrupt:  # Too late: stopping now would leave some files new and others old.
            _move(move for move in moves if os.path.lexists(move[1]))
            raise
    except BaseException:
        for _, temporary, _ in moves:
            with suppress(OSError):
                Path(temporary).unlink()
        raise


@contextmanager
def _creating(path: Path, temporary: Path, mode: int) -> Iterator[Path]:
    """Yield a path for a new file, which is named `temporary` once the block succeeds."""
    handle = None
    if sys.platform == "linux" and _HANDLES.is_dir():
        with suppress(OSError):  # Not every file system has nameless files.
            handle = os.open(temporary.parent, os.O_TMPFILE | os.O_RDWR, mode)
    if handle is None:
        temporary.touch(mode, exist_ok=False)
        yield temporary
        return
    try:
        yield _HANDLES / str(handle)
        with reporting_os_errors(path):
            os.link(
                _HANDLES / str(handle), temporary, src_dir_fd=handle
            )  # `src_dir_fd` makes it follow the link.
    finally:
        os.close(handle)


def _move(moves: Iterable[tuple[str, str, str]]) -> None:
    for path, temporary, target in moves:
        with reporting_os_errors(Path(path)):
            Path(temporary).replace(target)


def require_writable(path: Path) -> None:
    """Fail now as `replacing` would fail later, and create nothing."""
    with reporting_os_errors(path):
        _inspect(path)


def _inspect(path: Path) -> tuple[Path, int | None]:
    """Return the file that `path` resolves to, and its permissions if it exists."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None:
        if stat.S_ISDIR(mode):
            raise OSError("it is a folder")
        if not stat.S_ISREG(mode):
            raise OSError("it is not a regular file")
        # A rename ignores the file's own permissions, and so does the superuser.
        if not (mode & 0o222 and os.access(path, os.W_OK)):
            raise OSError("the file is read-only")
    target = Path(os.path.realpath(path))
    folder = next((parent for parent in target.parents if parent.exists()), target.parent)
    if not folder.is_dir():
        raise OSError(os.strerror(errno.ENOTDIR))
    if not os.access(folder, os.W_OK | os.X_OK):
        raise OSError(f"the folder {folder} is read-only")
    return target, None if mode is None else stat.S_IMODE(mode)


@contextmanager
def reporting_os_errors(path: Path, action: str = "write") -> Iterator[None]:
    """Turn the system's errors into a message that names the file."""
    if "\0" in str(path):
        raise FxloomError(f"cannot {action} {str(path)!r}: a path cannot hold a null character")
    try:
        yield
    except OSError as error:
        reason = error.strerror or str(error)
        raise FxloomError(f"cannot {action} {path}: {reason[:1].lower()}{reason[1:]}") from error
