"""What a Render tells the fields of an object: the point of the surface, its material, and the light."""

from fxloom.node import Expr, Value, bind, cross, instance, normalize, refusal, uv, variable

OUTSIDE = "this is a 3D field, with a value only in a render: wire it into an object_3d, and that to a render"
POINT = {"uv": uv(), "instance": instance()}
"""By name, the variables that differ from one point of a surface to the next."""
IN_VERTEX_STAGE: dict[str, Value] = {
    "on_mesh": False,
    "mipmap_pictures": False,
    "target": (1e9, 1e9),
    "in_world": True,
}
"""A vertex is on no pixel, and has no size to filter by."""


def given(name: str, type: str) -> Expr:
    return variable(name, type, refusal(type, OUTSIDE))  # type: ignore[arg-type]


def _of_point(name: str, type: str) -> Expr:
    return POINT.setdefault(name, given(name, type))


POSITION = _of_point("world_position", "vec3")
REST = _of_point("rest_position", "vec3")
LOCAL = _of_point("local_position", "vec3")
ORIGIN = _of_point("copy_origin", "vec3")
NORMAL = _of_point("world_normal", "vec3")
MESH_NORMAL = _of_point("mesh_normal", "vec3")
TANGENT = _of_point("world_tangent", "vec4")
"""The way in which u grows. Its w is −1 where the uv is mirrored."""
VIEW = _of_point("view", "vec3")
"""Towards the camera."""
DISTANCE = _of_point("view_distance", "float")
DEPTH = _of_point("view_depth", "float")
VERTEX_COLOR = _of_point("vertex_color", "color")

BASE_COLOR = _of_point("base_color", "color")
METALLIC = _of_point("metallic", "float")
ROUGHNESS = _of_point("roughness", "float")
EMISSION = _of_point("emission", "color")
MATERIAL_NORMAL = _of_point("material_normal", "vec3")
UNLIT = given("unlit", "bool")

SUN_DIRECTION = given("sun_direction", "vec3")
"""Towards the sun."""
SUN_COLOR = given("sun_color", "vec3")
SKY_COLOR = given("sky_color", "vec3")
GROUND_COLOR = given("ground_color", "vec3")


def at_vertex_name(name: str) -> str:
    """The variable that keeps a vertex's own value of another, for work that is moved to the vertex stage."""
    return f"vertex:{name}"


def at(field: Expr, position: Value, **others: Value) -> Expr:
    """A field of the 3D position, read at another one."""
    names = [name for plain in ("world_position", "rest_position") for name in (plain, at_vertex_name(plain))]
    return bind(field, **dict.fromkeys(names, position), **others)


def bitangent(normal: Expr, tangent: Expr) -> Expr:
    """The way to the top of a picture on the surface."""
    return cross(normal, tangent.xyz) * tangent.w


def from_tangent_space(direction: Expr, normal: Expr, tangent: Expr) -> Expr:
    return normalize(
        tangent.xyz * direction.x + bitangent(normal, tangent) * direction.y + normal * direction.z
    )
