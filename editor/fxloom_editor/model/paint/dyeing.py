"""Dyeing a sprite: the nodes that do it, and the colours of each painted region."""

import colorsys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from fxloom._base import srgb
from fxloom._base.errors import FxloomError
from fxloom._document.edits import nodes, palettes
from fxloom._document.edits.layout import placed, position
from fxloom._document.edits.slots import Slot, WireSource, is_wire, value_at, with_value
from fxloom._document.library import Library
from fxloom._document.model import Document, Node
from fxloom._registry import hints, literals
from fxloom._registry.node_types import all_hints, find_role
from fxloom._registry.structural_names import GROUP, GROUP_TYPES, OUTPUT, PARAMETER
from fxloom_editor.model import dyes, parameters
from fxloom_editor.model.paint.areas import Area
from fxloom_editor.model.paint.kinds import REGIONS, regions_of
from fxloom_editor.model.paint.paint_node import PaintNode
from fxloom_editor.model.paint.painting import Painting, Pixels

_DYE_GRAPH = "lib:recolor"
_COLUMN, _ROW, _PARAMETER_ROW = 240, 200, 40
_MOST_SAMPLES = 50_000
_HUES = {
    15: "red",
    42: "orange",
    68: "yellow",
    160: "green",
    195: "teal",
    255: "blue",
    295: "purple",
    345: "pink",
}
"""The name of the hues below each angle."""


def is_picture(document: Document, id: str) -> bool:
    node = document.nodes[id]
    is_image = node.type == PARAMETER and node.inputs.get("kind") == "image"
    return is_image or node.type == find_role("picture_reader")[0]


def with_dye(document: Document, id: str, library: Library) -> tuple[Document, str]:
    """Dyes a picture by a new mask of regions, wherever it is used. It returns the mask's id too.

    A picture file becomes the graph's `source` if there is none, so that a game can supply its own sprite.
    """
    x, y = position(document, id) or (0, 0)
    reader, file_input = find_role("picture_reader")
    if document.nodes[id].type == reader and "source" not in nodes.taken_ids(document):
        promoted, name = parameters.promoted(document, Slot(id, file_input), (x, y), library)
        document, id = (promoted, name) if id not in promoted.nodes else (document, id)
    paint_type, hint = next(iter(all_hints(hints.Paint)))
    document, mask = nodes.added(
        document, "mask", Node(paint_type.name, {hint.kind: "regions"}), (x, y + _ROW)
    )
    document, dyed = nodes.added(document, "dyed", Node(GROUP, {"graph": _DYE_GRAPH}), (x + _COLUMN, y))
    result = WireSource(dyed, library.group(document, dyed).default_output or "out")
    document = nodes.redirected(document, id, result)
    for name, source in (("source", id), ("mask", mask)):
        document = with_value(document, Slot(dyed, name), WireSource(source).wire, library)
    output, beside = document.default_output, (x + 2 * _COLUMN, y)
    if output is None:
        document, output = nodes.added(document, "image", Node(OUTPUT), beside)
    if not is_wire(document.nodes[output].inputs.get("value")):
        document = placed(with_value(document, Slot(output, "value"), result.wire, library), {output: beside})
    return document, mask


def region_dyes(node: PaintNode) -> dict[int, dyes.DyeSlots]:
    """Returns the dye of each region: those of the nearest group with numbered ones, or the graph's own."""
    document, library = node.document, node.project.library
    if node.kind != "regions":
        return {}
    for id, _ in node.readers():
        if document.nodes[id].type in GROUP_TYPES and (
            found := _numbered(dyes.node_dyes(document, id, library))
        ):
            return found
    return _numbered(dyes.parameter_dyes(document, library)) if any(node.readers()) else {}


def _numbered(found: list[dyes.DyeSlots]) -> dict[int, dyes.DyeSlots]:
    return {region: dye for dye in found for region in REGIONS if dye.suffix == f"_{region}"}


def main_color(picture: Pixels, area: Area) -> str | None:
    """Returns the most common colour in an area. Shades that are nearly equal count together."""
    pixels = picture[area & (picture[..., 3] > 0)]
    pixels = pixels[:: len(pixels) // _MOST_SAMPLES + 1]
    if not len(pixels):
        return None
    shades = (pixels[:, :3] >> 4) @ np.array([256, 16, 1])
    members = pixels[shades == np.bincount(shades, weights=pixels[:, 3]).argmax(), :3]
    colors, counts = np.unique(members @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)
    return f"#{colors[counts.argmax()]:06x}"


def with_found_colors(node: PaintNode, picture: Pixels, before: Painting, after: Painting) -> Document:
    """Gives each region that has changed the main colour of its pixels as its `from`.

    A `from` that was set by hand stays. A region that is not dyed yet stays so, in every palette too.
    """
    document, library = node.document, node.project.library
    old, new = (regions_of(each.pixels()) for each in (before, after))
    for region, dye in region_dyes(node).items():
        if np.array_equal(old == region, new == region) or not (found := main_color(picture, new == region)):
            continue
        source, target = (value_at(document, slot, library) for slot in (dye.source, dye.target))
        if isinstance(source, dict) or main_color(picture, old == region) not in (None, source):
            continue
        document = _with_source(document, dye, found, library)
        if document.nodes[dye.target.node].type != PARAMETER and not isinstance(target, dict):
            document = _with_parameter(document, node.id, region, dye.target, found, library)
    return document


def _with_source(document: Document, dye: dyes.DyeSlots, color: str, library: Library) -> Document:
    old = value_at(document, dye.source, library)
    slots = [slot for slot in (dye.source, dye.target) if value_at(document, slot, library) == old]
    for slot in slots:
        document = with_value(document, slot, color, library)
    ids = (dye.source.node, dye.target.node)
    updated = {
        name: {id: color if id in ids and value == old else value for id, value in values.items()}
        for name, values in palettes.palettes_of(document).items()
    }
    return palettes.with_palettes(document, updated)


def _with_parameter(
    document: Document, mask: str, region: int, slot: Slot, undyed: str, library: Library
) -> Document:
    """Makes a region's new colour a parameter, which palettes and games can set."""
    x, y = position(document, mask) or (0, 0)
    value, help = value_at(document, slot, library), f"The colour of region {region}."
    parameter = Node(PARAMETER, {"kind": "color", "value": value, "help": help})
    at = x, y + _ROW + (region - 1) * _PARAMETER_ROW
    document, id = nodes.added(document, f"color_{region}", parameter, at)
    known = {name: {**values, id: undyed} for name, values in palettes.palettes_of(document).items()}
    return palettes.with_palettes(with_value(document, slot, WireSource(id).wire, library), known)


def color_name(value: Any) -> str:
    """Returns an everyday word for a colour literal, such as "blue"."""
    with suppress(FxloomError):
        red, green, blue = srgb.encoded(literals.parse_field(value, "color")._numbers[:3]).clip(0, 1).tolist()
        hue, saturation, brightness = colorsys.rgb_to_hsv(red, green, blue)
        if brightness < 0.22 or saturation < 0.15:
            return "black" if brightness < 0.22 else "white" if brightness > 0.85 else "grey"
        name = next((name for angle, name in _HUES.items() if hue * 360 < angle), "red")
        return "brown" if name == "orange" and brightness < 0.65 else name
    return "palette"


def palette_name(document: Document, values: Mapping[str, Any], main: Any) -> str:
    """Returns the name of the palette that has these values, or else a free name after its main colour."""
    known = palettes.palettes_of(document)
    same = (name for name, each in known.items() if each == values)
    return next(same, None) or nodes.free_id(color_name(main), known)
