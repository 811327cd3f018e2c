"""The nodes that turn a 3D scene into flat fields."""

from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Color, Float, Int, Vec2, Vec3, hints, node, port, select
from fxloom_nodes.common.neighbors import image_position, sample_exact
from fxloom_nodes.filter.antialiasing import downsample, fxaa
from fxloom_nodes.scene3d.blending import with_alpha_for_light
from fxloom_nodes.scene3d.camera_view import CameraView
from fxloom_nodes.scene3d.cameras import DEFAULT_CAMERA, Camera
from fxloom_nodes.scene3d.engine_skies import sky_of
from fxloom_nodes.scene3d.lights import Ambient, Fog, Sun, ambient_light
from fxloom_nodes.scene3d.lights import sun as sun_node
from fxloom_nodes.scene3d.objects import Object3D, group_objects
from fxloom_nodes.scene3d.pieces import SOLID_ALPHA
from fxloom_nodes.scene3d.placed_pieces import PlacedPiece
from fxloom_nodes.scene3d.previews import RENDER_HINTS
from fxloom_nodes.scene3d.scene_coverage import at_centers, normal_under_color, with_samples
from fxloom_nodes.scene3d.scene_lighting import default_sun, light_variables
from fxloom_nodes.scene3d.scene_passes import ScenePasses, depths


class Rendered(NamedTuple):
    out: Color
    depth: Float
    normal: Vec3


def _placed(objects: list[Object3D], camera: Camera) -> list[PlacedPiece]:
    return [PlacedPiece(piece, camera) for piece in group_objects(objects).pieces]


@node(
    "Scene",
    synonyms=("3d scene", "viewport", "draw 3d", "rasterize 3d", "g-buffer"),
    hints=[*RENDER_HINTS, hints.Sky(sky_of, ("camera", "objects"))],
)
def render(
    camera: Camera | None,
    sun: Sun | None,
    ambient: Ambient | None,
    fog: Fog | None,
    objects: list[Object3D] = port([]),
    background: Color = port("#00000000"),
    supersample: Int = port(1, 1, 4, uniform=True),
    smooth_edges: bool = True,
    reflection_scale: Float = port(0.5, 0.1, 1, uniform=True),
) -> Rendered:
    """Draw objects as a camera sees them. Without a camera, a sun or ambient light, it has its own.

    Point and spot lights are among the `objects`. `ambient` takes an `ambient_light` or an `environment`.

    Its outputs are ordinary fields, so any 2D node is a post effect. `depth` is in metres along the camera's
    axis, and `normal` is in the world; where nothing is, they are the camera's `far` and zero. They are
    those of solid surfaces; over a transparent background, every pixel with colour has a normal. A file of
    integers, such as a PNG, holds it as n × 0.5 + 0.5. Blended objects come last, from the farthest to the
    nearest. `background` can read `view_direction`.

    `supersample` draws up to 4 by 4 points a pixel. `smooth_edges` blurs along edges, at far less cost.
    Reflections are drawn at `reflection_scale` times the size.
    """
    camera, sun = camera or DEFAULT_CAMERA, sun or default_sun(ambient)
    lights = group_objects(objects).lights
    view = CameraView(camera, light_variables(sun, ambient or ambient_light(), lights))
    factor = fx.clamp(fx.convert(supersample, "float"), 1, 4)
    size = fx.resolution() * factor
    mirror_size = fx.ceil(size * fx.clamp(reflection_scale, 0.01, 1))
    scene = ScenePasses(_placed(objects, camera), view, sun, fog, background, size, mirror_size, lights)
    drawn = scene.color
    image = select(factor > 1, downsample(drawn, factor), drawn)
    color = plain = sample_exact(image, image_position(), fx.pixel_art())
    if smooth_edges:
        color = select(fx.pixel_art(), color, fxaa(image))
    if any(placed.piece.adds_light for placed in scene.pieces) and not fx.always(background.a >= SOLID_ALPHA):
        color, plain = with_alpha_for_light(color), with_alpha_for_light(plain)
    centers = at_centers(scene.solid_surfaces, factor)
    surface = sample_exact(centers, image_position(), True)
    normal = surface.xyz
    if not fx.always(background.a >= SOLID_ALPHA):
        samples = scene.all_surfaces()
        has_more = (factor > 1) | (samples is not scene.solid_surfaces)
        surfaces = select(has_more, with_samples(centers, samples, factor), centers)
        normal = normal_under_color(surfaces, plain.a, color.a)
    # A scene cannot tile, and its textures and maps must not start to wrap.
    out, depth, normal = (
        fx.bind(each, tiling=False) for each in (fx.unpremultiply(color), surface.w, normal)
    )
    return Rendered(out, depth, fx.as_normal(normal))


@node("Scene", synonyms=("depth camera", "height capture", "scene capture", "depth map"))
def depth_capture(
    camera: Camera | None,
    objects: list[Object3D] = port([]),
    size: Vec2 = port(fx.resolution(), 16, 2048, uniform=True),
) -> Float:
    """How far objects are from a camera, in metres along its axis, as a picture of `size` pixels.

    Where it sees nothing, it is the camera's `far`. Both sides of every triangle count, and cut-outs have
    their holes. `project_from_camera` lays the picture back on the world.
    """
    extent = fx.maximum(fx.floor(size + 0.5), 1)
    camera = (camera or DEFAULT_CAMERA).with_aspect(extent.x / extent.y)
    view = CameraView(camera, light_variables(sun_node(), ambient_light()), padded=False)
    return fx.sample(depths(_placed(objects, camera), view, extent), fx.uv(), "nearest").x
