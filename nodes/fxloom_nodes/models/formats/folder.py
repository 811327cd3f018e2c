"""The files that a model names, found wherever its author's program said that they were."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from fxloom.node import FxloomError
from fxloom_nodes.models.formats.data import require

MAX_BYTES = 2**31
Stamp = tuple[int, ...]
_REMOTE = re.compile(r"//|[a-z][a-z0-9+.-]+:", re.IGNORECASE)
"""A network share, or a URI's scheme. A single letter is a Windows drive."""


def stamp(path: Path) -> Stamp:
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return ()


class Folder:
    """Reads for one model, and keeps its notices and the stamp of every path that decided the result."""

    def __init__(self, model: Path) -> None:
        self.model = model
        self.stamps: dict[Path, Stamp] = {}
        self.notices: list[str] = []
        self.stray_buffers: set[Path] = set()
        """Those that lie outside the model's folder tree. Any file can be read as a buffer."""
        self._pictures: dict[tuple[str, ...], bytes | None] = {}

    def read(self, path: Path) -> bytes:
        self.stamps[path] = stamp(path)
        try:
            size = path.stat().st_size
            if not path.is_file():
                raise FxloomError("it is a folder" if path.is_dir() else "it is not a regular file")
            require(size, MAX_BYTES, "bytes")
            return path.read_bytes()
        except (OSError, ValueError) as error:
            raise FxloomError(str(getattr(error, "strerror", None) or error).lower()) from None

    def named(self, what: str, *spellings: str) -> bytes:
        """The content of a file that the model names, in one way or several."""
        return self._find(what, spellings)[1]

    def buffer(self, name: str) -> bytes:
        path, content = self._find("buffer", (name,))
        trees = self.model.parent.resolve(), self.model.resolve().parent
        if not any(map(path.resolve().is_relative_to, trees)):
            self.stray_buffers.add(path)
        return content

    def _find(self, what: str, spellings: tuple[str, ...]) -> tuple[Path, bytes]:
        names = [re.sub(r"(?i)^file:(//)?(?=/)", "", name.replace("\\", "/")) for name in spellings if name]
        shown = f"the {what} {(names or [''])[0][:200]!r}"
        local = [name for name in names if not _REMOTE.match(name) and not _REMOTE.match(unquote(name))]
        if names and not local:
            raise FxloomError(f"{shown} is not a local file, and fxloom fetches nothing")
        for path in (path for name in local for path in self._places(name)):
            self.stamps[path] = stamp(path)
            if found := _in_any_case(path):
                try:
                    return found, self.read(found)
                except FxloomError as error:
                    raise FxloomError(f"{shown} cannot be read: {error}") from None
        raise FxloomError(f"{shown} is missing")

    def picture(self, *spellings: str) -> bytes | None:
        """A model can be drawn without a texture, so that is only worth a notice."""
        if spellings not in self._pictures:
            try:
                self._pictures[spellings] = self.named("texture", *spellings)
            except FxloomError as error:
                self._pictures[spellings] = None
                self.notices.append(f"{error}; the model is drawn without it")
        return self._pictures[spellings]

    def _places(self, name: str) -> Iterator[Path]:
        """Where it says, and then where such files end up once a model has left its author's machine."""
        here = self.model.parent
        for spelt in dict.fromkeys((unquote(name), name)):
            yield here / spelt
            for inside in ("", "textures", f"{self.model.stem}.fbm"):
                yield here / inside / spelt.rpartition("/")[2]


def _in_any_case(path: Path) -> Path | None:
    """Windows and macOS let a model spell a name in other capitals than its file has."""
    with suppress(OSError, ValueError, RecursionError):
        if path.exists():
            return path
        if path.parent != path and (parent := _in_any_case(path.parent)):
            name = path.name.casefold()
            return min((each for each in parent.iterdir() if each.name.casefold() == name), default=None)
    return None
