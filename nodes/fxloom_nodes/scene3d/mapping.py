"""Nodes that project pictures onto the 3D world, and bake fields into textures that are cheap to read."""

from fxloom import node as fx
from fxloom.node import Expr, Field, Float, Int, Number, Vec2, Vec3, Wrap, node, port
from fxloom_nodes.common.defaults import TEST_CARD
from fxloom_nodes.common.footprint import derivative_pixel_size, evaluate_at
from fxloom_nodes.common.neighbors import as_field, format_for
from fxloom_nodes.common.plane import clamp_magnitude
from fxloom_nodes.scene3d.cameras import DEFAULT_CAMERA, Camera
from fxloom_nodes.scene3d.surface import MESH_NORMAL, POSITION, at
from fxloom_nodes.scene3d.transforms import clamp_world, on_ground


def evaluate_on_surface(field: Expr, coord: Expr) -> Expr:
    """Evaluate a field at a surface's uv, with the pixel size taken from that uv's derivatives."""
    return evaluate_at(fx.bind(field, in_world=True), coord, derivative_pixel_size(coord))


def _to_map_units(position: Expr, size: Expr) -> Expr:
    """Divide a position by a map's size. The clamp is wide, because a scrolling map moves very far."""
    return clamp_magnitude(clamp_magnitude(position) / fx.nonzero(size))


@node("Geometry", synonyms=("planar mapping", "world uv", "top projection", "panner", "decal"))
def project_down(
    source: Field = port(TEST_CARD),
    center: Vec2 = port((0, 0), -50, 50),
    size: Vec2 = port((2, 2), 0.1, 100),
    position: Vec3 = port(POSITION),
) -> Field:
    """Project a picture onto the world from above. Its uv is (position.xz − `center`) / `size` + 0.5."""
    if (in_game := fx.from_light_map(source, center, size, position.xz)) is not None:
        return in_game
    return evaluate_on_surface(source, _to_map_units(position.xz - center, size) + 0.5)


@node("Geometry", synonyms=("camera mapping", "projector", "gobo", "world to screen"))
def project_from_camera(
    camera: Camera | None,
    source: Field = port(TEST_CARD),
    aspect: Float = port(fx.canvas().x / fx.canvas().y, 0.25, 4),
    position: Vec3 = port(POSITION),
) -> Field:
    """Project a picture onto the world from a camera. `aspect` is its width over its height."""
    return evaluate_on_surface(
        source, clamp_world((camera or DEFAULT_CAMERA).with_aspect(aspect).uv_of(clamp_world(position)))
    )


@node("Shading", synonyms=("box mapping", "world aligned texture", "cube projection"))
def triplanar(
    source: Number = port(TEST_CARD),
    size: Float = port(1, 0.1, 20),
    sharpness: Float = port(4, 1, 32),
    position: Vec3 = port(POSITION),
    normal: Vec3 = port(MESH_NORMAL, -1, 1),
) -> Number:
    """Project a tiling picture onto a mesh from three sides, repeating every `size` metres.

    It needs no uv.
    """
    coord, facing = _to_map_units(position, size), abs(fx.normalize(clamp_world(normal))) + 1e-4
    weights = fx.power(facing / fx.maximum(*fx.split(facing)), fx.clamp(sharpness, 0, 64))
    x, y, z = (
        evaluate_on_surface(source, plane_uv) for plane_uv in (-coord.zy, coord.xz, coord.xy * (1, -1))
    )
    sides = fx.mix(x, z, weights.z / fx.maximum(weights.x + weights.z, 1e-20))
    return fx.mix(sides, y, weights.y / fx.dot(weights, 1))


@node("Geometry", synonyms=("heightmap", "bake terrain", "splat map", "cache ground"))
def ground_map(
    value: Number = port(POSITION.x),
    center: Vec2 = port((0, 0), -50, 50, uniform=True),
    size: Vec2 = port((4, 4), 1, 200, uniform=True),
    resolution: Int = port(256, 16, 2048, uniform=True),
) -> Number:
    """Draw a slow field of `position_3d` into a map of the ground, and read it back from there.

    The field is taken at y = 0, over a rectangle. Outside it, the map is clamped to its edge.
    """
    coord = fx.to_image(fx.uv())
    drawn = at(value, on_ground(clamp_world(center) + (coord - 0.5) * clamp_world(size)), uv=coord)
    image = fx.rasterize(drawn, fx.maximum(resolution, 1), format_for(value))
    return as_field(fx.sample(image, _to_map_units(POSITION.xz - center, size) + 0.5), value)


@node("Shading", synonyms=("mip map", "anisotropic", "trilinear", "bake texture", "tiling texture"))
def mipmaps(
    source: Number = port(TEST_CARD),
    size: Vec2 = port((256, 256), 16, 2048, uniform=True),
    wrap: Wrap = "repeat",
    anisotropy: Int = port(8, 1, 16, uniform=True),
) -> Number:
    """Draw a flat field once into a texture that stays smooth however far away or slanted it is seen.

    Each side is the power of two at or above `size`, up to 4,096, and the field sees that as its canvas size.
    `anisotropy` is the most samples that a pixel takes. A cut-out keeps its coverage in the distance. A
    `texture` on a 3D object is filtered this way automatically.
    """
    return fx.mipmapped(source, size, wrap, anisotropy)


@node(
    "Shading", synonyms=("sample texture lod", "texture lod", "mipmap level", "tex2dlod", "blurred texture")
)
def mip_level(source: Number = port(TEST_CARD), level: Float = port(3, 0, 10)) -> Number:
    """Read the pictures in a field at one mip level: each level halves their size, and 0 is their own.

    The level can differ at each pixel, which makes a cheap varying blur, and it works in an `offset` too. It
    applies to every `texture` with a linear filter and every `mipmaps` upstream. A field that has neither is
    drawn into a texture first.
    """
    return fx.at_mip_level(source, level)
