"""Estimates a flipbook's motion vectors from its frames, and encodes them as engines read them.

Between frames n and n + 1, at the fraction t, an engine shows frame n at x - t v(n, x) and frame n + 1 at
x + (1 - t) v(n + 1, x), and fades from one to the other. So a frame's vectors serve on both sides of it, and
are read where the picture is going to be, which may be empty in the frame itself.

The vectors are found by optical flow, so they work for any effect, whatever makes it move. The effect is also
drawn half way between its frames, and a frame's vectors are those that best move it onto the half-way
pictures before and after it. Matching the frames alone loses track of sparks and flames. The fit goes from
coarse to fine by the method of Lucas and Kanade, and is spread smoothly into flat areas.

A fade or a flash is not motion, though shrinking or growing a soft shape can imitate it. So two pictures are
brought to the same local brightness and contrast before they are compared, and vectors are dropped where
plain blending predicts the half-way pictures better.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fxloom._media.write import quantized

Planes = NDArray[np.float32]
"""Channels, rows, columns."""

_FINEST, _COARSEST = 256, 12
"""The longest side of the pictures that are compared, and the side at which halving stops."""
_ROUNDS = 3
_WINDOW = 4
"""How often a pixel's equations are blurred with those of its neighbours."""
_STIFFNESS = 2e-5
"""How strongly a vector is drawn to those around it, against the squared slope of the picture."""
_RADIUS = 10
"""The radius of the box that averages brightness, contrast and errors, in pixels of each level."""
_TOLERANCE = 0.2
"""A vector shrinks to nothing as its squared error comes to exceed plain blending's by this share."""
_UNEXPLAINED = 0.7
"""The share of the squared change between frames that vectors may leave, where nothing lies between them."""
_SCALE_STEPS = 255
"""A scale is a whole number of these steps, so that an 8-bit channel holds it exactly."""


class _Match(NamedTuple):
    """Two pictures that are the same once each has been moved along the vectors by so many frames."""

    early: Sequence[Planes]
    early_by: float
    late: Sequence[Planes]
    late_by: float


class _Interval(NamedTuple):
    """Two frames that follow each other, and the true picture half way between them, if there is one."""

    start: Planes
    halfway: Planes | None
    end: Planes


class Estimator:
    """Takes an animation's frames in order. It keeps only the latest."""

    def __init__(self, color: bool) -> None:
        self._color = color
        self._waiting: list[_Match] = []
        """What is known of the latest frame. The last match is with the half-way picture that follows it."""
        self._before: list[_Interval] = []
        """The interval that ends at the latest frame, unless that is the first."""

    def add(self, frame: NDArray[Any], halfway: NDArray[Any], is_last: bool) -> list[Planes]:
        """Return the vectors that are now known: of the previous frame, and of this one if it is the last.

        They are x and y in the frame's pixels, with y down, at a resolution that may be lower.
        """
        own, after = (_pyramid(_features(each, self._color)) for each in (frame, halfway))
        flows, matches, intervals = [], [], []
        if self._waiting:
            previous, _, between, _ = self._waiting[-1]
            matches = [_Match(between, 0, own, -0.5)]
            intervals = [_Interval(previous[0], between[0], own[0])]
            # A video or a slow simulation has nothing between its frames.
            if any(np.array_equal(between[0], each[0]) for each in (previous, own)):
                self._waiting[-1] = matches[0] = _Match(previous, 0.5, own, -0.5)
                intervals = [_Interval(previous[0], None, own[0])]
            flows.append(_flow(self._waiting, self._before + intervals))
        self._waiting, self._before = [*matches, _Match(own, 0.5, after, 0)], intervals
        if is_last:
            flows.append(_flow(matches or self._waiting, intervals))
            self._waiting, self._before = [], []
        stretch = np.divide(frame.shape[1::-1], own[0].shape[:0:-1], dtype=np.float32)
        return [flow * stretch[:, None, None] for flow in flows]


def _features(frame: NDArray[Any], color: bool) -> Planes:
    """Return what is matched: premultiplied colour and alpha, about as bright as they look."""
    planes: Planes = np.moveaxis(frame, 2, 0).astype(np.float32, order="C")
    if frame.dtype.kind == "f":
        planes = np.nan_to_num(planes).clip(0 if color else -1, 1)
        planes[:3] = np.sqrt(planes[:3]) if color else planes[:3]
    else:
        planes /= np.iinfo(frame.dtype).max
    if color:
        planes[:3] *= planes[3]
    return planes


