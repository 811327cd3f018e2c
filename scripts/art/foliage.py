"""The pictures on a tree's cards. They are grey: the graph colours them, and lights pale leaves first."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

SIDE, SAMPLES = 256, 4
Leaf = tuple[complex, complex, float, float]
"""Its stalk and its tip, in a square from −1 to 1 with y down; its half-width; its brightness."""


def paint_leaves() -> Image.Image:
    """A rosette, full in the middle so that few cards hide what is behind them."""
    rng, leaves = np.random.default_rng(3), list[Leaf]()
    for index in range(50, 0, -1):
        way = np.exp(1j * (index * 2.39996 + rng.normal(0, 0.12)))
        squarish = (way.real**4 + way.imag**4) ** -0.25  # Clear corners would cost as much as leaves.
        middle = way * squarish * 0.77 * (index / 50) ** 0.54
        along = way * np.exp(1j * rng.normal(0, 0.3)) + 0.45j
        along *= rng.uniform(0.2, 0.24) / abs(along)
        light = 0.76 - 0.15 * middle.imag + rng.uniform(-0.1, 0.1)
        leaves.append((middle - along, middle + along, rng.uniform(0.11, 0.135), light))
    return _painted([(-0.7j, 0.7j, 0.62, 0.66), *leaves])


def paint_needles() -> Image.Image:
    """A spray that hangs from the top, in rows of pointed shoots that are paler towards the tips."""
    rng, leaves = np.random.default_rng(5), list[Leaf]()
    for reach, count in ((1.86, 9), (1.5, 8), (1.15, 6), (0.8, 4)):
        for share in sorted(np.linspace(-1, 1, count), key=abs, reverse=True):
            way = 1j * np.exp(0.66j * share)
            tip = -0.92j + way * reach * (1 - 0.2 * share**2) * rng.uniform(0.9, 1)
            light = 0.98 - 0.15 * reach + rng.uniform(-0.08, 0.08)
            leaves.append((tip - way * min(0.75, reach * 0.7), tip, 0.125, light))
    return _painted(leaves)


def _painted(leaves: list[Leaf]) -> Image.Image:
    side, t = SIDE * SAMPLES, np.linspace(0, 1, 24)
    sheet = Image.new("L", (side, side))
    for stalk, tip, half_width, light in leaves:
        spine = stalk + (tip - stalk) * t
        edge = 1j * (tip - stalk) / abs(tip - stalk) * half_width * np.sin(np.pi * t**0.85).clip(0) ** 0.85
        outline = (np.concatenate([spine + edge, (spine - edge)[::-1]]) + 1 + 1j) * side / 2
        encoded = round(255 * min(light, 1) ** (1 / 2.2))
        ImageDraw.Draw(sheet).polygon([(point.real, point.imag) for point in outline], encoded)
    grey = np.array(sheet)
    nearest = ndimage.distance_transform_edt(grey == 0, return_distances=False, return_indices=True)
    channels = grey[tuple(nearest)], (grey > 0).astype(np.uint8) * 255
    return Image.merge("LA", [Image.fromarray(each).reduce(SAMPLES) for each in channels])
