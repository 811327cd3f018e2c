"""A model's materials as fields of its uv."""

import numpy as np

from fxloom import node as fx
from fxloom.node import Colorspace, Expr, FxloomError, PictureFile, Wrap, rgba, vector
from fxloom_nodes.models.formats.data import ModelTexture, Surface
from fxloom_nodes.scene3d.meshes import Material

_COLORS = ("color", "emission")


def material_of(surface: Surface, has_second_uvs: bool, as_data: bool) -> Material:
    """`as_data` keeps its numbers out of the shader's text, so that many materials can share one shader."""
    rows = [surface.color, (*surface.emission, 0), (surface.metallic, surface.roughness, 0, 0)]
    tint, glow, finish = (
        fx.fetch(fx.table([rows]), (index + 0.5, 0.5)) if as_data else vector(*row)
        for index, row in enumerate(rows)
    )
    maps = {use: _map(use, texture, surface, has_second_uvs) for use, texture in surface.textures.items()}
    found = {use: field for use, field in maps.items() if field is not None}

    def number(use: str) -> Expr:
        return fx.split(found[use])[surface.textures[use].channel] if use in found else fx.lift(1)

    painted, normal = found.get("color", rgba(1)), vector(0, 0, 1)
    alpha = painted.a * tint.a * (found["opacity"].x if "opacity" in found else 1)
    if (bent := found.get("normal", found.get("bump"))) is not None:
        normal = (bent.xyz * 2 - 1) * vector(surface.normal_strength, surface.normal_strength, 1)
    return Material(
        surface.name,
        rgba(painted.rgb * tint.rgb, alpha),
        number("metallic") * finish.x,
        number("roughness") * finish.y,
        rgba(found.get("emission", rgba(1)).rgb * glow.rgb),
        normal,
        surface.alpha,
        surface.cutoff,
        surface.two_sided,
        surface.unlit,
    )


def _map(use: str, texture: ModelTexture, surface: Surface, has_second_uvs: bool) -> Expr | None:
    """None if it is of no use: a picture that cannot be decoded, or a bump map that holds heights."""
    file = fx.embedded_picture(texture.content, texture.ignore_metadata)
    place = fx.variable("second_texcoord", "vec2") if texture.uv_set and has_second_uvs else fx.uv()
    try:
        if use == "bump" and not _holds_normals(file):
            return None
        if use not in _COLORS:
            read = _read(file, "data", texture, place)
            return read.wwww if use == "opacity" and _has_alpha(file, texture) else read
        if (use == "color" and surface.alpha != "opaque") or not _has_alpha(file, texture):
            return _read(file, "auto", texture, place)
        # Colours are filtered by their alpha, which would lose those that show here though it is 0.
        read = _read(file, "data", texture, place)
        return rgba(fx.from_srgb(read.rgb), read.a)
    except FxloomError as error:
        reason = str(error).rpartition("': ")[2]
        fx.notice(f"the texture {texture.name!r} cannot be read: {reason}; the model is drawn without it")
        return None


def _has_alpha(file: PictureFile, texture: ModelTexture) -> bool:
    """A JPEG, and a PNG whose header says RGB, need not be decoded to tell."""
    head = texture.content[:26]
    if head.startswith(b"\xff\xd8") or (head.startswith(b"\x89PNG") and head[25:] == b"\2"):
        return False
    alpha = fx.stored_pixels(file)[..., 3]
    return bool(alpha.min() < (1 if alpha.dtype.kind == "f" else np.iinfo(alpha.dtype).max))


def _holds_normals(file: PictureFile) -> bool:
    red, _, blue, _ = fx.stored_pixels(file)[::8, ::8].mean(axis=(0, 1))
    return bool(blue > 1.1 * red)


def _read(file: PictureFile, colorspace: Colorspace, texture: ModelTexture, place: Expr) -> Expr:
    across, down = texture.wrap
    field = fx.picture(file, colorspace, texture.filter, across if across == down else "repeat")
    if texture.transform != ModelTexture.transform:
        place = vector(*(fx.dot(vector(place, 1), row) for row in texture.transform))
    if across != down:
        inset = 0.5 / fx.natural_size(field)
        place = vector(_wrapped(place.x, across, inset.x), _wrapped(place.y, down, inset.y))
    return fx.bind(field, uv=place, margin=(0, 0))


def _wrapped(place: Expr, wrap: Wrap, inset: Expr) -> Expr:
    """A picture wraps both ways alike, so where a file says otherwise, one that repeats is kept from it."""
    if wrap == "repeat":
        return place
    return fx.clamp(1 - abs(fx.mod(place, 2) - 1) if wrap == "mirror" else place, inset, 1 - inset)
