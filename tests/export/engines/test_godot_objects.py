"""Blending, sorting, billboards, the camera's values and lights, in a real Godot."""

import numpy as np
import pytest

import object_cases as cases
from browsing import alike
from graphing import to_encoded
from object_cases import FOG_COLOR, FOG_DENSITY, PLACE, ROTATION, SCALE
from scenes import projected
from world_cases import EYE, FIELD_OF_VIEW, SIZE, TARGET
from world_stages import godot_stage, rendered

ON_A_QUAD = godot_stage().replace(
    'load("effect_it.tscn").instantiate(), {"playing": false}', "MeshInstance3D.new()"
)
ON_A_QUAD += f"""
    it.mesh = QuadMesh.new()
    it.mesh.center_offset.y = 0.5
    it.material_override = load("effect_it.tres")
    it.position = Vector3{PLACE}
"""


def test_blended_parts_and_copies_are_drawn_in_the_render_s_order(export, godot):
    export("godot", cases.layers(), "--object", "it")
    shown = godot(
        godot_stage()
        + """
    await shot("still")
    for moved in [camera, it]:
        moved.transform = Transform3D(Basis(Vector3.UP, 2.5), Vector3(30, 2, -7)) * moved.transform
    await shot("moved")
    var glass = StandardMaterial3D.new()
    glass.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
    glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
    glass.albedo_color = Color8(1, 2, 3)
    var pane = {"mesh": QuadMesh.new(), "material_override": glass, "position": Vector3(0, 0, -5)}
    add(MeshInstance3D.new(), pane, camera).scale *= 20
    await shot("behind_glass")
    """
    )
    assert alike(shown["still"], rendered(cases.layers()))
    assert alike(shown["moved"], rendered(cases.layers()))
    colors = set(map(tuple, shown["behind_glass"].reshape(-1, 3) // 128))
    assert (1, 1, 0) in colors, "the far card that is pulled forward"
    assert (0, 1, 0) not in colors


def test_added_multiplied_and_premultiplied_colours_fade_in_the_game_s_fog(export, godot):
    export("godot", cases.blends(), "--object", "it")
    shown = godot(
        godot_stage()
        + f"""
    await shot("clear")
    camera.environment = Environment.new()
    camera.environment.fog_enabled = true
    camera.environment.fog_sky_affect = 0
    camera.environment.fog_density = {FOG_DENSITY}
    camera.environment.fog_light_color = Color{FOG_COLOR}
    await shot("foggy")
    """
    )
    for title, fog in {"clear": None, "foggy": "distance"}.items():
        expected = cases.blended_colors(shown[title][0, 0], True, fog)
        assert cases.on_blended_cards(shown[title]) == pytest.approx(expected, abs=0.012)


def test_a_faint_colour_far_above_one_keeps_its_light(export, godot):
    export("godot", cases.glows(), "--object", "it")
    shown = godot(
        godot_stage()
        + """
    RenderingServer.set_default_clear_color(Color.BLACK)
    it.sky_color = Color.BLACK
    sun.rotation_degrees = Vector3(-90, 0, 0)
    sun.light_energy = 4
    add(sun.duplicate())
    await shot("glows")
    """
    )
    own, _, lit = cases.on_blended_cards(shown["glows"])
    assert own == pytest.approx(to_encoded(cases.GLOW / 0.8) * 0.8, abs=0.012)
    assert lit == pytest.approx(own, abs=0.012)


def test_an_object_and_a_material_read_the_engine_s_camera_and_their_own_transform(export, godot):
    export("godot", cases.values(), "--object", "it")
    export("godot", cases.values(), "--material", "it", folder="material")
    shown = godot(
        ON_A_QUAD.replace("effect_it.tres", "material/effect_it.tres")
        + f"""
    it.rotation_degrees = Vector3{ROTATION}
    it.scale = Vector3{SCALE}
    await shot("material")
    it.free()
    scene("effect_it.tscn")
    await shot("object")
    """
    )
    assert alike(shown["material"], rendered(cases.values()))
    assert alike(shown["object"], rendered(cases.values()))


def test_a_material_turns_the_engine_s_mesh_to_the_camera(export, godot):
    export("godot", cases.billboard(), "--material", "it")
    shown = godot(
        ON_A_QUAD + '    it.scale = Vector3(3, 2, 1)\n    it.rotation_degrees.z = 20\n    await shot("it")'
    )
    assert alike(shown["it"], rendered(cases.billboard()))


def test_a_blended_object_casts_a_shadow_where_its_alpha_reaches_the_cutoff(export, godot):
    export("godot", cases.veil(), "--object", "it")
    shown = godot(
        godot_stage()
        + """
    sun.shadow_enabled = true
    sun.rotation_degrees = Vector3(-90, 0, 0)
    add(MeshInstance3D.new(), {"mesh": PlaneMesh.new()}).scale *= 5
    await shot("floor", 2)
    """
    )
    places = (projected((x, 0, 0), EYE, TARGET, FIELD_OF_VIEW, SIZE).astype(int) for x in (-1, 1, 3))
    shaded, faint, outside = (int(shown["floor"][y, x, 0]) for x, y in places)
    assert shaded < outside - 80
    assert faint == pytest.approx(outside, abs=5)


def test_an_object_s_own_lamp_lights_only_what_it_lights_in_a_render(export, godot):
    export("godot", cases.sunlit_by_lamp(), "--object", "it")
    assert alike(godot(godot_stage() + 'await shot("lit")')["lit"], rendered(cases.sunlit_by_lamp()))


def test_lights_alone_light_the_game_s_ground_at_any_scale(export, godot):
    export("godot", cases.lamps(), "--object", "it")
    shown = godot(
        godot_stage()
        + """
    sun.free()
    camera.environment = Environment.new()
    camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
    var matt = StandardMaterial3D.new()
    matt.diffuse_mode = BaseMaterial3D.DIFFUSE_LAMBERT
    matt.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
    matt.metallic_specular = 0
    add(MeshInstance3D.new(), {"mesh": PlaneMesh.new(), "material_override": matt}, it).scale *= 4.5
    await shot("before")
    it.time = 1.5
    await shot("lit")
    it.scale *= 3
    camera.position *= 3
    await shot("larger")
    """
    )
    expected = rendered(cases.lamps(), time=1.5).astype(int)
    assert np.abs(shown["lit"] - expected).mean() < 3 < np.abs(shown["before"] - expected).mean()
    assert alike(shown["larger"], shown["lit"])
