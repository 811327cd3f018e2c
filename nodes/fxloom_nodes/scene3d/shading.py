"""Shading nodes, which light a surface with the render's sun, lights and ambient light."""

from collections.abc import Callable
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Color, Expr, Float, Int, Vec3, clamp, dot, maximum, mix, node, normalize, port, rgba
from fxloom_nodes.scene3d import surface
from fxloom_nodes.scene3d.light_list import NO_LIGHTS, IncidentLight, sum_over_lights
from fxloom_nodes.scene3d.shadow_maps import shadow
from fxloom_nodes.scene3d.surface import BASE_COLOR, NORMAL, OCCLUSION, SUN_COLOR, SUN_DIRECTION, VIEW
from fxloom_nodes.scene3d.surroundings import HAS_ENVIRONMENT, ambient, image_based_light, reflected_ambient
from fxloom_nodes.scene3d.transforms import UP, clamp_world

_SHADOW = shadow()
_OWN_OCCLUSION = fx.variable("material_occlusion", "float", 1)
"""The material's occlusion, for a node that has no input for it, and so must work where there is none."""


class MaterialOutputs(NamedTuple):
    out: Color
    metallic: Float
    roughness: Float
    emission: Color
    normal: Vec3
    occlusion: Float


class ToonOutputs(NamedTuple):
    out: Color
    lit: Float


@node("Shading", synonyms=("albedo", "base color", "model texture"))
def material() -> MaterialOutputs:
    """The mesh's own material: its base colour multiplied by vertex colours, and its other properties.

    `normal` is the mesh's, bent by the material's normal map, and `occlusion` is the share of ambient light
    that arrives. A mesh that is not from a file is a matt grey.
    """
    return MaterialOutputs(
        BASE_COLOR, surface.METALLIC, surface.ROUGHNESS, surface.EMISSION, surface.MATERIAL_NORMAL, OCCLUSION
    )


def _unit(normal: Expr) -> Expr:
    return normal if normal is NORMAL else normalize(clamp_world(normal))


def _safe_power(x: Expr, exponent: Expr) -> Expr:
    return fx.power(clamp(x, 1e-6, 1), clamp(exponent, 0, 1e6))


def _direct(reflected: Callable[[IncidentLight], Expr], shadow: Expr) -> Expr:
    """Add up what a surface reflects of the sun, whose shadow is given, and of each point and spot light."""
    return reflected(IncidentLight(SUN_DIRECTION, SUN_COLOR, shadow)) + sum_over_lights(reflected)


@node("Shading", synonyms=("diffuse", "matte", "half lambert", "wrap lighting", "lit"))
def lambert(
    color: Color = port(BASE_COLOR),
    normal: Vec3 = port(NORMAL, -1, 1),
    wrap: Float = port(0, 0, 1),
    translucency: Float = port(0, 0, 1),
    occlusion: Float = port(OCCLUSION, 0, 1),
    shadow: Float = port(_SHADOW, 0, 1),
) -> Color:
    """Matt shading: `color` × (ambient × `occlusion` + sun × N·L × `shadow`).

    Point and spot lights add to it as the sun does. `wrap` extends the light past the edge of the lit side.
    `translucency` lets it through when the light is behind, as in a leaf.
    """
    normal, wrap = _unit(normal), clamp(wrap)

    def diffuse(light: IncidentLight) -> Expr:
        facing = clamp((dot(normal, light.direction) + wrap) / (1 + wrap))
        behind = clamp(-dot(VIEW, light.direction))
        through = clamp_world(translucency) * behind * behind * behind
        return light.color * ((facing + through) * light.shadow)

    return color * (ambient(normal) * occlusion + _direct(diffuse, shadow))


@node("Shading", synonyms=("specular", "glossy", "phong", "glint", "highlight", "plastic"))
def blinn_phong(
    color: Color = port(BASE_COLOR),
    normal: Vec3 = port(NORMAL, -1, 1),
    specular: Float = port(0.5, 0, 2),
    shininess: Float = port(64, 1, 2048),
    shadow: Float = port(_SHADOW, 0, 1),
) -> Color:
    """Matt shading with a highlight of `specular` × (N·H) ^ `shininess`.

    A black `color` gives only the highlight.
    """
    unit = _unit(normal)

    def glossy(light: IncidentLight) -> Expr:
        highlight = _safe_power(dot(unit, normalize(VIEW + light.direction)), shininess)
        horizon_fade = clamp(dot(unit, light.direction) * 20)
        return light.color * (specular * highlight * horizon_fade * light.shadow)

    return lambert(color, normal, occlusion=_OWN_OCCLUSION, shadow=shadow) + _direct(glossy, shadow)


