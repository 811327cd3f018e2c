"""The nodes that emit and simulate 2D particles."""

from typing import Literal

from fxloom import node as fx
from fxloom.node import Bool, Float, Int, Ports, Vec2, hints, node, port
from fxloom_nodes.common.plane import direction, perpendicular, point
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.generate.shapes import circle
from fxloom_nodes.particles.collisions import Collider2D, Response, unused_by_response
from fxloom_nodes.particles.emitters import Emitter2D, Launch, varied
from fxloom_nodes.particles.events import Event, end_of_sub_emitter, event_schedule, unused_by_event
from fxloom_nodes.particles.fields import ID, particle_random
from fxloom_nodes.particles.flight import Forces
from fxloom_nodes.particles.schedule import Timing, clock_schedule, end_of_emitter
from fxloom_nodes.particles.simulation import AUTO, Particles2D, Physics, simulate

_Surface = Literal["plane", "shape", "height"]
_SURFACE_INPUTS = {"plane": ("position", "angle"), "shape": ("shape",), "height": ("height",)}

_AUTOMATIC_CAPACITY = hints.Migration(
    1, lambda inputs: {"capacity": "auto"} if inputs.get("capacity") == 2048 else {}
)
"""Version 1 saved its default, 2048, as if the user had chosen it."""


@node(
    "Particles",
    synonyms=("spawn", "burst", "explosion", "fountain", "particle source"),
    ends=end_of_emitter,
    hints=[hints.PointHandle("position")],
)
def emitter_2d(
    position: Vec2 = port((0, 0), -1, 1, uniform=True),
    offset: Vec2 = port((0, 0), -1, 1),
    rate: Float = port(200, 0, 2000, uniform=True),
    burst: Int = port(0, 0, 1000, uniform=True),
    interval: Float = port(0, 0, 4, uniform=True),
    trigger: Bool = port(True, uniform=True),
    lifetime: Float = port(1.5, 0, 5),
    lifetime_variation: Float = port(0.3, 0, 1),
    angle: Float = port(90, -180, 180),
    spread: Float = port(360, 0, 360),
    speed: Float = port(0.3, 0, 3),
    speed_variation: Float = port(0.5, 0, 1),
    velocity: Vec2 = port((0, 0), -2, 2),
    seed: Int = port(0, 0, 100, uniform=True),
    period: Float = port(0, 0, 10, uniform=True),
    rate_over_distance: Float = port(0, 0, 500, uniform=True),
    inherit_velocity: Float = port(0, -1, 1, uniform=True),
    delay: Float = port(0, 0, 4, uniform=True),
) -> Emitter2D:
    """Emit `rate` particles a second at `position` plus `offset`, for `particles_2d` to move.

    `burst` more come at once when `trigger` turns on, and every `interval` seconds while it stays on.
    `rate_over_distance` more come for each canvas height that `position` moves. None come before `delay`
    seconds. Each leaves at `speed` canvas heights a second, in a fan `spread` degrees wide about `angle`,
    with `velocity` added, and `inherit_velocity` times the emitter's own. A variation reduces its value by a
    random fraction, up to that much. These are fields, read where the particle is born.

    For an area, wire `point_in_shape` or `point_in_picture` to `offset`. With a `period` in seconds and a
    steady rate the same particles repeat, so that the effect loops.
    """
    heading = direction(angle + clamp_safe(spread) * (particle_random(ID, 1) - 0.5))
    launched = heading * varied(clamp_safe(speed), speed_variation, 2) + velocity
    timing = Timing(rate, rate_over_distance, burst, interval, trigger, period, delay)
    launch = Launch(offset, launched, varied(lifetime, lifetime_variation, 3), seed)
    return Emitter2D(clock_schedule(timing, position, inherit_velocity), launch)


