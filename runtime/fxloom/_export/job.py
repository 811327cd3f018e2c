"""One export, as the command line and the editor both run it."""

from pathlib import Path
from typing import Literal, NamedTuple

from fxloom._compile.expand import Library
from fxloom._document import Document
from fxloom._export import owned
from fxloom._export.recipe import prepare
from fxloom._export.web import documents
from fxloom._problems import Problem

_TARGETS = {"web": documents.files}


class Exported(NamedTuple):
    files: list[Path]
    notices: list[Problem]


def export(
    document: Document, target: Literal["web"], folder: Path, output: str | None, library: Library
) -> Exported:
    recipe = prepare(document, output, library)
    texts, notices = _TARGETS[target](recipe)
    return Exported(owned.write(folder, texts), [*recipe.notices, *notices])
