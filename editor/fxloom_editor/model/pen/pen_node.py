"""Reads the path of a node that has a `Pen` hint, and writes an edited one back."""

from dataclasses import dataclass
from typing import Any

from fxloom._document.edits import nodes
from fxloom._document.edits.slots import Slot, displayed_type, is_wire, value_at
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._registry.hints import Pen
from fxloom_editor.model import keyframes
from fxloom_editor.model.handles import InputReader, Placement, is_vector
from fxloom_editor.model.pen.path import Anchor, BezierPath


def _numbers(*parts: complex) -> list[float]:
    return [round(number, 4) + 0.0 for part in parts for number in (part.real, part.imag)]


@dataclass(frozen=True)
class PenNode:
    inputs: InputReader
    hint: Pen
    placement: Placement
    path: BezierPath
    """It is in the node's own space, before the placement."""

    @classmethod
    def find(cls, document: Document, id: str, library: Library, time: float) -> "PenNode | None":
        """Returns None if the node has no pen, or if a wire that is not from a parameter shapes its curve."""
        node_type = displayed_type(document, id, library)
        hint = next(iter(node_type.hints_of(Pen)), None)
        if not hint or not (port := node_type.ports().get(hint.input)) or port.unused:
            return None
        inputs = InputReader(document, id, library, time)
        placement = inputs.placement(hint.position, hint.angle, hint.scale)
        points, handles = (value_at(document, Slot(id, name), library) for name in (hint.input, hint.handles))
        if not (placement and isinstance(points, list) and isinstance(handles, list)):
            return None
        anchors = []
        for index, stored in enumerate(points):
            own = handles[index] if index < len(handles) else None
            point = inputs.read(hint.input, item=index)[1]
            offsets = [0] * 4 if own is None else inputs.read(hint.handles, item=index)[1]
            if not (is_vector(point) and is_vector(offsets, 4)):
                return None
            anchors.append(
                Anchor(complex(*point), complex(*offsets[:2]), complex(*offsets[2:]), (stored, own))
            )
        path = BezierPath(tuple(anchors), bool(inputs.read(hint.closed)[1]))
        for index in range(len(handles), len(points)) if inputs.read(hint.smooth)[1] else ():
            path = path.smoothed(index)
        return cls(inputs, hint, placement, path)

    def with_path(self, path: BezierPath) -> Document:
        """Returns the document with an edit of this node's path. What has keyframes gets a key."""
        inputs, hint, old = self.inputs, self.hint, self.path.anchors
        changes: dict[Slot, Any] = {}

        def updated(stored: Any, value: Any) -> Any:
            if is_wire(stored):
                slot = inputs.parameter_slot(stored)
                if slot and inputs.literal(slot) != value:
                    changes[slot] = updated(value_at(inputs.document, slot, inputs.library), value)
                return stored
            return keyframes.set_at(stored, inputs.time, value) if keyframes.is_keyed(stored) else value

        # What has not moved stays as it is stored, so that it gets no key and is not rounded.
        points = [(each.stored[0], each.point) for each in old]
        changes[Slot(inputs.id, hint.input)] = [
            each.stored[0]
            if (each.stored[0], each.point) in points
            else updated(each.stored[0], _numbers(each.point))
            for each in path.anchors
        ]
        handles = [(each.stored[1], each.before, each.after) for each in old]
        wanted = [(each.stored[1], each.before, each.after) for each in path.anchors]
        if wanted != handles:  # Otherwise automatic handles stay so, and follow the points.
            changes[Slot(inputs.id, hint.handles)] = [
                stored if stored and (stored, *offsets) in handles else updated(stored, _numbers(*offsets))
                for stored, *offsets in wanted
            ]
        if path.closed != self.path.closed:
            stored = inputs.document.nodes[inputs.id].inputs.get(hint.closed)
            changes[Slot(inputs.id, hint.closed)] = updated(stored, path.closed)
        document = inputs.document
        for slot, value in changes.items():
            document = nodes.assigned(document, slot, value, inputs.library)
        return document
