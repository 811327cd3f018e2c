"""A mountain lake at dusk, with deep shadows, small bright lights and fine detail for effects to work on."""

import numpy as np
from PIL import Image
from scipy import ndimage
from shapes import Floats, Mask, Sheet, curve, rgb, to_image

SHEET = Sheet(960, 600, samples=2)
X, Y = SHEET.x, SHEET.y
SUN_X, SUN_Y = 575, 268
WATERLINE = 392


def paint() -> Image.Image:
    scene = _sky()
    _clouds(scene)
    _mountains(scene)
    _far_shores(scene)
    _cabin(scene)
    _lake(scene)
    _boat(scene)
    _birds(scene)
    _near_banks(scene)
    _fireflies(scene)
    return to_image(SHEET.resolve(scene))


def _ramp(position: Floats, stops: dict[float, str]) -> Floats:
    channels = np.transpose([rgb(color) for color in stops.values()])
    return np.dstack([np.interp(position, list(stops), channel) for channel in channels]).astype(np.float32)


def _noise(seed: int, x: Floats, y: Floats | float = 0, octaves: int = 4) -> Floats:
    """Fractal value noise of roughly −1 to 1, with features one unit wide."""
    lattice = np.random.default_rng(seed).uniform(-1, 1, (128, 128)).astype(np.float32)
    position = np.array(np.broadcast_arrays(x, y), np.float32)
    return sum(
        ndimage.map_coordinates(lattice, position * 2**octave + 17 * octave, order=1, mode="grid-wrap")
        / 2**octave
        for octave in range(octaves)
    )


def _cover(scene: Floats, coverage: Mask | Floats, color: Floats) -> None:
    scene += (color - scene) * coverage[..., None].astype(np.float32)


def _glow(scene: Floats, strength: Floats, color: str) -> None:
    """Add light with the screen blend, which nears white without clipping."""
    scene += (1 - scene) * np.clip(strength, 0, 1)[..., None] * rgb(color)


def _falloff(x: float, y: float, width: float, height: float) -> Floats:
    return np.exp(-np.hypot((X - x) / width, (Y - y) / height))


def _skyline(path: str, seed: int, roughness: float) -> Floats:
    points = curve(path, closed=False)
    return np.interp(X, points[:, 0], points[:, 1]) + roughness * _noise(seed, X / 26)


def _pine(rng: np.random.Generator, x: float, y: float, height: float) -> Floats:
    """The outline of a pine that stands at (x, y); a taller one has more boughs."""
    boughs = int(4 + height**0.5 * 1.1)
    sides = []
    for side in (-1, 1):
        points = []
        for along in np.linspace(0.05, 0.92, boughs) + rng.uniform(-0.25, 0.25, boughs) / boughs:
            reach = (0.012 + 0.2 * along) * rng.uniform(0.72, 1.15)
            step = 0.9 / boughs
            points += [(reach * 0.3, along - step * 0.75), (reach * 0.66, along - step * 0.15)]
            points += [(reach, along - step * 0.05), (reach * 0.8, along + step * 0.2)]
            points += [(reach * 0.86, along + step * 0.42), (reach * 0.58, along + step * 0.3)]
            points += [(reach * 0.55, along + step * 0.52), (reach * 0.3, along + step * 0.3)]
        sides.append(np.array([*points, (0.012, 0.94), (0.016, 1.05)]) * (side, 1))
    return np.vstack([(0, -0.04), sides[0], sides[1][::-1]]) * height + (x, y - height)


def _forest(seed: int, ground: Floats, count: int, height: float) -> Mask:
    """A hill and the pines along its crest."""
    rng = np.random.default_rng(seed)
    trees = []
    for x in rng.uniform(0, SHEET.width, count):
        y = ground[0, int(x * SHEET.samples)]
        if y < WATERLINE - 2:
            trees.append(_pine(rng, x, y + height * 0.2, height * rng.uniform(0.55, 1.2)))
    return (ground < Y) | SHEET.polygons(*trees)


