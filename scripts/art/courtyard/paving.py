"""The courtyard's floor from above: flagstones, rings round the lantern, moss and fallen petals."""

import numpy as np
from scipy.spatial import KDTree
from shapes import Floats

from courtyard import layout
from courtyard.brush import Panel, blend

WIDTH, DEPTH = 15, 8


def _flags(x: Floats, z: Floats) -> tuple[Floats, Floats]:
    """The distance to a joint, and a number for each stone."""
    lattice = np.mgrid[-9:9:0.72, -5:5:0.62].reshape(2, -1).T
    lattice[:, 0] += np.rint(lattice[:, 1] / 0.62) % 2 * 0.36
    seeds = lattice + np.random.default_rng(2).uniform(-0.22, 0.22, lattice.shape)
    away, nearest = KDTree(seeds).query(np.dstack([x, z]), 3)
    apart = np.linalg.norm(seeds[nearest[..., 1:]] - seeds[nearest[..., :1]], axis=-1)
    joints = (away[..., 1:] ** 2 - away[..., :1] ** 2) / (2 * apart)
    return _rounded(joints[..., 0], joints[..., 1]), nearest[..., 0]


def _rings(radius: Floats, turn: Floats) -> tuple[Floats, Floats]:
    ring, out = np.divmod(radius / 0.5, 1)
    count = 5 + 6 * ring
    stone, along = np.divmod(turn * count + 0.37 * ring, 1)
    across = (0.5 - abs(along - 0.5)) * 2 * np.pi * radius / count
    return _rounded(across, (0.5 - abs(out - 0.5)) * 0.5), (ring * 40 + stone % count).astype(int)


def _rounded(first: Floats, second: Floats) -> Floats:
    return -0.03 * np.logaddexp(-first / 0.03, -second / 0.03)


def paint() -> Panel:
    panel = Panel(WIDTH, DEPTH, "#000000", density=84)
    x, z = np.broadcast_arrays(panel.x - WIDTH / 2, DEPTH / 2 - panel.y)
    spot = x - layout.LANTERN[0] + 1j * (z - layout.LANTERN[1])
    radius = abs(spot)
    flags = (each.repeat(2, 0).repeat(2, 1) for each in _flags(x[::2, ::2], z[::2, ::2]))
    rings = _rings(radius, np.angle(spot) / (2 * np.pi) % 1)
    joint, stone = (np.where(radius < 2.5, *pair) for pair in zip(rings, flags, strict=True))
    joint = np.minimum(joint, abs(radius - 2.5)) + 0.006 * panel.noise(1, 0.08)
    lot = np.random.default_rng(3).random((2, 1000))[:, stone]

    color = blend(blend("#8e8ca2", "#b8aca8", lot[0]), "#cbb99e", (radius < 2.5) * (0.25 + 0.5 * lot[1]))
    color = blend(color, "#9c6c66", 0.7 * (abs(radius - 2.25) < 0.25))
    worn = panel.noise(2, 0.34, 0.2) + 0.4 * panel.noise(3, 0.08) + 2 * lot[1] - 1
    color = blend(color, "#6c6888", 0.13 * (worn > 0.1) + 0.12 * (worn > 0.9))
    rise = joint - np.roll(joint, 3, axis=0)
    color = blend(color, "#e0d8cc", 0.35 * ((joint < 0.055) & (rise > 0.006)))
    color = blend(color, "#5a5474", 0.4 * ((joint < 0.065) & (rise < -0.006)))
    color = blend(color, "#463e5a", joint < 0.014)

    wild = np.hypot(spot.real / 5.3, spot.imag / 3.7) - 1 + 0.17 * panel.noise(4, 1.1)
    wild -= np.exp(-(((x - layout.GATE_X) / 1.1) ** 2)) * (z < 0) * 0.5
    growth = wild + 0.05 * panel.noise(5, 0.1) + 0.3 * np.exp(-np.maximum(joint, 0) / 0.035)
    moss = blend("#3c6a58", "#64925e", np.round(panel.noise(6, 0.5) + 0.5 * panel.noise(7, 0.12) + 1) / 2)
    panel.wash(blend(color, moss, growth > 0.03), 1.0)

    rng = panel.rng
    for row, column in rng.integers(0, panel.shape, (5200, 2)):
        if growth[row, column] > 0:
            root, tone = (panel.x[0, column], panel.y[row, 0]), blend("#2f5a50", "#8cb46c", rng.random())
            for lean in (-0.05, 0, 0.05):
                panel.stroke([root, np.add(root, (lean, rng.uniform(0.1, 0.2)))], tone, 0.028, 0.004)
    for spread, count in ((0.9, 420), (3.0, 420)):
        for across, down in rng.normal(layout.TREE, (spread * 1.3, spread), (count, 2)):
            petal = blend("#e090b0", "#e8d0dc", rng.random())
            panel.dab(across + WIDTH / 2 - 0.6, DEPTH / 2 - down - 0.6, 0.04, petal, 0.65, rng.uniform(0, 3))
    for across, down, size in layout.ROUND_THINGS:
        panel.wash("#2c2844", 0.6 * np.clip((size + 0.16 - np.hypot(x - across, z - down)) / 0.16, 0, 1))
    return panel
