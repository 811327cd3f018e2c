"""Finds the nodes of a graph, and of the groups inside it, by what they are called or what they hold."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from fxloom._base.errors import FxloomError
from fxloom._document.edits.layout import frames_of, position
from fxloom._document.edits.slots import displayed_type
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._registry.ports import PATH_TYPES
from fxloom._registry.structural_names import GROUP_TYPES, PARAMETER
from fxloom_editor.model import catalog, links
from fxloom_editor.model.analysis import GroupPath

_CONTEXT = 24


class FoundNode(NamedTuple):
    path: GroupPath
    """The groups that lead to the node from the searched document, and then its id."""
    type: str
    category: str
    names: tuple[str, ...]
    """The names of its links, and the titles of the frames around it."""
    texts: tuple[str, ...]
    """Its formulas, code, help and files."""


def all_nodes(document: Document, library: Library) -> list[FoundNode]:
    """Lists a document's nodes, then those of its groups. A group that is called twice is listed once."""
    found, waiting, seen = list[FoundNode](), deque([(GroupPath(), document)]), {document.path}
    while waiting:
        path, each = waiting.popleft()
        found += _nodes_of(each, path, library)
        for id in each.ids_of(*GROUP_TYPES):
            with suppress(FxloomError):
                if (inner := library.group(each, id)).path not in seen:
                    seen.add(inner.path)
                    waiting.append(((*path, id), inner))
    return found


def _nodes_of(document: Document, path: GroupPath, library: Library) -> Iterator[FoundNode]:
    frames, link_names = [frame for frame in frames_of(document) if frame.title], links.names(document)
    for id, node in sorted(document.nodes.items()):
        type, at = displayed_type(document, id, library), position(document, id)
        names = [name for source, name in link_names.items() if source.node == id]
        names += [frame.title for frame in frames if at and frame.holds(at)]
        texts = [
            " ".join(text.split())
            for name, port in type.ports().items()
            if port.type in ("text", *PATH_TYPES)
            and isinstance(text := node.inputs.get(name), str)
            and (node.type, name) != (PARAMETER, "kind")
        ]
        category = "Groups" if node.type in GROUP_TYPES else type.category
        yield FoundNode((*path, id), catalog.words(node.type), category, tuple(names), tuple(texts))


def search(query: str, among: Iterable[FoundNode]) -> list[tuple[FoundNode, str]]:
    """Returns the matching nodes, best first, each with the link, frame or text that matched, if any."""
    if not query.strip():
        return [(node, "") for node in among if len(node.path) == 1]
    found, literal = [], " ".join(query.split()).casefold()
    for node in among:
        names = [(node.path[-1], 0, ""), (node.type, 1, ""), *((name, 1.5, name) for name in node.names)]
        scores = [
            (distance + penalty, shown)
            for name, penalty, shown in names
            if (distance := catalog.name_distance(query, name)) is not None
        ]
        for text in node.texts:
            if (at := text.casefold().find(literal)) >= 0:
                start = max(at - _CONTEXT, 0)
                scores.append((7, "…" * bool(start) + text[start : at + 4 * _CONTEXT]))
        if scores:
            score, shown = min(scores)
            found.append(((score >= 8, len(node.path), score), node, shown))  # Guesses come last.
    return [(node, shown) for _, node, shown in sorted(found, key=lambda each: each[0])]
