"""Drawing 3D particles: each is a copy of a card or of a mesh, and all are one object of the scene."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from fxloom import node as fx
from fxloom.node import Color, Curve, Expr, Float, Gradient, bind, clamp, cross, node, port, vector
from fxloom_nodes.color.ramps import sample_curve
from fxloom_nodes.common.axes import UNIT_AXES, Axes
from fxloom_nodes.common.directions import rotated_about, unit_or
from fxloom_nodes.common.plane import direction
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.particles.cards import (
    NO_SPRITE,
    dot_card,
    for_pixels,
    proportions_of,
    sprite_card,
    tint_of,
    turned,
)
from fxloom_nodes.particles.emitter_shapes import random_direction
from fxloom_nodes.particles.fields import Particle, particle_random
from fxloom_nodes.particles.objects_3d import Blend3D, Look, Varyings, shaded_as_ball
from fxloom_nodes.particles.previews import PREVIEWS_3D
from fxloom_nodes.particles.simulation import Particles3D
from fxloom_nodes.particles.systems_3d import particles_3d
from fxloom_nodes.scene3d.billboards import SCREEN_AXES, billboard_axes, metres_per_pixel, on_screen
from fxloom_nodes.scene3d.instancing import copies_of
from fxloom_nodes.scene3d.meshes import Material, Mesh3D, Part, part_of
from fxloom_nodes.scene3d.objects import Object3D, group_objects
from fxloom_nodes.scene3d.pieces import SOLID_ALPHA
from fxloom_nodes.scene3d.shading import MATERIAL_SHADING
from fxloom_nodes.scene3d.surface import BASE_COLOR, position_variables
from fxloom_nodes.scene3d.transforms import UP

Facing = Literal["auto", "camera", "upright", "velocity", "ground", "tumbling"]

_X, _Z = UNIT_AXES.x, UNIT_AXES.z
_CORNERS = (0, 0), (1, 0), (1, 1), (0, 1)
_CARD_DEPTH = 0.6
"""How far a card's normal stands out of it, where a corner is √2 from the centre. It shades as a ball."""
_SALT = 56


@cache
def _quad() -> Part:
    positions, uvs = [(x - 0.5, y - 0.5, 0) for x, y in _CORNERS], [(x, 1 - y) for x, y in _CORNERS]
    quad = part_of([0, 1, 2, 0, 2, 3], positions, (0, 0, 1), uvs, corner=_CORNERS)
    return replace(quad, material=Material(color=fx.rgba(1)))


@dataclass(frozen=True)
class _Pose:
    """One particle's size and rotation, in the vertex stage."""

    particle: Particle
    size: Expr
    degrees: Expr
    tail: Expr
    """The vector by which it is stretched: from the end of its tail to itself."""

    def axes(self, facing: Facing) -> Axes:
        """Return the particle's frame, turned by its angle. Under `velocity`, +x leads."""
        if facing == "tumbling":
            axis, id = self.particle.read(random_direction(_SALT)), self.particle.id
            degrees = self.degrees + 360 * particle_random(id, _SALT)
            return Axes(*(rotated_about(each, axis, degrees) for each in UNIT_AXES))
        if facing == "velocity":
            ahead = unit_or(self.particle.velocity, _X)
            side = unit_or(cross(ahead, UP), _Z)
            frame = Axes(ahead, cross(side, ahead), side)
            return Axes(ahead, *(rotated_about(each, ahead, self.degrees) for each in frame[1:]))
        frame = (
            Axes(_X, -_Z, UP)
            if facing == "ground"
            else billboard_axes("upright" if facing == "upright" else "camera")
        )
        turn = direction(self.degrees)
        return Axes(frame.vector(vector(turn, 0)), frame.vector(vector(-turn.y, turn.x, 0)), frame.z)


def _as_mesh(part: Part, pose: _Pose, facing: Facing) -> Part:
    axes = pose.axes("tumbling" if facing == "auto" else facing)
    if facing == "ground":  # A mesh stands on the ground, where a card lies on it.
        axes = Axes(axes.x, axes.z, -axes.y)
    offset, ahead = axes.vector(part.position) * pose.size, unit_or(pose.tail, 0)
    behind = clamp(0.5 - 0.5 * fx.dot(offset, ahead) / fx.maximum(part.radius * pose.size, 1e-9))
    return replace(
        part,
        position=pose.particle.position + offset - pose.tail * behind,
        unposed_position=None,
        normal=axes.vector(part.normal),
        tangent=vector(axes.vector(part.tangent.xyz), part.tangent.w),
        radius=part.radius * pose.size,
        spread=None if part.spread is None else part.spread * pose.size,
    )


