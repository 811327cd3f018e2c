"""What an editor shows of a graph besides pictures: the type on each wire, and where each problem lies."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from fxloom._base.errors import FxloomError, Problem
from fxloom._compile.flat_graph import FlatGraph, flat_id
from fxloom._compile.trace import trace
from fxloom._document.edits.slots import Source
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._ir.expr import Expr
from fxloom._ir.uniform import varies_by_pixel
from fxloom._registry.ports import wire_type
from fxloom._registry.structural_names import GROUP
from fxloom._render.renderer import PreparedGraph
from fxloom_editor.model.wiring import Carried

Trail = tuple[str, ...]
"""The ids of the groups that lead from the graph to a document, or on to a node in it."""


class Finding(NamedTuple):
    problem: Problem
    trail: Trail
    """The path to the problem's node through groups. Empty if it has no node."""


def prefix_of(trail: Trail) -> str:
    return "".join(f"{flat_id(id)}/" for id in trail)


def document_at(root: Document, trail: Trail, library: Library) -> Document:
    for id in trail:
        if id not in root.nodes or root.nodes[id].type != GROUP:
            raise FxloomError(f"there is no group {id!r}")
        root = library.group(root, id)
    return root


def flat_source(prepared: PreparedGraph, trail: Trail, source: Source) -> tuple[str, str]:
    """Converts an output on the canvas to one in the flat graph, where a group's outputs are nodes."""
    id = flat_id(source.node, prefix_of(trail))
    return (id, source.port) if id in prepared.graph else (flat_id(source.port, f"{id}/"), "out")


def wire_types(prepared: PreparedGraph, trail: Trail) -> dict[Source, Carried]:
    """What every output of one document carries, as far as the graph can be traced."""
    library, found = prepared.renderer.library, {}
    traced = trace(prepared.graph, prepared.graph, prepared.renderer.image_cache, prepared.fits)
    document = document_at(prepared.document, trail, library)
    for id in document.nodes:
        with suppress(FxloomError):
            for port in library.type_of(document, id).outputs:
                node, name = flat_source(prepared, trail, Source(id, port))
                value = traced.outputs.get(node, {}).get(name)
                if isinstance(value, Expr):
                    found[Source(id, port)] = Carried(value.type, varies_by_pixel(value))
                elif value is not None:
                    found[Source(id, port)] = Carried(wire_type(type(value)))
    return found


def locate(problems: list[Problem], graph: FlatGraph) -> list[Finding]:
    """Pairs each problem with the path to its node through groups."""
    trails: dict[object, Trail] = {}
    for id, node in graph.items():
        trail = tuple(map(unquote, id.split("/")))
        for depth in range(1, len(trail) + 1):  # A group is in the flat graph only through its nodes.
            trails.setdefault(prefix_of(trail[: depth - 1]) + trail[depth - 1], trail[:depth])
        if node.error:  # Its place may be in a file that several groups share, or in one that is broken.
            trails.setdefault(node.error._problem, trail)
    return [Finding(problem, _trail(problem, trails)) for problem in problems]


def _trail(problem: Problem, trails: Mapping[object, Trail]) -> Trail:
    name = problem.place.node
    return trails.get(problem) or trails.get(name) or ((name,) if name else ())


def trail_of(problem: Problem) -> Trail:
    """Returns the path to the node of a problem that compiling or drawing found."""
    return tuple((problem.place.node or "").split("/")) if problem.place.node else ()
