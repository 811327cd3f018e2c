"""The scenes in which the editor previews meshes, objects, poses, cameras, lights, matrices and 3D fields."""

from functools import partial
from pathlib import Path
from typing import Any, Literal

from fxloom.node import hints

BACKDROP = "#3b4352"
_DISTANCE = 3.6
"""The camera's distance in radii. At the default field of view, a sphere then nearly fills the height."""
_NORMALS = {"world_normal", "mesh_normal", "material_normal", "world_tangent", "local_position", "base_color"}
_POSITIONS = {"world_position", "rest_position", "view_depth", "view_distance"}
_LIGHTING = {"sun_color", "sky_color", "opaque_scene", "camera_right"}

_Shape = Literal["plane", "sphere", "cube", "ground", "sky"] | Path
"""What a field is shown on. `ground` is a plane too wide to see the end of, and a path is a model file."""
_LANDSCAPE = hints.BoundingSphere(radius=8)
_BOUNDS: dict[_Shape, hints.BoundingSphere] = {
    "plane": hints.BoundingSphere(radius=1.15),
    "sphere": hints.BoundingSphere(radius=0.75),
    "cube": hints.BoundingSphere(radius=0.87),
    "ground": _LANDSCAPE,
}


def _object(graph: hints.PreviewGraph, mesh: Any, **inputs: Any) -> Any:
    return graph.add("object", "object_3d", mesh=mesh, **inputs)


def _mesh(graph: hints.PreviewGraph, shape: _Shape) -> Any:
    if isinstance(shape, Path):
        return graph.add("mesh", "model", file=shape.as_posix())
    if shape == "cube":
        return graph.add("mesh", "box_3d")
    if shape in ("sphere", "sky"):
        return graph.add("mesh", "sphere_3d")
    return graph.add("mesh", "plane_3d", size=(2, 2) if shape == "plane" else (1000, 1000))


def _camera(graph: hints.PreviewGraph, bounds: hints.BoundingSphere, **angles: float) -> Any:
    distance = _DISTANCE * bounds.radius
    return graph.add("camera", "orbit_camera", target=bounds.center, distance=distance, **angles)


def _render(
    graph: hints.PreviewGraph, objects: list[Any], bounds: hints.BoundingSphere, shadows: bool, **given: Any
) -> Any:
    defaults = {
        "camera": given.get("camera") or _camera(graph, bounds),
        "sun": graph.add("sun", "sun", shadows=shadows, reach=2 * bounds.radius, softness=bounds.radius / 50),
        "background": None if graph.thumbnail else BACKDROP,
    }
    return graph.add("scene", "render", objects=objects, smooth_edges=not graph.thumbnail, **defaults | given)


def _suitable_shape(variables: frozenset[str]) -> _Shape:
    if not variables.isdisjoint(_NORMALS):
        return "sphere"
    if not variables.isdisjoint(_POSITIONS):
        return "ground"
    return "sky" if "view" in variables else "sphere"


def _show_field(graph: hints.PreviewGraph, field: hints.FieldPreview) -> Any:
    shape = field.shape or _suitable_shape(field.variables)
    mesh = _mesh(graph, shape)
    if shape == "sky":
        camera = graph.add("camera", "orbit_camera", elevation=-15, field_of_view=70)
        # A render with no objects draws a sphere, so it is given one of no size.
        nothing = _object(graph, mesh, scale=(0, 0, 0))
        return _render(
            graph, [nothing], hints.BoundingSphere(), False, camera=camera, background=graph.subject
        )
    bounds = _BOUNDS.get(shape) or graph.bounds(_object(graph, mesh)) or _LANDSCAPE
    is_color, color = field.type == "color", graph.subject
    if field.type == "vec2":
        color = graph.add("widened", "expression", a=color, formula="vec3(a, 0)")
    if field.repeats > 1:
        color = graph.add("tiled", "tile", source=color, count=(field.repeats, field.repeats))
    if is_color and field.variables.isdisjoint(_LIGHTING):
        color = graph.add("lit", "lambert", color=color)
    angles = {"elevation": 50, "azimuth": 20} if shape in ("plane", "ground") else {}
    # The fourth component of data is not an alpha. A model keeps the cut-outs of its materials.
    mode = "blend" if is_color and not field.needs_scene else "auto" if isinstance(shape, Path) else "opaque"
    surface = _object(graph, mesh, color=color, sides="both", mode=mode)
    return _render(graph, [surface], bounds, False, camera=_camera(graph, bounds, **angles))


def _show_objects(graph: hints.PreviewGraph, objects: Any) -> Any:
    measured = graph.bounds(objects)
    bounds = measured or _LANDSCAPE
    camera = _camera(graph, bounds, elevation=25 if measured else 12)
    return _render(graph, [objects], bounds, not graph.thumbnail, camera=camera)


