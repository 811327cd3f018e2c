"""What the pictures of the particle and trail nodes in the reference show."""

from typing import Any

from uses import SPRITE, Use, use

_FOUNTAIN = use("emitter_2d", position=[0, -0.4], spread=40, speed=1.6, speed_variation=0.3)
_FALLING = use("particles_2d", emitter=_FOUNTAIN, force=[0, -2])
_SWIRLING = use("particles_2d", emitter=use("emitter_2d", rate=1200), wind=use("curl_noise"), drag=1.5)


def _specks(offset: Use, speed: float = 0, **look: Any) -> Use:
    emitter = use("emitter_2d", offset=offset, rate=1400, speed=speed)
    return use("draw_particles_2d", size=0.025, particles=use("particles_2d", emitter=emitter), **look)


def _fountain(**look: Any) -> Use:
    return use("draw_particles_2d", **look, particles=_FALLING)


_FLAT = {
    "emitter_2d": use("draw_particles_2d", size=0.04, particles=use("particles_2d", emitter=_FOUNTAIN)),
    "particles_2d": use("draw_particles_2d", size=0.02, particles=_SWIRLING),
    "draw_particles_2d": _fountain(size=0.025, stretch=0.1, blend="add"),
    "particle": _fountain(softness=0, color=use("gradient_map", value=use("particle", "random"))),
    "particle_motion_2d": _fountain(
        softness=0,
        color=use("gradient_map", value=use("length", value=use("particle_motion_2d", "velocity"))),
    ),
    "point_in_shape": _specks(use("point_in_shape")),
    "point_in_picture": _specks(use("point_in_picture", image=SPRITE)),
    "at_particle_origin_2d": _specks(
        use("point_in_picture", image=SPRITE),
        0.03,
        softness=0,
        color=use("at_particle_origin_2d", source=SPRITE),
    ),
}


def _trails(particles: Use, **look: Any) -> Use:
    return use("trail_2d", width=0.02, length=0.3, segments=9, **look, particles=particles)


_RAIN = use("emitter_2d", position=[0, 0.5], angle=-90, spread=30, rate=25, lifetime=2.5)
_ROCKETS = use(
    "particles_2d",
    emitter=use("emitter_2d", position=[0, -0.6], spread=80, speed=0.9, rate=4, lifetime=0.9),
)
_SHELL = use("emitter_2d", speed=0.25, speed_variation=0, lifetime=0.9)
_SHELLS = use("particles_2d", emitter=use("sub_emitter_2d", parents=_ROCKETS, emitter=_SHELL, count=24))
_EVENTS = {
    "collider_2d": _trails(
        use(
            "particles_2d",
            emitter=_RAIN,
            force=[0, -1],
            colliders=[
                use(
                    "collider_2d",
                    surface="shape",
                    shape=use("circle", center=[0, -0.3], radius=0.2),
                    bounce=0.7,
                )
            ],
        )
    ),
    "sub_emitter_2d": _trails(_SHELLS),
    "parent_particle": _trails(_SHELLS, color=use("gradient_map", value=use("parent_particle", "random"))),
    "trail_2d": use("trail_2d", width=0.12, length=0.8),
    "trail_point": use(
        "trail_2d", width=0.12, length=0.8, color=use("gradient_map", value=use("trail_point", "along"))
    ),
}

_ORANGE = "#ffb454"
_CAMERA = use("orbit_camera", target=[0, 0.8, 0], elevation=15)


def _seen(thing: Use) -> Use:
    return use("render", objects=[thing], camera=_CAMERA)


def _dots(emitter: Use, look: dict[str, Any] | None = None, **flight: Any) -> Use:
    particles = use("particles_3d", emitter=emitter, **flight)
    plain = {"size": 0.06, "softness": 0.3, "color": _ORANGE}
    return _seen(use("draw_particles_3d", particles=particles, **plain | (look or {})))


def _ribbons(emitter: Use, **flight: Any) -> Use:
    particles = use("particles_3d", emitter=emitter, **flight)
    return _seen(use("trail_3d", particles=particles, width=0.04, color=_ORANGE, segments=10))


_GRAVITY = [0, -9.8, 0]
_SPOUT = use("emitter_3d", speed=6, spread=30, rate=60)
_CLOUD = use("emitter_3d", position=[0, 0.8, 0], shape="sphere", radius=1, speed=0, rate=100)
_PIN = use("model", height=1.9)
_POSED = use("pose", mesh=_PIN, pose=use("clip", time=0.5))
_SPEED = use("divide", a=use("length", value=use("particle_motion_3d", "velocity")), b=6)
_STARS = use("emitter_3d", spread=360, speed=0.6, speed_variation=0, lifetime=0.9)
_LAUNCHES = use("particles_3d", emitter=use("emitter_3d", speed=2, spread=120, rate=4, lifetime=0.8))
_SOLID = {
    "emitter_3d": _dots(use("emitter_3d", shape="cone", rate=600)),
    "particles_3d": _dots(use("emitter_3d", speed=6, spread=30, rate=500), force=_GRAVITY),
    "draw_particles_3d": _dots(_SPOUT, {"mesh": use("box_3d"), "size": 0.16}, force=_GRAVITY),
    "particle_motion_3d": _dots(
        _SPOUT, {"size": 0.15, "color": use("gradient_map", value=_SPEED)}, force=_GRAVITY
    ),
    "point_on_mesh": _dots(
        use("emitter_3d", mesh=_PIN, speed=0, rate=1500), {"color": use("point_on_mesh", "color", mesh=_PIN)}
    ),
    "collider_3d": _ribbons(_SPOUT, force=_GRAVITY, colliders=[use("collider_3d")]),
    "sub_emitter_3d": _ribbons(use("sub_emitter_3d", parents=_LAUNCHES, emitter=_STARS, count=30)),
    "curl_noise_3d": _ribbons(_CLOUD, wind=use("curl_noise_3d", size=1), drag=10),
    "vortex_3d": _ribbons(_CLOUD, wind=use("vortex_3d"), drag=10),
    "attractor_3d": _ribbons(_CLOUD, force=use("attractor_3d", center=[0, 0.8, 0])),
    "joint": use(
        "render",
        objects=[
            use("object_3d", mesh=_POSED),
            use(
                "object_3d",
                mesh=use("sphere_3d", radius=0.12),
                color=_ORANGE,
                offset=use("joint", mesh=_POSED),
                depth_test=False,
            ),
        ],
        camera=_CAMERA,
    ),
    "trail_3d": use("render", objects=[use("trail_3d", width=0.3, length=0.8, color=_ORANGE)]),
}

EXAMPLES_PARTICLES = {**_FLAT, **_EVENTS, **_SOLID}
