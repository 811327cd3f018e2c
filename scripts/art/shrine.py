"""A ruined shrine from above, unlit: its floor, and its walls on transparency, for 2D lights to shine on.

Joints are painted darker than the stones, so a normal map can be made from the brightness alone.
"""

import numpy as np
from PIL import Image
from scipy import ndimage
from shapes import Floats, Mask, Sheet, rgb, to_image

SHEET = Sheet(960, 540, samples=2)
X, Y = np.broadcast_arrays(SHEET.x - 480, 270 - SHEET.y)
RADIUS, TURN = np.hypot(X, Y), np.arctan2(Y, X) / (2 * np.pi) % 1
COLONNADE, PILLARS = 150, 12
_LOTS = np.random.default_rng(5).random(4096).astype(np.float32)


def paint_floor() -> Image.Image:
    slabs, rings = _courses(X, Y, 62, 36, 1), _rings()
    edge, lot = (np.where(RADIUS < 198, ring, slab) for ring, slab in zip(rings, slabs, strict=True))
    edge = np.minimum(edge, abs(RADIUS - 198))
    floor = _stone(edge, lot, "#8f8c90", "#b9ab98")
    beside_walls = ndimage.distance_transform_edt(~_solid()) / SHEET.samples
    damp = _noise(6, 75, 2) * 0.5 + 0.5 * np.exp(-beside_walls / 22) + 0.6 * np.exp(-edge / 3)
    moss = np.clip((damp + 0.3 * _noise(7, 4, 2) - 0.78) * 5, 0, 0.85)[..., None]
    floor += (rgb("#5f8247") * (1 + 0.25 * _noise(8, 3))[..., None] - floor) * moss
    _mosaic(floor)
    _carpet(floor)
    floor *= (1 - 0.5 * np.exp(-beside_walls / 5))[..., None]
    return to_image(SHEET.resolve(floor)).quantize(128, Image.Quantize.MEDIANCUT, kmeans=2)


def paint_walls() -> Image.Image:
    solid = _solid()
    depth = ndimage.distance_transform_edt(solid) / SHEET.samples
    joint, lot = _courses(X + 7, Y + 2, 34, 17, 2)
    to_pillar = np.min([np.hypot(X - x, Y - y) for x, y in _pillars()], axis=0)
    is_pillar = to_pillar < 15
    edge = np.where(is_pillar, abs(to_pillar - 7) + 0.6, joint)
    stone = _stone(np.minimum(edge, depth - 0.8), np.where(is_pillar, 0.8, lot), "#5c5c6e", "#847d84")
    stone[to_pillar < 6] = rgb("#a8874a") * (1 - 0.012 * to_pillar[to_pillar < 6, None] ** 2)
    stone[depth < 1.4] = rgb("#1d1b24")
    return to_image(np.dstack([SHEET.resolve(stone), SHEET.resolve(solid)]))


def _noise(seed: int, size: float, octaves: int = 1) -> Floats:
    """Smooth noise of roughly −1 to 1, with features `size` pixels wide."""
    lattice = np.random.default_rng(seed).uniform(-1, 1, (128, 128)).astype(np.float32)
    return sum(
        ndimage.map_coordinates(lattice, np.array([X, Y]) / size * 2**n + 17 * n, order=2, mode="grid-wrap")
        / 2**n
        for n in range(octaves)
    )


def _lot(a: Floats, b: Floats) -> Floats:
    return _LOTS[(a * 131 + b * 17).astype(int) % len(_LOTS)]


def _courses(x: Floats, y: Floats, length: float, height: float, seed: int) -> tuple[Floats, Floats]:
    """Rows of blocks of uneven length: the distance to a joint, and a random number for each block."""
    row, up = np.divmod(y / height + 0.5, 1)
    along = x / length + 7 * _lot(row, np.float32(seed))
    block, across = np.divmod(along + 0.17 * np.sin(along * 2.4 + row * 5), 1)
    return _to_joint(across, length, up, height), _lot(row, block)


def _rings() -> tuple[Floats, Floats]:
    ring, out = np.divmod((RADIUS - 102) / 32, 1)
    count = np.maximum(24 + 6 * ring, 6)
    block, across = np.divmod(TURN * count + 0.5 * ring, 1)
    return _to_joint(across, 2 * np.pi * RADIUS / count, out, 32), _lot(ring + 40, block % count)


def _to_joint(across: Floats, length: Floats | float, up: Floats, height: float) -> Floats:
    """With the corners of each block worn round."""
    x, y = (0.5 - abs(across - 0.5)) * length, (0.5 - abs(up - 0.5)) * height
    return -1.6 * np.logaddexp(-x / 1.6, -y / 1.6)


