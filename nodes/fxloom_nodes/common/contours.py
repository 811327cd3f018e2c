"""The outlines of a picture's opaque parts, as polygons and as triangles."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fxloom.node import FxloomError

MOST_EDGES = 50_000


@dataclass(frozen=True, eq=False)
class Contours:
    """In pixels from the picture's middle, y up."""

    rings: tuple[NDArray[np.float64], ...]
    """Each has the solid on its left."""
    triangles: NDArray[np.float64]
    """As (triangles, 3, 2)."""


def traced(alpha: NDArray[Any], threshold: float, tolerance: float) -> Contours:
    """Where alpha passes `threshold`, with no corner that moves the outline by under `tolerance` pixels."""
    import contourpy  # Both take long to import, and few graphs need them.
    import shapely

    full = 1 if alpha.dtype.kind == "f" else np.iinfo(alpha.dtype).max
    level = min(max(threshold, 1e-3), 1 - 1e-3)
    solid = np.clip(np.nan_to_num(alpha[::-1] / np.float32(full)), 0, 1)
    # Samples lie at pixel centres. One more on each border carries a shape that touches it to the very edge.
    x, y = (np.r_[0, np.arange(side) + 0.5, side] - side / 2 for side in alpha.shape[::-1])
    generator = contourpy.contour_generator(x, y, np.pad(solid, 1, "edge"), fill_type="OuterOffset")
    filled: Any = generator.filled(level, 2)
    require_few_edges(sum(len(starts) - 1 for starts in filled[1]) * 3, "at least ")
    polygons = []
    for points, starts in zip(*filled, strict=True):
        shell, *holes = np.split(points, starts[1:-1])
        if len(shell) > 3:
            polygons.append(shapely.Polygon(shell, [hole for hole in holes if len(hole) > 3]))
    simple = shapely.make_valid(shapely.simplify(np.array(polygons, object), min(max(tolerance, 1e-3), 1e5)))
    parts = shapely.get_parts(shapely.get_parts(simple))
    parts = shapely.orient_polygons(parts[shapely.area(parts) > 0])
    rings = tuple(shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(parts))
    require_few_edges(sum(map(len, rings)), "")
    triangles = shapely.get_coordinates(shapely.constrained_delaunay_triangles(parts))
    return Contours(rings, triangles.reshape(-1, 4, 2)[:, :3])


def require_few_edges(edges: int, about: str) -> None:
    if edges > MOST_EDGES:
        raise FxloomError(
            f"the picture's outline has {about}{edges:,} edges; the limit is {MOST_EDGES:,}; "
            "clean up its alpha, or raise the tolerance"
        )
