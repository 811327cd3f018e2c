"""The nodes that emit and simulate 3D particles."""

from typing import Any, Literal

from fxloom import node as fx
from fxloom.node import Bool, Expr, Float, Int, Ports, Vec3, hints, node, port, vector
from fxloom_nodes.common.directions import from_y_axis, unit_or
from fxloom_nodes.common.polygons import clamp_safe
from fxloom_nodes.particles.collisions import Collider3D, Response, unused_by_response
from fxloom_nodes.particles.emitter_shapes import SHAPE_INPUTS, Shape, in_cone, point_in
from fxloom_nodes.particles.emitters import Emitter3D, Launch, varied
from fxloom_nodes.particles.events import Event, end_of_sub_emitter, event_schedule, unused_by_event
from fxloom_nodes.particles.flight import Forces
from fxloom_nodes.particles.mesh_points import point_on_mesh
from fxloom_nodes.particles.schedule import Timing, clock_schedule, end_of_emitter
from fxloom_nodes.particles.simulation import AUTO, Particles3D, Physics, simulate
from fxloom_nodes.scene3d.meshes import Mesh3D
from fxloom_nodes.scene3d.surface import POSITION
from fxloom_nodes.scene3d.transforms import UP, Transform

_Surface = Literal["plane", "sphere", "box", "height", "shape"]
_SURFACE_INPUTS = {
    "plane": {"position", "rotation"},
    "sphere": {"position", "radius"},
    "box": {"position", "rotation", "size"},
    "height": {"height"},
    "shape": {"shape"},
}


def _unused(inputs: dict[str, set[str]], chosen: str) -> list[str]:
    return sorted(set().union(*inputs.values()) - inputs[chosen])


def _emitter_ports(shape: Shape = "point") -> Ports:
    return Ports({}, {"out": "emitter3d"}, unused=_unused(SHAPE_INPUTS, shape))


@node(
    "Particles",
    synonyms=("spawn", "burst", "explosion", "fountain", "particle source", "emit from mesh"),
    ports=_emitter_ports,
    ends=end_of_emitter,
    hints=[hints.Gizmo(None, rotation=None, scale=None)],
)
def emitter_3d(
    mesh: Mesh3D | None,
    position: Vec3 = port((0, 0, 0), -10, 10, uniform=True),
    shape: Shape = "point",
    radius: Float = port(0.5, 0, 5),
    size: Vec3 = port((1, 1, 1), 0, 10),
    fill: Float = port(1, 0, 1),
    offset: Vec3 = port((0, 0, 0), -5, 5),
    rate: Float = port(200, 0, 2000, uniform=True),
    rate_over_distance: Float = port(0, 0, 100, uniform=True),
    burst: Int = port(0, 0, 1000, uniform=True),
    interval: Float = port(0, 0, 4, uniform=True),
    trigger: Bool = port(True, uniform=True),
    delay: Float = port(0, 0, 4, uniform=True),
    lifetime: Float = port(1.5, 0, 5),
    lifetime_variation: Float = port(0.3, 0, 1),
    direction: Vec3 = port((0, 1, 0), -1, 1),
    spread: Float = port(60, 0, 360),
    speed: Float = port(1, 0, 20),
    speed_variation: Float = port(0.5, 0, 1),
    velocity: Vec3 = port((0, 0, 0), -10, 10),
    inherit_velocity: Float = port(0, -1, 1, uniform=True),
    seed: Int = port(0, 0, 100, uniform=True),
    period: Float = port(0, 0, 10, uniform=True),
) -> Emitter3D:
    """Emit `rate` particles a second from a shape at `position` plus `offset`, for `particles_3d` to move.

    `burst` more come at once when `trigger` turns on, and every `interval` seconds while it stays on.
    `rate_over_distance` more come for each metre that `position` moves. None come before `delay` seconds.

    The shape's y axis points along `direction`. `fill` is 0 for its surface or rim, and 1 for all of it. If a
    `mesh` is wired, posed or not, particles are born on its surface instead. They leave a point or a box
    along `direction`, and a sphere, a ring or a mesh outwards, within a cone `spread` degrees wide. A `cone`
    starts them on a disc, and fans them out by their place on it.

    They leave at `speed` metres a second, with `velocity` added, and `inherit_velocity` times the emitter's
    own. A variation reduces its value by a random fraction, up to that much. With a `period` in seconds and a
    steady rate the same particles repeat, so that the effect loops.
    """
    if mesh:
        place, normal, *_ = point_on_mesh(mesh)
        heading = from_y_axis(in_cone(spread), normal)
    else:
        up = unit_or(clamp_safe(direction), UP)
        place, heading = (from_y_axis(v, up) for v in point_in(shape, radius, size, fill, spread))
    launched = heading * varied(clamp_safe(speed), speed_variation, 2) + velocity
    timing = Timing(rate, rate_over_distance, burst, interval, trigger, period, delay)
    launch = Launch(place + offset, launched, varied(lifetime, lifetime_variation, 3), seed)
    return Emitter3D(clock_schedule(timing, position, inherit_velocity), launch)


