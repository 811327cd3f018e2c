"""The face, the hair and the hood."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from wanderer import palette as paint
from wanderer.lofting import Surface, around, ease, joined, linear, loft, pebble, refined, swept, unit
from wanderer.skeleton import turn

_CENTRE, _RADII = np.array([0, 1.04, 0.02]), np.array([0.245, 0.215, 0.225])


def _on_skull(across: ArrayLike, up: ArrayLike, lift: ArrayLike = 0.0) -> np.ndarray:
    """The point at a longitude and a latitude in degrees from the middle of the face, `lift` off the skin."""
    longitude, latitude = np.broadcast_arrays(np.radians(across), np.radians(up))
    level = np.cos(latitude)
    out = np.stack([np.sin(longitude) * level, np.sin(latitude), np.cos(longitude) * level], -1)
    cheeks = 1 + 0.09 * np.exp(-(((out[..., 1:2] + 0.45) / 0.4) ** 2)) * (1, 0, 0.6)
    return _CENTRE + out * (_RADII * cheeks + np.asarray(lift)[..., None])


def _as_skin(part: Surface) -> Surface:
    """Normals that lean forward and up keep the face evenly lit, with what is drawn on it."""
    normals = unit((part.points - _CENTRE) / _RADII + (0, 0.45, 0.5))
    return replace(part, normals=normals, exposure=part.exposure * 0)


def _patch(
    across: float, up: float, size: tuple[float, float], lift: float, color: str, sides: int = 12
) -> Surface:
    """An oval drawn on the face."""
    radius = np.array([[1], [0.55], [0]])
    x, y = radius * np.cos(around(sides)) * size[0], radius * np.sin(around(sides)) * size[1]
    return _as_skin(loft(_on_skull(across + x, up + y, lift), color))


def _stroke(path: ArrayLike, color: str, count: int = 6) -> Surface:
    """A line drawn on the face. A row is a longitude, a latitude and a half-width in metres."""
    across, up, width = refined(path, count).T
    rows = np.column_stack([_on_skull(across, up, 0.001), width * 0.6, width])
    return _as_skin(loft(swept(rows, 4, (0, 0, 1)), color))


def _face() -> Surface:
    # Rings round the line of sight, so that none is spent on the back of the head, inside the hood.
    off_axis, angle = np.radians(np.linspace(104, 0, 10))[:, None], around(22)
    x, y = np.sin(off_axis) * np.cos(angle), np.sin(off_axis) * np.sin(angle)
    across, up = np.degrees(np.arctan2(x, np.cos(off_axis))), np.degrees(np.arcsin(y))
    skin = _as_skin(loft(_on_skull(across, up), paint.SKIN))
    under_fringe = ease(1.06, 1.14, skin.points[:, 1:2])
    skin = replace(skin, colors=skin.colors * (1 - under_fringe * (0.12, 0.3, 0.36)))

    cheek = _patch(37, -23, (13, 9), 0.001, paint.SKIN, 10)
    glow = np.repeat([0, 0.75, 1], 10)[:, None]
    cheek = replace(cheek, colors=cheek.colors + (linear(paint.BLUSH) - cheek.colors) * glow)
    eye = _patch(24, -7, (8.4, 13), 0.003, paint.PUPIL, 14)
    warmth = ease(1.015, 0.975, eye.points[:, 1:2])
    eye = replace(eye, colors=eye.colors + (linear(paint.IRIS) - eye.colors) * warmth)
    glints = [_patch(x + 2, -1.5, (3, 3.7), 0.005, paint.WHITE, 7) for x in (-24, 24)]
    brow = _stroke([(18, 12.5, 0.002), (25, 14, 0.005), (32, 11, 0.001)], paint.HAIR, 4)
    smile = _stroke([(-9, -21, 0.002), (-4, -27, 0.006), (4, -27, 0.006), (9, -21, 0.002)], paint.MOUTH)
    nose = loft(pebble(_on_skull(0, -15), (0.017, 0.012, 0.012), 6, 4), "#ffb898")
    still = joined(skin, cheek, cheek.mirrored(), brow, brow.mirrored(), smile, _as_skin(nose))
    return joined(still.on("head"), joined(eye, eye.mirrored(), *glints).on("eyes"))


def _lock(path: ArrayLike, width: float, lift: float) -> Surface:
    """A tuft that lies on the skull and ends in a point."""
    across, up = refined(path, 6).T
    taper = np.array([0.8, 1, 1, 0.8, 0.45, 0])
    spine = _on_skull(across, up, lift * np.array([0.3, 0.8, 1, 1, 0.9, 0.8]))
    rows = np.column_stack([spine, 0.018 * taper, width * taper])
    lock = loft(swept(rows, 6, unit(spine - _CENTRE)), paint.HAIR)
    sheen = np.repeat([0.7, 1, 1.7, 1.35, 1, 0.9], 6)[:, None]
    return replace(lock, colors=lock.colors * sheen, exposure=lock.exposure * 0.6)


def _hair() -> Surface:
    locks = [
        ([(20, 72), (4, 42), (-9, 10)], 0.062, 0.022),
        ([(-10, 72), (-24, 46), (-38, 15)], 0.06, 0.016),
        ([(34, 70), (28, 45), (15, 21)], 0.052, 0.014),
        ([(50, 68), (46, 42), (45, 11)], 0.052, 0.018),
        ([(-50, 64), (-60, 20), (-55, -30)], 0.052, 0.012),
        ([(66, 62), (65, 18), (57, -28)], 0.052, 0.012),
    ]
    return joined(*(_lock(*lock) for lock in locks)).on("head")


def _hood() -> Surface:
    sides = 24
    # From the opening, back over the skull and out into a tail that droops.
    spine = [
        (0, 1.05, 0.135, 0.262, 0.235),
        (0, 1.06, 0.04, 0.298, 0.268),
        (0, 1.08, -0.07, 0.285, 0.27),
        (0, 1.095, -0.17, 0.235, 0.228),
        (0, 1.13, -0.255, 0.145, 0.15),
        (0, 1.165, -0.325, 0.072, 0.078),
        (0, 1.165, -0.395, 0.04, 0.042),
        (0, 1.12, -0.45, 0.014, 0.014),
    ]
    rows = refined(spine, 12)
    angle = around(sides)
    # The rings stay upright over the skull, where the spine's own bend would fold them.
    lean = np.radians(np.interp(np.arange(12), [0, 3, 6, 8, 9, 11], [9, 2, 6, 6, -10, -50]))[:, None]
    peak = 1 + 0.07 * np.exp(-((np.abs(angle - np.pi / 2) / 0.42) ** 1.5))
    x, y = -rows[:, 3:4] * np.cos(angle), rows[:, 4:5] * np.sin(angle) * peak
    rings = rows[:, None, :3] + np.stack([x, y * np.cos(lean), y * np.sin(lean)], -1)
    # The opening is cut back at the cheeks, so that the face shows from the side.
    rings[:3, :, 2] += np.array([[0.05], [0.035], [0.015]]) * (np.sin(angle) ** 2 - 0.55)
    inside = _CENTRE + (rings[0] - _CENTRE) * (0.75, 0.75, -0.2)
    cloth = loft(np.concatenate([inside[None], rings]), {0: paint.LINING, 1: paint.CORAL, 9: paint.CREAM})

    edge = np.concatenate([rings[0], rings[0, :1]])
    thickness = 0.033 + 0.005 * np.sin(np.append(angle, 0))
    trim = loft(swept(np.column_stack([edge, thickness * 1.15, thickness]), 6, (0, 0, 1)), paint.CREAM)
    tuft = [(0, 0), (0.012, 0.025), (0.035, 0.025), (0.045, 0.018), (0.085, 0.04), (0.125, 0.036), (0.16, 0)]
    strands = swept([(0, 1.135 - down, -0.445 - 0.3 * down, r, r) for down, r in tuft], 7)
    hood = joined(cloth, trim, loft(strands, {0: paint.TEAL, 3: paint.MUSTARD})).on("head")
    return hood.on("hood", ease(-0.26, -0.42, hood.points[:, 2]))


def _ear() -> Surface:
    """A fox's, sewn to the hood: rings from the middle of its back, round its edge and into its hollow."""
    corners = [(0.085, -0.05), (0.094, 0.03), (0.07, 0.1), (0.03, 0.158), (0, 0.178)]
    outline = np.array([*corners, *((-x, y) for x, y in corners[-2::-1])])
    middle = np.array([0, 0.02])
    layers = [(0, -0.115), (0.7, -0.07), (1, -0.008), (0.94, 0.016), (0.68, 0.022), (0, -0.005)]
    rings = np.array([[(*(middle + (at - middle) * size), z) for at in outline] for size, z in layers])
    rings[:2, :, 2] *= 1 - 3.5 * rings[:2, :, 1]
    rings = turn(4, 14, -30).apply(rings.reshape(-1, 3)).reshape(rings.shape) + np.array([0.165, 1.262, 0.01])
    ear = loft(rings, {0: paint.CORAL, 4: paint.CREAM})
    tip = ease(1.36, 1.41, ear.points[:, 1:2]) * (ear.colors[:, 1:2] < 0.5)
    return replace(ear, colors=ear.colors + (linear(paint.LINING) - ear.colors) * tip).on("head")


def model() -> Surface:
    return joined(_face(), _hair(), _hood(), _ear(), _ear().mirrored())
