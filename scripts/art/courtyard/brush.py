"""Gouache on panels that are measured in metres, from the bottom left corner."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw
from scipy import ndimage
from shapes import Floats, curve, rgb, to_image

INK = "#2a1c30"
BRIGHTEST = 232 / 255
"""The most red in ordinary paint. The graph makes paint with full red glow."""
_SAMPLES = 2

Paint = str | Floats


def blend(first: Paint, second: Paint, share: ArrayLike) -> Floats:
    a, b = (rgb(paint) if isinstance(paint, str) else paint for paint in (first, second))
    return a + (b - a) * np.clip(share, 0, 1)[..., None]


def noise(seed: int, shape: tuple[int, ...], tall: float, wide: float) -> Floats:
    """Smooth noise of roughly −1 to 1, whose features are so many samples tall and wide."""
    cells = int(shape[0] / tall) + 2, int(shape[1] / wide) + 2
    lattice = Image.fromarray(np.random.default_rng(seed).uniform(-1, 1, cells).astype(np.float32))
    return np.asarray(lattice.resize((shape[1], shape[0]), Image.Resampling.BICUBIC))


def indexed(pixels: Floats, colors: int) -> Image.Image:
    """A picture with a palette, which is a third of the size. Its alpha is all or nothing."""
    picture = to_image(pixels[..., :3]).quantize(colors - 1, Image.Quantize.MAXCOVERAGE, kmeans=3)
    clear = pixels[..., 3] < 0.5
    if clear.any():
        picture.putpalette([*(picture.getpalette() or []), *[0] * 768][: colors * 3])
        picture.paste(colors - 1, mask=Image.fromarray(clear))
        picture.info["transparency"] = colors - 1
    return picture


class Panel:
    def __init__(self, width: float, height: float, ground: Paint | None = None, density: float = 96) -> None:
        """`density` is in pixels a metre. With no `ground`, what is left unpainted is cut away."""
        self.width, self.height, self._scale = width, height, density * _SAMPLES
        size = round(width * density) * _SAMPLES, round(height * density) * _SAMPLES
        self._image = Image.new("RGBA", size, (0, 0, 0, 0) if ground is None else _bytes(ground))
        self._draw = ImageDraw.Draw(self._image)
        self.rng = np.random.default_rng(size)
        self.shape = size[::-1]
        self.x = (np.arange(size[0], dtype=np.float32)[None] + 0.5) / self._scale
        self.y = height - (np.arange(size[1], dtype=np.float32)[:, None] + 0.5) / self._scale

    def noise(self, seed: int, wide: float, tall: float | None = None) -> Floats:
        return noise(seed, self.shape, (tall or wide) * self._scale, wide * self._scale)

    def polygon(self, points: ArrayLike, paint: Paint | None, line: Paint | None = None) -> None:
        """With no paint, cut the shape away."""
        corners = ((np.asarray(points) * (1, -1) + (0, self.height)) * self._scale).ravel().tolist()
        self._draw.polygon(corners, (0, 0, 0, 0) if paint is None else _bytes(paint))
        if line is not None:
            self._draw.line(corners + corners[:2], _bytes(line), _SAMPLES + 1)

    def box(
        self, x: float, y: float, width: float, height: float, paint: Paint, line: Paint | None = None
    ) -> None:
        self.polygon([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], paint, line)

    def dab(
        self,
        x: float,
        y: float,
        radius: float,
        paint: Paint | None,
        flat: float = 1,
        turn: float = 0,
        line: Paint | None = None,
    ) -> None:
        """An ellipse whose other radius is `flat` times this one, turned by `turn` radians."""
        angles = np.linspace(0, 2 * np.pi, 12 + int(radius * self._scale / 2), endpoint=False)
        rim = (np.cos(angles) + 1j * flat * np.sin(angles)) * radius * np.exp(1j * turn)
        self.polygon(np.column_stack([x + rim.real, y + rim.imag]), paint, line)

    def stroke(self, path: str | ArrayLike, paint: Paint, start: float, end: float | None = None) -> None:
        """A line whose width runs from `start` to `end`. A text is a curve in centimetres."""
        points = curve(path, closed=False)[::6] / 100 if isinstance(path, str) else np.asarray(path, float)
        along = np.gradient(points, axis=0)
        aside = along[:, ::-1] * (1, -1) / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
        aside *= np.linspace(start, start if end is None else end, len(points))[:, None] / 2
        self.polygon(np.vstack([points + aside, (points - aside)[::-1]]), paint)

    def wash(self, paint: Paint, strength: ArrayLike, cover: bool = False) -> None:
        """Thin paint over what is there. Only with `cover` does it reach what is unpainted."""
        pixels = np.asarray(self._image, np.float32) / 255
        pixels[..., :3] = blend(pixels[..., :3], paint, strength)
        if cover:
            pixels[..., 3] = np.maximum(pixels[..., 3], np.clip(strength, 0, 1))
        self._image.paste(to_image(pixels))

    def dried(self, wobble: float = 0.007) -> Floats:
        """Straight RGBA, with the lines wavering by `wobble` metres as a hand's do."""
        pixels = np.asarray(self._image, np.float32) / 255
        glows = pixels[..., 0] > 0.99
        pixels[..., 0] = np.where(glows, 1, np.minimum(pixels[..., 0], BRIGHTEST))
        pixels[..., :3] *= pixels[..., 3:]
        shift = np.array([self.noise(seed, 0.13) for seed in (1, 2)]) * wobble * self._scale
        rows, columns = np.rint(np.indices(self.shape) + shift).astype(int)
        pixels = pixels[rows.clip(0, self.shape[0] - 1), columns.clip(0, self.shape[1] - 1)]
        pixels = ndimage.uniform_filter(pixels, (_SAMPLES, _SAMPLES, 1))[1::_SAMPLES, 1::_SAMPLES]
        pixels[..., :3] /= np.maximum(pixels[..., 3:], 1e-6)
        return pixels


def _bytes(paint: Paint) -> tuple[int, ...]:
    color = rgb(paint) if isinstance(paint, str) else paint
    return (*(round(float(channel) * 255) for channel in color), 255)
