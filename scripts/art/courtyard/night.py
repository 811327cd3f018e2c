"""The backcloth: a full moon over mountains and a lake. A metre here is a hundred pixels."""

import numpy as np
from shapes import curve

from courtyard.brush import Panel, blend

_MOON = (5.35, 4.83)
_SHORE = 3.22


def _cloud(panel: Panel, x: float, y: float, length: float, tone: str) -> None:
    """Stepped bars with round ends, as mist is drawn in woodblock prints."""
    for shift, rise, share in ((0, 0, 1), (0.28, 0.062, 0.45), (-0.2, -0.062, 0.6)):
        middle, half = x + shift * length, share * length / 2
        panel.box(middle - half, y + rise - 0.033, 2 * half, 0.066, tone)
        for end in (-half, half):
            panel.dab(middle + end, y + rise, 0.033, tone)


def _range(panel: Panel, path: str, seed: int, crest: str, mist: str, foot: float) -> None:
    points = curve(path, closed=False) / 100
    skyline = np.interp(panel.x, *points.T) + 0.014 * panel.noise(seed, 0.07)[:1]
    panel.wash(blend(mist, crest, (panel.y - foot) / 0.55), panel.y < skyline)


def _pagoda(panel: Panel, x: float, y: float) -> None:
    tone = "#232a5c"
    panel.stroke([(x, y), (x, y + 0.68)], tone, 0.03, 0.006)
    for storey in range(4):
        half, floor = 0.17 - 0.025 * storey, y + 0.12 * storey
        panel.box(x - half / 2, floor - 0.05, half, 0.16, tone)
        panel.box(x - 0.014, floor + 0.03, 0.028, 0.035, "#ffc878")
        eave = np.array([(0.3, 0.14), (0.7, 0.105), (1.08, 0.11), (0.8, 0.078)])
        roof = np.vstack([eave * (half, 1), eave[::-1] * (-half, 1)])
        panel.polygon(np.add(roof, (x, floor)), tone)


def paint() -> Panel:
    panel = Panel(9.6, 5.4, "#141840", density=100)
    rng, away = panel.rng, np.hypot(panel.x - _MOON[0], panel.y - _MOON[1])
    panel.wash("#3c58a0", (5.6 - panel.y) / 1.6)
    for x, y in rng.uniform((0, 4.3), (9.6, 5.4), (170, 2)):
        panel.dab(x, y, 0.004 + 0.008 * rng.random() ** 4, blend("#6c7cc0", "#e8ecff", rng.random()))
    panel.wash("#86aee0", 0.62 * np.exp(-(away - 0.42) / 0.55))
    panel.dab(*_MOON, 0.43, "#fff0cc")
    seas = panel.noise(1, 0.2, 0.15) + 0.35 * panel.noise(2, 0.06) > 0.3
    panel.wash("#d8ccc0", 0.5 * (seas & (away < 0.4)))
    for cloud in ((5.85, 4.62, 0.75, "#8ea4dc"), (4.3, 5.02, 0.7, "#5068b0"), (3.1, 5.2, 0.8, "#2c3878")):
        _cloud(panel, *cloud)
    far = "0,430! 290,452 352,500! 372,498! 430,456 520,426! 570,440! 610,432 680,472! 760,440 960,440!"
    _range(panel, far, 3, "#283474", "#6c90cc", 4.1)
    near = "0,420! 400,420 460,432 500,437 540,412 575,374 620,350! 680,374 760,420 960,410!"
    _range(panel, near, 4, "#232a5c", "#5c84c4", 3.3)
    _pagoda(panel, 4.92, 4.36)
    _range(panel, "0,340! 560,345 600,333 640,324! 680,336 720,350 960,340!", 5, "#1c2450", "#34508c", 3.1)
    panel.wash(blend("#2c4488", "#6c9cd4", (panel.y - 2.6) / 0.62), panel.y < _SHORE)
    for fall in rng.random(70):
        x, half = rng.normal(6.2, 0.08 + 0.16 * fall), rng.uniform(0.02, 0.05 + 0.1 * fall)
        panel.dab(x, _SHORE - 0.02 - fall * 0.55, half, blend("#8cb4e4", "#e8f0f4", rng.random()), 0.07)
    return panel
