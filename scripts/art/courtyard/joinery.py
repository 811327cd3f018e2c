"""Paintings of what is built: the teahouse, the garden wall, lanterns and stores."""

from itertools import pairwise

import numpy as np

from courtyard.brush import INK, Paint, Panel, blend

WOOD, DARK_WOOD, PALE_WOOD = "#7d4a38", "#452a30", "#b9855a"
STONE, DARK_STONE, MOSS = "#a9a2a8", "#69647c", "#5c8a58"
PLASTER, VERMILION, INDIGO = "#e0d6c6", "#c9463c", "#34508e"
GATE = (4.6, 0.84, 0.98)
"""The middle of the round gate on the wall's panel, and its radius."""


def _plank(panel: Panel, x: float, y: float, width: float, height: float, paint: Paint = WOOD) -> None:
    tone = blend(paint, DARK_WOOD, panel.rng.uniform(0, 0.3))
    panel.box(x, y, width, height, tone, DARK_WOOD)
    way = np.array((width, 0) if width > height else (0, height))
    for _ in range(int(width * height * 36) + 2):
        start = (x, y) + ((width, height) - way) * panel.rng.uniform(0.15, 0.85)
        ends = np.sort(panel.rng.random(2))[:, None]
        grain = blend(tone, PALE_WOOD if panel.rng.random() < 0.5 else DARK_WOOD, 0.35)
        panel.stroke(start + way * ends, grain, 0.014, 0.003)


def _block(panel: Panel, corners: np.ndarray) -> None:
    tone = blend(STONE, DARK_STONE, panel.rng.uniform(0, 0.7))
    panel.polygon(corners, tone, "#453c56")
    panel.stroke(corners[2:] * 0.86 + corners.mean(0) * 0.14, blend(tone, PLASTER, 0.4), 0.022, 0.01)


def _masonry(panel: Panel, rows: int, course: float) -> None:
    for y in np.arange(rows) * course:
        joints = np.cumsum(panel.rng.uniform(0.28, 0.6, 40)) - 0.6
        for left, right in pairwise(joints):
            _block(panel, np.array([(left, y), (right, y), (right, y + course), (left, y + course)]))


def _screen(panel: Panel, x: float, y: float, width: float, height: float) -> None:
    """A paper screen with a lamp behind it."""
    columns, rows = round(width / 0.2), round(height / 0.26)
    across, up = width / columns, height / rows
    for column, row in np.ndindex(columns, rows):
        away = np.hypot((column + 0.5) / columns - 0.5, (row + 0.5) / rows - 0.35)
        paper = blend("#ffd488", "#ff8c40", away * 1.4 + panel.rng.normal(0, 0.07))
        panel.box(x + column * across, y + row * up, across, up, paper, "#8a4a30")


def _cat(panel: Panel, x: float, y: float) -> None:
    """Its shadow on the paper."""
    shadow = "#7a3c34"
    panel.dab(x, y + 0.17, 0.23, shadow, 0.7, np.pi / 2)
    panel.dab(x + 0.03, y + 0.44, 0.125, shadow, 0.85)
    for side in (-1, 1):
        panel.polygon(
            np.array([(0.12, 0.46), (0.115, 0.61), (0.02, 0.53)]) * (side, 1) + (x + 0.03, y), shadow
        )
    curl = np.linspace(0, 1, 12)
    tail = np.column_stack([x - 0.1 - 0.2 * np.sin(curl * 2.2), y + 0.03 + 0.36 * curl**2])
    panel.stroke(tail, shadow, 0.065, 0.04)


