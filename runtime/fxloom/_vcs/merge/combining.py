"""A three-way merge by node and input.

Whatever only one side changed is taken. Where both changed one thing in different ways, ours stays, and a
conflict says what theirs was. Layout never conflicts.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from fxloom._base.errors import Problem
from fxloom._document.edits.slots import displayed_type, is_wire
from fxloom._document.library import Library
from fxloom._document.model import Document, Node
from fxloom._registry.ports import FIELD_TYPES, OPEN_TYPES, Port
from fxloom._vcs.canonical import NOTHING, CanonicalNode, CanonicalValue, canonical_nodes, canonical_value
from fxloom._vcs.merge.aligning import aligned
from fxloom._vcs.merge.conflicts import Versions, conflict, placed_in, with_notes
from fxloom._vcs.merge.repair import repaired

T = TypeVar("T")
OnConflict = Callable[[tuple[str, ...], CanonicalValue, CanonicalValue], None]
"""Is called for a conflict, with the path of keys, our value and their value."""
_OURS, _THEIRS = 1, 2


def merge(versions: Versions, library: Library) -> tuple[Document, list[Problem]]:
    """Merge three versions, and list the conflicts. Each must have the graph's path, to find its groups."""
    conflicts: list[Problem] = []
    versions = aligned(versions, library, conflicts)
    every = [canonical_nodes(side, library) for side in versions]
    ids = sorted({id for side in versions for id in side.nodes})
    found = {id: _node(id, versions, [each.get(id) for each in every], library, conflicts) for id in ids}

    def on_conflict(key_path: tuple[str, ...], ours: CanonicalValue, theirs: CanonicalValue) -> None:
        conflicts.append(conflict(f"{'.'.join(key_path)}: {_kept_ours(ours, theirs)}"))

    merged = Document(
        {id: node for id, node in found.items() if node},
        _entries([side.canvas for side in versions], on_conflict, ("canvas",)),
        _entries([side.layout for side in versions], lambda key_path, ours, theirs: None),
        _extra(versions, on_conflict),
        versions.ours.path,
    )
    merged = repaired(merged, versions, library, conflicts)
    layout = {
        **versions.theirs.layout,
        **versions.ours.layout,
    }  # For a node that one side removed, and is kept.
    layout = {id: entry for id, entry in layout.items() if id in merged.nodes and id not in merged.layout}
    layout |= {id: entry for id, entry in merged.layout.items() if id in merged.nodes or id not in ids}
    return with_notes(replace(merged, layout=layout), conflicts), placed_in(conflicts, merged)


def _winner(base: T, ours: T, theirs: T) -> int | None:
    """Return the index of the version to take, or None if both sides changed it in different ways."""
    return _OURS if theirs in (base, ours) else _THEIRS if ours == base else None


def _kept_ours(ours: CanonicalValue, theirs: CanonicalValue) -> str:
    return f"ours is {ours} and theirs is {theirs}; kept ours"


def _node(
    id: str,
    versions: Versions,
    canonical_versions: list[CanonicalNode | None],
    library: Library,
    conflicts: list[Problem],
) -> Node | None:
    nodes, (base, ours, theirs) = [side.nodes.get(id) for side in versions], canonical_versions
    if winner := _winner(*canonical_versions):
        return nodes[winner]
    our_node, their_node = nodes[_OURS], nodes[_THEIRS]
    if not (ours and theirs and our_node and their_node):
        who = "ours changes it and theirs removes it" if ours else "ours removes it and theirs changes it"
        conflicts.append(conflict(f"{who}; kept the changed node", id))
        return our_node or their_node
    if ours.type != theirs.type:
        whole = canonical_value({"type": their_node.type, "inputs": their_node.inputs, **their_node.extra})
        conflicts.append(conflict(f"ours is of type {ours.type!r} and theirs is {whole}; kept ours", id))
        return our_node
    before = base.inputs if base and base.type == ours.type else {}
    inputs, ports = dict(our_node.inputs), displayed_type(versions.ours, id, library).ports()
    for name in {**theirs.inputs, **ours.inputs}:
        values = [each.get(name, NOTHING) for each in (before, ours.inputs, theirs.inputs)]
        if (winner := _winner(*values)) == _THEIRS:
            inputs[name] = their_node.inputs.get(name)
            if name not in their_node.inputs:
                del inputs[name]
        elif not winner and (items := _items(ports.get(name), values)) is not None:
            inputs[name] = items
        elif not winner:
            conflicts.append(conflict(_kept_ours(*values[1:]), id, name))
    extra = _entries(
        [
            {key: each.value for key, each in canonical.extra.items()} if canonical else {}
            for canonical in canonical_versions
        ],
        lambda key_path, *values: conflicts.append(
            conflict(f"{'.'.join(key_path)}: {_kept_ours(*values)}", id)
        ),
    )
    return Node(ours.type, inputs, extra)


