"""Paintings of what grows, to be cut out and stood up as flats."""

import numpy as np

from courtyard.brush import Panel, blend

_BLOSSOM = ("#8c4a88", "#bc6498", "#e090b0", "#e8bcd0", "#e8dce4")
_LEAVES = ("#1f4448", "#2c6058", "#43825e", "#6ea66a", "#a0c47c")
_BARK = "#4a3040"


def _clump(panel: Panel, x: float, y: float, radius: float, tones: tuple[str, ...], dab: float) -> None:
    """A mound of dabs, each tone in a smaller heap that lies further up and to the left."""
    panel.dab(x, y, radius * 0.92, tones[0], 0.58)
    for layer, tone in enumerate(tones):
        reach = radius * (1 - 0.14 * layer)
        count = int((reach / dab) ** 2 * (1.5, 1.5, 1.25, 0.8, 0.3)[layer])
        spots = np.sqrt(panel.rng.random(count)) * np.exp(2j * np.pi * panel.rng.random(count)) * reach
        for spot in spots:
            place = x + spot.real - layer * 0.04 * radius, y + spot.imag * 0.6 + layer * 0.095 * radius
            panel.dab(*place, dab * panel.rng.uniform(0.7, 1.3), tone, 0.7, panel.rng.uniform(0, np.pi))


def cherry_tree() -> Panel:
    panel = Panel(5.4, 4.5)
    for clump in ((2.2, 3.6, 0.8), (3.4, 3.75, 0.9), (4.4, 3.3, 0.85), (3.1, 3.0, 0.7), (4.6, 2.5, 0.6)):
        _clump(panel, *clump, ("#6c3c7c", *_BLOSSOM[:4]), 0.06)
    limbs = (
        ("372,-10 366,50 380,120 352,190 330,260 345,360", 0.5, 0.08),
        ("366,160 310,205 240,222 170,262 80,275", 0.24, 0.03),
        ("376,125 415,185 440,250 490,300", 0.24, 0.05),
        ("335,240 280,290 215,335", 0.14, 0.03),
        ("240,222 200,212 160,218", 0.08, 0.02),
        ("366,50 345,14 315,0", 0.24, 0.05),
        ("368,50 390,14 420,0", 0.24, 0.05),
    )
    for path, start, end in limbs:
        panel.stroke(path, _BARK, start, end)
    for path in ("352,10 352,55 364,120 340,180", "340,186 300,214 245,229", "374,20 372,60 384,105"):
        panel.stroke(path, "#86586a", 0.06, 0.01)
    clumps = (
        *((2.75, 3.75, 0.62), (3.9, 3.45, 0.66), (1.75, 3.3, 0.6), (0.85, 2.92, 0.52), (2.5, 2.95, 0.5)),
        *((1.5, 2.72, 0.4), (4.75, 2.95, 0.52), (3.85, 2.65, 0.42), (1.5, 2.2, 0.24), (0.4, 2.62, 0.25)),
    )
    for clump in clumps:
        _clump(panel, *clump, _BLOSSOM, 0.052)
    return panel


def azalea() -> Panel:
    panel = Panel(2, 1.05)
    for clump in ((1.0, 0.55, 0.58), (0.5, 0.25, 0.43), (1.5, 0.27, 0.43), (1.0, 0.15, 0.45)):
        _clump(panel, *clump, _LEAVES, 0.045)
    for x, y in panel.rng.normal((1, 0.45), (0.36, 0.15), (22, 2)):
        panel.dab(x, y, 0.034, _BLOSSOM[2])
        panel.dab(x - 0.008, y + 0.008, 0.016, _BLOSSOM[4])
    return panel


def _blade(panel: Panel, root: complex, angle: float, length: float, width: float, droop: float) -> None:
    along = np.linspace(0, 1, 10)
    way = np.exp(1j * (angle - droop * np.cos(angle) * along**2))
    spine, half = root + np.cumsum(way) * length / 10, 1j * way * width * np.sin(0.3 + along * 2.84) / 2
    rim = np.concatenate([spine + half, (spine - half)[::-1]])
    panel.polygon(np.column_stack([rim.real, rim.imag]), blend(_LEAVES[0], _LEAVES[3], panel.rng.random()))


def irises() -> Panel:
    panel = Panel(1.6, 1.15)
    for x, y in ((0.55, 0.85), (0.85, 1.0), (1.1, 0.76)):
        panel.stroke([(0.8, 0), (x * 0.8 + 0.16, y / 2), (x, y)], _LEAVES[1], 0.03)
        for turn, tone in ((0.5, "#7a68c8"), (2.64, "#7a68c8"), (-1.57, "#b4a4e8")):
            panel.dab(x - 0.05 * np.cos(turn), y - 0.05 * np.sin(turn), 0.07, tone, 0.55, turn)
    for lean in panel.rng.uniform(-1, 1, 30):
        _blade(panel, 0.8 + lean * 0.22 - 0.1j, 1.57 - lean * 0.55, panel.rng.uniform(0.5, 0.95), 0.065, 1.9)
    return panel
