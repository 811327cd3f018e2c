"""Objects' materials on a real Godot's own meshes."""

import numpy as np

import shader_node_cases
from browsing import alike
from engine_cases import METRES, SIDE, SUN, wall
from graphing import effect, to_encoded

ORTHOGRAPHIC = f"""
    clear({SIDE}, {SIDE})
    var camera = add(Camera3D.new(), {{"position": Vector3(0, 0, 10)}})
    camera.set_orthogonal({METRES}, 0.5, 50)
    var sun = add(DirectionalLight3D.new(), {{"light_energy": 0.5}})
    sun.look_at(-Vector3{tuple(SUN.tolist())})
"""
FLAT = """
    var flat = func(color):
        var paint = StandardMaterial3D.new()
        paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
        paint.albedo_color = color
        return paint
"""


def test_a_material_has_the_engine_s_mesh_camera_sun_and_scene(export, godot):
    export("godot", wall(), "--material", "front")
    shown = godot(
        ORTHOGRAPHIC
        + FLAT
        + """
    var quad = QuadMesh.new()
    quad.size = Vector2(2, 2)
    var back = {"material_override": flat.call(Color("#c08040")), "position": Vector3(0, 0, -2)}
    add(MeshInstance3D.new(), back.merged({"mesh": quad, "scale": Vector3(2, 2, 1)}))
    var front = add(MeshInstance3D.new(), {"mesh": quad, "position": Vector3(0.25, -0.5, 0)})
    front.material_override = load("effect_front.tres")
    front.material_override.set_shader_parameter("time", 1.0)
    await shot("first")
    front.material_override.set_shader_parameter("tint", Color("#f04080"))
    front.material_override.set_shader_parameter("time", 2.0)
    await shot("changed")
    """
    )
    render = effect(wall()).render
    assert alike(shown["first"], render(time=1)[..., :3])
    assert alike(shown["changed"], render(time=2, tint="#f04080")[..., :3])


def test_halftone_shading_s_dots_grow_away_from_the_engine_s_light(export, godot):
    export("godot", "halftone_shading", "--material", "hero", "--set", "angle=0", "--set", "scale=0.0625")
    shown = godot(
        ORTHOGRAPHIC
        + """
    view.size *= 4
    var ball = {"mesh": SphereMesh.new(), "scale": Vector3.ONE * 3.8}
    add(MeshInstance3D.new(), ball.merged({"material_override": load("halftone_shading_hero.tres")}))
    await shot("ball")
    """
    )["ball"]
    inked = (shown[..., 1] < 255 * to_encoded(0.5)).reshape(16, 16, 16, 16).mean(axis=(1, 3))
    y, x = (np.mgrid[:16, :16] + 0.5) / 16 * METRES / 1.9 - METRES / 3.8
    radius = 1 - np.dstack([x, -y, np.sqrt(np.maximum(1 - x * x - y * y, 0))]) @ SUN
    separate = (np.hypot(x, y) < 0.85) & (radius > 0.1) & (radius < 0.45)
    assert separate.sum() > 30
    assert abs(np.sqrt(inked / np.pi) - radius)[separate].max() < 0.04
    assert abs(shown[200, 200].astype(int) - (0x46, 0x28, 0x9B)).max() <= 2


def test_the_ocean_has_waves_shallows_foam_and_a_reflection(export, godot):
    export("godot", "ocean", "--material", "sea")
    shown = godot(
        FLAT
        + """
    clear(128, 96)
    add(Camera3D.new(), {"position": Vector3(0, 2, 10), "rotation_degrees": Vector3(-15, 0, 0), "fov": 40})
    add(DirectionalLight3D.new(), {"rotation_degrees": Vector3(-40, -50, 0)})
    var plane = PlaneMesh.new()
    plane.size = Vector2(60, 60)
    plane.subdivide_width = 40
    plane.subdivide_depth = 40
    var sea = add(MeshInstance3D.new(), {"mesh": plane, "material_override": load("ocean_sea.tres")})
    sea.material_override.set_shader_parameter("time", 1.0)
    var box = func(color, size, at):
        var shape = {"mesh": BoxMesh.new(), "scale": size, "position": at}
        return add(MeshInstance3D.new(), shape.merged({"material_override": flat.call(color)}))
    box.call(Color.RED, Vector3(1.5, 6, 1), Vector3(2, 3, 0))
    await shot("deep")
    add(load("ocean_sea_mirror.gd").new(), {}, sea)
    await shot("mirrored", 2)
    var bank = box.call(Color(0.8, 0.7, 0.4), Vector3(4, 0.1, 12), Vector3(-2.5, -0.4, 3))
    bank.rotation_degrees.z = -25
    await shot("shallow")
    sea.material_override.set_shader_parameter("time", 2.0)
    await shot("later")
    """
    )
    deep, mirrored, shallow = (shown[title].astype(int) for title in ("deep", "mirrored", "shallow"))
    below_box, beside, over_bank = np.s_[55:70, 86:94], np.s_[55:70, 34:42], np.s_[45:, :60]
    red, green, blue = deep[beside].mean(axis=(0, 1))
    assert red < green < blue
    reddening = (mirrored - deep)[..., 0]
    assert reddening[below_box].mean() > reddening[beside].mean() + 40

    def foam(pixels):
        return (pixels[over_bank].min(axis=2) > 200).sum()

    assert foam(mirrored) == 0 < 10 < foam(shallow)
    assert (shallow - mirrored)[over_bank][..., 1].mean() > 20
    assert not alike(shown["later"], shown["shallow"])


def test_a_material_has_spaces_mip_levels_and_bumps(export, godot, tmp_path):
    cases = {"measured": shader_node_cases.measured(), "carved": shader_node_cases.carved(tmp_path)}
    for name, content in cases.items():
        export("godot", content, "--material", "it", folder=name)
    shown = godot(
        ORTHOGRAPHIC
        + """
    var quad = QuadMesh.new()
    quad.size = Vector2(2, 2)
    var it = add(MeshInstance3D.new(), {"mesh": quad, "position": Vector3(0.25, -0.5, 0)})
    for title in ["measured", "carved"]:
        it.material_override = load(title + "/effect_it.tres")
        await shot(title)
    """
    )
    on_quad = np.s_[24:56, 20:52, :3]
    for name, content in cases.items():
        assert alike(shown[name][on_quad], effect(content).render()[on_quad]), name
