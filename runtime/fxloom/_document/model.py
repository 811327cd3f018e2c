"""A graph as data, and as JSON text.

Inputs stay as they were written, and keys that this version does not know are kept, so nothing is lost
between opening and saving. Only the compiler interprets the inputs.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

from fxloom._base import limits
from fxloom._base.errors import NOWHERE, FxloomError, SourceLocation, located, suggest
from fxloom._base.json import MainList, brief, decode, is_number, read_file
from fxloom._document.migrations import VERSION, migrated
from fxloom._registry.hints import Scene
from fxloom._registry.node_types import find_type
from fxloom._registry.structural_names import OUTPUT, PARAMETER

CANVAS_DEFAULTS: Mapping[str, Any] = {
    "size": "auto",
    "fps": "auto",
    "duration": "auto",
    "step_rate": "auto",
    "padding": "auto",
    "pixel_art": False,
    "tile": False,
}
_NODES = MainList("nodes", limits.NODES, "the graph has {} nodes")


@dataclass(frozen=True)
class Node:
    type: str
    inputs: Mapping[str, Any] = field(default_factory=dict)
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def muted(self) -> bool:
        return self.extra.get("muted") is True and self.type not in (PARAMETER, OUTPUT)

    @property
    def section(self) -> str:
        """The heading under which a parameter is listed, if any."""
        return text.strip() if isinstance(text := self.extra.get("section"), str) else ""

    @property
    def order(self) -> float:
        """A parameter's place in the list. One that states none comes last."""
        return self.extra["order"] if is_number(self.extra.get("order")) else math.inf

    @property
    def key(self) -> str:
        """The key that flips a bool parameter in the editor and on a web page, if any."""
        key = self.extra.get("key")
        is_switch = self.type == PARAMETER and self.inputs.get("kind") == "bool"
        return key.lower() if is_switch and isinstance(key, str) else ""


@dataclass(frozen=True)
class Document:
    nodes: Mapping[str, Node]
    canvas: Mapping[str, Any] = field(default_factory=lambda: CANVAS_DEFAULTS)
    layout: Mapping[str, Any] = field(default_factory=dict)
    extra: Mapping[str, Any] = field(default_factory=dict)
    path: Path | None = None

    @property
    def folder(self) -> Path:
        """The folder that this document's paths are relative to."""
        return self.path.absolute().parent if self.path else Path.cwd()

    @property
    def description(self) -> str:
        return str(self.extra.get("description", ""))

    def ids_of(self, *types: str) -> list[str]:
        """Returns the ids of the nodes of some types, from top to bottom in the layout.

        Parameters go by their `order` first. Those without a section lead, and each section stays together.
        """

        def position(id: str) -> tuple[float, str]:
            match self.layout.get(id):
                case {"at": [_, int(y) | float(y)]}:
                    return y, id
            return math.inf, id

        ids = sorted((id for id, node in self.nodes.items() if node.type in types), key=position)
        if types != (PARAMETER,):
            return ids
        sections: dict[str, list[str]] = {"": []}
        for id in sorted(ids, key=lambda id: self.nodes[id].order):
            sections.setdefault(self.nodes[id].section, []).append(id)
        return [id for members in sections.values() for id in members]

    @property
    def default_output(self) -> str | None:
        outputs = self.ids_of(OUTPUT)
        return "image" if "image" in outputs else min(outputs, default=None)


def read(path: Path, named_at: SourceLocation = NOWHERE) -> Document:
    return parse(read_file(path, "graph file", limits.GRAPH_BYTES, named_at), path)


def has_scene(document: Document) -> bool:
    """Tells whether one of the document's own nodes draws a 3D scene, which is slow to compile."""
    node_types = map(find_type, {node.type for node in document.nodes.values()})
    return any(node_type.hint(Scene) for node_type in node_types if node_type)


