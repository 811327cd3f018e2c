"""Shapes as supersampled boolean masks, which `&`, `|` and `~` combine.

Curves are written as the points they pass through, in output pixels: "10,20 30,25! 40,60".
A point marked "!" is a corner, and the curve is smooth everywhere else.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw
from scipy import ndimage
from scipy.interpolate import CubicSpline

Mask = NDArray[np.bool_]
Floats = NDArray[np.floating]


def rgb(color: str) -> Floats:
    """A hex colour as three encoded values from 0 to 1."""
    return np.array(ImageColor.getrgb(color), np.float32) / 255


def to_image(pixels: Floats) -> Image.Image:
    return Image.fromarray(np.rint(np.clip(pixels, 0, 1) * 255).astype(np.uint8))


def curve(path: str, *, closed: bool) -> Floats:
    """Points along a path, close enough together to be joined by straight lines."""
    words = path.split()
    points = np.array([word.rstrip("!").split(",") for word in words], float)
    corners = [index for index, word in enumerate(words) if word.endswith("!")]
    if closed and not corners:
        return _smooth(np.vstack([points, points[:1]]), "periodic")
    if closed:
        corners.append(corners[0] + len(points))
        points = np.vstack([points, points])
    else:
        corners = sorted({0, *corners, len(points) - 1})
    return np.vstack([_smooth(points[a : b + 1], "not-a-knot") for a, b in pairwise(corners)])


def _smooth(points: Floats, ends: str) -> Floats:
    # Spacing the knots by distance keeps unevenly placed points from making loops.
    knots = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
    return CubicSpline(knots, points, bc_type=ends)(np.linspace(0, knots[-1], int(knots[-1] * 3) + 4))


@dataclass(frozen=True)
class Sheet:
    """The grid that shapes are drawn on: a picture's size, and its samples along a pixel's side."""

    width: int
    height: int
    samples: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.height * self.samples, self.width * self.samples

    @property
    def x(self) -> Floats:
        return (np.arange(self.shape[1], dtype=np.float32)[None, :] + 0.5) / self.samples

    @property
    def y(self) -> Floats:
        return (np.arange(self.shape[0], dtype=np.float32)[:, None] + 0.5) / self.samples

    def polygons(self, *outlines: Floats) -> Mask:
        image = Image.new("1", self.shape[::-1])
        draw = ImageDraw.Draw(image)
        for outline in outlines:
            draw.polygon((outline * self.samples).ravel().tolist(), fill=1)
        return np.asarray(image) != 0

    def blob(self, *paths: str) -> Mask:
        """The insides of closed curves."""
        return self.polygons(*(curve(path, closed=True) for path in paths))

    def stroke(self, *paths: str, width: float, taper: float = 0.8) -> Mask:
        """Brush strokes along open curves, whose ends lose the fraction `taper` of the width."""
        image = Image.new("1", self.shape[::-1])
        draw = ImageDraw.Draw(image)
        for path in paths:
            points = curve(path, closed=False) * self.samples
            pressure = 1 - taper * np.linspace(-1, 1, len(points)) ** 2
            for (x, y), radius in zip(points, pressure * width * self.samples / 2, strict=True):
                draw.ellipse((x - radius, y - radius, x + radius, y + radius), fill=1)
        return np.asarray(image) != 0

    def ellipse(self, x: float, y: float, half_width: float, half_height: float | None = None) -> Mask:
        return ((self.x - x) / half_width) ** 2 + ((self.y - y) / (half_height or half_width)) ** 2 < 1

    def shift(self, mask: Mask, dx: float, dy: float) -> Mask:
        """Move a shape that stays clear of the sheet's edges."""
        return np.roll(mask, (round(dy * self.samples), round(dx * self.samples)), axis=(0, 1))

    def grow(self, mask: Mask, distance: float) -> Mask:
        reach = distance * self.samples
        # The distance transform is the slow step, so it only sees the shape's surroundings.
        rows, columns = (np.flatnonzero(mask.any(axis=axis)) for axis in (1, 0))
        pad = int(reach) + 1
        window = tuple(slice(max(span[0] - pad, 0), span[-1] + pad + 1) for span in (rows, columns))
        grown = np.zeros_like(mask)
        grown[window] = ndimage.distance_transform_edt(~mask[window]) <= reach
        return grown

    def resolve(self, samples: Floats | Mask) -> Floats:
        """Average each pixel's samples."""
        blocks = samples.reshape(self.height, self.samples, self.width, self.samples, *samples.shape[2:])
        return blocks.mean(axis=(1, 3), dtype=np.float32)
