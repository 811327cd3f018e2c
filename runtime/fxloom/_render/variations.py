"""Expands `{output}` and `{palette}` in a render's path into one render for each output and palette."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from fxloom._base.errors import SourceLocation, UsageError
from fxloom._document.edits.palettes import palettes_of
from fxloom._document.model import Document
from fxloom._files.names import distinct_stems
from fxloom._registry.structural_names import OUTPUT
from fxloom._render.auto_timing import END_TIME, LOOP_TIME

OUTPUT_FIELD, PALETTE_FIELD = "output", "palette"
_FIELD = re.compile(rf"\{{({OUTPUT_FIELD}|{PALETTE_FIELD})\}}", re.IGNORECASE)


class Variation(NamedTuple):
    """One output in one palette. None stands for the default output, or for the graph's own values."""

    output: str | None
    palette: str | None
    field_values: Mapping[str, str]
    """The text for each field in the path. It is safe as a file name."""

    def filled(self, pattern: Path) -> Path:
        return Path(_FIELD.sub(lambda field: self.field_values[field[1].lower()], str(pattern)))

    @property
    def label(self) -> str:
        return ", ".join(f"{field} {name}" for field, name in self.field_values.items())


def fields_in(pattern: Path) -> set[str]:
    return {field.lower() for field in _FIELD.findall(str(pattern))}


def writes_all_outputs(pattern: Path, output: str | None) -> bool:
    return output is None and OUTPUT_FIELD in fields_in(pattern)


def picture_outputs(document: Document) -> list[str]:
    """Return the outputs that `{output}` stands for. `end_time` and `loop_time` only give a duration."""
    return [id for id in document.ids_of(OUTPUT) if id not in (END_TIME, LOOP_TIME)]


def variations(
    document: Document, fields: Collection[str], output: str | None, palette: str | None
) -> list[Variation]:
    """Return all that the fields stand for. A given output or palette is the only one."""
    palettes = list(palettes_of(document))
    if PALETTE_FIELD in fields and not palettes:
        raise UsageError(
            "the path has {palette}, but the graph has no palettes", SourceLocation(document.path)
        )
    pairs = product(
        _choices(OUTPUT_FIELD, fields, picture_outputs(document), output),
        _choices(PALETTE_FIELD, fields, palettes, palette),
    )
    return [Variation(output, palette, {**a, **b}) for (output, a), (palette, b) in pairs]


def _choices(
    field: str, fields: Collection[str], names: Sequence[str], given: str | None
) -> list[tuple[str | None, dict[str, str]]]:
    if field not in fields:
        return [(given, {})]
    if given is None and not names:  # Preparing the graph reports that it has no output.
        return [(None, {field: field})]
    known = list(dict.fromkeys([*names, *filter(None, [given])]))
    stems = zip(known, distinct_stems(known), strict=True)
    return [(name, {field: stem}) for name, stem in stems if not given or name == given]
