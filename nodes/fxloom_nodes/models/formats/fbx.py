"""Reading FBX and OBJ: running ufbx, and making a Model of what it finds."""

import marshal
import subprocess
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fxloom.node import FxloomError
from fxloom_nodes.models.formats import data
from fxloom_nodes.models.formats.building import RigBuilder
from fxloom_nodes.models.formats.counting import fbx_triangles
from fxloom_nodes.models.formats.data import (
    AnimationClip,
    Floats,
    Geometry,
    Indices,
    Model,
    Primitive,
    Surface,
    Track,
)
from fxloom_nodes.models.formats.fbx_materials import surface_of
from fxloom_nodes.models.formats.folder import Folder
from fxloom_nodes.models.formats.geometry import MAX_INFLUENCES, bound, completed, triangulated
from fxloom_nodes.models.formats.tracks import track

_PROGRAM = Path(__file__).with_name("ufbx_process.py")
_SECONDS, _SECONDS_A_BYTE = 60, 2e-6

Found = dict[str, Any]


def read_fbx(content: bytes, folder: Folder) -> Model:
    data.require(fbx_triangles(content), data.MAX_TRIANGLES, "triangles")
    return read_with_ufbx(content if content.startswith(b"Kaydara") else plain_text(content), folder)


def plain_text(text: bytes) -> bytes:
    """ufbx knows neither a byte order mark nor a line that ends in a carriage return alone."""
    return text.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def read_with_ufbx(content: bytes, folder: Folder, mtl: bytes | None = None) -> Model:
    """An FBX file or, given the text of its materials, an OBJ file."""
    scene = _scene(content, mtl)
    builder, numbers, pieces = RigBuilder(), dict[int | None, int]({None: -1}), list[Primitive]()
    for node in sorted(scene["nodes"], key=lambda node: node["depth"]):
        numbers[node["id"]] = builder.node(node["name"], numbers[node["parent"]], node["transform"])
    drawn = [(node, scene["meshes"][node["mesh"]]) for node in scene["nodes"] if node["mesh"] is not None]
    morphs: dict[int, int] = {}
    surfaces: dict[int, Surface] = {}
    for node, mesh in drawn:
        for id, name, weight, *_ in mesh["morphs"]:
            if id not in morphs:
                morphs[id] = builder.morph(name, weight)
        own = builder.joint(numbers[node["id"]], _matrix(node["geometry"]))
        joints = np.array(
            [builder.joint(numbers[bone], _matrix(bind)) for bone, bind, *_ in mesh["clusters"]]
        )
        names = tuple(dict.fromkeys(filter(None, (node["name"], mesh["name"])))) or (f"mesh {node['mesh']}",)
        for slot, geometry in _geometries(mesh):
            index = node["materials"][slot] if slot < len(node["materials"]) else -1
            if index >= 0 and index not in surfaces:
                surfaces[index] = surface_of(scene["materials"][index], scene["textures"], folder)
            plain = data.PLAIN if geometry.colors is None else data.PAINTED
            targets = tuple(morphs[id] for id, *_ in mesh["morphs"])
            pieces.append(Primitive(names, surfaces.get(index, plain), bound(geometry, joints, own), targets))
    clips = [_clip(each, numbers, morphs) for each in scene["clips"]]
    return Model(tuple(pieces), builder.rig(clip for clip in clips if clip.nodes or clip.morphs))


