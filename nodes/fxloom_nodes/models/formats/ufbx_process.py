"""A subprocess that opens an FBX or OBJ file with ufbx, and writes its content as plain values.

ufbx's Python binding crashes when an element is touched after its wrapper was freed, and a damaged file may
crash it in other ways. So it runs in a process of its own, which keeps every wrapper and ends without freeing
any. To start quickly, it imports neither fxloom nor NumPy.
"""

import marshal
import os
import sys
from array import array
from collections.abc import Iterator
from itertools import chain
from typing import Any

_MAPS = (
    "base_color",
    "base_factor",
    "metalness",
    "roughness",
    "emission_color",
    "emission_factor",
    "opacity",
    "normal_map",
    "ambient_occlusion",
)
_LEGACY_MAPS = ("transparency_color", "transparency_factor", "specular_exponent", "bump")
_alive: list[Any] = []


class _KeepAlive:
    """A proxy for a ufbx object, which keeps the wrapper of every member that is read alive."""

    def __init__(self, wrapper: Any) -> None:
        self.wrapper = wrapper
        _alive.append(wrapper)

    def __getattr__(self, name: str) -> Any:
        return _keep_alive(getattr(self.wrapper, name))

    def __iter__(self) -> Iterator[Any]:
        return (_keep_alive(self.wrapper[index]) for index in range(len(self)))

    def __len__(self) -> int:
        return len(self.wrapper)


def _keep_alive(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_keep_alive, value))
    if isinstance(value, int):
        return int(value)
    return value if value is None or isinstance(value, float | str | bytes) else _KeepAlive(value)


def _numbers(values: _KeepAlive, code: str = "I") -> bytes:
    return array(code, values.wrapper).tobytes()


def _records(values: _KeepAlive, code: str = "f") -> bytes:
    return array(code, chain.from_iterable(values.wrapper)).tobytes()


def _layer(layer: _KeepAlive) -> tuple[bytes, bytes] | None:
    return (_records(layer.values), _numbers(layer.indices)) if layer.exists else None


def _mesh(mesh: _KeepAlive) -> dict[str, Any]:
    channels = [each for deformer in mesh.blend_deformers for each in deformer.channels]
    return {
        "name": mesh.name,
        "faces": _records(mesh.faces, "I"),
        "face_materials": _numbers(mesh.face_material),
        "positions": _layer(mesh.vertex_position),
        "normals": _layer(mesh.vertex_normal),
        "colors": _layer(mesh.vertex_color),
        "uvs": [_layer(each.vertex_uv) for each in mesh.uv_sets][:2],
        "clusters": [
            {
                "bone": each.bone_node.typed_id,
                "bind": each.geometry_to_bone,
                "vertices": _numbers(each.vertices),
                "weights": _numbers(each.weights, "f"),
            }
            for skin in list(mesh.skin_deformers)[:1]
            for each in skin.clusters
            if each.bone_node is not None
        ],
        "morphs": [
            {
                "id": each.element_id,
                "name": each.name,
                "weight": each.weight,
                "vertices": _numbers(shape.offset_vertices),
                "offsets": _records(shape.position_offsets),
            }
            for each in channels
            if (shape := each.target_shape) is not None
        ],
    }


def _node(node: _KeepAlive) -> dict[str, Any]:
    return {
        "id": node.typed_id,
        "name": node.name,
        "depth": node.node_depth,
        "parent": None if node.parent is None else node.parent.typed_id,
        "transform": node.local_transform,
        "geometry": node.geometry_to_node,
        "mesh": node.mesh.typed_id if node.mesh is not None and node.visible else None,
        "materials": [each.typed_id for each in node.materials],
    }


def _props(element: _KeepAlive) -> dict[str, Any]:
    return {each.name: (each.value_vec4, each.value_str) for each in element.props.props}


def _texture(texture: _KeepAlive, second_uvs: set[str]) -> dict[str, Any]:
    file = next(iter(texture.file_textures), texture)
    return {
        "names": (file.relative_filename, file.absolute_filename, file.filename),
        "content": file.content,
        "clamps": (file.wrap_u, file.wrap_v),
        "matrix": file.uv_to_texture if file.has_uv_transform else None,
        "uv_set": int(file.uv_set in second_uvs),
        "props": _props(file),
    }


def _material(material: _KeepAlive) -> dict[str, Any]:
    maps = {name: getattr(material.pbr, name) for name in _MAPS}
    maps |= {name: getattr(material.fbx, name) for name in _LEGACY_MAPS}
    return {
        "name": material.name,
        "pbr": material.features.pbr.enabled,
        "props": _props(material),
        "values": {
            name: each.value_vec4[:3] if each.value_components > 1 else each.value_vec4[:1] * 3
            for name, each in maps.items()
            if each.has_value
        },
        "textures": {name: each.texture.typed_id for name, each in maps.items() if each.texture is not None},
    }


def _keys(keys: _KeepAlive) -> list[tuple[float, ...]]:
    return [(key.time, *key.value) for key in keys]


def _clip(stack: _KeepAlive, baked: _KeepAlive) -> dict[str, Any]:
    spanned = stack.time_end > stack.time_begin
    return {
        "name": stack.name,
        "span": (stack.time_begin, stack.time_end) if spanned else (baked.key_time_min, baked.key_time_max),
        "nodes": {
            each.typed_id: [_keys(each.translation_keys), _keys(each.rotation_keys), _keys(each.scale_keys)]
            for each in baked.nodes
        },
        "morphs": {
            element.element_id: _keys(each.keys)
            for element in baked.elements
            for each in element.props
            if each.name == "DeformPercent"
        },
    }


def _scene(content: bytes, materials: bytes | None, max_triangles: int) -> dict[str, Any]:
    import ufbx

    options: dict[str, Any] = {
        "file_format": ufbx.FileFormat.FBX,
        "target_axes": ufbx.axes_right_handed_y_up,
        "target_unit_meters": 1.0,
        "inherit_mode_handling": ufbx.InheritModeHandling.HELPER_NODES,
        "use_blender_pbr_material": True,
    }
    if materials is not None:
        options = {
            "file_format": ufbx.FileFormat.OBJ,
            "obj_mtl_data": materials,
            "obj_split_groups": True,
            "index_error_handling": ufbx.IndexErrorHandling.ABORT_LOADING,
        }
    try:
        scene = _KeepAlive(ufbx.load_memory(content, generate_missing_normals=True, **options))
    except ufbx.UfbxError as error:
        return {"error": str(error)}
    nodes = [_node(each) for each in scene.nodes]
    meshes = list(scene.meshes)
    triangles = sum(meshes[node["mesh"]].num_triangles for node in nodes if node["mesh"] is not None)
    if triangles > max_triangles:
        return {"triangles": triangles}
    uv_names = [[each.name for each in mesh.uv_sets] for mesh in meshes]
    second_uvs = {names[1] for names in uv_names if names[1:]} - {names[0] for names in uv_names if names}
    return {
        "triangles": triangles,
        "nodes": nodes,
        "meshes": [_mesh(each) for each in meshes],
        "materials": [_material(each) for each in scene.materials],
        "textures": [_texture(each, second_uvs) for each in scene.textures],
        "clips": [
            _clip(each, _KeepAlive(ufbx.bake_anim(scene.wrapper, each.anim.wrapper)))
            for each in scene.anim_stacks
        ],
    }


if __name__ == "__main__":
    sys.stdout.buffer.write(marshal.dumps(_scene(*marshal.loads(sys.stdin.buffer.read()))))
    sys.stdout.buffer.flush()
    os._exit(0)
