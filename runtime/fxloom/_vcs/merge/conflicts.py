"""Merge conflicts, and the notes that record them in the merged file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fxloom._base.errors import Problem, SourceLocation
from fxloom._document.edits.layout import LayoutFrame, frames_of, position, with_frames
from fxloom._document.model import Document

_NOTE_WIDTH, _NOTE_HEIGHT, _GAP = 300, 130, 20
_RED = "#b5483f"


class Versions(NamedTuple):
    base: Document
    ours: Document
    theirs: Document


def conflict(message: str, node: str | None = None, input: str | None = None) -> Problem:
    return Problem(message, SourceLocation(None, node, input))


def with_notes(document: Document, conflicts: Sequence[Problem]) -> Document:
    """Add a note for each conflict, in a row above the graph, so that the value not taken is not lost."""
    frames = frames_of(document)
    corners = [*filter(None, (position(document, id) for id in document.nodes)), *(f.box[:2] for f in frames)]
    left, top = (min((corner[axis] for corner in corners), default=0) for axis in (0, 1))
    for at, each in enumerate(conflicts):
        box = left + at * (_NOTE_WIDTH + _GAP), top - _NOTE_HEIGHT - _GAP, _NOTE_WIDTH, _NOTE_HEIGHT
        frames.append(LayoutFrame(box, text=f"Merge conflict: {each}", color=_RED))
    return with_frames(document, frames)


def placed_in(conflicts: Sequence[Problem], document: Document) -> list[Problem]:
    return [replace(each, place=replace(each.place, file=document.path)) for each in conflicts]
