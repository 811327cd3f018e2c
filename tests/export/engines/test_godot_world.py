"""Whole 3D objects and skies in a real Godot, which supplies its own player, ground and lights."""

import math

import pytest

import fxloom
import shader_node_cases
import world_cases as cases
from browsing import alike
from graphing import node, wire
from modelling import png
from world_cases import LEVEL, RATE, SLOPE, STEPS, walk
from world_stages import godot_stage, rendered

GAME = f"""
    var terrain = add(StaticBody3D.new())
    terrain.position.y = {LEVEL}
    terrain.rotation.z = {math.atan(SLOPE)}
    var slab = BoxShape3D.new()
    slab.size = Vector3(300, 1, 300)
    add(CollisionShape3D.new(), {{"shape": slab, "position": Vector3(0, -0.5, 0)}}, terrain)
    var roof = add(StaticBody3D.new(), {{"position": Vector3(0, 20, 0)}})
    add(CollisionShape3D.new(), {{"shape": slab}}, roof)
    var player = add(Node3D.new())
    it.ground = terrain
    it.player = player
    var settle = func():
        for _frame in 3:
            await RenderingServer.frame_post_draw
            await get_tree().physics_frame
"""
WALK = f"""
    player.position = Vector3{walk(-1 / RATE)}
    await RenderingServer.frame_post_draw
    var path = {[list(walk(step / RATE)) for step in range(STEPS)]}
    player.position = Vector3{walk(0)}
    await settle.call()
    for step in path.size():
        player.position = Vector3(path[step][0], path[step][1], path[step][2])
        it.time = (step + 1.0) / {RATE}
        await RenderingServer.frame_post_draw
    await shot("walked")
"""


def test_grass_stands_on_the_game_s_ground_and_bends_from_its_player(export, godot):
    export("godot", cases.grass(False), "--object", "it")
    shown = godot(
        godot_stage()
        + GAME
        + f"""
    it.parameters.blades = 500
    it.time = 0.5
    player.position = Vector3{walk(0.5)}
    await settle.call()
    await shot("pressed")
    for moved in [camera, sun, terrain, player, it]:
        moved.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(30, 2, -7)) * moved.transform
    await settle.call()
    await shot("moved")
    slab.size.x = 1
    it.refresh_ground()
    await settle.call()
    await shot("narrow")
    """
    )
    expected = rendered(cases.grass(True), time=0.5)
    assert alike(shown["pressed"], expected)
    assert alike(shown["moved"], expected)
    green = shown["narrow"][..., 1] > shown["narrow"][..., 2]
    assert green[:, 60:100].any()
    assert not green[:, :30].any()


def test_trees_have_their_hull_normals_and_their_levels_of_detail(export, godot):
    export("godot", cases.trees(False), "--object", "it")
    shown = godot(
        godot_stage((0, 4, 16), (0, 3, 0))
        + GAME
        + """
    it.time = 1.0
    await settle.call()
    await shot("trees")
    sun.shadow_enabled = true
    await shot("shaded")
    it.shadow_offset = 1.0
    await shot("softly_shaded")
    """
    )
    assert alike(shown["trees"], rendered(cases.trees(True), time=1))
    hard, soft = ((shown["trees"].astype(int) - shown[each]).sum() for each in ("shaded", "softly_shaded"))
    assert 0 < soft < hard * 0.8


def test_the_game_s_player_leaves_footprints(export, godot):
    export("godot", cases.snow_trail(False), "--object", "it")
    shown, content = godot(godot_stage() + GAME + WALK)["walked"], cases.snow_trail(True)
    assert alike(shown, rendered(content, time=STEPS / RATE))
    assert not alike(shown, rendered(content, time=0))


def test_the_game_s_own_mesh_dents_the_snow(export, godot):
    export("godot", cases.snow_depth(False), "--object", "it")
    body = """
    var cube = BoxMesh.new()
    cube.size = Vector3.ONE * 0.75
    add(MeshInstance3D.new(), {"mesh": cube, "position": Vector3(0, 0.375, 0), "layers": 2}, player)
    camera.cull_mask = 1
    """
    shown, content = godot(godot_stage() + GAME + body + WALK)["walked"], cases.snow_depth(True)
    assert alike(shown, rendered(content, time=STEPS / RATE))
    assert not alike(shown, rendered(content, time=0))


