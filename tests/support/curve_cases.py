"""Curves for tests, worked out with NumPy and Shapely, and the means to compare fields with them."""

import numpy as np
import shapely

from graphing import floats, graph, node, wire

SIZE = (96, 64)
POINTS = [[-0.6, -0.3], [0.3, 0.35], [-0.25, 0.3], [0.55, -0.25]]
HANDLES = [[0, -0.2, 0.4, 0], [0.2, -0.2, -0.1, 0.1], [0, 0, 0, 0], [-0.5, -0.1, 0, -0.2]]
"""With `POINTS`, a curve that crosses itself and has a corner."""


def drawn(**inputs):
    return node("curve_path", **{"points": POINTS, "handles": HANDLES, **inputs})


def corners(points, **inputs):
    return node("curve_path", points=points, smooth=False, **inputs)


def bezier_line(points=POINTS, handles=HANDLES, closed=False):
    points, handles = np.array(points, float), np.array(handles, float)
    t = np.linspace(0, 1, 200)[:, None]
    spans = []
    for a in range(len(points) - (not closed)):
        b = (a + 1) % len(points)
        controls = points[a], points[a] + handles[a, 2:], points[b] + handles[b, :2], points[b]
        weights = (1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3
        spans.append(sum(weight * control for weight, control in zip(weights, controls, strict=True)))
    return shapely.LineString(np.concatenate(spans))


def pixel_points(size=SIZE, scale=1):
    y, x = np.mgrid[: size[1], : size[0]] + 0.5
    return shapely.points((x - size[0] / 2) / size[1] * scale, (0.5 - y / size[1]) * scale)


def field(source, canvas=None, **nodes):
    """The values on a wire, at each pixel."""
    nodes["image"] = node("output", value=wire(source))
    return floats(graph({"size": list(SIZE), **(canvas or {})}, **nodes))[..., 0]


def signed_distance(area, points):
    return shapely.distance(area.boundary, points) * np.where(shapely.contains(area, points), -1, 1)


def even_odd(*rings):
    """The area inside an odd number of turns of the rings."""
    area = shapely.Polygon()
    for ring in rings:
        area = area.symmetric_difference(shapely.make_valid(shapely.Polygon(ring)).buffer(0))
    return area
