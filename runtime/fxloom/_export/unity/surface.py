"""Exports a 3D object's material as a shader for the user's own mesh."""

from pathlib import Path

from fxloom._base.errors import Problem
from fxloom._codegen.syntax.hlsl import HLSL
from fxloom._export.engines.materials import MATERIAL, Surface, attribute_speller, material_draw
from fxloom._export.engines.readme import readme
from fxloom._export.export_input import Exporter, ExportInput
from fxloom._export.owned import Files
from fxloom._export.unity.assets import class_name, from_template, in_namespace, script, with_materials
from fxloom._export.unity.duration import fixed_duration
from fxloom._export.unity.language import Unity, declarations, properties
from fxloom._export.unity.self_test import STEP, SelfTestScene, draw_test
from fxloom._export.unity.shader_limits import require_samplers
from fxloom._export.unity.surface_shader import SCENE, SCENE_STEPS, SurfaceMesh, surface_shader

_ATTRIBUTES = {
    "position": "FxFlip(fx.positionWS)",
    "normal": "FxFlip(fx.normalAndFog.xyz)",
    "tangent": "float4(FxFlip(TransformObjectToWorldDir(input.tangentOS.xyz)), "
    "-input.tangentOS.w * GetOddNegativeScale())",
    "texcoord": "float2(input.uv.x, 1.0 - input.uv.y)",
    "color": "input.color",
    "local": "FxFlip(input.positionOS)",
    "origin": "FxFlip(TransformObjectToWorld(float3(0, 0, 0)))",
}
_LIGHT_SAMPLERS = 3
"""The most that a pass takes for lights: the Built-in pipeline's cookie, falloff and shadow map."""
_PROPERTIES = """\
        [HideInInspector] _FxCell ("Cell", Vector) = (0, 0, 1, 1)
        [HideInInspector] _FxTime ("Time", Float) = -1
"""
_STEPS = """
For Unity 2022.3 or later, with URP{built_in}. Its HLSL was compiled and run, but not in Unity itself.
Copy this folder into `Assets`, and give a Mesh Renderer `{stem}.mat`.

It follows the engine's clock. The component `{component}` gives an object its own `time`, and `Restart()`.
"""
_REFLECTS = "\nFor the reflection, add the component `{}`. It moves the object to the layer Water.\n"


def files(export_input: ExportInput, folder: Path) -> tuple[Files, list[Problem]]:
    draw, stem = material_draw(export_input, Unity(), SCENE), export_input.stem
    declared = declarations(draw.assets, ["float4 _FxCell;", "float _FxTime;"])
    mesh = SurfaceMesh(
        attribute_speller(_ATTRIBUTES), lambda: from_template("material_mesh.hlsl", declarations=declared)
    )
    listed = properties(draw.assets) + _PROPERTIES
    written = surface_shader(Surface.of(draw, export_input), mesh, HLSL, f"fxloom/{stem}", stem, listed)
    reserved = _LIGHT_SAMPLERS + 2 * bool(written.reads) + written.reflects
    require_samplers(draw.assets.textures.values(), reserved, "export it with --object")
    made, presets, loading = with_materials(folder, export_input, draw.assets, {stem: written.shader})
    name, component = script(export_input, fixed_duration(export_input), loops=False)
    made |= {f"{stem}.hlsl": written.hlsl, name: component}
    built_in = "" if written.reads else " or the Built-in pipeline"
    steps = _STEPS.format(stem=stem, component=name[:-3], built_in=built_in)
    steps += SCENE_STEPS[written.reads] if written.reads else ""
    if written.reflects:
        mirror = class_name(export_input, "Mirror")
        made[f"{mirror}.cs"] = from_template("Mirror.cs", name=mirror)
        made[f"{mirror}Camera.cs"] = in_namespace(
            f"Fxloom.{mirror}", from_template("world_components/Reflection.cs")
        )
        steps += _REFLECTS.format(mirror)
    maps = [class_name(export_input.light_map.export_input, "")] if export_input.light_map else []
    setup = [f"subject.AddComponent<global::{each}>();" for each in maps]
    scene = SelfTestScene(name[:-3], setup, material=loading, resources=[f"fxloom/{each}" for each in maps])
    made |= draw_test(scene, f"{scene.component}SelfTest.cs")
    about = readme(
        folder, stem, steps + STEP.format(scene.component), draw.assets.uniforms.values(), presets, "_"
    )
    return {**made, **about}, list(draw.notices)


EXPORTER = Exporter(MATERIAL, files)
