"""Nodes that make a flat surface look carved by a height field: bump mapping and parallax occlusion.

Both measure the surface by screen-space derivatives and not by its tangents. So heights are in metres under
any uv, tiling or projection.
"""

from typing import NamedTuple

from fxloom import node as fx
from fxloom.node import Expr, Field, Float, Number, Vec2, Vec3, cross, ddx, ddy, dot, node, port, select
from fxloom_nodes.common.axes import reciprocal_or_zero
from fxloom_nodes.common.defaults import STAR, TEST_CARD
from fxloom_nodes.filter.relief import height_of
from fxloom_nodes.math.derivatives import needing_pixels
from fxloom_nodes.scene3d.primitives import check_count
from fxloom_nodes.scene3d.surface import MESH_NORMAL, POINT, POSITION, VIEW, at, at_vertex_name
from fxloom_nodes.scene3d.transforms import clamp_world

MAX_STEPS = 256
_LOWEST_VIEW = 0.1
"""The least cosine between the view and the normal. It bounds the shift where a surface is seen edge on."""


class ParallaxOutputs(NamedTuple):
    out: Field
    offset: Vec2


def _pixel_gradients(normal: Expr) -> tuple[Expr, Expr]:
    """Return the gradients of the pixel's x and y along the surface, in pixels to a metre.

    See Mikkelsen, "Bump mapping unparametrized surfaces on the GPU" (2010).
    """
    right, down = ddx(POSITION), ddy(POSITION)
    factor = reciprocal_or_zero(dot(right, cross(down, normal)))
    return cross(down, normal) * factor, cross(normal, right) * factor


def _uv_change(change: Expr) -> Expr:
    """Remove the jump of whole tiles from a derivative of uv, which a `tile` downstream has at its seams."""
    return change - fx.floor(change + 0.5)


@node("Shading", synonyms=("normal from height", "bump map", "height to normal 3d", "surface gradient"))
def bump(
    height: Number = port(STAR, 0, 1),
    depth: Float = port(0.02, 0, 0.5),
    normal: Vec3 = port(MESH_NORMAL, -1, 1),
) -> Vec3:
    """The normal of a surface that is raised by `height` × `depth` metres, for an object's `normal`.

    The height can be any field: a picture, a pattern or `noise_3d`. It needs no tangents. Wire a `normal_map`
    or another `bump` to `normal` to add to it.
    """
    level, base = height_of(height), fx.normalize(clamp_world(normal))
    # The field is evaluated again one pixel away. Its own derivatives would show blocks of 2 by 2 pixels.
    here = {name: each for name, each in POINT.items() if each.type not in ("int", "bool")}

    def evaluated(point: dict[str, Expr]) -> Expr:
        at_vertices = {at_vertex_name(name): each for name, each in point.items()}
        return clamp_world(fx.bind(level, **point, **at_vertices))

    slope = fx.vector(0, 0, 0)
    for derivative, gradient in zip((ddx, ddy), _pixel_gradients(base), strict=True):
        beside = {
            name: fx.convert(fx.vector(each) + derivative(each), each.type) for name, each in here.items()
        }
        beside["uv"] = fx.uv() + _uv_change(derivative(fx.uv()))
        slope += gradient * (evaluated(beside) - evaluated(here))
    return needing_pixels(fx.normalize(base - clamp_world(slope * clamp_world(depth))))


@node(
    "Shading", synonyms=("parallax occlusion mapping", "pom", "relief mapping", "bump offset", "fake depth")
)
def parallax(
    source: Field = port(TEST_CARD),
    height: Number = port(STAR, 0, 1),
    depth: Float = port(0.1, 0, 1),
    steps: int = port(16, 1, 64),
) -> ParallaxOutputs:
    """Show `source` as if it lay on a relief under the surface: at a `height` of 0, `depth` metres below it.

    A height of 1 is the surface itself. Each pixel follows its ray down in `steps` steps, and reads `height`
    at each, so put a slow flat field through `mipmaps` first. Both fields may read uv or `position_3d`.
    `offset` is the shift in uv, to `warp` more fields by. Outlines and the render's depth stay flat.
    """
    count, level = check_count(steps, "steps", maximum=MAX_STEPS), fx.clamp(height_of(height))
    facing = dot(VIEW, MESH_NORMAL)
    travel = (MESH_NORMAL * facing - VIEW) * (clamp_world(depth) / fx.maximum(abs(facing), _LOWEST_VIEW))
    by_x, by_y = (dot(travel, gradient) for gradient in _pixel_gradients(MESH_NORMAL))
    uv_travel = clamp_world(_uv_change(ddx(fx.uv())) * by_x + _uv_change(ddy(fx.uv())) * by_y)

    def along_ray(field: Expr, share: fx.Value) -> Expr:
        return at(field, POSITION + travel * share, uv=fx.uv() + uv_travel * share)

    # Every pixel takes every step, even after its ray has hit. So the places that it reads change smoothly
    # between pixels, and derivatives inside `height` stay valid. FXC refuses them if a loop ends early.
    def march(index: Expr, hit: Expr, last_gap: Expr) -> list[Expr]:
        share = fx.convert(index, "float") / count
        gap = 1 - share - along_ray(level, share)
        crossing = share + gap / fx.maximum(last_gap - gap, 1e-9) / count
        return [select(gap <= 0, fx.minimum(hit, fx.maximum(crossing, 0)), hit), fx.maximum(gap, 0)]

    hit, _ = fx.loop(count + 1, [1, 0], march)
    hit = needing_pixels(hit)
    return ParallaxOutputs(along_ray(source, hit), uv_travel * hit)
