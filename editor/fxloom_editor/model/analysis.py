"""Finds the type on each wire of a graph, and the node of each problem."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from fxloom._base.errors import FxloomError, Problem
from fxloom._compile.flat_graph import FlatGraph, flat_id
from fxloom._compile.trace import trace
from fxloom._document.edits.slots import WireSource
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._ir.expr import Expr
from fxloom._ir.uniform import varies_by_pixel
from fxloom._registry.ports import wire_type
from fxloom._registry.structural_names import GROUP_TYPES
from fxloom._render.renderer import PreparedGraph
from fxloom_editor.model.wiring import WireType

GroupPath = tuple[str, ...]
"""The ids of the nested groups that lead from the graph to a document. A node's id may follow."""


class Diagnostic(NamedTuple):
    """An error or a notice, with the node that it belongs to."""

    problem: Problem
    group_path: GroupPath
    """The path to the problem's node through groups. Empty if it has no node."""


def prefix_of(group_path: GroupPath) -> str:
    return "".join(f"{flat_id(id)}/" for id in group_path)


def document_at(root: Document, group_path: GroupPath, library: Library) -> Document:
    for id in group_path:
        if id not in root.nodes or root.nodes[id].type not in GROUP_TYPES:
            raise FxloomError(f"there is no group {id!r}")
        root = library.group(root, id)
    return root


def flat_source(prepared: PreparedGraph, group_path: GroupPath, source: WireSource) -> tuple[str, str]:
    """Converts an output on the canvas to one in the flat graph, where a group's outputs are nodes."""
    id = flat_id(source.node, prefix_of(group_path))
    return (id, source.port) if id in prepared.graph else (flat_id(source.port, f"{id}/"), "out")


def wire_types(prepared: PreparedGraph, group_path: GroupPath) -> dict[WireSource, WireType]:
    """Returns the type of every output in one document, as far as the graph can be traced."""
    library, found = prepared.renderer.library, {}
    traced = trace(prepared.graph, prepared.graph, prepared.renderer.image_cache, prepared.fits)
    document = document_at(prepared.document, group_path, library)
    for id in document.nodes:
        with suppress(FxloomError):
            for port in library.type_of(document, id).outputs:
                node, name = flat_source(prepared, group_path, WireSource(id, port))
                value = traced.outputs.get(node, {}).get(name)
                if isinstance(value, Expr):
                    found[WireSource(id, port)] = WireType(value.type, varies_by_pixel(value))
                elif value is not None:
                    found[WireSource(id, port)] = WireType(wire_type(type(value)))
    return found


def locate(problems: list[Problem], graph: FlatGraph) -> list[Diagnostic]:
    """Pairs each problem with the path to its node through groups."""
    paths: dict[object, GroupPath] = {}
    for id, node in graph.items():
        group_path = tuple(map(unquote, id.split("/")))
        for depth in range(1, len(group_path) + 1):  # A group is in the flat graph only through its nodes.
            paths.setdefault(prefix_of(group_path[: depth - 1]) + group_path[depth - 1], group_path[:depth])
        if node.error:  # Its location may be in a file that several groups share, or in a broken one.
            paths.setdefault(node.error._problem, group_path)
    return [Diagnostic(problem, _group_path(problem, paths)) for problem in problems]


def _group_path(problem: Problem, paths: Mapping[object, GroupPath]) -> GroupPath:
    name = problem.place.node
    return paths.get(problem) or paths.get(name) or ((name,) if name else ())


def group_path_of(problem: Problem) -> GroupPath:
    """Returns the path to the node of a problem that compiling or drawing found."""
    return tuple((problem.place.node or "").split("/")) if problem.place.node else ()
