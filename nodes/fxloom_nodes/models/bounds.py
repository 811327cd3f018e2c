"""Finds a sphere that holds a model through all its clips, by skinning some of its vertices on the CPU."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from fxloom import node as fx
from fxloom.node import Expr, Float, Mesh, Vec3, node
from fxloom_nodes.models.animation import rigs_of
from fxloom_nodes.models.batches import DrawBatch
from fxloom_nodes.models.formats.data import Floats, Indices, Rig, Track
from fxloom_nodes.models.formats.transforms import joint_matrices
from fxloom_nodes.models.loading import model
from fxloom_nodes.models.skinning import ModelPart
from fxloom_nodes.scene3d.meshes import Mesh3D

_POSES_PER_CLIP, _POSES = 32, 256
_FEW_POSES_PER_CLIP = 4
"""Each clip gets at least this many poses, however many clips share `_POSES`."""
_VERTICES = 2048
"""Of a larger mesh, about this many vertices are taken evenly, and also each joint's outermost ones."""


class Sphere(NamedTuple):
    center: Vec3
    radius: Float


@node("Model", synonyms=("bounding sphere", "frame model", "fit camera", "extent", "auto frame"))
def animation_bounds(mesh: Mesh3D | None) -> Sphere:
    """A sphere that holds a model in its rest pose and throughout every one of its clips.

    It does not change with time or with the clip, so a camera that frames it shows every clip at one scale
    and cuts none off. Wire the mesh from before its `pose`.
    """
    mesh = mesh or model().out
    rigs_of(mesh)
    groups: dict[tuple[Rig, Expr], list[tuple[DrawBatch, Mesh]]] = {}
    for part in mesh.parts:
        if isinstance(part, ModelPart):
            groups.setdefault((part.skin.skeleton, part.position), []).append((part.skin.batch, part.mesh))
    spheres = [_placed(_reach(rig, tuple(parts)), position) for (rig, position), parts in groups.items()]
    low = reduce(fx.minimum, (each.center - each.radius for each in spheres))
    center = (low + reduce(fx.maximum, (each.center + each.radius for each in spheres))) * 0.5
    return Sphere(
        center, reduce(fx.maximum, (fx.length(each.center - center) + each.radius for each in spheres))
    )


def _placed(sphere: tuple[Floats, float], position: Expr) -> Sphere:
    """Put a sphere through the transforms that a part's vertices have been given."""
    (center, radius), axes = sphere, np.eye(3)
    middle, *ends = (
        fx.bind(position, posed_position=fx.vector(*point.tolist()))
        for point in (center, *(center + axes * radius))
    )
    return Sphere(middle, reduce(fx.maximum, (fx.length(end - middle) for end in ends)))


@lru_cache(maxsize=8)
def _reach(skeleton: Rig, parts: tuple[tuple[DrawBatch, Mesh], ...]) -> tuple[Floats, float]:
    """Return the centre and the radius of a sphere round some parts of one model, in its own space."""
    with np.errstate(all="ignore"):
        poses = list(_poses(skeleton))

        def clouds() -> Iterator[Floats]:
            return (np.nan_to_num(cloud).clip(-1e9, 1e9) for part in parts for cloud in _posed(*part, poses))

        boxes = np.array([(cloud.min(axis=0), cloud.max(axis=0)) for cloud in clouds()])
        center = (boxes[:, 0].min(axis=0) + boxes[:, 1].max(axis=0)) / 2
        return center, max(float(np.linalg.norm(cloud - center, axis=1).max()) for cloud in clouds())


def _poses(rig: Rig) -> Iterator[tuple[Floats, Floats]]:
    """Yield the joints' matrices and the morphs' weights: at rest, and at even times in each clip."""
    yield joint_matrices(rig, rig.rest), np.array(rig.morph_weights)
    for clip in rig.clips:
        count = max(min(_POSES_PER_CLIP, _POSES // len(rig.clips)), _FEW_POSES_PER_CLIP)
        times = np.linspace(0, clip.duration, count)
        transforms, weights = (
            np.tile(rig.rest, (count, 1, 1, 1)),
            np.tile(np.array(rig.morph_weights, float), (count, 1)),
        )
        for (index, part), track in clip.nodes.items():
            transforms[:, index, part] = _values(track, times)
        for index, track in clip.morphs.items():
            weights[:, index] = _values(track, times)[:, 0]
        yield from ((joint_matrices(rig, each), own) for each, own in zip(transforms, weights, strict=True))


def _values(track: Track, times: Floats) -> Floats:
    return np.column_stack([np.interp(times, track.times, column) for column in track.values.T])


def _posed(batch: DrawBatch, mesh: Mesh, poses: list[tuple[Floats, Floats]]) -> Iterator[Floats]:
    """Yield the places of a part's chosen vertices in each pose."""
    if not batch.names:  # A file that has only clips.
        yield np.zeros((1, 3))
        return
    chosen = _chosen_vertices(mesh)
    joints, influences = (
        np.hstack([rows[chosen] for name, rows in mesh.attributes.items() if name.startswith(kind)])
        for kind in ("joints_", "weights_")
    )
    owners, offsets = np.zeros(0, int), np.zeros((0, 4))
    if batch.morph_offsets is not None:
        starts, counts = mesh.attributes["morphed"][chosen].astype(int).T
        owners = np.repeat(np.arange(len(chosen)), counts)
        offsets = batch.morph_offsets[
            starts[owners] + 2 * (np.arange(len(owners)) - np.searchsorted(owners, owners))
        ]
    for matrices, weights in poses:
        points = np.column_stack([mesh.attributes["position"][chosen], np.ones(len(chosen))])
        np.add.at(points[:, :3], owners, offsets[:, :3] * weights[offsets[:, 3:].astype(int)])
        yield np.einsum("vkij,vj,vk->vi", matrices[joints.astype(int), :3], points, influences)


def _chosen_vertices(mesh: Mesh) -> Indices:
    positions, joint = mesh.attributes["position"], mesh.attributes["joints_0"][:, 0].astype(int)
    chosen = [np.arange(0, len(positions), -(-len(positions) // _VERTICES))]
    for reach in (sign * column for column in positions.T for sign in (1, -1)):
        farthest, vertex = np.full(joint.max() + 1, -np.inf, reach.dtype), np.zeros(joint.max() + 1, int)
        np.maximum.at(farthest, joint, reach)
        outermost = np.flatnonzero(reach == farthest[joint])
        vertex[joint[outermost]] = outermost
        chosen.append(vertex)
    return np.unique(np.concatenate(chosen))
