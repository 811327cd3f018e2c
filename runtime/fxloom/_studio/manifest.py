"""Putting a pack in its folder. A list of hashes there tells which files are a pack's, and untouched."""

import hashlib
import json
import os
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePath

from fxloom._files.atomic import replacing_together, require_writable
from fxloom._problems import FxloomError

NAME = ".fxloom-pack"


def install(staged: Path, folder: Path, graph: PurePath, sources: Collection[Path]) -> list[Path]:
    """All of the files or none, and the graph last. What only its earlier pack had is then removed."""
    names = sorted(path.relative_to(staged).as_posix() for path in staged.rglob("*") if path.is_file())
    new = {name: _hash(staged / name) for name in sorted(names, key=lambda name: name == graph.name)}
    packs, originals = _read(folder / NAME), set(map(os.path.realpath, sources))
    earlier = packs.pop(graph.name, {})
    shared = {name for other in packs.values() for name in other}

    def is_ours(name: str) -> bool:
        path = folder / name
        inside = Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
        own = inside and name not in shared and os.path.realpath(path) not in originals
        return own and name in earlier and _hash(path) == earlier[name]

    changed = [name for name in new if _hash(folder / name) != new[name]]
    for name in changed:
        require_writable(folder / name)
        if os.path.lexists(folder / name) and not is_ours(name):
            raise FxloomError(
                f"{folder / name} is not as an earlier pack of this graph left it, so it is kept;"
                " move it, or choose another folder"
            )
    stale = [name for name in earlier if name not in new and is_ours(name)]
    # A file that was there before the pack stays its owner's.
    listed = {
        name: hash for name, hash in new.items() if name in changed or name in earlier or name in shared
    }
    with replacing_together() as replacing:
        for name in changed:
            with replacing(folder / name) as temporary:
                shutil.copyfile(staged / name, temporary)
        with replacing(folder / NAME) as temporary:
            temporary.write_text(json.dumps({**packs, graph.name: listed}, indent=1, sort_keys=True) + "\n")
    for name in stale:
        with suppress(OSError):
            (folder / name).unlink()
            for parent in PurePath(name).parents[:-1]:
                (folder / parent).rmdir()
    return [folder / graph, *(folder / name for name in names if name != graph.name)]


def _hash(path: Path) -> str | None:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _read(path: Path) -> dict[str, dict[str, str | None]]:
    """By graph, as several may share a folder. Without a sound list, no file counts as a pack's."""
    with suppress(OSError, ValueError, RecursionError, AttributeError):
        return {
            graph: files for graph, files in json.loads(path.read_bytes()).items() if isinstance(files, dict)
        }
    return {}
