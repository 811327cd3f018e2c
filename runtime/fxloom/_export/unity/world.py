"""Exports a whole 3D object, or a sky, as a prefab whose component plays the frame program."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from fxloom._base.errors import Problem
from fxloom._codegen.frame.program import result_name
from fxloom._codegen.stage_writer import StageWriter, stems_of
from fxloom._codegen.statements import indent
from fxloom._codegen.syntax.csharp import literal
from fxloom._codegen.syntax.glsl import intrinsic
from fxloom._compile.hosts.world_spec import PATH_LENGTH, UNDERSIDE_RANGE
from fxloom._compile.legalize.user_code import with_portable_code
from fxloom._export.engines.readme import readme
from fxloom._export.engines.world import OBJECT, SKY, EngineDraw, World, divided, in_scene, sky_color
from fxloom._export.export_input import Exporter, ExportInput
from fxloom._export.owned import Files
from fxloom._export.unity.assets import class_name, from_template, prefab, shared_hlsl
from fxloom._export.unity.language import Unity, number
from fxloom._export.unity.parameters import block, live_uniforms
from fxloom._export.unity.pass_shader import PASS_HLSL, Slots
from fxloom._export.unity.program import ScriptedProgram, scripted_program
from fxloom._export.unity.scripted import component
from fxloom._export.unity.self_test import STEP, SelfTestScene, draw_test
from fxloom._export.unity.surface_shader import SCENE, SCENE_STEPS, VIEWPORT, SurfaceMesh, surface_shader

_FIELDS = {
    "transform": [f"protected override int PathLength => {PATH_LENGTH};"],
    "depth": ["protected override bool ReadsDepth => true;"],
    "player": [
        '[UnityEngine.Tooltip("The character that it follows. Its origin is at its feet.")]',
        "public UnityEngine.Transform player;",
        "protected override UnityEngine.Transform Character => player;",
    ],
    "ground": [
        '[UnityEngine.Tooltip("What it lies on: an object with a collider, or any above some.")]',
        "public UnityEngine.Transform ground;",
        '[UnityEngine.Tooltip("The most samples along each side."), UnityEngine.Range(32, 1024)]',
        "public int groundSamples = 256;",
        "protected override UnityEngine.Transform Terrain => ground;",
        "protected override int TerrainSamples => groundSamples;",
    ],
    "underside": [
        '[UnityEngine.Tooltip("Other objects whose meshes press into it, as the player\'s do.")]',
        "public System.Collections.Generic.List<UnityEngine.Transform> touching = new();",
        "protected override System.Collections.Generic.List<UnityEngine.Transform> Touching => touching;",
        f"protected override float UndersideRange => {number(UNDERSIDE_RANGE)}f;",
    ],
    "mirror_point": [
        '[UnityEngine.Tooltip("As a fraction of the camera\'s picture."), UnityEngine.Range(0.1f, 1)]',
        "public float reflectionScale = 0.5f;",
        "protected override float ReflectionScale => reflectionScale;",
    ],
}
"""The component's members for each thing that an object may need."""
_RESERVED = (
    "player",
    "ground",
    "groundSamples",
    "touching",
    "reflectionScale",
    "viewer",
    "sun",
    "setsAmbientLight",
    "setsFog",
    "autoplay",
    "oneShot",
    "destroyWhenFinished",
)
_STEPS = """
For Unity 2022.3 or later, with URP. Its C# and HLSL were compiled and run against a stand-in, but not in
Unity itself. Copy this folder into `Assets`, and drag `{stem}.prefab` into a scene. Each parameter is a field
of its component, `{name}`.
"""
_NEEDS = {
    "transform": "\nIt follows its object, and what it has emitted stays behind in the world.\n",
    "particles": """
`Stop()` ends its emission, and `Play()` and `Restart()` begin it. `finished` comes once the last particle has
died after a `Stop()`, or at the `Duration` of a One Shot. Destroy When Finished then destroys its object.
""",
    "lights": "\nIts lights are Unity's own, in `Lights`.\n",
    "player": "\nSet its Player to your character, whose origin is at the feet.\n",
    "ground": "\nSet its Ground to your terrain: an object with a collider, or any object above some.\n",
    "underside": "\nThe meshes of the player, and of the objects in Touching, press into it.\n",
    "offset": "\n`OffsetAt(point)` says how far it moves a point, and `HeightAt(point)` how high.\n",
    "mirror_point": "\nIts reflection leaves out the layer Water.\n",
    **SCENE_STEPS,
}
_SKY_STEPS = """
It becomes the skybox, turns and colours the scene's sun, and sets the ambient light and the fog. Switch on
exponential Fog in the Lighting window too, or a build leaves fog out of its shaders.
"""
_SKY_TEST = [
    "camera.clearFlags = CameraClearFlags.Skybox;",
    "(effect.sun, effect.setsAmbientLight, effect.setsFog) = (subject.AddComponent<Light>(), false, false);",
]
"""The self-test leaves the scene's own lighting as it is."""
_CATCH_UP = [
    "for (int frame = 0; frame < 10; frame++)",
    '    subject.SendMessage("LateUpdate", SendMessageOptions.DontRequireReceiver);',
]
"""Particles need some time to show, and each frame steps a tenth of a second."""


