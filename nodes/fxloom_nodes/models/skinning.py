"""Skinning and morphing on the GPU.

One small pass draws the pose, and a second multiplies it down the skeleton into a matrix for each joint. The
vertex stage then adds the morphs and blends the matrices.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from fxloom import node as fx
from fxloom.node import Draw, Expr, cross, dot, fetch, variable, vector
from fxloom_nodes.common.array_textures import array_lookup
from fxloom_nodes.models.batches import DrawBatch
from fxloom_nodes.models.formats.data import ROTATION, SCALE, TRANSLATION, Floats, Rig
from fxloom_nodes.models.formats.transforms import ancestry
from fxloom_nodes.models.poses import Pose, row_count, with_morphs
from fxloom_nodes.scene3d.meshes import Part

_STORED = {
    "position": variable("position", "vec3"),
    "normal": variable("normal", "vec3"),
    "tangent": variable("tangent", "vec4"),
}
POSABLE = {name: variable(f"posed_{name}", stored.type, stored) for name, stored in _STORED.items()}
"""The variables that a model's vertex expressions start from.

A pose gives them new defaults. So it applies before any later transform or copy of the mesh, and a later pose
can replace it.
"""
_HEADER_SIZE = 4
"""The size of a joint's header: three rows of its bind matrix, and the length of its chain of nodes."""


class Skin:
    """Links a mesh part to the batch and the rig of its model file."""

    def __init__(self, batch: DrawBatch, rig: Rig, skeleton: Rig) -> None:
        self.batch, self.rig, self.skeleton = batch, rig, skeleton


@dataclass(frozen=True, kw_only=True)
class ModelPart(Part):
    """A mesh part from a model file, which can be posed."""

    skin: Skin
    pose: Pose | None = None
    """The pose that was last applied."""
    morphs: tuple[tuple[tuple[int, ...], Expr], ...] = ()
    """The weights that override any pose's."""

    def posed(self, pose: Pose) -> "ModelPart":
        final_pose = pose
        for morphs, weight in self.morphs:
            final_pose = with_morphs(final_pose, morphs, weight)
        *deformed, mirrored = _deformed(self.skin, final_pose)
        moved = {
            f"posed_{name}": variable(f"posed_{name}", value.type, value)
            for name, value in zip(_STORED, deformed, strict=True)
        }
        part = self.rewritten(lambda formula: fx.bind(formula, **moved))
        assert isinstance(part, ModelPart)
        return replace(part, pose=pose, mirrored_by_pose=mirrored & pose.mirrors)


def _cell(rows: int) -> Expr:
    return fx.floor(fx.to_image(fx.uv()) * vector(3, rows))


def _pose_image(pose: Pose) -> Expr:
    rows = row_count(pose.rig)
    return fx.raster(
        Draw(fx.bind(pose.value, pose_part=_cell(rows).x, pose_row=_cell(rows).y)), size=(3, rows)
    )


@lru_cache(maxsize=16)
def _chains(skeleton: Rig) -> Floats:
    """Return each joint's table entries: its header, and the chain from its own node to the root."""
    chains = ancestry(skeleton.parents, skeleton.joint_nodes)
    numbers = np.column_stack([(chains >= 0).sum(axis=1), chains])
    return np.hstack([skeleton.joint_binds[:, :3], np.repeat(numbers[..., None], 4, axis=2)])


def _joint_matrix_image(skeleton: Rig, transforms: Expr) -> Expr:
    """Draw an image with the top three rows of each joint's matrix. Each pixel computes one row."""
    count, stride, _ = _chains(skeleton).shape
    entry, cell = array_lookup(_chains(skeleton).reshape(-1, 4), "the skeleton"), _cell(count)
    start = cell.y * stride
    # The minimum tells the compiler that the loop is short.
    depth = fx.minimum(entry(start + (_HEADER_SIZE - 1)).x, stride)

    def descend(level: Expr, row: Expr, shift: Expr) -> tuple[Expr, Expr]:
        node = entry(start + (_HEADER_SIZE - 1) + depth - level).x
        translation, rotation, scale = (
            fetch(transforms, vector(at, node) + 0.5) for at in (TRANSLATION, ROTATION, SCALE)
        )
        rotation = fx.normalize(rotation)
        rotated = row + 2 * cross(rotation.xyz, cross(rotation.xyz, row) - rotation.w * row)
        return rotated * scale.xyz, shift + dot(row, translation.xyz)

    row, shift = fx.loop(depth, [vector(*(fx.equal(cell.x, axis) for axis in range(3))), 0], descend)
    joint_row = sum(
        (entry(start + axis) * part for axis, part in enumerate(fx.split(row))), vector(0, 0, 0, shift)
    )
    return fx.raster(Draw(joint_row), size=(3, count))


def joint_rows(skeleton: Rig, pose: Pose, joint: Expr) -> list[Expr]:
    """Return the top three rows of a joint's matrix in a pose."""
    matrices = _joint_matrix_image(skeleton, _pose_image(pose))
    return [fetch(matrices, vector(axis, joint) + 0.5) for axis in range(3)]


def _morphed(skin: Skin, transforms: Expr) -> tuple[Expr, ...]:
    if skin.batch.morph_offsets is None:
        return _STORED["position"], _STORED["normal"]
    entry = array_lookup(skin.batch.morph_offsets, "a mesh's morphs")
    start, count = fx.split(variable("morphed", "vec2"))

    def add(index: Expr, position: Expr, normal: Expr) -> tuple[Expr, Expr]:
        position_offset, normal_offset = entry(start + index * 2.0), entry(start + index * 2.0 + 1)
        weight = fetch(transforms, vector(0, position_offset.w + len(skin.rig.rest)) + 0.5).x
        return position + position_offset.xyz * weight, normal + normal_offset.xyz * weight

    return fx.loop(count, [_STORED["position"], _STORED["normal"]], add)


def _influences(batch: DrawBatch) -> list[tuple[Expr, Expr]]:
    """Return each joint that influences a vertex, with its weight."""
    types: tuple[Literal["float", "vec2", "vec3", "vec4"], ...] = ("float", "vec2", "vec3", "vec4")

    def columns(kind: str) -> list[Expr]:
        named = [(name, rows) for name, rows in batch.mesh.attributes.items() if name.startswith(kind)]
        return [part for name, rows in named for part in fx.split(variable(name, types[rows.shape[1] - 1]))]

    return list(zip(columns("joints_"), columns("weights_"), strict=True))


def _deformed(skin: Skin, pose: Pose) -> tuple[Expr, Expr, Expr, Expr]:
    """Return the skinned position, normal and tangent, and whether the joints mirror the vertex."""
    transforms = _pose_image(pose)
    joints, influences = _joint_matrix_image(skin.skeleton, transforms), _influences(skin.batch)
    rows = [
        fx.lift(sum(fetch(joints, vector(axis, joint) + 0.5) * weight for joint, weight in influences))
        for axis in range(3)
    ]
    (position, normal), tangent = _morphed(skin, transforms), _STORED["tangent"]
    a, b, c = (row.xyz for row in rows)
    cofactors = cross(b, c), cross(c, a), cross(a, b)
    mirrored = dot(a, cofactors[0]) < 0
    handedness = fx.select(mirrored, -1, 1)
    return (
        vector(*(dot(row, vector(position, 1)) for row in rows)),
        fx.normalize(vector(*(dot(row, normal) for row in cofactors))) * handedness,
        vector(fx.normalize(vector(*(dot(row, tangent.xyz) for row in (a, b, c)))), tangent.w * handedness),
        mirrored,
    )
