"""Pinning a dye's channel mixer weights, so that its picture does not jump while a colour is dragged.

A dye is three inputs named `from`, `to` and `weights`, each with the same suffix: on one node, as on `dye`
or a `recolor` group, or as parameters, as in `recolor` itself.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from fxloom._base.errors import FxloomError
from fxloom._document.edits.slots import Slot, face, is_wire, port_at, source_of, value_at, with_value
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._ir.fold import constant
from fxloom._registry import literals
from fxloom._registry.node_types import node_types
from fxloom._registry.structural_names import PARAMETER
from fxloom_editor.model.evaluating import function_of
from fxloom_editor.model.wiring import parameter_behind

AUTO = "auto"
_SOLVER = "color_solve"


class Dye(NamedTuple):
    """The slots that hold its values."""

    suffix: str
    start: Slot
    compile_key: Slot
    weights: Slot


def parameter_dyes(document: Document, library: Library) -> list[Dye]:
    return _dyes(document, {id: Slot(id, "value") for id in document.ids_of(PARAMETER)}, library)


def node_dyes(document: Document, id: str, library: Library) -> list[Dye]:
    """An input that is wired from a parameter is held by that parameter."""

    def holder(slot: Slot) -> Slot:
        parameter = parameter_behind(document, source_of(document, document.nodes[id].inputs.get(slot.port)))
        return Slot(parameter, "value") if parameter else slot

    return _dyes(
        document, {name: holder(Slot(id, name)) for name in face(document, id, library).ports()}, library
    )


def _dyes(document: Document, slots: Mapping[str, Slot], library: Library) -> list[Dye]:
    solver, found = node_types().get(_SOLVER), []
    for suffix in sorted(name.removeprefix("weights") for name in slots if name.startswith("weights")):
        if solver and {f"from{suffix}", f"to{suffix}"} <= slots.keys():
            dye = Dye(suffix, *(slots[f"{name}{suffix}"] for name in ("from", "to", "weights")))
            start, compile_key, weights = (port_at(document, slot, library) for slot in dye[1:])
            if (
                start.type == compile_key.type == "color"
                and weights.options == solver.ports()["weights"].options
            ):
                found.append(dye)
    return found


def pin_at(document: Document, weights: Slot, library: Library) -> Any:
    """The pinned weights, or None if they are solved for."""
    value = value_at(document, weights, library)
    return None if value in (AUTO, 0) or is_wire(value) else value


def all_dyes(document: Document, library: Library) -> list[Dye]:
    dyes = parameter_dyes(document, library)
    for id, node in document.nodes.items():
        if any(name.startswith(("from", "to")) for name in node.inputs):
            dyes += node_dyes(document, id, library)
    return dyes


def pinned(document: Document, slot: Slot, library: Library) -> Document:
    """The document in which to start dragging a colour: any dye of it that is already set is pinned."""
    for dye in all_dyes(document, library):
        if slot in (dye.start, dye.compile_key) and value_at(document, dye.weights, library) in (AUTO, 0):
            with suppress(FxloomError):  # A colour that is wired or animated has no one solution.
                start, compile_key = (
                    literals.parse(
                        value_at(document, each, library), port_at(document, each, library), Path()
                    )
                    for each in (dye.start, dye.compile_key)
                )
                if start.rgb is not compile_key.rgb:
                    solver = node_types()[_SOLVER]
                    solved = solver.function(start, compile_key, constant("int", 0)).weights
                    (number,) = function_of(solved)(0)
                    choice = solver.ports()["weights"].options[round(number)]
                    document = with_value(document, dye.weights, choice, library)
    return document
