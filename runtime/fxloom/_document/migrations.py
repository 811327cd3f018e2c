"""Brings the JSON of a graph that an earlier release saved up to the present format version."""

from collections.abc import Callable
from typing import Any

from fxloom._document.sample_migration import with_samples

Json = dict[str, Any]


def _from_version_1(graph: Json) -> Json:
    """Version 2 made "auto" the default of the canvas's timing and padding, and of some nodes' inputs.

    Saving wrote every default out, so a value that equals version 1's default was probably never chosen, and
    becomes "auto". Padding is the exception: it stays, so that a stored graph keeps its size.
    """
    canvas, nodes = graph.get("canvas", {}), graph.get("nodes")
    if not (isinstance(canvas, dict) and isinstance(nodes, dict)):
        return graph  # The parser reports this.
    old_defaults = {"fps": 30, "duration": 2, "step_rate": 60}
    automatic = {key: "auto" for key, value in old_defaults.items() if canvas.get(key) == value}

    def migrated_node(node: Any) -> Any:
        match node:
            case {"type": "particles_2d", "inputs": {"capacity": 2048}}:
                return {**node, "inputs": {**node["inputs"], "capacity": "auto"}}
            case {"type": "buffer" | "delay", "inputs": {"wrap": "clamp"}}:
                return {**node, "inputs": {**node["inputs"], "wrap": "auto"}}
        return node

    return {
        **graph,
        "canvas": {"padding": 0, **canvas, **automatic},
        "nodes": {id: migrated_node(with_samples(node, nodes)) for id, node in nodes.items()},
    }


_STEPS: dict[int, Callable[[Json], Json]] = {1: _from_version_1}
"""By the version that each one reads. It gives the next version."""
VERSION = max(_STEPS) + 1


def migrated(graph: Json, version: int) -> Json:
    for old in range(version, VERSION):
        graph = _STEPS[old](graph)
    return graph
