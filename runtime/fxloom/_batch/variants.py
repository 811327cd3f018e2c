"""Reads a table's rows as variants of a graph. A column is a parameter, an input or an output field."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from fxloom._base.errors import FxloomError, SourceLocation, UsageError, suggest
from fxloom._batch.cells import detect_cell_format
from fxloom._batch.naming import normalized_name, require_name
from fxloom._batch.table import Table, read_table
from fxloom._document.library import Library
from fxloom._document.model import Document
from fxloom._registry import literals
from fxloom._registry.ports import PATH_TYPES, Port
from fxloom._registry.structural_names import PARAMETER
from fxloom._render.overrides import with_values


class Variant(NamedTuple):
    label: str
    values: dict[str, str]
    """Names and values in the syntax of `--set`. An empty cell sets nothing."""
    field_values: dict[str, str]
    """The values of the output pattern's fields."""


def settable_ports(document: Document, library: Library) -> dict[str, Port]:
    """Return the ports that `--set` can change, by each name that it accepts."""
    ports: dict[str, Port] = {}
    for id, node in document.nodes.items():
        with suppress(FxloomError):
            own = library.type_of(document, id).ports()
            ports |= {f"{id}.{name}": port for name, port in own.items()}
            ports |= {id: own["value"]} if node.type == PARAMETER else {}
    return ports


def read_variants(path: Path, document: Document, library: Library, fields: Collection[str]) -> list[Variant]:
    """Read a table, and check every cell before any work starts. `fields` are the output pattern's names."""
    ports = settable_ports(document, library)
    table = read_table(path, {*map(normalized_name, ports), *fields})
    names = _names(table, ports, fields)
    typed = (
        (cell, ports[name]) for row in table.rows for name, cell in zip(names, row.cells, strict=True) if name
    )
    cell_format, variants = detect_cell_format(typed, table.separator, path.absolute().parent), []
    for line, cells in table.rows:
        variant = Variant(f"line {line} of {path}", {}, {})
        for title, name, cell in zip(table.header, names, cells, strict=True):
            with _in_cell(path, line, title):
                if normalized_name(title) in fields:
                    require_name(cell)
                    variant.field_values[normalized_name(title)] = cell
                if name and cell:
                    variant.values[name] = cell_format.text(cell, ports[name])
                    with_values(document, library, [(name, variant.values[name])], literals.from_text)
        variants.append(variant)
    return variants


def first_file(variant: Variant, ports: dict[str, Port]) -> Path | None:
    return next((Path(text) for name, text in variant.values.items() if ports[name].type in PATH_TYPES), None)


def _names(table: Table, ports: dict[str, Port], fields: Collection[str]) -> list[str]:
    """Return the name that each column sets, or "" if it is used only in the output pattern."""
    spellings, names = {normalized_name(name): name for name in ports}, list[str]()
    for at, title in enumerate(table.header):
        name = title if title in ports else spellings.get(normalized_name(title), "")
        if name in names if name else normalized_name(title) in map(normalized_name, table.header[:at]):
            raise UsageError(f"the column {title!r} is given twice", SourceLocation(table.path))
        if not name and normalized_name(title) not in fields:
            known = [each for each in (*ports, *fields) if ("." in each) == ("." in title)]
            hint = suggest(title, known, list_all=False) or (
                f"; use it in the output as {{{title}}}, or remove it"
            )
            raise UsageError(
                f"the column {title!r} is not a parameter of the graph{hint}", SourceLocation(table.path)
            )
        names.append(name)
    return names


@contextmanager
def _in_cell(path: Path, line: int, column: str) -> Iterator[None]:
    try:
        yield
    except FxloomError as error:
        raise UsageError(
            f"line {line}, column {column!r}: {error._problem.message}", SourceLocation(path)
        ) from None
