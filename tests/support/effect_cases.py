"""3D particle effects for the engines' tests. In each, `it` is what is exported."""

from graphing import node, wire
from scenes import formula
from world_cases import staged

SOLID = [[0, "#ffffff"], [1, "#ffffff"]]
"""A gradient that never fades, so that a picture is the same in any colour space."""


def _drawn(particles, **inputs):
    return node("draw_particles_3d", particles=wire(particles), color_over_life=SOLID, **inputs)


def _trail(**inputs):
    return node("trail_3d", color_along=SOLID, blend="cutout", segments=6, **inputs)


def _joined(*ids):
    return node("group_objects", objects=list(map(wire, ids)))


BURST_SECONDS = 1.3
"""When the last child of `burst` has died."""


def burst():
    """Sorted squares that bounce, leave trails, and break into tumbling cubes."""
    steady = {"lifetime_variation": 0, "spread": 120}
    content = staged(
        ["it"],
        source=node("emitter_3d", position=[0, 0.5, 0], rate=0, burst=12, speed=5, lifetime=0.8, **steady),
        floor=node("collider_3d"),
        flight=node("particles_3d", emitter=wire("source"), force=[0, -15, 0], colliders=[wire("floor")]),
        own=node("particle"),
        hue=formula("color(a, 1 - a, 0.2, 1)", "own.random"),
        square=formula("color(1, 1, 1, max(abs(uv.x - 0.5), abs(uv.y - 0.5)) < 0.35 ? 1 : 0)"),
        squares=_drawn("flight", size=0.6, color=wire("hue"), sprite=wire("square"), soft_distance=0),
        trails=_trail(particles=wire("flight"), color="#ffff00", length=0.3),
        shard=node("emitter_3d", lifetime=0.5, **steady),
        breaking=node(
            "sub_emitter_3d", parents=wire("flight"), emitter=wire("shard"), event="impact", count=2
        ),
        shards=node("particles_3d", emitter=wire("breaking")),
        cube=node("box_3d"),
        cubes=_drawn("shards", mesh=wire("cube"), size=0.2, color="#ff00ff", shading="unlit", shadows="off"),
        it=_joined("squares", "trails", "cubes"),
    )
    content["canvas"]["duration"] = BURST_SECONDS
    return content


def flight_path(time):
    return -2.5 + 5 * time, 0.5, 1 - 2 * time


MISSILE_ROTATION = (20, -70, 15)
MISSILE_LIFETIME = 0.6


def missile(in_render):
    """In the export, the game's node takes the place of a path that is far from the render's."""
    path = "vec3(-2.5 + 5 * time, 0.5, 1 - 2 * time)" if in_render else "vec3(50, time, 0)"
    source = {"rate": 30, "rate_over_distance": 4, "lifetime": MISSILE_LIFETIME, "lifetime_variation": 0}
    turned = {"rotation": list(MISSILE_ROTATION)} if in_render else {}
    return staged(
        ["it"],
        path=formula(path),
        node=node("game_transform", position=wire("path"), **turned),
        source=node("emitter_3d", position=wire("node.out"), **source),
        flight=node("particles_3d", emitter=wire("source"), force=[0, 6, 0], prewarm=not in_render),
        smoke=_drawn("flight", size=0.2, sprite="#ffffff", blend="cutout"),
        ribbon=_trail(position=wire("node.out"), color="#ff8000", width=0.3, prewarm=not in_render),
        hull=node("box_3d", size=[0.3, 0.6, 1.2]),
        lit=node("game_emitting"),
        paint=formula("a ? color(1, 0, 0, 1) : color(0, 0, 0, 1)", "lit"),
        body=node(
            "object_3d",
            mesh=wire("hull"),
            color=wire("paint"),
            position=wire("node.out"),
            rotation=wire("node.rotation"),
        ),
        lamp=node("point_light", position=wire("node.out"), intensity=2),
        it=_joined("smoke", "ribbon", "body", "lamp"),
    )


def haze():
    """One large white particle, which is soft against a black `floor` that cuts through it."""
    return staged(
        ["it", "floor"],
        background="#000000",
        source=node("emitter_3d", position=[0, 0.3, 0], rate=0, burst=1, speed=0, lifetime=9),
        flight=node("particles_3d", emitter=wire("source")),
        it=_drawn("flight", size=3, sprite="#ffffff", soft_distance=2, blend="add"),
        sheet=node("plane_3d", size=[40, 40]),
        floor=node("object_3d", mesh=wire("sheet"), color="#000000"),
    )
