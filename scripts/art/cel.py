"""Cel painting: flat tones inside ink lines, and the dye mask that belongs to them.

A sample holds a material and a tone rather than a colour, so a cast shadow darkens whatever lies
under it in that material's own hue, and the picture and its mask cannot disagree.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from shapes import Mask, Sheet, rgb, to_image

BASE, SHADOW, LIGHT = range(3)
INK_COLOR = "#09060a"


@dataclass(frozen=True)
class Material:
    base: str
    shadow: str
    light: str
    region: int = 0


def flat(color: str) -> Material:
    """A material that is neither shaded nor dyed."""
    return Material(color, color, color)


INK = flat(INK_COLOR)


class Cel:
    """A picture painted from back to front."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._palette = [INK]
        self._material = np.zeros(sheet.shape, np.uint8)
        self._tone = np.zeros(sheet.shape, np.uint8)
        self._covered = np.zeros(sheet.shape, bool)

    def fill(self, shape: Mask, material: Material = INK, tone: int = BASE) -> None:
        if material not in self._palette:
            self._palette.append(material)
        self._material[shape] = self._palette.index(material)
        self._tone[shape] = tone
        self._covered |= shape

    def part(
        self, shape: Mask, material: Material, *, depth: float = 5, line: float = 2.2, drop: float = 0
    ) -> None:
        """Paint an outlined shape lit from the upper right.

        `depth` is the width of its shaded side, and `drop` the length of the shadow that it casts.
        """
        sheet = self._sheet
        outlined = sheet.grow(shape, line)
        self.shade(sheet.shift(outlined, -drop / 3, drop))
        self.fill(outlined)
        self.fill(shape, material)
        self.light(shape & ~sheet.shift(shape, -depth * 0.45, depth * 0.4))
        self.shade(shape & ~sheet.shift(shape, depth, -depth * 0.7))

    def shade(self, shape: Mask) -> None:
        self._tone[shape] = SHADOW

    def light(self, shape: Mask) -> None:
        self._tone[shape] = LIGHT

    def contour(self, width: float) -> None:
        """Thicken the silhouette's line, so that the figure reads on any background."""
        self.fill(self._sheet.grow(self._covered, width) & ~self._covered)

    def picture(self) -> Image.Image:
        """RGBA with straight alpha."""
        # Unpainted samples hold ink, as does the whole silhouette, so plain averaging leaves no fringe.
        colors = np.array([[rgb(m.base), rgb(m.shadow), rgb(m.light)] for m in self._palette])
        color = self._sheet.resolve(colors[self._material, self._tone])
        return to_image(np.dstack([color, self._sheet.resolve(self._covered)]))

    def mask(self) -> Image.Image:
        """Hard-edged RGB in which a pixel's region is r + 2g + 4b."""
        regions = np.array([material.region for material in self._palette], np.uint8)[self._material]
        # Brighter materials get a larger vote in a pixel that they share with a line: by area alone,
        # they would leave a rim of their old colour when dyed. The floor makes cloth that is almost as
        # dark as the ink split such pixels evenly with it, which keeps the line's weight.
        brightness = np.array([max(rgb(m.base).max(), 0.26) for m in self._palette], np.float32)
        weight = np.sqrt(brightness)[self._material]
        region = np.argmax([self._sheet.resolve(weight * (regions == index)) for index in range(8)], axis=0)
        return to_image(np.dstack([region >> bit & 1 for bit in range(3)]).astype(np.float32))
