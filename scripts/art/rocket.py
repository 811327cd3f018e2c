"""A comic-strip rocket for `halftone_shading`, and the noise that it makes."""

import numpy as np
from gltf import Buffer, binary
from PIL import Image
from shapes import Sheet, curve, rgb, to_image
from wanderer.lofting import Surface, around, joined, loft, refined, swept

RED, CREAM, YELLOW, GLASS, STEEL, INK = "#f2352f", "#fff6e0", "#ffd21f", "#4fe0e8", "#9fb0cc", "#140f2e"
_HULL = [(0.34, 0), (0.56, 0.6), (0.67, 1.3), (0.66, 2), (0.52, 2.7), (0.28, 3.3), (0, 3.7)]
"""Radius and height."""


def _turned(profile: np.ndarray, sides: int = 40) -> np.ndarray:
    return swept([(0, height, 0, radius, radius) for radius, height in profile], sides)


def _lathed(profile: list[tuple[float, float]], count: int, colors: str | dict[int, str]) -> Surface:
    return loft(_turned(refined(profile, count)), colors)


def _fin(turn: float) -> Surface:
    rows = [(0.4, 0.95, 0.06, 0.42), (0.85, 0.55, 0.09, 0.36), (1.17, 0, 0.08, 0.22), (1.22, -0.75, 0, 0)]
    rings = swept([(0, y, out, thick, wide) for out, y, thick, wide in refined(rows, 18)], 16)
    c, s = np.cos(turn), np.sin(turn)
    return loft(rings @ np.array([(c, 0, -s), (0, 1, 0), (s, 0, c)]), {0: RED, 13: YELLOW})


def _porthole(height: float, size: float, side: int) -> list[Surface]:
    """A rim and a dome that follow the hull's curve."""
    hull = refined(_HULL, 60)

    def on_hull(profile: list[tuple[float, float]]) -> np.ndarray:
        reach, rise = np.array(profile).T[..., None] * size
        x, y = reach * np.cos(around(28)), height + reach * np.sin(around(28))
        z = np.sqrt(np.interp(y, hull[:, 1], hull[:, 0]) ** 2 - x * x) + rise
        return np.dstack([x * side, y, z * side])

    rim = [(1, -0.05), (1, 0.16), (0.93, 0.24), (0.8, 0.24), (0.73, 0.16), (0.73, 0)]
    dome = [(0.74 * np.cos(angle), 0.26 * np.sin(angle)) for angle in np.linspace(0, np.pi / 2, 7)]
    return [loft(on_hull(rim), YELLOW), loft(on_hull(dome), GLASS)]


def _model() -> Surface:
    return joined(
        _lathed(_HULL, 43, {0: RED, 3: CREAM, 5: RED, 7: CREAM, 31: RED}),
        _lathed([(0.55, 2.52), (0.6, 2.58), (0.57, 2.7), (0.48, 2.74)], 6, YELLOW),
        _lathed([(0, -0.3), (0.42, -0.4), (0.4, -0.28), (0.26, -0.08), (0.38, 0.02)], 12, STEEL),
        _lathed([(0.05, 3.55), (0.025, 3.9), (0.02, 3.98), (0.075, 4.05), (0, 4.14)], 17, YELLOW),
        *(_fin(turn) for turn in around(3) + np.pi / 3),
        *(part for side in (1, -1) for part in _porthole(1.92, 0.37, side)),
        *_porthole(1.18, 0.22, 1),
    )


def build() -> bytes:
    """The whole GLB file."""
    model, buffer = _model(), Buffer()
    colors = np.column_stack([model.colors, np.ones(len(model.points))])
    mesh = {"primitives": [buffer.primitive(model.points, model.normals, colors, model.triangles)]}
    nodes = [{"name": "rocket", "mesh": 0}]
    return binary(buffer, "enamel", scenes=[{"nodes": [0]}], nodes=nodes, meshes=[mesh])


_LETTERS = {
    "Z": ("2,100! 80,100! 80,78! 38,26! 80,26! 80,0! 0,0! 0,22! 42,74! 2,74!",),
    "O": ("-2,50 11,87 42,103 73,87 86,50 73,13 42,-3 11,13", "29,50 42,75 55,50 42,25"),
    "M": ("0,0! 0,100! 30,100! 48,58! 66,100! 96,100! 96,0! 69,0! 69,48! 48,12! 27,48! 27,0!",),
    "!": ("0,108! 38,108! 28,36! 10,36!", "4,12 19,27 34,12 19,-3"),
}
"""Outlines with y up, in hundredths of the letters' height. They are filled even-odd."""


def paint_lettering() -> Image.Image:
    sheet = Sheet(960, 540, samples=2)
    pixels = np.zeros((*sheet.shape, 4), np.float32)
    pixels[..., :3] = rgb(INK)
    pen = 54 - 214j
    for n, letter in enumerate("ZOOM!"):
        size, turn = 66 + 8 * n, np.exp(1j * np.radians(15 - 4 * (-1) ** n))
        face = np.zeros(sheet.shape, bool)
        outlines = [curve(path, closed=True) @ (0.01, 0.01j) for path in _LETTERS[letter]]
        for outline in outlines:
            placed = pen + (outline + 0.16 * outline.imag) * size * turn
            face ^= sheet.polygons(np.column_stack([placed.real, -placed.imag]))
        inked = sheet.grow(face, 4)
        for depth in range(9):
            pixels[sheet.shift(inked, depth * 0.7, depth)] = (*rgb(INK), 1)
        pixels[face] = (*rgb(YELLOW), 1)
        pixels[face & ~sheet.shift(face, -2, -7)] = (*rgb("#ff8a1f"), 1)
        pixels[face & ~sheet.shift(face, 2, 3)] = (*rgb(CREAM), 1)
        pen += size * (outlines[0].real.max() + 0.1) * np.exp(1j * np.radians(17))
    return to_image(sheet.resolve(pixels))
