"""Reads glTF's materials and textures."""

import math
from typing import Any, Literal

from fxloom.node import Wrap
from fxloom_nodes.models.formats.data import ModelMaterial, ModelTexture, damaged_file_error
from fxloom_nodes.models.formats.gltf_document import GltfDocument, Json, decode_data_uri

_WRAPS: dict[int, Wrap] = {33071: "clamp", 33648: "mirror"}
_ALPHAS: dict[str, Literal["cutout", "blend"]] = {"MASK": "cutout", "BLEND": "blend"}
_NEAREST = 9728


class GltfMaterials:
    """Reads each material of a file once, and only if a mesh uses it."""

    def __init__(self, document: GltfDocument) -> None:
        self._document = document
        self._materials: dict[int, ModelMaterial] = {}
        self._images: dict[int, bytes | None] = {}

    def get(self, index: Any) -> ModelMaterial:
        material = self._document.item("materials", index)
        if index not in self._materials:
            self._materials[index] = self._read_material(
                material, str(material.get("name") or f"material {index}")
            )
        return self._materials[index]

    def _read_material(self, material: Json, name: str) -> ModelMaterial:
        extensions, pbr = material.get("extensions", {}), material.get("pbrMetallicRoughness", {})
        if (glossy := extensions.get("KHR_materials_pbrSpecularGlossiness")) is not None:
            varies = "specularGlossinessTexture" in glossy
            pbr = {
                "baseColorFactor": glossy.get("diffuseFactor", (1, 1, 1, 1)),
                "baseColorTexture": glossy.get("diffuseTexture"),
                "metallicFactor": 0,
                "roughnessFactor": 1 - glossy.get("glossinessFactor", 1) * (0.4 if varies else 1),
            }
        normal, occlusion = material.get("normalTexture") or {}, material.get("occlusionTexture") or {}
        uses = {
            "color": (pbr.get("baseColorTexture"), 0),
            "roughness": (pbr.get("metallicRoughnessTexture"), 1),
            "metallic": (pbr.get("metallicRoughnessTexture"), 2),
            "emission": (material.get("emissiveTexture"), 0),
            "normal": (normal, 0),
            "occlusion": (occlusion, 0),
        }
        textures = {use: self._texture(info, channel) for use, (info, channel) in uses.items() if info}
        emissive_strength = _number(
            extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
        )
        return ModelMaterial(
            name,
            color=_numbers(pbr.get("baseColorFactor", (1, 1, 1, 1)), 4),
            metallic=_number(pbr.get("metallicFactor", 1)),
            roughness=_number(pbr.get("roughnessFactor", 1)),
            emission=tuple(
                emissive_strength * each for each in _numbers(material.get("emissiveFactor", (0, 0, 0)), 3)
            ),
            alpha=_ALPHAS.get(material.get("alphaMode", ""), "opaque"),
            cutoff=_number(material.get("alphaCutoff", 0.5)),
            two_sided=bool(material.get("doubleSided")),
            unlit="KHR_materials_unlit" in extensions,
            normal_strength=_number(normal.get("scale", 1)),
            occlusion_strength=min(max(_number(occlusion.get("strength", 1)), 0), 1),
            textures={use: texture for use, texture in textures.items() if texture},
        )

    def _texture(self, info: Json, channel: int) -> ModelTexture | None:
        document = self._document
        texture = document.item("textures", info["index"])
        source = texture.get("extensions", {}).get("EXT_texture_webp", texture).get("source")
        if source is None:
            document.files.notices.append(f"texture {info['index']} has no picture that fxloom can read")
            return None
        image = document.item("images", source)
        uri = image.get("uri")
        if source not in self._images:
            embedded_content = (
                bytes(document.view(image["bufferView"])) if uri is None else decode_data_uri(uri)
            )
            self._images[source] = (
                document.files.picture(str(uri)) if embedded_content is None else embedded_content
            )
        if (content := self._images[source]) is None:
            return None
        sampler = document.item("samplers", texture["sampler"]) if "sampler" in texture else {}
        uv_transform = info.get("extensions", {}).get("KHR_texture_transform", {})
        x, y = _numbers(uv_transform.get("offset", (0, 0)), 2)
        scale_u, scale_v = _numbers(uv_transform.get("scale", (1, 1)), 2)
        angle = _number(uv_transform.get("rotation", 0))
        cos, sin = math.cos(angle), math.sin(angle)
        return ModelTexture(
            str(uri if uri and uri[:5].lower() != "data:" else image.get("name") or f"image {source}"),
            content,
            (_WRAPS.get(sampler.get("wrapS", 0), "repeat"), _WRAPS.get(sampler.get("wrapT", 0), "repeat")),
            "nearest" if sampler.get("magFilter") == _NEAREST else "linear",
            int(uv_transform.get("texCoord", info.get("texCoord", 0))),
            ((cos * scale_u, sin * scale_v, x), (-sin * scale_u, cos * scale_v, y)),
            channel,
            ignore_metadata=True,
        )


def _number(value: Any) -> float:
    if not isinstance(value, int | float) or not abs(value) <= 1e38:
        raise damaged_file_error(f"a material has {value!r:.20} where a number is expected")
    return float(value)


def _numbers(values: Any, count: int) -> tuple[float, ...]:
    if len(values) != count:
        raise damaged_file_error(f"a material has {len(values)} numbers where {count} are expected")
    return tuple(map(_number, values))
