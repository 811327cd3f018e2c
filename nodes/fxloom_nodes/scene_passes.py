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
from fxloom_nodes.lights_3d import Fog, Sun
from fxloom_nodes.scene_reads import MIRROR, OPAQUE, depth_in
from fxloom_nodes.shadow_maps import map_variables, sun_camera
from fxloom_nodes.surface import DEPTH, NORMAL
from fxloom_nodes.transforms_3d import UP
from fxloom_nodes.views import Placed, Seen, Variables, View

_BRIGHTEST = 60_000
"""A 16-bit float holds little more."""
_BACKDROP = Mesh([0, 1, 2], corner=[(-1, -1), (3, -1), (-1, 3)])


def _reads(placed: Placed, *names: str) -> bool:
    fields = placed.piece.color, placed.piece.alpha, placed.piece.normal
    return any(fx.depends_on(field, name) for field in fields for name in names)


def _is_blended(placed: Placed) -> bool:
    return placed.piece.mode == "blend"


def _is_late(placed: Placed) -> bool:
    return _is_blended(placed) or _reads(placed, OPAQUE, MIRROR)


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
        if not any(_reads(placed, OPAQUE, MIRROR) for placed in self.things):
            draws = self._layers(self.view, self.things, with_depth=False)
            return fx.raster(*draws, size=self.size, format="rgba16f")
        behind = fx.sample(self._opaque, fx.to_image(fx.screen()), "nearest")
        draws = [Draw(vector(behind.rgb, select(behind.a > 0, 1, -behind.a)))]
        # A new image has a new depth buffer, so the opaque scene's depth is tested in the shader.
        in_front = fx.variable("opaque_depth", "float") >= DEPTH
        for placed in sorted(filter(_is_late, self.things), key=_is_blended):
            for draw in self._draws(placed, self._reading(placed), keep=in_front):
                draws.append(replace(draw, keep=bind(draw.keep, opaque_depth=depth_in(behind, fx.lift(1e9)))))
        return fx.raster(*draws, size=self.size, format="rgba16f")

    def geometry(self) -> Expr:
        """The normal, and the depth in w."""
        solid = [placed for placed in self.things if not _is_blended(placed)]
        draws = [self._reading(placed).draw(vector(NORMAL, DEPTH)) for placed in solid]
        return fx.raster(*draws, clear=vector(0, 0, 0, self.view.camera.far))

    @cached_property
    def _shadows(self) -> Variables:
        casters = [placed for placed in self.things if placed.piece.casts_shadow]
        if not (self.sun.shadows and casters):
            return {}
        camera, side = sun_camera(self.sun, self.view.camera.target)
        return map_variables(depths(casters, replace(self.view, camera=camera, padded=False), side), camera)

    @cached_property
    def _opaque(self) -> Expr:
        early = [placed for placed in self.things if not _is_late(placed)]
        return fx.raster(*self._layers(self.view, early, with_depth=True), size=self.size)

    def _mirror(self, placed: Placed) -> Expr:
        camera, transform = self.view.camera, placed.piece.transform
        up = transform.normal(UP)
        height = fx.dot(camera.eye - transform.position, up)
        floor = vector(select(height < 0, -up, up), -fx.maximum(abs(height), 1e-3))
        view = replace(self.view, camera=camera.mirrored(transform.position, up), floor=floor)
        shown = [each for each in self.things if each.piece.reflected and not _reads(each, OPAQUE, MIRROR)]
        # With depth, though none is read, so that the shaders are those of the opaque scene.
        return fx.raster(*self._layers(view, shown, with_depth=True), size=self.mirror_size, format="rgba16f")

    def _seen(self, placed: Placed, view: View, **reads: Expr) -> Seen:
        receives = placed.piece.receives_shadow and bool(self._shadows)
        given = {**self._shadows, **reads, "receives_shadow": receives, "camera_far": view.camera.far}
        return Seen(placed, view, given)

    def _reading(self, placed: Placed) -> Seen:
        reads = {OPAQUE: self._opaque} if _reads(placed, OPAQUE) else {}
        if _reads(placed, MIRROR):
            reads[MIRROR] = self._mirror(placed)
        return self._seen(placed, self.view, **reads)

    def _layers(self, view: View, things: Sequence[Placed], with_depth: bool) -> list[Draw]:
        solid, clear = list[Draw](), list[Draw]()
        for placed in things:
            draws = self._draws(placed, self._seen(placed, view), DEPTH if with_depth else 1)
            (clear if _is_blended(placed) else solid).extend(draws)
        return [*solid, self._backdrop(view, -1 if with_depth else 1), *clear]

    def _draws(self, placed: Placed, seen: Seen, alpha: fx.Value = 1, keep: fx.Value = True) -> list[Draw]:
        piece, fog = placed.piece, self.fog
        rgb = fx.mix(piece.color.rgb, fog.color.rgb, fog.amount) if fog else piece.color.rgb
        rgb = fx.clamp(rgb, 0, _BRIGHTEST)
        if not _is_blended(placed):
            return [seen.draw(vector(rgb, alpha), keep)]
        color = vector(rgb, 1) * fx.clamp(piece.alpha)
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