def _stone(edge: Floats, lot: Floats, cool: str, warm: str) -> Floats:
    bevel = 1 - np.exp(-np.maximum(edge - 0.3 + 0.55 * _noise(1, 7, 2), 0) / 1.3)
    shade = (0.42 + 0.58 * bevel) * (0.9 + 0.2 * (lot * 7 % 1)) * (1 + 0.045 * _noise(2, 15, 3))
    return (rgb(cool) + (rgb(warm) - rgb(cool)) * lot[..., None]) * shade[..., None]


def _mosaic(floor: Floats) -> None:
    """A sun in small tiles, each of which takes the colour of the design at its middle."""
    ring, out = np.divmod(RADIUS / 6, 1)
    count = 12 * np.ceil((ring + 0.5) * np.pi / 6)
    block, across = np.divmod(TURN * count, 1)
    radius, ray = (ring + 0.5) * 6, abs((block + 0.5) / count * 12 % 1 - 0.5) * 2
    design = [
        (radius < 18, "#f0d58a"),
        (radius < 24, "#a5432f"),
        (radius < 30 + 48 * ray, "#dcae55"),
        (radius < 78, "#2f6f86"),
        (radius < 84, "#e3d9c2"),
        ((radius < 96) & ((block + ring) % 4 < 2), "#a5432f"),
        (radius < 96, "#2b3d63"),
        (radius < 102, "#e3d9c2"),
    ]
    tiles = np.zeros_like(floor)
    for where, color in reversed(design):
        tiles[where] = rgb(color)
    edge = np.minimum((0.5 - abs(across - 0.5)) * 2 * np.pi * radius / count, (0.5 - abs(out - 0.5)) * 6)
    tiles *= ((0.62 + 0.38 * np.clip(edge, 0, 1)) * (0.88 + 0.2 * _lot(ring, block)))[..., None]
    floor[RADIUS < 102] = tiles[RADIUS < 102]


def _carpet(floor: Floats) -> None:
    side, diamond = abs(Y), abs(X % 40 - 20) + abs(Y)
    cloth = np.broadcast_to(rgb("#93303a"), floor.shape).copy()
    cloth[(diamond < 13) & (diamond > 6)] = rgb("#67202f")
    cloth[(abs(side - 23) < 1.6) | (abs(side - 18.5) < 0.6) | (diamond < 3)] = rgb("#d3a558")
    cloth *= (1 + 0.07 * _noise(9, 9, 3))[..., None]
    laid = (side < 29) & (abs(X) > 214 + 5 * _noise(10, 3))
    floor[ndimage.binary_dilation(laid, iterations=3)] *= 0.6
    floor[laid] = cloth[laid]


def _pillars() -> list[tuple[float, float]]:
    turns = (np.arange(PILLARS) + 0.5) * 2 * np.pi / PILLARS
    aisles = [(side * x, y) for side in (-1, 1) for x in (335, 405) for y in (-62, 62)]
    return [*zip(COLONNADE * np.cos(turns), COLONNADE * np.sin(turns), strict=True), *aisles]


def _box(left: float, right: float, bottom: float, top: float) -> Mask:
    return (abs(X - (left + right) / 2) < (right - left) / 2) & (
        abs(Y - (bottom + top) / 2) < (top - bottom) / 2
    )


def _solid() -> Mask:
    solid = ~_box(-463, 463, -253, 253) & (abs(Y) > 36)
    for x in (-1, 1):
        for y in (-1, 1):
            solid |= _box(*sorted((x * 262, x * 284)), *sorted((y * 190, y * 260)))
    solid |= _box(262, 284, -150, -112) | _box(262, 372, -134, -112) | _box(410, 470, -134, -112)
    solid &= ~(_box(-440, -306, 240, 280) & ((X + 440) % 28 < 22))  # A barred window.
    for x, y in _pillars():
        solid |= np.hypot(X - x, Y - y) < 14
    for x, y, size, angle in (
        (352, 178, 15, 0.4),
        (386, 205, 10, 1.1),
        (-322, -148, 10, 0.25),
        (-385, -128, 7, 1),
    ):
        along, across = (
            (X - x) * np.cos(angle) + (Y - y) * np.sin(angle),
            (Y - y) * np.cos(angle) - (X - x) * np.sin(angle),
        )
        solid |= (abs(along) < size * 1.3) & (abs(across) < size)  # Fallen blocks.
    return solid
