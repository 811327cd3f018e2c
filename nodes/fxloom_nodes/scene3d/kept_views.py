"""Converts a view that the user has set in the editor into the inputs of each kind of camera node."""

import math
from typing import Any

import numpy as np

from fxloom.node import hints


def _panned(view: hints.View) -> dict[str, Any]:
    return {"target": view.target} if any(view.orbit.shift) else {}


def perspective_inputs(view: hints.View) -> dict[str, Any]:
    return {"position": view.eye, **_panned(view)}


def orthographic_inputs(view: hints.View) -> dict[str, Any]:
    return perspective_inputs(view) | ({"size": view.height} if view.orbit.zoom != 1 else {})


def orbit_inputs(view: hints.View) -> dict[str, Any]:
    x, y, z = np.subtract(view.eye, view.target)
    inputs = _panned(view)
    if view.orbit.azimuth != 0:
        inputs["azimuth"] = math.degrees(math.atan2(x, z))
    if view.orbit.elevation != 0:
        inputs["elevation"] = math.degrees(math.atan2(y, math.hypot(x, z)))
    if view.orbit.zoom != 1:
        inputs["distance"] = math.hypot(x, y, z)
    return inputs


def adjusted_inputs(view: hints.View) -> dict[str, Any]:
    """Add the orbit to the node's own, unless one of those inputs is wired or animated."""
    changes = view.orbit._asdict()
    if any(np.asarray(view.inputs[name]).dtype.kind not in "if" for name in changes):
        return {}
    return {
        name: (np.multiply if name == "zoom" else np.add)(view.inputs[name], change)
        for name, change in changes.items()
    }
