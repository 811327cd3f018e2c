"""Lists the files that a document's inputs name, and those that are missing."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fxloom._base.errors import FxloomError
from fxloom._document.edits.slots import Slot, displayed_type
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._files.stamps import stamp
from fxloom._registry import literals
from fxloom._registry.ports import PATH_TYPES
from fxloom._registry.structural_names import GROUP_TYPES


def named_files(document: Document, library: Library) -> Iterator[tuple[Slot, Path]]:
    for id, node in document.nodes.items():
        texts = {name: value for name, value in node.inputs.items() if isinstance(value, str) and value}
        ports = displayed_type(document, id, library).ports() if texts else {}
        for name, value in texts.items():
            with suppress(FxloomError):
                if ports[name].type in PATH_TYPES:
                    yield Slot(id, name), literals.parse(value, ports[name], document.folder)


def missing_files(document: Document, library: Library) -> dict[Slot, Path]:
    """Returns the inputs whose files do not exist. An open group that is not saved yet does not count."""
    missing = {slot: path for slot, path in named_files(document, library) if not stamp(path)}
    for slot in list(missing):
        with suppress(FxloomError):
            if slot.port == "graph" and document.nodes[slot.node].type in GROUP_TYPES:
                library.group(document, slot.node)
                del missing[slot]
    return missing
