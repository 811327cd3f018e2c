"""Reads TrueType and OpenType fonts, and the outlines of their glyphs. Lengths are in ems, with y up."""

import struct
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
import uharfbuzz as hb

from fxloom.node import AssetFiles, FxloomError, load_asset, notice
from fxloom_nodes.text.outlines import Area, FlatteningPen, filled

_BUNDLED = Path(__file__).with_name("font") / "Inter-Bold.otf"
_SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true")
_OUTLINE_TABLES = {"glyf", "CFF ", "CFF2"}
_CHECKED_TABLES = _OUTLINE_TABLES | {"loca", "cmap", "hmtx"}
"""Working fonts often have a wrong checksum for other tables."""
_MISSING_BOX = shapely.box(0.08, 0, 0.52, 0.7).difference(shapely.box(0.14, 0.06, 0.46, 0.64))


class Font(NamedTuple):
    """One face of a file, at one weight."""

    name: str
    shaper: Any
    """HarfBuzz's font."""
    unit: float
    """The size of the font's own unit."""
    line_height: float
    cap_height: float


def load_font(path: Path | None, face: int = 0, weight: float = 0) -> Font:
    """Return a face of a font file, or of the bundled font. A `weight` of 0 is the font's own."""
    faces = load_asset(path, _read_faces, "font") if path else _bundled_faces()
    name = path.name if path else "the bundled font"
    if not 0 <= face < len(faces):
        held = "one face, 0" if len(faces) == 1 else f"the faces 0 to {len(faces) - 1}"
        raise FxloomError(f"`face` is {face:,}, but {name} has {held}")
    if weight and all(axis.tag != "wght" for axis in faces[face].axis_infos):
        notice(f"`weight` has no effect, because {name} has only one weight")
        weight = 0
    return _instance(name, faces[face], weight)


@lru_cache(maxsize=16)
def _instance(name: str, face: Any, weight: float) -> Font:
    shaper, unit = hb.Font(face), 1 / face.upem
    if weight:
        shaper.set_variations({"wght": weight})
    extents = shaper.get_font_extents("ltr")
    line_height = extents.ascender - extents.descender + extents.line_gap
    cap_height = shaper.get_metric_position_with_fallback(hb.OTMetricsTag.CAP_HEIGHT)
    return Font(name, shaper, unit, max(line_height * unit, 0) or 1.2, max(cap_height * unit, 0) or 0.7)


@lru_cache(maxsize=1)
def _bundled_faces() -> list[Any]:
    return _faces(_BUNDLED.read_bytes())


def _read_faces(files: AssetFiles) -> list[Any]:
    return _faces(files.read())


def _faces(content: bytes) -> list[Any]:
    """Check a file, because HarfBuzz reads whatever is damaged as empty, and return its faces."""
    if content[:4] in (b"wOFF", b"wOF2"):
        raise FxloomError("it is a web font; convert it to TTF or OTF")
    if content[:4] not in (*_SIGNATURES, b"ttcf"):
        raise FxloomError("it is not a TTF, OTF or TTC file")
    blob = hb.Blob(content)
    try:
        count = struct.unpack_from(">I", content, 8)[0] if content[:4] == b"ttcf" else 0
        if count > 1024:
            raise FxloomError(f"it has {count:,} faces; the limit is 1,024")
        starts = struct.unpack_from(f">{count}I", content, 12) or (0,)
        tables = {entry for start in starts for entry in _table_directory(content, start)}
    except struct.error:
        raise FxloomError("it is cut short") from None
    for entry in sorted(tables):
        _check_table(content, *entry)
    faces = [hb.Face(blob, index) for index in range(len(starts))]
    if not all(_OUTLINE_TABLES.intersection(face.table_tags) for face in faces):
        raise FxloomError("it has no outlines; a bitmap font cannot be used")
    if not all(face.glyph_count and len(face.unicodes) for face in faces):
        raise FxloomError("it is damaged, or has no Unicode characters")
    return faces


def _table_directory(content: bytes, start: int) -> list[tuple[bytes, int, int, int]]:
    """Return each table's tag, checksum, offset and length."""
    (count,) = struct.unpack_from(">H", content, start + 4)
    if count > 256:
        raise FxloomError("it is damaged: its list of tables is too long")
    return [struct.unpack_from(">4s3I", content, start + 12 + 16 * index) for index in range(count)]


def _check_table(content: bytes, tag: bytes, checksum: int, offset: int, length: int) -> None:
    name = tag.decode("latin-1")
    if offset + length > len(content):
        raise FxloomError(f"it is cut short, in its table {name.strip()!a}")
    if name in _CHECKED_TABLES:
        words = np.frombuffer(content[offset : offset + length] + bytes(-length % 4), ">u4")
        if int(words.sum(dtype=np.uint64)) % 2**32 != checksum:
            raise FxloomError(f"it is damaged: its table {name.strip()!a} fails its checksum")


@lru_cache(maxsize=4096)
def glyph_outline(font: Font, glyph: int) -> Area:
    """Return the area that a glyph fills. Glyph 0 stands for a missing character, and is never empty."""
    pen = FlatteningPen(font.unit)
    font.shaper.draw_glyph_with_pen(glyph, pen)
    outline = filled(pen.contours)
    return _MISSING_BOX if glyph == 0 and outline.is_empty else outline
