"""Errors and notices with a source location, formatted the same way everywhere."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class SourceLocation:
    """The file, node and input of a problem. A node inside groups is named by its path, as in `sea/waves`."""

    file: Path | None = None
    node: str | None = None
    input: str | None = None

    def at(self, input: str) -> "SourceLocation":
        return replace(self, input=input)

    def __str__(self) -> str:
        inside = [f"{kind} {name!r}" for kind, name in (("node", self.node), ("input", self.input)) if name]
        inside = [_abridged(text, 200) for text in inside]
        return ": ".join(filter(None, [_short_name(self.file) if self.file else "", ", ".join(inside)]))


def _short_name(file: Path) -> str:
    """Return a file's name for messages. A bundled graph has its gallery name, not its installed path."""
    match file.parts:
        case [*_, "fxloom_graphs", _]:
            return f"{file.stem} (gallery)"
        case [*_, "fxloom_graphs", "lib", _]:
            return f"lib:{file.stem}"
    return _abridged(str(file), 400)


def _abridged(text: str, max_length: int) -> str:
    """Shorten a text by cutting out its middle, since a message may quote megabytes of a user's input."""
    return text if len(text) <= max_length else f"{text[: max_length // 2]} ... {text[-max_length // 2 :]}"


NOWHERE = SourceLocation()


@dataclass(frozen=True)
class Problem:
    message: str
    place: SourceLocation = NOWHERE
    severity: Literal["error", "notice"] = "error"

    def __post_init__(self) -> None:
        object.__setattr__(self, "message", _abridged(self.message, 2000))

    def __str__(self) -> str:
        return ": ".join(filter(None, [str(self.place), self.message]))

    def to_json(self) -> dict[str, str | None]:
        return {
            "severity": self.severity,
            "file": str(self.place.file) if self.place.file else None,
            "node": self.place.node,
            "input": self.place.input,
            "message": self.message,
        }


class FxloomError(Exception):
    """An error in a graph or a file. Its text names the file, the node and the input."""

    _exit_code = 1

    def __init__(self, message: str, place: SourceLocation = NOWHERE) -> None:
        super().__init__(message, place)
        self._problem = Problem(message, place)

    def __str__(self) -> str:
        return str(self._problem)


class OutOfPlaceError(FxloomError):
    """A field is evaluated where it has no value. It may still get one if this graph is used as a group."""

    variable = ""


class UsageError(FxloomError):
    """A wrong call: an unknown parameter or output, or a value that does not fit."""

    _exit_code = 2


class OpenGLError(FxloomError):
    """OpenGL is not available, or does not work."""

    _exit_code = 3


class Notice(UserWarning):
    """Something worth knowing about a graph or a file that did not stop the work."""


@contextmanager
def located(place: SourceLocation) -> Iterator[None]:
    """Add `place` to any error raised in the block that has no location yet."""
    try:
        yield
    except FxloomError as error:
        if error._problem.place == NOWHERE:
            error._problem = replace(error._problem, place=place)
        raise


def suggest(name: str, known: Iterable[str], list_all: bool = True) -> str:
    """Return a hint for an unknown name: the closest known name, or else a short list of them all."""
    spelling = {option.casefold(): option for option in known}
    if near := get_close_matches(name.casefold()[:100], spelling, n=1):
        return f"; did you mean {spelling[near[0]]!r}?"
    return f"; choose from {', '.join(spelling.values())}" if list_all and 0 < len(spelling) <= 12 else ""
