"""Covering a mesh with cards of leaves, and thinning cards out for the distance."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from fxloom import node as fx
from fxloom.node import Color, Mesh, node, port
from fxloom_nodes.scene3d.instancing import repeated
from fxloom_nodes.scene3d.mesh_arrays import (
    Array,
    at_corners,
    chunks,
    frozen,
    grid_triangles,
    summed,
    triangle_areas,
    unit,
)
from fxloom_nodes.scene3d.meshes import Material, Mesh3D, Part, part_of, with_only
from fxloom_nodes.scene3d.primitives import counted, sphere_3d

MAX_CARDS = 20_000
_CORNERS = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], float)
_UP = np.array([0.0, 1, 0])
_OWN_ATTRIBUTES = ("position", "normal", "tangent", "texcoord", "color", "spread", "slot")
_NEIGHBORS = 1024
_MOST_SPACED = 2000
_DISC = fx.rgba((0.15, 0.4, 0.1), fx.step(fx.length(fx.uv() - 0.5), 0.5))


def _spread_out(points: Array, sizes: Array, count: int) -> Array:
    """Which to take: each is the farthest, for its size, from those before it."""
    if count > _MOST_SPACED:  # The time grows as the square of the count, and among so many no gap shows.
        return np.random.default_rng(0).permutation(len(points))[:count]
    chosen, gaps = np.full(count, points[:, 1].argmax()), np.full(len(points), np.inf)
    for index in range(1, count):
        away = (points - points[chosen[index - 1]]) / (sizes + sizes[chosen[index - 1]] + 1e-9)[:, None]
        gaps = np.minimum(gaps, np.einsum("ij,ij->i", away, away))
        gaps[chosen[index - 1]] = -1
        chosen[index] = gaps.argmax()
    return chosen


def _batches(rows: Array) -> list[Array]:
    return np.array_split(rows, len(rows) // 256 + 1)


def _squared_distances(points: Array, others: Array) -> Array:
    return np.asarray((points**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * points @ others.T)


def _bulk(points: Array) -> Array:
    """Up to 1: how much of the crown lies within about one unit of each point, against the usual."""
    near = (np.exp(-_squared_distances(some, points[:_NEIGHBORS])) for some in _batches(points))
    crowd = np.concatenate([each.sum(axis=1) for each in near])
    return np.asarray(np.clip(crowd / crowd.mean(), 0.15, 1))


def _overhang(points: Array, normals: Array) -> Array:
    """The share of each point's neighbours, within about one unit, that hang outside and above it."""
    others, ways, found = points[:_NEIGHBORS], unit(normals + _UP * 1.1), []
    for some in _batches(np.arange(len(points))):
        apart = others - points[some, None]
        ahead = np.maximum(np.einsum("ijk,ik->ij", unit(apart, 0), ways[some]), 0)
        near = np.exp(-(apart**2).sum(axis=2))
        found.append((ahead**2 * near).sum(axis=1) / (near.sum(axis=1) + 1e-9))
    return np.concatenate(found)


