"""Changes of space, the camera's and the object's values, and the front face."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import fxloom
from graphing import floats, graph, node, render, value_of, wire
from scenes import at, formula, projected, scene

EYE, TARGET, DEGREES = np.array([3.0, 4, 5]), np.array([0.5, 0, -0.5]), 40
CAMERA = node(
    "camera", position=EYE.tolist(), target=TARGET.tolist(), field_of_view=DEGREES, near=0.3, far=70
)
PLACE = {"position": [0.5, 0, -0.5], "rotation": [10, 50, -20], "scale": [-2, 0.5, 3]}
OBJECT = Rotation.from_euler("zxy", [-20, 10, 50], degrees=True).as_matrix() * PLACE["scale"]
VALUE = np.array([0.3, -0.8, 0.6])


def unit(v):
    return v / np.linalg.norm(v)


BACK = unit(EYE - TARGET)
RIGHT = unit(np.cross((0, 1, 0), BACK))
FRAMES = {
    "world": (np.zeros(3), np.eye(3)),
    "object": (PLACE["position"], OBJECT),
    "view": (EYE, np.column_stack([RIGHT, np.cross(BACK, RIGHT), BACK])),
    # On a plane, a picture's right is +x and its top is -z.
    "tangent": (
        TARGET,
        np.column_stack([unit(OBJECT @ axis) for axis in ((1, 0, 0), (0, 0, -1), (0, 1, 0))]),
    ),
}


def on_a_plane(source, **nodes):
    """A field's value at the centre of a plane. It is raised, because a render has no negative colours."""
    nodes |= {"mesh": node("plane_3d"), "raised": formula("a + 8", source)}
    it = node("object_3d", mesh=wire("mesh"), color=wire("raised"), **PLACE)
    return floats(scene(["it"], {"size": [3, 3]}, camera=CAMERA, it=it, **nodes))[1, 1, :3] - 8


def with_camera(source, camera=CAMERA, **nodes):
    return floats(graph({"size": [6, 4]}, camera=camera, **nodes, image=node("output", value=wire(source))))[
        0, 0
    ]


@pytest.mark.parametrize("kind", ["point", "direction", "normal"])
@pytest.mark.parametrize(("start", "end"), [("object", "view"), ("view", "tangent"), ("tangent", "object")])
def test_a_value_changes_space_as_the_matrices_say(start, end, kind):
    (origin, axes), (new_origin, new_axes) = FRAMES[start], FRAMES[end]
    linear = np.linalg.solve(new_axes, axes)
    expected = {
        "point": np.linalg.solve(new_axes, axes @ VALUE + origin - new_origin),
        "direction": linear @ VALUE,
        "normal": unit(np.linalg.inv(linear).T @ VALUE),
    }
    change = node(
        "change_space", value=VALUE.tolist(), from_=start, to=end, kind=kind, position=TARGET.tolist()
    )
    assert on_a_plane("change", change=change) == pytest.approx(expected[kind], abs=0.02)


def on_screen(point):
    return np.append(projected(point, EYE, TARGET, DEGREES, (6, 4)) / (6, 4), (EYE - point) @ BACK)


def changed(value, camera=CAMERA, **inputs):
    change = node("change_space", camera=wire("camera"), value=np.array(value).tolist(), **inputs)
    return with_camera("change", camera, change=change)[:3]


def test_screen_space_is_the_uv_and_the_depth():
    assert changed(VALUE, to="screen") == pytest.approx(on_screen(VALUE), abs=1e-5)
    assert changed(on_screen(VALUE), from_="screen", to="world") == pytest.approx(VALUE, abs=1e-5)
    flat = node("orthographic_camera", position=[0, 0, 5], size=4)
    assert changed((1.5, 1, 2), flat, to="screen") == pytest.approx((0.75, 0.25, 3))


