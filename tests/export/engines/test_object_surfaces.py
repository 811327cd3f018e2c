"""Automatic alpha, and normals under an offset, in the materials that engines get."""

import re

import numpy as np
import pytest

from engine_cases import METRES, SIDE, parameter
from graphing import node, to_encoded, wire
from scenes import formula, ground, scene
from unity_engine import compiled

CAMERA = f"""
    clear({SIDE}, {SIDE})
    add(Camera3D.new(), {{"position": Vector3(0, 0, 10)}}).set_orthogonal({METRES}, 0.5, 50)
"""


def half_faded():
    return scene(
        ["it"],
        fade=formula("uv.x < 0.5 ? 1 : 0.5"),
        it=node("object_3d", color="#ff0000", alpha=wire("fade")),
    )


def rippled():
    """Its colour is its normal. The offset is 0.5 sin(x) towards the camera."""
    return scene(
        ["it"],
        here=node("position_3d"),
        way=node("normal_3d"),
        ripple=formula("vec3(0, 0, 0.5 * sin(a.x))", "here"),
        shown=formula("a * 0.5 + 0.5", "way"),
        it=node("object_3d", color=wire("shown"), offset=wire("ripple")),
    )


def rippled_colors():
    slope = 0.5 * np.cos(ground(METRES, SIDE)[0])
    return np.dstack([-slope, 0 * slope, np.ones_like(slope)]) / np.hypot(slope, 1)[..., None] * 0.5 + 0.5


def test_in_godot_the_solid_half_hides_what_is_drawn_later_and_the_other_blends(export, godot):
    export("godot", half_faded(), "--material", "it")
    shown = godot(
        CAMERA
        + """
    var quad = {"mesh": QuadMesh.new(), "scale": Vector3.ONE * 4}
    add(MeshInstance3D.new(), quad.merged({"material_override": load("effect_it.tres")}))
    var late = StandardMaterial3D.new()
    late.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
    late.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
    late.albedo_color = Color.BLUE
    add(MeshInstance3D.new(), quad.merged({"material_override": late, "position": Vector3(0, 0, -1)}))
    await shot("in_order")
    late.render_priority = 1
    await shot("drawn_later")
    """
    )
    left, right = SIDE // 4, 3 * SIDE // 4
    red, _, blue = shown["in_order"][left, right]
    assert min(red, blue) > 100
    assert shown["drawn_later"][left, [left, right]].tolist() == [[255, 0, 0], [0, 0, 255]]


def test_in_godot_an_offset_turns_the_normal_also_on_a_mirrored_mesh(export, godot):
    export("godot", rippled(), "--material", "it")
    shown = godot(
        CAMERA
        + """
    var sheet = QuadMesh.new()
    sheet.subdivide_width = 32
    var it = add(MeshInstance3D.new(), {"mesh": sheet, "material_override": load("effect_it.tres")})
    it.scale = Vector3(5, 5, 5)
    await shot("plain")
    it.scale = Vector3(-5, 5, 5)
    await shot("mirrored")
    """
    )
    for pixels in shown.values():
        assert pixels / 255 == pytest.approx(to_encoded(rippled_colors()), abs=0.02)


def test_in_unity_a_partly_solid_material_blends_and_has_passes_for_depth_and_shadows(export, tmp_path):
    export("unity", half_faded(), "--material", "it")
    shader = (tmp_path / "effect_it.shader").read_text()
    assert "Blend One OneMinusSrcAlpha" in shader
    assert re.findall(r'"LightMode" = "(\w+)"', shader)[1:3] == ["ShadowCaster", "SRPDefaultUnlit"]
    for entry in ("SolidFragment", "BlendedShadowFragment"):
        assert "discard" in compiled(tmp_path, "effect_it.shader", entry)


@pytest.mark.parametrize(
    ("inputs", "blends"),
    [({"color": wire("tint")}, False), ({"color": wire("glass")}, True), ({"alpha": wire("amount")}, True)],
)
def test_a_material_blends_if_its_alpha_is_a_parameter_or_was_below_one(export, tmp_path, inputs, blends):
    nodes = {
        "tint": parameter("color", "#ff0000"),
        "glass": parameter("color", "#ff000080"),
        "amount": parameter("float", 1),
    }
    content = scene(["it"], it=node("object_3d", **inputs), **nodes)
    for target, file, sign in (
        ("godot", "gdshader", "ALPHA ="),
        ("unity", "shader", "Blend One OneMinusSrcAlpha"),
    ):
        export(target, content, "--material", "it", folder=target)
        assert (sign in (tmp_path / target / f"effect_it.{file}").read_text()) == blends


def test_in_unity_a_material_declares_an_image_parameter_named_source(export, tmp_path):
    content = scene(
        ["it"], source=parameter("image", ""), it=node("object_3d", color=wire("source"), mode="opaque")
    )
    export("unity", content, "--material", "it")
    assert "_source" in compiled(tmp_path, "effect_it.shader", "Fragment")
