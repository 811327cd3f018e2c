"""Which pixels a draw's triangles cover, for the NumPy reference.

As on a GPU, pixels come in blocks of 2×2 so that derivatives can be taken, and values run on past an edge.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_SUBPIXELS = 256
_FAR = 1e12


class Fragments(NamedTuple):
    """Blocks of pixels in the order of drawing, stacked: each array is (2 × blocks, 2, ...)."""

    x: Array
    y: Array
    covered: Array
    corners: Array
    """The three vertices of each pixel's triangle."""
    weights: Array
    """How much of each of those a pixel takes, with perspective."""
    depth: Array

    def blended(self, values: Array) -> Array:
        """Values of (vertices, components) at each pixel. Integers come from a triangle's last vertex."""
        found: Array = values[self.corners]
        if values.dtype.kind != "f":
            return found[..., 2, :]
        steps = found - found[..., :1, :]  # So that a value which all three share comes out exactly.
        return np.asarray(found[..., 0, :] + (steps * self.weights[..., None]).sum(axis=-2), np.float32)


def fragments(clip: Array, triangles: Array, size: tuple[int, int], cull: str) -> Fragments:
    """`clip` is (vertices, 4). A triangle that reaches behind the eye is left out."""
    clip = clip.astype(float)
    exact = (clip[:, :2] / clip[:, 3:] * (0.5, -0.5) + 0.5) * size
    usable = (abs(exact) < _FAR).all(axis=1) & (clip[:, 3] > 0)
    triangles = triangles[usable[triangles].all(axis=1)]
    snapped = np.round(exact[triangles] * _SUBPIXELS) / _SUBPIXELS
    facing = -np.sign(_sides(snapped, snapped[:, 0])[:, 0])
    drawn = (facing != 0) & (facing != {"none": 0, "back": -1, "front": 1}[cull])
    triangles, snapped, facing = triangles[drawn], snapped[drawn], facing[drawn]

    low = np.clip(snapped.min(axis=1), 0, size).astype(int) // 2
    blocks = np.ceil(np.clip(snapped.max(axis=1), 0, size) / 2).astype(int) - low
    counts = blocks.prod(axis=1)
    owner: Array = np.repeat(np.arange(len(triangles)), counts)
    row, column = np.divmod(np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner], blocks[owner, 0])
    block = (low[owner] + np.stack([column, row], axis=1)) * 2
    pixel = (block[:, None, None] + [[(0, 0), (1, 0)], [(0, 1), (1, 1)]]).reshape(-1, 2, 2)
    owner = np.repeat(owner, 4).reshape(-1, 2)

    # A pixel's centre that lies on an edge belongs to the triangle on its right, or else below it.
    nudged = pixel + np.array([0.5 + 2.0**-20, 0.5 + 2.0**-34])
    covered = (_sides(snapped[owner], nudged) * facing[owner, None] < 0).all(axis=-1)
    covered &= (pixel < size).all(axis=-1)
    corners = triangles[owner]
    flat = _sides(exact[corners], pixel + 0.5)
    flat /= flat.sum(axis=-1, keepdims=True)
    depth = (flat * (clip[:, 2] / clip[:, 3])[corners]).sum(axis=-1)
    weights = flat / clip[corners, 3]
    weights /= weights.sum(axis=-1, keepdims=True)
    covered &= abs(depth) <= 1
    used = np.repeat(covered.reshape(-1, 4).any(axis=1), 2)
    return Fragments(*(a[used] for a in (pixel[..., 0], pixel[..., 1], covered, corners, weights, depth)))


def _sides(corners: Array, point: Array) -> Array:
    """Twice the signed area between a point and the side opposite each corner."""
    start, end = (np.roll(corners, turn, axis=-2) - point[..., None, :] for turn in (-1, -2))
    areas: Array = start[..., 0] * end[..., 1] - start[..., 1] * end[..., 0]
    return areas


def layers(found: Fragments, kept: Array) -> list[tuple[Array, Array]]:
    """Indices of the kept fragments, in turns in which no pixel comes twice, and each pixel's in order."""
    rows, columns = np.nonzero(kept)
    pixel = found.y[rows, columns] << 16 | found.x[rows, columns]
    order = np.argsort(pixel, kind="stable")
    turn = np.arange(len(order)) - np.searchsorted(pixel[order], pixel[order])
    return [(rows[order[turn == n]], columns[order[turn == n]]) for n in range(turn.max(initial=-1) + 1)]
