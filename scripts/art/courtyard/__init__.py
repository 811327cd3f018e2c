"""A teahouse's courtyard, unlit, for `painted_stage`: a set, the paintings on it, its floor and its plan."""

import numpy as np
from gltf import INDICES, VERTICES, Buffer, binary
from PIL import Image
from shapes import Floats, to_image

from courtyard import garden, joinery, layout, night, paving, scenery
from courtyard.brush import INK, Panel, indexed

_ATLAS = 2048, 512
_GUTTER = 3
_PLAN_HEIGHT = 10
"""In metres, as the graph has it."""


def _paintings() -> dict[str, Floats]:
    plain = (
        *(garden.cherry_tree, garden.azalea, garden.irises, joinery.house_front, joinery.roof),
        *(joinery.garden_wall, joinery.boards, joinery.footing, joinery.post, joinery.granite),
        *(joinery.slate, joinery.firebox, joinery.cask, joinery.crate),
    )
    panels = {paint.__name__: paint() for paint in plain}
    panels["red_lantern"] = joinery.paper_lantern("#ff4c38", "#ff9058")
    panels["gold_lantern"] = joinery.paper_lantern("#ff9838", "#ffe0a0")
    return {name: panel.dried() for name, panel in panels.items()}


def _packed(paintings: dict[str, Floats]) -> tuple[Floats, dict[str, Floats]]:
    """The atlas, and each painting's left, bottom, width and height in uv. Each goes as high as it fits."""
    atlas, boxes = np.zeros((*_ATLAS[::-1], 4), np.float32), {}
    taken = np.zeros(_ATLAS[::-1], bool)
    corners = [(0, 0)]
    for name, pixels in sorted(paintings.items(), key=lambda item: -item[1].size):
        padded = np.pad(pixels, ((_GUTTER,), (_GUTTER,), (0,)), "edge")
        rows, columns = padded.shape[:2]
        y, x = next(
            (y, x)
            for y, x in sorted(corners)
            if (~taken[y : y + rows, x : x + columns]).sum() == rows * columns
        )
        atlas[y : y + rows, x : x + columns], taken[y : y + rows, x : x + columns] = padded, True
        corners += [(y + rows, x), (y, x + columns), (y + rows, 0)]
        box = (x + _GUTTER, y + rows - _GUTTER, pixels.shape[1], -pixels.shape[0])
        boxes[name] = np.reshape(box, (2, 2)) / _ATLAS
    return atlas, boxes


def _model(boxes: dict[str, Floats]) -> bytes:
    points, normals, places, triangles = list[Floats](), list[Floats](), list[Floats](), list[Floats]()
    for sheet in scenery.sheets():
        index = np.arange(sheet.points.size // 3).reshape(sheet.points.shape[:2]) + sum(map(len, points))
        a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
        triangles.append(np.stack([a, b, c, a, c, d], -1).ravel())
        up, across = np.gradient(sheet.points, axis=(0, 1))
        facing = np.cross(across, up).reshape(-1, 3)
        normals.append(facing / np.linalg.norm(facing, axis=1, keepdims=True))
        points.append(sheet.points.reshape(-1, 3).astype(np.float32))
        corner, size = boxes[sheet.painting]
        places.append(corner + size * sheet.places.reshape(-1, 2))
    buffer, every = Buffer(), np.vstack(points)
    attributes = {
        "POSITION": buffer.add(every, target=VERTICES, min=every.min(0).tolist(), max=every.max(0).tolist()),
        "NORMAL": buffer.add(np.vstack(normals), target=VERTICES),
        "TEXCOORD_0": buffer.add(np.vstack(places), target=VERTICES),
    }
    indices = buffer.add(np.hstack(triangles), "uint16", INDICES)
    mesh = {"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}
    nodes = [{"name": "courtyard", "mesh": 0}]
    return binary(buffer, "canvas", scenes=[{"nodes": [0]}], nodes=nodes, meshes=[mesh])


def _plan() -> Image.Image:
    """What stands in the lantern's way, from above."""
    panel = Panel(_PLAN_HEIGHT * 16 / 9, _PLAN_HEIGHT, density=54)
    middle = np.array([panel.width, panel.height]) / 2
    for x, z, radius in (*layout.CASKS, *layout.BOLLARDS):
        panel.dab(middle[0] + x, middle[1] - z, radius, INK)
    for x, z, side, turn in layout.CRATES:
        corners = side / np.sqrt(2) * np.exp(1j * np.radians(turn + 45 + 90 * np.arange(4)))
        panel.polygon(np.column_stack([x + corners.real, corners.imag - z]) + middle, INK)
    return to_image(panel.dried(wobble=0))


def build() -> tuple[dict[str, Image.Image], bytes]:
    """The pictures by their files' names, and the set as a GLB file."""
    atlas, boxes = _packed(_paintings())
    pictures = {
        "courtyard.png": indexed(atlas, 256),
        "courtyard_floor.png": indexed(paving.paint().dried(), 64),
        "courtyard_night.png": to_image(night.paint().dried(wobble=0)[..., :3]),
        "courtyard_plan.png": _plan(),
    }
    return pictures, _model(boxes)
