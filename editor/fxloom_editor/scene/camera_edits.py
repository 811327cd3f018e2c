"""Making a view that the user has found the view of a render's own camera."""

import math
from typing import Any

import numpy as np

from fxloom._document.edits import nodes
from fxloom._document.edits.layout import position
from fxloom._document.edits.slots import Slot, Source, source_of, value_at, with_value
from fxloom._document.library import Library
from fxloom._document.model import Document, Node
from fxloom_editor.model.keyframes import is_keyed
from fxloom_editor.model.wiring import holder
from fxloom_editor.scene.scene_probe import CameraState
from fxloom_editor.scene.viewer import Orbit

_BESIDE = (-200, -150)


def aimed(
    document: Document, render: str, orbit: Orbit, sight: CameraState, library: Library, top: bool
) -> tuple[Document, str]:
    """The document, and the node that now holds the view. `sight` is the camera with the orbit applied.

    A camera whose inputs are wired or keyed keeps them, and gets an `adjust_camera` after it.
    """

    def plain(slot: Slot) -> Slot | None:
        found = holder(document, slot, library, top)
        return None if not found or is_keyed(value_at(document, found, library)) else found

    source = source_of(document, wire := document.nodes[render].inputs.get("camera"))
    if source and source.node in document.nodes and not document.nodes[source.node].muted:
        changes = _changes(document, source.node, orbit, sight, library)
        slots = {plain(Slot(source.node, port)): value for port, value in changes.items()}
        if changes and None not in slots:
            for slot, value in slots.items():
                assert slot
                document = with_value(document, slot, _rounded(value), library)
            return document, source.node
    if source:
        node = Node("adjust_camera", {"camera": wire, **{k: _rounded(v) for k, v in orbit._asdict().items()}})
    else:
        node = Node("camera", {"position": _rounded(sight.eye), "target": _rounded(sight.target)})
    x, y = position(document, render) or (0, 0)
    document, id = nodes.added(document, node.type, node, (x + _BESIDE[0], y + _BESIDE[1]))
    return with_value(document, Slot(render, "camera"), Source(id).wire, library), id


def _rounded(value: Any) -> Any:
    return np.round(value, 4).tolist()


def _changes(
    document: Document, id: str, orbit: Orbit, sight: CameraState, library: Library
) -> dict[str, Any]:
    """The inputs of a camera that the orbit changes. None at all for a kind that is not known here."""
    x, y, z = np.subtract(sight.eye, sight.target)
    panned = {"target": sight.target} if any(orbit.shift) else {}
    match document.nodes[id].type:
        case "camera":
            return {"position": sight.eye, **panned}
        case "orthographic_camera":
            zoomed = {"size": 2 * sight.half_height} if orbit.zoom != 1 else {}
            return {"position": sight.eye, **panned, **zoomed}
        case "orbit_camera":
            found = {
                "azimuth": (orbit.azimuth != 0, math.degrees(math.atan2(x, z))),
                "elevation": (orbit.elevation != 0, math.degrees(math.atan2(y, math.hypot(x, z)))),
                "distance": (orbit.zoom != 1, math.hypot(x, y, z)),
            }
            return {**panned, **{port: value for port, (moved, value) in found.items() if moved}}
        case "adjust_camera":
            old = {port: value_at(document, Slot(id, port), library) for port in Orbit._fields}
            if all(np.asarray(value).dtype.kind in "if" for value in old.values()):
                return {
                    port: (np.multiply if port == "zoom" else np.add)(old[port], value)
                    for port, value in orbit._asdict().items()
                }
    return {}
