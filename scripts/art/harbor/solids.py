"""Small solids with vertex colours: turned, boxed and quarried."""

import itertools
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation
from wanderer.lofting import ease, linear, unit


@dataclass(frozen=True)
class Solid:
    points: np.ndarray
    normals: np.ndarray
    colors: np.ndarray
    """Linear RGB. What alpha lacks of 1 is how much it glows at night."""
    triangles: np.ndarray

    def at(self, position: ArrayLike, turn: float = 0, lean: float = 0, tip: float = 0) -> "Solid":
        """Leant about z, tipped about x, turned about y, and moved."""
        matrix = Rotation.from_euler("zxy", [lean, tip, turn], degrees=True).as_matrix().T
        return replace(self, points=self.points @ matrix + position, normals=self.normals @ matrix)

    def stretched(self, scale: ArrayLike) -> "Solid":
        return replace(self, points=self.points * scale, normals=unit(self.normals / scale))

    def tinted(self, color: str, share: np.ndarray) -> "Solid":
        return replace(self, colors=self.colors + (paint(color) - self.colors) * share[:, None])

    def grounded(self, low: float, high: float, color: str = "#3d3654", most: float = 0.55) -> "Solid":
        """Darker towards a height, as it would be where it meets something."""
        return self.tinted(color, most * ease(high, low, self.points[:, 1]))


def paint(color: str, glow: float = 0) -> np.ndarray:
    return np.append(linear(color), 1 - glow)


def joined(*solids: Solid) -> Solid:
    starts = np.cumsum([0, *(len(solid.points) for solid in solids)])
    arrays = (np.vstack([getattr(s, name) for s in solids]) for name in ("points", "normals", "colors"))
    return Solid(*arrays, np.vstack([s.triangles + at for s, at in zip(solids, starts, strict=False)]))


def turned(profile: list[tuple[float, float]], color: str, sides: int = 16, glow: float = 0) -> Solid:
    """Rings of (radius, height) from the bottom up, smooth round the axis and creased along it."""
    angle = np.arange(sides) * 2 * np.pi / sides
    out, up = np.column_stack([np.sin(angle), 0 * angle, np.cos(angle)]), np.array([0, 1, 0])
    a, b = np.arange(sides), (np.arange(sides) + 1) % sides
    triangles = np.column_stack([a, b, b + sides, a, b + sides, a + sides]).reshape(-1, 3)
    bands = [
        Solid(
            np.vstack([out * r0 + up * y0, out * r1 + up * y1]),
            np.tile(unit(out * (y1 - y0) + up * (r0 - r1)), (2, 1)),
            np.tile(paint(color, glow), (2 * sides, 1)),
            triangles,
        )
        for (r0, y0), (r1, y1) in itertools.pairwise(profile)
    ]
    return joined(*bands)


def hull(points: ArrayLike, color: str, glow: float = 0, roundness: float = 0) -> Solid:
    """The convex solid round some points, in flat facets."""
    shell = ConvexHull(np.asarray(points, float))
    corners, facing = shell.points[shell.simplices], shell.equations[:, :3]
    inside_out = (np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)) * facing).sum(1) < 0
    corners[inside_out] = corners[inside_out, ::-1]
    flat = corners.reshape(-1, 3)
    outward = unit((flat - flat.mean(0)) / np.ptp(flat, axis=0) ** 2)
    normals = unit(np.repeat(facing, 3, 0) + outward * roundness)
    return Solid(
        flat, normals, np.tile(paint(color, glow), (len(flat), 1)), np.arange(len(flat)).reshape(-1, 3)
    )


def block(size: tuple[float, float, float], color: str, glow: float = 0) -> Solid:
    """It stands on the origin."""
    return hull(
        np.array([(x, y, z) for x in (-0.5, 0.5) for y in (0, 1) for z in (-0.5, 0.5)]) * size, color, glow
    )


def boulder(
    rng: np.random.Generator, spot: tuple[float, float], radius: float, low: float, high: float
) -> Solid:
    """A bevelled column of rock, mossy on top and dark where the sea wets it."""
    rings = []
    for width, share in ((1.2, 0), (1.05, 0.5), (0.92, 1 - 0.22 * min(radius / (high - low), 1)), (0.62, 1)):
        angle = (np.arange(7) + rng.uniform(-0.35, 0.35, 7) + rng.random()) * 2 * np.pi / 7
        reach = radius * width * rng.uniform(0.85, 1.1, 7)
        y = low + (high - low) * share + rng.uniform(-0.07, 0.07, 7) * radius
        rings.append(np.column_stack([reach * np.cos(angle), y, reach * np.sin(angle)]))
    rock = hull(np.vstack([*rings, rings[0] * (1.25, 1, 1.25) - (0, 4, 0)]), "#c4b4aa", roundness=0.35)
    rock = rock.tinted("#d2b79a", np.full(len(rock.points), rng.uniform(0, 0.7)))
    rock = rock.tinted("#7d7c9c", np.repeat(rng.uniform(0, 0.3, len(rock.triangles)), 3))
    rock = rock.grounded(low, low + (high - low) * 0.8, "#666a94", 0.75)
    capping = np.repeat(rock.points[:, 1].reshape(-1, 3).min(1) > high - 0.32 * radius, 3)
    mossy = ease(high - 0.4 * radius, high - 0.12 * radius, rock.points[:, 1]) * capping * (high > 1.7)
    return rock.tinted("#78ad48", mossy * 0.95).at((spot[0], 0, spot[1]))