def house_front() -> Panel:
    panel = Panel(5.6, 2.1, PLASTER)
    for x in np.arange(0, 5.6, 0.2):
        _plank(panel, x, 0, 0.2, 0.42)
    for x in (0.1, 1.5):
        _screen(panel, x, 0.42, 1.2, 1.25)
    _cat(panel, 2.2, 0.42)
    _screen(panel, 2.85, 0.1, 1.3, 1.56)
    _plank(panel, 2.85, 0, 1.3, 0.12)
    _plank(panel, 3.47, 0, 0.06, 1.7)
    for n in range(3):  # A split curtain over the door, with a crescent moon.
        panel.box(2.88 + n * 0.42, 0.78, 0.39, 0.92, blend(INDIGO, INK, 0.12 * (n % 2)), INK)
        panel.box(2.88 + n * 0.42, 0.86, 0.39, 0.035, PLASTER)
    panel.dab(3.495, 1.25, 0.16, PLASTER)
    panel.dab(3.555, 1.29, 0.125, blend(INDIGO, INK, 0.12))
    panel.dab(4.9, 1.05, 0.5, DARK_WOOD)
    for share in np.linspace(0, 1, 8):
        panel.dab(4.9, 1.05, 0.44 - 0.36 * share, blend("#ff9c48", "#ffd890", share))
    for offset in (-0.26, -0.14, 0.2):
        half = np.sqrt(0.45**2 - offset**2)
        panel.stroke([(4.9 + offset, 1.05 - half), (4.9 + offset, 1.05 + half)], DARK_WOOD, 0.025)
        panel.stroke([(4.9 - half, 1.05 + offset), (4.9 + half, 1.05 + offset)], DARK_WOOD, 0.025)
    _plank(panel, 0, 1.67, 5.6, 0.14)
    for x, width in ((0, 2.8), (4.2, 1.4)):
        _plank(panel, x, 0.37, width, 0.08)
    for x in (-0.08, 1.31, 2.69, 4.12, 5.44):
        _plank(panel, x, 0, 0.18, 2.1)
    panel.wash(INK, (panel.y - 1.68) * 1.8)
    return panel


def roof() -> Panel:
    panel = Panel(7.4, 2.4, "#263450")
    for y in np.arange(0, 2.4, 0.24):
        for x in np.arange(0, 7.4, 0.22):
            tone = blend("#4a7890", "#6f9fae", panel.rng.random() ** 2)
            panel.box(x, y + 0.025, 0.22, 0.215, blend(tone, "#263450", 0.45))
            panel.box(x + 0.05, y + 0.015, 0.12, 0.225, tone)
            panel.stroke(
                [(x + 0.135, y + 0.04), (x + 0.135, y + 0.22)], blend(tone, "#c8e4e8", 0.6), 0.03, 0.01
            )
    panel.wash(MOSS, np.clip(panel.noise(3, 0.7, 0.4) + 0.5 * panel.noise(4, 0.1) - 0.55, 0, 0.45))
    for x in np.arange(0.11, 7.4, 0.22):
        panel.dab(x, 0.075, 0.075, "#8db4bc", line=INK)
        panel.dab(x, 0.075, 0.03, "#3c5c78")
    return panel


def garden_wall() -> Panel:
    panel = Panel(10, 2.1, PLASTER)
    damp = panel.noise(5, 0.12, 0.9) * 0.12 + panel.noise(6, 0.6, 0.35) * 0.16
    panel.wash("#948ca4", np.round((damp + 0.55 * abs(panel.y - 1.15) ** 1.5) * 9) / 9)
    for x, y in ((1.5, 1.25), (2.9, 0.8), (6.5, 1.35), (8.2, 0.9)):  # Bricks, where plaster has fallen.
        for column, row in ((0, 0), (1, 0), (0.5, 1), (-0.5, 1), (0, 2))[: panel.rng.integers(3, 6)]:
            panel.box(x + column * 0.2, y + row * 0.09, 0.18, 0.07, "#b08c80")
    _masonry(panel, 2, 0.23)
    _plank(panel, 0, 1.93, 10, 0.17, VERMILION)
    x, y, radius = GATE
    for start in np.arange(20) * np.pi / 10:
        angles = start + np.array([0, 1, 1, 0]) * np.pi / 10
        reach = radius + np.array([-0.05, -0.05, 0.19, 0.19])
        _block(panel, np.column_stack([x + reach * np.cos(angles), y + reach * np.sin(angles)]))
    for root, length in ((2.2, 0.7), (2.45, 1.1), (2.7, 0.55), (3.0, 0.8), (6.0, 0.6), (6.25, 0.9)):
        for fall in np.linspace(0, 1, int(length * 46)):
            spot = root + panel.rng.normal(0, 0.1 * (1.2 - fall)), 2.05 - fall * length
            leaf = blend("#2c5a54", "#7cb06c", panel.rng.random())
            panel.dab(*spot, 0.055, leaf, 0.6, panel.rng.uniform(0.6, 2.5))
    panel.dab(x, y, radius, None)
    return panel


