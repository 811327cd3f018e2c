"""The node that tells where a joint of a posed model is."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fxloom import node as fx
from fxloom.node import Expr, FxloomError, Vec3, dot, node, port, vector
from fxloom_nodes.common.axes import UNIT_AXES
from fxloom_nodes.common.directions import unit_or
from fxloom_nodes.models.animation import pose
from fxloom_nodes.models.formats.data import Rig
from fxloom_nodes.models.loading import resolve_name
from fxloom_nodes.models.poses import rest_pose
from fxloom_nodes.models.skinning import ModelPart, joint_rows
from fxloom_nodes.scene3d.meshes import Mesh3D, at_mean_vertex
from fxloom_nodes.scene3d.transforms import Transform, clamp_world


class JointOutputs(NamedTuple):
    out: Vec3
    x: Vec3
    y: Vec3
    z: Vec3


@lru_cache(16)
def _alone(rig: Rig, index: int) -> Rig:
    """Return a rig whose one joint is this node's own frame."""
    return replace(rig, joint_nodes=np.array([index]), joint_binds=np.eye(4)[None])


@node("Model", synonyms=("bone", "socket", "attach", "bone position", "hand", "attachment point"))
def joint(
    mesh: Mesh3D | None,
    name: str = "",
    offset: Vec3 = port((0, 0, 0), -2, 2),
    position: Vec3 = port((0, 0, 0), -10, 10),
    rotation: Vec3 = port((0, 0, 0), -180, 180),
    scale: Vec3 = port((1, 1, 1), 0, 4),
) -> JointOutputs:
    """Where a joint of a posed model is, and the unit vectors of its axes. With no name, its last joint.

    `offset` moves the point along those axes, in metres. Give it the `position`, `rotation` and `scale` of
    the model's `object_3d`. The GPU computes a pose, so wire the point to a trail's `position`, or to the
    `offset` of an emitter or an object.
    """
    parts = [part for part in (mesh or pose(None, None)).parts if isinstance(part, ModelPart)]
    known = [each for part in parts for each in part.skin.rig.names]
    if not known:
        raise FxloomError("this mesh has no joints: wire one from a model node")
    wanted = resolve_name(name, known, "joint") if name else known[-1]
    part = next(part for part in parts if wanted in part.skin.rig.names)
    if part.count is not None:
        raise FxloomError(
            "this mesh has copies, so its joints have no one place; wire it from before they are made"
        )
    if part.pose is None and part.skin.rig.clips:
        fx.notice(
            "this mesh has no pose, so the joint stands still; to follow a clip, wire it from a pose node"
        )
    rig, placed = part.skin.rig, Transform.of(position, rotation, scale)
    rows = joint_rows(_alone(rig, rig.names.index(wanted)), part.pose or rest_pose(rig), fx.lift(0))

    def in_world(local: Expr) -> Expr:
        """The part's own formula applies whatever has moved the mesh since it was loaded."""
        in_model = vector(*(dot(row, vector(local, 1)) for row in rows))
        return placed.point(at_mean_vertex(fx.bind(part.position, posed_position=in_model), part.mesh))

    origin = in_world(vector(0, 0, 0))
    axes = [unit_or(in_world(unit) - origin, unit) for unit in UNIT_AXES]
    moved = origin + sum(
        axis * length for axis, length in zip(axes, fx.split(clamp_world(offset)), strict=True)
    )
    return JointOutputs(moved, *axes)