def parse(text: str | bytes, path: Path | None = None) -> Document:
    with located(SourceLocation(path)):
        top = _object(decode(text, _NODES), "a graph file")
        if (format := top.pop("format", None)) != "fxloom":
            # A graph can name any file as a group, so other programs' files are not quoted.
            is_ours = isinstance(format, str) and format.casefold().startswith("fxloom")
            found = f"its format is {brief(format)}, and it needs" if is_ours else "it lacks"
            raise FxloomError(f'this is not an fxloom graph: {found} "format": "fxloom"')
        _check_version(version := top.pop("version", None))
        top = migrated(top, int(version))
        if "nodes" not in top:
            raise FxloomError('the graph has no "nodes"' + suggest("nodes", top, list_all=False))
        entries = _object(top.pop("nodes"), '"nodes"')
        _NODES.require(len(entries))
        nodes = {id: _node(entry, SourceLocation(path, id)) for id, entry in entries.items()}
        canvas = {**CANVAS_DEFAULTS, **_object(top.pop("canvas", {}), '"canvas"')}
        check_canvas(canvas)
        return Document(nodes, canvas, _object(top.pop("layout", {}), '"layout"'), top, path)


def _object(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise FxloomError(f"{what} must be a JSON object, {{...}}")
    return dict(value)


def _check_version(version: Any) -> None:
    if not is_number(version) or version < 1:
        raise FxloomError(f'"version" must be a number, such as {VERSION}, not {brief(version)}')
    if version > VERSION:
        raise FxloomError(f"the file has format version {version}, and this fxloom reads up to {VERSION}")


def _node(entry: Any, place: SourceLocation) -> Node:
    with located(place):
        if not place.node:
            raise FxloomError("a node's id cannot be empty")
        fields = _object(entry, "a node")
        if not isinstance(type := fields.pop("type", None), str):
            raise FxloomError('a node needs a "type", as text')
        return Node(type, _object(fields.pop("inputs", {}), '"inputs"'), fields)


def check_canvas(canvas: Mapping[str, Any]) -> None:
    def whole(value: Any, least: int) -> bool:
        return is_number(value) and value >= least and value == int(value)

    def refuse(key: str, wanted: str) -> NoReturn:
        raise FxloomError(f"the canvas's {key} must be {wanted}, not {brief(canvas[key])}")

    size = canvas["size"]
    if size != "auto":
        if not (isinstance(size, list) and len(size) == 2 and all(whole(side, 1) for side in size)):
            refuse("size", '"auto" or [width, height] in whole pixels')
        limits.require_texture(size[0], size[1], 4)
    for key in ("fps", "duration", "step_rate"):
        if canvas[key] != "auto" and not (is_number(canvas[key]) and canvas[key] > 0):
            refuse(key, 'a number above 0 or "auto"')
    padding = canvas["padding"]
    sides = padding if isinstance(padding, list) and len(padding) == 2 else [padding]
    if padding != "auto" and not all(whole(side, 0) for side in sides):
        refuse("padding", 'a whole number of pixels, [x, y] or "auto"')
    for key in ("pixel_art", "tile"):
        if not isinstance(canvas[key], bool):
            refuse(key, "true or false")


def stated_padding(canvas: Mapping[str, Any]) -> tuple[int, int] | None:
    """Returns the canvas's horizontal and vertical padding, or None if it has to be measured."""
    padding = canvas["padding"]
    if padding == "auto":
        return None if canvas["size"] == "auto" and not canvas["tile"] else (0, 0)
    x, y = padding if isinstance(padding, list) else (padding, padding)
    return int(x), int(y)


def serialize(document: Document) -> bytes:
    """Returns a document's JSON, sorted by id with one input per line, so that it diffs and merges well."""

    def line(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)

    def block(entries: Mapping[str, str], depth: int) -> str:
        rows = ",\n".join(f"{'  ' * depth}{line(key)}: {text}" for key, text in entries.items())
        return f"{{\n{rows}\n{'  ' * (depth - 1)}}}" if entries else "{}"

    def by_key(values: Mapping[str, Any]) -> dict[str, str]:
        return {key: line(values[key]) for key in sorted(values)}

    def node_block(node: Node) -> str:
        inputs = block({name: line(value) for name, value in node.inputs.items()}, 4)
        return block({"type": line(node.type), "inputs": inputs, **by_key(node.extra)}, 3)

    top = {
        "format": line("fxloom"),
        "version": line(VERSION),
        "canvas": block({**dict.fromkeys(CANVAS_DEFAULTS, ""), **by_key(document.canvas)}, 2),
        "nodes": block({id: node_block(document.nodes[id]) for id in sorted(document.nodes)}, 2),
        "layout": block(by_key(document.layout), 2),
        **by_key(document.extra),
    }
    # Half a surrogate pair has no UTF-8 form, and its Python escape is its JSON escape.
    return f"{block(top, 1)}\n".encode(errors="backslashreplace")
