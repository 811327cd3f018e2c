"""Finds the files that `--each` matches, and pairs them up."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import NamedTuple

from fxloom._base.errors import Problem, UsageError, suggest

_WILDCARD = re.compile(r"[*?]|\[.+?\]")


class Match(NamedTuple):
    """A file that a glob matched.

    It holds strings, which are smaller than paths, since there may be a million.
    """

    path: str
    folder: str
    """The part of its folder that wildcards matched."""
    stem: str
    core: str
    """The part of its stem that wildcards matched: `hero`, where `*_mask.png` finds `hero_mask.png`."""


class Pairing(NamedTuple):
    files: dict[str, Match]
    """The files, by the name of the input that each sets."""
    error: str = ""

    @property
    def lead(self) -> Match | None:
        """The file of the first glob, which names the output."""
        return next(iter(self.files.values()), None)


@dataclass(frozen=True)
class _Found:
    pattern: str
    matches: list[Match]
    nested: bool


def paired(
    patterns: Mapping[str, str], is_output: Callable[[str], bool]
) -> tuple[list[Pairing], list[Problem]]:
    """Pair each file of the first glob with one from every other. Also return notices of unpaired files."""
    every = {name: _find(name, glob, is_output) for name, glob in patterns.items()}
    (lead, first), *others = _without_overlaps(every).items()
    pairings, notices = [Pairing({lead: match}) for match in first.matches], []
    for name, found in others:
        by_folder = first.nested and found.nested
        index = defaultdict(list)
        for match in found.matches:
            for part in ("stem", "core"):
                index[part, match.folder if by_folder else "", getattr(match, part)].append(match)
        for at, pairing in enumerate(pairings):
            own = pairing.files[lead]
            folder = own.folder if by_folder else ""
            keys = [(part, folder, word) for word in (own.stem, own.core) for part in ("stem", "core")]
            partners = next((index[key] for key in keys if key in index), [])
            if len(partners) == 1:
                pairing.files[name] = partners[0]
            else:
                pairings[at] = pairing._replace(error=_unpaired(own, name, found.pattern, partners))
        used = {pairing.files[name] for pairing in pairings if name in pairing.files}
        if not used:
            raise UsageError(
                f"{pairings[0].error}, and neither does any other file; files are paired by their stems"
                f" or by what * matches in them, and --set {name}=FILE gives one file to all"
            )
        if spare := [match.path for match in found.matches if match not in used]:
            more = f" and {len(spare) - 3:,} more" if len(spare) > 3 else ""
            notices.append(Problem(f"no {lead} goes with {', '.join(spare[:3])}{more}", severity="notice"))
    return pairings, notices


def _unpaired(own: Match, name: str, pattern: str, partners: list[Match]) -> str:
    if partners:
        return f"{own.path} could go with the {name} {partners[0].path} or {partners[1].path}"
    return f"{own.path} has no {name} among {pattern}"


def _without_overlaps(every: dict[str, _Found]) -> dict[str, _Found]:
    """Remove from each glob the files of any narrower one.

    For example, `*.png` should not find the masks that `*_mask.png` finds.
    """
    paths = {name: {os.path.normpath(match.path) for match in each.matches} for name, each in every.items()}
    result = {}
    for name, found in every.items():
        taken = set[str]().union(*(other for other in paths.values() if other < paths[name]))
        kept = [match for match in found.matches if os.path.normpath(match.path) not in taken]
        result[name] = replace(found, matches=kept or found.matches)
    return result


def _find(name: str, pattern: str, is_output: Callable[[str], bool]) -> _Found:
    *folders, last = PurePath(os.path.expanduser(pattern)).parts or ("",)  # noqa: PTH111  It never raises.
    root = Path()
    while folders and (not _WILDCARD.search(folders[0]) or os.path.isdir(root / folders[0])):  # noqa: PTH112
        root /= folders.pop(0)  # A folder may well be called `sprites [old]`.
    literal = os.path.isfile(root / last) and not folders  # noqa: PTH113
    # Unlike `Path.glob`, this leaves out hidden files, such as the `._hero.png` of macOS.
    names = glob.glob(  # noqa: PTH207
        str(PurePath(*folders, glob.escape(last) if literal else last)), root_dir=root, recursive=True
    )
    fixed = _WILDCARD.split(PurePath(last).stem)
    before, after = (fixed[0], fixed[-1]) if len(fixed) > 1 else ("", "")
    matches = [
        Match(
            str(root / path), str(path.parent), path.stem, path.stem.removeprefix(before).removesuffix(after)
        )
        for path in map(PurePath, sorted(set(names), key=_natural_key))
        if not (os.path.isdir(root / path) or is_output(str(root / path)))  # noqa: PTH112
    ]
    if not matches:
        raise UsageError(f"--each {name}={pattern} matches no file{_hint(root, last)}")
    return _Found(pattern, matches, bool(folders) or last == "**")


def _natural_key(name: str) -> tuple[str, str]:
    """Return a natural sort key, by which `walk_2` comes before `walk_10`."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name), name


def _hint(root: Path, last: str) -> str:
    if not os.path.isdir(root):  # noqa: PTH112
        near = suggest(root.name, glob.glob("*", root_dir=root.parent), list_all=False)  # noqa: PTH207
        return f"; there is no folder {root}{near}"
    if os.path.isdir(root / last):  # noqa: PTH112
        return f"; for the pictures in that folder, write {root / last / '*.png'}"
    suffixes = {PurePath(name).suffix for name in glob.glob("*.*", root_dir=root)}  # noqa: PTH207
    return f"; the files in {root.absolute()} end in {', '.join(sorted(suffixes)[:8])}" if suffixes else ""
