"""The passes that draw a 3D scene. Each runs only if something reads it.

    shadow map (depth only) ─┬─ main pass ───────────────┬─ late pass
                             └─ a mirror's reflection ───┘

The main pass writes colour, and the surface's normal and depth, as two attachments. The late pass exists only
if an object reads the scene, as water does. It starts from the main pass's images and depth buffer, and adds
those objects and all blended ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from fxloom import node as fx
from fxloom.node import Attachment, Draw, Expr, Framebuffer, Mesh, bind, select, vector
from fxloom_nodes.scene3d.blending import BRIGHTEST, blended_color, solid_color
from fxloom_nodes.scene3d.camera_view import CameraView, Variables
from fxloom_nodes.scene3d.cameras import Camera
from fxloom_nodes.scene3d.draw_order import back_to_front
from fxloom_nodes.scene3d.light_shadows import RECEIVES, atlas_variables, shadow_casting
from fxloom_nodes.scene3d.lights import Fog, Sun
from fxloom_nodes.scene3d.pieces import Light
from fxloom_nodes.scene3d.placed_pieces import PlacedPiece
from fxloom_nodes.scene3d.scene_reads import MIRROR, OPAQUE, soft_fade
from fxloom_nodes.scene3d.shadow_maps import map_variables, sun_camera
from fxloom_nodes.scene3d.surface import DEPTH, NORMAL
from fxloom_nodes.scene3d.transforms import UP
from fxloom_nodes.scene3d.views import PieceInView

_SURFACE = vector(NORMAL, DEPTH)
_BACKDROP = Mesh([0, 1, 2], corner=[(-1, -1), (3, -1), (-1, 3)])


def _reads(placed: PlacedPiece, *names: str) -> bool:
    fields = placed.piece.color, placed.piece.alpha, placed.piece.normal
    return any(fx.depends_on(field, name) for field in fields for name in names)


def _reads_scene(placed: PlacedPiece) -> bool:
    return _reads(placed, OPAQUE, MIRROR)


def _solid(pieces: Sequence[PlacedPiece]) -> list[PlacedPiece]:
    return [placed for placed in pieces if placed.piece.mode != "blend"]


def _blended(pieces: Sequence[PlacedPiece]) -> list[PlacedPiece]:
    return [placed for placed in pieces if placed.piece.mode in ("blend", "mixed")]


def _same_sample(image: Expr) -> Expr:
    """Read an image of the pass's own size at the sample being shaded."""
    return fx.sample(image, fx.to_image(fx.screen()), "nearest")


def depths(pieces: Sequence[PlacedPiece], view: CameraView, size: Expr) -> Expr:
    """An image of the distance to the nearest surface, in metres along the camera's axis."""
    draws = [PieceInView(placed, view).draw(DEPTH, cull="none") for placed in pieces]
    return fx.raster(*draws, size=size, format="r32f", clear=view.camera.far)


