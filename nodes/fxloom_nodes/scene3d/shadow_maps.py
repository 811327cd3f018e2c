"""Places the camera of the sun's shadow map, and reads that map."""

from collections.abc import Callable

from fxloom import node as fx
from fxloom.node import Expr, Float, Vec3, clamp, dot, node, port, select, variable, vector
from fxloom_nodes.scene3d.cameras import Camera, axes_towards
from fxloom_nodes.scene3d.lights import Sun
from fxloom_nodes.scene3d.scene_reads import scene_variable
from fxloom_nodes.scene3d.surface import NORMAL, POSITION, SUN_DIRECTION

MAX_SIDE = 4096
_BLUR = 3
"""The width of a shadow's edge, in pixels of the map."""

_RECEIVES = scene_variable("receives_shadow", "bool")
_MAP = variable("shadow_map", "image")
_TO_MAP = variable("shadow_matrix", "mat4")
_TEXEL = variable("shadow_texel", "float")
_DEPTH_RANGE = variable("shadow_depth_range", "float")
"""The distance from a depth of 0 in the map to a depth of 1, in the widths of its pixels."""
_UNMAPPED = variable("sun_visibility", "float", 1)
"""The visibility where there is no map. A game engine supplies its own shadows here."""


def sun_camera(sun: Sun, center: Expr) -> tuple[Camera, Expr]:
    """Return the camera and its map's size. It moves by whole pixels, so that shadows do not shimmer."""
    side = clamp(2 * fx.ceil(sun.reach * _BLUR / fx.maximum(sun.softness, 1e-6)), 16, MAX_SIDE)
    texel, (right, up, forward) = 2 * sun.reach / side, axes_towards(-sun.direction)
    for axis in (right, up):
        center -= axis * fx.mod(dot(center, axis), texel)
    back = 100 + 4 * sun.reach
    eye = center - forward * back
    return Camera(eye, center, right, up, forward, sun.reach, fx.lift(0), 2 * back, False, fx.lift(1)), side


def map_variables(depths: Expr, camera: Camera) -> dict[str, Expr]:
    """Return the variables that `shadow` reads. The matrix gives x, y and depth in texels of the map."""
    texel = 2 * camera.half_height / fx.size_of(depths).x
    axes = (camera.right, -camera.up, camera.forward)
    rows = [vector(axis, -dot(axis, camera.eye)) / texel for axis in axes]
    columns = (vector(*column, 0) for column in zip(*map(fx.split, rows), strict=True))
    return {
        "shadow_map": depths,
        "shadow_matrix": fx.mat4(*columns),
        "shadow_texel": texel,
        "shadow_depth_range": camera.far / texel,
    }


def no_map() -> dict[str, Expr]:
    """Return unused values for the map's variables. Unbound, they would come from an enclosing render."""
    nothing = (0, 0, 0, 0)
    return {
        "shadow_map": fx.raster(size=1),
        "shadow_matrix": fx.mat4(*[nothing] * 4),
        "shadow_texel": fx.lift(1),
        "shadow_depth_range": fx.lift(1),
        "sun_visibility": fx.lift(1),
    }


def _spline(t: Expr) -> Expr:
    """The cubic B-spline's weights for four pixels in a row."""
    s = 1 - t
    return vector(s * s * s, 4 + t * t * (3 * t - 6), 4 + s * s * (3 * s - 6), t * t * t) * (1 / 6)


def lift_off_surface(facing: Expr, texel: Expr) -> Expr:
    """Return how far along its normal a point must move for its surface not to shade it. `facing` is N·L."""
    return select(facing < 0, -texel, texel) * 2.2 * fx.sqrt(clamp(1 - facing * facing))


def lit_fraction(image: Expr, spot: Expr, pixel_size: Expr, clearance: Callable[[Expr], Expr]) -> Expr:
    """Filter 4 by 4 tests of a shadow map round `spot`, which is in pixels from the first one's centre.

    `clearance(depths)` is 0 or less for a depth that hides the point, and 1 or more for one that does not.
    """
    corner = fx.floor(spot)
    across, down = _spline(spot.x - corner.x), _spline(spot.y - corner.y)
    lit = fx.lift(0)
    for y, weight in enumerate(fx.split(down)):
        taps = ((corner + vector(x - 0.5, y - 0.5)) * pixel_size for x in range(4))
        depths = vector(*(fx.sample(image, tap, "nearest").x for tap in taps))
        lit += weight * dot(across, clamp(clearance(depths)))
    return lit


@node("Shading", synonyms=("shadow attenuation", "light visibility", "pcf", "receive shadows"))
def shadow(position: Vec3 = port(POSITION), normal: Vec3 = port(NORMAL, -1, 1)) -> Float:
    """How much of the sun reaches a point: 1 in the open, and 0 in shadow.

    The point is lifted off the surface that `normal` describes, so that the surface does not shade itself.
    """
    place = _TO_MAP @ vector(position + normal * lift_off_surface(dot(normal, SUN_DIRECTION), _TEXEL), 1)
    half = fx.size_of(_MAP) / 2
    spot = clamp(place.xy, 2 - half, half - 2) + half - 0.5
    lit = lit_fraction(_MAP, spot, 0.5 / half, lambda depths: depths * _DEPTH_RANGE - (place.z - 1.5))
    out = abs(place.xy) / half
    return select(_RECEIVES, fx.maximum(lit, clamp(fx.maximum(out.x, out.y) * 10 - 9)), _UNMAPPED)
