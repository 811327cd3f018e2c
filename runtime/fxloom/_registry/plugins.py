"""Finds the installed plug-ins and their indexes, without importing them.

A plug-in that is a package can hold a generated index, which maps each node type to the module that defines
it. Its modules are then imported only when a graph needs them. The index is only a shortcut: a type that it
does not list is still found, by importing all of the plug-in's modules.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

INDEX_FILE = "node_index.json"
_LIBRARY = "fxloom"
"""The name of the entry point of fxloom's own node library."""


@dataclass(frozen=True, eq=False)
class Plugin:
    name: str
    module: str
    """The module or package that the entry point names."""
    index: Mapping[str, str] | None
    """The module of each node type. Without an index, importing `module` must register all the nodes."""

    @property
    def is_library(self) -> bool:
        return self.name == _LIBRARY

    def contains(self, module: str) -> bool:
        return f"{module}.".startswith(f"{self.module}.")


@cache
def installed_plugins() -> tuple[Plugin, ...]:
    """Returns fxloom's own library, and then the other plug-ins by name."""
    entries = sorted(entry_points(group="fxloom.nodes"), key=lambda each: (each.name != _LIBRARY, each.name))
    modules = {entry: entry.value.partition(":")[0].strip() for entry in entries}
    return tuple(Plugin(entry.name, module, _read_index(module)) for entry, module in modules.items())


def package_folder(package: str) -> Path | None:
    """Returns None for a single module, and for one that cannot be found."""
    with suppress(Exception, SystemExit):  # A dotted name imports its parent. Loading reports the failure.
        if (spec := find_spec(package)) and spec.submodule_search_locations:
            return Path(next(iter(spec.submodule_search_locations)))
    return None


def node_modules(package: str) -> list[str]:
    """Lists the modules that may define nodes: those in a package, and those in its direct subfolders."""
    folder = package_folder(package)
    if folder is None:
        return [package]
    files = (file.relative_to(folder) for pattern in ("*.py", "*/*.py") for file in folder.glob(pattern))
    paths = sorted(file.with_suffix("").parts for file in files)
    public = (path for path in paths if all(part.isidentifier() and part[0] != "_" for part in path))
    return [package, *(".".join((package, *path)) for path in public)]


def _read_index(package: str) -> dict[str, str] | None:
    folder = package_folder(package)
    if folder is None or not (folder / INDEX_FILE).is_file():
        return None
    with suppress(OSError, ValueError, AttributeError):
        return {name: str(module) for name, module in json.loads((folder / INDEX_FILE).read_bytes()).items()}
    return {}  # A damaged index, such as one with a merge conflict, is treated as out of date.
