"""The bundled graphs and groups."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path

from fxloom._base.errors import FxloomError, suggest


@cache
def folder() -> Path:
    return Path(str(files("fxloom_graphs") / "lib")).parent  # The package itself has no plain path.


def graphs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder().glob("*.json"))}


def groups() -> dict[str, Path]:
    """Return the graphs that `lib:` can name. A group hides a gallery graph of the same name."""
    return graphs() | {path.stem: path for path in sorted(folder().glob("lib/*.json"))}


def find_graph(name: str | os.PathLike[str]) -> Path:
    """Find a graph by its path, or else by its name in the gallery."""
    path = Path(name)
    if os.path.isfile(path) or path.suffix or str(name) != path.name:  # noqa: PTH113  It never raises.
        return path
    gallery = graphs()
    if path.name not in gallery:
        near = suggest(path.name, [*gallery, *(other.name for other in Path().glob("*.json"))])
        raise FxloomError(f"{path.name!r} is neither a graph file nor a gallery graph{near}")
    return gallery[path.name]
