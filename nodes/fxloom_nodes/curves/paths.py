"""The node that makes a curve from points or from an SVG file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fxloom.node import Bool, Expr, Float, FxloomError, Ports, Vec2, Vec4, hints, node, port, select, vector
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.curves.beziers import bezier_spline
from fxloom_nodes.curves.polylines import Placement
from fxloom_nodes.curves.spline import Spline
from fxloom_nodes.curves.svg_curves import svg_spline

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


def _add_fill(drop: hints.Drop) -> None:
    shape = drop.add(f"{drop.node}_shape", "curve_fill", (220, 0), curve=drop.wire(drop.node))
    drop.finish(drop.node, drop.add(f"{drop.node}_fill", "fill", (440, 0), shape=drop.wire(shape)))


def _ports(file: Path | None = None) -> Ports:
    return Ports(
        {}, {"out": "spline"}, unused=["points", "handles", "closed", "smooth"] if file else ["part"]
    )


@node(
    "Curve",
    synonyms=("bezier", "spline", "pen", "svg", "vector", "path", "shape layer", "logo"),
    ports=_ports,
    hints=[
        hints.Pen("points", "handles", "closed", "smooth", "position", "angle", "scale"),
        hints.PointHandle("position"),
        hints.FileDrop("file", "Vector drawings", (".svg",), on_drop=_add_fill),
        hints.Preview("spline", _show_spline, thumbnail=True),
    ],
)
def curve_path(
    file: Path | None = None,
    part: str = "",
    closed: Bool = port(False, uniform=True),
    smooth: Bool = port(True, uniform=True),
    reverse: bool = False,
    position: Vec2 = port((0, 0), -1, 1, uniform=True),
    angle: Float = port(0, -180, 180, uniform=True),
    scale: Float = port(1, 0, 4, uniform=True),
    points: list[Vec2] = port(_WAVE, -1, 1, uniform=True),
    handles: list[Vec4] = port([], -1, 1, uniform=True),
) -> Spline:
    """A Bézier curve through up to 100 `points`, which you draw with the pen, or the paths of an SVG `file`.

    Each point's `handles` are four numbers: the offset of the handle before it, and of the one after it. A
    point with no entry there is a corner, or with `smooth` gets handles from its neighbours. A file is fitted
    to the canvas, and `part` picks a shape or a group in it by name. Draw the curve with `curve_stroke` or
    `curve_fill`.
    """
    placement = Placement(position, angle, scale)
    if file:
        return svg_spline(file, part, reverse, placement)
    if len(points) > MAX_POINTS:
        raise FxloomError(
            f"the curve has {len(points):,} points; the limit is {MAX_POINTS}, or more in an SVG file"
        )
    points, offsets = [clamp_safe(point) for point in points], []
    for index in range(len(points)):
        own = (
            handles[index]
            if index < len(handles)
            else select(smooth, _automatic_handles(points, index, closed), 0)
        )
        before, after = (placement.offset(clamp_safe(each)) for each in (own.xy, own.zw))
        offsets.append(vector(after, before) if reverse else vector(before, after))
    placed = [placement.point(point) for point in points]
    if reverse:  # A loop keeps its start.
        placed, offsets = (
            [select(closed, each[-index], each[-1 - index]) for index in range(len(each))]
            for each in (placed, offsets)
        )
    return bezier_spline(placed, offsets, closed)