def _object_files(export_input: ExportInput, folder: Path) -> tuple[Files, list[Problem]]:
    world, name = _divided(export_input), class_name(export_input, "Object")
    shaders, meshes, needs = dict[str, str](), [], world.needs
    for index, draw in enumerate(world.draws):
        slots, stem = Slots(draw.lifted, export_input.place, "input."), f"{name}Part{index}"
        mesh = SurfaceMesh(slots.spell, partial(_mesh_code, slots), front_is_clockwise=False)
        written = surface_shader(draw.surface, mesh, PASS_HLSL, f"Hidden/fxloom/{stem}", stem)
        shaders |= {f"{stem}.shader": written.shader, f"{stem}.hlsl": written.hlsl}
        needs += [written.reads] if written.reads else []
        assert draw.surface.state.mesh
        meshes.append((draw.surface.state.mesh, tuple(slots.attributes)))
    if "underside" in needs:
        shaders[f"{name}Underside.shader"] = from_template("underside.shader", name=f"{name}Underside")
    program = scripted_program(export_input, world.plan, name, export_input.stem, _RESERVED, meshes)
    parts = [
        f"mesh = {program.meshes.index(mesh)}, shadows = {_shadow_mode(draw)}, "
        f"reflected = {str('reflected' in draw.surface.flags).lower()}, "
        f"order = {_result(world.results[f'{index} order'])},"
        for index, (draw, mesh) in enumerate(zip(world.draws, meshes, strict=True))
    ]
    fields = [line for need, lines in _FIELDS.items() if need in needs for line in (*lines, "")]
    fields += _light_fields(world, program.namespace)
    steps = "".join(text for need, text in _NEEDS.items() if need in needs)
    made = _prefab(export_input, folder, world, program, "ObjectEffect", parts, fields, shaders, steps)
    scripts = "StoppableEffect", "NodeMotion", "ObjectLight", "GroundMap", "UndersideMap", "Reflection"
    return made | program.copies("world_components", *scripts), []


def _sky_files(export_input: ExportInput, folder: Path) -> tuple[Files, list[Problem]]:
    world = _divided(export_input)
    (draw,), name = world.draws, class_name(export_input, "Controller")
    slots, stem = Slots(draw.lifted, export_input.place), f"{name}Part0"
    color = sky_color(draw.surface, intrinsic("vec3", "fx.ray"))
    code = StageWriter(PASS_HLSL, stems_of(draw.surface.owners), slots.spell, has_vertex_stage=False)
    body = code.pixel({"return FxShown(float4({}, 1.0));": color.rgb})
    included = {"built_in": from_template("built_in.hlsl"), "common": shared_hlsl("common.hlsl")}
    hlsl = from_template(
        "sky.hlsl", declarations=_declarations(slots), functions=code.functions, body=body, **included
    )
    shaders = {f"{stem}.shader": from_template("sky.shader", name=stem, stem=stem), f"{stem}.hlsl": hlsl}
    program = scripted_program(export_input, world.plan, name, export_input.stem, _RESERVED)
    return _prefab(export_input, folder, world, program, "SkyEffect", [""], [], shaders, _SKY_STEPS), []


def _divided(export_input: ExportInput) -> World:
    plan = in_scene(export_input, SCENE, Unity.screen / VIEWPORT)
    return divided(export_input, with_portable_code(plan, "Unity"))


