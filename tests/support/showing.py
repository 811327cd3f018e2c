"""Graphs that make a picture of any one node, whatever it gives."""

from fxloom._registry.node_types import node_types
from graphing import graph, node, picture, sprite, wire

TYPES = node_types()
CANVAS = {"size": [37, 23]}
MAIN_INPUTS = ("color", "number", "field", "feedback", "any")
SCENE_READS = ("scene_depth", "scene_color", "reflection", "camera_values")


def scene(**inputs):
    """As plain as will show the input, since compiling is most of a test's time."""
    return node("render", **{"objects": [wire("thing")], "smooth_edges": False, **inputs})


def on_a_surface(source):
    """Above a floor, for the nodes that read the scene, and as an opaque colour whatever its type."""
    return {
        "ball": node("sphere_3d", radius=1.1, segments=6),
        "rgb": node("expression", a=source, formula="vec3(vec2(a), length(a)) * 0.25 + 0.5"),
        "thing": node("object_3d", mesh=wire("ball"), color=wire("rgb")),
        "floor": node("object_3d", color="#406080", position=[-1, -1, -1], casts_shadow=False),
        "seen": scene(objects=[wire("floor"), wire("thing")]),
    }


def dots_3d(particles):
    return {"thing": node("draw_particles_3d", particles=particles, size=0.6, blend="add"), "seen": scene()}


def shown(type, source):
    """The nodes that make a picture of a wire, the last of them an output."""
    facing = {"way": node("normal_3d"), "thing": node("object_3d", color=wire("way"))}
    lit = {"light": node("lambert"), "thing": node("object_3d", color=wire("light"))}
    viewers = {
        "mesh3d": {**facing, "thing": node("object_3d", mesh=source, color=wire("way")), "seen": scene()},
        "pose": {
            **facing,
            "posed": node("pose", pose=source),
            "thing": node("object_3d", mesh=wire("posed"), color=wire("way")),
            "seen": scene(),
        },
        "object3d": {"seen": scene(objects=[source])},
        "3d light": {
            **lit,
            "dusk": node("sun", intensity=0.1, shadows=False),
            "seen": scene(objects=[wire("thing"), source], sun=wire("dusk")),
        },
        "camera": {**facing, "seen": scene(camera=source)},
        "fog": {**facing, "seen": scene(fog=source)},
        "sun": {**lit, "seen": scene(sun=source)},
        "ambient": {**lit, "seen": scene(ambient=source)},
        "3d field": on_a_surface(source),
        "gradient": {"seen": node("gradient_map", gradient=source)},
        "mat4": {
            "point": node("expression", formula="vec3(uv, 0.5)"),
            "seen": node("apply_matrix", matrix=source, value=wire("point")),
        },
        "3d mat4": {"moved": node("apply_matrix", matrix=source), **on_a_surface(wire("moved"))},
        "spline": {"seen": node("curve_stroke", curve=source, width=0.1)},
        "mesh2d": {"seen": node("draw_mesh_2d", mesh=source)},
        "light2d": {
            "wall": node("caster_2d"),
            "seen": node("lighting_2d", lights=[source], casters=[wire("wall")]),
        },
        "caster2d": {"seen": node("lighting_2d", casters=[source])},
        "emitter2d": {
            "flying": node("particles_2d", emitter=source, capacity=64),
            "seen": node("draw_particles_2d", particles=wire("flying"), size=0.2),
        },
        "collider2d": {
            "flying": node("particles_2d", force=[0, -2], colliders=[source], capacity=64, prewarm=False),
            "seen": node("draw_particles_2d", particles=wire("flying"), size=0.2),
        },
        "emitter3d": {"flying": node("particles_3d", emitter=source, capacity=64), **dots_3d(wire("flying"))},
        "particles3d": dots_3d(source),
        "collider3d": {
            "flying": node("particles_3d", force=[0, -4, 0], colliders=[source], capacity=64, prewarm=False),
            **dots_3d(wire("flying")),
        },
        "particles2d": {"seen": node("draw_particles_2d", particles=source, size=0.2)},
    }.get(type, {})
    return {**viewers, "image": node("output", value=wire("seen") if viewers else source)}


def alone(name, output, inputs, **others):
    needs_render = TYPES[name].category in ("Geometry", "Shading") or name in SCENE_READS
    needs_render |= (name, output) == ("environment", "background")
    type = TYPES[name].outputs.get(output)
    if needs_render:
        type = "3d mat4" if type == "mat4" else "3d field"
    viewer = shown("3d light" if name in ("point_light", "spot_light") else type, wire(f"it.{output}"))
    return graph(CANVAS, **others, it=node(name, **inputs), **viewer)


def in_use(name, output, inputs):
    """With its defaults a node may fold to a constant. Here its first input varies, so its shader runs."""
    ports = [p for p in TYPES[name].inputs.values() if not (p.setting or p.uniform or p.many)]
    if not ports or name in ("parameter", "group", "repeat"):
        return alone(name, output, inputs)
    first = ports[0]
    if first.type in MAIN_INPUTS:
        return alone(name, output, {first.name: wire("source"), **inputs}, source=picture(sprite()))
    if first.type == "float" and first.min in (0, None) and first.max in (1, None):
        return alone(name, output, {first.name: wire("source"), **inputs}, source=node("noise", scale=3))
    return alone(name, output, inputs)
