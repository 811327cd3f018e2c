"""A skinned surface and its clips as a binary glTF 2.0 file."""

import json
import struct
from typing import Any

import numpy as np

from wanderer.clips import Clip
from wanderer.lofting import Surface
from wanderer.skeleton import JOINTS, offset, rest

_COMPONENTS = {"uint8": 5121, "uint16": 5123, "float32": 5126}
_SHAPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTICES, _INDICES = 34962, 34963


class _Buffer:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, values: np.ndarray, dtype: str = "float32", target: int = 0, **more: object) -> int:
        """Store a table of one row an element, and give its accessor's number."""
        rows = values.astype(dtype).reshape(len(values), -1)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes}
        self.views.append(view | ({"target": target} if target else {}))
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        accessor = {"componentType": _COMPONENTS[dtype], "count": len(rows), "type": _SHAPES[rows.shape[1]]}
        self.accessors.append({"bufferView": len(self.views) - 1, **accessor, **more})
        return len(self.accessors) - 1


def _primitive(buffer: _Buffer, model: Surface) -> dict[str, Any]:
    joints = np.argsort(-model.weights, axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(model.weights, joints, 1)
    points = model.points.astype("float32")
    colors = np.column_stack([model.colors.clip(0, 1), np.ones(len(points))])
    bounds = {"min": points.min(0).tolist(), "max": points.max(0).tolist()}
    attributes = {
        "POSITION": buffer.add(points, target=_VERTICES, **bounds),
        "NORMAL": buffer.add(model.normals, target=_VERTICES),
        "COLOR_0": buffer.add(np.rint(colors * 65535), "uint16", _VERTICES, normalized=True),
        "JOINTS_0": buffer.add(joints * (weights > 0), "uint8", _VERTICES),
        "WEIGHTS_0": buffer.add(weights / weights.sum(1, keepdims=True), target=_VERTICES),
    }
    indices = buffer.add(model.triangles.ravel(), "uint16", _INDICES)
    return {"attributes": attributes, "indices": indices, "material": 0}


def _animation(buffer: _Buffer, name: str, clip: Clip) -> dict[str, Any]:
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
    buffer = _Buffer()
    unbind = np.tile(np.eye(4), (len(JOINTS), 1, 1))
    unbind[:, 3, :3] = [-rest(joint) for joint in JOINTS]  # The last row, as glTF stores columns first.
    document = {
        "asset": {"version": "2.0", "generator": "fxloom scripts/art"},
        "scene": 0,
        "scenes": [{"nodes": [0, len(JOINTS)]}],
        "nodes": [*map(_joint, JOINTS), {"name": "wanderer", "mesh": 0, "skin": 0}],
        "meshes": [{"name": "wanderer", "primitives": [_primitive(buffer, model)]}],
        "materials": [{"name": "cloth", "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 1}}],
        "skins": [{"joints": list(range(len(JOINTS))), "inverseBindMatrices": buffer.add(unbind)}],
        "animations": [_animation(buffer, name, clip) for name, clip in clips.items()],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(buffer.data), b"BIN") + buffer.data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
