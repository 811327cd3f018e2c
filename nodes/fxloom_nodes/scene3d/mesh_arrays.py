"""NumPy work on meshes. It is done a chunk at a time, so that it takes little more memory than its result."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fxloom.node import Mesh

Array = NDArray[Any]


def chunks(count: int, size: int = 2**15) -> Iterator[slice]:
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def frozen(array: Array) -> Array:
    """The same array, read-only. A `Mesh` keeps such an array, where it would copy any other."""
    array.flags.writeable = False
    return array


def unit(vectors: Array, otherwise: ArrayLike = (0, 1, 0)) -> Array:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.where(lengths > 1e-20, vectors / np.maximum(lengths, 1e-20), otherwise)


def summed(indices: Array, values: Array, count: int) -> Array:
    """For each index below `count`, the sum of the rows of `values` that are listed under it."""
    return np.stack([np.bincount(indices, column, count) for column in values.T], axis=1)


def add_at_corners(totals: Array, triangles: Array, values: Array) -> None:
    """Add each triangle's row of values to its three vertices. `totals` is (components, vertices)."""
    corners = triangles.ravel().astype(np.intp)
    for total, column in zip(totals, values.T.astype(totals.dtype), strict=True):
        np.add.at(total, corners, np.repeat(column, 3))


def triangle_areas(meshes: Sequence[Mesh]) -> Array:
    """Of all their triangles, in order."""
    areas = [np.zeros(0)]
    for mesh in meshes:
        for some in chunks(len(mesh.triangles)):
            a, b, c = mesh.attributes["position"][mesh.triangles[some].T].astype(float)
            areas.append(np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2)
    return np.concatenate(areas)


def at_corners(meshes: Sequence[Mesh], name: str, chosen: Array) -> Array:
    """An attribute at the corners of some triangles, which are numbered as in `triangle_areas`.

    Only a colour can be missing, and is then white.
    """
    width = 4 if name == "color" else meshes[0].attributes[name].shape[1]
    found, start = np.ones((len(chosen), 3, width)), 0
    for mesh in meshes:
        own = (chosen >= start) & (chosen < start + len(mesh.triangles))
        if name in mesh.attributes:
            found[own] = mesh.attributes[name][mesh.triangles[chosen[own] - start]]
        start += len(mesh.triangles)
    return found


def smooth_normals(triangles: Array, points: Array, otherwise: ArrayLike = (0, 1, 0)) -> Array:
    totals = np.zeros((3, len(points)))
    for some in chunks(len(triangles)):
        a, b, c = points[triangles[some].T].astype(float)
        add_at_corners(totals, triangles[some], np.cross(b - a, c - a))
    normals = np.empty_like(points)
    for some in chunks(len(points)):
        normals[some] = unit(totals[:, some].T, otherwise)
    return frozen(normals)


def tangents_of(triangles: Array, points: Array, normals: Array, places: Array) -> Array:
    """Lengyel, "Computing tangent space basis vectors for an arbitrary mesh" (2001)."""
    totals = np.zeros((6, len(points)), np.float32)
    for some in chunks(len(triangles)):
        corners = triangles[some]
        (a, b, c), (p, q, r) = points[corners.T].astype(float), places[corners.T].astype(float)
        (u1, v1), (u2, v2) = (q - p).T[..., None], (r - p).T[..., None]
        ways = np.hstack([(b - a) * v2 - (c - a) * v1, (c - a) * u1 - (b - a) * u2])
        add_at_corners(totals, corners, (np.sign(u1 * v2 - u2 * v1) * ways).clip(-1e30, 1e30))
    tangents = np.empty((len(points), 4), np.float32)
    for some in chunks(len(points)):
        normal, (along, down) = normals[some], np.hsplit(totals[:, some].T.astype(float), 2)
        any_side = unit(np.cross((0, 1, 0), normal), (1, 0, 0))
        along = unit(along - normal * (along * normal).sum(axis=1, keepdims=True), any_side)
        mirrored = (np.cross(normal, along) * down).sum(axis=1) > 0
        tangents[some] = np.column_stack([along, np.where(mirrored, -1, 1)])
    return frozen(tangents)


def grid_triangles(columns: int, rows: int) -> Array:
    """Of (rows + 1) × (columns + 1) vertices in reading order, facing the reader."""
    below = columns + 1
    corner = (np.arange(rows, dtype=np.int32)[:, None] * below + np.arange(columns, dtype=np.int32)).reshape(
        -1, 1
    )
    return np.reshape(corner + np.array([0, below, below + 1, 0, below + 1, 1], np.int32), (-1, 3))
