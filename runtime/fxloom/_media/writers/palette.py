"""Reduces pixels to a palette: splits the colours where they vary most, refines by k-means, and dithers."""

import heapq
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SAMPLE, _ROUNDS = 8192, 3
_BLOCK = 256  # With more rows OpenBLAS uses threads, which on a busy machine takes many times as long.
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])


def reduced(
    pixels: NDArray[np.uint8], wanted: NDArray[np.bool_], most: int
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Return a palette for the wanted pixels' RGB, and each pixel's index.

    Up to `most` colours stay exact.
    """
    packed = np.ascontiguousarray(pixels).view("<u4")[..., 0][wanted] & 0xFFFFFF
    distinct, which, counts = np.unique(packed, return_inverse=True, return_counts=True)
    colors = distinct.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]
    if len(colors) <= most:
        return colors, which.astype(np.uint8)
    points = colors.astype(np.float32)
    palette = _chosen(points, counts, most)
    first = _nearest(points, palette)
    error = points - palette[first]
    second = _nearest(points + 2 * error, palette)
    # Ordered dithering between the two nearest entries is stable over time. Error diffusion would flicker.
    span = palette[second] - palette[first]
    share = (error * span).sum(1) / np.maximum((span * span).sum(1), 1)
    rows, columns = np.nonzero(wanted)
    past = share[which] * 16 > _BAYER[rows & 3, columns & 3] + 0.5
    return palette.astype(np.uint8), np.where(past, second[which], first[which])


def _chosen(points: NDArray[np.float32], counts: NDArray[Any], most: int) -> NDArray[np.float32]:
    # The square root keeps a large dull area from taking the colours of a small bright detail.
    weights = np.sqrt(counts)
    if len(points) > _SAMPLE:
        marks = np.linspace(0, weights.sum(), _SAMPLE, endpoint=False)
        kept, weights = np.unique(np.searchsorted(np.cumsum(weights), marks), return_counts=True)
        points = points[kept]
    palette = _split(points, weights, most)
    for _ in range(_ROUNDS):
        owner = _nearest(points, palette)
        totals = np.bincount(owner, weights, len(palette))[:, None]
        sums = np.stack([np.bincount(owner, weights * part, len(palette)) for part in points.T], 1)
        np.divide(sums, totals, out=palette, where=totals > 0)
    return palette.round()


def _split(points: NDArray[np.float32], weights: NDArray[Any], most: int) -> NDArray[np.float32]:
    """Return the mean colours of boxes, made by repeatedly halving the one with the largest squared error."""
    moments = np.column_stack([weights, points * weights[:, None], points**2 * weights[:, None]]).astype(
        float
    )

    def box(members: NDArray[Any]) -> tuple[float, int, int, NDArray[Any], NDArray[Any]]:
        sums = moments[members].sum(0)
        mean = sums[1:4] / sums[0]
        spread = sums[4:] - mean * sums[1:4]
        error = spread.sum() if len(members) > 1 else -1
        return -error, int(members[0]), int(spread.argmax()), mean, members

    boxes = [box(np.arange(len(points)))]
    while len(boxes) < min(most, len(points)):
        _, _, axis, mean, members = heapq.heappop(boxes)
        low = points[members, axis] < mean[axis]
        for half in (members[low], members[~low]):
            heapq.heappush(boxes, box(half))
    return np.array([mean for *_, mean, _ in boxes], np.float32)


def _nearest(points: NDArray[np.float32], palette: NDArray[np.float32]) -> NDArray[np.uint8]:
    """Return the index of each point's nearest colour c, which has the greatest p·c − c·c / 2."""
    scores = np.vstack([palette.T, -0.5 * (palette * palette).sum(1)])
    lifted = np.column_stack([points, np.ones(len(points), np.float32)])
    blocks = (lifted[at : at + _BLOCK] @ scores for at in range(0, len(points), _BLOCK))
    return np.concatenate([block.argmax(1) for block in blocks]).astype(np.uint8)
