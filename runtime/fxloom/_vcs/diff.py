"""What changed between two versions of a graph, in nodes, wires and values."""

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
from fxloom._vcs.canonical import NOTHING, Meaning, Said, meanings, said
from fxloom._vcs.renames import renames

_SIGNS = {"added": "+", "removed": "-", "renamed": "~", "changed": "~"}


@dataclass(frozen=True)
class Change:
    kind: Literal["added", "removed", "renamed", "changed"]
    node: str | None
    input: str | None = None
    key: str | None = None
    """What changed, if it is no input: `type`, `muted`, `canvas.fps`, `palettes.Winter.cloak`."""
    before: Said = NOTHING
    after: Said = NOTHING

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


def at_home(version: Document, other: Document, library: Library) -> Document:
    """A version that was copied out of git has paths that lead somewhere only from where the other lies."""
    there = replace(version, path=other.path)
    return there if len(missing_files(there, library)) < len(missing_files(version, library)) else version


def changes(before: Document, after: Document, library: Library) -> list[Change]:
    """Layout, frames and notes are set aside, and so are the defaults of a node that came or went."""
    names = renames(before, after, library)
    before = renamed(before, names)
    found = [Change("renamed", new, before=said(old), after=said(new)) for old, new in sorted(names.items())]
    old, new = meanings(before, library), meanings(after, library)
    for id in sorted(old.keys() | new.keys()):
        if id not in new:
            found += _whole("removed", before, id, old[id], library)
        elif id not in old:
            found += _whole("added", after, id, new[id], library)
        else:
            own = [{"type": said(each.type), **each.extra} for each in (old[id], new[id])]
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
    kind: Literal["added", "removed"], document: Document, id: str, meaning: Meaning, library: Library
) -> Iterator[Change]:
    def change(input: str | None, key: str | None, value: Said) -> Change:
        return Change(kind, id, input, key, *((NOTHING, value) if kind == "added" else (value, NOTHING)))

    graph = {name: value for name, value in document.nodes[id].inputs.items() if name == "graph"}
    defaults = meanings(replace(document, nodes={id: Node(meaning.type, graph)}), library)[id].inputs
    yield change(None, None, said(meaning.type))
    for name, value in meaning.inputs.items():
        if name in graph or value != defaults.get(name):
            yield change(name, None, value)
    yield from (change(None, key, value) for key, value in meaning.extra.items())


def _differences(before: Mapping[str, Said], after: Mapping[str, Said]) -> Iterator[tuple[str, Said, Said]]:
    pairs = ((name, before.get(name, NOTHING), after.get(name, NOTHING)) for name in {**before, **after})
    return (pair for pair in pairs if pair[1] != pair[2])


def _same_file(was: Said, before: Document, now: Said, after: Document) -> bool:
    """Saving a graph in another folder spells its paths anew."""
    if not (isinstance(was.value, str) and isinstance(now.value, str)):
        return False
    try:
        paths = locate(was.value, before.folder), locate(now.value, after.folder)
        return os.path.realpath(paths[0]) == os.path.realpath(paths[1])
    except (FxloomError, ValueError):
        return False


def _rest(document: Document) -> dict[str, Said]:
    rest = {f"canvas.{key}": value for key, value in document.canvas.items()}
    rest |= {key: value for key, value in document.extra.items() if key not in ("frames", "palettes")}
    for title, palette in palettes_of(document).items():
        rest |= {f"palettes.{title}.{id}": value for id, value in palette.items()}
    return {key: said(value) for key, value in rest.items()}
