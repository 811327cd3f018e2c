"""Converts a model's materials to fields of its uv."""

import numpy as np

from fxloom import node as fx
from fxloom.node import Colorspace, Expr, FxloomError, PictureFile, Wrap, rgba, vector
from fxloom_nodes.models.formats.data import ModelMaterial, ModelTexture
from fxloom_nodes.scene3d.meshes import Material

_COLORS = ("color", "emission")


def material_of(material: ModelMaterial, has_second_uvs: bool, as_data: bool) -> Material:
    """Convert a material. `as_data` puts its values in a texture, so that many materials share one shader."""
    rows = [
        material.color,
        (*material.emission, 0),
        (material.metallic, material.roughness, material.occlusion_strength, 0),
    ]
    tint, emission, factors = (
        fx.fetch(fx.table([rows]), (index + 0.5, 0.5)) if as_data else vector(*row)
        for index, row in enumerate(rows)
    )
    maps = {
        use: _texture_field(use, texture, material, has_second_uvs)
        for use, texture in material.textures.items()
    }
    found = {use: field for use, field in maps.items() if field is not None}

    def number(use: str) -> Expr:
        return fx.split(found[use])[material.textures[use].channel] if use in found else fx.lift(1)

    base_color, normal = found.get("color", rgba(1)), vector(0, 0, 1)
    alpha = base_color.a * tint.a * (found["opacity"].x if "opacity" in found else 1)
    if (normal_map := found.get("normal", found.get("bump"))) is not None:
        normal = (normal_map.xyz * 2 - 1) * vector(material.normal_strength, material.normal_strength, 1)
    return Material(
        material.name,
        rgba(base_color.rgb * tint.rgb, alpha),
        number("metallic") * factors.x,
        number("roughness") * factors.y,
        rgba(found.get("emission", rgba(1)).rgb * emission.rgb),
        normal,
        material.alpha,
        material.cutoff,
        material.two_sided,
        material.unlit,
        fx.mix(1, number("occlusion"), factors.z),
    )


def _texture_field(
    use: str, texture: ModelTexture, material: ModelMaterial, has_second_uvs: bool
) -> Expr | None:
    """Return a texture as a field, or None if it cannot be decoded or is a bump map of heights."""
    file = fx.embedded_picture(texture.content, texture.ignore_metadata)
    coord = fx.variable("second_texcoord", "vec2") if texture.uv_set and has_second_uvs else fx.uv()
    try:
        if use == "bump" and not _holds_normals(file):
            return None
        if use not in _COLORS:
            read = _sample(file, "data", texture, coord)
            return read.wwww if use == "opacity" and _has_alpha(file, texture) else read
        if (use == "color" and material.alpha != "opaque") or not _has_alpha(file, texture):
            return _sample(file, "auto", texture, coord)
        # Filtering weights colours by alpha. That would lose colours with alpha 0, which an opaque material
        # shows.
        read = _sample(file, "data", texture, coord)
        return rgba(fx.from_srgb(read.rgb), read.a)
    except FxloomError as error:
        reason = str(error).rpartition("': ")[2]
        fx.notice(f"the texture {texture.name!r} cannot be read: {reason}; the model is drawn without it")
        return None


def _has_alpha(file: PictureFile, texture: ModelTexture) -> bool:
    """Test whether a picture has transparency. A JPEG or an RGB PNG need not be decoded for that."""
    head = texture.content[:26]
    if head.startswith(b"\xff\xd8") or (head.startswith(b"\x89PNG") and head[25:] == b"\2"):
        return False
    alpha = fx.stored_pixels(file)[..., 3]
    return bool(alpha.min() < (1 if alpha.dtype.kind == "f" else np.iinfo(alpha.dtype).max))


def _holds_normals(file: PictureFile) -> bool:
    red, _, blue, _ = fx.stored_pixels(file)[::8, ::8].mean(axis=(0, 1))
    return bool(blue > 1.1 * red)


def _sample(file: PictureFile, colorspace: Colorspace, texture: ModelTexture, coord: Expr) -> Expr:
    wrap_u, wrap_v = texture.wrap
    field = fx.picture(file, colorspace, texture.filter, wrap_u if wrap_u == wrap_v else "repeat")
    if texture.transform != ModelTexture.transform:
        coord = vector(*(fx.dot(vector(coord, 1), row) for row in texture.transform))
    if wrap_u != wrap_v:
        inset = 0.5 / fx.natural_size(field)
        coord = vector(_wrap_coordinate(coord.x, wrap_u, inset.x), _wrap_coordinate(coord.y, wrap_v, inset.y))
    return fx.bind(field, uv=coord, margin=(0, 0))


def _wrap_coordinate(coord: Expr, wrap: Wrap, inset: Expr) -> Expr:
    """Apply a wrap mode in the shader. A picture has one mode for both axes, but a file may give two."""
    if wrap == "repeat":
        return coord
    return fx.clamp(1 - abs(fx.mod(coord, 2) - 1) if wrap == "mirror" else coord, inset, 1 - inset)
