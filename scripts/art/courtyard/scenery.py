"""The set: sheets of quads, each of which wears a part of one atlas of paintings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from shapes import Floats

from courtyard import joinery, layout


@dataclass(frozen=True)
class Sheet:
    painting: str
    points: Floats
    """Rows from the bottom up, of columns from left to right, of x, y and z."""
    places: Floats
    """Where each point lies on the painting, from 0 to 1 with y up."""

    def at(self, x: float, z: float, turn: float = 0, y: float = 0) -> "Sheet":
        c, s = np.cos(np.radians(turn)), np.sin(np.radians(turn))
        return replace(self, points=self.points @ np.array([(c, 0, -s), (0, 1, 0), (s, 0, c)]) + (x, y, z))


def _sheet(painting: str, points: ArrayLike, top: float = 1) -> Sheet:
    grid = np.array(points, float)
    places = np.meshgrid(np.linspace(0, 1, grid.shape[1]), np.linspace(0, top, grid.shape[0]))
    return Sheet(painting, grid, np.dstack(places))


def _strip(painting: str, left: float, right: float, *rows: tuple[float, float], top: float = 1) -> Sheet:
    """A sheet along x, through rows of y and z."""
    return _sheet(painting, [[(left, *row), (right, *row)] for row in rows], top)


def _flat(painting: str, width: float, height: float, root: float = 0.5) -> Sheet:
    """A flat that leans back, to face a camera above it."""
    return _strip(painting, -root * width, (1 - root) * width, (0, 0), (height, -0.15 * height))


def _turned(painting: str, profile: ArrayLike, sides: int = 14) -> Sheet:
    """Rows of radius and height, taken once round y from the back."""
    radius, y = np.array(profile, float).T[..., None]
    angle = np.linspace(-np.pi, np.pi, sides + 1)
    return _sheet(painting, np.dstack(np.broadcast_arrays(radius * np.sin(angle), y, radius * np.cos(angle))))


def _faceted(painting: str, profile: ArrayLike, sides: int) -> Iterator[Sheet]:
    """The same with flat faces, each of which wears the whole painting."""
    points = _turned(painting, profile, sides).points
    for row, side in np.ndindex(len(points) - 1, sides):
        yield _sheet(painting, points[row : row + 2, side : side + 2])


def _tube(painting: str, spine: Floats, radius: float) -> Sheet:
    along = np.gradient(spine, axis=0)
    aside = np.cross(along, (0, 1, 0))
    axes = [axis / np.linalg.norm(axis, axis=1, keepdims=True) for axis in (aside, np.cross(along, aside))]
    angle = np.linspace(0, 2 * np.pi, 7)[:, None]
    ring = axes[0][:, None] * np.cos(angle) + axes[1][:, None] * np.sin(angle)
    return _sheet(painting, spine[:, None] + radius * ring)


def _paper_lantern(painting: str, size: float) -> Sheet:
    """It hangs from the origin."""
    profile = [(0.3, -2.1), (0.45, -2), (0.85, -1.65), (1, -1.05), (0.85, -0.45), (0.45, -0.1), (0.05, 0)]
    return _turned(painting, np.array(profile) * size, 10)


def _house() -> Iterator[Sheet]:
    yield _strip("house_front", -5.6, 0, (0.3, 0), (2.4, 0))
    yield _strip("boards", -5.8, 0.2, (0.3, 0.95), (0.3, -0.05))
    yield _strip("footing", -5.8, 0.2, (0, 0.95), (0.3, 0.95))
    yield _strip("granite", -2.7, -1.5, (0, 1.4), (0.15, 1.4))
    yield _strip("granite", -2.7, -1.5, (0.15, 1.4), (0.15, 0.9))
    for x in (-4.2, -2.85, -1.35, 0.05):
        yield _turned("post", [(0.065, 0.3), (0.065, 2.4)], 8).at(x, 0.82)
    across, up = np.meshgrid(np.linspace(0, 1, 25), np.linspace(0, 1, 8))
    x = -6.6 + across * (7.35 - 1.7 * up)
    y = 2.3 + 0.55 * up + 0.65 * up**2 + 0.34 * across**12 * (1 - up) ** 2
    points = np.dstack([x, y, 1.2 - 2.1 * up])
    yield Sheet("roof", points, np.dstack([(x + 6.6) / 7.4, up]))
    yield _sheet("post", [points[0] - (0, 0.1, 0.04), points[0]], 0.05)
    yield _tube("slate", np.vstack([points[0, -1] + (0.1, 0.13, 0.12), points[:, -1]]), 0.075)
    yield _tube("slate", points[-1] + (0.1, 0.05, 0), 0.11)
    yield _paper_lantern("red_lantern", 0.2).at(0.5, 1.05, y=2.3)


def _wall() -> Iterator[Sheet]:
    left = -joinery.GATE[0]
    yield _strip("garden_wall", left, left + 10, (0, 0), (2.1, 0))
    for start in (left, left + 5):
        coping = _strip("roof", start, start + 5, (2.05, 0.25), (2.25, 0), top=0.17)
        yield replace(coping, places=coping.places * (0.8, 1))
    yield _tube("slate", np.array([(left, 2.26, 0), (left + 10, 2.26, 0)]), 0.045)


def _stone_lantern() -> Iterator[Sheet]:
    foot = [(0.48, 0), (0.48, 0.1), (0.33, 0.1), (0.3, 0.2), (0.15, 0.27), (0.13, 0.66)]
    yield from _faceted("granite", [*foot, (0.33, 0.8), (0.33, 0.87), (0.2, 0.87)], 6)
    yield from _faceted("firebox", [(0.23, 0.87), (0.23, 1.22)], 6)
    cap = [(0.2, 1.22), (0.46, 1.24), (0.47, 1.3), (0.24, 1.38), (0.07, 1.53)]
    yield from _faceted("granite", cap, 6)
    yield _turned("granite", [(0.05, 1.52), (0.09, 1.58), (0.06, 1.65), (0.005, 1.72)], 8)


def _garland() -> Iterator[Sheet]:
    along = np.linspace(0, 1, 29)[:, None]
    cord = (-0.9, 2.55, -2.35) + along * (5.3, 0.05, 0.15) - along * (1 - along) * (0, 1.2, 0)
    yield _tube("slate", cord, 0.012)
    for n, (x, y, z) in enumerate(cord[3:-1:4]):
        yield _paper_lantern(("gold_lantern", "red_lantern")[n % 2], 0.115).at(x, z, y=y)


def _stores() -> Iterator[Sheet]:
    for x, z, radius in layout.CASKS:
        staves = np.array([(0.82, 0), (0.96, 0.6), (1, 1.2), (0.96, 1.8), (0.82, 2.4)]) * radius
        yield _turned("cask", staves).at(x, z, 20)
        lid = _turned("boards", np.array([(0.84, 2.3), (0.01, 2.3)]) * radius)
        yield replace(lid, places=lid.points[..., ::2] * (0.3, 1) + 0.5).at(x, z, 30)
    for x, z, side, turn in layout.CRATES:
        half = side / 2
        yield _strip("crate", -half, half, (side, half), (side, -half)).at(x, z, turn)
        for quarter in range(4):
            yield _strip("crate", -half, half, (0, half), (side, half)).at(x, z, turn + 90 * quarter)
    for x, z, radius in layout.BOLLARDS:
        profile = np.array(
            [(1.5, 0), (1.5, 0.5), (1.1, 0.5), (1, 2.4), (1.35, 2.4), (1.35, 2.8), (0.02, 3.3)]
        )
        yield from (sheet.at(x, z, 20) for sheet in _faceted("granite", profile * radius, 4))


def sheets() -> Iterator[Sheet]:
    yield from (sheet.at(*layout.HOUSE, layout.HOUSE_TURN) for sheet in _house())
    yield from (sheet.at(layout.GATE_X, layout.WALL_Z) for sheet in _wall())
    yield from (sheet.at(*layout.LANTERN, 30) for sheet in _stone_lantern())
    yield from _garland()
    yield from _stores()
    yield _flat("cherry_tree", 5.4, 4.5, root=0.685).at(*layout.TREE)
    for x, z, size in ((0.1, -3, 0.8), (4.1, -2.9, 0.9), (5.9, -1, 1.1), (-4.3, 3.1, 1.1), (4.6, 3, 0.9)):
        yield _flat("azalea", 2 * size, 1.05 * size).at(x, z)
    for x, z, size in ((-3.2, 3.6, 0.9), (3.5, 3.7, 0.95), (5.2, 0.2, 0.8), (-4.6, 1.2, 0.8)):
        yield _flat("irises", 1.6 * size, 1.15 * size).at(x, z)
