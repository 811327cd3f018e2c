"""Loads the files that nodes read with their own code, such as models, look-up tables and shaders."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from threading import RLock
from typing import Any, BinaryIO, TypeVar

from fxloom._base.errors import FxloomError
from fxloom._files.stamps import file_stamp
from fxloom._ir.trace_context import current

T = TypeVar("T")
_DEFAULT_LIMIT = 2**28


class AssetFiles:
    """Opens the files of one asset, and records each of them as a dependency."""

    def __init__(self, path: Path) -> None:
        self.path = path
        """The absolute path of the asset's main file."""
        self._stamps: dict[Path, tuple[int, ...]] = {}
        self._barred: dict[Path, str] = {}

    def watch(self, path: Path, barred: str = "") -> None:
        """Records a path that affects the result, even one where there is no file yet.

        `barred` is a reason why `pack` and `export` must refuse to include the file.
        """
        self._stamps.setdefault(path, file_stamp(path))
        if barred:
            self._barred[path] = barred

    def open(self, path: Path | None = None, limit: int = _DEFAULT_LIMIT) -> BinaryIO:
        """Opens a file of at most `limit` bytes. The default is the main file."""
        path = path or self.path
        self.watch(path)
        try:
            size = path.stat().st_size
            if not path.is_file():
                raise FxloomError(
                    "it is a folder, not a file" if path.is_dir() else "it is not a regular file"
                )
            if size > limit:
                raise FxloomError(f"it has {size:,} bytes; the limit is {limit:,}")
            return path.open("rb")
        except (OSError, ValueError) as error:
            raise _read_error(error) from None

    def read(self, path: Path | None = None, limit: int = _DEFAULT_LIMIT) -> bytes:
        """Returns the content of a file of at most `limit` bytes. The default is the main file."""
        with self.open(path, limit) as file:
            try:
                return file.read()
            except OSError as error:
                raise _read_error(error) from None


def _read_error(error: Exception) -> FxloomError:
    return FxloomError(str(getattr(error, "strerror", None) or error).lower())


@dataclass(frozen=True)
class _CacheEntry:
    files: AssetFiles
    value: Any = None
    error: str | None = None

    def is_current(self) -> bool:
        return all(file_stamp(path) == stamp for path, stamp in self.files._stamps.items())


_caches: dict[tuple[str, str], OrderedDict[tuple[object, Path], _CacheEntry]] = {}
"""One least-recently-used cache for each parser. It is found by name, so closures cannot add caches."""
_lock = RLock()


def load_asset(path: Path, parse: Callable[[AssetFiles], T], kind: str = "", keep: int = 16) -> T:
    """Returns what `parse` makes of a file. It parses again only after one of the files it used has changed.

    Those files become dependencies of the node, even if parsing fails. With `kind`, such as "model", an
    error's message starts with "cannot read the model" and the path. The last `keep` results are cached.
    """
    key = parse, path.absolute()
    with _lock:
        cache = _caches.setdefault((parse.__module__, getattr(parse, "__qualname__", "")), OrderedDict())
        entry = cache.pop(key, None)
        if entry is None or not entry.is_current():
            entry = _parsed(AssetFiles(path.absolute()), parse)
        cache[key] = entry
        while len(cache) > keep:
            cache.popitem(last=False)
    if context := current.get(None):  # There is no trace while a node's ports are computed.
        for dependency in entry.files._stamps:
            context.watch_file(dependency, entry.files._barred.get(dependency, ""))
    if entry.error is not None:
        raise FxloomError(f"cannot read the {kind} {path}: {entry.error}" if kind else entry.error)
    value: T = entry.value
    return value


def _parsed(files: AssetFiles, parse: Callable[[AssetFiles], Any]) -> _CacheEntry:
    files.watch(files.path)
    try:
        return _CacheEntry(files, parse(files))
    except FxloomError as error:
        return _CacheEntry(files, error=str(error))
    except OSError as error:
        return _CacheEntry(files, error=str(_read_error(error)))
