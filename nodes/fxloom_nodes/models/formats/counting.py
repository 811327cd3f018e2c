"""Counting the triangles of an OBJ or FBX file without parsing it, so that one with too many is soon refused.

A polygon of n corners is n - 2 triangles. Each count goes a piece at a time, and takes little memory.
"""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from isal import isal_zlib

_PIECE = 2**16
_LINE_END = re.compile(rb"[\r\n]|\Z")
_INDENT = re.compile(rb"\n[ \t]+")
_COMMENT = re.compile(rb"#[^\n]*")
_CORNERS = b"PolygonVertexIndex"
_TEXT_ARRAY = re.compile(rb"\s*:\s*(?:\*\d+\s*\{\s*a:)?")
_NUMBERS = b"0123456789,- \t\r\n"


def obj_triangles(content: bytes) -> int:
    total = start = 0
    while start < len(content):
        end = next(_LINE_END.finditer(content, min(start + _PIECE, len(content)))).end()
        total += _in_lines(content[start:end]) if content.find(b"f", start, end) >= 0 else 0
        start = end
    return total


def _in_lines(text: bytes) -> int:
    text = b"\n" + text.replace(b"\r", b"\n") + b"\n\n"
    letters = np.frombuffer(_COMMENT.sub(b"", text) if b"#" in text else text, np.uint8)
    blank = letters <= ord(" ")
    words, breaks = blank[:-1] & ~blank[1:], letters[:-2] == ord("\n")
    filled = breaks & (letters[1:-1] != ord("\n"))
    if (filled & blank[1:-1]).any() and _INDENT.search(text):
        return _in_lines(_INDENT.sub(b"\n", text))
    faces = breaks & (letters[1:-1] == ord("f")) & blank[2:]
    if (faces != filled).any():
        lines = np.flatnonzero(breaks)
        words &= np.repeat(faces[lines], np.diff(lines, append=len(words)))
    return int(np.count_nonzero(words)) - 3 * int(np.count_nonzero(faces))


def fbx_triangles(content: bytes) -> int:
    """Of the meshes that it stores, however often each is drawn. A polygon's last corner is negative."""
    count = _in_binary if content.startswith(b"Kaydara") else _in_text
    total = at = 0
    while (at := content.find(_CORNERS, at)) >= 0:
        triangles, at = count(content, at + len(_CORNERS))
        total += max(triangles, 0)
    return total


def _in_text(content: bytes, at: int) -> tuple[int, int]:
    """The triangles of the array after a name, and where that ends."""
    if not (head := _TEXT_ARRAY.match(content, at)):
        return 0, at
    total, at, size = 1, head.end(), 256
    while piece := content[at : at + size]:
        other = piece.translate(None, _NUMBERS)[:1]
        letters = np.frombuffer(piece[: piece.index(other)] if other else piece, np.uint8)
        total += int(np.count_nonzero(letters == ord(",")) - 2 * np.count_nonzero(letters == ord("-")))
        at, size = at + len(letters), min(2 * size, _PIECE)
        if other:
            break
    return total, at


def _in_binary(content: bytes, at: int) -> tuple[int, int]:
    total, end = 0, at
    with suppress(struct.error, isal_zlib.error):  # type: ignore[arg-type]  # ufbx reports the damage.
        kind, count, packed, size = struct.unpack_from("<c3I", content, at)
        if kind == b"i":
            end, left = at + 13 + size, 4 * count
            for piece in _pieces(memoryview(content)[at + 13 : end], bool(packed)):
                signs = np.frombuffer(piece, np.int8)[:left][(left + 3) % 4 :: 4]
                total += len(signs) - 2 * int(np.count_nonzero(signs < 0))
                if (left := left - len(piece)) <= 0:
                    break
    return total, end


def _pieces(stored: memoryview, packed: bool) -> Iterator[bytes | memoryview]:
    inflater = isal_zlib.decompressobj()
    size = _PIECE // 16 if packed else _PIECE  # Deflate packs at most a thousand to one.
    for start in range(0, len(stored), size):
        yield inflater.decompress(stored[start : start + size]) if packed else stored[start : start + size]
