"""Expands `--rows` into the animations of a sheet: one for each value of some parameters."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from fxloom._base import limits
from fxloom._base.errors import SourceLocation, UsageError, suggest
from fxloom._base.json import is_number
from fxloom._document.model import Document
from fxloom._files.names import distinct_stems
from fxloom._registry import literals
from fxloom._registry.structural_names import PARAMETER
from fxloom._render.overrides import with_values
from fxloom._render.renderer import PreparedGraph

MAX_ROWS = 1024


class SheetRow(NamedTuple):
    name: str
    """The row's tag in the atlas. It is empty if no parameter varies."""
    values: tuple[tuple[str, str], ...]
    """Names and values in the syntax of `--set`."""


def sheet_rows(document: Document, specs: Sequence[str]) -> list[SheetRow]:
    """Return a row for each combination. A spec is `NAME` or `NAME=A,B,C`, and the last varies fastest."""
    varied: dict[str, Sequence[object]] = {}
    place, parameters = SourceLocation(document.path), document.ids_of(PARAMETER)
    for spec in specs:
        name, has_values, text = (part.strip() for part in spec.partition("="))
        if name not in parameters:
            raise UsageError(f"the graph has no parameter {name!r}{suggest(name, parameters)}", place)
        if name in varied:
            raise UsageError(f"--rows names {name!r} twice")
        if document.nodes[name].inputs.get("kind") in ("image", "file"):
            raise UsageError(f"--rows cannot vary {name!r}, which is a file; `fxloom batch` can", place)
        given = [value.strip() for value in text.split(";" if ";" in text else ",") if value.strip()]
        varied[name] = given if has_values else every_value(document, name)
        if not varied[name]:
            raise UsageError(f"--rows needs the values of {name!r}, as in --rows {name}=A,B,C", place)
    limits.require(math.prod(map(len, varied.values())), MAX_ROWS, "--rows gives {} rows")
    combinations = list(product(*(map(str, values) for values in varied.values())))
    names = distinct_stems(["_".join(values) for values in combinations]) if varied else [""]
    return [
        SheetRow(name, tuple(zip(varied, values, strict=True)))
        for name, values in zip(names, combinations, strict=True)
    ]


def every_value(document: Document, parameter: str) -> Sequence[object]:
    """Return a choice's options, a bool's two values, or an int's range. Other kinds have no list."""
    match document.nodes[parameter].inputs:
        case {"kind": "choice", "options": list(options)}:
            return options
        case {"kind": "bool"}:
            return ["false", "true"]
        case {"kind": "int", "min": low, "max": high} if is_number(low) and is_number(high):
            return range(math.ceil(low), math.floor(min(high, low + 1e9)) + 1)
    return []


def prepared_rows(prepared: PreparedGraph, specs: Sequence[str]) -> dict[str, PreparedGraph]:
    """Return the graph of each row, by its name. All get the largest padding, so their cells match."""
    if not specs:
        return {"": prepared}
    renderer, document = prepared.renderer, prepared.document
    rows = {
        row.name: renderer.prepare(with_values(document, renderer.library, row.values, literals.from_text))
        for row in sheet_rows(document, specs)
    }
    x, y = (max(row.padding[axis] for row in rows.values()) for axis in (0, 1))
    return {
        name: row if row.padding == (x, y) else renderer.prepare(row.document, row.graph, (x, y))
        for name, row in rows.items()
    }
