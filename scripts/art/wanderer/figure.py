"""The body and what it wears and carries."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from wanderer import head
from wanderer import palette as paint
from wanderer.lofting import Surface, around, ease, joined, loft, pebble, refined, swept, unit
from wanderer.skeleton import rest


def _on_poncho(angle: ArrayLike, drop: ArrayLike, lift: float = 0) -> np.ndarray:
    """The point at an angle from the front, and a share of the way from the neck to the hem."""
    angle, drop = np.broadcast_arrays(angle, drop)
    hem = 0.465 - 0.105 * (0.6 * np.cos(angle) ** 2 + 0.4 * (1 - np.abs(np.sin(angle))))
    folds = 1 + 0.045 * np.cos(7 * angle) * drop**1.5
    radius = (0.09 + 0.1 * (1 - np.exp(-7 * drop)) + 0.105 * drop**1.3) * folds + lift
    y = 0.85 + (hem - 0.85) * drop**1.15
    return np.stack([radius * np.sin(angle), y, 0.9 * radius * np.cos(angle)], -1)


def _draped(part: Surface) -> Surface:
    """Cloth hangs from the chest, and swings at the hem."""
    return part.on("chest").on("hem", ease(0.72, 0.42, part.points[:, 1]))


def _poncho() -> Surface:
    angle = around(28)
    zigzag = 0.04 * (-1.0) ** np.arange(28)
    drops = [1, 0.96, 0.86, 0.81, 0.745 + zigzag, 0.55, 0.35, 0.18, 0.07, 0]
    outside = [_on_poncho(angle, drop) for drop in drops]
    lining = [_on_poncho(angle, 0.6) * (0, 1, 0), _on_poncho(angle, 0.995, -0.025)]
    bands = {0: paint.LINING, 1: paint.CREAM, 4: paint.TEAL, 5: paint.CREAM, 6: paint.CORAL}
    poncho = _draped(loft(np.array(lining + outside), bands))
    # The front rides on the thighs, or a raised knee would come through it.
    x, y, z = poncho.points.T
    lap = ease(0.58, 0.36, y) * ease(0.05, 0.2, z)
    return poncho.on("thigh_left", 0.2 * lap * ease(-0.1, 0.1, x)).on(
        "thigh_right", 0.2 * lap * ease(0.1, -0.1, x)
    )


def _scarf() -> Surface:
    angle = np.append(around(14), 0)
    wrap = np.column_stack(
        [
            0.155 * np.sin(angle),
            0.815 - 0.028 * np.cos(angle) + 0.008 * np.sin(2 * angle),
            0.145 * np.cos(angle) + 0.01,
            0.052 + 0.008 * np.cos(angle),
            np.full(15, 0.05),
        ]
    )
    collar = loft(swept(wrap, 7, (0, 1, 0)), paint.MUSTARD).on("chest")

    drop = np.array([0.1, 0.25, 0.4, 0.45, 0.5, 0.57, 0.575])
    lying = _on_poncho(0.55 - 0.15 * drop, drop, 0.016)
    size = np.array([0.7, 0.9, 1, 1, 1.03, 1.05, 0])[:, None] * (0.045, 0.014)
    stripes = {0: paint.MUSTARD, 3: paint.CREAM, 4: paint.MUSTARD}
    short = _draped(loft(swept(np.column_stack([lying, size]), 6, (1, 0, -0.5), 0.6), stripes))

    ends = [(0.11, 0.83, -0.06), rest("scarf_2"), rest("scarf_3"), (0.39, 0.62, -0.56)]
    spine = refined(ends, 12)
    spine[-1] = spine[-2] + 0.2 * (spine[-1] - spine[-2])
    size = np.column_stack([np.linspace(0.04, 0.072, 12), np.full(12, 0.014)])
    size[-1] *= (0.9, 0)
    stripes = {0: paint.MUSTARD, 7: paint.CREAM, 8: paint.OCHRE, 9: paint.MUSTARD}
    tail = loft(swept(np.column_stack([spine, size]), 6, (0.55, 1, 0), 0.6), stripes)
    back = -tail.points[:, 2]
    tail = tail.on("chest").on("scarf_1", ease(0.05, 0.16, back))
    tail = tail.on("scarf_2", ease(0.17, 0.33, back)).on("scarf_3", ease(0.33, 0.48, back))
    return joined(collar, short, tail)


def _arm() -> Surface:
    shoulder, elbow = rest("arm_left"), rest("forearm_left")
    along = unit(elbow - shoulder)

    def limb(profile: list[tuple[float, float]], flat: float = 1) -> np.ndarray:
        rows = [(*(shoulder + along * reach), radius, radius * flat) for reach, radius in profile]
        return swept(rows, 9, (0, 0, 1))

    sleeve = [(-0.04, 0), (-0.01, 0.05), (0.07, 0.06), (0.15, 0.064), (0.215, 0.072)]
    cuff = [(0.222, 0.08), (0.255, 0.08), (0.262, 0.04)]
    hand = [(0.25, 0.04), (0.29, 0.056), (0.33, 0.056), (0.358, 0.036), (0.368, 0)]
    thumb = pebble(shoulder + along * 0.298 + (-0.008, 0, 0.052), (0.023, 0.025, 0.03), 6, 5)
    arm = joined(
        loft(limb(sleeve + cuff), {0: paint.CORAL, 4: paint.CREAM}),
        loft(limb(hand, 0.8), paint.TEAL),
        loft(thumb, paint.TEAL),
    )
    reach = (arm.points - shoulder) @ along
    arm = arm.on("chest").on("arm_left", ease(-0.05, 0.05, reach)).on("forearm_left", ease(0.09, 0.21, reach))
    # The arm swings clear of the poncho, and must not take the poncho's shadow with it.
    return replace(arm, exposure=arm.exposure * 0.5)


def _leg() -> Surface:
    x = rest("thigh_left")[0]

    def column(profile: list[tuple[float, float]]) -> np.ndarray:
        return swept([(x, y, 0, radius, radius) for y, radius in profile], 9)

    trousers = loft(
        column([(0.19, 0.046), (0.25, 0.054), (0.3, 0.06), (0.37, 0.066), (0.5, 0.06)]), paint.NAVY
    )
    shaft = [(0.06, 0.06), (0.11, 0.056), (0.165, 0.06), (0.17, 0.072), (0.205, 0.076), (0.218, 0.045)]
    boot = loft(column(shaft), {0: paint.LEATHER, 2: paint.TAN})
    # Slices from the sole up: height, middle, half-width, half-length.
    slices = [
        (0, 0.035, 0, 0),
        (0.0005, 0.035, 0.066, 0.108),
        (0.022, 0.035, 0.071, 0.114),
        (0.055, 0.036, 0.07, 0.111),
        (0.088, 0.03, 0.06, 0.095),
        (0.108, 0.008, 0.045, 0.058),
    ]
    rings = swept([(x, y, 0, wide, long) for y, _, wide, long in slices], 12, boxy=0.85)
    rings[..., 2] += np.array(slices)[:, 1:2]
    shoe = loft(rings, {0: paint.SOLE, 2: paint.LEATHER}).on("foot_left")
    leg = joined(trousers, boot)
    y = leg.points[:, 1]
    leg = leg.on("thigh_left").on("shin_left", ease(0.35, 0.22, y)).on("foot_left", ease(0.15, 0.07, y))
    return joined(leg, shoe)


def _pack() -> Surface:
    def bag(profile: list[tuple[float, float]]) -> np.ndarray:
        return swept([(0, y, -0.285, 0.155 * size, 0.11 * size) for y, size in profile], 12, boxy=0.6)

    body = loft(bag([(0.46, 0), (0.465, 0.75), (0.5, 1), (0.58, 1.04), (0.7, 0.92)]), paint.TAN)
    lid = bag([(0.645, 0.9), (0.65, 1.07), (0.71, 1.03), (0.755, 0.85), (0.765, 0)])
    lid[:2, :, 1] -= 0.05 * ease(-0.33, -0.4, lid[:2, :, 2])
    clasp = loft(pebble((0, 0.605, -0.405), (0.024, 0.028, 0.012), 6, 4), paint.MUSTARD)

    # The ends are stepped inward in rings of two colours, as a rolled blanket's are.
    half = [
        (0.2, 0),
        (0.205, 0.024),
        (0.212, 0.04),
        (0.21, 0.056),
        (0.19, 0.07),
        (0.115, 0.066),
        (0.085, 0.066),
    ]
    profile = [(-x, radius) for x, radius in half] + [(0, 0.072)] + half[::-1]
    angle = around(9)
    rings = np.array([[(x, 0.815 + r * np.cos(a), -0.31 + r * np.sin(a)) for a in angle] for x, r in profile])
    turns = {0: paint.TEAL, 1: paint.CREAM, 2: paint.TEAL, 5: paint.LEATHER, 6: paint.TEAL}
    turns |= {8: paint.LEATHER, 9: paint.TEAL, 12: paint.CREAM, 13: paint.TEAL}
    return joined(body, loft(lid, paint.LEATHER), clasp, loft(rings, turns)).on("pack")


def model() -> Surface:
    left = joined(_arm(), _leg())
    return joined(head.model(), _poncho(), _scarf(), _pack(), left, left.mirrored())