def _sky() -> Floats:
    # Bending the gradient round the sun makes the corners the first to turn to night.
    altitude = Y - 0.00021 * (X - SUN_X) ** 2
    colors = {-60: "#12143a", 30: "#2c2862", 110: "#6c3c84", 175: "#c4587f", 230: "#f88a6c", 300: "#ffc67c"}
    scene = _ramp(altitude, colors)
    rng = np.random.default_rng(3)
    stars = np.zeros(SHEET.shape, np.float32)
    stars[rng.integers(0, 360, 520), rng.integers(0, SHEET.shape[1], 520)] = 2 + 16 * rng.random(520) ** 5
    _glow(scene, ndimage.gaussian_filter(stars, 1.1) * np.clip((125 - altitude) / 90, 0, 1), "#f0f0ff")
    _glow(scene, 1.15 * _falloff(SUN_X, SUN_Y, 105, 75), "#ffc86e")
    _cover(scene, SHEET.ellipse(SUN_X, SUN_Y, 41), rgb("#fffbe6"))
    return scene


def _clouds(scene: Floats) -> None:
    banks = ((700, 128, 230, 20), (850, 160, 170, 14), (420, 168, 150, 12), (640, 212, 130, 8),
             (500, 240, 100, 5), (330, 96, 150, 15), (670, 262, 90, 4))  # fmt: skip
    density = np.zeros(SHEET.shape, np.float32)
    for x, y, width, height in banks:
        # Clouds pile up above a flat base.
        rise = (Y - y) / np.where(y > Y, height * 1.3, height * 0.55)
        density = np.maximum(density, np.exp(-(((X - x) / width) ** 2) - rise**2))
    density *= 1 + 0.7 * _noise(5, X / 52, Y / 8)
    cloud = np.clip((density - 0.48) * 14, 0, 1)
    body = _ramp(Y, {60: "#5c3e86", 125: "#b0548a", 175: "#f07c7c", 250: "#ffa878"})
    lit = _ramp(Y, {70: "#b85c8c", 130: "#ff9078", 175: "#ffc088", 250: "#fff0b8"})
    _cover(scene, cloud * 0.9, body)
    thinning = density - np.roll(density, -7, axis=0) + 0.16 * _noise(6, X / 46, Y / 4, 2)
    underside = cloud * (np.clip(thinning * 12, 0, 0.4) + np.clip((thinning - 0.2) * 12, 0, 0.6))
    _cover(scene, underside * np.clip(1.6 * _falloff(SUN_X, SUN_Y, 420, 420), 0, 1), lit)


def _peak(
    scene: Floats,
    seed: int,
    summit: tuple[float, float],
    slope: float,
    colors: tuple[str, str, str],
    snow: float,
) -> None:
    """A mountain in its shaded, sunlit and haze colours, with `snow` pixels of snow below the summit."""
    x, y = summit
    shaded, sunlit, haze = colors
    run, fall = X - x, np.maximum(Y - y, 0)
    crest = y + slope * 1.45 * np.abs(run) ** 0.92 + _noise(seed, X / 42) * np.minimum(np.abs(run) * 0.35, 13)
    rock = crest < Y
    # Gullies fan out from the summit, so they are noise over the bearing from it.
    bearing = (run + _noise(seed + 1, Y / 24, X / 90, 3) * np.minimum(fall * 0.3, 13)) / (fall + 14)
    gullies = _noise(seed + 2, bearing * 6, fall / 70, 3)
    lit = np.clip(bearing * np.sign(SUN_X - x) * 1.5, -0.62, 0.3) + 0.8 * gullies > 0.12
    snowy = fall < snow * (1 + 0.6 * _noise(seed + 3, bearing * 8, fall / 50, 3))
    color = np.where(lit[..., None], rgb(sunlit), rgb(shaded))
    color = np.where(snowy[..., None], np.where(lit[..., None], rgb("#ffc4a8"), rgb("#8f74b4")), color)
    _cover(color, np.clip((Y - y - 20) / (WATERLINE - 20 - y), 0, 1) ** 1.5, rgb(haze))
    _cover(scene, rock, color)