def _items(port: Port | None, lists: Sequence[CanonicalValue]) -> list[Any] | None:
    """Merge, item by item, a list that both sides changed. Return None if that is not possible."""
    if not (port and port.many and all(isinstance(each.key, tuple) for each in lists)):
        return None
    base, ours, theirs = (list(map(CanonicalValue, each.key, each.value)) for each in lists)  # type: ignore[call-overload]
    if len(base) == len(ours) == len(theirs) and _in_order(base, ours) and _in_order(base, theirs):
        rows = list(zip(base, ours, theirs, strict=True))
        if all(winners := [_winner(*row) for row in rows]):
            return [row[winner or _OURS].value for row, winner in zip(rows, winners, strict=True)]
    # The index of a field in its list matters, as for a switch. That of a light or an object does not.
    records = port.type not in (*FIELD_TYPES, *OPEN_TYPES) and all(is_wire(i.value) for i in ours + theirs)
    if not (records and all(len(set(each)) == len(each) for each in (base, ours, theirs))):
        return None
    if [item for item in theirs if item in base] != [item for item in base if item in theirs]:
        return None
    kept = [item for item in ours if item in theirs or item not in base]
    for at, item in reversed(list(enumerate(theirs))):
        if item not in base and item not in ours:
            kept.insert(
                next((kept.index(later) for later in theirs[at + 1 :] if later in kept), len(kept)), item
            )
    return [item.value for item in kept]


def _in_order(base: Sequence[CanonicalValue], side: Sequence[CanonicalValue]) -> bool:
    """Return whether every wire has kept its position in the list."""
    return all(
        new == old or not (is_wire(new.value) and new in base) for old, new in zip(base, side, strict=True)
    )


def _entries(
    versions: Sequence[Mapping[str, Any]], on_conflict: OnConflict, key_path: tuple[str, ...] = ()
) -> dict[str, Any]:
    """Merge three JSON objects key by key, at any depth."""
    merged: dict[str, Any] = {}
    for key in {**versions[_OURS], **versions[_THEIRS]}:
        values = [side.get(key) for side in versions]
        winner = _winner(*map(canonical_value, values))
        if not winner and all(isinstance(value, dict) for value in values[1:]):
            inner: list[Any] = [value if isinstance(value, dict) else {} for value in values]
            merged[key] = _entries(inner, on_conflict, (*key_path, key))
            continue
        if not winner:
            on_conflict((*key_path, key), *map(canonical_value, values[1:]))
        if key in versions[winner or _OURS]:
            merged[key] = values[winner or _OURS]
    return merged


def _extra(versions: Versions, on_conflict: OnConflict) -> dict[str, Any]:
    """Merge the top-level keys.

    Frames are matched by title and notes by text; their positions never conflict.
    """
    if not all(isinstance(side.extra.get("frames", []), list) for side in versions):
        return _entries([side.extra for side in versions], on_conflict)

    def unless_moved(key_path: tuple[str, ...], ours: CanonicalValue, theirs: CanonicalValue) -> None:
        was, left = (
            base.get(key_path[1], {}),
            ours.value or theirs.value,
        )  # The other side may have removed it.
        whole = len(key_path) == 2 and isinstance(was, dict) and isinstance(left, dict)
        if key_path[2:] != ("box",) and not (whole and was | {"box": 0} == left | {"box": 0}):
            on_conflict(key_path, ours, theirs)

    base, *others = (_keyed(side.extra.get("frames", [])) for side in versions)
    frames = list(_entries([base, *others], unless_moved, ("frames",)).values())
    rest = _entries(
        [{key: each for key, each in side.extra.items() if key != "frames"} for side in versions], on_conflict
    )
    return {**rest, "frames": frames} if frames else rest


def _keyed(frames: list[Any]) -> dict[str, Any]:
    keyed, seen = {}, Counter[str]()
    for frame in frames:
        name = repr((frame.get("title") or frame.get("text")) if isinstance(frame, dict) else frame)
        seen[name] += 1
        keyed[f"{name} {seen[name]}" if seen[name] > 1 else name] = frame
    return keyed
