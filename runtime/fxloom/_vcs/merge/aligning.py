"""Before a merge: giving one node the same id in all three versions, and different nodes different ids."""

from collections.abc import Iterable

from fxloom._base.errors import Problem
from fxloom._document.edits.nodes import free_id, renamed, taken_ids
from fxloom._document.library import Library
from fxloom._registry.structural_names import OUTPUT, PARAMETER
from fxloom._vcs.canonical import meanings
from fxloom._vcs.merge.conflicts import Sides, conflict
from fxloom._vcs.renames import renames


def aligned(sides: Sides, library: Library, conflicts: list[Problem]) -> Sides:
    base, ours, theirs = sides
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
    theirs = renamed(theirs, theirs_now | _set_aside(sides, in_the_way, conflicts))
    ours = renamed(ours, {old: new for old, new in final.items() if old in ours.nodes})
    sides = Sides(renamed(base, final), ours, theirs)
    # The editor calls anyone's first blur `blur`. Once one is renamed, so may a reader of it have to be.
    while base.nodes and (namesakes := _namesakes(sides, library)):
        sides = sides._replace(theirs=renamed(sides.theirs, _set_aside(sides, namesakes, conflicts)))
    return sides


def _namesakes(sides: Sides, library: Library) -> list[str]:
    """Different nodes that both sides added under one id. Two parameters or outputs of one name are one."""
    both = sides.ours.nodes.keys() & sides.theirs.nodes.keys() - sides.base.nodes.keys()
    if not both:
        return []
    ours, theirs = meanings(sides.ours, library), meanings(sides.theirs, library)
    return [
        id
        for id in both
        if ours[id] != theirs[id] and {ours[id].type, theirs[id].type} not in ({PARAMETER}, {OUTPUT})
    ]


def _set_aside(sides: Sides, ids: Iterable[str], conflicts: list[Problem]) -> dict[str, str]:
    taken = set[str]().union(*map(taken_ids, sides))
    names = {id: free_id(f"{id}_theirs", taken) for id in sorted(ids)}
    for id, new in names.items():
        conflicts.append(conflict(f"each side has a new node of this name; theirs is now {new!r}", id))
    return names
