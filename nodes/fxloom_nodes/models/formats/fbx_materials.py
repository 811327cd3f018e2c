"""Converts the materials of FBX and MTL files to metal-roughness materials."""

import re
from dataclasses import replace
from typing import Any

from fxloom.node import Wrap
from fxloom_nodes.models.formats.data import ModelMaterial, ModelTexture, check_finite
from fxloom_nodes.models.formats.model_files import ModelFiles

_USES = {
    "base_color": "color",
    "transparency_color": "opacity",
    "transparency_factor": "opacity",
    "opacity": "opacity",
    "metalness": "metallic",
    "roughness": "roughness",
    "emission_color": "emission",
    "ambient_occlusion": "occlusion",
    "normal_map": "normal",
    "bump": "bump",
}
_MTL_OPTIONS = re.compile(r"(-(s|o|t|mm)(\s+[-+.\d][-+.\de]*(?=\s)){1,3}\s+|-[a-z]+\s+\S+\s+)*")
_WHITE, _BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)


def convert_material(
    material: dict[str, Any], textures: list[dict[str, Any]], files: ModelFiles
) -> ModelMaterial:
    """Convert one material. In these formats a texture replaces its value, which is often left black."""
    values, props = material["values"], material["props"]
    check_finite(f"the material {material['name']!r}", *values.values())
    is_pbr = material["pbr"] or "Pr" in props or "Pm" in props
    named = {_USES[name]: textures[id] for name, id in material["textures"].items() if name in _USES}
    if not is_pbr:  # Without PBR, this texture holds shininess.
        named.pop("roughness", None)
    maps = {use: texture for use, found in named.items() if (texture := _texture(found, files))}

    def scaled(color: str, factor: str, default: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(part * values.get(factor, _WHITE)[0] for part in values.get(color, default))

    color = _WHITE if "color" in maps else scaled("base_color", "base_factor", ModelMaterial.color[:3])
    if "color" in named and not any(color):
        color = ModelMaterial.color[:3]
    opacity = _opacity(values, props)
    masked = "opacity" in maps
    if masked and "color" in maps and maps["opacity"].content == maps["color"].content:
        del maps["opacity"]  # The colour texture's alpha is the opacity.
    return ModelMaterial(
        material["name"],
        color=(*color, 1 if masked else opacity),
        metallic=1 if "metallic" in maps else values.get("metalness", _BLACK)[0],
        roughness=1 if "roughness" in maps else _roughness(values, is_pbr),
        emission=_WHITE if "emission" in maps else scaled("emission_color", "emission_factor", _BLACK),
        alpha="cutout" if masked else "blend" if opacity < 1 else "opaque",
        textures=maps,
    )


def _roughness(values: dict[str, Any], is_pbr: bool) -> float:
    if is_pbr and "roughness" in values:
        return float(values["roughness"][0])
    if "specular_exponent" not in values:
        return ModelMaterial.roughness
    # Walter et al. 2007: the width of a microfacet lobe that matches a Phong exponent.
    return float((2 / (max(values["specular_exponent"][0], 0) + 2)) ** 0.25)


def _opacity(values: dict[str, Any], props: dict[str, Any]) -> float:
    """Return the opacity. Exporters disagree on whether 0 is opaque, so 0 is treated as opaque."""
    if "opacity" in values:
        opacity = sum(values["opacity"]) / 3
    elif "Opacity" in props:
        opacity = props["Opacity"][0][0]
    elif "Tr" in props:
        opacity = 1 - props["Tr"][0][0]
    elif "DiffuseColor" in props:
        opacity = (
            1 - values.get("transparency_factor", _BLACK)[0] * values.get("transparency_color", _WHITE)[0]
        )
    else:
        opacity = 1
    return float(opacity) if 0 < opacity < 1 else 1


def _texture(texture_data: dict[str, Any], files: ModelFiles) -> ModelTexture | None:
    options, written = texture_data["props"], texture_data["names"]
    if "obj|args" in options:  # After an option, ufbx keeps only the last word of a name.
        written = [_MTL_OPTIONS.sub("", options["obj|args"][1], count=1), *written]
    names = [name.strip('"') for name in written if name]
    content = texture_data["content"] or (files.picture(*names) if names else None)
    if content is None:
        return None
    wraps: list[Wrap] = ["clamp" if clamped else "repeat" for clamped in texture_data["clamps"]]
    texture = ModelTexture(
        names[0] if names else "embedded", content, (wraps[0], wraps[1]), uv_set=texture_data["uv_set"]
    )
    (a, c, _), (b, d, _), _, (x, y, _) = texture_data["matrix"] or ((1, 0, 0), (0, 1, 0), (), (0, 0, 0))
    if "s" in options:
        a, d = options["s"][0][0], options["s"][0][1] or 1
    if "o" in options:
        x, y = options["o"][0][:2]
    if "clamp" in options and options["clamp"][1].startswith("on"):
        texture = replace(texture, wrap=("clamp", "clamp"))
    # The file's v runs up, both before and after its transform.
    return replace(texture, transform=((a, -b, x + b), (-c, d, 1 - d - y)))
