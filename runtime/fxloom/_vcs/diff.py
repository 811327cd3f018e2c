"""Finds what changed between two versions of a graph, in nodes, wires and values."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from fxloom._base.errors import FxloomError
from fxloom._base.paths import locate
from fxloom._document.edits.named_files import missing_files
from fxloom._document.edits.nodes import renamed
from fxloom._document.edits.palettes import palettes_of
from fxloom._document.library import Library
from fxloom._document.model import Document, Node
from fxloom._vcs.canonical import NOTHING, CanonicalNode, CanonicalValue, canonical_nodes, canonical_value
from fxloom._vcs.renames import renames

_SIGNS = {"added": "+", "removed": "-", "renamed": "~", "changed": "~"}


@dataclass(frozen=True)
class Change:
    kind: Literal["added", "removed", "renamed", "changed"]
    node: str | None
    input: str | None = None
    key: str | None = None
    """What changed, if it is not an input: `type`, `muted`, `canvas.fps`, `palettes.Winter.cloak`."""
    before: CanonicalValue = NOTHING
    after: CanonicalValue = NOTHING

    def __str__(self) -> str:
        sign, one = _SIGNS[self.kind], self.after if self.kind == "added" else self.before
        if self.kind == "renamed":
            return f"{sign} {self.before.value} is now called {self.after.value}"
        if not (self.input or self.key):
            return f"{sign} {self.node} ({one.value})"
        name = f"{self.node}.{self.input}" if self.input else " ".join(filter(None, [self.node, self.key]))
        return (
            f"{sign} {name}: {self.before} -> {self.after}"
            if self.kind == "changed"
            else f"{sign} {name}: {one}"
        )

    def to_json(self) -> dict[str, Any]:
        where = {"node": self.node, "input": self.input, "key": self.key}
        return {"change": self.kind, **where, "before": self.before.value, "after": self.after.value}


def with_best_folder(version: Document, other: Document, library: Library) -> Document:
    """Give `version` the path of `other` if more of its files are found there, as for a copy made by git."""
    there = replace(version, path=other.path)
    return there if len(missing_files(there, library)) < len(missing_files(version, library)) else version


def changes(before: Document, after: Document, library: Library) -> list[Change]:
    """List the changes. Layout, frames, notes, and the defaults of added or removed nodes are ignored."""
    names = renames(before, after, library)
    before = renamed(before, names)
    found = [
        Change("renamed", new, before=canonical_value(old), after=canonical_value(new))
        for old, new in sorted(names.items())
    ]
    old, new = canonical_nodes(before, library), canonical_nodes(after, library)
    for id in sorted(old.keys() | new.keys()):
        if id not in new:
            found += _whole("removed", before, id, old[id], library)
        elif id not in old:
            found += _whole("added", after, id, new[id], library)
        else:
            own = [{"type": canonical_value(each.type), **each.extra} for each in (old[id], new[id])]
            found += [Change("changed", id, None, *each) for each in _differences(*own)]
            found += [
                Change("changed", id, name, None, was, now)
                for name, was, now in _differences(old[id].inputs, new[id].inputs)
                if not (was.is_path and now.is_path and _same_file(was, before, now, after))
            ]
    if before.nodes and after.nodes:
        found += [Change("changed", None, None, *each) for each in _differences(_rest(before), _rest(after))]
    return found


def _whole(
    kind: Literal["added", "removed"], document: Document, id: str, canonical: CanonicalNode, library: Library
) -> Iterator[Change]:
    def change(input: str | None, key: str | None, value: CanonicalValue) -> Change:
        return Change(kind, id, input, key, *((NOTHING, value) if kind == "added" else (value, NOTHING)))

    graph = {name: value for name, value in document.nodes[id].inputs.items() if name == "graph"}
    defaults = canonical_nodes(replace(document, nodes={id: Node(canonical.type, graph)}), library)[id].inputs
    yield change(None, None, canonical_value(canonical.type))
    for name, value in canonical.inputs.items():
        if name in graph or value != defaults.get(name):
            yield change(name, None, value)
    yield from (change(None, key, value) for key, value in canonical.extra.items())


def _differences(
    before: Mapping[str, CanonicalValue], after: Mapping[str, CanonicalValue]
) -> Iterator[tuple[str, CanonicalValue, CanonicalValue]]:
    pairs = ((name, before.get(name, NOTHING), after.get(name, NOTHING)) for name in {**before, **after})
    return (pair for pair in pairs if pair[1] != pair[2])


def _same_file(was: CanonicalValue, before: Document, now: CanonicalValue, after: Document) -> bool:
    """Return whether two paths name the same file. Saving a graph in another folder rewrites its paths."""
    if not (isinstance(was.value, str) and isinstance(now.value, str)):
        return False
    try:
        paths = locate(was.value, before.folder), locate(now.value, after.folder)
        return os.path.realpath(paths[0]) == os.path.realpath(paths[1])
    except (FxloomError, ValueError):
        return False


def _rest(document: Document) -> dict[str, CanonicalValue]:
    rest = {f"canvas.{key}": value for key, value in document.canvas.items()}
    rest |= {key: value for key, value in document.extra.items() if key not in ("frames", "palettes")}
    for title, palette in palettes_of(document).items():
        rest |= {f"palettes.{title}.{id}": value for id, value in palette.items()}
    return {key: canonical_value(value) for key, value in rest.items()}
