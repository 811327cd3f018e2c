"""Drawing 2D particles: a quad for each, oldest first, all in one draw call."""

from typing import Literal

from fxloom import node as fx
from fxloom.node import (
    Color,
    Curve,
    Draw,
    Expr,
    Float,
    Gradient,
    bind,
    clamp,
    interpolate,
    node,
    port,
    select,
    vector,
)
from fxloom_nodes.color.ramps import sample_curve
from fxloom_nodes.common.neighbors import sample_current
from fxloom_nodes.common.plane import direction, from_plane
from fxloom_nodes.common.quads import (
    QUADS_PER_BATCH,
    copies_per_quad,
    copy_offset,
    original_quad,
    quad_batch,
)
from fxloom_nodes.filter.bloom import add_light
from fxloom_nodes.particles.cards import (
    NO_SPRITE,
    dot_card,
    for_pixels,
    is_constant,
    proportions_of,
    sprite_card,
    tint_of,
    turned,
)
from fxloom_nodes.particles.previews import PREVIEWS_2D
from fxloom_nodes.particles.simulation import Particles2D
from fxloom_nodes.particles.systems_2d import particles_2d

Blend2D = Literal["over", "add"]


def _uv_step(size: Expr, size_over_life: Curve, proportions: Expr) -> Expr:
    """How far a sprite's uv moves in a pixel, if all particles have one size. That spares mip levels."""
    extent = size * size_over_life.stops[0][1] * proportions
    if fx.is_uniform(extent) and is_constant(size_over_life):
        return 1 / fx.maximum(extent * fx.canvas().y * fx.zoom(), 1e-3)
    return vector(0, 0)


def clip_position(pixel: Expr, shown: Expr) -> Expr:
    """Return a vertex in clip space, given its place in real pixels from the top left."""
    return vector(select(shown, pixel / fx.resolution() * (2, -2) + (-1, 1), -2), 0, 1)


def tinted(color: Expr, tint: Expr) -> Expr:
    """Return a pixel's colour times a tint of the vertex stage, premultiplied."""
    return interpolate(vector(tint.rgb, 1) * tint.a) * vector(color.rgb, 1) * color.a


def drawn_on(base: Expr, draw: Draw) -> Expr:
    """Lay a draw of premultiplied colours over `base`, or add its light."""
    drawn = sample_current(fx.raster(draw), fx.pixel_art())
    if draw.blend == "add":
        return add_light(base, fx.rgba(drawn.rgb), fx.lift(1))
    return fx.unpremultiply(drawn + fx.premultiply(base) * (1 - drawn.a))


@node(
    "Particles",
    synonyms=("render particles", "sprites", "billboards", "streaks", "additive"),
    hints=PREVIEWS_2D,
)
def draw_particles_2d(
    particles: Particles2D | None,
    size: Float = port(0.04, 0, 0.5),
    size_over_life: Curve = port(((0, 1), (1, 1))),
    color: Color = port("#ffb454"),
    color_over_life: Gradient = port(((0.5, "#ffffff"), (1, "#ffffff00"))),
    intensity: Float = port(1, 0, 8),
    softness: Float = port(1, 0, 1),
    sprite: Color = port(NO_SPRITE),
    aspect: Float = port(0, 0, 4),
    angle: Float = port(0, -180, 180),
    spin: Float = port(0, -720, 720),
    facing: Literal["fixed", "velocity"] = "fixed",
    stretch: Float = port(0, 0, 0.2),
    blend: Blend2D = "over",
    base: Color = port("#00000000"),
) -> Color:
    """Draw particles on `base`, as dots of some `softness` or as a `sprite`, if one is wired.

    `size` is a particle's height in canvas heights. It and `color` are fields read at the particle, and are
    multiplied by their values over life. A sprite is `aspect` times as wide, or at 0 keeps its proportions.
    It turns from `angle` at `spin` degrees a second. With `facing` on `velocity` its right side leads. A dot
    or a sprite trails back over `stretch` seconds of flight.

    `over` lays newer particles on older ones. `add` sums their light, and where `base` is clear takes alpha
    from the brightness, as `add_light` does.
    """
    system = particles or particles_2d(None)
    back = system.count - 1 - original_quad()
    this = system.newest(fx.maximum(back, 0))
    speed = fx.length(this.velocity)
    forward = select(speed > 1e-9, this.velocity / fx.maximum(speed, 1e-9), vector(1, 0))

    pixels = fx.canvas().y * fx.zoom()
    height = clamp(this.read(size) * sample_curve(size_over_life, this.progress), 0, 100) * pixels
    tail = clamp(fx.minimum(this.read(stretch), this.age) * speed, 0, 100) * pixels
    tint = tint_of(this.read(color), color_over_life, this.progress, this.read(intensity))

    if sprite is NO_SPRITE:
        card = dot_card(height, tail, forward, clamp(this.read(softness)), interpolate)
    else:
        axis = direction(this.read(angle) + this.read(spin) * this.age)
        axis = turned(axis, forward) if facing == "velocity" else axis
        proportions = proportions_of(sprite, this.read(aspect))
        flat = bind(sprite, on_mesh=False, uv_step=_uv_step(size, size_over_life, proportions))
        per_pixel = for_pixels(this, interpolate).bind_to(flat)
        card = sprite_card(per_pixel, height * proportions, axis, tail, forward, interpolate)

    middle = from_plane(this.position)
    middle = fx.to_image(middle + copy_offset(middle)) * fx.resolution()
    middle = select(fx.pixel_art(), fx.floor(middle) + 0.5, middle)
    vertex = clip_position(
        middle + card.corner * (1, -1), (back >= 0) & this.alive & (tint.a > 0) & (height > 0)
    )
    count = fx.ceil(system.count * copies_per_quad() / QUADS_PER_BATCH)
    draw = Draw(tinted(card.color, tint), mesh=quad_batch(), vertex=vertex, count=count, blend=blend)
    return drawn_on(base, draw)
