"""A skinned surface and its clips as a binary glTF 2.0 file."""

from typing import Any

import numpy as np
from gltf import VERTICES, Buffer, binary

from wanderer.clips import Clip
from wanderer.lofting import Surface
from wanderer.skeleton import JOINTS, offset, rest


def _primitive(buffer: Buffer, model: Surface) -> dict[str, Any]:
    joints = np.argsort(-model.weights, axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(model.weights, joints, 1)
    colors = np.column_stack([model.colors, np.ones(len(model.points))])
    primitive = buffer.primitive(model.points, model.normals, colors, model.triangles)
    primitive["attributes"] |= {
        "JOINTS_0": buffer.add(joints * (weights > 0), "uint8", VERTICES),
        "WEIGHTS_0": buffer.add(weights / weights.sum(1, keepdims=True), target=VERTICES),
    }
    return primitive


def _animation(buffer: Buffer, name: str, clip: Clip) -> dict[str, Any]:
    shares = np.linspace(0, 1, clip.keys + 1)
    poses = [clip.pose(share) for share in shares]
    times = buffer.add(shares * clip.seconds, min=[0], max=[float(np.float32(clip.seconds))])
    samplers: list[dict[str, int]] = []
    channels = []
    for node, joint in enumerate(JOINTS):
        tracks = {}
        if joint in poses[0].turns:
            tracks["rotation"] = [pose.turns[joint].as_quat(canonical=True) for pose in poses]
        if joint in poses[0].shifts:
            tracks["translation"] = [offset(joint) + pose.shifts[joint] for pose in poses]
        if joint in poses[0].scales:
            tracks["scale"] = [pose.scales[joint] for pose in poses]
        for path, values in tracks.items():
            channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            samplers.append({"input": times, "output": buffer.add(np.array(values))})
    return {"name": name, "samplers": samplers, "channels": channels}


def _joint(name: str) -> dict[str, Any]:
    children = [n for n, (parent, _) in enumerate(JOINTS.values()) if parent == name]
    return {"name": name, "translation": offset(name).round(6).tolist()} | (
        {"children": children} if children else {}
    )


def encode(model: Surface, clips: dict[str, Clip]) -> bytes:
    buffer = Buffer()
    unbind = np.tile(np.eye(4), (len(JOINTS), 1, 1))
    unbind[:, 3, :3] = [-rest(joint) for joint in JOINTS]  # The last row, as glTF stores columns first.
    return binary(
        buffer,
        "cloth",
        scenes=[{"nodes": [0, len(JOINTS)]}],
        nodes=[*map(_joint, JOINTS), {"name": "wanderer", "mesh": 0, "skin": 0}],
        meshes=[{"name": "wanderer", "primitives": [_primitive(buffer, model)]}],
        skins=[{"joints": list(range(len(JOINTS))), "inverseBindMatrices": buffer.add(unbind)}],
        animations=[_animation(buffer, name, clip) for name, clip in clips.items()],
    )