def _as_card(
    part: Part, pose: _Pose, facing: Facing, sprite: Expr, aspect: Expr, softness: Expr, varyings: Varyings
) -> tuple[Part, Expr]:
    """Return a card's geometry and its colour. It is laid out in pixels, as a 2D particle's is."""
    particle, axis = pose.particle, vector(1, 0)
    pixel = metres_per_pixel(particle.position)
    if facing in ("auto", "camera", "velocity"):
        axes, axis = SCREEN_AXES, direction(pose.degrees)
        velocity, tail = (on_screen(each, particle.position) for each in (particle.velocity, pose.tail))
    else:
        axes = pose.axes(facing)
        velocity, tail = (
            vector(fx.dot(each, axes.x), fx.dot(each, axes.y)) for each in (particle.velocity, pose.tail)
        )
    forward, height, length = unit_or(velocity, (1, 0)), pose.size / pixel, fx.length(tail) / pixel
    if sprite is NO_SPRITE:
        card = dot_card(height, length, forward, clamp(particle.read(softness)), varyings)
    else:
        axis = turned(axis, forward) if facing == "velocity" else axis
        extent = height * proportions_of(sprite, particle.read(aspect))
        card = sprite_card(
            for_pixels(particle, varyings).bind_to(sprite), extent, axis, length, forward, varyings
        )
    bulge = unit_or(card.corner, 0) * 2**0.5
    placed = replace(
        part,
        position=particle.position + axes.vector(vector(card.corner * pixel, 0)),
        normal=axes.vector(vector(bulge, _CARD_DEPTH)),
        tangent=vector(axes.vector(vector(axis, 0)), 1),
    )
    return placed, card.color


@node(
    "Particles",
    synonyms=("render particles", "billboards", "stretched billboards", "mesh particles", "soft particles"),
    hints=PREVIEWS_3D,
)
def draw_particles_3d(
    particles: Particles3D | None,
    mesh: Mesh3D | None,
    size: Float = port(0.15, 0, 4),
    size_over_life: Curve = port(((0, 1), (1, 1))),
    color: Color = port("#ffffff"),
    color_over_life: Gradient = port(((0.5, "#ffffff"), (1, "#ffffff00"))),
    intensity: Float = port(1, 0, 8),
    softness: Float = port(1, 0, 1),
    sprite: Color = port(NO_SPRITE),
    aspect: Float = port(0, 0, 4),
    angle: Float = port(0, -180, 180),
    spin: Float = port(0, -720, 720),
    facing: Facing = "auto",
    stretch: Float = port(0, 0, 0.2),
    blend: Blend3D = "over",
    shading: Literal["auto", "unlit", "lit"] = "auto",
    shadows: Literal["auto", "off", "on"] = "auto",
    soft_distance: Float = port(0.1, 0, 2, uniform=True),
    sort_offset: Float = port(0, -10, 10, uniform=True),
) -> Object3D:
    """Particles as an object for a `render`: dots of some `softness`, a `sprite`, or copies of a `mesh`.

    `size` is a card's height in metres, or a mesh's scale. It and `color` are fields read at the particle,
    and are multiplied by their values over life. A sprite is `aspect` times as wide, or at 0 keeps its
    proportions. On a mesh it multiplies the material's colour. A particle turns from `angle` at `spin`
    degrees a second, and trails back over `stretch` seconds of flight.

    Under `auto`, cards face the `camera` and are unlit, and meshes are `tumbling`, lit, and have shadows. An
    `upright` one turns only about y. With `velocity` its +x leads, and `ground` lays a card flat.

    `over` and `premultiplied` blend from far to near, `add` sums light, `multiply` tints the scene, and
    `cutout` is solid where alpha is a half or more. What blends fades out over the last `soft_distance`
    metres in front of the scene. Among other objects they are sorted by their emitter, as if it were
    `sort_offset` nearer.
    """
    system, is_flat = particles or particles_3d(None), mesh is None
    is_lit = not is_flat if shading == "auto" else shading == "lit"
    has_shadows = not is_flat if shadows == "auto" else shadows == "on"
    emitter = system.physics.emitter
    look = Look(blend, soft_distance, has_shadows, emitter.schedule.center, sort_offset, emitter.linger)

    def object_of(original: Part) -> Object3D:
        part, number, inner_index = copies_of(original, system.count)
        back, varyings = system.count - 1 - number, Varyings()
        this = system.newest(fx.maximum(back, 0))
        scale = clamp(this.read(size) * sample_curve(size_over_life, this.progress), 0, 1e4)
        tail = this.velocity * clamp(this.read(stretch), 0, fx.maximum(this.age, 0))
        pose = _Pose(this, scale, clamp_safe(this.read(angle)) + clamp_safe(this.read(spin)) * this.age, tail)
        tint = tint_of(this.read(color), color_over_life, this.progress, this.read(intensity))
        if is_flat:
            part, surface = _as_card(part, pose, facing, sprite, aspect, softness, varyings)
        else:
            part = part.rewritten(
                lambda each: this.bind_to(each, **position_variables(this.position), instance=inner_index)
            )
            part = _as_mesh(part, pose, facing)
            surface = fx.rgba(1) if sprite is NO_SPRITE else for_pixels(this, varyings).bind_to(sprite)
        pixel_tint = varyings(tint)
        albedo = fx.rgba(BASE_COLOR.rgb * surface.rgb * pixel_tint.rgb, BASE_COLOR.a * surface.a)
        if is_lit:
            albedo = shaded_as_ball(albedo) if is_flat else bind(MATERIAL_SHADING, base_color=albedo)
        part = replace(
            part,
            shown=part.shown & (back >= 0) & this.alive & (tint.a > 0) & (scale > 0),
            copy=fx.convert(number, "int"),
            origin=this.position,
            varyings=varyings.values,
        )
        alpha = fx.lift(1) if fx.always(tint.a >= SOLID_ALPHA) else pixel_tint.a
        return look.object(Mesh3D((part,)), albedo, alpha, is_flat)

    return group_objects([object_of(part) for part in (mesh.parts if mesh else [_quad()])])