def test_several_objects_keep_their_skins_their_mirroring_and_their_pictures(export, godot, tmp_path):
    cases.write_gradient(tmp_path)
    export("godot", cases.figures(), "--object", "it")
    shown = godot(godot_stage() + 'it.time = 0.3\n    it.parameters.hue = 0.7\n    await shot("figures")')[
        "figures"
    ]
    assert alike(shown, fxloom.load(tmp_path / "effect.json").render(time=0.3, hue=0.7)[..., :3])


def test_the_sea_reflects_what_is_above_it_and_says_where_its_waves_are(export, godot):
    export("godot", cases.sea(), "--object", "it")
    shown = godot(
        godot_stage(cases.SEA_EYE, cases.SEA_TARGET)
        + """
    var flat = func(mesh, color, properties):
        var paint = StandardMaterial3D.new()
        paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
        paint.albedo_color = color
        return add(MeshInstance3D.new(), properties.merged({"mesh": mesh, "material_override": paint}))
    flat.call(BoxMesh.new(), Color.RED, {"scale": Vector3(1.5, 4.5, 1), "position": Vector3(1, 0.75, 0)})
    # From below, this floor would hide all that the mirror's camera should see.
    var slab = {"scale": Vector3(40, 0.1, 40), "position": Vector3(0, -1.55, 0)}
    var floor = flat.call(BoxMesh.new(), Color("#c0a060"), slab)
    it.reflection_scale = 1.0
    it.time = 2.0
    it.parameters.long_wave = Vector4(0, 1, 0.25, 40)
    await shot("sea", 2)
    var offset = it.offset_at(camera.position * Vector3(1, 0, 1))
    var arrived = camera.position * Vector3(1, 0, 1) + offset
    report("waves", [offset.x, offset.y, offset.z, it.height_at(arrived)])
    floor.position.y = 30
    floor.scale *= 100
    await shot("raised", 2)
    floor.layers = 1
    await shot("with_its_own_layer")
    """
    )
    assert alike(shown["sea"], rendered(cases.sea(sunk=1.5), time=2, long_wave=(0, 1, 0.25, 40)))
    assert alike(shown["raised"], shown["with_its_own_layer"])
    assert shown["waves"] == pytest.approx(cases.wave_under_camera(), abs=0.002)


def test_an_environment_is_the_sky_and_gives_the_ambient_light(export, godot, tmp_path):
    (tmp_path / "sky.png").write_bytes(png([[(255, 0, 0)] * 64] * 16 + [[(0, 0, 255)] * 64] * 16))
    light = node("environment", source=wire("picture"), intensity=0.5)
    content = cases.staged([], background="#00000000", picture=node("texture", file="sky.png"), ambient=light)
    export("godot", content, "--sky")
    shown = godot(
        godot_stage((0, 0, 0), (0, 0, -1)).replace("effect_it", "effect_sky")
        + """
    await shot("sky", 2)
    report("ambient", [it.sky_color.r, it.sky_color.b, it.ground_color.r, it.ground_color.b])
    """
    )
    assert shown["sky"][[0, -1], 0, :3].ravel() == pytest.approx([188, 0, 0, 0, 0, 188], abs=2)
    assert shown["ambient"] == pytest.approx([0.5, 0, 0, 0.5], abs=0.01)


def test_the_sky_is_drawn_and_drives_the_sun(export, godot):
    export("godot", cases.sky(), "--sky")
    shown = godot(
        godot_stage((0, 0, 0), (-1, 0.3, 0.1)).replace("effect_it", "effect_sky")
        + """
    it.time = 3.0
    await shot("morning", 2)
    it.parameters.hour = 23
    await shot("night", 2)
    it.parameters.hour = 12
    await shot("noon", 2)
    var light = sun.light_color.srgb_to_linear() * sun.light_energy
    var way = sun.global_basis.z
    report("sun", [way.x, way.y, way.z, light.r, light.g, light.b, it.environment.fog_density * 100])
    """
    )
    assert alike(shown["morning"], rendered(cases.sky(), time=3))
    assert alike(shown["night"], rendered(cases.sky(), time=3, hour=23))
    assert shown["sun"] == pytest.approx(cases.noon_light(), abs=0.002)


def test_an_object_has_its_spaces_its_front_face_and_its_parallax(export, godot):
    export("godot", shader_node_cases.arena(), "--object", "it")
    shown = godot(godot_stage() + 'it.parameters.sweep = 200\n    await shot("shown")')
    assert alike(shown["shown"], rendered(shader_node_cases.arena(), sweep=200))
