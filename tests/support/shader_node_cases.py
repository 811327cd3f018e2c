"""Graphs of matrices, derivatives, mip levels, relief and spaces, that every export is tried on."""

import numpy as np
from PIL import Image

from engine_cases import HEIGHT, METRES, WIDTH, parameter
from graphing import graph, node, wire
from scenes import formula, scene
from world_cases import staged


def flat():
    """A live matrix and one that differs by pixel move a ramp. Its slopes are drawn, with their signs."""
    return graph(
        {"size": [WIDTH, HEIGHT]},
        turn=parameter("vec3", [20, 0, 35]),
        live=node("transform_matrix", rotation=wire("turn"), scale=[2, 1, 1]),
        shear=formula("(uv.y, 1, 0, 0)"),
        varying=node("combine_matrix", y=wire("shear")),
        left=formula("pixel.x < 40"),
        chosen=node("select", condition=wire("left"), if_true=wire("live"), if_false=wire("varying")),
        inverse=node("invert_matrix", matrix=wire("chosen")),
        here=node("pixel_position"),
        moved=node("apply_matrix", matrix=wire("inverse"), value=wire("here"), kind="direction"),
        heat=formula("1000 + 5000 * uv.x"),
        glow=node("blackbody", temperature=wire("heat"), brightness="visible", reference=6000),
        slopes=formula("color(ddx(a.y) * 0.4 + 0.5, ddy(a.y) * 0.4 + 0.5, b.b)", "moved", "glow"),
    )


def _upright(**inputs):
    """As `engine_cases.wall`: a quad 2 m wide that faces the camera, 10 m away."""
    return {
        "camera": node("orthographic_camera", position=[0, 0, 10], size=METRES, near=0.5, far=50),
        "small": node("plane_3d", size=[2, 2]),
        "stood": node("transform_3d", mesh=wire("small"), rotation=[90, 0, 0]),
        "it": node("object_3d", mesh=wire("stood"), position=[0.25, -0.5, 0], **inputs),
    }


def write_stripes(folder):
    """Four broad bands, each made of fine stripes that mip level 2 averages away."""
    y, x = np.mgrid[:64, :64]
    Image.fromarray((x // 16 * 40 + y // 2 % 2 * 120).astype(np.uint8)).save(folder / "stripes.png")


def carved(folder):
    """Red is a chosen mip level, green a bump's normal, and blue a derivative, all under `parallax`."""
    write_stripes(folder)
    return scene(
        ["it"],
        stripes=parameter("image", str(folder / "stripes.png"), colorspace="data", wrap="repeat"),
        level=parameter("float", 2),
        bands=node("mip_level", source=wire("stripes"), level=wire("level")),
        waves=formula("0.5 + 0.25 * sin(uv.x * 5) + 0.25 * sin(uv.y * 4)"),
        raised=node("bump", height=wire("waves"), depth=0.5),
        here=node("position_3d"),
        all=formula("vec3(a.x, b.y * 0.5 + 0.5, 0.5 - 4 * ddy(c.y))", "bands", "raised", "here"),
        deep=node("parallax", source=wire("all"), height=wire("bands"), depth=0.2),
        **_upright(color=wire("deep")),
    )


def arena():
    """Swept meshes and a box, turned and unevenly scaled, that show spaces, faces and parallax."""
    place = {"position": [0.3, 0.6, 0], "rotation": [10, 30, -15], "scale": [1.2, 0.9, 1]}
    return staged(
        ["it"],
        sweep=parameter("float", 270),
        cone=node("cone_3d", bottom_radius=2, top_radius=1.5, height=0.8, sweep=wire("sweep"), start=200),
        box=node("box_3d", size=[1.6, 1.6, 1.6]),
        both=node("merge_meshes", meshes=[wire("cone"), wire("box")]),
        waves=formula("0.5 + 0.25 * sin(uv.x * 9) + 0.25 * sin(uv.y * 7)"),
        deep=node("parallax", source=wire("waves"), height=wire("waves"), depth=0.4),
        own=node("change_space", value=wire("here"), to="object"),
        seen=node("change_space", value=wire("here"), to="screen"),
        front=node("front_face"),
        lens=node("camera_values"),
        thing=node("object_values"),
        sizes=formula("a / 200 + b.x / 8 + c.y / 300", "lens.field_of_view", "thing.scale", "thing.rotation"),
        mixed=formula("(a.z * 0.2 + 0.5, b.x * b.y + (c ? d : 0))", "own", "seen", "front", "sizes"),
        color=formula("vec3(a, b)", "deep", "mixed"),
        it=node("object_3d", mesh=wire("both"), color=wire("color"), **place),
    )


def measured():
    """Each channel mixes the camera's or the object's values with a change of space."""
    return scene(
        ["it"],
        lens=node("camera_values"),
        thing=node("object_values"),
        on_screen=node("change_space", to="screen"),
        in_world=node("change_space", value=[0.1, 0.2, 0.3], from_="object", to="world"),
        along=node("change_space", value=[0.1, 0.2, 0.3], from_="tangent", to="view", kind="direction"),
        red=formula("a.x * a.y + a.z / 40 + b.z / 80 + c.x / 40", "on_screen", "lens.position", "lens.size"),
        green=formula("dot(a, (1, -1, 0.5)) * 0.4 + b.x * c.z", "in_world", "thing.position", "thing.scale"),
        blue=formula("dot(a, (1, 0.5, 1)) + b / 4 * c", "along", "lens.near", "lens.orthographic"),
        color=formula("color(a, b, c)", "red", "green", "blue"),
        **_upright(color=wire("color")),
    )
