"""The files that a model names, found wherever its author's program said that they were."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from fxloom.node import AssetFiles, FxloomError

MAX_BYTES = 2**31
_REMOTE = re.compile(r"//|[a-z][a-z0-9+.-]+:", re.IGNORECASE)
"""A network share, or a URI's scheme. A single letter is a Windows drive."""


class Folder:
    """Reads the files of one model, and collects its notices."""

    def __init__(self, files: AssetFiles) -> None:
        self.model, self._files = files.path, files
        self.notices: list[str] = []
        self._pictures: dict[tuple[str, ...], bytes | None] = {}

    def read(self, path: Path) -> bytes:
        return self._files.read(path, MAX_BYTES)

    def named(self, what: str, *spellings: str) -> bytes:
        """The content of a file that the model names, in one way or several."""
        return self._find(what, spellings)[1]

    def buffer(self, name: str) -> bytes:
        path, content = self._find("buffer", (name,))
        trees = self.model.parent.resolve(), self.model.resolve().parent
        if not any(map(path.resolve().is_relative_to, trees)):
            # Any file can be read as a buffer, so a model could otherwise leak private files.
            self._files.watch(path, "a model's buffers must lie in its own folder tree")
        return content

    def _find(self, what: str, spellings: tuple[str, ...]) -> tuple[Path, bytes]:
        names = [re.sub(r"(?i)^file:(//)?(?=/)", "", name.replace("\\", "/")) for name in spellings if name]
        shown = f"the {what} {(names or [''])[0][:200]!r}"
        local = [name for name in names if not _REMOTE.match(name) and not _REMOTE.match(unquote(name))]
        if names and not local:
            raise FxloomError(f"{shown} is not a local file, and fxloom fetches nothing")
        for path in (path for name in local for path in self._places(name)):
            self._files.watch(path)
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
