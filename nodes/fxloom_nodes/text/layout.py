"""Lays text out in lines of letters. Lengths are in ems, with y up, and the first baseline is at 0."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import shapely
import unicode_segmentation_rs as segmentation
from shapely.affinity import translate

from fxloom.node import FxloomError, notice
from fxloom_nodes.text.fonts import Font, glyph_outline, load_font
from fxloom_nodes.text.outlines import GRID, Area
from fxloom_nodes.text.shaping import Cluster, Glyph, Paragraph, covers, describe

MAX_CHARACTERS = 10_000
_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
_SPACES = " \u3000"
_MAX_NAMED = 12


class Letter(NamedTuple):
    """A cluster that draws something."""

    outline: Area
    x: float
    y: float
    """The place of the outline's origin, on the baseline."""
    advance: float
    script: str | None
    word: int
    line: int


class Style(NamedTuple):
    font: Font
    align: float = 0
    """The share of a line that lies left of x = 0."""
    wrap: float = 0
    letter_spacing: float = 0
    line_spacing: float = 1
    features: Mapping[str, bool] = {}


class Layout(NamedTuple):
    letters: list[Letter]
    """In reading order."""
    widths: list[float]
    """Of each line."""
    last_baseline: float


def require_within(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise FxloomError(f"`{name}` is {value:,.10g}; it must be from {low:,} to {high:,}")


def lay_out(text: str, style: Style) -> Layout:
    """Set text. Characters that the font lacks are named in a notice."""
    require_within("letter_spacing", style.letter_spacing, -1, 100)
    require_within("line_spacing", style.line_spacing, -100, 100)
    if len(text) > MAX_CHARACTERS:
        raise FxloomError(f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    if broken := re.search("[\ud800-\udfff]", text):
        raise FxloomError(f"the text is not valid Unicode: it has the lone surrogate {describe(broken[0])}")
    fonts, pitch = (style.font, load_font(None)), style.font.line_height * style.line_spacing
    # Spaces and blank lines at the end cannot be seen, so they must not move the text.
    paragraphs = [each.replace("\t", "    ").rstrip(_SPACES) for each in _LINE_BREAK.split(text.rstrip())]
    letters: list[Letter] = []
    widths: list[float] = []
    word = -1
    for each in paragraphs:
        paragraph = Paragraph(each, fonts, style.features, style.letter_spacing)
        word_starts, last_word = _word_starts(each), None
        for start, end in _lines(paragraph, style.wrap):
            clusters = paragraph.shape(start, end)
            *lefts, width = accumulate((cluster.advance for cluster in clusters), initial=0.0)
            width -= style.letter_spacing * bool(clusters)
            for cluster, left in sorted(zip(clusters, lefts, strict=True), key=lambda pair: pair[0].start):
                if not (outline := _outline(cluster.glyphs)).is_empty:
                    this_word = bisect_right(word_starts, cluster.start)
                    word, last_word = word + (this_word != last_word), this_word
                    place = left - width * style.align, -pitch * len(widths)
                    letters.append(
                        Letter(outline, *place, cluster.advance, cluster.script, word, len(widths))
                    )
            widths.append(width)
    _report_missing(paragraphs, *fonts)
    return Layout(letters, widths, -pitch * (len(widths) - 1))


def _word_starts(text: str) -> list[int]:
    """A word starts wherever a line may."""
    return [0, *accumulate(map(len, segmentation.line_break_units(text)))]


def _lines(paragraph: Paragraph, wrap: float) -> Iterator[tuple[int, int]]:
    """Fill lines with words, and give their ranges. A word that is too long for a line is broken."""
    text = paragraph.text
    start = end = 0
    if wrap > 0:
        advances = [0.0] * len(text)
        clusters: list[Cluster] = paragraph.shape(0, len(text))
        for cluster in clusters:
            advances[cluster.start] = cluster.advance
        edges, breaks = [0.0, *accumulate(advances)], {cluster.start for cluster in clusters}
        for first, after in pairwise(_word_starts(text)):
            last = first + len(text[first:after].rstrip(_SPACES))  # Spaces hang past the end of a line.
            if edges[last] - edges[start] > wrap and end > start:
                yield start, end
                start = first
            if edges[last] - edges[start] > wrap:
                for before, past in pairwise([*sorted(breaks.intersection(range(first, last))), last]):
                    if edges[past] - edges[start] > wrap and before > start:
                        yield start, before
                        start = before
            end = last
    yield start, len(text)


@lru_cache(maxsize=4096)
def _outline(glyphs: tuple[Glyph, ...]) -> Area:
    parts = [translate(glyph_outline(each.font, each.id), each.x, each.y) for each in glyphs]
    return parts[0] if len(parts) == 1 else shapely.union_all(parts, grid_size=GRID)


def _report_missing(paragraphs: list[str], font: Font, fallback: Font) -> None:
    graphemes = dict.fromkeys(each for text in paragraphs for each in segmentation.graphemes(text, True))
    lacking = [each for each in graphemes if not covers(font, each)]
    for is_borrowed, result in ((True, "the bundled font is used"), (False, "a box is drawn")):
        characters = "".join(each for each in lacking if covers(fallback, each) == is_borrowed)
        if names := _names(each for each in characters if not covers(font, each)):
            notice(f"{font.name} lacks {names}, so {result}")


def _names(characters: Iterable[str]) -> str:
    """Describe the first few characters in full, and list the rest."""
    distinct = list(dict.fromkeys(characters))
    rest = "".join(each if each.isprintable() else f" {describe(each)} " for each in distinct[_MAX_NAMED:])
    return ", ".join(map(describe, distinct[:_MAX_NAMED])) + (f" and {rest}" if rest else "")
