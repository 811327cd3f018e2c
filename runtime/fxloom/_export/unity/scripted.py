"""Exports an effect with passes, state, meshes or live input as a component for a sprite, UI or a mesh."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fxloom._base.errors import Problem
from fxloom._codegen.syntax.csharp import literal
from fxloom._compile.hosts.spec import BEHIND
from fxloom._compile.plan import names_in
from fxloom._export.engines.readme import readme
from fxloom._export.engines.sprites import SPRITE_SCRIPT
from fxloom._export.export_input import Exporter, ExportInput
from fxloom._export.owned import MARK, Files
from fxloom._export.unity.assets import class_name
from fxloom._export.unity.language import number
from fxloom._export.unity.object_files import UnityObjects
from fxloom._export.unity.parameters import block, live_uniforms, parameter_members
from fxloom._export.unity.program import ScriptedProgram, scripted_program
from fxloom._export.unity.self_test import SIZE, STEP, SelfTestScene, self_test

_COMPONENTS = ("BehindCamera", "ChildView", "FlatEffect", "GraphicView", "SpriteView", "TilemapView", "View")
_STEPS = """
For Unity 2022.3 or later, with URP or the Built-in pipeline. Its C# and HLSL were compiled and run against a
stand-in, but not in Unity itself. Copy this folder into `Assets`, and add the component `{component}` to an
object with a Sprite Renderer, a Tilemap, an Image or a Mesh Renderer. It keeps its own material.

```csharp
var effect = GetComponent<{component}>();
effect.finished.AddListener(() => Debug.Log("The end."));
effect.Restart();    // It also has `time`, `playing` and `loop`. Each parameter is a field.
```
"""
_INPUT = [
    '[UnityEngine.Tooltip("Turn this off to call Player.controls.Point and Press yourself.")]',
    "public bool readsInput = true;",
    "",
]
_BEHIND = [
    '[UnityEngine.Tooltip("What shows as the screen behind. Leave out the layers that are in front.")]',
    "public UnityEngine.LayerMask behindLayers = ~(1 << 5); // All but UI.",
    "protected override int BehindLayers => behindLayers;",
]


def files(export_input: ExportInput, folder: Path) -> tuple[Files, list[Problem]]:
    objects = UnityObjects(export_input)
    program = scripted_program(
        objects.export_input, objects.export_input.plan, class_name(export_input), export_input.stem
    )
    steps = _STEPS.format(component=program.name).rstrip() + objects.steps(program)
    steps += "\n" + STEP.format(program.name)
    about = readme(folder, export_input.stem, steps, live_uniforms(program.assets), [])
    place = objects.place("view.Middle, view.Right, view.Up, view.size")
    made = flat_component(export_input, program, objects.members(program), place)
    setup = ["effect.viewer = camera;", *without_input(program)]
    if not program.assets.source:
        setup.append(f"effect.canvasSize = new Vector2Int{SIZE};")
    scene = SelfTestScene(program.name, setup, export_input.largest_padding, resources=[program.resource])
    test, notices = self_test(export_input, scene, f"{program.folder}/SelfTest.cs")
    return made | program.files | objects.files(program) | test | about, notices


def flat_component(
    export_input: ExportInput,
    program: ScriptedProgram,
    members: Sequence[str] = (),
    supply: Sequence[str] = (),
) -> Files:
    """Return a component that derives from `FlatEffect`, and the scripts that it needs besides the program's.

    `supply` are statements that run before each frame, and may use `Player` and `view`.
    """
    space, source, own = program.namespace, program.assets.source, list(members)
    size = "new UnityEngine.Vector2Int({}, {})".format
    made = program.copies("components", *_COMPONENTS)
    supply = [*supply, *input_reading(program, "view")]
    own += _BEHIND * (BEHIND in names_in(export_input.plan.roots))
    if source:
        own.append(f"protected override UnityEngine.Texture Source => {source.name};")
        own.append(f"protected override UnityEngine.Vector2Int OwnSize => {size(*export_input.size)};")
    else:
        own.append(f"public UnityEngine.Vector2Int canvasSize = {size(*export_input.size)};")
        least = "UnityEngine.Vector2Int.Max(canvasSize, UnityEngine.Vector2Int.one)"
        own.append(f"protected override UnityEngine.Vector2Int OwnSize => {least};")
    layout = [
        f"source = {literal(source.input) if source else 'null'}",
        f"padding = {size(*export_input.largest_padding)}",
        f"pixelArt = {str(export_input.pixel_art).lower()}",
    ]
    own.append(
        f"public override {space}.Layout Layout {{ get; }} = new {space}.Layout {{ {', '.join(layout)} }};"
    )
    if supply:
        own += ["", *block(f"protected override void Supply({space}.View view)", supply)]
    return component(export_input, program, "FlatEffect", own) | made


def input_reading(program: ScriptedProgram, owner: str) -> list[str]:
    """Return the statement that passes on live input, if any is read. `owner` has the method `ToCanvas`."""
    reading = f"LiveInput.Read(Player.controls, {owner}, (on, point) => on.ToCanvas(point));"
    return [f"if (readsInput) {program.namespace}.{reading}"] * bool(program.frame_program.controls)


def without_input(program: ScriptedProgram) -> list[str]:
    """Return the statement that keeps the real pointer and keys out of a self-test."""
    return ["effect.readsInput = false;"] * bool(program.frame_program.controls)


def component(
    export_input: ExportInput,
    program: ScriptedProgram,
    base: str,
    members: Sequence[str],
    may_loop: bool = True,
) -> Files:
    """Return a program's component, and `Effect`. `base` is that class, or one that derives from it."""
    space, frame_program = program.namespace, program.frame_program
    loops = may_loop and not (frame_program.plan.states or frame_program.controls)
    defaults = f"(loop, Duration) = ({str(loops).lower()}, {number(export_input.duration)}f);"
    if export_input.one_shot:
        defaults = f"(oneShot, Duration) = (true, {number(export_input.duration)}f);"
    body = [
        *parameter_members(export_input, program.assets, space),
        *(_INPUT if frame_program.controls else ()),
        f"public {program.name}() => {defaults}",
        "",
        f"protected override {space}.Program Program => {space}.Plan.Program;",
        *members,
    ]
    lines = [
        f"// {MARK}",
        "[UnityEngine.ExecuteAlways, UnityEngine.DisallowMultipleComponent]",
        f'[UnityEngine.AddComponentMenu("fxloom/{program.name}")]',
        *block(f"public class {program.name} : {space}.{base}", body),
    ]
    scripts = program.copies("components", "Effect", *["LiveInput"] * bool(frame_program.controls))
    return {f"{program.name}.cs": "\n".join(line.rstrip() for line in lines), **scripts}


EXPORTER = Exporter(
    replace(SPRITE_SCRIPT, world_map=True, behind=True, blends_encoded=True, game_objects=True), files
)
