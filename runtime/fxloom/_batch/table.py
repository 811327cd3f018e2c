"""Reads a CSV file as a spreadsheet saves it: finds the separator and the header, and reads the rows."""

import csv
from collections.abc import Collection, Iterator
from contextlib import suppress
from difflib import get_close_matches
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fxloom._base import limits
from fxloom._base.errors import FxloomError, SourceLocation, located
from fxloom._base.json import read_file
from fxloom._batch.naming import normalized_name

_SEPARATORS = ";\t,|"
"""In order of preference. The comma is late, so that in a table of one column it stays inside its cell."""
_TITLE_ROWS = 20


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    path: Path
    separator: str
    """Empty if there is only one column."""
    header: list[str]
    rows: list[Row]
    """Each row has as many cells as the header."""


def read_table(path: Path, known: Collection[str]) -> Table:
    """Read a table. Its header is whichever of the first rows has most of the `known` normalised names."""
    text = _text(path)
    with located(SourceLocation(path)):
        separator, header = _header(text, known)
        names, rows = header.cells, [row for row in _rows(text, separator) if row.line > header.line]
        if not rows:
            raise FxloomError(f"there is no row below the header on line {header.line}")
        for line, cells in rows:
            _require_fits_header(line, cells, names, separator)
        kept = [at for at, name in enumerate(names) if name]
        rows = [Row(line, [cells[at] if at < len(cells) else "" for at in kept]) for line, cells in rows]
        return Table(path, separator if len(names) > 1 else "", [names[at] for at in kept], rows)


def _text(path: Path) -> str:
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := read_file(path, "table", limits.GRAPH_BYTES).decode("utf-8-sig")):
            return text
    raise FxloomError('this is not UTF-8 text; save the table as "CSV UTF-8"', SourceLocation(path))


def _rows(text: str, separator: str, strict: bool = True) -> Iterator[Row]:
    reader, line = (
        csv.reader(StringIO(text, None), delimiter=separator, skipinitialspace=True, strict=strict),
        1,
    )
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(line, stripped)
            line = reader.line_num + 1
    except csv.Error:
        raise FxloomError(f"line {line} has a quote that is not closed where its cell ends") from None


def _header(text: str, known: Collection[str]) -> tuple[str, Row]:
    def likelihood(candidate: tuple[str, Row]) -> tuple[int, int]:
        names = {normalized_name(cell[:100]) for cell in candidate[1].cells[:1000] if cell}
        return len(names.intersection(known)), sum(bool(get_close_matches(n, known, 1, 0.75)) for n in names)

    candidates: list[tuple[str, Row]] = []
    for separator in _SEPARATORS:
        with suppress(FxloomError):
            candidates.extend((separator, row) for row in islice(_rows(text, separator, False), _TITLE_ROWS))
    if not candidates:
        raise FxloomError("the table is empty" if not text.strip() else "this is not a CSV table")
    best = max(candidates, key=likelihood)
    if not any(likelihood(best)):  # It may be any file, so nothing in it is quoted.
        raise FxloomError(
            "no column is named after a parameter of the graph, or after a {word} in the output;"
            " a table starts with a row of such names"
        )
    return best


def _require_fits_header(line: int, cells: list[str], names: list[str], separator: str) -> None:
    for at, cell in enumerate(cells):
        if cell and not (at < len(names) and names[at]):
            hint = f"; put quotes around a cell that holds a {separator!r}" if at >= len(names) else ""
            raise FxloomError(f"line {line} has {cell[:40]!r} in column {at + 1}, which has no name{hint}")
    if len(cells) < max(at for at, name in enumerate(names) if name) + 1:
        raise FxloomError(
            f"line {line} has {len(cells)} of the header's {len(names)} cells;"
            f" remove it, or fill it up with {separator!r}"
        )
