"""A flower and a gull, for a graph to copy."""

import numpy as np

from harbor.solids import Solid, hull, joined, paint, turned


def flower() -> Solid:
    """Five petals on a stalk, 0.4 m tall."""
    angle = np.arange(10) * 2 * np.pi / 10
    reach = np.tile([0.085, 0.05], 5)
    rim = np.column_stack([reach * np.sin(angle), reach * 0.3, reach * np.cos(angle)])
    fan = np.array([(0, 1 + at, 1 + (at + 1) % 10) for at in range(10)])
    colors = np.array([paint("#ffc21f"), *[paint("#fffaf0")] * 10])
    head = Solid(
        np.vstack([(0, 0, 0), rim]), np.tile((0, 1.0, 0), (11, 1)), colors, np.vstack([fan, fan[:, ::-1]])
    )
    return joined(turned([(0.012, 0), (0.008, 0.39)], "#4c9440", 3), head.at((0, 0.4, 0), tip=40))


def gull() -> Solid:
    """It flies towards +z, and beats its wings when it is scaled along y."""
    body = hull(
        [(0, 0, 0.26), (0.06, 0, 0.05), (-0.06, 0, 0.05), (0, 0.04, 0.05), (0, -0.06, 0), (0, 0, -0.3)],
        "#ffffff",
    )
    wings = [
        hull(np.array(points) * (side, 1, 1), color)
        for side in (-1, 1)
        for points, color in (
            ([(0, 0, 0.12), (0, -0.04, 0), (0, 0, -0.1), (0.3, 0.17, 0.13), (0.3, 0.13, -0.05)], "#ffffff"),
            ([(0.3, 0.17, 0.13), (0.3, 0.13, -0.05), (0.3, 0.12, 0.05), (0.66, 0.1, -0.08)], "#c9d2e4"),
        )
    ]
    gull = joined(body, *wings)
    return Solid(gull.points, np.tile((0, 1.0, 0), (len(gull.points), 1)), gull.colors, gull.triangles)
