"""Runs before a merge, so that an id means the same node in all three versions."""

from collections.abc import Iterable

from fxloom._base.errors import Problem
from fxloom._document.edits.nodes import free_id, renamed, taken_ids
from fxloom._document.library import Library
from fxloom._registry.structural_names import OUTPUT, PARAMETER
from fxloom._vcs.canonical import canonical_nodes
from fxloom._vcs.merge.conflicts import Versions, conflict
from fxloom._vcs.renames import renames


def aligned(versions: Versions, library: Library, conflicts: list[Problem]) -> Versions:
    base, ours, theirs = versions
    by_us, by_them = renames(base, ours, library), renames(base, theirs, library)
    final, taken = dict(by_us), taken_ids(ours)
    for old, new in by_them.items():
        if old not in by_us and new not in taken:
            final[old] = new
        elif (kept := final.get(old, old)) != new and kept in ours.nodes:
            why = f"ours to {kept!r}" if old in by_us else "ours uses that name for another node"
            conflicts.append(conflict(f"theirs renames {old!r} to {new!r} and {why}; kept {kept!r}", kept))
    theirs_now = {by_them.get(old, old): final.get(old, old) for old in {*final, *by_them}}
    in_the_way = (taken_ids(theirs) - theirs_now.keys()) & set(theirs_now.values())
    theirs = renamed(theirs, theirs_now | _rename_theirs(versions, in_the_way, conflicts))
    ours = renamed(ours, {old: new for old, new in final.items() if old in ours.nodes})
    versions = Versions(renamed(base, final), ours, theirs)
    # Both sides may add a node called `blur`. Renaming one can make the nodes that read it differ too.
    while base.nodes and (collisions := _id_collisions(versions, library)):
        versions = versions._replace(
            theirs=renamed(versions.theirs, _rename_theirs(versions, collisions, conflicts))
        )
    return versions


def _id_collisions(versions: Versions, library: Library) -> list[str]:
    """Return the ids under which both sides added different nodes.

    Parameters or outputs of one name are one node.
    """
    both = versions.ours.nodes.keys() & versions.theirs.nodes.keys() - versions.base.nodes.keys()
    if not both:
        return []
    ours, theirs = canonical_nodes(versions.ours, library), canonical_nodes(versions.theirs, library)
    return [
        id
        for id in both
        if ours[id] != theirs[id] and {ours[id].type, theirs[id].type} not in ({PARAMETER}, {OUTPUT})
    ]


def _rename_theirs(versions: Versions, ids: Iterable[str], conflicts: list[Problem]) -> dict[str, str]:
    taken = set[str]().union(*map(taken_ids, versions))
    names = {id: free_id(f"{id}_theirs", taken) for id in sorted(ids)}
    for id, new in names.items():
        conflicts.append(conflict(f"each side has a new node of this name; theirs is now {new!r}", id))
    return names
