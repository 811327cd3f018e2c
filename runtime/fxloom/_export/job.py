"""One export, as the command line and the editor both run it."""

from collections.abc import Callable, Mapping
from pathlib import Path

from fxloom._compile.expand import Library
from fxloom._document import Document
from fxloom._export import Target, owned
from fxloom._export.names import file_stem
from fxloom._export.owned import Exported, Kept
from fxloom._export.recipe import Recipe, prepare
from fxloom._export.web import documents
from fxloom._problems import Problem

_Files = Callable[[Recipe, Path], tuple[Mapping[str, str | Kept], list[Problem]]]
"""It may look in the folder, but writes nothing. Its first file is the one to start from."""

_EFFECTS: dict[Target, _Files] = {
    "web": lambda recipe, _: documents.files(recipe),
}


def export(
    document: Document, target: Target, folder: Path, output: str | None, library: Library
) -> Exported:
    recipe = prepare(document, output, library)
    files, notices = _EFFECTS[target](recipe, folder)
    record = None if target == "web" else f".{file_stem(recipe.name)}.{target}.json"
    written = owned.write(folder, files, record)
    return Exported(written.files, list(dict.fromkeys([*recipe.notices, *notices, *written.notices])))