def boards() -> Panel:
    panel = Panel(6, 1, WOOD)
    for x in np.arange(0, 6, 0.25):
        _plank(panel, x, 0, 0.25, 1, PALE_WOOD)
    return panel


def footing() -> Panel:
    panel = Panel(6, 0.3, INK)
    for x in np.arange(0, 6, 0.73):
        _plank(panel, x, 0, 0.14, 0.3)
    _plank(panel, 0, 0.18, 6, 0.12)
    return panel


def post() -> Panel:
    panel = Panel(0.3, 1.9, VERMILION)
    panel.wash("#7c2838", 0.25 + 0.25 * panel.noise(7, 0.04, 0.6))
    for y, height in ((0, 0.22), (1.5, 0.06)):
        panel.box(0, y, 0.4, height, INK)
        panel.box(0, y + height, 0.4, 0.025, "#dcae55")
    return panel


def granite() -> Panel:
    panel = Panel(1, 1, "#86808f")
    panel.wash("#5a5470", np.round(panel.noise(8, 0.2) * 2) / 5)
    panel.wash(MOSS, 0.4 * (panel.noise(9, 0.25) + 0.5 * panel.noise(10, 0.05) > 0.55))
    return panel


def slate() -> Panel:
    return Panel(0.2, 0.2, "#47688a")


def firebox() -> Panel:
    panel = Panel(0.4, 0.4, "#5a5064")
    panel.box(0.06, 0.05, 0.28, 0.3, "#ffd078")
    panel.dab(0.2, 0.18, 0.11, "#fff0c0")
    return panel


def paper_lantern(paper: str, heart: str) -> Panel:
    panel = Panel(0.2, 0.5, INK)
    for y in np.arange(0.05, 0.45, 0.02):
        panel.box(0, y, 0.2, 0.02, blend(heart, paper, abs(y - 0.23) * 5.5 + 0.3 * (round(y * 50) % 3 == 0)))
    return panel


def cask() -> Panel:
    panel = Panel(1.9, 0.75, WOOD)
    for x in np.arange(0, 1.9, 0.136):
        _plank(panel, x, 0, 0.136, 0.75, "#d0a070")
    for y in (0.09, 0.58):
        panel.box(-0.1, y, 2.1, 0.07, "#4c5468", INK)
    panel.dab(0.95, 0.37, 0.15, PLASTER, line=DARK_WOOD)
    panel.dab(0.95, 0.37, 0.08, VERMILION)
    return panel


def crate() -> Panel:
    panel = Panel(0.7, 0.7, WOOD)
    for y in np.arange(0, 0.7, 0.14):
        _plank(panel, 0, y, 0.7, 0.14, PALE_WOOD)
    panel.polygon([(0, 0.07), (0.07, 0), (0.7, 0.63), (0.63, 0.7)], "#c8986a", DARK_WOOD)
    for side in (0, 0.61):
        _plank(panel, side, 0, 0.09, 0.7, "#d0a070")
        _plank(panel, 0, side, 0.7, 0.09, "#d0a070")
    return panel
