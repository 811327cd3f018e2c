"""Writing a binary glTF 2.0 file."""

import json
import struct
from typing import Any

import numpy as np

_COMPONENTS = {"uint8": 5121, "uint16": 5123, "float32": 5126}
_SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTICES, INDICES = 34962, 34963


class Buffer:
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

    def primitive(
        self, points: np.ndarray, normals: np.ndarray, colors: np.ndarray, triangles: np.ndarray
    ) -> dict[str, Any]:
        """Triangles with linear RGBA vertex colours, of the file's first material."""
        points = points.astype("float32")
        bounds = {"min": points.min(0).tolist(), "max": points.max(0).tolist()}
        attributes = {
            "POSITION": self.add(points, target=VERTICES, **bounds),
            "NORMAL": self.add(normals, target=VERTICES),
            "COLOR_0": self.add(np.rint(colors.clip(0, 1) * 65535), "uint16", VERTICES, normalized=True),
        }
        indices = self.add(triangles.ravel(), "uint16", INDICES)
        return {"attributes": attributes, "indices": indices, "material": 0}


def binary(buffer: Buffer, material: str, **contents: object) -> bytes:
    """The whole file, with one matt material."""
    document = {
        "asset": {"version": "2.0", "generator": "fxloom scripts/art"},
        "scene": 0,
        **contents,
        "materials": [
            {"name": material, "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 1}}
        ],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(buffer.data), b"BIN") + buffer.data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
