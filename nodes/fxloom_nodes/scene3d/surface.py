"""The variables that a render binds in an object's fields: the surface point, its material and the light."""

from fxloom.node import Expr, Value, bind, cross, instance, normalize, refusal, uv, variable

OUTSIDE = "this is a 3D field, with a value only in a render: wire it into an object_3d, and that to a render"
POINT = {"uv": uv(), "instance": instance()}
"""The variables that vary over a surface, by name."""
IN_VERTEX_STAGE: dict[str, Value] = {
    "on_mesh": False,
    "at_vertex": True,
    "mipmap_pictures": False,
    "target": (1e9, 1e9),
    "in_world": True,
}
"""The bindings for the vertex stage. A vertex has no pixel footprint, so nothing is filtered."""


def given(name: str, type: str) -> Expr:
    """Declare a variable that a render binds. Reading it outside a render is an error."""
    return variable(name, type, refusal(type, OUTSIDE))  # type: ignore[arg-type]


def _point_variable(name: str, type: str) -> Expr:
    return POINT.setdefault(name, given(name, type))


POSITION = _point_variable("world_position", "vec3")
REST = _point_variable("rest_position", "vec3")
LOCAL = _point_variable("local_position", "vec3")
ORIGIN = _point_variable("copy_origin", "vec3")
NORMAL = _point_variable("world_normal", "vec3")
MESH_NORMAL = _point_variable("mesh_normal", "vec3")
TANGENT = _point_variable("world_tangent", "vec4")
"""The direction in which u increases. Its w is −1 where the uv is mirrored."""
VIEW = _point_variable("view", "vec3")
"""The unit vector towards the camera."""
DISTANCE = _point_variable("view_distance", "float")
DEPTH = _point_variable("view_depth", "float")
FRONT_FACE = _point_variable("front_face", "bool")
VERTEX_COLOR = _point_variable("vertex_color", "color")

BASE_COLOR = _point_variable("base_color", "color")
METALLIC = _point_variable("metallic", "float")
ROUGHNESS = _point_variable("roughness", "float")
EMISSION = _point_variable("emission", "color")
OCCLUSION = _point_variable("material_occlusion", "float")
MATERIAL_NORMAL = _point_variable("material_normal", "vec3")
UNLIT = given("unlit", "bool")

OBJECT_POSITION = given("object_position", "vec3")
OBJECT_ROTATION = given("object_rotation", "vec3")
OBJECT_SCALE = given("object_scale", "vec3")
OBJECT_AXES = tuple(given(f"object_{axis}", "vec3") for axis in "xyz")
"""The first three columns of the object's matrix."""

CAMERA_POSITION = given("camera_position", "vec3")
CAMERA_RIGHT = given("camera_right", "vec3")
CAMERA_UP = given("camera_up", "vec3")
CAMERA_FORWARD = given("camera_forward", "vec3")
CAMERA_NEAR = given("camera_near", "float")
CAMERA_FAR = given("camera_far_plane", "float")
CAMERA_HALF_SIZE = given("camera_half_size", "vec2")
"""Half the picture's width and height in metres. For a perspective camera, that is one metre away."""
CAMERA_PERSPECTIVE = given("camera_perspective", "bool")

SUN_DIRECTION = given("sun_direction", "vec3")
"""The unit vector towards the sun."""
SUN_COLOR = given("sun_color", "vec3")
SKY_COLOR = given("sky_color", "vec3")
GROUND_COLOR = given("ground_color", "vec3")


def at_vertex_name(name: str) -> str:
    """Return the name of a variable's per-vertex version, which `per_vertex` reads in the vertex stage."""
    return f"vertex:{name}"


def position_variables(position: Value) -> dict[str, Value]:
    """Return the bindings that put a field of the 3D position at a point."""
    names = [name for plain in ("world_position", "rest_position") for name in (plain, at_vertex_name(plain))]
    return dict.fromkeys(names, position)


def at(field: Expr, position: Value, **others: Value) -> Expr:
    """Evaluate a field of the 3D position at another position."""
    return bind(field, **position_variables(position), **others)


def bitangent(normal: Expr, tangent: Expr) -> Expr:
    """Return the direction towards the top of a picture on the surface."""
    return cross(normal, tangent.xyz) * tangent.w


def from_tangent_space(direction: Expr, normal: Expr, tangent: Expr) -> Expr:
    return normalize(
        tangent.xyz * direction.x + bitangent(normal, tangent) * direction.y + normal * direction.z
    )
