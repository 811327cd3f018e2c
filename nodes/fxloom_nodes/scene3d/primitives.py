"""The primitive 3D meshes: plane, box, sphere, cylinder, card and blade."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fxloom.node import (
    Expr,
    Float,
    FxloomError,
    Vec2,
    Vec3,
    clamp,
    cos,
    length,
    mix,
    node,
    normalize,
    port,
    select,
    sin,
    vector,
)
from fxloom_nodes.models.formats.data import MAX_TRIANGLES
from fxloom_nodes.scene3d.mesh_arrays import Array, chunks, grid_triangles, read_only
from fxloom_nodes.scene3d.meshes import Material, Mesh3D, Part, part_of
from fxloom_nodes.scene3d.transforms import Transform, clamp_world

MAX_CELLS = 2048


class ParametricPatch(NamedTuple):
    columns: int
    rows: int
    surface: Callable[[Array, Array], tuple[ArrayLike, ArrayLike, ArrayLike]]
    """A function from columns of u and v to positions, normals and uvs."""


def check_count(count: int, what: str, minimum: int = 1, maximum: int = MAX_CELLS) -> int:
    """Return `count` if it is in range. The error names it as the input `what`."""
    if not minimum <= count <= maximum:
        raise FxloomError(f"`{what}` is {count:,}; it must be from {minimum} to {maximum:,}")
    return count


def check_triangle_count(count: int) -> None:
    """Refuse a mesh that is too large, before it is built."""
    if count > MAX_TRIANGLES:
        raise FxloomError(f"the mesh would have {count:,} triangles; the limit is {MAX_TRIANGLES:,}")


def _grid_uvs(columns: int, rows: int, chunk: slice = slice(None)) -> tuple[Array, Array]:
    """Return the u and v of a grid's vertices, or of some of them."""
    row, column = np.divmod(np.arange(*chunk.indices((rows + 1) * (columns + 1)))[:, None], columns + 1)
    return np.linspace(0, 1, columns + 1)[column], np.linspace(0, 1, rows + 1)[row]


def _face(cells: int, normal: tuple[int, ...], up: tuple[int, ...], out: float) -> ParametricPatch:
    def surface(u: Array, v: Array) -> tuple[ArrayLike, ArrayLike, ArrayLike]:
        points = (u - 0.5) * np.cross(up, normal) + (0.5 - v) * up + out * np.array(normal)
        return points, normal, np.hstack([u, v])

    return ParametricPatch(cells, cells, surface)


def join_patches(*patches: ParametricPatch) -> Part:
    starts = np.cumsum([0, *((patch.columns + 1) * (patch.rows + 1) for patch in patches)]).tolist()
    grids = [
        grid_triangles(patch.columns, patch.rows) + start
        for patch, start in zip(patches, starts, strict=False)
    ]
    triangles = read_only(np.concatenate(grids))
    del grids
    attributes = [np.empty((starts[-1], width), np.float32) for width in (3, 3, 2)]
    for (columns, rows, surface), (start, end) in zip(patches, pairwise(starts), strict=True):
        for chunk in chunks(end - start):
            for attribute, values in zip(attributes, surface(*_grid_uvs(columns, rows, chunk)), strict=True):
                attribute[start:end][chunk] = values
    return part_of(triangles, *map(read_only, attributes))


def _circle(u: Array) -> Array:
    """Return points on a circle about y, starting at the back.

    u = 0 and u = 1 give exactly the same point.
    """
    angle = (u % 1) * math.tau
    return np.hstack([-np.sin(angle), 0 * angle, -np.cos(angle)])


def _sized(part: Part, size: Expr, position: Expr | None = None) -> Mesh3D:
    stretched = part.transformed(Transform.of(0 if position is None else position, 0, size))
    return Mesh3D((replace(stretched, origin=part.origin, radius=length(clamp_world(size)) / 2),))


@lru_cache(16)
def _plane(cells: int) -> Part:
    return join_patches(_face(cells, (0, 1, 0), (0, 0, -1), 0))


@node("Mesh", synonyms=("ground", "floor", "terrain", "grid 3d"))
def plane_3d(size: Vec2 = port((4, 4), 0, 100), cells: int = port(1, 1, 512)) -> Mesh3D:
    """A horizontal rectangle about the origin, `size` metres along x and z, of `cells` by `cells` quads."""
    part = _plane(check_count(cells, "cells"))
    scale = clamp_world(vector(size.x, 0, size.y))
    flips = Transform.of(0, 0, vector(select(size.x < 0, -1, 1), 1, select(size.y < 0, -1, 1)))
    sized = replace(part, position=part.position * scale, radius=length(scale) / 2)
    return Mesh3D((replace(sized, tangent=flips.tangent(part.tangent), mirrored=flips.mirrors),))


@node("Mesh", synonyms=("cube", "block", "cuboid"))
def box_3d(size: Vec3 = port((1, 1, 1), 0, 10), cells: int = port(1, 1, 64)) -> Mesh3D:
    """A box about the origin. Each face has the whole uv square, and `cells` by `cells` quads."""
    walls = [(side, (0, 1, 0)) for side in ((1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1))]
    faces = [*walls, ((0, 1, 0), (0, 0, -1)), ((0, -1, 0), (0, 0, 1))]
    return _sized(
        join_patches(*(_face(check_count(cells, "cells", maximum=512), *face, 0.5) for face in faces)), size
    )


