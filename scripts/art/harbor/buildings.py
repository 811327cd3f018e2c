"""A lighthouse, a cottage, a jetty and a boat. Each stands on the origin and faces +z."""

import itertools

import numpy as np

from harbor.solids import Solid, block, hull, joined, turned

WHITE, RED, SLATE, LAMP = "#f7efe0", "#e0503f", "#39496e", "#ffd98a"
WOOD, DARK_WOOD, STONE, TEAL = "#c2925f", "#74503c", "#a9a0a6", "#2f8f9d"


def _window(width: float, height: float) -> Solid:
    return joined(
        block((width + 0.14, height + 0.14, 0.1), DARK_WOOD).at((0, -0.07, 0)),
        block((width, height, 0.13), "#a9d8e8", glow=0.5),
        block((0.04, height, 0.16), DARK_WOOD),
        block((width, 0.04, 0.16), DARK_WOOD).at((0, height / 2, 0)),
    )


def lighthouse() -> Solid:
    def radius(y: float) -> float:
        return 1.0 - 0.36 * (y / 3.9) ** 0.8

    heights = np.linspace(0.35, 3.9, 6)
    stripes = [
        turned([(radius(low), low), (radius(high), high)], RED if index % 2 else WHITE, 20)
        for index, (low, high) in enumerate(itertools.pairwise(heights))
    ]
    posts = [block((0.045, 0.42, 0.045), SLATE).at((0, 4.2, 0.95)).at(0, turn) for turn in range(0, 360, 30)]
    bars = [block((0.06, 0.7, 0.06), SLATE).at((0, 4.5, 0.5)).at(0, turn) for turn in range(30, 360, 60)]
    return joined(
        turned([(1.2, -1), (1.12, 0.3), (0.9, 0.38)], STONE, 20).grounded(-0.4, 0.3),
        *stripes,
        turned([(0.62, 3.8), (0.98, 4.1), (1.02, 4.2), (0, 4.22)], SLATE, 20),
        turned([(0.92, 4.6), (0.99, 4.6), (0.99, 4.66), (0.92, 4.66), (0.92, 4.6)], SLATE, 20),
        turned([(0.53, 4.2), (0.53, 4.52), (0.4, 4.54)], WHITE),
        turned([(0.46, 4.5), (0.46, 5.2)], LAMP, 12, glow=1),
        turned([(0, 5.17), (0.74, 5.17), (0.46, 5.48), (0.1, 5.8), (0.03, 6.25), (0, 6.27)], RED),
        block((0.52, 0.95, 0.3), TEAL).at((0, 0.3, 0.84)).at(0, -25),
        *(_window(0.2, 0.34).at((0, y, radius(y) - 0.04)).at(0, -25) for y in (1.95, 3.3)),
        *posts,
        *bars,
    )


def cottage() -> Solid:
    gable = [
        (x, y, z)
        for x in (-1.55, 1.55)
        for y, z in ((-1, -1.1), (-1, 1.1), (1.6, -1.1), (1.6, 1.1), (2.65, 0))
    ]
    tiles = [
        block((3.7 - 0.04 * (row % 2), 0.08, 0.5), (RED, "#d2463c", "#e8634a")[row % 3])
        .at((0, 2.7 - 0.32 * (row + 0.45), 0.335 * (row + 0.5)), tip=38)
        .at(0, turn)
        for row in range(4)
        for turn in (0, 180)
    ]
    return joined(
        hull(gable, WHITE).grounded(-1, 1.6, "#b08a78", 0.6),
        block((3.22, 1.3, 2.32), STONE).at((0, -1, 0)),
        *tiles,
        block((3.8, 0.14, 0.2), DARK_WOOD).at((0, 2.66, 0)),
        *(block((0.16, 1.5, 0.16), DARK_WOOD).at((x, 0.2, z)) for x in (-1.52, 1.52) for z in (-1.07, 1.07)),
        block((0.48, 1.5, 0.48), STONE).at((0.95, 1.9, -0.25)).grounded(2.2, 3.4),
        block((0.6, 0.13, 0.6), SLATE).at((0.95, 3.35, -0.25)),
        block((0.86, 1.45, 0.12), DARK_WOOD).at((-0.5, 0, 1.12)),
        block((0.68, 1.36, 0.16), TEAL).at((-0.5, 0, 1.12)),
        block((1.1, 0.5, 0.6), STONE).at((-0.5, -0.38, 1.4)),
        _window(0.6, 0.52).at((0.7, 0.72, 1.1)),
        *(_window(0.5, 0.6).at((0, 0.85, 1.55)).at(0, turn) for turn in (90, -90)),
    )


def jetty(rng: np.random.Generator) -> Solid:
    planks = [
        block((1.3 + rng.uniform(0, 0.15), 0.07, 0.27), WOOD)
        .tinted(DARK_WOOD, np.full(36, rng.uniform(0, 0.55)))
        .at((rng.uniform(-0.04, 0.04), 0.55, 0.31 * index), rng.uniform(-2.5, 2.5))
        for index in range(13)
    ]
    piles = [
        turned([(0.1, -2.5), (0.09, 0.1), (0.09, 0.92), (0, 0.94)], DARK_WOOD, 7).at(
            (x, 0, z), lean=rng.uniform(-3, 3)
        )
        for x in (-0.64, 0.64)
        for z in (0.3, 2, 3.65)
    ]
    lantern = joined(
        block((0.08, 1.2, 0.08), DARK_WOOD),
        block((0.2, 0.26, 0.2), LAMP, glow=1).at((0, 1.2, 0)),
        turned([(0, 1.46), (0.2, 1.46), (0, 1.62)], SLATE, 4).at(0, 45),
    )
    return joined(*planks, *piles, lantern.at((-0.64, 0.85, 3.65)))


def boat() -> Solid:
    def strake(rings: list[tuple[float, float]], color: str) -> Solid:
        """A turned bowl, drawn out to a bow and swept up at both ends."""
        bowl = turned(rings, color, 20).stretched((0.62, 1, 1.4))
        x, y, z = bowl.points.T
        points = np.column_stack([x * (1 - 0.3 * np.maximum(z, 0) ** 2 / 2), y + 0.09 * z * z, z])
        return Solid(points, bowl.normals, bowl.colors, bowl.triangles)

    def sail(tack: float, clew: float, head: float, color: str) -> Solid:
        belly = (0.2, 1.3, (2 * tack + clew) / 3)
        return hull([(0, 0.85, tack), (0.12, 0.8, clew), (0, head, 0.25), belly], color, roundness=0.4)

    return joined(
        strake([(0, -0.3), (0.62, -0.2), (0.88, 0.08)], WHITE),
        strake([(0.88, 0.08), (1, 0.34)], TEAL),
        strake([(1, 0.34), (1.05, 0.42), (0.88, 0.42), (0.8, 0.2), (0, 0.2)], WOOD).grounded(0.15, 0.45),
        turned([(0.045, 0.2), (0.03, 3.15), (0, 3.16)], DARK_WOOD, 6).at((0, 0, 0.25)),
        sail(0.18, -1.2, 2.95, WHITE),
        sail(0.36, 1.35, 2.6, "#f2b23c"),
        hull([(0, 3.14, 0.25), (0, 2.96, 0.25), (0.03, 3.05, -0.25), (0.05, 3.05, 0.1)], RED),
    )