def _particles_in_game(
    game: hints.Game, emitter: Emitter3D | None, prewarm: bool, **inputs: Any
) -> Particles3D:
    """Nothing is known of where a game's node has been, and a missile must not start in a cloud."""
    is_carried = emitter is not None and game.moves(emitter.schedule.center)
    return particles_3d(emitter, prewarm=prewarm and not is_carried, **inputs)


@node(
    "Particles",
    synonyms=("particle system", "simulate", "gravity", "forces", "physics"),
    hints=[hints.GameInput(_particles_in_game)],
)
def particles_3d(
    emitter: Emitter3D | None,
    force: Vec3 = port((0, 0, 0), -20, 20),
    drag: Float = port(0, 0, 10),
    wind: Vec3 = port((0, 0, 0), -10, 10),
    colliders: list[Collider3D] = port([]),
    capacity: Int = port(AUTO, 1, 65536, uniform=True),
    prewarm: bool = True,
) -> Particles3D:
    """Simulate an emitter's particles, for `draw_particles_3d` or `trail_3d` to draw.

    `force` accelerates them, in metres a second squared; gravity is (0, −9.8, 0). `drag` is the rate per
    second at which they approach the velocity of the `wind`. All three are fields, read at each particle,
    such as `curl_noise_3d`, `vortex_3d` and `attractor_3d`. With `prewarm` the emitter has always been
    running, so time 0 is not empty.

    An `auto` `capacity` has room for all that the emitter can keep alive, up to 2,097,152. When a capacity
    that you set is full, a new particle replaces the oldest.
    """
    physics = Physics(emitter or emitter_3d(None), Forces(force, drag, wind), tuple(colliders), prewarm)
    return simulate(Particles3D, physics, capacity)


@node(
    "Particles",
    synonyms=("spawn on death", "spawn on collision", "gpu event", "child particles", "splash"),
    ports=unused_by_event("emitter3d"),
    ends=end_of_sub_emitter,
)
def sub_emitter_3d(
    parents: Particles3D | None,
    emitter: Emitter3D | None,
    event: Event = "death",
    count: Float = port(8, 0, 200),
    impacts: Int = port(1, 1, 8, uniform=True),
    inherit_velocity: Float = port(0, -1, 1, uniform=True),
) -> Emitter3D:
    """Emit `count` particles where each of the `parents` has its death, its birth or an impact.

    For `flight`, emit `count` a second from each while it lives. The `emitter` gives their shape, velocity
    and lifetime; its position, rates and bursts are not used. A parent's first `impacts` count, and there the
    emitter is turned so that up is away from the surface. `count` is a field of the parent, and a fraction is
    a chance.
    """
    schedule = event_schedule(parents or particles_3d(None), event, count, impacts, inherit_velocity)
    return Emitter3D(schedule, (emitter or emitter_3d(None)).launch)


def _collider_ports(surface: _Surface = "plane", response: Response = "bounce") -> Ports:
    unused = [*_unused(_SURFACE_INPUTS, surface), *unused_by_response(response)]
    return Ports({}, {"out": "collider3d"}, unused=unused)


def _box_distance(point: Expr, size: Expr) -> Expr:
    outside = abs(point) - abs(clamp_safe(size)) / 2
    return fx.length(fx.maximum(outside, 0)) + fx.minimum(fx.maximum(*fx.split(outside)), 0)


@node(
    "Particles",
    synonyms=("collision", "bounce", "floor", "obstacle", "kill zone", "height field"),
    ports=_collider_ports,
    hints=[hints.Gizmo(None, scale=None)],
)
def collider_3d(
    surface: _Surface = "plane",
    position: Vec3 = port((0, 0, 0), -10, 10),
    rotation: Vec3 = port((0, 0, 0), -180, 180),
    radius: Float = port(0.7, 0, 10),
    size: Vec3 = port((1, 1, 1), 0, 10),
    height: Float = port(0, -10, 10),
    shape: Float = port(fx.length(POSITION) - 0.7),
    response: Response = "bounce",
    bounce: Float = port(0.5, 0, 1),
    friction: Float = port(0.2, 0, 1),
    particle_radius: Float = port(0, 0, 1),
    invert: bool = False,
) -> Collider3D:
    """A surface on which the particles of `particles_3d` bounce, stick or die.

    A `plane`, a `sphere` and a `box` lie where the meshes of those names do, for the same `position` and
    `rotation`. A `height` is the y of the ground, and a `shape` is a signed distance; both are fields of
    `position_3d`. `invert` makes the other side solid, to keep particles in.

    `bounce` is the fraction of the speed into the surface that comes back. `friction` slows particles along
    it: at 1 they stay on a slope of 45 degrees. They touch at `particle_radius` from it.
    """
    side, placed = -1 if invert else 1, Transform.of(position, rotation, 1)
    distances = {
        "plane": fx.dot(POSITION - placed.position, placed.vector(UP)),
        "sphere": fx.length(POSITION - placed.position) - abs(clamp_safe(radius)),
        "box": _box_distance(placed.inverse_point(POSITION), size),
        "height": POSITION.y - height,
        "shape": shape,
    }
    gap = clamp_safe(distances[surface]) * side - clamp_safe(particle_radius)
    normal = placed.vector(vector(0, side, 0)) if surface == "plane" else None
    return Collider3D(gap, response, bounce, friction, normal, surface not in ("plane", "height"))