@lru_cache(16)
def _cards(
    sources: tuple[Mesh, ...], carried: tuple[str, ...], count: int, cover: float, droop: float, seed: int
) -> Part:
    """Each card takes the `carried` attributes, such as joints, from a corner of the triangle under it."""
    areas = triangle_areas(sources)
    rng = np.random.default_rng(seed % 2**32)
    faces = rng.choice(len(areas), count * 4, p=areas / areas.sum())
    weights = rng.dirichlet((1, 1, 1), count * 4)[..., None]
    spots, normals = (
        (at_corners(sources, name, faces) * weights).sum(axis=1) for name in ("position", "normal")
    )
    scaled = (spots - spots.mean(axis=0)) / (math.sqrt(areas.sum()) * 0.12)
    # Where the crown is slender the cards are smaller and closer, or they would blunt a fir's tip.
    sizes = _bulk(scaled) ** 0.6
    chosen = _spread_out(scaled, sizes, count)
    spots, normals = spots[chosen], unit(normals[chosen])

    side = math.sqrt(areas.sum() * cover / count)
    light = np.exp(-3 * _overhang(scaled[chosen], normals)) * rng.uniform(0.9, 1, count)
    sizes = sizes[chosen, None, None] * rng.uniform(0.85, 1.15, (count, 1, 1))
    sizes *= side / np.sqrt(np.mean(sizes**2))
    painted = (at_corners(sources, "color", faces) * weights).sum(axis=1)[chosen]
    # As complex numbers, so that a product turns them. Half of the cards are mirrored.
    across, down = (_CORNERS - 0.5).T
    flat = across * rng.choice((-1, 1), (count, 1)) - 1j * down * (1 - droop)
    flat *= np.exp(1j * rng.normal(0, 0.3 * (1 - droop), (count, 1)))
    downhill = unit(normals * normals[:, 1:2] - _UP, -_UP)
    points = spots[:, None] + (downhill[:, None] * down[:, None] * droop - normals[:, None] * 0.15) * sizes
    # The sun and most cameras look down, so the high cards go first and spare the shading of those behind.
    part = part_of(
        grid_triangles(1, 1) + 4 * np.argsort(-spots[:, 1], kind="stable")[:, None, None],
        points.reshape(-1, 3),
        np.repeat(normals, 4, axis=0),
        np.tile(_CORNERS, (count, 1)),
        color=np.repeat(np.column_stack([painted[:, :3] * light[:, None], np.ones(count)]), 4, axis=0),
        spread=(np.dstack([flat.real, flat.imag]) * sizes).reshape(-1, 2),
        **{name: np.repeat(at_corners(sources, name, faces[chosen])[:, 0], 4, axis=0) for name in carried},
    )
    return replace(part, name="leaves", spread=fx.variable("spread", "vec2"), radius=part.radius + side / 2)


@node("Mesh", synonyms=("leaves", "canopy", "billboards", "fluffy tree", "bush"))
def leaf_cards(
    mesh: Mesh3D | None,
    picture: Color = port(_DISC),
    count: int = port(300, 10, 2000),
    cover: float = port(3, 0.5, 8),
    droop: float = port(0.2, 0, 1),
    seed: int = port(0, 0, 100),
) -> Mesh3D:
    """Spread `count` cut-out cards of a `picture` evenly over a mesh, whose size and pose they follow.

    The cards face every camera, the sun's too, so none is seen edge on. Together they have `cover` times the
    mesh's area, so fewer cards are larger. `droop` lays them down the slope, as on a fir. They have the
    mesh's normals and vertex colours, which are darkened where other cards hang over them.
    """
    alike: dict[object, list[Part]] = {}
    for part in (mesh or sphere_3d(fx.lift(1))).parts:
        alike.setdefault((part.position, part.normal, part.count, part.shown), []).append(part)
    areas = [triangle_areas([_one_copy(part.mesh) for part in parts]).sum() for parts in alike.values()]
    count, shape = counted(count, "count", most=MAX_CARDS), (min(max(cover, 0), 100), min(max(droop, 0), 1))
    material = Material("leaves", picture, roughness=fx.lift(1), mode="cutout", two_sided=True)
    covered = (
        _covering(parts, max(round(count * area / sum(areas)), 1), *shape, seed)
        for parts, area in zip(alike.values(), areas, strict=True)
        if area > 0
    )
    return Mesh3D(tuple(replace(part, material=material) for part in covered))


def _one_copy(mesh: Mesh) -> Mesh:
    """A mesh that has been copied holds a batch of copies, numbered by their `slot`."""
    if "slot" not in mesh.attributes:
        return mesh
    return with_only(mesh.attributes["slot"][:, 0] == 0, mesh.triangles, mesh.attributes)


