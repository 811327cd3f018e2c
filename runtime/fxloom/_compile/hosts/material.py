"""Turns a traced 3D object into one draw, for a host that supplies the mesh, the camera and the light."""

from collections.abc import Mapping
from typing import Protocol

from fxloom._compile.assumptions import present_values
from fxloom._compile.hosts.spec import AUTOMATIC, BASE_TEXTURE, SUPPLIED, SURFACE_FLAGS, SceneSpec, supplied
from fxloom._compile.inputs import Values
from fxloom._ir.color import from_srgb
from fxloom._ir.draw import raster, sample
from fxloom._ir.expr import Expr, make
from fxloom._ir.fold import CANVAS, rebuild
from fxloom._ir.mipmaps import HAS_LEVEL, LEVEL
from fxloom._ir.opcodes import Op
from fxloom._ir.payloads import Sampling, Wrap
from fxloom._ir.ranges import holds
from fxloom._ir.scope import bind, variable
from fxloom._ir.space import IN_WORLD, uv
from fxloom._ir.typed import lift, rgba, select, vector
from fxloom._ir.walk import Rule, postorder
from fxloom._media.picture import Picture
from fxloom._registry.hints import GamePiece, GameSurface


class HasMaterial(Protocol):
    """The record that a node with the role `object` gives."""

    def material(self, engine: Mapping[str, Expr]) -> GamePiece:
        """Return one surface of one draw."""


def scene_inputs(scene: SceneSpec) -> dict[str, Expr]:
    """Return the values and the images that a host supplies, by name."""
    canvas = make(Op.INPUT, "vec2", (), CANVAS)
    given = {name: supplied(name, type) for name, type in scene.values}
    return given | {name: make(Op.TEXTURE, "image", (canvas,), SUPPLIED + name) for name in scene.images}


def material_results(
    object: HasMaterial, scene: SceneSpec, values: Values, pictures: Mapping[str, Picture]
) -> dict[str, Expr]:
    """Return an image whose only draw is the object's material, and that draw's flags."""
    given = scene_inputs(scene)
    base = make(Op.PICTURE, "image", (vector(1, 1),), BASE_TEXTURE)
    near, far = sample(base, uv(), "linear", "repeat"), _with_host_sampler(base, "repeat")
    texel = _decoded(select(variable("mipmap_pictures", "bool", False), far, near))
    given["base_color"] = rgba(texel * given["base_color"], texel.a * given["base_color"].a)
    (surface,) = surfaces_of(object.material(given), values, pictures)
    return {"0 color": raster(surface.draws[0]), **flag_results(0, surface)}


def flag_results(index: int, surface: GameSurface) -> dict[str, Expr]:
    return {f"{index} {name}": lift(getattr(surface, name)) for name in SURFACE_FLAGS}


def with_host_mipmaps(pictures: Mapping[str, Picture]) -> Rule:
    """Return a rule that reads a shrunk picture through the host's mipmaps, in place of the graph's."""

    def rule(expr: Expr, args: list[Expr]) -> Expr | None:
        if expr._op is not Op.MINIFIABLE:
            return None
        image = next(part for part in postorder(args[:1]) if part._op is Op.PICTURE)
        read = _with_host_sampler(image, expr._wrap)
        is_encoded = pictures[image._name].srgb and expr.type == "color"
        by_host = select(args[1], _decoded(read) if is_encoded else read, args[0])
        # Only the host's own draws have its mipmaps. An earlier pass that chooses a level makes its own.
        return select(HAS_LEVEL & ~IN_WORLD, rebuild(expr, args), by_host)

    return rule


def surfaces_of(piece: GamePiece, values: Values, pictures: Mapping[str, Picture]) -> tuple[GameSurface, ...]:
    """Turn blending off if the exported colours and pictures are opaque, though a user may edit them."""
    if piece.if_opaque is None:
        return piece.surfaces

    def is_opaque(name: str) -> bool:
        return name in pictures and pictures[name].opaque

    color, present = lift(piece.surfaces[0].draws[0].color), present_values(values, is_opaque)
    is_solid = bind(color.a >= 0.999, margin=(0, 0))
    if holds(is_solid, lambda leaf: present(leaf) if leaf.type in ("color", "image") else None):
        return piece.if_opaque
    return piece.surfaces


def _with_host_sampler(image: Expr, wrap: Wrap) -> Expr:
    automatic = make(Op.SAMPLE, "vec4", (image, uv()), Sampling(AUTOMATIC, wrap))
    return select(HAS_LEVEL, sample(image, uv(), wrap=wrap, level=LEVEL), automatic)


def _decoded(stored: Expr) -> Expr:
    return rgba(from_srgb(stored.rgb), stored.a)