def test_a_direction_on_screen_is_how_a_point_moves_there():
    here = np.array([2.0, 1, -1])
    moved = (on_screen(here + 1e-6 * VALUE) - on_screen(here)) / 1e-6
    assert changed(VALUE, to="screen", kind="direction", position=here.tolist()) == pytest.approx(
        moved, abs=1e-4
    )


def test_a_render_s_normals_go_to_view_space_and_into_a_png():
    camera = node("orthographic_camera", position=[3, 4, 5], size=8)
    nodes = {
        "mesh": node("sphere_3d", radius=3),
        "it": node("object_3d", mesh=wire("mesh")),
        "seen": node("change_space", camera=wire("camera"), value=wire("scene.normal"), kind="normal"),
    }
    content = scene(["it"], camera=camera, show="seen", **nodes)
    x, y = 1.5625 / 3, 1.0625 / 3
    expected = np.array([x, y, np.sqrt(1 - x * x - y * y)])
    pixels = floats(content)
    assert at(pixels, x * 3, -y * 3)[:3] == pytest.approx(expected, abs=0.005)
    assert pixels[0, 0, :3] == pytest.approx(0)
    assert at(render(content), x * 3, -y * 3)[:3] == pytest.approx(expected * 127.5 + 127.5, abs=1.5)


def test_outside_a_render_the_message_asks_for_a_camera():
    with pytest.raises(fxloom.FxloomError, match="wire it to `camera`"):
        value_of("change_space", value=[1, 2, 3])


def test_a_wired_camera_gives_its_values():
    height = 2 * np.tan(np.radians(DEGREES / 2))
    expected = {
        "position": EYE,
        "right": RIGHT,
        "up": np.cross(BACK, RIGHT),
        "forward": -BACK,
        "near": [0.3],
        "far": [70],
        "field_of_view": [DEGREES],
        "size": [1.5 * height, height],
        "orthographic": [0],
    }
    values = node("camera_values", camera=wire("camera"))
    for output, value in expected.items():
        assert with_camera(f"values.{output}", values=values)[: len(value)] == pytest.approx(value, abs=1e-5)
    flat = node("orthographic_camera", size=4)
    for output, value in {"orthographic": 1, "field_of_view": 0, "size": 6}.items():
        assert with_camera(f"values.{output}", flat, values=values)[0] == pytest.approx(value)


def test_an_object_s_fields_know_its_camera_and_its_transform():
    assert on_a_plane("values.position", values=node("camera_values")) == pytest.approx(EYE, abs=0.01)
    for output in ("position", "scale"):
        assert on_a_plane(f"values.{output}", values=node("object_values")) == pytest.approx(PLACE[output])


@pytest.mark.parametrize("sides", ["both", "foliage"])
def test_the_front_face_is_the_outside_also_in_a_mirror_image(sides):
    nodes = {
        "mesh": node("cone_3d", bottom_radius=3, top_radius=1),
        "front": node("front_face"),
        "upright": node(
            "object_3d", mesh=wire("mesh"), color=wire("front"), sides=sides, position=[-4, 0, 0]
        ),
        "flipped": node(
            "object_3d",
            mesh=wire("mesh"),
            color=wire("front"),
            sides=sides,
            position=[4, 0, 0],
            scale=[1, -1, 1],
        ),
    }
    pixels = floats(scene(["upright", "flipped"], **nodes))
    assert [*at(pixels, -2, 0)[2:], *at(pixels, 2, 0)[2:]] == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("values", "matrix", "expected"),
    [
        ("object_values", "matrix", OBJECT @ VALUE + PLACE["position"]),
        ("camera_values", "view_matrix", (VALUE - EYE) @ FRAMES["view"][1]),
    ],
)
def test_the_object_s_and_the_camera_s_matrices_move_a_point(values, matrix, expected):
    moved = node("apply_matrix", matrix=wire(f"values.{matrix}"), value=VALUE.tolist())
    assert on_a_plane("moved", values=node(values), moved=moved) == pytest.approx(expected, abs=0.02)
