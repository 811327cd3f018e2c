"""Converts a table's cells to the syntax of `--set`, and refuses ambiguous numbers."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from fxloom._base.color_text import hex_of_rgb
from fxloom._base.errors import UsageError
from fxloom._base.paths import BUNDLED
from fxloom._registry.ports import FIELD_TYPES, OPEN_TYPES, PATH_TYPES, Port

_DECIMAL = re.compile(r"[-+]?\d*([.,])\d+(?:[eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'\u2019\s])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


class CellFormat(NamedTuple):
    """How one table writes its numbers and paths."""

    decimal_marks: set[str]
    """The decimal separators that the table is known to use."""
    folder: Path

    def text(self, cell: str, port: Port) -> str:
        if port.type in PATH_TYPES:
            path = os.path.expanduser(cell.replace("\\", "/"))  # noqa: PTH111  It never raises.
            return cell if cell.startswith(BUNDLED) else str(self.folder / path)
        if port.options and cell not in port.options:
            return next((option for option in port.options if option.casefold() == cell.casefold()), cell)
        if port.many or port.options or port.type not in (*FIELD_TYPES, *OPEN_TYPES):
            return cell
        if hex_of_rgb(cell):
            return cell
        cell = cell.replace("−", "-")
        if port.type == "color" and re.fullmatch(r"\d{2,5}|\d{7}|\d{9}|\d[.,]\d+E\+\d+", cell):
            raise UsageError(
                f"{cell} looks like a colour that a spreadsheet took for a number;"
                " put # before hex digits, or write rgb(R,G,B)"
            )
        if re.fullmatch(r"\([\d.]+\)", cell) or (_is_single(port) and cell.startswith("(")):
            raise UsageError(f"brackets could make {cell} negative; write it without them")
        if _is_single(port) and (grouped := _GROUPED.fullmatch(cell)):
            return cell.replace(grouped[1], "").replace(",", ".")
        if not _is_single(port) and len(parts := re.split(r"\s*;\s*|,?\s+", cell.strip("[]() "))) > 1:
            return ",".join(map(self._number, parts))
        if _is_single(port) or port.type in ("vec3", "vec4", "color"):
            return self._number(cell)
        if "," in self.decimal_marks and re.fullmatch(r"[-+]?\d+,\d+", cell):
            one, two = cell.replace(",", "."), cell.replace(",", " ")
            raise UsageError(f"{cell} could be one number or two; write {one} or {two}")
        return cell if "," in cell else self._number(cell)

    def _number(self, cell: str) -> str:
        if not (decimal := _DECIMAL.fullmatch(cell)):
            return cell
        if _MAYBE_THOUSANDS.fullmatch(cell) and self.decimal_marks != {decimal[1]}:
            whole = cell.replace(decimal[1], "")
            raise UsageError(f"{cell} could have decimals or thousands; write {cell}0 or {whole}")
        return cell.replace(",", ".")


def detect_cell_format(cells: Iterable[tuple[str, Port]], separator: str, folder: Path) -> CellFormat:
    """Find a table's format from its unambiguous cells. With none, semicolons imply decimal commas."""
    plain = (cell for cell, port in cells if _is_single(port) and not _MAYBE_THOUSANDS.fullmatch(cell))
    decimal_marks = {decimal[1] for decimal in map(_DECIMAL.fullmatch, plain) if decimal}
    return CellFormat(decimal_marks or {"," if separator == ";" else "."}, folder)


def _is_single(port: Port) -> bool:
    return port.type in ("float", "int", "bool") and not port.many
