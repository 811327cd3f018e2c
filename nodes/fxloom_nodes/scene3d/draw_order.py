"""Gives each blended surface the distance by which the host sorts its draws, back to front.

A surface is as far away as the centre of its bounding box, along the camera's axis. The centre says little
about a sea or a floor, which is both nearer and farther than what stands on it. So if the largest surface is
level, its plane divides the rest: what lies wholly beyond the plane is drawn before it, and the rest after.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fxloom import node as fx
from fxloom.node import Draw, Expr, Mesh, bind, select, vector
from fxloom_nodes.scene3d.cameras import Camera
from fxloom_nodes.scene3d.mesh_arrays import Array
from fxloom_nodes.scene3d.meshes import at_mean_vertex, filter_vertices
from fxloom_nodes.scene3d.placed_pieces import PlacedPiece
from fxloom_nodes.scene3d.surface import IN_VERTEX_STAGE

MAX_SECTIONS = 16
"""The most draws that one mesh is split into. Each adds to the time that compiling takes."""
_COPY_SAMPLES = (1 / 8, 3 / 8, 5 / 8, 7 / 8)
"""The copies that are sampled to bound an instanced mesh, as fractions of their number."""
_LEVEL_TOLERANCE = 1e-4
"""Heights that differ by less than this many metres count as equal."""


class BoundingBox(NamedTuple):
    """An axis-aligned bounding box in the world, as per-frame expressions."""

    center: Expr
    half_size: Expr


def back_to_front(blended: Mapping[PlacedPiece, Sequence[Draw]], camera: Camera) -> list[Draw]:
    """Return the draws of these pieces, with distances from the camera. A piece's draws share one mesh."""
    sections = [
        (placed, mesh) for placed, draws in blended.items() for mesh in _sections(placed, draws[0].mesh)
    ]
    if len(sections) < 2:
        return [draw for draws in blended.values() for draw in draws]

    def shifted(placed: PlacedPiece, mesh: Mesh) -> BoundingBox:
        box = _bounding_box(placed, mesh)
        return box._replace(center=box.center - camera.forward * placed.piece.sort_offset)

    distances = _distances([shifted(*section) for section in sections], camera)
    return [
        replace(draw, mesh=mesh, distance=distance)
        for (placed, mesh), distance in zip(sections, distances, strict=True)
        for draw in blended[placed]
    ]


def sort_center(placed: PlacedPiece) -> Expr:
    """Return the point by which a piece is sorted, when it is drawn whole."""
    return bind(_bounding_box(placed, placed.part.mesh).center, **IN_VERTEX_STAGE)


def _sections(placed: PlacedPiece, mesh: Mesh | None) -> tuple[Mesh, ...]:
    """Split a mesh that was batched from several of a model's primitives, so that they can be sorted."""
    assert mesh is not None
    if "piece" not in mesh.attributes or placed.part.count is not None:
        return (mesh,)
    return _split(mesh)


@lru_cache(16)
def _split(mesh: Mesh) -> tuple[Mesh, ...]:
    _, pieces = np.unique(mesh.attributes["piece"][:, 0], return_inverse=True)
    counts = np.bincount(pieces)
    if len(counts) < 2:
        return (mesh,)
    centers = np.column_stack([np.bincount(pieces, axis) / counts for axis in mesh.attributes["position"].T])
    groups = sorted(_neighbors(np.arange(len(counts)), centers, MAX_SECTIONS), key=min)
    return tuple(filter_vertices(np.isin(pieces, group), mesh.triangles, mesh.attributes) for group in groups)


def _neighbors(indices: Array, centers: Array, most: int) -> list[Array]:
    """Divide points into at most `most` compact groups, by halving them along their longest axis."""
    if len(indices) == 1 or most == 1:
        return [indices]
    points = centers[indices]
    ordered = indices[np.argsort(points[:, np.ptp(points, axis=0).argmax()], kind="stable")]
    return [group for half in np.array_split(ordered, 2) for group in _neighbors(half, centers, most // 2)]


def _bounding_box(placed: PlacedPiece, mesh: Mesh) -> BoundingBox:
    """Estimate the box of a piece, or of one of its sections, from what the host can compute.

    That leaves out a pose, and an offset that varies over the surface. Copies that the GPU places count as
    standing at the object's position.
    """
    part, transform = placed.part, placed.piece.transform
    if placed.piece.sort_center is not None:
        return _point_box(placed.piece.sort_center)
    stored = mesh.attributes["position"]
    low, high = (stored.min(axis=0), stored.max(axis=0)) if len(stored) else np.zeros((2, 3))
    middle = (low + high) / 2
    points = [middle, *(middle + np.diag((high - low) / 2))]
    position = part.position if part.unposed_position is None else part.unposed_position
    copies = [at_mean_vertex(bind(position, for_bounds=True), mesh, keeping=("position", "slot"))]
    if part.count is not None:
        count, slots = fx.convert(part.count, "float"), part.copies_per_instance
        copies = [
            bind(copies[0], instance=fx.convert(count * fraction, "int"), slot=fx.floor(slots * fraction))
            for fraction in _COPY_SAMPLES
        ]
    origin = transform.position + (placed.piece.offset if fx.is_uniform(placed.piece.offset) else 0)
    if placed.piece.billboard != "off" and part.count is None:
        return _point_box(origin)
    corners = list[Expr]()
    for copy in copies:
        local = [bind(copy, position=vector(*point.tolist())) for point in points]
        if not all(map(fx.is_uniform, local)):
            return _point_box(origin)
        center, *faces = map(transform.vector, local)
        half_size = sum(abs(face - center) for face in faces)
        corners += center - half_size, center + half_size
    bounds_min, most = fx.minimum(*corners), fx.maximum(*corners)
    return BoundingBox(origin + (bounds_min + most) / 2, (most - bounds_min) / 2)


def _point_box(center: Expr) -> BoundingBox:
    return BoundingBox(center, vector(1, 1, 1) * 2 * _LEVEL_TOLERANCE)


def _distances(boxes: Sequence[BoundingBox], camera: Camera) -> list[Expr]:
    """Return the `distance` of the draws of each box."""
    largest = boxes[0]
    for box in boxes[1:]:
        larger = fx.length(box.half_size) > fx.length(largest.half_size)
        largest = BoundingBox(*(select(larger, new, old) for new, old in zip(box, largest, strict=True)))
    divides, level = largest.half_size.y < _LEVEL_TOLERANCE, largest.center.y
    from_above = camera.eye.y >= level if camera.perspective else camera.forward.y <= 0

    def distance(box: BoundingBox) -> Expr:
        depth = fx.clamp(fx.dot(box.center - camera.eye, camera.forward), -camera.far, camera.far)
        height = (box.center.y - level) * select(from_above, 1, -1)
        beyond = divides & (height + box.half_size.y < _LEVEL_TOLERANCE)
        in_plane = height - box.half_size.y > -_LEVEL_TOLERANCE
        # A depth is within ±far, so the three ranges do not overlap.
        layered = select(beyond, select(in_plane, 2 * camera.far, depth + 4 * camera.far), depth)
        return bind(layered, **IN_VERTEX_STAGE)

    return list(map(distance, boxes))