def _mountains(scene: Floats) -> None:
    horizon = _skyline("0,270! 400,280! 462,262! 530,296! 580,304! 640,284! 690,252! 760,280! 960,260!", 7, 5)
    _cover(scene, horizon < Y, _ramp(Y, {250: "#dc7880", 350: "#ffb484"}))
    distant = ("#96548a", "#e0807e", "#f09484")
    _peak(scene, 10, (392, 222), 0.72, distant, snow=0)
    _peak(scene, 20, (742, 226), 0.74, distant, snow=0)
    close = ("#40366f", "#a85480", "#a85c88")
    _peak(scene, 30, (96, 176), 0.8, close, snow=40)
    _peak(scene, 40, (858, 172), 0.92, close, snow=46)
    _peak(scene, 50, (254, 128), 0.98, close, snow=68)


def _far_shores(scene: Floats) -> None:
    shores = (
        ("0,300 160,318 330,340 500,366 620,362 780,334 960,312", 900, 11, "#754680", "#d47c88"),
        ("0,322 130,338 300,366 470,390 600,398 730,374 860,352 960,346", 520, 19, "#42326a", "#925682"),
        ("0,352 120,364 260,384 400,402 600,410 690,391 800,382 960,368", 260, 36, "#201e48", "#3a2c5c"),
    )
    for seed, (path, count, height, top, mist) in enumerate(shores):
        ground = _skyline(path, 60 + seed, 2)
        depth = Y - ndimage.gaussian_filter1d(ground, 40)
        _cover(scene, _forest(seed, ground, count, height), _ramp(depth, {-10: top, 42: mist}))
        _glow(scene, 0.3 * _falloff(SUN_X, SUN_Y + 40, 110, 70), "#ff9c50")


def _cabin(scene: Floats) -> None:
    blob = SHEET.blob
    smoke = SHEET.stroke("747,350 744,336 732,324 714,318 700,306", width=6).astype(np.float32)
    _cover(scene, 0.5 * ndimage.gaussian_filter(smoke, 3.5), rgb("#f0b4b4"))
    _cover(scene, blob("694,390! 694,370! 709,354! 724,370! 760,370! 760,390!"), rgb("#3c2440"))
    _cover(scene, blob("694,390! 694,370! 709,354! 724,370! 724,390!"), rgb("#7c4048"))
    roof = blob(
        "709,351! 750,353! 766,373! 724,373! 709,357! 692,373! 689,371!",
        "743,345! 750,345! 750,356! 743,356!",
    )
    jetty = SHEET.stroke(
        "652,387 770,389",
        "656,384 656,392",
        "670,387 670,392",
        "684,387 684,392",
        "662,386 662,371",
        width=1.8,
        taper=0,
    )
    _cover(scene, roof | jetty, rgb("#191634"))
    lights = SHEET.ellipse(709, 366, 2.4) | SHEET.ellipse(662, 371, 2.2)
    for x in (703, 714, 734, 749):
        lights |= (np.abs(X - x) < 3.5) & (np.abs(X - x) > 0.5) & (np.abs(Y - 380) < 4)
    _glow(scene, 2.2 * ndimage.gaussian_filter(lights.astype(np.float32), 12), "#ff8c30")
    _cover(scene, lights, rgb("#fff0b0"))


def _lake(scene: Floats) -> None:
    shore = WATERLINE * SHEET.samples
    below = Y[shore:] - WATERLINE
    nearness = below / below.max()
    # Equal steps over the water take more of the picture the nearer they are.
    across, away = (X - SUN_X) / (26 + below * 0.42), 46 * np.log(below + 22)
    ripples = _noise(70, across, away, 3)
    rows = WATERLINE - below * 1.12 + ripples * (0.6 + 9 * nearness)
    columns = X + _noise(71, across * 0.4, away * 1.3, 2) * (1.5 + 13 * nearness)
    source = np.array([np.minimum(rows, WATERLINE - 1), columns]) * SHEET.samples
    water = np.dstack(
        [ndimage.map_coordinates(scene[..., c], source, order=1, mode="nearest") for c in range(3)]
    )
    # Tinting by multiplication keeps the reflections saturated, where mixing in blue turns them grey.
    water *= _ramp(nearness, {0: "#f0dcf0", 0.5: "#e0a8c0", 1: "#70549c"})
    _cover(water, 0.1 + 0.2 * nearness, rgb("#242868"))
    path = np.exp(-(((X - SUN_X) / (24 + 44 * nearness)) ** 2)) * (1 - 0.5 * nearness)
    _glow(water, 0.55 * path, "#ff9c40")
    glints = _noise(72, across * 2.2, away * 1.5, 2) + 1.25 * path
    _cover(water, np.clip((glints - 1.02) * 7, 0, 1) * np.clip(0.14 + 1.8 * path, 0, 1), rgb("#fff2c4"))
    _glow(water, 0.3 * np.exp(-below / 1.6) * (1 + _noise(73, X / 50)), "#ffb4a0")
    scene[shore:] = water