def _scene(content: bytes, mtl: bytes | None) -> Found:
    seconds = _SECONDS + _SECONDS_A_BYTE * len(content)
    try:
        done = subprocess.run(
            [sys.executable, "-P", str(_PROGRAM)],
            input=marshal.dumps((content, mtl, data.MAX_TRIANGLES)),
            capture_output=True,
            timeout=seconds,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired:
        raise FxloomError(f"reading it did not end within {seconds:.0f} seconds") from None
    except OSError as error:
        raise FxloomError(f"its reader could not be started: {error}") from None
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise FxloomError(f"its reader, ufbx, failed on it ({complaint or f'status {done.returncode}'})")
    scene: Found = marshal.loads(done.stdout)
    if "error" in scene:
        detail = "" if scene["error"] == "Failed to load" else f" ({scene['error'][:200].lower()})"
        raise FxloomError(
            f"the {'FBX' if mtl is None else 'OBJ or MTL'} file is damaged or cut short{detail}"
        )
    data.require(scene["triangles"], data.MAX_TRIANGLES, "triangles")
    return scene


def _matrix(columns: tuple[tuple[float, ...], ...]) -> Floats:
    return np.vstack([np.transpose(columns), (0, 0, 0, 1)])


def _integers(content: bytes) -> Indices:
    return np.frombuffer(content, np.uint32).astype(np.int64)


def _floats(content: bytes, width: int) -> Floats:
    return np.frombuffer(content, np.float32).reshape(-1, width)


def _at_corners(layer: tuple[bytes, bytes] | None, width: int, absent: float = 0) -> Floats | None:
    if layer is None:
        return None
    values = np.vstack([_floats(layer[0], width), np.full((1, width), absent, np.float32)])
    return values[np.minimum(_integers(layer[1]), len(values) - 1)]


def _geometries(mesh: Found) -> Iterator[tuple[int, Geometry]]:
    """One for each material slot in use."""
    if mesh["positions"] is None or not mesh["faces"]:
        return
    points, point_of = _floats(mesh["positions"][0], 3), _integers(mesh["positions"][1])
    if not np.isfinite(points[point_of]).all():
        raise data.damaged("a vertex is at NaN or infinity")
    uvs, second_uvs = (_from_the_top(_at_corners(layer, 2)) for layer in (*mesh["uvs"], None, None)[:2])
    layers = {
        "normals": _at_corners(mesh["normals"], 3),
        "uvs": uvs,
        "second_uvs": second_uvs,
        "colors": _linear(_at_corners(mesh["colors"], 4, absent=1)),
    }
    # Corners that agree in everything are one vertex.
    keys = np.column_stack(
        [point_of.astype(np.uint32).view(np.float32), *(v for v in layers.values() if v is not None)]
    )
    _, first, vertex_of = np.unique(
        keys.view(f"V{keys[0].nbytes}")[:, 0], return_index=True, return_inverse=True
    )
    data.require(len(first) * len(mesh["morphs"]), data.MAX_MORPHED, "morphed vertices")
    arrays: dict[str, Any] = {name: rows[first] for name, rows in layers.items() if rows is not None}
    at_points = {"positions": points, **_skin(mesh, len(points)), **_morphs(mesh, len(points))}
    whole = Geometry(vertex_of, **arrays, **{name: rows[point_of[first]] for name, rows in at_points.items()})
    starts, sizes = _integers(mesh["faces"]).reshape(-1, 2).T
    slots = _integers(mesh["face_materials"]) if mesh["face_materials"] else np.zeros_like(starts)
    corners = points[point_of]
    for slot in np.unique(slots).tolist():
        if len(triangles := triangulated(corners, starts[slots == slot], sizes[slots == slot])):
            yield slot, completed(replace(whole, triangles=vertex_of[triangles]))


def _from_the_top(uvs: Floats | None) -> Floats | None:
    return None if uvs is None else np.column_stack([uvs[:, 0], 1 - uvs[:, 1]])


def _linear(colors: Floats | None) -> Floats | None:
    """Neither format says so, but the programs that paint vertices write sRGB."""
    if colors is not None:
        rgb = np.maximum(colors[:, :3], 0)
        colors[:, :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return colors


def _skin(mesh: Found, count: int) -> dict[str, Any]:
    if not mesh["clusters"]:
        return {}
    joints, weights = (
        np.zeros((count, MAX_INFLUENCES), np.int32),
        np.zeros((count, MAX_INFLUENCES), np.float32),
    )
    for joint, (_, _, held, amounts) in enumerate(mesh["clusters"]):
        points, weight = _integers(held), _floats(amounts, 1)[:, 0]
        points, weight = points[points < count], weight[points < count]
        weakest = weights[points].argmin(axis=1)
        better = weight > weights[points, weakest]
        place = points[better], weakest[better]
        joints[place], weights[place] = joint, weight[better]
    return {"joints": joints, "weights": weights}


def _morphs(mesh: Found, count: int) -> dict[str, Any]:
    offsets = np.zeros((count, len(mesh["morphs"]), 3), np.float32)
    for target, (*_, moved, by) in enumerate(mesh["morphs"]):
        points = _integers(moved)
        offsets[points[points < count], target] = _floats(by, 3)[points < count]
    return {"morph_positions": offsets} if mesh["morphs"] else {}


def _clip(found: Found, numbers: dict[int | None, int], morphs: dict[int, int]) -> AnimationClip:
    """Its time counts from its own first frame, wherever that lay on its author's timeline."""
    start, end = found["span"]

    def keyed(keys: list[tuple[float, ...]], rotation: bool = False, scale: float = 1) -> Track:
        rows = np.array(keys)
        return track(rows[:, 0] - start, rows[:, 1:] * scale, rotation=rotation)

    nodes = {
        (numbers[id], part): keyed(keys, part == data.ROTATION)
        for id, parts in found["nodes"].items()
        for part, keys in enumerate(parts)
        if keys
    }
    moved = {
        morphs[id]: keyed(keys, scale=0.01) for id, keys in found["morphs"].items() if id in morphs and keys
    }
    return AnimationClip(found["name"] or "clip", max(end - start, 0), nodes, moved)