@dataclass(frozen=True)
class ScenePasses:
    pieces: Sequence[PlacedPiece]
    view: CameraView
    sun: Sun
    fog: Fog | None
    background: Expr
    size: Expr
    mirror_size: Expr
    lights: Sequence[Light]

    @property
    def color(self) -> Expr:
        """The premultiplied colour of each sample. Light that was added has no alpha."""
        return self._final.colors[0]

    @property
    def solid_surfaces(self) -> Expr:
        """The normal of the solid surface at each sample, and its depth in w."""
        return self._final.colors[1]

    def all_surfaces(self) -> Expr:
        """As `solid_surfaces`, but with the blended surfaces that are in front. That takes another pass."""
        blended = [
            replace(draw, blend="replace", depth="write")
            for placed in _blended(self.pieces)
            if placed.piece.blending != "multiply"
            for draw in self._with_scene_reads(placed).draws(_SURFACE, placed.piece.alpha > 0, "over")
        ]
        if not blended:
            return self.solid_surfaces
        solid = Draw(_same_sample(self.solid_surfaces))
        drawn = fx.render_pass(
            solid, *blended, attachments=[Attachment()], size=self.size, depth=self._final.depth
        )
        return drawn.colors[0]

    @property
    def _format(self) -> fx.RasterFormat:
        """llvmpipe rounds 16-bit floats down at each blend, which would dim the many layers of particles."""
        return "hdr" if any(placed.part.count is not None for placed in _blended(self.pieces)) else "rgba16f"

    @cached_property
    def _final(self) -> Framebuffer:
        if not any(_reads_scene(placed) or self._is_soft(placed) for placed in self.pieces):
            draws = self._layers(self.view, _solid(self.pieces), _blended(self.pieces), with_depth=False)
            return self._pass(draws, self._format)
        behind, surfaces = map(_same_sample, self._opaque.colors)
        draws = [Draw(vector(behind.rgb, select(behind.a > 0, 1, -behind.a)), extra_colors=[surfaces])]
        for placed in filter(_reads_scene, _solid(self.pieces)):
            draws += self._with_scene_reads(placed).draws(
                vector(solid_color(placed.piece, self.fog), 1), extra_colors=[_SURFACE]
            )
        blended = {
            placed: self._blended_draws(
                placed, self._with_scene_reads(placed.in_blend_order), self._is_soft(placed)
            )
            for placed in _blended(self.pieces)
        }
        return self._pass(draws + back_to_front(blended, self.view.camera), self._format, self._opaque.depth)

    def _is_soft(self, placed: PlacedPiece) -> bool:
        return placed.piece.soft_distance is not None and bool(_solid(self.pieces))

    @cached_property
    def _opaque(self) -> Framebuffer:
        """The main pass as objects read it. Alpha holds the depth in metres, so that one read gives both."""
        early = [placed for placed in self.pieces if not _reads_scene(placed)]
        return self._pass(self._layers(self.view, _solid(early), [], with_depth=True), "rgba32f")

    def _pass(self, draws: Sequence[Draw], format: fx.RasterFormat, depth: Expr | None = None) -> Framebuffer:
        attachments = Attachment(format), Attachment(clear=vector(0, 0, 0, self.view.camera.far))
        return fx.render_pass(*draws, attachments=attachments, size=self.size, depth=depth)

    @cached_property
    def _casters(self) -> list[PlacedPiece]:
        return [placed for placed in self.pieces if placed.piece.casts_shadow]

    def _shadow_view(self, camera: Camera) -> CameraView:
        return replace(self.view, camera=camera, padded=False, is_shadow_map=True)

    @cached_property
    def _light_shadows(self) -> Variables:
        if not ((lights := shadow_casting(self.lights)) and self._casters):
            return {}
        return atlas_variables(
            lights, lambda camera, size: depths(self._casters, self._shadow_view(camera), size)
        )

    @cached_property
    def _shadows(self) -> Variables:
        if not (self.sun.shadows and self._casters):
            return {}
        camera, side = sun_camera(self.sun, self.view.camera.target)
        view = self._shadow_view(camera)
        draws = [PieceInView(placed, view).draw(fx.lift(0), cull="none") for placed in self._casters]
        return map_variables(fx.render_pass(*draws, size=side).depth, camera)

    def _mirror(self, placed: PlacedPiece) -> Expr:
        camera, transform = self.view.camera, placed.piece.transform
        up = transform.normal(UP)
        height = fx.dot(camera.eye - transform.position, up)
        floor = vector(select(height < 0, -up, up), -fx.maximum(abs(height), 1e-3))
        view = replace(self.view, camera=camera.mirrored(transform.position, up), floor=floor)
        shown = [each for each in self.pieces if each.piece.reflected and not _reads_scene(each)]
        # Nothing reads this depth. Writing it lets the mirror share its shaders with the main pass.
        draws = self._layers(view, _solid(shown), _blended(shown), with_depth=True)
        return fx.raster(*draws, size=self.mirror_size, format=self._format)

    def _in_view(self, placed: PlacedPiece, view: CameraView, **reads: Expr) -> PieceInView:
        receives = placed.piece.receives_shadow and bool(self._shadows)
        given = {**self._shadows, **reads, "receives_shadow": receives, "camera_far": view.camera.far}
        if placed.piece.receives_shadow and self._light_shadows:
            given |= {**self._light_shadows, RECEIVES: True}
        return PieceInView(placed, view, given)

    def _with_scene_reads(self, placed: PlacedPiece) -> PieceInView:
        reads = {OPAQUE: self._opaque.colors[0]} if _reads(placed, OPAQUE) or self._is_soft(placed) else {}
        if _reads(placed, MIRROR):
            reads[MIRROR] = self._mirror(placed)
        return self._in_view(placed, self.view, **reads)

    def _layers(
        self, view: CameraView, solid: Sequence[PlacedPiece], blended: Sequence[PlacedPiece], with_depth: bool
    ) -> list[Draw]:
        draws, surface = list[Draw](), [_SURFACE] if view is self.view else []
        for placed in solid:
            color = vector(solid_color(placed.piece, self.fog), DEPTH if with_depth else 1)
            draws += self._in_view(placed, view).draws(color, extra_colors=surface)
        draws.append(self._backdrop(view, -1 if with_depth else 1))
        unsorted = {
            placed: self._blended_draws(placed, self._in_view(placed.in_blend_order, view))
            for placed in blended
        }
        return draws + back_to_front(unsorted, view.camera)

    def _blended_draws(self, placed: PlacedPiece, seen: PieceInView, soft: bool = False) -> list[Draw]:
        piece = placed.piece
        color = blended_color(piece, self.fog, soft_fade(piece.soft_distance if soft else None))
        return seen.blended_draws(color)

    def _backdrop(self, view: CameraView, sign: int) -> Draw:
        """Return the background's draw. It comes last and lies farthest, so hidden pixels are not shaded."""
        variables = view.view_variables(view.camera.eye_offset(fx.screen(), view.camera.far))
        color = bind(bind(self.background, **variables, uv=fx.screen()), **view.light)
        color = bind(color, **view.camera_variables())
        alpha = fx.clamp(color.a)
        pixel = vector(fx.clamp(color.rgb, 0, BRIGHTEST) * alpha, alpha * sign)
        corner = vector(fx.variable("corner", "vec2"), 1 - 2.0**-22, 1)
        return Draw(pixel, mesh=_BACKDROP, vertex=corner, depth="test")
