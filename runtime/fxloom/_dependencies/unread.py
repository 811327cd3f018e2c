"""Finding the files that a graph names on a parameter, but that no node reads. `pack` leaves those out."""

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
from fxloom._registry.structural_names import GROUP, PARAMETER, REROUTE

_Input = tuple[str, str]
"""A node's id and the name of one of its inputs."""


def unread_links(needs: Dependencies, library: Library) -> list[FileReference]:
    """Those on a parameter that leads to no node, and a group's default that every caller replaces."""
    readers = _Readers(needs, library)
    unread = [link for link in needs.links if not readers.is_read(link)]
    return [*unread, *_idle_samples(needs.without(unread).links)]


def _idle_samples(links: list[FileReference]) -> list[FileReference]:
    """A sample is read only beside the file that it was made for. That file is compared, and never parsed."""
    samples = [link for link in links if link.default and link.place.input in (SAMPLE, SAMPLE_FOR)]
    read = {link.path for link in set(links).difference(samples)}
    idle = {
        replace(link.place, input=None)
        for link in samples
        if link.place.input == SAMPLE_FOR
        and not is_bundled_file(link.path)
        and not any(_has_same_content(link.path, other) for other in read)
    }
    return [link for link in samples if replace(link.place, input=None) in idle]


def _has_same_content(a: Path, b: Path) -> bool:
    with suppress(OSError):
        return filecmp.cmp(a, b, shallow=False)
    return False


class _Readers:
    def __init__(self, needs: Dependencies, library: Library) -> None:
        self._library, self._root = library, needs.documents[0]
        self._opened = needs.opened
        self._documents = {each.path: each for each in needs.documents}
        self._wires = {each.path: _wires_from(each) for each in needs.documents}
        self._defaults_used = set[tuple[object, str]]()
        for caller in needs.documents:
            for id in caller.ids_of(GROUP):
                with suppress(FxloomError):
                    inner, given = library.group(caller, id), caller.nodes[id].inputs
                    unset = (name for name in inner.ids_of(PARAMETER) if given.get(name) is None)
                    self._defaults_used.update((inner.path, name) for name in unset)

    def is_read(self, link: FileReference) -> bool:
        document, id, input = self._documents[link.place.file], link.place.node or "", link.place.input or ""
        if link.default and document is self._root and id == "source" and link.kind == "picture":
            return True  # It gives an automatic canvas its size, even with no wire.
        if link.default and document is not self._root and (document.path, id) not in self._defaults_used:
            return False
        is_passed_on = input == "value" if link.default else document.nodes[id].type == GROUP
        if link.kind == "file" and is_passed_on and link.path not in self._opened:
            return False
        return self._reaches_a_node(document, (id, input))

    def _reaches_a_node(self, start: Document, first: _Input) -> bool:
        """Parameters, reroutes and the inputs of groups only pass a value on."""
        waiting, seen = [(start, first)], set[tuple[object, str]]()
        while waiting:
            document, (id, input) = waiting.pop()
            type = document.nodes[id].type
            if type == GROUP and input != "graph":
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
    """For each node, the inputs that it is wired to."""
    found = defaultdict[str, list[_Input]](list)
    for id, node in document.nodes.items():
        for name, value in node.inputs.items():
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, dict) and isinstance(source := item.get("from"), str):
                    found[split_source(source, document.nodes)[0]].append((id, name))
    return found