def _boat(scene: Floats) -> None:
    boat = SHEET.blob(
        "432,452! 462,457 498,451! 490,461 480,464! 446,464! 438,460",
        "452,458! 454,446 459,441 464,447 466,458!",
        "451,439! 456,436! 458,429! 462,436! 468,438!",
    )
    boat |= SHEET.ellipse(459, 440, 3.4) | SHEET.stroke(
        "463,450 484,434 508,429", "438,454 436,438 430,436", width=1.3, taper=0.2
    )
    mirrored = np.roll(boat[::-1], (2 * 464 - SHEET.height) * SHEET.samples, axis=0)
    _cover(scene, 0.55 * (mirrored & (np.sin(Y * 2.1 + X * 0.06) > -0.5)), rgb("#241c44"))
    _cover(scene, 0.5 * SHEET.stroke("508,429 509,464", width=0.6, taper=0), rgb("#241c44"))
    _cover(scene, boat, rgb("#1a1432"))
    _glow(scene, 1.3 * _falloff(430, 441, 7, 7), "#ffa040")
    _cover(scene, SHEET.ellipse(430, 441, 2, 2.8), rgb("#fff6cc"))


def _birds(scene: Floats) -> None:
    flock = ((492, 200, 7), (514, 190, 5.5), (474, 214, 5), (531, 204, 4.5), (548, 186, 4))
    wings = [
        f"{x - s},{y - s * 0.35} {x - s / 2},{y - s * 0.4} {x},{y}! "
        f"{x + s / 2},{y - s * 0.55} {x + s},{y - s * 0.6}"
        for x, y, s in flock
    ]
    _cover(scene, SHEET.stroke(*wings, width=1.7, taper=0.6), rgb("#52285a"))


def _near_banks(scene: Floats) -> None:
    rng = np.random.default_rng(8)
    ground = _skyline("0,508 120,524 250,562 390,604 560,630 720,596 850,558 960,540", 80, 3)
    behind = [
        _pine(rng, *tree) for tree in ((150, 545, 190), (8, 530, 300), (198, 560, 118), (862, 575, 128))
    ]
    _cover(scene, SHEET.polygons(*behind), _ramp(Y, {250: "#1c1a40", 540: "#12122c"}))
    outlines = [_pine(rng, *tree) for tree in ((72, 556, 426), (930, 565, 290))]
    for x in rng.uniform(0, SHEET.width, 900):
        y, length, lean = ground[0, int(x * SHEET.samples)] + 3, rng.uniform(7, 25), rng.normal(2, 5)
        bend = x + lean * 0.3, y - length * 0.6
        outlines.append(
            np.array([(x - 1.3, y), bend, (x + lean, y - length), np.add(bend, (1.2, 0)), (x + 1.3, y)])
        )
    bank = (ground < Y) | SHEET.polygons(*outlines)
    for x, y in ((292, 528), (304, 540), (318, 532), (336, 556), (748, 540), (764, 528), (778, 542)):
        bank |= SHEET.stroke(f"{x - 6},600 {x - 3},{y + 24} {x + 1},{y - 7}", width=1.4, taper=0.3)
        bank |= SHEET.stroke(f"{x - 1.6},{y + 12} {x},{y}", width=4.2, taper=0.3)
    _cover(scene, bank, _ramp(Y, {130: "#14122e", 600: "#05060f"}))


def _fireflies(scene: Floats) -> None:
    rng = np.random.default_rng(12)
    for swarm_x, swarm_y, count in ((170, 520, 17), (850, 540, 11)):
        for x, y in rng.normal((swarm_x, swarm_y), (80, 32), (count, 2)):
            size = rng.uniform(0.8, 1.7)
            _glow(scene, 0.9 * _falloff(x, y, size * 3.2, size * 3.2), "#d2f060")
            scene[SHEET.ellipse(x, y, size)] = rgb("#fcffd0")