def _pyramid(planes: Planes) -> list[Planes]:
    """Return ever smaller copies, the finest first."""
    levels = [_blurred(planes)]
    while max(levels[-1].shape[1:]) > _COARSEST:
        height, width = levels[-1].shape[1:]
        levels.append(_blurred(_resampled(levels[-1], (-(-width // 2), -(-height // 2)))))
    return [level for level in levels if max(level.shape[1:]) <= _FINEST]


def _flow(matches: Sequence[_Match], intervals: Sequence[_Interval]) -> Planes:
    """Fit one field to all the matches, and check it against the intervals."""
    pyramid = matches[0].early
    flow: Planes = np.zeros((2, *pyramid[-1].shape[1:]), np.float32)
    for level in reversed(range(len(pyramid))):
        size = pyramid[level].shape[2], pyramid[level].shape[1]
        flow = _resampled(flow, size) * np.divide(size, flow.shape[:0:-1], dtype=np.float32)[:, None, None]
        for _ in range(_ROUNDS):
            flow = _refined(flow, matches, level)
    return _checked(flow, intervals) if intervals else flow


def _checked(flow: Planes, intervals: Sequence[_Interval]) -> Planes:
    """Return the vectors, shortened to nothing where plain blending comes closer to the half-way pictures."""

    def squared(difference: Planes) -> Planes:
        return _averaged((difference**2).sum(axis=0, keepdims=True))

    error: Any = np.float32(0)
    limit: Any = np.float32(0)
    for start, halfway, end in intervals:
        early, late = _moved(start, flow, 0.5), _moved(end, flow, -0.5)
        if halfway is None:
            # Motion darkens one place as it lights another. A flash or a fade goes all one way.
            change = end - start
            one_way = abs(change.sum(axis=(1, 2))).sum() / (abs(change).sum() + 1e-12)
            error += squared(late - early)
            limit += squared(change) * (_UNEXPLAINED * (1 - one_way**4))
        else:
            error += squared((early + late) / 2 - halfway)
            limit += squared((start + end) / 2 - halfway)
    excess = error / np.maximum(limit, 1e-12) - 1
    result: Planes = flow * (1 - excess / _TOLERANCE).clip(0, 1)
    return result


def _aligned(match: _Match, flow: Planes, level: int) -> tuple[Planes, Planes]:
    """Return both pictures moved along the vectors, less their local mean, and at the same local contrast.

    That is the lower of the two, so an empty picture says nothing about motion.
    """
    early = _moved(match.early[level], flow, match.early_by)
    late = _moved(match.late[level], flow, match.late_by)
    early, late = (each - _averaged(each) for each in (early, late))
    early_contrast, late_contrast = (_averaged(abs(each)) + 1e-6 for each in (early, late))
    shared = np.minimum(early_contrast, late_contrast)
    return early * (shared / early_contrast), late * (shared / late_contrast)


def _refined(flow: Planes, matches: Sequence[_Match], level: int) -> Planes:
    """Solve each pixel's linearised equations, summed over a window, for a better vector."""
    sums: Any = np.float32(0)
    for match in matches:
        early, late = _aligned(match, flow, level)
        dx, dy = _slopes((early + late) * (0.5 * (match.early_by - match.late_by)))
        wanted = dx * flow[0] + dy * flow[1] - (late - early)
        pairs = (dx, dx), (dx, dy), (dy, dy), (dx, wanted), (dy, wanted)
        sums = sums + np.stack([np.einsum("cyx,cyx->yx", a, b) for a, b in pairs])
    xx, xy, yy, x_wanted, y_wanted = _blurred(sums, _WINDOW)
    # Where the picture has little slope, a vector follows its neighbours that have more.
    weight = (xx + yy + 1e-9)[None]
    spread = _blurred(np.concatenate([flow * weight, weight]), 2 * _WINDOW)
    around, stiffness = spread[:2] / spread[2], _STIFFNESS + 0.05 * (xx + yy)
    xx, yy = xx + stiffness, yy + stiffness
    x_wanted, y_wanted = x_wanted + stiffness * around[0], y_wanted + stiffness * around[1]
    solved = np.stack([yy * x_wanted - xy * y_wanted, xx * y_wanted - xy * x_wanted]) / (xx * yy - xy * xy)
    result: Planes = around + (solved - around).clip(-1.5, 1.5)  # The equations hold for about a pixel.
    return result


def _padded(planes: Planes) -> Planes:
    return np.pad(planes, ((0, 0), (1, 1), (1, 1)), "edge")


def _blurred(planes: Planes, times: int = 1) -> Planes:
    for _ in range(times):
        padded = _padded(planes)
        across = padded[..., :-2] + padded[..., 2:] + 2 * padded[..., 1:-1]
        planes = (across[:, :-2] + across[:, 2:] + 2 * across[:, 1:-1]) * np.float32(1 / 16)
    return planes


def _averaged(planes: Planes) -> Planes:
    """Return the mean around each pixel, by a box filter along each axis in turn."""
    for _ in range(2):
        index = np.arange(planes.shape[2])
        low, high = (index - _RADIUS).clip(0), (index + _RADIUS + 1).clip(None, len(index))
        totals = np.zeros((*planes.shape[:2], len(index) + 1))
        planes.cumsum(axis=2, dtype=np.float64, out=totals[..., 1:])
        planes = ((totals.take(high, 2) - totals.take(low, 2)) / (high - low)).astype(np.float32)
        planes = planes.swapaxes(1, 2)
    return planes


def _slopes(planes: Planes) -> tuple[Planes, Planes]:
    padded, half = _padded(planes), np.float32(0.5)
    return (padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2]) * half, (
        padded[:, 2:, 1:-1] - padded[:, :-2, 1:-1]
    ) * half


def _sampled(planes: Planes, x: NDArray[Any], y: NDArray[Any]) -> Planes:
    """Read bilinearly at pixel indices, clamped to the edges."""
    count, height, width = planes.shape
    x, y, flat = x.clip(0, width - 1), y.clip(0, height - 1), planes.reshape(count, -1)
    left, top = x.astype(np.intp), y.astype(np.intp)
    right, bottom = np.minimum(left + 1, width - 1), np.minimum(top + 1, height - 1)
    across, down = (x - left).astype(np.float32), (y - top).astype(np.float32)
    upper, lower = (
        flat.take(row * width + left, 1) * (1 - across) + flat.take(row * width + right, 1) * across
        for row in (top, bottom)
    )
    result: Planes = upper + (lower - upper) * down
    return result


def _moved(planes: Planes, flow: Planes, frames: float) -> Planes:
    y, x = (np.arange(side, dtype=np.float32) for side in planes.shape[1:])
    return _sampled(planes, x - flow[0] * frames, y[:, None] - flow[1] * frames) if frames else planes


def _resampled(planes: Planes, size: tuple[int, int]) -> Planes:
    x, y = (
        (np.arange(new) + 0.5) * old / new - 0.5 for new, old in zip(size, planes.shape[:0:-1], strict=True)
    )
    return _sampled(planes, x[None], y[:, None])


def resized(flow: Planes, size: tuple[int, int]) -> NDArray[np.float32]:
    """Return a frame's vectors as (height, width, 2), at the frame's own size."""
    return np.moveaxis(_resampled(flow, size), 0, 2)


def scale_for(flows: Iterable[Planes], unit: tuple[int, int]) -> float:
    """Return the smallest scale that holds every vector, as a share of `unit` pixels, and at most 1."""
    largest = max(float((abs(flow).max(axis=(1, 2)) / unit).max()) for flow in flows)
    return min(max(math.ceil(largest * _SCALE_STEPS), 1), _SCALE_STEPS) / _SCALE_STEPS


def encoded(vectors: NDArray[Any], unit: tuple[int, int], scale: float, depth: int) -> NDArray[Any]:
    """Return opaque pixels whose red and green are the motion to the right and up, and blue the scale."""
    pixels = np.empty((*vectors.shape[:2], 4))
    pixels[..., :2] = vectors / (unit[0] * scale, -unit[1] * scale) * 0.5 + 0.5
    pixels[..., 2:] = scale, 1
    return quantized(pixels, depth)