@lru_cache(16)
def _sphere(segments: int) -> Part:
    def surface(u: Array, v: Array) -> tuple[Array, Array, Array]:
        points = _circle(u) * np.sin(v * math.pi) + np.cos(v * math.pi) * (0, 1, 0)
        return points, points, np.hstack([u, v])

    return join_patches(ParametricPatch(segments, (segments + 1) // 2, surface))


@node("Mesh", synonyms=("ball", "globe", "uv sphere"))
def sphere_3d(radius: Float = port(0.7, 0, 10), segments: int = port(48, 3, 256)) -> Mesh3D:
    """A sphere about the origin, with `segments` quads around it. Its uv is longitude and latitude."""
    part, radius = _sphere(check_count(segments, "segments", 3)), abs(clamp_world(radius))
    return Mesh3D((replace(part, position=part.position * radius, radius=radius),))


@lru_cache(16)
def _cylinder(segments: int, rings: int) -> Part:
    def wall(u: Array, v: Array) -> tuple[Array, Array, Array]:
        return _circle(u) + (0.5 - v) * (0, 1, 0), _circle(u), np.hstack([u, v])

    def cap(side: int, u: Array, v: Array) -> tuple[ArrayLike, ArrayLike, ArrayLike]:
        points = _circle(u) * (v if side > 0 else 1 - v) + (0, side / 2, 0)
        return points, (0, side, 0), points[:, ::2] * (0.5, 0.5 * side) + 0.5

    return join_patches(
        ParametricPatch(segments, rings, wall),
        *(ParametricPatch(segments, 1, partial(cap, side)) for side in (1, -1)),
    )


@node("Mesh", synonyms=("closed cone", "tube", "pillar", "pole"))
def cylinder_3d(
    radius: Float = port(0.5, 0, 10),
    height: Float = port(1, 0, 10),
    taper: Float = port(0, 0, 1),
    segments: int = port(32, 3, 256),
    rings: int = port(1, 1, 64),
) -> Mesh3D:
    """A closed cylinder about the origin, along y. `taper` narrows its top, and at 1 makes it a cone."""
    part = _cylinder(check_count(segments, "segments", 3), check_count(rings, "rings"))
    radius, height, taper = abs(clamp_world(radius)), abs(clamp_world(height)), clamp(taper, -10, 1)
    width = radius * mix(1, 1 - taper, part.position.y + 0.5)
    slant = vector(part.normal.x * height, radius * taper, part.normal.z * height)
    return Mesh3D(
        (
            replace(
                part,
                position=part.position * vector(width, height, width),
                normal=mix(normalize(slant), part.normal, abs(part.normal.y)),
                radius=length(vector(radius, height / 2)),
            ),
        )
    )


@node("Mesh", synonyms=("quad 3d", "billboard", "sprite 3d", "leaf", "cutout"))
def card_3d(size: Vec2 = port((1, 1), 0, 10), cells: int = port(1, 1, 64)) -> Mesh3D:
    """An upright rectangle that stands on the origin and faces +z. It is two-sided, and cut out by alpha."""
    part = join_patches(_face(check_count(cells, "cells"), (0, 0, 1), (0, 1, 0), 0))
    patch = replace(part, material=Material(mode="cutout", two_sided=True))
    return _sized(patch, vector(size, 1), vector(0, size.y / 2, 0))


@node("Mesh", synonyms=("grass blade", "strand", "petal", "reed"))
def blade_3d(
    height: Float = port(1, 0, 2),
    half_width: Float = port(0.1, 0, 0.2),
    bend: Float = port(30, -120, 120),
    segments: int = port(3, 1, 8),
) -> Mesh3D:
    """A two-sided blade that stands on the origin and tapers to a point. Its uv's y is 0 at the tip.

    It bends towards +z in an arc of `bend` degrees, and keeps its length. Upstream of `scatter_3d`, its
    inputs can differ for each copy.
    """
    u, v = _grid_uvs(1, check_count(segments, "segments", maximum=64))
    u[1] = 0.5
    points = np.hstack([(2 * u - 1) * v * (2 - v), 1 - v, 0 * v])[1:]
    part = part_of(
        np.maximum(grid_triangles(1, segments) - 1, 0)[[0, *range(2, 2 * segments)]],
        points,
        (0, 0, 1),
        np.hstack([u, v])[1:],
    )
    along, height = part.position.y, clamp_world(height)
    # An arc's chord points along half of its angle x, and is sin(x) / x times as long as the arc.
    half = clamp(bend, -180, 180) * (math.pi / 360) * along
    chord = height * along * (1 - half * half * (1 / 6 - half * half / 120))
    c, s = cos(half), sin(half)
    return Mesh3D(
        (
            replace(
                part,
                material=Material(two_sided=True),
                position=vector(part.position.x * clamp_world(half_width), chord * c, chord * s),
                normal=vector(0, -2 * s * c, c * c - s * s),
                radius=abs(height) / 2,
            ),
        )
    )
