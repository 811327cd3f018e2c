"""Lists the nodes and groups that can be added to a graph, and searches their names and synonyms."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path

from fxloom._base import gallery
from fxloom._base.errors import FxloomError
from fxloom._base.paths import BUNDLED
from fxloom._document.edits.slots import WireSource
from fxloom._document.library import Library
from fxloom._document.model import Document, Node
from fxloom._registry.node_type import NodeType
from fxloom._registry.node_types import node_types
from fxloom._registry.structural_names import GROUP, OUTPUT, PARAMETER, REROUTE
from fxloom_editor.model import links
from fxloom_editor.model.wiring import WireTypes, type_on_wire

_ORDER = (
    *("Input", "Graph", "Color", "Blend", "Mask", "Filter", "Stylize", "Space", "Noise", "Pattern", "Shape"),
    *("Curve", "Mesh", "Light", "Particles", "Model", "Geometry", "Shading", "Scene", "Character"),
    *("Time", "Flow", "Maths", "Vector"),
)
_PARAMETER_KINDS = ("image", "color", "int", "bool", "vec2")


@dataclass(frozen=True, eq=False)
class CatalogEntry:
    """A node type or a group that can be added to a graph."""

    title: str
    category: str
    summary: str
    id: str
    """The id that a new node gets."""
    node: Node
    type: NodeType
    synonyms: tuple[str, ...] = ()
    saved_group: Path | None = None
    """The file of a group that the user saved. A graph gets a copy of it, so that it works on any machine."""
    link: WireSource | None = None
    """The output that a named link starts at."""


def words(name: str) -> str:
    return name.replace("_", " ")


def entries(saved_groups: Path) -> list[CatalogEntry]:
    """Lists the nodes and groups by category and title. `saved_groups` is the folder of the user's own."""
    found = [*_nodes(), *_groups(saved_groups)]
    rank = {category: index for index, category in enumerate(_ORDER)}
    return sorted(
        found, key=lambda e: (e.category == "Groups", rank.get(e.category, len(rank)), e.category, e.title)
    )


def link_entries(document: Document, library: Library, types: WireTypes) -> list[CatalogEntry]:
    """Lists the named links of a document, each as a node with one output."""
    found = []
    for source, name in sorted(links.names(document).items(), key=lambda each: each[1]):
        carried = type_on_wire(document, source, library, types).type
        type = replace(node_types()[REROUTE], inputs={}, outputs={"out": carried})
        summary = f"The named link from {source.node}."
        found.append(CatalogEntry(name, "Links", summary, name, Node(REROUTE), type, link=source))
    return found


def _typed(node: Node, library: Library) -> NodeType:
    return library.type_of(Document({"new": node}), "new")


def _nodes() -> Iterator[CatalogEntry]:
    library = Library()
    for name, base in node_types().items():
        if name != GROUP:
            type, id = base, "image" if name == OUTPUT else name
            with suppress(FxloomError):
                type = _typed(Node(name), library)
            yield CatalogEntry(words(name), base.category, base.summary, id, Node(name), type, base.synonyms)
    for kind in _PARAMETER_KINDS:
        node, summary = Node(PARAMETER, {"kind": kind}), f"An argument of the graph, of the kind {kind}."
        id = "source" if kind == "image" else PARAMETER
        yield CatalogEntry(f"{kind} parameter", "Graph", summary, id, node, _typed(node, library), (id,))


def _groups(saved_groups: Path) -> Iterator[CatalogEntry]:
    library, bundled = Library(), list(gallery.groups().values())
    for path in [*bundled, *saved_groups.glob("*.json")]:
        own = None if path in bundled else path
        node = Node(GROUP, {"graph": str(own or BUNDLED + path.stem)})
        with suppress(FxloomError):
            summary = library.group(Document({"new": node}), "new").description
            title = f"{words(path.stem)} group"
            yield CatalogEntry(
                title, "Groups", summary, path.stem, node, _typed(node, library), saved_group=own
            )


@lru_cache(maxsize=4096)
def _normalized(text: str) -> str:
    return " ".join(re.split(r"[\s_-]+", text.casefold().replace("colour", "color"))).strip()


def _distance(query: str, name: str) -> float | None:
    """Scores a name against a query, where lower is better. It returns None if they do not match."""
    if name.replace(" ", "") == query.replace(" ", ""):
        return 0
    if name.startswith(query):
        return 2
    if all(any(word.startswith(part) for word in name.split()) for part in query.split()):
        return 4
    if query in name:
        return 6
    letters = iter(name)
    if name[:1] == query[:1] and all(letter in letters for letter in query):
        return 8
    # Matching is slow, and a name that lacks half of the letters cannot be alike.
    near = abs(len(query) - len(name)) < 4 and 2 * sum(letter in name for letter in query) >= len(query)
    similarity = SequenceMatcher(None, query, name).ratio() if near else 0
    return 9 - similarity if similarity > 0.74 else None


def name_distance(query: str, name: str) -> float | None:
    """Scores any name against what the user typed. From 8 up, the match is a guess."""
    return _distance(wanted, _normalized(name)) if (wanted := _normalized(query[:60])) else None


def search(query: str, among: Iterable[CatalogEntry]) -> list[tuple[CatalogEntry, str]]:
    """Returns the matching entries, best first, each with the synonym that matched, if any."""
    query, found = _normalized(query[:60]), []
    if not query:
        return [(entry, "") for entry in among]
    for entry in among:
        names = [(entry.title, 0.0), *((synonym, 1.5) for synonym in entry.synonyms)]
        scores = [
            (distance + penalty, name if penalty else "")
            for name, penalty in names
            if (distance := _distance(query, _normalized(name))) is not None
        ]
        if f" {query}" in _normalized(f". {entry.category} {entry.summary}"):
            scores.append((12, ""))
        if scores:
            found.append((min(scores), len(entry.title), entry))
    return [(entry, by) for (_, by), _, entry in sorted(found, key=lambda each: (each[0][0], each[1]))]
