"""Reads the light that comes from all round a surface: a render's environment, or its two ambient colours."""

from fxloom import node as fx
from fxloom.node import Expr, clamp, mix, select, variable, vector
from fxloom_nodes.common.footprint import derivative_pixel_size
from fxloom_nodes.scene3d.environment_filter import (
    FilteredImages,
    blurred_by_roughness,
    equirectangular_uv,
    irradiance,
)
from fxloom_nodes.scene3d.ggx_tables import BRDF_SIDE, brdf_table
from fxloom_nodes.scene3d.surface import GROUND_COLOR, SKY_COLOR
from fxloom_nodes.scene3d.transforms import rotate_about

HAS_ENVIRONMENT = variable("has_environment", "bool", False)
_IMAGES = FilteredImages(variable("environment_sharp", "image"), variable("environment_atlas", "image"))
_BRDF = variable("environment_brdf", "image")
_ROTATION = variable("environment_rotation", "float")
_INTENSITY = variable("environment_intensity", "float")


def environment_variables(images: FilteredImages, rotation: Expr, intensity: Expr) -> dict[str, Expr]:
    """Return the variables that this module reads. Turning or dimming the environment filters nothing."""
    return {
        "has_environment": fx.lift(True),
        "environment_sharp": images.sharp,
        "environment_atlas": images.atlas,
        "environment_brdf": fx.table(brdf_table()),
        "environment_rotation": rotation,
        "environment_intensity": intensity,
    }


def _uv_of(ray: Expr) -> Expr:
    return equirectangular_uv(rotate_about(ray, 1, -_ROTATION))


def _hemispheres(up: Expr) -> Expr:
    return mix(GROUND_COLOR, SKY_COLOR, up * 0.5 + 0.5)


def pixel_angle(ray: Expr) -> Expr:
    """Return the angle in radians by which a unit vector turns across a pixel. At a vertex it is 0."""
    return select(variable("on_mesh", "bool"), fx.length(derivative_pixel_size(ray)) * 0.5**0.5, 0)


def ambient(normal: Expr) -> Expr:
    """Return the ambient light that falls on a surface with this normal."""
    return select(HAS_ENVIRONMENT, irradiance(_IMAGES, _uv_of(normal)) * _INTENSITY, _hemispheres(normal.y))


def reflected_ambient(ray: Expr, roughness: Expr) -> Expr:
    """Return the ambient light that comes from along a unit vector, as a rough surface blurs it."""
    seen = blurred_by_roughness(_IMAGES, _uv_of(ray), roughness, pixel_angle(ray)) * _INTENSITY
    return select(HAS_ENVIRONMENT, seen, _hemispheres(clamp(ray.y / clamp(roughness, 0.05, 1), -1, 1)))


def image_based_light(
    normal: Expr, mirrored: Expr, n_dot_v: Expr, roughness: Expr, f0: Expr, diffuse: Expr
) -> Expr:
    """Return what a metal-roughness surface reflects of the environment. A white one loses no energy.

    Light that bounces between microfacets is added as in Fdez-Agüera, "A multiple-scattering microfacet model
    for real-time image-based lighting" (2019).
    """
    terms = fx.sample(_BRDF, (vector(fx.sqrt(n_dot_v), roughness) * (BRDF_SIDE - 1) + 0.5) / BRDF_SIDE)
    f0 = clamp(f0)
    once, missing, mean_fresnel = f0 * terms.x + terms.y, 1 - terms.x - terms.y, mix(f0, 1, 1 / 21)
    repeatedly = once * missing * mean_fresnel / (1 - missing * mean_fresnel)
    # A rough lobe leans towards the normal (Lagarde and de Rousiers, "Moving Frostbite to PBR", 2014).
    alpha = roughness * roughness
    peak = fx.normalize(mix(normal, mirrored, (1 - alpha) * (fx.sqrt(1 - alpha) + alpha)))
    scattered = repeatedly + diffuse * (1 - once - repeatedly)
    return once * reflected_ambient(peak, roughness) + scattered * ambient(normal)