@node(
    "Particles",
    synonyms=("particle system", "simulate", "gravity", "forces", "physics"),
    hints=[_AUTOMATIC_CAPACITY],
)
def particles_2d(
    emitter: Emitter2D | None,
    force: Vec2 = port((0, 0), -4, 4),
    drag: Float = port(0, 0, 10),
    wind: Vec2 = port((0, 0), -2, 2),
    capacity: Int = port(AUTO, 1, 65536, uniform=True),
    prewarm: bool = True,
    colliders: list[Collider2D] = port([]),
) -> Particles2D:
    """Simulate an emitter's particles, for `draw_particles_2d` or `trail_2d` to draw.

    `force` accelerates them, in canvas heights a second squared. `drag` is the rate per second at which they
    approach the velocity of the `wind`. All three are fields, read at each particle. With `prewarm` the
    emitter has always been running, so time 0 is not empty.

    An `auto` `capacity` has room for all that the emitter's rate, bursts and lifetime can keep alive, up to
    2,097,152. When a capacity that you set is full, a new particle replaces the oldest.
    """
    physics = Physics(emitter or emitter_2d(), Forces(force, drag, wind), tuple(colliders), prewarm)
    return simulate(Particles2D, physics, capacity)


@node(
    "Particles",
    synonyms=("spawn on death", "spawn on collision", "gpu event", "child particles", "splash"),
    ports=unused_by_event("emitter2d"),
    ends=end_of_sub_emitter,
)
def sub_emitter_2d(
    parents: Particles2D | None,
    emitter: Emitter2D | None,
    event: Event = "death",
    count: Float = port(8, 0, 200),
    impacts: Int = port(1, 1, 8, uniform=True),
    inherit_velocity: Float = port(0, -1, 1, uniform=True),
) -> Emitter2D:
    """Emit `count` particles where each of the `parents` has its death, its birth or an impact.

    For `flight`, emit `count` a second from each while it lives. The `emitter` gives their offset, velocity
    and lifetime; its position, rates and bursts are not used. A parent's first `impacts` count, and there the
    emitter is turned so that up is away from the surface. `count` is a field of the parent, and a fraction is
    a chance.
    """
    schedule = event_schedule(parents or particles_2d(None), event, count, impacts, inherit_velocity)
    return Emitter2D(schedule, (emitter or emitter_2d()).launch)


def _collider_ports(surface: _Surface = "plane", response: Response = "bounce") -> Ports:
    others = [name for kind, names in _SURFACE_INPUTS.items() if kind != surface for name in names]
    return Ports({}, {"out": "collider2d"}, unused=[*others, *unused_by_response(response)])


@node(
    "Particles",
    synonyms=("collision", "bounce", "floor", "obstacle", "kill zone"),
    ports=_collider_ports,
    hints=[hints.PointHandle("position")],
)
def collider_2d(
    surface: _Surface = "plane",
    position: Vec2 = port((0, -0.3), -1, 1),
    angle: Float = port(0, -180, 180),
    shape: Float = port(circle()),
    height: Float = port(-0.3, -1, 1),
    response: Response = "bounce",
    bounce: Float = port(0.5, 0, 1),
    friction: Float = port(0.2, 0, 1),
    particle_radius: Float = port(0, 0, 0.1),
    invert: bool = False,
) -> Collider2D:
    """A surface on which the particles of `particles_2d` bounce, stick or die.

    A `plane` is a floor through `position`, tilted by `angle`. A `shape` is any signed distance, such as a
    `circle` or a picture's `distance_field`. A `height` is the y of the ground, as a field. `invert` makes
    the other side solid, to keep particles in.

    `bounce` is the fraction of the speed into the surface that comes back. `friction` slows particles along
    it: at 1 they stay on a slope of 45 degrees. They touch at `particle_radius` from it.
    """
    side = -1 if invert else 1
    normal = perpendicular(direction(angle)) * side
    distances = {
        "plane": fx.dot(point() - clamp_safe(position), normal),
        "shape": shape * side,
        "height": (point().y - height) * side,
    }
    gap = clamp_safe(distances[surface]) - clamp_safe(particle_radius)
    return Collider2D(
        gap, response, bounce, friction, normal if surface == "plane" else None, surface == "shape"
    )
