"""Fonts for the tests of text, and a way to read a text's distances."""

from pathlib import Path

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

import fxloom_nodes.text
from graphing import floats, graph, node, wire

BUNDLED = Path(fxloom_nodes.text.__file__).with_name("font") / "Inter-Bold.otf"


def system_font(name):
    """One of the fonts that `scripts/setup.sh` installs."""
    folders = "/usr/share/fonts", "/Library/Fonts", Path.home() / "Library/Fonts", "C:/Windows/Fonts"
    found = next((path for folder in folders for path in Path(folder).rglob(name)), None)
    return found or pytest.fail(f"the tests need the font {name}")


def arabic_font():
    return system_font("DejaVuSans.ttf")


def japanese_font():
    return system_font("DroidSansFallback*.ttf")


def block_font(blocks, features=""):
    """A font of 1,000 units, whose glyphs are 1 em wide. Each is a list of (left, bottom, right, top)."""
    names = {character: f"u{ord(character):04X}" for character in " " + "".join(blocks)}
    glyphs, metrics = {}, {}
    for name, boxes in {
        ".notdef": [],
        **{name: blocks.get(each, []) for each, name in names.items()},
    }.items():
        pen = TTGlyphPen(None)
        for left, bottom, right, top in boxes:
            pen.moveTo((left, bottom))
            for corner in ((left, top), (right, top), (right, bottom)):
                pen.lineTo(corner)
            pen.closePath()
        glyphs[name], metrics[name] = pen.glyph(), (1000, min((box[0] for box in boxes), default=0))
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(character): name for character, name in names.items()})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=1500, descent=-500)
    builder.setupNameTable({"familyName": "Blocks", "styleName": "Regular"})
    builder.setupOS2(version=4, sCapHeight=1000)
    builder.setupPost()
    if features:
        builder.addOpenTypeFeatures(features)
    return builder


def saved(builder, path):
    builder.save(path)
    return str(path)


def field(canvas, type="text", output="out", nodes=None, **inputs):
    """One output of a text node at each pixel, as floats."""
    nodes = {**(nodes or {}), "it": node(type, **inputs), "image": node("output", value=wire(f"it.{output}"))}
    return floats(graph({"size": list(canvas), "padding": 0}, **nodes))


def pixel_positions(canvas):
    """The x and y of each pixel's centre, in canvas heights."""
    width, height = canvas
    rows, columns = np.mgrid[:height, :width] + 0.5
    return (columns - width / 2) / height, (height / 2 - rows) / height