def _covering(parts: list[Part], count: int, cover: float, droop: float, seed: int) -> Part:
    """Cards over parts that share their formulas, which then size, move, copy and pose the cards too."""
    source = parts[0]
    formulas = source.position, source.normal, source.shown
    carried = tuple(
        name
        for name in source.mesh.attributes
        if name not in _OWN_ATTRIBUTES and any(fx.depends_on(formula, name) for formula in formulas)
    )
    cards = _cards(tuple(_one_copy(part.mesh) for part in parts), carried, count, cover, droop, seed)
    if "slot" in source.mesh.attributes:
        cards = replace(cards, mesh=repeated(cards.mesh, int(source.mesh.attributes["slot"].max()) + 1))
    if source.position is cards.position and source.count is None:
        return replace(cards, shown=source.shown)
    start = fx.bind(source.position, position=(0, 0, 0))
    x, y, z = (fx.length(fx.bind(source.position, position=axis) - start) for axis in np.eye(3).tolist())
    growth = fx.clamp(x, fx.minimum(y, z), fx.maximum(y, z))  # The median, since a plane has no height.
    names = (
        "position",
        "unposed_position",
        "normal",
        "shown",
        "count",
        "copies_per_instance",
        "copy",
        "origin",
    )
    placing = {name: getattr(source, name) for name in names}
    return replace(
        cards, **placing, spread=fx.variable("spread", "vec2") * growth, radius=cards.radius * growth
    )


def _stands_for(points: Array, chosen: Array) -> Array:
    """For each of the chosen points, how many of them all have it as their nearest."""
    if len(chosen) > _MOST_SPACED:
        return np.full(len(chosen), len(points) / len(chosen))
    nearest = [_squared_distances(some, points[chosen]).argmin(axis=1) for some in _batches(points)]
    return np.maximum(np.bincount(np.concatenate(nearest), minlength=len(chosen)), 1)


def _pieces(mesh: Mesh) -> Array:
    """For each vertex, the number of the set of joined triangles that it is in."""
    labels, settled = np.arange(len(mesh.attributes["position"]), dtype=np.int32), False
    while not settled:
        lowered = labels.copy()
        for some in chunks(len(mesh.triangles)):
            found = labels[mesh.triangles[some]]
            np.minimum.at(lowered, found.ravel(), np.repeat(found.min(axis=1), 3))
        settled, labels = np.array_equal(lowered, labels), lowered
        while (labels != labels[labels]).any():
            labels = labels[labels]
    return np.asarray((np.cumsum(labels == np.arange(len(labels))) - 1)[labels])


@lru_cache(16)
def _thinned(mesh: Mesh, share: float) -> Mesh:
    if not len(mesh.triangles):
        return mesh
    pieces, points = _pieces(mesh), mesh.attributes["position"]
    sizes = np.bincount(pieces)
    centers = summed(pieces, points, len(sizes)) / sizes[:, None]
    spread, reach = mesh.attributes.get("spread", points[:, :0]), np.empty((len(points), 1), np.float32)
    for some in chunks(len(points)):
        arms = np.hstack([points[some] - centers[pieces[some]], spread[some]])
        reach[some] = np.linalg.norm(arms, axis=1, keepdims=True)
    chosen = _spread_out(centers, np.bincount(pieces, reach[:, 0]) / sizes, max(round(len(sizes) * share), 1))
    growth = np.zeros((len(sizes), 1))
    growth[chosen, 0] = _stands_for(centers, chosen) ** 0.45  # Nearly enough to keep their area.
    # They sink as they grow, so that the outline does not jump from one level to the next.
    sunk = summed(pieces, mesh.attributes["normal"] * reach, len(sizes)) / sizes[:, None] * (growth - 1) * 0.3
    new: dict[str, Array] = {**mesh.attributes, "position": np.empty_like(points)}
    for some in chunks(len(points)):
        own = pieces[some]
        new["position"][some] = centers[own] + (points[some] - centers[own]) * growth[own] - sunk[own]
    if "spread" in new:
        new["spread"] = spread * growth[pieces]
    frozen(new["position"])
    return with_only(growth[pieces, 0] > 0, mesh.triangles, new)


@node("Mesh", synonyms=("decimate foliage", "simplify leaves", "reduce cards", "prune"))
def thin_cards(mesh: Mesh3D | None, share: float = port(0.35, 0.02, 1)) -> Mesh3D:
    """Keep a `share` of a mesh's loose pieces, evenly spread, and enlarge them to fill the gaps.

    It makes coarser foliage for `levels_of_detail`, from `leaf_cards` or from a model's leaves.
    """
    share = min(max(share, 0), 1)
    return (mesh or leaf_cards(None)).with_each(lambda part: replace(part, mesh=_thinned(part.mesh, share)))
