"""Drawing a 3D scene. Each of these is an image, made only if something reads it:

the shadow map ─┬─ the opaque scene ───────┬─ the picture
                └─ a mirror's reflection ──┘  (with the objects that read the two before it)
depth and normals
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Color, Draw, Expr, Float, Int, Mesh, Vec2, Vec3, bind, node, port, select, vector
from fxloom_nodes.antialiasing import averaged, smoothed
from fxloom_nodes.cameras import DEFAULT_CAMERA, Camera
from fxloom_nodes.lights_3d import Ambient, Fog, Sun, ambient_light
from fxloom_nodes.lights_3d import sun as sun_node
from fxloom_nodes.neighbors import here, read_back
from fxloom_nodes.objects_3d import Object3D, Piece, group_objects, object_3d
from fxloom_nodes.scene_reads import MIRROR, OPAQUE, depth_in
from fxloom_nodes.shadow_maps import map_variables, sun_camera
from fxloom_nodes.surface import DEPTH, NORMAL
from fxloom_nodes.transforms_3d import UP
from fxloom_nodes.views import Seen, Variables, View

_BRIGHTEST = 60_000
"""A 16-bit float holds little more."""
_BACKDROP = Mesh([0, 1, 2], corner=[(-1, -1), (3, -1), (-1, 3)])


class Rendered(NamedTuple):
    out: Color
    depth: Float
    normal: Vec3


def _reads(piece: Piece, *names: str) -> bool:
    return any(
        fx.depends_on(field, name) for field in (piece.color, piece.alpha, piece.normal) for name in names
    )


def _pieces(objects: list[Object3D]) -> tuple[Piece, ...]:
    return group_objects(objects or [object_3d(None)]).pieces


def _light(sun: Sun, ambient: Ambient) -> Variables:
    return {
        "in_render": True,
        "sun_direction": sun.direction,
        "sun_color": sun.color,
        "sky_color": ambient.sky,
        "ground_color": ambient.ground,
    }


def _depths(pieces: Sequence[Piece], view: View, size: Expr) -> Expr:
    draws = [Seen(piece, view).draw(DEPTH, cull="none") for piece in pieces]
    return fx.raster(*draws, size=size, format="r32f", clear=view.camera.far)


@dataclass(frozen=True)
class _Scene:
    pieces: tuple[Piece, ...]
    view: View
    shadows: Variables
    fog: Fog | None
    background: Expr
    size: Expr
    mirror_size: Expr

    @classmethod
    def shadowed(cls, pieces: Sequence[Piece], view: View, sun: Sun) -> Variables:
        casters = [piece for piece in pieces if piece.casts_shadow]
        if not (sun.shadows and casters):
            return {}
        camera, side = sun_camera(sun, view.main.target)
        return map_variables(_depths(casters, replace(view, camera=camera, padded=False), side), camera)

    def _seen(self, piece: Piece, view: View, **reads: Expr) -> Seen:
        receives = piece.receives_shadow and bool(self.shadows)
        given = {**self.shadows, **reads, "receives_shadow": receives, "camera_far": view.camera.far}
        return Seen(piece, view, given)

    def _shade(self, piece: Piece) -> Expr:
        rgb = fx.mix(piece.color.rgb, self.fog.color.rgb, self.fog.amount) if self.fog else piece.color.rgb
        return fx.clamp(rgb, 0, _BRIGHTEST)

    def _draws(self, piece: Piece, seen: Seen, alpha: fx.Value = 1, keep: fx.Value = True) -> list[Draw]:
        if piece.mode != "blend":
            return [seen.draw(vector(self._shade(piece), alpha), keep)]
        color = vector(self._shade(piece), 1) * fx.clamp(piece.alpha)
        inside = [] if piece.sides == "front" else [seen.draw(color, keep, "over", "front")]
        return [*inside, seen.draw(color, keep, "over", "back")]

    def _backdrop(self, view: View, sign: int) -> Draw:
        """Drawn last and farthest, so that it is shaded only where nothing hides it."""
        sight = view.sight(view.camera.way_to(fx.screen(), view.camera.far))
        color = bind(bind(self.background, **sight, uv=fx.screen()), **view.light)
        alpha = fx.clamp(color.a)
        pixel = vector(fx.clamp(color.rgb, 0, _BRIGHTEST) * alpha, alpha * sign)
        corner = vector(fx.variable("corner", "vec2"), 1 - 2.0**-22, 1)
        return Draw(pixel, mesh=_BACKDROP, vertex=corner, depth="test")

    def _layers(self, view: View, pieces: Sequence[Piece], with_depth: bool) -> list[Draw]:
        solid, clear = list[Draw](), list[Draw]()
        for piece in pieces:
            draws = self._draws(piece, self._seen(piece, view), DEPTH if with_depth else 1)
            (clear if piece.mode == "blend" else solid).extend(draws)
        return [*solid, self._backdrop(view, -1 if with_depth else 1), *clear]

    def _mirror(self, piece: Piece) -> Expr:
        camera, point, up = self.view.camera, piece.transform.position, piece.transform.normal(UP)
        height = fx.dot(camera.eye - point, up)
        floor = vector(select(height < 0, -up, up), -fx.maximum(abs(height), 1e-3))
        view = replace(self.view, camera=camera.mirrored(point, up), floor=floor)
        shown = [each for each in self.pieces if each.reflected and not _reads(each, OPAQUE, MIRROR)]
        # With depth, though none is read, so that the shaders are those of the opaque scene.
        return fx.raster(*self._layers(view, shown, with_depth=True), size=self.mirror_size, format="rgba16f")

    def _late(self, piece: Piece) -> bool:
        return piece.mode == "blend" or _reads(piece, OPAQUE, MIRROR)

    def _opaque(self) -> Expr:
        early = [piece for piece in self.pieces if not self._late(piece)]
        return fx.raster(*self._layers(self.view, early, with_depth=True), size=self.size)

    def _reading(self, piece: Piece) -> Seen:
        if not _reads(piece, OPAQUE, MIRROR):
            return self._seen(piece, self.view, **({OPAQUE: self._opaque()} if self._late(piece) else {}))
        mirror = {MIRROR: self._mirror(piece)} if _reads(piece, MIRROR) else {}
        return self._seen(piece, self.view, **mirror, **{OPAQUE: self._opaque()})

    def picture(self) -> Expr:
        if not any(_reads(piece, OPAQUE, MIRROR) for piece in self.pieces):
            return fx.raster(*self._layers(self.view, self.pieces, False), size=self.size, format="rgba16f")
        behind = fx.sample(self._opaque(), fx.to_image(fx.screen()), "nearest")
        draws = [Draw(vector(behind.rgb, select(behind.a > 0, 1, -behind.a)))]
        # A new image has a new depth buffer, so the opaque scene's depth is tested in the shader.
        in_front = fx.variable("opaque_depth", "float") >= DEPTH
        for piece in sorted(filter(self._late, self.pieces), key=lambda piece: piece.mode == "blend"):
            for draw in self._draws(piece, self._reading(piece), keep=in_front):
                draws.append(replace(draw, keep=bind(draw.keep, opaque_depth=depth_in(behind, fx.lift(1e9)))))
        return fx.raster(*draws, size=self.size, format="rgba16f")

    def geometry(self) -> Expr:
        draws = [
            self._reading(piece).draw(vector(NORMAL, DEPTH)) for piece in self.pieces if piece.mode != "blend"
        ]
        return fx.raster(*draws, clear=vector(0, 0, 0, self.view.camera.far))


@node("Scene", synonyms=("3d scene", "viewport", "draw 3d", "rasterize 3d", "g-buffer"))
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
    """Draw objects as a camera sees them. What is not wired has a default; with no objects, a sphere.

    Its outputs are ordinary fields, so any 2D node is a post effect. `depth` is in metres along the camera's
    axis, and `normal` is in the world; where nothing is, they are the camera's `far` and zero. Blended
    objects have neither, and come last, in the order of their wires. `background` can read `view_direction`.

    `supersample` draws up to 4 by 4 points a pixel. `smooth_edges` blurs along edges, at far less cost.
    Reflections are drawn at `reflection_scale` times the size.
    """
    camera, sun, pieces = camera or DEFAULT_CAMERA, sun or sun_node(), _pieces(objects)
    view = View(camera, camera, _light(sun, ambient or ambient_light()))
    factor = fx.clamp(fx.convert(supersample, "float"), 1, 4)
    size = fx.resolution() * factor
    mirror_size = fx.ceil(size * fx.clamp(reflection_scale, 0.01, 1))
    scene = _Scene(pieces, view, _Scene.shadowed(pieces, view, sun), fog, background, size, mirror_size)
    drawn = scene.picture()
    image = select(factor > 1, averaged(drawn, factor), drawn)
    color = smoothed(image) if smooth_edges else read_back(image, here(), fx.pixel_art())
    if smooth_edges:
        color = select(fx.pixel_art(), read_back(image, here(), True), color)
    surface = read_back(scene.geometry(), here(), True)
    return Rendered(fx.unpremultiply(color), surface.w, surface.xyz)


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
    camera = (camera or DEFAULT_CAMERA).shaped(extent.x / extent.y)
    view = View(camera, camera, _light(sun_node(), ambient_light()), padded=False)
    return fx.sample(_depths(_pieces(objects), view, extent), fx.uv(), "nearest").x
