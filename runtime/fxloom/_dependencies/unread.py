"""Finds the files that a graph names on a parameter but that no node reads. `pack` leaves those out."""

import filecmp
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from fxloom._base.errors import FxloomError
from fxloom._dependencies.files import Dependencies, FileReference, is_bundled_file
from fxloom._document.library import Library, split_source
from fxloom._document.model import Document
from fxloom._registry.structural import SAMPLE, SAMPLE_FOR
from fxloom._registry.structural_names import GROUP_TYPES, PARAMETER, REROUTE

_Input = tuple[str, str]
"""A node's id and the name of one of its inputs."""


def unread_references(needed: Dependencies, library: Library) -> list[FileReference]:
    """Return the parameters' files that reach no node, and group defaults that every caller replaces."""
    readers = _Readers(needed, library)
    unread = [reference for reference in needed.references if not readers.is_read(reference)]
    return [*unread, *_unused_samples(needed.without(unread).references)]


def _unused_samples(references: list[FileReference]) -> list[FileReference]:
    """Return the samples that are unused because the graph does not read the file they were made for."""
    samples = [
        reference
        for reference in references
        if reference.default and reference.place.input in (SAMPLE, SAMPLE_FOR)
    ]
    read = {reference.path for reference in set(references).difference(samples)}
    idle = {
        replace(reference.place, input=None)
        for reference in samples
        if reference.place.input == SAMPLE_FOR
        and not is_bundled_file(reference.path)
        and not any(_has_same_content(reference.path, other) for other in read)
    }
    return [reference for reference in samples if replace(reference.place, input=None) in idle]


def _has_same_content(a: Path, b: Path) -> bool:
    with suppress(OSError):
        return filecmp.cmp(a, b, shallow=False)
    return False


class _Readers:
    def __init__(self, needed: Dependencies, library: Library) -> None:
        self._library, self._root = library, needed.documents[0]
        self._opened = needed.opened
        self._documents = {each.path: each for each in needed.documents}
        self._wires = {each.path: _wires_from(each) for each in needed.documents}
        self._defaults_used = set[tuple[object, str]]()
        for caller in needed.documents:
            for id in caller.ids_of(*GROUP_TYPES):
                with suppress(FxloomError):
                    inner, given = library.group(caller, id), caller.nodes[id].inputs
                    unset = (name for name in inner.ids_of(PARAMETER) if given.get(name) is None)
                    self._defaults_used.update((inner.path, name) for name in unset)

    def is_read(self, reference: FileReference) -> bool:
        document, id, input = (
            self._documents[reference.place.file],
            reference.place.node or "",
            reference.place.input or "",
        )
        if reference.default and document is self._root and id == "source" and reference.kind == "picture":
            return True  # It gives an automatic canvas its size, even with no wire.
        if (
            reference.default
            and document is not self._root
            and (document.path, id) not in self._defaults_used
        ):
            return False
        is_passed_on = input == "value" if reference.default else document.nodes[id].type in GROUP_TYPES
        if reference.kind == "file" and is_passed_on and reference.path not in self._opened:
            return False
        return self._reaches_a_node(document, (id, input))

    def _reaches_a_node(self, start: Document, first: _Input) -> bool:
        """Return whether a value reaches a node that uses it.

        Parameters, reroutes and group inputs only pass it on.
        """
        waiting, seen = [(start, first)], set[tuple[object, str]]()
        while waiting:
            document, (id, input) = waiting.pop()
            type = document.nodes[id].type
            if type in GROUP_TYPES and input != "graph":
                try:
                    document, id = self._library.group(document, id), input
                except FxloomError:
                    return True
            elif type not in (PARAMETER, REROUTE):
                return True
            if (document.path, id) not in seen:
                seen.add((document.path, id))
                waiting += [(document, reader) for reader in self._wires[document.path][id]]
        return False


def _wires_from(document: Document) -> defaultdict[str, list[_Input]]:
    """Map each node's id to the inputs that it is wired to."""
    found = defaultdict[str, list[_Input]](list)
    for id, node in document.nodes.items():
        for name, value in node.inputs.items():
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, dict) and isinstance(source := item.get("from"), str):
                    found[split_source(source, document.nodes)[0]].append((id, name))
    return found