def _shadow_mode(draw: EngineDraw) -> str:
    flags = draw.surface.flags
    mode = "ShadowsOnly" if "only_shadow" in flags else "TwoSided" if "casts_shadow" in flags else "Off"
    return f"UnityEngine.Rendering.ShadowCastingMode.{mode}"


def _result(index: int) -> str:
    return literal(result_name(index))


def _light_fields(world: World, namespace: str) -> list[str]:
    members = (", ".join(f"{name} = {_result(at)}" for name, at in each.items()) for each in world.lights)
    lights = [f"new {namespace}.LightPart {{ {each} }}," for each in members]
    return [
        f"protected override {namespace}.LightPart[] LightParts {{ get; }} = {{",
        *indent(lights),
        "};",
        "",
    ]


def _declarations(slots: Slots) -> str:
    return "\n".join([*slots.declarations(), "", from_template("images.hlsl")])


def _mesh_code(slots: Slots) -> str:
    attributes = "".join(f"    {each};\n" for each in slots.inputs())
    return from_template("object_mesh.hlsl", declarations=_declarations(slots), attributes=attributes)


def _prefab(
    export_input: ExportInput,
    folder: Path,
    world: World,
    program: ScriptedProgram,
    base: str,
    parts: Sequence[str],
    fields: Sequence[str],
    shaders: dict[str, str],
    steps: str,
) -> Files:
    """`parts` are more of each draw's fields in C#, and `fields` more of the component's."""
    stem, name, space = export_input.stem, program.name, program.namespace
    described = [
        f'new {space}.Part {{ shader = "fxloom/{name}Part{index}", {more} {_results(draw)} }},'
        for index, (draw, more) in enumerate(zip(world.draws, parts, strict=True))
    ]
    results = [f"{literal(key)} => {_result(index)}," for key, index in world.results.items()]
    members = [
        "",
        *fields,
        f"protected override {space}.Part[] Parts {{ get; }} = {{",
        *indent(described),
        "};",
        "",
        "protected override string ResultOf(string result) => result switch {",
        *indent([*results, "_ => null,"]),
        "};",
    ]
    scripts = program.copies("components", "Effect") | program.copies("world_components", "WorldEffect", base)
    if program.frame_program.controls:
        scripts |= program.copies("components", "LiveInput")
        reading = f"{space}.LiveInput.Read(Player.controls, 0, (_, point) => OnScreen(point));"
        update = [f"if (readsInput && Player != null) {reading}", "base.LateUpdate();"]
        members += ["", *block("protected override void LateUpdate()", update)]
    own = component(export_input, program, base, members, may_loop=False)
    resources = {f"{program.folder}/Resources/fxloom/{file}": text for file, text in shaders.items()}
    steps = _STEPS.format(stem=stem, name=name) + steps + STEP.format(name)
    about = readme(folder, stem, steps, live_uniforms(program.assets), [])
    loaded = [f"fxloom/{file.removesuffix('.shader')}" for file in shaders if file.endswith(".shader")]
    setup = ["effect.viewer = camera;", *_SKY_TEST * (base == "SkyEffect")]
    if world.plan.states:
        setup += [f"effect.time = {number(min(export_input.duration / 4, 1))}f;", *_CATCH_UP]
    scene = SelfTestScene(name, setup, resources=[program.resource, *loaded], may_be_empty=not world.draws)
    scripts |= draw_test(scene, f"{program.folder}/SelfTest.cs")
    return prefab(folder, stem, f"{name}.cs") | own | scripts | program.files | resources | about


def _results(draw: EngineDraw) -> str:
    total = 1 + draw.vectors + len(draw.samplers)
    count, *names = (_result(draw.first_result + index) for index in range(total))
    vectors, images = ", ".join(names[: draw.vectors]), ", ".join(names[draw.vectors :])
    return f"count = {count}, vectors = new string[] {{ {vectors} }}, images = new string[] {{ {images} }}"


# Unity's device draws mipmaps, so the graph's own are kept.
OBJECT_EXPORTER = Exporter(replace(OBJECT, mipmaps=False), _object_files)
SKY_EXPORTER = Exporter(replace(SKY, mipmaps=False), _sky_files)
