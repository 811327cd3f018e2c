"""NumPy, in 32-bit floats. What no frame changes is worked out beforehand, and the photograph is opaque."""

from collections.abc import Callable

import numpy as np

import work as w
from work import Job, Pixels

_BYTES = np.arange(256) / 255
DECODED = np.where(_BYTES > 0.04045, ((_BYTES + 0.055) / 1.055) ** 2.4, _BYTES / 12.92).astype(np.float32)


class Frames(w.Contender):
    """A contender that draws in memory, and so has nothing to read back."""

    def __init__(self, make: Callable[[int], Pixels]) -> None:
        self._make = make

    def draw(self, frame: int) -> None:
        self._pixels = self._make(frame)

    def read(self) -> Pixels:
        return self._pixels


def photo(job: Job) -> Pixels:
    return np.ascontiguousarray(job.load("photo")[..., :3])


def vignette(job: Job) -> Pixels:
    (width, height), (amount, radius, softness) = job.size, w.VIGNETTE
    y, x = np.ogrid[:height, :width]
    away = np.hypot(x + 0.5 - width / 2, y + 0.5 - height / 2) / np.hypot(width / 2, height / 2)
    return (1 - amount * _smooth((away - radius) / softness)).astype(np.float32)[..., None]


def _smooth(t: Pixels) -> Pixels:
    t = t.clip(0, 1)
    return t * t * (3 - 2 * t)


def encode(linear: Pixels) -> Pixels:
    return np.where(linear > 0.0031308, 1.055 * linear ** np.float32(1 / 2.4) - 0.055, 12.92 * linear)


def _bytes(encoded: Pixels) -> Pixels:
    return (encoded.clip(0, 1) * 255 + 0.5).astype(np.uint8)


def grade(job: Job) -> Frames:
    source, darkening = photo(job), vignette(job)
    (black, white, gamma), (low, high), (matrix, offset) = w.LEVELS, w.BLUE_RANGE, w.encoded_matrix()

    def times(c: Pixels, rows: Pixels) -> Pixels:
        return (c.reshape(-1, 3) @ rows.T.astype(np.float32)).reshape(c.shape)

    def make(frame: int) -> Pixels:
        c = times(DECODED.take(source), w.linear_matrix() * 2 ** w.stops(frame))
        c *= darkening
        c += np.float32(w.FLARE)
        np.maximum(c, 0, out=c)
        c = ((encode(c / (1 + c)) - black) / (white - black)).clip(0, 1) ** np.float32(1 / gamma)
        c = (times(c, matrix) + offset).clip(w.FADE, 1)
        c[..., 2] = c[..., 2] * (high - low) + low
        return _bytes(c)

    return Frames(make)


def _octave(u: Pixels, v: Pixels, octave: w.Octave) -> Pixels:
    """Only the lattice is hashed. Rows and columns stay apart until they must meet."""
    (columns, rows), (left, top), key, _ = octave
    y, x = np.ogrid[: rows + 1, : columns + 1]
    bits = w.scramble((key + x % columns * 0x8DA6B343 ^ y % rows * 0xD8163841).astype(np.uint64) & 0xFFFFFFFF)
    a, b = (((half.ravel() - 32767.5) / 20480).astype(np.float32) for half in (bits >> 16, bits & 0xFFFF))
    x, y = u * columns + np.float32(left), v * rows + np.float32(top)
    column, row = np.floor(x), np.floor(y)
    x, y, first = x - column, y - row, row.astype(int) % rows * (columns + 1) + column.astype(int) % columns

    def corner(right: int, down: int) -> Pixels:
        at = right + down * (columns + 1)
        return a[at:].take(first) * (x - right) + b[at:].take(first) * (y - down)

    across, down = (t * t * t * (t * (t * 6 - 15) + 10) for t in (x, y))
    upper, lower = corner(0, 0), corner(0, 1)
    upper += across * (corner(1, 0) - upper)
    lower += across * (corner(1, 1) - lower)
    return upper + down * (lower - upper)


def clouds(job: Job) -> Frames:
    u, v = ((np.arange(side, dtype=np.float32) + 0.5) / side for side in job.size)
    v = v[:, None]

    def plain(fractal: w.Fractal, u: Pixels, v: Pixels) -> Pixels:
        return sum(_octave(u, v, each) * (each.weight * 0.65) for each in w.octaves(fractal, job.size)).clip(
            -0.5, 0.5
        )

    def make(frame: int) -> Pixels:
        shape = plain(w.SHAPE, u + plain(w.PUSH_X, u, v) * w.WARP, v + plain(w.PUSH_Y, u, v) * w.WARP) + 0.5
        detail = sum(abs(_octave(u, v, each)) * (each.weight * 1.6) for each in w.octaves(w.DETAIL, job.size))
        mixed = shape + w.DETAIL_SHARE * (detail.clip(0, 1) - shape)
        pixels = np.full((*mixed.shape, 4), 255, np.uint8)
        pixels[..., 3] = _bytes(_smooth((mixed - w.cloud_edge(frame)) / w.SOFTNESS))
        return pixels

    return Frames(make)


def excess(peak: Pixels, frame: int) -> Pixels:
    """The share of a pixel's light that is a highlight, by its brightest channel."""
    over = peak - w.threshold(frame)
    bend = (over + w.KNEE).clip(0, 2 * w.KNEE)
    return np.maximum(bend * bend / (4 * w.KNEE), over) / np.maximum(peak, 1e-9)


def bloom(job: Job) -> Frames:
    """The blur is a product with a banded matrix on either side, which BLAS does quicker than an FFT."""
    source, reach = photo(job).transpose(2, 0, 1).copy(), round(4 * job.sigma)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / job.sigma) ** 2)

    def banded(side: int) -> Pixels:
        matrix, rows = np.zeros((side, side), np.float32), np.arange(side)
        for offset, weight in enumerate(kernel / kernel.sum(), -reach):
            matrix[rows, (rows + offset).clip(0, side - 1)] += weight
        return matrix

    across, down = banded(job.size[0]).T * np.float32(w.INTENSITY), banded(job.size[1])

    def make(frame: int) -> Pixels:
        light = DECODED.take(source)
        light += down @ (light * excess(light.max(axis=0), frame)) @ across
        return np.ascontiguousarray(_bytes(encode(light)).transpose(1, 2, 0))

    return Frames(make)


def reacting(job: Job, laplacian: Callable[[Pixels], Pixels]) -> Frames:
    cells = [np.ascontiguousarray(job.load("start")[..., index]) for index in range(2)]

    def make(_: int) -> Pixels:
        for _ in range(w.STEPS):
            a, b = cells
            met = a * b * b
            changes = w.FEED * (1 - a) - met, met - (w.FEED + w.KILL) * b
            for cell, change, diffusion in zip(cells, changes, w.DIFFUSION, strict=True):
                cell += laplacian(cell) * diffusion + change * w.RATE
                cell.clip(0, 1, out=cell)
        return np.dstack(cells)

    return Frames(make)


def _laplacian(cell: Pixels) -> Pixels:
    """[1 4 1] each way is the stencil, but for its middle."""
    padded = np.pad(cell, 1, "edge")
    rows = padded[:-2] + 4 * padded[1:-1] + padded[2:]
    return (rows[:, :-2] + 4 * rows[:, 1:-1] + rows[:, 2:]) / 6 - 6 * cell


def open_driver() -> None:
    pass


CONTENDERS = {
    "NumPy": {
        "grade": grade,
        "clouds": clouds,
        "bloom": bloom,
        "reaction": lambda job: reacting(job, _laplacian),
    }
}
