"""Drawing a 3D scene. Each of these is an image, made only if something reads it:

the shadow map ─┬─ the opaque scene ───────┬─ the picture
                └─ a mirror's reflection ──┘  (with the objects that read the two before it)
depth and normals
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from fxloom import node as fx
from fxloom.node import Draw, Expr, Mesh, bind, select, vector
from fxloom_nodes.scene3d.draw_order import back_to_front
from fxloom_nodes.scene3d.lights import Fog, Sun
from fxloom_nodes.scene3d.scene_coverage import with_samples
from fxloom_nodes.scene3d.scene_reads import MIRROR, OPAQUE, depth_in
from fxloom_nodes.scene3d.shadow_maps import map_variables, sun_camera
from fxloom_nodes.scene3d.surface import DEPTH, NORMAL
from fxloom_nodes.scene3d.transforms import UP
from fxloom_nodes.scene3d.views import Placed, Seen, Variables, View

_BRIGHTEST = 60_000
"""A 16-bit float holds little more."""
_BACKDROP = Mesh([0, 1, 2], corner=[(-1, -1), (3, -1), (-1, 3)])


def _reads(placed: Placed, *names: str) -> bool:
    fields = placed.piece.color, placed.piece.alpha, placed.piece.normal
    return any(fx.depends_on(field, name) for field in fields for name in names)


def _reads_scene(placed: Placed) -> bool:
    return _reads(placed, OPAQUE, MIRROR)


def _solid(things: Sequence[Placed]) -> list[Placed]:
    return [placed for placed in things if placed.piece.mode != "blend"]


def _blended(things: Sequence[Placed]) -> list[Placed]:
    return [placed for placed in things if placed.piece.mode in ("blend", "mixed")]


def depths(things: Sequence[Placed], view: View, size: Expr) -> Expr:
    draws = [Seen(placed, view).draw(DEPTH, cull="none") for placed in things]
    return fx.raster(*draws, size=size, format="r32f", clear=view.camera.far)


@dataclass(frozen=True)
class Scene:
    things: Sequence[Placed]
    view: View
    sun: Sun
    fog: Fog | None
    background: Expr
    size: Expr
    mirror_size: Expr

    def picture(self) -> Expr:
        """Premultiplied colour."""
        if not any(map(_reads_scene, self.things)):
            draws = self._layers(self.view, _solid(self.things), _blended(self.things), with_depth=False)
            return fx.raster(*draws, size=self.size, format="rgba16f")
        behind = fx.sample(self._opaque, fx.to_image(fx.screen()), "nearest")
        draws = [Draw(vector(behind.rgb, select(behind.a > 0, 1, -behind.a)))]
        # A new image has a new depth buffer, so the opaque scene's depth is tested in the shader.
        in_front = fx.variable("opaque_depth", "float") >= DEPTH
        late = list[Draw]()
        for placed in filter(_reads_scene, _solid(self.things)):
            late += self._reading(placed).draws(vector(self._fogged(placed), 1), in_front)
        blended = {
            placed: self._blended_draws(placed, self._reading(placed), in_front)
            for placed in _blended(self.things)
        }
        late += back_to_front(blended, self.view.camera)
        opaque_depth = depth_in(behind, fx.lift(1e9))
        draws += [replace(draw, keep=bind(draw.keep, opaque_depth=opaque_depth)) for draw in late]
        return fx.raster(*draws, size=self.size, format="rgba16f")

    def geometry(self) -> Expr:
        """The normal of the solid surface at each pixel's centre, and its depth in w."""
        return fx.raster(*self._geometry_draws, clear=vector(0, 0, 0, self.view.camera.far))

    def sampled_geometry(self, factor: Expr) -> Expr:
        """As `geometry`, but a pixel that is empty there takes any surface that coloured it."""
        draws = [replace(draw, count=select(factor > 1, draw.count, 0)) for draw in self._geometry_draws]
        for placed in _blended(self.things):
            pixel, seen = vector(NORMAL, DEPTH), self._reading(placed)
            draws += [
                replace(draw, blend="replace", depth="write")
                for draw in seen.draws(pixel, placed.piece.alpha > 0, "over")
            ]
        samples, centers = fx.raster(*draws, size=self.size), self.geometry()
        return select(
            (factor > 1) | bool(_blended(self.things)), with_samples(centers, samples, factor), centers
        )

    @cached_property
    def _geometry_draws(self) -> list[Draw]:
        surface = vector(NORMAL, DEPTH)
        return [draw for placed in _solid(self.things) for draw in self._reading(placed).draws(surface)]

    @cached_property
    def _shadows(self) -> Variables:
        casters = [placed for placed in self.things if placed.piece.casts_shadow]
        if not (self.sun.shadows and casters):
            return {}
        camera, side = sun_camera(self.sun, self.view.camera.target)
        return map_variables(depths(casters, replace(self.view, camera=camera, padded=False), side), camera)

    @cached_property
    def _opaque(self) -> Expr:
        early = [placed for placed in self.things if not _reads_scene(placed)]
        return fx.raster(*self._layers(self.view, _solid(early), [], with_depth=True), size=self.size)

    def _mirror(self, placed: Placed) -> Expr:
        camera, transform = self.view.camera, placed.piece.transform
        up = transform.normal(UP)
        height = fx.dot(camera.eye - transform.position, up)
        floor = vector(select(height < 0, -up, up), -fx.maximum(abs(height), 1e-3))
        view = replace(self.view, camera=camera.mirrored(transform.position, up), floor=floor)
        shown = [each for each in self.things if each.piece.reflected and not _reads_scene(each)]
        # With depth, though none is read, so that the shaders are those of the opaque scene.
        draws = self._layers(view, _solid(shown), _blended(shown), with_depth=True)
        return fx.raster(*draws, size=self.mirror_size, format="rgba16f")

    def _seen(self, placed: Placed, view: View, **reads: Expr) -> Seen:
        receives = placed.piece.receives_shadow and bool(self._shadows)
        given = {**self._shadows, **reads, "receives_shadow": receives, "camera_far": view.camera.far}
        return Seen(placed, view, given)

    def _reading(self, placed: Placed) -> Seen:
        reads = {OPAQUE: self._opaque} if _reads(placed, OPAQUE) else {}
        if _reads(placed, MIRROR):
            reads[MIRROR] = self._mirror(placed)
        return self._seen(placed, self.view, **reads)

    def _layers(
        self, view: View, solid: Sequence[Placed], blended: Sequence[Placed], with_depth: bool
    ) -> list[Draw]:
        draws = list[Draw]()
        for placed in solid:
            draws += self._seen(placed, view).draws(vector(self._fogged(placed), DEPTH if with_depth else 1))
        draws.append(self._backdrop(view, -1 if with_depth else 1))
        unsorted = {placed: self._blended_draws(placed, self._seen(placed, view)) for placed in blended}
        return draws + back_to_front(unsorted, view.camera)

    def _fogged(self, placed: Placed) -> Expr:
        rgb, fog = placed.piece.color.rgb, self.fog
        return fx.clamp(fx.mix(rgb, fog.color.rgb, fog.amount) if fog else rgb, 0, _BRIGHTEST)

    def _blended_draws(self, placed: Placed, seen: Seen, keep: fx.Value = True) -> list[Draw]:
        color = vector(self._fogged(placed), 1) * fx.clamp(placed.piece.alpha)
        inside = [] if placed.piece.sides == "front" else seen.draws(color, keep, "over", "front")
        return [*inside, *seen.draws(color, keep, "over", "back")]

    def _backdrop(self, view: View, sign: int) -> Draw:
        """Drawn last and farthest, so that it is shaded only where nothing hides it."""
        sight = view.sight(view.camera.way_to(fx.screen(), view.camera.far))
        color = bind(bind(self.background, **sight, uv=fx.screen()), **view.light)
        alpha = fx.clamp(color.a)
        pixel = vector(fx.clamp(color.rgb, 0, _BRIGHTEST) * alpha, alpha * sign)
        corner = vector(fx.variable("corner", "vec2"), 1 - 2.0**-22, 1)
        return Draw(pixel, mesh=_BACKDROP, vertex=corner, depth="test")
