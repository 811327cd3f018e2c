"""Smooth surfaces through rings of points, with colours and joint weights at their vertices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator

from wanderer.skeleton import JOINTS

_NAMES = list(JOINTS)


@dataclass(frozen=True)
class Surface:
    points: np.ndarray
    normals: np.ndarray
    colors: np.ndarray
    """Linear RGB."""
    triangles: np.ndarray
    weights: np.ndarray
    """A column a joint."""
    exposure: np.ndarray
    """How much of the baked occlusion each vertex takes."""

    def on(self, joint: str, share: ArrayLike = 1.0) -> "Surface":
        """Hand a share of each vertex to a joint; the joints it had keep the rest."""
        part = np.broadcast_to(share, len(self.points))
        weights = self.weights * (1 - part[:, None])
        weights[:, _NAMES.index(joint)] += part
        return replace(self, weights=weights)

    def mirrored(self) -> "Surface":
        """The right-hand twin of a left-hand part."""
        swap = {"left": "right", "right": "left"}
        twins = [_NAMES.index("_".join(swap.get(word, word) for word in name.split("_"))) for name in _NAMES]
        flip = (-1, 1, 1)
        return replace(
            self,
            points=self.points * flip,
            normals=self.normals * flip,
            triangles=self.triangles[:, ::-1],
            weights=self.weights[:, twins],
        )


def linear(color: str) -> np.ndarray:
    encoded = np.array(list(bytes.fromhex(color[1:]))) / 255
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def ease(low: float, high: float, x: ArrayLike) -> np.ndarray:
    t = np.clip((np.asarray(x) - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def around(count: int) -> np.ndarray:
    return np.arange(count) * (2 * np.pi / count)


def refined(rows: ArrayLike, count: int) -> np.ndarray:
    """More rows, on a smooth curve through the given ones that does not overshoot them."""
    table = np.array(rows, float)
    return PchipInterpolator(np.linspace(0, 1, len(table)), table)(np.linspace(0, 1, count))


def joined(*parts: Surface) -> Surface:
    starts = np.cumsum([0, *(len(part.points) for part in parts)])
    return Surface(
        np.concatenate([part.points for part in parts]),
        np.concatenate([part.normals for part in parts]),
        np.concatenate([part.colors for part in parts]),
        np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=False)]),
        np.concatenate([part.weights for part in parts]),
        np.concatenate([part.exposure for part in parts]),
    )


def _stitched(rings: np.ndarray) -> np.ndarray:
    """Triangles between successive rings, less those that a ring of no size flattens."""
    index = np.arange(rings.shape[0] * rings.shape[1]).reshape(rings.shape[:2])
    a, b = index[:-1], index[1:]
    a_next, b_next = np.roll(a, -1, 1), np.roll(b, -1, 1)
    triangles = np.stack([a, a_next, b_next, a, b_next, b], -1).reshape(-1, 3)
    return triangles[np.linalg.norm(_areas(rings.reshape(-1, 3), triangles), axis=1) > 1e-10]


def _areas(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    a, b, c = points[triangles.T]
    return np.cross(b - a, c - a)


def _smooth_normals(rings: np.ndarray) -> np.ndarray:
    points, triangles = rings.reshape(-1, 3), _stitched(rings)
    # Vertices at one place share a normal, which smooths poles and the seam of a closed loop.
    _, place = np.unique(points.round(6) + 0.0, axis=0, return_inverse=True)
    sums = np.zeros_like(points)
    np.add.at(sums, place[triangles], _areas(points, triangles)[:, None])
    return unit(sums[place]).reshape(rings.shape)


def loft(rings: np.ndarray, colors: str | dict[int, str]) -> Surface:
    """A skin over rings that run counter-clockwise, seen from the last towards the first.

    `colors` may give the rings at which bands begin. Their edges are crisp, and the shading smooth.
    """
    bands = {0: colors} if isinstance(colors, str) else colors
    normals, parts = _smooth_normals(rings), []
    for (start, color), end in zip(bands.items(), [*list(bands)[1:], len(rings)], strict=True):
        band = slice(start, end + 1)
        points = rings[band].reshape(-1, 3)
        count = len(points)
        parts.append(
            Surface(
                points,
                normals[band].reshape(-1, 3),
                np.tile(linear(color), (count, 1)),
                _stitched(rings[band]),
                np.zeros((count, len(JOINTS))),
                np.ones(count),
            )
        )
    return joined(*parts)


def swept(rows: ArrayLike, sides: int, across: ArrayLike = (1, 0, 0), boxy: float = 1) -> np.ndarray:
    """Rings along a spine. A row is x, y, z, the radius towards `across` and the radius square to that.

    `boxy` below 1 squares the rings off.
    """
    table = np.array(rows, float)
    spine = table[:, :3]
    along = np.gradient(spine, axis=0)
    if np.allclose(spine[0], spine[-1]):
        along[[0, -1]] = spine[1] - spine[-2]
    second = unit(np.cross(along, across))
    first = unit(np.cross(second, along))
    x, y = (np.sign(wave) * np.abs(wave) ** boxy for wave in (np.cos(around(sides)), np.sin(around(sides))))
    wide, deep = first * table[:, 3:4], second * table[:, 4:5]
    return spine[:, None] + wide[:, None] * x[:, None] + deep[:, None] * y[:, None]


def pebble(centre: Sequence[float], radii: Sequence[float], sides: int = 8, rings: int = 6) -> np.ndarray:
    """The rings of an ellipsoid."""
    angles = np.linspace(0, np.pi, rings)
    rows = [(0, -np.cos(angle), 0, np.sin(angle), np.sin(angle)) for angle in angles]
    return swept(rows, sides) * radii + centre
