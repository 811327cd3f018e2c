"""A perspective mapping between the canvas and any four corners."""

from typing import Literal

from fxloom import node as fx
from fxloom.node import Expr, Field, Vec2, hints, node, port, select, vector
from fxloom_nodes.common.defaults import TEST_CARD
from fxloom_nodes.common.footprint import apply_opacity, mapped_pixel_size
from fxloom_nodes.common.plane import cross_2d, from_plane, to_plane
from fxloom_nodes.common.tiling import composite_copies, seamless, without_tiling
from fxloom_nodes.warp.transform import Edges, clears, with_edges

_CORNERS = ("top_left", "top_right", "bottom_right", "bottom_left")
_FAR = 1e4
"""Coordinates stop here, on their way to infinity at the horizon."""


@node(
    "Space",
    synonyms=(
        "perspective",
        "homography",
        "keystone",
        "quad warp",
        "four point",
        "skew",
        "mode 7",
        "rectify",
    ),
    hints=[hints.PointHandle(name) for name in _CORNERS],
)
def corner_pin(
    source: Field = port(TEST_CARD),
    top_left: Vec2 = port((-0.42, 0.3), -1, 1),
    top_right: Vec2 = port((0.42, 0.44), -1, 1),
    bottom_right: Vec2 = port((0.42, -0.44), -1, 1),
    bottom_left: Vec2 = port((-0.42, -0.3), -1, 1),
    mode: Literal["to_corners", "from_corners"] = "to_corners",
    edges: Edges = "auto",
) -> Field:
    """Put a picture's corners at four positions, in perspective, or stretch what lies between them flat.

    `edges` is as in `transform`: with `repeat`, the picture is a floor that runs to the horizon. No view of
    a rectangle has a dent or crossed sides, so such corners show nothing.
    """
    a, b, c, d = (fx.clamp(each, -_FAR, _FAR) for each in (top_left, top_right, bottom_right, bottom_left))
    # In homogeneous coordinates each corner is weighted by the triangle of the other three.
    areas = [cross_2d(q - p, r - p) for p, q, r in ((b, c, d), (c, d, a), (d, a, b), (a, b, c))]
    total = fx.nonzero(areas[0] + areas[2])
    weights = [area / total for area in areas]
    is_convex = (fx.minimum(*weights) > 1e-6) & (abs(total) > 1e-9)
    origin, right, below = (vector(from_plane(p), 1) * weights[i] for i, p in ((0, a), (1, b), (3, d)))
    across, down = right - origin, below - origin

    def homogeneous(coord: Expr) -> Expr:
        if mode == "from_corners":
            return origin + across * coord.x + down * coord.y
        rows = fx.cross(down, origin), fx.cross(origin, across), fx.cross(across, down)
        return vector(*(fx.dot(row, vector(coord, 1)) for row in rows)) * fx.sign(fx.dot(rows[2], origin))

    def mapping(coord: Expr) -> Expr:
        point = homogeneous(coord)
        return fx.clamp(point.xy / fx.maximum(point.z, 1e-20), -_FAR, _FAR)

    is_seen = select(is_convex & (homogeneous(fx.uv()).z > 0), 1.0, 0.0)
    picture = source if mode == "from_corners" else without_tiling(source)
    pinned = apply_opacity(with_edges(picture, mapping(fx.uv()), mapped_pixel_size(mapping), edges), is_seen)
    if mode == "from_corners" or not clears(source, edges):
        return seamless(pinned, to_plane((0.5, 0.5)))
    low, high = fx.minimum(a, b, c, d), fx.maximum(a, b, c, d)
    return composite_copies(pinned, (low + high) / 2, (high - low) / 2 + 1 / fx.canvas().y)