def _show_pose(graph: hints.PreviewGraph) -> Any:
    posed = graph.add("posed", "pose", mesh=graph.upstream("mesh3d"), pose=graph.subject)
    return _show_objects(graph, _object(graph, posed))


def _sample_scene(graph: hints.PreviewGraph, *lights: Any, **given: Any) -> Any:
    """Draw a row of spheres on a chequered floor. `given` are inputs of the render."""
    squares = graph.add("squares", "project_down", source=graph.add("checker", "checker"), size=(8, 8))
    tiles = graph.add("tiles", "mix", a="#8d9099", b="#a9acb3", t=squares)
    color = graph.add("floor color", "lambert", color=tiles)
    floor = graph.add("floor", "object_3d", mesh=_mesh(graph, "ground"), color=color, casts_shadow=False)
    position = graph.add("position", "multiply", a=graph.add("number", "instance"), b=(0, 0, -4))
    row = graph.add("row", "instances_3d", mesh=graph.add("sphere", "sphere_3d"), count=12, position=position)
    objects = [floor, _object(graph, row, position=(0, 0.7, 0)), *lights]
    bounds = hints.BoundingSphere((0, 0.7, -1.5), 2.5)
    return _render(graph, objects, bounds, not graph.thumbnail, **given)


def _show_matrix(graph: hints.PreviewGraph) -> Any:
    """Draw a faint unit cube, and the same after the matrix. Its x, y and z faces are red, green and blue."""
    here, facing, cube = (
        graph.add("here", "position_3d"),
        graph.add("facing", "normal_3d"),
        _mesh(graph, "cube"),
    )
    moved = graph.add("moved", "apply_matrix", matrix=graph.subject, value=here)
    offset = graph.add("offset", "subtract", a=moved, b=here)
    color = graph.add("color", "expression", a=facing, formula="abs(a) * 0.6 + 0.05")
    after = _object(graph, cube, color=color, normal=facing, offset=offset, sides="foliage")
    before = graph.add("before", "object_3d", mesh=cube, color="#ffffff18", scale=0.99, casts_shadow=False)
    return _show_objects(graph, graph.add("both", "group_objects", objects=[after, before]))


def _show_in_sample_scene(input: str, graph: hints.PreviewGraph) -> Any:
    return _sample_scene(graph, **{input: graph.subject})


def _show_light(graph: hints.PreviewGraph) -> Any:
    sun = graph.add("no sun", "sun", intensity=0, shadows=False)
    dusk = graph.add("dusk", "ambient_light", intensity=0.1)
    return _sample_scene(graph, graph.subject, sun=sun, ambient=dusk)


def _show_environment(graph: hints.PreviewGraph) -> Any:
    """Draw three metal spheres, from a mirror to a rough one, in front of the environment."""
    number = graph.add("number", "instance")
    position = graph.add("position", "expression", a=number, formula="vec3(1.5 * a - 1.5, 0, 0)")
    row = graph.add("row", "instances_3d", mesh=graph.add("sphere", "sphere_3d"), count=3, position=position)
    roughness = graph.add("roughness", "multiply", a=number, b=0.35)
    metal = graph.add("metal", "metal_roughness", color="#f0f0f0", metallic=1, roughness=roughness)
    ray = graph.add("ray", "negate", value=graph.add("view", "view_direction"))
    background, bounds = (
        graph.add("seen", "ambient_reflection", direction=ray),
        hints.BoundingSphere(radius=2),
    )
    camera = _camera(graph, bounds, azimuth=0, elevation=5)
    objects = [_object(graph, row, color=metal)]
    return _render(
        graph, objects, bounds, False, camera=camera, sun=None, ambient=graph.subject, background=background
    )


def _draw_depth(
    graph: hints.PreviewGraph, objects: Any, eye: hints.Vector, target: hints.Vector, size: float, pixels: int
) -> tuple[Any, Any]:
    camera = graph.add(
        "probe", "orthographic_camera", position=eye, target=target, size=size, near=0, far=2 * size
    )
    return camera, graph.add(
        "depth", "depth_capture", camera=camera, objects=[objects], size=(pixels, pixels)
    )


RENDER_HINTS = (
    hints.Scene("camera", _show_field, _draw_depth),
    hints.Preview("object3d", lambda graph: _show_objects(graph, graph.subject)),
    hints.Preview(
        "mesh3d", lambda graph: _show_objects(graph, _object(graph, graph.subject)), thumbnail=True
    ),
    hints.Preview("pose", _show_pose),
    hints.Preview("mat4", _show_matrix),
    hints.Preview("environment", _show_environment),
    hints.Preview("light3d", _show_light),
    *(
        hints.Preview(wire, partial(_show_in_sample_scene, wire))
        for wire in ("camera", "sun", "ambient", "fog")  # A render's input has the name of its wire.
    ),
)
