"""Makes a spline of an SVG file, or of a part of one."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fxloom import node as fx
from fxloom.node import FxloomError
from fxloom_nodes.common.plane import aspect
from fxloom_nodes.curves.flattening import filled_outline, flatten
from fxloom_nodes.curves.polylines import Placement, segment_table, table_spline
from fxloom_nodes.curves.spline import Spline
from fxloom_nodes.curves.svg_file import Drawing, read_svg

_FEWEST_SEGMENTS = 192
"""A stroke's width is read at the vertices, so even a straight line needs this many."""


class _Tables(NamedTuple):
    subpaths: NDArray[np.float64]
    outline: NDArray[np.float64]
    closed: bool


@lru_cache(maxsize=16)
def _tables(drawing: Drawing, part: str, reverse: bool) -> _Tables:
    shapes = [shape for shape in drawing.shapes if not part or part in shape.names]
    if not shapes:
        names = sorted({name for shape in drawing.shapes for name in shape.names})
        raise FxloomError(f"the file has no visible shape or group named {part!r}{fx.suggest(part, names)}")
    # Icons often have an unpainted rectangle round them.
    shapes = [shape for shape in shapes if shape.filled or shape.stroked] or shapes
    by_shape = flatten(shapes)
    lines = [line for own in by_shape for line in own]
    closed = len(lines) == 1 and np.array_equal(lines[0][0], lines[0][-1])
    ordered = [line[::-1] for line in lines[::-1]] if reverse else lines
    outline = segment_table(filled_outline(shapes, by_shape))
    return _Tables(segment_table(ordered, _FEWEST_SEGMENTS), outline, closed)


def svg_spline(file: Path, part: str, reverse: bool, placement: Placement) -> Spline:
    """The file's view box is centred on the canvas, and as large as fits in it."""
    drawing = fx.load_asset(file, read_svg, "SVG file")
    if drawing.left_out:
        fx.notice(f"only the file's paths and shapes are read, without its {', '.join(drawing.left_out)}")
    tables = _tables(drawing, part, reverse)
    fitted = placement._replace(scale=placement.scale * fx.minimum(aspect().x / drawing.aspect, 1))
    outline = table_spline(tables.outline, False, fitted)
    return replace(table_spline(tables.subpaths, tables.closed, fitted), outline=outline)
