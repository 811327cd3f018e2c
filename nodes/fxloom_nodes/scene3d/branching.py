"""Growing the wood of a tree, and the rough shape of its crown."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fxloom.node import node, port, rgba
from fxloom_nodes.scene3d.mesh_arrays import Array, grid_triangles, unit
from fxloom_nodes.scene3d.meshes import Material, Mesh3D, Part, part_of
from fxloom_nodes.scene3d.primitives import counted

Habit = Literal["broadleaf", "conifer"]
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_UP = np.array([0.0, 1, 0])
_BURIED = 0.07
"""How far the trunk reaches below the ground, as a share of the height, so that it stands on a slope."""


class Tree(NamedTuple):
    out: Mesh3D
    crown: Mesh3D


class _Sheet(NamedTuple):
    triangles: Array
    points: Array
    normals: Array
    places: Array
    colors: Array


def _sheet(points: Array, normals: Array, light: ArrayLike = 1) -> _Sheet:
    """From rings of points, each closed and counter-clockwise about the way to the ring before it."""
    rows, columns = points.shape[:2]
    places = np.dstack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)))
    colors = np.ones((rows, columns, 4))
    colors[..., :3] = np.reshape(light, (-1, 1, 1))
    flat = (each.reshape(rows * columns, -1) for each in (points, normals, places, colors))
    return _Sheet(grid_triangles(columns - 1, rows - 1), *flat)


def _joined(sheets: list[_Sheet], height: float, name: str, color: tuple[float, ...]) -> Part:
    starts = np.cumsum([0, *(len(sheet.points) for sheet in sheets)])
    triangles = np.vstack([sheet.triangles + start for sheet, start in zip(sheets, starts, strict=False)])
    _, points, normals, places, colors = map(np.vstack, zip(*sheets, strict=True))
    part = part_of(triangles, points * height, normals, places, color=colors)
    return replace(part, name=name, material=Material(name, rgba(color)))


def _turns(sides: int) -> Array:
    return np.arange(sides + 1) % sides * (math.tau / sides)


def _level(turn: Array) -> Array:
    return np.stack([np.sin(turn), 0 * turn, np.cos(turn)], axis=-1)


def _tube(path: Array, sides: int, buttress: float = 0) -> _Sheet:
    """`path` has rows of x, y, z and radius, from the base. `buttress` is the height of the roots' ridges."""
    centers, radii, turn = path[:, :3], path[:, 3:], _turns(sides)
    along, side, rings = unit(np.gradient(centers, axis=0)), np.array([0.8, 0, 0.6]), []
    for way in along:  # Each ring takes its start from the last, so that the tube does not twist.
        side = unit(side - way * (side @ way), (1, 0, 0))
        rings.append(np.cos(turn)[:, None] * side + np.sin(turn)[:, None] * np.cross(way, side))
    normals = np.array(rings)
    if buttress:
        low = np.exp(-np.maximum(centers[:, 1:2], -buttress / 2) / buttress)
        radii = radii * (1 + low * (0.6 + 0.4 * np.cos(turn * (sides // 2))))
    points = centers[:, None] + normals * radii[..., None]
    if buttress:
        normals = unit(normals + low[..., None] * _UP * 0.5)
    return _sheet(points[::-1], normals[::-1])


def _rounded(path: Array) -> Array:
    """Chaikin's corner cutting, once. The ends stay."""
    cuts = np.stack([path[:-1] * 0.75 + path[1:] * 0.25, path[:-1] * 0.25 + path[1:] * 0.75], axis=1)
    return np.vstack([path[0], cuts.reshape(-1, 4)[1:-1], path[-1]])


def _limbs(start: Array, tips: Array, twig: float, rng: np.random.Generator) -> list[Array]:
    """Paths that fork until each tip has its own. The first carries on from `start`.

    By Leonardo's rule, a limb is as thick in section as the twigs that it feeds.
    """
    middle, radius = tips.mean(axis=0), twig * math.sqrt(len(tips))
    reach = float(np.linalg.norm(middle - start))
    wander = (rng.normal(0, 0.06, 3) - _UP * 0.09) * reach
    if len(tips) == 1:
        return [np.array([[*(start + middle) / 2 + wander, radius * 0.85], [*middle, radius * 0.3]])]
    fork = start + (middle - start) * 0.4 + wander * 0.6
    bearings = unit(tips - fork)
    widest = np.linalg.svd(bearings - bearings.mean(axis=0), full_matrices=False)[2][0]
    order = np.argsort(bearings @ (widest * math.copysign(1, widest.sum())))
    main, other = (_limbs(fork, tips[half], twig, rng) for half in np.array_split(order, 2))
    joint = (start + 3 * fork) / 4
    side = np.vstack([[*joint, other[0][0, 3]], other[0]])
    return [np.vstack([[*fork, radius], main[0]]), side, *main[1:], *other[1:]]


def _clumps(centers: Array, radii: Array) -> list[_Sheet]:
    """Flattened balls, less the triangles that lie inside another."""
    tilt, sheets = np.linspace(0, math.pi, 9)[:, None, None], []
    ball = _level(_turns(12)) * np.sin(tilt) + _UP * np.cos(tilt)
    squash = np.array([1, 0.72, 1])
    for index, (center, radius) in enumerate(zip(centers, radii, strict=True)):
        sheet = _sheet(center + ball * squash * radius, unit(ball / squash))
        middles = sheet.points[sheet.triangles].mean(axis=1)
        inside = np.linalg.norm((middles[:, None] - centers) / squash, axis=2) < radii * 0.9
        inside[:, index] = False
        sheets.append(sheet._replace(triangles=sheet.triangles[~inside.any(axis=1)]))
    return sheets


_Grown = tuple[list[_Sheet], list[_Sheet]]


def _broadleaf(rng: np.random.Generator, count: int, width: float, bare: float, radius: float) -> _Grown:
    index = np.arange(count)
    rise = 1 - 1.12 * index / max(count - 1, 1)
    around = _level(index * _GOLDEN_ANGLE + rng.uniform(0, math.tau) + rng.normal(0, 0.2, count))
    size = min(0.62 / math.sqrt(count), 0.4) * (width + 1 - bare) / 1.7
    radii = size * rng.uniform(0.8, 1.25, count)
    low = bare + size * 0.72
    out = np.sqrt(1 - rise**2) * max(width / 2 - size, 0) * rng.uniform(0.8, 1.15, count)
    up = low + (rise + 0.12) / 1.12 * (1 - size * 0.72 - low)
    lean = _level(rng.uniform(0, math.tau, 1))[0] * 0.028
    tips = around * out[:, None] + _UP * up[:, None] + lean
    fork = _UP * bare * 0.62 + lean
    first, *others = _limbs(fork - _UP * 0.15, tips, radius * 0.8 / math.sqrt(count), rng)
    shares = np.array([0, 0.1, 0.28, 0.6])[:, None]
    foot = np.hstack([shares * fork * _UP - lean * np.sin(shares * 4) * 0.2, radius * (1 - shares * 0.15)])
    foot[:, 1] *= min(first[0, 1] / max(fork[1], 1e-3), 1)
    trunk = np.vstack([[0, -_BURIED, 0, radius], foot[:2], _rounded(np.vstack([foot[2:], first]))])
    wood = [_tube(trunk, 10, radius * 1.3)]
    wood += [_tube(_rounded(path), 6 if len(path) > 4 else 4) for path in others]
    return wood, _clumps(tips, radii)


def _conifer(rng: np.random.Generator, count: int, width: float, bare: float, radius: float) -> _Grown:
    lean, turn = _level(rng.uniform(0, math.tau, 1))[0] * 0.02, _turns(20)

    def spine(up: Array) -> Array:
        return np.asarray(up[..., None] * _UP + np.maximum(up[..., None], 0) ** 2 * lean)

    # The stem stops short of the tip, where it would show through the cards.
    ups = np.array([-_BURIED, 0, 0.025, 0.07, 0.2, 0.45, 0.7])
    wood = [_tube(np.column_stack([spine(ups), radius * (0.95 - 1.3 * ups)]), 10, radius * 1.3)]
    crown, down = [], np.linspace(0, 1, 4)[:, None]
    hems = 1 - (1 - bare) * ((np.arange(count) + 1) / count) ** 1.1
    for above, hem in zip([1, *hems], hems, strict=False):
        reach = width / 2 * ((1 - hem) / (1 - bare)) ** 0.78 * rng.uniform(0.92, 1.08)
        lobes = 1 + 0.13 * np.cos(5 * turn + rng.uniform(0, math.tau)) + 0.07 * np.cos(turn + hem * 40)
        inner = 0.12 if above == 1 else 0.35
        out = reach * (inner + (1 - inner) * down**1.3) * lobes
        up = above + (hem - above) * down * lobes
        slope = reach * (1 - inner) / (above - hem) * (0.6 + down)
        normals = unit(_level(turn) + slope[..., None] * _UP)
        light = 1 if above == 1 else np.minimum(0.3 + down, 1)  # Each tier is dark under the one above.
        crown.append(_sheet(spine(up) + _level(turn) * out[..., None], normals, light))
    return wood, crown


@lru_cache(16)
def _grown(habit: Habit, seed: int, height: float, count: int, *shape: float) -> Tree:
    grow = _broadleaf if habit == "broadleaf" else _conifer
    wood, crown = grow(np.random.default_rng(seed % 2**32), count, *shape)
    parts = (
        _joined(wood, height, "bark", (0.2, 0.12, 0.07)),
        _joined(crown, height, "crown", (0.15, 0.4, 0.1)),
    )
    return Tree(*(Mesh3D((part,)) for part in parts))


@node("Mesh", synonyms=("tree", "trunk", "pine", "fir", "oak", "bush"))
def branches_3d(
    habit: Habit = "broadleaf",
    height: float = port(1.5, 0.5, 30),
    width: float = port(1, 0.2, 2),
    clearance: float = port(0.3, 0, 0.8),
    thickness: float = port(0.08, 0.01, 0.2),
    boughs: int = port(14, 1, 40),
    seed: int = port(0, 0, 100),
) -> Tree:
    """The wood of a tree `height` metres tall, and the rough shape of its `crown`, for `leaf_cards`.

    A `broadleaf` forks into `boughs` limbs that each end in a clump. A `conifer` has one stem, and `boughs`
    tiers. The crown's `width`, the `clearance` under it and the trunk's `thickness` are shares of the height.
    The trunk stands on the origin and reaches a little below it, so that it meets sloping ground.
    """
    shape = min(max(width, 0.01), 10), min(max(clearance, 0), 0.9), min(max(thickness, 1e-3), 1) / 2
    return _grown(habit, seed, min(max(height, 1e-3), 1e4), counted(boughs, "boughs", most=200), *shape)
