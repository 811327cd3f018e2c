"""Resolves the paths in a graph, and rewrites them for another folder."""

import os
from pathlib import Path

from fxloom._base.errors import FxloomError, suggest
from fxloom._base.gallery import folder, groups

BUNDLED = "lib:"


def locate(reference: str, base: Path) -> Path:
    """Return the file that a path in a graph refers to. `lib:ocean` and `lib:assets/hero.png` are bundled."""
    reference = reference.replace("\\", "/")
    if not reference.startswith(BUNDLED):
        return base / reference
    name = reference.removeprefix(BUNDLED)
    if Path(name).suffix:
        return folder() / name
    if name not in (found := groups()):
        raise FxloomError(f"there is no bundled group {name!r}{suggest(name, found)}")
    return found[name]


def rebase(reference: str, old: Path, new: Path) -> str:
    """Rewrite a path that is relative to the folder `old`, for a graph in the folder `new`."""
    if not reference or reference.startswith(BUNDLED):
        return reference
    reference = reference.replace("\\", "/")
    if old.resolve() == new.resolve() or Path(reference).is_absolute():
        return reference
    target = (old / reference).parent.resolve() / Path(reference).name
    if target.is_relative_to(folder().resolve()):
        return BUNDLED + target.relative_to(folder().resolve()).as_posix()
    if target.drive != new.resolve().drive:
        return target.as_posix()
    return Path(os.path.relpath(target, new.resolve())).as_posix()
