"""The node that makes a curve from points or from an SVG file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fxloom import node as fx
from fxloom.node import Bool, Expr, Float, FxloomError, Vec2, Vec4, hints, node, port, select, vector
from fxloom_nodes.common.polygons import clamp_safe, transform_point
from fxloom_nodes.curves.beziers import bezier_spline
from fxloom_nodes.curves.spline import Spline

MAX_POINTS = 100
"""Each takes seven uniform numbers, and WebGL2 promises a shader 896."""
_WAVE = ((-0.4, -0.2), (-0.15, 0.22), (0.15, -0.22), (0.4, 0.2))


def _show_spline(graph: hints.PreviewGraph) -> Any:
    """Draw a curve as a line that goes from blue at its start to orange at its end."""
    line = graph.add("line", "curve_stroke", curve=graph.subject, width=0.012)
    along = graph.add("along", "curve_coordinates", curve=graph.subject)
    color = graph.add("color", "mix", a="#4f9dff", b="#ffa040", t=along)
    return graph.add("picture", "fill", shape=line, color=color)


def _automatic_handles(points: Sequence[Expr], index: int, closed: Expr) -> Expr:
    """Return the handles of a Catmull-Rom spline: a sixth of the way between the point's neighbours."""
    before = points[index - 1] if index else select(closed, points[-1], points[0])
    after = points[index + 1] if index + 1 < len(points) else select(closed, points[0], points[-1])
    return vector(before - after, after - before) / 6


@node(
    "Curve",
    synonyms=("bezier", "spline", "pen", "svg", "vector", "path", "shape layer", "logo"),
    hints=[
        hints.Preview("spline", _show_spline, thumbnail=True),
    ],
)
def curve_path(
    points: list[Vec2] = port(_WAVE, -1, 1, uniform=True),
    handles: list[Vec4] = port([], -1, 1, uniform=True),
    closed: Bool = port(False, uniform=True),
    smooth: Bool = port(True, uniform=True),
    position: Vec2 = port((0, 0), -1, 1, uniform=True),
    angle: Float = port(0, -180, 180, uniform=True),
    scale: Float = port(1, 0, 4, uniform=True),
) -> Spline:
    """A Bézier curve through up to 100 `points`, which you draw with the pen, or those of an SVG `file`.

    Each point's `handles` are four numbers: the offset of the handle before it, and of the one after it. A
    point with no entry there is a corner, or with `smooth` gets handles from its neighbours. A file's view
    box is centred, and one canvas height high. Draw the curve with `curve_stroke` or `curve_fill`.
    """
    if len(points) > MAX_POINTS:
        raise FxloomError(
            f"the curve has {len(points):,} points; the limit is {MAX_POINTS}, or more in an SVG file"
        )
    points = [clamp_safe(point) for point in points]
    offsets = [
        clamp_safe(handles[index])
        if index < len(handles)
        else select(smooth, _automatic_handles(points, index, closed), 0)
        for index in range(len(points))
    ]

    def turned(offset: Expr) -> Expr:
        return transform_point(offset, vector(0, 0), angle, scale)

    return bezier_spline(
        [transform_point(point, position, angle, scale) for point in points],
        [vector(turned(each.xy), turned(each.zw)) for each in offsets],
        closed,
    )
