"""Finding files: the bundled graphs, and the paths that a graph names."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path

from fxloom._problems import FxloomError, suggest

BUNDLED = "lib:"


@cache
def folder() -> Path:
    return Path(str(files("fxloom_graphs") / "lib")).parent  # The package itself has no plain path.


def graphs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder().glob("*.json"))}


def groups() -> dict[str, Path]:
    """What `lib:` can name. A group hides the gallery graph of its name."""
    return graphs() | {path.stem: path for path in sorted(folder().glob("lib/*.json"))}


def find_graph(name: str | os.PathLike[str]) -> Path:
    """A graph by its path, or failing that by its name in the gallery."""
    path = Path(name)
    if os.path.isfile(path) or path.suffix or str(name) != path.name:  # noqa: PTH113  It never raises.
        return path
    gallery = graphs()
    if path.name not in gallery:
        near = suggest(path.name, [*gallery, *(other.name for other in Path().glob("*.json"))])
        raise FxloomError(f"{path.name!r} is neither a graph file nor a gallery graph{near}")
    return gallery[path.name]


def locate(reference: str, base: Path) -> Path:
    """The file that a path in a graph means. `lib:ocean` and `lib:assets/hero.png` are bundled."""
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
    """A path that was relative to one folder, as a graph in another must spell it."""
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