@node("Shading", synonyms=("cel shading", "anime", "banded light", "cartoon"))
def toon(
    color: Color = port(BASE_COLOR),
    normal: Vec3 = port(NORMAL, -1, 1),
    shade: Color = port("#ffffff"),
    bands: Int = port(1, 1, 6),
    threshold: Float = port(0.1, -1, 1),
    softness: Float = port(0.04, 0, 1),
    shadow: Float = port(_SHADOW, 0, 1),
) -> ToonOutputs:
    """Flat shading in `bands` of light, the first of which starts where N·L passes `threshold`.

    The dark side has the sky's light, tinted by `shade`. `lit` is the fraction of the sun that is used.
    """
    steps, start = maximum(fx.convert(bands, "float"), 1), clamp(threshold, -1, 0.999)

    def banded(towards: Expr, visible: Expr) -> Expr:
        level = (dot(_unit(normal), towards) - start) / (1 - start) * steps
        edge, width = clamp(fx.floor(level + 0.5), 0, steps - 1), clamp(softness * steps / 2, 1e-4, 0.5)
        return (edge + fx.smoothstep(-width, width, level - edge)) / steps * fx.smoothstep(0.2, 0.8, visible)

    lit = banded(SUN_DIRECTION, shadow)
    direct = _direct(lambda light: light.color * banded(light.direction, light.shadow), shadow)
    return ToonOutputs(color * (ambient(UP) * _OWN_OCCLUSION * mix(shade.rgb, 1, lit) + direct), lit)


@node("Shading", synonyms=("pbr", "ggx", "principled", "standard", "cook torrance"))
def metal_roughness(
    color: Color = port(BASE_COLOR),
    metallic: Float = port(surface.METALLIC, 0, 1),
    roughness: Float = port(surface.ROUGHNESS, 0, 1),
    normal: Vec3 = port(NORMAL, -1, 1),
    emission: Color = port(surface.EMISSION),
    occlusion: Float = port(OCCLUSION, 0, 1),
    shadow: Float = port(_SHADOW, 0, 1),
) -> Color:
    """Physically based shading, as glTF defines it. Unwired inputs are the mesh's own material's.

    The surroundings that it reflects are the render's `environment`, or else the ambient light's two colours.
    """
    normal, metal, rough = _unit(normal), clamp(metallic), clamp(roughness, 0.05, 1)
    alpha_squared, n_dot_v = rough * rough * rough * rough, clamp(dot(normal, VIEW), 1e-4)
    base = clamp_world(color.rgb)
    f0, diffuse = mix(0.04, base, metal), base * (1 - metal)

    def schlick(cosine: Expr, f90: Expr) -> Expr:
        return mix(f0, f90, _safe_power(1 - cosine, fx.lift(5)))

    def reflected(light: IncidentLight) -> Expr:
        """GGX with Smith's height-correlated visibility. The factor π is part of the light's intensity."""
        half = normalize(VIEW + light.direction)
        n_dot_l, n_dot_h = clamp(dot(normal, light.direction)), clamp(dot(normal, half))
        spread = n_dot_h * n_dot_h * (alpha_squared - 1) + 1
        masking = n_dot_l * fx.sqrt(mix(n_dot_v * n_dot_v, 1, alpha_squared))
        masking += n_dot_v * fx.sqrt(mix(n_dot_l * n_dot_l, 1, alpha_squared))
        specular = alpha_squared / maximum(spread * spread * 2 * masking, 1e-12)
        brdf = mix(diffuse, specular, schlick(dot(VIEW, half), fx.lift(1)))
        return brdf * light.color * (n_dot_l * light.shadow)

    mirrored = fx.each(lambda along, view: 2 * n_dot_v * along - view, normal, VIEW)
    sheen = reflected_ambient(mirrored, roughness) * schlick(n_dot_v, maximum(1 - rough, f0))
    from_image = image_based_light(normal, mirrored, n_dot_v, clamp(roughness), f0, diffuse)
    indirect = fx.select(HAS_ENVIRONMENT, from_image, diffuse * ambient(normal) + sheen)
    return rgba(_direct(reflected, shadow) + indirect * occlusion + emission.rgb, color.a)


@node("Shading", synonyms=("additional lights", "for each light", "light loop", "custom lighting"))
def all_lights(shading: Color = port(rgba(SUN_COLOR * clamp(dot(NORMAL, SUN_DIRECTION))))) -> Color:
    """Add the point and spot lights to shading of your own, which is written for the sun.

    `shading` is worked out again for each light, with `scene_light` and `shadow` giving that light in place
    of the sun. Only what the light's colour changes is added, so ambient light and emission count once.
    """
    for_sun = fx.bind(shading, **NO_LIGHTS)

    def added(light: IncidentLight) -> Expr:
        def with_color(color: fx.Value) -> Expr:
            shadowed = fx.bind(for_sun.rgb, receives_shadow=False, sun_visibility=light.shadow)
            return fx.bind(shadowed, sun_direction=light.direction, sun_color=color)

        return with_color(light.color) - with_color(0)

    return for_sun + sum_over_lights(added)


@node("Shading", synonyms=("rim light", "facing ratio", "edge glow", "schlick"))
def fresnel(
    normal: Vec3 = port(NORMAL, -1, 1), power: Float = port(5, 0.5, 16), base: Float = port(0, 0, 1)
) -> Float:
    """`base` where a surface faces the camera, rising to 1 at grazing angles, as (1 − N·V) ^ `power`."""
    return mix(base, 1, _safe_power(1 - dot(_unit(normal), VIEW), power))


MATERIAL_SHADING = fx.select(surface.UNLIT, BASE_COLOR, metal_roughness())
"""The shading that a mesh's own material specifies."""
