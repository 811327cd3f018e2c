"""Shapes a paragraph with HarfBuzz, in runs that each have one direction, one script and one font."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import bidi
import uharfbuzz as hb
import unicode_segmentation_rs as segmentation

from fxloom_nodes.text.fonts import Font

_CURSIVE_SCRIPTS = ("Arab", "Syrc", "Nkoo", "Mong", "Adlm")
"""Letter spacing would break the joins of these."""


class Glyph(NamedTuple):
    font: Font
    id: int
    x: float
    y: float


class Cluster(NamedTuple):
    """Glyphs that belong together, such as a letter with its accents, or a ligature."""

    start: int
    """The index of its first character in the paragraph."""
    glyphs: tuple[Glyph, ...]
    advance: float
    script: str | None


class _Style(NamedTuple):
    level: int
    """The bidirectional embedding level. An odd one runs from right to left."""
    script: str | None
    font: Font


class Paragraph:
    """Text without line breaks. Each letter is set in the first of `fonts` that has it, or else the first."""

    def __init__(
        self, text: str, fonts: Sequence[Font], features: Mapping[str, bool], spacing: float
    ) -> None:
        self.text = text
        self._features, self._spacing = dict(features), spacing
        self._styles = [*map(_Style, _levels(text), _scripts(text), _fonts(text, fonts))]

    def shape(self, start: int, end: int) -> list[Cluster]:
        """Shape some of the characters as one line, and return their clusters from left to right."""
        runs: list[tuple[int, list[Cluster]]] = []
        for style, members in groupby(range(start, end), self._styles.__getitem__):
            indices = list(members)
            # HarfBuzz looks at five characters on each side, to join letters across runs.
            context = range(max(start, indices[0] - 5), min(end, indices[-1] + 6))
            runs.append((style.level, self._shape_run(style, context, indices)))
        # This is rule L2 of the bidirectional algorithm.
        for level in range(max((level for level, _ in runs), default=0), 0, -1):
            groups = [(deep, list(group)) for deep, group in groupby(runs, lambda run: run[0] >= level)]  # noqa: B023
            runs = [run for deep, group in groups for run in (group[::-1] if deep else group)]
        return [cluster for _, clusters in runs for cluster in clusters]

    def _shape_run(self, style: _Style, context: range, indices: list[int]) -> list[Cluster]:
        buffer, font = hb.Buffer(), style.font
        characters = [ord(self.text[index]) for index in context]
        buffer.add_codepoints(characters, indices[0] - context.start, len(indices))
        buffer.direction = "rtl" if style.level % 2 else "ltr"
        buffer.script = style.script or "Latn"
        buffer.language = "und"  # HarfBuzz would take the machine's own.
        spacing = 0 if style.script in _CURSIVE_SCRIPTS else self._spacing
        hb.shape(font.shaper, buffer, self._features | ({"liga": False, "clig": False} if spacing else {}))
        clusters = []
        placed = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        for start, members in groupby(placed, lambda each: each[0].cluster):
            glyphs, pen = [], 0
            for info, position in members:
                x, y = (pen + position.x_offset) * font.unit, position.y_offset * font.unit
                glyphs.append(Glyph(font, info.codepoint, x, y))
                pen += position.x_advance
            advance = pen * font.unit + spacing if pen else 0
            clusters.append(Cluster(context.start + start, tuple(glyphs), advance, style.script))
        return clusters


def _levels(text: str) -> list[int]:
    """Return each character's embedding level. The library reports one for each byte of UTF-8."""
    if text.isascii():
        return [0] * len(text)
    report = str(bidi.get_display(text, debug=True))
    levels = re.findall(r"Level\(\s*(\d+)", report[report.rindex("\n    levels: [") :])
    return [int(levels[index]) for index, byte in enumerate(text.encode()) if byte & 0xC0 != 0x80]


@lru_cache(maxsize=4096)
def _script_of(character: str) -> str | None:
    buffer = hb.Buffer()
    buffer.add_str(character)
    buffer.guess_segment_properties()
    script: str | None = buffer.script
    return "Kana" if script == "Hira" else script


def _scripts(text: str) -> list[str | None]:
    """Spaces, digits, marks and punctuation take the script before them, or at the start the one after."""
    own = [*map(_script_of, text)]
    current = next(filter(None, own), None)
    return [current := script or current for script in own]


def _fonts(text: str, fonts: Sequence[Font]) -> list[Font]:
    chosen = []
    for grapheme in segmentation.graphemes(text, True):
        chosen += [next((font for font in fonts if covers(font, grapheme)), fonts[0])] * len(grapheme)
    return chosen


@lru_cache(maxsize=4096)
def covers(font: Font, characters: str) -> bool:
    """Whether a font can draw characters. HarfBuzz composes accents, and makes up invisible characters."""
    buffer = hb.Buffer()
    buffer.add_str(characters)
    buffer.guess_segment_properties()
    hb.shape(font.shaper, buffer)
    return all(info.codepoint for info in buffer.glyph_infos)


def describe(character: str) -> str:
    """Name a character for a message."""
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    return f"{character} ({name})" if character.isprintable() else name
