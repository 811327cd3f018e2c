"""Paths in which `####` stands for a frame's number."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_MARKS = re.compile("#{2,}")


def is_numbered(path: Path) -> bool:
    return bool(_MARKS.search(str(path)))


def numbered(path: Path, number: int) -> Path:
    return Path(_MARKS.sub(lambda marks: f"{number:0{len(marks[0])}d}", str(path)))


@dataclass(frozen=True)
class NumberedPaths(Sequence[Path]):
    """The paths of a range of frames. Each is made on demand, since there may be a million."""

    pattern: Path
    numbers: range

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, at: int | slice) -> Any:
        found = self.numbers[at]
        return (
            NumberedPaths(self.pattern, found) if isinstance(found, range) else numbered(self.pattern, found)
        )


def names_sequence(path: Path) -> bool:
    """Whether a path to read stands for numbered files, and not for one with `##` in its name."""
    return bool(_MARKS.search(path.name)) and not os.path.lexists(path)


def members(pattern: Path) -> dict[int, Path]:
    """Return the files that a name with `####` matches, by frame number. The padding may differ."""
    name = re.compile("([0-9]+)".join(map(re.escape, _MARKS.split(pattern.name))))
    matches = filter(None, map(name.fullmatch, sorted(os.listdir(pattern.parent))))  # noqa: PTH208  Faster.
    found: dict[int, Path] = {}
    for match in matches:
        number = int(match[1])
        if number not in found or match[0] == numbered(Path(pattern.name), number).name:
            found[number] = pattern.with_name(match[0])
    return dict(sorted(found.items()))
